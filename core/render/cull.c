#include "render/cull.h"

#include "base/kernel_math.h"
#include "particles/variation.h"
#include "render/sorting.h"

#include <string.h>

// Coarseness is searched for between 1 and 2^8, to within a few per cent.
enum { MOST_COARSE_OCTAVES = 8, BUDGET_BISECTIONS = 7 };

// A particle's size on screen is that of its mesh at rest. Effects that reach farther than this
// many radii may make it far too large to splat: llvmpipe cuts the loop over its samples short.
static const float MOST_SPLAT_REACH = 5;

static LepidaLadder build_ladder(const LepidaFrame *frame, const LepidaDrawing *drawing,
                                 float coarseness) {
  const LepidaFigure *figure = &drawing->figure;
  if (figure->detail != LEPIDA_DETAIL_AUTO) {
    return lepida_ladder_fixed(drawing->mesh->plan.given);
  }
  // Any edge may bend under an effect. Without one, only the rest shape needs vertices.
  const bool bends = lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_VERTEX);
  const double edge = lepida_record_number(figure->node, LEPIDA_OBJECT_EDGE_LENGTH, figure->time);
  const LepidaLadderOptions options = {
      .edge_length = bends ? (float)edge : INFINITY,
      .diameter = 2 * lepida_box_radius(figure->mesh->bounds),
      .coarseness = coarseness,
      .can_light_vertices = drawing->programs[LEPIDA_COLOR_PASS][LEPIDA_AS_LIT_VERTICES] != NULL,
      .can_splat = drawing->programs[LEPIDA_COLOR_PASS][LEPIDA_AS_SPLATS] != NULL &&
                   figure->radius <= (1 + MOST_SPLAT_REACH) * figure->mesh->radius,
  };
  const LepidaLadder ladder = lepida_ladder_build(&drawing->mesh->plan, options);
  if (drawing->sort == LEPIDA_SORT_NONE) {
    return ladder;
  }
  // Sorted particles go in one batch, at the level that the nearest could need. So that one at the
  // lens does not make them all costly, they are never refined.
  const float scale = lepida_view_scale(&frame->views[0], figure->box) * figure->extent.largest *
                      lepida_transform_stretch(figure->transform);
  const int level = ladder.rungs[lepida_ladder_climb(&ladder, scale)].level;
  return lepida_ladder_fixed(LEPIDA_MIN(level, drawing->mesh->plan.given));
}

// An object takes one level in all views, so that it meets its own shadow exactly.
static void cull_object(const LepidaFrame *frame, LepidaDrawing *drawing) {
  const LepidaFigure *figure = &drawing->figure;
  bool is_seen[LEPIDA_MAX_VIEWS] = {0};
  float scale = 0;
  for (int view = frame->view_count; view-- > 0;) {
    is_seen[view] = lepida_drawing_is_in_view(drawing, view) &&
                    (!figure->is_bounded || lepida_view_sees(&frame->views[view], figure->box));
    scale = is_seen[view] ? lepida_view_scale(&frame->views[view], figure->box) : scale;
  }
  const int rung =
      lepida_ladder_climb(&drawing->ladder, scale * lepida_transform_stretch(figure->transform));
  for (int view = 0; view < frame->view_count; view++) {
    drawing->batches[view][rung].count = is_seen[view];
  }
}

typedef struct Culling {
  const LepidaFrame *frame;
  const LepidaDrawing *lead;
  LepidaView views[LEPIDA_MAX_VIEWS]; // in the swarm's space
} Culling;

// Four tallies take turns, or each increment would wait for the last.
static void tally(const uint8_t *rungs, size_t count, uint32_t starts[LEPIDA_MAX_RUNGS]) {
  uint16_t counts[4][LEPIDA_CULLED + 1] = {0};
  for (size_t i = 0; i < count; i++) {
    counts[i % 4][rungs[i]]++;
  }
  for (int rung = 0; rung < LEPIDA_MAX_RUNGS; rung++) {
    starts[rung] =
        (uint32_t)(counts[0][rung] + counts[1][rung] + counts[2][rung] + counts[3][rung]);
  }
}

static void cull_in_views(const Culling *culling, const LepidaDrawing *drawing, LepidaBlock block,
                          const LepidaPoses *poses) {
  const LepidaSimd simd = lepida_workers_simd(culling->frame->workers);
  for (int view = 0; view < culling->frame->view_count; view++) {
    LepidaCulledBlock *culled = lepida_frame_block(culling->frame, drawing, block.index, view);
    if (lepida_drawing_is_in_view(drawing, view)) {
      lepida_cull_kernels(simd)->classify(poses, block.count, &culling->views[view],
                                          drawing->figure.radius, &drawing->ladder, culled->rungs);
    } else {
      memset(culled->rungs, LEPIDA_CULLED, block.count);
    }
    tally(culled->rungs, block.count, culled->starts);
  }
}

static void cull_block(void *context, LepidaBlock block) {
  const Culling *culling = context;
  const LepidaDrawing *lead = culling->lead;
  const LepidaSwarm *swarm = lead->figure.swarm;
  const LepidaSimd simd = lepida_workers_simd(culling->frame->workers);
  LepidaPoses poses;
  lepida_swarm_locate(swarm, block, simd, &poses);
  if (lead->sort != LEPIDA_SORT_NONE) {
    lepida_sort_keys(culling->frame, lead, block, &poses);
  }
  if (lepida_drawing_leads(lead) == 1) {
    cull_in_views(culling, lead, block, &poses);
    return;
  }
  uint8_t *variants = lepida_frame_block(culling->frame, lead, block.index, 0)->variants;
  lepida_rows_pick(&(LepidaRows){swarm, block, simd}, &swarm->record.values[LEPIDA_OBJECT_MESH],
                   LEPIDA_PURPOSE_MESH, variants);
  float bounds[LEPIDA_BLOCK];
  memcpy(bounds, poses.bound, block.count * sizeof *bounds);
  for (size_t variant = 0; variant < lepida_drawing_leads(lead); variant++) {
    for (size_t i = 0; i < block.count; i++) {
      poses.bound[i] = bounds[i] * (float)(variants[i] == (uint8_t)variant);
    }
    cull_in_views(culling, lead + variant, block, &poses);
  }
}

