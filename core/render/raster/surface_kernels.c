// Projects and lights the patches that show, with a lane for each patch.
#include "particles/appearance/flipbook.h"
#include "render/raster/pixel_formats.h"
#include "render/raster/projection.h"
#include "render/raster/resolve.h"

static const uint32_t WHITE_TEXEL = UINT32_MAX;
static const LepidaPatchColors WHITE = {{{1, 1, 1, 1}}};

// A patch's particle is asked for this many patches before it is shaded, and then its shape.
enum { PARTICLES_AHEAD = 32, SHAPES_AHEAD = 16 };

typedef struct Source {
  const LepidaRasterParticle *particle;
  const LepidaRasterBatch *batch;
  uint32_t patch;
  LepidaSurface *surface;
} Source;

// Patches of one item, and where their data is.
typedef struct Patches {
  const LepidaResolve *resolve;
  const LepidaRasterBatch *batch; // any of the item's
  vec4s to_world[3];              // the rows of the swarm's transform
  float world_scale;              // of that
  float level_factor;             // for the square of a sample's size in texels
  size_t count;
  const Source *sources; // followed by at least PARTICLES_AHEAD more
  LepidaPatchBatch lit;
  float tint_per_x[3][LEPIDA_PATCH_BATCH], tint_per_y[3][LEPIDA_PATCH_BATCH];
} Patches;

// A vector of them.
typedef struct Group {
  size_t first;
  Addresses rests, colors, surfaces;
  Particles particles;
  Transforms to_swarm;
  Shapes in_swarm, on_screen;
  Quads slopes; // see `coordinate_slopes`
  Ints is_back, layer;
} Group;

LEPIDA_INLINE void store_vectors(float (*arrays)[LEPIDA_PATCH_BATCH], size_t at, Vectors v) {
  store_floats(&arrays[0][at], v.x);
  store_floats(&arrays[1][at], v.y);
  store_floats(&arrays[2][at], v.z);
}

LEPIDA_INLINE Vectors load_vectors(float (*arrays)[LEPIDA_PATCH_BATCH], size_t at) {
  return (Vectors){load_floats(&arrays[0][at]), load_floats(&arrays[1][at]),
                   load_floats(&arrays[2][at])};
}

LEPIDA_INLINE Quads quads_of(Vectors v, Floats w) {
  return (Quads){v.x, v.y, v.z, w};
}

LEPIDA_INLINE Shapes apply_rows_to_shapes(const vec4s rows[3], Shapes shapes) {
  const Vectors offset = {floats_of(rows[0].w), floats_of(rows[1].w), floats_of(rows[2].w)};
  return (Shapes){add_vectors(apply_rows(rows, shapes.center), offset), apply_rows(rows, shapes.a),
                  apply_rows(rows, shapes.b)};
}

LEPIDA_INLINE Shapes divide_shapes(Shapes shapes, Ints is_triangle) {
  const Shapes parallelograms = divide_parallelograms(shapes);
  if (lane_bits(is_triangle) == 0) {
    return parallelograms;
  }
  const Shapes triangles = divide_triangles(shapes);
  return (Shapes){select_vectors(is_triangle, triangles.center, parallelograms.center),
                  select_vectors(is_triangle, triangles.a, parallelograms.a),
                  select_vectors(is_triangle, triangles.b, parallelograms.b)};
}

LEPIDA_INLINE void load_group(const Patches *patches, size_t first, Group *group) {
  Addresses particles;
  Addresses shapes;
  int32_t is_triangle[LEPIDA_LANES];
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    const Source *source = &patches->sources[first + (size_t)lane];
    const LepidaPoseTable *table = source->batch->table;
    const size_t index = source->particle->first_shape + source->patch;
    particles.of[lane] = (char *)source->particle;
    shapes.of[lane] = (char *)&table->shapes[index];
    group->rests.of[lane] = (char *)&table->rest[source->patch];
    group->colors.of[lane] = (char *)(table->colors ? &table->colors[index] : &WHITE);
    group->surfaces.of[lane] = (char *)source->surface;
    is_triangle[lane] = -(int32_t)table->rest[source->patch].is_triangle;
  }
  const LepidaProjection *projection = &patches->batch->projection;
  group->first = first;
  group->particles = gather_particles(&particles);
  group->to_swarm = particle_transforms(&group->particles);
  group->in_swarm = transform_shapes(&group->to_swarm, gather_shapes(&shapes, 0));
  Shapes on_screen = apply_rows_to_shapes(projection->rows, group->in_swarm);
  if (projection->is_perspective) {
    on_screen = divide_shapes(on_screen, load_ints(is_triangle));
  }
  const Floats area = screen_areas(&on_screen);
  group->on_screen = on_screen;
  group->slopes = coordinate_slopes(&on_screen, area);
  group->is_back = area * projection->front_sign < 0;
  group->layer = to_ints(group->particles.scale.w) / LEPIDA_LAYER_STRIDE;
}

