#include "particles/swarm_schema.h"

#include "assets/mesh/primitives.h"
#include "particles/appearance/flipbook.h"
#include "particles/appearance/trail.h"
#include "particles/behaviors/behavior_properties.h"
#include "particles/behaviors/targets.h"
#include "particles/collision/colliders.h"
#include "particles/emit/sub_emitters.h"
#include "particles/forces/force_types.h"
#include "particles/shapes/shape.h"

// The option can differ per particle, and its curves run over this axis.
#define VARIES(over) .axis = LEPIDA_AXIS_##over, .flags = LEPIDA_PER_PARTICLE
#define IS_SCALE                                                                                   \
  LEPIDA_IS_VECTOR_IN(3, 0, LEPIDA_HUGE), .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_SCALAR

static const LepidaProperty start[] = {
    [LEPIDA_START_LIFETIME] = {"lifetime", LEPIDA_IS_NONNEGATIVE(5), .axis = LEPIDA_AXIS_CYCLE,
                               .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_INFINITY,
                               .help = "Seconds; `math.huge` never expires."},
    [LEPIDA_START_SIZE] = {"size", LEPIDA_IS_NONNEGATIVE(1), VARIES(CYCLE),
                           .help = "Scales the mesh."},
    [LEPIDA_START_COLOR] = {"color", LEPIDA_IS_COLOR(1, 1, 1), VARIES(CYCLE),
                            .help = "Tints the material."},
    [LEPIDA_START_ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), VARIES(CYCLE),
                               .help = "Euler angles in degrees, applied before alignment."},
    [LEPIDA_START_SPEED] = {"speed", LEPIDA_IS_NUMBER(0), VARIES(CYCLE),
                            .help = "Initial speed along the shape's direction."},
    [LEPIDA_START_SCALE] = {"scale", IS_SCALE, .initial = LEPIDA_VEC3(1, 1, 1),
                            .axis = LEPIDA_AXIS_CYCLE,
                            .help = "Multiplies the size along each mesh axis."},
    [LEPIDA_START_SPIN] = {"spin", LEPIDA_IS_VEC3(0, 0, 0), VARIES(CYCLE),
                           .help = "Angular velocity in degrees per second, before alignment."},
};

static const LepidaProperty over_life[] = {
    [LEPIDA_OVER_LIFE_SIZE] = {"size", LEPIDA_IS_NONNEGATIVE(1), VARIES(AGE),
                               .help = "Multiplies the size."},
    [LEPIDA_OVER_LIFE_COLOR] = {"color", LEPIDA_IS_COLOR(1, 1, 1), VARIES(AGE),
                                .help = "Multiplies the colour."},
    [LEPIDA_OVER_LIFE_SPEED] = {"speed", LEPIDA_IS_NONNEGATIVE(1), VARIES(AGE),
                                .help = "Multiplies the velocity."},
    [LEPIDA_OVER_LIFE_SCALE] = {"scale", IS_SCALE, .initial = LEPIDA_VEC3(1, 1, 1),
                                .axis = LEPIDA_AXIS_AGE,
                                .help = "Multiplies the size along each mesh axis."},
    [LEPIDA_OVER_LIFE_ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), VARIES(AGE),
                                   .help = "Euler angles in degrees, applied first."},
};

static const LepidaProperty by_speed[] = {
    [LEPIDA_BY_SPEED_SIZE] = {"size", LEPIDA_IS_NONNEGATIVE(1), VARIES(SPEED),
                              .help = "Multiplies the size."},
    [LEPIDA_BY_SPEED_COLOR] = {"color", LEPIDA_IS_COLOR(1, 1, 1), VARIES(SPEED),
                               .help = "Multiplies the colour."},
};

static const LepidaProperty burst[] = {
    [LEPIDA_BURST_TIME] = {"time", LEPIDA_IS_NONNEGATIVE(0),
                           .help = "Seconds into the emitter's cycle."},
    [LEPIDA_BURST_COUNT] = {"count", LEPIDA_IS_NUMBER_IN(1, 0, LEPIDA_MAX_PARTICLES),
                            .axis = LEPIDA_AXIS_CYCLE,
                            .flags = LEPIDA_INTEGER | LEPIDA_PER_PARTICLE,
                            .help = "Particles spawned at once."},
    [LEPIDA_BURST_REPEATS] =
        {"repeats", LEPIDA_IS_NONNEGATIVE(0), .flags = LEPIDA_INTEGER | LEPIDA_OR_INFINITY,
         .help = "Extra repetitions, up to the end of the cycle; can be `math.huge`."},
    [LEPIDA_BURST_INTERVAL] = {"interval", LEPIDA_IS_NUMBER_IN(1, 1e-3, LEPIDA_HUGE),
                               .help = "Seconds between repeats."},
    [LEPIDA_BURST_PROBABILITY] = {"probability", LEPIDA_IS_NUMBER_IN(1, 0, 1),
                                  .axis = LEPIDA_AXIS_CYCLE,
                                  .help = "Probability that each repetition fires."},
};

