// Lambert, Phong and metallic-roughness shading under suns, point lights and the sky.
// Mirrored in C by core/render/raster/shading/lighting.h.
#include "include/atmosphere"
#include "include/pbr"
#include "include/shadows"

uniform vec3 material_ambient, material_specular;
uniform float shininess;

// For ambient occlusion, the part of the last sum of lights that is ambient or from the sky.
Light ambient_part = Light(vec3(0.0), vec3(0.0));

// A point that is being lit, and the light that has been added to it.
struct Receiver {
  Material material;
  vec3 normal, to_eye;
  float facing;
  Light sum;
  Gloss gloss;
  vec3 behind; // under PBR, transmitted light is kept out of `sum`
};

// `size` is the tangent of the light's angular radius.
void add_light(inout Receiver at, vec3 to_light, Light light, float scale, float size) {
  float facing = dot(at.normal, to_light);
  float transmitted = TRANSLUCENT ? -facing * at.material.translucency : 0.0;
  at.sum.diffuse += light.diffuse * scale * max(facing, PBR ? 0.0 : transmitted);
  if (PHONG) {
    float alignment = max(dot(reflect(-to_light, at.normal), at.to_eye), 1e-30);
    at.sum.specular += light.specular * scale * pow(alignment, shininess);
  }
  if (PBR) {
    // The halfway vectors of a disc span half its angle.
    float alpha = at.material.roughness * at.material.roughness;
    float alpha_squared = min(alpha * alpha + 0.25 * size * size, 1.0);
    add_highlight(at.gloss, at.normal, at.to_eye, at.facing, alpha_squared, to_light,
                  light.diffuse * scale);
    at.behind += light.diffuse * scale * max(transmitted, 0.0);
  }
}

void add_sun(int i, inout Receiver at, Sunlight sunlight) {
  SunUniforms sun = frame_lights.suns[i];
  Light light = Light(sun.color.rgb, sun.specular.rgb);
  add_light(at, sun.to_light.xyz, light, sunlight.direct[i], sun.to_light.w);
  if (LAYERED) {
    float from_behind = max(-dot(at.normal, sun.to_light.xyz), 0.0);
    vec3 layer = at.material.translucency * clamp(at.material.base, 0.0, 1.0);
    at.sum.diffuse +=
        light.diffuse * sunlight.layered[i] * layer * from_behind * at.material.translucency;
  }
}

void add_lights(inout Receiver at, vec3 position, Sunlight sunlight) {
  UNROLLED(SUNS, add_sun(i, at, sunlight));
  for (int i = 0; i < POINT_LIGHTS; i++) {
    PointLightUniforms point = frame.point_lights[i];
    vec3 offset = point.position - position;
    float range = max(length(offset), 1e-20);
    float t = min(range * point.inverse_range, 1.0);
    Light light = Light(point.color.rgb, point.specular.rgb);
    add_light(at, offset / range, light, (1.0 - t * t) * (1.0 - t * t), 0.0);
  }
}

Light finish_pbr(Receiver at) {
  Material material = at.material;
  // The two sides share the sky's light, so that a white surface is no brighter than the sky.
  float share = material.occlusion / (TRANSLUCENT ? 1.0 + material.translucency : 1.0);
  vec3 front = share * ambient_light(at.normal);
  vec3 behind = TRANSLUCENT ? share * material.translucency * ambient_light(-at.normal) : vec3(0.0);
  // A rough lobe leans towards the normal: Lagarde et al., "Moving Frostbite to PBR", 2014.
  float alpha = material.roughness * material.roughness;
  float smoothness = max(1.0 - alpha, 0.0);
  vec3 direction =
      mix(at.normal, reflect(-at.to_eye, at.normal), smoothness * (sqrt(smoothness) + alpha));
  vec3 reflected =
      material.occlusion * reflected_light(normalize_or_zero(direction), material.roughness);
  vec2 albedo = lobe_albedo(at.facing, material.roughness);
  Layers layers = layers_of(material, at.facing, albedo);
  ambient_part = respond(layers, front, behind, Gloss(reflected * albedo.x, reflected * albedo.y));
  Gloss gloss = Gloss(at.gloss.scaled + reflected * albedo.x, at.gloss.bias + reflected * albedo.y);
  Light light = respond(layers, at.sum.diffuse + front, at.behind + behind, gloss);
  light.specular += TWO_LAYERS ? layers.behind_metal * at.behind : vec3(0.0);
  return light;
}

Light sum_lights(Material material, vec3 normal, vec3 position, Sunlight sunlight) {
  const vec3 NONE = vec3(0.0);
  vec3 to_eye = normalize(towards_eye(position));
  float facing = dot(normal, to_eye);
  if (PBR) {
    // A normal may face away, if it is interpolated, mapped, or kept on a back face.
    to_eye -= 2.0 * min(facing, 0.0) * normal;
    facing = clamp(abs(facing), 1e-3, 1.0);
    material.roughness = max(material.roughness, MIN_ROUGHNESS);
  }
  Receiver at =
      Receiver(material, normal, to_eye, facing, Light(NONE, NONE), Gloss(NONE, NONE), NONE);
  add_lights(at, position, sunlight);
  if (PBR) {
    return finish_pbr(at);
  }
  vec3 ambient = material.occlusion * ambient_light(normal);
  Light matt = Light(OWN_AMBIENT ? NONE : ambient, OWN_AMBIENT ? material_ambient * ambient : NONE);
  ambient_part = matt;
  if (PHONG && ENVIRONMENT != 0) {
    vec3 reflected = material.occlusion * phong_sky_light(reflect(-to_eye, normal), shininess);
    at.sum.specular += reflected;
    ambient_part.specular += reflected * material_specular;
  }
  vec3 specular = at.sum.specular * material_specular;
  return Light(at.sum.diffuse + matt.diffuse, OWN_AMBIENT ? specular + matt.specular : specular);
}

// Shadows fall on the deformed surface, even if it is lit as if it were at rest. They are biased
// along `plain_normal`, which is the normal without the normal map. `instance` is the surface's.
Light light_at(Material material, vec3 normal, vec3 plain_normal, vec3 position, vec3 rest_position,
               Instance instance, bool use_pcf) {
  if (UNLIT) {
    return Light(vec3(1.0), vec3(0.0));
  }
  float size = abs(instance.size) * max3(abs(instance.scale));
  Sunlight sunlight = sunlight_at(position, NORMAL_MAP ? plain_normal : normal, size, use_pcf);
  return sum_lights(material, normal, LIT_AT_REST ? rest_position : position, sunlight);
}
