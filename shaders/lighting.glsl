// Lambert and Phong under suns and lamps, with the suns' shadows.

uniform vec3 material_ambient;
uniform vec3 material_specular;
uniform float shininess;

#if SHADOWS
uniform sampler2DShadow shadow_maps[SHADOWS];

// A smooth filter over 4x4 texels from four bilinear taps, each moved so that the hardware's two
// weights stand in the ratio that the filter wants: Castano, "Shadow Mapping Summary", 2013.
float filter_shadow(sampler2DShadow map, vec3 coordinate) {
  vec2 size = vec2(textureSize(map, 0));
  vec2 texel = coordinate.xy * size + 0.5;
  vec2 f = fract(texel);
  vec2 low_weight = 3.0 - 2.0 * f;
  vec2 high_weight = 1.0 + 2.0 * f;
  vec2 low = (floor(texel) - 1.5 + (2.0 - f) / low_weight) / size;
  vec2 high = (floor(texel) + 0.5 + f / high_weight) / size;
  float depth = min(coordinate.z, 1.0);
  float lit = low_weight.x * low_weight.y * textureLod(map, vec3(low.x, low.y, depth), 0.0) +
              high_weight.x * low_weight.y * textureLod(map, vec3(high.x, low.y, depth), 0.0) +
              low_weight.x * high_weight.y * textureLod(map, vec3(low.x, high.y, depth), 0.0) +
              high_weight.x * high_weight.y * textureLod(map, vec3(high.x, high.y, depth), 0.0);
  return lit / 16.0;
}

// Lifting the point off the surface by the filter's reach keeps a slope from shadowing itself.
float sunlight(int i, vec3 position, vec3 normal) {
  vec3 towards = frame.suns[i].towards.xyz;
  float facing = dot(normal, towards);
  float slant = sqrt(max(1.0 - facing * facing, 0.0));
  vec3 lift = normal * (facing < 0.0 ? -2.0 : 2.0) * slant + towards;
  vec4 lifted = vec4(position + lift * frame.suns[i].towards.w, 1.0);
  return filter_shadow(shadow_maps[i], (frame.suns[i].to_shadow * lifted).xyz);
}
#endif

struct Light {
  vec3 diffuse;
  vec3 specular;
};

void add_light(inout Light sum, vec3 normal, vec3 to_eye, vec3 towards, Light light, float amount) {
  sum.diffuse += light.diffuse * amount * max(dot(normal, towards), 0.0);
#if PHONG
  float alignment = max(dot(reflect(-towards, normal), to_eye), 1e-30);
  sum.specular += light.specular * amount * pow(alignment, shininess);
#endif
}

// Shadows are looked up where the surface is, even if it is lit as if it were somewhere else.
vec3 light_surface(Surface s, vec3 lit_at) {
  vec3 to_eye = normalize(mix(frame.eye.xyz - lit_at, frame.backward.xyz, frame.backward.w));
  Light sum = Light(vec3(0.0), vec3(0.0));
  for (int i = 0; i < SUNS; i++) {
    float amount = 1.0;
#if SHADOWS
    amount = i < SHADOWS ? sunlight(min(i, SHADOWS - 1), s.position, s.normal) : 1.0;
#endif
    Light light = Light(frame.suns[i].color.rgb, frame.suns[i].specular.rgb);
    add_light(sum, s.normal, to_eye, frame.suns[i].towards.xyz, light, amount);
  }
  for (int i = 0; i < LAMPS; i++) {
    vec3 offset = frame.lamps[i].position.xyz - lit_at;
    float range = max(length(offset), 1e-20);
    float reach = min(range * frame.lamps[i].position.w, 1.0);
    float fade = (1.0 - reach * reach) * (1.0 - reach * reach);
    Light light = Light(frame.lamps[i].color.rgb, frame.lamps[i].specular.rgb);
    add_light(sum, s.normal, to_eye, offset / range, light, fade);
  }
  vec3 ambient = bool(OWN_AMBIENT) ? material_ambient : s.color.rgb;
  return ambient * frame.ambient.rgb + s.color.rgb * sum.diffuse + material_specular * sum.specular;
}
