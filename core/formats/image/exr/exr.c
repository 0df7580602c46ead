#include "formats/image/exr/exr.h"

#include "base/memory.h"
#include "formats/image/exr/ipc_messages.h"
#include "os/process.h"

static LepidaProcess *start_helper(LepidaError *error) {
  LepidaText path = {0};
  lepida_helper_path(&path, LEPIDA_EXR_HELPER);
  LepidaProcess *helper =
      lepida_text_check(&path, error)
          ? lepida_process_start((const char *[]){path.characters, NULL}, true, error)
          : NULL;
  if (!helper && error->code == LEPIDA_ERROR_NOT_FOUND) {
    lepida_error_set(error, "reading OpenEXR needs the program %s, which is missing",
                     path.characters);
  }
  lepida_text_free(&path);
  return helper;
}

// Says why the helper has stopped answering.
static void report_exit(LepidaProcess **helper, LepidaError *error) {
  const LepidaProcessExit result = lepida_process_wait(*helper);
  *helper = NULL;
  if (result.status == LEPIDA_EXR_CANNOT_START) {
    lepida_error_set(error, "cannot start the OpenEXR decoder: %s", result.errors);
  } else if (result.status == LEPIDA_EXR_BAD_FILE) {
    lepida_error_set(error, "%s", result.errors);
  } else {
    lepida_error_set(error, "the OpenEXR image seems damaged: the decoder %s",
                     result.timed_out ? "took too long to read it" : "crashed on it");
  }
}

static void store_row(LepidaTexture *texture, int y, const float (*row)[4]) {
  for (int x = 0; x < texture->width; x++) {
    const size_t offset = lepida_texture_offset(texture, x, y);
    const float alpha = row[x][3] < 1 ? fmaxf(row[x][3], 0) : 1;
    texture->pixels[offset + 3] = (uint8_t)lrintf(255 * alpha);
    for (int channel = 0; channel < 3; channel++) {
      texture->light[offset / 4][channel] = row[x][channel] / (alpha > 0 ? alpha : 1);
    }
  }
}

static bool receive_pixels(LepidaProcess **helper, LepidaTexture *texture, LepidaError *error) {
  float(*row)[4] = lepida_allocate((size_t)texture->width, sizeof *row, error);
  bool ok = row;
  for (int y = 0; ok && y < texture->height; y++) {
    ok = lepida_process_read(*helper, row, (size_t)texture->width * sizeof *row);
    if (ok) {
      store_row(texture, y, row);
    } else {
      report_exit(helper, error);
    }
  }
  lepida_free(row);
  return ok;
}

LepidaTexture *lepida_exr_decode(const char *bytes, size_t size, LepidaError *error) {
  LepidaProcess *helper = start_helper(error);
  if (!helper) {
    return NULL;
  }
  const LepidaExrRequest request = {LEPIDA_EXR_PROTOCOL, size, LEPIDA_MAX_TEXTURE_SIDE};
  LepidaExrSize reply;
  if (!lepida_process_write(helper, &request, sizeof request) ||
      !lepida_process_write(helper, bytes, size) ||
      !lepida_process_read(helper, &reply, sizeof reply)) {
    report_exit(&helper, error);
    return NULL;
  }
  LepidaTexture *texture = lepida_texture_new_hdr(reply.width, reply.height, error);
  const bool ok = texture && receive_pixels(&helper, texture, error);
  lepida_process_kill(helper);
  if (!ok) {
    lepida_release(texture);
    return NULL;
  }
  lepida_texture_finish_hdr(texture);
  return texture;
}
