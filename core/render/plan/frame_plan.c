// The first stage of a frame, which needs no GPU.
#include "render/plan/frame.h"
#include "render/plan/shadow_fit.h"
#include "scene/atmosphere.h"

static void set_camera_uniforms(LepidaFrame *frame) {
  const LepidaFrameSetup *setup = &frame->setup;
  const LepidaCameraState *camera = &frame->camera;
  LepidaFrameUniforms *uniforms = &frame->lighting.uniforms;
  uniforms->eye = lepida_camera_position(camera);
  uniforms->backward = lepida_camera_backward(camera);
  uniforms->is_orthographic = camera->ortho_height > 0;
  uniforms->near = camera->near;
  uniforms->far = camera->far;
  uniforms->target_height = (float)setup->height;
  // An orthographic camera sees the sky as a perspective one with its `fov` would.
  const float pixel = 2 * tanf(glm_rad(camera->fov) / 2) / (float)setup->height;
  uniforms->ray_per_x = glms_vec3_scale(glms_vec3(camera->pose.col[0]), pixel);
  uniforms->ray_per_y = glms_vec3_scale(glms_vec3(camera->pose.col[1]), pixel);
  if (camera->aspect > 0) { // matrices may stretch and skew the image
    uniforms->ray_per_y =
        glms_vec3_muladds(uniforms->ray_per_x, -camera->skew * camera->aspect, uniforms->ray_per_y);
    uniforms->ray_per_x = glms_vec3_scale(
        uniforms->ray_per_x, camera->aspect * (float)setup->height / (float)setup->width);
  }
  uniforms->center_x = (1 - camera->shift.x) * (float)setup->width / 2;
  uniforms->center_y = (1 - camera->shift.y) * (float)setup->height / 2;
  for (int i = 0; i < setup->samples; i++) {
    uniforms->sample_offsets[i] = (vec4s){{setup->sample_offsets[i].x, setup->sample_offsets[i].y}};
  }
}

static LepidaJitter jitter_of(const LepidaFrame *frame) {
  const LepidaRenderOptions *options = &frame->setup.options;
  return (LepidaJitter){options->subframe, options->jitters ? options->subframes : 0};
}

// A swarm that is drawn is at the mean position of its particles. Any other node is at its origin.
static vec3s subject_position(const LepidaFrame *frame, const LepidaRecord *node, double time) {
  vec3s center;
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaRenderable *renderable = &frame->items[i].renderable;
    if (renderable->node == node && renderable->swarm && !renderable->is_trail) {
      if (lepida_pose_cached_center(renderable->swarm, &center)) {
        return lepida_transform_point(renderable->transform, center);
      }
      break;
    }
  }
  return glms_vec3(lepida_node_transform(node, time).col[3]);
}

// The debug views have no depth of field.
static void set_lens(LepidaFrame *frame, const LepidaScene *scene, LepidaCameraState camera) {
  const LepidaFrameSetup *setup = &frame->setup;
  frame->camera = lepida_camera_fit(camera, (float)setup->width / (float)setup->height);
  frame->defocus = (LepidaDefocus){0};
  if (camera.lens.f_stop > 0 && !setup->options.wireframe && !setup->options.lod_colors) {
    const LepidaRecord *node = camera.lens.focus_node;
    const vec3s subject =
        node ? subject_position(frame, node, lepida_scene_time(scene)) : glms_vec3_zero();
    frame->defocus =
        lepida_lens_defocus(&frame->camera, node ? &subject : NULL, setup->width, setup->height);
  }
  lepida_jitter_camera(jitter_of(frame), setup->width, setup->height, &frame->camera,
                       &frame->defocus);
}

