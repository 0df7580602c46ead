// Projects and lights sprites, with a lane for each.
#include "particles/appearance/flipbook.h"
#include "render/raster/blend/sprite_kernels.h"
#include "render/raster/pixel_formats.h"
#include "render/raster/projection.h"

// Up to LEPIDA_PATCH_BATCH sprites, which are lit together.
typedef struct Batch {
  const LepidaSpriteItem *item;
  LepidaSprite *sprites;
  Floats reach[2]; // the greatest offset of a sample from its pixel's centre
  LepidaPatchBatch patches;
  float alphas[LEPIDA_PATCH_BATCH];
  int32_t sides[LEPIDA_PATCH_BATCH];
} Batch;

LEPIDA_INLINE void store_columns(float (*arrays)[LEPIDA_PATCH_BATCH], size_t at, Vectors v) {
  store_floats(&arrays[0][at], v.x);
  store_floats(&arrays[1][at], v.y);
  store_floats(&arrays[2][at], v.z);
}

// Returns the quads in pixels, with window-space depths.
LEPIDA_INLINE Shapes project(const LepidaProjection *projection, Shapes in_swarm, Ints *is_ahead) {
  Shapes shapes = {apply_to_points(projection->rows, in_swarm.center),
                   apply_rows(projection->rows, in_swarm.a),
                   apply_rows(projection->rows, in_swarm.b)};
  const float near = projection->near;
  float scale = 1 / (projection->far - near);
  *is_ahead = ints_of(-1);
  if (projection->is_perspective) {
    *is_ahead = shapes.center.z > 0;
    shapes = divide_parallelograms(shapes);
    scale *= projection->far;
    shapes.center.z = (1 + near * shapes.center.z) * scale;
    scale *= near;
  } else {
    shapes.center.z = (shapes.center.z - near) * scale;
  }
  shapes.a.z *= scale;
  shapes.b.z *= scale;
  return shapes;
}

// Finds the first pixel that has a sample within `reach` of `center`, and the number of them.
LEPIDA_INLINE Ints find_span(Floats center, Floats reach, int size, Ints *first) {
  *first = size - to_ints(clamp_floats((float)size + 0.5F - (center - reach), 0, (float)size));
  return to_ints(clamp_floats(center + reach + 0.5F, 0, (float)size)) - *first;
}

// Returns the first texel of the step that matches the mip level that GL would choose.
LEPIDA_INLINE Ints find_texels(const LepidaSpriteTexture *texture, Quads slopes, Ints image,
                               Ints *side) {
  if (texture->image_count == 0) {
    return *side = ints_of(1);
  }
  const vec2s a = texture->sides[0];
  const vec2s b = texture->sides[1];
  const Floats per_x[] = {a.x * slopes.x + b.x * slopes.y, a.y * slopes.x + b.y * slopes.y};
  const Floats per_y[] = {a.x * slopes.z + b.x * slopes.w, a.y * slopes.z + b.y * slopes.w};
  const Floats footprint = max_floats(per_x[0] * per_x[0] + per_x[1] * per_x[1],
                                      per_y[0] * per_y[0] + per_y[1] * per_y[1]);
  // The exponent of the square of its size is the step. The factor rounds that to the nearest.
  const Floats square = clamp_floats(1.4142135F / footprint, 1, 1 << (LEPIDA_SPRITE_STEPS - 1));
  const Ints step = ((Ints)square >> 23) - 127;
  const Ints is_fine = step >= LEPIDA_COARSE_STEPS;
  const Ints fine_steps = is_fine & (step - LEPIDA_COARSE_STEPS);
  *side = select_ints(is_fine, ints_of(LEPIDA_FINE_SIDE), ints_of(LEPIDA_COARSE_SIDE));
  return 1 + (image & (image < texture->image_count)) * LEPIDA_IMAGE_TEXELS +
         (step - fine_steps) * LEPIDA_COARSE_TEXELS + fine_steps * LEPIDA_FINE_TEXELS;
}

