// Projects patches, with a lane for each particle. A small patch's samples are tested at once, and
// it is queued as stamps. Any other is queued whole.
#include "render/raster/screen_patches.h"
#include "render/raster/setup.h"

// A patch is small if its bounding box is under this many pixels each way.
static const float SMALL_EXTENT = 8;

// In pixels. Only an effect that understates its reach can make a patch larger. It is not drawn.
static const float MAX_EXTENT = 1024;

// What a batch's patches share.
typedef struct Setup {
  const LepidaRasterBatch *batch;
  bool culls_back;
  float enlargement;
  Output output;
} Setup;

LEPIDA_INLINE void set_up_patch(Setup *setup, const Group *group, uint32_t patch) {
  const LepidaProjection *projection = &setup->batch->projection;
  const bool is_triangle = setup->batch->table->rest[patch].is_triangle;
  const Cutouts cutouts = patch_cutouts(setup->batch, group, patch);
  Shapes shapes = shapes_in_view(setup->batch->table, group, patch);
  Ints is_visible = group->is_in_batch & cutouts.is_drawn & (shapes.center.z > projection->near) &
                    (shapes.center.z < projection->far);
  if (projection->is_perspective) {
    shapes = is_triangle ? divide_triangles(shapes) : divide_parallelograms(shapes);
  }
  shapes = enlarge(shapes, setup->enlargement, is_triangle);
  const Floats area = screen_areas(&shapes);
  const Floats bias = abs_floats(shapes.center.z) * group->depth_bias;
  Patches patches;
  patches.x = shapes.center.x;
  patches.y = shapes.center.y;
  patches.slopes = coordinate_slopes(&shapes, area);
  patches.depth = (Vectors){shapes.center.z - bias, shapes.a.z, shapes.b.z};
  patches.is_triangle = is_triangle;
  patches.id = (Ints)((Words)group->first_id + patch);
  patches.mask = mask_indices(group, patch, cutouts);
  const Floats width =
      bound(patches.x, shapes.a.x, shapes.b.x, is_triangle, &patches.low[0], &patches.high[0]);
  const Floats height =
      bound(patches.y, shapes.a.y, shapes.b.y, is_triangle, &patches.low[1], &patches.high[1]);
  // Written so that NaN fails too.
  is_visible &=
      ((setup->culls_back ? area * projection->front_sign : abs_floats(area)) > MIN_AREA) &
      (width < MAX_EXTENT) & (height < MAX_EXTENT);
  const Ints is_small = max_floats(width, height) < SMALL_EXTENT;
  if (lane_bits(is_visible & is_small)) {
    queue_stamps(&setup->output, &patches, is_visible & is_small);
  }
  if (lane_bits(is_visible & ~is_small)) {
    queue_whole(&setup->output, &patches, is_visible & ~is_small);
  }
}

static void set_up(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                   const LepidaRasterView *view, const LepidaQueues *queues) {
  Setup setup;
  setup.batch = batch;
  // A one-sided surface casts a shadow from behind too.
  setup.culls_back = batch->view == 0 && !batch->shading->is_two_sided;
  setup.enlargement = lepida_patch_enlargement(batch->item, batch->table);
  begin_output(&setup.output, view, queues, batch->cutout->masks);
  uint32_t first_shapes[LEPIDA_BLOCK];
  for (uint32_t first = 0; first < rows->count; first += LEPIDA_LANES) {
    for (uint32_t i = 0; rows->are_uncached && i < LEPIDA_LANES; i++) {
      prefetch(&rows->particles[first + LEPIDA_PREFETCHED_PARTICLES + i]);
    }
    Group group;
    load_group(batch, rows, first, first_shapes, &group);
    for (uint32_t patch = 0; patch < batch->table->patch_count; patch++) {
      set_up_patch(&setup, &group, patch);
    }
  }
  lepida_queue_stamps(queues, view, &setup.output.stamps);
}

static void keep(const LepidaPoseTable *table, const LepidaBatchRows *rows,
                 LepidaRasterParticle *kept) {
  const LepidaBatchRows from = *rows;
  const LepidaPoseTable in_table = *table;
  const Ints is_shape =
      lane_indices() == offsetof(LepidaRasterParticle, first_shape) / sizeof(float);
  for (uint32_t i = 0; i < from.count; i++) {
    const uint32_t row = from.rows[i];
    const Floats *source = (const Floats *)&from.particles[row];
    const Ints first_shape = ints_of((int32_t)first_shape_of(&in_table, &from, row));
    Floats *target = (Floats *)&kept[i];
    stream_floats(target, select_floats(is_shape, (Floats)first_shape, load_floats(source)));
    for (size_t k = 1; k < sizeof *kept / sizeof(Floats); k++) {
      stream_floats(target + k, load_floats(source + k));
    }
  }
  finish_streams();
}

const LepidaSetupKernels LEPIDA_KERNELS(lepida_setup_kernels) = {set_up, keep};
