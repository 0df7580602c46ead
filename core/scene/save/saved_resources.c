#include "scene/save/saved_resources.h"

#include "animation/curve.h"

static const LepidaType *const list_types[] = {&lepida_list_type, &lepida_range_type,
                                               &lepida_choice_type, NULL};
static const LepidaType *const curve_types[] = {&lepida_curve_type, &lepida_gradient_type, NULL};

static const LepidaType *find_type(const LepidaType *const *types, const char *name) {
  while (*types && strcmp((*types)->name, name) != 0) {
    types++;
  }
  return *types;
}

LepidaSaved *lepida_saved_referent(LepidaSavedResources *resources, LepidaField field) {
  uint32_t index = UINT32_MAX;
  if (field.type != LEPIDA_FIELD_REFERENCE) {
    return NULL;
  }
  memcpy(&index, field.items, field.count == 1 ? sizeof index : 0);
  return lepida_archive_require(&resources->archive, index < resources->count, "a reference")
             ? &resources->items[index]
             : NULL;
}

const LepidaSavedItem *lepida_saved_option(const LepidaSaved *record, const char *name) {
  for (size_t i = 0; i < record->item_count; i++) {
    if (record->items[i].name && strcmp(record->items[i].name, name) == 0) {
      return &record->items[i];
    }
  }
  return NULL;
}

static LepidaValue constant_of(LepidaArchive *archive, LepidaField field) {
  const bool is_color = field.type == LEPIDA_FIELD_COLOR;
  const bool fits = field.type == LEPIDA_FIELD_DOUBLE
                        ? field.count >= 1 && field.count <= 4
                        : (is_color || field.type == LEPIDA_FIELD_BOOLEAN) && field.count == 1;
  if (field.type == LEPIDA_FIELD_MISSING || !lepida_archive_require(archive, fits, "a value")) {
    return (LepidaValue){0};
  }
  if (field.type == LEPIDA_FIELD_BOOLEAN) {
    return (LepidaValue)LEPIDA_BOOLEAN(field.items[0]);
  }
  LepidaValue value = {is_color ? LEPIDA_VALUE_COLOR : LEPIDA_VALUE_VECTOR,
                       is_color ? 4 : (int)field.count,
                       {1, 1, 1, 1}};
  memcpy(value.components, field.items, (size_t)value.width * sizeof(double));
  return value.width == 1 ? lepida_value_number(value.components[0]) : value;
}

static LepidaValue read_constant(LepidaArchive *archive, const char *name) {
  return constant_of(archive, lepida_archive_get(archive, name, LEPIDA_FIELD_MISSING));
}

static void parse_curve(LepidaSaved *saved, LepidaArchive *archive) {
  const size_t count = lepida_archive_count(archive, "key");
  LepidaCurve *curve =
      archive->ok ? lepida_curve_new(find_type(curve_types, saved->type), count, archive->error)
                  : NULL;
  saved->resource = (LepidaResource *)curve;
  archive->ok = curve != NULL;
  if (!curve) {
    return;
  }
  int wrap = LEPIDA_WRAP_CLAMP;
  lepida_archive_enum(archive, "interpolation", &curve->interpolation, lepida_interpolation_names);
  lepida_archive_enum(archive, "wrap", &wrap, lepida_wrap_names);
  curve->wrap = (LepidaWrap)wrap;
  for (size_t i = 0; i < count; i++) {
    LepidaCurveKey *key = &curve->keys[i];
    lepida_archive_begin(archive, "key");
    LEPIDA_ARCHIVE(archive, "time", key->time);
    key->value = read_constant(archive, "value");
    key->in_slope = read_constant(archive, "in_slope");
    key->out_slope = read_constant(archive, "out_slope");
    lepida_archive_end(archive);
  }
  LepidaError ignored;
  lepida_archive_require(archive, archive->ok && lepida_curve_finish(curve, &ignored), "a curve");
}

static void parse_items(LepidaSaved *saved, LepidaArchive *archive) {
  const size_t count = lepida_archive_count(archive, "item");
  saved->items = archive->ok ? lepida_allocate(count, sizeof *saved->items, archive->error) : NULL;
  archive->ok = saved->items != NULL;
  for (; archive->ok && saved->item_count < count; saved->item_count++) {
    LepidaSavedItem *item = &saved->items[saved->item_count];
    lepida_archive_begin(archive, "item");
    item->name = lepida_archive_text(archive, "name", NULL);
    item->value = lepida_archive_get(archive, "value", LEPIDA_FIELD_MISSING);
    LEPIDA_ARCHIVE(archive, "given", item->is_given);
    LEPIDA_ARCHIVE(archive, "edited", item->is_edited);
    lepida_archive_end(archive);
    lepida_archive_require(archive, item->name || saved->kind == LEPIDA_SAVED_LIST, "an option");
  }
}

