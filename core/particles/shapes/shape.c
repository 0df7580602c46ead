#include "particles/shapes/shape.h"

#include "base/cdf.h"
#include "base/kernel_math.h"

// The random streams under a query's key.
enum { POSITION, DIRECTION, SPREAD, JITTER };

static const LepidaRecord *object_of(const LepidaRecord *record) {
  return lepida_shape_kind(record) == LEPIDA_SHAPE_MESH
             ? lepida_record_resource(record, LEPIDA_MESH_SHAPE_OBJECT)
             : NULL;
}

const LepidaRecord *lepida_shape_node(const LepidaRecord *record) {
  const LepidaRecord *parent = lepida_record_resource(record, LEPIDA_SHAPE_PARENT);
  return parent ? parent : object_of(record);
}

static mat4s frame_at(const LepidaShape *shape, double time) {
  const mat4s local = lepida_transform(
      lepida_record_vec3(shape->record, LEPIDA_SHAPE_POSITION, time),
      lepida_record_vec3(shape->record, LEPIDA_SHAPE_ROTATION, time), glms_vec3_one());
  const LepidaRecord *node = lepida_shape_node(shape->record);
  return node ? glms_mat4_mul(lepida_node_transform(node, time), local) : local;
}

static double number_of(const LepidaShape *shape, int index) {
  return lepida_record_number(shape->record, index, shape->time);
}

static void evaluate_dimensions(LepidaShape *shape) {
  const LepidaRecord *record = shape->record;
  const LepidaShapeKind kind = shape->kind;
  const bool is_round = kind >= LEPIDA_SHAPE_SPHERE && kind <= LEPIDA_SHAPE_CONE;
  if (kind != LEPIDA_SHAPE_POINT && kind != LEPIDA_SHAPE_MESH) {
    shape->size = lepida_record_vec3(record, LEPIDA_SHAPE_SIZE, shape->time);
  }
  if (is_round || kind == LEPIDA_SHAPE_BOX) {
    shape->emit_from = lepida_record_integer(record, LEPIDA_SHAPE_EMIT_FROM);
    shape->hollow =
        shape->emit_from == LEPIDA_FROM_WITHIN ? 1 - number_of(shape, LEPIDA_SHAPE_THICKNESS) : 1;
  }
  if (is_round) {
    shape->arc = number_of(shape, LEPIDA_SHAPE_ARC) / 360;
    shape->order = lepida_record_integer(record, LEPIDA_SHAPE_ORDER);
    shape->sweep_speed = &record->values[LEPIDA_SHAPE_SWEEP_SPEED];
  }
  if (kind == LEPIDA_SHAPE_LINE) {
    shape->order = lepida_record_integer(record, LEPIDA_LINE_ORDER);
    shape->sweep_speed = &record->values[LEPIDA_LINE_SWEEP_SPEED];
  } else if (kind == LEPIDA_SHAPE_TORUS) {
    shape->tube_radius = (float)number_of(shape, LEPIDA_TORUS_TUBE_RADIUS);
  } else if (kind == LEPIDA_SHAPE_CONE) {
    shape->angle = (float)number_of(shape, LEPIDA_CONE_ANGLE);
    shape->length = (float)number_of(shape, LEPIDA_CONE_LENGTH);
  }
}

LepidaShape lepida_shape_describe(const LepidaRecord *record, double time) {
  LepidaShape shape = {record, lepida_shape_kind(record), time};
  shape.direction = lepida_record_integer(record, LEPIDA_SHAPE_DIRECTION);
  shape.spread = number_of(&shape, LEPIDA_SHAPE_SPREAD) / 360;
  shape.jitter = (float)number_of(&shape, LEPIDA_SHAPE_JITTER);
  shape.frame = frame_at(&shape, time);
  shape.may_move = shape.is_in_world = lepida_shape_node(record);
  for (int index = LEPIDA_SHAPE_POSITION; index <= LEPIDA_SHAPE_ROTATION; index++) {
    const LepidaValue *value = &record->values[index];
    shape.may_move |= value->resource != NULL;
    shape.has_frame |= shape.may_move || !glms_vec3_eq(lepida_vec3(value->components), 0);
  }
  evaluate_dimensions(&shape);
  return shape;
}

