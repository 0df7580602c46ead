// Decides, for each view, which objects and particles are drawn and at which LOD.
#include "particles/appearance/trail.h"
#include "particles/state/row_sampling.h"
#include "render/plan/frame.h"

// The LOD bias is searched for between 1 and 2^8, to within a few per cent.
enum { MAX_BIAS_OCTAVES = 8, BUDGET_BISECTIONS = 7 };

// A particle's size on screen is taken from its mesh at rest. An effect that reaches farther than
// this many radii may make it too large to splat: llvmpipe cuts a long loop short.
static const float MAX_SPLAT_REACH = 5;

// Tessellation ignores the field of view: it measures edges as if the image were as high as it is
// far away.
static float tessellation_scale(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const float height =
      glms_vec3_norm(frame->lighting.uniforms.ray_per_y) * (float)frame->setup.height;
  return item->replaces_tessellation && frame->camera.ortho_height <= 0 ? height : 1;
}

static LepidaLodTable build_lod_table(const LepidaFrame *frame, const LepidaDrawItem *item,
                                      float lod_bias) {
  const LepidaRenderable *renderable = &item->renderable;
  if (renderable->detail != LEPIDA_DETAIL_AUTO) {
    return lepida_lod_table_fixed(item->lods->chain.base);
  }
  // Any edge may bend under an effect. Without one, only the geometric error matters.
  const bool deforms = lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX);
  const double edge =
      lepida_record_number(renderable->node, LEPIDA_OBJECT_EDGE_LENGTH, renderable->time);
  const float max_splat_bias =
      (1 + MAX_SPLAT_REACH) * renderable->mesh->radius / renderable->radius;
  const LepidaMesh *mesh = renderable->mesh->card ? renderable->mesh->card : renderable->mesh;
  const LepidaLodTableOptions options = {
      .edge_length = deforms ? (float)edge / tessellation_scale(frame, item) : INFINITY,
      .diameter = 2 * lepida_box_radius(mesh->bounds),
      .lod_bias = lod_bias,
      .can_light_vertices = item->allows_path[LEPIDA_PATH_VERTEX_LIT],
      .max_splat_bias = max_splat_bias,
      .can_splat =
          (item->allows_path[LEPIDA_PATH_SPLATS] || item->allows_path[LEPIDA_PATH_NATIVE]) &&
          max_splat_bias >= 1,
      .is_native = item->allows_path[LEPIDA_PATH_NATIVE],
      // A butterfly's finer LODs have a body, and a cutout needs masks for every patch.
      .splats_fine_lods = item->allows_path[LEPIDA_PATH_NATIVE] && !renderable->mesh->card &&
                          !lepida_record_has(renderable->material, LEPIDA_MATERIAL_CUTOFF),
  };
  LepidaLodTable lod_table = lepida_lod_table_build(&item->lods->chain, options);
  for (int band = 0; item->replaces_tessellation && band < lod_table.count; band++) {
    lod_table.bands[band].level = LEPIDA_MAX(lod_table.bands[band].level, item->lods->chain.base);
  }
  if (item->sort == LEPIDA_SORT_NONE || item->blend == LEPIDA_BLEND_ADDITIVE) {
    return lod_table;
  }
  // Sorted particles form one batch, at the LOD that the nearest could need. It is never finer than
  // the base mesh, or one particle near the camera would make them all costly.
  const float scale = lepida_view_scale(&frame->views[0], renderable->box) *
                      renderable->extent.max_bound *
                      lepida_transform_max_scale(renderable->transform);
  const int level = lod_table.bands[lepida_lod_table_find(&lod_table, scale)].level;
  return lepida_lod_table_fixed(LEPIDA_MIN(level, item->lods->chain.base));
}

// An object has one LOD in all views, so that it matches its own shadow exactly.
static void cull_object(const LepidaFrame *frame, LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  bool is_visible[LEPIDA_MAX_VIEWS] = {0};
  float scale = 0;
  for (int view = frame->view_count; view-- > 0;) {
    is_visible[view] =
        (view == 0 || item->casts_shadows) &&
        (!renderable->is_bounded || lepida_view_intersects(&frame->views[view], renderable->box));
    scale = is_visible[view] ? lepida_view_scale(&frame->views[view], renderable->box) : scale;
  }
  scale *= lepida_transform_max_scale(renderable->transform);
  const int band = lepida_lod_table_find(&item->lod_table, scale);
  for (int view = 0; view < frame->view_count; view++) {
    item->batches[view][band].count = is_visible[view];
  }
}

typedef struct CullJob {
  const LepidaFrame *frame;
  const LepidaDrawItem *group;
  LepidaSimd simd;
  LepidaView views[LEPIDA_MAX_VIEWS]; // in the swarm's space
  int shared_bands;                   // see `count_shared_bands`
} CullJob;

