#include "particles/shapes.h"

#include "base/kernel_math.h"

enum { OUTWARD, UP, RANDOM, LEVEL };
static const char *const directions[] = {"outward", "up", "random", "level", NULL};

#define DIRECTION_ROW(first)                                                                       \
  .name = "direction", .kind = LEPIDA_KIND_ENUM, .choices = directions,                            \
  .initial = LEPIDA_NUMBER(first),                                                                 \
  .help = "Particles set off away from the middle, along +Y, any way, or any way in XZ."

enum { DIRECTION, SIZE, ANGLE };

static const LepidaProperty point[] = {{DIRECTION_ROW(RANDOM)}};

static const LepidaProperty sphere[] = {
    {DIRECTION_ROW(OUTWARD)},
    {"radius", LEPIDA_IS_AMOUNT(1), LEPIDA_ANIMATED, .help = "From centre to surface."},
};

static const LepidaProperty box[] = {
    {DIRECTION_ROW(UP)},
    {"size", LEPIDA_IS_VECTOR_IN(3, 0, LEPIDA_HUGE), .initial = LEPIDA_VEC3(1, 1, 1),
     LEPIDA_ANIMATED, .flags = LEPIDA_SPREADS, .help = "Lengths of the sides."},
};

static const LepidaProperty cone[] = {
    {DIRECTION_ROW(OUTWARD)},
    {"radius", LEPIDA_IS_AMOUNT(0), LEPIDA_ANIMATED, .help = "Of the disc that they start on."},
    {"angle", LEPIDA_IS_NUMBER_IN(25, 0, 180), LEPIDA_ANIMATED,
     .help = "Degrees from +Y to the side of the cone."},
};

const LepidaSchema lepida_point_shape_schema = {LEPIDA_SCHEMA("shape.point", "shape", point),
                                                .help = "Births at the emitter's origin."};

// In the order of the kinds.
const LepidaSchema *const lepida_shape_schemas[] = {
    &lepida_point_shape_schema,
    &(const LepidaSchema){LEPIDA_SCHEMA("shape.sphere", "shape", sphere),
                          .help = "Births throughout a ball."},
    &(const LepidaSchema){LEPIDA_SCHEMA("shape.box", "shape", box),
                          .help = "Births throughout a box."},
    &(const LepidaSchema){LEPIDA_SCHEMA("shape.cone", "shape", cone),
                          .help = "Births on a disc in XZ, fanning out around +Y."},
    NULL,
};

bool lepida_shape_prepare(LepidaRecord *shape, double time, LepidaStage stage, LepidaShape *result,
                          LepidaError *error) {
  (void)stage, (void)error;
  const LepidaSchema *schema = lepida_record_schema(shape);
  LepidaShape now = {.direction = lepida_record_integer(shape, DIRECTION)};
  while (lepida_shape_schemas[now.kind] != schema) {
    now.kind++;
  }
  if (schema->count > SIZE) {
    now.size = lepida_record_vec3(shape, SIZE, time);
  }
  if (schema->count > ANGLE) {
    now.angle = (float)lepida_record_number(shape, ANGLE, time);
  }
  *result = now;
  return true;
}

static vec3s unit_vector(double turns_about_y, double y) {
  const double level = sqrt(1 - y * y);
  return lepida_vec3(
      (double[]){level * lepida_sine(turns_about_y), y, level * lepida_cosine(turns_about_y)});
}

// Archimedes: equal slices of a sphere have equal areas, so the height is uniform.
static vec3s any_direction(LepidaKey key) {
  return unit_vector(lepida_random(key, 0), 2 * lepida_random(key, 1) - 1);
}

static vec3s sample_position(const LepidaShape *shape, LepidaKey key, vec3s *outward) {
  if (shape->kind == LEPIDA_SHAPE_BOX) {
    const double unit[] = {lepida_random(key, 0) - 0.5, lepida_random(key, 1) - 0.5,
                           lepida_random(key, 2) - 0.5};
    const vec3s position = glms_vec3_mul(lepida_vec3(unit), shape->size);
    *outward = lepida_direction(position, (vec3s){{0, 1, 0}});
    return position;
  }
  if (shape->kind == LEPIDA_SHAPE_CONE) {
    const double turns = lepida_random(key, 0);
    const double area = lepida_random(key, 1);
    *outward = unit_vector(turns, lepida_mix(1, lepida_cosine(shape->angle / 360.0), area));
    return glms_vec3_scale(unit_vector(turns, 0), shape->size.x * (float)sqrt(area));
  }
  // The largest of three uniform numbers is distributed as the cube root of one.
  const double depth =
      fmax(lepida_random(key, 2), fmax(lepida_random(key, 3), lepida_random(key, 4)));
  *outward = any_direction(key);
  return glms_vec3_scale(*outward, shape->size.x * (float)depth);
}

LepidaSpot lepida_shape_sample(const LepidaShape *shape, LepidaComer comer) {
  LepidaSpot spot = {.color = {{1, 1, 1, 1}}};
  spot.position = sample_position(shape, lepida_key(comer.key, 0), &spot.direction);
  if (shape->direction == UP) {
    spot.direction = (vec3s){{0, 1, 0}};
  } else if (shape->direction == RANDOM) {
    spot.direction = any_direction(lepida_key(comer.key, 1));
  } else if (shape->direction == LEVEL) {
    spot.direction = unit_vector(lepida_random(comer.key, 1), 0);
  }
  return spot;
}
