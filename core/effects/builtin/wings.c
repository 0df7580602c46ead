#include "effects/builtin/builtin.h"

enum { SPEED, STROKE, DIHEDRAL, DOWNSTROKE, LAG, TWIST, SPAN, USE_CUSTOM_DATA };
enum { PHASE, SPEED_OFFSET, AMPLITUDE_SCALE, HOLD, HOLD_ANGLE, LEG_REACH, PROBOSCIS_REACH };
enum { BEAT };

// No point rotates by more than 90 degrees. A butterfly's model also rises as it stands.
static double reach(const LepidaEffectInputs *inputs, const LepidaMesh *mesh) {
  return 1.5 * mesh->radius + (mesh->card ? 0.08 * *inputs->uniforms[SPAN] : 0);
}

static bool is_butterfly(const LepidaEffectInputs *inputs) {
  return inputs->wing_axes.up.w > 1;
}

// Folding keeps distances along a wing, and turns heights above it. A butterfly's model also sweeps
// its wings about their roots, shifts as it stands, and extends its proboscis.
static double growth(const LepidaEffectInputs *inputs, const LepidaMesh *mesh) {
  if (!is_butterfly(inputs)) {
    return fmaxf(mesh->bounds.max.y, -mesh->bounds.min.y);
  }
  const bool is_posed = *inputs->custom[LEG_REACH] > 0 || *inputs->custom[PROBOSCIS_REACH] > 0;
  return (is_posed ? 0.25 : 0.04) * fmax(*inputs->uniforms[SPAN], mesh->radius);
}

static double held(const LepidaEffectInputs *inputs) {
  return LEPIDA_CLAMP(*inputs->custom[HOLD], 0, 1);
}

// Returns the stroke, from -1 to 1, as it was `delay` wingbeats ago.
static double stroke_at(const LepidaEffectInputs *inputs, double delay) {
  const double beats = (inputs->clocks[BEAT] + *inputs->custom[PHASE]) / LEPIDA_TAU - 0.25 - delay;
  const double t = beats - floor(beats);
  const double down = *inputs->uniforms[DOWNSTROKE];
  return lepida_cosine(t < down ? t / down / 2 : 0.5 + (t - down) / (1 - down) / 2);
}

// Returns the wing's angle above horizontal, in revolutions. `drop` is in degrees.
static double wing_angle(const LepidaEffectInputs *inputs, double delay, double drop) {
  const double amplitude = *inputs->uniforms[STROKE] / 2 * *inputs->custom[AMPLITUDE_SCALE];
  const double degrees =
      lepida_mix(*inputs->uniforms[DIHEDRAL] + amplitude * stroke_at(inputs, delay) - drop,
                 *inputs->custom[HOLD_ANGLE], held(inputs));
  return LEPIDA_CLAMP(degrees, -89, 89) / 360;
}

static void fold(const LepidaEffectInputs *inputs, LepidaVertex *vertex, double drop) {
  const double half_span = *inputs->uniforms[SPAN] / 2;
  const double side = vertex->position.x < 0 ? -1 : 1;
  const double x = side * vertex->position.x;
  const double curved = fmin(x, half_span);
  const double delay =
      *inputs->uniforms[TWIST] * (0.5 - lepida_wing_uv(&inputs->wing_axes, vertex).y);
  const double root = wing_angle(inputs, delay, drop);
  const double bend =
      (wing_angle(inputs, delay + *inputs->uniforms[LAG], drop) - root) * curved / half_span;
  const double squared = bend * bend * LEPIDA_TAU * LEPIDA_TAU;
  const double chord = curved * (1 - squared / 24 * (1 - squared / 80));
  const double tangent[] = {lepida_cosine(root + bend), lepida_sine(root + bend)};
  const double height = vertex->position.y;
  const bool is_thick = inputs->wing_axes.up.w > 0 && !is_butterfly(inputs);
  const double turned = is_thick ? LEPIDA_CLAMP(height, -x, x) : height;
  const vec3s normal = vertex->normal;
  vertex->position.x = (float)(side * (chord * lepida_cosine(root + bend / 2) +
                                       (x - curved) * tangent[0] - turned * tangent[1]));
  vertex->position.y = (float)(chord * lepida_sine(root + bend / 2) + (x - curved) * tangent[1] +
                               turned * tangent[0] + (height - turned));
  vertex->normal.x = (float)(normal.x * tangent[0] - side * normal.y * tangent[1]);
  vertex->normal.y = (float)(side * normal.x * tangent[1] + normal.y * tangent[0]);
}

