#include "scene/save/restore.h"

#include "particles/saved_swarm.h"
#include "scene/save/release.h"
#include "scene/save/restored_callbacks.h"
#include "scene/save/saved_options.h"
#include "scene/timeline/timeline.h"

#define ANOTHER_SCENE "the save is of another scene: "

typedef struct RestoredNode {
  LepidaSaved *saved;
  LepidaSwarm *state; // of a swarm; it is not a resource
} RestoredNode;

typedef struct Restore {
  LepidaSavedResources resources;
  LepidaScene *scene;
  LepidaSavedHeader header;
  LepidaMatcher matcher;
  RestoredNode *nodes;
  LepidaNodeEntry *entries; // the same nodes; they hold no references yet
  size_t count;
  LepidaHashMap indices; // of the nodes, by serial
  LepidaRestoredCallbacks callbacks;
  LepidaOptionChanges changes;
  LepidaPins pins;
} Restore;

// Steps of another length, or other random numbers, would not go on from the saved state.
static void check_settings(Restore *restore) {
  static const int settings[] = {LEPIDA_SCENE_LIVE, LEPIDA_SCENE_SEED, LEPIDA_SCENE_STEP_RATE,
                                 LEPIDA_SCENE_LOOP};
  LepidaArchive *archive = &restore->resources.archive;
  for (size_t i = 0; archive->ok && i < LEPIDA_COUNT(settings); i++) {
    const LepidaProperty *row = &lepida_scene_schema.properties[settings[i]];
    const LepidaValue *own = &restore->scene->record.values[settings[i]];
    const LepidaSavedItem *item = lepida_saved_option(restore->resources.items, row->name);
    const LepidaValue saved =
        item ? lepida_saved_value(&restore->resources, item->value, row) : row->initial;
    if (archive->ok && !lepida_value_equal(&saved, own)) {
      archive->ok = settings[i] == LEPIDA_SCENE_LIVE
                        ? lepida_fail(archive->error, ANOTHER_SCENE "only one of the two is live")
                        : lepida_fail(archive->error,
                                      ANOTHER_SCENE "its %s is %.16g, and this one's is %.16g",
                                      row->name, saved.components[0], own->components[0]);
    }
    lepida_release(saved.resource);
  }
}

static void read_additions(Restore *restore) {
  LepidaArchive *archive = &restore->resources.archive;
  const size_t count = lepida_archive_count(archive, "node");
  restore->nodes =
      archive->ok ? lepida_allocate(count, sizeof(RestoredNode), archive->error) : NULL;
  restore->entries =
      restore->nodes ? lepida_allocate(count, sizeof(LepidaNodeEntry), archive->error) : NULL;
  archive->ok = restore->entries != NULL;
  for (; archive->ok && restore->count < count; restore->count++) {
    LepidaAddition *addition = &restore->entries[restore->count].addition;
    lepida_archive_begin(archive, "node");
    LepidaSaved *saved = restore->nodes[restore->count].saved = lepida_saved_referent(
        &restore->resources, lepida_archive_get(archive, "resource", LEPIDA_FIELD_REFERENCE));
    lepida_addition_serialize(addition, archive);
    lepida_archive_end(archive);
    lepida_archive_require(archive,
                           saved && saved->kind == LEPIDA_SAVED_RECORD &&
                               addition->time <= restore->header.time,
                           "a node");
  }
}