static const LepidaSchema start_schema = {LEPIDA_SCHEMA("particles.start", "group", start),
                                          .help = "The initial values of a particle."};
static const LepidaSchema over_life_schema = {
    LEPIDA_SCHEMA("particles.over_life", "group", over_life),
    .help = "Curves over normalised age: 0 at birth, 1 at death."};
static const LepidaSchema by_speed_schema = {
    LEPIDA_SCHEMA("particles.by_speed", "group", by_speed),
    .help = "Curves over a particle's speed, in units per second."};
static const LepidaSchema burst_schema = {LEPIDA_SCHEMA("particles.burst", "group", burst),
                                          .help = "Spawns many particles at once."};

static const LepidaProperty custom_item = {LEPIDA_IS_QUANTITY, .axis = LEPIDA_AXIS_AGE,
                                           .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_FUNCTION};
static const LepidaProperty burst_item = {LEPIDA_IS_GROUP(&burst_schema)};
static const LepidaProperty force_item = {LEPIDA_IS_RESOURCE("force")};
static const LepidaProperty behavior_item = {LEPIDA_IS_RESOURCE("behavior")};
static const LepidaProperty collider_item = {LEPIDA_IS_RESOURCE("collider")};
static const LepidaProperty sub_emitter_item = {LEPIDA_IS_GROUP(&lepida_sub_emitter_schema)};
static const char *const sorts[] = {[LEPIDA_SORT_DISTANCE] = "distance",
                                    [LEPIDA_SORT_YOUNGEST_IN_FRONT] = "youngest_in_front",
                                    [LEPIDA_SORT_OLDEST_IN_FRONT] = "oldest_in_front",
                                    [LEPIDA_SORT_NONE] = "none",
                                    NULL};
static const char *const spaces[] = {
    [LEPIDA_SPACE_WORLD] = "world", [LEPIDA_SPACE_LOCAL] = "local", NULL};
static const char *const alignments[] = {[LEPIDA_ALIGN_VELOCITY] = "velocity",
                                         [LEPIDA_ALIGN_NONE] = "none",
                                         [LEPIDA_ALIGN_CAMERA] = "camera",
                                         [LEPIDA_ALIGN_STRETCH] = "stretch",
                                         NULL};

