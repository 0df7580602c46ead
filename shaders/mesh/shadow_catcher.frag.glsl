// Draws black, as opaque as the fraction of its light that a matt surface would lose to shadows.
#include "include/lighting"
#include "mesh/output"

void main() {
  const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
  relay_uniforms();
  Fragment f = evaluate_fragment();
  Surface s = f.surface;
  Light light = light_at(f.material, s.normal, f.plain_normal, s.position, s.position,
                         fetch_instance(surface_instance), true);
  Sunlight unshadowed = Sunlight(vec4(1.0), vec4(0.0));
  float full = dot(sum_lights(f.material, s.normal, s.position, unshadowed).diffuse, LUMINANCE);
  float shadowed = dot(light.diffuse, LUMINANCE);
  float lost = (full - shadowed) / max(full, 1e-6);
  write_blended(vec3(0.0), s.color.a * lost * (1.0 - fog_at(world_position).a));
}
