// `lepida.export`, which scripts/lepida/export.lua implements, and the C functions that it calls.
#include "bake/gltf_arrays.h"
#include "formats/image/png.h"
#include "internal/internal.h"
#include "os/file.h"
#include "platform/display.h"
#include "types/types.h"

static const LepidaProperty properties[] = {
    {"scene", LEPIDA_IS_RESOURCE("scene"), .help = "The scene to export. Required."},
    {"output", .kind = LEPIDA_KIND_STRING, .help = "Path of the .glb file to write. Required."},
    {"time", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_MAX_SECONDS),
     .help = "Scene time of frame 0. The default is 0, or a live scene's own time."},
    {"duration", LEPIDA_IS_OPTIONAL_NUMBER(0, 3600),
     .help = "Seconds of animation; 0 exports a still. The default is the scene's `loop`, or 5."},
    {"fps", LEPIDA_IS_NUMBER_IN(30, 0.001, 1000), .help = "Keyframes per second."},
    {"vat", LEPIDA_IS_BOOLEAN(false), .help = "Writes vertex animation textures (VAT)."},
    {"progress", LEPIDA_IS_BOOLEAN(true), .help = "Shows progress on stderr, if it is a terminal."},
};

static const LepidaSchema schema = {
    LEPIDA_SCHEMA("export", "options", properties),
    .help = "Bakes a scene's animation to glTF, for a game engine. See [export](export.md)."};

// export.lua returns a warning for each feature that glTF cannot represent.
static int export(lua_State *L) {
  lepida_lua_delegate(L, &schema, "lepida.export");
  const int list = lua_gettop(L);
  for (lua_Integer i = 1; lua_istable(L, list) && lua_rawgeti(L, list, i) == LUA_TSTRING; i++) {
    lepida_lua_warn(L, lua_tostring(L, -1));
    lua_pop(L, 1);
  }
  return 0;
}

// new_bake(max_targets)
static int new_bake(lua_State *L) {
  const size_t max_targets = (uint16_t)luaL_checkinteger(L, 1);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_bake_new(max_targets, &error), &error);
  return 1;
}

static LepidaBake *check_bake(lua_State *L) {
  return lepida_lua_check_resource(L, 1, "bake");
}

static LepidaBake *check_finished(lua_State *L) {
  lepida_bake_finish(check_bake(L));
  return check_bake(L);
}

static const LepidaBakeBatch *check_batch(lua_State *L, const LepidaBake *bake) {
  const lua_Unsigned index = (lua_Unsigned)luaL_checkinteger(L, 2) - 1;
  luaL_argcheck(L, index < bake->batch_count, 2, "no such batch");
  return &bake->batches[index];
}

// record(bake, scene, renderer) adds a frame, and returns the number of batches.
static int record(lua_State *L) {
  const LepidaScene *scene = lepida_lua_check_synced_scene(L, 2);
  LepidaWorkers *workers = lepida_lua_workers(L);
  LepidaError error;
  LepidaBake *bake = check_bake(L);
  LepidaDisplay *display = lepida_lua_check_resource(L, 3, "renderer");
  lepida_lua_check(L, lepida_display_make_current(display, &error), &error);
  const bool ok = lepida_bake_record(bake, scene, display->renderer, workers, &error);
  lepida_display_restore_context(display);
  lepida_lua_check(L, ok, &error);
  lua_pushinteger(L, (lua_Integer)bake->batch_count);
  return 1;
}

// Pushes a table of the material's options as the batch is drawn with them: its textures, and the
// factors that are 0 because their maps are left out.
static void push_overrides(lua_State *L, const LepidaBakeBatch *batch) {
  lua_newtable(L);
  for (int i = 0; i < lepida_material_schema.count; i++) {
    const LepidaProperty *property = &lepida_material_schema.properties[i];
    const LepidaValue *value = &batch->material->values[i];
    if (property->kind == LEPIDA_KIND_RESOURCE && value->resource &&
        !lepida_material_leaves_out(batch->material, i)) {
      const size_t index = batch->texture_index % lepida_value_asset_count(value);
      lepida_lua_set_resource(L, property->name, lepida_value_asset(value, index));
    }
  }
  if (lepida_material_leaves_out(batch->material, LEPIDA_MATERIAL_METALLIC_ROUGHNESS_TEXTURE)) {
    lepida_lua_set_integer(L, "metallic", 0);
  }
  if (!lepida_material_is_iridescent(batch->material)) {
    lepida_lua_set_integer(L, "iridescence", 0);
  }
}

