#include "scene/timeline/callbacks.h"

// Without a limit, an `at` that keeps adding another for the same time would never let time pass.
enum { MAX_ADDED_AT_ONE_TIME = 1 << 14 };

// The three kinds of event that a listener can hear, on its swarm and on any swarm.
enum { EVENT_KINDS = LEPIDA_EVENT_LIFE, KEYS_PER_LISTENER = 2 * EVENT_KINDS };

// All the states that are saved while no entry comes or goes share one of these, so that saving
// need not retain each callback.
typedef struct LepidaCallbackSet {
  LepidaResource resource;
  size_t count;
  LepidaCallback *items[];
} LepidaCallbackSet;

static void destroy_set(LepidaResource *resource) {
  const LepidaCallbackSet *set = (LepidaCallbackSet *)resource;
  for (size_t i = 0; i < set->count; i++) {
    lepida_release(set->items[i]);
  }
}

static void try_to_make_set(LepidaCallbacks *callbacks) {
  static const LepidaType type = {"callbacks", "callbacks", .destroy = destroy_set};
  const size_t size = sizeof(LepidaCallbackSet) + callbacks->count * sizeof(void *);
  LepidaError ignored;
  LepidaCallbackSet *set = callbacks->saved = lepida_resource_new(&type, size, &ignored);
  for (size_t i = 0; set && i < callbacks->count; i++) {
    set->items[set->count++] = lepida_retain(callbacks->entries[i].callback);
  }
}

static void drop_set(LepidaCallbacks *callbacks) {
  lepida_release(callbacks->saved);
  callbacks->saved = NULL;
}

static const LepidaTrigger *trigger_at(const LepidaCallbacks *callbacks, size_t index) {
  return &callbacks->entries[index].callback->trigger;
}

static bool fires_before(const LepidaCallbacks *callbacks, size_t a, size_t b) {
  const LepidaTicks a_time = trigger_at(callbacks, a)->time;
  const LepidaTicks b_time = trigger_at(callbacks, b)->time;
  return a_time < b_time || (a_time == b_time && a < b);
}

static void push_due(LepidaCallbacks *callbacks, size_t index) {
  size_t *heap = callbacks->due;
  size_t at = callbacks->due_count++;
  for (; at > 0 && fires_before(callbacks, index, heap[(at - 1) / 2]); at = (at - 1) / 2) {
    heap[at] = heap[(at - 1) / 2];
  }
  heap[at] = index;
}

static void pop_due(LepidaCallbacks *callbacks) {
  size_t *heap = callbacks->due;
  const size_t count = --callbacks->due_count;
  size_t at = 0;
  for (size_t child = 1; child < count; at = child, child = 2 * child + 1) {
    child += child + 1 < count && fires_before(callbacks, heap[child + 1], heap[child]);
    if (!fires_before(callbacks, heap[child], heap[count])) {
      break;
    }
    heap[at] = heap[child];
  }
  heap[at] = heap[count];
}

static uint64_t listener_key(const LepidaSwarm *swarm, int kind) {
  return (swarm ? swarm->record.resource.serial : 0) * EVENT_KINDS + (uint64_t)kind + 1;
}

static void count_listener(LepidaHashMap *listeners, uint64_t key, int change) {
  const size_t count = lepida_hash_map_get(listeners, key, 0) + (size_t)change;
  count > 0 ? lepida_hash_map_set(listeners, key, count) : lepida_hash_map_remove(listeners, key);
}

// `change` is 1 when the trigger becomes able to fire, and -1 when it no longer is.
static void count_active(LepidaCallbacks *callbacks, const LepidaTrigger *trigger, int change) {
  callbacks->on_step_count += trigger->kind == LEPIDA_TRIGGER_STEP ? (size_t)change : 0;
  for (int kind = 0; trigger->kind == LEPIDA_TRIGGER_EVENTS && kind < EVENT_KINDS; kind++) {
    if (trigger->event_kinds >> kind & 1) {
      count_listener(&callbacks->listeners, listener_key(trigger->swarm, kind), change);
      count_listener(&callbacks->listeners, listener_key(NULL, kind), change);
    }
  }
}

static bool is_garbage(const LepidaCallbackEntry *entry) {
  return entry->drop_on_rewind && entry->is_done;
}

static void index_entry(LepidaCallbacks *callbacks, size_t index) {
  const LepidaCallbackEntry *entry = &callbacks->entries[index];
  entry->callback->index = index;
  callbacks->garbage += is_garbage(entry);
  if (entry->callback->trigger.kind != LEPIDA_TRIGGER_TIME) {
    callbacks->repeating[callbacks->repeating_count++] = index;
  } else if (!entry->is_done) {
    push_due(callbacks, index);
  }
  if (!entry->is_done) {
    count_active(callbacks, &entry->callback->trigger, 1);
  }
}

static void clear_index(LepidaCallbacks *callbacks) {
  for (size_t i = 0; i < callbacks->repeating_count; i++) {
    if (!callbacks->entries[callbacks->repeating[i]].is_done) {
      count_active(callbacks, trigger_at(callbacks, callbacks->repeating[i]), -1);
    }
  }
  callbacks->garbage = callbacks->due_count = callbacks->repeating_count = 0;
}

