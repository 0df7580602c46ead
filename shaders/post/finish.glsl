// Turns light into what is displayed: bloom, exposure and tone mapping. Colours here are linear,
// with premultiplied alpha.
//
// A pixel that is partly covered by something bright would be saturated by it, and its edge would
// be jagged. So the parts of a pixel are tone mapped before they are averaged.
#include "post/composite"
#include "post/tone_mapping"

uniform sampler2D light, bloom;
uniform vec4 viewport; // x, y, width and height
uniform vec4 gain;     // of each channel; w is the fraction that blooms

// What is the same for every part of a pixel.
struct Pixel {
  ivec2 texel;
  vec3 gain, glow;
};

Pixel this_pixel() {
  vec2 position = floor(gl_FragCoord.xy) - viewport.xy;
  return Pixel(ivec2(position), gain.rgb, vec3(0.0));
}

// Leaves alpha as it is, so that a glow is additive.
vec4 finish(Pixel p, vec4 color) {
  color.rgb = POST ? color.rgb * p.gain + p.glow : color.rgb;
  if (FLOAT_OUTPUT) {
    return limit_light(color);
  }
  float alpha = visible_alpha(color);
  return vec4(tone_map(color.rgb / alpha) * alpha, min(color.a, 1.0));
}

vec4 finish_sample(Pixel p, int i) {
  return finish(p, to_linear_light(composite_sample(p.texel, i, 0.0)));
}

// For an image that has lost its samples to motion blur or depth of field.
vec4 finish_filtered(Pixel p) {
  return finish(p, texelFetch(light, p.texel, 0));
}

// Less than half of an 8-bit level, so that a colour that 8 bits can hold is unchanged. It is
// Jimenez's interleaved gradient noise.
float dither(Pixel p) {
  float noise = fract(52.9829189 * fract(dot(vec2(p.texel), vec2(0.06711056, 0.00583715))));
  return POST && !FLOAT_OUTPUT ? (noise - 0.5) * (0.94 / 255.0) : 0.0;
}
