// Immutable vectors and colours: their constructors, fields and arithmetic.
#include "types/types.h"

static const LepidaValue *check_vector(lua_State *L) {
  const LepidaValue *value = lepida_lua_to_vector(L, 1);
  if (!value) {
    lepida_lua_fail(L, "expected a vector or a colour");
  }
  return value;
}

static const char *push_type_name(lua_State *L, const LepidaValue *value) {
  return value->kind == LEPIDA_VALUE_COLOR ? lua_pushliteral(L, "color")
                                           : lua_pushfstring(L, "vec%d", value->width);
}

// Reads a vector and a vector or number, in either order, and returns the vector's width.
static int check_operands(lua_State *L, LepidaValue operands[2]) {
  const bool ok =
      lepida_lua_to_constant(L, 1, &operands[0]) && lepida_lua_to_constant(L, 2, &operands[1]);
  const int width = ok && operands[0].width > 1 ? operands[0].width : operands[1].width;
  for (int i = 0; i < 2; i++) {
    if (!ok || width < 2 ||
        !(operands[i].kind == LEPIDA_VALUE_NUMBER ||
          (operands[i].kind == LEPIDA_VALUE_VECTOR && operands[i].width == width))) {
      lepida_lua_fail(L, "there is no arithmetic on %s and %s", lepida_lua_describe(L, 1),
                      lepida_lua_describe(L, 2));
    }
  }
  return width;
}

static int operate(lua_State *L, char sign) {
  LepidaValue operands[2] = {0};
  LepidaValue result = {LEPIDA_VALUE_VECTOR, check_operands(L, operands), {1, 1, 1, 1}, NULL};
  for (int component = 0; component < result.width; component++) {
    const double a = operands[0].components[component];
    const double b = operands[1].components[component];
    result.components[component] = sign == '+'   ? a + b
                                   : sign == '-' ? a - b
                                   : sign == '*' ? a * b
                                                 : a / b;
  }
  lepida_lua_push_constant(L, &result);
  return 1;
}

static int add(lua_State *L) {
  return operate(L, '+');
}

static int subtract(lua_State *L) {
  return operate(L, '-');
}

static int multiply(lua_State *L) {
  return operate(L, '*');
}

static int divide(lua_State *L) {
  return operate(L, '/');
}

static int scale_by(lua_State *L, double factor) {
  lua_settop(L, 1);
  lua_pushnumber(L, factor);
  return multiply(L);
}

static int negate(lua_State *L) {
  return scale_by(L, -1);
}

static double dot_product(const LepidaValue *a, const LepidaValue *b, int width) {
  double sum = 0;
  for (int component = 0; component < width; component++) {
    sum += a->components[component] * b->components[component];
  }
  return sum;
}

static int dot(lua_State *L) {
  LepidaValue operands[2] = {0};
  const int width = check_operands(L, operands);
  lua_pushnumber(L, dot_product(&operands[0], &operands[1], width));
  return 1;
}

static int cross(lua_State *L) {
  LepidaValue operands[2] = {0};
  if (check_operands(L, operands) != 3) {
    lepida_lua_fail(L, "only vectors of 3 have a cross product");
  }
  const double *a = operands[0].components;
  const double *b = operands[1].components;
  lepida_lua_push_constant(L, &(LepidaValue)LEPIDA_VEC3(a[1] * b[2] - a[2] * b[1],
                                                        a[2] * b[0] - a[0] * b[2],
                                                        a[0] * b[1] - a[1] * b[0]));
  return 1;
}

static int length(lua_State *L) {
  const LepidaValue *vector = check_vector(L);
  lua_pushnumber(L, sqrt(dot_product(vector, vector, vector->width)));
  return 1;
}

static int normalized(lua_State *L) {
  length(L);
  const double magnitude = lua_tonumber(L, -1);
  return scale_by(L, magnitude > 0 ? 1 / magnitude : 0);
}

static int read_field(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"dot", dot}, {"cross", cross}, {"length", length}, {"normalized", normalized}, {0}};
  const LepidaValue *value = check_vector(L);
  const bool is_color = value->kind == LEPIDA_VALUE_COLOR;
  if (lua_type(L, 2) == LUA_TNUMBER) {
    const lua_Integer component = lua_tointeger(L, 2);
    component >= 1 && component <= value->width
        ? lua_pushnumber(L, value->components[component - 1])
        : lua_pushnil(L);
    return 1;
  }
  const char *name = luaL_checkstring(L, 2);
  for (int component = 0; component < value->width; component++) {
    if (name[0] == (is_color ? "rgba" : "xyzw")[component] && name[1] == '\0') {
      lua_pushnumber(L, value->components[component]);
      return 1;
    }
  }
  const lua_CFunction method = is_color ? NULL : lepida_lua_find_function(methods, name);
  if (!method) {
    lepida_lua_fail(L, "a %s has no field '%s'", push_type_name(L, value), name);
  }
  lua_pushcfunction(L, method);
  return 1;
}