static void parse(LepidaSaved *saved, LepidaArchive *archive) {
  saved->type = lepida_archive_text(archive, "type", "");
  LEPIDA_ARCHIVE(archive, "origin", saved->origin);
  LEPIDA_ARCHIVE(archive, "removed_from", saved->removed_from);
  saved->kind = find_type(list_types, saved->type)    ? LEPIDA_SAVED_LIST
                : find_type(curve_types, saved->type) ? LEPIDA_SAVED_CURVE
                : saved->origin != 0                  ? LEPIDA_SAVED_RECORD
                                                      : LEPIDA_SAVED_ASSET;
  if (saved->kind == LEPIDA_SAVED_CURVE) {
    parse_curve(saved, archive);
  } else if (saved->kind == LEPIDA_SAVED_ASSET) {
    saved->fingerprint = lepida_asset_read_fingerprint(archive);
  } else {
    parse_items(saved, archive);
  }
  saved->fields = *archive;
}

static LepidaString *new_string(LepidaArchive *archive, const char *text) {
  LepidaString *string = text && archive->ok ? lepida_string_new(text, archive->error) : NULL;
  archive->ok = archive->ok && (string || !text);
  return string;
}

static bool strings_equal(const LepidaString *a, const LepidaString *b) {
  return a && b ? strcmp(a->characters, b->characters) == 0 : a == b;
}

static bool lists_equal(const LepidaList *a, const LepidaList *b) {
  bool equal =
      a->count == b->count && strings_equal(a->link, b->link) && !a->weights == !b->weights;
  for (size_t i = 0; equal && i < a->count; i++) {
    equal = strings_equal(a->items[i].name, b->items[i].name) &&
            lepida_value_equal(&a->items[i].value, &b->items[i].value) &&
            (!a->weights || a->weights[i] == b->weights[i]);
  }
  return equal;
}

static bool curves_equal(const LepidaCurve *a, const LepidaCurve *b) {
  bool equal = a->count == b->count && a->interpolation == b->interpolation && a->wrap == b->wrap;
  for (size_t i = 0; equal && i < a->count; i++) {
    const LepidaCurveKey *key = &a->keys[i];
    equal = key->time == b->keys[i].time && lepida_value_equal(&key->value, &b->keys[i].value) &&
            lepida_value_equal(&key->in_slope, &b->keys[i].in_slope) &&
            lepida_value_equal(&key->out_slope, &b->keys[i].out_slope);
  }
  return equal;
}

// Keeps the scene's own list or curve if it is equal. A renderer would upload a new choice again.
static void prefer_similar(LepidaSaved *saved) {
  const void *own = saved->similar;
  saved->similar = NULL;
  if (own && saved->resource && ((const LepidaResource *)own)->type == saved->resource->type &&
      (saved->kind == LEPIDA_SAVED_LIST ? lists_equal(own, (LepidaList *)saved->resource)
                                        : curves_equal(own, (LepidaCurve *)saved->resource))) {
    lepida_release(saved->resource);
    saved->resource = lepida_retain(own);
  }
}

static void finish_random(LepidaList *list, LepidaSaved *saved, LepidaArchive *archive) {
  LepidaArchive *fields = &saved->fields;
  const bool is_choice = list->resource.type == &lepida_choice_type;
  const char *link = lepida_archive_text(fields, "link", NULL);
  const LepidaField weights = lepida_archive_get(fields, "weights", LEPIDA_FIELD_DOUBLE);
  bool is_valid = fields->ok && (is_choice ? !weights.items || weights.count == list->count
                                           : !weights.items && !link && list->count == 2);
  list->link = new_string(archive, link);
  if (is_valid && archive->ok && weights.items) {
    archive->ok = lepida_choice_add_weights(list, archive->error);
    for (size_t i = 0; archive->ok && i < list->count; i++) {
      memcpy(&list->weights[i], weights.items + i * sizeof(double), sizeof(double));
      is_valid &= list->weights[i] >= 0 && list->weights[i] <= LEPIDA_HUGE;
    }
  }
  LepidaError ignored;
  is_valid = is_valid && archive->ok && lepida_list_finish_random(list, &ignored);
  lepida_archive_require(archive, is_valid, "a range or a choice");
}

