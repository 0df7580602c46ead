// Turns particles into patches on screen, with a lane for each particle.
#include "render/raster/projection.h"
#include "render/raster/visibility.h"

// A queue is drained once it has fewer free places than this.
enum { SPARE_PLACES = 16 };

static const LepidaCutoutMask SOLID = {{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U}};

// What a batch's patches share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  LepidaPatchQueues queues;
  uint32_t hidden_key;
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

// Where a vector of patches is queued.
typedef struct Places {
  Addresses addresses;
  uint32_t keys[LEPIDA_LANES];
  bool is_any_full;
} Places;

LEPIDA_INLINE bool is_full(const LepidaPatchQueues *queues, uint32_t end) {
  return (end ^ (end + SPARE_PLACES)) & queues->capacity;
}

LEPIDA_INLINE Places take_places(const Setup *setup, Ints keys) {
  LepidaScreenPatch *patches = setup->queues.patches;
  uint32_t *ends = setup->queues.ends;
  Places places;
  store_ints(places.keys, keys);
  uint32_t carries = 0;
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    const uint32_t place = ends[places.keys[lane]]++;
    carries |= place ^ (place + 1 + SPARE_PLACES);
    places.addresses.of[lane] = (char *)&patches[place];
    __builtin_prefetch(&patches[place + 2], 1);
  }
  ends[setup->hidden_key] = setup->hidden_key * setup->queues.capacity;
  places.is_any_full = carries & setup->queues.capacity;
  return places;
}

// Copies a patch to the other bins that it reaches. Returns whether that fills a queue.
LEPIDA_INLINE bool queue_copies(const LepidaPatchQueues *queues, const LepidaScreenPatch *patch) {
  const uint32_t last = (patch->y + patch->rows - 1U) / LEPIDA_BIN_ROWS;
  bool is_any_full = false;
  for (uint32_t bin = patch->y / LEPIDA_BIN_ROWS + 1U; bin <= last; bin++) {
    uint32_t *end = &queues->ends[bin * LEPIDA_SIZE_CLASSES + LEPIDA_ANY_BLOCKS];
    queues->patches[(*end)++] = *patch;
    is_any_full |= is_full(queues, *end);
  }
  return is_any_full;
}

// A queue gains at most one patch for each lane, so none overflows before it is drained.
LEPIDA_INLINE void finish_queueing(const Setup *setup, const Places *places, Windows windows,
                                   Ints is_visible) {
  const LepidaPatchQueues *queues = &setup->queues;
  const Ints overhangs = (windows.y & (LEPIDA_BIN_ROWS - 1)) + windows.rows > LEPIDA_BIN_ROWS;
  bool is_any_full = places->is_any_full;
  for (unsigned tall = lane_bits(is_visible & overhangs); tall; tall &= tall - 1) {
    is_any_full |=
        queue_copies(queues, (LepidaScreenPatch *)places->addresses.of[__builtin_ctz(tall)]);
  }
  for (uint32_t key = 0; is_any_full && key < setup->hidden_key; key++) {
    if (is_full(queues, queues->ends[key])) {
      queues->drain(queues, (int)(key / LEPIDA_SIZE_CLASSES));
    }
  }
}

LEPIDA_INLINE void set_up_patch(const Setup *setup, const Group *group, uint32_t patch) {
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

  const Places places = take_places(
      setup, select_ints(is_visible, bin_keys(windows), ints_of((int32_t)setup->hidden_key)));
  const Addresses to = places.addresses;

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
  const LepidaCutoutMask *masks =
      &setup->masks[setup->masks == &SOLID ? 0 : patch * LEPIDA_OPACITY_STEPS];
  int32_t address[2] = {0};
  memcpy(address, &masks, sizeof masks);
  scatter_quads(&to, offsetof(LepidaScreenPatch, columns),
                (Quads){(Floats)((Words)windows.columns | (Words)windows.rows << 16),
                        (Floats)group->first_mask, (Floats)ints_of(address[0]),
                        (Floats)ints_of(address[1])});
  finish_queueing(setup, &places, windows, is_visible);
}

static void set_up(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                   const LepidaRasterView *view, const LepidaPatchQueues *queues) {
  Setup setup = {
      .batch = batch,
      .queues = *queues,
      .hidden_key = (uint32_t)lepida_bin_count(view->height) * LEPIDA_SIZE_CLASSES,
      .masks = batch->cutout->masks ? batch->cutout->masks : &SOLID,
      // A one-sided surface casts a shadow from behind too.
      .culls_back = batch->view == 0 && !batch->shading->is_two_sided,
      .enlargement = lepida_patch_enlargement(batch->item, batch->table),
  };
  for (int i = 0; i < view->samples; i++) {
    setup.least_offset = glms_vec2_minv(setup.least_offset, view->sample_offsets[i]);
    setup.greatest_offset = glms_vec2_maxv(setup.greatest_offset, view->sample_offsets[i]);
  }
  for (uint32_t first = 0; first < rows->count; first += LEPIDA_LANES) {
    const Group group = load_group(&setup, rows, first);
    for (uint32_t patch = 0; patch < batch->table->patch_count; patch++) {
      set_up_patch(&setup, &group, patch);
    }
  }
}

const LepidaSetupKernels LEPIDA_KERNELS(lepida_setup_kernels) = {set_up};