// A patch's UV at its centre, and its changes along the sides.
typedef struct Mapping {
  Floats center[2], a[2], b[2];
  Floats least[2], greatest[2];
  float texture_share[2]; // that a flipbook's frame takes
} Mapping;

LEPIDA_INLINE Mapping map_uvs(const Patches *patches, const Group *group) {
  const Quads first = gather_quads(&group->rests, offsetof(LepidaRestPatch, uv[0]));
  const Quads last = gather_quads(&group->rests, offsetof(LepidaRestPatch, uv[1]));
  Mapping uv = {{first.x, first.y}, {last.x, last.y}, {last.z, last.w}, .texture_share = {1, 1}};
  for (int i = 0; i < 2; i++) {
    // An enlarged patch reaches a little past its own UVs.
    const Floats reach = 0.6F * (abs_floats(uv.a[i]) + abs_floats(uv.b[i]));
    uv.least[i] = uv.center[i] - reach;
    uv.greatest[i] = uv.center[i] + reach;
  }
  const LepidaRecord *flipbook = patches->batch->item->flipbook;
  if (!flipbook) {
    return uv;
  }
  const float grid[] = {(float)lepida_record_integer(flipbook, LEPIDA_FLIPBOOK_COLUMNS),
                        (float)lepida_record_integer(flipbook, LEPIDA_FLIPBOOK_ROWS)};
  const Floats frame = to_floats(to_ints(group->particles.scale.w) % LEPIDA_LAYER_STRIDE);
  const Floats row = to_floats(to_ints((frame + 0.5F) / grid[0]));
  const Floats cell[] = {frame - row * grid[0], grid[1] - 1 - row};
  for (int i = 0; i < 2; i++) {
    const float share = uv.texture_share[i] = 1 / grid[i];
    uv.center[i] = (cell[i] + uv.center[i]) * share;
    uv.a[i] *= share;
    uv.b[i] *= share;
    uv.least[i] = (cell[i] + clamp_floats(uv.least[i], 0.002F, 0.998F)) * share;
    uv.greatest[i] = (cell[i] + clamp_floats(uv.greatest[i], 0.002F, 0.998F)) * share;
  }
  return uv;
}

// Returns the mip level that a fragment shader would sample. `steps` is of the UV: both per x, and
// then both per y.
LEPIDA_INLINE Ints mip_levels(const Patches *patches, const Mapping *uv, Quads steps) {
  const LepidaRasterTexture *texture = &patches->batch->shading->texture;
  const float width = (float)texture->widths[0];
  const float height = (float)texture->heights[0];
  const Floats across = squared_lengths((Vectors){steps.x * width, steps.y * height});
  const Floats up = squared_lengths((Vectors){steps.z * width, steps.w * height});
  // Half the exponent of a square is the logarithm, rounded down. No texel may span two frames.
  const Floats square = max_floats(across, up) * patches->level_factor;
  const float texels = LEPIDA_MIN(width * uv->texture_share[0], height * uv->texture_share[1]);
  const float limit = patches->batch->item->flipbook ? texels * texels / 4 : 1e30F;
  const Ints level =
      (((Ints)max_floats(min_floats(square, floats_of(limit)), floats_of(1)) >> 23) - 127) >> 1;
  const Ints last = ints_of(texture->level_count - 1);
  return select_ints(level < last, level, last);
}

