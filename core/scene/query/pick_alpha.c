#include "scene/query/pick_alpha.h"

#include "particles/appearance/flipbook.h"

// A blended material has no edge, so it is hit wherever it is at least this opaque.
static const float MIN_BLENDED_ALPHA = 0.1F;

LepidaPickAlpha lepida_pick_alpha(const LepidaRenderable *renderable, size_t row,
                                  float particle_alpha) {
  const LepidaRecord *material = renderable->material;
  const LepidaSwarm *swarm = renderable->swarm;
  const bool is_blended = lepida_material_blend(material) != LEPIDA_BLEND_NONE;
  const double time = renderable->time;
  const size_t choice = lepida_swarm_pick(swarm, row, &renderable->textures, LEPIDA_STREAM_TEXTURE);
  LepidaPickAlpha alpha = {
      .cutoff = lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF)
                    ? (float)lepida_record_number(material, LEPIDA_MATERIAL_CUTOFF, time)
                    : (is_blended ? MIN_BLENDED_ALPHA : 0),
      .texture = lepida_value_asset(&renderable->textures, choice),
      .sampler = lepida_material_sampler(material, lepida_mesh_has_tiled_uvs(renderable->mesh)),
      .flipbook = swarm ? lepida_swarm_flipbook(swarm) : NULL,
      .material_alpha = lepida_record_vec4(material, LEPIDA_MATERIAL_COLOR, time).w,
      .particle_alpha = particle_alpha,
      .adds_tint = lepida_record_integer(material, LEPIDA_MATERIAL_TINT) == LEPIDA_TINT_ADD,
  };
  if (alpha.flipbook) {
    float frames[LEPIDA_BLOCK];
    lepida_flipbook_frames(
        &(LepidaRows){swarm, {.first = row, .count = 1}, LEPIDA_SIMD_SCALAR, time}, &frames);
    alpha.frame = frames[0];
  }
  return alpha;
}

static float nearest_alpha(const LepidaPickAlpha *alpha, float u, float v) {
  const LepidaTexture *texture = alpha->texture;
  const int x = lepida_wrap_texel(u, texture->width, alpha->sampler.wrap[0]);
  const int y = lepida_wrap_texel(v, texture->height, alpha->sampler.wrap[1]);
  return (float)lepida_texture_texel(texture, x, texture->height - 1 - y)[3] / 255;
}

static vec2s texture_size(const LepidaTexture *texture) {
  return (vec2s){{(float)texture->width, (float)texture->height}};
}

static float filtered_alpha(const LepidaPickAlpha *alpha, vec2s uv) {
  if (alpha->sampler.is_nearest) {
    return nearest_alpha(alpha, uv.x, uv.y);
  }
  const vec2s size = texture_size(alpha->texture);
  const vec2s at = glms_vec2_subs(glms_vec2_mul(uv, size), 0.5F);
  const vec2s low = {{floorf(at.x), floorf(at.y)}};
  float rows[2];
  for (int i = 0; i < 2; i++) {
    const float v = (low.y + 0.5F + (float)i) / size.y;
    rows[i] = glm_lerp(nearest_alpha(alpha, (low.x + 0.5F) / size.x, v),
                       nearest_alpha(alpha, (low.x + 1.5F) / size.x, v), at.x - low.x);
  }
  return glm_lerp(rows[0], rows[1], at.y - low.y);
}

// The UV stays half a texel inside the frame, so that filtering does not read the next.
static float frame_alpha(const LepidaPickAlpha *alpha, vec2s uv, int frame) {
  const int grid[] = {lepida_record_integer(alpha->flipbook, LEPIDA_FLIPBOOK_COLUMNS),
                      lepida_record_integer(alpha->flipbook, LEPIDA_FLIPBOOK_ROWS)};
  const int cell[] = {frame % grid[0], grid[1] - 1 - frame / grid[0]};
  for (int axis = 0; axis < 2; axis++) {
    const float cells = (float)grid[axis];
    const float margin = fminf(0.5F * cells / texture_size(alpha->texture).raw[axis], 0.5F);
    uv.raw[axis] = ((float)cell[axis] + glm_clamp(uv.raw[axis], margin, 1 - margin)) / cells;
  }
  return filtered_alpha(alpha, uv);
}

static float texture_alpha(const LepidaPickAlpha *alpha, vec2s uv) {
  if (!alpha->flipbook) {
    return filtered_alpha(alpha, uv);
  }
  const int frame = (int)alpha->frame;
  const int next = (frame + 1) % lepida_flipbook_frame_count(alpha->flipbook);
  const bool crossfades = lepida_record_flag(alpha->flipbook, LEPIDA_FLIPBOOK_CROSSFADE);
  return glm_lerp(frame_alpha(alpha, uv, frame), frame_alpha(alpha, uv, next),
                  crossfades ? alpha->frame - (float)frame : 0);
}

bool lepida_pick_alpha_passes(const LepidaPickAlpha *alpha, const LepidaVertex *point) {
  const bool is_textured = alpha->texture && point->part < LEPIDA_PART_SCALES;
  const float own = point->color[3] * alpha->particle_alpha;
  const float tint = alpha->adds_tint ? alpha->material_alpha + own : alpha->material_alpha * own;
  return alpha->cutoff == 0 ||
         tint * (is_textured ? texture_alpha(alpha, point->uv) : 1) >= alpha->cutoff;
}
