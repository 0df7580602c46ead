// Projects patches, with a lane for each particle. A tiny patch's samples are tested at once, and
// it is queued as fragments. Any other is queued whole.
#include "render/raster/coverage.h"
#include "render/raster/projection.h"
#include "render/raster/setup.h"

// A patch is tiny if its bounding box, with one more column and row, has at most this many pixels.
enum { TINY_PIXELS = 36 };

// In pixels. Only an effect that understates its reach can make a patch larger. It is not drawn.
static const float MAX_EXTENT = 1024;

static const LepidaCutoutMask SOLID = {{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U}};

// What a batch's patches share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  const LepidaRasterView *view;
  const LepidaQueues *queues;
  bool culls_back, has_patch_opacities;
  float enlargement;
  vec2s least_offset, greatest_offset; // of the samples, from a pixel's centre
  LepidaTestedSamples tested;
} Setup;

// Which of a vector of patches pass the cutoff at all, and their masks among those of the picture.
typedef struct Cutouts {
  Ints is_drawn, step;
} Cutouts;

// A vector of particles.
typedef struct Group {
  Transforms to_view;
  const uint32_t *first_shapes;
  Addresses shapes; // of the first patch
  Ints is_in_batch, first_id;
  Ints first_mask; // of the picture's first patch
  Cutouts cutouts;
  Floats alpha, depth_bias;
} Group;

// One patch of each of them, in pixels.
typedef struct Patches {
  Floats x, y; // of the centre
  Quads slopes;
  Floats low[2], high[2]; // the bounding box
  Vectors depth;          // at u = v = 0, per u and per v
  float diagonal;
  Ints id, mask;
} Patches;

// The pixels that have a sample in a bounding box, and the coordinates at one point of the first.
typedef struct Windows {
  Ints first[2], count[2];
  Floats u, v;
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

LEPIDA_INLINE void load_group(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                              uint32_t first, Group *group) {
  const Addresses from = addresses_at(rows->particles, sizeof *rows->particles, &rows->rows[first]);
  const Particles particles = gather_particles(&from);
  const Transforms to_swarm = particle_transforms(&particles);
  const Ints index = (int32_t)first + lane_indices();
  group->to_view = compose(batch->projection.rows, &to_swarm);
  group->first_shapes = &rows->first_shapes[first];
  group->shapes = addresses_at(batch->table->shapes, sizeof(LepidaPatchShape), group->first_shapes);
  group->is_in_batch = index < (int32_t)rows->count;
  group->first_id = (Ints)(batch->first_id + ((rows->first + (Words)index) << batch->patch_bits));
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

// `least` and `greatest` are the limits of the samples' offsets from a pixel's centre, and the
// coordinates are for the point at `origin` from it. A sample exactly on a box's edge is included.
LEPIDA_INLINE Windows find_windows(const Setup *setup, const Patches *patches, vec2s least,
                                   vec2s greatest, vec2s origin) {
  const float size[] = {(float)setup->view->width, (float)setup->view->height};
  Windows windows;
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    const Floats low = patches->low[i] + (0.499F - greatest.raw[i]);
    const Floats high = patches->high[i] + (0.501F - least.raw[i]);
    windows.first[i] = to_ints(clamp_floats(low, 0, size[i]));
    windows.count[i] = to_ints(clamp_floats(high, 0, size[i])) - windows.first[i];
  }
  const Floats x = to_floats(windows.first[0]) - patches->x + (0.5F + origin.x);
  const Floats y = to_floats(windows.first[1]) - patches->y + (0.5F + origin.y);
  windows.u = 1.5F + (x * patches->slopes.x + y * patches->slopes.z);
  windows.v = 1.5F + (x * patches->slopes.y + y * patches->slopes.w);
  return windows;
}

LEPIDA_INLINE void queue_patches(const Setup *setup, const Patches *patches, Ints is_chosen) {
  const Windows windows =
      find_windows(setup, patches, setup->least_offset, setup->greatest_offset, (vec2s){0});
  LepidaScreenPatch records[LEPIDA_LANES];
  const Addresses to = addresses_of(records, sizeof *records, lane_indices());
  const Quads slopes = patches->slopes;
  const Words corners = (Words)windows.first[0] | (Words)windows.first[1] << 16;
  const Words sizes = (Words)windows.count[0] | (Words)windows.count[1] << 16;
  scatter_quads(&to, offsetof(LepidaScreenPatch, u),
                (Quads){windows.u, windows.v, slopes.x, slopes.y});
  scatter_quads(&to, offsetof(LepidaScreenPatch, u_per_y),
                (Quads){slopes.z, slopes.w, patches->depth.x, patches->depth.y});
  scatter_quads(&to, offsetof(LepidaScreenPatch, depth_per_v),
                (Quads){patches->depth.z, floats_of(patches->diagonal), (Floats)patches->id,
                        (Floats)corners});
  const LepidaCutoutMask *masks = setup->batch->cutout->masks;
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    records[lane].columns = (uint16_t)sizes[lane];
    records[lane].rows = (uint16_t)(sizes[lane] >> 16);
    records[lane].mask = masks ? &masks[patches->mask[lane]] : &SOLID;
  }
  for (unsigned lanes = lane_bits(is_chosen & (windows.count[0] > 0) & (windows.count[1] > 0));
       lanes; lanes &= lanes - 1) {
    lepida_queue_patch(setup->queues, &records[__builtin_ctz(lanes)]);
  }
}

