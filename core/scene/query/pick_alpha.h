// The alpha test of picking. It follows the texturing of shaders/mesh/surface.glsl, without mipmaps
// or fragment hooks.
#pragma once

#include "assets/image/texture.h"
#include "scene/renderable.h"

// What decides where one particle can be seen through.
typedef struct LepidaPickAlpha {
  float cutoff; // 0 if it is solid
  const LepidaTexture *texture;
  LepidaSampler sampler;
  const LepidaRecord *flipbook;
  float frame;
  float material_alpha, particle_alpha;
  bool adds_tint;
} LepidaPickAlpha;

// `particle_alpha` is that of the row's pose.
LepidaPickAlpha lepida_pick_alpha(const LepidaRenderable *renderable, size_t row,
                                  float particle_alpha);

// Returns whether a point of the mesh is drawn.
bool lepida_pick_alpha_passes(const LepidaPickAlpha *alpha, const LepidaVertex *point);
