// To add a force, write its enum, table and evaluate function, and list it in
// `lepida_force_schemas`. If the terms of a LepidaForce cannot express it, add a term to force.h,
// and its kernel to force_kernels.c (an acceleration) or steering_kernels.c (a change of velocity).
#include "particles/forces/force_types.h"

#include "base/kernel_math.h"
#include "particles/forces/force_transform.h"
#include "particles/shapes/region.h"

// A force's record at the start of a step.
typedef struct Inputs {
  LepidaRecord *record;
  double time, dt;
  const LepidaStepConfig *config;
  const double *phases; // an offset for each wave of each octave
} Inputs;

static double number(Inputs in, int property) {
  return lepida_record_number(in.record, property, in.time);
}

static vec3s vector(Inputs in, int property) {
  return lepida_record_vec3(in.record, property, in.time);
}

static vec3s direction(Inputs in, int property) {
  return lepida_normalize_or(vector(in, property), (vec3s){{0, 1, 0}});
}

// Returns the fraction that remains after one step of exponential decay at the property's rate.
static double decay(Inputs in, int property) {
  const double exponent = number(in, property) * in.dt;
  return exponent < 30 ? lepida_exp(-exponent) : 0;
}

// Every table ends with these properties, from index `first` on.
enum { REGION, FALLOFF, INFLUENCE, PARENT, COMMON_COUNT };
// clang-format off
#define COMMON(first)                                                                              \
  [(first) + REGION] = {"region", LEPIDA_IS_RESOURCE("shape"),                                     \
    .help = "A `shape.sphere` or `shape.box` in which the force acts. Unlimited by default."},     \
  [(first) + FALLOFF] = {"falloff", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,                     \
    .help = "Distance outside the region over which the force fades to zero."},                    \
  [(first) + INFLUENCE] = {"influence", LEPIDA_IS_NONNEGATIVE(1), .axis = LEPIDA_AXIS_AGE,         \
    .flags = LEPIDA_PER_PARTICLE, .help = "Per-particle multiplier of the force."},               \
  [(first) + PARENT] = {"parent", LEPIDA_IS_RESOURCE("node"),                                      \
    .help = "A node that the force and its region move and turn with, in place of the swarm."}
// clang-format on

#define NUMBER(n) LEPIDA_IS_NUMBER(n), LEPIDA_ANIMATED
#define AMOUNT(n) LEPIDA_IS_NONNEGATIVE(n), LEPIDA_ANIMATED
#define VECTOR(x, y, z) LEPIDA_IS_VEC3(x, y, z), LEPIDA_ANIMATED
#define RADIUS LEPIDA_IS_NUMBER_IN(1, 1e-6, LEPIDA_HUGE), LEPIDA_ANIMATED
#define GRIP(n, what)                                                                              \
  AMOUNT(n), .flags = LEPIDA_OR_INFINITY,                                                          \
             .help = "Exponential decay rate of " what ", per second; `math.huge` is instant."

enum { GRAVITY_ACCELERATION, GRAVITY_END };
static const LepidaProperty gravity[] = {
    [GRAVITY_ACCELERATION] = {"acceleration", VECTOR(0, -9.81, 0),
                              .help = "In units per second squared."},
    COMMON(GRAVITY_END),
};

static void evaluate_gravity(LepidaForce *force, Inputs in) {
  force->uniform = vector(in, GRAVITY_ACCELERATION);
}

enum { DRAG_AMOUNT, DRAG_END };
static const LepidaProperty drag[] = {
    [DRAG_AMOUNT] = {"amount", AMOUNT(1), .help = "Exponential decay rate of speed, per second."},
    COMMON(DRAG_END),
};

static void evaluate_drag(LepidaForce *force, Inputs in) {
  force->drag = number(in, DRAG_AMOUNT);
}