static const LepidaProperty properties[] = {
    LEPIDA_OBJECT_PROPERTIES(LEPIDA_PER_PARTICLE, &custom_item, LEPIDA_DETAIL_AUTO),
    [LEPIDA_SWARM_RATE] = {"rate", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,
                           .help = "Particles spawned per second."},
    [LEPIDA_SWARM_RATE_OVER_DISTANCE] = {"rate_over_distance", LEPIDA_IS_NONNEGATIVE(0),
                                         LEPIDA_ANIMATED,
                                         .help = "Particles spawned per world unit moved."},
    [LEPIDA_SWARM_BURSTS] = {"bursts", LEPIDA_IS_LIST(&burst_item, 1024),
                             .help = "Groups of particles spawned at set times."},
    [LEPIDA_SWARM_DURATION] =
        {"duration", LEPIDA_IS_OPTIONAL_NUMBER(1e-3, LEPIDA_HUGE),
         .help = "Seconds in the emitter's cycle. If unset, it is 5 and `rate` never stops."},
    [LEPIDA_SWARM_LOOPING] = {"looping", LEPIDA_IS_BOOLEAN(false),
                              .help = "Repeats the cycle and its bursts."},
    [LEPIDA_SWARM_PREWARM] = {"prewarm", LEPIDA_IS_NUMBER_IN(0, 0, 3600),
                              .flags = LEPIDA_OR_BOOLEAN,
                              .help = "Seconds simulated before time 0; `true` is one cycle."},
    [LEPIDA_SWARM_DELAY] = {"delay", LEPIDA_IS_NONNEGATIVE(0),
                            .help = "Seconds before the first cycle starts."},
    [LEPIDA_SWARM_AUTOPLAY] = {"autoplay", LEPIDA_IS_BOOLEAN(true),
                               .help = "If false, the emitter waits for `:play()`."},
    [LEPIDA_SWARM_SPACE] =
        {"space", LEPIDA_IS_ENUM(spaces),
         .help = "Simulation space: \"local\" particles and forces move with the node."},
    [LEPIDA_SWARM_CAPACITY] = {"capacity", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_MAX_PARTICLES),
                               .flags = LEPIDA_INTEGER,
                               .help = "Maximum live particles. It reserves no memory."},
    [LEPIDA_SWARM_SHAPE] = {"shape", LEPIDA_IS_RESOURCE("shape"),
                            .schema = &lepida_point_shape_schema,
                            .help = "Where particles spawn, and their initial direction."},
    [LEPIDA_SWARM_INHERIT_VELOCITY] =
        {"inherit_velocity", LEPIDA_IS_NUMBER(0), VARIES(CYCLE),
         .help = "Fraction of the emitter's velocity that a new particle gets."},
    [LEPIDA_SWARM_START] = {"start", LEPIDA_IS_GROUP(&start_schema), .help = "Initial values."},
    [LEPIDA_SWARM_OVER_LIFE] = {"over_life", LEPIDA_IS_GROUP(&over_life_schema),
                                .help = "Curves over a particle's lifetime."},
    [LEPIDA_SWARM_BY_SPEED] = {"by_speed", LEPIDA_IS_GROUP(&by_speed_schema),
                               .help = "Curves over a particle's speed."},
    [LEPIDA_SWARM_FORCES] = {"forces", LEPIDA_IS_LIST(&force_item, LEPIDA_MAX_FORCES),
                             .help = "Forces that act on the particles."},
    [LEPIDA_SWARM_BEHAVIORS] = {"behaviors", LEPIDA_IS_LIST(&behavior_item, LEPIDA_MAX_BEHAVIORS),
                                .help = "Flight, flocking, perching and gathering, in any order."},
    [LEPIDA_SWARM_COLLIDERS] = {"colliders", LEPIDA_IS_LIST(&collider_item, LEPIDA_MAX_COLLIDERS),
                                .help = "Surfaces that particles collide with."},
    [LEPIDA_SWARM_COLLISION_RADIUS] = {"collision_radius", LEPIDA_IS_NONNEGATIVE(0),
                                       .help = "Collision radius, as a multiple of `start.size`."},
    [LEPIDA_SWARM_SUB_EMITTERS] =
        {"sub_emitters", LEPIDA_IS_LIST(&sub_emitter_item, LEPIDA_MAX_SUB_EMITTERS),
         .help = "Spawn into other swarms when particles spawn, collide or die."},
    [LEPIDA_SWARM_ALIGN] =
        {"align", LEPIDA_IS_ENUM(alignments),
         .help = "\"velocity\" points +Z along it; \"camera\" and \"stretch\" are billboards."},
    [LEPIDA_SWARM_STRETCH] = {"stretch", LEPIDA_IS_NONNEGATIVE(0.05), LEPIDA_ANIMATED,
                              .help = "With `align = \"stretch\"`, adds the distance moved in this "
                                      "many seconds to the length."},
    [LEPIDA_SWARM_FLIPBOOK] = {"flipbook", LEPIDA_IS_GROUP(&lepida_flipbook_schema),
                               .help = "Sprite sheet animation."},
    [LEPIDA_SWARM_TRAIL] = {"trail", LEPIDA_IS_GROUP(&lepida_trail_schema),
                            .help = "A ribbon behind each particle."},
    [LEPIDA_SWARM_SORT] = {"sort", LEPIDA_IS_ENUM(sorts),
                           .help = "Draw order for `blend = \"alpha\"`."},
};

// clang-format off
#define OVERRIDES(space, factors)                                                                  \
  [LEPIDA_START_LIFETIME] = {"lifetime", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_HUGE),                \
   .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_INFINITY, .help = "Seconds from birth to death."},     \
  [LEPIDA_START_SIZE] = {"size", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_HUGE), VARIES(NONE),          \
   .help = (factors)},                                                                             \
  [LEPIDA_START_COLOR] = {"color", LEPIDA_IS_OPTIONAL_COLOR, VARIES(NONE),                         \
   .help = (factors)},                                                                             \
  [LEPIDA_START_ROTATION] = {"rotation", LEPIDA_IS_OPTIONAL_VEC3, VARIES(NONE),                    \
   .help = "Euler angles in degrees, applied before alignment."},                                  \
  [LEPIDA_START_SPEED] = {"speed", LEPIDA_IS_OPTIONAL_NUMBER(-LEPIDA_HUGE, LEPIDA_HUGE),           \
   VARIES(NONE), .help = "Along the particle's direction. Ignored if `velocity` is given."},       \
  [LEPIDA_START_SCALE] = {"scale", IS_SCALE, .help = (factors)},                                   \
  [LEPIDA_START_SPIN] = {"spin", LEPIDA_IS_OPTIONAL_VEC3, VARIES(NONE),                            \
   .help = "Degrees per second, as in `start`."},                                                    \
  [LEPIDA_START_POSITION] = {"position", LEPIDA_IS_OPTIONAL_VEC3, VARIES(NONE), .help = (space)},  \
  [LEPIDA_START_VELOCITY] = {"velocity", LEPIDA_IS_OPTIONAL_VEC3, VARIES(NONE), .help = (space)},  \
  [LEPIDA_START_CUSTOM] = {"custom", LEPIDA_IS_MAP(&custom_override, LEPIDA_MAX_CUSTOM),           \
   .help = "Custom data, by name."}
