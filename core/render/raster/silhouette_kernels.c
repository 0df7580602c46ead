// Sets up casters that are a few texels across, with a lane for each. A caster covers texels of one
// block, and they all get the depth of its middle. If it has a cutout, and its patches do not
// overlap, it is drawn as a disc of their area. Otherwise each patch is tested against the block.
#include "render/raster/groups.h"
#include "render/raster/stamp_coverage.h"

enum { SIDE = LEPIDA_SILHOUETTE_SIDE };

// In texels: how far apart the centres of a caster's patches may be along the light.
static const float MAX_THICKNESS = 2;

// In texels: the most that a patch's sides, or the gap between two, may measure along an axis for
// a disc to stand for them.
static const float MAX_DISC_SIDE = 3.5F;

// Two patches count as apart if the lesser of their overlaps along the sides is under this share.
static const float MAX_OVERLAP = 0.1F;

// Cards whose cutouts leave more of them can tile a surface, and discs would leave gaps in its
// shadow.
static const float MAX_DISC_SHARE = 0.7F;

// For each texel of a side's length: see `disc_shift`.
static const float DISC_SHIFT_CYCLES = 2;

// What a batch's casters share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  const LepidaQueues *queues;
  float enlargement, max_thickness;
  bool has_discs;
  float last_corner; // of a block that is within the map
  LepidaPending pending;
} Setup;

// The blocks of a vector of casters.
typedef struct Blocks {
  Ints corner[2];
  Words bits;
  Ints fits; // the other fields are valid
} Blocks;

// ---- Discs

LEPIDA_INLINE Floats cross_on_map(Vectors a, Vectors b) {
  return a.x * b.y - a.y * b.x;
}

LEPIDA_INLINE Floats longer_axis(Vectors v) {
  return max_floats(abs_floats(v.x), abs_floats(v.y));
}

// Returns whether a line along one of the first patch's sides separates it from the second.
LEPIDA_INLINE Ints are_apart(const Shapes *first, const Shapes *second) {
  const Vectors gap = subtract_vectors(second->center, first->center);
  const Floats area = abs_floats(screen_areas(first));
  const Vectors sides[] = {first->a, first->b};
  Ints is_apart = {0};
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    const Floats widths = area + abs_floats(cross_on_map(second->a, sides[i])) +
                          abs_floats(cross_on_map(second->b, sides[i]));
    is_apart |= abs_floats(cross_on_map(gap, sides[i])) > widths * ((1 - MAX_OVERLAP) / 2);
  }
  return is_apart & (longer_axis(gap) < MAX_DISC_SIDE);
}

// Returns LepidaMaskMoments.
LEPIDA_INLINE Quads mask_moments(const LepidaCutoutMasks *cutout, Ints indices) {
  if (!lane_bits(indices != indices[0])) {
    const LepidaMaskMoments *moments = &cutout->moments[indices[0]];
    return (Quads){floats_of(moments->share), floats_of(moments->along_a),
                   floats_of(moments->along_b)};
  }
  const Addresses from = addresses_of(cutout->moments, sizeof *cutout->moments, indices);
  return gather_quads(&from, 0);
}

// A sum of areas, and of their centres times them.
typedef struct Areas {
  Floats total, weighted[2];
  Floats uncut;   // the total without the cutouts
  Floats longest; // of the sides
} Areas;

LEPIDA_INLINE void add_area(const Setup *setup, const Group *group, uint32_t patch,
                            const Shapes *shapes, Areas *areas) {
  const Cutouts cutouts = patch_cutouts(setup->batch, group, patch);
  const Quads mask = mask_moments(setup->batch->cutout, mask_indices(group, patch, cutouts));
  const Floats uncut = abs_floats(screen_areas(shapes));
  const Floats area = uncut * (Floats)((Ints)mask.x & cutouts.is_drawn);
  areas->uncut += uncut;
  areas->total += area;
  areas->weighted[0] += area * (shapes->center.x + (shapes->a.x * mask.y + shapes->b.x * mask.z));
  areas->weighted[1] += area * (shapes->center.y + (shapes->a.y * mask.y + shapes->b.y * mask.z));
  areas->longest =
      max_floats(areas->longest, max_floats(longer_axis(shapes->a), longer_axis(shapes->b)));
}

