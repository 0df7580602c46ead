// lepida.curve and lepida.gradient
#include "properties/value_api.h"
#include "types/types.h"

static const LepidaValueArguments *const arguments = &lepida_value_arguments;

// Returns the row's field of the table at `index`, or else its default.
static LepidaValue read_option(lua_State *L, int index, const LepidaProperty *row,
                               const char *owner) {
  const int top = lua_gettop(L);
  LepidaValue value = row->initial;
  if (lua_istable(L, index) && lepida_lua_push_raw(L, index, row->name) != LUA_TNIL) {
    value = lepida_lua_check_value(L, top + 1, row, lua_pushfstring(L, "%s: %s", owner, row->name));
  }
  lua_settop(L, top);
  return value;
}

static void read_modes(lua_State *L, int index, LepidaCurve *curve) {
  const LepidaProperty *interpolation = lepida_curve_interpolation_property(curve);
  const char *name = curve->resource.type->name;
  curve->interpolation = (int)read_option(L, index, interpolation, name).components[0];
  curve->wrap = (LepidaWrap)read_option(L, index, &arguments->wrap, name).components[0];
}

static void read_key(lua_State *L, LepidaCurve *curve, size_t index) {
  static const char *const slopes[] = {"in_slope", "out_slope", NULL};
  const int table = lua_gettop(L) + 1;
  const bool is_gradient = curve->resource.type == &lepida_gradient_type;
  const LepidaProperty *value = lepida_curve_value_property(curve);
  lua_rawgeti(L, 1, (lua_Integer)index + 1);
  const char *name = lua_pushfstring(L, "%s: key %d", curve->resource.type->name, (int)index + 1);
  if (!lua_istable(L, table) || lua_rawlen(L, table) != 2) {
    lepida_lua_fail(L, "%s must be { time, %s }", name, is_gradient ? "colour" : "value");
  }
  lepida_lua_check_keys(L, table, name, slopes, true);
  LepidaCurveKey *key = &curve->keys[index];
  lua_rawgeti(L, table, 1);
  key->time = lepida_lua_check_number(L, -1, &arguments->key_time, name);
  lua_rawgeti(L, table, 2);
  key->value = lepida_lua_check_value(L, -1, value, name);
  key->in_slope = read_option(L, table, &arguments->in_slope, name);
  key->out_slope = read_option(L, table, &arguments->out_slope, name);
  lua_settop(L, table - 1);
}

static int from_keys(lua_State *L, const LepidaType *type) {
  static const char *const options[] = {"interpolation", "wrap", NULL};
  lepida_lua_check_keys(L, 1, type->name, options, true);
  if (lua_gettop(L) > 1) {
    lepida_lua_fail(L, "%s: the keys and the options all go in one table", type->name);
  }
  LepidaError error;
  LepidaCurve *curve =
      LEPIDA_PUSH_NEW(L, type->name, lepida_curve_new(type, lua_rawlen(L, 1), &error), &error);
  read_modes(L, 1, curve);
  for (size_t i = 0; i < curve->count; i++) {
    read_key(L, curve, i);
  }
  lepida_lua_check_in(L, type->name, lepida_curve_finish(curve, &error), &error);
  return 1;
}

static int from_function(lua_State *L) {
  static const char *const options[] = {"from", "to", "samples", "interpolation", "wrap", NULL};
  lua_settop(L, 2);
  if (!lua_isnil(L, 2)) {
    lepida_lua_check_keys(L, 2, "curve", options, false);
  }
  const double from = read_option(L, 2, &arguments->from, "curve").components[0];
  const double to = read_option(L, 2, &arguments->to, "curve").components[0];
  const size_t count = (size_t)read_option(L, 2, &arguments->samples, "curve").components[0];
  LepidaError error;
  LepidaCurve *curve =
      LEPIDA_PUSH_NEW(L, "curve", lepida_curve_new_sampled(from, to, count, &error), &error);
  read_modes(L, 2, curve);
  for (LepidaCurveKey *key = curve->keys; key < curve->keys + count; key++) {
    lua_pushvalue(L, 1);
    lua_pushnumber(L, key->time);
    lua_call(L, 1, 1);
    const char *name = lua_pushfstring(L, "curve: the function's value at %f", key->time);
    key->value = lepida_lua_check_value(L, -2, &arguments->curve_value, name);
    lua_settop(L, 3);
  }
  lepida_lua_check_in(L, "curve", lepida_curve_finish_sampled(curve, &error), &error);
  return 1;
}

static int new_curve(lua_State *L) {
  return lua_isfunction(L, 1) ? from_function(L) : from_keys(L, &lepida_curve_type);
}

static int new_gradient(lua_State *L) {
  return from_keys(L, &lepida_gradient_type);
}

static const LepidaCurve *check_curve(lua_State *L) {
  return lepida_lua_check_resource(L, 1, "curve");
}

static int evaluate(lua_State *L) {
  const LepidaCurve *curve = check_curve(L);
  const double time = lepida_lua_check_number(L, 2, &arguments->key_time, "the time");
  LepidaValue value = curve->keys[0].value;
  lepida_curve_evaluate(curve, time, value.components);
  lepida_lua_push_constant(L, &value);
  return 1;
}

// Returns the keys in the form that the constructor takes, without the automatic slopes.
static int keys(lua_State *L) {
  const LepidaCurve *curve = check_curve(L);
  lua_createtable(L, (int)curve->count, 0);
  for (size_t i = 0; i < curve->count; i++) {
    const LepidaCurveKey *key = &curve->keys[i];
    lua_createtable(L, 2, 0);
    lua_pushnumber(L, key->time);
    lua_rawseti(L, -2, 1);
    lepida_lua_push_constant(L, &key->value);
    lua_rawseti(L, -2, 2);
    lepida_lua_push_constant(L, &key->in_slope);
    lua_setfield(L, -2, "in_slope");
    lepida_lua_push_constant(L, &key->out_slope);
    lua_setfield(L, -2, "out_slope");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int interpolation_name(lua_State *L) {
  lua_pushstring(L, lepida_interpolation_names[check_curve(L)->interpolation]);
  return 1;
}

static int wrap_name(lua_State *L) {
  lua_pushstring(L, lepida_wrap_names[check_curve(L)->wrap]);
  return 1;
}

void lepida_lua_open_curves(lua_State *L) {
  static const luaL_Reg getters[] = {
      {"keys", keys}, {"interpolation", interpolation_name}, {"wrap", wrap_name}, {0}};
  static const LepidaClass class = {"curve", .getters = getters, .call = evaluate};
  static const luaL_Reg functions[] = {{"curve", new_curve}, {"gradient", new_gradient}, {0}};
  lepida_lua_register_class(L, &class);
  lepida_lua_export_functions(L, functions);
}
