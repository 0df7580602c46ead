#include "render/resources/item_resources.h"

#include "render/plan/item_features.h"
#include "render/resources/texture_cache.h"

static LepidaShaders triangle_shaders(const LepidaRenderable *renderable, const char *fragment) {
  if (renderable->detail == LEPIDA_DETAIL_TESSELLATE) {
    return (LepidaShaders){
        {"mesh/tessellated.vert", "mesh/tessellated.tesc", "mesh/tessellated.tese", fragment}};
  }
  const char *vertex = renderable->is_trail ? "mesh/trail.vert" : "mesh/mesh.vert";
  return (LepidaShaders){{vertex, [LEPIDA_GPU_FRAGMENT] = fragment}};
}

// See shaders/include/relay.glsl. Eight vectors are kept for the other varyings.
static int relayed_vectors(const LepidaFrame *frame, const LepidaRenderable *renderable,
                           const LepidaFeatures *features) {
  const int count = LEPIDA_RELAYED_VECTORS(features->SUNS, features->SHADOW_MAPS);
  const bool has_plain_stages =
      !renderable->is_trail && renderable->detail != LEPIDA_DETAIL_TESSELLATE;
  const bool is_lit = !features->UNLIT && !features->LOD_COLORS;
  return frame->setup.is_llvmpipe && has_plain_stages && is_lit &&
                 count + 8 <= lepida_gpu_info().max_varyings
             ? count
             : 0;
}

static bool draws_lines(const LepidaFrame *frame) {
  return frame->setup.options.wireframe && !lepida_gpu_info().has_polygon_mode;
}

// Every path that the item allows is compiled now, so that no LOD change stalls a later frame.
static bool find_programs(const LepidaFrame *frame, const LepidaDrawItem *item,
                          LepidaItemResources *resources, LepidaError *error) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaFeatures features[] = {lepida_item_features(frame, item),
                                     lepida_item_shape_features(frame, item)};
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
      of_path.CLAMPS_DEPTH =
          shadow && !renderable->is_bounded && !lepida_gpu_info().has_depth_clamp;
      of_path.DRAWS_LINES = !shadow && draws_lines(frame);
      if (path == LEPIDA_PATH_SPLATS && renderable->mesh->card) {
        lepida_features_set_colors(renderable, renderable->mesh->card,
                                   &of_path); // only that is splatted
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
         (maps->of[LEPIDA_MAP_NORMAL] || lepida_maps_have_factors(maps) ||
          (shading == LEPIDA_SHADING_PBR && lepida_maps_have_colors(maps)));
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
      {LEPIDA_TEXTURE_COLOR, lepida_maps_have_colors(maps), &units[LEPIDA_UNIT_MATERIAL]},
      {LEPIDA_TEXTURE_PREFILTERED,
       lepida_maps_have_colors(maps) && item->splats_prefiltered &&
           item->allows_path[LEPIDA_PATH_SPLATS],
       &resources->splat_texture},
      {LEPIDA_TEXTURE_EMISSIVE, maps->of[LEPIDA_MAP_EMISSIVE] != NULL,
       &units[LEPIDA_UNIT_EMISSIVE]},
      {LEPIDA_TEXTURE_NORMAL, maps->of[LEPIDA_MAP_NORMAL] != NULL, &units[LEPIDA_UNIT_NORMAL_MAP]},
      {LEPIDA_TEXTURE_SURFACE, lepida_maps_have_factors(maps), &units[LEPIDA_UNIT_SURFACE_MAP]},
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
    if (ok && draws_lines(frame) && item->batches[0][band].count > 0) {
      const int level = item->lod_table.bands[band].level;
      ok = (resources->edges[band] =
                lepida_cached_edges(frame->setup.cache, item->lods, level, error));
    }
  }
  return ok;
}

bool lepida_item_capture_resources(const LepidaFrame *frame, const LepidaDrawItem *item,
                                   const LepidaShaders *shaders, int level,
                                   LepidaItemResources *resources, LepidaError *error) {
  const LepidaFeatures features = lepida_item_shape_features(frame, item);
  LepidaCache *cache = frame->setup.cache;
  *resources = (LepidaItemResources){
      {{lepida_cached_program(cache, shaders, &features, &item->renderable.stack, error)}}};
  return resources->programs[0][0] && find_textures(frame, item, resources, error) &&
         (resources->lods[0] = lepida_cached_lod(cache, item->lods, level, error));
}