// Records which samples of a vector are covered. `first` is its index among those tested.
LEPIDA_INLINE void mark_covered(LepidaTestedSamples *tested, size_t first, Ints is_covered) {
  const unsigned earlier = first % 8 > 0 && LEPIDA_LANES < 8 ? tested->covered[first / 8] : 0;
  tested->covered[first / 8] =
      (uint8_t)(earlier | lane_bits(is_covered) << (LEPIDA_LANES < 8 ? first % 8 : 0));
}

// Each lane walks its own window, row by row. It has the `shared` mask, or its `own`, or none.
LEPIDA_INLINE void list_fragments(Setup *setup, const Patches *patches, Ints is_chosen, int sample,
                                  const LepidaCutoutMask *shared, const Masks *own) {
  const vec2s offset = setup->view->sample_offsets[sample];
  const Windows windows = find_windows(setup, patches, offset, offset, offset);
  const int32_t stride = (int32_t)setup->view->stride;
  const Ints columns = windows.count[0] & is_chosen;
  const Floats back = to_floats(1 - columns);
  const Floats next_row_u = patches->slopes.z + back * patches->slopes.x;
  const Floats next_row_v = patches->slopes.w + back * patches->slopes.y;
  const Ints skipped = stride - columns;
  Ints place =
      sample * (int32_t)setup->view->plane_size + windows.first[1] * stride + windows.first[0];
  Ints column = ints_of(0);
  Floats u = windows.u;
  Floats v = windows.v;
  LepidaTestedSamples *tested = &setup->tested;
  size_t count = tested->count;
  // It counts up to 0, so that its sign says whether the lane is still walking.
  for (Ints left = -columns * windows.count[1]; lane_bits(left); left += 1) {
    Ints is_covered = left & is_inside(u, v, patches->diagonal);
    is_covered &= shared ? is_in_mask(shared, u, v) : own ? is_in_own_mask(own, u, v) : is_covered;
    const Floats depth = patches->depth.x + (u * patches->depth.y + v * patches->depth.z);
    store_ints(&tested->places[count], place);
    store_floats(&tested->depths[count], depth);
    store_ints(&tested->ids[count], patches->id);
    mark_covered(tested, count, is_covered);
    count += LEPIDA_LANES;

    column += 1;
    const Ints ends_row = column == columns;
    column &= ~ends_row;
    place += 1 + (skipped & ends_row);
    u += select_by_sign(ends_row, next_row_u, patches->slopes.x);
    v += select_by_sign(ends_row, next_row_v, patches->slopes.y);
  }
  tested->count = count;
  if (count + LEPIDA_LANES * TINY_PIXELS > LEPIDA_MAX_TESTED) {
    lepida_queue_fragments(setup->queues, setup->view, tested);
  }
}

