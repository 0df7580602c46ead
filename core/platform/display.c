#include "platform/display.h"

#include <stdio.h>
#include <stdlib.h>

// Enough for 8K with 8 samples.
enum { MAX_TARGET_SAMPLES = 1 << 28 };

static const char *const contexts[] = {"own", "host", NULL};
static const char *const rasterizers[] = {"auto", "cpu", "compute", NULL};
static const char *const apis[] = {"auto", "gl", "gles", NULL};
static const char *const depth_orders[] = {"auto", "forward", "reversed", NULL};
static const char *const clip_depths[] = {"auto", "negative_one_to_one", "zero_to_one", NULL};
static const char *const encodings[] = {"auto", "srgb", "linear", NULL};

static const LepidaProperty properties[] = {
    [LEPIDA_DISPLAY_WIDTH] = {"width", LEPIDA_IS_NUMBER_IN(1280, 1, LEPIDA_MAX_TEXTURE_SIDE),
                              .flags = LEPIDA_INTEGER,
                              .help = "Width in pixels. It follows the window."},
    [LEPIDA_DISPLAY_HEIGHT] = {"height", LEPIDA_IS_NUMBER_IN(720, 1, LEPIDA_MAX_TEXTURE_SIDE),
                               .flags = LEPIDA_INTEGER,
                               .help = "Height in pixels. It follows the window."},
    [LEPIDA_DISPLAY_SAMPLES] = {"samples", LEPIDA_IS_NUMBER_IN(4, 1, 32), .flags = LEPIDA_INTEGER,
                                .help = "MSAA samples per pixel, changed to the nearest that the "
                                        "driver has; 1 is no anti-aliasing."},
    [LEPIDA_DISPLAY_WINDOW] = {"window", LEPIDA_IS_BOOLEAN(false), .flags = LEPIDA_CONSTRUCTOR_ONLY,
                               .help = "Opens a window. Without one, it is headless."},
    [LEPIDA_DISPLAY_TITLE] = {"title", .kind = LEPIDA_KIND_STRING, .help = "Title of the window."},
    [LEPIDA_DISPLAY_WIREFRAME] = {"wireframe", LEPIDA_IS_BOOLEAN(false),
                                  .help = "Draws only edges, without textures or cutouts."},
    [LEPIDA_DISPLAY_LEVEL_COLORS] = {"level_colors", LEPIDA_IS_BOOLEAN(false),
                                     .help = "Colours each object and particle by its LOD."},
    [LEPIDA_DISPLAY_TRIANGLE_BUDGET] =
        {"triangle_budget", LEPIDA_IS_OPTIONAL_NUMBER(0, 1e15),
         .help =
             "Lowers \"auto\" LODs until a frame has at most this many triangles, if possible."},
    [LEPIDA_DISPLAY_COMPUTE] =
        {"compute", LEPIDA_IS_BOOLEAN(true),
         .help = "Draws small particles as splats, with the `rasterizer`, and not as triangles."},
    [LEPIDA_DISPLAY_TRANSPARENT] =
        {"transparent", LEPIDA_IS_BOOLEAN(false),
         .help = "Omits the background and the sky. The sky still lights the scene."},
    [LEPIDA_DISPLAY_CONTEXT] =
        {"context", LEPIDA_IS_ENUM(contexts), .flags = LEPIDA_CONSTRUCTOR_ONLY,
         .help = "Whether it makes its own GL context or [uses the host's](embedding.md)."},
    [LEPIDA_DISPLAY_DEVICE] =
        {"device", LEPIDA_IS_OPTIONAL_NUMBER(1, LEPIDA_MAX_DEVICES),
         .flags = LEPIDA_INTEGER | LEPIDA_CONSTRUCTOR_ONLY,
         .help = "The GPU of a headless renderer, as an index into `lepida.devices()`."},
    [LEPIDA_DISPLAY_ACCUMULATE] =
        {"accumulate", LEPIDA_IS_NUMBER_IN(1, 1, 1024), .flags = LEPIDA_INTEGER,
         .help = "Sub-frames per draw, for [exact](film.md) depth of field, shadows and edges."},
    [LEPIDA_DISPLAY_RASTERIZER] =
        {"rasterizer", LEPIDA_IS_ENUM(rasterizers),
         .help =
             "What draws small particles. \"auto\" is a GPU's compute shader, or else the CPU."},
    [LEPIDA_DISPLAY_API] = {"api", LEPIDA_IS_ENUM(apis), .flags = LEPIDA_CONSTRUCTOR_ONLY,
                            .help = "OpenGL or [OpenGL ES](rendering.md). \"auto\" is "
                                    "`LEPIDA_API`, or else the first that works."},
    [LEPIDA_DISPLAY_FLIP_Y] =
        {"flip_y", LEPIDA_IS_BOOLEAN(false),
         .help = "Turns the image over, for a framebuffer whose first row is its top."},
    [LEPIDA_DISPLAY_DEPTH_TEST] =
        {"depth_test", LEPIDA_IS_BOOLEAN(true),
         .help = "If false, the host's depth buffer is neither read nor written."},
    [LEPIDA_DISPLAY_DEPTH_ORDER] =
        {"depth_order", LEPIDA_IS_ENUM(depth_orders),
         .help = "Whether nearer is less or greater, where [matrices](embedding.md) do not say."},
    [LEPIDA_DISPLAY_CLIP_DEPTH] =
        {"clip_depth", LEPIDA_IS_ENUM(clip_depths),
         .help = "The range of depth that a projection matrix gives. \"auto\" is GL's."},
    [LEPIDA_DISPLAY_ENCODING] =
        {"encoding", LEPIDA_IS_ENUM(encodings),
         .help = "The colours that the host's shaders write. \"auto\" goes by its framebuffer."},
    [LEPIDA_DISPLAY_BACKGROUND] =
        {"background", LEPIDA_IS_BOOLEAN(false),
         .help = "In a host, also draws the background and the sky, over all that it has drawn."},
};

