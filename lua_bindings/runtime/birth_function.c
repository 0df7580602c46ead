// A birth function often refers to its own swarm or scene, so holding it in the registry would keep
// them alive for ever. The registry holds only a token for it, and finds the function in a weak
// table. What keeps the function alive is an anchor table, in which the token is a weak key: that
// of each handle that leads to its swarm, or else the registry's own.
#include "runtime/birth_function.h"

#include "particles/swarm_schema.h"
#include "properties/references.h"

#define FUNCTIONS "lepida.birth_functions"
#define ANCHORS "lepida.birth_function_anchors"

typedef struct BirthFunction {
  LepidaBirthFunction function;
  lua_State *thread;
  LepidaLuaState *state;
  int token; // a reference in the registry
} BirthFunction;

static void destroy(LepidaResource *resource) {
  const BirthFunction *self = (BirthFunction *)resource;
  self->state->birth_function_count--;
  luaL_unref(self->thread, LUA_REGISTRYINDEX, self->token);
}

static const LepidaType type = {
    .name = "function", .family = LEPIDA_FUNCTION_FAMILY, .destroy = destroy};

// Takes the same arguments as math.random.
static int random_number(lua_State *L) {
  LepidaLuaState *state = lepida_lua_state(L);
  const double fraction = lepida_random(state->birth_key, state->birth_draws++);
  if (lua_gettop(L) == 0) {
    lua_pushnumber(L, fraction);
    return 1;
  }
  const lua_Integer low = lua_gettop(L) > 1 ? luaL_checkinteger(L, 1) : 1;
  const lua_Integer high = luaL_checkinteger(L, lua_gettop(L) > 1 ? 2 : 1);
  luaL_argcheck(L, low <= high, lua_gettop(L), "interval is empty");
  const double span = (double)((lua_Unsigned)high - (lua_Unsigned)low) + 1;
  lua_pushinteger(L, (lua_Integer)((lua_Unsigned)low + (lua_Unsigned)(fraction * span)));
  return 1;
}

// This runs in the middle of a step, so it must not raise.
static bool call(const LepidaBirthFunction *function, uint64_t id, LepidaKey key,
                 LepidaValue *result, LepidaError *error) {
  LepidaLuaState *state = ((const BirthFunction *)function)->state;
  lua_State *L = state->thread;
  if (!lua_checkstack(L, LUA_MINSTACK)) {
    return lepida_fail(error, "the Lua stack is full");
  }
  lepida_lua_push_birth_function(L, function);
  if (lua_isnil(L, -1)) {
    lua_pop(L, 1);
    return lepida_fail(error, "it was collected with the swarm's last scene; assign it again");
  }
  state->birth_key = key;
  state->birth_draws = 0;
  state->engine.in_birth_function = true;
  lua_pushinteger(L, (lua_Integer)id);
  lua_pushcfunction(L, random_number);
  bool ok = lepida_lua_pcall(L, 2, 1, error);
  state->engine.in_birth_function = false;
  if (!ok) {
    return false;
  }
  if (!lepida_lua_to_constant(L, -1, result)) {
    ok = lepida_fail(error, "it returned %s, not a number, a vector or a colour",
                     lepida_lua_describe(L, -1));
  }
  lua_pop(L, 1);
  return ok;
}

static void push_weak_table(lua_State *L, const char *mode) {
  lua_newtable(L);
  lua_createtable(L, 0, 1);
  lepida_lua_set_string(L, "__mode", mode);
  lua_setmetatable(L, -2);
}

static void push_registry_table(lua_State *L, const char *name, const char *mode) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, name) == LUA_TNIL) {
    lua_pop(L, 1);
    push_weak_table(L, mode);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
  }
}

// Pops a table, in which it maps the token to the function at an index, or to nil for index 0.
static void pop_and_map(lua_State *L, int token, int function) {
  lua_pushvalue(L, token);
  function ? lua_pushvalue(L, function) : lua_pushnil(L);
  lua_rawset(L, -3);
  lua_pop(L, 1);
}

// The same for the anchor table of the handle at an index, if that is not nil.
static void map_in_handle(lua_State *L, int handle, int token, int function) {
  if (lua_isnil(L, handle)) {
    return;
  }
  if (lua_getiuservalue(L, handle, LEPIDA_HANDLE_ANCHORS) == LUA_TNIL) {
    lua_pop(L, 1);
    push_weak_table(L, "k");
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, handle, LEPIDA_HANDLE_ANCHORS);
  }
  pop_and_map(L, token, function);
}

static void on_new_handle(lua_State *L, const LepidaRecord *record) {
  lepida_lua_anchor_birth_functions(L, record, NULL, LEPIDA_ANCHOR_FETCHED);
}

