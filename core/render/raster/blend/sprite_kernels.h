// The kernels that project sprites and blend them, and the data that passes between them.
#pragma once

#include "render/raster/blend/sprite_texture.h"
#include "render/raster/particles.h"
#include "render/raster/shading.h"

// A bin is a band of this many rows. Its colours and depths stay in one core's cache.
enum { LEPIDA_SPRITE_BIN_ROWS = 16 };

// What the sprites of one item share.
typedef struct LepidaSpriteItem {
  LepidaShading shading;
  LepidaSpriteTexture texture;
  const LepidaPoseTable *quad;
  LepidaProjection projection;
  vec4s to_world[3]; // the rows of the swarm's transform
  bool only_adds;    // its light is the texel times `factor`, and hides nothing
} LepidaSpriteItem;

// The samples that a sprite may cover. It has none if it has no rows.
typedef struct LepidaSpriteBox {
  uint16_t x, y, columns, rows;
} LepidaSpriteBox;

// A sprite on screen. Its coordinates s and t run along its sides, from 0 to `side`.
typedef struct LepidaSprite {
  float s, t, depth; // at the centre of the box's first pixel; the depth is in window space
  uint32_t first_texel;
  float s_per_x, t_per_x, s_per_y, t_per_y;
  float depth_per_x, depth_per_y;
  LepidaSpriteBox box;
  // Its colour is the texel times `factor`, plus the texel's alpha times `added`.
  float factor[3];
  uint16_t side, item;
  float added[4];
} LepidaSprite;

// A plane of rows for each sample of a pixel, with the bottom row first. Each row is padded by at
// least three pixels.
typedef struct LepidaSpriteTarget {
  int samples;
  size_t stride, plane_size;
  const vec2s *sample_offsets;
  float *depths;      // of what is opaque, in window space
  float (*colors)[4]; // with premultiplied alpha
} LepidaSpriteTarget;

// What the kernels read and write in one frame.
typedef struct LepidaSpriteJob {
  const LepidaFrame *frame;
  const LepidaSpriteItem *items; // one for each draw item
  LepidaShadowDepths shadows[LEPIDA_MAX_SHADOW_MAPS];
  LepidaSprite *sprites;
  LepidaSpriteTarget target;
  bool draws_distances; // for depth of field: see `write_blended` in shaders/mesh/output.glsl
} LepidaSpriteJob;

// The sprites of one block of one item.
typedef struct LepidaSpriteBlock {
  size_t item, count;
  const LepidaRasterParticle *particles; // of the whole block
  const uint32_t *rows;                  // goes on with valid numbers up to a multiple of 8
} LepidaSpriteBlock;

typedef struct LepidaSpriteSetupKernels {
  void (*set_up)(const LepidaSpriteJob *job, const LepidaSpriteBlock *block,
                 LepidaSprite sprites[LEPIDA_BLOCK]);
} LepidaSpriteSetupKernels;

typedef struct LepidaSpriteFillKernels {
  // Blends sprites, in order, into one bin of one plane. They must all touch the bin.
  void (*fill)(const LepidaSpriteJob *job, const uint32_t *indices, size_t count, int bin,
               int sample);
} LepidaSpriteFillKernels;

LEPIDA_DECLARE_KERNELS(LepidaSpriteSetupKernels, lepida_sprite_setup_kernels)
LEPIDA_DECLARE_KERNELS(LepidaSpriteFillKernels, lepida_sprite_fill_kernels)
