// The host's callbacks and event handlers.
#include "c_api/convert.h"
#include "particles/behaviors/perch_events.h"
#include "scene/api/scene_api.h"

// Core may still fire a callback whose data the host has freed: a scene that is released inside a
// callback lasts to the end of the call, and going back in time undoes a cancellation.
static bool is_wanted(const LepidaCallback *callback) {
  const LepHandle scene = {callback->scene->record.resource.serial};
  return callback->host_function && lepida_context_held((LepContext *)callback->engine, scene);
}

static bool call_timed(const LepidaCallback *callback, double time, double dt, LepidaError *error) {
  (void)error;
  if (is_wanted(callback)) {
    ((LepCallback *)callback->host_function)(callback->host_data, time, dt);
  }
  return true;
}

static LepEvent convert_event(const LepidaSwarm *swarm, const LepidaEvent *event) {
  const LepidaRecord *collider = lepida_event_collider(swarm, event);
  const LepidaRecord *perch = event->perch ? lepida_event_perch(swarm, event) : NULL;
  LepEvent result = {lepida_event_names[event->kind],
                     event->id,
                     event->time,
                     .size = event->size,
                     .collider = {collider ? collider->resource.serial : 0},
                     .perch = {perch ? perch->resource.serial : 0}};
  memcpy(result.position, event->position.raw, sizeof result.position);
  memcpy(result.velocity, event->velocity.raw, sizeof result.velocity);
  memcpy(result.color, event->color.raw, sizeof result.color);
  memcpy(result.normal, event->normal.raw, sizeof result.normal);
  memcpy(result.rebound, event->rebound.raw, sizeof result.rebound);
  return result;
}

static bool call_handler(const LepidaCallback *callback, double time, double dt,
                         LepidaError *error) {
  (void)time, (void)dt;
  if (!is_wanted(callback)) {
    return true;
  }
  LepContext *context = (LepContext *)callback->engine;
  const LepidaTrigger *trigger = &callback->trigger;
  const LepidaEvents *events = &trigger->swarm->events;
  if (!LEPIDA_RESERVE(context->events, events->count, error)) {
    return false;
  }
  // The handler may read another scene, whose handlers then need scratch space of their own.
  LepEvent *converted = context->events;
  context->events = NULL;
  size_t count = 0;
  for (size_t i = 0; i < events->count; i++) {
    if (trigger->event_kinds >> events->items[i].kind & 1) {
      converted[count++] = convert_event(trigger->swarm, &events->items[i]);
    }
  }
  ((LepEventHandler *)callback->host_function)(callback->host_data, converted, count);
  lepida_free(context->events);
  context->events = converted;
  return true;
}

static LepResult add(LepidaCall *call, LepidaScene *scene, LepidaTrigger trigger,
                     void (*function)(void), void *data, LepHandle *cue) {
  LepHandle handle = {0};
  LepidaCallback *callback = NULL;
  if (lepida_call_require(call, function, "the function")) {
    LepidaCallbackFunction *caller =
        trigger.kind == LEPIDA_TRIGGER_EVENTS ? call_handler : call_timed;
    callback = lepida_call_keep(
        call, lepida_callback_new(&call->context->engine, scene, trigger, caller, &call->error));
  }
  if (callback && (!cue || lepida_call_give(call, callback, &handle))) {
    callback->host_function = function;
    callback->host_data = data;
    call->ok = lepida_callback_add(callback, &call->error);
  }
  if (handle.id && call->ok) {
    lepida_context_held(call->context, handle)->scene = scene ? scene->record.resource.serial : 0;
  } else if (handle.id) {
    lepida_context_drop(call->context, handle);
  }
  if (cue) {
    cue->id = call->ok ? handle.id : 0;
  }
  return lepida_call_end(call, true);
}

LepResult lep_scene_at(LepContext *context, LepHandle scene, double time, LepCallback *callback,
                       void *data, LepHandle *cue) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  lepida_call_constant(&call, lepida_value_number(time), &lepida_time_property, "the time");
  const LepidaTrigger trigger = {LEPIDA_TRIGGER_TIME, call.ok ? lepida_ticks(time) : 0};
  return add(&call, self, trigger, (void (*)(void))callback, data, cue);
}

LepResult lep_scene_on_step(LepContext *context, LepHandle scene, LepCallback *callback, void *data,
                            LepHandle *cue) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaScene *self = lepida_call_resource(&call, scene, "scene");
  return add(&call, self, (LepidaTrigger){LEPIDA_TRIGGER_STEP}, (void (*)(void))callback, data,
             cue);
}

LepResult lep_swarm_on_events(LepContext *context, LepHandle swarm, const char *kind,
                              LepEventHandler *handler, void *data, LepHandle *cue) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaSwarm *self = lepida_call_resource(&call, swarm, "particles");
  LepidaTrigger trigger = {LEPIDA_TRIGGER_EVENTS, 0, self, LEPIDA_DEFAULT_EVENT_KINDS};
  const LepValue name = lep_string(kind);
  LepidaValue index;
  if (kind &&
      lepida_convert_checked(&call, &name, &lepida_event_kind_property, "the kind", &index)) {
    trigger.event_kinds = 1U << (int)index.components[0];
  }
  return add(&call, self ? self->scene : NULL, trigger, (void (*)(void))handler, data, cue);
}

LepResult lep_cancel(LepContext *context, LepHandle cue) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  const LepidaCallback *callback = lepida_call_resource(&call, cue, "cue");
  LepidaHeld *held = callback ? lepida_context_held(context, cue) : NULL;
  if (held && lepida_context_held(context, (LepHandle){held->scene})) {
    held->is_cancelled = true;
    lepida_callback_cancel(callback);
  }
  return lepida_call_end(&call, true);
}
