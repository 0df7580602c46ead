#include "render/raster/occlusion.h"
#include "render/raster/projection.h"

// A particle is tested if it spans at most this many cells each way, so that a row is one word.
enum { MAX_CELLS = 4 };

enum { RUN = 32 }; // particles

// For rounding, and for the bias that moves a particle towards the eye.
static const float SIZE_MARGIN = 1.02F;
static const float PIXEL_MARGIN = 0.02F;
static const float DISTANCE_MARGIN = 1e-4F;

typedef uint8_t Steps __attribute__((vector_size(sizeof(Floats))));

// It never falls as the distance rises. NaN gives 0.
LEPIDA_INLINE Ints to_steps(const LepidaOcclusionMap *map, Floats distance) {
  return to_ints(clamp_floats((distance - map->nearest) * map->steps_per_unit, 0, UINT8_MAX));
}

// Returns the greatest depth of each cell that starts in a run of 2 * LEPIDA_LANES pixels.
LEPIDA_INLINE Floats farthest_depths(const LepidaRasterView *view, const float *first) {
  Floats left = floats_of(-INFINITY);
  Floats right = left;
  for (int sample = 0; sample < view->samples; sample++, first += view->plane_size) {
    const float *above = first + view->stride;
    left = max_floats(left, max_floats(load_floats(first), load_floats(above)));
    right = max_floats(
        right, max_floats(load_floats(first + LEPIDA_LANES), load_floats(above + LEPIDA_LANES)));
  }
#if LEPIDA_LANES == 8
  return max_floats(__builtin_shufflevector(left, right, 0, 2, 4, 6, 8, 10, 12, 14),
                    __builtin_shufflevector(left, right, 1, 3, 5, 7, 9, 11, 13, 15));
#else
  return max_floats(__builtin_shufflevector(left, right, 0, 2, 4, 6),
                    __builtin_shufflevector(left, right, 1, 3, 5, 7));
#endif
}

static void update(const LepidaOcclusionMap *map, const LepidaRasterView *view, int bin) {
  typedef uint8_t Narrow __attribute__((vector_size(LEPIDA_LANES)));
  for (size_t y = (size_t)bin * LEPIDA_BIN_ROWS; y < (size_t)(bin + 1) * LEPIDA_BIN_ROWS; y += 2) {
    for (size_t x = 0; x < view->stride; x += 2 * (size_t)LEPIDA_LANES) {
      const Floats depth = farthest_depths(view, &view->depths[y * view->stride + x]);
      const Floats distance =
          map->is_perspective ? -1 / min_floats(depth, floats_of(-FLT_MIN)) : depth;
      const Narrow steps = __builtin_convertvector(to_steps(map, distance), Narrow);
      memcpy(&map->steps[y / 2 * map->stride + x / 2], &steps, sizeof steps);
    }
  }
}

LEPIDA_INLINE Quad abs_quad(Quad quad) {
  return (Quad)((IntQuad)quad & INT32_MAX);
}

LEPIDA_INLINE Quad select_quad(IntQuad mask, Quad yes, Quad no) {
  return (Quad)((mask & (IntQuad)yes) | (~mask & (IntQuad)no));
}

// A patch with NaN is never drawn, and so may be left out.
static LepidaPoseBox box_of(const LepidaPatchShape *shapes, uint32_t count, float enlargement) {
  Quad low = {INFINITY, INFINITY, INFINITY};
  Quad high = -low;
  for (const LepidaPatchShape *shape = shapes; shape < shapes + count; shape++) {
    const Quad center = load_quad(shape->position[0]);
    const Quad reach =
        (abs_quad(load_quad(shape->position[1])) + abs_quad(load_quad(shape->position[2]))) *
        (enlargement / 2);
    low = select_quad(center - reach < low, center - reach, low);
    high = select_quad(center + reach > high, center + reach, high);
  }
  const Quad center = (Quad)((IntQuad)((low + high) / 2) & ~0xffff);
  const Quad half = select_quad(high - center > center - low, high - center, center - low);
  // Cutting it short takes off less than the margin adds.
  const IntQuad words =
      ((IntQuad)(half * SIZE_MARGIN) & ~0xffff) | ((IntQuad)center >> 16 & 0xffff);
  LepidaPoseBox box;
  memcpy(&box, &words, sizeof box);
  return box;
}

static void measure(const LepidaRasterBatch *batch) {
  const LepidaPoseTable *table = batch->table;
  const float enlargement = lepida_patch_enlargement(batch->item, table);
  for (size_t first = 0; first < table->shape_count; first += table->patch_count) {
    batch->boxes[first >> lepida_box_shift(table)] =
        box_of(&table->shapes[first], table->patch_count, enlargement);
  }
}

// The cells that a particle's box may cover, and its nearest distance.
typedef struct Footprints {
  Ints first[2], last[2];
  Floats nearest;
  Ints is_tested;
} Footprints;

// The lanes past a batch's end are not its own.
LEPIDA_INLINE const LepidaPoseBox *box_for(const LepidaRasterBatch *batch,
                                           const LepidaRasterParticle *particle) {
  const size_t shape = LEPIDA_MIN(particle->first_shape, batch->table->shape_count - 1);
  return &batch->boxes[shape >> lepida_box_shift(batch->table)];
}

