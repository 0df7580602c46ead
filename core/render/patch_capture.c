#include "render/patch_capture.h"

#include "effects/glsl_names.h"
#include "render/passes/pass.h"

// A long list of points is captured in parts, which bounds the driver's memory. GL guarantees a
// buffer texture of 65,536 texels.
enum { PATCH_TEXELS = 15, MAX_TEXELS = 1 << 16, MAX_PATCHES_PER_DRAW = 1 << 16 };

_Static_assert(LEPIDA_MAX_NATIVE_TRIANGLES >= LEPIDA_MAX_LODS * LEPIDA_MAX_SPLAT_TRIANGLES &&
                   MAX_TEXELS >
                       LEPIDA_MAX_NATIVE_TRIANGLES * PATCH_TEXELS + LEPIDA_MAX_INSTANCE_TEXELS,
               "the patches of all LODs must leave room for a point");

// `size` is a multiple of 4. Four words are mixed at a time, as each multiplication waits for the
// last.
static LepidaKey key_of_bytes(LepidaKey key, const void *bytes, size_t size) {
  uint64_t sums[4] = {0};
  for (size_t at = 0; at < size; at += sizeof sums) {
    uint64_t words[4] = {0};
    memcpy(words, (const char *)bytes + at, LEPIDA_MIN(size - at, sizeof words));
    for (int i = 0; i < 4; i++) {
      sums[i] = lepida_key(sums[i], words[i]);
    }
  }
  for (int i = 0; i < 4; i++) {
    key = lepida_key(key, sums[i]);
  }
  return lepida_key(key, size);
}

// Returns whether the effect has a texture, or reads one of the renderer's own uniforms.
static bool reads_more_than_numbers(const LepidaDefinition *definition) {
  static const char *const names[] = {"frame", "node_transform", "view_projection"};
  const char *glsl = definition->cpu ? NULL : definition->hooks[LEPIDA_HOOK_VERTEX].glsl;
  bool reads = false;
  for (int i = 0; i < definition->schema.count; i++) {
    reads |= definition->uniforms[i].kind == LEPIDA_KIND_RESOURCE;
  }
  for (size_t i = 0; glsl && i < LEPIDA_COUNT(names); i++) {
    reads |= lepida_glsl_mentions(glsl, names[i]);
  }
  return reads;
}

static LepidaKey key_of_effects(const LepidaPatchCapturer *capturer) {
  const LepidaRenderable *renderable = &capturer->item->renderable;
  LepidaKey key = key_of_bytes(capturer->programs[0]->entry.key, &renderable->mesh->wing_axes,
                               sizeof(LepidaWingAxes));
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    const LepidaDefinition *definition = renderable->stack.definitions[slot];
    if (reads_more_than_numbers(definition)) {
      return 0;
    }
    LepidaEffectInputs inputs = {0};
    lepida_renderable_inputs(renderable, slot, &inputs);
    key = key_of_bytes(key, inputs.uniforms, (size_t)definition->schema.count * sizeof(double[4]));
    key = key_of_bytes(key, inputs.clocks, (size_t)definition->clock_count * sizeof(double));
    key = key_of_bytes(key, &renderable->time, definition->reads_time ? sizeof(double) : 0);
  }
  for (int n = 0; n < capturer->inputs.count; n++) {
    key = lepida_key(key, (uint64_t)capturer->inputs.list[n].field->offset);
  }
  return key_of_bytes(key, capturer->inputs.reader.defaults,
                      (size_t)capturer->inputs.reader.layout.texels * sizeof(vec4s));
}

static int texels_per_point(const LepidaPatchCapturer *capturer) {
  return capturer->inputs.reader.layout.texels - capturer->inputs.reader.layout.fixed_texels;
}

bool lepida_patch_capturer_init(LepidaPatchCapturer *capturer, LepidaError *error) {
  static const LepidaShaders shaders = {
      {"pose/patches.vert", [LEPIDA_GPU_FRAGMENT] = "pose/unused.frag"}, .captured = {"fitted"}};
  const LepidaRenderable *renderable = &capturer->item->renderable;
  lepida_pose_inputs_init(&capturer->inputs, renderable,
                          lepida_workers_simd(capturer->frame->setup.workers));
  const LepidaMesh *card = renderable->mesh->card;
  LepidaFeatures features = {.LINEAR_LIGHT = capturer->frame->lighting.is_linear,
                             .VERTEX_COLORS = (card ? card : renderable->mesh)->has_colors,
                             .INSTANCE_TEXELS = (uint16_t)texels_per_point(capturer),
                             .BUTTERFLY = card != NULL};
  const bool changes_colors = lepida_stack_may_deform(&renderable->stack, "color");
  capturer->programs[1] = NULL;
  for (; features.VARIANT <= changes_colors; features.VARIANT++) {
    capturer->programs[features.VARIANT] = lepida_cached_program(
        capturer->frame->setup.cache, &shaders, &features, &renderable->stack, error);
    if (!capturer->programs[features.VARIANT]) {
      return false;
    }
  }
  capturer->key = key_of_effects(capturer);
  return true;
}