// A node of the script must be the one that this scene's script added in the same place. A later
// node of a live scene is that one if it fits, as when the scene goes back to an earlier save.
static void match_nodes(Restore *restore) {
  LepidaArchive *archive = &restore->resources.archive;
  const LepidaNodeList *own = &restore->scene->nodes;
  const uint64_t built = restore->header.added.built;
  LepidaHashMap by_order = {0};
  if (archive->ok && own->added.built < built) {
    archive->ok = lepida_fail(archive->error,
                              ANOTHER_SCENE "its script added %llu nodes, and this one's %llu",
                              (unsigned long long)built, (unsigned long long)own->added.built);
  }
  archive->ok = archive->ok && lepida_hash_map_reserve(&by_order, own->total, archive->error);
  for (size_t i = 0; archive->ok && i < own->total; i++) {
    if (own->entries[i].node != own->gap) {
      lepida_hash_map_set(&by_order, own->entries[i].addition.order + 1, i);
    }
  }
  for (size_t i = 0; archive->ok && i < restore->count; i++) {
    const uint64_t order = restore->entries[i].addition.order;
    LepidaSaved *saved = restore->nodes[i].saved;
    const size_t index = order < own->added.nodes
                             ? lepida_hash_map_get(&by_order, order + 1, own->total)
                             : own->total;
    const LepidaRecord *node = index < own->total ? own->entries[index].node : NULL;
    char label[96];
    if (node && order < built && !lepida_matcher_fits(&restore->matcher, saved, node)) {
      archive->ok = lepida_fail(archive->error,
                                ANOTHER_SCENE "node %llu, the %s, was made with other options",
                                (unsigned long long)order + 1, lepida_node_describe(node, label));
    } else if (node && (order < built || lepida_scene_is_live(restore->scene))) {
      lepida_matcher_try(&restore->matcher, saved, node);
    }
  }
  lepida_hash_map_free(&by_order);
}

static bool is_restored(const Restore *restore, const LepidaRecord *node) {
  return lepida_hash_map_get(&restore->indices, node->resource.serial, SIZE_MAX) != SIZE_MAX;
}

// The game may have added again, before the first step, what it added later in the saved run.
static void check_nodes(Restore *restore) {
  LepidaArchive *archive = &restore->resources.archive;
  const LepidaNodeList *own = &restore->scene->nodes;
  archive->ok =
      archive->ok && lepida_hash_map_reserve(&restore->indices, restore->count, archive->error);
  for (size_t i = 0; archive->ok && i < restore->count; i++) {
    LepidaResource *node = restore->nodes[i].saved->resource;
    const bool is_new = lepida_hash_map_get(&restore->indices, node->serial, i) == i;
    lepida_archive_require(archive, is_new && lepida_type_is(node->type, "node"), "a node");
    lepida_hash_map_set(&restore->indices, node->serial, i);
    restore->entries[i].node = (LepidaRecord *)node;
  }
  for (size_t i = 0; archive->ok && i < own->total; i++) {
    const LepidaNodeEntry *entry = &own->entries[i];
    char label[96];
    if (entry->node != own->gap && entry->addition.order >= restore->header.added.built &&
        entry->addition.order < own->added.built && !is_restored(restore, entry->node)) {
      archive->ok = lepida_fail(archive->error, ANOTHER_SCENE "it lacks node %llu, the %s",
                                (unsigned long long)entry->addition.order + 1,
                                lepida_node_describe(entry->node, label));
    }
  }
}

// Reads all but the options and the state, and changes nothing.
static void match(Restore *restore, const void *bytes, size_t size, LepidaHeld held,
                  LepidaError *error) {
  LepidaArchive *archive = &restore->resources.archive;
  *archive = lepida_archive_open(bytes, size, error);
  lepida_saved_header_serialize(&restore->header, archive);
  lepida_saved_resources_parse(&restore->resources);
  restore->matcher =
      (LepidaMatcher){&restore->resources, restore->scene, held,
                      archive->ok && strcmp(restore->header.release, lepida_release_name) != 0};
  lepida_matcher_begin(&restore->matcher);
  check_settings(restore);
  read_additions(restore);
  match_nodes(restore);
  if (archive->ok) {
    lepida_matcher_finish(&restore->matcher);
  }
  check_nodes(restore);
  lepida_restored_callbacks_plan(&restore->callbacks, restore->scene, &restore->resources,
                                 restore->header.built_callbacks);
}

