// A scene's nodes, time and saved state.
#include "c_api/call.h"
#include "scene/api/save_api.h"
#include "scene/api/scene_api.h"

LepResult lep_scene_add(LepContext *context, LepHandle scene, LepHandle node) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  LepidaRecord *record = lepida_call_resource(&call, node, "node");
  return lepida_call_end(&call, record && lepida_scene_add(self, record, &call.error));
}

LepResult lep_scene_remove(LepContext *context, LepHandle scene, LepHandle node) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  const LepidaRecord *record = lepida_call_resource(&call, node, "node");
  return lepida_call_end(&call, record && lepida_scene_remove(self, record, &call.error));
}

LepResult lep_scene_find(LepContext *context, LepHandle scene, const char *name, LepHandle *node) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, node);
  lepida_call_require(&call, name, "the name");
  const LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  const LepidaRecord *found = self ? lepida_node_list_find(&self->nodes, name) : NULL;
  return lepida_call_end(&call, lepida_call_give(&call, found, node));
}

typedef bool Advance(LepidaEngine *engine, LepidaScene *scene, LepidaTicks ticks,
                     LepidaError *error);

static LepResult advance(LepContext *context, const char *function, LepHandle scene, double seconds,
                         Advance *run) {
  LepidaCall call;
  lepida_call_begin(&call, context, function);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  if (lepida_call_constant(&call, lepida_value_number(seconds), &lepida_time_property,
                           "the time")) {
    lepida_call_outside_callback(&call,
                                 run(&context->engine, self, lepida_ticks(seconds), &call.error));
  }
  return lepida_call_end(&call, true);
}

LepResult lep_scene_step(LepContext *context, LepHandle scene, double dt) {
  return advance(context, __func__, scene, dt, lepida_engine_step);
}

LepResult lep_scene_seek(LepContext *context, LepHandle scene, double time) {
  return advance(context, __func__, scene, time, lepida_engine_seek);
}

LepResult lep_scene_replay(LepContext *context, LepHandle scene) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  if (self) {
    lepida_call_outside_callback(&call, lepida_engine_replay(&context->engine, self, &call.error));
  }
  return lepida_call_end(&call, true);
}

LepResult lep_scene_hash(LepContext *context, LepHandle scene, uint64_t *hash) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, hash, "the address for the hash");
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  const bool ok = self && lepida_scene_sync(self, context->engine.workers, &call.error);
  if (hash) {
    *hash = ok ? lepida_scene_hash(self) : 0;
  }
  return lepida_call_end(&call, ok);
}

LepResult lep_scene_save(LepContext *context, LepHandle scene, const void **bytes, size_t *size) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, bytes && size, "the address for the bytes or their size");
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  uint8_t *saved = NULL;
  size_t count = 0;
  const bool ok =
      self && lepida_call_outside_callback(
                  &call, lepida_engine_save(&context->engine, self, &saved, &count, &call.error));
  if (ok) {
    lepida_free(context->saved);
    context->saved = saved;
  }
  if (bytes && size) {
    *bytes = ok ? saved : NULL;
    *size = ok ? count : 0;
  }
  return lepida_call_end(&call, ok);
}

LepResult lep_scene_restore(LepContext *context, LepHandle scene, const void *bytes, size_t size) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, bytes, "bytes");
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  LepidaResource **held = NULL;
  if (!self || !lepida_reserve(&held, context->held_count, sizeof(void *), &call.error)) {
    return lepida_call_end(&call, false);
  }
  for (size_t i = 0; i < context->held_count; i++) {
    held[i] = context->held[i].resource;
  }
  const bool ok = lepida_engine_restore(&context->engine, self, bytes, size, held,
                                        context->held_count, &call.error);
  lepida_free((void *)held);
  return lepida_call_end(&call, lepida_call_outside_callback(&call, ok));
}
