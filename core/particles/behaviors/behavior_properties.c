#include "particles/behaviors/behavior_properties.h"

#include "particles/behaviors/flock.h"
#include "particles/behaviors/formation.h"
#include "particles/behaviors/perch.h"
#include "particles/behaviors/targets.h"
#include "particles/shapes/region.h"

#define VARIES LEPIDA_ANIMATED, .flags = LEPIDA_PER_PARTICLE
#define IS_LENGTH(n) LEPIDA_IS_NUMBER_IN(n, 1e-6, LEPIDA_HUGE)
#define OPTIONAL_FROM(min) LEPIDA_IS_OPTIONAL_NUMBER(min, LEPIDA_HUGE), LEPIDA_ANIMATED
#define ANIMATED_AMOUNT(n) LEPIDA_IS_NONNEGATIVE(n), LEPIDA_ANIMATED
#define IS_SECONDS(n) ANIMATED_AMOUNT(n), .flags = LEPIDA_PER_PARTICLE | LEPIDA_OR_INFINITY

static const LepidaProperty flight[] = {
    [LEPIDA_FLIGHT_SPEED] = {"speed", IS_LENGTH(1.3), VARIES,
                             .help = "Cruising speed, in units per second."},
    [LEPIDA_FLIGHT_BEAT] = {"beat", LEPIDA_IS_NUMBER_IN(4, 0, 1000), VARIES,
                            .help = "Wing beats per second, in level flight at cruising speed."},
    [LEPIDA_FLIGHT_WANDER] = {"wander", LEPIDA_IS_NUMBER_IN(1, 0, 100), VARIES,
                              .help = "Strength of the random steering that makes flight erratic."},
    [LEPIDA_FLIGHT_FLAP_TIME] = {"flap_time", LEPIDA_IS_NONNEGATIVE(1.4), VARIES,
                                 .help = "Mean seconds of flapping between glides."},
    [LEPIDA_FLIGHT_GLIDE_TIME] = {"glide_time", LEPIDA_IS_NONNEGATIVE(0.6), VARIES,
                                  .help = "Mean seconds that a glide lasts; 0 disables gliding."},
    [LEPIDA_FLIGHT_MIN_SPEED] = {"min_speed", OPTIONAL_FROM(0),
                                 .help = "Lower speed limit. Defaults to 0.3 times `speed`."},
    [LEPIDA_FLIGHT_MAX_SPEED] = {"max_speed", OPTIONAL_FROM(1e-6),
                                 .help = "Upper speed limit. Defaults to 2.5 times `speed`."},
    [LEPIDA_FLIGHT_TURN_RATE] = {"turn_rate", LEPIDA_IS_NUMBER_IN(400, 1, 1e5), LEPIDA_ANIMATED,
                                 .help = "Maximum turn rate, in degrees per second."},
    [LEPIDA_FLIGHT_EFFORT] = {"effort", LEPIDA_IS_NUMBER_IN(0.5, 0, 2), LEPIDA_ANIMATED,
                              .help = "Fraction by which the wings beat faster in a steep climb, "
                                      "or at twice the cruising speed."},
    [LEPIDA_FLIGHT_GLIDE_ANGLE] = {"glide_angle", LEPIDA_IS_NUMBER_IN(15, -90, 90), LEPIDA_ANIMATED,
                                   .help = "Wing angle in a glide, in degrees above horizontal."},
    [LEPIDA_FLIGHT_BANK] = {"bank", LEPIDA_IS_NUMBER_IN(45, 0, 90), LEPIDA_ANIMATED,
                            .help = "Maximum bank angle in a turn, in degrees."},
    [LEPIDA_FLIGHT_PITCH] = {"pitch", LEPIDA_IS_NUMBER_IN(20, -90, 90), LEPIDA_ANIMATED,
                             .help = "Head-up pitch while flapping, in degrees."},
    [LEPIDA_FLIGHT_NOD] = {"nod", LEPIDA_IS_NUMBER_IN(10, 0, 90), LEPIDA_ANIMATED,
                           .help = "Degrees that the pitch swings each way with every wingbeat."},
    [LEPIDA_FLIGHT_BOB] = {"bob", LEPIDA_IS_NUMBER_IN(0.06, 0, 10), LEPIDA_ANIMATED,
                           .help = "Rise and fall with every wingbeat, in particle sizes."},
    [LEPIDA_FLIGHT_REGION] = {"region", LEPIDA_IS_RESOURCE("shape"),
                              .help = "A `shape.sphere` or `shape.box` to stay inside."},
    [LEPIDA_FLIGHT_CLEARANCE] = {"clearance", OPTIONAL_FROM(0),
                                 .help = "Obstacle avoidance distance from colliders. Defaults to "
                                         "0.35 s of flight; 0 disables avoidance."},
};

