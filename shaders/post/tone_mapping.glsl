// The curves that fit light to a display. Each takes and returns linear sRGB.
// - Khronos PBR Neutral: https://github.com/KhronosGroup/ToneMapping, PBR_Neutral/README.md.
// - AgX: Troy Sobotka's curve, in the Rec. 2020 form of Blender and Filament, with the polynomial
//   of Benjamin Wrensch, "Minimal AgX Implementation", 2023.
#include "include/common"

// LepidaToneMapping.
const int NEUTRAL = 0, AGX = 1;

float min3(vec3 v) {
  return min(min(v.x, v.y), v.z);
}

// The toe takes white out of dark colours. It acts on `white_share` of the white in this one.
vec3 pbr_neutral(vec3 color, float white_share) {
  const float F90 = 0.04, COMPRESSION_START = 0.8 - F90, DESATURATION = 0.15;
  float least = min(min3(color) * white_share, 2.0 * F90);
  color -= least - least * least * (0.25 / F90);
  float peak = max(max3(color), COMPRESSION_START);
  const float ROOM = 1.0 - COMPRESSION_START;
  float new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - COMPRESSION_START);
  float kept = 1.0 / (DESATURATION * (peak - new_peak) + 1.0);
  return mix(vec3(new_peak), color * (new_peak / peak), kept);
}

// Matrices are by columns. The first two convert between the primaries of sRGB and Rec. 2020.
const mat3 TO_REC2020 = mat3(0.627404, 0.069097, 0.016391,
                             0.329283, 0.919540, 0.088013,
                             0.043313, 0.011362, 0.895595);
const mat3 FROM_REC2020 = mat3(1.660491, -0.124550, -0.018151,
                               -0.587641, 1.132900, -0.100579,
                               -0.072850, -0.008349, 1.118730);
const mat3 AGX_INSET = mat3(0.85662715, 0.13731897, 0.11189821,
                            0.09512124, 0.76124199, 0.07679942,
                            0.04825161, 0.10143904, 0.81130237);
const mat3 AGX_OUTSET = mat3(1.12710058, -0.14132976, -0.14132976,
                             -0.11060664, 1.15782370, -0.11060664,
                             -0.01649394, -0.01649394, 1.25193641);

vec3 agx(vec3 color) {
  const float MIDDLE_GREY = 0.18, STOPS_BELOW = 10.0, STOPS_ABOVE = 6.5;
  vec3 stops = log2(max((AGX_INSET * TO_REC2020) * color, 1e-10) / MIDDLE_GREY);
  vec3 x = clamp((stops + STOPS_BELOW) / (STOPS_BELOW + STOPS_ABOVE), 0.0, 1.0);
  vec3 high = ((-17.86 * x + 78.01) * x - 126.7) * x + 92.06;
  vec3 sigmoid = (((high * x - 28.72) * x + 4.361) * x - 0.1718) * x + 0.002857;
  return FROM_REC2020 * pow(max(AGX_OUTSET * sigmoid, 1e-10), vec3(2.2));
}

vec3 tone_map(vec3 color, float white_share) {
  color = TONE_MAPPING == NEUTRAL ? pbr_neutral(color, white_share) : color;
  color = TONE_MAPPING == AGX ? agx(color) : color;
  return clamp(color, 0.0, 1.0);
}
