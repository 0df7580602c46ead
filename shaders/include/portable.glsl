// What is read differently where the API lacks something. The macros that start with HAS_ are
// LepidaGpuInfo's: see core/gpu/gpu.h.

// Whether each sample is a layer of the target, which is drawn by itself.
const bool SAMPLE_LAYERS = SAMPLES > 1 && HAS_MULTISAMPLE_TEXTURES == 0;

// SCREEN_SAMPLER is the type of a sampler for what an earlier pass has drawn.
#if SAMPLES <= 1
#define SCREEN_SAMPLER sampler2D
#define fetch_sample(image, texel, i) texelFetch(image, texel, 0)
#elif HAS_MULTISAMPLE_TEXTURES
#define SCREEN_SAMPLER sampler2DMS
#define fetch_sample(image, texel, i) texelFetch(image, texel, i)
#else
#define SCREEN_SAMPLER sampler2DArray
#define fetch_sample(image, texel, i) texelFetch(image, ivec3(texel, i), 0)
#endif

#if HAS_BUFFER_TEXTURES
uniform samplerBuffer instances;

vec4 instance_texel(int index) {
  return texelFetch(instances, index);
}
#else
uniform sampler2D instances;

vec4 instance_texel(int index) {
  return texelFetch(instances, ivec2(index & (TEXEL_ROW - 1), uint(index) / uint(TEXEL_ROW)), 0);
}
#endif