// Writes all of each sprite but its colour. Returns whether its back shows.
LEPIDA_INLINE Ints place(Batch *batch, size_t at, Shapes in_swarm, Ints image) {
  const LepidaSpriteItem *item = batch->item;
  const LepidaProjection *projection = &item->projection;
  Ints is_drawn;
  const Shapes quad = project(projection, in_swarm, &is_drawn);
  const Floats area = screen_areas(&quad);
  const Ints is_back = area * projection->front_sign < 0;
  const Floats width = abs_floats(quad.a.x) + abs_floats(quad.b.x);
  const Floats height = abs_floats(quad.a.y) + abs_floats(quad.b.y);
  Ints x;
  Ints y;
  const Ints columns =
      find_span(quad.center.x, width * 0.5F + batch->reach[0], projection->width, &x);
  const Ints rows =
      find_span(quad.center.y, height * 0.5F + batch->reach[1], projection->height, &y);
  is_drawn &= (columns > 0) & (rows > 0) & (abs_floats(area) > 1e-12F) & (width + height < 1e5F);
  is_drawn &= (load_floats(&batch->alphas[at]) > 0) & (~is_back | -item->shading.is_two_sided);

  const Quads slopes = coordinate_slopes(&quad, area);
  Ints side;
  const Ints first_texel = find_texels(&item->texture, slopes, image, &side);
  store_ints(&batch->sides[at], side);
  const Floats right = to_floats(x) + 0.5F - quad.center.x;
  const Floats up = to_floats(y) + 0.5F - quad.center.y;
  const Floats s = slopes.x * right + slopes.z * up;
  const Floats t = slopes.y * right + slopes.w * up;
  const Floats texels = to_floats(side);
  const Words corner = (Words)x | (Words)y << 16;
  const Words size = ((Words)columns | (Words)rows << 16) & (Words)is_drawn;
  const Addresses to = addresses_of(&batch->sprites[at], sizeof(LepidaSprite), lane_indices());
  scatter_quads(&to, offsetof(LepidaSprite, s),
                (Quads){(s + 0.5F) * texels, (t + 0.5F) * texels,
                        quad.center.z + s * quad.a.z + t * quad.b.z, (Floats)first_texel});
  scatter_quads(
      &to, offsetof(LepidaSprite, s_per_x),
      (Quads){slopes.x * texels, slopes.y * texels, slopes.z * texels, slopes.w * texels});
  scatter_quads(&to, offsetof(LepidaSprite, depth_per_x),
                (Quads){slopes.x * quad.a.z + slopes.y * quad.b.z,
                        slopes.z * quad.a.z + slopes.w * quad.b.z, (Floats)corner, (Floats)size});
  return is_back;
}

// Mirrors `tint_of` in shaders/include/material.glsl.
LEPIDA_INLINE void store_tints(Batch *batch, size_t at, Quads color) {
  const LepidaShading *shading = &batch->item->shading;
  const Floats channels[] = {color.x, color.y, color.z, color.w};
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    const bool decodes = i < 3 && shading->features.LINEAR_LIGHT;
    const Floats own = decodes ? decode_srgb(channels[i]) : channels[i];
    const float material = shading->color.raw[i];
    const Floats tint = shading->adds_tint ? material + own : material * own;
    store_floats(i < 3 ? &batch->patches.tint[i][at] : &batch->alphas[at], tint);
  }
}

