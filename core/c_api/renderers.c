// Drawing, and what can be read of the last frame.
#include "c_api/call.h"
#include "platform/display_api.h"
#include "scene/api/scene_api.h"

// What a call draws with, and draws.
typedef struct Shot {
  LepidaDisplay *display;
  LepidaScene *scene;
  const LepidaCameraState *camera; // `state`, or NULL for the scene's camera
  LepidaCameraState state;
} Shot;

static bool read_view(LepidaCall *call, const LepView *view, Shot *shot) {
  const bool has_matrices = view && (view->view || view->projection);
  shot->camera = has_matrices || (view && view->camera.id) ? &shot->state : NULL;
  if (!shot->camera) {
    return true;
  }
  if (!has_matrices) {
    const LepidaRecord *camera = lepida_call_resource(call, view->camera, "camera");
    if (camera) {
      shot->state = lepida_camera_state(camera, lepida_scene_time(shot->scene));
    }
    return call->ok;
  }
  if (!view->view || !view->projection || view->camera.id) {
    return lepida_call_fail(call, LEP_ERROR_ARGUMENT, "a view has both matrices, or only a camera");
  }
  mat4s matrices[2];
  memcpy(matrices[0].raw, view->view, sizeof matrices[0].raw);
  memcpy(matrices[1].raw, view->projection, sizeof matrices[1].raw);
  const bool ok =
      lepida_display_camera(shot->display, matrices[0], matrices[1], &shot->state, &call->error);
  return lepida_call_check(call, ok, LEP_ERROR_VALUE);
}

static bool prepare(LepidaCall *call, LepHandle renderer, LepHandle scene, const LepView *view,
                    Shot *shot) {
  shot->display = lepida_call_resource(call, renderer, "renderer");
  shot->scene = lepida_call_resource(call, scene, "scene");
  return shot->scene &&
         lepida_scene_sync(shot->scene, call->context->engine.workers, &call->error) &&
         read_view(call, view, shot);
}

LepResult lep_renderer_draw(LepContext *context, LepHandle renderer, LepHandle scene,
                            const LepView *view) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  Shot shot;
  const bool ok = prepare(&call, renderer, scene, view, &shot) &&
                  lepida_display_draw(shot.display, shot.scene, shot.camera,
                                      context->engine.workers, &call.error);
  return lepida_call_end(&call, ok);
}

LepResult lep_renderer_read(LepContext *context, LepHandle renderer, LepHandle *texture) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, texture);
  LepidaDisplay *display = lepida_call_resource(&call, renderer, "renderer");
  const LepidaTexture *image =
      display ? lepida_call_keep(&call, lepida_display_read(display, &call.error)) : NULL;
  return lepida_call_end(&call, lepida_call_give(&call, image, texture));
}

LepResult lep_renderer_ray(LepContext *context, LepHandle renderer, LepHandle scene,
                           const LepView *view, double x, double y, LepRay *ray) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, ray, "the address for the ray");
  lepida_call_constant(&call, lepida_value_number(x), &lepida_pixel_property, "x");
  lepida_call_constant(&call, lepida_value_number(y), &lepida_pixel_property, "y");
  Shot shot;
  LepidaRay found = {0};
  const bool ok = prepare(&call, renderer, scene, view, &shot) &&
                  lepida_display_ray(shot.display, shot.scene, shot.camera, x, y,
                                     context->engine.workers, &found, &call.error);
  if (ray) {
    memcpy(ray->origin, found.origin.raw, sizeof ray->origin);
    memcpy(ray->direction, found.direction.raw, sizeof ray->direction);
  }
  return lepida_call_end(&call, ok);
}

LepResult lep_renderer_stats(LepContext *context, LepHandle renderer, bool wait, LepStats *stats) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_require(&call, stats, "the address for the statistics");
  LepidaDisplay *display = lepida_call_resource(&call, renderer, "renderer");
  LepidaStats last = {0};
  const bool ok = display && lepida_display_stats(display, wait, &last, &call.error);
  if (stats) {
    *stats = (LepStats){last.drawn,    last.culled,      last.triangles, last.draw_calls,
                        last.cpu_time, last.shadow_time, last.color_time};
  }
  return lepida_call_end(&call, ok);
}
