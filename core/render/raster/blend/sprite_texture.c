#include "render/raster/blend/sprite_texture.h"

#include "base/srgb.h"
#include "render/plan/item_features.h"
#include "render/raster/shading/cutout.h"

typedef struct CachedTexture {
  LepidaCacheEntry entry;
  LepidaSpriteTexture texture;
} CachedTexture;

typedef struct Builder {
  CachedTexture cached;
  LepidaSampler sampler;
  LepidaSheet sheet;
  bool is_flipbook;
  const LepidaRestPatch *quad;
  float decoded[256];
  // Of the layer that is being filtered.
  const LepidaTextureLayer *layer;
  vec2s frame_texels;
  float extent; // in texels, of the quad's longer side
} Builder;

static vec4s read_texel(const Builder *builder, const LepidaTexture *mip, float x, float y) {
  const LepidaTextureWrap *wrap = builder->sampler.wrap;
  const int column = lepida_wrap_texel((x + 0.5F) / (float)mip->width, mip->width, wrap[0]);
  const int row = lepida_wrap_texel((y + 0.5F) / (float)mip->height, mip->height, wrap[1]);
  const uint8_t *bytes = &mip->pixels[4 * ((size_t)row * (size_t)mip->width + (size_t)column)];
  const float *decoded = builder->decoded;
  return (vec4s){{decoded[bytes[0]], decoded[bytes[1]], decoded[bytes[2]], (float)bytes[3] / 255}};
}

static vec4s sample_level(const Builder *builder, vec2s uv, int level) {
  const LepidaTexture *mip =
      builder->layer->mipmaps->levels[LEPIDA_MIN(level, builder->layer->level_count - 1)];
  const vec2s at = {{uv.x * (float)mip->width - 0.5F, uv.y * (float)mip->height - 0.5F}};
  if (builder->sampler.is_nearest) {
    return read_texel(builder, mip, floorf(at.x + 0.5F), floorf(at.y + 0.5F));
  }
  const float x = floorf(at.x);
  const float y = floorf(at.y);
  const vec4s low =
      glms_vec4_lerp(read_texel(builder, mip, x, y), read_texel(builder, mip, x + 1, y), at.x - x);
  const vec4s high = glms_vec4_lerp(read_texel(builder, mip, x, y + 1),
                                    read_texel(builder, mip, x + 1, y + 1), at.x - x);
  return glms_vec4_lerp(low, high, at.y - y);
}

static vec4s sample_trilinear(const Builder *builder, vec2s uv, float level) {
  const float finer = builder->sampler.is_nearest ? ceilf(level - 0.5F) : floorf(level);
  const vec4s color = sample_level(builder, uv, (int)finer);
  return builder->sampler.is_nearest || level == finer
             ? color
             : glms_vec4_lerp(color, sample_level(builder, uv, (int)finer + 1), level - finer);
}

// This and `uv_in_sheet` mirror `frame_uv_and_level` in shaders/mesh/surface.glsl.
static float level_of_step(const Builder *builder, int step) {
  const vec2s texels = builder->frame_texels;
  float last = LEPIDA_MAX_MIPMAPS;
  if (builder->is_flipbook) {
    last = floorf(log2f(fminf(texels.x, texels.y)) + 1e-3F);
    last -= fmodf(texels.x, exp2f(last)) == 0 && fmodf(texels.y, exp2f(last)) == 0 ? 0 : 2;
  }
  return fmaxf(fminf(log2f(builder->extent) - (float)step / 2, last), 0);
}

static vec2s uv_in_sheet(const Builder *builder, vec2s uv, int frame, float level) {
  const LepidaSheet sheet = builder->sheet;
  const int grid[] = {sheet.columns, sheet.rows};
  const int cell[] = {frame % sheet.columns, sheet.rows - 1 - frame / sheet.columns};
  for (int i = 0; builder->is_flipbook && i < 2; i++) {
    const float margin = fminf(0.5F * exp2f(ceilf(level)) / builder->frame_texels.raw[i], 0.5F);
    uv.raw[i] = ((float)cell[i] + glm_clamp(uv.raw[i], margin, 1 - margin)) / (float)grid[i];
  }
  return uv;
}

