// The methods of a swarm.
#include "particles/behaviors/behavior_outputs.h"
#include "particles/behaviors/behavior_properties.h"
#include "particles/emit/emission.h"
#include "scene/api/attribute_api.h"
#include "scene/api/record_api.h"
#include "types/types.h"

static LepidaSwarm *check_swarm(lua_State *L) {
  lepida_lua_check_reentry(L);
  LepidaSwarm *swarm = lepida_lua_check_resource(L, 1, "particles");
  lepida_lua_anchor_owner(L, 1); // a seek may have put it back into a scene
  return swarm;
}

LepidaSwarm *lepida_lua_check_synced_swarm(lua_State *L) {
  LepidaSwarm *swarm = check_swarm(L);
  LepidaError error;
  lepida_lua_check(L, lepida_swarm_sync(swarm, lepida_lua_workers(L), &error), &error);
  return swarm;
}

static uint64_t check_id(lua_State *L) {
  return (uint64_t)lepida_lua_check_number(L, 2, &lepida_id_property, "a particle's id");
}

static int run(lua_State *L, const char *method, LepidaCommand command) {
  LepidaError error;
  const bool ok = lepida_swarm_command(check_swarm(L), command, lepida_lua_workers(L), &error);
  lepida_lua_check_in(L, method, ok, &error);
  return 0;
}

static int emit(lua_State *L) {
  LepidaSwarm *swarm = check_swarm(L);
  LepidaRecord *options = lepida_lua_push_record(L, &lepida_emit_schema, 2);
  uint64_t first_id;
  LepidaError error;
  const bool ok = lepida_swarm_emit(swarm, options, lepida_lua_workers(L), &first_id, &error);
  lepida_lua_check_in(L, "particles:emit", ok, &error);
  first_id > 0 ? lua_pushinteger(L, (lua_Integer)first_id) : lua_pushnil(L);
  lepida_lua_warn_unread(L, &swarm->record, lepida_record_resource(options, LEPIDA_START_CUSTOM));
  return 1;
}

static int set(lua_State *L) {
  const LepidaSwarm *swarm = check_swarm(L);
  if (!lua_istable(L, 3)) {
    lepida_lua_fail(L, "particles:set: expected an id and a table of fields, not %s",
                    lepida_lua_describe(L, 3));
  }
  const uint64_t id = check_id(L);
  LepidaRecord *options = lepida_lua_push_record(L, &lepida_set_schema, 3);
  run(L, "particles:set", (LepidaCommand){LEPIDA_COMMAND_SET, id, options});
  lepida_lua_warn_unread(L, &swarm->record, lepida_record_resource(options, LEPIDA_START_CUSTOM));
  return 0;
}

static int kill(lua_State *L) {
  check_swarm(L);
  return run(L, "particles:kill", (LepidaCommand){LEPIDA_COMMAND_KILL, check_id(L)});
}

static int clear(lua_State *L) {
  return run(L, "particles:clear", (LepidaCommand){LEPIDA_COMMAND_CLEAR});
}

static int play(lua_State *L) {
  return run(L, "particles:play", (LepidaCommand){LEPIDA_COMMAND_PLAY});
}

static int stop(lua_State *L) {
  return run(L, "particles:stop", (LepidaCommand){LEPIDA_COMMAND_STOP});
}

static int startle(lua_State *L) {
  check_swarm(L);
  LepidaRecord *options = lepida_lua_push_record(L, &lepida_startle_schema, 2);
  return run(L, "particles:startle", (LepidaCommand){LEPIDA_COMMAND_STARTLE, .options = options});
}

