// The detail that a normal map loses in each level is kept as a variance, which shaders add to the
// roughness: Toksvig, "Mipmapping Normal Maps", 2005.
#include "assets/image/data_maps.h"

static vec3s unit_or_up(vec3s normal) {
  const float length = glms_vec3_norm(normal);
  return length > 1e-6F ? glms_vec3_divs(normal, length) : (vec3s){{0, 0, 1}};
}

vec3s lepida_normal_decode(const uint8_t texel[3]) {
  return unit_or_up((vec3s){{texel[0] - 127.5F, texel[1] - 127.5F, texel[2] - 127.5F}});
}

void lepida_normal_encode(vec3s normal, uint8_t texel[3]) {
  normal = unit_or_up(normal);
  for (int axis = 0; axis < 3; axis++) {
    texel[axis] = (uint8_t)LEPIDA_CLAMP(127.5F * normal.raw[axis] + 128, 0, 255);
  }
}

// Returns a channel of the source at the centre of a texel of the enlarged image.
static uint8_t enlarged_byte(const LepidaTexture *source, int channel, LepidaMapSize size, int x,
                             int y) {
  if (size.is_nearest) {
    return lepida_texture_texel(source, x * source->width / size.width,
                                y * source->height / size.height)[channel];
  }
  const float u = ((float)x + 0.5F) * (float)source->width / (float)size.width + 0.5F;
  const float v = ((float)y + 0.5F) * (float)source->height / (float)size.height + 0.5F;
  float sum = 0.5F;
  for (int corner = 0; corner < 4; corner++) {
    const int column = (int)u + corner % 2;
    const int row = (int)v + corner / 2;
    sum += (1 - fabsf(u - (float)column)) * (1 - fabsf(v - (float)row)) *
           (float)lepida_texture_texel(source, column - 1, row - 1)[channel];
  }
  return (uint8_t)sum;
}

static void copy_channel(const LepidaTexture *source, int from, LepidaMapSize size,
                         LepidaTexture *target, int to) {
  const bool is_same_size = source && source->width == size.width && source->height == size.height;
  size_t at = 0;
  for (int y = 0; source && y < size.height; y++) {
    for (int x = 0; x < size.width; x++, at += 4) {
      target->pixels[at + (size_t)to] = is_same_size ? source->pixels[at + (size_t)from]
                                                     : enlarged_byte(source, from, size, x, y);
    }
  }
}

// Writes the mean of some texels.
typedef void Average(const uint8_t *const *texels, int count, uint8_t *mean);

static void average_bytes(const uint8_t *const *texels, int count, uint8_t *mean) {
  for (int channel = 0; channel < 4; channel++) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += texels[i][channel];
    }
    mean[channel] = (uint8_t)lrintf((float)sum / (float)count);
  }
}

static void average_normals(const uint8_t *const *texels, int count, uint8_t *mean) {
  vec3s sum = glms_vec3_zero();
  float variance = 0;
  for (int i = 0; i < count; i++) {
    sum = glms_vec3_add(sum, lepida_normal_decode(texels[i]));
    variance += (float)(texels[i][3] * texels[i][3]) / (255 * 255);
  }
  variance = variance / (float)count + 1 - glms_vec3_norm2(sum) / (float)(count * count);
  lepida_normal_encode(sum, mean);
  mean[3] = (uint8_t)lrintf(255 * sqrtf(LEPIDA_CLAMP(variance, 0, 1)));
}

// With an odd size, some boxes are three texels wide, so that every texel contributes.
static void downsample(const LepidaTexture *image, Average *average, LepidaTexture *half) {
  for (int y = 0; y < half->height; y++) {
    const int last_row = (y + 1) * image->height / half->height;
    for (int x = 0; x < half->width; x++) {
      const int last_column = (x + 1) * image->width / half->width;
      const uint8_t *texels[9];
      int count = 0;
      for (int v = y * image->height / half->height; v < last_row; v++) {
        for (int u = x * image->width / half->width; u < last_column; u++) {
          texels[count++] = &image->pixels[lepida_texture_offset(image, u, v)];
        }
      }
      average(texels, count, &half->pixels[lepida_texture_offset(half, x, y)]);
    }
  }
}

static bool build_levels(LepidaTexture *image, Average *average, LepidaMipmaps *mipmaps,
                         LepidaError *error) {
  *mipmaps = (LepidaMipmaps){image != NULL, {image}};
  while (image && (image->width > 1 || image->height > 1)) {
    LepidaTexture *half = lepida_texture_new(LEPIDA_MAX(image->width / 2, 1),
                                             LEPIDA_MAX(image->height / 2, 1), error);
    if (half) {
      downsample(image, average, half);
      mipmaps->levels[mipmaps->count++] = half;
    }
    image = half;
  }
  return image != NULL;
}

bool lepida_surface_mipmaps(const LepidaSurfaceMaps *maps, LepidaMapSize size,
                            LepidaMipmaps *mipmaps, LepidaError *error) {
  LepidaTexture *image = lepida_texture_new(size.width, size.height, error);
  if (image) {
    memset(image->pixels, 255, lepida_texture_size(image));
    copy_channel(maps->occlusion, 0, size, image, 0);
    copy_channel(maps->metallic_roughness, 1, size, image, 1);
    copy_channel(maps->metallic_roughness, 2, size, image, 2);
    copy_channel(maps->iridescence, 0, size, image, 3);
  }
  return build_levels(image, average_bytes, mipmaps, error);
}

bool lepida_normal_mipmaps(const LepidaTexture *normals, LepidaMapSize size, LepidaMipmaps *mipmaps,
                           LepidaError *error) {
  LepidaTexture *image = lepida_texture_new(size.width, size.height, error);
  for (int channel = 0; image && channel < 3; channel++) {
    copy_channel(normals, channel, size, image, channel);
  }
  return build_levels(image, average_normals, mipmaps, error);
}
