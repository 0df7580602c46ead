#include "scene/save/matching.h"

#include "properties/origin.h"
#include "properties/references.h"
#include "properties/weak_reference.h"
#include "scene/api/record_api.h"

static bool is_in(const LepidaHashMap *set, const void *resource) {
  return lepida_hash_map_get(set, ((const LepidaResource *)resource)->serial, 0) != 0;
}

// The count of a set's keys is kept under a key that no serial reaches.
static bool insert(LepidaMatcher *matcher, LepidaHashMap *set, const void *resource) {
  LepidaArchive *archive = &matcher->resources->archive;
  const size_t count = lepida_hash_map_get(set, UINT64_MAX, 1) + 1;
  archive->ok = archive->ok && lepida_hash_map_reserve(set, count, archive->error);
  if (archive->ok) {
    lepida_hash_map_set(set, UINT64_MAX, count);
    lepida_hash_map_set(set, ((const LepidaResource *)resource)->serial, 1);
  }
  return archive->ok;
}

static bool has_type(const LepidaSaved *saved, const LepidaResource *resource) {
  return resource && strcmp(resource->type->name, saved->type) == 0 &&
         (saved->kind == LEPIDA_SAVED_RECORD ? resource->type->is_record
                                             : lepida_is_asset(resource));
}

static LepidaSaved *definition_of(const LepidaMatcher *matcher, const LepidaSaved *effect) {
  LepidaArchive fields = effect->fields;
  LepidaError ignored;
  fields.error = &ignored;
  return lepida_saved_referent(matcher->resources,
                               lepida_archive_get(&fields, "definition", LEPIDA_FIELD_REFERENCE));
}

bool lepida_matcher_fits(const LepidaMatcher *matcher, const LepidaSaved *saved,
                         const LepidaRecord *record) {
  return saved->kind == LEPIDA_SAVED_RECORD && has_type(saved, &record->resource) &&
         (matcher->ignores_origins || saved->origin == lepida_record_origin(record));
}

static void take(LepidaMatcher *matcher, LepidaSaved *saved, const LepidaRecord *record) {
  const LepidaSwarm *swarm = lepida_as_swarm(record);
  if (!saved->resource && !is_in(&matcher->taken, record) &&
      !(swarm && swarm->scene && swarm->scene != matcher->scene) &&
      insert(matcher, &matcher->taken, record)) {
    saved->resource = lepida_retain(record);
    matcher->pending[matcher->pending_count++] = (size_t)(saved - matcher->resources->items);
  }
}

void lepida_matcher_try(LepidaMatcher *matcher, LepidaSaved *saved, const LepidaRecord *record) {
  if (lepida_matcher_fits(matcher, saved, record)) {
    take(matcher, saved, record);
  }
}

static void match_value(LepidaMatcher *matcher, LepidaField field, const LepidaValue *own,
                        bool is_edited, int depth);

// A record may have moved within its list. Any other item is known by its name or its index.
static void match_items(LepidaMatcher *matcher, const LepidaSaved *saved, const LepidaList *own,
                        bool is_edited, int depth) {
  for (size_t i = 0; i < saved->item_count; i++) {
    const LepidaSavedItem *item = &saved->items[i];
    const LepidaSaved *referent = lepida_saved_referent(matcher->resources, item->value);
    const bool is_map = own->count > 0 && own->items[0].name;
    const size_t index = item->name && is_map ? lepida_list_find(own, item->name) : i;
    if (referent && index < own->count) {
      match_value(matcher, item->value, &own->items[index].value, is_edited, depth + 1);
    }
    for (size_t j = 0;
         referent && referent->kind == LEPIDA_SAVED_RECORD && !referent->resource && j < own->count;
         j++) {
      match_value(matcher, item->value, &own->items[j].value, is_edited, depth + 1);
    }
  }
}

static void match_value(LepidaMatcher *matcher, LepidaField field, const LepidaValue *own,
                        bool is_edited, int depth) {
  LepidaSaved *saved = lepida_saved_referent(matcher->resources, field);
  const LepidaResource *resource = lepida_value_resolve(*own).resource;
  if (!saved || !resource || saved->similar || depth >= LEPIDA_MAX_SAVED_NESTING) {
    return;
  }
  if (saved->kind == LEPIDA_SAVED_RECORD) {
    if (resource->type->is_record) {
      lepida_matcher_try(matcher, saved, (const LepidaRecord *)resource);
    }
  } else if (saved->kind != LEPIDA_SAVED_ASSET) {
    saved->similar = strcmp(resource->type->name, saved->type) == 0 ? resource : NULL;
    if (saved->similar && saved->kind == LEPIDA_SAVED_LIST) {
      match_items(matcher, saved, (const LepidaList *)resource, is_edited, depth);
    }
  } else if (!saved->resource && has_type(saved, resource) &&
             (!is_edited || (lepida_asset_size(resource) == saved->fingerprint.size &&
                             lepida_asset_content(resource) == saved->fingerprint.content))) {
    saved->resource = lepida_retain(resource);
  }
}

