#include "web/runtime/c/values.h"

#include "base/memory.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

// A value is a tag. A number's double follows it; or the count of a string's bytes, a list's items
// or a map's pairs, and then those.
typedef enum Tag { NIL, FALSE, TRUE, NUMBER, STRING, LIST, MAP } Tag;

enum { MAX_DEPTH = 100 };

static void take(const char **next, void *value, size_t size) {
  memcpy(value, *next, size);
  *next += size;
}

static void push_number(lua_State *L, const char **next) {
  double number;
  take(next, &number, sizeof number);
  if (number == floor(number) && fabs(number) <= 0x1p53) {
    lua_pushinteger(L, (lua_Integer)number);
  } else {
    lua_pushnumber(L, number);
  }
}

void lepida_web_push_value(lua_State *L, const char **next) {
  luaL_checkstack(L, 3, NULL);
  const Tag tag = (Tag) * (*next)++;
  uint32_t count = 0;
  if (tag >= STRING) {
    take(next, &count, sizeof count);
  }
  if (tag == NIL) {
    lua_pushnil(L);
  } else if (tag <= TRUE) {
    lua_pushboolean(L, tag == TRUE);
  } else if (tag == NUMBER) {
    push_number(L, next);
  } else if (tag == STRING) {
    lua_pushlstring(L, *next, count);
    *next += count;
  } else {
    lua_createtable(L, tag == LIST ? (int)count : 0, tag == MAP ? (int)count : 0);
    for (uint32_t i = 1; i <= count; i++) {
      if (tag == LIST) {
        lua_pushinteger(L, i);
      } else {
        lepida_web_push_value(L, next);
      }
      lepida_web_push_value(L, next);
      lua_rawset(L, -3);
    }
  }
}

static void append(lua_State *L, LepidaWebBytes *output, const void *bytes, size_t size) {
  LepidaError error;
  if (!lepida_reserve(&output->bytes, output->size + size, 1, &error)) {
    luaL_error(L, "%s", error.message);
  }
  memcpy(output->bytes + output->size, bytes, size);
  output->size += size;
}

static void write_tag(lua_State *L, LepidaWebBytes *output, Tag tag, uint32_t count) {
  append(L, output, &(char){(char)tag}, 1);
  append(L, output, &count, tag >= STRING ? sizeof count : 0);
}

static bool has_json_field(lua_State *L, const char *field, const char *value) {
  const int type = luaL_getmetafield(L, -1, field);
  const bool has = type != LUA_TNIL &&
                   (!value || (type == LUA_TSTRING && strcmp(lua_tostring(L, -1), value) == 0));
  lua_pop(L, type != LUA_TNIL);
  return has;
}

static void write_value(lua_State *L, LepidaWebBytes *output, int depth);

static void write_table(lua_State *L, LepidaWebBytes *output, int depth) {
  const lua_Integer length = (lua_Integer)lua_rawlen(L, -1);
  uint32_t count = 0;
  bool is_list = true;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), count++) {
    const lua_Integer key = lua_isinteger(L, -2) ? lua_tointeger(L, -2) : 0;
    is_list = is_list && key >= 1 && key <= length;
    if (!lua_isstring(L, -2)) {
      luaL_error(L, "JavaScript cannot be given a table whose key is a %s", luaL_typename(L, -2));
    }
  }
  if (count == 0 && has_json_field(L, "__tojson", NULL)) {
    write_tag(L, output, NIL, 0); // dkjson's null
  } else if (is_list && count == length &&
             !(count == 0 && has_json_field(L, "__jsontype", "object"))) {
    write_tag(L, output, LIST, count);
    for (lua_Integer i = 1; i <= length; i++, lua_pop(L, 1)) {
      lua_rawgeti(L, -1, i);
      write_value(L, output, depth + 1);
    }
  } else {
    write_tag(L, output, MAP, count);
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
      lua_pushvalue(L, -2);
      write_value(L, output, depth + 1);
      lua_pop(L, 1);
      write_value(L, output, depth + 1);
    }
  }
}

static void write_value(lua_State *L, LepidaWebBytes *output, int depth) {
  luaL_checkstack(L, 4, NULL);
  const int type = lua_type(L, -1);
  if (type == LUA_TNIL || type == LUA_TBOOLEAN) {
    write_tag(L, output, type == LUA_TNIL ? NIL : lua_toboolean(L, -1) ? TRUE : FALSE, 0);
  } else if (type == LUA_TNUMBER) {
    write_tag(L, output, NUMBER, 0);
    append(L, output, &(double){lua_tonumber(L, -1)}, sizeof(double));
  } else if (type == LUA_TSTRING) {
    size_t size;
    const char *text = lua_tolstring(L, -1, &size);
    write_tag(L, output, STRING, (uint32_t)size);
    append(L, output, text, size);
  } else if (type != LUA_TTABLE) {
    luaL_error(L, "JavaScript cannot be given a %s", lua_typename(L, type));
  } else if (depth > MAX_DEPTH) {
    luaL_error(L, "a table for JavaScript contains itself, or is nested too deeply");
  } else {
    write_table(L, output, depth);
  }
}

void lepida_web_write_value(lua_State *L, LepidaWebBytes *output) {
  write_value(L, output, 0);
}