// Writes all that a sample needs to find its texel.
LEPIDA_INLINE void map_texture(const Patches *patches, const Group *group, const Mapping *uv) {
  const LepidaShading *shading = patches->batch->shading;
  const LepidaRasterTexture *texture = &shading->texture;
  const Quads slopes = group->slopes;
  const Quads steps = {
      uv->a[0] * slopes.x + uv->b[0] * slopes.y, uv->a[1] * slopes.x + uv->b[1] * slopes.y,
      uv->a[0] * slopes.z + uv->b[0] * slopes.w, uv->a[1] * slopes.z + uv->b[1] * slopes.w};
  Ints offsets = ints_of(0);
  Floats size[] = {floats_of(1), floats_of(1)};
  if (texture->texels) {
    const Ints level = mip_levels(patches, uv, steps);
    const Ints layer = shading->has_back_texture ? 2 * group->layer - group->is_back : group->layer;
    offsets = layer * texture->layer_stride + gather_ints(texture->offsets, level);
    size[0] = to_floats(gather_ints(texture->widths, level));
    size[1] = to_floats(gather_ints(texture->heights, level));
  }
  Floats least[2];
  Floats greatest[2];
  for (int i = 0; i < 2; i++) {
    const bool wraps = texture->texels && (texture->repeats[i] || texture->mirrors[i]);
    const Floats low = floats_of(wraps ? -1e9F : 0);
    const Floats high = wraps ? floats_of(1e9F) : size[i] - 0.5F;
    least[i] = min_floats(max_floats(uv->least[i] * size[i], low), high);
    greatest[i] = min_floats(max_floats(uv->greatest[i] * size[i], low), high);
  }
  const Vectors center = group->on_screen.center;
  scatter_quads(&group->surfaces, offsetof(LepidaSurface, x),
                (Quads){center.x, center.y, uv->center[0] * size[0], uv->center[1] * size[1]});
  scatter_quads(
      &group->surfaces, offsetof(LepidaSurface, u_per_x),
      (Quads){steps.x * size[0], steps.y * size[1], steps.z * size[0], steps.w * size[1]});
  scatter_quads(&group->surfaces, offsetof(LepidaSurface, least_u),
                (Quads){least[0], least[1], greatest[0], greatest[1]});
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    LepidaSurface *surface = (LepidaSurface *)group->surfaces.of[lane];
    surface->texels = texture->texels ? texture->texels + offsets[lane] : &WHITE_TEXEL;
  }
  scatter_quads(&group->surfaces, offsetof(LepidaSurface, width),
                (Quads){size[0], size[1], size[0] * (float)(1 + texture->mirrors[0]),
                        size[1] * (float)(1 + texture->mirrors[1])});
}

// The cross products of the columns transform a normal. `size` keeps them from underflowing.
LEPIDA_INLINE Vectors world_normals(const Patches *patches, const Group *group,
                                    const Shapes *in_world, Vectors at_rest, Floats size) {
  const Floats scale = 1 / (size * patches->world_scale);
  Vectors normal;
  if (patches->batch->shading->has_deformed_normals) {
    normal = cross_vectors(scale_vectors(in_world->a, scale), scale_vectors(in_world->b, scale));
  } else {
    Vectors axes[3];
    for (int i = 0; i < 3; i++) {
      axes[i] = scale_vectors(apply_rows(patches->to_world, group->to_swarm.columns[i]), scale);
    }
    const Vectors cofactors[] = {cross_vectors(axes[1], axes[2]), cross_vectors(axes[2], axes[0]),
                                 cross_vectors(axes[0], axes[1])};
    normal = apply_columns(cofactors, at_rest);
  }
  const Floats length = sqrt_floats(max_floats(squared_lengths(normal), floats_of(1e-36F)));
  return scale_vectors(normal, patches->batch->projection.front_sign / length);
}

// Fills in what lighting reads, except for the tint.
LEPIDA_INLINE void describe(Patches *patches, const Group *group, const Mapping *uv) {
  const LepidaShading *shading = patches->batch->shading;
  LepidaPatchBatch *lit = &patches->lit;
  const size_t at = group->first;
  const Shapes in_world = apply_rows_to_shapes(patches->to_world, group->in_swarm);
  const Vectors at_rest =
      vectors_of(gather_quads(&group->rests, offsetof(LepidaRestPatch, normal)));
  const Quads scale = group->particles.scale;
  const Floats size =
      max_floats(max_floats(abs_floats(scale.x), abs_floats(scale.y)), abs_floats(scale.z));
  store_vectors(lit->position, at, in_world.center);
  store_vectors(lit->normal, at, world_normals(patches, group, &in_world, at_rest, size));
  store_floats(&lit->variance[at], max_floats(1 - squared_lengths(at_rest), floats_of(0)));
  store_ints(&lit->is_back[at], group->is_back);
  store_ints(&lit->layer[at], group->layer);
  store_floats(&lit->size[at], size);
  store_floats(&lit->uv[0][at], uv->center[0]);
  store_floats(&lit->uv[1][at], uv->center[1]);
  store_floats(&lit->uv_extent[at], max_floats(abs_floats(uv->a[0]) + abs_floats(uv->b[0]),
                                               abs_floats(uv->a[1]) + abs_floats(uv->b[1])));
  if (shading->needs_rest_positions) {
    const Quads position = gather_quads(&group->rests, offsetof(LepidaRestPatch, position));
    const Shapes in_swarm = transform_shapes(&group->to_swarm, (Shapes){vectors_of(position)});
    store_vectors(lit->rest_position, at, apply_rows_to_shapes(patches->to_world, in_swarm).center);
  }
  if (shading->needs_tangents) {
    const Ints is_mirrored = uv->a[0] * uv->b[1] < uv->a[1] * uv->b[0];
    const Floats side = select_floats(is_mirrored, floats_of(-1), floats_of(1));
    store_vectors(lit->along_u, at,
                  subtract_vectors(scale_vectors(in_world.a, uv->b[1] * side),
                                   scale_vectors(in_world.b, uv->a[1] * side)));
    store_vectors(lit->along_v, at,
                  subtract_vectors(scale_vectors(in_world.b, uv->a[0] * side),
                                   scale_vectors(in_world.a, uv->b[0] * side)));
  }
}