// Returns the texel after the step's.
static float *filter_step(const Builder *builder, int frame, int step, float *texel) {
  const int side = step < LEPIDA_COARSE_STEPS ? LEPIDA_COARSE_SIDE : LEPIDA_FINE_SIDE;
  const float level = level_of_step(builder, step);
  const float(*mapping)[2] = builder->quad->uv;
  for (int y = 0; y < side; y++) {
    for (int x = 0; x < side; x++, texel += 4) {
      const float s = ((float)x + 0.5F) / (float)side - 0.5F;
      const float t = ((float)y + 0.5F) / (float)side - 0.5F;
      const vec2s uv = {{mapping[0][0] + s * mapping[1][0] + t * mapping[2][0],
                         mapping[0][1] + s * mapping[1][1] + t * mapping[2][1]}};
      const vec4s color = sample_trilinear(builder, uv_in_sheet(builder, uv, frame, level), level);
      for (int i = 0; i < 4; i++) {
        texel[i] = i < 3 ? color.raw[i] * color.w : color.w;
      }
    }
  }
  return texel;
}

static bool lay_out(Builder *builder, const LepidaTextureLayer *layer, LepidaError *error) {
  LepidaSpriteTexture *texture = &builder->cached.texture;
  const LepidaTexture *finest = layer->mipmaps->levels[0];
  builder->frame_texels = (vec2s){{(float)finest->width / (float)builder->sheet.columns,
                                   (float)finest->height / (float)builder->sheet.rows}};
  builder->extent = 1e-6F;
  for (int i = 0; i < 2; i++) {
    const float *side = builder->quad->uv[1 + i];
    texture->sides[i] = glms_vec2_mul((vec2s){{side[0], side[1]}}, builder->frame_texels);
    builder->extent = fmaxf(builder->extent, glms_vec2_norm(texture->sides[i]));
  }
  for (int i = 0; i < 2; i++) {
    texture->sides[i] = glms_vec2_divs(texture->sides[i], builder->extent);
  }
  texture->frame_count = builder->sheet.frames;
  texture->image_count = layer->count * texture->frame_count;
  const size_t count = 1 + (size_t)texture->image_count * LEPIDA_IMAGE_TEXELS;
  void *memory = builder->cached.entry.memory = lepida_allocate(count, sizeof(float[4]), error);
  texture->texels = (const float(*)[4])memory;
  return memory != NULL;
}

static bool filter_layer(void *context, const LepidaTextureLayer *layer, LepidaError *error) {
  Builder *builder = context;
  if (layer->index == 0 && !lay_out(builder, layer, error)) {
    return false;
  }
  builder->layer = layer;
  float *texel = builder->cached.entry.memory;
  texel += 4 * (1 + (size_t)layer->index * (size_t)builder->sheet.frames * LEPIDA_IMAGE_TEXELS);
  for (int frame = 0; frame < builder->sheet.frames; frame++) {
    for (int step = 0; step < LEPIDA_SPRITE_STEPS; step++) {
      texel = filter_step(builder, frame, step, texel);
    }
  }
  return true;
}

bool lepida_sprite_texture(const LepidaFrame *frame, const LepidaDrawItem *item,
                           const LepidaRestPatch *quad, LepidaSpriteTexture *texture,
                           LepidaError *error) {
  static const float UNTEXTURED[][4] = {{0, 0, 0, 0}, {1, 1, 1, 1}};
  const LepidaMaterialMaps *maps = &item->renderable.maps;
  if (!maps->of[LEPIDA_MAP_COLOR]) {
    *texture = (LepidaSpriteTexture){UNTEXTURED};
    return true;
  }
  const LepidaTextureUse use = lepida_item_texture_use(frame, item);
  Builder builder = {{lepida_texture_layers_describe("sprite", maps, use)},
                     use.sampler,
                     lepida_item_sheet(item),
                     item->flipbook != NULL,
                     quad};
  LepidaCacheEntry *entry = &builder.cached.entry;
  entry->key = lepida_key(entry->key, builder.is_flipbook);
  entry->key = lepida_key(entry->key, lepida_cache_describe("uv", quad->uv, sizeof quad->uv).key);
  entry->key = lepida_key(entry->key,
                          lepida_cache_describe("sheet", &builder.sheet, sizeof builder.sheet).key);
  const CachedTexture *found = lepida_cache_find(frame->setup.cache, entry);
  if (!found) {
    for (int i = 0; i < 256; i++) {
      builder.decoded[i] = use.decodes_srgb ? lepida_srgb_decode((float)i / 255) : (float)i / 255;
    }
    if (!lepida_texture_layers_build(maps, use, filter_layer, &builder, error)) {
      lepida_free(entry->memory);
      return false;
    }
    found = lepida_cache_add(frame->setup.cache, entry, sizeof builder.cached, error);
  }
  if (found) {
    *texture = found->texture;
  }
  return found != NULL;
}
