// The methods of a swarm.
#include "particles.h"

#include "handle.h"
#include "module.h"
#include "options.h"
#include "particles/commands.h"
#include "particles/custom.h"
#include "particles/pose.h"
#include "record.h"
#include "scene/figure.h"
#include "scene/timeline.h"
#include "tables.h"
#include "vector.h"

// A swarm outside any scene has no particles.
static LepidaSwarm *check_settled(lua_State *L) {
  LepidaWorkers *workers = lepida_lua_workers(L);
  LepidaSwarm *swarm = lepida_lua_check_resource(L, 1, "particles");
  LepidaError error;
  lepida_lua_check(L, !swarm->scene || lepida_scene_settle(swarm->scene, workers, &error), &error);
  return swarm;
}

static bool in_callback(const LepidaSwarm *swarm) {
  return swarm->scene && ((const LepidaScene *)swarm->scene)->in_callback;
}

static uint64_t check_id(lua_State *L, int index) {
  static const LepidaProperty id = {LEPIDA_IS_OPTIONAL_NUMBER(0, 0x1p53), .flags = LEPIDA_WHOLE};
  return (uint64_t)lepida_lua_check_value(L, index, &id, "a particle's id").lanes[0];
}

bool lepida_lua_check_particle(lua_State *L, int index, const LepidaSwarm *swarm, size_t *row) {
  return lepida_columns_find(&swarm->columns, check_id(L, index), row);
}

static int emit(lua_State *L) {
  LepidaSwarm *swarm = lepida_lua_check_resource(L, 1, "particles");
  LepidaRecord *options = lepida_lua_push_record(L, &lepida_emit_schema, 2);
  // An edit at time 0 makes a swarm start again and replay its journal. That can wait for a
  // reader, or a script that edits between its emits would take quadratic time.
  const LepidaScene *scene = swarm->scene;
  if (!lepida_swarm_can_emit_at_once(swarm) || scene->time > 0 || scene->has_called_back) {
    check_settled(L);
  }
  if (!swarm->started) {
    lepida_lua_fail(L, "particles:emit: add the swarm to a scene first");
  }
  const uint64_t first = swarm->born + 1;
  LepidaError error;
  lepida_lua_check_in(
      L, "particles:emit",
      lepida_swarm_emit(swarm, options, in_callback(swarm), lepida_lua_workers(L), &error), &error);
  lepida_scene_touch(swarm->scene);
  swarm->born >= first ? lua_pushinteger(L, (lua_Integer)first) : lua_pushnil(L);
  lepida_lua_warn_of_unread(L, &swarm->record,
                            lepida_record_resource(options, LEPIDA_TRAIT_CUSTOM));
  return 1;
}

static int set(lua_State *L) {
  LepidaSwarm *swarm = check_settled(L);
  char given[64];
  if (!lua_istable(L, 3)) {
    lepida_lua_fail(L, "particles:set: expected an id and a table of fields, not %s",
                    lepida_lua_describe(L, 3, given));
  }
  const uint64_t id = check_id(L, 2);
  LepidaRecord *options = lepida_lua_push_record(L, &lepida_set_schema, 3);
  LepidaError error;
  lepida_lua_check_in(
      L, "particles:set",
      lepida_swarm_set(swarm, id, options, in_callback(swarm), lepida_lua_workers(L), &error),
      &error);
  lepida_scene_touch(swarm->scene);
  lepida_lua_warn_of_unread(L, &swarm->record,
                            lepida_record_resource(options, LEPIDA_TRAIT_CUSTOM));
  return 0;
}

static int kill(lua_State *L) {
  LepidaSwarm *swarm = check_settled(L);
  LepidaError error;
  lepida_lua_check(L, lepida_swarm_kill(swarm, check_id(L, 2), in_callback(swarm), &error), &error);
  if (swarm->scene) {
    lepida_scene_touch(swarm->scene);
  }
  return 0;
}

static void push_custom(lua_State *L, const LepidaSwarm *swarm, size_t row) {
  lua_newtable(L);
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    const LepidaCustomSlot *custom = &swarm->custom[slot];
    const LepidaBlock rows = {.first = row, .count = 1};
    float lanes[4] = {NAN};
    for (int lane = 0; lane < custom->form.width; lane++) {
      lepida_custom_read_lane(swarm, slot, lane, rows, NAN, &lanes[lane], 1);
    }
    if (!isnan(lanes[0])) {
      lepida_lua_push_floats(L, custom->form.kind, lanes, custom->form.width);
      lua_setfield(L, -2, custom->name->characters);
    }
  }
}

static void set_vec3(lua_State *L, const char *name, vec3s vector) {
  lepida_lua_push_vec3(L, vector);
  lua_setfield(L, -2, name);
}

static int get(lua_State *L) {
  const LepidaSwarm *swarm = check_settled(L);
  size_t row;
  if (!lepida_lua_check_particle(L, 2, swarm, &row)) {
    lua_pushnil(L);
    return 1;
  }
  LepidaLens lens = {0};
  if (lepida_record_integer(&swarm->record, LEPIDA_SWARM_ALIGN) == LEPIDA_ALIGN_CAMERA) {
    LepidaError error;
    lepida_lua_check(L, lepida_scene_lens(swarm->scene, 1, lepida_lua_workers(L), &lens, &error),
                     &error);
  }
  const LepidaParticle particle = lepida_swarm_particle(swarm, row, &lens);
  lua_createtable(L, 0, 9);
  push_custom(L, swarm, row);
  lua_setfield(L, -2, "custom");
  set_vec3(L, "position", particle.position);
  set_vec3(L, "velocity", particle.velocity);
  set_vec3(L, "forward", particle.forward);
  set_vec3(L, "up", particle.up);
  lepida_lua_set_number(L, "age", particle.age);
  lepida_lua_set_number(L, "lifetime", particle.lifetime);
  lepida_lua_set_number(L, "size", particle.size);
  lepida_lua_push_floats(L, LEPIDA_VALUE_COLOR, particle.color.raw, 4);
  lua_setfield(L, -2, "color");
  return 1;
}

static int ids(lua_State *L) {
  const LepidaSwarm *swarm = check_settled(L);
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
  lua_pushinteger(L, (lua_Integer)lepida_swarm_count(check_settled(L)));
  return 1;
}

static int born(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)check_settled(L)->born);
  return 1;
}

static const luaL_Reg methods[] = {
    {"emit", emit}, {"get", get}, {"set", set}, {"kill", kill}, {"ids", ids}, {NULL, NULL},
};

static const luaL_Reg readings[] = {{"count", count}, {"born", born}, {NULL, NULL}};

const LepidaClass lepida_particles_class = {"particles", methods, readings, NULL};