// As `tint_of` in shaders/include/material.glsl.
LEPIDA_INLINE void find_tints(Patches *patches, const Group *group) {
  const LepidaShading *shading = patches->batch->shading;
  const Vectors material = {floats_of(shading->color.x), floats_of(shading->color.y),
                            floats_of(shading->color.z)};
  Vectors factor = vectors_of(group->particles.color);
  if (patches->resolve->frame->lighting.is_linear) {
    factor = (Vectors){decode_srgb(factor.x), decode_srgb(factor.y), decode_srgb(factor.z)};
  }
  if (!shading->adds_tint) {
    factor = multiply_vectors(factor, material);
  }
  Vectors tint = factor;
  if (patches->resolve->has_gradients) {
    const Shapes colors = gather_shapes(&group->colors, 0);
    const Vectors a = multiply_vectors(colors.a, factor);
    const Vectors b = multiply_vectors(colors.b, factor);
    const Quads slopes = group->slopes;
    tint = multiply_vectors(colors.center, factor);
    store_vectors(patches->tint_per_x, group->first,
                  add_vectors(scale_vectors(a, slopes.x), scale_vectors(b, slopes.y)));
    store_vectors(patches->tint_per_y, group->first,
                  add_vectors(scale_vectors(a, slopes.z), scale_vectors(b, slopes.w)));
  }
  store_vectors(patches->lit.tint, group->first,
                shading->adds_tint ? add_vectors(tint, material) : tint);
}

// The view of LODs shows small particles in grey.
static void light_in_grey(const LepidaFrame *frame, LepidaPatchLight *light) {
  const Floats grey = frame->lighting.is_linear ? decode_srgb(floats_of(0.6F)) : floats_of(0.6F);
  memset(light, 0, sizeof *light);
  for (size_t at = 0; at < LEPIDA_PATCH_BATCH; at += LEPIDA_LANES) {
    store_vectors(light->added, at, (Vectors){grey, grey, grey});
  }
}

LEPIDA_INLINE void store_light(Patches *patches, LepidaPatchLight *light, size_t at) {
  const LepidaFrame *frame = patches->resolve->frame;
  Addresses to;
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    to.of[lane] = (char *)patches->sources[at + (size_t)lane].surface;
  }
  // A texel's channels run to 255, and are squared in linear light.
  const float per_texel = frame->lighting.is_linear ? 1.0F / (255 * 255) : 1.0F / 255;
  const Vectors diffuse = scale_vectors(load_vectors(light->diffuse, at), floats_of(per_texel));
  const Floats zero = floats_of(0);
  scatter_quads(&to, offsetof(LepidaSurface, factor),
                quads_of(multiply_vectors(diffuse, load_vectors(patches->lit.tint, at)), zero));
  scatter_quads(&to, offsetof(LepidaSurface, added),
                quads_of(load_vectors(light->added, at), zero));
  if (patches->resolve->has_gradients) {
    scatter_quads(&to, offsetof(LepidaSurface, factor_per_x),
                  quads_of(multiply_vectors(diffuse, load_vectors(patches->tint_per_x, at)), zero));
    scatter_quads(&to, offsetof(LepidaSurface, factor_per_y),
                  quads_of(multiply_vectors(diffuse, load_vectors(patches->tint_per_y, at)), zero));
  }
  if (lepida_frame_has_occlusion(frame)) {
    scatter_quads(&to, offsetof(LepidaSurface, unreflected),
                  quads_of(load_vectors(light->unreflected, at), zero));
    scatter_quads(&to, offsetof(LepidaSurface, ambient_share),
                  quads_of(load_vectors(light->ambient_share, at), zero));
  }
}

