// Mirrors shaders/include/small_particle.glsl, and `shade_patch` in shaders/splat/color.comp.glsl.
// Each header in this folder mirrors the GLSL file of its name, which explains the formulas.
#include "assets/image/patch_maps.h"
#include "render/raster/shading/lighting.h"

// The patches of a batch, from one index on.
typedef struct SmallPatch {
  const LepidaPatchBatch *batch;
  size_t first;
  Ints is_back;
  Ints texel; // of the patch maps, in the first layer of its item of the choices
} SmallPatch;

LEPIDA_INLINE Ints wrap_texel(const LepidaRasterTexture *texture, int axis, Floats coordinate,
                              Floats size) {
  if (texture->mirrors[axis]) {
    coordinate = abs_floats(coordinate - 2 * round_floats(0.5F * coordinate));
  } else if (texture->repeats[axis]) {
    coordinate -= floor_floats(coordinate);
  }
  return to_ints(min_floats(at_least(coordinate * size, 0), size - 1));
}

LEPIDA_INLINE Ints find_patch_texel(const Uniforms *u, const LepidaPatchBatch *batch,
                                    size_t first) {
  enum { SIZE = LEPIDA_PATCH_SIZE };
  const LepidaRasterTexture *maps = u->patch_maps;
  const Floats extent = load_floats(&batch->uv_extent[first]) * (SIZE / 4.F);
  const Ints level = nearest_exponent(clamp_floats(extent, 1, SIZE));
  const Floats size = (float)SIZE * (Floats)((127 - level) << 23);
  // The finer levels are a geometric series.
  const Ints offset = to_ints((SIZE * SIZE - square(size)) * (4.F / 3) + 0.5F);
  const Ints x = wrap_texel(maps, 0, load_floats(&batch->uv[0][first]), size);
  const Ints y = wrap_texel(maps, 1, load_floats(&batch->uv[1][first]), size);
  const int32_t layers = (1 + u->features->BACK_TEXTURE) * LEPIDA_PATCH_KINDS;
  return load_ints(&batch->layer[first]) * (layers * maps->layer_stride) + offset +
         y * to_ints(size) + x;
}

LEPIDA_INLINE Texel patch_mean(const Uniforms *u, const SmallPatch *part, int kind, Ints is_back) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a material with a map has them
  const int32_t stride = u->patch_maps->layer_stride;
  const Ints side = is_back & (u->features->BACK_TEXTURE * LEPIDA_PATCH_KINDS * stride);
  const Ints word = gather_ints(u->patch_maps->texels, part->texel + side + kind * stride);
  const float unit = 1.F / 255;
  return (Texel){to_floats(word & 255) * unit, to_floats(word >> 8 & 255) * unit,
                 to_floats(word >> 16 & 255) * unit, to_floats(word >> 24 & 255) * unit};
}

LEPIDA_INLINE Color tinted(Texel root, Vectors tint) {
  return (Color){{square(root.x) * tint.x, square(root.y) * tint.y, square(root.z) * tint.z}};
}

LEPIDA_INLINE void patch_material(const Uniforms *u, const SmallPatch *part, Material *material) {
  const LepidaFeatures *features = u->features;
  const Texel white = {floats_of(1), floats_of(1), floats_of(1), floats_of(1)};
  const bool has_colors = features->PBR && (features->TEXTURED || features->SURFACE_MAP);
  const Texel near = has_colors ? patch_mean(u, part, LEPIDA_PATCH_COLOR, part->is_back) : white;
  const Texel far = has_colors && has_two_layers(features)
                        ? patch_mean(u, part, LEPIDA_PATCH_COLOR, ~part->is_back)
                        : near;
  const Texel factors =
      features->SURFACE_MAP ? patch_mean(u, part, LEPIDA_PATCH_SURFACE, part->is_back) : white;
  material_of(u, factors, near.w, part->is_back, material);
  const Vectors tint = load_vectors(part->batch->tint, part->first);
  material->base = tinted(near, tint);
  material->far_base = tinted(far, tint);
}

LEPIDA_INLINE Floats share_of(Floats part, Floats whole) {
  return part / at_least(whole, 1e-20F);
}