// clang-format on

static const LepidaProperty custom_override = {LEPIDA_IS_QUANTITY, .flags = LEPIDA_PER_PARTICLE};

static const LepidaProperty emit[] = {
    OVERRIDES("In the swarm's `space`.", "Base value, before `over_life`."),
    [LEPIDA_EMIT_COUNT] = {"count", LEPIDA_IS_NUMBER_IN(1, 0, LEPIDA_MAX_PARTICLES),
                           .flags = LEPIDA_INTEGER, .help = "Particles to spawn."},
};

static const LepidaProperty set[] = {
    OVERRIDES("In world space, as `get` returns it.", "As drawn, as `get` returns it."),
    [LEPIDA_SET_AGE] = {"age", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_HUGE),
                        .help = "Seconds since birth."},
};

const LepidaSchema lepida_emit_schema = {
    LEPIDA_SCHEMA("particles:emit", "options", emit),
    .help = "Spawns particles now. Defaults come from the swarm's shape, `start` and `custom`."};
const LepidaSchema lepida_set_schema = {LEPIDA_SCHEMA("particles:set", "options", set),
                                        .help = "Changes one live particle."};

static bool can_be_infinite(const LepidaValue *lifetime) {
  const LepidaList *random = lepida_value_as_random(lifetime);
  bool is_infinite = lifetime->components[0] == INFINITY;
  for (size_t i = 0; i < lepida_list_count(random); i++) {
    is_infinite |= can_be_infinite(&random->items[i].value);
  }
  return is_infinite;
}

bool lepida_swarm_check_lifetime(const LepidaRecord *swarm, const LepidaValue *lifetime,
                                 LepidaError *error) {
  static const char problem[] = "is a curve over life, which an endless lifetime cannot use";
  if (!can_be_infinite(lifetime)) {
    return true;
  }
  const LepidaRecord *factors = lepida_record_resource(swarm, LEPIDA_SWARM_OVER_LIFE);
  for (size_t i = 0; i < LEPIDA_COUNT(over_life); i++) {
    if (lepida_value_has_curve(&factors->values[i])) {
      return lepida_fail(error, "over_life.%s %s", over_life[i].name, problem);
    }
  }
  const LepidaList *custom = lepida_record_resource(swarm, LEPIDA_OBJECT_CUSTOM);
  for (size_t i = 0; i < lepida_list_count(custom); i++) {
    if (lepida_value_has_curve(&custom->items[i].value)) {
      return lepida_fail(error, "custom.%s %s", custom->items[i].name->characters, problem);
    }
  }
  return true;
}

static bool check(const LepidaRecord *swarm, LepidaError *error) {
  const LepidaRecord *start_values = lepida_record_resource(swarm, LEPIDA_SWARM_START);
  const LepidaSwarm *state = (const LepidaSwarm *)swarm;
  if (state->clock.config.is_live &&
      state->space != lepida_record_integer(swarm, LEPIDA_SWARM_SPACE)) {
    return lepida_fail(error, "space cannot change while the swarm runs in a live scene");
  }
  return lepida_object_check(swarm, error) &&
         lepida_behaviors_check(lepida_record_resource(swarm, LEPIDA_SWARM_BEHAVIORS), error) &&
         lepida_targets_check(swarm, error) &&
         lepida_swarm_check_lifetime(swarm, &start_values->values[LEPIDA_START_LIFETIME], error);
}

// The default mesh is a plane.
static bool initialize(LepidaRecord *swarm, LepidaError *error) {
  LepidaRecord *options = lepida_record_new(lepida_primitive_schemas[0], error);
  if (!options) {
    return false;
  }
  const LepidaPrimitive plane = lepida_primitive_from_options(options);
  LepidaMesh *mesh = lepida_primitive_generate(&plane, error);
  const bool ok =
      mesh && lepida_record_init_value(swarm, LEPIDA_OBJECT_MESH, lepida_value_of(mesh), error);
  lepida_release(mesh);
  lepida_release(options);
  return ok;
}

static void finalize(LepidaRecord *swarm) {
  lepida_swarm_detach((LepidaSwarm *)swarm);
}

const LepidaSchema lepida_swarm_schema = {
    LEPIDA_SCHEMA("particles", "node", properties),
    .help = "A particle system, or swarm: instances of the mesh, which defaults to a plane.",
    .extra_size = sizeof(LepidaSwarm) - sizeof(LepidaRecord),
    .initialize = initialize,
    .check = check,
    .finalize = finalize,
};