bool lepida_frame_set_camera(LepidaFrame *frame, const LepidaScene *scene, LepidaCameraState camera,
                             LepidaError *error) {
  const LepidaFrameSetup *setup = &frame->setup;
  set_lens(frame, scene, camera);
  if (!lepida_lighting_gather(scene, &frame->camera, setup->cache, &frame->lighting, error)) {
    return false;
  }
  set_camera_uniforms(frame);
  frame->background =
      setup->options.transparent ? glms_vec4_zero() : lepida_scene_background(scene);
  // Post-processing would change the colours that stand for LODs.
  frame->post = setup->options.lod_colors ? (LepidaPost){0} : lepida_scene_post(scene);
  frame->view_count = 1;
  frame->views[0] = lepida_view_from_camera(&frame->camera, setup->width, setup->height);
  // A splat's depth is stored as the bits of a positive float.
  frame->can_splat =
      setup->options.compute && !setup->options.wireframe && frame->camera.near > 0 &&
      (size_t)setup->width * setup->height * setup->samples * lepida_frame_splat_words(frame) <=
          setup->max_splat_words;
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    const size_t size = (size_t)frame->lighting.shadows[map].size;
    frame->can_splat &= size * size <= setup->max_splat_words;
  }
  const LepidaRasterizer rasterizer = setup->options.rasterizer;
  // In a browser the rasteriser has one thread, and each pose table would wait for the GPU.
  const bool is_cpu_faster =
      setup->is_software || (setup->max_splat_words == 0 && !setup->is_webgl);
  frame->can_splat_natively = setup->options.compute && !setup->options.wireframe &&
                              (rasterizer == LEPIDA_RASTERIZER_CPU ||
                               (rasterizer == LEPIDA_RASTERIZER_AUTO && is_cpu_faster));
  return true;
}

static bool add_item(void *context, const LepidaRenderable *renderable, LepidaError *error) {
  LepidaFrame *frame = context;
  if (!LEPIDA_RESERVE(frame->items, frame->item_count + 1, error)) {
    return false;
  }
  frame->items[frame->item_count].is_too_varied = false;
  frame->items[frame->item_count].replaces_tessellation = false;
  frame->items[frame->item_count++].renderable = *renderable;
  return true;
}

static LepidaCameraState scene_camera(const LepidaFrame *frame, const LepidaScene *scene) {
  LepidaBox box = LEPIDA_EMPTY_BOX;
  for (size_t i = 0; i < frame->item_count; i++) {
    box = lepida_box_union(box, lepida_renderable_framing_box(&frame->items[i].renderable));
  }
  return lepida_scene_camera_or_framing(scene, box,
                                        (float)frame->setup.width / (float)frame->setup.height);
}

static bool is_flat(const LepidaRenderable *renderable) {
  const vec3s sides = glms_vec3_sub(renderable->mesh->bounds.max, renderable->mesh->bounds.min);
  return !renderable->swarm && !lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX) &&
         glms_vec3_min(sides) <= 1e-6F * glms_vec3_max(sides);
}

static const LepidaDrawItem *find_floor(const LepidaFrame *frame) {
  const LepidaDrawItem *floor = NULL;
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    if (item->casts_shadows && is_flat(&item->renderable) &&
        (!floor ||
         lepida_box_radius(item->renderable.box) > lepida_box_radius(floor->renderable.box))) {
      floor = item;
    }
  }
  return floor;
}

// Each cascade reaches three times as far as the one before. Without a shadow distance, the last is
// unbounded, and the others divide the distance to the farthest caster.
static float cascade_distance(LepidaCascade cascade, const LepidaCameraState *camera,
                              LepidaBox casters) {
  float distance = cascade.distance;
  if (distance == INFINITY && cascade.farther > 0) {
    const LepidaBox in_camera_space = lepida_box_transformed(casters, glms_mat4_inv(camera->pose));
    distance = fminf(fmaxf(-in_camera_space.min.z, camera->near), camera->far);
  }
  return distance * powf(3, (float)-cascade.farther);
}