// With occlusion, it also writes the patches' shares of ambient light.
LEPIDA_INLINE Light light_small_patch(const Uniforms *u, const LepidaPatchBatch *batch,
                                      size_t first, const Sunlight *sunlight,
                                      LepidaPatchLight *out) {
  const LepidaFeatures *features = u->features;
  SmallPatch part = {batch, first, load_ints(&batch->is_back[first])};
  if (u->patch_maps) {
    part.texel = find_patch_texel(u, batch, first);
  }
  Material material;
  patch_material(u, &part, &material);
  Vectors normal = load_vectors(batch->normal, first);
  Floats variance = load_floats(&batch->variance[first]);
  if (features->NORMAL_MAP) {
    const Texel bump = patch_mean(u, &part, LEPIDA_PATCH_NORMAL, part.is_back);
    normal = mapped_normal(u, normal, load_vectors(batch->along_u, first),
                           load_vectors(batch->along_v, first), bump);
    variance += square(bump.w * u->material->normal_scale);
  }
  material.roughness = widen_roughness(material.roughness, variance);
  const Vectors position =
      load_vectors(features->LIT_AT_REST ? batch->rest_position : batch->position, first);
  Lighting light;
  sum_lights(u, &material, features->FLIP_BACKS ? flip_if(part.is_back, normal) : normal, position,
             sunlight, &light);
  if (features->OCCLUSION) {
    FOR_CHANNELS(c) {
      const Floats base = material.base.of[c];
      store_floats(
          &out->ambient_share[c][first],
          share_of(base * light.ambient_part.diffuse.of[c] + light.ambient_part.specular.of[c],
                   base * light.sum.diffuse.of[c] + light.sum.specular.of[c]));
    }
  }
  return light.sum;
}

// Adds emission and fog.
LEPIDA_INLINE void store_light(const Uniforms *u, const LepidaPatchBatch *batch, size_t first,
                               Light light, LepidaPatchLight *out) {
  Color unreflected = u->features->EMISSIVE ? color_of(u->material->emissive.raw) : grey(0);
  FOR_CHANNELS(c) {
    light.specular.of[c] += unreflected.of[c];
  }
  if (u->features->FOG) {
    const Fog fog = fog_at(u, load_vectors(batch->position, first));
    FOR_CHANNELS(c) {
      light.diffuse.of[c] *= 1 - fog.opacity;
      light.specular.of[c] = mix(light.specular.of[c], fog.color.of[c], fog.opacity);
      unreflected.of[c] = mix(unreflected.of[c], fog.color.of[c], fog.opacity);
    }
  }
  FOR_CHANNELS(c) {
    store_floats(&out->diffuse[c][first], light.diffuse.of[c]);
    store_floats(&out->added[c][first], light.specular.of[c]);
    if (u->features->OCCLUSION) {
      store_floats(&out->unreflected[c][first], unreflected.of[c]);
    }
  }
}

static void shade_unlit(const Uniforms *u, const LepidaPatchBatch *batch, LepidaPatchLight *out) {
  for (size_t first = 0; first < batch->count; first += LEPIDA_LANES) {
    store_light(u, batch, first, (Light){grey(1), grey(0)}, out);
  }
  if (u->features->OCCLUSION) {
    memset(out->ambient_share, 0, sizeof out->ambient_share);
  }
}

LEPIDA_INLINE void shade_lit(const Uniforms *u, const LepidaPatchBatch *batch,
                             const Sunlight *sunlight, LepidaPatchLight *out) {
  for (size_t first = 0; first < batch->count; first += LEPIDA_LANES) {
    store_light(u, batch, first, light_small_patch(u, batch, first, sunlight++, out), out);
  }
}

// Constant features let the compiler leave out most of the work for the commonest material.
static void shade_plain_lambert(Uniforms u, const LepidaPatchBatch *batch, const Sunlight *sunlight,
                                LepidaPatchLight *restrict out) {
  LepidaFeatures features = *u.features;
  features.PBR = features.PHONG = features.OWN_AMBIENT = false;
  features.NORMAL_MAP = features.SURFACE_MAP = false;
  u.features = &features;
  u.patch_maps = NULL;
  shade_lit(&u, batch, sunlight, out);
}

static void light_patches(const LepidaShading *shading, const LepidaFrame *frame,
                          const LepidaShadowDepths *shadows, const LepidaPatchBatch *batch,
                          LepidaPatchLight *restrict out) {
  const LepidaFeatures *features = &shading->features;
  const Uniforms u = {features,
                      &frame->lighting.uniforms,
                      &shading->material,
                      shading->patch_maps.texels ? &shading->patch_maps : NULL,
                      frame->lighting.environment.light,
                      shadows,
                      (float)frame->lighting.max_shadow_size,
                      shading->is_per_pixel};
  if (features->UNLIT) {
    shade_unlit(&u, batch, out);
    return;
  }
  Sunlight sunlight[BATCH_VECTORS];
  sunlight_at(&u, batch, sunlight);
  if (features->PBR || features->PHONG || u.patch_maps) {
    shade_lit(&u, batch, sunlight, out);
  } else {
    shade_plain_lambert(u, batch, sunlight, out);
  }
}

const LepidaShadingKernels LEPIDA_KERNELS(lepida_shading_kernels) = {light_patches};
