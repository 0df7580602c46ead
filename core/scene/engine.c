#include "scene/engine.h"

enum { THREADS, SIMD };

static const LepidaProperty properties[] = {
    [THREADS] = {"threads", LEPIDA_IS_OPTIONAL_NUMBER(1, LEPIDA_MAX_THREADS),
                 .flags = LEPIDA_INTEGER,
                 .help = "Threads that step and cull particles. Defaults to one per core."},
    [SIMD] = {"simd", .kind = LEPIDA_KIND_ENUM, .choices = lepida_simd_names,
              .help = "SIMD instruction set. Defaults to the widest that the CPU supports."},
};

const LepidaSchema lepida_configure_schema = {
    LEPIDA_SCHEMA("configure", "options", properties),
    .help = "Sets how this Lua state uses the CPU. No result depends on it."};

static int option_or(const LepidaRecord *options, int index, int fallback) {
  return options && lepida_record_has(options, index) ? lepida_record_integer(options, index)
                                                      : fallback;
}

bool lepida_engine_configure(LepidaEngine *engine, const LepidaRecord *options,
                             LepidaError *error) {
  if (engine->callback_scene) {
    return lepida_fail(error, "configure cannot be called inside a callback");
  }
  LepidaWorkers *workers =
      lepida_workers_new(option_or(options, THREADS, lepida_core_count()),
                         (LepidaSimd)option_or(options, SIMD, (int)lepida_simd_best()), error);
  if (!workers) {
    return lepida_fail_prefixed(error, "configure: ");
  }
  lepida_workers_free(engine->workers);
  engine->workers = workers;
  return true;
}

void lepida_engine_free(LepidaEngine *engine) {
  lepida_workers_free(engine->workers);
  lepida_release(engine->pick_display);
  lepida_release(engine->shared);
  lepida_derived_free(&engine->derived);
  engine->workers = NULL;
  engine->shared = NULL;
  engine->pick_display = NULL;
}

void *lepida_engine_shared(const LepidaEngine *engine, const char *key) {
  const size_t index = lepida_list_find(engine->shared, key);
  return index < lepida_list_count(engine->shared) ? lepida_list_resource(engine->shared, index)
                                                   : NULL;
}

bool lepida_engine_share(LepidaEngine *engine, const char *key, const void *resource,
                         LepidaError *error) {
  const LepidaItem item = {lepida_string_new(key, error), lepida_value_of(resource)};
  const size_t count = lepida_list_count(engine->shared);
  LepidaList *map = item.name ? lepida_list_copy_with(engine->shared, count, item, error) : NULL;
  lepida_release(item.name);
  if (map) {
    lepida_release(engine->shared);
    engine->shared = map;
  }
  return map != NULL;
}

bool lepida_engine_check_reentry(const LepidaEngine *engine, LepidaError *error) {
  return !engine->in_birth_function ||
         lepida_fail(error, "a function that runs at birth may not touch the scene");
}

bool lepida_engine_check_release(const LepidaEngine *engine, const LepidaResource *resource,
                                 LepidaError *error) {
  const LepidaType *type = resource->type;
  const bool may_be_in_use = lepida_type_is(type, "scene") || lepida_type_is(type, "particles") ||
                             lepida_type_is(type, "renderer");
  return !may_be_in_use || !engine->callback_scene ||
         lepida_fail(error, "a scene, a swarm or a renderer cannot be closed inside a callback");
}
