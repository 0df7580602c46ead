// Turns particles into patches on screen, with a lane for each particle.
#include "render/raster/projection.h"
#include "render/raster/visibility.h"

_Static_assert((LEPIDA_MAX_PATCH_EXTENT + 2 + 2 * LEPIDA_BIN_ROWS - 2) / LEPIDA_BIN_ROWS <=
                   LEPIDA_MAX_BINS_PER_PATCH,
               "a list has room for the entries of the tallest patch");

static const LepidaCutoutMask SOLID = {{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U}};

// What a batch's patches share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  const LepidaCutoutMask *masks;
  bool culls_back;
  float enlargement;
  vec2s least_offset, greatest_offset; // of the samples, from a pixel's centre
} Setup;

// A vector of particles.
typedef struct Group {
  Transforms to_view;
  Addresses shapes; // of the first patch
  Ints is_drawn, first_id;
  Ints first_mask; // the index of the first patch's
  Floats depth_bias;
} Group;

// The pixels that have a sample in a patch's bounding box.
typedef struct Windows {
  Ints x, y, columns, rows;
} Windows;

// Each particle is moved towards the eye by 1 or 2 parts in 100,000, so that one that lies on a
// surface shows. The amount varies with its colour and size, so that coplanar ones do not tie.
LEPIDA_INLINE Floats depth_biases(const Particles *particles) {
  const Quads color = particles->color;
  const Floats sum = clamp_floats(color.x * 3.17F + color.y * 7.53F + color.z * 11.31F +
                                      abs_floats(particles->scale.x) * 97.3F,
                                  0, 1e9F);
  return 1e-5F * (1 + (sum - to_floats(to_ints(sum))));
}

// The particle's alpha decides how much of the texture passes the cutoff.
LEPIDA_INLINE void choose_masks(const Setup *setup, const Particles *particles, Group *group) {
  const LepidaShading *shading = setup->batch->shading;
  const LepidaCutoutMasks *cutout = setup->batch->cutout;
  const Floats opacity = shading->adds_tint ? shading->color.w + particles->color.w
                                            : shading->color.w * particles->color.w;
  if (shading->cutoff > 0) {
    group->is_drawn &= opacity >= shading->cutoff;
  }
  group->first_mask = ints_of(0);
  if (cutout->masks) {
    const Floats steps = opacity * (LEPIDA_OPACITY_STEPS / cutout->max_opacity);
    const Ints step = to_ints(clamp_floats(steps - 0.5F, 0, LEPIDA_OPACITY_STEPS - 1));
    const Ints both = to_ints(particles->scale.w);
    const Ints frame =
        both / LEPIDA_LAYER_STRIDE * (int32_t)cutout->frame_count + both % LEPIDA_LAYER_STRIDE;
    group->first_mask =
        frame * (int32_t)(setup->batch->table->patch_count * LEPIDA_OPACITY_STEPS) + step;
  }
}

LEPIDA_INLINE Group load_group(const Setup *setup, const LepidaBatchRows *rows, uint32_t first) {
  const LepidaRasterBatch *batch = setup->batch;
  const Addresses from = addresses_at(rows->particles, sizeof *rows->particles, &rows->rows[first]);
  const Particles particles = gather_particles(&from);
  const Transforms to_swarm = particle_transforms(&particles);
  const Ints index = (int32_t)first + lane_indices();
  Group group;
  group.to_view = compose(batch->projection.rows, &to_swarm);
  group.shapes =
      addresses_at(batch->table->shapes, sizeof(LepidaPatchShape), &rows->first_shapes[first]);
  group.is_drawn = index < (int32_t)rows->count;
  group.first_id = (Ints)((rows->first_slot + (Words)index) << LEPIDA_PATCH_BITS);
  group.depth_bias = batch->view == 0 ? depth_biases(&particles) : floats_of(0);
  choose_masks(setup, &particles, &group);
  return group;
}