static bool prepare_mesh(LepidaRecord *record, LepidaSceneContext scene_context, LepidaShape *shape,
                         LepidaError *error) {
  LepidaSurface *surface = &((LepidaMeshShape *)record)->surface;
  const LepidaRecord *object = object_of(shape->record);
  const LepidaMesh *mesh = lepida_record_resource(record, LEPIDA_MESH_SHAPE_MESH);
  const LepidaTexture *texture = lepida_record_resource(record, LEPIDA_MESH_SHAPE_TEXTURE);
  if (!lepida_surface_prepare(surface, mesh, object, shape->time, scene_context, error)) {
    return lepida_fail_prefixed(error, "shape.mesh: ");
  }
  surface->albedo.texture = texture ? texture : surface->albedo.texture;
  shape->uses_colors = lepida_record_flag(record, LEPIDA_MESH_SHAPE_USE_COLORS);
  return lepida_surface_build_cdf(surface, shape->frame, error);
}

bool lepida_shape_prepare(LepidaRecord *record, double time, LepidaSceneContext scene_context,
                          LepidaShape *shape, LepidaError *error) {
  *shape = lepida_shape_describe(record, time);
  shape->loop = scene_context.loop;
  if (shape->kind == LEPIDA_SHAPE_IMAGE) {
    shape->uses_colors = lepida_record_flag(record, LEPIDA_IMAGE_SHAPE_USE_COLORS);
    return lepida_image_sampler_prepare(&((LepidaImageShape *)record)->image,
                                        lepida_record_resource(record, LEPIDA_IMAGE_SHAPE_TEXTURE),
                                        number_of(shape, LEPIDA_IMAGE_SHAPE_CUTOFF), error);
  }
  return shape->kind != LEPIDA_SHAPE_MESH || prepare_mesh(record, scene_context, shape, error);
}

vec3s lepida_shape_velocity(const LepidaShape *shape, double dt) {
  const vec4s before = frame_at(shape, shape->time - dt).col[3];
  return glms_vec3_divs(glms_vec3(glms_vec4_sub(shape->frame.col[3], before)), (float)dt);
}

// Returns the unit vector with this `y`, at an azimuth in turns from +Z towards +X.
static vec3s unit_vector(double turns, double y) {
  const double radius = sqrt(1 - y * y);
  return lepida_vec3((double[]){radius * lepida_sine(turns), y, radius * lepida_cosine(turns)});
}

// By Archimedes' theorem, equal slices of a sphere have equal areas, so the height is uniform.
static vec3s random_direction(LepidaKey key) {
  return unit_vector(lepida_random(key, 0), 2 * lepida_random(key, 1) - 1);
}

// Samples a radius from `hollow` to 1, uniformly by volume.
static float random_radius(LepidaKey key, double hollow) {
  // The largest of three uniform numbers is distributed as the cube root of one.
  double root = fmax(lepida_random(key, 2), fmax(lepida_random(key, 3), lepida_random(key, 4)));
  if (hollow > 0) {
    // Newton's method, from a guess that is within a factor of 1.26.
    const double cube = lepida_mix(hollow * hollow * hollow, 1, root * root * root);
    root = fmax(root, fmax(hollow, 1e-30));
    for (int i = 0; i < 4; i++) {
      root = (2 * root + cube / (root * root)) / 3;
    }
  }
  return (float)root;
}

// Samples a squared radius from `hollow` squared to 1, which is uniform by area.
static double random_squared_radius(LepidaKey key, double hollow) {
  return lepida_mix(hollow * hollow, 1, lepida_random(key, 1));
}

// Returns the position along a line or an arc, from 0 to 1.
static double progress(const LepidaShape *shape, LepidaShapeQuery query) {
  if (shape->order == LEPIDA_ORDER_RANDOM) {
    return lepida_random(query.key, 0);
  }
  if (shape->order == LEPIDA_ORDER_EVEN) {
    // The two ends of a full circle coincide.
    const size_t intervals = shape->arc == 1 ? query.count : query.count - 1;
    return intervals > 0 ? (double)query.index / (double)intervals : 0.5;
  }
  const bool ping_pongs = shape->order != LEPIDA_ORDER_LOOP;
  const double passes =
      shape->sweep_offset +
      lepida_value_phase(shape->sweep_speed, ping_pongs ? 0.5 : 1, query.time, shape->loop);
  return ping_pongs ? 2 * fabs(passes - round(passes)) : passes - floor(passes);
}

static double azimuth(const LepidaShape *shape, LepidaShapeQuery query) {
  return progress(shape, query) * shape->arc;
}

