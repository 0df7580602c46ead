#include "render/planning.h"

#include "render/cull.h"
#include "render/drawing.h"
#include "render/shadow_fit.h"

bool lepida_frame_begin(LepidaFrame *frame, const LepidaScene *scene, const LepidaRecord *camera,
                        const LepidaTarget *target, LepidaWorkers *workers, LepidaError *error) {
  frame->workers = workers;
  frame->drawing_count = frame->block_count = frame->texel_count = 0;
  if (camera) {
    frame->lens = lepida_camera_lens(camera, lepida_scene_time(scene));
  } else if (!lepida_scene_lens(scene, (float)target->width / (float)target->height, workers,
                                &frame->lens, error)) {
    return false;
  }
  frame->view_count = 1;
  frame->views[0] = lepida_view_of_lens(&frame->lens, target->width, target->height);
  return lepida_lighting_gather(scene, &frame->lens, target, &frame->lighting, error);
}

static bool gather_drawings(LepidaFrame *frame, const LepidaScene *scene, LepidaCache *cache,
                            LepidaError *error) {
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaMember *member = &scene->cast.members[i];
    if (!lepida_member_has_figure(member) || !lepida_node_is_visible(member->node)) {
      continue;
    }
    if (!LEPIDA_RESERVE(frame->drawings, frame->drawing_count + 1, error)) {
      return false;
    }
    LepidaDrawing *drawing = &frame->drawings[frame->drawing_count++];
    if (!lepida_figure_describe(scene, member, frame->workers, &drawing->figure, error) ||
        !lepida_drawing_prepare(drawing, &frame->lighting, false, cache, error)) {
      return false;
    }
  }
  return true;
}

static bool is_flat(const LepidaFigure *figure) {
  const vec3s sides = glms_vec3_sub(figure->mesh->bounds.max, figure->mesh->bounds.min);
  return !figure->swarm && !lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_VERTEX) &&
         glms_vec3_min(sides) <= 1e-6F * glms_vec3_max(sides);
}

static const LepidaDrawing *find_floor(const LepidaFrame *frame) {
  const LepidaDrawing *floor = NULL;
  for (size_t i = 0; i < frame->drawing_count; i++) {
    const LepidaDrawing *drawing = &frame->drawings[i];
    if (drawing->shadow_program && is_flat(&drawing->figure) &&
        (!floor || lepida_box_radius(drawing->figure.box) > lepida_box_radius(floor->figure.box))) {
      floor = drawing;
    }
  }
  return floor;
}

static void fit_shadows(LepidaFrame *frame) {
  const LepidaDrawing *floor = find_floor(frame);
  LepidaShadowScene boxes = LEPIDA_EMPTY_SHADOW_SCENE;
  for (size_t i = 0; i < frame->drawing_count; i++) {
    const LepidaDrawing *drawing = &frame->drawings[i];
    const LepidaBox box = drawing->figure.box;
    const bool receives = lepida_record_flag(drawing->figure.node, LEPIDA_OBJECT_RECEIVE_SHADOWS);
    if (drawing == floor) {
      boxes.floor = box;
      boxes.floor_receives = receives;
    } else {
      boxes.casters =
          drawing->shadow_program ? lepida_box_union(boxes.casters, box) : boxes.casters;
      boxes.receivers = receives ? lepida_box_union(boxes.receivers, box) : boxes.receivers;
    }
  }
  for (int sun = 0; sun < frame->lighting.shadow_count; sun++) {
    const vec3s direction = glms_vec3_negate(glms_vec3(frame->lighting.block.suns[sun].towards));
    LepidaView *view = &frame->views[frame->view_count++];
    *view =
        lepida_shadow_fit(&boxes, &frame->views[0], direction, frame->lighting.shadow_sizes[sun]);
    lepida_lighting_set_shadow(&frame->lighting, sun, view);
  }
}

bool lepida_frame_plan(LepidaFrame *frame, const LepidaScene *scene, LepidaCache *cache,
                       LepidaError *error) {
  if (!gather_drawings(frame, scene, cache, error)) {
    return false;
  }
  fit_shadows(frame);
  for (size_t i = 0; i < frame->drawing_count; i++) {
    if (!lepida_cull(frame, &frame->drawings[i], error)) {
      return false;
    }
  }
  return true;
}
