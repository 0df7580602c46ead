#include "render/resources/program_cache.h"

#include "render/shading/effect_glsl.h"

static LepidaGpuProgram compile(const LepidaShaders *shaders, LepidaFeatures features,
                                const LepidaEffectStack *stack, LepidaError *error) {
  features.ADDS_CONVERSIONS = !lepida_gpu_info().converts_numbers;
  LepidaText texts[LEPIDA_GPU_STAGE_COUNT] = {0};
  const char *sources[LEPIDA_GPU_STAGE_COUNT] = {0};
  bool ok = true;
  for (int stage = 0; ok && stage < LEPIDA_GPU_STAGE_COUNT; stage++) {
    if (shaders->entries[stage]) {
      lepida_gpu_glsl_header(strstr(shaders->entries[stage], "splat/") != NULL, &texts[stage]);
      lepida_shader_source(shaders->entries[stage], &features, stack, &texts[stage]);
      sources[stage] = texts[stage].characters;
      ok = lepida_text_check(&texts[stage], error);
    }
  }
  LepidaError log;
  LepidaGpuProgram program = 0;
  if (ok && !(program = lepida_gpu_program_new(sources, shaders->captured, &log))) {
    lepida_effect_glsl_error(stack, log.message, error);
  }
  for (int stage = 0; stage < LEPIDA_GPU_STAGE_COUNT; stage++) {
    lepida_text_free(&texts[stage]);
  }
  return program;
}

static void find_uniforms(LepidaProgram *program, const LepidaEffectStack *stack) {
  const LepidaGpuProgram gpu = program->gpu;
#define FIND(name) program->name = lepida_gpu_uniform_find(gpu, #name);
  LEPIDA_UNIFORMS(FIND)
  char name[64];
  for (int slot = 0; slot < stack->count; slot++) {
    const LepidaDefinition *definition = stack->definitions[slot];
    for (int i = 0; i < definition->schema.count; i++) {
      lepida_effect_glsl_name(slot, definition->uniforms[i].name, name);
      program->effects[slot].uniforms[i] = lepida_gpu_uniform_find(gpu, name);
    }
    for (int i = 0; i < definition->clock_count; i++) {
      lepida_effect_glsl_name(slot, definition->clocks[i].name, name);
      program->effects[slot].clocks[i] = lepida_gpu_uniform_find(gpu, name);
    }
  }
}

static void assign_texture_units(LepidaGpuProgram gpu) {
  lepida_gpu_program_use(gpu);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "instances"), LEPIDA_UNIT_INSTANCES);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "material_texture"), LEPIDA_UNIT_MATERIAL);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "emissive_texture"), LEPIDA_UNIT_EMISSIVE);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "normal_map"), LEPIDA_UNIT_NORMAL_MAP);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "surface_map"), LEPIDA_UNIT_SURFACE_MAP);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "patch_maps"), LEPIDA_UNIT_PATCH_MAPS);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "sky_map"), LEPIDA_UNIT_ENVIRONMENT);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "opaque_depths"), LEPIDA_UNIT_SCREEN);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "shadow_maps"), LEPIDA_UNIT_SHADOWS);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "shadow_pyramid"), LEPIDA_UNIT_SHADOW_DEPTHS);
  lepida_gpu_set_int(lepida_gpu_uniform_find(gpu, "ambient_visibility"), LEPIDA_UNIT_OCCLUSION);
}

static void delete_gpu_objects(LepidaCacheEntry *entry) {
  lepida_gpu_program_delete(((LepidaProgram *)entry)->gpu);
}

const LepidaProgram *lepida_cached_program(LepidaCache *cache, const LepidaShaders *shaders,
                                           const LepidaFeatures *features,
                                           const LepidaEffectStack *stack, LepidaError *error) {
  LepidaCacheEntry entry = lepida_cache_describe(shaders->captured[0] ? "capture" : "program",
                                                 features, sizeof *features);
  for (int stage = 0; stage < LEPIDA_GPU_STAGE_COUNT; stage++) {
    entry.key = lepida_key_named(entry.key, shaders->entries[stage] ? shaders->entries[stage] : "");
  }
  for (int slot = 0; slot < stack->count; slot++) {
    lepida_cache_add_source(&entry, stack->definitions[slot]);
  }
  const LepidaProgram *found = lepida_cache_find(cache, &entry);
  if (found) {
    return found;
  }
  entry.delete_gpu_objects = delete_gpu_objects;
  LepidaProgram program = {entry, compile(shaders, *features, stack, error)};
  if (!program.gpu) {
    return NULL;
  }
  find_uniforms(&program, stack);
  assign_texture_units(program.gpu);
  return lepida_cache_add(cache, &program.entry, sizeof program, error);
}
