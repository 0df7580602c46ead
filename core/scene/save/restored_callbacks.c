#include "scene/save/restored_callbacks.h"

#include <stdio.h>

typedef struct Plan {
  LepidaRestoredCallbacks *restored;
  LepidaScene *scene;
  LepidaArchive *archive;
  uint64_t built;      // how many callbacks the script of the saved scene added
  LepidaHashMap taken; // from the serial of a callback to 1 + the index of the saved one
  LepidaHashMap
      script; // from the number of one of the script's callbacks to the index of its entry
} Plan;

static bool is_of_script(const Plan *plan, uint64_t number) {
  return number > 0 && number <= plan->built;
}

static const LepidaRestoredCallback *taken_for(const Plan *plan, const LepidaCallback *callback) {
  const size_t number = lepida_hash_map_get(&plan->taken, callback->resource.serial, 0);
  return number > 0 ? &plan->restored->items[number - 1] : NULL;
}

static void try_callback(Plan *plan, size_t index, LepidaCallback *callback) {
  LepidaRestoredCallback *item = &plan->restored->items[index];
  const LepidaTrigger *trigger = &item->saved.trigger;
  if (!item->callback && !taken_for(plan, callback) && callback->trigger.kind == trigger->kind &&
      callback->trigger.time == trigger->time &&
      callback->trigger.event_kinds == trigger->event_kinds) {
    item->callback = callback;
    lepida_hash_map_set(&plan->taken, callback->resource.serial, index + 1);
  }
}

// One that was added later is any with the same trigger, in the order added.
static void find_callback(Plan *plan, size_t index, bool is_latest_save) {
  const LepidaCallbacks *own = &plan->scene->callbacks;
  const LepidaRestoredCallback *item = &plan->restored->items[index];
  if (is_latest_save) {
    try_callback(plan, index, (LepidaCallback *)plan->scene->pins.callbacks.items[index]);
  }
  if (is_of_script(plan, item->saved.number)) {
    const size_t entry = lepida_hash_map_get(&plan->script, item->saved.number, own->count);
    if (entry < own->count) {
      try_callback(plan, index, own->entries[entry].callback);
    }
    return;
  }
  for (size_t i = 0; !item->callback && i < own->count; i++) {
    LepidaCallback *callback = own->entries[i].callback;
    if (!is_of_script(plan, callback->number) && !own->entries[i].is_done &&
        callback->trigger.swarm == item->saved.trigger.swarm) {
      try_callback(plan, index, callback);
    }
  }
}

static const char *describe(const LepidaTrigger *trigger, char text[64]) {
  snprintf(text, 64,
           trigger->kind == LEPIDA_TRIGGER_TIME   ? "a callback at %.17g s"
           : trigger->kind == LEPIDA_TRIGGER_STEP ? "an on_step callback"
                                                  : "an on_events listener",
           lepida_seconds(trigger->time));
  return text;
}

static void read_callback(Plan *plan, LepidaSavedResources *resources, size_t index,
                          bool is_latest_save) {
  LepidaArchive *archive = plan->archive;
  LepidaSavedCallback *saved = &plan->restored->items[index].saved;
  lepida_archive_begin(archive, "callback");
  lepida_saved_callback_serialize(saved, archive);
  const LepidaSaved *swarm = lepida_saved_referent(
      resources, lepida_archive_get(archive, "swarm", LEPIDA_FIELD_REFERENCE));
  lepida_archive_end(archive);
  if (swarm && swarm->kind == LEPIDA_SAVED_RECORD) {
    saved->trigger.swarm = lepida_as_swarm((const LepidaRecord *)swarm->resource);
  }
  const bool is_listener = saved->trigger.kind == LEPIDA_TRIGGER_EVENTS;
  if (!lepida_archive_require(archive, is_listener == (saved->trigger.swarm != NULL),
                              "a callback")) {
    return;
  }
  find_callback(plan, index, is_latest_save);
  char text[64];
  if (plan->restored->items[index].callback) {
    return;
  }
  if (is_of_script(plan, saved->number)) {
    archive->ok = lepida_fail(archive->error,
                              "the save is of another scene, whose script added %s that this one "
                              "lacks",
                              describe(&saved->trigger, text));
  } else {
    plan->restored->missing = saved;
    archive->ok = lepida_fail(archive->error,
                              "the save needs %s that was added at %.10g s; a save holds no "
                              "functions, so add it again before restoring",
                              describe(&saved->trigger, text), lepida_seconds(saved->added_at));
  }
}

