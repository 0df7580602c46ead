// Cuts the sorted runs into layers of sprites and runs of triangles: see sprite_plan.h.
#include "assets/mesh/patches.h"
#include "particles/appearance/flipbook.h"
#include "render/plan/frame.h"

// A layer reads and writes each sample of its region, and waits for the driver. A sprite saves
// about as much as this many samples cost, without and with MSAA.
enum { SAMPLES_PER_SPRITE = 64, MSAA_SAMPLES_PER_SPRITE = 24, MIN_LAYER_SPRITES = 1000 };

// With LEPIDA_RASTERIZER_CPU, this many layers are drawn whatever they cost.
enum { MAX_FORCED_LAYERS = 8 };

// Each frame of each texture takes half a megabyte: see render/raster/blend/sprite_texture.h.
enum { MAX_IMAGES = 64, MAX_ITEMS = UINT16_MAX };

// What `slots` holds for a row until it has a slot.
enum { SMALL, LARGE };

// ---- Which particles can be sprites

static bool is_one_quad(const LepidaDrawItem *item) {
  const LepidaMesh *mesh = item->renderable.mesh;
  if (item->lod_table.count != 1 || mesh->has_colors || mesh->card ||
      item->lods->chain.levels[item->lod_table.bands[0].level].triangle_count != 2) {
    return false;
  }
  LepidaPatch patches[2];
  return mesh->primitive.kind == LEPIDA_PRIMITIVE_PLANE ||
         (mesh->triangle_count == 2 && lepida_mesh_patches(mesh, true, patches) == 1);
}

// An added tint can raise alpha above 1, and that is clamped only after the texture is applied.
static bool has_plain_material(const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaRecord *material = renderable->material;
  const size_t frames = item->flipbook ? (size_t)lepida_flipbook_frame_count(item->flipbook) : 1;
  return renderable->stack.count == 0 && !lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF) &&
         lepida_record_integer(material, LEPIDA_MATERIAL_SHADING) !=
             LEPIDA_SHADING_SHADOW_CATCHER &&
         (lepida_record_integer(material, LEPIDA_MATERIAL_TINT) != LEPIDA_TINT_ADD ||
          lepida_record_vec4(material, LEPIDA_MATERIAL_COLOR, renderable->time).w <= 0) &&
         !renderable->maps.of[LEPIDA_MAP_BACK] && !renderable->maps.of[LEPIDA_MAP_EMISSIVE] &&
         !renderable->maps.of[LEPIDA_MAP_NORMAL] &&
         !(item->flipbook && lepida_record_flag(item->flipbook, LEPIDA_FLIPBOOK_CROSSFADE)) &&
         frames * lepida_value_asset_count(&renderable->textures) <= MAX_IMAGES;
}

// A soft edge ignores the depths that blended surfaces write, and a layer cannot tell them apart.
static bool may_be_sprites(const LepidaDrawItem *item, bool blended_writes_depth) {
  const LepidaRenderable *renderable = &item->renderable;
  return item->blend != LEPIDA_BLEND_NONE && renderable->swarm && !renderable->is_trail &&
         renderable->detail == LEPIDA_DETAIL_AUTO && item->batches[0][0].count > 0 &&
         !(item->has_soft_edge && blended_writes_depth) && is_one_quad(item) &&
         has_plain_material(item);
}

static float area_on_screen(const LepidaFrame *frame, LepidaBox box) {
  vec2s low = {{1, 1}};
  vec2s high = {{-1, -1}};
  const float whole = (float)frame->setup.width * (float)frame->setup.height;
  for (int i = 0; i < 8; i++) {
    const vec4s corner = {{i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y,
                           i & 4 ? box.max.z : box.min.z, 1}};
    const vec4s clip = glms_mat4_mulv(frame->views[0].view_projection, corner);
    if (!(clip.w > 0)) {
      return whole;
    }
    for (int axis = 0; axis < 2; axis++) {
      low.raw[axis] = fminf(low.raw[axis], fmaxf(clip.raw[axis] / clip.w, -1));
      high.raw[axis] = fmaxf(high.raw[axis], fminf(clip.raw[axis] / clip.w, 1));
    }
  }
  return whole * (high.x - low.x) * (high.y - low.y) / 4;
}