// A disc covers as many texels as its area only on average over its places within a texel. Turning
// does not change it, so casters on a lattice would all err the same way. It is therefore moved by
// a triangle wave of a side's component, which is spread evenly over one texel.
LEPIDA_INLINE Floats disc_shift(Floats side) {
  const float rounder = 0x1.8p23F;
  const Floats cycles = side * DISC_SHIFT_CYCLES;
  return 2 * abs_floats(cycles - ((cycles + rounder) - rounder)) - 0.5F;
}

// A caster with NaN or no area covers nothing.
LEPIDA_INLINE Blocks cover_discs(const Setup *setup, const Group *group, const Shapes *shapes) {
  Areas areas = {0};
  Blocks blocks = {.fits = ints_of(-1)};
  add_area(setup, group, 0, &shapes[0], &areas);
  if (setup->batch->table->patch_count == 2) {
    add_area(setup, group, 1, &shapes[1], &areas);
    blocks.fits = are_apart(&shapes[0], &shapes[1]);
  }
  const Floats radius_squared = areas.total * GLM_1_PIf;
  const Floats inverse = 1 / areas.total;
  blocks.fits &= (areas.longest < MAX_DISC_SIDE) & (radius_squared < SIDE * SIDE / 4.0F) &
                 (areas.total <= MAX_DISC_SHARE * areas.uncut);
  const Floats shifts[] = {disc_shift(shapes->a.x), disc_shift(shapes->a.y)};
  Floats squares[2][SIDE];
#pragma GCC unroll 2
  for (int axis = 0; axis < 2; axis++) {
    const Floats center = areas.weighted[axis] * inverse + shifts[axis];
    blocks.corner[axis] = to_ints(clamp_floats(center - (SIDE - 1) / 2.0F, 0, setup->last_corner));
    const Floats first = to_floats(blocks.corner[axis]) - center;
#pragma GCC unroll 4
    for (int i = 0; i < SIDE; i++) {
      const Floats offset = first + ((float)i + 0.5F);
      squares[axis][i] = offset * offset;
    }
  }
#pragma GCC unroll 4
  for (int row = 0; row < SIDE; row++) {
    const Floats left = radius_squared - squares[1][row];
    Words bits = {0};
#pragma GCC unroll 4
    for (int column = 0; column < SIDE; column++) {
      bits |= (Words)(squares[0][column] < left) & 1U << (SIDE * row + column);
    }
    blocks.bits |= bits;
  }
  return blocks;
}

// ---- Patches

LEPIDA_INLINE Words cover_block(const Outlines *outlines, Floats x, Floats y) {
  const Cells corner = cells_at(outlines, x, y);
  const Cells middle = add_cells(add_cells(corner, outlines->per_y), outlines->per_y);
  return cover_rows(outlines, corner, ints_of(SIDE), true) |
         cover_rows(outlines, middle, ints_of(SIDE), true) << 2 * SIDE;
}

