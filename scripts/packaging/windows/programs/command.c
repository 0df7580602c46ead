// lepida.exe: a Lua state that runs `lepida.cli`, with the module and the data that lie beside it.
#include "os/file.h"
#include "os/path.h"
#include "os/terminal.h"
#include "os/win32/system.h"

#include <conio.h>
#include <lauxlib.h>
#include <lualib.h>

// The command's own modules are loaded by their paths, so that nothing else can stand in for them.
static const char MAIN[] =
    "local folder = ...\n"
    "for _, name in ipairs { 'argparse', 'dkjson' } do\n"
    "  package.preload[name] = function() return dofile(folder .. 'lua/' .. name .. '.lua') end\n"
    "end\n"
    "package.cpath = folder .. '?.dll;' .. package.cpath\n"
    "package.loaded.lepida = assert(package.loadlib(folder .. 'lepida.dll', 'luaopen_lepida'))()\n"
    "return require('lepida.cli').main(arg, folder .. 'scripts')";

typedef struct Arguments {
  int count;
  char **items;
} Arguments;

static int run(lua_State *L) {
  const Arguments *arguments = lua_touserdata(L, 1);
  const char *folder = lua_touserdata(L, 2);
  luaL_openlibs(L);
  lua_gc(L, LUA_GCGEN, 0, 0); // as the interpreter does
  lua_newtable(L);
  for (int i = 0; i < arguments->count; i++) {
    lua_pushstring(L, arguments->items[i]);
    lua_rawseti(L, -2, i);
  }
  lua_setglobal(L, "arg");
  if (luaL_loadbuffer(L, MAIN, strlen(MAIN), "=lepida.exe") != LUA_OK) {
    return lua_error(L);
  }
  lua_pushstring(L, folder);
  lua_call(L, 1, 1);
  return 1;
}

static int run_command(Arguments arguments) {
  LepidaText folder = {0};
  lepida_own_folder(&folder);
  lua_State *L = folder.failed ? NULL : luaL_newstate();
  int status = 1;
  if (L) {
    lua_pushcfunction(L, run);
    lua_pushlightuserdata(L, &arguments);
    lua_pushlightuserdata(L, folder.characters);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK) {
      status = (int)lua_tointeger(L, -1);
    } else {
      fprintf(stderr, "lepida: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "it failed");
    }
    lua_close(L);
  } else {
    fputs("lepida: out of memory\n", stderr);
  }
  lepida_text_free(&folder);
  return status;
}

// Explorer gives a program a console of its own, which closes when the program ends.
static bool is_started_by_explorer(void) {
  DWORD processes[2];
  return GetConsoleProcessList(processes, 2) == 1 && lepida_stream_is_terminal(stdin) &&
         lepida_stream_is_terminal(stdout);
}

int main(int count, char **items) {
  if (GetACP() != CP_UTF8) {
    fputs("lepida: this needs Windows 10 version 1903 or later\n", stderr);
    return 1;
  }
  // Whatever is dropped comes as a full path. If it is no script, the error must stay to be read.
  const bool has_no_command =
      count == 1 || (count == 2 && (lepida_path_has_extension(items[1], ".lua") ||
                                    lepida_path_root_length(items[1]) > 0));
  if (!has_no_command || !is_started_by_explorer()) {
    return run_command((Arguments){count, items});
  }
  // A double click opens an example, and a dropped script opens itself.
  char *implied[] = {items[0], "repl", count == 2 ? items[1] : "swarm"};
  const int status = run_command((Arguments){ARRAYSIZE(implied), implied});
  // The last thing that the REPL prints is the user's edits.
  fputs("Press a key to close this window.\n", stderr);
  _getch();
  return status;
}