// The script's callbacks keep their order, also those that are done. The later ones follow.
static void plan_entries(const Plan *plan) {
  LepidaRestoredCallbacks *restored = plan->restored;
  const LepidaCallbacks *own = &plan->scene->callbacks;
  char text[64];
  for (size_t i = 0; plan->archive->ok && i < own->count; i++) {
    const LepidaCallbackEntry *entry = &own->entries[i];
    const LepidaRestoredCallback *item = taken_for(plan, entry->callback);
    if (!item && !entry->is_done && entry->callback->number > plan->built) {
      plan->archive->ok = lepida_fail(
          plan->archive->error, "the save is of another scene: this one's script also adds %s",
          describe(&entry->callback->trigger, text));
    }
    if (item ? is_of_script(plan, item->saved.number) : !entry->drop_on_rewind) {
      restored->entries[restored->entry_count++] =
          (LepidaCallbackEntry){entry->callback, false, !item};
    }
  }
  for (size_t i = 0; i < restored->count; i++) {
    LepidaCallback *callback = restored->items[i].callback;
    const bool has_entry =
        callback->index < own->count && own->entries[callback->index].callback == callback;
    if (!has_entry || !is_of_script(plan, restored->items[i].saved.number)) {
      const bool is_temporary = lepida_scene_is_live(plan->scene) || !has_entry ||
                                own->entries[callback->index].drop_on_rewind;
      restored->entries[restored->entry_count++] = (LepidaCallbackEntry){callback, is_temporary};
    }
  }
}

void lepida_restored_callbacks_plan(LepidaRestoredCallbacks *restored, LepidaScene *scene,
                                    LepidaSavedResources *resources, uint64_t built) {
  LepidaArchive *archive = &resources->archive;
  LepidaError *error = archive->error;
  const LepidaCallbacks *own = &scene->callbacks;
  Plan plan = {restored, scene, archive, built};
  const size_t count = lepida_archive_count(archive, "callback");
  restored->items = archive->ok ? lepida_allocate(count, sizeof *restored->items, error) : NULL;
  archive->ok = restored->items && LEPIDA_RESERVE(restored->entries, count + own->count, error) &&
                lepida_hash_map_reserve(&plan.taken, count, error) &&
                lepida_hash_map_reserve(&plan.script, own->count, error);
  for (size_t i = 0; archive->ok && i < own->count; i++) {
    if (own->entries[i].callback->number > 0) {
      lepida_hash_map_set(&plan.script, own->entries[i].callback->number, i);
    }
  }
  const bool is_latest_save = archive->ok && scene->pins.callbacks.count == count &&
                              scene->pins.checksum == lepida_archive_checksum(archive);
  while (archive->ok && restored->count < count) {
    read_callback(&plan, resources, restored->count++, is_latest_save);
  }
  if (archive->ok) {
    plan_entries(&plan);
  }
  archive->ok = archive->ok && lepida_callbacks_reserve(&scene->callbacks, restored->entry_count,
                                                        restored->entry_count, error);
  lepida_hash_map_free(&plan.taken);
  lepida_hash_map_free(&plan.script);
}

void lepida_restored_callbacks_commit(LepidaRestoredCallbacks *restored, LepidaScene *scene,
                                      uint64_t built) {
  for (size_t i = 0; i < restored->entry_count; i++) {
    lepida_retain(restored->entries[i].callback);
  }
  lepida_callbacks_clear(&scene->callbacks);
  for (size_t i = 0; i < restored->count; i++) {
    const LepidaSavedCallback *saved = &restored->items[i].saved;
    LepidaCallback *callback = restored->items[i].callback;
    lepida_callback_release_swarm(callback);
    callback->trigger.swarm = lepida_retain(saved->trigger.swarm);
    callback->number = saved->number;
    callback->added_at = saved->added_at;
  }
  for (size_t i = 0; i < restored->entry_count; i++) {
    lepida_callbacks_append(&scene->callbacks, restored->entries[i]);
  }
  scene->callbacks.built = built;
}

void lepida_restored_callbacks_free(LepidaRestoredCallbacks *restored) {
  lepida_free(restored->items);
  lepida_free(restored->entries);
}
