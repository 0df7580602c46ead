#include "particles/forces.h"

#include "base/kernel_math.h"

enum { GRAVITY_ACCELERATION };
static const LepidaProperty gravity[] = {
    {"acceleration", LEPIDA_IS_VEC3(0, -9.81, 0), LEPIDA_ANIMATED,
     .help = "Units a second, each second."},
};

enum { DRAG_AMOUNT };
static const LepidaProperty drag[] = {
    {"amount", LEPIDA_IS_AMOUNT(1), LEPIDA_ANIMATED,
     .help = "Speed falls by a factor of e in 1 / amount seconds."},
};

enum { NOISE_STRENGTH, NOISE_FREQUENCY, NOISE_SPEED, NOISE_OCTAVES, NOISE_SEED };
static const LepidaProperty noise[] = {
    {"strength", LEPIDA_IS_NUMBER(1), LEPIDA_ANIMATED,
     .help = "The root mean square of the acceleration."},
    {"frequency", LEPIDA_IS_AMOUNT(1), LEPIDA_ANIMATED,
     .help = "Radians a unit: the largest eddies are about 3 / frequency across."},
    {"speed", LEPIDA_IS_NUMBER(0.5), LEPIDA_ANIMATED,
     .help = "Radians a second at which the eddies change."},
    {"octaves", LEPIDA_IS_NUMBER_IN(2, 1, LEPIDA_MAX_OCTAVES), .flags = LEPIDA_WHOLE,
     .help = "Sizes of eddy, each half as large and half as strong as the last."},
    {"seed", LEPIDA_IS_NUMBER(0), .flags = LEPIDA_WHOLE, .help = "Picks another pattern."},
};

enum { WELL_POSITION, WELL_STRENGTH, WELL_RADIUS, VORTEX_AXIS, VORTEX_PULL, VORTEX_LIFT };
static const LepidaProperty vortex[] = {
    {"position", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED, .help = "A point on the axis."},
    {"strength", LEPIDA_IS_NUMBER(1), LEPIDA_ANIMATED,
     .help = "Acceleration around the axis, anticlockwise as seen from its tip."},
    {"radius", LEPIDA_IS_NUMBER_IN(1, 1e-6, LEPIDA_HUGE), LEPIDA_ANIMATED,
     .help = "Of the core, in which strength and pull fade to nothing at the axis."},
    {"axis", LEPIDA_IS_VEC3(0, 1, 0), LEPIDA_ANIMATED, .flags = LEPIDA_NOT_ZERO,
     .help = "The direction of the axis."},
    {"pull", LEPIDA_IS_NUMBER(0), LEPIDA_ANIMATED, .help = "Acceleration towards the axis."},
    {"lift", LEPIDA_IS_NUMBER(0), LEPIDA_ANIMATED, .help = "Acceleration along the axis."},
};

static const LepidaProperty attractor[] = {
    {"position", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED, .help = "The point that attracts."},
    {"strength", LEPIDA_IS_NUMBER(1), LEPIDA_ANIMATED,
     .help = "Acceleration towards it, at any distance; negative repels."},
    {"radius", LEPIDA_IS_NUMBER_IN(1, 1e-6, LEPIDA_HUGE), LEPIDA_ANIMATED,
     .help = "Of the core, in which the pull fades to nothing at the point."},
};

enum { GRAVITY, DRAG, NOISE, VORTEX, ATTRACTOR };
static const LepidaSchema schemas[] = {
    {LEPIDA_SCHEMA("force.gravity", "force", gravity), .help = "The same pull everywhere."},
    {LEPIDA_SCHEMA("force.drag", "force", drag), .help = "Slows in proportion to speed."},
    {LEPIDA_SCHEMA("force.noise", "force", noise),
     .help = "Curl noise: eddies that stir a swarm without bunching it."},
    {LEPIDA_SCHEMA("force.vortex", "force", vortex), .help = "A whirlwind around a line."},
    {LEPIDA_SCHEMA("force.attractor", "force", attractor), .help = "A pull towards a point."},
};

const LepidaSchema *const lepida_force_schemas[] = {schemas,     schemas + 1, schemas + 2,
                                                    schemas + 3, schemas + 4, NULL};

