#include "render/renderer.h"

#include "os/clock.h"
#include "render/passes/pass.h"
#include "render/pose_store.h"
#include "render/resources/host_target.h"

// In the order that they run.
static const LepidaPass *const PASSES[] = {
    &lepida_shadow_splat_pass,
    &lepida_shadow_pass,
    &lepida_raster_pass,
    &lepida_shadow_pyramid_pass,
    &lepida_shadow_pyramid_end_pass,
    &lepida_clear_pass,
    &lepida_host_depth_pass,
    &lepida_sky_pass,
    &lepida_raster_image_pass,
    &lepida_splat_pass,
    &lepida_opaque_pass,
    &lepida_late_sky_pass,
    &lepida_occlusion_pass,
    &lepida_sprite_pass,
    &lepida_blend_pass,
    &lepida_raster_resolve_pass,
    &lepida_resolve_pass,
    &lepida_resolve_light_pass,
    &lepida_dof_pass,
    &lepida_accumulate_pass,
    &lepida_bloom_pass,
    &lepida_tone_map_pass,
    &lepida_host_composite_pass,
};
enum { PASS_COUNT = LEPIDA_COUNT(PASSES) };

// The statistics of a frame, some of which the GPU may still be working on.
typedef struct Report {
  LepidaStats stats;  // except for what the queries measure
  int64_t start_time; // of the passes, on the GPU's clock
  bool is_used;
  LepidaGpuQuery last_query;
  struct {
    bool has_run;
    LepidaGpuQuery triangles, end_time;
    uint64_t submitted; // triangles, for want of a query
  } passes[PASS_COUNT];
} Report;

// More than the frames that a driver queues.
enum { REPORT_COUNT = 4 };

struct LepidaRenderer {
  LepidaGpuInfo gpu;
  LepidaCache cache;
  LepidaFrame frame;
  LepidaResources resources;
  LepidaPoseStore poses;
  Report reports[REPORT_COUNT]; // a ring
  int last_report;
  bool flips_x, flips_y; // the image that the target holds
};

LepidaRenderer *lepida_renderer_new(LepidaTargetFormat format, LepidaError *error) {
  LepidaRenderer *renderer = lepida_allocate(1, sizeof *renderer, error);
  if (!renderer || !lepida_renderer_resize(renderer, format, error)) {
    lepida_free(renderer);
    return NULL;
  }
  renderer->gpu = lepida_gpu_info();
  return renderer;
}

void lepida_renderer_free(LepidaRenderer *renderer, bool delete_gpu_objects) {
  if (!renderer) {
    return;
  }
  for (int i = 0; delete_gpu_objects && i < REPORT_COUNT * PASS_COUNT; i++) {
    lepida_gpu_query_delete(renderer->reports[i / PASS_COUNT].passes[i % PASS_COUNT].triangles);
    lepida_gpu_query_delete(renderer->reports[i / PASS_COUNT].passes[i % PASS_COUNT].end_time);
  }
  lepida_resources_free(&renderer->resources, delete_gpu_objects);
  lepida_pose_store_free(&renderer->poses, delete_gpu_objects);
  lepida_cache_free(&renderer->cache, delete_gpu_objects);
  lepida_frame_free(&renderer->frame);
  lepida_free(renderer);
}

bool lepida_renderer_resize(LepidaRenderer *renderer, LepidaTargetFormat format,
                            LepidaError *error) {
  LepidaTarget *target = &renderer->resources.target;
  return memcmp(&format, &target->format, sizeof format) == 0 ||
         lepida_target_resize(target, format, error);
}

LepidaTargetFormat lepida_renderer_format(const LepidaRenderer *renderer) {
  return renderer->resources.target.format;
}

