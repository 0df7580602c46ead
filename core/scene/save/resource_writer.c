#include "scene/save/resource_writer.h"

#include "animation/curve.h"
#include "properties/origin.h"
#include "properties/weak_reference.h"
#include "scene/save/assets.h"
#include "scene/scene.h"

typedef struct LepidaWrittenResource Written;

static uint32_t add(LepidaResourceWriter *writer, Written entry) {
  LepidaArchive *archive = &writer->archive;
  const size_t index = lepida_hash_map_get(&writer->indices, entry.resource->serial, writer->count);
  if (index == writer->count) {
    archive->ok = archive->ok && LEPIDA_RESERVE(writer->resources, index + 1, archive->error) &&
                  lepida_hash_map_reserve(&writer->indices, index + 1, archive->error);
    if (archive->ok) {
      writer->resources[writer->count++] = entry;
      lepida_hash_map_set(&writer->indices, entry.resource->serial, index);
    }
  }
  return (uint32_t)index;
}

uint32_t lepida_resource_writer_add(LepidaResourceWriter *writer, const void *resource,
                                    bool is_late) {
  return add(writer, (Written){resource, NULL, is_late});
}

// `property` is NULL for a value of the simulated state.
static void write_value(LepidaResourceWriter *writer, const char *name, LepidaValue value,
                        const LepidaProperty *property, bool is_late) {
  LepidaArchive *archive = &writer->archive;
  const LepidaString *string = lepida_value_as(&value, &lepida_string_type);
  if (string) {
    lepida_archive_text(archive, name, string->characters);
  } else if (value.resource) {
    const uint32_t index = add(writer, (Written){value.resource, property, is_late});
    lepida_archive_put(archive, name, LEPIDA_FIELD_REFERENCE, &index, 1);
  } else if (value.kind == LEPIDA_VALUE_BOOLEAN) {
    lepida_archive_put(archive, name, LEPIDA_FIELD_BOOLEAN, &(bool){value.components[0] != 0}, 1);
  } else if (value.kind == LEPIDA_VALUE_COLOR) {
    lepida_archive_put(archive, name, LEPIDA_FIELD_COLOR, value.components, 1);
  } else if (value.kind == LEPIDA_VALUE_NUMBER && property && property->kind == LEPIDA_KIND_ENUM) {
    lepida_archive_text(archive, name, property->choices[(int)value.components[0]]);
  } else if (value.kind != LEPIDA_VALUE_NONE) {
    lepida_archive_put(archive, name, LEPIDA_FIELD_DOUBLE, value.components, (size_t)value.width);
  }
}