// The waves run along the diagonals of a cube that is turned at random, so no direction is
// favoured, and have unrelated lengths, so the pattern never repeats.
static LepidaOctave build_octave(LepidaKey key, double frequency, double strength, double turns) {
  static const vec3s diagonals[] = {{{1, 1, 1}}, {{1, -1, -1}}, {{-1, 1, -1}}, {{-1, -1, 1}}};
  const double degrees[] = {lepida_random(key, 4) * 360, lepida_random(key, 5) * 360,
                            lepida_random(key, 6) * 360};
  const mat3s turn = glms_quat_mat3(lepida_rotation(lepida_vec3(degrees)));
  LepidaOctave octave;
  for (int i = 0; i < LEPIDA_WAVES_PER_OCTAVE; i++) {
    const LepidaKey own = lepida_key(key, i);
    const vec3s along = glms_vec3_normalize(diagonals[i]);
    // Crossing with the next diagonal spreads the four pushes over all three axes.
    const vec3s across = glms_vec3_normalize(glms_vec3_cross(along, diagonals[(i + 1) % 4]));
    const double pace = (0.6 + 0.8 * lepida_random(own, 0)) * (i % 2 ? -1 : 1);
    const double length = frequency / LEPIDA_TAU * (0.75 + 0.5 * lepida_random(own, 1));
    octave.waves[i] = (LepidaWave){
        .wave = glms_vec3_scale(glms_mat3_mulv(turn, along), (float)length),
        .push = glms_vec3_scale(glms_mat3_mulv(turn, across), (float)strength),
        .phase = (float)lepida_wrap_turns(lepida_random(own, 2) + pace * turns),
    };
  }
  return octave;
}

static void add_noise(const LepidaRecord *force, double time, LepidaKey key, LepidaField *field) {
  const int octaves = lepida_record_integer(force, NOISE_OCTAVES);
  const double frequency = lepida_record_number(force, NOISE_FREQUENCY, time);
  const double turns = lepida_value_integral(&force->values[NOISE_SPEED], time) / LEPIDA_TAU;
  // A sine's mean square is a half, and the octaves' squares make a geometric series.
  const double mean_square =
      LEPIDA_WAVES_PER_OCTAVE * 0.5 * (1 - 1.0 / (1 << 2 * octaves)) / (1 - 0.25);
  const double strength = lepida_record_number(force, NOISE_STRENGTH, time) / sqrt(mean_square);
  key = lepida_key(key, (uint64_t)lepida_record_integer(force, NOISE_SEED));
  for (int i = 0; i < octaves; i++) {
    const int scale = 1 << i;
    field->octaves[field->octave_count++] =
        build_octave(lepida_key(key, i), frequency * scale, strength / scale, turns * (1 + i));
  }
}

static void add_well(const LepidaRecord *force, double time, LepidaField *field) {
  LepidaWell well = {
      .position = lepida_record_vec3(force, WELL_POSITION, time),
      .pull = (float)lepida_record_number(force, WELL_STRENGTH, time),
      .radius = (float)lepida_record_number(force, WELL_RADIUS, time),
  };
  if (lepida_record_schema(force) == &schemas[VORTEX]) {
    const float lift = (float)lepida_record_number(force, VORTEX_LIFT, time);
    well.axis = lepida_direction(lepida_record_vec3(force, VORTEX_AXIS, time), (vec3s){{0, 1, 0}});
    well.swirl = well.pull;
    well.pull = (float)lepida_record_number(force, VORTEX_PULL, time);
    field->uniform = glms_vec3_muladds(well.axis, lift, field->uniform);
  }
  field->wells[field->well_count++] = well;
}

void lepida_field_build(const LepidaList *forces, double time, LepidaKey key, LepidaField *field) {
  field->is_empty = lepida_list_count(forces) == 0;
  field->uniform = glms_vec3_zero();
  field->drag = 0;
  field->octave_count = field->well_count = 0;
  for (size_t i = 0; i < lepida_list_count(forces); i++) {
    const LepidaRecord *force = lepida_list_resource(forces, i);
    switch (lepida_record_schema(force) - schemas) {
    case GRAVITY:
      field->uniform =
          glms_vec3_add(field->uniform, lepida_record_vec3(force, GRAVITY_ACCELERATION, time));
      break;
    case DRAG:
      field->drag += lepida_record_number(force, DRAG_AMOUNT, time);
      break;
    case NOISE:
      add_noise(force, time, key, field);
      break;
    default:
      add_well(force, time, field);
    }
  }
}