enum { NOISE_STRENGTH, NOISE_FREQUENCY, NOISE_SPEED, NOISE_OCTAVES, NOISE_SEED, NOISE_END };
static const LepidaProperty noise[] = {
    [NOISE_STRENGTH] = {"strength", NUMBER(1), .help = "Root mean square of the acceleration."},
    [NOISE_FREQUENCY] = {"frequency", AMOUNT(1),
                         .help = "Radians per unit; eddies are up to about 3 / frequency across."},
    [NOISE_SPEED] = {"speed", NUMBER(0.5), .help = "Rate of change, in radians per second."},
    [NOISE_OCTAVES] = {"octaves", LEPIDA_IS_NUMBER_IN(2, 1, LEPIDA_MAX_OCTAVES),
                       .flags = LEPIDA_INTEGER,
                       .help = "Layers of noise, each half the size and strength of the last."},
    [NOISE_SEED] = {"seed", LEPIDA_IS_NUMBER(0), .flags = LEPIDA_INTEGER,
                    .help = "Selects the noise pattern."},
    COMMON(NOISE_END),
};

_Static_assert(LEPIDA_MAX_PHASES == LEPIDA_MAX_OCTAVES * LEPIDA_WAVES_PER_OCTAVE, "one per wave");

static LepidaKey octave_key(const LepidaRecord *record, LepidaKey scene_key, int octave) {
  if (lepida_record_schema(record)->properties != noise) {
    return lepida_key_named(scene_key, "gusts");
  }
  return lepida_key(lepida_key(scene_key, (uint64_t)lepida_record_integer(record, NOISE_SEED)),
                    octave);
}

// Returns the turns of a wave's phase per radian of the force's. Finer octaves change faster.
static double phase_scale(LepidaKey key, int octave, int wave) {
  const double rate = (0.6 + 0.8 * lepida_random(lepida_key(key, wave), 0)) * (wave % 2 ? -1 : 1);
  return rate * (1 + octave) / LEPIDA_TAU;
}

void lepida_force_phase_scales(const LepidaRecord *record, LepidaKey scene_key,
                               double scales[LEPIDA_MAX_PHASES]) {
  for (int i = 0; i < LEPIDA_MAX_PHASES; i++) {
    const int octave = i / LEPIDA_WAVES_PER_OCTAVE;
    scales[i] =
        phase_scale(octave_key(record, scene_key, octave), octave, i % LEPIDA_WAVES_PER_OCTAVE);
  }
}

// Curl noise, as a sum of plane waves. They run along the diagonals of a randomly rotated cube, so
// no direction is favoured, and have unrelated wavelengths, so the pattern never repeats.
static LepidaOctave noise_octave(Inputs in, int level, double frequency, double strength) {
  const LepidaKey key = octave_key(in.record, in.config->scene_key, level);
  const LepidaValue *speed = &in.record->values[lepida_force_rate(in.record)];
  static const vec3s diagonals[] = {{{1, 1, 1}}, {{1, -1, -1}}, {{-1, 1, -1}}, {{-1, -1, 1}}};
  const double degrees[] = {lepida_random(key, 4) * 360, lepida_random(key, 5) * 360,
                            lepida_random(key, 6) * 360};
  const mat3s rotation = glms_quat_mat3(lepida_rotation(lepida_vec3(degrees)));
  LepidaOctave octave;
  for (int i = 0; i < LEPIDA_WAVES_PER_OCTAVE; i++) {
    const LepidaKey wave_key = lepida_key(key, i);
    const vec3s along = glms_vec3_normalize(diagonals[i]);
    // Crossing with the next diagonal spreads the four amplitudes over all three axes.
    const vec3s across = glms_vec3_normalize(glms_vec3_cross(along, diagonals[(i + 1) % 4]));
    const double turns =
        lepida_value_phase(speed, phase_scale(key, level, i), in.time, in.config->loop) +
        in.phases[level * LEPIDA_WAVES_PER_OCTAVE + i];
    const double wavenumber = frequency / LEPIDA_TAU * (0.75 + 0.5 * lepida_random(wave_key, 1));
    octave.waves[i] = (LepidaWave){
        .wave = glms_vec3_scale(glms_mat3_mulv(rotation, along), (float)wavenumber),
        .amplitude = glms_vec3_scale(glms_mat3_mulv(rotation, across), (float)strength),
        .phase = (float)lepida_wrap_turns(lepida_random(wave_key, 2) + turns),
    };
  }
  return octave;
}

