// The start of every fragment stage of a mesh: texture, effects and alpha test.
#define VARYING in
#include "include/material"
#include "generated/fragment_effects"
#include "mesh/varyings"

uniform ivec3 flipbook; // columns, rows, frames
// A map that is not a choice has one layer, to which GL clamps any other.
uniform sampler2DArray emissive_texture, normal_map, surface_map;

// A fragment after the maps and the hooks.
struct Fragment {
  Surface surface;
  Material material;
  vec3 plain_normal; // without the normal map
};

// A layer's varyings are interpolated at its sample. Multisampling has them at the pixel's centre.
uniform vec2 layer_offset;
#define AT_CENTER(v) (SAMPLE_LAYERS ? v - dFdx(v) * layer_offset.x - dFdy(v) * layer_offset.y : v)
vec2 pixel_uv;

// To GL, a line always faces the front.
bool faces_front() {
  return DRAWS_LINES == 1 ? dot(world_normal, towards_eye(world_position)) >= 0.0 : gl_FrontFacing;
}

// Returns the UV in the sheet, and the mip level. Filtering must not read the next frame, so the
// level's texels are no larger than a frame, and the UV stays half of one inside it.
vec3 frame_uv_and_level(vec2 uv, int number, ivec2 texture_size, float bias) {
  vec2 grid = vec2(flipbook.xy);
  vec2 texels = vec2(texture_size) / grid;
  float footprint = max(length(dFdx(pixel_uv) * texels), length(dFdy(pixel_uv) * texels));
  float last = floor(log2(min(texels.x, texels.y)) + 1e-3);
  // Some texels lie across the edges of a frame of any other size, so those are kept small.
  last -= mod(texels, exp2(last)) == vec2(0.0) ? 0.0 : 2.0;
  float level = max(min(log2(max(footprint, 1e-9)) + bias, last), 0.0);
  vec2 margin = min(0.5 * exp2(ceil(level)) / texels, 0.5);
  vec2 cell = vec2(number % flipbook.x, flipbook.y - 1 - number / flipbook.x);
  return vec3((cell + clamp(uv, margin, 1.0 - margin)) / grid, level);
}

vec4 sample_frame(vec2 uv, float layer, int number, float bias) {
  vec3 at = frame_uv_and_level(uv, number, textureSize(material_texture, 0).xy, bias);
  return textureLod(material_texture, IN_LAYER(at.xy, layer), at.z);
}

vec4 sample_texture(vec2 uv, bool is_back, float bias) {
  float layer = layer_of_side(surface_layer_and_frame.x, is_back);
  int number = int(surface_layer_and_frame.y);
  if (CROSSFADE) {
    return mix(sample_frame(uv, layer, number, bias),
               sample_frame(uv, layer, (number + 1) % flipbook.z, bias),
               fract(surface_layer_and_frame.y));
  }
  return FLIPBOOK ? sample_frame(uv, layer, number, bias)
                  : texture(material_texture, IN_LAYER(uv, layer), bias);
}

vec4 sample_map_frame(sampler2DArray map, int number) {
  vec3 at = frame_uv_and_level(pixel_uv, number, textureSize(map, 0).xy, 0.0);
  return textureLod(map, vec3(at.xy, surface_layer_and_frame.x), at.z);
}

vec4 sample_map(sampler2DArray map) {
  int number = int(surface_layer_and_frame.y);
  if (CROSSFADE) {
    return mix(sample_map_frame(map, number), sample_map_frame(map, (number + 1) % flipbook.z),
               fract(surface_layer_and_frame.y));
  }
  return FLIPBOOK ? sample_map_frame(map, number)
                  : texture(map, vec3(pixel_uv, surface_layer_and_frame.x));
}

vec3 emitted_light() {
  vec3 texel = EMISSIVE_TEXTURE ? sample_map(emissive_texture).rgb : vec3(1.0);
  return EMISSIVE ? material_emissive * texel : vec3(0.0);
}

// The tangents come from derivatives, so they follow any deformation.
vec3 apply_normal_map(vec3 normal, vec3 texel) {
  vec3 position = LIT_AT_REST ? rest_position : world_position;
  vec3 right = dFdx(position), up = dFdy(position);
  vec2 uv_right = dFdx(pixel_uv), uv_up = dFdy(pixel_uv);
  float area = uv_right.x * uv_up.y - uv_right.y * uv_up.x;
  float scale = sign(area) * inversesqrt(max(abs(area), 1e-30));
  return mapped_normal(normal, (right * uv_up.y - up * uv_right.y) * scale,
                       (up * uv_right.x - right * uv_up.x) * scale, texel);
}

// Tokuyoshi and Kaplanyan, "Improved Geometric Specular Antialiasing", 2019.
float variance_in_pixel(vec3 normal) {
  vec3 right = dFdx(normal), up = dFdy(normal);
  return min(0.3 * (dot(right, right) + dot(up, up)), 0.18);
}

