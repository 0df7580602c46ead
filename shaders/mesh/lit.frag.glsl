#include "include/lighting"
#include "mesh/output"

void main() {
  relay_uniforms();
  Fragment f = evaluate_fragment();
  Surface s = f.surface;
  Light light = light_at(f.material, s.normal, f.plain_normal, s.position, rest_position,
                         fetch_instance(surface_instance), true);
  vec3 ambient = s.color.rgb * ambient_part.diffuse + ambient_part.specular;
  write_color(s.color.rgb * light.diffuse + light.specular + s.emission, ambient, s.color.a);
}