static void evaluate_noise(LepidaForce *force, Inputs in) {
  const int octaves = force->octave_count = lepida_record_integer(in.record, NOISE_OCTAVES);
  // A sine's mean square is 1/2, and the octaves' squared strengths form a geometric series.
  const double mean_square =
      LEPIDA_WAVES_PER_OCTAVE * 0.5 * (1 - 1.0 / (1 << 2 * octaves)) / (1 - 0.25);
  const double strength = number(in, NOISE_STRENGTH) / sqrt(mean_square);
  for (int i = 0; i < octaves; i++) {
    const int scale = 1 << i;
    force->octaves[i] = noise_octave(in, i, number(in, NOISE_FREQUENCY) * scale, strength / scale);
  }
}

enum { ATTRACTOR_POSITION, ATTRACTOR_STRENGTH, ATTRACTOR_RADIUS, ATTRACTOR_END };
static const LepidaProperty attractor[] = {
    [ATTRACTOR_POSITION] = {"position", VECTOR(0, 0, 0), .help = "The point that attracts."},
    [ATTRACTOR_STRENGTH] = {"strength", NUMBER(1),
                            .help = "Acceleration towards it, at any distance; negative repels."},
    [ATTRACTOR_RADIUS] = {"radius", RADIUS,
                          .help = "Within this distance the pull fades, to zero at the point."},
    COMMON(ATTRACTOR_END),
};

static void evaluate_attractor(LepidaForce *force, Inputs in) {
  force->vortex.position = vector(in, ATTRACTOR_POSITION);
  force->vortex.pull = (float)number(in, ATTRACTOR_STRENGTH);
  force->vortex.radius = (float)number(in, ATTRACTOR_RADIUS);
}

enum { VORTEX_POSITION, VORTEX_STRENGTH, VORTEX_RADIUS, VORTEX_AXIS, VORTEX_PULL, VORTEX_LIFT };
static const LepidaProperty vortex[] = {
    [VORTEX_POSITION] = {"position", VECTOR(0, 0, 0), .help = "A point on the axis."},
    [VORTEX_STRENGTH] = {"strength", NUMBER(1),
                         .help = "Acceleration around the axis, anticlockwise from its tip."},
    [VORTEX_RADIUS] = {"radius", RADIUS,
                       .help = "Within this distance strength and pull fade, to zero at the axis."},
    [VORTEX_AXIS] = {"axis", VECTOR(0, 1, 0), .flags = LEPIDA_NOT_ZERO, .help = "Axis direction."},
    [VORTEX_PULL] = {"pull", NUMBER(0), .help = "Acceleration towards the axis."},
    [VORTEX_LIFT] = {"lift", NUMBER(0), .help = "Acceleration along the axis."},
    COMMON(VORTEX_LIFT + 1),
};

static void evaluate_vortex(LepidaForce *force, Inputs in) {
  force->vortex.position = vector(in, VORTEX_POSITION);
  force->vortex.axis = direction(in, VORTEX_AXIS);
  force->vortex.swirl = (float)number(in, VORTEX_STRENGTH);
  force->vortex.pull = (float)number(in, VORTEX_PULL);
  force->vortex.radius = (float)number(in, VORTEX_RADIUS);
  force->uniform = glms_vec3_scale(force->vortex.axis, (float)number(in, VORTEX_LIFT));
}

enum { WIND_VELOCITY, WIND_AMOUNT, WIND_GUSTS, WIND_GUST_FREQUENCY, WIND_GUST_SPEED, WIND_END };
static const LepidaProperty wind[] = {
    [WIND_VELOCITY] = {"velocity", VECTOR(1, 0, 0), .help = "Velocity of the air."},
    [WIND_AMOUNT] = {"amount", AMOUNT(1),
                     .help = "Exponential decay rate of speed through the air, per second."},
    [WIND_GUSTS] = {"gusts", AMOUNT(0),
                    .help = "Standard deviation of the wind speed, as a fraction of it."},
    [WIND_GUST_FREQUENCY] = {"gust_frequency", AMOUNT(0.3),
                             .help = "Radians per unit; a gust is about 3 / this across."},
    [WIND_GUST_SPEED] = {"gust_speed", NUMBER(1),
                         .help = "How fast gusts come and go, in radians per second."},
    COMMON(WIND_END),
};