static LepidaShapeSample sample_line(const LepidaShape *shape, LepidaShapeQuery query) {
  const vec3s around = unit_vector(lepida_random(query.key, 1), 0);
  return (LepidaShapeSample){{{shape->size.x * (float)(progress(shape, query) - 0.5), 0, 0}},
                             {{0, around.x, around.z}}};
}

static int pick_axis(double x, double y, double z, LepidaKey key) {
  const double cdf[] = {x, x + y, x + y + z};
  return (int)lepida_cdf_find(cdf, 3, lepida_random(key, 5) * cdf[2]);
}

// Projects a point of the unit cube onto the nearer face along one axis, or two for an edge.
static LepidaShapeSample sample_box(const LepidaShape *shape, LepidaKey key) {
  const vec3s size = shape->size;
  vec3s unit = lepida_vec3((double[]){lepida_random(key, 0) - 0.5, lepida_random(key, 1) - 0.5,
                                      lepida_random(key, 2) - 0.5});
  vec3s outward = {0};
  if (shape->emit_from != LEPIDA_FROM_WITHIN) {
    const bool is_edge = shape->emit_from == LEPIDA_FROM_BOX_EDGES;
    const int picked = is_edge ? pick_axis(size.x, size.y, size.z, key)
                               : pick_axis(size.y * size.z, size.z * size.x, size.x * size.y, key);
    for (int axis = 0; axis < 3; axis++) {
      if ((axis == picked) != is_edge) {
        outward.raw[axis] = unit.raw[axis] = copysignf(0.5F, unit.raw[axis]);
      }
    }
  } else if (shape->hollow > 0) {
    // A box is six pyramids of equal volume.
    const int axis = pick_axis(1, 1, 1, key);
    unit.raw[axis] = copysignf(0.5F, unit.raw[axis]);
    unit = glms_vec3_scale(unit, random_radius(lepida_key(key, 6), shape->hollow));
  }
  const vec3s position = glms_vec3_mul(unit, size);
  outward = shape->emit_from == LEPIDA_FROM_WITHIN ? position : outward;
  return (LepidaShapeSample){position, lepida_normalize_or(outward, (vec3s){{0, 1, 0}})};
}

static LepidaShapeSample sample_sphere(const LepidaShape *shape, LepidaShapeQuery query) {
  const double height = lepida_random(query.key, 1);
  const vec3s outward = unit_vector(
      azimuth(shape, query), shape->kind == LEPIDA_SHAPE_HEMISPHERE ? height : 2 * height - 1);
  const float distance = shape->size.x * random_radius(query.key, shape->hollow);
  return (LepidaShapeSample){glms_vec3_scale(outward, distance), outward};
}

// A torus has more volume on its outside, in proportion to the distance from the axis. So a point
// of the tube's cross-section is mirrored with the probability that corrects for this.
static LepidaShapeSample sample_torus(const LepidaShape *shape, LepidaShapeQuery query) {
  const float ring = shape->size.x;
  const float depth =
      shape->tube_radius * (float)sqrt(random_squared_radius(query.key, shape->hollow));
  const vec3s section = unit_vector(lepida_random(query.key, 2), 0);
  const bool is_unmirrored = lepida_random(query.key, 3) * 2 * ring < ring + section.z * depth;
  const vec3s radial = unit_vector(azimuth(shape, query), 0);
  vec3s outward = glms_vec3_scale(radial, is_unmirrored ? section.z : -section.z);
  outward.y = section.x;
  return (LepidaShapeSample){glms_vec3_muladds(outward, depth, glms_vec3_scale(radial, ring)),
                             outward};
}

static LepidaShapeSample sample_disc(const LepidaShape *shape, LepidaShapeQuery query) {
  const double turns = azimuth(shape, query);
  const double area = random_squared_radius(query.key, shape->hollow);
  const vec3s radial = unit_vector(turns, 0);
  LepidaShapeSample sample = {glms_vec3_scale(radial, shape->size.x * (float)sqrt(area)), radial};
  if (shape->kind == LEPIDA_SHAPE_CONE) {
    const double height = lepida_mix(1, lepida_cosine(shape->angle / 360.0), area);
    const float distance = shape->length * (float)lepida_random(query.key, 2);
    sample.direction = unit_vector(turns, LEPIDA_CLAMP(height, -1, 1));
    sample.position = glms_vec3_muladds(sample.direction, distance, sample.position);
  }
  return sample;
}