// A butterfly's finer levels lie just beside its coarser ones, and would shade them. So its shadow
// is no finer than what the camera sees, except that it may be too large to splat.
static void limit_shadow_bands(const LepidaLodTable *table, const uint8_t *seen, size_t count,
                               uint8_t *bands) {
  uint8_t lowest = 0;
  for (int band = 0; band < table->count; band++) {
    lowest = lepida_path_is_splatted(table->bands[band].path) ? (uint8_t)(band + 1) : lowest;
  }
  for (size_t i = 0; i < count; i++) {
    const uint8_t limit = LEPIDA_MAX(seen[i], lowest);
    bands[i] = bands[i] == LEPIDA_CULLED ? LEPIDA_CULLED : LEPIDA_MIN(bands[i], limit);
  }
}

// A particle beside the eye has almost no depth, but little or none of it is in view. So four
// times the distance of its centre from the frustum is added to its depth.
static void coarsen_beside_eye(const CullJob *job, const LepidaDrawItem *item, size_t count,
                               const LepidaPoses *poses, LepidaCulledBlock *culled) {
  const LepidaView *view = &job->frame->views[0];
  const LepidaLodTable *table = &item->lod_table;
  const int first = lepida_lod_table_find(table, view->pixels / (8 * item->renderable.radius));
  uint32_t near_count = 0;
  for (int band = first + 1; band < table->count; band++) {
    near_count += culled->starts[band];
  }
  for (size_t i = 0; near_count > 0 && i < count; i++) {
    const uint8_t band = culled->bands[i];
    if (band == LEPIDA_CULLED || band <= first) {
      continue;
    }
    const vec4s center = glms_mat4_mulv(
        item->renderable.transform,
        (vec4s){{poses->position[0][i], poses->position[1][i], poses->position[2][i], 1}});
    float outside = 0;
    for (int side = 0; side < 4; side++) {
      outside = fmaxf(outside, -glms_vec4_dot(view->planes[side], center));
    }
    const float depth = fabsf(glms_vec4_dot(view->depth, center)) + 4 * outside;
    const float scale = job->views[0].pixels * poses->bound[i] / depth;
    const int coarser = LEPIDA_MAX(lepida_lod_table_find(table, scale), first);
    if (outside > 0 && coarser < band && !lepida_path_is_splatted(table->bands[coarser].path)) {
      culled->bands[i] = (uint8_t)coarser;
      culled->starts[band]--;
      culled->starts[coarser]++;
    }
  }
}

static void cull_in_views(const CullJob *job, const LepidaDrawItem *item, LepidaBlock block,
                          const LepidaPoses *poses) {
  const LepidaCullKernels *kernels = lepida_cull_kernels(job->simd);
  for (int view = 0; view < job->frame->view_count; view++) {
    LepidaCulledBlock *culled = lepida_frame_block(job->frame, item, block.index, view);
    if (view == 0 || item->casts_shadows) {
      kernels->classify(poses, block.count, &job->views[view], item->renderable.radius,
                        &item->lod_table, culled->bands);
    } else {
      memset(culled->bands, LEPIDA_CULLED, block.count);
    }
    if (view > 0 && item->renderable.mesh->card) {
      const uint8_t *seen = lepida_frame_block(job->frame, item, block.index, 0)->bands;
      limit_shadow_bands(&item->lod_table, seen, block.count, culled->bands);
    }
    size_t left = block.count - kernels->count_equal(culled->bands, block.count, LEPIDA_CULLED);
    for (int band = 0; band < LEPIDA_MAX_LOD_BANDS; band++) {
      culled->starts[band] =
          left > 0 ? kernels->count_equal(culled->bands, block.count, (uint8_t)band) : 0;
      left -= culled->starts[band];
    }
    if (view == 0 && !(job->frame->camera.ortho_height > 0)) {
      coarsen_beside_eye(job, item, block.count, poses, culled);
    }
  }
}

// Butterflies of different species have the same card, so the first of a choice of them draws it
// for all, in fewer and fuller batches. Returns the number of bands for which that holds.
static int count_shared_bands(const LepidaDrawItem *group) {
  const LepidaMesh *first = group->renderable.mesh->card;
  const LepidaLodTable *table = &group->lod_table;
  bool is_shared = first && group->group_size > 1 && group->sort == LEPIDA_SORT_NONE;
  for (const LepidaDrawItem *item = group + 1; is_shared && item < group + group->group_size;
       item++) {
    const LepidaMesh *card = item->renderable.mesh->card;
    is_shared = card && glms_vec3_eqv(card->vertices->position, first->vertices->position) &&
                glms_vec3_eqv(card->bounds.min, first->bounds.min) &&
                glms_vec3_eqv(card->bounds.max, first->bounds.max) &&
                item->lod_table.count == table->count;
    for (int band = 0; is_shared && band < table->count; band++) {
      is_shared = item->lod_table.bands[band].limit == table->bands[band].limit;
    }
  }
  int count = 0;
  while (is_shared && group->lods->chain.levels[table->bands[count].level].model_level == 0) {
    count++;
  }
  return count;
}

