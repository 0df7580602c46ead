// A material's texture as it shows on a sprite. It is filtered in advance for each size on screen,
// so that one read takes the place of the eight of trilinear filtering (Williams, "Pyramidal
// Parametrics", 1983). Its axes are the quad's sides, so it has the UVs and the wrapping in it.
#pragma once

#include "render/raster/pose_table.h"

// Step n is for a sprite of 2^(n / 2) pixels. The first steps have the coarse side.
enum {
  LEPIDA_SPRITE_STEPS = 12,
  LEPIDA_COARSE_STEPS = 7,
  LEPIDA_COARSE_SIDE = 32,
  LEPIDA_FINE_SIDE = 64,
  LEPIDA_COARSE_TEXELS = LEPIDA_COARSE_SIDE * LEPIDA_COARSE_SIDE,
  LEPIDA_FINE_TEXELS = LEPIDA_FINE_SIDE * LEPIDA_FINE_SIDE,
  LEPIDA_IMAGE_TEXELS = LEPIDA_COARSE_STEPS * LEPIDA_COARSE_TEXELS +
                        (LEPIDA_SPRITE_STEPS - LEPIDA_COARSE_STEPS) * LEPIDA_FINE_TEXELS,
};

typedef struct LepidaSpriteTexture {
  // In the space that the scene is lit in, with premultiplied alpha. The first is transparent. Then
  // come the steps of each frame of each layer, or without a texture, one white texel.
  const float (*texels)[4];
  int image_count, frame_count; // 0 without a texture
  // How far the texture coordinates move along each side, as a share of the farther of the two.
  vec2s sides[2];
} LepidaSpriteTexture;

// Finds or builds the texture for an item whose mesh is this quad.
bool lepida_sprite_texture(const LepidaFrame *frame, const LepidaDrawItem *item,
                           const LepidaRestPatch *quad, LepidaSpriteTexture *texture,
                           LepidaError *error);
