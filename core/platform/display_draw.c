// Draws with a display, under its options and the conventions of its host.
#include "base/interrupt.h"
#include "nodes/camera_matrices.h"
#include "platform/display.h"

static LepidaRenderOptions render_options(const LepidaRecord *options) {
  return (LepidaRenderOptions){
      .triangle_budget = lepida_record_has(options, LEPIDA_DISPLAY_TRIANGLE_BUDGET)
                             ? lepida_record_number(options, LEPIDA_DISPLAY_TRIANGLE_BUDGET, 0)
                             : INFINITY,
      .compute = lepida_record_flag(options, LEPIDA_DISPLAY_COMPUTE),
      .rasterizer = (LepidaRasterizer)lepida_record_integer(options, LEPIDA_DISPLAY_RASTERIZER),
      .transparent = lepida_record_flag(options, LEPIDA_DISPLAY_TRANSPARENT) ||
                     (lepida_display_is_embedded((const LepidaDisplay *)options) &&
                      !lepida_record_flag(options, LEPIDA_DISPLAY_BACKGROUND)),
      .wireframe = lepida_record_flag(options, LEPIDA_DISPLAY_WIREFRAME),
      .lod_colors = lepida_record_flag(options, LEPIDA_DISPLAY_LEVEL_COLORS),
  };
}

// A display with its own context has GL's defaults.
static bool read_clipping(const LepidaDisplay *display, LepidaHostClipping *clipping,
                          LepidaError *error) {
  if (display->host && !lepida_display_check_host(display, error)) {
    return false;
  }
  *clipping = display->host ? lepida_host_clipping(display->host)
                            : (LepidaHostClipping){.depth_range = {0, 1}};
  return true;
}

// Returns whether clip depths fall with distance, given that the depth buffer's do or do not.
static bool is_clip_reversed(const LepidaHostClipping *clipping, bool is_buffer_reversed) {
  return is_buffer_reversed != (clipping->depth_range[0] > clipping->depth_range[1]);
}

bool lepida_display_camera(const LepidaDisplay *display, mat4s view, mat4s projection,
                           LepidaCameraState *camera, LepidaError *error) {
  LepidaHostClipping clipping;
  if (!read_clipping(display, &clipping, error)) {
    return false;
  }
  const int order = lepida_record_integer(&display->record, LEPIDA_DISPLAY_DEPTH_ORDER);
  const int range = lepida_record_integer(&display->record, LEPIDA_DISPLAY_CLIP_DEPTH);
  const LepidaClipConventions conventions = {
      range == LEPIDA_CONVENTION_AUTO ? clipping.is_zero_to_one
                                      : range == LEPIDA_CONVENTION_ZERO_TO_ONE,
      is_clip_reversed(&clipping, order == LEPIDA_CONVENTION_AUTO
                                      ? clipping.keeps_greater
                                      : order == LEPIDA_CONVENTION_REVERSED),
      // The depth test may be left over from a host's last draw.
      .is_guess = order == LEPIDA_CONVENTION_AUTO && !clipping.is_zero_to_one &&
                  range != LEPIDA_CONVENTION_ZERO_TO_ONE};
  return lepida_camera_from_matrices(view, projection, conventions, camera, error);
}

// A camera node has the depths of glFrustum or glOrtho, unless `depth_order` says otherwise.
static LepidaCameraMapping mapping_of(const LepidaDisplay *display, const LepidaCameraState *camera,
                                      const LepidaHostClipping *clipping) {
  const int order = lepida_record_integer(&display->record, LEPIDA_DISPLAY_DEPTH_ORDER);
  const bool is_reversed = order != LEPIDA_CONVENTION_AUTO &&
                           is_clip_reversed(clipping, order == LEPIDA_CONVENTION_REVERSED);
  return camera && camera->aspect > 0
             ? camera->mapping
             : (LepidaCameraMapping){.near_depth = is_reversed, .far_depth = !is_reversed};
}

static bool describe_host(const LepidaDisplay *display, const LepidaHostClipping *clipping,
                          LepidaCameraMapping mapping, LepidaHostFramebuffer *host,
                          LepidaError *error) {
  if (!lepida_host_framebuffer(display->host, host, error)) {
    return false;
  }
  if (!lepida_record_flag(&display->record, LEPIDA_DISPLAY_DEPTH_TEST)) {
    host->depth = LEPIDA_GPU_NO_FORMAT;
  }
  const int encoding = lepida_record_integer(&display->record, LEPIDA_DISPLAY_ENCODING);
  if (encoding != LEPIDA_CONVENTION_AUTO) {
    host->is_linear = encoding == LEPIDA_CONVENTION_LINEAR;
    host->is_fixed = true;
  }
  const float *range = clipping->depth_range;
  host->near_depth = glm_lerp(range[0], range[1], mapping.near_depth);
  host->far_depth = glm_lerp(range[0], range[1], mapping.far_depth);
  return !host->depth || host->near_depth != host->far_depth ||
         lepida_fail(error, "the host's glDepthRange is empty; set depth_test = false");
}

bool lepida_display_draw(LepidaDisplay *display, LepidaScene *scene,
                         const LepidaCameraState *camera, LepidaWorkers *workers,
                         LepidaError *error) {
  LepidaHostClipping clipping;
  if (!read_clipping(display, &clipping, error) || !lepida_display_make_current(display, error)) {
    return false;
  }
  lepida_scene_set_last_view(scene, camera);
  const LepidaCameraMapping mapping = mapping_of(display, camera, &clipping);
  LepidaRenderOptions options = render_options(&display->record);
  options.flips_x = mapping.flips_x;
  options.flips_y = mapping.flips_y ^ clipping.is_top_down ^
                    lepida_record_flag(&display->record, LEPIDA_DISPLAY_FLIP_Y);
  const int accumulated = lepida_record_integer(&display->record, LEPIDA_DISPLAY_ACCUMULATE);
  const bool is_subframe = display->subframes > 0;
  options.jitters = accumulated > 1;
  options.subframes = is_subframe ? display->subframes : accumulated;
  LepidaHostFramebuffer host;
  bool ok = !display->host || describe_host(display, &clipping, mapping, &host, error);
  for (int i = 0; ok && i < (is_subframe ? 1 : accumulated); i++) {
    options.subframe = is_subframe ? display->subframe : i;
    ok = (i == 0 || lepida_interrupt_check(error)) &&
         lepida_renderer_draw(display->renderer, options, scene, camera,
                              display->host ? &host : NULL, workers, error);
  }
  lepida_display_store_format(display, lepida_renderer_format(display->renderer));
  lepida_display_restore_context(display);
  return ok;
}
