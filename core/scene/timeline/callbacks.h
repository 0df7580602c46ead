// The callbacks of a scene's timeline: `at`, `on_step` and `on_events`.
#pragma once

#include "base/hash_map.h"
#include "particles/state/swarm.h"
#include "scene/engine.h"
#include "scene/timeline/deferred_error.h"

typedef enum LepidaTriggerKind {
  LEPIDA_TRIGGER_TIME,   // once, at the first step boundary at or after `time`
  LEPIDA_TRIGGER_STEP,   // before every step
  LEPIDA_TRIGGER_EVENTS, // after each step in which `swarm` had events of these kinds
} LepidaTriggerKind;

typedef struct LepidaTrigger {
  LepidaTriggerKind kind;
  LepidaTicks time;
  LepidaSwarm *swarm;   // retained by the callback
  unsigned event_kinds; // a bit for each
} LepidaTrigger;

typedef struct LepidaCallback LepidaCallback;
typedef bool LepidaCallbackFunction(const LepidaCallback *callback, double time, double dt,
                                    LepidaError *error);

struct LepidaCallback {
  LepidaResource resource;
  LepidaTrigger trigger;
  LepidaCallbackFunction *function;
  LepidaEngine *engine;
  LepidaScene *scene; // not retained
  size_t index;       // of its entry, while it has one
  uint64_t number;    // among those added while the scene was being built, from 1; or else 0
  LepidaTicks added_at;
  // For `function` to use.
  void (*host_function)(void);
  void *host_data;
};

typedef struct LepidaCallbackEntry {
  LepidaCallback *callback; // retained
  bool drop_on_rewind;      // it is not part of the script, or an edit cancelled it
  bool is_done;             // it has fired for the last time, or was cancelled
} LepidaCallbackEntry;

typedef struct LepidaCallbacks {
  LepidaCallbackEntry *entries;  // in the order added
  size_t count;                  // 0 if no entry can fire again, even after a rewind
  LepidaDeferredError *deferred; // while a live scene advances, takes the errors; or NULL
  bool is_firing;
  uint64_t built; // the last number given to a callback

  // The rest follows from the entries, and spares a search of them.
  size_t garbage;    // entries that can never fire again
  size_t *due;       // the indices of the `at` entries, as a binary heap by time and then index
  size_t *repeating; // the indices of the others, in order
  size_t due_count, repeating_count;
  size_t on_step_count;            // that can still fire
  struct LepidaCallbackSet *saved; // retains the entries' callbacks for saved states; or NULL
  LepidaHashMap listeners;         // how many can still fire, for each swarm and kind of event
} LepidaCallbacks;

// A temporary callback is dropped by a rewind, or once it can no longer fire.
bool lepida_callbacks_add(LepidaCallbacks *callbacks, LepidaCallback *callback, bool is_temporary,
                          LepidaError *error);

// `append` takes the entry's reference, and needs room for `count` entries, of which `repeating`
// are not an `at`.
bool lepida_callbacks_reserve(LepidaCallbacks *callbacks, size_t count, size_t repeating,
                              LepidaError *error);
void lepida_callbacks_append(LepidaCallbacks *callbacks, LepidaCallbackEntry entry);
void lepida_callbacks_clear(LepidaCallbacks *callbacks);

// A rewind undoes a temporary cancellation. Cancelling twice is allowed.
void lepida_callbacks_cancel(LepidaCallbacks *callbacks, const LepidaCallback *callback,
                             bool is_temporary);

// A listener that a live scene has cancelled lets go of its swarm, as a script may hold it for
// long.
void lepida_callback_release_swarm(LepidaCallback *callback);

// Cancels the listeners of a swarm that has left a live scene.
void lepida_callbacks_cancel_listeners(LepidaCallbacks *callbacks, const LepidaSwarm *swarm,
                                       bool is_temporary);

// Returns the time of the first `at` that has yet to fire, or LEPIDA_NEVER.
LepidaTicks lepida_callbacks_next(const LepidaCallbacks *callbacks);
bool lepida_callbacks_has_on_step(const LepidaCallbacks *callbacks);

// Returns the event kinds that have a listener on `swarm`, or on any swarm if it is NULL.
unsigned lepida_callbacks_listened(const LepidaCallbacks *callbacks, const LepidaSwarm *swarm);

// Fires the callbacks of one kind at the step boundary `time`. Those of `at` fire in time order.
bool lepida_callbacks_fire(LepidaCallbacks *callbacks, LepidaTriggerKind kind, LepidaTicks time,
                           LepidaTicks step, LepidaError *error);

// Restores the list as it was before any callback fired.
void lepida_callbacks_rewind(LepidaCallbacks *callbacks);

bool lepida_callbacks_serialize(LepidaCallbacks *callbacks, LepidaSerializer *serializer,
                                LepidaError *error);
void lepida_callbacks_free(LepidaCallbacks *callbacks);
