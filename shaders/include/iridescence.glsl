// Thin-film interference: Belcour and Barla, "A Practical Extension to Microfacet Theory for the
// Modeling of Varying Iridescence", 2017, simplified as in glTF's KHR_materials_iridescence.
// Mirrored in C by core/render/raster/shading/iridescence.h.

uniform vec2 film_ior_and_thickness; // the second is in nanometres

// What a film does at one angle, whatever is under it.
struct Film {
  float amplitude;    // of the reflection from its top, at normal incidence
  float outer, inner; // Schlick's weights, in the air and in the film
  vec3 first, second; // the colours of the first two orders of interference
};

float schlick_weight(float cosine) {
  float x = 1.0 - cosine;
  return x * x * x * x * x;
}

// The eye's sensitivity is four Gaussians over frequency, two of them for X. Each one's Fourier
// transform is a damped cosine of the path difference.
vec3 sensitivity_to_rgb(vec4 waves) {
  const mat3 XYZ_TO_RGB =
      mat3(3.24045, -0.96927, 0.05564, -1.53714, 1.87601, -0.20403, -0.49853, 0.04156, 1.05723);
  return XYZ_TO_RGB * vec3(0.8466 * waves.x + 0.1539 * waves.w, waves.yz);
}

Film film_at(float facing) {
  const vec4 RADIANS_PER_NM = vec4(0.010562, 0.011280, 0.013876, 0.014074);
  const vec4 DAMPING = vec4(1.7086e-7, 3.6733e-7, 2.6104e-7, 1.7877e-7);
  float ior = film_ior_and_thickness.x;
  float inside = sqrt(max(1.0 - (1.0 - facing * facing) / (ior * ior), 0.0));
  float path = 2.0 * ior * film_ior_and_thickness.y * inside;
  vec4 wave = cos(RADIANS_PER_NM * path);
  vec4 fade = exp(-min(DAMPING * (path * path), 16.0));
  vec4 squared = fade * fade;
  return Film((ior - 1.0) / (ior + 1.0), schlick_weight(facing), schlick_weight(inside),
              sensitivity_to_rgb(wave * fade),
              sensitivity_to_rgb((2.0 * wave * wave - 1.0) * squared * squared));
}

// Returns the F0 with which Schlick's formula gives the reflectance of the film over a base.
vec3 coated_f0(Film film, vec3 base_f0) {
  vec3 root = sqrt(base_f0);
  vec3 amplitude = (root - film.amplitude) / (1.0 - root * film.amplitude);
  float top = mix(film.amplitude * film.amplitude, 1.0, film.outer);
  vec3 bottom = mix(amplitude * amplitude, vec3(1.0), film.inner);
  vec3 round_trip = clamp(top * bottom, 1e-10, 0.9999);
  vec3 returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
  // The phase turns over where the base's index is below the film's.
  vec3 phase = clamp(-200.0 * amplitude, -1.0, 1.0);
  vec3 fringes = phase * sqrt(round_trip) * film.first + round_trip * film.second;
  vec3 reflectance = top + returned + 2.0 * (returned - (1.0 - top)) * fringes;
  return clamp((reflectance - film.outer) / (1.0 - film.outer), 0.0, 1.0);
}
