// The internal module "lepida.terminal": the REPL's line editor, Ctrl-C, and the watchdog.
#include "os/terminal.h"

#include "internal/internal.h"
#include "platform/line_editor.h"

#include <string.h>

#define METATABLE "lepida.editor"
#define OWN_SOURCE "=lepida/"
#define LUAJIT_BUILTIN "[builtin:" // a library function written in Lua, such as table.remove
#define WATCHDOG "lepida.watchdog"

enum { POLL_INSTRUCTIONS = 1000 };

// Signal handlers are process-wide, so only one Lua state can catch Ctrl-C at a time.
static lua_State *main_thread;
static bool is_stopped; // by the watchdog

static void ask_watchdog(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, WATCHDOG) == LUA_TFUNCTION &&
      lua_pcall(L, 0, 1, 0) == LUA_OK && lua_toboolean(L, -1)) {
    is_stopped = true;
  }
  lua_pop(L, 1);
}

// Raises at every instruction until the interrupt is cleared, so that no pcall can swallow it.
// Lepida's own Lua code is exempt: it must clear the interrupt, and keep the player consistent.
static void raise_if_interrupted(lua_State *L, lua_Debug *where) {
  // This comes first, or it could undo the request of a signal that arrives during the checks.
  const bool polls = LEPIDA_HOOKS_ARE_PER_THREAD && L != main_thread;
  lua_sethook(L, raise_if_interrupted, polls ? LUA_MASKCOUNT : 0, POLL_INSTRUCTIONS);
  if (lepida_watchdog_take()) {
    ask_watchdog(L);
  }
  if (!lepida_ctrl_c_is_pending() && !is_stopped) {
    return;
  }
  lua_sethook(L, raise_if_interrupted, LUA_MASKCOUNT, 1);
  lua_getinfo(L, "Sl", where);
  if (strncmp(where->source, OWN_SOURCE, strlen(OWN_SOURCE)) != 0 &&
      strncmp(where->short_src, LUAJIT_BUILTIN, strlen(LUAJIT_BUILTIN)) != 0) {
    luaL_error(L, "%s:%d: %s", where->short_src, where->currentline,
               is_stopped ? "stopped here, because a file was saved" : "interrupted");
  }
}

// lua_sethook is the one call that Lua allows in a signal handler.
static void stop_main_thread(void) {
  lua_sethook(main_thread, raise_if_interrupted, LUA_MASKCOUNT, 1);
}

static int catch_interrupts(lua_State *L) {
  main_thread = lepida_lua_lasting_thread(L);
  lepida_ctrl_c_catch(lua_toboolean(L, 1) ? stop_main_thread : NULL);
  return 0;
}

// A signal handler cannot know which coroutine is running, so each one polls.
static int watch_coroutine(lua_State *L) {
  if (LEPIDA_HOOKS_ARE_PER_THREAD) {
    lua_sethook(L, raise_if_interrupted, LUA_MASKCOUNT, POLL_INSTRUCTIONS);
  }
  return 0;
}

// set_watchdog(should_stop) calls that function once a second while Lua runs, and stops the user's
// Lua once it returns true. set_watchdog() ends this, and returns whether it did.
static int set_watchdog(lua_State *L) {
  lua_settop(L, 1);
  const bool is_on = lua_isfunction(L, 1);
  lua_setfield(L, LUA_REGISTRYINDEX, WATCHDOG);
  lepida_watchdog_set(is_on);
  lua_pushboolean(L, is_stopped);
  is_stopped = false;
  return 1;
}

static int clear_interrupt(lua_State *L) {
  lua_pushboolean(L, lepida_ctrl_c_is_pending());
  lepida_ctrl_c_clear();
  return 1;
}

static int is_present(lua_State *L) {
  lua_pushboolean(L, lepida_stream_is_terminal(stdin) && lepida_stream_is_terminal(stdout));
  return 1;
}

static int columns(lua_State *L) {
  lua_pushinteger(L, lepida_terminal_columns());
  return 1;
}