static void write_state_value(LepidaArchive *archive, const char *name, LepidaValue *value) {
  write_value((LepidaResourceWriter *)archive, name, *value, NULL, true);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the same hook reads
static void write_serial(LepidaArchive *archive, const char *name, uint64_t *serial) {
  const LepidaResourceWriter *writer = (LepidaResourceWriter *)archive;
  const size_t index = lepida_hash_map_get(&writer->indices, *serial, SIZE_MAX);
  if (index != SIZE_MAX) {
    lepida_archive_put(archive, name, LEPIDA_FIELD_REFERENCE, &(uint32_t){(uint32_t)index}, 1);
  }
}

static void write_flag(LepidaArchive *archive, const char *name, bool flag) {
  if (flag) {
    LEPIDA_ARCHIVE(archive, name, flag);
  }
}

static void write_record(LepidaResourceWriter *writer, const LepidaRecord *record, bool is_late) {
  LepidaArchive *archive = &writer->archive;
  const LepidaSchema *schema = lepida_record_schema(record);
  lepida_archive_put(archive, "origin", LEPIDA_FIELD_UINT64,
                     &(uint64_t){lepida_record_origin(record)}, 1);
  if (lepida_type_is(&schema->type, "effect")) {
    write_value(writer, "definition", lepida_value_of(schema->owner), NULL, is_late);
  }
  if (record->removed_from != 0) {
    lepida_archive_put(archive, "removed_from", LEPIDA_FIELD_INT64, &record->removed_from, 1);
  }
  for (int i = 0; i < schema->count; i++) {
    const LepidaValue *value = &record->values[i];
    const bool is_edited = record->edited >> i & 1;
    if (lepida_scene_saves_option(record, i) &&
        (value->is_given || is_edited || !lepida_record_is_initial(record, i))) {
      lepida_archive_begin(archive, "item");
      lepida_archive_text(archive, "name", schema->properties[i].name);
      write_value(writer, "value", lepida_value_resolve(*value), &schema->properties[i],
                  is_late || is_edited);
      write_flag(archive, "given", value->is_given);
      write_flag(archive, "edited", is_edited);
      lepida_archive_end(archive);
    }
  }
}

static void write_list(LepidaResourceWriter *writer, const LepidaList *list, Written entry) {
  LepidaArchive *archive = &writer->archive;
  const LepidaProperty *item = entry.property ? entry.property->item : NULL;
  lepida_archive_text(archive, "link", list->link ? list->link->characters : NULL);
  if (list->weights) {
    lepida_archive_put(archive, "weights", LEPIDA_FIELD_DOUBLE, list->weights, list->count);
  }
  for (size_t i = 0; i < list->count; i++) {
    const LepidaString *name = list->items[i].name;
    lepida_archive_begin(archive, "item");
    lepida_archive_text(archive, "name", name ? name->characters : NULL);
    write_value(writer, "value", list->items[i].value, item, entry.is_late);
    lepida_archive_end(archive);
  }
}

static void write_curve(LepidaResourceWriter *writer, const LepidaCurve *curve) {
  LepidaArchive *archive = &writer->archive;
  lepida_archive_text(archive, "interpolation", lepida_interpolation_names[curve->interpolation]);
  lepida_archive_text(archive, "wrap", lepida_wrap_names[curve->wrap]);
  for (size_t i = 0; i < curve->count; i++) {
    const LepidaCurveKey *key = &curve->keys[i];
    lepida_archive_begin(archive, "key");
    lepida_archive_put(archive, "time", LEPIDA_FIELD_DOUBLE, &key->time, 1);
    write_value(writer, "value", key->value, NULL, false);
    write_value(writer, "in_slope", key->in_slope, NULL, false);
    write_value(writer, "out_slope", key->out_slope, NULL, false);
    lepida_archive_end(archive);
  }
}

void lepida_resource_writer_flush(LepidaResourceWriter *writer) {
  LepidaArchive *archive = &writer->archive;
  while (archive->ok && writer->written < writer->count) {
    const Written entry = writer->resources[writer->written++];
    const LepidaValue value = lepida_value_of(entry.resource);
    lepida_archive_begin(archive, "resource");
    lepida_archive_text(archive, "type", entry.resource->type->name);
    if (entry.resource->type->is_record) {
      write_record(writer, (const LepidaRecord *)entry.resource, entry.is_late);
    } else if (lepida_value_curve(&value)) {
      write_curve(writer, lepida_value_curve(&value));
    } else if (lepida_value_as(&value, &lepida_list_type) || lepida_value_as_random(&value)) {
      write_list(writer, (const LepidaList *)entry.resource, entry);
    } else if (lepida_is_asset(entry.resource)) {
      lepida_asset_write(entry.resource, entry.is_late, archive);
    } else {
      archive->ok = lepida_fail(archive->error, "a %s cannot be saved", entry.resource->type->name);
    }
    lepida_archive_end(archive);
  }
}

LepidaResourceWriter lepida_resource_writer(LepidaError *error) {
  LepidaResourceWriter writer = {lepida_archive_create(error)};
  writer.archive.value = write_state_value;
  writer.archive.serial = write_serial;
  return writer;
}

void lepida_resource_writer_free(LepidaResourceWriter *writer) {
  lepida_free(writer->resources);
  lepida_hash_map_free(&writer->indices);
}
