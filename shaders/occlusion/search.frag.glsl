// Finds the cosine-weighted fraction of each surface's hemisphere that is open. It integrates
// slices as in Jimenez et al., "Practical Real-Time Strategies for Accurate Indirect Occlusion"
// (GTAO), 2016. Light passes behind a thin occluder, as in Therrien, Levesque and Gilet, "Screen
// Space Indirect Lighting with Visibility Bitmask", 2023.
#include "occlusion/view"

uniform sampler2D distances;

layout(location = 0) out vec4 result;

const int SLICES = 2, STEPS = 6;
const int SECTORS = 24; // on each side of a slice
// An occluder is taken to be this many times as thick as it is far to the side of the point. What
// is just beside it on the screen, and far in front, then draws no halo.
const float THICKNESS = 2.0;
const float PI = 3.14159265;

float distance_at(ivec2 texel) {
  bool is_inside = clamp(texel, ivec2(0), textureSize(distances, 0) - 1) == texel;
  return is_inside ? texelFetch(distances, texel, 0).r : NO_SURFACE;
}

// Returns the slope along an axis, from the side whose two texels line up best with this one.
float slope_along(ivec2 texel, ivec2 axis, float center) {
  vec4 ranges = vec4(distance_at(texel - 2 * axis), distance_at(texel - axis),
                     distance_at(texel + axis), distance_at(texel + 2 * axis));
  vec2 far = vec2(flatten(ranges.x), flatten(ranges.w));
  vec2 near = vec2(flatten(ranges.y), flatten(ranges.z));
  vec2 bend = abs(2.0 * near - far - center);
  // A stem has no such side. It is taken to face the camera.
  vec2 slopes = vec2(center - near.x, near.y - center);
  float slope = bend.x < bend.y ? slopes.x : slopes.y;
  float limit = 8.0 * settings.x * (frame.is_orthographic > 0.0 ? 1.0 : center);
  return min(bend.x, bend.y) < limit ? slope : 0.0;
}

vec3 normal_of(vec3 position, vec2 slope) {
  vec2 per_pixel = slope / (2.0 * settings.x);
  if (frame.is_orthographic > 0.0) {
    return normalize(vec3(per_pixel, -1.0));
  }
  return -normalize(vec3(per_pixel * position.z, 1.0 - dot(per_pixel, position.xy)));
}

// One side of a slice. Angles are from the direction to the eye.
struct Side {
  vec2 normal;  // its cosine and sine, projected to the slice
  float extent; // the integral up to the horizon
};

// Integrates cos(a - n) sin(a) from 0 to the angle that has a cosine, and multiplies by 4.
float integral(vec2 normal, float cosine) {
  float sine = sqrt(max(1.0 - cosine * cosine, 0.0));
  // Abramowitz and Stegun, 4.4.45
  float c = min(abs(cosine), 1.0);
  float angle = sqrt(1.0 - c) * (1.5707288 + c * (-0.2121144 + c * (0.074261 - 0.0187293 * c)));
  angle = cosine < 0.0 ? PI - angle : angle;
  return 2.0 * (normal.x * sine * sine + normal.y * (angle - sine * cosine));
}

// Returns the fraction of a side that lies between the eye and a direction.
float fraction_before(Side side, float cosine) {
  return cosine > -side.normal.y ? integral(side.normal, cosine) / side.extent : 1.0;
}

int sectors_before(float fraction, float rounding) {
  return (1 << clamp(int(fraction * float(SECTORS) + rounding), 0, SECTORS)) - 1;
}

// OpenGL ES 3.0 has no bitCount.
int count_bits(int bits) {
  bits -= bits >> 1 & 0x555555;
  bits = (bits & 0x333333) + (bits >> 2 & 0x333333);
  bits = (bits + (bits >> 4)) & 0x0f0f0f;
  return (bits + (bits >> 8) + (bits >> 16)) & 0xff;
}

struct Point {
  vec2 texel;
  vec3 position, normal, to_eye;
  float radius; // in texels
  float noise;
};

// Returns the fraction of a side that is occluded. `direction` is on the screen.
float search_side(Point p, Side side, vec2 direction) {
  // What rises less than the depth buffer's precision, or than 6 degrees, is the surface itself.
  float range = p.position.z;
  float rounding = 5.0 * settings.w;
  rounding *= frame.is_orthographic > 0.0 ? frame.far - frame.near : range * range / frame.near;
  int occluded = 0;
  for (int i = 0; i < STEPS; i++) {
    float t = (float(i) + p.noise) / float(STEPS);
    vec2 texel = floor(p.texel + 0.5 + direction * (1.0 + p.radius * t * t));
    vec3 offset = position_at(texel, min(distance_at(ivec2(texel)), 1e9)) - p.position;
    float span = max(length(offset), 1e-15);
    float front = dot(offset, p.to_eye) / span, sideways = sqrt(max(1.0 - front * front, 1e-12));
    float end = fraction_before(side, normalize(vec2(front - THICKNESS * sideways, sideways)).x);
    float start = mix(fraction_before(side, front), end, smoothstep(0.6, 1.0, span / settings.y));
    int sectors = sectors_before(end, p.noise) & ~sectors_before(start, p.noise);
    occluded |= dot(offset, p.normal) > 0.1 * span + rounding ? sectors : 0;
  }
  return float(count_bits(occluded)) / float(SECTORS);
}

float visibility(Point p, float turn) {
  vec3 right = normalize(cross(p.to_eye, vec3(0.0, 1.0, 0.0))), up = cross(right, p.to_eye);
  vec2 sum = vec2(0.0);
  for (int i = 0; i < 2 * SLICES; i++) {
    float angle = PI * (float(i) + turn) / float(SLICES);
    vec3 along = cos(angle) * right + sin(angle) * up;
    vec2 on_screen = along.xy - along.z * p.to_eye.xy / p.to_eye.z;
    vec2 projected = vec2(max(dot(p.normal, p.to_eye), 1e-3), dot(p.normal, along));
    Side side = Side(normalize(projected), 0.0);
    side.extent = max(integral(side.normal, -side.normal.y), 1e-6);
    p.noise = fract(p.noise + 0.382);
    sum += vec2(search_side(p, side, normalize(on_screen)), 1.0) * length(projected) * side.extent;
  }
  return 1.0 - sum.x / sum.y;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  float range = distance_at(texel), center = flatten(range);
  result = vec4(1.0, center, 0.0, 0.0);
  if (range >= NO_SURFACE) {
    return;
  }
  result.zw = vec2(slope_along(texel, ivec2(1, 0), center),
                   slope_along(texel, ivec2(0, 1), center));
  vec3 position = position_at(vec2(texel), range);
  vec3 to_eye = frame.is_orthographic > 0.0 ? vec3(0.0, 0.0, -1.0) : -normalize(position);
  float max_radius = 0.75 * float(textureSize(distances, 0).y);
  float radius = min(0.5 * settings.y / pixel_width(range), max_radius);
  // Each texel of a block of 4x4 has its own turn and first step. The blur averages the block.
  ivec2 low = texel & 1, high = texel >> 1 & 1;
  int index = 8 * (low.x ^ low.y) + 4 * low.y + 2 * (high.x ^ high.y) + high.y; // Bayer's order
  float turn = (float(index) + 0.5) / 16.0, noise = (float(index * 5 & 15) + 0.5) / 16.0;
  if (radius > 1.0) {
    Point p = Point(vec2(texel), position, normal_of(position, result.zw), to_eye, radius, noise);
    result.x = mix(1.0, visibility(p, turn), min(radius - 1.0, 1.0));
  }
}
