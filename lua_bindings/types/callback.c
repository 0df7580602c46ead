// A callback nearly always refers to its own scene, so holding it in the registry would keep that
// scene alive for ever. Instead the user value of the scene's handle is a table from callback
// handles to Lua functions, where the collector can see the cycle.
#include "particles/behaviors/perch_events.h"
#include "scene/api/scene_api.h"
#include "types/types.h"

static void set_vec3(lua_State *L, const char *name, vec3s vector) {
  lepida_lua_push_vec3(L, vector);
  lua_setfield(L, -2, name);
}

static void push_event(lua_State *L, const LepidaSwarm *swarm, LepidaEvent event) {
  lua_createtable(L, 0, event.collider ? 10 : 7);
  lepida_lua_set_string(L, "kind", lepida_event_names[event.kind]);
  lepida_lua_set_integer(L, "id", event.id);
  lepida_lua_set_number(L, "time", event.time);
  lepida_lua_set_number(L, "size", event.size);
  set_vec3(L, "position", event.position);
  set_vec3(L, "velocity", event.velocity);
  lepida_lua_push_floats(L, LEPIDA_VALUE_COLOR, event.color.raw, 4);
  lua_setfield(L, -2, "color");
  if (event.perch) {
    set_vec3(L, "normal", event.normal);
    lepida_lua_set_resource(L, "perch", lepida_event_perch(swarm, &event));
  }
  if (event.collider) {
    set_vec3(L, "normal", event.normal);
    set_vec3(L, "rebound", event.rebound);
    lepida_lua_set_resource(L, "collider", lepida_event_collider(swarm, &event));
  }
}

static void push_events(lua_State *L, const LepidaTrigger *trigger) {
  const LepidaEvents *events = &trigger->swarm->events;
  lua_Integer count = 0;
  lua_createtable(L, (int)lepida_events_count(events, trigger->event_kinds), 0);
  for (size_t i = 0; i < events->count; i++) {
    if (trigger->event_kinds >> events->items[i].kind & 1) {
      push_event(L, trigger->swarm, events->items[i]);
      lua_rawseti(L, -2, ++count);
    }
  }
}

// Takes the callback, the time and dt. An event listener gets the events and the time instead.
static int call_unprotected(lua_State *L) {
  const LepidaCallback *callback = lua_touserdata(L, 1);
  lepida_lua_push_resource(L, callback->scene);
  if (lua_getiuservalue(L, -1, 1) != LUA_TTABLE) {
    return 0; // the scene is being collected
  }
  lepida_lua_push_resource(L, callback);
  if (lua_rawget(L, -2) == LUA_TFUNCTION) {
    const bool is_listener = callback->trigger.kind == LEPIDA_TRIGGER_EVENTS;
    is_listener ? push_events(L, &callback->trigger) : lua_pushvalue(L, 2);
    lua_pushvalue(L, is_listener ? 2 : 3);
    lua_call(L, 2, 0);
  }
  return 0;
}

// This runs in the middle of a seek, so it must not raise.
static bool call(const LepidaCallback *callback, double time, double dt, LepidaError *error) {
  lua_State *L = ((const LepidaLuaState *)callback->engine)->thread;
  if (!lua_checkstack(L, LUA_MINSTACK)) {
    return lepida_fail(error, "the Lua stack is full");
  }
  lua_pushcfunction(L, call_unprotected);
  lua_pushlightuserdata(L, (void *)callback);
  lua_pushnumber(L, time);
  lua_pushnumber(L, dt);
  return lepida_lua_pcall(L, 3, 0, error);
}

// Drops the functions of the callbacks that only their own handle still refers to, and returns the
// number of entries that are left.
static lua_Integer prune_functions(lua_State *L, int functions) {
  lua_Integer kept = 0;
  for (lua_pushnil(L); lua_next(L, functions); lua_pop(L, 1)) {
    const LepidaHandle *handle = lepida_lua_to_handle(L, -2);
    if (handle && (!handle->resource || handle->resource->references == 1)) {
      lua_pushvalue(L, -2);
      lua_pushnil(L);
      lua_rawset(L, functions);
    } else {
      kept++;
    }
  }
  return kept;
}