static LepidaFrameSetup frame_setup(LepidaRenderer *renderer, LepidaWorkers *workers) {
  const LepidaTarget *target = &renderer->resources.target;
  return (LepidaFrameSetup){
      .width = target->format.width,
      .height = target->format.height,
      .samples = target->format.samples,
      .sample_offsets = target->sample_offsets,
      .max_instance_texels = renderer->gpu.max_buffer_texels,
      .max_splat_words = renderer->gpu.max_storage_bytes / sizeof(uint32_t),
      .has_tessellation = renderer->gpu.has_tessellation,
      .is_software = renderer->gpu.is_software,
      .is_webgl = renderer->gpu.is_webgl,
      .is_llvmpipe = renderer->gpu.is_llvmpipe,
      .workers = workers,
      .cache = &renderer->cache,
  };
}

static bool is_needed(const LepidaPass *pass, const LepidaPassContext *context) {
  return !pass->is_needed || pass->is_needed(context);
}

typedef struct PreparedPass {
  size_t first_draw, end_draw; // of those that the screen has recorded
} PreparedPass;

static bool prepare_passes(const LepidaPassContext *context, PreparedPass *prepared,
                           LepidaError *error) {
  const LepidaFrame *frame = context->frame;
  const LepidaFeatures features = {
      .LINEAR_LIGHT = frame->lighting.is_linear,
      .LINEAR_OUTPUT = frame->lighting.is_linear && context->host && context->host->is_linear,
      .HDR = lepida_frame_is_hdr(frame),
      .OCCLUSION = lepida_frame_has_occlusion(frame),
      .SAMPLES = frame->setup.samples,
      .BLENDED = frame->blended_count > 0,
  };
  LepidaScreen *screen = &context->resources->screen;
  lepida_screen_begin(screen, frame->setup.cache, features, error);
  bool ok = true;
  for (int i = 0; ok && i < PASS_COUNT; i++) {
    prepared[i].first_draw = screen->draw_count;
    if (PASSES[i]->record && is_needed(PASSES[i], context)) {
      PASSES[i]->record(context, screen);
      ok = !screen->has_failed;
    }
    prepared[i].end_draw = screen->draw_count;
  }
  return ok;
}

static void run_passes(Report *report, LepidaPassContext *context, const PreparedPass *prepared) {
  report->is_used = true;
  report->start_time = lepida_gpu_time();
  for (int i = 0; i < PASS_COUNT; i++) {
    report->passes[i].has_run = is_needed(PASSES[i], context);
    if (!report->passes[i].has_run) {
      continue;
    }
    context->next_recorded = prepared[i].first_draw;
    context->triangles = 0;
    if (PASSES[i]->draws_meshes) {
      lepida_gpu_query_begin(&report->passes[i].triangles);
    }
    if (PASSES[i]->draw) {
      PASSES[i]->draw(context);
    }
    lepida_screen_run(&context->resources->screen, context->next_recorded, prepared[i].end_draw);
    report->passes[i].submitted = context->triangles;
    if (PASSES[i]->draws_meshes) {
      lepida_gpu_query_end();
    }
    lepida_gpu_query_time(&report->passes[i].end_time);
    report->last_query = report->passes[i].end_time;
  }
  report->stats.draw_calls = context->draw_calls;
}

// Shadow maps and automatic framing need bounds, even of what declares no reach.
static bool measure_items(LepidaRenderer *renderer, const LepidaScene *scene,
                          const LepidaCameraState *camera, LepidaError *error) {
  LepidaFrame *frame = &renderer->frame;
  const bool needs_bounds =
      (!camera && !lepida_scene_find_camera(scene)) || lepida_lighting_has_shadows(scene);
  bool ok = true;
  for (size_t i = 0; needs_bounds && ok && i < frame->item_count; i++) {
    ok = lepida_renderer_measure(renderer, scene, &frame->items[i].renderable, frame->setup.workers,
                                 error);
  }
  return ok;
}