void lepida_display_restore_context(LepidaDisplay *display) {
  if (display->host) {
    lepida_host_context_end(display->host);
    return;
  }
  if (display->window) {
    lepida_window_make_current(NULL);
  } else if (display->offscreen.context) {
    display->offscreen.set_current(&display->offscreen, false);
  }
  lepida_context_restore(&display->previous);
}

static bool switch_context(LepidaDisplay *display) {
  if (display->host) {
    lepida_host_context_begin(display->host);
    return true;
  }
  return display->window ? lepida_window_make_current(display->window)
                         : display->offscreen.set_current(&display->offscreen, true);
}

// A context of our own takes its objects with it, unless it is WebGL's, which outlives the display.
// A host's keeps them if it is not current.
static void free_renderer(LepidaDisplay *display) {
  const LepidaGpuInfo selected = lepida_gpu_info();
  const bool switches = display->renderer && display->gpu.is_webgl && !display->host &&
                        lepida_context_save(&display->previous, &(LepidaError){0});
  const bool is_current = switches ? switch_context(display)
                                   : display->host && lepida_host_context_is_current(display->host);
  lepida_gpu_select(display->gpu);
  lepida_renderer_free(display->renderer, is_current && lepida_gpu_status() == LEPIDA_GPU_INTACT);
  lepida_gpu_select(selected);
  if (switches) {
    lepida_display_restore_context(display);
  }
}

static void finalize(LepidaRecord *record) {
  LepidaDisplay *display = (LepidaDisplay *)record;
  free_renderer(display);
  lepida_host_context_free(display->host);
  if (display->window) {
    lepida_window_close(display->window);
  } else if (display->offscreen.context) {
    display->offscreen.close(&display->offscreen);
  }
}

static bool check(const LepidaRecord *options, LepidaError *error) {
  const int width = lepida_record_integer(options, LEPIDA_DISPLAY_WIDTH);
  const int height = lepida_record_integer(options, LEPIDA_DISPLAY_HEIGHT);
  const int samples = lepida_record_integer(options, LEPIDA_DISPLAY_SAMPLES);
  if ((int64_t)width * height * samples > MAX_TARGET_SAMPLES) {
    return lepida_fail(error, "width times height times samples is at most %d, not %dx%dx%d",
                       MAX_TARGET_SAMPLES, width, height, samples);
  }
  const bool has_window = lepida_record_flag(options, LEPIDA_DISPLAY_WINDOW);
  const bool is_embedded = lepida_display_is_embedded((const LepidaDisplay *)options);
  if (lepida_record_has(options, LEPIDA_DISPLAY_DEVICE) && (has_window || is_embedded)) {
    return lepida_fail(error, "only a headless renderer takes a device; %s",
                       has_window ? "the window system picks a window's, as DRI_PRIME tells it to"
                                  : "the host has picked its own");
  }
  if (is_embedded && lepida_record_integer(options, LEPIDA_DISPLAY_API) != LEPIDA_GPU_API_AUTO) {
    return lepida_fail(error, "it takes no api in the host's context; the host has picked its own");
  }
  if (is_embedded && lepida_record_integer(options, LEPIDA_DISPLAY_ACCUMULATE) > 1) {
    return lepida_fail(error, "it cannot accumulate in the host's context, whose depth buffer "
                              "has only one point of view");
  }
  return !has_window || !is_embedded ||
         lepida_fail(error, "it cannot have both a window and the host's context");
}