LEPIDA_INLINE void prefetch_shape(const Source *source) {
  const LepidaPatchShape *shape =
      &source->batch->table->shapes[source->particle->first_shape + source->patch];
  prefetch(shape);
  prefetch((const char *)(shape + 1) - 1);
}

static void shade_patches(Patches *patches) {
  const LepidaFrame *frame = patches->resolve->frame;
  const size_t padded = (patches->count + 7) / 8 * 8;
  for (size_t at = 0; at < padded; at += LEPIDA_LANES) {
    for (size_t i = at; i < at + LEPIDA_LANES; i++) {
      prefetch(patches->sources[i + PARTICLES_AHEAD].particle);
      prefetch_shape(&patches->sources[i + SHAPES_AHEAD]);
    }
    Group group;
    load_group(patches, at, &group);
    const Mapping uv = map_uvs(patches, &group);
    map_texture(patches, &group, &uv);
    describe(patches, &group, &uv);
    find_tints(patches, &group);
  }
  LepidaPatchLight light;
  patches->lit.count = patches->count;
  if (frame->setup.options.lod_colors) {
    light_in_grey(frame, &light);
  } else {
    lepida_shade_patches(patches->batch->shading, frame, patches->resolve->shadows, &patches->lit,
                         &light);
  }
  for (size_t at = 0; at < patches->count; at += LEPIDA_LANES) {
    store_light(patches, &light, at);
  }
}

static const LepidaRasterBatch *find_batch(const LepidaResolve *resolve, uint32_t id) {
  const LepidaRasterBatch *batch = resolve->batches;
  for (size_t count = resolve->batch_count; count > 1; count -= count / 2) {
    batch += (batch[count / 2].first_id <= id) * (count / 2);
  }
  return batch;
}

static void begin_item(Patches *patches, const LepidaRasterBatch *batch) {
  const mat4s transform = batch->item->renderable.transform;
  const mat4s rows = glms_mat4_transpose(transform);
  memcpy(patches->to_world, rows.col, sizeof patches->to_world);
  patches->world_scale = lepida_transform_max_scale(transform);
  // A sample covers less than a pixel, and so can read a finer level.
  patches->level_factor =
      (float)lepida_exp((2 * batch->shading->texture.level_bias + 1) * 0.693147) /
      (float)patches->resolve->view->samples;
  patches->batch = batch;
}

// Spare lanes repeat the last patch, and so write the same surface again.
static void shade_item(const LepidaResolve *resolve, Source *sources, size_t count) {
  for (size_t i = count; i < count + 8 + PARTICLES_AHEAD; i++) {
    sources[i] = sources[count - 1];
  }
  for (size_t i = 0; i < PARTICLES_AHEAD; i++) {
    prefetch(sources[i].particle);
  }
  Patches patches;
  patches.resolve = resolve;
  begin_item(&patches, sources[0].batch);
  for (size_t i = 0; i < SHAPES_AHEAD; i++) {
    prefetch_shape(&sources[i]);
  }
  for (size_t first = 0; first < count; first += LEPIDA_PATCH_BATCH) {
    patches.sources = &sources[first];
    patches.count = LEPIDA_MIN(count - first, LEPIDA_PATCH_BATCH);
    shade_patches(&patches);
  }
}

// Each pass over the patches shades those of one item, and keeps the others for the next.
static void shade(const LepidaResolve *resolve, const uint32_t *ids, size_t count,
                  LepidaSurface surfaces[LEPIDA_MAX_SURFACES]) {
  const LepidaRasterBatch *batches[LEPIDA_MAX_SURFACES];
  uint16_t waiting[LEPIDA_MAX_SURFACES];
  for (size_t i = 0; i < count; i++) {
    batches[i] = find_batch(resolve, ids[i]);
    waiting[i] = (uint16_t)i;
  }
  Source sources[LEPIDA_MAX_SURFACES + 8 + PARTICLES_AHEAD];
  for (size_t left = 0; count > 0; count = left, left = 0) {
    const LepidaDrawItem *item = batches[waiting[0]]->item;
    for (size_t i = 0; i < count; i++) {
      const uint16_t index = waiting[i];
      const LepidaRasterBatch *batch = batches[index];
      const uint32_t offset = ids[index] - batch->first_id;
      sources[i - left] =
          (Source){&resolve->particles[batch->first_slot + (offset >> batch->patch_bits)], batch,
                   offset % (1U << batch->patch_bits), &surfaces[index]};
      waiting[left] = index;
      left += batch->item != item;
    }
    shade_item(resolve, sources, count - left);
  }
}

const LepidaSurfaceKernels LEPIDA_KERNELS(lepida_surface_kernels) = {shade};
