// Bloom without a threshold, after Jorge Jimenez, "Next Generation Post Processing in Call of Duty:
// Advanced Warfare", 2014. The light is halved in size again and again, and the levels are summed
// on the way back up. Both filters are B-splines, so each level blurs like a Gaussian wherever a
// bright pixel lies on its grid.
#include "render/passes/pass.h"

// The glow is a sum of Gaussians, each twice as wide as the last and with less of the light.
enum { GAUSSIANS = 6, MAX_LEVELS = 16 };
static const float NARROWEST = 1.0F / 200; // its standard deviation, in image heights
static const float FALLOFF = 0.75F;

// The standard deviation of a level's blur, in its own texels.
static const float LEVEL_BLUR = 0.91F;

// Shares each Gaussian between the two levels nearest to it in width, so that the glow does not
// depend on the resolution. Level 0 is the image itself. Returns the last level that has a weight.
static int weigh_levels(int height, float weights[MAX_LEVELS]) {
  float share = (1 - FALLOFF) / (1 - powf(FALLOFF, GAUSSIANS));
  int level = 0;
  for (int i = 0; i < GAUSSIANS; i++) {
    const float exact =
        glm_clamp(log2f(NARROWEST * (float)height / LEVEL_BLUR) + (float)i, 0, MAX_LEVELS - 2);
    level = (int)exact;
    weights[level] += share * (1 - (exact - (float)level));
    weights[level + 1] += share * (exact - (float)level);
    share *= FALLOFF;
  }
  return level + 1;
}

static vec4s size_of(LepidaGpuFramebuffer level) {
  const float width = (float)level.width;
  const float height = (float)level.height;
  return (vec4s){{width, height, 1 / width, 1 / height}};
}

static LepidaGpuFramebuffer downsample(LepidaScreen *screen, LepidaGpuFramebuffer finer,
                                       LepidaGpuFormat format, bool is_first) {
  const LepidaGpuFramebuffer output =
      lepida_screen_framebuffer(screen, (finer.width + 1) / 2, (finer.height + 1) / 2, format);
  lepida_screen_record(screen, (LepidaScreenDraw){"post/bloom_down.frag", output,
                                                  .inputs = {{"finer", finer.color}},
                                                  .uniforms = {{"source_size", size_of(finer)}},
                                                  .variant = is_first});
  return output;
}

static LepidaGpuFramebuffer upsample(LepidaScreen *screen, LepidaGpuFramebuffer level,
                                     LepidaGpuFramebuffer coarser, LepidaGpuFormat format,
                                     vec4s weights) {
  const LepidaGpuFramebuffer output =
      lepida_screen_framebuffer(screen, level.width, level.height, format);
  lepida_screen_record(
      screen,
      (LepidaScreenDraw){"post/bloom_up.frag", output,
                         .inputs = {{"level", level.color}, {"coarser", coarser.color}},
                         .uniforms = {{"source_size", size_of(coarser)}, {"weights", weights}}});
  return output;
}

static bool has_bloom(const LepidaPassContext *context) {
  return context->frame->post.bloom > 0 && lepida_frame_is_last_subframe(context->frame);
}

static void record(const LepidaPassContext *context, LepidaScreen *screen) {
  const LepidaFrameSetup *setup = &context->frame->setup;
  const LepidaGpuFormat format = lepida_screen_light_format(setup->is_software);
  float weights[MAX_LEVELS] = {0};
  const int last = weigh_levels(setup->height, weights);
  LepidaGpuFramebuffer levels[MAX_LEVELS] = {
      {.width = setup->width, .height = setup->height, .color = screen->light}};
  for (int i = 1; i <= last; i++) {
    levels[i] = downsample(screen, levels[i - 1], format, i == 1);
  }
  LepidaGpuFramebuffer sum = levels[last];
  for (int i = last; i >= 1; i--) {
    sum = upsample(screen, levels[i], sum, format, (vec4s){{weights[i], i < last}});
  }
  screen->bloom = sum.color;
}

const LepidaPass lepida_bloom_pass = {has_bloom, .record = record};