static int write_field(lua_State *L) {
  lepida_lua_fail(L, "a %s is immutable; assign a whole new one to the field that it came from",
                  push_type_name(L, check_vector(L)));
}

static int count_components(lua_State *L) {
  lua_pushinteger(L, check_vector(L)->width);
  return 1;
}

static int equals(lua_State *L) {
  const LepidaValue *a = lepida_lua_to_vector(L, 1);
  const LepidaValue *b = lepida_lua_to_vector(L, 2);
  lua_pushboolean(L, a && b && lepida_value_equal(a, b));
  return 1;
}

static int to_string(lua_State *L) {
  const LepidaValue *value = check_vector(L);
  push_type_name(L, value);
  for (int component = 0; component < value->width; component++) {
    char number[32];
    snprintf(number, sizeof number, "%.7g", value->components[component]);
    lua_pushfstring(L, "%s%s", component ? ", " : "(", number);
  }
  lua_pushliteral(L, ")");
  lua_concat(L, value->width + 2);
  return 1;
}

// Takes separate numbers, or a single value in any form that an option accepts.
static int construct(lua_State *L, const char *name, LepidaKind kind, int width) {
  const bool is_color = kind == LEPIDA_KIND_COLOR;
  const LepidaProperty prototype =
      is_color ? (LepidaProperty){LEPIDA_IS_OPTIONAL_COLOR}
               : (LepidaProperty){LEPIDA_IS_VECTOR_IN(width, -INFINITY, INFINITY),
                                  .flags = LEPIDA_OR_SCALAR};
  const int count = lua_gettop(L);
  LepidaValue value = {LEPIDA_VALUE_VECTOR, count, {1, 1, 1, 1}, NULL};
  LepidaError error;
  if (count == 0 || count > 4) {
    lepida_lua_fail(L, "lepida.%s: wrong number of arguments (%d)", name, count);
  }
  for (int component = 0; count > 1 && component < count; component++) {
    luaL_checktype(L, component + 1, LUA_TNUMBER);
    value.components[component] = lepida_lua_to_number(L, component + 1);
  }
  if (!(count > 1 || lepida_lua_to_constant(L, 1, &value)
            ? lepida_property_check(&prototype, &value, &error)
            : lepida_property_type_error(&prototype, lepida_lua_describe(L, 1), &error))) {
    lepida_lua_fail(L, "lepida.%s: the value%s", name, error.message);
  }
  value.kind = is_color ? LEPIDA_VALUE_COLOR : LEPIDA_VALUE_VECTOR;
  value.width = width;
  for (int component = value.width; component < 4; component++) {
    value.components[component] = 1;
  }
  lepida_lua_push_constant(L, &value);
  return 1;
}

static int new_vec2(lua_State *L) {
  return construct(L, "vec2", LEPIDA_KIND_VECTOR, 2);
}

static int new_vec3(lua_State *L) {
  return construct(L, "vec3", LEPIDA_KIND_VECTOR, 3);
}

static int new_vec4(lua_State *L) {
  return construct(L, "vec4", LEPIDA_KIND_VECTOR, 4);
}

static int new_color(lua_State *L) {
  return construct(L, "color", LEPIDA_KIND_COLOR, 4);
}

void lepida_lua_open_vectors(lua_State *L) {
  // Colours have every metamethod except the arithmetic ones.
  enum { ARITHMETIC = 5 };
  static const luaL_Reg metamethods[] = {{"__add", add},
                                         {"__sub", subtract},
                                         {"__mul", multiply},
                                         {"__div", divide},
                                         {"__unm", negate},
                                         [ARITHMETIC] = {"__index", read_field},
                                         {"__len", count_components},
                                         {"__newindex", write_field},
                                         {"__eq", equals},
                                         {"__tostring", to_string},
                                         {0}};
  static const luaL_Reg functions[] = {
      {"vec2", new_vec2}, {"vec3", new_vec3}, {"vec4", new_vec4}, {"color", new_color}, {0}};
  lepida_lua_define_metatable(L, LEPIDA_LUA_VECTOR, metamethods);
  lepida_lua_define_metatable(L, LEPIDA_LUA_COLOR, metamethods + ARITHMETIC);
  lepida_lua_export_functions(L, functions);
}
