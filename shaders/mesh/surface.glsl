// The start of every fragment stage of a mesh: texture, effects and alpha test.
#define VARYING in
#include "include/material"
#include "generated/fragment_effects"
#include "mesh/varyings"

uniform ivec3 flipbook; // columns, rows, frames

// Returns the UV in the sheet, and the mip level. Filtering must not read the next frame, so the
// level's texels are no larger than a frame, and the UV stays half of one inside it.
vec3 frame_uv_and_level(vec2 uv, int number, ivec2 texture_size, float bias) {
  vec2 grid = vec2(flipbook.xy);
  vec2 texels = vec2(texture_size) / grid;
  float footprint = max(length(dFdx(surface_uv) * texels), length(dFdy(surface_uv) * texels));
  float last = floor(log2(min(texels.x, texels.y)) + 1e-3);
  // Some texels lie across the edges of a frame of any other size, so those are kept small.
  last -= mod(texels, exp2(last)) == vec2(0.0) ? 0.0 : 2.0;
  float level = max(min(log2(max(footprint, 1e-9)) + bias, last), 0.0);
  vec2 margin = min(0.5 * exp2(ceil(level)) / texels, 0.5);
  vec2 cell = vec2(number % flipbook.x, flipbook.y - 1 - number / flipbook.x);
  return vec3((cell + clamp(uv, margin, 1.0 - margin)) / grid, level);
}

vec4 sample_frame(vec2 uv, int number, float bias) {
  vec3 at = frame_uv_and_level(uv, number, textureSize(material_texture, 0).xy, bias);
  return textureLod(material_texture, IN_LAYER(at.xy, surface_layer_and_frame.x), at.z);
}

vec4 sample_texture(vec2 uv, float bias) {
  int number = int(surface_layer_and_frame.y);
  if (CROSSFADE) {
    return mix(sample_frame(uv, number, bias), sample_frame(uv, (number + 1) % flipbook.z, bias),
               fract(surface_layer_and_frame.y));
  }
  return FLIPBOOK ? sample_frame(uv, number, bias)
                  : texture(material_texture, IN_LAYER(uv, surface_layer_and_frame.x), bias);
}

#if EMISSIVE_TEXTURE
uniform sampler2D emissive_texture;

vec3 emissive_frame(int number) {
  if (FLIPBOOK) {
    vec3 at = frame_uv_and_level(surface_uv, number, textureSize(emissive_texture, 0), 0.0);
    return textureLod(emissive_texture, at.xy, at.z).rgb;
  }
  return texture(emissive_texture, surface_uv).rgb;
}
#endif

// Call it before `evaluate_surface`, whose discard leaves a texture's derivatives undefined.
vec3 emitted_light() {
#if EMISSIVE_TEXTURE
  int number = int(surface_layer_and_frame.y);
  vec3 texel = emissive_frame(number);
  if (CROSSFADE) {
    texel = mix(texel, emissive_frame((number + 1) % flipbook.z), fract(surface_layer_and_frame.y));
  }
  return material_emissive * texel;
#else
  return EMISSIVE ? material_emissive : vec3(0.0);
#endif
}

// Returns the mask of the samples that pass the alpha test. This anti-aliases a cutout without
// shading each sample. A hook runs only at the pixel's centre, so its alpha is extrapolated.
int cutout_coverage(float alpha) {
  vec2 slope = HAS_DISCARDED_EARLY ? vec2(0.0) : vec2(dFdx(alpha), dFdy(alpha));
  mat2 uv_per_pixel = FRAGMENT_HOOKS ? mat2(0.0) : mat2(dFdx(surface_uv), dFdy(surface_uv));
  int mask = 0;
  for (int i = 0; i < SAMPLES; i++) {
    vec2 offset = frame.sample_offsets[i].xy;
    vec2 uv = surface_uv + uv_per_pixel * offset;
    float sampled = TEXTURED && !FRAGMENT_HOOKS
                        ? sample_texture(uv, SAMPLE_LOD_BIAS).a * surface_tint.a
                        : alpha + dot(slope, offset);
    sampled = is_body() ? alpha : sampled;
    mask |= sampled < cutoff ? 0 : 1 << i;
  }
  return mask;
}

Surface evaluate_surface() {
  vec4 texel = TEXTURED ? sample_texture(surface_uv, 0.0) : vec4(1.0);
  mesh_part = surface_part;
  texel = is_body() ? vec4(1.0) : texel;
  vec3 normal = normalize_or_zero(world_normal);
  bool flips = FLIP_BACKS && !gl_FrontFacing;
  Surface s = Surface(texel * surface_tint, surface_uv, flips ? -normal : normal, world_position);
  if (FRAGMENT_HOOKS) {
    load_inputs(surface_instance);
    shade_all(s);
    s.normal = normalize_or_zero(s.normal);
  }
  // Drivers give up early depth testing for a shader that so much as mentions either of these.
#if CUTOUT && SAMPLES > 1
  gl_SampleMask[0] = cutout_coverage(s.color.a);
#elif CUTOUT
  if (s.color.a < cutoff) {
    discard;
  }
#endif
  discard_if_asked();
  return s;
}
