// Patches on screen, with a lane for each, and the two forms in which they are queued. Only
// `*_kernels.c` files include this.
#pragma once

#include "render/raster/groups.h"
#include "render/raster/stamp_coverage.h"

// In pixels.
typedef struct Patches {
  Floats x, y; // of the centre
  Quads slopes;
  Floats low[2], high[2]; // the bounding box
  Vectors depth;          // at the centre, per u and per v
  Ints id, mask;
  bool is_triangle;
} Patches;

// The pixels that have a sample in a bounding box, and one point of the first, from the centre.
typedef struct Windows {
  Ints first[2], count[2];
  Floats x, y;
} Windows;

// Where a batch's patches go.
typedef struct Output {
  const LepidaRasterView *view;
  const LepidaQueues *queues;
  const LepidaCutoutMask *masks;       // or NULL
  vec2s least_offset, greatest_offset; // of the samples, from a pixel's centre
  int bin_count;
  LepidaPending stamps;
} Output;

static void begin_output(Output *output, const LepidaRasterView *view, const LepidaQueues *queues,
                         const LepidaCutoutMask *masks) {
  output->view = view;
  output->queues = queues;
  output->masks = masks;
  output->least_offset = output->greatest_offset = glms_vec2_zero();
  for (int i = 0; i < view->samples; i++) {
    output->least_offset = glms_vec2_minv(output->least_offset, view->sample_offsets[i]);
    output->greatest_offset = glms_vec2_maxv(output->greatest_offset, view->sample_offsets[i]);
  }
  output->bin_count = lepida_bin_count(view->height);
  output->stamps.count = 0;
}

// `least` and `greatest` are the limits of the samples' offsets from a pixel's centre, and the
// point is at `origin` from it. A sample exactly on a box's edge is included.
LEPIDA_INLINE Windows find_windows(const LepidaRasterView *view, const Patches *patches,
                                   vec2s least, vec2s greatest, vec2s origin) {
  const float size[] = {(float)view->width, (float)view->height};
  Windows windows;
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) {
    const Floats low = patches->low[i] + (0.499F - greatest.raw[i]);
    const Floats high = patches->high[i] + (0.501F - least.raw[i]);
    windows.first[i] = to_ints(clamp_floats(low, 0, size[i]));
    windows.count[i] = to_ints(clamp_floats(high, 0, size[i])) - windows.first[i];
  }
  windows.x = to_floats(windows.first[0]) - patches->x + (0.5F + origin.x);
  windows.y = to_floats(windows.first[1]) - patches->y + (0.5F + origin.y);
  return windows;
}

// ---- Large patches

static const LepidaCutoutMask SOLID = {{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U}};

LEPIDA_INLINE void queue_whole(const Output *output, const Patches *patches, Ints is_chosen) {
  const Windows windows = find_windows(output->view, patches, output->least_offset,
                                       output->greatest_offset, (vec2s){0});
  LepidaScreenPatch records[LEPIDA_LANES];
  const Addresses to = consecutive_addresses(records, sizeof *records);
  const Quads slopes = patches->slopes;
  const Vectors depth = patches->depth;
  const Words corners = (Words)windows.first[0] | (Words)windows.first[1] << 16;
  const Words sizes = (Words)windows.count[0] | (Words)windows.count[1] << 16;
  scatter_quads(&to, offsetof(LepidaScreenPatch, u),
                (Quads){1.5F + (windows.x * slopes.x + windows.y * slopes.z),
                        1.5F + (windows.x * slopes.y + windows.y * slopes.w), slopes.x, slopes.y});
  scatter_quads(&to, offsetof(LepidaScreenPatch, u_per_y),
                (Quads){slopes.z, slopes.w, depth.x - 1.5F * (depth.y + depth.z), depth.y});
  scatter_quads(&to, offsetof(LepidaScreenPatch, depth_per_v),
                (Quads){depth.z, (Floats)ints_of(patches->is_triangle), (Floats)patches->id,
                        (Floats)corners});
  const LepidaCutoutMask *masks = output->masks;
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    records[lane].columns = (uint16_t)sizes[lane];
    records[lane].rows = (uint16_t)(sizes[lane] >> 16);
    records[lane].mask = masks ? &masks[patches->mask[lane]] : &SOLID;
  }
  for (unsigned lanes = lane_bits(is_chosen & (windows.count[0] > 0) & (windows.count[1] > 0));
       lanes; lanes &= lanes - 1) {
    lepida_queue_patch(output->queues, &records[__builtin_ctz(lanes)]);
  }
}

