// One triangle that covers the whole target, on the far plane, for the shaders that draw a sky.
#include "post/sky_view"

void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 1.0, 1.0);
  ray_per_x = vec4(frame.ray_per_x, frame.center_x);
  ray_per_y = vec4(frame.ray_per_y, frame.center_y);
  central_ray = vec4(-frame.backward, length(frame.ray_per_y));
  sky_scale = frame.sky_scale;

  // The disc gives as much light as the sun does, as far as the frame can hold it.
  float tangent = frame.sky_sun_tangent;
  float radius = max(tangent * inversesqrt(1.0 + 0.75 * tangent * tangent), 0.7 * central_ray.w);
  vec3 light = frame.sky_sun_color / (radius * radius);
  sun_disc_place = vec4(frame.sky_to_sun, radius);
  sun_disc_light = light / max(max3(light) / (HDR ? 2000.0 : 4.0), 1.0);
}