// The plan is made again if an item turns out to be too varied for pose tables.
static bool plan_and_pose(LepidaRenderer *renderer, const LepidaScene *scene,
                          const LepidaCameraState *camera, LepidaError *error) {
  bool ok = true;
  for (bool fits = false; ok && !fits;) {
    ok = lepida_frame_plan(&renderer->frame, scene, camera, error) &&
         lepida_pose_store_fill(&renderer->poses, &renderer->resources, &renderer->frame, &fits,
                                error);
  }
  return ok;
}

bool lepida_renderer_draw(LepidaRenderer *renderer, LepidaRenderOptions options,
                          const LepidaScene *scene, const LepidaCameraState *camera,
                          const LepidaHostFramebuffer *host, LepidaWorkers *workers,
                          LepidaError *error) {
  const double start = lepida_monotonic_time();
  const uint64_t earlier_bytes = lepida_gpu_uploaded_bytes();
  lepida_cache_sweep(&renderer->cache);
  if (host && !lepida_target_fit_host(&renderer->resources.target, host, &options, error)) {
    return false;
  }

  LepidaFrame *frame = &renderer->frame;
  frame->setup = frame_setup(renderer, workers);
  frame->setup.options = options;
  frame->setup.has_host = host != NULL;
  frame->setup.has_float_output = host && host->is_float;
  frame->setup.has_host_depth = host && host->depth;
  if (!lepida_frame_gather(frame, scene, error) || !measure_items(renderer, scene, camera, error) ||
      !plan_and_pose(renderer, scene, camera, error)) {
    return false;
  }

  LepidaPassContext context = {frame, &renderer->resources, host};
  PreparedPass prepared[PASS_COUNT] = {0};
  if (!lepida_upload_frame(&renderer->resources, frame, error) ||
      (host && !lepida_target_reserve_host_depths(&renderer->resources.target, host, error)) ||
      !prepare_passes(&context, prepared, error)) {
    return false;
  }
  renderer->last_report = (renderer->last_report + 1) % REPORT_COUNT;
  Report *report = &renderer->reports[renderer->last_report];
  report->stats = (LepidaStats){.cull_time = lepida_monotonic_time() - start};
  lepida_stats_count(&report->stats, frame, renderer->resources.items);

  run_passes(report, &context, prepared);
  renderer->flips_x = options.flips_x;
  renderer->flips_y = options.flips_y;
  report->stats.uploaded_bytes = lepida_gpu_uploaded_bytes() - earlier_bytes;
  report->stats.cpu_time = lepida_monotonic_time() - start;
  return lepida_gpu_check(error);
}

void lepida_renderer_finish(const LepidaRenderer *renderer) {
  // A browser's glFinish does not wait, but reading a pixel does.
  const LepidaTarget *target = &renderer->resources.target;
  const LepidaGpuFramebuffer *image = lepida_target_image(target);
  if (renderer->gpu.is_webgl && image->name && (target->is_resolved || !target->is_hdr)) {
    lepida_gpu_read(&(LepidaGpuFramebuffer){image->name, .width = 1, .height = 1}, (uint8_t[4]){0});
  }
  lepida_gpu_finish();
}

LepidaTexture *lepida_renderer_read(const LepidaRenderer *renderer, LepidaError *error) {
  const LepidaGpuFramebuffer *framebuffer = lepida_target_image(&renderer->resources.target);
  LepidaTexture *image = lepida_texture_new(framebuffer->width, framebuffer->height, error);
  if (image) {
    lepida_gpu_read(framebuffer, image->pixels);
    if (!renderer->flips_y) { // GL's rows run up
      lepida_texture_flip(image);
    }
    if (renderer->flips_x) {
      lepida_texture_mirror(image);
    }
  }
  return image;
}