// Two records of one origin may hold different assets. So an asset is taken by its place alone only
// if it has the same size, or if the save is from another release.
static bool is_resized(LepidaMatcher *matcher, LepidaField field, const LepidaValue *own) {
  const LepidaSaved *saved = lepida_saved_referent(matcher->resources, field);
  return !matcher->ignores_origins && saved && saved->kind == LEPIDA_SAVED_ASSET &&
         has_type(saved, own->resource) &&
         lepida_asset_size(own->resource) != saved->fingerprint.size;
}

static void match_pending(LepidaMatcher *matcher, bool trusts_places) {
  while (matcher->pending_count > 0) {
    const LepidaSaved *saved =
        &matcher->resources->items[matcher->pending[--matcher->pending_count]];
    const LepidaRecord *record = (const LepidaRecord *)saved->resource;
    const LepidaSchema *schema = lepida_record_schema(record);
    LepidaSaved *definition = definition_of(matcher, saved);
    if (definition && !definition->resource && has_type(definition, schema->owner)) {
      definition->resource = lepida_retain(schema->owner);
    }
    for (int i = 0; i < schema->count; i++) {
      const LepidaSavedItem *item = lepida_saved_option(saved, schema->properties[i].name);
      if (item) {
        const bool is_edited = !trusts_places || item->is_edited || record->edited >> i & 1 ||
                               is_resized(matcher, item->value, &record->values[i]);
        match_value(matcher, item->value, &record->values[i], is_edited, 0);
      }
    }
  }
}

static void add_candidate(LepidaMatcher *matcher, const LepidaResource *resource) {
  LepidaArchive *archive = &matcher->resources->archive;
  if (!is_in(&matcher->listed, resource) && insert(matcher, &matcher->listed, resource)) {
    archive->ok = LEPIDA_RESERVE(matcher->candidates, matcher->candidate_count + 1, archive->error);
    if (archive->ok) {
      matcher->candidates[matcher->candidate_count++] =
          (LepidaCandidate){(LepidaResource *)resource};
    }
  }
}

static void add_assets(LepidaMatcher *matcher, const LepidaValue *value) {
  const LepidaList *list = lepida_value_as(value, &lepida_list_type);
  list = list ? list : lepida_value_as(value, &lepida_choice_type);
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    add_assets(matcher, &list->items[i].value);
  }
  if (value->resource && lepida_is_asset(value->resource)) {
    add_candidate(matcher, value->resource);
  }
}

static bool visit_assets(void *matcher, const LepidaRecord *record) {
  const LepidaSchema *schema = lepida_record_schema(record);
  const LepidaValue definition = lepida_value_of(schema->owner);
  add_assets(matcher, &definition);
  for (int i = 0; i < schema->count; i++) {
    add_assets(matcher, &record->values[i]);
  }
  return true;
}

static bool visit_own(void *matcher, const LepidaRecord *record) {
  add_candidate(matcher, &record->resource);
  return visit_assets(matcher, record);
}

static bool visit_foreign(void *context, const LepidaRecord *record) {
  LepidaMatcher *matcher = context;
  return (is_in(&matcher->listed, record) || insert(matcher, &matcher->taken, record)) &&
         visit_assets(matcher, record);
}

static void walk_scene(LepidaMatcher *matcher, const LepidaScene *scene,
                       LepidaRecordVisitor *visitor) {
  lepida_record_walk(&scene->record, visitor, matcher);
  for (size_t i = 0; i < scene->nodes.total; i++) {
    lepida_record_walk(scene->nodes.entries[i].node, visitor, matcher);
  }
}

static void add_held(LepidaMatcher *matcher, const LepidaResource *resource) {
  const LepidaValue value = lepida_value_of(resource);
  add_assets(matcher, &value);
  if (resource && resource->type->is_record && !lepida_type_is(resource->type, "scene")) {
    add_candidate(matcher, resource);
    lepida_record_walk((const LepidaRecord *)resource, visit_assets, matcher);
  }
}

