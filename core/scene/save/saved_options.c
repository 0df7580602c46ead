#include "scene/save/saved_options.h"

#include "properties/origin.h"
#include "properties/weak_reference.h"
#include "scene/scene.h"

static LepidaRecord *record_of(const LepidaSaved *saved) {
  return (LepidaRecord *)saved->resource;
}

static void fail_as_damaged(LepidaArchive *archive, const LepidaSaved *saved) {
  archive->ok = false;
  if (archive->error->code != LEPIDA_ERROR_OUT_OF_MEMORY) {
    lepida_error_prefix(archive->error, "the save is damaged: %.40s: ", saved->type);
  }
}

static bool is_same(const LepidaValue *a, const LepidaValue *b) {
  const LepidaString *first = lepida_value_as(a, &lepida_string_type);
  const LepidaString *second = lepida_value_as(b, &lepida_string_type);
  const LepidaValue resolved = lepida_value_resolve(*b);
  return a->is_given == b->is_given &&
         (first && second ? strcmp(first->characters, second->characters) == 0
                          : lepida_value_equal(a, &resolved));
}

// The items of a map have names, and those of a list have none.
static bool has_right_names(const LepidaProperty *property, const LepidaValue *value) {
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  bool ok = true;
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    ok &= !list->items[i].name == (property->kind != LEPIDA_KIND_MAP);
  }
  return ok;
}

static void plan_change(LepidaSavedResources *resources, LepidaSaved *saved, int index,
                        LepidaOptionChanges *changes) {
  LepidaArchive *archive = &resources->archive;
  const LepidaRecord *record = record_of(saved);
  const LepidaProperty *property = &lepida_record_schema(record)->properties[index];
  const LepidaSavedItem *item = lepida_saved_option(saved, property->name);
  const LepidaValue *own = &record->values[index];
  LepidaValue value =
      property->schema ? *own : property->initial; // a group that the save lacks stays
  if (item) {
    value = lepida_saved_value(resources, item->value, property);
    // The swarm that it referred to was gone. So will this one be, once the restore has ended.
    if (archive->ok && property->weak_type && value.kind == LEPIDA_VALUE_NONE) {
      value = lepida_value_of(lepida_record_new(&lepida_swarm_schema, archive->error));
      archive->ok = value.resource != NULL;
    }
    value.is_given = item->is_given;
  } else {
    lepida_retain(value.resource);
  }
  if (lepida_archive_require(archive, has_right_names(property, &value), property->name) &&
      !is_same(&value, own)) {
    archive->ok = LEPIDA_RESERVE(changes->items, changes->count + 1, archive->error);
    if (archive->ok) {
      lepida_retain(own->resource);
      changes->items[changes->count++] = (LepidaOptionChange){saved, index, *own, value};
      return;
    }
  }
  lepida_release(value.resource);
}

static void plan_record(LepidaSavedResources *resources, LepidaSaved *saved,
                        LepidaOptionChanges *changes) {
  LepidaArchive *archive = &resources->archive;
  const LepidaSchema *schema = lepida_record_schema(record_of(saved));
  lepida_record_origin(record_of(saved)); // while it has its own options
  for (size_t i = 0; archive->ok && i < saved->item_count; i++) {
    if (lepida_schema_find(schema, saved->items[i].name, archive->error) < 0) {
      fail_as_damaged(archive, saved);
    }
  }
  for (int i = 0; archive->ok && i < schema->count; i++) {
    if (lepida_scene_saves_option(record_of(saved), i)) {
      plan_change(resources, saved, i, changes);
    }
  }
}

// Two parents may have changed places, so the links go first, and no cycle is met on the way.
static void unlink_all(const LepidaOptionChanges *changes) {
  for (size_t i = 0; i < changes->count; i++) {
    const LepidaOptionChange *change = &changes->items[i];
    lepida_record_set_unchecked(record_of(change->saved), change->property, (LepidaValue){0});
  }
}

// A swarm may not change its space while it runs, but here its state is replaced too.
static bool check(LepidaRecord *record, LepidaError *error) {
  LepidaSwarm *swarm = lepida_as_swarm(record->container ? record->container : record);
  const bool is_live = swarm && swarm->clock.config.is_live;
  if (is_live) {
    swarm->clock.config.is_live = false;
  }
  const bool ok = lepida_record_check(record, error);
  if (is_live) {
    swarm->clock.config.is_live = true;
  }
  return ok;
}

void lepida_saved_options_apply(LepidaSavedResources *resources, LepidaOptionChanges *changes) {
  LepidaArchive *archive = &resources->archive;
  for (size_t i = 0; archive->ok && i < resources->count; i++) {
    if (resources->items[i].kind == LEPIDA_SAVED_RECORD) {
      plan_record(resources, &resources->items[i], changes);
    }
  }
  unlink_all(changes);
  for (size_t i = 0; archive->ok && i < changes->count; i++) {
    const LepidaOptionChange *change = &changes->items[i];
    LepidaRecord *record = record_of(change->saved);
    if (!lepida_record_init_value(record, change->property, change->after, archive->error)) {
      fail_as_damaged(archive, change->saved);
    }
    record->values[change->property].is_given = change->after.is_given;
  }
  // A record's rules may rely on those of the records that it holds, which come later in a save.
  for (size_t i = resources->count; archive->ok && i-- > 0;) {
    const LepidaSaved *saved = &resources->items[i];
    if (saved->kind == LEPIDA_SAVED_RECORD && !check(record_of(saved), archive->error)) {
      fail_as_damaged(archive, saved);
    }
  }
}

void lepida_saved_options_undo(const LepidaOptionChanges *changes) {
  unlink_all(changes);
  for (size_t i = 0; i < changes->count; i++) {
    const LepidaOptionChange *change = &changes->items[i];
    lepida_record_set_unchecked(record_of(change->saved), change->property, change->before);
  }
}

void lepida_saved_options_commit(const LepidaSavedResources *resources,
                                 const LepidaOptionChanges *changes) {
  for (size_t i = 0; i < changes->count; i++) {
    record_of(changes->items[i].saved)->revision = lepida_serial_next();
  }
  for (size_t i = 0; i < resources->count; i++) {
    const LepidaSaved *saved = &resources->items[i];
    if (saved->kind == LEPIDA_SAVED_RECORD) {
      LepidaRecord *record = record_of(saved);
      const LepidaSchema *schema = lepida_record_schema(record);
      record->removed_from = saved->removed_from;
      record->edited = 0;
      for (int index = 0; index < schema->count; index++) {
        const LepidaSavedItem *item = lepida_saved_option(saved, schema->properties[index].name);
        record->edited |= (uint64_t)(item && item->is_edited) << index;
      }
    }
  }
}

void lepida_saved_options_free(LepidaOptionChanges *changes) {
  for (size_t i = 0; i < changes->count; i++) {
    lepida_release(changes->items[i].before.resource);
    lepida_release(changes->items[i].after.resource);
  }
  lepida_free(changes->items);
}