// Finds the pixels along one axis. Returns which patches are not too long: NaN fails too.
LEPIDA_INLINE Ints find_span(const Setup *setup, int axis, Floats center, Floats a, Floats b,
                             bool is_triangle, Ints *first, Ints *count) {
  const LepidaProjection *projection = &setup->batch->projection;
  const float size = (float)(axis == 0 ? projection->width : projection->height);
  const Floats extent = abs_floats(a) + abs_floats(b);
  Floats below = extent;
  Floats above = extent;
  if (is_triangle) {
    below = max_floats(abs_floats(a - b), a + b);
    above = max_floats(abs_floats(a - b), -(a + b));
  }
  // A sample that is exactly on the box's edge is included.
  const Floats low = center - 0.5F * below + (0.499F - setup->greatest_offset.raw[axis]);
  const Floats high = center + 0.5F * above + (0.501F - setup->least_offset.raw[axis]);
  *first = to_ints(clamp_floats(low, 0, size));
  *count = to_ints(clamp_floats(high, 0, size)) - *first;
  return (extent < LEPIDA_MAX_PATCH_EXTENT) & (*count > 0);
}

LEPIDA_INLINE Ints bin_keys(Windows windows) {
  const Ints row_in_bin = windows.y & (LEPIDA_BIN_ROWS - 1);
  const Ints is_narrow = windows.columns <= 4;
  const Ints fits_one = is_narrow & (windows.rows <= 2) & (row_in_bin <= LEPIDA_BIN_ROWS - 2);
  const Ints fits_two = is_narrow & (windows.rows <= 4) & (row_in_bin <= LEPIDA_BIN_ROWS - 4);
  const Ints size_class =
      select_ints(fits_one, ints_of(LEPIDA_ONE_BLOCK),
                  select_ints(fits_two, ints_of(LEPIDA_TWO_BLOCKS), ints_of(LEPIDA_ANY_BLOCKS)));
  return (Ints)((Words)windows.y / LEPIDA_BIN_ROWS) * LEPIDA_SIZE_CLASSES + size_class;
}

// Gives each visible patch its place in the list, and its entries. The others are given the place
// after the last, which is never read.
LEPIDA_INLINE Addresses append(LepidaPatchList *list, Windows windows, unsigned visible,
                               const LepidaCutoutMask *masks, Ints mask_indices) {
  const Ints keys = bin_keys(windows);
  const Ints sizes = windows.columns | (Ints)((Words)windows.rows << 16);
  LepidaScreenPatch *spare = &list->patches[list->count + LEPIDA_LANES - 1];
  uint32_t *entries = &list->entries[list->entry_count];
  uint32_t index = list->count;
  Addresses addresses;
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    const unsigned is_visible = visible >> lane & 1;
    LepidaScreenPatch *patch = is_visible ? &list->patches[index] : spare;
    addresses.of[lane] = (char *)patch;
    const int32_t size = sizes[lane];
    memcpy((char *)patch + offsetof(LepidaScreenPatch, columns), &size, sizeof size);
    patch->mask = &masks[(uint32_t)mask_indices[lane]];
    *entries = lepida_bin_entry((uint32_t)keys[lane], index);
    entries += is_visible;
    index += is_visible;
  }
  const Words first_bins = (Words)windows.y / LEPIDA_BIN_ROWS;
  const Words last_bins = (Words)(windows.y + windows.rows - 1) / LEPIDA_BIN_ROWS;
  for (unsigned tall = visible & lane_bits((Ints)last_bins > (Ints)first_bins); tall;
       tall &= tall - 1) {
    const int lane = __builtin_ctz(tall);
    const uint32_t at = (uint32_t)((LepidaScreenPatch *)addresses.of[lane] - list->patches);
    for (uint32_t bin = first_bins[lane] + 1; bin <= last_bins[lane]; bin++) {
      *entries++ = lepida_bin_entry(bin * LEPIDA_SIZE_CLASSES + LEPIDA_CONTINUED, at);
    }
  }
  list->count = index;
  list->entry_count = (uint32_t)(entries - list->entries);
  return addresses;
}