// Fills in what only lighting reads. The cross products of the axes transform a normal.
LEPIDA_INLINE void describe_surfaces(Batch *batch, size_t at, const Transforms *to_swarm,
                                     Quads scale) {
  const LepidaSpriteItem *item = batch->item;
  const LepidaRestPatch *rest = item->quad->rest;
  LepidaPatchBatch *patches = &batch->patches;
  const Floats size =
      max_floats(max_floats(abs_floats(scale.x), abs_floats(scale.y)), abs_floats(scale.z));
  Vectors axes[3];
  Vectors cofactors[3];
  for (int i = 0; i < 3; i++) {
    axes[i] = scale_vectors(apply_rows(item->to_world, to_swarm->columns[i]), 1 / size);
  }
  for (int i = 0; i < 3; i++) {
    const Vectors a = axes[(i + 1) % 3];
    const Vectors b = axes[(i + 2) % 3];
    cofactors[i] = (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  const Vectors normal = apply_columns(cofactors, broadcast_vector(rest->normal));
  const Floats square = normal.x * normal.x + normal.y * normal.y + normal.z * normal.z;
  const Floats length = sqrt_floats(max_floats(square, floats_of(1e-36F)));
  store_columns(patches->normal, at, scale_vectors(normal, item->projection.front_sign / length));
  store_floats(&patches->size[at], size);
  store_floats(&patches->variance[at], floats_of(0));
  store_floats(&patches->uv[0][at], floats_of(rest->uv[0][0]));
  store_floats(&patches->uv[1][at], floats_of(rest->uv[0][1]));
  store_floats(&patches->uv_extent[at], floats_of(1));
}

LEPIDA_INLINE void set_up_vector(Batch *batch, const LepidaSpriteBlock *block, size_t first,
                                 size_t at) {
  const LepidaSpriteItem *item = batch->item;
  const Addresses from =
      addresses_at(block->particles, sizeof(LepidaRasterParticle), &block->rows[first + at]);
  const Particles particles = gather_particles(&from);
  const Transforms to_swarm = particle_transforms(&particles);
  const float(*shape)[4] = item->quad->shapes[item->quad->starts[0]].position;
  const Shapes in_swarm =
      transform_shapes(&to_swarm, (Shapes){broadcast_vector(shape[0]), broadcast_vector(shape[1]),
                                           broadcast_vector(shape[2])});
  const Words layer_and_frame = (Words)to_ints(clamp_floats(particles.scale.w, 0, 1e6F));
  const Ints layer = (Ints)(layer_and_frame / LEPIDA_LAYER_STRIDE);
  const Ints frame = (Ints)(layer_and_frame % LEPIDA_LAYER_STRIDE);
  store_tints(batch, at, particles.color);
  const Ints is_back = place(batch, at, in_swarm, layer * item->texture.frame_count + frame);
  store_columns(batch->patches.position, at, apply_to_points(item->to_world, in_swarm.center));
  if (!item->shading.features.UNLIT) {
    store_ints(&batch->patches.is_back[at], is_back);
    store_ints(&batch->patches.layer[at], layer);
    describe_surfaces(batch, at, &to_swarm, particles.scale);
  }
}

// Mirrors `write_blended` in shaders/mesh/output.glsl.
LEPIDA_INLINE void store_colors(const Batch *batch, const LepidaPatchLight *light, size_t item,
                                size_t at) {
  const LepidaFeatures *features = &batch->item->shading.features;
  const float limit = features->HDR ? 32768 : 1000;
  const Floats alpha = clamp_floats(load_floats(&batch->alphas[at]), 0, 1);
  Floats factor[3];
  Floats added[3];
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    const Floats tint = load_floats(&batch->patches.tint[i][at]);
    factor[i] = clamp_floats(tint * load_floats(&light->diffuse[i][at]), 0, limit) * alpha;
    added[i] = clamp_floats(load_floats(&light->added[i][at]), 0, limit) * alpha;
  }
  const Words side_and_item = (Words)load_ints(&batch->sides[at]) | (uint32_t)item << 16;
  const Addresses to = addresses_of(&batch->sprites[at], sizeof(LepidaSprite), lane_indices());
  scatter_quads(&to, offsetof(LepidaSprite, factor),
                (Quads){factor[0], factor[1], factor[2], (Floats)side_and_item});
  scatter_quads(&to, offsetof(LepidaSprite, added),
                (Quads){added[0], added[1], added[2], features->ADDITIVE ? floats_of(0) : alpha});
}

static void set_up(const LepidaSpriteJob *job, const LepidaSpriteBlock *block,
                   LepidaSprite *sprites) {
  Batch batch;
  batch.item = &job->items[block->item];
  for (int axis = 0; axis < 2; axis++) {
    float reach = 0;
    for (int i = 0; i < job->target.samples; i++) {
      reach = LEPIDA_MAX(reach, fabsf(job->target.sample_offsets[i].raw[axis]));
    }
    batch.reach[axis] = floats_of(reach);
  }
  for (size_t first = 0; first < block->count; first += LEPIDA_PATCH_BATCH) {
    const size_t count = LEPIDA_MIN(block->count - first, LEPIDA_PATCH_BATCH);
    batch.sprites = &sprites[first];
    for (size_t at = 0; at < count; at += LEPIDA_LANES) {
      set_up_vector(&batch, block, first, at);
    }
    LepidaPatchLight light;
    batch.patches.count = count;
    lepida_shade_patches(&batch.item->shading, job->frame, job->shadows, &batch.patches, &light);
    for (size_t at = 0; at < count; at += LEPIDA_LANES) {
      store_colors(&batch, &light, block->item, at);
    }
  }
}

const LepidaSpriteSetupKernels LEPIDA_KERNELS(lepida_sprite_setup_kernels) = {set_up};
