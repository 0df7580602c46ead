// Contrast and saturation, which act on linear light before it is tone mapped.
flat in vec4 grading; // contrast, saturation, the vignette in stops, and whether to dither

vec3 grade(vec3 color) {
  const float MIDDLE_GREY = 0.18;
  float luminance = dot(color, vec3(0.2126, 0.7152, 0.0722));
  color = max(mix(vec3(luminance), color, grading.y), 0.0);
  return color * pow(max(luminance, 1e-9) / MIDDLE_GREY, grading.x - 1.0);
}

// `position` is from the centre of an image of this size.
float vignette(vec2 position, vec2 size) {
  return exp2(-grading.z * 4.0 * dot(position, position) / dot(size, size));
}
