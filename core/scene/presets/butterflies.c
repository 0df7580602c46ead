#include "scene/presets/butterflies.h"

#include "assets/asset_api.h"
#include "assets/butterfly/butterfly.h"
#include "particles/behaviors/targets.h"
#include "particles/swarm_schema.h"
#include "scene/presets/builder.h"

#include <stdio.h>

// The models' own level of detail, which an export gets. LOD draws finer and coarser ones.
enum { LEVEL = 2 };

// Wingbeats are slowed by this factor, because the real frequency aliases at 30 frames per second.
#define BEAT_SLOWDOWN 0.42

#define OPTIONS(...) ((const LepidaNamedValue[]){__VA_ARGS__, {0}})

enum { SPECIES = LEPIDA_BUTTERFLIES_SPECIES, COUNT, TEXTURE_SIZE, SIZE, REGION, TRUE_BEAT, SWARM };

static const LepidaProperty species_item = {LEPIDA_IS_RESOURCE("species")};

static const LepidaProperty own_properties[SWARM] = {
    [SPECIES] = {"species", LEPIDA_IS_LIST(&species_item, LEPIDA_HUGE),
                 .help = "The species, which get equal shares. By default, all four."},
    [COUNT] = {"count", LEPIDA_IS_NUMBER_IN(100, 0, LEPIDA_MAX_PARTICLES), .flags = LEPIDA_INTEGER,
               .help = "Number of butterflies."},
    [TEXTURE_SIZE] = {"texture_size", LEPIDA_IS_NUMBER(512),
                      .help = "Pixels across the built-in species' textures, from 16 to 4096."},
    [SIZE] = {"size", LEPIDA_IS_NUMBER_IN(0.3, 0, LEPIDA_HUGE), .flags = LEPIDA_NOT_ZERO,
              .help = "A monarch's wingspan."},
    [REGION] = {"region", LEPIDA_IS_RESOURCE("shape"),
                .help = "A sphere or box to stay in. The default is sized to fit `count`."},
    [TRUE_BEAT] = {"true_beat", LEPIDA_IS_BOOLEAN(false),
                   .help = "Uses the real wingbeat frequencies."},
};

typedef struct OptionsSchema {
  LepidaResource resource;
  LepidaSchema schema;
  LepidaProperty properties[];
} OptionsSchema;

static bool check(const LepidaRecord *options, LepidaError *error) {
  const double pixels = lepida_record_number(options, TEXTURE_SIZE, 0);
  return (pixels == floor(pixels) && pixels >= 16 && pixels <= 4096) ||
         lepida_fail(error, "texture_size must be a whole number from 16 to 4096, not %g", pixels);
}

const LepidaSchema *lepida_butterflies_schema(LepidaEngine *engine, LepidaError *error) {
  static const LepidaType type = {.name = "schema", .family = "schema"};
  OptionsSchema *self = lepida_engine_shared(engine, LEPIDA_BUTTERFLIES);
  if (self) {
    return &self->schema;
  }
  const size_t swarm_size = (size_t)lepida_swarm_schema.count * sizeof(LepidaProperty);
  self = lepida_resource_new(&type, sizeof *self + sizeof own_properties + swarm_size, error);
  if (!self) {
    return NULL;
  }
  memcpy(self->properties, own_properties, sizeof own_properties);
  memcpy(self->properties + SWARM, lepida_swarm_schema.properties, swarm_size);
  self->schema = (LepidaSchema){{LEPIDA_BUTTERFLIES, "options", true, lepida_record_destroy},
                                self->properties,
                                SWARM + lepida_swarm_schema.count,
                                .help = "A swarm of butterflies that fly indefinitely.",
                                .owner = &self->resource,
                                .check = check};
  const bool ok = lepida_engine_share(engine, LEPIDA_BUTTERFLIES, self, error);
  const LepidaSchema *schema = ok ? &self->schema : NULL;
  lepida_release(self);
  return schema;
}

typedef struct Preset {
  LepidaBuilder *builder;
  const LepidaRecord *options;
  const LepidaList *species;
} Preset;

static double option(const Preset *preset, int index) {
  return lepida_record_number(preset->options, index, 0);
}

static LepidaValue text(const Preset *preset, const char *characters) {
  LepidaBuilder *builder = preset->builder;
  return lepida_build_keep(builder,
                           builder->ok ? lepida_string_new(characters, builder->error) : NULL);
}

// One of the material's maps.
typedef struct Map {
  const char *option, *name;
  const char *plain; // the one texel that a user's species gets, or NULL for its picture
  int largest;       // if set, the map has no fine detail, and is half the size, up to this
} Map;