static LepidaEditor *check_editor(lua_State *L) {
  LepidaEditor *editor = *(LepidaEditor **)luaL_checkudata(L, 1, METATABLE);
  luaL_argcheck(L, editor, 1, "the editor is closed");
  return editor;
}

// The stack slots of `read`. An error must not jump through libedit, so it is kept in FAILURE.
enum { EDITOR = 1, PROMPT, IDLE, COMPLETE, FAILURE };

static double idle(void *context) {
  lua_State *L = context;
  if (!lua_isnil(L, FAILURE)) {
    return -1;
  }
  lua_pushvalue(L, IDLE);
  if (lua_pcall(L, 0, 1, 0) != LUA_OK) {
    lua_replace(L, FAILURE);
    return -1;
  }
  const double seconds = lua_isnumber(L, -1) ? lua_tonumber(L, -1) : -1;
  lua_pop(L, 1);
  return seconds;
}

static int call_completer(lua_State *L) {
  lua_pushstring(L, lua_touserdata(L, 2));
  lua_remove(L, 2);
  lua_call(L, 1, 0);
  return 0;
}

static void complete(void *context, const char *before_cursor) {
  lua_State *L = context;
  lua_pushcfunction(L, call_completer);
  lua_pushvalue(L, COMPLETE);
  lua_pushlightuserdata(L, (void *)before_cursor);
  if (lua_pcall(L, 2, 0, 0) != LUA_OK) {
    lua_replace(L, FAILURE);
  }
}

// editor:read(prompt, idle, complete) returns the line, false for Ctrl-C, or nil at end of input.
static int read_line(lua_State *L) {
  LepidaEditor *editor = check_editor(L);
  const char *prompt = luaL_checkstring(L, PROMPT);
  lua_settop(L, COMPLETE);
  lua_pushnil(L);
  bool canceled;
  const char *line =
      lepida_editor_read(editor, prompt, &(LepidaEditorCallbacks){idle, complete, L}, &canceled);
  if (!lua_isnil(L, FAILURE)) {
    return lua_error(L);
  }
  canceled ? lua_pushboolean(L, false) : (void)lua_pushstring(L, line);
  return 1;
}

static int print(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 2, &length);
  lepida_editor_print(check_editor(L), text, length);
  return 0;
}

static int insert(lua_State *L) {
  lepida_editor_insert(check_editor(L), luaL_checkstring(L, 2));
  return 0;
}

static int add_history(lua_State *L) {
  LepidaError error;
  if (!lepida_editor_add_history(check_editor(L), luaL_checkstring(L, 2), &error)) {
    lua_pushstring(L, error.message);
    return 1;
  }
  return 0;
}

static int close_editor(lua_State *L) {
  LepidaEditor **editor = luaL_checkudata(L, 1, METATABLE);
  lepida_editor_free(*editor);
  *editor = NULL;
  return 0;
}

static int new_editor(lua_State *L) {
  const char *history_path = luaL_optstring(L, 1, NULL);
  LepidaEditor **editor = lua_newuserdatauv(L, sizeof *editor, 0);
  *editor = NULL;
  luaL_setmetatable(L, METATABLE);
  LepidaError error;
  *editor = lepida_editor_new(history_path, &error);
  lepida_lua_check(L, *editor, &error);
  return 1;
}

static int load_terminal(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", close_editor}, {NULL, NULL}};
  static const luaL_Reg methods[] = {{"read", read_line},     {"print", print},
                                     {"insert", insert},      {"add_history", add_history},
                                     {"close", close_editor}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"editor", new_editor},
                                       {"is_present", is_present},
                                       {"columns", columns},
                                       {"catch_interrupts", catch_interrupts},
                                       {"watch_coroutine", watch_coroutine},
                                       {"set_watchdog", set_watchdog},
                                       {"clear_interrupt", clear_interrupt},
                                       {NULL, NULL}};
  lepida_lua_define_metatable(L, METATABLE, metamethods);
  lepida_lua_prepare_function(L, call_completer);
  luaL_getmetatable(L, METATABLE);
  luaL_newlib(L, methods);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}

void lepida_lua_open_terminal(lua_State *L) {
  lepida_lua_preload(L, "lepida.terminal", load_terminal);
}