static bool is_lit(const LepidaDrawItem *item) {
  return lepida_record_integer(item->renderable.material, LEPIDA_MATERIAL_SHADING) !=
         LEPIDA_SHADING_UNLIT;
}

// A lit item also has the shadow maps read back, which costs less for each texel.
static float cost_in_pixels(const LepidaFrame *frame, const LepidaDrawItem *item) {
  float area = area_on_screen(frame, item->renderable.box);
  for (int map = 0; is_lit(item) && map < frame->lighting.shadow_count; map++) {
    const float size = (float)frame->lighting.shadows[map].size;
    area += size * size / 8 / (float)frame->setup.samples;
  }
  return area;
}

static bool is_forced(const LepidaFrame *frame) {
  return frame->setup.options.rasterizer == LEPIDA_RASTERIZER_CPU &&
         frame->sprites.layer_count < MAX_FORCED_LAYERS;
}

static bool is_worth_a_layer(const LepidaFrame *frame, size_t count, float area) {
  const int samples = frame->setup.samples;
  const float saving = samples > 1 ? MSAA_SAMPLES_PER_SPRITE : SAMPLES_PER_SPRITE;
  return count > 0 &&
         (is_forced(frame) || (float)count >= MIN_LAYER_SPRITES + area * (float)samples / saving);
}

// Fills in the plan's items, and returns the number of their rows, or 0 if no layer is possible.
static size_t find_items(LepidaFrame *frame) {
  bool writes_depth = false;
  for (size_t i = 0; i < frame->sorter.sequence_count; i++) {
    writes_depth |= frame->sorter.sequences[i].writes_depth;
  }
  size_t rows = 0;
  size_t visible = 0;
  float least_area = INFINITY;
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    struct LepidaSpriteRows *own = &frame->sprites.items[i];
    *own = (struct LepidaSpriteRows){i < MAX_ITEMS && may_be_sprites(item, writes_depth), rows};
    if (own->may_be_sprites) {
      own->area = cost_in_pixels(frame, item);
      least_area = fminf(least_area, own->area);
      rows += item->renderable.swarm->columns.rows;
      visible += item->batches[0][0].count;
    }
  }
  return is_worth_a_layer(frame, visible, least_area) ? rows : 0;
}

// ---- Their sizes, and their order

typedef struct SizeJob {
  const LepidaFrame *frame;
  const LepidaDrawItem *item;
  LepidaView view;
  LepidaLodTable sizes; // its bands are SMALL and LARGE
  uint32_t *slots;
  uint64_t *entries; // NULL if the item is sorted, and so has them
} SizeJob;

// A stretched particle's bound has its extra length twice, because that trails behind it.
static void shorten_bounds(const LepidaRenderable *renderable, size_t count, LepidaPoses *poses) {
  const LepidaRecord *node = renderable->node;
  if (lepida_record_integer(node, LEPIDA_SWARM_ALIGN) != LEPIDA_ALIGN_STRETCH) {
    return;
  }
  const float seconds =
      (float)lepida_record_number(node, LEPIDA_SWARM_STRETCH, lepida_swarm_now(renderable->swarm));
  for (size_t i = 0; i < count; i++) {
    const float across = poses->size[i] * LEPIDA_MAX(poses->scale[0][i], poses->scale[1][i]);
    poses->bound[i] = LEPIDA_MAX(across, poses->bound[i] - poses->speed[i] * seconds);
  }
}

static void measure_block(void *context, LepidaBlock block) {
  const SizeJob *job = context;
  LepidaPoses poses;
  uint8_t sizes[LEPIDA_BLOCK];
  lepida_pose_cached_positions(job->item->renderable.swarm, block, &poses);
  shorten_bounds(&job->item->renderable, block.count, &poses);
  lepida_cull_kernels(lepida_workers_simd(job->frame->setup.workers))
      ->classify(&poses, block.count, &job->view, 0, &job->sizes, sizes);
  for (size_t i = 0; i < block.count; i++) {
    job->slots[block.first + i] = sizes[i];
  }
  const LepidaCulledBlock *culled = lepida_frame_block(job->frame, job->item, block.index, 0);
  for (size_t i = 0, at = culled->starts[0]; job->entries && i < block.count; i++) {
    if (culled->bands[i] == 0) {
      job->entries[at++] = block.first + i;
    }
  }
}

