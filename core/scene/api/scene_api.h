// What a binding calls to change a scene's nodes, time and callbacks.
#pragma once

#include "scene/renderable.h"
#include "scene/timeline/timeline.h"

// The limits of a time or duration in seconds, and of the aspect ratio of a view.
extern const LepidaProperty lepida_time_property, lepida_aspect_property;

// The event kinds that a callback can listen for, and the trigger bits of one that names none.
extern const LepidaProperty lepida_event_kind_property;
#define LEPIDA_DEFAULT_EVENT_KINDS ((1U << LEPIDA_EVENT_LANDING) - 1)

bool lepida_scene_add(LepidaScene *scene, LepidaRecord *node, LepidaError *error);
bool lepida_scene_remove(LepidaScene *scene, const LepidaRecord *node, LepidaError *error);

// These fail inside a callback of any scene. If a seek fails, the scene is restored to the time
// that it had. If it is interrupted between steps, it is left where it stopped. A live scene cannot
// go back or replay, steps by at most its `max_delta_time`, and undoes no failure.
bool lepida_engine_step(LepidaEngine *engine, LepidaScene *scene, LepidaTicks duration,
                        LepidaError *error);
bool lepida_engine_seek(LepidaEngine *engine, LepidaScene *scene, LepidaTicks time,
                        LepidaError *error);
bool lepida_engine_replay(LepidaEngine *engine, LepidaScene *scene, LepidaError *error);

// Returns a callback that is ready to add. For an event trigger, `scene` is the swarm's `scene`.
LepidaCallback *lepida_callback_new(LepidaEngine *engine, LepidaScene *scene, LepidaTrigger trigger,
                                    LepidaCallbackFunction *function, LepidaError *error);
bool lepida_callback_add(LepidaCallback *callback, LepidaError *error);

// The callback's scene must still exist.
void lepida_callback_cancel(const LepidaCallback *callback);

// Returns the collider of one of the swarm's events, or NULL.
const LepidaRecord *lepida_event_collider(const LepidaSwarm *swarm, const LepidaEvent *event);