const LepidaSchema lepida_display_schema = {
    LEPIDA_SCHEMA("renderer", "renderer", properties),
    .help = "Draws scenes into an image that can be read back or shown in a window.",
    .extra_size = sizeof(LepidaDisplay) - sizeof(LepidaRecord),
    .check = check,
    .finalize = finalize,
};

// An embedded display takes its size from the host at each draw.
static LepidaTargetFormat requested_format(const LepidaDisplay *display) {
  if (lepida_display_is_embedded(display)) {
    return display->renderer ? lepida_renderer_format(display->renderer)
                             : (LepidaTargetFormat){1, 1, 1};
  }
  return (LepidaTargetFormat){lepida_record_integer(&display->record, LEPIDA_DISPLAY_WIDTH),
                              lepida_record_integer(&display->record, LEPIDA_DISPLAY_HEIGHT),
                              lepida_record_integer(&display->record, LEPIDA_DISPLAY_SAMPLES)};
}

void lepida_display_store_format(LepidaDisplay *display, LepidaTargetFormat format) {
  display->record.values[LEPIDA_DISPLAY_WIDTH] = lepida_value_number(format.width);
  display->record.values[LEPIDA_DISPLAY_HEIGHT] = lepida_value_number(format.height);
  display->record.values[LEPIDA_DISPLAY_SAMPLES] = lepida_value_number(format.samples);
}

static const char *title_of(const LepidaDisplay *display) {
  const char *title = lepida_record_string(&display->record, LEPIDA_DISPLAY_TITLE);
  return title ? title : "Lepida";
}

// A size that was adopted from the window is not one that the script has assigned.
static bool is_size_assigned(const LepidaDisplay *display) {
  const LepidaTargetFormat format = requested_format(display);
  return display->applied_revision != display->record.revision &&
         (format.width != display->window_width || format.height != display->window_height);
}

static bool apply_options(LepidaDisplay *display, LepidaError *error) {
  if (!display->renderer) {
    lepida_gpu_load(lepida_context_function);
    display->gpu = lepida_gpu_info();
    display->renderer = lepida_renderer_new(requested_format(display), error);
    if (!display->renderer) {
      return false;
    }
    lepida_display_store_format(display, lepida_renderer_format(display->renderer));
  }
  const LepidaTargetFormat format = requested_format(display);
  const bool ok = lepida_renderer_resize(display->renderer, format, error);
  lepida_display_store_format(display, lepida_renderer_format(display->renderer));
  if (ok && display->window && display->applied_revision != display->record.revision) {
    lepida_window_set_title(display->window, title_of(display));
    if (is_size_assigned(display)) {
      lepida_window_resize(display->window, format.width, format.height);
      display->window_width = format.width;
      display->window_height = format.height;
    }
  }
  display->applied_revision = display->record.revision;
  return ok;
}

// A scene holds no GPU objects, so a new renderer is all that a restored context needs.
static bool recover_from_loss(LepidaDisplay *display, LepidaError *error) {
  const LepidaGpuStatus status = lepida_gpu_status();
  if (status == LEPIDA_GPU_RESTORED) {
    lepida_renderer_free(display->renderer, false);
    display->renderer = NULL;
  }
  return status != LEPIDA_GPU_LOST || lepida_fail(error, LEPIDA_GPU_LOST_MESSAGE);
}

bool lepida_display_check_host(const LepidaDisplay *display, LepidaError *error) {
  return lepida_host_context_is_current(display->host) ||
         lepida_fail(error, "the host's GL context that the renderer was made in is not current");
}

bool lepida_display_make_current(LepidaDisplay *display, LepidaError *error) {
  if (!(display->host ? lepida_display_check_host(display, error)
                      : lepida_context_save(&display->previous, error))) {
    return false;
  }
  lepida_gpu_select(display->gpu);
  const bool ok = switch_context(display)
                      ? recover_from_loss(display, error) && apply_options(display, error)
                      : lepida_fail(error, "cannot make the renderer's GL context current");
  if (!ok) {
    lepida_display_restore_context(display);
  }
  return ok;
}

// Replaces "auto" by the API that LEPIDA_API names, if that is set.
static bool read_api_variable(LepidaGpuApi *api, LepidaError *error) {
  const char *value = getenv("LEPIDA_API");
  if (*api != LEPIDA_GPU_API_AUTO || !value || !*value) {
    return true;
  }
  for (int i = 0; apis[i]; i++) {
    if (strcmp(value, apis[i]) == 0) {
      *api = (LepidaGpuApi)i;
      return true;
    }
  }
  return lepida_fail(error, "LEPIDA_API must be auto, gl or gles, not '%s'", value);
}