// ---- Small patches

LEPIDA_INLINE void add_stamps(Output *output, Words bits, Quads heads, Ints ids, Ints queues) {
  LepidaPending *stamps = &output->stamps;
  const size_t at = stamps->count;
  const Addresses to = consecutive_addresses(&stamps->stamps[at], sizeof *stamps->stamps);
  heads.x = (Floats)((Words)heads.x | bits);
  scatter_quads(&to, 0, heads);
  store_ints(&stamps->ids[at], ids);
  add_pending(stamps, queues, bits);
  if (stamps->count == LEPIDA_MAX_PENDING) {
    lepida_queue_stamps(output->queues, output->view, stamps);
  }
}

// Each lane covers its own window with stamps, in the plane of one sample.
LEPIDA_INLINE void stamp_plane(Output *output, const Patches *patches, Ints is_chosen, int sample,
                               const Outlines *outlines) {
  const LepidaRasterView *view = output->view;
  const vec2s offset = view->sample_offsets[sample];
  const Windows windows = find_windows(view, patches, offset, offset, offset);
  const Floats depth_per_x =
      patches->depth.y * patches->slopes.x + patches->depth.z * patches->slopes.y;
  const Floats depth_per_y =
      patches->depth.y * patches->slopes.z + patches->depth.z * patches->slopes.w;
  const int32_t first_queue = sample * output->bin_count;
  Ints columns = windows.count[0] & is_chosen & (windows.count[1] > 0);
  Floats x = windows.x;
  for (Ints column = windows.first[0]; lane_bits(-columns); column += LEPIDA_STAMP_COLUMNS) {
    Cells corner = cells_at(outlines, x, windows.y);
    Floats depth = patches->depth.x + (x * depth_per_x + windows.y * depth_per_y);
    Words row = (Words)windows.first[1];
    Ints rows = windows.count[1] & (columns > 0);
    do {
      const Words place = row % LEPIDA_BIN_ROWS * (uint32_t)view->stride + (Words)column;
      add_stamps(output, cover_stamps(outlines, corner, columns & (rows > 0), rows),
                 (Quads){(Floats)(place << LEPIDA_STAMP_BITS), depth, depth_per_x, depth_per_y},
                 patches->id, first_queue + (Ints)(row / LEPIDA_BIN_ROWS));
      corner = add_cells(add_cells(corner, outlines->per_y), outlines->per_y);
      depth += depth_per_y + depth_per_y;
      row += LEPIDA_STAMP_ROWS;
      rows -= LEPIDA_STAMP_ROWS;
    } while (lane_bits(rows > 0));
    x += (float)LEPIDA_STAMP_COLUMNS;
    columns -= min_ints(columns, ints_of(LEPIDA_STAMP_COLUMNS));
  }
}

LEPIDA_INLINE void stamp_planes(Output *output, const Patches *patches, Ints is_chosen,
                                const SharedMask *shared, const Masks *own) {
  Outlines outlines = outlines_of(patches->slopes, patches->is_triangle);
  outlines.shared = shared;
  outlines.own = own;
  for (int sample = 0; sample < output->view->samples; sample++) {
    stamp_plane(output, patches, is_chosen, sample, &outlines);
  }
}

// Some of the stamps may be left in the output.
LEPIDA_INLINE void queue_stamps(Output *output, const Patches *patches, Ints is_chosen) {
  if (can_share_mask(output->masks, patches->mask, patches->is_triangle)) {
    const SharedMask shared = share_mask(&output->masks[patches->mask[0]]);
    stamp_planes(output, patches, is_chosen, &shared, NULL);
  } else if (output->masks) {
    const Masks own = gather_masks(output->masks, patches->mask);
    stamp_planes(output, patches, is_chosen, NULL, &own);
  } else {
    stamp_planes(output, patches, is_chosen, NULL, NULL);
  }
}
