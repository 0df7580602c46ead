// lepida.effect. Calling a definition makes an effect: `swim { amount = 0.15 }`.
#include "effects/effect_api.h"
#include "scene/api/record_api.h"
#include "types/types.h"

#include <limits.h>

enum { MAX_CALLERS_SEARCHED = 4 };

// Reads the value on top of the stack, which is the entry `name` of one of the definition's tables.
typedef bool EntryReader(lua_State *L, LepidaDefinition *definition, const char *name,
                         LepidaError *error);

// A list of strings declares an enum. In GLSL it is an int that counts from 0.
static bool read_choices(lua_State *L, const char *choices[LEPIDA_MAX_CHOICES + 1]) {
  const size_t count = lepida_lua_is_list(L, -1) ? lua_rawlen(L, -1) : 0;
  bool ok = count > 0 && count <= LEPIDA_MAX_CHOICES;
  for (size_t i = 0; ok && i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    ok = (choices[i] = lepida_lua_to_text(L, -1)) != NULL;
    lua_pop(L, 1);
  }
  return ok;
}

static bool read_uniform(lua_State *L, LepidaDefinition *definition, const char *name,
                         LepidaError *error) {
  const char *choices[LEPIDA_MAX_CHOICES + 1] = {0};
  const LepidaHandle *handle = lepida_lua_to_handle(L, -1);
  LepidaValue initial = lepida_value_of(handle ? handle->resource : NULL);
  if (!handle && !lepida_lua_to_constant(L, -1, &initial)) {
    initial = (LepidaValue){0};
  }
  const LepidaProperty row = read_choices(L, choices)
                                 ? (LepidaProperty){name, LEPIDA_IS_ENUM(choices)}
                                 : lepida_uniform_from_default(name, initial);
  return lepida_definition_declare_uniform(definition, &row, lepida_lua_describe(L, -1), error);
}

static bool read_custom(lua_State *L, LepidaDefinition *definition, const char *name,
                        LepidaError *error) {
  LepidaValue default_value;
  if (!lepida_lua_read(L, -1, &lepida_custom_default_property, &default_value, error)) {
    return lepida_fail_prefixed(error, "custom.%s", name);
  }
  return lepida_definition_add_custom(definition, name, default_value, error);
}

// Reads a name, a number, or a list of them.
static bool read_terms(lua_State *L, const LepidaDefinition *definition, LepidaTerms *terms,
                       LepidaError *error) {
  const int index = lua_gettop(L);
  const bool is_list = lepida_lua_is_list(L, index);
  const size_t count = is_list ? lua_rawlen(L, index) : 1;
  for (size_t i = 0; i < count; i++) {
    is_list ? (void)lua_rawgeti(L, index, (lua_Integer)i + 1) : lua_pushvalue(L, index);
    const char *name = lepida_lua_to_text(L, -1);
    if (!name && lua_type(L, -1) != LUA_TNUMBER) {
      return lepida_term_type_error(lepida_lua_describe(L, -1), error);
    }
    if (!lepida_definition_add_term(definition, terms, name, name ? 0 : lua_tonumber(L, -1),
                                    error)) {
      return false;
    }
    lua_pop(L, 1);
  }
  return lepida_terms_check(terms, error);
}

static bool read_clock(lua_State *L, LepidaDefinition *definition, const char *name,
                       LepidaError *error) {
  LepidaTerms rate = {0};
  if (!read_terms(L, definition, &rate, error)) {
    return lepida_fail_prefixed(error, "clocks.%s: ", name);
  }
  return lepida_definition_add_clock(definition, name, &rate, error);
}

static bool read_entries(lua_State *L, LepidaDefinition *definition, const char *field,
                         EntryReader *read_entry, LepidaError *error) {
  const int type = lepida_lua_push_raw(L, 1, field);
  const int table = lua_gettop(L);
  if (type != LUA_TTABLE) {
    return type == LUA_TNIL || lepida_fail(error, "%s must be a table of named values, not %s",
                                           field, lepida_lua_describe(L, -1));
  }
  if (!lepida_lua_push_names(L, table, error)) {
    return lepida_fail_prefixed(error, "%s", field);
  }
  for (lua_Integer i = 1; lua_rawgeti(L, table + 1, i) == LUA_TSTRING; i++) {
    const char *name = lua_tostring(L, -1);
    lua_rawget(L, table);
    if (!read_entry(L, definition, name, error)) {
      return false;
    }
    lua_settop(L, table + 1);
  }
  lua_settop(L, table - 1);
  return true;
}

