#include "render/cull.h"

#include "particles/pose.h"
#include "render/cull_kernels.h"

#include <string.h>

// A level serves until its longest edge, which is a cell's diagonal, is this many `edge_length`s,
// or until its facets stray this many pixels from a curved surface.
static const float LONGEST_EDGE = 2;
static const float WORST_DEVIATION = 0.25F;
static const float SMALL_PIXELS = 16; // across a particle's bounds

static LepidaLadder build_ladder(const LepidaDrawing *drawing) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaLevels *plan = &drawing->mesh->plan;
  if (lepida_record_integer(figure->node, LEPIDA_OBJECT_DETAIL) != LEPIDA_DETAIL_AUTO) {
    return (LepidaLadder){.first = lepida_rung_of_level(plan->given)};
  }
  // Any edge may bend under an effect. Without one, only the rest shape needs vertices.
  const float edge =
      lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_VERTEX)
          ? (float)lepida_record_number(figure->node, LEPIDA_OBJECT_EDGE_LENGTH, figure->time)
          : INFINITY;
  LepidaLadder ladder = {.limit_count = plan->count};
  float limit = 0;
  for (int i = 0; i < plan->count - 1; i++) {
    const LepidaLevel *level = &plan->levels[i];
    limit =
        fmaxf(limit, fminf(LONGEST_EDGE * edge / level->edge, WORST_DEVIATION / level->deviation));
    ladder.limits[lepida_rung_of_level(i)] = limit;
  }
  if (drawing->small_program) {
    const float small = SMALL_PIXELS / (2 * lepida_box_radius(figure->mesh->bounds));
    ladder.limits[LEPIDA_SMALL_RUNG] = plan->count > 1 ? fminf(small, ladder.limits[1]) : small;
  }
  return ladder;
}

static int climb(const LepidaLadder *ladder, float scale) {
  int rung = ladder->first;
  for (int i = 0; i < ladder->limit_count; i++) {
    rung += scale >= ladder->limits[i];
  }
  return rung;
}

// An object takes one level in all views, so that it meets its own shadow exactly.
static void cull_object(const LepidaFrame *frame, LepidaDrawing *drawing,
                        const LepidaLadder *ladder) {
  const LepidaFigure *figure = &drawing->figure;
  bool is_seen[LEPIDA_MAX_VIEWS] = {0};
  float scale = 0;
  for (int view = frame->view_count; view-- > 0;) {
    is_seen[view] = lepida_drawing_is_in_view(drawing, view) &&
                    (!figure->is_bounded || lepida_view_sees(&frame->views[view], figure->box));
    scale = is_seen[view] ? lepida_view_scale(&frame->views[view], figure->box) : scale;
  }
  const int rung = climb(ladder, scale * lepida_transform_stretch(figure->transform));
  for (int view = 0; view < frame->view_count; view++) {
    drawing->batches[view][rung].count = is_seen[view];
  }
}

typedef struct Culling {
  const LepidaFrame *frame;
  const LepidaDrawing *drawing;
  const LepidaLadder *ladder;
  LepidaView views[LEPIDA_MAX_VIEWS]; // in the swarm's space
} Culling;

static void cull_block(void *context, LepidaBlock block) {
  const Culling *culling = context;
  const LepidaDrawing *drawing = culling->drawing;
  const LepidaSimd simd = lepida_workers_simd(culling->frame->workers);
  LepidaPoses poses;
  lepida_swarm_locate(drawing->figure.swarm, block, simd, &poses);
  for (int view = 0; view < culling->frame->view_count; view++) {
    LepidaCulledBlock *culled = lepida_frame_block(culling->frame, drawing, block.index, view);
    if (lepida_drawing_is_in_view(drawing, view)) {
      lepida_cull_kernels(simd)->classify(&poses, block.count, &culling->views[view],
                                          drawing->figure.radius, culling->ladder, culled->rungs);
    } else {
      memset(culled->rungs, LEPIDA_CULLED, block.count);
    }
    uint32_t counts[LEPIDA_CULLED + 1] = {0};
    for (size_t i = 0; i < block.count; i++) {
      counts[culled->rungs[i]]++;
    }
    memcpy(culled->starts, counts, sizeof culled->starts);
  }
}

static bool cull_swarm(LepidaFrame *frame, LepidaDrawing *drawing, const LepidaLadder *ladder,
                       LepidaError *error) {
  const size_t rows = drawing->figure.swarm->columns.rows;
  const size_t blocks = lepida_block_count(rows);
  drawing->first_block = frame->block_count;
  frame->block_count += blocks * (size_t)frame->view_count;
  if (!LEPIDA_RESERVE(frame->blocks, frame->block_count, error)) {
    return false;
  }
  Culling culling = {.frame = frame, .drawing = drawing, .ladder = ladder};
  for (int view = 0; view < frame->view_count; view++) {
    culling.views[view] = lepida_view_within(&frame->views[view], drawing->figure.transform);
    culling.views[view].plane_count *= drawing->figure.is_bounded;
  }
  lepida_workers_run(frame->workers, rows, cull_block, &culling);

  // Blocks take their places in order, so the picture does not depend on the threads.
  for (size_t block = 0; block < blocks; block++) {
    for (int view = 0; view < frame->view_count; view++) {
      uint32_t *starts = lepida_frame_block(frame, drawing, block, view)->starts;
      for (int rung = 0; rung < lepida_drawing_rungs(drawing); rung++) {
        const uint32_t count = starts[rung];
        starts[rung] = (uint32_t)drawing->batches[view][rung].count;
        drawing->batches[view][rung].count += count;
      }
    }
  }
  return true;
}

bool lepida_cull(LepidaFrame *frame, LepidaDrawing *drawing, LepidaError *error) {
  const LepidaLadder ladder = build_ladder(drawing);
  memset(drawing->batches, 0, sizeof drawing->batches);
  if (!drawing->figure.swarm) {
    cull_object(frame, drawing, &ladder);
  } else if (!cull_swarm(frame, drawing, &ladder, error)) {
    return false;
  }
  for (int view = 0; view < frame->view_count; view++) {
    for (int rung = 0; rung < lepida_drawing_rungs(drawing); rung++) {
      LepidaBatch *batch = &drawing->batches[view][rung];
      batch->first_texel = frame->texel_count;
      frame->texel_count += batch->count * (size_t)drawing->record_texels;
      if (batch->count > 0 &&
          !lepida_gpu_mesh_need(drawing->mesh, lepida_level_of_rung(rung), error)) {
        return false;
      }
    }
  }
  return true;
}
