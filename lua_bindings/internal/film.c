// The options of `lepida.render`, and the C functions that scripts/lepida/film.lua needs for it.
#include "assets/image/mipmaps.h"
#include "base/ticks.h"
#include "internal/internal.h"
#include "os/terminal.h"
#include "platform/display.h"
#include "platform/encoder.h"
#include "scene/api/scene_api.h"
#include "scene/timeline/seek_budget.h"

#include <string.h>

#define IS_COUNT(n, max) LEPIDA_IS_NUMBER_IN(n, 1, max), .flags = LEPIDA_INTEGER

static const LepidaProperty properties[] = {
    {"scene", LEPIDA_IS_RESOURCE("scene"), .help = "The scene to render. Required."},
    {"output", .kind = LEPIDA_KIND_STRING,
     .help = "A .png, an image sequence such as out/%04d.png, or a .mp4, .webm, .gif or .mov."},
    {"width", IS_COUNT(1280, LEPIDA_MAX_TEXTURE_SIDE), .help = "Frame width in pixels."},
    {"height", IS_COUNT(720, LEPIDA_MAX_TEXTURE_SIDE), .help = "Frame height in pixels."},
    {"samples", IS_COUNT(4, 32), .help = "MSAA samples per pixel; 1 turns anti-aliasing off."},
    {"time", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_MAX_SECONDS),
     .help = "Scene time at frame 0. The default is 0, or a live scene's own time."},
    {"fps", LEPIDA_IS_NUMBER_IN(30, 0.001, 1000), .help = "Frames per second."},
    {"duration", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_MAX_SECONDS),
     .help = "Length in seconds; by default the scene's `loop`. A sheet's frames span this time."},
    {"frames", LEPIDA_IS_VECTOR_IN(2, 0, LEPIDA_HUGE),
     .help = "The first and last frame to render, counting from 0."},
    {"sheet", LEPIDA_IS_VECTOR_IN(2, 1, LEPIDA_MAX_TEXTURE_SIDE),
     .help = "Columns and rows of a sprite sheet (flipbook): all frames go in one PNG."},
    {"motion_blur", IS_COUNT(1, 1024), .help = "Sub-frames averaged into each frame."},
    {"shutter", LEPIDA_IS_NUMBER_IN(0.5, 0, 1),
     .help = "Fraction of a frame's duration that the motion blur sub-frames span."},
    {"accumulate", IS_COUNT(1, 1024),
     .help = "Sub-frames that give exact depth of field, soft shadows and anti-aliasing."},
    {"transparent", LEPIDA_IS_BOOLEAN(false), .help = "Omits the background and the sky."},
    {"skip_existing", LEPIDA_IS_BOOLEAN(false), .help = "Skips files that already exist."},
    {"progress", LEPIDA_IS_BOOLEAN(true), .help = "Shows progress if stderr is a terminal."},
};

static const LepidaSchema schema = {
    LEPIDA_SCHEMA("render", "options", properties),
    .help = "Renders a scene to an image, an image sequence or a video. See [film](film.md)."};

static int render(lua_State *L) {
  lepida_lua_delegate(L, &schema, "lepida.film");
  return 0;
}

// set_subframe(renderer, index, count) makes the next draw one of the sub-frames of a blurred
// frame.
static int set_subframe(lua_State *L) {
  LepidaDisplay *display = lepida_lua_check_resource(L, 1, "renderer");
  display->subframe = (int)luaL_checkinteger(L, 2);
  display->subframes = (int)luaL_checkinteger(L, 3);
  return 0;
}

// start_encoder(path, program, ...)
static int start_encoder(lua_State *L) {
  const char *arguments[LEPIDA_MAX_ARGUMENTS + 1] = {luaL_checkstring(L, 2)};
  luaL_argcheck(L, lua_gettop(L) <= LEPIDA_MAX_ARGUMENTS, 2, "too many arguments");
  for (int i = 3; i <= lua_gettop(L); i++) {
    arguments[i - 2] = luaL_checkstring(L, i);
  }
  const char *path = luaL_checkstring(L, 1);
  LepidaError error;
  lepida_lua_push_empty_handle(L);
  lepida_lua_adopt(L, lepida_encoder_start(arguments, path, &error), &error);
  return 1;
}

static int encode(lua_State *L) {
  LepidaEncoder *encoder = lepida_lua_check_resource(L, 1, "encoder");
  const LepidaTexture *frame = lepida_lua_check_resource(L, 2, "texture");
  LepidaError error;
  lepida_lua_check(
      L, lepida_encoder_write(encoder, frame->pixels, lepida_texture_size(frame), &error), &error);
  return 0;
}

static int finish_encoder(lua_State *L) {
  LepidaEncoder *encoder = lepida_lua_check_resource(L, 1, "encoder");
  LepidaError error;
  lepida_lua_check(L, lepida_encoder_finish(encoder, &error), &error);
  const char *messages = lepida_encoder_messages(encoder);
  if (*messages) {
    lepida_lua_warn(L, lua_pushfstring(L, "ffmpeg: %s", messages));
  }
  return 0;
}

// bleed_colors(image) returns a copy whose transparent pixels have their neighbours' colours.
static int bleed_colors(lua_State *L) {
  lepida_lua_push_empty_handle(L);
  const LepidaTexture *image = lepida_lua_check_resource(L, 1, "texture");
  LepidaMipmaps mipmaps;
  LepidaError error;
  const bool ok = lepida_mipmaps_build(image, (LepidaAlphaMode){.blends = true}, &mipmaps, &error);
  LepidaTexture *result = ok ? lepida_retain(mipmaps.levels[0]) : NULL;
  lepida_mipmaps_free(&mipmaps);
  lepida_lua_adopt(L, result, &error);
  return 1;
}

// check_seek(scene, time) raises if a seek from the time of a synced scene would be too much work.
static int check_seek(lua_State *L) {
  const double time = lepida_lua_check_number(L, 2, &lepida_time_property, "the time");
  const LepidaScene *scene = lepida_lua_check_resource(L, 1, "scene");
  LepidaError error;
  lepida_lua_check(
      L, lepida_seek_budget_check((LepidaSeekBudget){0}, scene, lepida_ticks(time), &error),
      &error);
  return 0;
}

static int stderr_is_terminal(lua_State *L) {
  lua_pushboolean(L, lepida_stream_is_terminal(stderr));
  return 1;
}

// These functions are in a separate module to keep them out of the public API.
static int open_native(lua_State *L) {
  static const luaL_Reg functions[] = {{"set_subframe", set_subframe},
                                       {"start_encoder", start_encoder},
                                       {"encode", encode},
                                       {"finish_encoder", finish_encoder},
                                       {"bleed_colors", bleed_colors},
                                       {"check_seek", check_seek},
                                       {"stderr_is_terminal", stderr_is_terminal},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_film(lua_State *L) {
  lua_pushcfunction(L, render);
  lepida_lua_export(L, "render");
  lepida_lua_list_schema(L, &schema);
  lepida_lua_preload(L, "lepida.film.native", open_native);
}
