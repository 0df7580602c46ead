// Draws small particles with a compute shader: see shaders/splat/. It needs OpenGL 4.3, and is only
// a faster way to draw what triangles would.
#include "render/passes/pass.h"

enum { GROUP_SIZE = LEPIDA_SPLAT_GROUP_SIZE, MAX_PER_DISPATCH = 65535 * GROUP_SIZE };

static void bind_patches(const LepidaProgram *program, const LepidaPatch *a, const LepidaPatch *b) {
  vec3s positions[8];
  vec3s normals[8];
  vec2s uvs[8];
  float colors[8][4];
  for (int i = 0; i < 8; i++) {
    const LepidaVertex *probe = i < 4 ? &a->probes[i] : &b->probes[i - 4];
    positions[i] = probe->position;
    normals[i] = probe->normal;
    uvs[i] = probe->uv;
    memcpy(colors[i], probe->color, sizeof colors[i]);
  }
  float fits[2][3][4];
  memcpy(fits[0], a->fit, sizeof a->fit);
  memcpy(fits[1], b->fit, sizeof b->fit);
  const float diagonals[] = {a->is_triangle ? 0 : 2, b->is_triangle ? 0 : 2};
  lepida_gpu_set_floats(program->probe_positions, 3, 8, positions->raw);
  lepida_gpu_set_floats(program->probe_normals, 3, 8, normals->raw);
  lepida_gpu_set_floats(program->probe_uvs, 2, 8, uvs->raw);
  lepida_gpu_set_floats(program->probe_colors, 4, 8, colors[0]);
  lepida_gpu_set_matrices(program->patch_fits, 3, 4, 2, fits[0][0]);
  lepida_gpu_set_floats(program->patch_diagonals, 1, 2, diagonals);
}

// Each dispatch draws one pair of patches, which are uniforms, so no thread has to fetch them. One
// pair is all of a distant butterfly. An odd last patch is drawn twice, which changes nothing.
static void splat_batch(LepidaPassContext *context, const LepidaProgram *program,
                        const LepidaCachedLod *lod, LepidaBatch batch) {
  // A butterfly's wing twists, which would open cracks between its flat patches.
  lepida_gpu_set_float(program->patch_overlap, lod->patch_count > 2 ? 0.06F : 0);
  for (size_t done = 0; done < batch.count; done += MAX_PER_DISPATCH) {
    const size_t count = LEPIDA_MIN(batch.count - done, MAX_PER_DISPATCH);
    lepida_gpu_set_int(program->first_instance, (int)(batch.first + done * batch.stride));
    lepida_gpu_set_int(program->instance_count, (int)count);
    for (size_t i = 0; i < lod->patch_count; i += 2) {
      bind_patches(program, &lod->patches[i],
                   &lod->patches[LEPIDA_MIN(i + 1, lod->patch_count - 1)]);
      lepida_gpu_dispatch((count + GROUP_SIZE - 1) / GROUP_SIZE);
      context->draw_calls++;
    }
  }
}

// Fills the splat buffer with `empty`, and then draws the view's splats into it.
static void splat_view(LepidaPassContext *context, int view, const int size[2], int words_per_pixel,
                       uint32_t empty) {
  const LepidaFrame *frame = context->frame;
  const size_t bytes = (size_t)size[0] * (size_t)size[1] * (size_t)words_per_pixel * sizeof empty;
  if (context->frame->setup.is_llvmpipe) {
    lepida_gpu_finish(); // or it would fill the buffer while its rasteriser is still reading it
  }
  lepida_gpu_buffer_bind(&context->resources->splats, LEPIDA_GPU_STORAGE, bytes);
  lepida_gpu_buffer_fill(&context->resources->splats, empty, bytes);
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    const LepidaItemResources *resources = &context->resources->items[i];
    const LepidaProgram *program = resources->programs[view > 0][LEPIDA_PATH_SPLATS];
    for (int band = 0; band < item->lod_table.count; band++) {
      const LepidaBatch batch = item->batches[view][band];
      if (batch.count == 0 || item->lod_table.bands[band].path != LEPIDA_PATH_SPLATS) {
        continue;
      }
      const bool mirrors = lepida_transform_mirrors(item->renderable.transform);
      lepida_bind_material(frame, view, item, resources, program);
      lepida_bind_lod_color(program, &item->lod_table.bands[band]);
      lepida_gpu_texture_bind(resources->splat_texture, LEPIDA_UNIT_MATERIAL);
      lepida_gpu_set_ints(program->splat_size, 2, size);
      lepida_gpu_set_float(program->front_sign, mirrors ? -1 : 1);
      splat_batch(context, program, resources->lods[band], batch);
    }
  }
  lepida_gpu_storage_barrier();
}

static bool has_shadow_splats(const LepidaPassContext *context) {
  return memchr(&context->frame->has_splats[1], true, LEPIDA_MAX_SHADOW_MAPS);
}

// Starts each shadow map that has splats. Copying the buffer is the faster way only on llvmpipe.
static void draw_shadow_splats(LepidaPassContext *context) {
  const uint32_t float_one = 0x3f800000;
  const LepidaTarget *target = &context->resources->target;
  for (int map = 0; map < context->frame->lighting.shadow_count; map++) {
    if (!context->frame->has_splats[1 + map]) {
      continue;
    }
    const int size[] = {target->shadow_maps[map].width, target->shadow_maps[map].height};
    lepida_gpu_clear(&target->shadow_maps[map], LEPIDA_GPU_DEPTH, glms_vec4_zero());
    splat_view(context, 1 + map, size, 1, float_one);
    if (context->frame->setup.is_llvmpipe) {
      lepida_gpu_texture_copy(target->shadow_texture, map, size[0], &context->resources->splats);
    } else {
      lepida_pass_run_recorded(context);
    }
  }
}

static void record_shadow_merges(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrame *frame = context->frame;
  for (int map = 0; !frame->setup.is_llvmpipe && map < frame->lighting.shadow_count; map++) {
    const LepidaGpuFramebuffer output = context->resources->target.shadow_maps[map];
    if (frame->has_splats[1 + map]) {
      lepida_screen_record(screen,
                           (LepidaScreenDraw){"splat/shadow_merge.frag", output,
                                              .uniforms = {{"width", {{(float)output.width}}}},
                                              .state = {LEPIDA_GPU_DEPTH_WRITE}});
    }
  }
}

const LepidaPass lepida_shadow_splat_pass = {has_shadow_splats, draw_shadow_splats,
                                             .is_shadow = true, .record = record_shadow_merges};

static bool has_splats(const LepidaPassContext *context) {
  return context->frame->has_splats[0];
}

static void draw_splats(LepidaPassContext *context) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const int size[] = {setup->width, setup->height};
  splat_view(context, 0, size, setup->samples * lepida_frame_splat_words(context->frame),
             UINT32_MAX);
}

static void record_merges(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  for (int sample = 0; sample < setup->samples; sample++) {
    const LepidaScreenDraw draw = {
        "splat/merge.frag", context->resources->target.opaque,
        .uniforms = {{"width_and_sample", {{(float)setup->width, (float)sample}}}},
        .state = {LEPIDA_GPU_DEPTH_WRITE, .sample_mask = 1U << sample}};
    lepida_screen_record(screen, draw);
  }
}

const LepidaPass lepida_splat_pass = {has_splats, draw_splats, .record = record_merges};