// A map applies from the end of the previous cascade to `far` from the camera.
static void fit_shadow(LepidaFrame *frame, int map, const LepidaShadowBounds *bounds) {
  LepidaLighting *lighting = &frame->lighting;
  const LepidaCascade cascade = lighting->shadows[map];
  const vec4s to_light =
      lepida_jitter_sun(jitter_of(frame), lighting->uniforms.suns[cascade.sun].to_light);
  const float far = cascade_distance(cascade, &frame->camera, bounds->casters);
  LepidaView camera = frame->views[0];
  camera.planes[LEPIDA_FAR_PLANE].w -= fmaxf(frame->camera.far - far, 0);
  LepidaView *view = &frame->views[frame->view_count++];
  *view = lepida_shadow_fit(bounds, &camera, to_light, cascade.size,
                            &lighting->uniforms.shadows[map].max_penumbra);

  const float scale = 0.5F * (float)cascade.size / (float)lighting->max_shadow_size;
  const vec3s half = {{scale, scale, 0.5F}};
  const mat4s clip_to_texture = lepida_transform(half, glms_vec3_zero(), half);
  const bool is_first = map == 0 || lighting->shadows[map - 1].farther == 0;
  ShadowUniforms *uniforms = &lighting->uniforms.shadows[map];
  uniforms->world_to_map = glms_mat4_mul(clip_to_texture, view->view_projection);
  uniforms->to_light = to_light;
  uniforms->texel_size = 1 / view->pixels;
  uniforms->sun = (float)cascade.sun;
  uniforms->near = is_first ? 1e-18F : uniforms[-1].far;
  uniforms->far = fminf(far, 1e18F);
}

static void fit_shadows(LepidaFrame *frame) {
  const LepidaDrawItem *floor = find_floor(frame);
  LepidaShadowBounds bounds = {LEPIDA_EMPTY_BOX, LEPIDA_EMPTY_BOX, LEPIDA_EMPTY_BOX};
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    const LepidaBox box = item->renderable.box;
    const bool receives = lepida_record_flag(item->renderable.node, LEPIDA_OBJECT_RECEIVE_SHADOWS);
    if (item == floor) {
      bounds.floor = box;
      bounds.floor_receives = receives;
    } else {
      bounds.casters = item->casts_shadows ? lepida_box_union(bounds.casters, box) : bounds.casters;
      bounds.receivers = receives ? lepida_box_union(bounds.receivers, box) : bounds.receivers;
    }
  }
  for (int map = 0; map < frame->lighting.shadow_count; map++) {
    fit_shadow(frame, map, &bounds);
  }
}

// Splats have fewer bits of depth than a float, so their range is fitted to the swarms.
static void fit_splat_depths(LepidaFrame *frame) {
  const LepidaCameraState *camera = &frame->camera;
  const mat4s to_camera = glms_mat4_inv(camera->pose);
  LepidaBox swarms = LEPIDA_EMPTY_BOX;
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaRenderable *renderable = &frame->items[i].renderable;
    if (frame->items[i].allows_path[LEPIDA_PATH_SPLATS]) {
      swarms = lepida_box_union(swarms, lepida_box_transformed(renderable->box, to_camera));
    }
  }
  const float nearest = 0.999F * fmaxf(-swarms.max.z, camera->near);
  const float octaves = log2f(fminf(-swarms.min.z, camera->far) / nearest);
  // An octave has 2^23 floats, and part of one has up to twice its share.
  const float floats = 0x1p23F * fminf(2 * octaves, octaves + 1);
  frame->lighting.uniforms.splat_nearest = camera->ortho_height > 0 ? nearest : 1 / nearest;
  frame->lighting.uniforms.splat_depth_shift =
      fmaxf(ceilf(log2f(floats)) - LEPIDA_SPLAT_DEPTH_BITS, 0);
}

bool lepida_frame_gather(LepidaFrame *frame, const LepidaScene *scene, LepidaError *error) {
  frame->item_count = 0;
  return lepida_renderables_visit(scene, frame->setup.workers, add_item, frame, error);
}

bool lepida_frame_plan(LepidaFrame *frame, const LepidaScene *scene,
                       const LepidaCameraState *camera, LepidaError *error) {
  bool ok =
      lepida_frame_set_camera(frame, scene, camera ? *camera : scene_camera(frame, scene), error);
  for (size_t i = 0; ok && i < frame->item_count; i++) {
    ok = lepida_draw_item_plan(&frame->items[i], frame, error);
  }
  if (!ok) {
    return false;
  }
  fit_shadows(frame);
  fit_splat_depths(frame);
  return lepida_cull(frame, error) && lepida_sort(frame, error) &&
         lepida_sprite_layers_plan(frame, error);
}

void lepida_frame_free(LepidaFrame *frame) {
  lepida_free(frame->items);
  lepida_free(frame->blocks);
  lepida_sort_free(frame);
  lepida_sprite_layers_free(&frame->sprites);
}