// Returns the mask of the samples that pass the alpha test. This anti-aliases a cutout without
// shading each sample. A hook runs only at the pixel's centre, so its alpha is extrapolated.
int cutout_coverage(float alpha) {
  vec2 slope = HAS_DISCARDED_EARLY ? vec2(0.0) : vec2(dFdx(alpha), dFdy(alpha));
  mat2 uv_per_pixel = FRAGMENT_HOOKS ? mat2(0.0) : mat2(dFdx(pixel_uv), dFdy(pixel_uv));
  int mask = 0;
  for (int i = 0; i < (SAMPLE_LAYERS ? 1 : SAMPLES); i++) {
    vec2 offset = SAMPLE_LAYERS ? layer_offset : frame.sample_offsets[i].xy;
    vec2 uv = pixel_uv + uv_per_pixel * offset;
    float sampled = TEXTURED && !FRAGMENT_HOOKS
                        ? sample_texture(uv, false, SAMPLE_LOD_BIAS).a * surface_tint.a
                        : alpha + dot(slope, offset);
    sampled = is_body() ? alpha : sampled;
    mask |= sampled < cutoff ? 0 : 1 << i;
  }
  return mask;
}

// A butterfly's wing ends at the outline of its picture, and would cut off what a coarse mip level
// spreads beyond that. Its shadow would be too faint, so it reads at least 32 texels across.
float shadow_lod_bias() {
  float footprint = max(length(dFdx(pixel_uv)), length(dFdy(pixel_uv)));
  return surface_part == PART_WHOLE ? 0.0 : -log2(max(32.0 * footprint, 1.0));
}

// All that needs derivatives comes before the hooks, which may discard.
Fragment evaluate_fragment() {
  pixel_uv = AT_CENTER(surface_uv);
  bool is_back = (BACK_TEXTURE || PBR) && TRAIL_POINTS == 0 && !faces_front();
  float bias = BUTTERFLY && LISTED ? shadow_lod_bias() : 0.0; // only a shadow map has lists
  vec4 texel = TEXTURED ? sample_texture(pixel_uv, is_back, bias) : vec4(1.0);
  vec3 far_texel =
      TEXTURED && TWO_LAYERS ? sample_texture(pixel_uv, !is_back, 0.0).rgb : texel.rgb;
  mesh_part = surface_part;
  texel = is_body() ? vec4(1.0) : texel;
  far_texel = is_body() ? vec3(1.0) : far_texel;
  vec4 factors = SURFACE_MAP ? sample_map(surface_map) : vec4(1.0);
  Material material = material_of(factors, factors.z, is_back);
  vec3 plain_normal = normalize_or_zero(AT_CENTER(world_normal)), normal = plain_normal;
  float variance = PBR ? variance_in_pixel(normal) : 0.0;
  if (NORMAL_MAP) {
    vec4 bump = sample_map(normal_map);
    vec3 mapped = apply_normal_map(normal, bump.xyz);
    normal = is_body() ? normal : mapped;
    variance += is_body() ? 0.0 : bump.a * bump.a * normal_scale * normal_scale;
  }
  bool flips = FLIP_BACKS && !faces_front();
  surface_before_hooks.view = normalize_or_zero(towards_eye(world_position));
  surface_before_hooks.roughness = material.roughness;
  surface_before_hooks.metallic = material.metallic;
  surface_before_hooks.emission = emitted_light();
  Surface s = Surface(texel * AT_CENTER(surface_tint), pixel_uv, flips ? -normal : normal,
                      AT_CENTER(world_position));
  if (FRAGMENT_HOOKS) {
    load_inputs(surface_instance);
    shade_all(s);
    s.normal = normalize_or_zero(s.normal);
  }
  material.base = s.color.rgb;
  // The far side is tinted as the near one was.
  material.far_base = s.color.rgb * (far_texel + 1e-3) / (texel.rgb + 1e-3);
  material.roughness = widen_roughness(max(s.roughness, 0.0), variance);
  material.metallic = material.metal_area = clamp(s.metallic, 0.0, 1.0);
  // Drivers give up early depth testing for a shader that so much as mentions either of these.
#if CUTOUT && SAMPLES > 1 && HAS_MULTISAMPLE_TEXTURES
  gl_SampleMask[0] = cutout_coverage(s.color.a);
#elif CUTOUT
  if (SAMPLE_LAYERS ? cutout_coverage(s.color.a) == 0 : s.color.a < cutoff) {
    discard;
  }
#endif
#if DRAWS_LINES
  if (!TWO_SIDED && TRAIL_POINTS == 0 && !faces_front()) {
    discard;
  }
#endif
  discard_if_asked();
  return Fragment(s, material, plain_normal);
}
