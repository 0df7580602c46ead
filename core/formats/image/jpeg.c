#include "formats/image/jpeg.h"

#include <turbojpeg.h>

#include "formats/image/exif.h"

// Returns whether an end-of-image marker follows the last start-of-scan marker.
static bool has_end_marker(const char *bytes, size_t size) {
  size_t at = size - 2;
  while (at > 0 && !(bytes[at] == '\xFF' && (bytes[at + 1] == '\xD9' || bytes[at + 1] == '\xDA'))) {
    at--;
  }
  return bytes[at + 1] == '\xD9';
}

// TurboJPEG fills in missing or damaged data with only a warning, and reports only the first. So
// warnings fail here, except the harmless ones that cameras and editors commonly cause.
static bool check_decoding(tjhandle decoder, int status, const char *bytes, size_t size,
                           LepidaError *error) {
  const char *message = tjGetErrorStr2(decoder);
  const bool is_harmless = tjGetErrorCode(decoder) == TJERR_WARNING &&
                           (strstr(message, "extraneous bytes") || strstr(message, "JFIF") ||
                            strstr(message, "SOS parameters"));
  if (status == 0 || (is_harmless && has_end_marker(bytes, size))) {
    return true;
  }
  return has_end_marker(bytes, size) && !strstr(message, "Premature end")
             ? lepida_fail(error, "the JPEG is damaged: %s", message)
             : lepida_fail(error, "the JPEG is cut off");
}

// Adobe stores CMYK inverted: 255 means no ink.
static void cmyk_to_rgba(LepidaTexture *texture) {
  for (size_t i = 0; i < lepida_texture_size(texture); i += 4) {
    uint8_t *pixel = &texture->pixels[i];
    for (int channel = 0; channel < 3; channel++) {
      pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
    }
    pixel[3] = 255;
  }
}

static LepidaTexture *decode(tjhandle decoder, const char *bytes, size_t size, LepidaError *error) {
  const unsigned char *data = (const unsigned char *)bytes;
  int width = 0;
  int height = 0;
  int subsampling;
  int color_space = TJCS_RGB;
  // This reports a failure for an unusual subsampling, but the image can still be decoded.
  int status =
      tjDecompressHeader3(decoder, data, size, &width, &height, &subsampling, &color_space);
  if (width <= 0 || height <= 0) { // libjpeg-turbo 3 gives -1 for a header that it cannot read
    check_decoding(decoder, status ? status : -1, bytes, size, error);
    return NULL;
  }
  const bool is_cmyk = color_space == TJCS_CMYK || color_space == TJCS_YCCK;
  LepidaTexture *texture = lepida_texture_new(width, height, error);
  if (!texture) {
    return NULL;
  }
  status = tjDecompress2(decoder, data, size, texture->pixels, width, 0, height,
                         is_cmyk ? TJPF_CMYK : TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS);
  if (!check_decoding(decoder, status, bytes, size, error)) {
    lepida_release(texture);
    return NULL;
  }
  if (is_cmyk) {
    cmyk_to_rgba(texture);
  }
  return texture;
}

// The orientation says which sides of the image the first stored row and column are on.
static LepidaTexture *apply_orientation(const LepidaTexture *stored, int orientation,
                                        LepidaError *error) {
  const bool is_transposed = orientation >= 5;
  const bool flips_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
  const bool flips_y = orientation == 3 || orientation == 4 || orientation >= 7;
  LepidaTexture *upright = is_transposed ? lepida_texture_new(stored->height, stored->width, error)
                                         : lepida_texture_new(stored->width, stored->height, error);
  for (int y = 0; upright && y < upright->height; y++) {
    for (int x = 0; x < upright->width; x++) {
      const int flipped_x = flips_x ? upright->width - 1 - x : x;
      const int flipped_y = flips_y ? upright->height - 1 - y : y;
      const size_t source = is_transposed ? lepida_texture_offset(stored, flipped_y, flipped_x)
                                          : lepida_texture_offset(stored, flipped_x, flipped_y);
      memcpy(&upright->pixels[lepida_texture_offset(upright, x, y)], &stored->pixels[source], 4);
    }
  }
  return upright;
}

LepidaTexture *lepida_jpeg_decode(const char *bytes, size_t size, LepidaError *error) {
  tjhandle decoder = tjInitDecompress();
  if (!decoder) {
    lepida_error_set(error, "%s", tjGetErrorStr2(NULL));
    return NULL;
  }
  LepidaTexture *stored = decode(decoder, bytes, size, error);
  tjDestroy(decoder);
  const int orientation = stored ? lepida_exif_orientation(bytes, size) : 1;
  LepidaTexture *upright =
      orientation > 1 ? apply_orientation(stored, orientation, error) : lepida_retain(stored);
  lepida_release(stored);
  return upright;
}
