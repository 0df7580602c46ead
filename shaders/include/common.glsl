// The frame's uniforms and colour conversion. Constants in capitals, such as LINEAR_LIGHT, are the
// program's features: see core/render/shading/shader_source.h.
#include "include/layouts"
#include "include/portable"

layout(std140) uniform Frame {
  FrameUniforms frame;
};

#include "include/relay"

// Light is clipped to this. A half float holds twice as much.
const float MAX_LIGHT = HDR ? 32768.0 : 1.0;

float max3(vec3 v) {
  return max(max(v.x, v.y), v.z);
}

// Clips light, and makes NaN black: an effect would spread it over the image.
vec4 limit_light(vec4 color) {
  return min(mix(vec4(0.0), color, greaterThan(color, vec4(0.0))), MAX_LIGHT);
}

vec3 srgb_to_linear(vec3 color) {
  vec3 curved = pow((color + 0.055) / 1.055, vec3(2.4));
  return mix(curved, color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 color) {
  vec3 curved = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
  return mix(curved, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

// The same two from 0 to 1, to within 0.003 of an 8-bit level, and much cheaper on a CPU. Each
// power is a polynomial in a root, interpolated at Chebyshev nodes.
vec3 clipped_srgb_to_linear(vec3 color) {
  vec3 base = (color + 0.055) * (1.0 / 1.055), x = sqrt(base);
  vec3 power = ((((0.0879751 * x - 0.372494) * x + 0.6784269) * x - 0.7536025) * x + 1.3224287) * x;
  return mix((power + 0.0372697) * base * base, color * (1.0 / 12.92),
             lessThanEqual(color, vec3(0.04045)));
}

vec3 clipped_linear_to_srgb(vec3 color) {
  color = clamp(color, 0.0, 1.0);
  vec3 x = sqrt(sqrt(color));
  vec3 curved = ((((-0.062759 * x + 0.2727522) * x - 0.5575556) * x + 1.244214) * x + 0.164974) * x;
  return mix(curved - 0.0616297, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
}

// Convert from sRGB to the space that the scene is lit in, and back.
vec4 decode_color(vec4 color) {
  return LINEAR_LIGHT ? vec4(srgb_to_linear(color.rgb), color.a) : color;
}

vec3 encode_color(vec3 color) {
  return LINEAR_LIGHT ? linear_to_srgb(color) : color;
}

// Returns what the opaque framebuffer stores for a colour: sRGB, or in an HDR frame the light itself.
vec4 opaque_pixel(vec3 color) {
  vec3 clipped = LINEAR_LIGHT ? clipped_linear_to_srgb(color) : clamp(color, 0.0, 1.0);
  return HDR ? limit_light(vec4(color, 1.0)) : vec4(clipped, 1.0);
}

// Converts a value of the depth buffer to a distance in front of the camera.
float view_depth(float depth) {
  return frame.is_orthographic > 0.0 ? mix(frame.near, frame.far, depth)
                                     : frame.near * frame.far / mix(frame.far, frame.near, depth);
}

vec3 normalize_or_zero(vec3 v) {
  return v * inversesqrt(max(dot(v, v), 1e-30));
}

// Not a unit vector.
vec3 towards_eye(vec3 position) {
  return mix(frame_lights.eye - position, frame_lights.backward, frame_lights.is_orthographic);
}