// Lua does not record where a string was written, so the calling scripts are searched for it.
static LepidaSource locate(lua_State *L, const char *glsl) {
  const char *file = lepida_lua_push_tail_calling_file(L);
  const int line_in_file = file ? lepida_source_find(file, glsl, INT_MAX) : 0;
  if (line_in_file > 0) {
    return (LepidaSource){glsl, file, line_in_file};
  }
  lua_Debug caller;
  for (int level = 1; level <= MAX_CALLERS_SEARCHED && lua_getstack(L, level, &caller); level++) {
    lua_getinfo(L, "Sl", &caller);
    const char *path = caller.source + 1;
    const int line = *caller.source == '@' ? lepida_source_find(path, glsl, caller.currentline) : 0;
    if (line > 0) {
      return (LepidaSource){glsl, path, line};
    }
  }
  return (LepidaSource){.glsl = glsl};
}

// Pushes a field, and returns it unless it is nil.
static const char *push_optional_text(lua_State *L, const char *field) {
  const char *name = lua_pushfstring(L, "effect.define: %s", field);
  return lepida_lua_push_raw(L, 1, field) == LUA_TNIL ? NULL : lepida_lua_check_text(L, -1, name);
}

static bool read_hook(lua_State *L, LepidaDefinition *definition, LepidaHook hook,
                      LepidaError *error) {
  const char *glsl = push_optional_text(L, lepida_hook_options[hook][0]);
  const char *file = push_optional_text(L, lepida_hook_options[hook][1]);
  const LepidaSource source = glsl ? locate(L, glsl) : (LepidaSource){0};
  return lepida_definition_declare_hook(definition, hook, source,
                                        file ? lepida_lua_push_asset_path(L, file) : NULL, error);
}

static bool read_definition(lua_State *L, LepidaDefinition *definition, LepidaError *error) {
  if (lepida_lua_push_raw(L, 1, "crease") != LUA_TNIL) {
    definition->has_crease = true;
    definition->crease =
        (float)lepida_lua_check_number(L, -1, &lepida_crease_property, "effect.define: crease");
  }
  return read_entries(L, definition, "uniforms", read_uniform, error) &&
         read_entries(L, definition, "custom", read_custom, error) &&
         read_entries(L, definition, "clocks", read_clock, error) &&
         (lepida_lua_push_raw(L, 1, "reach") == LUA_TNIL ||
          read_terms(L, definition, &definition->reach, error) ||
          lepida_fail_prefixed(error, "reach: ")) &&
         read_hook(L, definition, LEPIDA_HOOK_VERTEX, error) &&
         read_hook(L, definition, LEPIDA_HOOK_FRAGMENT, error) &&
         lepida_definition_finish(definition, error);
}

static int define(lua_State *L) {
  lepida_lua_check_keys(L, 1, "effect.define", lepida_definition_options, false);
  lua_settop(L, 1);
  luaL_checkstack(L, 3 * LUA_MINSTACK, NULL);
  lepida_lua_push_raw(L, 1, "name");
  const char *name = lepida_lua_check_text(L, 2, "effect.define: name");
  LepidaError error;
  LepidaDefinition *definition =
      LEPIDA_PUSH_NEW(L, NULL, lepida_definition_new(name, &error), &error);
  lepida_lua_check_in(L, "effect.define", read_definition(L, definition, &error), &error);
  lua_settop(L, 3);
  return 1;
}

static int instantiate(lua_State *L) {
  const LepidaDefinition *definition = lepida_lua_check_resource(L, 1, "effect definition");
  lepida_lua_push_record(L, &definition->schema, 2);
  return 1;
}

void lepida_lua_open_effects(lua_State *L) {
  static const LepidaClass class = {"effect definition", .call = instantiate,
                                    .is_constructor = true};
  lepida_lua_register_class(L, &class);
  lua_pushcfunction(L, define);
  lepida_lua_export(L, "effect.define");
  for (const LepidaBuiltin *const *builtin = lepida_builtins; *builtin; builtin++) {
    LepidaError error;
    const LepidaDefinition *definition =
        lepida_engine_builtin(&lepida_lua_state(L)->engine, *builtin, &error);
    lepida_lua_check(L, definition, &error);
    lepida_lua_push_resource(L, definition);
    lepida_lua_export(L, definition->schema.type.name);
  }
}
