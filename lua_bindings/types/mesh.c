// lepida.mesh, and the constructors of generated meshes and textures.
#include "assets/asset_api.h"
#include "types/types.h"

static float *floats_of(const LepidaMesh *mesh, size_t vertex,
                        const LepidaVertexAttribute *attribute) {
  return (float *)((char *)&mesh->vertices[vertex] + attribute->offset);
}

// Pushes a field of the options, and returns its length, or 0 if it is nil.
static size_t push_list(lua_State *L, const char *name) {
  if (lepida_lua_push_raw(L, 1, name) != LUA_TNIL && !lepida_lua_is_list(L, -1)) {
    lepida_lua_fail(L, "mesh.new: %s must be a list, not %s", name, lepida_lua_describe(L, -1));
  }
  return lua_rawlen(L, -1);
}

// Reads item `i`, counted from 0, of the list on top of the stack.
static LepidaValue check_item(lua_State *L, const LepidaProperty *row, size_t i) {
  LepidaValue value;
  LepidaError error;
  lua_rawgeti(L, -1, (lua_Integer)i + 1);
  if (!lepida_lua_read(L, -1, row, &value, &error) || !lepida_property_check(row, &value, &error)) {
    lepida_lua_fail(L, "mesh.new: %s[%zu]%s", row->name, i + 1, error.message);
  }
  lua_pop(L, 2);
  return value;
}

static void read_attribute(lua_State *L, LepidaMesh *mesh, const LepidaVertexAttribute *attribute) {
  const size_t count = push_list(L, attribute->property.name);
  LepidaError error;
  const bool ok = lua_isnil(L, -1) || lepida_mesh_check_count(mesh, attribute, count, &error);
  lepida_lua_check_in(L, "mesh.new", ok, &error);
  for (size_t i = 0; i < count; i++) {
    const LepidaValue value = check_item(L, &attribute->property, i);
    lepida_mesh_store(mesh, attribute, i, &value);
  }
  lua_pop(L, 1);
}

// Reads the list on top of the stack, whose items have `width` indices each.
static void read_indices(lua_State *L, LepidaMesh *mesh, int width) {
  const LepidaProperty row = lepida_mesh_index_property(mesh, 1, width);
  uint32_t *index = mesh->indices;
  for (size_t i = 0; i < 3 * mesh->triangle_count / (size_t)width; i++) {
    const LepidaValue value = check_item(L, &row, i);
    for (int component = 0; component < width; component++) {
      *index++ = (uint32_t)value.components[component] - 1;
    }
  }
}

static int from_lists(lua_State *L) {
  static const char *const names[] = {"positions", "normals", "uvs", "colors", "indices", NULL};
  lepida_lua_check_keys(L, 1, "mesh.new", names, false);
  lua_settop(L, 1);
  const size_t vertex_count = push_list(L, "positions");
  const size_t item_count = push_list(L, "indices");
  const int width = item_count > 0 && lua_rawgeti(L, 3, 1) != LUA_TNUMBER ? 3 : 1;
  const bool has_indices = !lua_isnil(L, 3);
  LepidaError error;
  LepidaMesh *mesh = LEPIDA_PUSH_NEW(
      L, "mesh.new",
      lepida_mesh_begin(vertex_count, has_indices, item_count * (size_t)width, &error), &error);
  for (int i = 0; i < LEPIDA_VERTEX_ATTRIBUTE_COUNT; i++) {
    read_attribute(L, mesh, &lepida_vertex_attributes[i]);
  }
  if (has_indices) {
    lua_pushvalue(L, 3);
    read_indices(L, mesh, width);
    lua_pop(L, 1);
  }
  lepida_lua_check_in(L, "mesh.new", lepida_mesh_finish(mesh, &error), &error);
  return 1;
}

static int generate(lua_State *L) {
  const LepidaRecord *options =
      lepida_lua_push_record(L, lua_touserdata(L, lua_upvalueindex(1)), 1);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_asset_generate(options, &error), &error);
  return 1;
}

static const LepidaMesh *check_mesh(lua_State *L) {
  return lepida_lua_check_resource(L, 1, "mesh");
}

static int transformed(lua_State *L) {
  const LepidaMesh *mesh = check_mesh(L);
  const LepidaRecord *options = lepida_lua_push_record(L, &lepida_mesh_transform_schema, 2);
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_mesh_transformed_by(mesh, options, &error), &error);
  return 1;
}

static int data(lua_State *L) {
  const LepidaMesh *mesh = check_mesh(L);
  lua_newtable(L);
  for (int a = 0; a < LEPIDA_VERTEX_ATTRIBUTE_COUNT; a++) {
    const LepidaVertexAttribute *attribute = &lepida_vertex_attributes[a];
    const LepidaValue *initial = &attribute->property.initial;
    lua_createtable(L, (int)mesh->vertex_count, 0);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
      lepida_lua_push_floats(L, initial->kind, floats_of(mesh, i, attribute), initial->width);
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_setfield(L, -2, attribute->property.name);
  }
  lua_createtable(L, (int)(3 * mesh->triangle_count), 0);
  for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
    lua_pushinteger(L, mesh->indices[i] + 1);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "indices");
  return 1;
}

static int bounds(lua_State *L) {
  const LepidaBox box = check_mesh(L)->bounds;
  lepida_lua_push_vec3(L, box.min);
  lepida_lua_push_vec3(L, box.max);
  return 2;
}

static int vertex_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)check_mesh(L)->vertex_count);
  return 1;
}

static int triangle_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)check_mesh(L)->triangle_count);
  return 1;
}

void lepida_lua_open_meshes(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"bounds", bounds}, {"data", data}, {"transformed", transformed}, {0}};
  static const luaL_Reg getters[] = {
      {"vertex_count", vertex_count}, {"triangle_count", triangle_count}, {0}};
  static const LepidaClass class = {"mesh", methods, getters};
  lepida_lua_register_class(L, &class);
  lua_pushcfunction(L, from_lists);
  lepida_lua_export(L, "mesh.new");
  lepida_lua_export_schemas(L, lepida_primitive_schemas, generate);
  lepida_lua_export_schemas(L, lepida_butterfly_mesh_schemas, generate);
  lepida_lua_export_schemas(L, lepida_texture_schemas, generate);
  lepida_lua_list_schema(L, &lepida_mesh_transform_schema);
}
