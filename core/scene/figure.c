#include "scene/figure.h"

#include "particles/custom.h"
#include "particles/pose.h"

bool lepida_member_has_figure(const LepidaMember *member) {
  return lepida_node_is_drawn(member->node) && lepida_record_has(member->node, LEPIDA_OBJECT_MESH);
}

void lepida_figure_inputs(const LepidaFigure *figure, int slot, LepidaEffectInputs *inputs) {
  lepida_anchors_inputs(&figure->member->anchors, figure->node, figure->stack.effects[slot],
                        figure->time, inputs);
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
  // A material can be edited without its node hearing of it, so they may no longer agree.
  if (!lepida_object_check(figure->node, error)) {
    return false;
  }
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

bool lepida_figure_describe(const LepidaScene *scene, const LepidaMember *member,
                            LepidaWorkers *workers, LepidaFigure *figure, LepidaError *error) {
  const LepidaRecord *node = member->node;
  *figure = (LepidaFigure){
      .member = member,
      .node = node,
      .material = lepida_record_resource(node, LEPIDA_OBJECT_MATERIAL),
      .swarm = lepida_as_swarm(node),
      .mesh = lepida_record_resource(node, LEPIDA_OBJECT_MESH),
      .stack = lepida_object_stack(node),
      .time = lepida_scene_time(scene),
  };
  float reach;
  LepidaExtent extent;
  if (!measure_reach(figure, &reach, error) ||
      (figure->swarm && !lepida_swarm_measure(figure->swarm, workers, &extent, error))) {
    char words[96];
    return lepida_fail_within(error, "%s: ", lepida_node_describe(node, words));
  }
  figure->radius = figure->mesh->radius + reach;
  if (figure->swarm) {
    figure->transform = lepida_swarm_transform(figure->swarm);
    figure->box = lepida_box_grown(extent.centers, extent.largest * figure->radius);
  } else {
    figure->transform = lepida_node_transform(node, figure->time);
    figure->box = lepida_box_grown(figure->mesh->bounds, reach);
  }
  figure->box = lepida_box_transformed(figure->box, figure->transform);
  return true;
}

bool lepida_scene_bounds(const LepidaScene *scene, LepidaWorkers *workers, LepidaBox *box,
                         LepidaError *error) {
  *box = LEPIDA_EMPTY_BOX;
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaMember *member = &scene->cast.members[i];
    LepidaFigure figure;
    if (lepida_member_has_figure(member) && lepida_node_is_visible(member->node)) {
      if (!lepida_figure_describe(scene, member, workers, &figure, error)) {
        return false;
      }
      *box = lepida_box_union(*box, figure.box);
    }
  }
  return true;
}

bool lepida_scene_lens(const LepidaScene *scene, float aspect, LepidaWorkers *workers,
                       LepidaLens *lens, LepidaError *error) {
  const LepidaRecord *camera = lepida_record_resource(&scene->record, LEPIDA_SCENE_CAMERA);
  for (size_t i = 0; !camera && i < scene->cast.count; i++) {
    const LepidaRecord *node = scene->cast.members[i].node;
    camera = lepida_record_schema(node) == &lepida_camera_schema ? node : NULL;
  }
  LepidaBox box;
  if (!camera && !lepida_scene_bounds(scene, workers, &box, error)) {
    return false;
  }
  *lens = camera ? lepida_camera_lens(camera, lepida_scene_time(scene))
                 : lepida_lens_framing(box, aspect);
  return true;
}
