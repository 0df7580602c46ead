#include "assets/image/texture.h"

const LepidaType lepida_texture_type = {.name = "texture", .family = "texture"};

static LepidaTexture *allocate(int64_t width, int64_t height, size_t pixel_size,
                               LepidaError *error) {
  if (width < 1 || height < 1 || width > LEPIDA_MAX_TEXTURE_SIDE ||
      height > LEPIDA_MAX_TEXTURE_SIDE) {
    lepida_error_set(error, "an image must be 1 to %d pixels on each side, not %lldx%lld",
                     LEPIDA_MAX_TEXTURE_SIDE, (long long)width, (long long)height);
    return NULL;
  }
  const size_t size = sizeof(LepidaTexture) + (size_t)(width * height) * pixel_size;
  LepidaTexture *texture = lepida_resource_new(&lepida_texture_type, size, error);
  if (texture) {
    texture->width = (int)width;
    texture->height = (int)height;
  }
  return texture;
}

LepidaTexture *lepida_texture_new(int64_t width, int64_t height, LepidaError *error) {
  return allocate(width, height, 4, error);
}

LepidaTexture *lepida_texture_new_hdr(int64_t width, int64_t height, LepidaError *error) {
  LepidaTexture *texture = allocate(width, height, 4 + sizeof *texture->light, error);
  if (texture) {
    memset(texture->pixels, 255, lepida_texture_size(texture));
    texture->light = (void *)(texture->pixels + lepida_texture_size(texture));
  }
  return texture;
}

void lepida_texture_finish_hdr(LepidaTexture *texture) {
  for (size_t i = 0; i < lepida_texture_size(texture) / 4; i++) {
    for (size_t channel = 0; channel < 3; channel++) {
      float *light = &texture->light[i][channel];
      // Infinity is what a file of half floats has in place of a value above 65504.
      *light = *light == INFINITY ? 65504 : *light > 0 ? LEPIDA_MIN(*light, 1e9F) : 0;
      texture->pixels[4 * i + channel] =
          *light < 1 ? (uint8_t)lrintf(255 * lepida_srgb_encode(*light)) : 255;
    }
  }
}

void lepida_texture_flip(LepidaTexture *texture) {
  const int row_size = 4 * texture->width;
  for (int y = 0; y < texture->height / 2; y++) {
    uint8_t *top = &texture->pixels[lepida_texture_offset(texture, 0, y)];
    uint8_t *bottom = &texture->pixels[lepida_texture_offset(texture, 0, texture->height - 1 - y)];
    for (int i = 0; i < row_size; i++) {
      const uint8_t byte = top[i];
      top[i] = bottom[i];
      bottom[i] = byte;
    }
  }
}

void lepida_texture_mirror(LepidaTexture *texture) {
  for (int y = 0; y < texture->height; y++) {
    for (int x = 0; x < texture->width / 2; x++) {
      uint8_t *left = &texture->pixels[lepida_texture_offset(texture, x, y)];
      uint8_t *right = &texture->pixels[lepida_texture_offset(texture, texture->width - 1 - x, y)];
      uint8_t pixel[4];
      memcpy(pixel, left, sizeof pixel);
      memcpy(left, right, sizeof pixel);
      memcpy(right, pixel, sizeof pixel);
    }
  }
}