// `corner` is the centre of the block's first texel. A patch with NaN or no area covers nothing.
LEPIDA_INLINE Words cover(const Setup *setup, const Group *group, uint32_t patch,
                          const Shapes *shapes, const Floats corner[2]) {
  const LepidaCutoutMask *masks = setup->batch->cutout->masks;
  const Cutouts cutouts = patch_cutouts(setup->batch, group, patch);
  const Ints indices = mask_indices(group, patch, cutouts);
  const Floats area = screen_areas(shapes);
  const Words is_drawn = (Words)(cutouts.is_drawn & (abs_floats(area) > MIN_AREA));
  const Floats x = corner[0] - shapes->center.x;
  const Floats y = corner[1] - shapes->center.y;
  Outlines outlines =
      outlines_of(coordinate_slopes(shapes, area), setup->batch->table->rest[patch].is_triangle);
  if (can_share_mask(masks, indices, outlines.is_triangle)) {
    const SharedMask shared = share_mask(&masks[indices[0]]);
    outlines.shared = &shared;
    return cover_block(&outlines, x, y) & is_drawn;
  }
  if (masks) {
    const Masks own = gather_masks(masks, indices);
    outlines.own = &own;
    return cover_block(&outlines, x, y) & is_drawn;
  }
  return cover_block(&outlines, x, y) & is_drawn;
}

static Blocks cover_patches(const Setup *setup, const Group *group, const Shapes *shapes) {
  const LepidaPoseTable *table = setup->batch->table;
  Floats lowest[] = {floats_of(INFINITY), floats_of(INFINITY)};
  Floats highest[] = {-lowest[0], -lowest[1]};
  for (uint32_t patch = 0; patch < table->patch_count; patch++) {
    const Shapes *shape = &shapes[patch];
    const bool is_triangle = table->rest[patch].is_triangle;
    Floats low[2];
    Floats high[2];
    bound(shape->center.x, shape->a.x, shape->b.x, is_triangle, &low[0], &high[0]);
    bound(shape->center.y, shape->a.y, shape->b.y, is_triangle, &low[1], &high[1]);
    for (int axis = 0; axis < 2; axis++) {
      lowest[axis] = min_floats(low[axis], lowest[axis]);
      highest[axis] = max_floats(high[axis], highest[axis]);
    }
  }
  Blocks blocks = {.fits = ints_of(-1)};
  Floats corner[2];
  for (int axis = 0; axis < 2; axis++) {
    blocks.corner[axis] = to_ints(clamp_floats(lowest[axis] + 0.5F, 0, setup->last_corner));
    corner[axis] = to_floats(blocks.corner[axis]) + 0.5F;
    blocks.fits &= highest[axis] < corner[axis] + (float)SIDE;
  }
  for (uint32_t patch = 0; lane_bits(blocks.fits) && patch < table->patch_count; patch++) {
    blocks.bits |= cover(setup, group, patch, &shapes[patch], corner);
  }
  return blocks;
}

// ---- Queueing

LEPIDA_INLINE void add_silhouettes(LepidaPending *pending, Words bits, Words column, Words row,
                                   Words depth) {
  const Words first = bits | column << 16;
  const Words second = depth | row % LEPIDA_BIN_ROWS;
  LepidaSilhouette *to = &pending->silhouettes[pending->count];
#if LEPIDA_LANES == 8
  store_ints(to, (Ints)__builtin_shufflevector(first, second, 0, 8, 1, 9, 2, 10, 3, 11));
  store_ints(to + 4, (Ints)__builtin_shufflevector(first, second, 4, 12, 5, 13, 6, 14, 7, 15));
#else
  store_ints(to, (Ints)__builtin_shufflevector(first, second, 0, 4, 1, 5));
  store_ints(to + 2, (Ints)__builtin_shufflevector(first, second, 2, 6, 3, 7));
#endif
  add_pending(pending, (Ints)(row / LEPIDA_BIN_ROWS), bits);
}

// A block that reaches into the next bin becomes one that ends its own, and one that starts the
// next.
LEPIDA_INLINE void queue(Setup *setup, Words bits, const Ints corner[2], Floats depth) {
  const Words row = (Words)corner[1];
  const Words last = (row | (LEPIDA_BIN_ROWS - 1)) + 1 - SIDE;
  const Words own_row = (Words)min_ints((Ints)row, (Ints)last);
  const Words both = bits << SIDE * (row - own_row);
  const Words depth_bits = (Words)depth & -(uint32_t)LEPIDA_BIN_ROWS;
  add_silhouettes(&setup->pending, both & 0xffff, (Words)corner[0], own_row, depth_bits);
  add_silhouettes(&setup->pending, both >> 16, (Words)corner[0], last + SIDE, depth_bits);
  if (setup->pending.count == LEPIDA_MAX_PENDING) {
    lepida_queue_silhouettes(setup->queues, &setup->pending);
  }
}