static void read_states(Restore *restore) {
  LepidaArchive *archive = &restore->resources.archive;
  LepidaSerializer serializer = lepida_archive_serializer(archive);
  LepidaStepConfig config = lepida_scene_step_config(restore->scene);
  lepida_archive_count(archive, "node");
  for (size_t i = 0; archive->ok && i < restore->count; i++) {
    LepidaNodeEntry *entry = &restore->entries[i];
    const LepidaSwarm *swarm = lepida_as_swarm(entry->node);
    lepida_archive_begin(archive, "node");
    if (archive->ok &&
        !lepida_clock_offsets_serialize(&entry->clock_offsets, &serializer, archive->error)) {
      archive->ok = false;
    }
    if (swarm && archive->ok) {
      LepidaSwarm *state = restore->nodes[i].state =
          lepida_allocate(1, sizeof *state, archive->error);
      archive->ok = state != NULL;
      config.ordinal = entry->addition.ordinal;
      config.origin = entry->addition.time;
      if (state) {
        lepida_swarm_read_state(swarm, state, config, restore->header.time, archive);
      }
    }
    lepida_archive_end(archive);
  }
}

// In an ordinary scene a restore is like a callback's work: seeking to before it undoes it.
static bool reserve(Restore *restore, LepidaError *error) {
  LepidaScene *scene = restore->scene;
  LepidaUndoLog *log = &scene->undo_log;
  bool ok = lepida_node_list_reserve(&scene->nodes, restore->count, error) &&
            lepida_pins_allocate(&restore->pins, restore->resources.count, restore->callbacks.count,
                                 error);
  if (lepida_scene_is_live(scene)) {
    return ok;
  }
  ok = ok && LEPIDA_RESERVE(log->entries, log->count + restore->changes.count, error);
  for (size_t i = 0; ok && i < restore->changes.count; i++) {
    ok = lepida_undo_log_watch(log, restore->changes.items[i].before, error);
  }
  return ok;
}

static void commit_pins(Restore *restore) {
  LepidaPins *pins = &restore->pins;
  pins->checksum = lepida_archive_checksum(&restore->resources.archive);
  for (size_t i = 1; i < restore->resources.count; i++) {
    const LepidaSaved *saved = &restore->resources.items[i];
    const bool is_pinned = saved->kind == LEPIDA_SAVED_RECORD || saved->kind == LEPIDA_SAVED_ASSET;
    pins->resources.items[i] = is_pinned ? lepida_retain(saved->resource) : NULL;
  }
  for (size_t i = 0; i < restore->callbacks.count; i++) {
    pins->callbacks.items[i] = lepida_retain(restore->callbacks.items[i].callback);
  }
  const LepidaPins old = restore->scene->pins;
  restore->scene->pins = *pins;
  *pins = old;
}

// A save omits a removed node that nothing refers to, but the script may yet make it a target.
static void note_removals(const Restore *restore) {
  const LepidaNodeList *own = &restore->scene->nodes;
  for (size_t i = 0; i < own->count; i++) {
    LepidaRecord *node = own->entries[i].node;
    if (node != own->gap && !is_restored(restore, node)) {
      lepida_node_note_removal(node, false, 0);
    }
  }
}

static void commit(Restore *restore) {
  LepidaScene *scene = restore->scene;
  const bool is_live = lepida_scene_is_live(scene);
  note_removals(restore);
  lepida_saved_options_commit(&restore->resources, &restore->changes);
  for (size_t i = 0; !is_live && i < restore->changes.count; i++) {
    const LepidaOptionChange *change = &restore->changes.items[i];
    if (!change->saved->is_new) {
      lepida_undo_log_note(&scene->undo_log, (LepidaRecord *)change->saved->resource,
                           change->property, change->before);
    }
  }
  commit_pins(restore);
  lepida_restored_callbacks_commit(&restore->callbacks, scene, restore->header.built_callbacks);
  lepida_node_list_replace(&scene->nodes, scene, restore->entries, restore->count,
                           restore->header.added, !is_live);
  for (size_t i = 0; i < restore->count; i++) {
    restore->entries[i].clock_offsets = (LepidaClockOffsets){0}; // the list has taken them
    if (restore->nodes[i].state) {
      lepida_swarm_take_state(lepida_as_swarm(restore->entries[i].node), restore->nodes[i].state);
    }
  }
  scene->time = restore->header.time;
  scene->callback_step_end = restore->header.callback_step_end;
  scene->has_run_callback = restore->header.has_run_callback || scene->time > 0;
  lepida_command_history_skip_to(&scene->commands, scene->time, restore->header.later_commands);
  lepida_scene_mark_restored(scene);
}

