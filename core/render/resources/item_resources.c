#include "render/resources/item_resources.h"

#include "particles/appearance/flipbook.h"
#include "render/plan/shadow_fit.h"
#include "render/resources/texture_cache.h"

static bool has_surface_map(const LepidaMaterialMaps *maps) {
  return maps->of[LEPIDA_MAP_OCCLUSION] || maps->of[LEPIDA_MAP_METALLIC_ROUGHNESS] ||
         maps->of[LEPIDA_MAP_IRIDESCENCE];
}

static bool has_colors(const LepidaMaterialMaps *maps) {
  return maps->of[LEPIDA_MAP_COLOR] || maps->of[LEPIDA_MAP_BACK];
}

// The features that lighting and fragment hooks read.
static void add_surface_features(const LepidaRenderable *renderable, LepidaFeatures *features) {
  const LepidaRecord *material = renderable->material;
  features->PBR = lepida_record_integer(material, LEPIDA_MATERIAL_SHADING) == LEPIDA_SHADING_PBR;
  features->NORMAL_MAP = renderable->maps.of[LEPIDA_MAP_NORMAL] != NULL;
  features->SURFACE_MAP = has_surface_map(&renderable->maps);
  features->EMISSIVE_TEXTURE = renderable->maps.of[LEPIDA_MAP_EMISSIVE] != NULL;
  features->EMISSIVE =
      features->EMISSIVE_TEXTURE || lepida_record_has(material, LEPIDA_MATERIAL_EMISSIVE);
}

static void set_vertex_colors(const LepidaRenderable *renderable, const LepidaMesh *mesh,
                              LepidaFeatures *features) {
  features->VERTEX_COLORS = mesh->has_colors;
  features->VARYING_COLORS =
      mesh->has_colors || lepida_stack_may_deform(&renderable->stack, "color");
}

// The features that decide where the surface is and where it has holes. Shadows need no others.
static LepidaFeatures shape_features(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaRecord *material = renderable->material;
  const bool deforms =
      !renderable->is_trail && lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX);
  const bool at_rest =
      lepida_record_integer(material, LEPIDA_MATERIAL_NORMALS) == LEPIDA_NORMALS_REST;
  const bool has_back = renderable->maps.of[LEPIDA_MAP_BACK] != NULL;
  LepidaFeatures features = {
      .LINEAR_LIGHT = frame->lighting.is_linear,
      .PREFILTERED = item->splats_prefiltered,
      .CURVED = deforms && item->lods->is_curved,
      .BUTTERFLY = renderable->mesh->card != NULL,
      .EXTRA_TEXEL = item->has_extra_texel,
      .SCALED = item->is_scaled,
      .FLIPBOOK = item->flipbook != NULL,
      .CROSSFADE = item->flipbook && lepida_record_flag(item->flipbook, LEPIDA_FLIPBOOK_CROSSFADE),
      .INSTANCE_TEXELS = item->instance_texels,
      .TRAIL_POINTS = item->trail_points,
      .TEXTURED = has_colors(&renderable->maps),
      .TEXTURE_ARRAY = item->has_texture_array || has_back,
      .BACK_TEXTURE = has_back,
      .ADD_TINT = lepida_record_integer(material, LEPIDA_MATERIAL_TINT) == LEPIDA_TINT_ADD,
      .CUTOUT = lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF),
      .TWO_SIDED = true,
      .FLIP_BACKS =
          !renderable->is_trail && lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED) &&
          lepida_record_integer(material, LEPIDA_MATERIAL_BACK_NORMAL) == LEPIDA_BACK_NORMAL_FLIP,
      .FRAGMENT_HOOKS = lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_FRAGMENT),
      .DEFORMED_NORMALS = deforms && !at_rest,
      .LIT_AT_REST = deforms && at_rest,
  };
  set_vertex_colors(renderable, renderable->mesh, &features);
  if (features.FRAGMENT_HOOKS) {
    add_surface_features(renderable, &features);
  }
  return features;
}

