#include "scene/renderable.h"

#include "assets/butterfly/model.h"
#include "particles/appearance/trail.h"
#include "particles/behaviors/behavior_outputs.h"
#include "particles/shapes/region.h"
#include "particles/state/custom_data.h"
#include "particles/state/row_sampling.h"

static bool has_trails(const LepidaNodeEntry *entry) {
  const LepidaSwarm *swarm = lepida_as_swarm(entry->node);
  return swarm && swarm->trail.slots > 0;
}

void lepida_renderable_inputs(const LepidaRenderable *renderable, int slot,
                              LepidaEffectInputs *inputs) {
  lepida_node_effect_inputs(&renderable->entry->clock_offsets, renderable->node,
                            renderable->stack.effects[slot], renderable->time, renderable->loop,
                            inputs);
}

// Raises each custom input to its largest magnitude among the swarm's particles.
static bool use_peak_custom_data(const LepidaRenderable *renderable, int slot,
                                 LepidaEffectInputs *inputs, LepidaError *error) {
  const LepidaDefinition *definition = renderable->stack.definitions[slot];
  for (int i = 0; i < definition->custom_count; i++) {
    const int found = lepida_custom_find(renderable->swarm, definition->custom[i].name);
    if (found < 0) {
      continue;
    }
    const LepidaCustomSlot *custom = &renderable->swarm->custom[found];
    if (!lepida_custom_check_type(definition, i, &custom->prototype, error)) {
      return false;
    }
    for (int component = 0; component < 4; component++) {
      inputs->custom[i][component] =
          fmax(fabs(inputs->custom[i][component]), custom->peaks[component]);
    }
  }
  return true;
}

static bool measure_reach(LepidaRenderable *renderable, float *reach, LepidaError *error) {
  double sum = 0;
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    LepidaEffectInputs inputs;
    lepida_renderable_inputs(renderable, slot, &inputs);
    if (renderable->swarm && !use_peak_custom_data(renderable, slot, &inputs, error)) {
      return false;
    }
    sum += lepida_effect_reach(renderable->stack.effects[slot], &inputs, renderable->mesh);
  }
  renderable->is_bounded = sum < LEPIDA_HUGE;
  *reach = renderable->is_bounded ? (float)sum : lepida_box_radius(renderable->mesh->bounds);
  return true;
}

static void set_material(LepidaRenderable *renderable, const LepidaRecord *material) {
  renderable->material = material;
  renderable->maps = lepida_material_maps(material, renderable->swarm != NULL);
  renderable->textures = lepida_value_of(renderable->maps.of[LEPIDA_MAP_COLOR]);
  renderable->stack = lepida_material_stack(material);
}

static bool describe_trail(LepidaRenderable *renderable, LepidaError *error) {
  const LepidaRecord *trail = lepida_record_resource(renderable->node, LEPIDA_SWARM_TRAIL);
  const LepidaRecord *material = lepida_record_resource(trail, LEPIDA_TRAIL_MATERIAL);
  if (material) {
    set_material(renderable, material);
  }
  renderable->maps.of[LEPIDA_MAP_BACK] = NULL; // a ribbon always faces the camera
  renderable->detail = LEPIDA_DETAIL_FULL;
  renderable->mesh = lepida_trail_ribbon(renderable->swarm, error);
  return renderable->mesh != NULL;
}

static bool describe_mesh(LepidaRenderable *renderable, size_t index, LepidaError *error) {
  set_material(renderable, renderable->material);
  renderable->detail = lepida_record_integer(renderable->node, LEPIDA_OBJECT_DETAIL);
  renderable->variant = index - has_trails(renderable->entry);
  const LepidaValue *meshes = &renderable->node->values[LEPIDA_OBJECT_MESH];
  renderable->mesh =
      lepida_butterfly_or_card(lepida_value_asset(meshes, renderable->variant), renderable->variant,
                               lepida_value_asset_count(meshes), &renderable->textures);
  // Editing a material does not revalidate the nodes that use it.
  return lepida_object_check(renderable->node, error);
}

// `sibling` is NULL, or another renderable of the same node, whose extent is reused.
static bool describe(const LepidaScene *scene, const LepidaNodeEntry *entry, size_t index,
                     const LepidaRenderable *sibling, LepidaWorkers *workers,
                     LepidaRenderable *renderable, LepidaError *error) {
  const LepidaRecord *node = entry->node;
  *renderable = (LepidaRenderable){
      .entry = entry,
      .node = node,
      .material = lepida_record_resource(node, LEPIDA_OBJECT_MATERIAL),
      .swarm = lepida_as_swarm(node),
      .is_trail = index == 0 && has_trails(entry),
      .extent = sibling ? sibling->extent : (LepidaExtent){.max_bound = 0},
      .time = lepida_scene_time(scene),
      .loop = lepida_scene_loop(scene),
  };
  float reach;
  if (!(renderable->is_trail ? describe_trail(renderable, error)
                             : describe_mesh(renderable, index, error)) ||
      (renderable->swarm && !lepida_material_check_choices(renderable->material, error)) ||
      !measure_reach(renderable, &reach, error) ||
      (renderable->swarm && !sibling &&
       !lepida_swarm_extent(renderable->swarm, workers, &renderable->extent, error))) {
    char name[96];
    return lepida_fail_prefixed(error, "%s: ", lepida_node_describe(node, name));
  }
  renderable->radius = renderable->mesh->radius + reach;
  if (renderable->swarm) {
    renderable->transform = lepida_swarm_to_world(renderable->swarm, renderable->time);
    renderable->box = renderable->is_trail
                          ? lepida_trail_bounds(renderable->swarm, workers)
                          : lepida_box_expanded(renderable->extent.centers,
                                                renderable->extent.max_bound * renderable->radius);
  } else {
    renderable->transform = lepida_node_transform(node, renderable->time);
    renderable->box = lepida_box_expanded(renderable->mesh->bounds, reach);
  }
  renderable->box = lepida_box_transformed(renderable->box, renderable->transform);
  return true;
}

