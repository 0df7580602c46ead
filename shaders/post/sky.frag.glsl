#include "include/atmosphere"

layout(location = 0) out vec4 pixel;

void main() {
  vec2 from_center = gl_FragCoord.xy - vec2(frame.center_x, frame.center_y);
  vec3 ray = mat2x3(frame.ray_per_x, frame.ray_per_y) * from_center - frame.backward;
  // Dithering by half an 8-bit level hides the banding of so slow a gradient.
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = opaque_pixel(sky_color(normalize(ray)));
  pixel.rgb += HDR ? 0.0 : dither / 255.0;
}