// Culls all the rows as the first mesh, and then hands those past the shared bands to their own.
static void cull_with_shared_bands(const CullJob *job, LepidaBlock block, const LepidaPoses *poses,
                                   const uint8_t *variants) {
  const LepidaDrawItem *group = job->group;
  cull_in_views(job, group, block, poses);
  for (int view = 0; view < job->frame->view_count; view++) {
    for (size_t variant = 1; variant < group->group_size; variant++) {
      LepidaCulledBlock *own = lepida_frame_block(job->frame, group + variant, block.index, view);
      memset(own->bands, LEPIDA_CULLED, block.count);
      memset(own->starts, 0, sizeof own->starts);
    }
    LepidaCulledBlock *first = lepida_frame_block(job->frame, group, block.index, view);
    for (size_t i = 0; i < block.count; i++) {
      const uint8_t band = first->bands[i];
      if (band >= job->shared_bands && band != LEPIDA_CULLED) {
        LepidaCulledBlock *own =
            lepida_frame_block(job->frame, group + variants[i], block.index, view);
        first->bands[i] = LEPIDA_CULLED;
        first->starts[band]--;
        own->bands[i] = band;
        own->starts[band]++;
      }
    }
  }
}

static void cull_block(void *context, LepidaBlock block) {
  const CullJob *job = context;
  const LepidaDrawItem *group = job->group;
  const LepidaSwarm *swarm = group->renderable.swarm;
  LepidaPoses poses;
  if (group->renderable.is_trail) {
    lepida_trail_positions(swarm, block, job->simd, &poses);
  } else {
    lepida_pose_cached_positions(swarm, block, &poses);
  }
  if (group->sort != LEPIDA_SORT_NONE) {
    lepida_sort_keys(job->frame, group, block, &poses);
  }
  if (group->group_size == 1) {
    cull_in_views(job, group, block, &poses);
    return;
  }
  uint8_t *variants = lepida_frame_block(job->frame, group, block.index, 0)->variants;
  lepida_rows_pick(&(LepidaRows){swarm, block, job->simd},
                   &swarm->record.values[LEPIDA_OBJECT_MESH], LEPIDA_STREAM_MESH, variants);
  if (job->shared_bands > 0) {
    cull_with_shared_bands(job, block, &poses, variants);
    return;
  }
  float bounds[LEPIDA_BLOCK];
  memcpy(bounds, poses.bound, block.count * sizeof *bounds);
  for (size_t variant = 0; variant < group->group_size; variant++) {
    for (size_t i = 0; i < block.count; i++) {
      poses.bound[i] = bounds[i] * (float)(variants[i] == (uint8_t)variant);
    }
    cull_in_views(job, group + variant, block, &poses);
  }
}

// Blocks are laid out in order, so the image does not depend on the threads.
static void prefix_sum_blocks(const LepidaFrame *frame, LepidaDrawItem *item, size_t blocks) {
  for (size_t block = 0; block < blocks; block++) {
    for (int view = 0; view < frame->view_count; view++) {
      uint32_t *starts = lepida_frame_block(frame, item, block, view)->starts;
      for (int band = 0; band < item->lod_table.count; band++) {
        const uint32_t count = starts[band];
        starts[band] = (uint32_t)item->batches[view][band].count;
        item->batches[view][band].count += count;
      }
    }
  }
}

// Drops the planes that have all the centres on their inner side. One plane always stays, which
// culls a position that is NaN.
static void drop_distant_planes(LepidaView *view, LepidaBox centers) {
  int kept = 0;
  for (int i = 0; i < view->plane_count; i++) {
    const vec4s plane = view->planes[i];
    float least = plane.w;
    for (int axis = 0; axis < 3; axis++) {
      least += plane.raw[axis] * (plane.raw[axis] < 0 ? centers.max : centers.min).raw[axis];
    }
    if (!(least > 0) || (kept == 0 && i + 1 == view->plane_count)) {
      view->planes[kept++] = plane;
    }
  }
  view->plane_count = kept;
}

