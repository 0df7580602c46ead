// Mipmaps of the maps that hold numbers and not colours. Their bytes are averaged as they are, and
// their alpha is ignored. The caller frees the result, even after a failure.
#pragma once

#include "assets/image/mipmaps.h"
#include "base/geometry.h"

// The maps of one side of a surface. Any may be NULL.
typedef struct LepidaSurfaceMaps {
  const LepidaTexture *color, *normal, *occlusion, *metallic_roughness, *iridescence;
} LepidaSurfaceMaps;

// The size of level 0, and how a smaller map is enlarged to it.
typedef struct LepidaMapSize {
  int width, height;
  bool is_nearest;
} LepidaMapSize;

// Packs occlusion, roughness, metallic and iridescence into red, green, blue and alpha, so that a
// shader reads them at once. A missing map is 1.
bool lepida_surface_mipmaps(const LepidaSurfaceMaps *maps, LepidaMapSize size,
                            LepidaMipmaps *mipmaps, LepidaError *error);

// Each texel has a unit normal, and in alpha the standard deviation of the normals that it
// averages.
bool lepida_normal_mipmaps(const LepidaTexture *normals, LepidaMapSize size, LepidaMipmaps *mipmaps,
                           LepidaError *error);

// Convert between a texel of a normal map and a unit vector.
vec3s lepida_normal_decode(const uint8_t texel[3]);
void lepida_normal_encode(vec3s normal, uint8_t texel[3]);
