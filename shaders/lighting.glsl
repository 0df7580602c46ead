// Lambert and Phong under suns and lamps.

uniform vec3 material_ambient;
uniform vec3 material_specular;
uniform float shininess;
uniform float translucency;

// A surface shows its own colour times `diffuse`, plus `specular`.
struct Light {
  vec3 diffuse;
  vec3 specular;
};

void add_light(inout Light sum, vec3 normal, vec3 to_eye, vec3 towards, Light light, float amount) {
  float facing = dot(normal, towards);
  float through = bool(TRANSLUCENT) ? -facing * translucency : 0.0;
  sum.diffuse += light.diffuse * amount * max(facing, through);
#if PHONG
  float alignment = max(dot(reflect(-towards, normal), to_eye), 1e-30);
  sum.specular += light.specular * amount * pow(alignment, shininess);
#endif
}

vec3 towards_eye(vec3 position) {
  return mix(frame.eye.xyz - position, frame.backward.xyz, frame.backward.w);
}

// `unshadowed` has the share of each sun that reaches the point.
Light add_lights(vec3 normal, vec3 lit_at, vec4 unshadowed) {
  vec3 to_eye = normalize(towards_eye(lit_at));
  Light sum = Light(vec3(0.0), vec3(0.0));
  for (int i = 0; i < SUNS; i++) {
    Light light = Light(frame.suns[i].color.rgb, frame.suns[i].specular.rgb);
    add_light(sum, normal, to_eye, frame.suns[i].towards.xyz, light, unshadowed[i]);
  }
  for (int i = 0; i < LAMPS; i++) {
    vec3 offset = frame.lamps[i].position.xyz - lit_at;
    float range = max(length(offset), 1e-20);
    float reach = min(range * frame.lamps[i].position.w, 1.0);
    float fade = (1.0 - reach * reach) * (1.0 - reach * reach);
    Light light = Light(frame.lamps[i].color.rgb, frame.lamps[i].specular.rgb);
    add_light(sum, normal, to_eye, offset / range, light, fade);
  }
  vec3 ambient = ambient_light(normal);
  sum.specular *= material_specular;
  return bool(OWN_AMBIENT) ? Light(sum.diffuse, sum.specular + material_ambient * ambient)
                           : Light(sum.diffuse + ambient, sum.specular);
}

// Shadows fall where the surface is, even if it is lit as if it were at rest.
Light gather_light(vec3 normal, vec3 position, vec3 rest_position) {
  if (bool(UNLIT)) {
    return Light(vec3(1.0), vec3(0.0));
  }
  vec3 lit_at = bool(LIT_AT_REST) ? rest_position : position;
  return add_lights(normal, lit_at, look_up_shadows(position, normal));
}

// The part of its brightness that a matt surface loses to shadows.
float shade_at(vec3 normal, vec3 position) {
  const vec3 LUMINANCE = vec3(0.2126, 0.7152, 0.0722);
  float full = dot(add_lights(normal, position, vec4(1.0)).diffuse, LUMINANCE);
  float left = dot(gather_light(normal, position, position).diffuse, LUMINANCE);
  return (full - left) / max(full, 1e-6);
}
