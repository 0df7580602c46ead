// Depth of field, by layers: Kraus and Strengert, "Depth-of-Field Rendering by Pyramidal Image
// Processing", 2007, with the scatter-as-gather discs of Jimenez, "Next Generation Post Processing
// in Call of Duty: Advanced Warfare", 2014.
//
// Light is sorted by the radius of its circle of confusion into layers, on each side of the focus.
// A layer is blurred at a resolution at which its discs are a few texels wide, so that any size of
// blur costs about the same. The layers are then combined in order of depth. A foreground seldom
// covers much of the image, so its layers are drawn only in the cells that it reaches.
#include "render/passes/pass.h"

enum { TILE = 8 };  // as in post/dof_layer
enum { CELL = 64 }; // as in post/dof_foreground
enum { FILL_LEVELS = 7 };
enum { FILL_PULL = 2, FILL_PUSH };          // variants of post/dof_fill
enum { FROM_PIXELS = 8, MAKES_LAYER = 16 }; // in the variants of post/dof_reduce
enum { WITHIN, REACHING, ANYWHERE };        // variants of post/dof_foreground
typedef enum Side { NEAR = -1, FAR = 1 } Side;

static const struct {
  int texel;    // in pixels
  float radius; // the largest, in pixels
} LAYERS[] = {{2, 5.5F}, {4, 11}, {4, 22}, {8, 44}, {8, 80}, {16, 160}, {32, 320}, {64, 640}};
enum { LAYER_COUNT = LEPIDA_COUNT(LAYERS) };

// A layer fades into the next over this fraction of the radius, either way.
static const float OVERLAP = 0.03F;
// Averaging into texels and bilinear filtering blur as a disc with this squared radius, in texels.
static const float RESAMPLING = 0.9F;
static const float NO_LEAST = 0.25F, NO_GREATEST = 1e6F;

typedef struct Recorder {
  const LepidaFrame *frame;
  const LepidaTarget *target;
  LepidaScreen *screen;
  LepidaGpuTexture pixels, blended_pixels; // the outputs of post/dof_split
  // The outputs of post/dof_foreground.
  LepidaGpuFramebuffer near_within, near_reaching, near_anywhere;
} Recorder;

// The layers on one side of the focus, before and after they are blurred. Each result includes the
// layers after it.
typedef struct Layers {
  LepidaGpuTexture sources[LAYER_COUNT], results[LAYER_COUNT];
  LepidaGpuTexture beyond_first; // the light of all the other layers, at the second's resolution
} Layers;

static LepidaGpuFramebuffer image(const Recorder *r, int texel, LepidaGpuFormat format) {
  const LepidaFrameSetup *setup = &r->frame->setup;
  return lepida_screen_framebuffer(r->screen, (setup->width + texel - 1) / texel,
                                   (setup->height + texel - 1) / texel, format);
}

static LepidaGpuFramebuffer light_image(const Recorder *r, int texel) {
  return image(r, texel, lepida_screen_light_format(r->frame->setup.is_software));
}

// The cells of an image in which a map shows a radius that a layer, or one after it, has a share
// of.
static LepidaScreenRegion region_of(LepidaGpuFramebuffer map, int layer, int texel) {
  const float least = layer > 0 ? LAYERS[layer - 1].radius : NO_LEAST;
  return (LepidaScreenRegion){map, least * (1 - 2 * OVERLAP), NO_GREATEST,
                              (float)CELL / (float)texel};
}

static LepidaGpuTexture record(const Recorder *r, LepidaScreenDraw draw) {
  lepida_screen_record(r->screen, draw);
  return draw.output.color;
}

static LepidaGpuTexture split(const Recorder *r, bool is_blended) {
  const LepidaDefocus *defocus = &r->frame->defocus;
  const LepidaCameraState *camera = &r->frame->camera;
  const LepidaScreenDraw draw = {
      "post/dof_split.frag", image(r, 1, LEPIDA_GPU_RGBA32F),
      .inputs = {{"opaque_colors", r->target->opaque.color},
                 {"opaque_depths", r->target->opaque.depth},
                 {"blended_colors", r->target->blended.color},
                 {"blended_distances", r->target->blended_distances.color}},
      .uniforms = {{"lens",
                    {{defocus->scale * defocus->inverse_focus, defocus->scale, 1 / camera->near,
                      1 / camera->far}}}},
      .variant = is_blended};
  return record(r, draw);
}

static float kernel_radius(float pixels, int texel) {
  const float radius = pixels / (float)texel;
  return sqrtf(fmaxf(radius * radius - RESAMPLING, 0.25F));
}