static bool apply(Restore *restore, LepidaError *error) {
  LepidaArchive *archive = &restore->resources.archive;
  if (!lepida_undo_log_apply_edits(&restore->scene->undo_log, error)) {
    return false;
  }
  lepida_saved_options_apply(&restore->resources, &restore->changes);
  read_states(restore);
  if (!archive->ok || !reserve(restore, error)) {
    lepida_saved_options_undo(&restore->changes);
    return false;
  }
  commit(restore);
  return true;
}

static void free_restore(Restore *restore) {
  for (size_t i = 0; i < restore->count; i++) {
    lepida_clock_offsets_free(&restore->entries[i].clock_offsets);
    if (restore->nodes[i].state) {
      lepida_swarm_detach(restore->nodes[i].state);
      lepida_free(restore->nodes[i].state);
    }
  }
  lepida_free(restore->nodes);
  lepida_free(restore->entries);
  lepida_hash_map_free(&restore->indices);
  lepida_restored_callbacks_free(&restore->callbacks);
  lepida_saved_options_free(&restore->changes);
  lepida_pins_free(&restore->pins);
  lepida_matcher_free(&restore->matcher);
  lepida_saved_resources_free(&restore->resources);
}

// Returns the time by which the scene's callbacks have made what the save needs, or -1. A node that
// one of them made is not made from the save, because later ones may have it in a variable.
static LepidaTicks time_needed(const Restore *restore) {
  const LepidaScene *scene = restore->scene;
  LepidaTicks needed = restore->matcher.lacks_asset ? restore->header.time : -1;
  if (restore->callbacks.missing) {
    needed = restore->callbacks.missing->added_at;
  }
  for (size_t i = 0; (restore->resources.archive.ok || needed >= 0) && i < restore->count; i++) {
    const LepidaSaved *saved = restore->nodes[i].saved;
    const LepidaAddition *addition = &restore->entries[i].addition;
    if (addition->by_callback && (saved->is_new || !saved->resource)) {
      needed = LEPIDA_MAX(needed, addition->time);
    }
  }
  // Only a scene that has not been edited can go back to where it was.
  if (needed < 0 || lepida_scene_is_live(scene) || scene->callbacks.count == 0 ||
      scene->edit_time > 0) {
    return -1;
  }
  return LEPIDA_MIN(needed + lepida_scene_step_ticks(scene), restore->header.time);
}

bool lepida_scene_restore(LepidaScene *scene, const void *bytes, size_t size, LepidaHeld held,
                          LepidaError *error) {
  const LepidaTicks start = scene->time;
  LepidaWorkers *workers = held.engine->workers;
  bool ok = true;
  for (LepidaTicks reached = -1; ok;) {
    Restore restore = {.scene = scene};
    match(&restore, bytes, size, held, error);
    const LepidaTicks needed = time_needed(&restore);
    ok = needed > reached || (restore.resources.archive.ok && apply(&restore, error));
    free_restore(&restore);
    if (needed <= reached) {
      break;
    }
    ok = lepida_scene_seek(scene, reached = needed, workers, error);
  }
  LepidaError ignored;
  if (!ok && scene->time != start) {
    lepida_scene_seek(scene, start, workers, &ignored);
  }
  return ok;
}