// Drops the garbage, and indexes the other entries. The index must have been cleared.
static void rebuild(LepidaCallbacks *callbacks) {
  size_t kept = 0;
  for (size_t i = 0; i < callbacks->count; i++) {
    if (is_garbage(&callbacks->entries[i])) {
      lepida_release(callbacks->entries[i].callback);
    } else {
      callbacks->entries[kept] = callbacks->entries[i];
      index_entry(callbacks, kept++);
    }
  }
  if (kept < callbacks->count) {
    drop_set(callbacks);
  }
  callbacks->count = kept;
}

// Waiting until half is garbage amortises the cost. Firing needs the indices to stay.
static void compact(LepidaCallbacks *callbacks) {
  if (!callbacks->is_firing && 2 * callbacks->garbage >= callbacks->count) {
    clear_index(callbacks);
    rebuild(callbacks);
  }
}

// No array ever shrinks, so there is room to rewind, or to read back any list that was written.
bool lepida_callbacks_reserve(LepidaCallbacks *callbacks, size_t count, size_t repeating,
                              LepidaError *error) {
  return LEPIDA_RESERVE(callbacks->entries, count, error) &&
         LEPIDA_RESERVE(callbacks->due, count, error) &&
         LEPIDA_RESERVE(callbacks->repeating, repeating, error) &&
         lepida_hash_map_reserve(&callbacks->listeners, KEYS_PER_LISTENER * repeating, error);
}

void lepida_callbacks_append(LepidaCallbacks *callbacks, LepidaCallbackEntry entry) {
  drop_set(callbacks);
  callbacks->entries[callbacks->count] = entry;
  index_entry(callbacks, callbacks->count++);
}

bool lepida_callbacks_add(LepidaCallbacks *callbacks, LepidaCallback *callback, bool is_temporary,
                          LepidaError *error) {
  const size_t repeating =
      callbacks->repeating_count + (callback->trigger.kind != LEPIDA_TRIGGER_TIME);
  if (!lepida_callbacks_reserve(callbacks, callbacks->count + 1, repeating, error)) {
    return false;
  }
  lepida_callbacks_append(callbacks, (LepidaCallbackEntry){lepida_retain(callback), is_temporary});
  return true;
}

// Stops an entry from firing, until the next rewind or for ever.
static void finish(LepidaCallbacks *callbacks, LepidaCallbackEntry *entry, bool for_ever) {
  if (!entry->is_done) {
    count_active(callbacks, &entry->callback->trigger, -1);
  }
  callbacks->garbage -= is_garbage(entry);
  entry->is_done = true;
  entry->drop_on_rewind |= for_ever;
  callbacks->garbage += is_garbage(entry);
  while (callbacks->due_count > 0 && callbacks->entries[callbacks->due[0]].is_done) {
    pop_due(callbacks);
  }
}

void lepida_callbacks_cancel(LepidaCallbacks *callbacks, const LepidaCallback *callback,
                             bool is_temporary) {
  const size_t index = callback->index;
  if (index < callbacks->count && callbacks->entries[index].callback == callback) {
    finish(callbacks, &callbacks->entries[index], !is_temporary);
  }
  compact(callbacks);
}

void lepida_callback_release_swarm(LepidaCallback *callback) {
  lepida_release(callback->trigger.swarm);
  callback->trigger.swarm = NULL;
}

void lepida_callbacks_cancel_listeners(LepidaCallbacks *callbacks, const LepidaSwarm *swarm,
                                       bool is_temporary) {
  for (size_t i = 0; i < callbacks->repeating_count; i++) {
    LepidaCallbackEntry *entry = &callbacks->entries[callbacks->repeating[i]];
    if (entry->callback->trigger.swarm == swarm) {
      finish(callbacks, entry, !is_temporary);
      lepida_callback_release_swarm(entry->callback);
    }
  }
  compact(callbacks);
}

LepidaTicks lepida_callbacks_next(const LepidaCallbacks *callbacks) {
  return callbacks->due_count > 0 ? trigger_at(callbacks, callbacks->due[0])->time : LEPIDA_NEVER;
}

bool lepida_callbacks_has_on_step(const LepidaCallbacks *callbacks) {
  return callbacks->on_step_count > 0;
}

unsigned lepida_callbacks_listened(const LepidaCallbacks *callbacks, const LepidaSwarm *swarm) {
  unsigned kinds = 0;
  for (int kind = 0; kind < EVENT_KINDS; kind++) {
    const size_t count = lepida_hash_map_get(&callbacks->listeners, listener_key(swarm, kind), 0);
    kinds |= count > 0 ? 1U << kind : 0;
  }
  return kinds;
}