LEPIDA_INLINE void set_up_patch(const Setup *setup, const Group *group, uint32_t patch,
                                LepidaPatchList *list) {
  const LepidaProjection *projection = &setup->batch->projection;
  const bool is_triangle = setup->batch->table->rest[patch].is_triangle;
  Shapes shapes = transform_shapes(&group->to_view,
                                   gather_shapes(&group->shapes, patch * sizeof(LepidaPatchShape)));
  Ints is_visible =
      group->is_drawn & (shapes.center.z > projection->near) & (shapes.center.z < projection->far);
  if (projection->is_perspective) {
    shapes = is_triangle ? divide_triangles(shapes) : divide_parallelograms(shapes);
  }
  if (setup->enlargement > 1 && !is_triangle) {
    shapes.a = scale_vectors(shapes.a, floats_of(setup->enlargement));
    shapes.b = scale_vectors(shapes.b, floats_of(setup->enlargement));
  }
  const Floats area = screen_areas(&shapes);
  const Floats front_area = area * projection->front_sign;
  is_visible &= (setup->culls_back ? front_area : abs_floats(area)) > 1e-6F;
  Windows windows;
  is_visible &= find_span(setup, 0, shapes.center.x, shapes.a.x, shapes.b.x, is_triangle,
                          &windows.x, &windows.columns);
  is_visible &= find_span(setup, 1, shapes.center.y, shapes.a.y, shapes.b.y, is_triangle,
                          &windows.y, &windows.rows);

  const Ints masks =
      group->first_mask + (setup->masks == &SOLID ? 0 : (int32_t)patch * LEPIDA_OPACITY_STEPS);
  const Addresses to = append(list, windows, lane_bits(is_visible), setup->masks, masks);

  const Quads slopes = coordinate_slopes(&shapes, area);
  const Floats x = to_floats(windows.x) + 0.5F - shapes.center.x;
  const Floats y = to_floats(windows.y) + 0.5F - shapes.center.y;
  const Floats depth = shapes.center.z - (abs_floats(shapes.center.z) * group->depth_bias +
                                          1.5F * (shapes.a.z + shapes.b.z));
  scatter_quads(&to, offsetof(LepidaScreenPatch, u),
                (Quads){1.5F + (x * slopes.x + y * slopes.z), 1.5F + (x * slopes.y + y * slopes.w),
                        slopes.x, slopes.y});
  scatter_quads(&to, offsetof(LepidaScreenPatch, u_per_y),
                (Quads){slopes.z, slopes.w, depth, shapes.a.z});
  scatter_quads(&to, offsetof(LepidaScreenPatch, depth_per_v),
                (Quads){shapes.b.z, floats_of(is_triangle ? 3 : 4),
                        (Floats)(group->first_id + (int32_t)patch),
                        (Floats)((Words)windows.x | (Words)windows.y << 16)});
}

static void set_up(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                   const LepidaRasterView *view, LepidaPatchList *list) {
  Setup setup = {
      .batch = batch,
      .masks = batch->cutout->masks ? batch->cutout->masks : &SOLID,
      // A one-sided surface casts a shadow from behind too.
      .culls_back = batch->view == 0 && !batch->shading->is_two_sided,
      .enlargement = lepida_patch_enlargement(batch->item, batch->table),
  };
  for (int i = 0; i < view->samples; i++) {
    setup.least_offset = glms_vec2_minv(setup.least_offset, view->sample_offsets[i]);
    setup.greatest_offset = glms_vec2_maxv(setup.greatest_offset, view->sample_offsets[i]);
  }
  // The order of the list must not depend on the number of lanes.
  enum { GROUPS = 8 / LEPIDA_LANES };
  LepidaPatchList appended = *list;
  for (uint32_t first = 0; first < rows->count; first += 8) {
    Group groups[GROUPS];
    for (uint32_t i = 0; i < GROUPS; i++) {
      groups[i] = load_group(&setup, rows, first + i * LEPIDA_LANES);
    }
    for (uint32_t patch = 0; patch < batch->table->patch_count; patch++) {
      for (uint32_t i = 0; i < GROUPS; i++) {
        set_up_patch(&setup, &groups[i], patch, &appended);
      }
    }
  }
  *list = appended;
}

const LepidaSetupKernels LEPIDA_KERNELS(lepida_setup_kernels) = {set_up};