LepidaFeatures lepida_item_features(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRecord *material = item->renderable.material;
  const LepidaLighting *lighting = &frame->lighting;
  const int shading = lepida_record_integer(material, LEPIDA_MATERIAL_SHADING);
  LepidaFeatures features = shape_features(frame, item);
  if (frame->setup.options.wireframe) {
    features.TEXTURED = features.CUTOUT = false; // they would hide edges
  }
  features.HDR = lepida_frame_is_hdr(frame);
  features.OCCLUSION = lepida_frame_has_occlusion(frame);
  features.SAMPLES = frame->setup.samples;
  features.LOD_COLORS = frame->setup.options.lod_colors;
  features.FOG = lighting->has_fog;
  features.ENVIRONMENT = lighting->environment.kind;
  features.TWO_SIDED = lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED);
  features.BLENDED = item->blend != LEPIDA_BLEND_NONE;
  features.ADDITIVE = item->blend == LEPIDA_BLEND_ADDITIVE;
  features.SOFT_EDGE = item->has_soft_edge;
  add_surface_features(&item->renderable, &features);
  features.IRIDESCENT = lepida_material_is_iridescent(material);
  features.UNLIT = shading == LEPIDA_SHADING_UNLIT;
  features.PHONG = shading == LEPIDA_SHADING_PHONG;
  features.OWN_AMBIENT =
      features.PHONG && lepida_record_has(material, LEPIDA_MATERIAL_AMBIENT_COLOR);
  if (!features.UNLIT) {
    const bool receives = lepida_record_flag(item->renderable.node, LEPIDA_OBJECT_RECEIVE_SHADOWS);
    features.TRANSLUCENT = !lepida_record_is_initial(material, LEPIDA_MATERIAL_TRANSLUCENCY);
    features.SKY = lighting->has_sky;
    features.SUNS = lighting->sun_count;
    features.POINT_LIGHTS = lighting->point_light_count;
    features.SHADOW_MAPS = receives ? lighting->shadow_count : 0;
    features.SOFT_SHADOWS = receives ? lepida_shadow_softness(lighting) : LEPIDA_SHADOWS_HARD;
    features.CASCADES = lighting->has_cascades;
  }
  return features;
}

static LepidaShaders triangle_shaders(const LepidaRenderable *renderable, const char *fragment) {
  if (renderable->detail == LEPIDA_DETAIL_TESSELLATE) {
    return (LepidaShaders){
        {"mesh/tessellated.vert", "mesh/tessellated.tesc", "mesh/tessellated.tese", fragment}};
  }
  const char *vertex = renderable->is_trail ? "mesh/trail.vert" : "mesh/mesh.vert";
  return (LepidaShaders){{vertex, [LEPIDA_GPU_FRAGMENT] = fragment}};
}

// See shaders/include/relay.glsl. GL guarantees a fragment stage 32 inputs, and 8 are kept for
// the other varyings.
static int relayed_vectors(const LepidaFrame *frame, const LepidaRenderable *renderable,
                           const LepidaFeatures *features) {
  const int count = LEPIDA_RELAYED_VECTORS(features->SUNS, features->SHADOW_MAPS);
  const bool has_plain_stages =
      !renderable->is_trail && renderable->detail != LEPIDA_DETAIL_TESSELLATE;
  const bool is_lit = !features->UNLIT && !features->LOD_COLORS;
  return frame->setup.is_llvmpipe && has_plain_stages && is_lit && count <= 24 ? count : 0;
}

