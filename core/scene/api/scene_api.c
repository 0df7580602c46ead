#include "scene/api/scene_api.h"

#include "scene/emitter_graph.h"
#include "scene/timeline/loop.h"

static const char *const event_kinds[] = {
    [LEPIDA_EVENT_BIRTH] = "birth",     [LEPIDA_EVENT_COLLISION] = "collision",
    [LEPIDA_EVENT_DEATH] = "death",     [LEPIDA_EVENT_LANDING] = "landing",
    [LEPIDA_EVENT_TAKEOFF] = "takeoff", NULL};

const LepidaProperty lepida_time_property = {LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_MAX_SECONDS)};
const LepidaProperty lepida_aspect_property = {LEPIDA_IS_NUMBER_IN(1, 1e-6, 1e6)};
const LepidaProperty lepida_event_kind_property = {LEPIDA_IS_ENUM(event_kinds)};

// Whether seeking back would undo a change of the nodes that is made now.
static bool is_undoable(const LepidaScene *scene) {
  return scene->in_callback && !lepida_scene_is_live(scene);
}

// A live scene keeps the callbacks of its script after they have fired, for a restore.
static bool is_temporary(const LepidaScene *scene) {
  return lepida_scene_is_live(scene) ? !lepida_scene_is_being_built(scene) : scene->in_callback;
}

bool lepida_scene_add(LepidaScene *scene, LepidaRecord *node, LepidaError *error) {
  if (!lepida_loop_check_node(scene, node, error) ||
      !lepida_node_list_add(&scene->nodes, scene, node, is_undoable(scene), scene->time, error)) {
    return false;
  }
  if (scene->in_callback && lepida_scene_is_live(scene)) {
    scene->nodes.entries[scene->nodes.count - 1].by_live_callback = true;
  }
  if (lepida_scene_is_being_built(scene)) {
    scene->nodes.added.built = scene->nodes.added.nodes;
  }
  lepida_scene_mark_edited(scene);
  return true;
}

bool lepida_scene_remove(LepidaScene *scene, const LepidaRecord *node, LepidaError *error) {
  const LepidaSwarm *swarm = lepida_as_swarm(node);
  LepidaRecord *removed = lepida_retain(node);
  const bool ok = (!is_undoable(scene) ||
                   lepida_undo_log_watch(&scene->undo_log, lepida_value_of(node), error)) &&
                  lepida_node_list_remove(&scene->nodes, node, is_undoable(scene), error);
  if (ok && swarm && lepida_scene_is_live(scene)) {
    lepida_callbacks_cancel_listeners(&scene->callbacks, swarm, is_temporary(scene));
  }
  if (ok) {
    lepida_node_note_removal(removed, scene->in_callback, scene->time);
    lepida_scene_mark_edited(scene);
  }
  lepida_release(removed);
  return ok;
}

static bool check_not_in_callback(const LepidaEngine *engine, LepidaError *error) {
  return !engine->callback_scene ||
         lepida_fail(error, "step, seek and replay cannot be called inside a callback");
}

bool lepida_engine_seek(LepidaEngine *engine, LepidaScene *scene, LepidaTicks time,
                        LepidaError *error) {
  if (!check_not_in_callback(engine, error)) {
    return false;
  }
  if (time > lepida_ticks(LEPIDA_MAX_SECONDS)) {
    return lepida_fail(error, "the scene would pass the end of time, %g s", LEPIDA_MAX_SECONDS);
  }
  // Such a child would be missing from the whole timeline, which is unlikely to be meant.
  if (time != scene->time && !lepida_scene_is_live(scene) &&
      !lepida_emitter_graph_check_removals(&scene->nodes, error)) {
    return false;
  }
  lepida_derived_sweep(&engine->derived);
  const bool ok = lepida_scene_seek(scene, time, engine->workers, error);
  // Reading a property or finding a node does not sync, and would expose the failed state. After
  // an interrupt that is accepted, because syncing may be the very work that was interrupted.
  if (!ok && scene->needs_replay && error->code != LEPIDA_ERROR_INTERRUPTED) {
    LepidaError ignored;
    lepida_scene_sync(scene, engine->workers, &ignored);
  }
  return ok;
}

bool lepida_engine_step(LepidaEngine *engine, LepidaScene *scene, LepidaTicks duration,
                        LepidaError *error) {
  const LepidaTicks limit =
      lepida_ticks(lepida_record_number(&scene->record, LEPIDA_SCENE_MAX_DELTA_TIME, 0));
  const bool is_hitch = lepida_scene_is_live(scene) && duration > limit;
  return lepida_engine_seek(engine, scene, scene->time + (is_hitch ? limit : duration), error);
}

bool lepida_engine_replay(LepidaEngine *engine, LepidaScene *scene, LepidaError *error) {
  return check_not_in_callback(engine, error) && lepida_scene_replay(scene, engine->workers, error);
}

static void destroy_callback(LepidaResource *resource) {
  lepida_release(((LepidaCallback *)resource)->trigger.swarm);
}

LepidaCallback *lepida_callback_new(LepidaEngine *engine, LepidaScene *scene, LepidaTrigger trigger,
                                    LepidaCallbackFunction *function, LepidaError *error) {
  static const LepidaType type = {.name = "cue", .family = "cue", .destroy = destroy_callback};
  if (!scene || lepida_scene_loop(scene) > 0) {
    lepida_error_set(
        error, scene ? "the scene has a loop, and a callback's changes are not known to repeat"
                     : "add the swarm to a scene first");
    return NULL;
  }
  LepidaCallback *callback = lepida_resource_new(&type, sizeof *callback, error);
  if (callback) {
    lepida_retain(trigger.swarm);
    *callback = (LepidaCallback){callback->resource, trigger, function, engine, scene};
  }
  return callback;
}

bool lepida_callback_add(LepidaCallback *callback, LepidaError *error) {
  LepidaScene *scene = callback->scene;
  if (!lepida_callbacks_add(&scene->callbacks, callback, is_temporary(scene), error)) {
    return false;
  }
  callback->number = lepida_scene_is_being_built(scene) ? ++scene->callbacks.built : 0;
  callback->added_at = scene->time;
  lepida_scene_mark_edited(scene);
  return true;
}

void lepida_callback_cancel(const LepidaCallback *callback) {
  LepidaScene *scene = callback->scene;
  lepida_callbacks_cancel(&scene->callbacks, callback, is_temporary(scene));
  if (lepida_scene_is_live(scene)) {
    lepida_callback_release_swarm((LepidaCallback *)callback);
  }
  lepida_scene_mark_edited(scene);
}

const LepidaRecord *lepida_event_collider(const LepidaSwarm *swarm, const LepidaEvent *event) {
  const LepidaList *colliders = lepida_value_as(&swarm->events.colliders, &lepida_list_type);
  const size_t index = (size_t)event->collider - 1;
  return index < lepida_list_count(colliders) ? lepida_list_resource(colliders, index) : NULL;
}