static int teleport(lua_State *L) {
  LepidaSwarm *swarm = check_swarm(L);
  if (lepida_swarm_is_teleport_timed(swarm)) {
    LepidaCommand command = {LEPIDA_COMMAND_TELEPORT};
    if (!lua_isnoneornil(L, 2)) {
      const LepidaProperty *row = &lepida_swarm_schema.properties[LEPIDA_NODE_POSITION];
      command.position = lepida_lua_check_value(L, 2, row, "particles: position");
    }
    return run(L, "particles:teleport", command);
  }
  if (!lua_isnoneornil(L, 2)) {
    lepida_lua_assign_field(L, &swarm->record, LEPIDA_NODE_POSITION, 2);
  }
  lepida_swarm_mark_teleported(check_swarm(L)); // the edit handler may have closed it
  return 0;
}

static int get(lua_State *L) {
  const LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  LepidaWorkers *workers = lepida_lua_workers(L);
  size_t row;
  if (!lepida_columns_find(&swarm->columns, check_id(L), &row)) {
    lua_pushnil(L);
    return 1;
  }
  LepidaParticle particle;
  LepidaError error;
  lepida_lua_check(L, lepida_swarm_get(swarm, row, workers, &particle, &error), &error);
  lua_createtable(L, 0, LEPIDA_ATTRIBUTE_COUNT + 4);
  lua_newtable(L);
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    if (particle.custom[slot].kind != LEPIDA_VALUE_NONE) {
      lepida_lua_push_constant(L, &particle.custom[slot]);
      lua_setfield(L, -2, swarm->custom[slot].name->characters);
    }
  }
  lua_setfield(L, -2, "custom");
  for (int i = 0; i < LEPIDA_ATTRIBUTE_COUNT; i++) {
    lepida_lua_push_constant(L, &particle.attributes[i]);
    lua_setfield(L, -2, lepida_attribute_names[i]);
  }
  const LepidaBehaviorOutput *output;
  for (int i = 0; (output = lepida_swarm_output(swarm, i)); i++) {
    const double value = lepida_output_value(output, swarm, row);
    output->choices ? lepida_lua_set_string(L, output->name, output->choices[(int)value])
                    : lepida_lua_set_number(L, output->name, value);
  }
  lepida_lua_set_resource(L, "mesh", particle.mesh);
  lepida_lua_set_resource(L, "texture", particle.texture);
  lepida_lua_set_resource(L, "collider", particle.collider);
  return 1;
}