// sources(bake, batch) returns its node, material, overrides and whether it has a fragment hook.
static int sources(lua_State *L) {
  const LepidaBakeBatch *batch = check_batch(L, check_bake(L));
  const LepidaEffectStack stack = lepida_material_stack(batch->material);
  lepida_lua_push_resource(L, batch->node);
  lepida_lua_push_resource(L, batch->material);
  push_overrides(L, batch);
  lua_pushboolean(L, lepida_stack_has_hook(&stack, LEPIDA_HOOK_FRAGMENT));
  return 4;
}

// Holds core's output while it is copied to Lua, so that a Lua error cannot leak it.
typedef struct Buffer {
  LepidaResource resource;
  LepidaText file;
  LepidaExportArrays arrays;
  LepidaError error;
} Buffer;

static void destroy_buffer(LepidaResource *resource) {
  lepida_text_free(&((Buffer *)resource)->file);
  lepida_export_arrays_free(&((Buffer *)resource)->arrays);
}

static Buffer *push_buffer(lua_State *L) {
  static const LepidaType type = {.name = "buffer", .family = "buffer", .destroy = destroy_buffer};
  LepidaError error;
  return LEPIDA_PUSH_NEW(L, NULL, lepida_resource_new(&type, sizeof(Buffer), &error), &error);
}

// Raises unless `ok`. Otherwise moves the buffer's file to the stack, as a string.
static void push_file(lua_State *L, Buffer *buffer, bool ok) {
  lepida_lua_check(L, ok, &buffer->error);
  lua_pushlstring(L, buffer->file.characters, buffer->file.length);
  lepida_text_free(&buffer->file);
}

// Pushes { bytes, count, width }, for floats or 32-bit indices.
static void push_array(lua_State *L, const void *data, size_t count, size_t width) {
  lua_createtable(L, 0, 5);
  lua_pushlstring(L, data, count * width * sizeof(float));
  lua_setfield(L, -2, "bytes");
  lepida_lua_set_integer(L, "count", count);
  lepida_lua_set_integer(L, "width", width);
}

// The same for the buffer's arrays, as a table by name. Each array also has `min`, `max`, and its
// `first` item.
static void push_arrays(lua_State *L, Buffer *buffer, bool ok) {
  lepida_lua_check(L, ok, &buffer->error);
  lua_newtable(L);
  for (size_t i = 0; i < buffer->arrays.count; i++) {
    const LepidaExportArray *array = &buffer->arrays.items[i];
    push_array(L, array->data, array->count, array->width);
    for (int end = 0; end < 2; end++) {
      lua_createtable(L, (int)array->width, 0);
      for (size_t component = 0; component < array->width; component++) {
        lua_pushnumber(L, lepida_export_array_range(array, component).raw[end]);
        lua_rawseti(L, -2, (lua_Integer)component + 1);
      }
      lua_setfield(L, -2, end ? "max" : "min");
    }
    lua_createtable(L, (int)array->width, 0);
    for (size_t component = 0; array->count > 0 && component < array->width; component++) {
      lua_pushnumber(L, array->data[component]);
      lua_rawseti(L, -2, (lua_Integer)component + 1);
    }
    lua_setfield(L, -2, "first");
    lua_setfield(L, -2, array->name);
  }
  lepida_export_arrays_free(&buffer->arrays);
}

// Pushes { attributes, indices, repeats }.
static void push_primitive(lua_State *L, Buffer *b, const LepidaMesh *mesh, const LepidaVat *vat,
                           size_t first_vertex) {
  lua_newtable(L);
  push_arrays(L, b, lepida_export_attributes(mesh, vat, first_vertex, &b->arrays, &b->error));
  lua_setfield(L, -2, "attributes");
  push_array(L, mesh->indices, 3 * mesh->triangle_count, 1);
  lua_setfield(L, -2, "indices");
  lepida_lua_set_boolean(L, "repeats", lepida_mesh_has_tiled_uvs(mesh));
}

