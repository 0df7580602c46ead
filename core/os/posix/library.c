#include "os/library.h"

#include "os/posix/system.h"
#include "os/thread.h"

#include <dlfcn.h>

static bool load(const char *file, const LepidaSymbol *symbols, LepidaError *error) {
  void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
  if (!library) {
    return lepida_fail(error, "cannot load the library %s (%s)", file, dlerror());
  }
  for (const LepidaSymbol *symbol = symbols; symbol->name; symbol++) {
    void *address = lepida_system_host_function(symbol->name);
    address = address ? address : dlsym(library, symbol->name);
    if (!address) {
      return lepida_fail(error, "the library %s has no function %s", file, symbol->name);
    }
    memcpy(symbol->pointer, &address, sizeof address);
  }
  return true;
}

bool lepida_library_load(const char *file, const LepidaSymbol *symbols, LepidaError *error) {
  const LepidaSymbol *last = symbols;
  while (last[1].name) {
    last++;
  }
  lepida_mutex_lock(lepida_setup_mutex());
  void *loaded; // the last pointer is set only if all the others were
  memcpy(&loaded, last->pointer, sizeof loaded);
  const bool ok = loaded || load(file, symbols, error);
  lepida_mutex_unlock(lepida_setup_mutex());
  return ok;
}