// Returns transforms from the cube between -1 and 1 to each particle's box, in the view.
LEPIDA_INLINE Transforms boxes_in_view(const LepidaRasterBatch *batch,
                                       const LepidaRasterParticle *particles,
                                       const Addresses *boxes) {
  const Addresses from = consecutive_addresses(particles, sizeof *particles);
  const Quads box = gather_quads(boxes, 0);
  const Particles gathered = gather_particles(&from);
  const Transforms to_swarm = particle_transforms(&gathered);
  const Transforms to_view = compose(batch->projection.rows, &to_swarm);
  const Vectors center = {(Floats)((Words)box.x << 16), (Floats)((Words)box.y << 16),
                          (Floats)((Words)box.z << 16)};
  return (Transforms){{scale_vectors(to_view.columns[0], box.x),
                       scale_vectors(to_view.columns[1], box.y),
                       scale_vectors(to_view.columns[2], box.z)},
                      add_vectors(apply_columns(to_view.columns, center), to_view.origin)};
}

LEPIDA_INLINE Footprints find_footprints(const LepidaRasterView *view, Transforms box,
                                         bool is_perspective) {
  Vectors *sides = box.columns;
  Footprints footprints;
  footprints.is_tested = ints_of(-1);
  footprints.nearest =
      box.origin.z - (abs_floats(sides[0].z) + abs_floats(sides[1].z) + abs_floats(sides[2].z) +
                      abs_floats(box.origin.z) * DISTANCE_MARGIN);
  Floats factor = floats_of(1);
  Floats center[] = {box.origin.x, box.origin.y};
  if (is_perspective) {
    // It is divided by the nearest distance, and enlarged for a parallelogram's straight sides.
    const Floats inverse = 1 / box.origin.z;
    factor = box.origin.z / (footprints.nearest * footprints.nearest);
    center[0] *= inverse;
    center[1] *= inverse;
    for (int i = 0; i < 3; i++) {
      sides[i].x -= center[0] * sides[i].z;
      sides[i].y -= center[1] * sides[i].z;
    }
    footprints.is_tested = footprints.nearest > 0;
  }
  const Floats sums[] = {abs_floats(sides[0].x) + abs_floats(sides[1].x) + abs_floats(sides[2].x),
                         abs_floats(sides[0].y) + abs_floats(sides[1].y) + abs_floats(sides[2].y)};
  const float last[] = {(float)view->width - 1, (float)view->height - 1};
  const float margin = view->samples > 1 ? 0.5F + PIXEL_MARGIN : PIXEL_MARGIN;
#pragma GCC unroll 2
  for (int axis = 0; axis < 2; axis++) {
    // A box holds the centre of each pixel that it reaches half way into.
    const Floats reach = sums[axis] * factor + (margin - 0.5F);
    footprints.first[axis] = to_ints(clamp_floats(center[axis] - reach, 0, last[axis])) >> 1;
    footprints.last[axis] = to_ints(clamp_floats(center[axis] + reach, 0, last[axis])) >> 1;
    // Written so that NaN fails too.
    footprints.is_tested &=
        (reach < 2.0F * MAX_CELLS) & (footprints.last[axis] - footprints.first[axis] < MAX_CELLS);
  }
  return footprints;
}

LEPIDA_INLINE Ints are_hidden(const LepidaOcclusionMap *map, const Footprints *footprints) {
  _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first cell is the low byte");
  const Steps nearest = (Steps)((Words)to_steps(map, footprints->nearest) * 0x01010101);
  const int32_t stride = (int32_t)map->stride;
  Ints at = footprints->first[1] * stride + footprints->first[0];
  Ints rows_left = (footprints->last[1] - footprints->first[1]) & footprints->is_tested;
  Words is_open = {0};
  for (bool goes_on = true; goes_on; rows_left -= 1) {
    is_open |= (Words)((Steps)gather_bytes(map->steps, at) >= nearest);
    at += stride & (rows_left > 0);
    goes_on = lane_bits(rows_left > 0);
  }
  const Words unused_bytes = (Words)(~(footprints->last[0] - footprints->first[0])) % MAX_CELLS;
  return footprints->is_tested & (is_open << 8 * unused_bytes == 0);
}

// Each step is done for a run of particles, so that the cache misses of many overlap.
static uint32_t list_visible(const LepidaOcclusionMap *map, const LepidaRasterView *view,
                             const LepidaRasterBatch *batch, const LepidaRasterParticle *particles,
                             uint32_t count, uint32_t *rows) {
  uint32_t listed = 0;
  for (uint32_t start = 0; start < count; start += RUN) {
    const uint32_t vectors = (LEPIDA_MIN(count - start, RUN) + LEPIDA_LANES - 1) / LEPIDA_LANES;
    Addresses boxes[RUN / LEPIDA_LANES];
    for (uint32_t i = 0, first = start; i < vectors; i++, first += LEPIDA_LANES) {
#pragma GCC unroll 8
      for (size_t lane = 0; lane < LEPIDA_LANES; lane++) {
        boxes[i].of[lane] = (char *)box_for(batch, &particles[first + lane]);
        __builtin_prefetch(boxes[i].of[lane]);
      }
    }
    Footprints footprints[RUN / LEPIDA_LANES];
    for (uint32_t i = 0, first = start; i < vectors; i++, first += LEPIDA_LANES) {
      for (size_t lane = 0; lane < LEPIDA_LANES; lane++) {
        prefetch(&particles[first + LEPIDA_PREFETCHED_PARTICLES + lane]);
      }
      footprints[i] = find_footprints(view, boxes_in_view(batch, &particles[first], &boxes[i]),
                                      map->is_perspective);
    }
    for (uint32_t i = 0, first = start; i < vectors; i++, first += LEPIDA_LANES) {
      const Ints index = (int32_t)first + lane_indices();
      const Ints may_show = ~are_hidden(map, &footprints[i]) & (index < (int32_t)count);
      listed += list_bits(&rows[listed], first, lane_bits(may_show), LEPIDA_LANES);
    }
  }
  return listed;
}

const LepidaOcclusionKernels LEPIDA_KERNELS(lepida_occlusion_kernels) = {update, measure,
                                                                         list_visible};
