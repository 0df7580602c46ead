#include "scene/figure.h"

#include "particles/behaviors/flier.h"
#include "particles/custom.h"
#include "particles/region.h"
#include "particles/variation.h"

static bool has_trails(const LepidaMember *member) {
  const LepidaSwarm *swarm = lepida_as_swarm(member->node);
  return swarm && swarm->trail.slots > 0;
}

size_t lepida_member_figure_count(const LepidaMember *member) {
  return lepida_node_is_drawn(member->node)
             ? has_trails(member) +
                   lepida_value_asset_count(&member->node->values[LEPIDA_OBJECT_MESH])
             : 0;
}

size_t lepida_member_figure_of(const LepidaMember *member, size_t row) {
  return has_trails(member) + lepida_swarm_pick(lepida_as_swarm(member->node), row,
                                                &member->node->values[LEPIDA_OBJECT_MESH],
                                                LEPIDA_PURPOSE_MESH);
}

void lepida_figure_inputs(const LepidaFigure *figure, int slot, LepidaEffectInputs *inputs) {
  lepida_anchors_inputs(&figure->member->anchors, figure->node, figure->stack.effects[slot],
                        figure->time, figure->loop, inputs);
}

// Replaces neutral custom data by the largest among a swarm's particles.
static bool take_peaks(const LepidaFigure *figure, int slot, LepidaEffectInputs *inputs,
                       LepidaError *error) {
  const LepidaDefinition *definition = figure->stack.definitions[slot];
  for (int i = 0; i < definition->custom_count; i++) {
    const int found = lepida_custom_find(figure->swarm, definition->custom[i].name);
    if (found < 0) {
      continue;
    }
    const LepidaCustomSlot *custom = &figure->swarm->custom[found];
    if (!lepida_custom_check_form(definition, i, &custom->form, error)) {
      return false;
    }
    for (int lane = 0; lane < 4; lane++) {
      inputs->custom[i][lane] = fmax(fabs(inputs->custom[i][lane]), custom->peaks[lane]);
    }
  }
  return true;
}

static bool measure_reach(LepidaFigure *figure, float *reach, LepidaError *error) {
  double sum = 0;
  for (int slot = 0; slot < figure->stack.count; slot++) {
    LepidaEffectInputs inputs;
    lepida_figure_inputs(figure, slot, &inputs);
    if (figure->swarm && !take_peaks(figure, slot, &inputs, error)) {
      return false;
    }
    sum += lepida_effect_reach(figure->stack.effects[slot], &inputs, figure->mesh);
  }
  figure->is_bounded = sum < LEPIDA_HUGE;
  *reach = figure->is_bounded ? (float)sum : lepida_box_radius(figure->mesh->bounds);
  return true;
}

static void wear(LepidaFigure *figure, const LepidaRecord *material) {
  const LepidaValue *textures = &material->values[LEPIDA_MATERIAL_TEXTURE];
  figure->material = material;
  figure->textures = figure->swarm ? *textures : lepida_value_of(lepida_value_asset(textures, 0));
  figure->stack = lepida_material_stack(material);
}

static bool describe_trail(LepidaFigure *figure, LepidaError *error) {
  const LepidaRecord *trail = lepida_record_resource(figure->node, LEPIDA_SWARM_TRAIL);
  const LepidaRecord *material = lepida_record_resource(trail, LEPIDA_TRAIL_MATERIAL);
  if (material) {
    wear(figure, material);
  }
  figure->detail = LEPIDA_DETAIL_FULL;
  figure->mesh = lepida_trail_ribbon(figure->swarm, error);
  return figure->mesh != NULL;
}

static bool describe_mesh(LepidaFigure *figure, size_t index, LepidaError *error) {
  wear(figure, figure->material);
  figure->detail = lepida_record_integer(figure->node, LEPIDA_OBJECT_DETAIL);
  figure->variant = index - has_trails(figure->member);
  figure->mesh = lepida_value_asset(&figure->node->values[LEPIDA_OBJECT_MESH], figure->variant);
  // A material can be edited without its node hearing of it, so they may no longer agree.
  return lepida_object_check(figure->node, error);
}