// Returns the value of the species at `index`. `map` is NULL except for textures.
typedef LepidaValue SpeciesValue(const Preset *preset, const LepidaPresetSpecies *species,
                                 size_t index, const Map *map);

// Returns a choice with a value per species. The link makes a butterfly pick the same in each.
static LepidaValue by_species(const Preset *preset, SpeciesValue *value, const Map *map) {
  LepidaList *choice =
      lepida_build_list(preset->builder, &lepida_choice_type, preset->species->count);
  for (size_t i = 0; preset->builder->ok && i < choice->count; i++) {
    lepida_value_assign(&choice->items[i].value,
                        value(preset, lepida_list_resource(preset->species, i), i, map));
  }
  return lepida_build_random(preset->builder, choice, "species");
}

// Textures and meshes are immutable and slow to make, so all of an engine's swarms share them.
static LepidaValue texture_of(const Preset *preset, const LepidaPresetSpecies *species,
                              size_t index, const Map *map) {
  LepidaBuilder *builder = preset->builder;
  if (!species->name && map->plain) {
    const void *plain = lepida_engine_shared(builder->engine, map->option);
    return plain ? lepida_value_of(plain)
                 : lepida_build_share(
                       builder, map->option,
                       lepida_build_keep(builder, lepida_texture_from_bytes(1, 1, map->plain, 4,
                                                                            builder->error)));
  }
  if (!species->name) {
    const bool is_back = strcmp(map->option, "back_texture") == 0 &&
                         lepida_record_has(&species->record, LEPIDA_SPECIES_BACK_TEXTURE);
    return species->record.values[is_back ? LEPIDA_SPECIES_BACK_TEXTURE : LEPIDA_SPECIES_TEXTURE];
  }
  const int full = (int)option(preset, TEXTURE_SIZE);
  const int size = map->largest ? LEPIDA_CLAMP(full / 2, 16, map->largest) : full;
  char key[96];
  snprintf(key, sizeof key, "%s %s %zu %d", map->option, species->name, index, size);
  const void *shared = lepida_engine_shared(builder->engine, key);
  if (shared) {
    return lepida_value_of(shared);
  }
  const LepidaNamedValue *options =
      OPTIONS({"species", text(preset, species->name)}, {"seed", LEPIDA_NUMBER((double)index)},
              {"map", text(preset, map->name)}, {"size", LEPIDA_NUMBER(size)});
  return lepida_build_share(builder, key,
                            lepida_build_asset(builder, "texture.butterfly", options));
}

// A renderer uploads each choice of textures once, so the choice is shared too.
static LepidaValue textures(const Preset *preset, Map map) {
  LepidaBuilder *builder = preset->builder;
  const LepidaValue choice = by_species(preset, texture_of, &map);
  const LepidaList *list = builder->ok ? lepida_value_as_random(&choice) : NULL;
  LepidaDerived entry = {.resource = choice.resource, .holds_sources = true};
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    entry.sources[entry.source_count++] = lepida_list_resource(list, i);
    entry.key = lepida_key(entry.key, entry.sources[i]->serial);
  }
  const void *shared = lepida_derived_find(&builder->engine->derived, entry.key);
  if (shared) {
    return lepida_build_keep(builder, lepida_retain(shared));
  }
  builder->ok = list && lepida_derived_add(&builder->engine->derived, &entry, builder->error);
  return choice;
}

static LepidaValue new_material(const Preset *preset) {
  static const Map maps[] = {
      {"texture", "color"},
      {"back_texture", "underside"},
      {"normal_texture", "normal", "\x80\x80\xff\xff"},
      {"metallic_roughness_texture", "metallic_roughness", "\xff\xaa\x00\xff", 1024},
      {"iridescence_texture", "iridescence", "\x00\x00\x00\xff", 512},
  };
  LepidaBuilder *builder = preset->builder;
  const LepidaValue wings = lepida_build_record(builder, "effect.wings", &(LepidaNamedValue){0});
  const LepidaNamedValue *options =
      OPTIONS({"shading", text(preset, "pbr")}, {"cutoff", LEPIDA_NUMBER(0.5)},
              {"two_sided", LEPIDA_BOOLEAN(true)}, {"translucency", LEPIDA_NUMBER(0.7)},
              {"roughness", LEPIDA_NUMBER(1)}, {"metallic", LEPIDA_NUMBER(1)},
              {"back_metallic", LEPIDA_NUMBER(0)}, {"iridescence", LEPIDA_NUMBER(1)},
              {"iridescence_thickness", LEPIDA_NUMBER(410)}, {"back_iridescence", LEPIDA_NUMBER(0)},
              {"effects", lepida_build_prepend(builder, wings, NULL)});
  const LepidaValue material = lepida_build_record(builder, "material", options);
  for (size_t i = 0; builder->ok && i < LEPIDA_COUNT(maps); i++) {
    lepida_build_fill(builder, (LepidaRecord *)material.resource,
                      OPTIONS({maps[i].option, textures(preset, maps[i])}));
  }
  return material;
}

