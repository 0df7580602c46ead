#include "scene/api/save_api.h"

#include "scene/save/restore.h"
#include "scene/save/save.h"
#include "scene/timeline/timeline.h"

static bool check_not_in_callback(const LepidaEngine *engine, LepidaError *error) {
  return !engine->callback_scene ||
         lepida_fail(error, "save and restore cannot be called inside a callback");
}

bool lepida_engine_save(LepidaEngine *engine, LepidaScene *scene, uint8_t **bytes, size_t *size,
                        LepidaError *error) {
  return check_not_in_callback(engine, error) && lepida_scene_sync(scene, engine->workers, error) &&
         lepida_scene_save(scene, bytes, size, error);
}

// A restore may run callbacks, which may let go of what the host holds.
bool lepida_engine_restore(LepidaEngine *engine, LepidaScene *scene, const void *bytes, size_t size,
                           LepidaResource *const *held, size_t held_count, LepidaError *error) {
  for (size_t i = 0; i < held_count; i++) {
    lepida_retain(held[i]);
  }
  const bool ok =
      check_not_in_callback(engine, error) &&
      lepida_scene_restore(scene, bytes, size, (LepidaHeld){engine, held, held_count}, error);
  for (size_t i = 0; i < held_count; i++) {
    lepida_release(held[i]);
  }
  return ok;
}
