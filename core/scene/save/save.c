#include "scene/save/save.h"

#include "particles/saved_swarm.h"
#include "scene/save/assets.h"
#include "scene/save/release.h"
#include "scene/save/resource_writer.h"
#include "scene/save/saved_scene.h"

// In an ordinary scene the order of a later node depends on how often the scene was replayed.
static void write_header(const LepidaScene *scene, LepidaArchive *archive) {
  LepidaSavedHeader header = {
      .release = lepida_release_name,
      .time = scene->time,
      .callback_step_end = scene->callback_step_end,
      .has_run_callback = scene->has_run_callback || scene->time > 0,
      .added = scene->nodes.added,
      .built_callbacks = scene->callbacks.built,
      .later_commands = lepida_command_history_later(&scene->commands),
  };
  header.added.nodes = lepida_scene_is_live(scene) ? header.added.nodes : header.added.built;
  lepida_saved_header_serialize(&header, archive);
}

static void write_reference(LepidaResourceWriter *writer, const char *name, const void *resource) {
  const uint32_t index = lepida_resource_writer_add(writer, resource, true);
  lepida_archive_put(&writer->archive, name, LEPIDA_FIELD_REFERENCE, &index, 1);
}

static void write_node(LepidaResourceWriter *writer, const LepidaScene *scene,
                       LepidaNodeEntry *entry) {
  LepidaArchive *archive = &writer->archive;
  LepidaAddition addition = entry->addition;
  if (!lepida_scene_is_live(scene)) {
    addition.order = LEPIDA_MIN(addition.order, scene->nodes.added.built);
  }
  LepidaSerializer serializer = lepida_archive_serializer(archive);
  lepida_archive_begin(archive, "node");
  write_reference(writer, "resource", entry->node);
  lepida_addition_serialize(&addition, archive);
  lepida_clock_offsets_serialize(&entry->clock_offsets, &serializer, archive->error);
  if (lepida_as_swarm(entry->node)) {
    lepida_swarm_write_state(lepida_as_swarm(entry->node), archive);
  }
  lepida_archive_end(archive);
}

static void write_callback(LepidaResourceWriter *writer, const LepidaCallback *callback) {
  lepida_archive_begin(&writer->archive, "callback");
  lepida_saved_callback_serialize(
      &(LepidaSavedCallback){callback->trigger, callback->number, callback->added_at},
      &writer->archive);
  if (callback->trigger.swarm) {
    write_reference(writer, "swarm", callback->trigger.swarm);
  }
  lepida_archive_end(&writer->archive);
}

// The records come before the state, which refers to them. The nodes are numbered first.
static void write_scene(LepidaResourceWriter *writer, LepidaScene *scene) {
  const LepidaNodeList *nodes = &scene->nodes;
  write_header(scene, &writer->archive);
  lepida_resource_writer_add(writer, scene, false);
  for (size_t i = 0; i < nodes->count; i++) {
    if (nodes->entries[i].node != nodes->gap) {
      lepida_resource_writer_add(writer, nodes->entries[i].node,
                                 nodes->entries[i].addition.order >= nodes->added.built);
    }
  }
  lepida_resource_writer_flush(writer);
  for (size_t i = 0; i < nodes->count; i++) {
    if (nodes->entries[i].node != nodes->gap) {
      write_node(writer, scene, &nodes->entries[i]);
    }
  }
  for (size_t i = 0; i < scene->callbacks.count; i++) {
    if (!scene->callbacks.entries[i].is_done) {
      write_callback(writer, scene->callbacks.entries[i].callback);
    }
  }
  lepida_resource_writer_flush(writer);
}

static bool pin(LepidaScene *scene, const LepidaResourceWriter *writer, LepidaError *error) {
  LepidaPins pins = {lepida_archive_checksum(&writer->archive)};
  if (!lepida_pins_allocate(&pins, writer->count, scene->callbacks.count, error)) {
    lepida_pins_free(&pins);
    return false;
  }
  for (size_t i = 1; i < writer->count; i++) {
    const LepidaResource *resource = writer->resources[i].resource;
    const bool is_pinned = resource->type->is_record || lepida_is_asset(resource);
    pins.resources.items[i] = is_pinned ? lepida_retain(resource) : NULL;
  }
  pins.callbacks.count = 0;
  for (size_t i = 0; i < scene->callbacks.count; i++) {
    if (!scene->callbacks.entries[i].is_done) {
      pins.callbacks.items[pins.callbacks.count++] =
          lepida_retain(scene->callbacks.entries[i].callback);
    }
  }
  lepida_pins_free(&scene->pins);
  scene->pins = pins;
  return true;
}

bool lepida_scene_save(LepidaScene *scene, uint8_t **bytes, size_t *size, LepidaError *error) {
  LepidaResourceWriter writer = lepida_resource_writer(error);
  write_scene(&writer, scene);
  const bool ok = lepida_archive_finish(&writer.archive) && pin(scene, &writer, error);
  if (ok) {
    *bytes = writer.archive.bytes;
    *size = writer.archive.size;
  } else {
    lepida_free(writer.archive.bytes);
  }
  lepida_resource_writer_free(&writer);
  return ok;
}