static LepidaValue mesh_of(const Preset *preset, const LepidaPresetSpecies *species, size_t index,
                           const Map *map) {
  (void)map;
  LepidaBuilder *builder = preset->builder;
  if (!species->name) {
    LepidaResource *texture = species->record.values[LEPIDA_SPECIES_TEXTURE].resource;
    LepidaDerived entry = {
        lepida_key(lepida_key_named(0, "mesh"), texture->serial), NULL, 1, {texture}};
    if ((entry.resource = lepida_derived_find(&builder->engine->derived, entry.key))) {
      return lepida_build_keep(builder, lepida_retain(entry.resource));
    }
    const LepidaNamedValue *options =
        OPTIONS({"texture", species->record.values[LEPIDA_SPECIES_TEXTURE]},
                {"level", LEPIDA_NUMBER(LEVEL)});
    const LepidaValue mesh = lepida_build_asset(builder, "mesh.butterfly", options);
    builder->ok = builder->ok || lepida_fail_prefixed(builder->error, "species[%zu]: ", index + 1);
    entry.resource = mesh.resource;
    builder->ok =
        builder->ok && lepida_derived_add(&builder->engine->derived, &entry, builder->error);
    return mesh;
  }
  char key[64];
  snprintf(key, sizeof key, "mesh %s %zu", species->name, index);
  const void *shared = lepida_engine_shared(builder->engine, key);
  if (shared) {
    return lepida_value_of(shared);
  }
  const LepidaNamedValue *options =
      OPTIONS({"species", text(preset, species->name)}, {"seed", LEPIDA_NUMBER((double)index)},
              {"level", LEPIDA_NUMBER(LEVEL)});
  return lepida_build_share(builder, key, lepida_build_asset(builder, "mesh.butterfly", options));
}

static LepidaValue beat_of(const Preset *preset, const LepidaPresetSpecies *species, size_t index,
                           const Map *map) {
  (void)index, (void)map;
  const double beat = lepida_record_number(&species->record, LEPIDA_SPECIES_BEAT, 0) *
                      (lepida_record_flag(preset->options, TRUE_BEAT) ? 1 : BEAT_SLOWDOWN);
  return lepida_build_range(preset->builder, 0.88 * beat, 1.12 * beat);
}

static LepidaValue glide_time_of(const Preset *preset, const LepidaPresetSpecies *species,
                                 size_t index, const Map *map) {
  (void)preset, (void)index, (void)map;
  return species->record.values[LEPIDA_SPECIES_GLIDE_TIME];
}

static LepidaValue size_of(const Preset *preset, const LepidaPresetSpecies *species, size_t index,
                           const Map *map) {
  (void)index, (void)map;
  const double size = option(preset, SIZE);
  const double span = lepida_record_number(&species->record, LEPIDA_SPECIES_SPAN, 0);
  return lepida_build_range(preset->builder, 0.85 * size * span, 1.1 * size * span);
}

static LepidaValue new_region(const Preset *preset) {
  const double width = option(preset, SIZE) * (4 + 2.2 * pow(option(preset, COUNT), 1.0 / 3));
  return lepida_build_record(preset->builder, "shape.box",
                             OPTIONS({"size", LEPIDA_VEC3(1.5 * width, 0.6 * width, width)}));
}

static LepidaValue new_flight(const Preset *preset, LepidaValue region) {
  const double size = option(preset, SIZE);
  const double bob = lepida_record_flag(preset->options, TRUE_BEAT) ? 0.06 : 0.11;
  const LepidaNamedValue *options = OPTIONS(
      {"region", region}, {"speed", lepida_build_range(preset->builder, 3.2 * size, 4.8 * size)},
      {"beat", by_species(preset, beat_of, NULL)},
      {"glide_time", by_species(preset, glide_time_of, NULL)}, {"bob", LEPIDA_NUMBER(bob)});
  return lepida_build_record(preset->builder, "behavior.flight", options);
}

static LepidaValue new_bursts(const Preset *preset) {
  LepidaBuilder *builder = preset->builder;
  const LepidaSchema *schema = lepida_swarm_schema.properties[LEPIDA_SWARM_BURSTS].item->schema;
  LepidaRecord *burst = builder->ok ? lepida_record_new(schema, builder->error) : NULL;
  const LepidaValue value = lepida_build_keep(builder, burst);
  lepida_build_fill(builder, burst, OPTIONS({"count", preset->options->values[COUNT]}));
  return lepida_build_prepend(builder, value, NULL);
}