static const LepidaProperty flock[] = {
    [LEPIDA_FLOCK_SPACING] = {"spacing", OPTIONAL_FROM(1e-6),
                              .help = "Particles closer than this push apart. Defaults to the size "
                                      "of the largest particle."},
    [LEPIDA_FLOCK_RADIUS] = {"radius", OPTIONAL_FROM(1e-6),
                             .help = "Range of alignment and cohesion. Defaults to 3 spacings."},
    [LEPIDA_FLOCK_SEPARATION] =
        {"separation", ANIMATED_AMOUNT(30),
         .help = "Maximum acceleration away from neighbours, in spacings per s^2."},
    [LEPIDA_FLOCK_ALIGNMENT] = {"alignment", ANIMATED_AMOUNT(1.5),
                                .help = "Rate, per second, of matching the neighbours' velocity."},
    [LEPIDA_FLOCK_COHESION] = {"cohesion", ANIMATED_AMOUNT(2.5),
                               .help =
                                   "Acceleration to the neighbours' centre, per unit of distance."},
};

static const LepidaProperty threat = {LEPIDA_IS_RESOURCE("node")};

static const LepidaProperty perch[] = {
    [LEPIDA_PERCH_ON] = {"on", LEPIDA_IS_RESOURCE("object"), .flags = LEPIDA_READS_MATERIAL,
                         .help = "Required. The object to land on, with its built-in effects."},
    [LEPIDA_PERCH_REST_TIME] = {"rest_time", IS_SECONDS(5),
                                .help = "Mean seconds of a rest; `math.huge` rests for ever."},
    [LEPIDA_PERCH_FLIGHT_TIME] = {"flight_time", IS_SECONDS(6),
                                  .help = "Mean seconds of flight before trying to land again."},
    [LEPIDA_PERCH_SPACING] = {"spacing", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_HUGE),
                              .help = "Minimum distance between landing points. Defaults to the "
                                      "size of the largest particle."},
    [LEPIDA_PERCH_MAX_SLOPE] = {"max_slope", LEPIDA_IS_NUMBER_IN(80, 0, 180), LEPIDA_ANIMATED,
                                .help = "Steepest slope, in degrees; 180 allows undersides."},
    [LEPIDA_PERCH_HEIGHT] = {"height", LEPIDA_IS_NONNEGATIVE(0.04),
                             .help = "Resting height above the surface, in particle sizes."},
    [LEPIDA_PERCH_FAN_RATE] = {"fan_rate", LEPIDA_IS_NUMBER_IN(0.4, 0, 10),
                               .flags = LEPIDA_PER_PARTICLE,
                               .help = "Wing openings per second at rest; 0 keeps them closed."},
    [LEPIDA_PERCH_STARTLED_BY] = {"startled_by", LEPIDA_IS_LIST(&threat, LEPIDA_MAX_THREATS),
                                  .help = "Nodes that startle landed particles by coming close."},
    [LEPIDA_PERCH_STARTLE_DISTANCE] =
        {"startle_distance", OPTIONAL_FROM(0),
         .help = "A `startled_by` node this close to a landed particle starts a startle wave. "
                 "Defaults to 1, kept within 2 to 10 times the size of the largest particle."},
    [LEPIDA_PERCH_WAVE_RADIUS] = {"wave_radius", OPTIONAL_FROM(0),
                                  .help = "How far the startle wave spreads. Defaults to 4 times "
                                          "the default `startle_distance`."},
    [LEPIDA_PERCH_WAVE_SPEED] = {"wave_speed", OPTIONAL_FROM(1e-6),
                                 .help = "Speed of the startle wave, in units per second. Defaults "
                                         "to the default `wave_radius`."},
    [LEPIDA_PERCH_FEED] = {"feed", LEPIDA_IS_BOOLEAN(false),
                           .help = "Whether a resting `mesh.butterfly` uncoils its proboscis."},
};