// Every path that the item allows is compiled now, so that no LOD change stalls a later frame.
static bool find_programs(const LepidaFrame *frame, const LepidaDrawItem *item,
                          LepidaItemResources *resources, LepidaError *error) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaFeatures features[] = {lepida_item_features(frame, item),
                                     shape_features(frame, item)};
  const int shading = lepida_record_integer(renderable->material, LEPIDA_MATERIAL_SHADING);
  const bool is_catcher = shading == LEPIDA_SHADING_SHADOW_CATCHER && features[0].BLENDED;
  const char *lit = is_catcher ? "mesh/shadow_catcher.frag" : "mesh/lit.frag";
  const char *vertex_lit = "mesh/vertex_lit.frag";
  if (frame->setup.options.lod_colors) {
    lit = vertex_lit = "mesh/lod_colors.frag";
  }
  const LepidaShaders depth_only = triangle_shaders(renderable, "mesh/depth_only.frag");
  const LepidaShaders shaders[LEPIDA_PATH_COUNT][2] = {
      [LEPIDA_PATH_TRIANGLES] = {triangle_shaders(renderable, lit), depth_only},
      [LEPIDA_PATH_VERTEX_LIT] = {{{"mesh/vertex_lit.vert", [LEPIDA_GPU_FRAGMENT] = vertex_lit}},
                                  depth_only},
      [LEPIDA_PATH_SPLATS] = {{{[LEPIDA_GPU_COMPUTE] = "splat/color.comp"}},
                              {{[LEPIDA_GPU_COMPUTE] = "splat/shadow.comp"}}},
  };
  bool ok = true;
  for (int path = 0; path < LEPIDA_PATH_NATIVE; path++) {
    for (int shadow = 0; ok && item->allows_path[path] && shadow <= item->casts_shadows; shadow++) {
      LepidaFeatures of_path = features[shadow];
      of_path.LISTED = shadow;
      if (path == LEPIDA_PATH_SPLATS && renderable->mesh->card) {
        set_vertex_colors(renderable, renderable->mesh->card, &of_path); // only that is splatted
      }
      if (path == LEPIDA_PATH_TRIANGLES && !shadow) {
        of_path.RELAYED_VECTORS = relayed_vectors(frame, renderable, &of_path);
      }
      ok = (resources->programs[shadow][path] = lepida_cached_program(
                frame->setup.cache, &shaders[path][shadow], &of_path, &renderable->stack, error));
    }
  }
  return ok;
}

// Whether shaders/include/small_particle.glsl reads them.
static bool needs_patch_maps(const LepidaDrawItem *item) {
  const LepidaMaterialMaps *maps = &item->renderable.maps;
  const int shading = lepida_record_integer(item->renderable.material, LEPIDA_MATERIAL_SHADING);
  return (item->allows_path[LEPIDA_PATH_SPLATS] || item->allows_path[LEPIDA_PATH_VERTEX_LIT]) &&
         (maps->of[LEPIDA_MAP_NORMAL] || has_surface_map(maps) ||
          (shading == LEPIDA_SHADING_PBR && has_colors(maps)));
}

LepidaTextureUse lepida_item_texture_use(const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaValue *cutoff = &renderable->material->values[LEPIDA_MATERIAL_CUTOFF];
  return (LepidaTextureUse){
      .alpha = {cutoff->resource ? 0.5F : (float)cutoff->components[0],
                lepida_material_blend(renderable->material) != LEPIDA_BLEND_NONE},
      .decodes_srgb = frame->lighting.is_linear,
      .sampler = lepida_material_sampler(renderable->material,
                                         lepida_mesh_has_tiled_uvs(renderable->mesh)),
  };
}

