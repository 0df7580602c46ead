#include "os/library.h"

#include "base/memory.h"
#include "os/thread.h"
#include "os/win32/system.h"

// Neither the current folder nor the PATH is searched: a scene's folder could hold any DLL.
static HMODULE open_library(const char *file, LepidaError *error) {
  HMODULE library = GetModuleHandleA(file); // the host's copy comes first
  if (library) {
    return library;
  }
  LepidaText path = {0};
  lepida_own_folder(&path);
  lepida_text_print(&path, "%s", file);
  wchar_t *wide = lepida_text_check(&path, error) ? lepida_wide_path(path.characters, error) : NULL;
  if (wide) {
    library = LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    library = library ? library : LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!library) {
      lepida_fail_windows(error);
      lepida_error_prefix(error, "cannot load the library %s: ", path.characters);
    }
  }
  lepida_free(wide);
  lepida_text_free(&path);
  return library;
}

static bool load(const char *file, const LepidaSymbol *symbols, LepidaError *error) {
  HMODULE library = open_library(file, error);
  if (!library) {
    return false;
  }
  GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                     (const char *)library, &(HMODULE){NULL});
  for (const LepidaSymbol *symbol = symbols; symbol->name; symbol++) {
    const FARPROC address = GetProcAddress(library, symbol->name);
    if (!address) {
      return lepida_fail(error, "the library %s has no function %s", file, symbol->name);
    }
    memcpy(symbol->pointer, &address, sizeof address);
  }
  return true;
}

// The last pointer is set only if all the others were.
static bool is_loaded(const LepidaSymbol *symbols) {
  while (symbols[1].name) {
    symbols++;
  }
  return memcmp(symbols->pointer, &(FARPROC){NULL}, sizeof(FARPROC)) != 0;
}

bool lepida_library_load(const char *file, const LepidaSymbol *symbols, LepidaError *error) {
  lepida_mutex_lock(lepida_setup_mutex());
  const bool ok = is_loaded(symbols) || load(file, symbols, error);
  lepida_mutex_unlock(lepida_setup_mutex());
  return ok;
}
