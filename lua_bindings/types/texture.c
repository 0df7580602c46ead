// lepida.texture
#include "assets/asset_api.h"
#include "assets/image/image_diff.h"
#include "formats/image/image_file.h"
#include "runtime/file_reader.h"
#include "types/types.h"

static int check_integer(lua_State *L, int index, int min, int max, const char *name) {
  const LepidaProperty row = {LEPIDA_IS_OPTIONAL_NUMBER(min, max), .flags = LEPIDA_INTEGER};
  return (int)lepida_lua_check_number(L, index, &row, name);
}

static int from_bytes(lua_State *L) {
  static const char *const names[] = {"width", "height", "pixels", NULL};
  lepida_lua_check_keys(L, 1, "texture.new", names, false);
  lua_settop(L, 1);
  for (const char *const *name = names; *name; name++) {
    lepida_lua_push_raw(L, 1, *name);
  }
  const LepidaProperty *side = &lepida_texture_side_property;
  const int width = (int)lepida_lua_check_number(L, 2, side, "texture.new: width");
  const int height = (int)lepida_lua_check_number(L, 3, side, "texture.new: height");
  if (lua_type(L, 4) != LUA_TSTRING) {
    lepida_lua_fail(L, "texture.new: pixels must be a string of RGBA bytes, not %s",
                    lepida_lua_describe(L, 4));
  }
  size_t size;
  const char *pixels = lua_tolstring(L, 4, &size);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, "texture.new", lepida_texture_from_bytes(width, height, pixels, size, &error),
                  &error);
  return 1;
}

static int from_file(lua_State *L) {
  lua_settop(L, 2);
  LepidaLuaFiles files;
  lepida_lua_push_files(L, 2, "texture.load", &files);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_texture_load(files.source, files.path, &error), &error);
  return 1;
}

static const LepidaTexture *check_texture(lua_State *L) {
  return lepida_lua_check_resource(L, 1, "texture");
}

static int pixel(lua_State *L) {
  const LepidaTexture *texture = check_texture(L);
  const int x = check_integer(L, 2, 0, texture->width - 1, "texture:pixel: x");
  const int y = check_integer(L, 3, 0, texture->height - 1, "texture:pixel: y");
  for (int channel = 0; channel < 4; channel++) {
    lua_pushinteger(L, texture->pixels[lepida_texture_offset(texture, x, y) + (size_t)channel]);
  }
  return 4;
}

static int light(lua_State *L) {
  const LepidaTexture *texture = check_texture(L);
  const int x = check_integer(L, 2, 0, texture->width - 1, "texture:light: x");
  const int y = check_integer(L, 3, 0, texture->height - 1, "texture:light: y");
  float color[3];
  lepida_texture_light(texture, x, y, color);
  for (int channel = 0; channel < 3; channel++) {
    lua_pushnumber(L, color[channel]);
  }
  return 3;
}

static int bytes(lua_State *L) {
  const LepidaTexture *texture = check_texture(L);
  lua_pushlstring(L, (const char *)texture->pixels, lepida_texture_size(texture));
  return 1;
}

static int save(lua_State *L) {
  const LepidaTexture *texture = check_texture(L);
  const char *path = lepida_lua_check_text(L, 2, "texture:save: the path");
  LepidaError error;
  lepida_lua_check(L, lepida_texture_save(texture, path, &error), &error);
  return 0;
}

static int compare(lua_State *L) {
  const LepidaTexture *texture = check_texture(L);
  const LepidaTexture *other = lepida_lua_check_resource(L, 2, "texture");
  const int threshold =
      lua_isnoneornil(L, 3) ? 0 : check_integer(L, 3, 0, 255, "texture:compare: the threshold");
  LepidaImageDiff difference;
  LepidaError error;
  LEPIDA_PUSH_NEW(L, "texture:compare",
                  lepida_texture_compare(texture, other, threshold, &difference, &error), &error);
  lua_pushinteger(L, (lua_Integer)difference.count);
  lua_insert(L, -2);
  if (difference.count == 0) {
    return 2;
  }
  lua_pushinteger(L, difference.worst_x);
  lua_pushinteger(L, difference.worst_y);
  return 4;
}

static int width(lua_State *L) {
  lua_pushinteger(L, check_texture(L)->width);
  return 1;
}

static int height(lua_State *L) {
  lua_pushinteger(L, check_texture(L)->height);
  return 1;
}

void lepida_lua_open_textures(lua_State *L) {
  static const luaL_Reg methods[] = {{"pixel", pixel}, {"light", light},     {"bytes", bytes},
                                     {"save", save},   {"compare", compare}, {0}};
  static const luaL_Reg getters[] = {{"width", width}, {"height", height}, {0}};
  static const LepidaClass class = {"texture", methods, getters};
  static const luaL_Reg functions[] = {
      {"texture.new", from_bytes}, {"texture.load", from_file}, {0}};
  lepida_lua_register_class(L, &class);
  lepida_lua_export_functions(L, functions);
}
