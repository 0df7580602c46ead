#include "platform/display_api.h"

#include "platform/scene_bounds.h"

const LepidaProperty lepida_timeout_property = {LEPIDA_IS_NUMBER_IN(0, 0, 3600)};
const LepidaProperty lepida_pixel_property = {LEPIDA_IS_OPTIONAL_NUMBER(-LEPIDA_HUGE, LEPIDA_HUGE)};

bool lepida_display_check_window(const LepidaDisplay *display, LepidaError *error) {
  return display->window ||
         lepida_fail(error, "the renderer has no window; make it with window = true");
}

bool lepida_display_finish(LepidaDisplay *display, LepidaError *error) {
  if (!lepida_display_make_current(display, error)) {
    return false;
  }
  lepida_renderer_finish(display->renderer);
  lepida_display_restore_context(display);
  return true;
}

LepidaTexture *lepida_display_read(LepidaDisplay *display, LepidaError *error) {
  LepidaTexture *image = NULL;
  if (lepida_display_is_embedded(display)) {
    lepida_error_set(error, "the picture is in the host's framebuffer");
  } else if (lepida_display_make_current(display, error)) {
    image = lepida_renderer_read(display->renderer, error);
    lepida_display_restore_context(display);
  }
  return image;
}

static const LepidaProperty stats_properties[] = {
    {"wait", LEPIDA_IS_BOOLEAN(true),
     .help = "If false, gives the latest frame that the GPU has finished, or zeros, without "
             "stalling."}};
const LepidaSchema lepida_stats_schema = {LEPIDA_SCHEMA("stats", "options", stats_properties),
                                          .help = "The options of `renderer:stats`."};

bool lepida_display_stats(LepidaDisplay *display, bool waits, LepidaStats *stats,
                          LepidaError *error) {
  if (!lepida_display_make_current(display, error)) {
    return false;
  }
  *stats = lepida_renderer_stats(display->renderer, waits);
  lepida_display_restore_context(display);
  return true;
}

bool lepida_display_driver(LepidaDisplay *display, LepidaGpuInfo *driver, LepidaError *error) {
  if (!lepida_display_make_current(display, error)) {
    return false;
  }
  *driver = lepida_gpu_info();
  lepida_display_restore_context(display);
  return true;
}

enum { TEXTURE, LEFT, TOP, SCALE };
static const LepidaProperty overlay_properties[] = {
    [TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
                 .help = "The image; its alpha is ignored."},
    [LEFT] = {"x", LEPIDA_IS_NUMBER_IN(0, -1e6, 1e6), .flags = LEPIDA_INTEGER,
              .help = "Offset from the window's left edge, in pixels."},
    [TOP] = {"y", LEPIDA_IS_NUMBER_IN(0, -1e6, 1e6), .flags = LEPIDA_INTEGER,
             .help = "Offset from the window's top edge, in pixels."},
    [SCALE] = {"scale", LEPIDA_IS_NUMBER_IN(1, 1, 64), .flags = LEPIDA_INTEGER,
               .help = "Window pixels per texture pixel."},
};
const LepidaSchema lepida_overlay_schema = {
    LEPIDA_SCHEMA("overlay", "options", overlay_properties),
    .help = "An image that `renderer:swap` draws over the frame, in the window only."};

bool lepida_overlay_from_options(const LepidaRecord *options, LepidaOverlay *overlay,
                                 LepidaError *error) {
  *overlay = (LepidaOverlay){
      lepida_record_resource(options, TEXTURE), lepida_record_integer(options, LEFT),
      lepida_record_integer(options, TOP), lepida_record_integer(options, SCALE)};
  return overlay->texture || lepida_fail(error, "an overlay needs a texture");
}

bool lepida_display_present(LepidaDisplay *display, const LepidaOverlay *overlays, size_t count,
                            LepidaError *error) {
  if (!lepida_display_check_window(display, error) ||
      !lepida_display_make_current(display, error)) {
    return false;
  }
  int width;
  int height;
  lepida_window_size(display->window, &width, &height);
  lepida_renderer_present(display->renderer, width, height, overlays, count);
  lepida_window_swap(display->window);
  lepida_display_restore_context(display);
  return true;
}

bool lepida_display_ray(LepidaDisplay *display, LepidaScene *scene, const LepidaCameraState *camera,
                        double x, double y, LepidaWorkers *workers, LepidaRay *ray,
                        LepidaError *error) {
  const double width = lepida_record_integer(&display->record, LEPIDA_DISPLAY_WIDTH);
  const double height = lepida_record_integer(&display->record, LEPIDA_DISPLAY_HEIGHT);
  LepidaSceneBounds bounds = {LEPIDA_EMPTY_BOX, LEPIDA_EMPTY_BOX};
  if (!camera && !lepida_scene_find_camera(scene) &&
      !lepida_scene_bounds(scene, display, workers, &bounds, error)) {
    return false;
  }
  lepida_scene_set_last_view(scene, camera);
  const LepidaCameraState scene_camera =
      lepida_scene_camera_or_framing(scene, bounds.framing, width / height);
  *ray = lepida_camera_ray(camera ? camera : &scene_camera, width / height, 2 * x / width - 1,
                           1 - 2 * y / height);
  return true;
}

bool lepida_capture_prepare(LepidaCapture *capture, LepidaRenderable *renderable,
                            const LepidaScene *scene, const LepidaRecord *node, const uint64_t *id,
                            LepidaWorkers *workers, LepidaError *error) {
  const LepidaNodeEntry *entry = lepida_node_list_entry(&scene->nodes, node, error);
  if (!entry) {
    return false;
  }
  if (!lepida_node_is_drawn(node) || !lepida_record_has(node, LEPIDA_OBJECT_MESH)) {
    return lepida_fail(error, "the node has no mesh");
  }
  const LepidaSwarm *swarm = lepida_as_swarm(node);
  size_t row = 0;
  if ((swarm || id) && !(swarm && id && lepida_columns_find(&swarm->columns, *id, &row))) {
    return lepida_fail(error, "the node has no living particle with that id");
  }
  if (!lepida_renderable_of_row(scene, entry, row, workers, renderable, error)) {
    return false;
  }
  *capture =
      (LepidaCapture){renderable, {.first = row, .count = 1}, renderable->mesh->vertex_count};
  return true;
}

bool lepida_display_capture(LepidaDisplay *display, const LepidaScene *scene,
                            const LepidaCapture *capture, LepidaWorkers *workers,
                            LepidaError *error) {
  if (!lepida_display_make_current(display, error)) {
    return false;
  }
  const bool ok = lepida_renderer_capture(display->renderer, scene, capture, workers, error);
  lepida_display_restore_context(display);
  return ok;
}