static const LepidaProperty gather[] = {
    [LEPIDA_GATHER_SHAPE] = {"shape", LEPIDA_IS_RESOURCE("shape"),
                             .help = "Required. The shape to form. Each particle"
                                     " has its own target point on it."},
    [LEPIDA_GATHER_STRENGTH] = {"strength", LEPIDA_IS_NUMBER_IN(1, 0, 1), VARIES,
                                .help = "1 holds particles at their targets; 0 frees them."},
    [LEPIDA_GATHER_SPEED] = {"speed", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE), VARIES,
                             .help = "Approach speed, in units per second. Defaults to twice the "
                                     "flight speed, or to 2 without flight."},
    [LEPIDA_GATHER_SCATTER] = {"scatter", LEPIDA_IS_NUMBER_IN(1, 0, 1), LEPIDA_ANIMATED,
                               .help = "How much a fall in `strength` startles flying particles."},
};

// clang-format off
#define TARGET_ROWS(verb)                                                                          \
  [LEPIDA_TARGET_NODE] = {"target", LEPIDA_IS_RESOURCE("node"), .weak_type = "particles",          \
    .help = "Required. The node to " verb ", or another swarm, whose nearest particle counts."},   \
  [LEPIDA_TARGET_STRENGTH] = {"strength", LEPIDA_IS_NUMBER_IN(1, 0, 100), VARIES,                  \
    .help = "How sharply particles react; 0 turns the behaviour off."}
// clang-format on

static const LepidaProperty avoid[] = {
    TARGET_ROWS("avoid"),
    [LEPIDA_TARGET_RADIUS] = {"radius", ANIMATED_AMOUNT(2),
                              .help = "Particles flee from within this distance, in world units."},
    [LEPIDA_TARGET_SPEED] = {"speed", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE), VARIES,
                             .help = "Escape speed, in units per second. Defaults to 2.5 times the "
                                     "flight speed, or to 2 without flight."},
};

static const LepidaProperty follow[] = {
    TARGET_ROWS("follow"),
    [LEPIDA_TARGET_RADIUS] = {"radius", OPTIONAL_FROM(0),
                              .help =
                                  "How far particles see, in world units. Unlimited by default."},
    [LEPIDA_TARGET_SPEED] = {"speed", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE), VARIES,
                             .help = "Pursuit speed, in units per second. Defaults to twice the "
                                     "flight speed, or to 2 without flight."},
    [LEPIDA_FOLLOW_DISTANCE] = {"distance", ANIMATED_AMOUNT(0),
                                .help = "Particles approach only this close, in world units."},
};

static const LepidaProperty startle[] = {
    [LEPIDA_STARTLE_POSITION] =
        {"position", LEPIDA_IS_OPTIONAL_VEC3,
         .help = "World-space origin of the wave. Without it, every particle is startled at once."},
    [LEPIDA_STARTLE_RADIUS] = {"radius", LEPIDA_IS_OPTIONAL_NUMBER(0, LEPIDA_HUGE),
                               .help = "How far the wave spreads. Unlimited by default."},
    [LEPIDA_STARTLE_SPEED] = {"speed", IS_LENGTH(4), .help = "Wave speed, in units per second."},
    [LEPIDA_STARTLE_ID] = {"id", LEPIDA_IS_OPTIONAL_NUMBER(0, 0x1p53), .flags = LEPIDA_INTEGER,
                           .help = "Startles only this particle, if it is alive."},
};

static bool check_flight(const LepidaRecord *record, LepidaError *error) {
  const LepidaValue *min = &record->values[LEPIDA_FLIGHT_MIN_SPEED];
  const LepidaValue *max = &record->values[LEPIDA_FLIGHT_MAX_SPEED];
  if (min->kind == LEPIDA_VALUE_NUMBER && max->kind == LEPIDA_VALUE_NUMBER &&
      min->components[0] > max->components[0]) {
    return lepida_fail(error, "min_speed, %g, is above max_speed, %g", min->components[0],
                       max->components[0]);
  }
  return lepida_region_check(lepida_record_resource(record, LEPIDA_FLIGHT_REGION), error);
}

static bool check_perch(const LepidaRecord *record, LepidaError *error) {
  const LepidaRecord *object = lepida_record_resource(record, LEPIDA_PERCH_ON);
  return object ? lepida_surface_check_source(NULL, object, error)
                : lepida_fail(error, "on must be given: the object to land on");
}

static bool check_gather(const LepidaRecord *record, LepidaError *error) {
  return lepida_record_has(record, LEPIDA_GATHER_SHAPE) ||
         lepida_fail(error, "shape must be given");
}