static LepidaStats read_report(const Report *report) {
  LepidaStats stats = report->stats;
  int64_t time = report->start_time;
  for (int i = 0; i < PASS_COUNT; i++) {
    if (report->passes[i].has_run) {
      const bool is_shadow = PASSES[i]->is_shadow;
      const LepidaGpuQuery query = report->passes[i].triangles;
      const uint64_t triangles =
          query ? (uint64_t)lepida_gpu_query_result(query) : report->passes[i].submitted;
      const int64_t end_time = lepida_gpu_query_result(report->passes[i].end_time);
      stats.triangles += triangles;
      stats.shadow_triangles += is_shadow ? triangles : 0;
      *(is_shadow ? &stats.shadow_time : &stats.color_time) += (double)(end_time - time) * 1e-9;
      time = end_time;
    }
  }
  return stats;
}

LepidaStats lepida_renderer_stats(const LepidaRenderer *renderer, bool waits) {
  for (int age = 0; age < REPORT_COUNT; age++) {
    const Report *report =
        &renderer->reports[(renderer->last_report + REPORT_COUNT - age) % REPORT_COUNT];
    if (waits || (report->is_used && lepida_gpu_query_is_ready(report->last_query))) {
      return read_report(report);
    }
  }
  return (LepidaStats){0};
}

// Overlays are small and change every frame, so they are not cached. One too large for the driver
// is left out.
static void draw_overlay(LepidaOverlay overlay, int window_height) {
  const LepidaTexture *image = overlay.texture;
  const LepidaGpuFramebufferDesc desc = {image->width, image->height, 1, LEPIDA_GPU_RGBA8};
  // The image's rows run down, and the window's run up.
  const LepidaGpuFramebuffer window = {0, overlay.x, window_height - overlay.y,
                                       image->width * overlay.scale,
                                       -image->height * overlay.scale};
  LepidaGpuFramebuffer source;
  if (lepida_gpu_framebuffer_init(&source, desc, &(LepidaError){0})) {
    lepida_gpu_texture_write(source.color, 0, 0, image->width, image->height, image->pixels);
    lepida_gpu_blit(&source, &window, LEPIDA_GPU_COLOR);
    lepida_gpu_framebuffer_delete(&source);
  }
}

void lepida_renderer_present(const LepidaRenderer *renderer, int width, int height,
                             const LepidaOverlay *overlays, size_t count) {
  LepidaGpuFramebuffer image = *lepida_target_image(&renderer->resources.target);
  image.x = renderer->flips_x ? image.width : 0;
  image.y = renderer->flips_y ? image.height : 0;
  image.width -= 2 * image.x;
  image.height -= 2 * image.y;
  lepida_gpu_blit(&image, &(LepidaGpuFramebuffer){.width = width, .height = height},
                  LEPIDA_GPU_COLOR);
  for (size_t i = 0; i < count; i++) {
    draw_overlay(overlays[i], height);
  }
}

bool lepida_renderer_capture(LepidaRenderer *renderer, const LepidaScene *scene,
                             const LepidaCapture *capture, LepidaWorkers *workers,
                             LepidaError *error) {
  return lepida_capture(&renderer->resources, frame_setup(renderer, workers), scene, capture,
                        error);
}

bool lepida_renderer_measure(LepidaRenderer *renderer, const LepidaScene *scene,
                             LepidaRenderable *renderable, LepidaWorkers *workers,
                             LepidaError *error) {
  return renderable->is_bounded || renderable->is_trail ||
         lepida_capture_bounds(&renderer->resources, frame_setup(renderer, workers), scene,
                               renderable, error);
}

bool lepida_renderer_measure_mesh(LepidaRenderer *renderer, LepidaDeformedMesh *mesh,
                                  LepidaWorkers *workers, LepidaError *error) {
  return lepida_capture_radius(&renderer->resources, frame_setup(renderer, workers), mesh, error);
}

bool lepida_renderer_deform(LepidaRenderer *renderer, const LepidaDeformedMesh *mesh, size_t row,
                            LepidaDeformedVertex *vertices, LepidaWorkers *workers,
                            LepidaError *error) {
  return lepida_capture_deformed(&renderer->resources, frame_setup(renderer, workers), mesh, row,
                                 vertices, error);
}
