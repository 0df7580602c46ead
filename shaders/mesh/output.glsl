// The end of a fragment stage that writes colour: fog, and opaque or blended output.
#include "include/atmosphere"
#include "mesh/surface"
#include "occlusion/share"

layout(location = 0) out vec4 pixel;

uniform float soft_edge;
uniform SCREEN_SAMPLER opaque_depths;

// Soft particles. The farthest sample counts, or a near silhouette would fade the whole pixel.
float depth_fade() {
  float depth = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    depth = max(depth, fetch_sample(opaque_depths, ivec2(gl_FragCoord.xy), i).r);
  }
  return smoothstep(0.0, max(soft_edge, 1e-6), view_depth(depth) - view_depth(gl_FragCoord.z));
}

// The blend target holds premultiplied alpha, in which an additive colour has an alpha of 0.
void write_blended(vec3 color, float alpha) {
  alpha = clamp(alpha, 0.0, 1.0) * (SOFT_EDGE ? depth_fade() : 1.0);
  if (TRAIL_POINTS > 0 && !TEXTURED) {
    alpha *= 1.0 - smoothstep(0.0, 0.5, abs(pixel_uv.x - 0.5));
  }
  pixel = vec4(clamp(color, 0.0, HDR ? MAX_LIGHT : 1000.0) * alpha, ADDITIVE ? 0.0 : alpha);
  // A second pass, for depth of field, sums how far it is from the focus, by how much it shows.
  if (HDR && frame.draws_distances > 0.0) {
    float defocus = frame.inverse_focus - gl_FragCoord.w;
    pixel.rgb = vec3(max(defocus, 0.0), max(-defocus, 0.0), 1.0) * min(max3(pixel.rgb) + pixel.a, 4.0);
  }
}

// `ambient` is the part of the colour that ambient occlusion can remove.
void write_color(vec3 color, vec3 ambient, float alpha) {
  vec4 fog = fog_at(world_position);
  color = FOG ? mix(color, ADDITIVE ? vec3(0.0) : fog.rgb, fog.a) : color;
  if (BLENDED) {
    write_blended(color, alpha);
  } else {
    pixel = opaque_pixel(color);
    if (OCCLUSION) {
      pixel.a = share_to_alpha(share_of(ambient * (1.0 - fog.a), color), gl_FragCoord.xy);
    }
  }
}