static bool find_material_textures(const LepidaFrame *frame, const LepidaDrawItem *item,
                                   LepidaItemResources *resources, LepidaError *error) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaMaterialMaps *maps = &renderable->maps;
  LepidaGpuTexture *units = resources->textures;
  const struct {
    LepidaTextureKind kind;
    bool is_needed;
    LepidaGpuTexture *texture;
  } textures[] = {
      {LEPIDA_TEXTURE_COLOR, has_colors(maps), &units[LEPIDA_UNIT_MATERIAL]},
      {LEPIDA_TEXTURE_PREFILTERED,
       has_colors(maps) && item->splats_prefiltered && item->allows_path[LEPIDA_PATH_SPLATS],
       &resources->splat_texture},
      {LEPIDA_TEXTURE_EMISSIVE, maps->of[LEPIDA_MAP_EMISSIVE] != NULL,
       &units[LEPIDA_UNIT_EMISSIVE]},
      {LEPIDA_TEXTURE_NORMAL, maps->of[LEPIDA_MAP_NORMAL] != NULL, &units[LEPIDA_UNIT_NORMAL_MAP]},
      {LEPIDA_TEXTURE_SURFACE, has_surface_map(maps), &units[LEPIDA_UNIT_SURFACE_MAP]},
      {LEPIDA_TEXTURE_PATCH, needs_patch_maps(item), &units[LEPIDA_UNIT_PATCH_MAPS]},
  };
  LepidaTextureUse use = lepida_item_texture_use(frame, item);
  bool ok = true;
  for (size_t i = 0; ok && i < LEPIDA_COUNT(textures); i++) {
    use.kind = textures[i].kind;
    ok = !textures[i].is_needed ||
         lepida_cached_texture(frame->setup.cache, maps, use, textures[i].texture, error);
  }
  return ok;
}

static bool find_textures(const LepidaFrame *frame, const LepidaDrawItem *item,
                          LepidaItemResources *resources, LepidaError *error) {
  const LepidaRenderable *renderable = &item->renderable;
  bool ok = find_material_textures(frame, item, resources, error);
  const LepidaTextureUse use = {.decodes_srgb = frame->lighting.is_linear};
  int unit = LEPIDA_UNIT_EFFECTS;
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    const LepidaDefinition *definition = renderable->stack.definitions[slot];
    for (int i = 0; ok && i < definition->schema.count; i++) {
      if (definition->uniforms[i].kind != LEPIDA_KIND_RESOURCE) {
        continue;
      }
      if (unit == LEPIDA_UNIT_SCREEN) {
        return lepida_fail(error, "a material's effects have at most %d textures among them",
                           LEPIDA_UNIT_SCREEN - LEPIDA_UNIT_EFFECTS);
      }
      const LepidaMaterialMaps image = {{renderable->stack.effects[slot]->values[i].resource}};
      ok = lepida_cached_texture(frame->setup.cache, &image, use, &resources->textures[unit++],
                                 error);
    }
  }
  return ok;
}

bool lepida_item_resources(const LepidaFrame *frame, const LepidaDrawItem *item,
                           LepidaItemResources *resources, LepidaError *error) {
  *resources = (LepidaItemResources){0};
  bool ok =
      find_programs(frame, item, resources, error) && find_textures(frame, item, resources, error);
  for (int band = 0; band < item->lod_table.count; band++) {
    for (int view = 0; ok && view < frame->view_count && !resources->lods[band]; view++) {
      if (item->batches[view][band].count > 0) {
        const int level = item->lod_table.bands[band].level;
        ok = (resources->lods[band] =
                  lepida_cached_lod(frame->setup.cache, item->lods, level, error));
      }
    }
  }
  return ok;
}

bool lepida_item_capture_resources(const LepidaFrame *frame, const LepidaDrawItem *item, int level,
                                   LepidaItemResources *resources, LepidaError *error) {
  static const LepidaShaders shaders = {
      {"mesh/mesh.vert", [LEPIDA_GPU_FRAGMENT] = "mesh/depth_only.frag"},
      .captured = {"world_position", "world_normal"}};
  const LepidaFeatures features = shape_features(frame, item);
  LepidaCache *cache = frame->setup.cache;
  *resources = (LepidaItemResources){
      {{lepida_cached_program(cache, &shaders, &features, &item->renderable.stack, error)}}};
  return resources->programs[0][0] && find_textures(frame, item, resources, error) &&
         (resources->lods[0] = lepida_cached_lod(cache, item->lods, level, error));
}