// Gusts are one octave of noise whose amplitudes all point along the wind.
static void evaluate_wind(LepidaForce *force, Inputs in) {
  force->drag = number(in, WIND_AMOUNT);
  force->uniform = glms_vec3_scale(vector(in, WIND_VELOCITY), (float)force->drag);
  if (number(in, WIND_GUSTS) > 0) {
    const float scale = (float)(number(in, WIND_GUSTS) / sqrt(LEPIDA_WAVES_PER_OCTAVE * 0.5));
    force->octaves[force->octave_count++] = noise_octave(in, 0, number(in, WIND_GUST_FREQUENCY), 0);
    for (int i = 0; i < LEPIDA_WAVES_PER_OCTAVE; i++) {
      force->octaves[0].waves[i].amplitude = glms_vec3_scale(force->uniform, scale);
    }
  }
}

static void set_steering(LepidaForce *force, Inputs in, LepidaSteeringKind kind, int speed,
                         int grip) {
  force->speed = speed;
  force->steering = (LepidaSteering){kind, (float)in.dt, (float)decay(in, grip)};
}

enum { ORBIT_SPEED, ORBIT_GRIP, ORBIT_POSITION, ORBIT_AXIS, ORBIT_RADIAL, ORBIT_END };
static const LepidaProperty orbit[] = {
    [ORBIT_SPEED] = {"speed", NUMBER(90), .flags = LEPIDA_PER_PARTICLE,
                     .help = "Degrees per second around the axis, anticlockwise from its tip."},
    [ORBIT_GRIP] = {"grip", GRIP(10, "other motion")},
    [ORBIT_POSITION] = {"position", VECTOR(0, 0, 0), .help = "A point on the axis."},
    [ORBIT_AXIS] = {"axis", VECTOR(0, 1, 0), .flags = LEPIDA_NOT_ZERO,
                    .help = "Axis direction. Motion along the axis is unaffected."},
    [ORBIT_RADIAL] = {"radial", NUMBER(0), .help = "Units per second away from the axis."},
    COMMON(ORBIT_END),
};

static void evaluate_orbit(LepidaForce *force, Inputs in) {
  set_steering(force, in, LEPIDA_STEER_ORBIT, ORBIT_SPEED, ORBIT_GRIP);
  force->steering.position = vector(in, ORBIT_POSITION);
  force->steering.axis = direction(in, ORBIT_AXIS);
  force->steering.radial = (float)number(in, ORBIT_RADIAL);
}

enum { PATH_SPEED, PATH_GRIP, PATH_POINTS, PATH_CLOSED, PATH_SMOOTH, PATH_OFFSET, PATH_PULL };
static const LepidaProperty point = {LEPIDA_IS_OPTIONAL_VEC3};
static const LepidaProperty path[] = {
    [PATH_SPEED] = {"speed", LEPIDA_IS_NUMBER(1), .flags = LEPIDA_PER_PARTICLE,
                    .help = "Units per second along the path, from the particle's birth."},
    [PATH_GRIP] = {"grip", GRIP(10, "other motion")},
    [PATH_POINTS] = {"points", LEPIDA_IS_LIST(&point, LEPIDA_MAX_PATH_POINTS),
                     .help = "Points that the path passes through; at least two."},
    [PATH_CLOSED] = {"closed", LEPIDA_IS_BOOLEAN(false),
                     .help = "Joins the ends. An open path releases particles at its end."},
    [PATH_SMOOTH] = {"smooth", LEPIDA_IS_BOOLEAN(true),
                     .help = "Uses a spline through the points instead of straight lines."},
    [PATH_OFFSET] = {"offset", LEPIDA_IS_NUMBER_IN(0, 0, 1), .flags = LEPIDA_PER_PARTICLE,
                     .help = "Where a particle starts, as a fraction of the path's length."},
    [PATH_PULL] = {"pull", AMOUNT(2),
                   .help = "Exponential decay rate of the distance from a particle to its point on "
                           "the path, per second."},
    COMMON(PATH_PULL + 1),
};

typedef struct PathForce {
  LepidaRecord record;
  LepidaPath path;
} PathForce;

static void evaluate_path(LepidaForce *force, Inputs in) {
  LepidaPath *table = &((PathForce *)in.record)->path;
  lepida_path_prepare(table, lepida_record_resource(in.record, PATH_POINTS),
                      lepida_record_flag(in.record, PATH_CLOSED),
                      lepida_record_flag(in.record, PATH_SMOOTH));
  set_steering(force, in, LEPIDA_STEER_PATH, PATH_SPEED, PATH_GRIP);
  force->offset = PATH_OFFSET;
  force->steering.path = table;
  force->steering.pull = (float)((1 - decay(in, PATH_PULL)) / in.dt);
}