// A record that another scene uses is never taken, but that scene's assets may be shared.
static void list_candidates(LepidaMatcher *matcher) {
  const LepidaHeld *held = &matcher->held;
  const LepidaPinList *pins = &matcher->scene->pins.resources;
  walk_scene(matcher, matcher->scene, visit_own);
  for (size_t i = 0; i < pins->count; i++) {
    add_held(matcher, pins->items[i]);
  }
  for (size_t i = 0; i < held->count; i++) {
    const void *other = held->resources[i];
    if (other != matcher->scene && lepida_type_is(held->resources[i]->type, "scene")) {
      walk_scene(matcher, other, visit_foreign);
    }
  }
  for (size_t i = 0; i < held->count; i++) {
    add_held(matcher, held->resources[i]);
  }
  add_held(matcher, (const LepidaResource *)held->engine->shared);
  for (size_t i = 0; i < held->engine->derived.count; i++) {
    add_held(matcher, held->engine->derived.entries[i].resource);
  }
}

// Of equal records, it takes the first made after the scene, or else the last made before it.
static void match_any_record(LepidaMatcher *matcher, LepidaSaved *saved) {
  const uint64_t scene = matcher->scene->record.resource.serial;
  const LepidaRecord *best = NULL;
  uint64_t best_rank = UINT64_MAX;
  for (size_t i = 0; i < matcher->candidate_count; i++) {
    const LepidaRecord *record = (const LepidaRecord *)matcher->candidates[i].resource;
    const uint64_t serial = matcher->candidates[i].resource->serial;
    const uint64_t rank = serial > scene ? serial : UINT64_MAX - serial;
    if (rank < best_rank && matcher->candidates[i].resource->type->is_record &&
        lepida_record_origin(record) == saved->origin && !record->container &&
        !is_in(&matcher->taken, record) && lepida_matcher_fits(matcher, saved, record) &&
        !(lepida_as_swarm(record) && lepida_as_swarm(record)->scene &&
          lepida_as_swarm(record)->scene != matcher->scene)) {
      best = record;
      best_rank = rank;
    }
  }
  if (best) {
    take(matcher, saved, best);
    match_pending(matcher, false);
  }
}

// Functions with the same source may capture different variables, so none is taken from elsewhere.
static void match_any_asset(LepidaMatcher *matcher, LepidaSaved *saved) {
  const bool is_function = strcmp(saved->type, "function") == 0;
  for (size_t i = 0; !is_function && !saved->resource && i < matcher->candidate_count; i++) {
    LepidaCandidate *candidate = &matcher->candidates[i];
    if (has_type(saved, candidate->resource) &&
        lepida_asset_size(candidate->resource) == saved->fingerprint.size) {
      candidate->content =
          candidate->content ? candidate->content : lepida_asset_content(candidate->resource);
      saved->resource = candidate->content == saved->fingerprint.content
                            ? lepida_retain(candidate->resource)
                            : NULL;
    }
  }
}

// Returns the first resource that refers to this one, and gives the name of the option or the item.
static const LepidaSaved *user_of(LepidaMatcher *matcher, const LepidaSaved *saved,
                                  const char **name) {
  for (const LepidaSaved *user = matcher->resources->items; user < saved; user++) {
    *name = "definition";
    if (definition_of(matcher, user) == saved) {
      return user;
    }
    for (size_t i = 0; i < user->item_count; i++) {
      *name = user->items[i].name;
      if (lepida_saved_referent(matcher->resources, user->items[i].value) == saved) {
        return user;
      }
    }
  }
  return NULL;
}

static void fail_for_asset(LepidaMatcher *matcher, const LepidaSaved *asset) {
  LepidaError path = {0};
  const LepidaSaved *user = asset;
  const char *name;
  for (const LepidaSaved *next; (next = user_of(matcher, user, &name)); user = next) {
    if (name) {
      lepida_error_prefix(&path, ".%.40s", name);
    }
  }
  const LepidaSavedItem *label = user != asset ? lepida_saved_option(user, "name") : NULL;
  const bool is_named = label && label->value.type == LEPIDA_FIELD_TEXT;
  LepidaArchive *archive = &matcher->resources->archive;
  matcher->lacks_asset = archive->ok;
  archive->ok =
      archive->ok &&
      lepida_fail(archive->error,
                  "the save needs a %.40s that does not exist here, for %.40s%.400s%s%.64s%s; "
                  "%s before restoring",
                  asset->type, user->type, path.message, is_named ? " of '" : "",
                  is_named ? (const char *)label->value.items : "", is_named ? "'" : "",
                  strcmp(asset->type, "function") == 0
                      ? "add that swarm, with its function,"
                      : "load or make it, and keep it in a variable,");
}