static LepidaValue value_at(LepidaSavedResources *resources, LepidaField field,
                            const LepidaProperty *property, int depth);

static void build_list(LepidaSavedResources *resources, LepidaSaved *saved,
                       const LepidaProperty *property, int depth) {
  LepidaArchive *archive = &resources->archive;
  if (!lepida_archive_require(archive, depth < LEPIDA_MAX_SAVED_NESTING, "the nesting of lists")) {
    return;
  }
  const LepidaType *type = find_type(list_types, saved->type);
  LepidaList *list = lepida_list_new(type, saved->item_count, archive->error);
  archive->ok = list != NULL;
  for (size_t i = 0; archive->ok && i < list->count; i++) {
    list->items[i].name = new_string(archive, saved->items[i].name);
    list->items[i].value =
        value_at(resources, saved->items[i].value, property ? property->item : NULL, depth + 1);
  }
  if (archive->ok && type != &lepida_list_type) {
    finish_random(list, saved, archive);
  }
  if (archive->ok) {
    saved->resource = &list->resource;
  } else {
    lepida_release(list);
  }
}

static LepidaValue enum_value(LepidaArchive *archive, const char *text,
                              const LepidaProperty *property) {
  for (int i = 0; text && property->choices[i]; i++) {
    if (strcmp(property->choices[i], text) == 0) {
      return lepida_value_number(i);
    }
  }
  lepida_archive_require(archive, false, property->name ? property->name : "a name");
  return (LepidaValue){0};
}

static LepidaValue value_at(LepidaSavedResources *resources, LepidaField field,
                            const LepidaProperty *property, int depth) {
  LepidaArchive *archive = &resources->archive;
  const char *text = field.type == LEPIDA_FIELD_TEXT ? (const char *)field.items : NULL;
  if (property && property->kind == LEPIDA_KIND_ENUM && field.type != LEPIDA_FIELD_MISSING) {
    return enum_value(archive, text, property);
  }
  if (field.type != LEPIDA_FIELD_REFERENCE) {
    return text ? lepida_value_of(new_string(archive, text)) : constant_of(archive, field);
  }
  LepidaSaved *saved = lepida_saved_referent(resources, field);
  if (saved && saved->kind == LEPIDA_SAVED_LIST && !saved->resource) {
    build_list(resources, saved, property, depth);
  }
  // The scene is the first, and nothing can refer to it.
  if (!saved || !lepida_archive_require(archive, saved->resource && saved != resources->items,
                                        "a reference")) {
    return (LepidaValue){0};
  }
  prefer_similar(saved);
  return lepida_value_of(lepida_retain(saved->resource));
}

LepidaValue lepida_saved_value(LepidaSavedResources *resources, LepidaField field,
                               const LepidaProperty *property) {
  return value_at(resources, field, property, 0);
}

static void read_state_value(LepidaArchive *archive, const char *name, LepidaValue *value) {
  const LepidaField field = lepida_archive_get(archive, name, LEPIDA_FIELD_MISSING);
  lepida_release(value->resource);
  *value = lepida_saved_value((LepidaSavedResources *)archive, field, NULL);
}

static void read_serial(LepidaArchive *archive, const char *name, uint64_t *serial) {
  const LepidaSaved *saved = lepida_saved_referent(
      (LepidaSavedResources *)archive, lepida_archive_get(archive, name, LEPIDA_FIELD_REFERENCE));
  *serial = saved && saved->resource ? saved->resource->serial : lepida_serial_next();
}

void lepida_saved_resources_parse(LepidaSavedResources *resources) {
  LepidaArchive *archive = &resources->archive;
  archive->value = read_state_value;
  archive->serial = read_serial;
  const size_t count = lepida_archive_count(archive, "resource");
  resources->items =
      archive->ok ? lepida_allocate(count, sizeof *resources->items, archive->error) : NULL;
  archive->ok = resources->items != NULL;
  while (archive->ok && resources->count < count) {
    lepida_archive_begin(archive, "resource");
    parse(&resources->items[resources->count++], archive);
    lepida_archive_end(archive);
  }
}

void lepida_saved_resources_free(LepidaSavedResources *resources) {
  for (size_t i = 0; i < resources->count; i++) {
    lepida_free(resources->items[i].items);
    lepida_release(resources->items[i].resource);
  }
  lepida_free(resources->items);
}
