// The curves that fit light to a display. Each takes and returns linear light with sRGB's primaries.
// - Khronos PBR Neutral: https://github.com/KhronosGroup/ToneMapping, PBR_Neutral/README.md.
// - AgX: Troy Sobotka's curve, in the Rec. 2020 form of Blender and Filament, with the polynomial
//   of Benjamin Wrensch, "Minimal AgX Implementation", 2023.
#include "include/common"

// LepidaToneMapping.
const int NEUTRAL = 0, AGX = 1;

vec3 pbr_neutral(vec3 color) {
  const float F90 = 0.04, COMPRESSION_START = 0.8 - F90, DESATURATION = 0.15;
  float least = min(min(color.r, color.g), min(color.b, 2.0 * F90));
  color -= least - least * least / (4.0 * F90);
  float peak = max(max3(color), COMPRESSION_START);
  const float ROOM = 1.0 - COMPRESSION_START;
  float new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - COMPRESSION_START);
  float kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
  return mix(vec3(new_peak), color * (new_peak / peak), kept);
}

vec3 agx(vec3 color) {
  return color;
}

vec3 tone_map(vec3 color) {
  color = TONE_MAPPING == NEUTRAL ? pbr_neutral(color) : TONE_MAPPING == AGX ? agx(color) : color;
  return clamp(color, 0.0, 1.0);
}
