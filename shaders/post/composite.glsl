// Puts the blend target over the opaque one. Colours here have premultiplied alpha.
#include "occlusion/share"

uniform SCREEN_SAMPLER opaque_colors, blended_colors;
uniform sampler2D ambient_visibility;

vec4 opaque_sample(ivec2 texel, int i) {
  vec4 color = fetch_sample(opaque_colors, texel, i);
  return OCCLUSION ? occlude_sample(color, texelFetch(ambient_visibility, texel, 0).r) : color;
}

// Returns a sample in the space that the scene is lit in. `least_alpha` is added to its alpha.
vec4 composite_sample(ivec2 texel, int i, float least_alpha) {
  vec4 color = opaque_sample(texel, i);
  color.rgb = LINEAR_LIGHT && !HDR ? clipped_srgb_to_linear(color.rgb) : color.rgb;
  vec4 over = BLENDED ? fetch_sample(blended_colors, texel, i) : vec4(0.0);
  color = over + vec4(color.rgb, 1.0) * (color.a + least_alpha) * (1.0 - over.a);
  return HDR && BLENDED ? limit_light(color) : color;
}

// Light in excess of the alpha, as over a clear background, needs more alpha to be visible.
vec4 clip_color(vec4 color) {
  color = min(color, 1.0);
  return vec4(color.rgb, max(color.a, max3(color.rgb)));
}

// The alpha to divide a colour by before a curve is applied to it.
float visible_alpha(vec4 color) {
  return max(clip_color(color).a, 1e-9);
}

// Convert from the space that the scene is lit in to linear light, and back.
vec4 to_linear_light(vec4 color) {
  float alpha = visible_alpha(color);
  vec3 linear = min(srgb_to_linear(color.rgb / alpha) * alpha, MAX_LIGHT);
  return LINEAR_LIGHT ? color : vec4(linear, color.a);
}

vec4 from_linear_light(vec4 color) {
  float alpha = visible_alpha(color);
  return LINEAR_LIGHT ? color : vec4(linear_to_srgb(color.rgb / alpha) * alpha, color.a);
}