// Returns which of the casters fit a block.
LEPIDA_INLINE Ints set_up_group(Setup *setup, const Group *group) {
  const LepidaPoseTable *table = setup->batch->table;
  Shapes shapes[LEPIDA_MAX_SILHOUETTE_PATCHES];
  Floats nearest = floats_of(INFINITY);
  Floats farthest = -nearest;
  for (uint32_t patch = 0; patch < table->patch_count; patch++) {
    const Shapes shape = enlarge(shapes_in_view(table, group, patch), setup->enlargement,
                                 table->rest[patch].is_triangle);
    // The sides' depths are not needed, and so are not computed.
    shapes[patch].center = shape.center;
    shapes[patch].a.x = shape.a.x;
    shapes[patch].a.y = shape.a.y;
    shapes[patch].b.x = shape.b.x;
    shapes[patch].b.y = shape.b.y;
    nearest = min_floats(shape.center.z, nearest);
    farthest = max_floats(shape.center.z, farthest);
  }
  const Ints is_thin = group->is_in_batch & (abs_floats(farthest - nearest) < setup->max_thickness);
  Blocks blocks = setup->has_discs ? cover_discs(setup, group, shapes) : (Blocks){0};
  if (lane_bits(is_thin & ~blocks.fits)) {
    const Blocks exact = cover_patches(setup, group, shapes);
    for (int axis = 0; axis < 2; axis++) {
      blocks.corner[axis] = select_ints(blocks.fits, blocks.corner[axis], exact.corner[axis]);
    }
    blocks.bits = (Words)select_ints(blocks.fits, (Ints)blocks.bits, (Ints)exact.bits);
    blocks.fits |= exact.fits;
  }
  const Ints fits = is_thin & blocks.fits;
  queue(setup, blocks.bits & (Words)fits, blocks.corner, 0.5F * (nearest + farthest));
  return fits;
}

static uint32_t set_up_silhouettes(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                                   const LepidaRasterView *view, const LepidaQueues *queues,
                                   uint32_t *others) {
  const vec4s *to_view = batch->projection.rows;
  Setup setup;
  setup.batch = batch;
  setup.queues = queues;
  setup.enlargement = lepida_patch_enlargement(batch->item, batch->table);
  setup.max_thickness =
      MAX_THICKNESS * glms_vec3_norm(glms_vec3(to_view[2])) / glms_vec3_norm(glms_vec3(to_view[0]));
  const LepidaPoseTable *table = batch->table;
  setup.has_discs = batch->cutout->masks && table->patch_count <= 2 &&
                    !table->rest[0].is_triangle && !table->rest[table->patch_count - 1].is_triangle;
  setup.last_corner = (float)LEPIDA_MAX(view->width - SIDE, 0);
  setup.pending.count = 0;
  uint32_t first_shapes[LEPIDA_BLOCK];
  uint32_t other_count = 0;
  for (uint32_t first = 0; first < rows->count; first += LEPIDA_LANES) {
    Group group;
    load_group(batch, rows, first, first_shapes, &group);
    const Ints fits = set_up_group(&setup, &group);
    for (unsigned lanes = lane_bits(group.is_in_batch & ~fits); lanes; lanes &= lanes - 1) {
      others[other_count++] = rows->rows[first + (uint32_t)__builtin_ctz(lanes)];
    }
  }
  lepida_queue_silhouettes(queues, &setup.pending);
  return other_count;
}

const LepidaSilhouetteKernels LEPIDA_KERNELS(lepida_silhouette_kernels) = {set_up_silhouettes};
