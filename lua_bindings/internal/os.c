// "lepida.os": what the Lua tools need of the system and standard Lua lacks. No shell is used.
#include "internal/internal.h"
#include "os/file.h"
#include "os/path.h"
#include "os/peak_memory.h"
#include "os/process.h"

enum { MAX_ARGUMENTS = 30 };

// split(path) returns the folder, with its last separator, and the name.
static int split(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  const size_t length = lepida_path_folder_length(path);
  lua_pushlstring(L, path, length);
  lua_pushstring(L, path + length);
  return 2;
}

static int has_root(lua_State *L) {
  lua_pushboolean(L, lepida_path_root_length(luaL_checkstring(L, 1)) > 0);
  return 1;
}

// kind(path) returns "missing", "folder", "file" or "stream", or else nil and the cause.
static int kind(lua_State *L) {
  static const char *const names[] = {[LEPIDA_PATH_MISSING] = "missing",
                                      [LEPIDA_PATH_FOLDER] = "folder",
                                      [LEPIDA_PATH_FILE] = "file",
                                      [LEPIDA_PATH_STREAM] = "stream"};
  LepidaPathKind found;
  LepidaError error;
  if (lepida_path_kind(lepida_lua_check_text(L, 1, "the path"), &found, &error)) {
    lua_pushstring(L, names[found]);
    return 1;
  }
  lua_pushnil(L);
  lua_pushstring(L, error.message);
  return 2;
}

static int create_folder(lua_State *L) {
  const char *path = lepida_lua_check_text(L, 1, "the path");
  LepidaError error;
  if (!lepida_folder_create(path, &error)) {
    lepida_lua_fail(L, "cannot create the folder '%s': %s", path, error.message);
  }
  return 0;
}

// check_writable(path) raises unless a file can be saved there. It leaves nothing behind.
static int check_writable(lua_State *L) {
  const char *path = lepida_lua_check_text(L, 1, "the path");
  LepidaAtomicFile file = {0};
  LepidaError error;
  LepidaPathKind found;
  const bool ok =
      lepida_path_kind(path, &found, &error) && lepida_atomic_file_begin(&file, path, &error);
  lepida_atomic_file_discard(&file);
  if (!ok) {
    lepida_lua_fail(L, "cannot save '%s': %s", path, error.message);
  }
  return 0;
}

// errors_of(program, ...) runs it with no input, and returns the start of its stderr, or nil if it
// cannot be started.
static int errors_of(lua_State *L) {
  const char *arguments[MAX_ARGUMENTS + 1] = {luaL_checkstring(L, 1)};
  luaL_argcheck(L, lua_gettop(L) <= MAX_ARGUMENTS, 1, "too many arguments");
  for (int i = 2; i <= lua_gettop(L); i++) {
    arguments[i - 1] = luaL_checkstring(L, i);
  }
  LepidaError error;
  LepidaProcess *process = lepida_process_start(arguments, true, &error);
  if (!process) {
    return 0;
  }
  const LepidaProcessExit result = lepida_process_wait(process);
  lua_pushstring(L, result.errors);
  return 1;
}

static int peak_memory(lua_State *L) {
  lua_pushnumber(L, (double)lepida_peak_memory());
  return 1;
}

static int reset_peak_memory(lua_State *L) {
  (void)L;
  lepida_peak_memory_reset();
  return 0;
}

static int load(lua_State *L) {
  static const luaL_Reg functions[] = {{"split", split},
                                       {"has_root", has_root},
                                       {"kind", kind},
                                       {"create_folder", create_folder},
                                       {"check_writable", check_writable},
                                       {"errors_of", errors_of},
                                       {"peak_memory", peak_memory},
                                       {"reset_peak_memory", reset_peak_memory},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_os(lua_State *L) {
  lepida_lua_preload(L, "lepida.os", load);
}