enum { LIMIT_SPEED, LIMIT_GRIP, LIMIT_END };
static const LepidaProperty speed_limit[] = {
    [LIMIT_SPEED] = {"speed", LEPIDA_IS_NONNEGATIVE(1), .axis = LEPIDA_AXIS_AGE,
                     .flags = LEPIDA_PER_PARTICLE,
                     .help = "The limit in units per second, before `over_life.speed` applies."},
    [LIMIT_GRIP] = {"grip", GRIP(INFINITY, "excess speed")},
    COMMON(LIMIT_END),
};

static void evaluate_speed_limit(LepidaForce *force, Inputs in) {
  set_steering(force, in, LEPIDA_STEER_SPEED_LIMIT, LIMIT_SPEED, LIMIT_GRIP);
}

int lepida_force_rate(const LepidaRecord *record) {
  const LepidaProperty *table = lepida_record_schema(record)->properties;
  return table == noise  ? NOISE_SPEED
         : table == wind ? WIND_GUST_SPEED
         : table == path ? PATH_SPEED
                         : -1;
}

static int first_common(const LepidaRecord *record) {
  return lepida_record_schema(record)->count - COMMON_COUNT;
}

static bool check(const LepidaRecord *record, LepidaError *error) {
  const LepidaRecord *region = lepida_record_resource(record, first_common(record) + REGION);
  return lepida_region_check(region, error) &&
         (lepida_record_schema(record)->properties != path ||
          lepida_list_count(lepida_record_resource(record, PATH_POINTS)) >= 2 ||
          lepida_fail(error, "points must hold at least two"));
}

typedef struct ForceType {
  LepidaSchema schema;
  void (*evaluate)(LepidaForce *force, Inputs in);
} ForceType;

// Makes a schema from the table `name`, the function `evaluate_name`, and further schema fields.
#define FORCE(name, ...)                                                                           \
  (const LepidaSchema *)&(const ForceType) {                                                       \
    {LEPIDA_SCHEMA("force." #name, "force", name), .check = check, __VA_ARGS__}, evaluate_##name   \
  }

const LepidaSchema *const lepida_force_schemas[] = {
    FORCE(gravity, .help = "Constant acceleration."),
    FORCE(drag, .help = "Linear drag: slows particles in proportion to their speed."),
    FORCE(noise, .help = "Curl noise: turbulence that stirs a swarm without bunching it."),
    FORCE(vortex, .help = "Swirls particles around an axis."),
    FORCE(attractor, .help = "Pulls particles towards a point."),
    FORCE(wind, .help = "Drags particles towards the velocity of moving air."),
    FORCE(orbit, .help = "Steers particles in circles around an axis."),
    FORCE(path, .help = "Steers particles along a spline.",
          .extra_size = sizeof(PathForce) - sizeof(LepidaRecord)),
    FORCE(speed_limit, .help = "Limits the particles' speed, after all other forces."),
    NULL,
};

LepidaForce lepida_force_evaluate(LepidaRecord *record, const LepidaSwarm *swarm,
                                  const double *phases) {
  const LepidaStepConfig *config = &swarm->clock.config;
  const double time = lepida_swarm_step_time(swarm);
  const Inputs in = {record, time, lepida_seconds(config->step_ticks), config, phases};
  const int common = first_common(record);
  const LepidaRecord *region = lepida_record_resource(record, common + REGION);
  const LepidaRecord *parent = lepida_record_resource(record, common + PARENT);
  LepidaForce force = {record, .influence = common + INFLUENCE, .has_region = region};
  force.is_weighted = region || !lepida_record_is_initial(record, force.influence);
  if (region) {
    force.region = lepida_region_sdf(region, parent, swarm, time);
    force.falloff = (float)number(in, common + FALLOFF);
  }
  ((const ForceType *)lepida_record_schema(record))->evaluate(&force, in);
  if (parent) {
    lepida_force_transform(&force, glms_mat4_mul(lepida_swarm_from_world(swarm, time),
                                                 lepida_node_transform(parent, time)));
  }
  return force;
}