// Returns one of the swarm's options, or nil if it was not given.
static LepidaValue given(const Preset *preset, int index) {
  const LepidaValue value = preset->options->values[SWARM + index];
  return value.is_given ? value : (LepidaValue){0};
}

// Stores the options that are the swarm's. A group belongs to one record, so it is copied.
static void pass_on(const Preset *preset, LepidaRecord *swarm) {
  LepidaBuilder *builder = preset->builder;
  for (int i = 0; builder->ok && i < lepida_swarm_schema.count; i++) {
    const LepidaProperty *row = &lepida_swarm_schema.properties[i];
    LepidaValue value = given(preset, i);
    if (value.resource && row->kind == LEPIDA_KIND_GROUP) {
      value = lepida_build_keep(builder,
                                lepida_record_copy((LepidaRecord *)value.resource, builder->error));
    }
    lepida_build_fill(builder, swarm, OPTIONS({row->name, value}));
  }
}

// Whether a target keeps the butterflies together, wherever it goes.
static bool follows_anywhere(const LepidaList *behaviors) {
  bool follows = false;
  for (size_t i = 0; i < lepida_list_count(behaviors); i++) {
    const LepidaRecord *behavior = lepida_list_resource(behaviors, i);
    follows |= lepida_behavior_type(behavior)->kind == LEPIDA_BEHAVIOR_FOLLOW &&
               !lepida_record_has(behavior, LEPIDA_TARGET_RADIUS);
  }
  return follows;
}

static void fill_swarm(const Preset *preset, LepidaRecord *swarm) {
  LepidaBuilder *builder = preset->builder;
  const LepidaValue none = {0};
  const LepidaValue region = lepida_record_has(preset->options, REGION)
                                 ? preset->options->values[REGION]
                                 : new_region(preset);
  const bool has_material = given(preset, LEPIDA_OBJECT_MATERIAL).resource;
  // Another material's picture has no species, so it gets the default plane.
  const bool has_mesh = has_material || given(preset, LEPIDA_OBJECT_MESH).resource;
  const LepidaNamedValue *defaults =
      OPTIONS({"material", has_material ? none : new_material(preset)},
              {"mesh", has_mesh ? none : by_species(preset, mesh_of, NULL)},
              {"space", text(preset, "local")}, // so that the region moves with the node
              {"bursts", new_bursts(preset)}, {"shape", region});
  lepida_build_fill(builder, swarm, defaults);
  pass_on(preset, swarm);
  const LepidaList *behaviors = (LepidaList *)given(preset, LEPIDA_SWARM_BEHAVIORS).resource;
  const bool is_free = !lepida_record_has(preset->options, REGION) && follows_anywhere(behaviors);
  const LepidaValue flight = new_flight(preset, is_free ? none : region);
  lepida_build_fill(builder, swarm,
                    OPTIONS({"behaviors", lepida_build_prepend(builder, flight, behaviors)}));
  LepidaRecord *start = lepida_record_resource(swarm, LEPIDA_SWARM_START);
  const bool has_lifetime = start->values[LEPIDA_START_LIFETIME].is_given;
  const bool has_size = start->values[LEPIDA_START_SIZE].is_given;
  lepida_build_fill(builder, start,
                    OPTIONS({"lifetime", has_lifetime ? none : lepida_value_number(INFINITY)},
                            {"size", has_size ? none : by_species(preset, size_of, NULL)}));
}

static const LepidaList *all_species(LepidaBuilder *builder) {
  size_t count = 0;
  while (lepida_butterfly_species_names[count]) {
    count++;
  }
  LepidaList *list = lepida_build_list(builder, &lepida_list_type, count);
  for (size_t i = 0; builder->ok && i < count; i++) {
    LepidaPresetSpecies *species =
        lepida_species_named(lepida_butterfly_species_names[i], builder->error);
    lepida_value_assign(&list->items[i].value, lepida_build_keep(builder, species));
  }
  return list;
}

LepidaRecord *lepida_butterflies_new(LepidaEngine *engine, const LepidaRecord *options,
                                     LepidaError *error) {
  LepidaBuilder builder = {engine, error, true};
  const LepidaList *species = lepida_record_resource(options, SPECIES);
  const Preset preset = {&builder, options,
                         lepida_list_count(species) > 0 ? species : all_species(&builder)};
  LepidaRecord *swarm = builder.ok ? lepida_record_new(&lepida_swarm_schema, error) : NULL;
  if (lepida_build_keep(&builder, swarm).resource && swarm) {
    fill_swarm(&preset, swarm);
  }
  swarm = builder.ok && lepida_record_check(swarm, error) ? lepida_retain(swarm) : NULL;
  lepida_pool_free(&builder.pool);
  return swarm;
}