// geometry(bake, batch) returns its primitive, and a list of its morph targets.
static int geometry(lua_State *L) {
  const LepidaBakeBatch *batch = check_batch(L, check_finished(L));
  Buffer *b = push_buffer(L);
  push_primitive(L, b, batch->mesh, NULL, 0);
  lua_createtable(L, (int)batch->morphs.count, 0);
  for (size_t i = 0; i < batch->morphs.count; i++) {
    push_arrays(L, b, lepida_export_target(&batch->morphs, i, &b->arrays, &b->error));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 2;
}

// tracks(bake, batch, frame_seconds) returns a list of each track's channels, `id`, `color` and
// flipbook `frame`.
static int tracks(lua_State *L) {
  const LepidaBake *bake = check_finished(L);
  const LepidaBakeBatch *batch = check_batch(L, bake);
  const double seconds = luaL_checknumber(L, 3);
  Buffer *b = push_buffer(L);
  lua_createtable(L, (int)batch->track_count, 0);
  for (size_t i = 0; i < batch->track_count; i++) {
    const LepidaTrack *track = &batch->tracks[i];
    push_arrays(L, b, lepida_export_channels(bake, batch, track, seconds, &b->arrays, &b->error));
    lepida_lua_set_integer(L, "id", track->id);
    lepida_lua_push_floats(L, LEPIDA_VALUE_COLOR, lepida_track_look(track).color.raw, 4);
    lua_setfield(L, -2, "color");
    lepida_lua_set_integer(L, "frame", lepida_track_look(track).flipbook_frame);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// png(texture) returns the bytes of a PNG file.
static int png(lua_State *L) {
  Buffer *b = push_buffer(L);
  const LepidaTexture *texture = lepida_lua_check_resource(L, 1, "texture");
  push_file(L, b, lepida_png_encode(texture, &b->file, &b->error));
  return 1;
}

// Pushes the primitive of a batch that is in the VAT, with the `ids` of its tracks, and the
// flipbook `frame` of the first.
static void push_vat_primitive(lua_State *L, Buffer *b, const LepidaBakeBatch *batch,
                               const LepidaVat *vat) {
  const LepidaMesh *mesh = LEPIDA_PUSH_NEW(L, NULL, lepida_vat_mesh(batch, &b->error), &b->error);
  push_primitive(L, b, mesh, vat, batch->first_vat_vertex);
  lua_remove(L, -2);
  lua_createtable(L, (int)batch->track_count, 0);
  for (size_t i = 0; i < batch->track_count; i++) {
    lua_pushinteger(L, (lua_Integer)batch->tracks[i].id);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "ids");
  lepida_lua_set_integer(L, "frame", lepida_track_look(batch->tracks).flipbook_frame);
}

// vat(bake) returns { width, rows, height, min, max, positions, normals, primitives by batch }.
static int vat(lua_State *L) {
  LepidaBake *bake = check_finished(L);
  Buffer *b = push_buffer(L);
  LepidaVat plan;
  lepida_lua_check(L, lepida_vat_plan(bake, &plan, &b->error), &b->error);
  lua_newtable(L);
  lepida_lua_set_integer(L, "width", plan.width);
  lepida_lua_set_integer(L, "rows", plan.rows);
  lepida_lua_set_integer(L, "height", plan.height);
  lepida_lua_push_vec3(L, plan.bounds.min);
  lua_setfield(L, -2, "min");
  lepida_lua_push_vec3(L, plan.bounds.max);
  lua_setfield(L, -2, "max");
  push_file(L, b, lepida_vat_encode(bake, &plan, LEPIDA_MORPH_POSITION, &b->file, &b->error));
  lua_setfield(L, -2, "positions");
  push_file(L, b, lepida_vat_encode(bake, &plan, LEPIDA_MORPH_NORMAL, &b->file, &b->error));
  lua_setfield(L, -2, "normals");
  lua_newtable(L);
  for (size_t i = 0; i < bake->batch_count; i++) {
    if (bake->batches[i].in_vat) {
      push_vat_primitive(L, b, &bake->batches[i], &plan);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
  }
  lua_setfield(L, -2, "primitives");
  return 1;
}

// write(path, bytes, ...)
static int write_files(lua_State *L) {
  LepidaFile files[LEPIDA_MAX_FILES];
  const int count = lua_gettop(L) / 2;
  luaL_argcheck(L, count <= LEPIDA_MAX_FILES, 1, "too many files");
  for (int i = 0; i < count; i++) {
    files[i].path = luaL_checkstring(L, 2 * i + 1);
    files[i].bytes = luaL_checklstring(L, 2 * i + 2, &files[i].size);
  }
  LepidaError error;
  lepida_lua_check(L, lepida_files_write(files, (size_t)count, &error), &error);
  return 0;
}

// A separate module keeps these out of the public API.
static int open_native(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"new_bake", new_bake}, {"record", record},     {"sources", sources},
      {"geometry", geometry}, {"tracks", tracks},     {"png", png},
      {"vat", vat},           {"write", write_files}, {0}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_export(lua_State *L) {
  lua_pushcfunction(L, export);
  lepida_lua_export(L, "export");
  lepida_lua_list_schema(L, &schema);
  lepida_lua_preload(L, "lepida.export.native", open_native);
}
