// The passes that draw items as triangles.
#include "render/passes/pass.h"

// llvmpipe transforms on one thread, and its other threads rasterise only what has been flushed.
// Flushing after this many triangles keeps them all busy, and the triangles in the cache.
enum { LLVMPIPE_FLUSH_TRIANGLES = 12000 };

// One GL instance draws all of the LOD's copies, so the remainder needs a call of its own.
static void draw_batch(LepidaPassContext *context, const LepidaDrawItem *item,
                       const LepidaProgram *program, const LepidaCachedLod *lod,
                       LepidaBatch batch) {
  while (batch.count > 0) {
    const size_t copies = LEPIDA_MIN(batch.count, lod->copies);
    const size_t indices = copies * lod->index_count;
    const size_t limit =
        context->is_llvmpipe ? 3 * LLVMPIPE_FLUSH_TRIANGLES / indices + 1 : SIZE_MAX;
    const size_t instances = LEPIDA_MIN(batch.count / copies, limit);
    lepida_gpu_set_int(program->first_instance, (int)batch.first);
    lepida_gpu_set_int(program->copies, (int)copies);
    lepida_gpu_draw(&lod->mesh, indices, instances,
                    item->renderable.detail == LEPIDA_DETAIL_TESSELLATE);
    context->draw_calls++;
    if (instances == limit) {
      lepida_gpu_flush();
    }
    batch.first += instances * copies * batch.stride;
    batch.count -= instances * copies;
  }
}

static LepidaGpuState item_state(const LepidaDrawItem *item, int view, LepidaGpuState state) {
  const LepidaRenderable *renderable = &item->renderable;
  state.front_is_clockwise = lepida_transform_mirrors(renderable->transform);
  // A one-sided surface casts a shadow from behind too.
  state.culls_back = view == 0 && !renderable->is_trail &&
                     !lepida_record_flag(renderable->material, LEPIDA_MATERIAL_TWO_SIDED);
  // If an effect declares no reach, the shadow map's depth range is only an estimate.
  state.clamps_depth = view > 0 && !renderable->is_bounded;
  return state;
}

static void draw_item(LepidaPassContext *context, size_t index, int view, LepidaGpuState state) {
  const LepidaDrawItem *item = &context->frame->items[index];
  const LepidaItemResources *resources = &context->resources->items[index];
  const LepidaProgram *bound = NULL;
  // Higher bands are nearer, so drawing them first saves overdraw.
  for (int band = item->lod_table.count; band-- > 0;) {
    const LepidaDrawPath path = item->lod_table.bands[band].path;
    if (item->batches[view][band].count == 0 || lepida_path_is_splatted(path)) {
      continue;
    }
    const LepidaProgram *program = resources->programs[view > 0][path];
    if (!bound || program != bound) {
      lepida_gpu_set_state(item_state(item, view, state));
      lepida_bind_material(context->frame, view, item, resources, bound = program);
    }
    lepida_bind_lod_color(program, &item->lod_table.bands[band]);
    draw_batch(context, item, program, resources->lods[band], item->batches[view][band]);
  }
}

static bool has_shadows(const LepidaPassContext *context) {
  return context->frame->lighting.shadow_count > 0;
}

static void draw_shadows(LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const LepidaGpuFramebuffer *framebuffer = &context->resources->target.shadow_maps[map];
    if (!frame->has_instances[1 + map] &&
        lepida_raster_draws_in(&context->resources->raster.cpu, 1 + map)) {
      continue; // the native rasteriser writes all of it
    }
    lepida_gpu_framebuffer_bind(framebuffer);
    if (!frame->has_splats[1 + map]) {
      lepida_gpu_clear(framebuffer, LEPIDA_GPU_DEPTH, glms_vec4_zero());
    }
    for (size_t i = 0; i < frame->item_count; i++) {
      draw_item(context, i, 1 + map, (LepidaGpuState){LEPIDA_GPU_DEPTH_WRITE});
    }
  }
  lepida_gpu_texture_bind(context->resources->target.shadow_texture, LEPIDA_UNIT_SHADOWS);
  // Small particles read the maps in the vertex stage. llvmpipe runs that on the calling thread,
  // and does not always wait for the threads that are still drawing the maps.
  if (context->is_llvmpipe) {
    lepida_gpu_finish();
  }
}

const LepidaPass lepida_shadow_pass = {has_shadows, draw_shadows, .draws_meshes = true,
                                       .is_shadow = true};

static void draw_opaque(LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  const LepidaGpuState state = {LEPIDA_GPU_DEPTH_WRITE,
                                .wireframe = frame->setup.options.wireframe};
  for (size_t i = 0; i < frame->item_count; i++) {
    if (frame->items[i].blend == LEPIDA_BLEND_NONE) {
      draw_item(context, i, 0, state);
    }
  }
}

const LepidaPass lepida_opaque_pass = {.draw = draw_opaque, .draws_meshes = true};

static bool has_blended(const LepidaPassContext *context) {
  return context->frame->blended_count > 0;
}

static void draw_run(LepidaPassContext *context, const LepidaBlendedRun *run, bool is_bound) {
  const LepidaFrame *frame = context->frame;
  const LepidaSequence *sequence = &frame->sorter.sequences[run->sequence];
  const LepidaDrawItem *item = &frame->items[sequence->item];
  const LepidaItemResources *resources = &context->resources->items[sequence->item];
  const LepidaProgram *program = resources->programs[0][LEPIDA_PATH_TRIANGLES];
  if (!is_bound) {
    const LepidaGpuState state = {
        sequence->writes_depth ? LEPIDA_GPU_DEPTH_WRITE : LEPIDA_GPU_DEPTH_READ, .blends = true};
    lepida_gpu_set_state(item_state(item, 0, state));
    lepida_bind_material(frame, 0, item, resources, program);
  }
  LepidaCachedLod lod = *resources->lods[sequence->band];
  if (run->index_count > 0) {
    LepidaGpuBuffer *indices = &context->resources->instances.sorted_indices;
    lod.mesh.indices = *indices;
    lepida_gpu_mesh_write_indices(&lod.mesh, &frame->sorter.indices[run->first_index],
                                  run->index_count);
    *indices = lod.mesh.indices;
    lod.index_count = run->index_count;
  }
  LepidaBatch batch = item->batches[0][sequence->band];
  batch.first += run->first * batch.stride;
  batch.count = run->count;
  draw_batch(context, item, program, &lod, batch);
}

void lepida_draw_blended_runs(LepidaPassContext *context, const LepidaGpuFramebuffer *output) {
  lepida_gpu_clear(output, LEPIDA_GPU_COLOR, glms_vec4_zero());
  for (size_t i = 0; i < context->frame->blended_count; i++) {
    const LepidaBlendedRun *run = &context->frame->blended[i];
    if (run->layer) {
      lepida_draw_sprite_layer(context, run, output);
    } else {
      draw_run(context, run, i > 0 && !run[-1].layer && run[-1].sequence == run->sequence);
    }
  }
}

static void draw_blended(LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  const LepidaTarget *target = &context->resources->target;
  // A shader may not read the depth buffer that it is being tested against.
  if (frame->has_soft_edges) {
    lepida_gpu_blit(&target->opaque, &target->depth_copy, LEPIDA_GPU_DEPTH);
    lepida_gpu_texture_bind(target->depth_copy.depth, LEPIDA_UNIT_SCREEN);
  }
  lepida_draw_blended_runs(context, &target->blended);
}

const LepidaPass lepida_blend_pass = {has_blended, draw_blended, .draws_meshes = true};