static void build_asset(LepidaMatcher *matcher, LepidaSaved *saved) {
  LepidaArchive *archive = &matcher->resources->archive;
  for (const LepidaBuiltin *const *builtin = lepida_builtins;
       strcmp(saved->type, lepida_definition_type.name) == 0 && *builtin; builtin++) {
    if (lepida_key_named(0, (*builtin)->name) == saved->fingerprint.content) {
      saved->resource =
          lepida_retain(lepida_engine_builtin(matcher->held.engine, *builtin, archive->error));
      archive->ok = saved->resource != NULL;
      return;
    }
  }
  saved->resource = lepida_asset_read(&saved->fields);
  archive->ok = saved->fields.ok;
  if (!saved->resource) {
    fail_for_asset(matcher, saved);
  }
}

static const LepidaSchema *find_schema(const LepidaSchema *schema, const char *name) {
  const LepidaSchema *found = strcmp(schema->type.name, name) == 0 ? schema : NULL;
  for (int i = 0; !found && i < schema->count; i++) {
    const LepidaProperty *row = &schema->properties[i];
    row = row->item ? row->item : row;
    found = row->schema ? find_schema(row->schema, name) : NULL;
  }
  return found;
}

static void build_record(LepidaMatcher *matcher, LepidaSaved *saved) {
  LepidaArchive *archive = &matcher->resources->archive;
  const LepidaSaved *definition = definition_of(matcher, saved);
  const LepidaSchema *schema = NULL;
  if (definition && definition->resource && definition->resource->type == &lepida_definition_type) {
    schema = &((const LepidaDefinition *)definition->resource)->schema;
  }
  for (const LepidaSchema *const *const *list = lepida_record_schemas; !schema && *list; list++) {
    for (const LepidaSchema *const *root = *list; !schema && *root; root++) {
      schema = find_schema(*root, saved->type);
    }
  }
  if (lepida_archive_require(archive, schema && schema != &lepida_scene_schema, "a type")) {
    LepidaRecord *record = lepida_record_new(schema, archive->error);
    archive->ok = record != NULL;
    saved->resource = (LepidaResource *)record;
    saved->is_new = true;
    if (record) {
      record->origin = saved->origin;
    }
  }
}

void lepida_matcher_begin(LepidaMatcher *matcher) {
  LepidaSavedResources *resources = matcher->resources;
  LepidaArchive *archive = &resources->archive;
  const LepidaPins *pins = &matcher->scene->pins;
  const bool has_scene = archive->ok && resources->count > 0 &&
                         resources->items->kind == LEPIDA_SAVED_RECORD &&
                         has_type(resources->items, &matcher->scene->record.resource);
  archive->ok = lepida_archive_require(archive, has_scene, "the scene") &&
                LEPIDA_RESERVE(matcher->pending, resources->count, archive->error);
  if (!archive->ok) {
    return;
  }
  take(matcher, resources->items, &matcher->scene->record);
  const bool is_latest = pins->checksum == lepida_archive_checksum(archive) &&
                         pins->resources.count == resources->count;
  for (size_t i = 1; is_latest && i < resources->count; i++) {
    LepidaSaved *saved = &resources->items[i];
    const LepidaResource *pin = pins->resources.items[i];
    if (saved->kind == LEPIDA_SAVED_RECORD && has_type(saved, pin)) {
      take(matcher, saved, (const LepidaRecord *)pin);
    } else if (saved->kind == LEPIDA_SAVED_ASSET && has_type(saved, pin)) {
      saved->resource = lepida_retain(pin);
    }
  }
}

static void for_each_unmatched(LepidaMatcher *matcher, LepidaSavedKind kind,
                               void (*action)(LepidaMatcher *, LepidaSaved *)) {
  LepidaSavedResources *resources = matcher->resources;
  for (size_t i = 0; resources->archive.ok && i < resources->count; i++) {
    if (resources->items[i].kind == kind && !resources->items[i].resource) {
      action(matcher, &resources->items[i]);
    }
  }
}

void lepida_matcher_finish(LepidaMatcher *matcher) {
  match_pending(matcher, true);
  list_candidates(matcher);
  for_each_unmatched(matcher, LEPIDA_SAVED_RECORD, match_any_record);
  for_each_unmatched(matcher, LEPIDA_SAVED_ASSET, match_any_asset);
  for_each_unmatched(matcher, LEPIDA_SAVED_ASSET, build_asset);
  for_each_unmatched(matcher, LEPIDA_SAVED_RECORD, build_record);
}

void lepida_matcher_free(LepidaMatcher *matcher) {
  lepida_hash_map_free(&matcher->taken);
  lepida_hash_map_free(&matcher->listed);
  lepida_free(matcher->candidates);
  lepida_free(matcher->pending);
}
