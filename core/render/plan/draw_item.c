// Decides from a renderable's material and options how it can be drawn.
#include "particles/appearance/flipbook.h"
#include "render/plan/frame.h"
#include "render/raster/shading.h"
#include "render/shading/instance_layout.h"

static void plan_instances(LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaSwarm *swarm = renderable->swarm;
  const bool is_particle = swarm && !renderable->is_trail;
  const size_t meshes = lepida_value_asset_count(&renderable->node->values[LEPIDA_OBJECT_MESH]);
  item->group_size = !is_particle ? 1 : renderable->variant == 0 ? meshes : 0;
  item->flipbook = is_particle ? lepida_swarm_flipbook(swarm) : NULL;
  item->is_scaled = is_particle && lepida_swarm_has_scales(swarm);
  item->has_texture_array = lepida_value_as_random(&renderable->textures);
  item->has_extra_texel = item->flipbook || item->is_scaled || item->has_texture_array;
  item->trail_points = swarm && renderable->is_trail ? swarm->trail.slots + 1 : 0;
  LepidaInstanceLayout layout;
  lepida_instance_layout(&renderable->stack, item->has_extra_texel, &layout);
  item->instance_texels = layout.texels + item->trail_points;
}

static void plan_blending(LepidaDrawItem *item, const LepidaFrame *frame) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaRecord *material = renderable->material;
  const int blend = lepida_material_blend(material);
  const bool is_debug_view = frame->setup.options.wireframe || frame->setup.options.lod_colors;
  item->blend = is_debug_view ? LEPIDA_BLEND_NONE : blend;
  item->has_soft_edge = item->blend != LEPIDA_BLEND_NONE &&
                        !lepida_record_is_initial(material, LEPIDA_MATERIAL_SOFT_EDGE);
  // Additive blending gives the same result in any order.
  item->sort = renderable->swarm && item->blend == LEPIDA_BLEND_ALPHA
                   ? lepida_record_integer(renderable->node, LEPIDA_SWARM_SORT)
                   : LEPIDA_SORT_NONE;
  // A shadow map has no partial opacity, so a blended material needs a cutoff to cast a shadow.
  item->casts_shadows =
      frame->lighting.shadow_count > 0 && !renderable->is_trail &&
      lepida_record_flag(renderable->node, LEPIDA_OBJECT_CAST_SHADOWS) &&
      (blend == LEPIDA_BLEND_NONE ||
       (blend == LEPIDA_BLEND_ALPHA && lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF)));
}

static void plan_paths(LepidaDrawItem *item, const LepidaFrame *frame) {
  const LepidaRenderable *renderable = &item->renderable;
  const int shading = lepida_record_integer(renderable->material, LEPIDA_MATERIAL_SHADING);
  // A fragment hook may change the normal, and needs the hardware's rasteriser.
  const bool may_be_small = renderable->swarm && renderable->detail == LEPIDA_DETAIL_AUTO &&
                            !item->replaces_tessellation && item->blend == LEPIDA_BLEND_NONE &&
                            !lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_FRAGMENT);
  item->allows_path[LEPIDA_PATH_TRIANGLES] = true;
  // Highlights do not survive interpolation between a few vertices.
  item->allows_path[LEPIDA_PATH_VERTEX_LIT] =
      may_be_small && shading != LEPIDA_SHADING_UNLIT && shading != LEPIDA_SHADING_PHONG;
  // Splats have no emissive textures, and must be known to be small, which takes a reach.
  const bool may_splat = renderable->is_bounded && may_be_small &&
                         !lepida_record_has(renderable->material, LEPIDA_MATERIAL_EMISSIVE_TEXTURE);
  const bool crossfades =
      item->flipbook && lepida_record_flag(item->flipbook, LEPIDA_FLIPBOOK_CROSSFADE);
  item->allows_path[LEPIDA_PATH_NATIVE] = may_splat && frame->can_splat_natively && !crossfades &&
                                          lepida_pose_table_can_hold(item) &&
                                          lepida_shading_can_hold(item);
  item->allows_path[LEPIDA_PATH_SPLATS] =
      may_splat && frame->can_splat && !item->flipbook && !item->allows_path[LEPIDA_PATH_NATIVE];
}

// A prefiltered texture has at most 128 texels a side, and a splatted mesh is up to 40 pixels
// across. A palette or a small part of an atlas would be blurred.
static bool magnifies_prefiltered(const LepidaMesh *mesh) {
  const float min_uv_per_unit = 40.0F / 128 / (2 * lepida_box_radius(mesh->bounds));
  double total = 0;
  double magnified = 0;
  for (const uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3) {
    const LepidaVertex *a = &mesh->vertices[at[0]];
    const LepidaVertex *b = &mesh->vertices[at[1]];
    const LepidaVertex *c = &mesh->vertices[at[2]];
    const float area = glms_vec3_norm(glms_vec3_cross(glms_vec3_sub(b->position, a->position),
                                                      glms_vec3_sub(c->position, a->position)));
    const float uv_area = glms_vec2_cross(glms_vec2_sub(b->uv, a->uv), glms_vec2_sub(c->uv, a->uv));
    total += area;
    magnified += fabsf(uv_area) < area * min_uv_per_unit * min_uv_per_unit ? area : 0;
  }
  return magnified > 0.02 * total;
}

static const LepidaMeshLods *find_lods(const LepidaRenderable *renderable, LepidaCache *cache,
                                       LepidaError *error) {
  const LepidaMesh *mesh = renderable->mesh;
  const bool has_lods = renderable->detail == LEPIDA_DETAIL_AUTO;
  LepidaMeshLods lods = {.creases = lepida_stack_creases(&renderable->stack)};
  lods.entry =
      lepida_cache_describe(has_lods ? "lods" : "base", &lods.creases, sizeof lods.creases);
  lepida_cache_add_source(&lods.entry, mesh);
  const LepidaMeshLods *found = lepida_cache_find(cache, &lods.entry);
  if (found || !lepida_lod_chain_plan(mesh, &lods.creases, has_lods, &lods.chain, error)) {
    return found;
  }
  for (size_t i = 1; i < mesh->vertex_count && !lods.is_curved; i++) {
    lods.is_curved = !glms_vec3_eqv(mesh->vertices[i].normal, mesh->vertices[0].normal);
  }
  lods.magnifies = has_lods && magnifies_prefiltered(mesh->card ? mesh->card : mesh);
  return lepida_cache_add(cache, &lods.entry, sizeof lods, error);
}

bool lepida_draw_item_plan(LepidaDrawItem *item, const LepidaFrame *frame, LepidaError *error) {
  if (item->renderable.detail == LEPIDA_DETAIL_TESSELLATE && !frame->setup.has_tessellation) {
    item->renderable.detail = LEPIDA_DETAIL_AUTO;
    item->replaces_tessellation = true;
  }
  plan_instances(item);
  plan_blending(item, frame);
  plan_paths(item, frame);
  item->lods = find_lods(&item->renderable, frame->setup.cache, error);
  item->splats_prefiltered =
      (item->allows_path[LEPIDA_PATH_SPLATS] || item->allows_path[LEPIDA_PATH_NATIVE]) &&
      !item->flipbook && item->lods &&
      lepida_record_is_initial(item->renderable.material, LEPIDA_MATERIAL_TEXTURE_FILTER) &&
      !item->lods->magnifies && !lepida_stack_may_deform(&item->renderable.stack, "uv");
  return item->lods != NULL;
}