// Blocks take their places in order, so the picture does not depend on the threads.
static void line_up_blocks(const LepidaFrame *frame, LepidaDrawing *drawing, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    for (int view = 0; view < frame->view_count; view++) {
      uint32_t *starts = lepida_frame_block(frame, drawing, block, view)->starts;
      for (int rung = 0; rung < drawing->ladder.count; rung++) {
        const uint32_t count = starts[rung];
        starts[rung] = (uint32_t)drawing->batches[view][rung].count;
        drawing->batches[view][rung].count += count;
      }
    }
  }
}

static bool cull_swarm(LepidaFrame *frame, LepidaDrawing *lead, LepidaError *error) {
  const LepidaFigure *figure = &lead->figure;
  const size_t rows = figure->swarm->columns.rows;
  const size_t blocks = lepida_block_count(rows);
  LepidaDrawing *end = lead + lepida_drawing_leads(lead);
  for (LepidaDrawing *drawing = lead; drawing < end; drawing++) {
    drawing->first_block = frame->block_count;
    drawing->first_place = frame->place_count;
    frame->block_count += blocks * (size_t)frame->view_count;
  }
  frame->place_count += lead->sort != LEPIDA_SORT_NONE ? rows : 0;
  if (!LEPIDA_RESERVE(frame->blocks, frame->block_count, error) ||
      !LEPIDA_RESERVE(frame->places, frame->place_count, error)) {
    return false;
  }
  Culling culling = {.frame = frame, .lead = lead};
  for (int view = 0; view < frame->view_count; view++) {
    culling.views[view] = lepida_view_within(&frame->views[view], figure->transform);
    // A trail may be in view long after its particle has left.
    culling.views[view].plane_count *= figure->is_bounded && !figure->is_trail;
  }
  lepida_workers_run(frame->workers, rows, cull_block, &culling);
  for (LepidaDrawing *drawing = lead; drawing < end; drawing++) {
    line_up_blocks(frame, drawing, blocks);
  }
  return true;
}

// Culls everything, and counts the triangles that would be drawn.
static bool cull_all(LepidaFrame *frame, float coarseness, double *triangles, LepidaError *error) {
  frame->block_count = frame->place_count = 0;
  *triangles = 0;
  for (size_t i = 0; i < frame->drawing_count; i++) {
    LepidaDrawing *drawing = &frame->drawings[i];
    drawing->ladder = build_ladder(frame, drawing, coarseness);
    memset(drawing->batches, 0, sizeof drawing->batches);
  }
  for (size_t i = 0; i < frame->drawing_count; i++) {
    LepidaDrawing *drawing = &frame->drawings[i];
    if (!drawing->figure.swarm) {
      cull_object(frame, drawing);
    } else if (lepida_drawing_leads(drawing) > 0 && !cull_swarm(frame, drawing, error)) {
      return false;
    }
    for (int rung = 0; rung < drawing->ladder.count; rung++) {
      const LepidaRung *own = &drawing->ladder.rungs[rung];
      const size_t each = drawing->mesh->plan.levels[own->level].triangle_count;
      for (int view = 0; own->way != LEPIDA_AS_SPLATS && view < frame->view_count; view++) {
        *triangles += (double)drawing->batches[view][rung].count * (double)each;
      }
    }
  }
  return true;
}

// The search starts afresh each frame, so a picture depends on no frame before it.
static bool cull_within_budget(LepidaFrame *frame, LepidaError *error) {
  const double budget = frame->options.triangle_budget;
  double triangles;
  bool ok = cull_all(frame, 1, &triangles, error);
  if (!ok || triangles <= budget) {
    return ok;
  }
  float over = 0;
  float within = MOST_COARSE_OCTAVES;
  for (int i = 0; ok && i < BUDGET_BISECTIONS; i++) {
    const float octaves = (over + within) / 2;
    ok = cull_all(frame, exp2f(octaves), &triangles, error);
    *(triangles <= budget ? &within : &over) = octaves;
  }
  return ok && (triangles <= budget || cull_all(frame, exp2f(within), &triangles, error));
}

static bool lay_out(LepidaFrame *frame, LepidaDrawing *drawing, LepidaError *error) {
  for (int view = 0; view < frame->view_count; view++) {
    for (int rung = 0; rung < drawing->ladder.count; rung++) {
      LepidaBatch *batch = &drawing->batches[view][rung];
      batch->first_texel = frame->texel_count;
      frame->texel_count += batch->count * (size_t)drawing->record_texels;
      if (batch->count > 0 &&
          !lepida_gpu_mesh_need(drawing->mesh, drawing->ladder.rungs[rung].level, error)) {
        return false;
      }
    }
  }
  return true;
}

bool lepida_cull(LepidaFrame *frame, LepidaError *error) {
  bool ok = cull_within_budget(frame, error);
  for (size_t i = 0; ok && i < frame->drawing_count; i++) {
    ok = lay_out(frame, &frame->drawings[i], error);
  }
  return ok;
}