// Returns four radii that span those of a layer's discs, in its texels.
static vec4s kernels_of(int layer) {
  const int texel = LAYERS[layer].texel;
  const float low = kernel_radius(layer > 0 ? LAYERS[layer - 1].radius * (1 - OVERLAP) : 0, texel);
  const float high = kernel_radius(LAYERS[layer].radius * (1 + OVERLAP), texel);
  return (vec4s){{low, glm_lerp(low, high, 0.4F), glm_lerp(low, high, 0.75F), high}};
}

// An image that holds light to be sorted into layers.
typedef struct Source {
  LepidaGpuTexture texture;
  int texel;
} Source;

// What post/dof_reduce writes in front of the focus where there is nothing: all of its last field.
static vec4s empty_texel(void) {
  const union {
    uint32_t bits;
    float value;
  } full = {1U << 27 | 4095}; // of a tiny float, as in post/dof_texel
  return (vec4s){{0, 0, 0, full.value}};
}

// Takes the light from `least` to `greatest` to the resolution of a layer.
static Source reduce(const Recorder *r, Side side, Source source, int layer, float least,
                     float greatest, int flags) {
  const int texel = LAYERS[layer].texel;
  const float slope = 1 / (2 * OVERLAP);
  LepidaScreenDraw draw = {
      "post/dof_reduce.frag", image(r, texel, LEPIDA_GPU_RGBA32F),
      .inputs = {{"source", source.texture}, {"blended_source", r->blended_pixels}},
      .uniforms = {{"ramps", {{slope / least, 0.5F - slope, slope / greatest, 0.5F - slope}}},
                   {"kernels", kernels_of(layer)},
                   {"scale", {{1 / (float)texel, (float)side, RESAMPLING}}}},
      .variant = texel / source.texel | (source.texel == 1 ? FROM_PIXELS : 0) | flags};
  if (side == NEAR) {
    draw.region = region_of(r->near_within, layer, texel);
    draw.clears = true;
    draw.clear_color = empty_texel();
  }
  return (Source){record(r, draw), texel};
}

static LepidaGpuTexture gather(const Recorder *r, Side side, const Layers *layers, int index,
                               bool is_last) {
  const int texel = LAYERS[index].texel;
  const float to_previous = is_last ? 0 : (float)texel / (float)LAYERS[index + 1].texel;
  LepidaScreenDraw draw = {
      "post/dof_tiles.frag", image(r, texel * TILE, LEPIDA_GPU_RGBA16F),
      .inputs = {{"layer", layers->sources[index]}},
      .uniforms = {{"kernels", kernels_of(index)}, {"scale", {{to_previous}}}}};
  if (side == NEAR) {
    draw.region = region_of(r->near_reaching, index, texel * TILE);
  }
  const LepidaGpuTexture tiles = record(r, draw);
  draw.shader = "post/dof_gather.frag";
  draw.output = light_image(r, texel);
  draw.region.cell_size *= TILE;
  draw.clears = side == NEAR;
  draw.inputs[1] = (LepidaScreenInput){"tiles", tiles};
  draw.inputs[2] = (LepidaScreenInput){"previous", is_last ? tiles : layers->results[index + 1]};
  draw.variant = side == NEAR;
  return record(r, draw);
}

// The first two layers always exist, as later draws read them.
static Layers blur_side(const Recorder *r, Side side, float largest_radius) {
  int count = 2;
  while (count < LAYER_COUNT && LAYERS[count - 1].radius * (1 - OVERLAP) < largest_radius) {
    count++;
  }
  Layers layers = {0};
  Source rest = {r->pixels, 1};
  for (int i = 0; i < count; i++) {
    float least = i > 0 ? LAYERS[i - 1].radius : NO_LEAST;
    if (i > 0 && LAYERS[i].texel > rest.texel) {
      rest = reduce(r, side, rest, i, least, NO_GREATEST, 0);
      least = NO_LEAST;
      layers.beyond_first = i == 1 ? rest.texture : layers.beyond_first;
    }
    const float greatest = i + 1 < count ? LAYERS[i].radius : NO_GREATEST;
    layers.sources[i] = reduce(r, side, rest, i, least, greatest, MAKES_LAYER).texture;
  }
  for (int i = count; i-- > 0;) {
    layers.results[i] = gather(r, side, &layers, i, i + 1 == count);
  }
  return layers;
}

static LepidaGpuFramebuffer map_foreground(const Recorder *r, int step, Source source, int texel) {
  const LepidaScreenDraw draw = {"post/dof_foreground.frag", image(r, texel, LEPIDA_GPU_RGBA16F),
                                 .inputs = {{"source", source.texture}},
                                 .uniforms = {{"scale", {{(float)texel / (float)source.texel}}}},
                                 .variant = step};
  record(r, draw);
  return draw.output;
}