// In pixels. A sprite is drawn as a parallelogram, so perspective must not bend it by more than
// half a pixel. That bend is the square of half its side, over the focal length.
static float longest_side(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const float side = is_lit(item) ? LEPIDA_MAX_LIT_SPRITE_PIXELS : LEPIDA_MAX_SPRITE_PIXELS;
  return frame->camera.ortho_height > 0 ? side : fminf(side, sqrtf(2 * frame->views[0].pixels));
}

// An unsorted sequence gets entries too, in the order of its rows.
static bool measure_sequence(LepidaFrame *frame, LepidaSequence *sequence, LepidaError *error) {
  LepidaSorter *sorter = &frame->sorter;
  const LepidaDrawItem *item = &frame->items[sequence->item];
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaBox bounds = renderable->mesh->bounds;
  const float limit =
      longest_side(frame, item) / glms_vec3_max(glms_vec3_sub(bounds.max, bounds.min));
  SizeJob job = {frame,
                 item,
                 lepida_view_to_local(&frame->views[0], renderable->transform),
                 {2, {[SMALL] = {.limit = limit}, [LARGE] = {.limit = INFINITY}}},
                 &frame->sprites.slots[frame->sprites.items[sequence->item].first]};
  job.view.plane_count = 0;
  if (item->sort == LEPIDA_SORT_NONE) {
    if (!LEPIDA_RESERVE(sorter->entries, sorter->entry_count + sequence->count, error)) {
      return false;
    }
    sequence->first_entry = sorter->entry_count;
    sorter->entry_count += sequence->count;
    job.entries = &sorter->entries[sequence->first_entry];
  }
  lepida_workers_run(frame->setup.workers, renderable->swarm->columns.rows, measure_block, &job);
  return true;
}

// A run, with what is needed to walk its particles.
typedef struct Run {
  const LepidaSequence *sequence;
  struct LepidaSpriteRows *rows;
  const uint64_t *entries; // NULL unless they may be sprites
  uint32_t *slots;
} Run;

static Run open_run(const LepidaFrame *frame, const LepidaBlendedRun *run) {
  const LepidaSequence *sequence = &frame->sorter.sequences[run->sequence];
  struct LepidaSpriteRows *rows = &frame->sprites.items[sequence->item];
  if (!rows->may_be_sprites) {
    return (Run){sequence, rows};
  }
  return (Run){sequence, rows, &frame->sorter.entries[sequence->first_entry + run->first],
               &frame->sprites.slots[rows->first]};
}

// ---- Layers

// The layer that is being gathered.
typedef struct Candidate {
  size_t begin, count;
  float area;
  bool has_alpha;
} Candidate;

// Keeps the candidate if it is worth it, and starts the next at `next`. An additive layer can be
// drawn before the triangles that it spans. In any other, they all come before its first alpha.
static bool close_layer(LepidaFrame *frame, Candidate *candidate, size_t end, size_t next,
                        LepidaError *error) {
  LepidaSpritePlan *plan = &frame->sprites;
  if (is_worth_a_layer(frame, candidate->count, candidate->area)) {
    if (!LEPIDA_RESERVE(plan->layers, plan->layer_count + MAX_FORCED_LAYERS, error)) {
      return false;
    }
    plan->layers[plan->layer_count++] =
        (LepidaSpriteLayer){plan->slot_count, candidate->count, candidate->begin, end,
                            candidate->has_alpha ? end : candidate->begin};
    plan->slot_count += candidate->count;
  }
  *candidate = (Candidate){next};
  return true;
}

