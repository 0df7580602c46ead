// Reads a batch's particles a vector at a time, for the kernels that set them up. Only
// `*_kernels.c` files include this.
#pragma once

#include "render/raster/projection.h"
#include "render/raster/setup.h"

// In pixels. A patch with less is not drawn.
static const float MIN_AREA = 1e-6F;

// Which of a vector of patches pass the cutoff at all, and their masks among those of the picture.
typedef struct Cutouts {
  Ints is_drawn, step;
} Cutouts;

// A vector of particles.
typedef struct Group {
  Transforms to_view;
  const uint32_t *first_shapes;
  Ints is_in_batch, first_id;
  Ints first_mask; // of the picture's first patch
  Cutouts cutouts;
  Floats alpha, depth_bias;
} Group;

// Each particle is moved towards the eye by 1 or 2 parts in 100,000, so that one that lies on a
// surface shows. The amount varies with its colour and size, so that coplanar ones do not tie.
LEPIDA_INLINE Floats depth_biases(const Particles *particles) {
  const Quads color = particles->color;
  const Floats sum = clamp_floats(color.x * 3.17F + color.y * 7.53F + color.z * 11.31F +
                                      abs_floats(particles->scale.x) * 97.3F,
                                  0, 1e9F);
  return 1e-5F * (1 + (sum - to_floats(to_ints(sum))));
}

// The tint's alpha decides how much of the texture passes the cutoff.
LEPIDA_INLINE Cutouts cutouts_of(const LepidaRasterBatch *batch, Floats alpha) {
  const LepidaShading *shading = batch->shading;
  const Floats opacity = shading->adds_tint ? shading->color.w + alpha : shading->color.w * alpha;
  Cutouts cutouts = {shading->cutoff > 0 ? opacity >= shading->cutoff : ints_of(-1)};
  if (batch->cutout->masks) {
    const Floats steps = opacity * (LEPIDA_OPACITY_STEPS / batch->cutout->max_opacity);
    cutouts.step = to_ints(clamp_floats(steps - 0.5F, 0, LEPIDA_OPACITY_STEPS - 1));
  }
  return cutouts;
}

LEPIDA_INLINE uint32_t first_shape_of(const LepidaPoseTable *table, const LepidaBatchRows *rows,
                                      uint32_t row) {
  return rows->entries ? table->starts[rows->entries[row]] : rows->particles[row].first_shape;
}

// The pose table is not likely to be in the cache, so this is done a vector ahead.
LEPIDA_INLINE void find_shapes(const LepidaPoseTable *table, const LepidaBatchRows *rows,
                               uint32_t first, uint32_t *restrict first_shapes) {
#pragma GCC unroll 8
  for (size_t lane = 0; lane < LEPIDA_LANES; lane++) {
    first_shapes[lane] = first_shape_of(table, rows, rows->rows[first + lane]);
    const char *shapes = (const char *)&table->shapes[first_shapes[lane]];
    __builtin_prefetch(shapes);
    __builtin_prefetch(shapes + sizeof(LepidaPatchShape));
    __builtin_prefetch(shapes + 2 * sizeof(LepidaPatchShape) - 1);
  }
}

// Groups must be loaded in order, with the same `first_shapes`.
LEPIDA_INLINE void load_group(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                              uint32_t first, uint32_t first_shapes[LEPIDA_BLOCK], Group *group) {
  if (first == 0) {
    find_shapes(batch->table, rows, 0, first_shapes);
  }
  if (first + LEPIDA_LANES < rows->count) {
    find_shapes(batch->table, rows, first + LEPIDA_LANES, &first_shapes[first + LEPIDA_LANES]);
  }
  group->first_shapes = &first_shapes[first];
  const Addresses from = addresses_at(rows->particles, sizeof *rows->particles, &rows->rows[first]);
  const Particles particles = gather_particles(&from);
  const Transforms to_swarm = particle_transforms(&particles);
  const Words index = rows->first + (Words)load_ints(&rows->rows[first]);
  group->to_view = compose(batch->projection.rows, &to_swarm);
  group->is_in_batch = lane_indices() < (int32_t)(rows->count - first);
  group->first_id = (Ints)(batch->first_id + (index << batch->patch_bits));
  group->depth_bias = batch->view == 0 ? depth_biases(&particles) : floats_of(0);
  group->alpha = particles.color.w;
  group->cutouts = cutouts_of(batch, group->alpha);
  group->first_mask = ints_of(0);
  if (batch->item->has_texture_array || batch->item->flipbook) {
    const Words both = (Words)to_ints(particles.scale.w);
    const Words picture =
        both / LEPIDA_LAYER_STRIDE * batch->cutout->frame_count + both % LEPIDA_LAYER_STRIDE;
    group->first_mask = (Ints)(picture * (batch->table->patch_count * LEPIDA_OPACITY_STEPS));
  }
}

LEPIDA_INLINE Cutouts patch_cutouts(const LepidaRasterBatch *batch, const Group *group,
                                    uint32_t patch) {
  if (!batch->table->colors || !(batch->shading->cutoff > 0)) {
    return group->cutouts;
  }
  const LepidaPatchColors *colors = &batch->table->colors[patch];
  const Addresses from = addresses_at(colors, sizeof *colors, group->first_shapes);
  return cutouts_of(batch, group->alpha * gather_quads(&from, 0).w);
}

// Returns the index of each particle's mask for a patch.
LEPIDA_INLINE Ints mask_indices(const Group *group, uint32_t patch, Cutouts cutouts) {
  return group->first_mask + (int32_t)patch * LEPIDA_OPACITY_STEPS + cutouts.step;
}

// Returns one patch of each particle, before any division by the distance.
LEPIDA_INLINE Shapes shapes_in_view(const LepidaPoseTable *table, const Group *group,
                                    uint32_t patch) {
  const Addresses from =
      addresses_at(&table->shapes[patch], sizeof(LepidaPatchShape), group->first_shapes);
  return transform_shapes(&group->to_view, gather_shapes(&from, 0));
}

// See `lepida_patch_enlargement`.
LEPIDA_INLINE Shapes enlarge(Shapes shapes, float enlargement, bool is_triangle) {
  if (enlargement > 1 && !is_triangle) {
    shapes.a = scale_vectors(shapes.a, floats_of(enlargement));
    shapes.b = scale_vectors(shapes.b, floats_of(enlargement));
  }
  return shapes;
}

// Finds a bounding box's limits along one axis, and returns its size, or NaN.
LEPIDA_INLINE Floats bound(Floats center, Floats a, Floats b, bool is_triangle, Floats *low,
                           Floats *high) {
  Floats below = abs_floats(a) + abs_floats(b);
  Floats above = below;
  if (is_triangle) {
    below = max_floats(abs_floats(a - b), a + b);
    above = max_floats(abs_floats(a - b), -(a + b));
  }
  *low = center - 0.5F * below;
  *high = center + 0.5F * above;
  return *high - *low;
}

// Counts a vector of items that were just stored. Those without bits will be left out.
LEPIDA_INLINE void add_pending(LepidaPending *pending, Ints queues, Words bits) {
  const size_t at = pending->count;
  const size_t shift = LEPIDA_LANES < 8 ? at % 8 : 0;
  const unsigned earlier = shift > 0 ? pending->covers[at / 8] : 0;
  store_ints(&pending->queues[at], queues);
  pending->covers[at / 8] = (uint8_t)(earlier | lane_bits(-(Ints)bits) << shift);
  pending->count = at + LEPIDA_LANES;
}
