// Sets up casters that are a few texels across, with a lane for each. All the patches of one are
// tested against the same block of texels. Those that they cover get the depth of the caster's
// middle.
#include "render/raster/groups.h"
#include "render/raster/stamp_coverage.h"

enum { SIDE = LEPIDA_SILHOUETTE_SIDE };

// In texels: how far apart the centres of a caster's patches may be along the light.
static const float MAX_THICKNESS = 2;

// What a batch's casters share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  const LepidaQueues *queues;
  float enlargement, max_thickness;
  float last_corner; // of a block that is within the map
  LepidaPending pending;
} Setup;

// One patch of each caster, in texels.
typedef struct Patches {
  Floats center[2], a[2], b[2];
} Patches;

// The bounding boxes of the patches, but along the light only of their centres.
typedef struct Bounds {
  Floats low[3], high[3];
} Bounds;

LEPIDA_INLINE Patches project(const Setup *setup, const Group *group, uint32_t patch,
                              Bounds *bounds) {
  const LepidaPoseTable *table = setup->batch->table;
  const bool is_triangle = table->rest[patch].is_triangle;
  const Shapes shapes = shapes_in_view(table, group, patch);
  Patches patches = {
      {shapes.center.x, shapes.center.y}, {shapes.a.x, shapes.a.y}, {shapes.b.x, shapes.b.y}};
#pragma GCC unroll 2
  for (int axis = 0; axis < 2; axis++) {
    if (setup->enlargement > 1 && !is_triangle) {
      patches.a[axis] *= setup->enlargement;
      patches.b[axis] *= setup->enlargement;
    }
    Floats low;
    Floats high;
    bound(patches.center[axis], patches.a[axis], patches.b[axis], is_triangle, &low, &high);
    bounds->low[axis] = min_floats(low, bounds->low[axis]);
    bounds->high[axis] = max_floats(high, bounds->high[axis]);
  }
  bounds->low[2] = min_floats(shapes.center.z, bounds->low[2]);
  bounds->high[2] = max_floats(shapes.center.z, bounds->high[2]);
  return patches;
}

LEPIDA_INLINE Words cover_block(const Outlines *outlines, Floats x, Floats y) {
  const Cells corner = cells_at(outlines, x, y);
  const Cells middle = add_cells(add_cells(corner, outlines->per_y), outlines->per_y);
  return cover_rows(outlines, corner, ints_of(SIDE), true) |
         cover_rows(outlines, middle, ints_of(SIDE), true) << 2 * SIDE;
}

// `corner` is the centre of the block's first texel. A patch with NaN or no area covers nothing.
LEPIDA_INLINE Words cover(const Setup *setup, const Group *group, uint32_t patch,
                          const Patches *patches, const Floats corner[2]) {
  const LepidaCutoutMask *masks = setup->batch->cutout->masks;
  const Cutouts cutouts = patch_cutouts(setup->batch, group, patch);
  const Ints indices = mask_indices(group, patch, cutouts);
  const Shapes shapes = {.a = {patches->a[0], patches->a[1]}, .b = {patches->b[0], patches->b[1]}};
  const Floats area = screen_areas(&shapes);
  const Words is_drawn = (Words)(cutouts.is_drawn & (abs_floats(area) > MIN_AREA));
  const Floats x = corner[0] - patches->center[0];
  const Floats y = corner[1] - patches->center[1];
  Outlines outlines =
      outlines_of(coordinate_slopes(&shapes, area), setup->batch->table->rest[patch].is_triangle);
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
  const uint32_t patch_count = setup->batch->table->patch_count;
  const Floats most = floats_of(INFINITY);
  Bounds bounds = {{most, most, most}, {-most, -most, -most}};
  Patches patches[LEPIDA_MAX_SILHOUETTE_PATCHES];
  for (uint32_t patch = 0; patch < patch_count; patch++) {
    patches[patch] = project(setup, group, patch, &bounds);
  }
  const Floats thickness = bounds.high[2] - bounds.low[2];
  Ints fits = group->is_in_batch & (abs_floats(thickness) < setup->max_thickness);
  Ints corner[2];
  Floats first_centers[2];
#pragma GCC unroll 2
  for (int axis = 0; axis < 2; axis++) {
    corner[axis] = to_ints(clamp_floats(bounds.low[axis] + 0.5F, 0, setup->last_corner));
    first_centers[axis] = to_floats(corner[axis]) + 0.5F;
    fits &= bounds.high[axis] < first_centers[axis] + (float)SIDE;
  }
  Words bits = {0};
  for (uint32_t patch = 0; lane_bits(fits) && patch < patch_count; patch++) {
    bits |= cover(setup, group, patch, &patches[patch], first_centers);
  }
  queue(setup, bits & (Words)fits, corner, bounds.low[2] + 0.5F * thickness);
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