// Turns about the X axis, with the front going up.
static vec3s pitched(vec3s v, float sine) {
  const float cosine = sqrtf(1 - sine * sine);
  return (vec3s){{v.x, cosine * v.y + sine * v.z, cosine * v.z - sine * v.y}};
}

// A butterfly draws its wings back as it glides, and farther at rest: the forewing by 21 degrees,
// and the hindwing by 7. Closed, both lean back by 7 more, which covers the abdomen.
// The hindwing trails on the upstroke and does not rise as far. It is never
// above the forewing, which pushes it down. A sheet that is both wings blends the two motions.
static void move_wing(const LepidaEffectInputs *inputs, LepidaVertex *vertex, double standing,
                      float closed) {
  const float span = (float)*inputs->uniforms[SPAN];
  const vec3s p = glms_vec3_divs(vertex->position, span);
  const double hind = vertex->part == LEPIDA_PART_WHOLE ? glm_clamp_zo(0.5F - p.z / 0.5F)
                                                        : vertex->part == LEPIDA_PART_HINDWING;
  const double sweep = lepida_mix(0.36, 0.13, hind) * fmax(standing, 0.35 * held(inputs));
  const double shortening = sweep * sweep / 2;
  const double ahead = p.z - 0.04; // of the wings' roots
  vertex->position.x +=
      span * (float)(sweep * ahead * glm_clamp(p.x / 0.14F, -1, 1) - shortening * p.x);
  vertex->position.z -= span * (float)(sweep * fabsf(p.x) + shortening * ahead);
  const double trailing = 0.5 + 0.5 * stroke_at(inputs, -0.12);
  const double stroke = *inputs->uniforms[STROKE] * fabs(*inputs->custom[AMPLITUDE_SCALE]);
  // The front of a hindwing is coupled to the forewing, and its rear is free.
  const double freedom = vertex->part == LEPIDA_PART_FOREWING ? 0 : glm_clamp_zo(0.3F - p.z / 0.4F);
  fold(inputs, vertex, freedom * 0.11 * stroke * trailing * trailing);
  const vec3s root = {{0, 0, 0.04F * span}};
  vertex->position =
      glms_vec3_add(root, pitched(glms_vec3_sub(vertex->position, root), 0.12F * closed));
}

// Returns a point of the extended proboscis, whose axis is a cubic Bezier curve from the face down
// to the perch. The vertex's normal on the coil says where it is round that axis.
static vec3s uncoiled(const LepidaVertex *vertex, float t) {
  const float s = 1 - t;
  const vec4s weights = {{s * s * s, 3 * t * s * s, 3 * t * t * s, t * t * t}};
  const vec3s axis = {{0, glms_vec4_dot(weights, (vec4s){{-0.014F, 0.02F, -0.02F, -0.135F}}),
                       glms_vec4_dot(weights, (vec4s){{0.13F, 0.2F, 0.185F, 0.16F}})}};
  const double coiled = 3.5 * t - 0.1;
  const double bent = (2.2 * sqrt(t + 0.01) - 0.4) / LEPIDA_TAU;
  const double radial =
      vertex->normal.y * lepida_cosine(coiled) + vertex->normal.z * lepida_sine(coiled);
  const vec3s outwards = {{vertex->normal.x, (float)(radial * lepida_cosine(bent)),
                           (float)(radial * lepida_sine(bent))}};
  return glms_vec3_muladds(outwards, 0.0012F - 0.0005F * t, axis);
}

// In flight the legs are drawn up against the thorax, and the abdomen swings against the wings.
static void move_body(const LepidaEffectInputs *inputs, LepidaVertex *vertex, double standing,
                      float closed) {
  const float span = (float)*inputs->uniforms[SPAN];
  vec3s p = glms_vec3_divs(vertex->position, span);
  if (vertex->part == LEPIDA_PART_LEG) {
    const float below = fminf(p.y + 0.04F, 0); // the hips
    const vec3s tucked = {{0.36F * p.x, p.y - 0.72F * below, 0.45F * p.z + 0.025F + 0.4F * below}};
    p = glms_vec3_lerp(tucked, p, (float)standing);
  } else if (vertex->part == LEPIDA_PART_PROBOSCIS) {
    // It unrolls from its base, and carries what is left of the coil at the front.
    const float t = glm_clamp_zo((vertex->uv.x - 0.5F) * 100);
    const float front = 1.125F * glm_smoothstep(0, 1, (float)*inputs->custom[PROBOSCIS_REACH]);
    const vec3s roll =
        glms_vec3_sub(uncoiled(vertex, fminf(front, 1)), (vec3s){{0, -0.0235F, 0.1335F}});
    const vec3s target = glms_vec3_lerp(glms_vec3_muladds(roll, fminf(8 * front, 1), p),
                                        uncoiled(vertex, t), glm_clamp_zo(8 * (front - t)));
    p = glms_vec3_lerp(p, target, fminf(20 * t, 1));
  } else {
    const double behind = fminf(p.z, 0);
    const double flapping =
        LEPIDA_CLAMP(*inputs->custom[AMPLITUDE_SCALE], -1, 1) * (1 - held(inputs));
    p.y +=
        (float)(0.6 * behind * behind * flapping * stroke_at(inputs, 0.4) - 0.07 * behind * closed);
  }
  vertex->position = glms_vec3_scale(p, span);
}