static bool check_target(const LepidaRecord *record, LepidaError *error) {
  if (!lepida_record_has(record, LEPIDA_TARGET_NODE)) {
    return lepida_fail(error, "target must be given: a node or a swarm");
  }
  const LepidaRecord *swarm = lepida_targeted_swarm(record);
  return !swarm || lepida_targets_check(swarm, error);
}

static bool check_startle(const LepidaRecord *record, LepidaError *error) {
  return lepida_record_has(record, LEPIDA_STARTLE_POSITION) ||
         !lepida_record_has(record, LEPIDA_STARTLE_RADIUS) ||
         lepida_fail(error, "a radius needs a position");
}

#define BEHAVIOR(name) LEPIDA_SCHEMA("behavior." #name, "behavior", name)

static const LepidaBehaviorType flight_type = {
    {BEHAVIOR(flight), .help = "Makes particles fly like butterflies, and animates their wings.",
     .check = check_flight},
    .kind = LEPIDA_BEHAVIOR_FLIGHT,
    .is_unique = true,
    .column = LEPIDA_FLIGHT_STATE,
    .outputs = lepida_flight_outputs,
    .wants_sky = true,
    .frames_region = true,
    .region = LEPIDA_FLIGHT_REGION};

static const LepidaBehaviorType flock_type = {
    {BEHAVIOR(flock), .help = "Boids flocking within a swarm: separation, alignment and cohesion.",
     .extra_size = sizeof(LepidaFlock) - sizeof(LepidaRecord), .finalize = lepida_flock_finalize},
    .kind = LEPIDA_BEHAVIOR_FLOCK,
    .is_unique = true,
    .why_no_loop = "a flock depends on all of its earlier motion, so it never repeats"};

static const LepidaBehaviorType perch_type = {
    {BEHAVIOR(perch), .help = "Makes particles land on an object now and then. Requires flight.",
     .extra_size = sizeof(LepidaPerch) - sizeof(LepidaRecord), .check = check_perch,
     .finalize = lepida_perch_finalize},
    .kind = LEPIDA_BEHAVIOR_PERCH,
    .why_no_loop = "each landing on a perch depends on all earlier landings, so it never repeats",
    .column = LEPIDA_STANCE,
    .outputs = lepida_perch_outputs};

static const LepidaBehaviorType gather_type = {
    {BEHAVIOR(gather), .help = "Gathers particles into a formation.", .check = check_gather},
    .kind = LEPIDA_BEHAVIOR_GATHER,
    .settles_slowly = true}; // it assigns targets by the number of live particles

static const LepidaBehaviorType avoid_type = {
    {BEHAVIOR(avoid), .help = "Makes particles flee from a node or from another swarm.",
     .check = check_target},
    .kind = LEPIDA_BEHAVIOR_AVOID,
    .has_target = true};

static const LepidaBehaviorType follow_type = {
    {BEHAVIOR(follow), .help = "Makes particles follow a node or chase another swarm.",
     .check = check_target},
    .kind = LEPIDA_BEHAVIOR_FOLLOW,
    .has_target = true};

const LepidaSchema *const lepida_behavior_schemas[] = {&flight_type.schema,
                                                       &flock_type.schema,
                                                       &perch_type.schema,
                                                       &gather_type.schema,
                                                       &avoid_type.schema,
                                                       &follow_type.schema,
                                                       NULL};

const LepidaSchema lepida_startle_schema = {
    LEPIDA_SCHEMA("particles:startle", "options", startle),
    .help = "Sends a startle wave through a swarm that has flight.", .check = check_startle};

bool lepida_behaviors_check(const LepidaList *behaviors, LepidaError *error) {
  for (size_t i = 0; i < lepida_list_count(behaviors); i++) {
    const LepidaRecord *behavior = lepida_list_resource(behaviors, i);
    const LepidaBehaviorType *type = lepida_behavior_type(behavior);
    for (size_t j = 0; j < i; j++) {
      const LepidaRecord *other = lepida_list_resource(behaviors, j);
      if (other == behavior || (type->is_unique && lepida_behavior_type(other) == type)) {
        return lepida_fail(error, "behaviors has %s twice", behavior->resource.type->name);
      }
    }
  }
  return !lepida_behaviors_find(behaviors, LEPIDA_BEHAVIOR_PERCH) ||
         lepida_behaviors_find(behaviors, LEPIDA_BEHAVIOR_FLIGHT) ||
         lepida_fail(error, "behavior.perch needs a behavior.flight among the behaviors");
}