static void stage_patches(const LepidaPatch *patches, size_t count, float (*texels)[4]) {
  for (const LepidaPatch *patch = patches; patch < patches + count; patch++) {
    memcpy(texels, patch->fit, sizeof patch->fit);
    texels += 3;
    for (const LepidaVertex *probe = patch->probes; probe < patch->probes + 4; probe++) {
      memcpy(*texels++, glms_vec4(probe->position, probe->uv.x).raw, sizeof *texels);
      memcpy(*texels++, glms_vec4(probe->normal, probe->uv.y).raw, sizeof *texels);
      memcpy(*texels++, probe->color, sizeof *texels);
    }
  }
}

// A point is staged as an instance without its fixed texels.
static void stage_points(const LepidaPatchCapturer *capturer, const float *points, size_t count,
                         float *floats) {
  const int skipped = 4 * capturer->inputs.reader.layout.fixed_texels;
  const size_t stride = 4 * (size_t)texels_per_point(capturer);
  for (size_t i = 0; i < count; i++, floats += stride) {
    for (size_t at = 0; at < stride; at += 4) {
      memcpy(&floats[at], &capturer->inputs.reader.defaults[(size_t)skipped + at], sizeof(vec4s));
    }
    for (int n = 0; n < capturer->inputs.count; n++) {
      const LepidaPoseInput input = capturer->inputs.list[n];
      floats[input.field->offset + input.component - skipped] = *points++;
    }
  }
}

// Captures the staged points into the result, from patch `first` of it on.
static void draw(const LepidaPatchCapturer *capturer, size_t patch_count, size_t point_count,
                 const LepidaCapturedPatches *result, size_t first) {
  LepidaCaptureBuffers *buffers = capturer->buffers;
  const size_t patch_texels = patch_count * PATCH_TEXELS;
  const size_t texels = patch_texels + point_count * (size_t)texels_per_point(capturer);
  lepida_gpu_buffer_bind(&buffers->texels, LEPIDA_GPU_TEXELS, MAX_TEXELS * sizeof(vec4s));
  lepida_gpu_buffer_write(&buffers->texels, buffers->staged, texels * sizeof(vec4s));
  if (!buffers->mesh.vertex_array) {
    lepida_gpu_mesh_link(&buffers->mesh, NULL, 0, 0);
  }
  for (int i = 0; i < 2 && capturer->programs[i]; i++) {
    const LepidaProgram *program = capturer->programs[i];
    lepida_bind_material(capturer->frame, 0, capturer->item, &capturer->resources, program);
    lepida_gpu_set_int(program->patch_count, (int)patch_count);
    lepida_gpu_set_int(program->first_instance,
                       (int)patch_texels - capturer->inputs.reader.layout.fixed_texels);
    void *outputs = i == 0 ? (void *)&result->shapes[first] : &result->colors[first];
    lepida_gpu_capture(&buffers->mesh, point_count * patch_count, 1, outputs,
                       point_count * patch_count * sizeof *result->shapes);
  }
}

bool lepida_capture_patches(const LepidaPatchCapturer *capturer, const LepidaPatch *patches,
                            size_t patch_count, const float *points, size_t point_count,
                            LepidaCapturedPatches *result, LepidaError *error) {
  const size_t width = (size_t)capturer->inputs.count;
  const size_t total = point_count * patch_count;
  const size_t patch_texels = patch_count * PATCH_TEXELS;
  const size_t point_texels = LEPIDA_MAX((size_t)texels_per_point(capturer), 1);
  const size_t part = LEPIDA_MIN((MAX_TEXELS - patch_texels) / point_texels,
                                 MAX_PATCHES_PER_DRAW / LEPIDA_MAX(patch_count, 1));
  LepidaCaptureBuffers *buffers = capturer->buffers;
  if (!LEPIDA_RESERVE(buffers->staged, MAX_TEXELS, error)) {
    return false;
  }
  stage_patches(patches, patch_count, buffers->staged);
  LepidaKey key = key_of_bytes(capturer->key, buffers->staged, patch_texels * sizeof(vec4s));
  key = key_of_bytes(lepida_key(key, point_count), points, point_count * width * sizeof *points);
  if (capturer->key != 0 && key == result->key) {
    return true;
  }
  result->key = 0;
  if (!LEPIDA_RESERVE_SPARE(result->shapes, total, error) ||
      !LEPIDA_RESERVE_SPARE(result->colors, capturer->programs[1] ? total : 0, error)) {
    return false;
  }
  for (size_t first = 0; total > 0 && first < point_count; first += part) {
    const size_t count = LEPIDA_MIN(part, point_count - first);
    stage_points(capturer, &points[first * width], count, (float *)&buffers->staged[patch_texels]);
    draw(capturer, patch_count, count, result, first * patch_count);
  }
  const bool ok = lepida_gpu_check(error);
  result->key = ok ? key : 0;
  return ok;
}

void lepida_capture_buffers_free(LepidaCaptureBuffers *buffers, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_buffer_delete(&buffers->texels);
    lepida_gpu_mesh_delete(&buffers->mesh);
  }
  lepida_free(buffers->staged);
}