void lepida_renderable_include(LepidaRenderable *renderable, LepidaBox deformed) {
  if (lepida_box_is_empty(deformed)) {
    return;
  }
  const vec3s corner = glms_vec3_maxv(glms_vec3_negate(deformed.min), deformed.max);
  renderable->radius = fmaxf(renderable->radius, glms_vec3_norm(corner));
  const LepidaExtent extent = renderable->extent;
  const LepidaBox box =
      renderable->swarm ? lepida_box_expanded(extent.centers, extent.max_bound * renderable->radius)
                        : deformed;
  renderable->box =
      lepida_box_union(renderable->box, lepida_box_transformed(box, renderable->transform));
}

bool lepida_renderable_of_row(const LepidaScene *scene, const LepidaNodeEntry *entry, size_t row,
                              LepidaWorkers *workers, LepidaRenderable *renderable,
                              LepidaError *error) {
  const LepidaValue *meshes = &entry->node->values[LEPIDA_OBJECT_MESH];
  const size_t mesh =
      lepida_swarm_pick(lepida_as_swarm(entry->node), row, meshes, LEPIDA_STREAM_MESH);
  return describe(scene, entry, has_trails(entry) + mesh, NULL, workers, renderable, error);
}

bool lepida_renderable_of_variant(const LepidaScene *scene, const LepidaNodeEntry *entry,
                                  size_t variant, LepidaRenderable *renderable,
                                  LepidaError *error) {
  const LepidaRenderable without_particles = {0};
  return describe(scene, entry, has_trails(entry) + variant, &without_particles, NULL, renderable,
                  error);
}

bool lepida_renderables_visit(const LepidaScene *scene, LepidaWorkers *workers,
                              LepidaRenderableVisitor *visit, void *context, LepidaError *error) {
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaNodeEntry *entry = &scene->nodes.entries[i];
    if (!lepida_node_is_drawn(entry->node) || !lepida_node_is_visible(entry->node)) {
      continue;
    }
    const size_t meshes = lepida_value_asset_count(&entry->node->values[LEPIDA_OBJECT_MESH]);
    LepidaRenderable renderable;
    for (size_t index = 0; index < has_trails(entry) + meshes; index++) {
      if (!describe(scene, entry, index, index > 0 ? &renderable : NULL, workers, &renderable,
                    error) ||
          !visit(context, &renderable, error)) {
        return false;
      }
    }
  }
  return true;
}

// A swarm with a region is framed by the middle of that region, which stays still and is close
// enough to show single particles.
LepidaBox lepida_renderable_framing_box(const LepidaRenderable *renderable) {
  const LepidaRecord *shape =
      renderable->swarm ? lepida_swarm_framed_region(renderable->swarm) : NULL;
  if (!shape) {
    return renderable->box;
  }
  const LepidaSdf region = lepida_region_sdf(shape, NULL, renderable->swarm, renderable->time);
  const vec3s half = glms_vec3_scale(region.half, 0.35F);
  return lepida_box_transformed(
      (LepidaBox){glms_vec3_negate(half), half},
      glms_mat4_mul(renderable->transform, glms_mat4_inv(region.to_local)));
}

static bool add_framing_box(void *box, const LepidaRenderable *renderable, LepidaError *error) {
  (void)error;
  *(LepidaBox *)box =
      lepida_box_union(*(LepidaBox *)box, lepida_renderable_framing_box(renderable));
  return true;
}

const LepidaRecord *lepida_scene_find_camera(const LepidaScene *scene) {
  const LepidaRecord *camera = lepida_record_resource(&scene->record, LEPIDA_SCENE_CAMERA);
  for (size_t i = 0; !camera && i < scene->nodes.count; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    camera = lepida_record_schema(node) == &lepida_camera_schema ? node : NULL;
  }
  return camera;
}

LepidaCameraState lepida_scene_camera_or_framing(const LepidaScene *scene, LepidaBox box,
                                                 float aspect) {
  const LepidaRecord *camera = lepida_scene_find_camera(scene);
  return camera ? lepida_camera_state(camera, lepida_scene_time(scene))
                : lepida_camera_framing(box, aspect);
}

bool lepida_scene_camera(const LepidaScene *scene, float aspect, LepidaWorkers *workers,
                         LepidaCameraState *camera, LepidaError *error) {
  LepidaBox box = LEPIDA_EMPTY_BOX;
  const bool ok = lepida_scene_find_camera(scene) ||
                  lepida_renderables_visit(scene, workers, add_framing_box, &box, error);
  *camera = lepida_scene_camera_or_framing(scene, box, aspect);
  return ok;
}