// Item 1 of the table counts down the additions until it is pruned again. The more it has kept, the
// longer that is, which amortises the cost.
static void count_addition(lua_State *L, int functions) {
  lua_rawgeti(L, functions, 1);
  const lua_Integer left = lua_tointeger(L, -1);
  lua_pop(L, 1);
  lua_pushinteger(L, left > 0 ? left - 1 : 8 + prune_functions(L, functions));
  lua_rawseti(L, functions, 1);
}

// Adds the Lua function at index `function`, and returns the callback's handle.
static int add(lua_State *L, const char *method, LepidaScene *scene, LepidaTrigger trigger,
               int function) {
  LepidaEngine *engine = lepida_lua_engine(L);
  if (!lua_isfunction(L, function)) {
    lepida_lua_fail(L, "%s: the callback must be a function, not %s", method,
                    lepida_lua_describe(L, function));
  }
  LepidaError error;
  LepidaCallback *callback =
      LEPIDA_PUSH_NEW(L, method, lepida_callback_new(engine, scene, trigger, call, &error), &error);
  const int handle = lua_gettop(L);
  lepida_lua_push_resource(L, scene);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, handle, 1);
  if (lua_getiuservalue(L, handle + 1, 1) != LUA_TTABLE) {
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, handle + 1, 1);
  }
  count_addition(L, lua_gettop(L));
  lua_pushvalue(L, handle);
  lua_pushvalue(L, function);
  lua_rawset(L, -3);
  lepida_lua_check(L, lepida_callback_add(callback, &error), &error);
  lua_settop(L, handle);
  return 1;
}

int lepida_lua_scene_at(lua_State *L) {
  LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  const double time = lepida_lua_check_number(L, 2, &lepida_time_property, "scene:at: the time");
  return add(L, "scene:at", scene, (LepidaTrigger){LEPIDA_TRIGGER_TIME, lepida_ticks(time)}, 3);
}

int lepida_lua_scene_on_step(lua_State *L) {
  LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  return add(L, "scene:on_step", scene, (LepidaTrigger){LEPIDA_TRIGGER_STEP}, 2);
}

int lepida_lua_particles_on_events(lua_State *L) {
  lepida_lua_check_reentry(L);
  LepidaSwarm *swarm = lepida_lua_check_resource(L, 1, "particles");
  LepidaTrigger trigger = {LEPIDA_TRIGGER_EVENTS, 0, swarm, LEPIDA_DEFAULT_EVENT_KINDS};
  const bool has_kind = lua_gettop(L) > 2 || lua_isstring(L, 2);
  if (has_kind) {
    trigger.event_kinds = 1U << (int)lepida_lua_check_number(L, 2, &lepida_event_kind_property,
                                                             "particles:on_events: the kind");
  }
  lepida_lua_anchor_owner(L, 1);
  return add(L, "particles:on_events", swarm->scene, trigger, has_kind ? 3 : 2);
}

static int cancel(lua_State *L) {
  lepida_lua_check_reentry(L);
  const LepidaCallback *callback = lepida_lua_check_resource(L, 1, "cue");
  lua_getiuservalue(L, 1, 1);
  if (lepida_lua_to_handle(L, -1)->resource) { // the scene is still open
    lepida_callback_cancel(callback);
  }
  return 0;
}

// Closing only cancels: the handle is the key to the function, which seeking back may need.
void lepida_lua_open_callbacks(lua_State *L) {
  static const luaL_Reg methods[] = {{"cancel", cancel}, {0}};
  static const LepidaClass class = {"cue", methods, .close = cancel};
  lepida_lua_register_class(L, &class);
  lepida_lua_prepare_function(L, call_unprotected);
}