static bool invoke(const LepidaCallbacks *callbacks, const LepidaCallback *callback,
                   LepidaTicks time, LepidaTicks step, LepidaError *error) {
  LepidaEngine *engine = callback->engine;
  LepidaScene *outer = engine->callback_scene; // a callback may sync another scene
  engine->callback_scene = callback->scene;
  const bool ok = callback->function(callback, lepida_seconds(time), lepida_seconds(step), error);
  engine->callback_scene = outer;
  return ok || lepida_fail_prefixed(error, "a callback failed at %g s: ", lepida_seconds(time)) ||
         (error->code != LEPIDA_ERROR_INTERRUPTED &&
          lepida_error_defer(callbacks->deferred, error));
}

static bool fire_due(LepidaCallbacks *callbacks, LepidaTicks time, LepidaTicks step,
                     LepidaError *error) {
  const size_t first_added = callbacks->count;
  size_t added = 0;
  while (lepida_callbacks_next(callbacks) <= time) {
    if (added > MAX_ADDED_AT_ONE_TIME) {
      return lepida_fail(error, "callbacks keep asking for more callbacks at %g s",
                         lepida_seconds(time)) ||
             lepida_error_defer(callbacks->deferred, error);
    }
    const size_t count = callbacks->count;
    LepidaCallbackEntry *next = &callbacks->entries[callbacks->due[0]];
    const bool was_added = callbacks->due[0] >= first_added;
    finish(callbacks, next, false);
    if (!invoke(callbacks, next->callback, time, step, error)) {
      return false;
    }
    // Only callbacks that were themselves added now can go on for ever.
    added += was_added ? callbacks->count - count : 0;
  }
  return true;
}

static bool has_events(const LepidaTrigger *trigger) {
  const LepidaEvents *events = &trigger->swarm->events;
  return events->is_pending && lepida_events_count(events, trigger->event_kinds) > 0;
}

static bool fire_repeating(LepidaCallbacks *callbacks, LepidaTriggerKind kind, LepidaTicks time,
                           LepidaTicks step, LepidaError *error) {
  const size_t count = callbacks->repeating_count; // one that is added now waits for the next step
  for (size_t i = 0; i < count; i++) {
    const LepidaCallbackEntry entry = callbacks->entries[callbacks->repeating[i]];
    const LepidaTrigger *trigger = &entry.callback->trigger;
    if (!entry.is_done && trigger->kind == kind &&
        (kind == LEPIDA_TRIGGER_STEP || has_events(trigger)) &&
        !invoke(callbacks, entry.callback, time, step, error)) {
      return false;
    }
  }
  return true;
}

bool lepida_callbacks_fire(LepidaCallbacks *callbacks, LepidaTriggerKind kind, LepidaTicks time,
                           LepidaTicks step, LepidaError *error) {
  callbacks->is_firing = true;
  const bool ok = kind == LEPIDA_TRIGGER_TIME ? fire_due(callbacks, time, step, error)
                                              : fire_repeating(callbacks, kind, time, step, error);
  callbacks->is_firing = false;
  compact(callbacks);
  return ok;
}

void lepida_callbacks_rewind(LepidaCallbacks *callbacks) {
  clear_index(callbacks);
  for (size_t i = 0; i < callbacks->count; i++) {
    callbacks->entries[i].is_done = callbacks->entries[i].drop_on_rewind;
  }
  rebuild(callbacks);
}

void lepida_callbacks_clear(LepidaCallbacks *callbacks) {
  clear_index(callbacks);
  drop_set(callbacks);
  while (callbacks->count > 0) {
    lepida_release(callbacks->entries[--callbacks->count].callback);
  }
}

bool lepida_callbacks_serialize(LepidaCallbacks *callbacks, LepidaSerializer *serializer,
                                LepidaError *error) {
  const bool is_reading = lepida_serializer_is_reading(serializer);
  if (is_reading) {
    lepida_callbacks_clear(callbacks);
  }
  if (serializer->mode == LEPIDA_SERIALIZER_MEASURE && !callbacks->saved && callbacks->count > 0) {
    try_to_make_set(callbacks);
  }
  if (!LEPIDA_SERIALIZE_ARRAY(serializer, NULL, callbacks->entries, callbacks->count, error)) {
    return false;
  }
  lepida_serialize_resource(serializer, &callbacks->saved);
  lepida_serialize_bytes(serializer, callbacks->entries,
                         callbacks->count * sizeof *callbacks->entries);
  // Saving must not fail, so without memory for a set it retains each callback.
  for (size_t i = 0; !callbacks->saved && i < callbacks->count; i++) {
    LepidaCallback *callback = lepida_retain(callbacks->entries[i].callback);
    lepida_serialize_resource(serializer, &callback);
    lepida_release(callback);
  }
  for (size_t i = 0; is_reading && i < callbacks->count; i++) {
    lepida_retain(callbacks->entries[i].callback);
    index_entry(callbacks, i);
  }
  return true;
}

void lepida_callbacks_free(LepidaCallbacks *callbacks) {
  lepida_callbacks_clear(callbacks);
  lepida_free(callbacks->entries);
  lepida_free(callbacks->due);
  lepida_free(callbacks->repeating);
  lepida_hash_map_free(&callbacks->listeners);
}