static void deform(const LepidaEffectInputs *inputs, LepidaVertex *vertex) {
  if (!is_butterfly(inputs)) {
    fold(inputs, vertex, 0);
    return;
  }
  const float standing = glm_smoothstep(0, 1, (float)*inputs->custom[LEG_REACH]);
  const float closed =
      standing * glm_smoothstep(40, 85, (float)(*inputs->custom[HOLD_ANGLE] * held(inputs)));
  (vertex->part >= LEPIDA_PART_SCALES ? move_body : move_wing)(inputs, vertex, standing, closed);
  vertex->position = pitched(vertex->position, LEPIDA_STANDING_PITCH * standing);
  const vec3s shift = {{0, LEPIDA_STANDING_LIFT, -0.045F}}; // which centres the feet on the origin
  vertex->position =
      glms_vec3_muladds(shift, (float)*inputs->uniforms[SPAN] * standing, vertex->position);
  vertex->normal = pitched(vertex->normal, LEPIDA_STANDING_PITCH * standing);
}

const LepidaBuiltin lepida_wings = {
    .name = "wings",
    .help = "Rotates the two halves of a mesh about its Z axis, like wings that keep their length.",
    .library = "wing_uv",
    .uniforms =
        {
            [SPEED] = {"speed", LEPIDA_IS_NUMBER(25), LEPIDA_ANIMATED,
                       .help = "Wingbeat rate in radians per second, unless flight drives it."},
            [STROKE] = {"stroke", LEPIDA_IS_NUMBER_IN(130, 0, 180), LEPIDA_ANIMATED,
                        .help = "Degrees from the top of the stroke to the bottom."},
            [DIHEDRAL] = {"dihedral", LEPIDA_IS_NUMBER_IN(15, -90, 90), LEPIDA_ANIMATED,
                          .help = "Degrees above horizontal at the middle of the stroke."},
            [DOWNSTROKE] = {"downstroke", LEPIDA_IS_NUMBER_IN(0.56, 0.05, 0.95), LEPIDA_ANIMATED,
                            .help = "Fraction of a beat that the downstroke takes."},
            [LAG] = {"lag", LEPIDA_IS_NUMBER_IN(0.08, 0, 0.25), LEPIDA_ANIMATED,
                     .help = "Fraction of a beat by which the tip lags behind the root."},
            [TWIST] = {"twist", LEPIDA_IS_NUMBER_IN(0.06, 0, 1), LEPIDA_ANIMATED,
                       .help = "Fraction of a beat by which the rear edge lags the front edge."},
            [SPAN] = {"span", LEPIDA_IS_NUMBER_IN(1, 1e-6, LEPIDA_HUGE),
                      .help = "The mesh's width, from tip to tip."},
            [USE_CUSTOM_DATA] = {"use_custom_data", LEPIDA_IS_BOOLEAN(true),
                                 .help = "If false, all instances ignore their custom data."},
        },
    .custom = {[PHASE] = {"phase", LEPIDA_NUMBER(0)},
               [SPEED_OFFSET] = {"speed_offset", LEPIDA_NUMBER(0)},
               [AMPLITUDE_SCALE] = {"amplitude_scale", LEPIDA_NUMBER(1)},
               [HOLD] = {"hold", LEPIDA_NUMBER(0)},
               [HOLD_ANGLE] = {"hold_angle", LEPIDA_NUMBER(0)},
               [LEG_REACH] = {"leg_reach", LEPIDA_NUMBER(0)},
               [PROBOSCIS_REACH] = {"proboscis_reach", LEPIDA_NUMBER(0)}},
    .clocks = {[BEAT] = {"beat", {"speed", "speed_offset"}}},
    .has_crease = true,
    .crease = 0.5F,
    .cpu = {reach, deform, growth},
};