const LepidaBirthFunction *lepida_lua_wrap_birth_function(lua_State *L, int index) {
  LepidaError error;
  index = lua_absindex(L, index);
  lua_State *thread = lepida_lua_lasting_thread(L);
  lepida_lua_prepare_function(L, random_number);
  lua_Debug source;
  lua_pushvalue(L, index);
  lua_getinfo(L, ">S", &source);
  const uint64_t line = (uint64_t)source.linedefined;
  lepida_lua_push_empty_handle(L);
  BirthFunction *self = lepida_resource_new(&type, sizeof *self, &error);
  lepida_lua_check(L, self, &error);
  *self = (BirthFunction){
      {self->function.resource, call, line}, thread, lepida_lua_state(L), LUA_NOREF};
  self->state->birth_function_count++;
  self->state->on_new_handle = on_new_handle;
  lepida_lua_adopt(L, self, &error);
  lua_newtable(L);
  const int token = lua_gettop(L);
  push_registry_table(L, FUNCTIONS, "kv");
  pop_and_map(L, token, index);
  push_registry_table(L, ANCHORS, "k");
  pop_and_map(L, token, index);
  self->token = luaL_ref(L, LUA_REGISTRYINDEX);
  return &self->function;
}

// This allocates nothing.
void lepida_lua_push_birth_function(lua_State *L, const LepidaBirthFunction *function) {
  lua_getfield(L, LUA_REGISTRYINDEX, FUNCTIONS);
  lua_rawgeti(L, LUA_REGISTRYINDEX, ((const BirthFunction *)function)->token);
  lua_rawget(L, -2);
  lua_remove(L, -2);
}

// Where a function that a walk has found is.
enum { IN_ROOT, IN_SCENE, ELSEWHERE };
enum { TOKEN, FUNCTION, PLACE, SLOTS_PER_FUNCTION };

typedef struct Search {
  lua_State *L;
  const LepidaRecord *root;
} Search;

// A walk cannot be left early, so this does nothing that could raise or run a __gc function.
static bool push_functions_of(void *context, const LepidaRecord *record) {
  const Search *search = context;
  const LepidaSwarm *swarm = lepida_as_swarm(record);
  const LepidaList *custom = swarm ? lepida_swarm_option(swarm, LEPIDA_OBJECT_CUSTOM) : NULL;
  for (size_t i = 0; i < lepida_list_count(custom); i++) {
    const LepidaBirthFunction *function = lepida_value_function(&custom->items[i].value);
    if (!function) {
      continue;
    }
    if (!lua_checkstack(search->L, SLOTS_PER_FUNCTION + LUA_MINSTACK)) {
      return false;
    }
    lua_rawgeti(search->L, LUA_REGISTRYINDEX, ((const BirthFunction *)function)->token);
    lepida_lua_push_birth_function(search->L, function);
    lua_pushinteger(search->L, record == search->root ? IN_ROOT
                               : swarm->scene         ? IN_SCENE
                                                      : ELSEWHERE);
  }
  return true;
}

void lepida_lua_anchor_birth_functions(lua_State *L, const LepidaRecord *record,
                                       const LepidaScene *scene, LepidaAnchorReason reason) {
  if (lepida_lua_state(L)->birth_function_count == 0) {
    return;
  }
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lepida_lua_push_open_handle(L, record);
  lepida_lua_push_open_handle(L, scene);
  const int handle = lua_gettop(L) - 1;
  const bool is_alone = !lua_isnil(L, handle) && record->resource.references == 1;
  const bool leaves_scene = reason == LEPIDA_ANCHOR_REMOVED;
  const bool is_anchored = is_alone || (!lua_isnil(L, handle + 1) && !leaves_scene);
  if (!lepida_record_walk(record, push_functions_of, &(Search){L, record})) {
    lepida_lua_fail(L, "not enough memory");
  }
  for (int slots = handle + 2; slots < lua_gettop(L); slots += SLOTS_PER_FUNCTION) {
    const lua_Integer place = lua_tointeger(L, slots + PLACE);
    const int function = slots + FUNCTION;
    map_in_handle(L, handle, slots + TOKEN, function);
    map_in_handle(L, handle + 1, slots + TOKEN,
                  leaves_scene && is_alone && place == IN_ROOT ? 0 : function);
    // The registry's anchor is needed while something unknown may hold the swarm.
    if (is_anchored ? place == IN_ROOT : reason == LEPIDA_ANCHOR_EDITED && place != IN_SCENE) {
      push_registry_table(L, ANCHORS, "k");
      pop_and_map(L, slots + TOKEN, is_anchored ? 0 : function);
    }
  }
  lua_settop(L, handle - 1);
}