static bool cull_swarm(LepidaFrame *frame, LepidaDrawItem *group, LepidaError *error) {
  const LepidaRenderable *renderable = &group->renderable;
  const size_t rows = renderable->swarm->columns.rows;
  const size_t blocks = lepida_block_count(rows);
  LepidaDrawItem *end = group + group->group_size;
  for (LepidaDrawItem *item = group; item < end; item++) {
    item->first_block = frame->block_count;
    item->first_rank = frame->rank_count;
    frame->block_count += blocks * (size_t)frame->view_count;
  }
  frame->rank_count += group->sort != LEPIDA_SORT_NONE ? rows : 0;
  if (!LEPIDA_RESERVE(frame->blocks, frame->block_count, error) ||
      !LEPIDA_RESERVE(frame->ranks, frame->rank_count, error)) {
    return false;
  }
  CullJob job = {frame, group, lepida_workers_simd(frame->setup.workers),
                 .shared_bands = count_shared_bands(group)};
  for (int view = 0; view < frame->view_count; view++) {
    job.views[view] = lepida_view_to_local(&frame->views[view], renderable->transform);
    // A trail may be in view long after its particle has left.
    job.views[view].plane_count *= renderable->is_bounded && !renderable->is_trail;
    drop_distant_planes(&job.views[view], renderable->extent.centers);
  }
  lepida_workers_run(frame->setup.workers, rows, cull_block, &job);
  for (LepidaDrawItem *item = group; item < end; item++) {
    prefix_sum_blocks(frame, item, blocks);
  }
  return true;
}

// Culls everything, and counts the triangles that would be drawn.
static bool cull_all(LepidaFrame *frame, float lod_bias, double *triangles, LepidaError *error) {
  frame->block_count = frame->rank_count = 0;
  *triangles = 0;
  for (size_t i = 0; i < frame->item_count; i++) {
    LepidaDrawItem *item = &frame->items[i];
    item->lod_table = build_lod_table(frame, item, lod_bias);
    memset(item->batches, 0, sizeof item->batches);
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    LepidaDrawItem *item = &frame->items[i];
    if (!item->renderable.swarm) {
      cull_object(frame, item);
    } else if (item->group_size > 0 && !cull_swarm(frame, item, error)) {
      return false;
    }
    for (int band = 0; band < item->lod_table.count; band++) {
      const LepidaLodBand *lod_band = &item->lod_table.bands[band];
      const size_t triangles_each = item->lods->chain.levels[lod_band->level].triangle_count;
      for (int view = 0; !lepida_path_is_splatted(lod_band->path) && view < frame->view_count;
           view++) {
        *triangles += (double)item->batches[view][band].count * (double)triangles_each;
      }
    }
  }
  return true;
}

// The search starts again each frame, so an image does not depend on earlier frames.
static bool cull_within_budget(LepidaFrame *frame, LepidaError *error) {
  const double budget = frame->setup.options.triangle_budget;
  double triangles;
  bool ok = cull_all(frame, 1, &triangles, error);
  if (!ok || triangles <= budget) {
    return ok;
  }
  float over = 0;
  float within = MAX_BIAS_OCTAVES;
  for (int i = 0; ok && i < BUDGET_BISECTIONS; i++) {
    const float octaves = (over + within) / 2;
    ok = cull_all(frame, exp2f(octaves), &triangles, error);
    *(triangles <= budget ? &within : &over) = octaves;
  }
  return ok && (triangles <= budget || cull_all(frame, exp2f(within), &triangles, error));
}

// Places a view's batches from `first` on, and returns where they end.
static size_t lay_out_view(LepidaFrame *frame, int view, size_t first) {
  frame->has_splats[view] = frame->has_native_splats[view] = frame->has_instances[view] = false;
  for (size_t i = 0; view < frame->view_count && i < frame->item_count; i++) {
    LepidaDrawItem *item = &frame->items[i];
    for (int band = 0; band < item->lod_table.count; band++) {
      const LepidaDrawPath path = item->lod_table.bands[band].path;
      LepidaBatch *batch = &item->batches[view][band];
      batch->first = first;
      batch->stride = view == 0 ? (size_t)item->instance_texels : 1;
      if (path == LEPIDA_PATH_NATIVE) {
        frame->has_native_splats[view] |= batch->count > 0;
        continue;
      }
      first += batch->count * batch->stride;
      frame->has_instances[view] |= batch->count > 0;
      frame->has_splats[view] |= batch->count > 0 && path == LEPIDA_PATH_SPLATS;
    }
  }
  return first;
}

bool lepida_cull(LepidaFrame *frame, LepidaError *error) {
  lepida_sort_begin(frame);
  if (!cull_within_budget(frame, error)) {
    return false;
  }
  lepida_batches_lay_out(frame);
  return true;
}

void lepida_batches_lay_out(LepidaFrame *frame) {
  size_t words = 0;
  for (int view = 1; view < LEPIDA_MAX_VIEWS; view++) {
    words = lay_out_view(frame, view, words);
  }
  frame->texel_count = lay_out_view(frame, 0, (words + 3) / 4);
}
