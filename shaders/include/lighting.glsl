// Lambert and Phong shading under suns and point lights.
#include "include/atmosphere"
#include "include/parts"
#include "include/shadows"

uniform vec3 material_ambient, material_specular;
uniform float shininess, translucency;

// A lit surface is its own colour times `diffuse`, plus `specular`.
struct Light {
  vec3 diffuse, specular;
};

void add_light(inout Light sum, vec3 normal, vec3 to_eye, vec3 to_light, Light light, float scale) {
  float facing = dot(normal, to_light);
  float transmitted = TRANSLUCENT ? -facing * part_translucency(translucency) : 0.0;
  sum.diffuse += light.diffuse * scale * max(facing, transmitted);
  if (PHONG) {
    float alignment = max(dot(reflect(-to_light, normal), to_eye), 1e-30);
    sum.specular += light.specular * scale * pow(alignment, shininess);
  }
}

// `visibility` has the unshadowed fraction of each sun.
Light sum_lights(vec3 normal, vec3 position, vec4 visibility) {
  vec3 to_eye = normalize(towards_eye(position));
  Light sum = Light(vec3(0.0), vec3(0.0));
  for (int i = 0; i < SUNS; i++) {
    Light light = Light(frame.suns[i].color.rgb, frame.suns[i].specular.rgb);
    add_light(sum, normal, to_eye, frame.suns[i].to_light.xyz, light, visibility[i]);
  }
  for (int i = 0; i < POINT_LIGHTS; i++) {
    PointLightUniforms point = frame.point_lights[i];
    vec3 offset = point.position - position;
    float range = max(length(offset), 1e-20);
    float t = min(range * point.inverse_range, 1.0);
    Light light = Light(point.color.rgb, point.specular.rgb);
    add_light(sum, normal, to_eye, offset / range, light, (1.0 - t * t) * (1.0 - t * t));
  }
  vec3 ambient = ambient_light(normal);
  sum.specular *= material_specular;
  return OWN_AMBIENT ? Light(sum.diffuse, sum.specular + material_ambient * ambient)
                     : Light(sum.diffuse + ambient, sum.specular);
}

// Shadows fall on the deformed surface, even if it is lit as if it were at rest.
Light light_at(vec3 normal, vec3 position, vec3 rest_position, bool use_pcf) {
  if (UNLIT) {
    return Light(vec3(1.0), vec3(0.0));
  }
  vec4 visibility = sun_visibility(position, normal, use_pcf);
  return sum_lights(normal, LIT_AT_REST ? rest_position : position, visibility);
}