static LepidaShapeSample sample_mesh(const LepidaShape *shape, LepidaShapeQuery query) {
  const LepidaSurface *surface = &((const LepidaMeshShape *)shape->record)->surface;
  const LepidaSurfacePoint point =
      query.rank ? lepida_surface_pick_quasirandom(surface, query.rank, query.key)
                 : lepida_surface_pick(surface, query.key);
  const LepidaSurfaceSample sample = lepida_surface_deform(surface, point);
  const vec4s color = shape->uses_colors ? lepida_surface_color(surface, point) : glms_vec4_one();
  return (LepidaShapeSample){sample.position, sample.normal, color};
}

// Returns a position in shape space, and its outward direction. Only meshes and images set a
// colour.
static LepidaShapeSample sample_position(const LepidaShape *shape, LepidaShapeQuery query) {
  query.key = lepida_key(query.key, POSITION);
  switch (shape->kind) {
  case LEPIDA_SHAPE_LINE:
    return sample_line(shape, query);
  case LEPIDA_SHAPE_BOX:
    return sample_box(shape, query.key);
  case LEPIDA_SHAPE_SPHERE:
  case LEPIDA_SHAPE_HEMISPHERE:
    return sample_sphere(shape, query);
  case LEPIDA_SHAPE_TORUS:
    return sample_torus(shape, query);
  case LEPIDA_SHAPE_CIRCLE:
  case LEPIDA_SHAPE_CONE:
    return sample_disc(shape, query);
  case LEPIDA_SHAPE_MESH:
    return sample_mesh(shape, query);
  case LEPIDA_SHAPE_IMAGE:
    return lepida_image_sample(&((const LepidaImageShape *)shape->record)->image, shape->size,
                               query);
  default:
    return (LepidaShapeSample){.direction = random_direction(query.key)};
  }
}

// Each particle uses the frame at its own spawn time, so a fast shape leaves an even trail.
static void apply_frame(const LepidaShape *shape, double time, LepidaShapeSample *sample) {
  const mat4s frame = shape->may_move && time != shape->time ? frame_at(shape, time) : shape->frame;
  const bool is_normal = shape->is_in_world && shape->direction == LEPIDA_DIRECTION_OUTWARD;
  const mat3s rotation = is_normal ? lepida_normal_matrix(frame) : glms_mat4_pick3(frame);
  sample->position = lepida_transform_point(frame, sample->position);
  sample->direction =
      lepida_normalize_or(glms_mat3_mulv(rotation, sample->direction), sample->direction);
}

// Samples uniformly the directions within an angle, in turns, of this one.
static vec3s random_in_cone(vec3s direction, double turns, LepidaKey key) {
  const double height = lepida_mix(1, lepida_cosine(turns), lepida_random(key, 1));
  const vec3s about_y = unit_vector(lepida_random(key, 0), LEPIDA_CLAMP(height, -1, 1));
  const vec3s tangent = lepida_perpendicular(direction);
  return glms_mat3_mulv((mat3s){.col = {tangent, direction, glms_vec3_cross(tangent, direction)}},
                        about_y);
}

LepidaShapeSample lepida_shape_sample(const LepidaShape *shape, LepidaShapeQuery query) {
  LepidaShapeSample sample = sample_position(shape, query);
  if (!shape->uses_colors) {
    sample.color = glms_vec4_one();
  }
  if (shape->direction == LEPIDA_DIRECTION_UP) {
    sample.direction = (vec3s){{0, 1, 0}};
  } else if (shape->direction == LEPIDA_DIRECTION_RANDOM) {
    sample.direction = random_direction(lepida_key(query.key, DIRECTION));
  } else if (shape->direction == LEPIDA_DIRECTION_LEVEL) {
    sample.direction = unit_vector(lepida_random(query.key, DIRECTION), 0);
  }
  if (shape->has_frame) {
    apply_frame(shape, query.time, &sample);
  }
  if (shape->spread > 0) {
    sample.direction =
        random_in_cone(sample.direction, shape->spread, lepida_key(query.key, SPREAD));
  }
  if (shape->jitter > 0) {
    const LepidaKey key = lepida_key(query.key, JITTER);
    const vec3s offset = glms_vec3_scale(random_direction(key), random_radius(key, 0));
    sample.position = glms_vec3_muladds(offset, shape->jitter, sample.position);
  }
  return sample;
}
