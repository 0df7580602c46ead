// lepida.model.load and lepida.mesh.load
#include "effects/effect_api.h"
#include "formats/model_file.h"
#include "runtime/file_reader.h"
#include "types/types.h"

static const LepidaModel *push_model(lua_State *L, bool geometry_only, const char *name) {
  lua_settop(L, 3);
  LepidaLuaFiles files;
  lepida_lua_push_files(L, 3, name, &files);
  const char *path = files.path;
  const LepidaRecord *options = lepida_lua_push_record(L, &lepida_model_load_schema, 2);
  LepidaError error;
  const LepidaModel *model = LEPIDA_PUSH_NEW(
      L, NULL, lepida_model_load(files.source, path, geometry_only, options, &error), &error);
  for (size_t i = 0; !files.source && i < model->files.count; i++) {
    lepida_lua_report_asset(L, lepida_string_table_at(&model->files, i));
  }
  for (size_t i = 0; i < model->warnings.count; i++) {
    lepida_lua_warn(
        L, lua_pushfstring(L, "%s: %s", path, lepida_string_table_at(&model->warnings, i)));
    lua_pop(L, 1);
  }
  return model;
}

static int load_mesh(lua_State *L) {
  const LepidaModel *model = push_model(L, true, "mesh.load");
  LepidaError error;
  LEPIDA_PUSH_NEW(L, NULL, lepida_model_merge(model, &error), &error);
  return 1;
}

static int load_model(lua_State *L) {
  const LepidaModel *model = push_model(L, false, "model.load");
  lua_createtable(L, (int)model->material_count, 0);
  const int materials = lua_gettop(L);
  for (size_t i = 0; i < model->material_count; i++) {
    LepidaError error;
    LEPIDA_PUSH_NEW(L, "model.load", lepida_material_from_model(&model->materials[i], &error),
                    &error);
    lua_rawseti(L, materials, (lua_Integer)i + 1);
  }
  lua_createtable(L, (int)model->part_count, 0);
  for (size_t i = 0; i < model->part_count; i++) {
    const LepidaModelPart *part = &model->parts[i];
    lua_createtable(L, 0, 3);
    lepida_lua_set_string(L, "name", lepida_string_table_at(&model->names, part->name));
    lepida_lua_set_resource(L, "mesh", part->mesh);
    lua_rawgeti(L, materials, (lua_Integer)part->material + 1);
    lua_setfield(L, -2, "material");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

void lepida_lua_open_models(lua_State *L) {
  static const luaL_Reg functions[] = {{"mesh.load", load_mesh}, {"model.load", load_model}, {0}};
  lepida_lua_export_functions(L, functions);
  lepida_lua_list_schema(L, &lepida_model_load_schema);
}
