#include "formats/image/png.h"

#include <spng.h>
#include <stdlib.h>

static bool check_decoding(int status, LepidaError *error) {
  if (status == SPNG_EMEM || status == SPNG_EZLIB_INIT) {
    return lepida_fail_coded(error, LEPIDA_ERROR_OUT_OF_MEMORY, "out of memory");
  }
  if (status == SPNG_IO_EOF) {
    return lepida_fail(error, "the PNG is cut off");
  }
  return status == 0 || lepida_fail(error, "the PNG is damaged: %s", spng_strerror(status));
}

LepidaTexture *lepida_png_decode(const char *bytes, size_t size, LepidaError *error) {
  spng_ctx *decoder = spng_ctx_new(0);
  struct spng_ihdr header;
  LepidaTexture *texture = NULL;
  if (check_decoding(decoder ? spng_set_png_buffer(decoder, bytes, size) : SPNG_EMEM, error) &&
      check_decoding(spng_get_ihdr(decoder, &header), error)) {
    texture = lepida_texture_new(header.width, header.height, error);
  }
  if (texture &&
      !check_decoding(spng_decode_image(decoder, texture->pixels, lepida_texture_size(texture),
                                        SPNG_FMT_RGBA8, SPNG_DECODE_TRNS),
                      error)) {
    lepida_release(texture);
    texture = NULL;
  }
  spng_ctx_free(decoder);
  return texture;
}

static bool encode(struct spng_ihdr header, const void *pixels, size_t pixel_size, LepidaText *file,
                   LepidaError *error) {
  spng_ctx *encoder = spng_ctx_new(SPNG_CTX_ENCODER);
  int status = encoder ? spng_set_option(encoder, SPNG_ENCODE_TO_BUFFER, 1) : SPNG_EMEM;
  status = status ? status : spng_set_ihdr(encoder, &header);
  status = status ? status
                  : spng_encode_image(encoder, pixels, pixel_size * header.width * header.height,
                                      SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  void *bytes = status ? NULL : spng_get_png_buffer(encoder, &size, &status);
  if (bytes) {
    lepida_text_append(file, bytes, size);
  }
  const bool ok =
      bytes ? lepida_text_check(file, error) : lepida_fail(error, "%s", spng_strerror(status));
  free(bytes);
  spng_ctx_free(encoder);
  return ok;
}

bool lepida_png_encode(const LepidaTexture *texture, LepidaText *file, LepidaError *error) {
  const struct spng_ihdr header = {texture->width, texture->height, 8,
                                   SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
  return encode(header, texture->pixels, 4, file, error);
}

bool lepida_png_encode_rgb16(const uint16_t (*pixels)[3], size_t width, size_t height,
                             LepidaText *file, LepidaError *error) {
  const struct spng_ihdr header = {width, height, 16, SPNG_COLOR_TYPE_TRUECOLOR};
  return encode(header, pixels, sizeof *pixels, file, error);
}
