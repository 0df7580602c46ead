// glTF's metallic-roughness model: GGX microfacets (Walter et al., 2007), height-correlated Smith
// masking (Heitz, 2014) and Schlick's Fresnel term. docs/guide/materials.md has the formulas.
// Mirrored in C by core/render/raster/shading/pbr.h.
#include "include/iridescence"
#include "include/material"

const float MIN_ROUGHNESS = 0.045, DIELECTRIC_F0 = 0.04;
// A film can make a dark channel bright. A white spot in a patch must not be scaled by that much.
const float MAX_SLOPE = 2.0;

// The light of a specular lobe, split by Schlick's formula: it is F0 * `scaled` + `bias`.
struct Gloss {
  vec3 scaled, bias;
};

// Returns that split for a uniform environment of 1: Karis, "Real Shading in Unreal Engine 4",
// 2013. It is a least-squares fit to the integrals, within 0.03 for a `facing` above 0.03.
vec2 lobe_albedo(float facing, float roughness) {
  const mat3 LOST =
      mat3(0.3568, -4.6317, 10.0344, 1.5823, 6.6694, -17.535, -1.2126, -6.0966, 13.8974);
  const mat3 BIAS = mat3(0.353, -5.679, 0.5735, 2.5598, 6.0457, -2.007, -3.3877, -0.5646, 2.1358);
  float alpha = roughness * roughness;
  float t = alpha / (alpha + facing);
  float weight = schlick_weight(facing);
  vec3 powers = vec3(t, t * t, t * t * t);
  float albedo = 1.0 - (1.0 - t) * dot(vec3(1.0, roughness, alpha), LOST * powers);
  vec3 terms = vec3(weight, weight * roughness, (1.0 - facing) * (1.0 - facing));
  float bias = clamp((1.0 - t) * weight + dot(terms, BIAS * powers), 0.0, albedo);
  return vec2(albedo - bias, bias);
}

// Adds the highlight of a light. `alpha_squared` includes the light's own size.
void add_highlight(inout Gloss sum, vec3 normal, vec3 to_eye, float facing, float alpha_squared,
                   vec3 to_light, vec3 color) {
  float lit = max(dot(normal, to_light), 0.0);
  vec3 halfway = normalize_or_zero(to_eye + to_light);
  // The cross product keeps its precision at the peak of a narrow lobe.
  vec3 off_peak = cross(normal, halfway);
  float spread = mix(alpha_squared, 1.0, dot(off_peak, off_peak));
  float masking = lit * sqrt(mix(alpha_squared, 1.0, facing * facing)) +
                  facing * sqrt(mix(alpha_squared, 1.0, lit * lit));
  // Irradiance is pi times a light's intensity, which cancels the distribution's pi.
  float lobe = 0.5 * lit * alpha_squared / (spread * spread * masking);
  float weight = schlick_weight(clamp(dot(to_eye, halfway), 0.0, 1.0));
  sum.scaled += color * (lobe * (1.0 - weight));
  sum.bias += color * (lobe * weight);
}

// Returns the factor that restores the light that bounces between microfacets: Turquin, "Practical
// Multiple Scattering Compensation for Microfacet Models", 2019.
vec3 multiple_scattering(vec3 f0, vec2 albedo) {
  return 1.0 + f0 * (1.0 / (albedo.x + albedo.y) - 1.0);
}

// How a surface responds to light. The first three multiply its base colour.
struct Layers {
  vec3 diffuse, transmitted, metal_scaled;
  vec3 scaled, bias; // of the lobe
  vec3 behind_metal; // what the far side's colour shows through it
};

// Mixes a dielectric and a metal. The result is exact for the colour `material.base`, and close for
// colours near it.
Layers layers_of(Material material, float facing, vec2 albedo) {
  vec3 base = clamp(material.base, 1e-4, 1.0);
  // Over a patch, the metal has a share of the colour that may differ from its share of the area.
  vec3 metal_base = min(base * ((material.metallic + 1e-3) / (material.metal_area + 1e-3)), 1.0);
  vec3 dielectric = vec3(DIELECTRIC_F0), metal = metal_base;
  vec3 slope = vec3(1.0), offset = vec3(0.0); // the metal's F0, as a line over the base colour
  if (IRIDESCENT) {
    Film film = film_at(max(facing, 0.1));
    dielectric = mix(dielectric, coated_f0(film, dielectric), material.iridescence);
    metal = mix(metal, coated_f0(film, metal), material.iridescence);
    slope = min(metal / metal_base, MAX_SLOPE);
    offset = metal - slope * metal_base;
  }
  vec3 dielectric_gain = multiple_scattering(dielectric, albedo);
  vec3 metal_gain = multiple_scattering(metal, albedo);
  // The diffuse layer gets the light that the dielectric's surface does not reflect.
  vec3 entering = 1.0 - dielectric_gain * (dielectric * albedo.x + albedo.y);

  Layers layers;
  layers.diffuse = layers.transmitted = (1.0 - material.metallic) * entering;
  layers.metal_scaled = material.metallic * metal_gain * slope;
  layers.scaled = mix(dielectric_gain * dielectric, metal_gain * offset, material.metal_area);
  layers.bias = mix(dielectric_gain, metal_gain, material.metal_area);
  layers.behind_metal = vec3(0.0);
  if (TWO_LAYERS) {
    // Transmitted light crosses half the pigment of each side, and a metal has no pigment.
    vec3 far = clamp(material.far_base, 1e-4, 1.0);
    layers.transmitted *= mix(sqrt(far / base), vec3(1.0), material.far_metallic);
    layers.behind_metal = material.metal_area * (1.0 - material.far_metallic) * far * (1.0 - base);
  }
  return layers;
}

// `front` and `behind` are the light that a matt surface gets from each side.
Light respond(Layers layers, vec3 front, vec3 behind, Gloss gloss) {
  vec3 diffuse = layers.diffuse * front + layers.metal_scaled * gloss.scaled;
  return Light(TRANSLUCENT ? diffuse + layers.transmitted * behind : diffuse,
               layers.scaled * gloss.scaled + layers.bias * gloss.bias);
}