LEPIDA_INLINE void queue_fragments(Setup *setup, const Patches *patches, Ints is_chosen) {
  const LepidaCutoutMask *masks = setup->batch->cutout->masks;
  const int samples = setup->view->samples;
  if (!masks) {
    for (int sample = 0; sample < samples; sample++) {
      list_fragments(setup, patches, is_chosen, sample, NULL, NULL);
    }
  } else if (LEPIDA_LANES == 8 && !lane_bits(patches->mask != patches->mask[0])) {
    for (int sample = 0; sample < samples; sample++) {
      list_fragments(setup, patches, is_chosen, sample, &masks[patches->mask[0]], NULL);
    }
  } else {
    const Addresses from = addresses_of(masks, sizeof *masks, patches->mask);
    const Masks own = {gather_quads(&from, 0), gather_quads(&from, sizeof(Quad))};
    for (int sample = 0; sample < samples; sample++) {
      list_fragments(setup, patches, is_chosen, sample, NULL, &own);
    }
  }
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

LEPIDA_INLINE Cutouts patch_cutouts(const Setup *setup, const Group *group, uint32_t patch) {
  if (!setup->has_patch_opacities) {
    return group->cutouts;
  }
  const LepidaPatchColors *colors = &setup->batch->table->colors[patch];
  const Addresses from = addresses_at(colors, sizeof *colors, group->first_shapes);
  return cutouts_of(setup->batch, group->alpha * gather_quads(&from, 0).w);
}

LEPIDA_INLINE void set_up_patch(Setup *setup, const Group *group, uint32_t patch) {
  const LepidaProjection *projection = &setup->batch->projection;
  const bool is_triangle = setup->batch->table->rest[patch].is_triangle;
  const Cutouts cutouts = patch_cutouts(setup, group, patch);
  Shapes shapes = transform_shapes(&group->to_view,
                                   gather_shapes(&group->shapes, patch * sizeof(LepidaPatchShape)));
  Ints is_visible = group->is_in_batch & cutouts.is_drawn & (shapes.center.z > projection->near) &
                    (shapes.center.z < projection->far);
  if (projection->is_perspective) {
    shapes = is_triangle ? divide_triangles(shapes) : divide_parallelograms(shapes);
  }
  if (setup->enlargement > 1 && !is_triangle) {
    shapes.a = scale_vectors(shapes.a, floats_of(setup->enlargement));
    shapes.b = scale_vectors(shapes.b, floats_of(setup->enlargement));
  }
  const Floats area = screen_areas(&shapes);
  const Floats bias = abs_floats(shapes.center.z) * group->depth_bias;
  Patches patches;
  patches.x = shapes.center.x;
  patches.y = shapes.center.y;
  patches.slopes = coordinate_slopes(&shapes, area);
  patches.depth = (Vectors){shapes.center.z - (bias + 1.5F * (shapes.a.z + shapes.b.z)), shapes.a.z,
                            shapes.b.z};
  patches.diagonal = is_triangle ? 3 : 4;
  patches.id = (Ints)((Words)group->first_id + patch);
  patches.mask = group->first_mask + (int32_t)patch * LEPIDA_OPACITY_STEPS + cutouts.step;
  const Floats width =
      bound(patches.x, shapes.a.x, shapes.b.x, is_triangle, &patches.low[0], &patches.high[0]);
  const Floats height =
      bound(patches.y, shapes.a.y, shapes.b.y, is_triangle, &patches.low[1], &patches.high[1]);
  // Written so that NaN fails too.
  is_visible &= ((setup->culls_back ? area * projection->front_sign : abs_floats(area)) > 1e-6F) &
                (width < MAX_EXTENT) & (height < MAX_EXTENT);
  const Ints is_tiny = (width + 1.01F) * (height + 1.01F) <= (float)TINY_PIXELS;
  if (lane_bits(is_visible & is_tiny)) {
    queue_fragments(setup, &patches, is_visible & is_tiny);
  }
  if (lane_bits(is_visible & ~is_tiny)) {
    queue_patches(setup, &patches, is_visible & ~is_tiny);
  }
}

// Neither the pose table nor the kept particles are likely to be in the cache.
LEPIDA_INLINE void prefetch_group(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                                  uint32_t first) {
  for (uint32_t i = first; i < LEPIDA_MIN(first + LEPIDA_LANES, rows->count); i++) {
    const char *shapes = (const char *)&batch->table->shapes[rows->first_shapes[i]];
    prefetch(shapes);
    prefetch(shapes + LEPIDA_MIN(batch->table->patch_count, 2) * sizeof(LepidaPatchShape) - 1);
    if (rows->kept) {
      prefetch(&rows->kept[i]);
    }
  }
}

LEPIDA_INLINE void keep_group(const LepidaBatchRows *rows, uint32_t first) {
  for (uint32_t i = first; rows->kept && i < LEPIDA_MIN(first + LEPIDA_LANES, rows->count); i++) {
    rows->kept[i] = rows->particles[rows->rows[i]];
    rows->kept[i].first_shape = rows->first_shapes[i];
  }
}

static void set_up(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                   const LepidaRasterView *view, const LepidaQueues *queues) {
  Setup setup;
  setup.batch = batch;
  setup.view = view;
  setup.queues = queues;
  // A one-sided surface casts a shadow from behind too.
  setup.culls_back = batch->view == 0 && !batch->shading->is_two_sided;
  setup.has_patch_opacities = batch->shading->cutoff > 0 && batch->table->colors;
  setup.enlargement = lepida_patch_enlargement(batch->item, batch->table);
  setup.least_offset = setup.greatest_offset = glms_vec2_zero();
  for (int i = 0; i < view->samples; i++) {
    setup.least_offset = glms_vec2_minv(setup.least_offset, view->sample_offsets[i]);
    setup.greatest_offset = glms_vec2_maxv(setup.greatest_offset, view->sample_offsets[i]);
  }
  setup.tested.count = 0;
  prefetch_group(batch, rows, 0);
  for (uint32_t first = 0; first < rows->count; first += LEPIDA_LANES) {
    prefetch_group(batch, rows, first + LEPIDA_LANES);
    Group group;
    load_group(batch, rows, first, &group);
    for (uint32_t patch = 0; patch < batch->table->patch_count; patch++) {
      set_up_patch(&setup, &group, patch);
    }
    keep_group(rows, first);
  }
  lepida_queue_fragments(queues, view, &setup.tested);
}

const LepidaSetupKernels LEPIDA_KERNELS(lepida_setup_kernels) = {set_up};
