// An RGBA8 image in memory: a material's texture, or a frame read back from a renderer. An HDR
// image also has its light in floats, and its 8-bit pixels are that light clipped.
#pragma once

#include "base/kernel_math.h"
#include "base/resource.h"
#include "base/srgb.h"

enum { LEPIDA_MAX_TEXTURE_SIDE = 16384 };

typedef struct LepidaTexture {
  LepidaResource resource;
  int width, height;
  uint32_t checksum; // 0 until a save has needed it
  float (*light)[3]; // linear, in the order of `pixels`; NULL unless it is an HDR image
  uint8_t pixels[];  // sRGB with straight alpha, four bytes per pixel, top row first
} LepidaTexture;

extern const LepidaType lepida_texture_type;

// Returns a transparent texture for the caller to fill in. It is immutable once it is shared.
LepidaTexture *lepida_texture_new(int64_t width, int64_t height, LepidaError *error);

// Returns an opaque HDR texture. The caller fills in `light`, and then calls `finish`, which makes
// it finite and not negative, and computes the colours of `pixels`.
LepidaTexture *lepida_texture_new_hdr(int64_t width, int64_t height, LepidaError *error);
void lepida_texture_finish_hdr(LepidaTexture *texture);

// Flips an unshared 8-bit texture vertically, because OpenGL stores the bottom row first.
void lepida_texture_flip(LepidaTexture *texture);
// The same for its columns.
void lepida_texture_mirror(LepidaTexture *texture);

static inline size_t lepida_texture_size(const LepidaTexture *texture) {
  return (size_t)texture->width * (size_t)texture->height * 4;
}

static inline size_t lepida_texture_offset(const LepidaTexture *texture, int x, int y) {
  return ((size_t)y * (size_t)texture->width + (size_t)x) * 4;
}

// Reads the linear light of a pixel of any texture.
static inline void lepida_texture_light(const LepidaTexture *texture, int x, int y,
                                        float light[3]) {
  const size_t offset = lepida_texture_offset(texture, x, y);
  for (int channel = 0; channel < 3; channel++) {
    light[channel] = texture->light
                         ? texture->light[offset / 4][channel]
                         : lepida_srgb_decode((float)texture->pixels[offset + channel] / 255);
  }
}

// Returns the pixel at (x, y), with clamp-to-edge addressing.
static inline const uint8_t *lepida_texture_texel(const LepidaTexture *texture, int x, int y) {
  return &texture->pixels[lepida_texture_offset(texture, LEPIDA_CLAMP(x, 0, texture->width - 1),
                                                LEPIDA_CLAMP(y, 0, texture->height - 1))];
}