// Triangles end a layer, unless they and all of it so far are additive, and so have no order.
static bool find_layers(LepidaFrame *frame, LepidaError *error) {
  Candidate candidate = {0};
  size_t position = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < frame->blended_count; i++) {
    const size_t count = frame->blended[i].count;
    const Run run = open_run(frame, &frame->blended[i]);
    const bool is_alpha = !run.sequence->is_additive;
    for (size_t at = 0; ok && at < count;) {
      const size_t first_small = at;
      while (run.entries && at < count && run.slots[(uint32_t)run.entries[at]] == SMALL) {
        at++;
      }
      if (at > first_small) {
        candidate.count += at - first_small;
        candidate.area = fmaxf(candidate.area, run.rows->area);
        candidate.has_alpha |= is_alpha;
      }
      const size_t next = run.entries ? at + 1 : count;
      if (at < count && (is_alpha || candidate.has_alpha)) {
        ok = close_layer(frame, &candidate, position + at, position + next, error);
      }
      at = next;
    }
    position += count;
  }
  return ok && close_layer(frame, &candidate, position, position, error);
}

// ---- The new runs

typedef struct Rewriter {
  LepidaFrame *frame;
  size_t position, run_count, slot_count;
  size_t drawn;    // the layers that have their run
  size_t finished; // and those that end before the position
} Rewriter;

// Adds the layers that are drawn at the position. Returns the next position at which that or
// `finished` may change, or at which a layer begins.
static size_t pass_layers(Rewriter *writer) {
  LepidaSpritePlan *plan = &writer->frame->sprites;
  const LepidaSpriteLayer *layers = plan->layers;
  while (writer->drawn < plan->layer_count && layers[writer->drawn].place <= writer->position) {
    plan->spare_runs[writer->run_count++] = (LepidaBlendedRun){.layer = &layers[writer->drawn++]};
  }
  while (writer->finished < plan->layer_count && layers[writer->finished].end <= writer->position) {
    writer->finished++;
  }
  if (writer->finished == plan->layer_count) {
    return SIZE_MAX;
  }
  const LepidaSpriteLayer *layer = &layers[writer->finished];
  return writer->position < layer->begin ? layer->begin : layer->end;
}

// Rewrites the particles of a run from `first` to `end`, which are all inside a layer or all not.
static void rewrite_piece(Rewriter *writer, const LepidaBlendedRun *old, size_t first, size_t end) {
  LepidaFrame *frame = writer->frame;
  LepidaSpritePlan *plan = &frame->sprites;
  const Run run = open_run(frame, old);
  const LepidaDrawItem *item = &frame->items[run.sequence->item];
  const bool is_in_layer = writer->finished < plan->layer_count &&
                           plan->layers[writer->finished].begin <= writer->position;
  LepidaCulledBlock *blocks = lepida_frame_block(frame, item, 0, 0);
  const size_t views = (size_t)frame->view_count;
  const size_t first_rank = run.rows->placed;
  size_t rank = first_rank;
  uint32_t slot = (uint32_t)writer->slot_count;
  for (size_t at = first; at < end; at++) {
    const uint32_t row = (uint32_t)run.entries[at];
    if (is_in_layer && run.slots[row] == SMALL) {
      run.slots[row] = slot++;
      blocks[row / LEPIDA_BLOCK * views].bands[row % LEPIDA_BLOCK] = LEPIDA_SPRITE_BAND;
    } else if (item->sort != LEPIDA_SORT_NONE) {
      frame->ranks[item->first_rank + row] = (uint32_t)rank++;
    } else {
      rank++;
    }
  }
  writer->slot_count = slot;
  run.rows->placed = rank;
  if (rank > first_rank) {
    plan->spare_runs[writer->run_count++] =
        (LepidaBlendedRun){old->sequence, first_rank, rank - first_rank};
  }
}

