// What the shaders that draw a sky have in common.
#include "include/atmosphere"
#include "post/sky_view"

layout(location = 0) out vec4 pixel;

vec3 view_direction() {
  vec2 from_center = gl_FragCoord.xy - vec2(ray_per_x.w, ray_per_y.w);
  return normalize(mat2x3(ray_per_x.xyz, ray_per_y.xyz) * from_center + central_ray.xyz);
}

// The angle that a pixel covers at the centre of the view, in radians.
float pixel_angle() {
  return central_ray.w;
}

void write_sky(vec3 color) {
  // Dithering by half an 8-bit level hides the banding of so slow a gradient.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = opaque_pixel(color);
  pixel.rgb += HDR ? 0.0 : dither / 255.0;
}
