#include "runtime/constants.h"

#include "properties/value_api.h"

static bool read_numbers(lua_State *L, int index, LepidaValue *value) {
  const lua_Unsigned width = lua_rawlen(L, index);
  bool ok = width >= 2 && width <= 4 && lepida_lua_is_list(L, index);
  *value = (LepidaValue){LEPIDA_VALUE_VECTOR, (int)width, {1, 1, 1, 1}, NULL};
  for (int component = 0; ok && component < value->width; component++) {
    ok = lua_rawgeti(L, index, component + 1) == LUA_TNUMBER;
    value->components[component] = lepida_lua_to_number(L, -1);
    lua_pop(L, 1);
  }
  return ok;
}

const LepidaValue *lepida_lua_to_vector(lua_State *L, int index) {
  const LepidaValue *vector = luaL_testudata(L, index, LEPIDA_LUA_VECTOR);
  return vector ? vector : luaL_testudata(L, index, LEPIDA_LUA_COLOR);
}

bool lepida_lua_to_constant(lua_State *L, int index, LepidaValue *value) {
  switch (lua_type(L, index)) {
  case LUA_TBOOLEAN:
    *value = lepida_value_number(lua_toboolean(L, index));
    value->kind = LEPIDA_VALUE_BOOLEAN;
    return true;
  case LUA_TNUMBER:
    *value = lepida_value_number(lepida_lua_to_number(L, index));
    return true;
  case LUA_TSTRING:
    return lepida_color_parse(lua_tostring(L, index), lua_rawlen(L, index), value);
  case LUA_TTABLE:
    return read_numbers(L, lua_absindex(L, index), value);
  default: {
    const LepidaValue *held = lepida_lua_to_vector(L, index);
    *value = held ? *held : (LepidaValue){0};
    return held != NULL;
  }
  }
}

void lepida_lua_push_constant(lua_State *L, const LepidaValue *value) {
  if (value->kind == LEPIDA_VALUE_NONE) {
    lua_pushnil(L);
  } else if (value->kind == LEPIDA_VALUE_BOOLEAN) {
    lua_pushboolean(L, value->components[0] != 0);
  } else if (value->kind == LEPIDA_VALUE_NUMBER) {
    lua_pushnumber(L, value->components[0]);
  } else {
    const LepidaValue copy = *value;
    *(LepidaValue *)lua_newuserdatauv(L, sizeof copy, 0) = copy;
    luaL_setmetatable(L, copy.kind == LEPIDA_VALUE_COLOR ? LEPIDA_LUA_COLOR : LEPIDA_LUA_VECTOR);
  }
}

void lepida_lua_push_floats(lua_State *L, LepidaValueKind kind, const float *components,
                            int width) {
  LepidaValue value = {.kind = kind, .width = width};
  for (int component = 0; component < 4; component++) {
    value.components[component] = component < width ? components[component] : 1;
  }
  lepida_lua_push_constant(L, &value);
}