static bool rewrite_runs(LepidaFrame *frame, LepidaError *error) {
  LepidaSpritePlan *plan = &frame->sprites;
  const size_t room = frame->blended_count + 3 * plan->layer_count;
  if (!LEPIDA_RESERVE(plan->spare_runs, room, error) ||
      !LEPIDA_RESERVE(frame->blended, room, error)) {
    return false;
  }
  Rewriter writer = {frame};
  for (size_t i = 0; i < frame->blended_count; i++) {
    const LepidaBlendedRun *run = &frame->blended[i];
    if (!open_run(frame, run).entries) {
      pass_layers(&writer);
      plan->spare_runs[writer.run_count++] = *run;
      writer.position += run->count;
      continue;
    }
    for (size_t at = 0, count; at < run->count; at += count, writer.position += count) {
      const size_t limit = pass_layers(&writer);
      count = LEPIDA_MIN(run->count - at, limit - writer.position);
      rewrite_piece(&writer, run, at, at + count);
    }
  }
  pass_layers(&writer);
  frame->blended_count = writer.run_count;
  memcpy(frame->blended, plan->spare_runs, writer.run_count * sizeof *frame->blended);
  return true;
}

// Gives an item its second band, and counts both again.
static void split_batch(const LepidaFrame *frame, LepidaDrawItem *item) {
  LepidaLodTable *table = &item->lod_table;
  table->bands[table->count++] =
      (LepidaLodBand){table->bands[0].level, LEPIDA_PATH_NATIVE, INFINITY};
  const size_t rows = item->renderable.swarm->columns.rows;
  uint32_t totals[2] = {0};
  for (size_t block = 0; block < lepida_block_count(rows); block++) {
    LepidaCulledBlock *culled = lepida_frame_block(frame, item, block, 0);
    memcpy(culled->starts, totals, sizeof totals);
    const size_t count = LEPIDA_MIN(rows - block * LEPIDA_BLOCK, LEPIDA_BLOCK);
    uint16_t triangles = 0;
    uint16_t sprites = 0;
    for (size_t i = 0; i < count; i++) {
      triangles += culled->bands[i] == 0;
      sprites += culled->bands[i] == LEPIDA_SPRITE_BAND;
    }
    totals[0] += triangles;
    totals[LEPIDA_SPRITE_BAND] += sprites;
  }
  item->batches[0][0].count = totals[0];
  item->batches[0][LEPIDA_SPRITE_BAND].count = totals[LEPIDA_SPRITE_BAND];
}

// A GPU blends quads faster than it could hand its depths to the CPU.
static bool is_allowed(const LepidaFrameSetup *setup) {
  const LepidaRasterizer choice = setup->options.rasterizer;
  return setup->options.compute && (choice == LEPIDA_RASTERIZER_CPU ||
                                    (choice == LEPIDA_RASTERIZER_AUTO && setup->is_software));
}

bool lepida_sprite_layers_plan(LepidaFrame *frame, LepidaError *error) {
  LepidaSpritePlan *plan = &frame->sprites;
  plan->layer_count = plan->slot_count = 0;
  if (frame->blended_count == 0 || !is_allowed(&frame->setup)) {
    return true;
  }
  if (!LEPIDA_RESERVE(plan->items, frame->item_count, error)) {
    return false;
  }
  const size_t rows = find_items(frame);
  if (rows == 0) {
    return true;
  }
  bool ok = LEPIDA_RESERVE(plan->slots, rows, error);
  for (size_t i = 0; ok && i < frame->sorter.sequence_count; i++) {
    LepidaSequence *sequence = &frame->sorter.sequences[i];
    ok = !plan->items[sequence->item].may_be_sprites || measure_sequence(frame, sequence, error);
  }
  ok = ok && find_layers(frame, error) && (plan->layer_count == 0 || rewrite_runs(frame, error));
  if (!ok || plan->layer_count == 0) {
    return ok;
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    LepidaDrawItem *item = &frame->items[i];
    if (plan->items[i].may_be_sprites && plan->items[i].placed < item->batches[0][0].count) {
      split_batch(frame, item);
    }
  }
  lepida_batches_lay_out(frame);
  return true;
}

bool lepida_item_has_sprites(const LepidaDrawItem *item) {
  return item->blend != LEPIDA_BLEND_NONE && item->lod_table.count > LEPIDA_SPRITE_BAND &&
         item->lod_table.bands[LEPIDA_SPRITE_BAND].path == LEPIDA_PATH_NATIVE;
}

void lepida_sprite_layers_free(LepidaSpritePlan *plan) {
  lepida_free(plan->layers);
  lepida_free(plan->items);
  lepida_free(plan->slots);
  lepida_free(plan->spare_runs);
}
