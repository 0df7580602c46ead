#include "render/planning.h"

#include "render/cull.h"
#include "render/drawing.h"
#include "render/shadow_fit.h"
#include "render/sorting.h"
#include "render/splats.h"

bool lepida_frame_begin(LepidaFrame *frame, const LepidaScene *scene, const LepidaLens *lens,
                        const LepidaTarget *target, LepidaWorkers *workers, LepidaError *error) {
  frame->workers = workers;
  frame->drawing_count = frame->block_count = frame->texel_count = 0;
  if (lens) {
    frame->lens = *lens;
  } else if (!lepida_scene_lens(scene, (float)target->width / (float)target->height, workers,
                                &frame->lens, error)) {
    return false;
  }
  frame->view_count = 1;
  frame->views[0] = lepida_view_of_lens(&frame->lens, target->width, target->height);
  if (!lepida_lighting_gather(scene, &frame->lens, target, &frame->lighting, error)) {
    return false;
  }
  // A splat's depth is the logarithm of its distance, so all must be in front of the lens.
  frame->can_splat = frame->options.compute && !frame->options.wireframe && frame->lens.near > 0 &&
                     lepida_target_sample_count(target) <= frame->splat_limit;
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const size_t size = (size_t)frame->lighting.shadows[map].size;
    frame->can_splat &= size * size <= frame->splat_limit;
  }
  return true;
}

static bool gather_drawings(LepidaFrame *frame, const LepidaScene *scene, LepidaCache *cache,
                            LepidaError *error) {
  for (size_t i = 0; i < scene->cast.count; i++) {
    const LepidaMember *member = &scene->cast.members[i];
    const size_t count =
        lepida_node_is_visible(member->node) ? lepida_member_figure_count(member) : 0;
    if (!LEPIDA_RESERVE(frame->drawings, frame->drawing_count + count, error)) {
      return false;
    }
    for (size_t index = 0; index < count; index++) {
      LepidaDrawing *drawing = &frame->drawings[frame->drawing_count++];
      const LepidaFigure *sibling = index > 0 ? &drawing[-1].figure : NULL;
      if (!lepida_figure_describe(scene, member, index, sibling, frame->workers, &drawing->figure,
                                  error) ||
          !lepida_drawing_prepare(drawing, frame, false, cache, error)) {
        return false;
      }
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
    if (lepida_drawing_casts(drawing) && is_flat(&drawing->figure) &&
        (!floor || lepida_box_radius(drawing->figure.box) > lepida_box_radius(floor->figure.box))) {
      floor = drawing;
    }
  }
  return floor;
}

// Without a limit, the last map has none, and the others share out the distance that casters reach.
static float reach_of(LepidaCascade cascade, const LepidaLens *lens, LepidaBox casters) {
  float distance = cascade.distance;
  if (distance == INFINITY && cascade.farther > 0) {
    const LepidaBox seen = lepida_box_transformed(casters, glms_mat4_inv(lens->pose));
    distance = fminf(fmaxf(-seen.min.z, lens->near), lens->far);
  }
  return distance * powf(3, (float)-cascade.farther);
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
          lepida_drawing_casts(drawing) ? lepida_box_union(boxes.casters, box) : boxes.casters;
      boxes.receivers = receives ? lepida_box_union(boxes.receivers, box) : boxes.receivers;
    }
  }
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const LepidaCascade cascade = frame->lighting.shadows[map];
    const vec3s towards = glms_vec3(frame->lighting.block.suns[cascade.sun].towards);
    const float far = reach_of(cascade, &frame->lens, boxes.casters);
    LepidaView camera = frame->views[0];
    camera.planes[LEPIDA_FAR_PLANE].w -= fmaxf(frame->lens.far - far, 0);
    LepidaView *view = &frame->views[frame->view_count++];
    *view = lepida_shadow_fit(&boxes, &camera, glms_vec3_negate(towards), cascade.size);
    lepida_lighting_set_shadow(&frame->lighting, map, view, far);
  }
}

// Splats have few bits for depth, so those are spent on the distances that swarms lie at.
static void fit_splat_depths(LepidaFrame *frame) {
  const LepidaLens *lens = &frame->lens;
  const mat4s to_camera = glms_mat4_inv(lens->pose);
  LepidaBox swarms = LEPIDA_EMPTY_BOX;
  for (size_t i = 0; i < frame->drawing_count; i++) {
    const LepidaFigure *figure = &frame->drawings[i].figure;
    if (frame->drawings[i].programs[LEPIDA_COLOR_PASS][LEPIDA_AS_SPLATS]) {
      const LepidaBox box = lepida_box_grown(figure->box, figure->is_bounded ? 0 : lens->far);
      swarms = lepida_box_union(swarms, lepida_box_transformed(box, to_camera));
    }
  }
  const float nearest = log2f(fmaxf(-swarms.max.z, lens->near));
  const float octaves = fmaxf(log2f(fminf(-swarms.min.z, lens->far)) - nearest, 1e-2F);
  frame->lighting.block.depths = (vec4s){{lens->near, lens->far, nearest, 1 / octaves}};
}

bool lepida_frame_plan(LepidaFrame *frame, const LepidaScene *scene, LepidaCache *cache,
                       LepidaError *error) {
  if (!gather_drawings(frame, scene, cache, error)) {
    return false;
  }
  fit_shadows(frame);
  if (!lepida_cull(frame, error) || !lepida_sort(frame, error)) {
    return false;
  }
  const LepidaSwitches sky = {.BACKDROP = true, .LINEAR_LIGHT = frame->lighting.is_linear};
  frame->merge_program = frame->sky_program = NULL;
  if (frame->lighting.has_sky && !frame->options.transparent &&
      !(frame->sky_program = lepida_program(cache, &(LepidaStack){0}, &sky, error))) {
    return false;
  }
  if (!lepida_splats_wanted(frame, 0)) {
    return true;
  }
  fit_splat_depths(frame);
  const LepidaSwitches switches = {.SPLAT_MERGE = true,
                                   .LINEAR_LIGHT = frame->lighting.is_linear,
                                   .SAMPLES = (uint8_t)frame->lighting.samples};
  frame->merge_program = lepida_program(cache, &(LepidaStack){0}, &switches, error);
  return frame->merge_program != NULL;
}