// Gives 0 if the variable is unset or empty.
static bool read_device_variable(int *number, LepidaError *error) {
  const char *value = getenv("LEPIDA_DEVICE");
  if (!value || !*value) {
    *number = 0;
    return true;
  }
  char *end;
  const long parsed = strtol(value, &end, 10);
  *number = (int)parsed;
  return (!*end && parsed >= 1 && parsed <= LEPIDA_MAX_DEVICES) ||
         lepida_fail(error, "LEPIDA_DEVICE must be a number that `lepida info` lists, not '%s'",
                     value);
}

// Device 0 is the one that LEPIDA_DEVICE gives, or else the system's default.
static bool open_offscreen(LepidaDisplay *display, int device, LepidaGpuApi api,
                           LepidaError *error) {
  const bool reads_variable = device == 0;
  if (reads_variable && !read_device_variable(&device, error)) {
    return false;
  }
  const int found = lepida_offscreen_open(device, api, &display->offscreen, error);
  return found > 0 &&
         (found >= device ||
          lepida_fail_coded(error, LEPIDA_ERROR_NOT_FOUND,
                            "%s is %d, but `lepida info` lists only %d",
                            reads_variable ? "LEPIDA_DEVICE" : "device", device, found));
}

bool lepida_device_name(int device, LepidaDeviceName *name, LepidaError *error) {
  LepidaDisplay display = {0};
  LepidaGpuApi api = LEPIDA_GPU_API_AUTO;
  if (!read_api_variable(&api, error) || !lepida_context_save(&display.previous, error)) {
    return false;
  }
  const bool ok = open_offscreen(&display, device, api, error) &&
                  ((switch_context(&display) && lepida_gpu_load(lepida_context_function)) ||
                   lepida_fail(error, "cannot make a GL context current on device %d", device));
  if (ok) {
    snprintf(name->text, sizeof name->text, "%s", lepida_gpu_info().name);
  }
  lepida_display_restore_context(&display);
  if (display.offscreen.context) {
    display.offscreen.close(&display.offscreen);
  }
  return ok;
}

static bool open_own_context(LepidaDisplay *display, LepidaError *error) {
  const LepidaTargetFormat format = requested_format(display);
  LepidaGpuApi api = (LepidaGpuApi)lepida_record_integer(&display->record, LEPIDA_DISPLAY_API);
  if (!read_api_variable(&api, error) || !lepida_context_save(&display->previous, error)) {
    return false;
  }
  bool ok;
  if (lepida_record_flag(&display->record, LEPIDA_DISPLAY_WINDOW)) {
    display->window =
        lepida_window_open(format.width, format.height, title_of(display), api, error);
    display->window_width = format.width;
    display->window_height = format.height;
    ok = display->window != NULL;
  } else {
    const bool has_device = lepida_record_has(&display->record, LEPIDA_DISPLAY_DEVICE);
    ok = open_offscreen(
        display, has_device ? lepida_record_integer(&display->record, LEPIDA_DISPLAY_DEVICE) : 0,
        api, error);
  }
  lepida_display_restore_context(display); // GLFW makes a new window current while it sets it up
  return ok;
}

bool lepida_display_open(LepidaDisplay *display, LepidaError *error) {
  if (lepida_display_is_embedded(display) && !lepida_gpu_load(lepida_context_function)) {
    return lepida_fail(error, "context = \"host\" needs a GL context to be current on this thread");
  }
  display->gpu = lepida_gpu_info();
  const bool ok = lepida_display_is_embedded(display)
                      ? (display->host = lepida_host_context_new(error)) != NULL
                      : open_own_context(display, error);
  if (!ok || !lepida_display_make_current(display, error)) {
    return false;
  }
  lepida_display_restore_context(display);
  return true;
}

const LepidaWindowEvent *lepida_display_poll(LepidaDisplay *display, double timeout,
                                             size_t *count) {
  const LepidaWindowEvent *events = lepida_window_poll(display->window, timeout, count);
  LepidaTargetFormat format = requested_format(display);
  lepida_window_size(display->window, &format.width, &format.height);
  // A size that the script has assigned is kept until the window has been resized to it.
  if (!is_size_assigned(display) && format.width > 0 && format.height > 0) {
    lepida_display_store_format(display, format);
    display->window_width = format.width;
    display->window_height = format.height;
  }
  return events;
}