bool lepida_figure_describe(const LepidaScene *scene, const LepidaMember *member, size_t index,
                            const LepidaFigure *sibling, LepidaWorkers *workers,
                            LepidaFigure *figure, LepidaError *error) {
  const LepidaRecord *node = member->node;
  *figure = (LepidaFigure){
      .member = member,
      .node = node,
      .material = lepida_record_resource(node, LEPIDA_OBJECT_MATERIAL),
      .swarm = lepida_as_swarm(node),
      .is_trail = index == 0 && has_trails(member),
      .extent = sibling ? sibling->extent : (LepidaExtent){.largest = 0},
      .time = lepida_scene_time(scene),
      .loop = lepida_scene_loop(scene),
  };
  float reach;
  if (!(figure->is_trail ? describe_trail(figure, error) : describe_mesh(figure, index, error)) ||
      !measure_reach(figure, &reach, error) ||
      (figure->swarm && !sibling &&
       !lepida_swarm_measure(figure->swarm, workers, &figure->extent, error))) {
    char words[96];
    return lepida_fail_within(error, "%s: ", lepida_node_describe(node, words));
  }
  figure->radius = figure->mesh->radius + reach;
  if (figure->swarm) {
    figure->transform = lepida_swarm_to_world(figure->swarm, figure->time);
    figure->box = lepida_box_grown(figure->extent.centers, figure->extent.largest * figure->radius);
  } else {
    figure->transform = lepida_node_transform(node, figure->time);
    figure->box = lepida_box_grown(figure->mesh->bounds, reach);
  }
  figure->box = lepida_box_transformed(figure->box, figure->transform);
  return true;
}

// Fliers are framed by the middle of their region. That holds still, and is near enough to show
// what they are.
static LepidaBox box_to_frame(const LepidaFigure *figure) {
  const LepidaRecord *flight = figure->swarm ? lepida_swarm_flight(figure->swarm) : NULL;
  const LepidaRecord *shape = flight ? lepida_record_resource(flight, LEPIDA_FLIGHT_REGION) : NULL;
  if (!shape) {
    return figure->box;
  }
  const LepidaSolid region = lepida_region_solid(shape, figure->time);
  const vec3s half = glms_vec3_scale(region.half, 0.35F);
  return lepida_box_transformed((LepidaBox){glms_vec3_negate(half), half},
                                glms_mat4_mul(figure->transform, glms_mat4_inv(region.to_local)));
}

static bool bound(const LepidaScene *scene, bool is_to_frame, LepidaWorkers *workers,
                  LepidaBox *box, LepidaError *error) {
  *box = LEPIDA_EMPTY_BOX;
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaMember *member = &scene->cast.members[i];
    const size_t count =
        lepida_node_is_visible(member->node) ? lepida_member_figure_count(member) : 0;
    LepidaFigure first;
    for (size_t index = 0; index < count; index++) {
      LepidaFigure figure;
      if (!lepida_figure_describe(scene, member, index, index > 0 ? &first : NULL, workers, &figure,
                                  error)) {
        return false;
      }
      *box = lepida_box_union(*box, is_to_frame ? box_to_frame(&figure) : figure.box);
      first = index > 0 ? first : figure;
    }
  }
  return true;
}

bool lepida_scene_bounds(const LepidaScene *scene, LepidaWorkers *workers, LepidaBox *box,
                         LepidaError *error) {
  return bound(scene, false, workers, box, error);
}

bool lepida_scene_lens(const LepidaScene *scene, float aspect, LepidaWorkers *workers,
                       LepidaLens *lens, LepidaError *error) {
  const LepidaRecord *camera = lepida_record_resource(&scene->record, LEPIDA_SCENE_CAMERA);
  for (size_t i = 0; !camera && i < scene->cast.count; i++) {
    const LepidaRecord *node = scene->cast.members[i].node;
    camera = lepida_record_schema(node) == &lepida_camera_schema ? node : NULL;
  }
  LepidaBox box;
  if (!camera && !bound(scene, true, workers, &box, error)) {
    return false;
  }
  *lens = camera ? lepida_camera_lens(camera, lepida_scene_time(scene))
                 : lepida_lens_framing(box, aspect);
  return true;
}
