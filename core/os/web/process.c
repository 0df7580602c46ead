// No process can be started, so the functions that take one are never given one.
#include "os/process.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const struct {
  const char *program, *message;
} ADVICE[] = {
    {LEPIDA_FBX_HELPER, "FBX cannot be read in a browser; export the model as glTF or OBJ"},
    {LEPIDA_DRACO_HELPER, "Draco cannot be read in a browser; export the model without "
                          "compression, or with meshopt's"},
    {LEPIDA_EXR_HELPER, "OpenEXR cannot be read in a browser; save the image as Radiance .hdr"},
};

// Lua's library refers to this. Emscripten's own would be imported from JavaScript.
int system(const char *command) {
  return command ? -1 : 0;
}

LepidaProcess *lepida_process_start(const char *const *arguments, bool capture_output,
                                    LepidaError *error) {
  (void)capture_output;
  lepida_error_set(error, "cannot start %s: a browser runs no other programs", *arguments);
  for (size_t i = 0; i < LEPIDA_COUNT(ADVICE); i++) {
    if (strcmp(*arguments, ADVICE[i].program) == 0) {
      lepida_error_set(error, "%s", ADVICE[i].message);
    }
  }
  return NULL;
}

bool lepida_process_write(LepidaProcess *process, const void *bytes, size_t size) {
  (void)process, (void)bytes, (void)size;
  return false;
}

bool lepida_process_read(LepidaProcess *process, void *bytes, size_t size) {
  (void)process, (void)bytes, (void)size;
  return false;
}

LepidaProcessExit lepida_process_wait(LepidaProcess *process) {
  (void)process;
  return (LepidaProcessExit){0};
}

void lepida_process_kill(LepidaProcess *process) {
  (void)process;
}

void lepida_helper_path(LepidaText *path, const char *name) {
  lepida_text_print(path, "%s", name);
}