static void find_foreground(Recorder *r, const Layers *far) {
  r->near_within = map_foreground(r, WITHIN, (Source){far->beyond_first, LAYERS[1].texel}, CELL);
  const Source cells = {r->near_within.color, CELL};
  const int whole_image = CELL * LEPIDA_MAX(r->near_within.width, r->near_within.height);
  r->near_reaching = map_foreground(r, REACHING, cells, CELL);
  r->near_anywhere = map_foreground(r, ANYWHERE, cells, whole_image);
}

// Draws variant 0 if there is any foreground, and otherwise the cheaper variant 1.
static LepidaGpuTexture record_by_foreground(const Recorder *r, LepidaScreenDraw draw) {
  draw.region = region_of(r->near_anywhere, 0, 1);
  draw.region.cell_size = (float)LEPIDA_MAX(draw.output.width, draw.output.height);
  record(r, draw);
  draw.region.limit = draw.region.least;
  draw.region.least = -NO_GREATEST;
  draw.variant = 1;
  return record(r, draw);
}

static LepidaGpuTexture fill_step(const Recorder *r, int step, int level, LepidaGpuTexture source,
                                  LepidaGpuTexture coarser) {
  return record(r, (LepidaScreenDraw){
                       "post/dof_fill.frag", image(r, LAYERS[1].texel << level, LEPIDA_GPU_RGBA32F),
                       .inputs = {{"source", source}, {"coarser", coarser}}, .variant = step});
}

static LepidaGpuTexture fill(const Recorder *r, const Layers *far, const Layers *near) {
  const LepidaScreenDraw start = {
      "post/dof_fill.frag", image(r, LAYERS[1].texel, LEPIDA_GPU_RGBA32F),
      .inputs = {
          {"source", r->pixels}, {"far", far->results[1]}, {"near_layer", near->sources[1]}}};
  LepidaGpuTexture levels[FILL_LEVELS] = {record_by_foreground(r, start)};
  for (int i = 1; i < FILL_LEVELS; i++) {
    levels[i] = fill_step(r, FILL_PULL, i, levels[i - 1], levels[i - 1]);
  }
  for (int i = FILL_LEVELS - 1; i-- > 0;) {
    levels[i] = fill_step(r, FILL_PUSH, i, levels[i], levels[i + 1]);
  }
  return levels[0];
}

static void record_dof(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrame *frame = context->frame;
  Recorder r = {frame, &context->resources->target, screen};
  r.pixels = split(&r, false);
  r.blended_pixels = frame->blended_count > 0 ? split(&r, true) : r.pixels;
  const LepidaDefocus *defocus = &frame->defocus;
  const float at_infinity = defocus->scale * defocus->inverse_focus;
  const Layers far = blur_side(&r, FAR, at_infinity);
  find_foreground(&r, &far);
  const Layers near = blur_side(&r, NEAR, defocus->scale / frame->camera.near - at_infinity);
  const LepidaGpuTexture hidden = fill(&r, &far, &near);
  const LepidaGpuFramebuffer background = light_image(&r, LAYERS[0].texel);
  record_by_foreground(&r, (LepidaScreenDraw){"post/dof_background.frag", background,
                                              .inputs = {{"far", far.results[0]},
                                                         {"far_layer", far.sources[0]},
                                                         {"near_layer", near.sources[0]},
                                                         {"fill", hidden}}});
  const LepidaScreenDraw draw = {
      "post/dof_composite.frag", light_image(&r, 1),
      .inputs = {{"pixels", r.pixels},
                 {"blended_pixels", r.blended_pixels},
                 {"background", background.color},
                 {"foreground", near.results[0]}},
      .uniforms = {{"scale", {{0.5F / (float)background.width, 0.5F / (float)background.height}}}}};
  screen->light = record_by_foreground(&r, draw);
}

// Blended surfaces write no depth, so they are drawn again to find their distance.
static void draw_distances(LepidaPassContext *context) {
  if (context->frame->blended_count > 0) {
    LepidaFrameUniforms uniforms = context->frame->lighting.uniforms;
    uniforms.draws_distances = 1;
    uniforms.inverse_focus = context->frame->defocus.inverse_focus;
    lepida_gpu_buffer_bind(&context->resources->uniforms, LEPIDA_GPU_UNIFORMS, sizeof uniforms);
    lepida_gpu_buffer_write(&context->resources->uniforms, &uniforms, sizeof uniforms);
    lepida_draw_blended_runs(context, &context->resources->target.blended_distances);
  }
}

static bool has_dof(const LepidaPassContext *context) {
  return lepida_frame_has_dof(context->frame);
}

const LepidaPass lepida_dof_pass = {has_dof, draw_distances, .record = record_dof};
