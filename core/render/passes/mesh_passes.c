// The passes that draw items as triangles.
#include "render/passes/pass.h"

// llvmpipe transforms on one thread, and its other threads rasterise only what has been flushed.
// A draw of at most the first number of triangles keeps them in the cache, and a flush after at
// least the second keeps all the threads busy.
enum { LLVMPIPE_DRAW_TRIANGLES = 12000, LLVMPIPE_FLUSH_TRIANGLES = 3000 };

// One GL instance draws all of the LOD's copies, so the remainder needs a call of its own.
static void draw_batch(LepidaPassContext *context, const LepidaDrawItem *item,
                       const LepidaProgram *program, const LepidaCachedLod *lod, LepidaBatch batch,
                       int layer) {
  context->triangles +=
      layer == 0 ? batch.count * (lod->index_count / (lod->mesh.has_lines ? 6 : 3)) : 0;
  while (batch.count > 0) {
    const size_t copies = LEPIDA_MIN(batch.count, lod->copies);
    const size_t indices = copies * lod->index_count;
    const size_t limit =
        context->frame->setup.is_llvmpipe ? 3 * LLVMPIPE_DRAW_TRIANGLES / indices + 1 : SIZE_MAX;
    const size_t instances = LEPIDA_MIN(batch.count / copies, limit);
    lepida_gpu_set_int(program->first_instance, (int)batch.first);
    lepida_gpu_set_int(program->copies, (int)copies);
    lepida_gpu_draw(&lod->mesh, indices, instances,
                    item->renderable.detail == LEPIDA_DETAIL_TESSELLATE);
    context->draw_calls++;
    context->unflushed_triangles += instances * indices / 3;
    if (context->frame->setup.is_llvmpipe &&
        context->unflushed_triangles >= LLVMPIPE_FLUSH_TRIANGLES) {
      context->unflushed_triangles = 0;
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

// Shifts the image so that a layer's sample is at the centre of each pixel.
static void bind_layer_offset(const LepidaPassContext *context, const LepidaProgram *program,
                              int layer) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const vec2s offset = setup->sample_offsets[layer];
  mat4s shift = glms_mat4_identity();
  shift.m30 = -2 * offset.x / (float)setup->width;
  shift.m31 = -2 * offset.y / (float)setup->height;
  const mat4s shifted = glms_mat4_mul(shift, context->frame->views[0].view_projection);
  lepida_gpu_set_matrices(program->view_projection, 4, 4, 1, shifted.raw[0]);
  lepida_gpu_set_floats(program->layer_offset, 2, 1, offset.raw);
}

static void bind_item(const LepidaPassContext *context, size_t index, int view, int layer,
                      const LepidaProgram *program, LepidaGpuState state) {
  const LepidaDrawItem *item = &context->frame->items[index];
  lepida_gpu_set_state(item_state(item, view, state));
  lepida_bind_material(context->frame, view, item, &context->resources->items[index], program);
  if (view == 0 && context->resources->target.opaque.sample_layers > 0) {
    bind_layer_offset(context, program, layer);
  }
}

static void bind_layer(const LepidaGpuFramebuffer *framebuffer, int layer) {
  const LepidaGpuFramebuffer output = lepida_gpu_layer(framebuffer, layer);
  lepida_gpu_framebuffer_bind(&output);
}

static void draw_item(LepidaPassContext *context, size_t index, int view, int layer,
                      LepidaGpuState state) {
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
      bind_item(context, index, view, layer, bound = program, state);
    }
    lepida_bind_lod_color(program, &item->lod_table.bands[band]);
    const bool has_edges = view == 0 && resources->edges[band];
    draw_batch(context, item, program, has_edges ? resources->edges[band] : resources->lods[band],
               item->batches[view][band], layer);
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
      draw_item(context, i, 1 + map, 0, (LepidaGpuState){LEPIDA_GPU_DEPTH_WRITE});
    }
  }
  lepida_gpu_texture_bind(context->resources->target.shadow_texture, LEPIDA_UNIT_SHADOWS);
  // Small particles read the maps in the vertex stage. llvmpipe runs that on the calling thread,
  // and does not always wait for the threads that are still drawing the maps.
  if (context->frame->setup.is_llvmpipe) {
    lepida_gpu_finish();
  }
}

const LepidaPass lepida_shadow_pass = {has_shadows, draw_shadows, .draws_meshes = true,
                                       .is_shadow = true};

static void draw_opaque(LepidaPassContext *context) {
  const LepidaFrame *frame = context->frame;
  const LepidaGpuState state = {LEPIDA_GPU_DEPTH_WRITE,
                                .wireframe = frame->setup.options.wireframe};
  const LepidaGpuFramebuffer *opaque = &context->resources->target.opaque;
  for (int layer = 0; layer < lepida_gpu_layer_count(opaque); layer++) {
    bind_layer(opaque, layer);
    for (size_t i = 0; i < frame->item_count; i++) {
      if (frame->items[i].blend == LEPIDA_BLEND_NONE &&
          &frame->items[i] != context->resources->raster.floor.item) {
        draw_item(context, i, 0, layer, state);
      }
    }
  }
}

const LepidaPass lepida_opaque_pass = {.draw = draw_opaque, .draws_meshes = true};

static bool has_blended(const LepidaPassContext *context) {
  return context->frame->blended_count > 0;
}

static void draw_run(LepidaPassContext *context, const LepidaBlendedRun *run, int layer,
                     bool is_bound) {
  const LepidaFrame *frame = context->frame;
  const LepidaSequence *sequence = &frame->sorter.sequences[run->sequence];
  const LepidaDrawItem *item = &frame->items[sequence->item];
  const LepidaItemResources *resources = &context->resources->items[sequence->item];
  const LepidaProgram *program = resources->programs[0][LEPIDA_PATH_TRIANGLES];
  if (!is_bound) {
    const LepidaGpuState state = {
        sequence->writes_depth ? LEPIDA_GPU_DEPTH_WRITE : LEPIDA_GPU_DEPTH_READ, .blends = true};
    bind_item(context, sequence->item, 0, layer, program, state);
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
  draw_batch(context, item, program, &lod, batch, layer);
}

// Draws the runs from `first` up to the next layer of sprites, and returns where it has stopped.
static size_t draw_mesh_runs(LepidaPassContext *context, size_t first,
                             const LepidaGpuFramebuffer *output) {
  const LepidaBlendedRun *runs = context->frame->blended;
  size_t i = first;
  for (int layer = 0; layer < lepida_gpu_layer_count(output); layer++) {
    bind_layer(output, layer);
    for (i = first; i < context->frame->blended_count && !runs[i].layer; i++) {
      draw_run(context, &runs[i], layer, i > first && runs[i - 1].sequence == runs[i].sequence);
    }
  }
  return i;
}

void lepida_draw_blended_runs(LepidaPassContext *context, const LepidaGpuFramebuffer *output) {
  lepida_gpu_clear(output, LEPIDA_GPU_COLOR, glms_vec4_zero());
  for (size_t i = 0; i < context->frame->blended_count;) {
    if (context->frame->blended[i].layer) {
      lepida_draw_sprite_layer(context, &context->frame->blended[i++], output);
    } else {
      i = draw_mesh_runs(context, i, output);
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