static int get_all(lua_State *L) {
  const LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  const char *name = lepida_lua_check_text(L, 2, "particles:get_all: the attribute");
  LepidaAttribute attribute;
  LepidaError error;
  lepida_lua_check_in(L, "particles:get_all",
                      lepida_attribute_find_readable(swarm, name, &attribute, &error), &error);
  const size_t length = lepida_swarm_count(swarm) * (size_t)attribute.width;
  double *numbers = lua_newuserdatauv(L, length * sizeof *numbers, 0);
  const bool ok = lepida_swarm_get_all(swarm, &attribute, lepida_lua_workers(L), numbers, &error);
  lepida_lua_check(L, ok, &error);
  lua_createtable(L, (int)length, 0);
  const char *const *choices = attribute.output ? attribute.output->choices : NULL;
  for (size_t i = 0; i < length; i++) {
    choices ? (void)lua_pushstring(L, choices[(int)numbers[i]]) : lua_pushnumber(L, numbers[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// A table at index 3 is a list of numbers, unless it has the length of a single vector or colour.
static bool is_number_list(lua_State *L, LepidaKind kind) {
  const size_t length = lua_rawlen(L, 3);
  const bool is_one_value = kind == LEPIDA_KIND_COLOR ? length == 3 || length == 4
                                                      : kind == LEPIDA_KIND_VECTOR && length == 3;
  return lua_istable(L, 3) && !is_one_value;
}

static const LepidaAttributeArray *push_array(lua_State *L, const LepidaSwarm *swarm,
                                              const LepidaAttribute *attribute) {
  const size_t length = lua_rawlen(L, 3);
  LepidaError error;
  LepidaAttributeArray *array = LEPIDA_PUSH_NEW(
      L, "particles:set_all", lepida_swarm_new_array(swarm, attribute, length, &error), &error);
  for (size_t i = 0; i < length; i++) {
    if (lua_rawgeti(L, 3, (lua_Integer)i + 1) != LUA_TNUMBER) {
      lepida_lua_fail(L, "particles:set_all: item %zu of the list must be a number, not %s", i + 1,
                      lepida_lua_describe(L, -1));
    }
    array->components[i] = lepida_lua_to_number(L, -1);
    lua_pop(L, 1);
  }
  return array;
}

static int set_all(lua_State *L) {
  static const char method[] = "particles:set_all";
  LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  const char *name = lepida_lua_check_text(L, 2, "particles:set_all: the attribute");
  LepidaAttribute attribute;
  LepidaError error;
  lepida_lua_check_in(L, method, lepida_attribute_find_writable(name, &attribute, &error), &error);
  if (lua_isnoneornil(L, 3)) {
    lepida_lua_fail(L, "%s: expected a list of numbers, or one value for all", method);
  }
  const LepidaAttributeArray *array = NULL;
  LepidaValue value = {0};
  if (is_number_list(L, attribute.property->kind)) {
    array = push_array(L, swarm, &attribute);
  } else if (!lepida_lua_read(L, 3, attribute.property, &value, &error)) {
    lepida_lua_fail(L, "%s: %s%s", method, name, error.message);
  }
  LepidaWorkers *workers = lepida_lua_workers(L);
  const bool ok = lepida_swarm_set_all(swarm, &attribute, array, value, workers, &error);
  lepida_lua_check_in(L, method, ok, &error);
  if (attribute.custom && (!array || array->count > 0) &&
      !lepida_node_reads_custom(&swarm->record, attribute.custom, &error)) {
    lepida_lua_warn(L, error.message);
  }
  return 0;
}

static int ids(lua_State *L) {
  const LepidaSwarm *swarm = lepida_lua_check_synced_swarm(L);
  lua_createtable(L, (int)lepida_swarm_count(swarm), 0);
  lua_Integer listed = 0;
  for (size_t row = 0; row < swarm->columns.rows; row++) {
    if (lepida_columns_alive(&swarm->columns, row)) {
      lua_pushinteger(L, (lua_Integer)swarm->columns.id[row]);
      lua_rawseti(L, -2, ++listed);
    }
  }
  return 1;
}

static int count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)lepida_swarm_count(lepida_lua_check_synced_swarm(L)));
  return 1;
}

static int born(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)lepida_lua_check_synced_swarm(L)->spawned.born);
  return 1;
}

static int playing(lua_State *L) {
  lua_pushboolean(L, !lepida_emission_is_over(lepida_lua_check_synced_swarm(L)));
  return 1;
}

// A swarm loses its particles when its scene is freed, so its handle keeps the scene alive.
static const void *scene_of(const LepidaResource *swarm) {
  return ((const LepidaSwarm *)swarm)->scene;
}

void lepida_lua_open_particles(lua_State *L) {
  static const luaL_Reg methods[] = {{"emit", emit},
                                     {"get", get},
                                     {"set", set},
                                     {"get_all", get_all},
                                     {"set_all", set_all},
                                     {"kill", kill},
                                     {"clear", clear},
                                     {"ids", ids},
                                     {"within", lepida_lua_particles_within},
                                     {"nearest", lepida_lua_particles_nearest},
                                     {"pick", lepida_lua_particles_pick},
                                     {"play", play},
                                     {"stop", stop},
                                     {"startle", startle},
                                     {"teleport", teleport},
                                     {"on_events", lepida_lua_particles_on_events},
                                     {0}};
  static const luaL_Reg getters[] = {{"count", count}, {"born", born}, {"playing", playing}, {0}};
  static const LepidaClass class = {"particles", methods, getters, .owner = scene_of};
  lepida_lua_register_class(L, &class);
  lepida_lua_list_schema(L, &lepida_emit_schema);
  lepida_lua_list_schema(L, &lepida_set_schema);
  lepida_lua_list_schema(L, &lepida_startle_schema);
}
