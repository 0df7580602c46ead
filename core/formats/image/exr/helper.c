// The program that decodes one OpenEXR image, for exr.c. It is not part of the module.
#include "base/memory.h"
#include "formats/image/exr/decoder.h"
#include "formats/image/exr/ipc_messages.h"
#include "os/process.h"

int main(void) {
  LepidaExrRequest request;
  if (fread(&request, sizeof request, 1, stdin) != 1 || request.protocol != LEPIDA_EXR_PROTOCOL) {
    fputs("it must be started by the lepida.so that it was built with\n", stderr);
    return LEPIDA_EXR_CANNOT_START;
  }
  const size_t size = request.file_size;
  FILE *output = lepida_process_isolate((unsigned)(60 + (size >> 20)), (UINT64_C(1) << 30) + size);
  LepidaError error;
  char *bytes = output ? lepida_allocate(size, 1, &error) : NULL;
  int status = LEPIDA_EXR_CANNOT_START;
  if (bytes && fread(bytes, 1, size, stdin) == size) {
    status =
        lepida_exr_send_pixels(bytes, size, request.max_side, output) ? 0 : LEPIDA_EXR_BAD_FILE;
    fflush(output);
  } else {
    perror("it cannot set its limits, or receive the file");
  }
  lepida_free(bytes);
  return status;
}
