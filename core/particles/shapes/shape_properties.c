#include "particles/shapes/shape_properties.h"

static const char *const directions[] = {[LEPIDA_DIRECTION_OUTWARD] = "outward",
                                         [LEPIDA_DIRECTION_UP] = "up",
                                         [LEPIDA_DIRECTION_RANDOM] = "random",
                                         [LEPIDA_DIRECTION_LEVEL] = "level",
                                         NULL};
static const char *const orders[] = {[LEPIDA_ORDER_RANDOM] = "random",
                                     [LEPIDA_ORDER_EVEN] = "even",
                                     [LEPIDA_ORDER_LOOP] = "loop",
                                     [LEPIDA_ORDER_PING_PONG] = "ping_pong",
                                     NULL};
static const char *const solid_parts[] = {
    [LEPIDA_FROM_WITHIN] = "volume", [LEPIDA_FROM_BOUNDARY] = "surface", NULL};
static const char *const box_parts[] = {[LEPIDA_FROM_WITHIN] = "volume",
                                        [LEPIDA_FROM_BOUNDARY] = "surface",
                                        [LEPIDA_FROM_BOX_EDGES] = "edge",
                                        NULL};
static const char *const disc_parts[] = {
    [LEPIDA_FROM_WITHIN] = "surface", [LEPIDA_FROM_BOUNDARY] = "edge", NULL};

// clang-format off
#define SHAPE_ROWS(default_direction)                                                              \
  [LEPIDA_SHAPE_POSITION] = {"position", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,                 \
   .help = "Offset in the swarm's space, or in the parent's."},                                    \
  [LEPIDA_SHAPE_ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,                 \
   .help = "Degrees about X, Y and Z, applied Z, X, then Y."},                                     \
  [LEPIDA_SHAPE_JITTER] = {"jitter", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,                    \
   .help = "Maximum random offset of each spawn position."},                                       \
  [LEPIDA_SHAPE_DIRECTION] = {"direction", .kind = LEPIDA_KIND_ENUM, .choices = directions,        \
   .initial = LEPIDA_NUMBER(default_direction),                                                    \
   .help = "Initial direction: out of the shape, along its +Y, random, or random in its XZ."},     \
  [LEPIDA_SHAPE_SPREAD] = {"spread", LEPIDA_IS_NUMBER_IN(0, 0, 180), LEPIDA_ANIMATED,              \
   .help = "Maximum random deviation from that direction, in degrees."},                          \
  [LEPIDA_SHAPE_PARENT] = {"parent", LEPIDA_IS_RESOURCE("node"),                                   \
   .help = "A node that the shape moves, turns and scales with, in place of the swarm."}

#define FILL_ROWS(parts)                                                                           \
  [LEPIDA_SHAPE_EMIT_FROM] = {"emit_from", LEPIDA_IS_ENUM(parts),                                  \
   .help = "The part of the shape where particles spawn."},                                        \
  [LEPIDA_SHAPE_THICKNESS] = {"thickness", LEPIDA_IS_NUMBER_IN(1, 0, 1), LEPIDA_ANIMATED,          \
   .help = "Thickness of the shell where particles spawn; 1 reaches the centre."}

#define ORDER_ROWS(order, sweep_speed)                                                             \
  [order] = {"order", LEPIDA_IS_ENUM(orders),                                                      \
   .help = "Spawn order along the shape: random, evenly spaced per burst, or a moving sweep."},    \
  [sweep_speed] = {"sweep_speed", LEPIDA_IS_NUMBER(1), LEPIDA_ANIMATED,                            \
   .help = "Sweeps per second, for \"loop\" and \"ping_pong\"."}

#define ROUND_ROWS(radius, radius_help, parts)                                                     \
  SHAPE_ROWS(LEPIDA_DIRECTION_OUTWARD), FILL_ROWS(parts),                                          \
  ORDER_ROWS(LEPIDA_SHAPE_ORDER, LEPIDA_SHAPE_SWEEP_SPEED),                                        \
  [LEPIDA_SHAPE_SIZE] = {"radius", LEPIDA_IS_NONNEGATIVE(radius), LEPIDA_ANIMATED,                 \
   .help = (radius_help)},                                                                         \
  [LEPIDA_SHAPE_ARC] = {"arc", LEPIDA_IS_NUMBER_IN(360, 0, 360), LEPIDA_ANIMATED,                  \
   .help = "Degrees around Y, from +Z towards +X, within which particles spawn."}
// clang-format on

static const LepidaProperty point[] = {SHAPE_ROWS(LEPIDA_DIRECTION_RANDOM)};

static const LepidaProperty line[] = {
    SHAPE_ROWS(LEPIDA_DIRECTION_UP),
    [LEPIDA_SHAPE_SIZE] = {"length", LEPIDA_IS_NONNEGATIVE(1), LEPIDA_ANIMATED,
                           .help = "Length of the line."},
    ORDER_ROWS(LEPIDA_LINE_ORDER, LEPIDA_LINE_SWEEP_SPEED),
};

static const LepidaProperty box[] = {
    SHAPE_ROWS(LEPIDA_DIRECTION_UP),
    [LEPIDA_SHAPE_SIZE] = {"size", LEPIDA_IS_VECTOR_IN(3, 0, LEPIDA_HUGE),
                           .initial = LEPIDA_VEC3(1, 1, 1), LEPIDA_ANIMATED,
                           .flags = LEPIDA_OR_SCALAR, .help = "Lengths of the sides."},
    FILL_ROWS(box_parts),
};

static const LepidaProperty sphere[] = {ROUND_ROWS(1, "Radius of the sphere.", solid_parts)};
static const LepidaProperty circle[] = {ROUND_ROWS(1, "Radius of the circle.", disc_parts)};

static const LepidaProperty torus[] = {
    ROUND_ROWS(1, "From the centre to the middle of the tube.", solid_parts),
    [LEPIDA_TORUS_TUBE_RADIUS] = {"tube_radius", LEPIDA_IS_NONNEGATIVE(0.4), LEPIDA_ANIMATED,
                                  .help = "Half the tube's width."},
};

static const LepidaProperty cone[] = {
    ROUND_ROWS(0, "Radius of the base.", disc_parts),
    [LEPIDA_CONE_ANGLE] = {"angle", LEPIDA_IS_NUMBER_IN(25, 0, 180), LEPIDA_ANIMATED,
                           .help = "Degrees from +Y to the side of the cone."},
    [LEPIDA_CONE_LENGTH] = {"length", LEPIDA_IS_NONNEGATIVE(0), LEPIDA_ANIMATED,
                            .help = "Maximum random offset from the base, along the direction."},
};

static const LepidaProperty mesh[] = {
    SHAPE_ROWS(LEPIDA_DIRECTION_OUTWARD),
    [LEPIDA_MESH_SHAPE_MESH] = {"mesh", LEPIDA_IS_RESOURCE("mesh"),
                                .help = "A static mesh, in the emitter's space."},
    [LEPIDA_MESH_SHAPE_OBJECT] =
        {"object", LEPIDA_IS_RESOURCE("object"), .flags = LEPIDA_READS_MATERIAL,
         .help = "Instead of `mesh`: follows an object and its built-in effects."},
    [LEPIDA_MESH_SHAPE_TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
                                   .help = "The surface's texture. Defaults to the object's."},
    [LEPIDA_MESH_SHAPE_USE_COLORS] = {"use_colors", LEPIDA_IS_BOOLEAN(false),
                                      .help = "Tints each particle by the surface colour."},
};

static const LepidaProperty image[] = {
    SHAPE_ROWS(LEPIDA_DIRECTION_OUTWARD),
    [LEPIDA_SHAPE_SIZE] = {"size", LEPIDA_IS_VECTOR_IN(2, 0, LEPIDA_HUGE),
                           .initial = LEPIDA_VEC2(1, 1), LEPIDA_ANIMATED, .flags = LEPIDA_OR_SCALAR,
                           .help = "Width and height that it fits in, keeping its aspect ratio."},
    [LEPIDA_IMAGE_SHAPE_TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
                                    .help = "The image. Required."},
    [LEPIDA_IMAGE_SHAPE_CUTOFF] = {"cutoff", LEPIDA_IS_NUMBER_IN(0.5, 0, 1),
                                   .help = "Minimum alpha where particles spawn."},
    [LEPIDA_IMAGE_SHAPE_USE_COLORS] = {"use_colors", LEPIDA_IS_BOOLEAN(false),
                                       .help = "Tints each particle by its pixel."},
};

static bool check_mesh(const LepidaRecord *shape, LepidaError *error) {
  if (lepida_record_has(shape, LEPIDA_MESH_SHAPE_OBJECT) &&
      lepida_record_has(shape, LEPIDA_SHAPE_PARENT)) {
    return lepida_fail(error, "give either object or parent, not both");
  }
  return lepida_surface_check_source(lepida_record_resource(shape, LEPIDA_MESH_SHAPE_MESH),
                                     lepida_record_resource(shape, LEPIDA_MESH_SHAPE_OBJECT),
                                     error);
}

static void finalize_mesh(LepidaRecord *shape) {
  lepida_surface_free(&((LepidaMeshShape *)shape)->surface);
}

static bool check_image(const LepidaRecord *shape, LepidaError *error) {
  const LepidaTexture *texture = lepida_record_resource(shape, LEPIDA_IMAGE_SHAPE_TEXTURE);
  const double cutoff = lepida_record_number(shape, LEPIDA_IMAGE_SHAPE_CUTOFF, 0);
  return texture ? lepida_image_check(texture, cutoff, error)
                 : lepida_fail(error, "texture must be given");
}

static void finalize_image(LepidaRecord *shape) {
  lepida_free(((LepidaImageShape *)shape)->image.cdf);
}

#define SHAPE(name, table, text) LEPIDA_SCHEMA("shape." name, "shape", table), .help = (text)

const LepidaSchema lepida_point_shape_schema = {SHAPE("point", point, "Spawns at one point.")};
static const LepidaSchema mesh_schema = {
    SHAPE("mesh", mesh, "Spawns on the triangles of a mesh, or of a moving object."),
    .extra_size = sizeof(LepidaMeshShape) - sizeof(LepidaRecord), .check = check_mesh,
    .finalize = finalize_mesh};
static const LepidaSchema image_schema = {
    SHAPE("image", image, "Spawns on the opaque pixels of an image in XY, facing +Z."),
    .extra_size = sizeof(LepidaImageShape) - sizeof(LepidaRecord), .check = check_image,
    .finalize = finalize_image};

#define ANALYTIC(...) (&(const LepidaSchema){SHAPE(__VA_ARGS__)})

const LepidaSchema *const lepida_shape_schemas[] = {
    [LEPIDA_SHAPE_POINT] = &lepida_point_shape_schema,
    [LEPIDA_SHAPE_LINE] = ANALYTIC("line", line, "Spawns on a line along X."),
    [LEPIDA_SHAPE_BOX] = ANALYTIC("box", box, "Spawns in or on a box."),
    [LEPIDA_SHAPE_SPHERE] = ANALYTIC("sphere", sphere, "Spawns in or on a sphere."),
    [LEPIDA_SHAPE_HEMISPHERE] = ANALYTIC("hemisphere", sphere, "Spawns in or on a +Y hemisphere."),
    [LEPIDA_SHAPE_TORUS] = ANALYTIC("torus", torus, "Spawns in or on a torus around Y."),
    [LEPIDA_SHAPE_CIRCLE] = ANALYTIC("circle", circle, "Spawns on a disc in XZ, or on its edge."),
    [LEPIDA_SHAPE_CONE] = ANALYTIC("cone", cone, "Spawns on a disc in XZ, fanning out around +Y."),
    [LEPIDA_SHAPE_MESH] = &mesh_schema,
    [LEPIDA_SHAPE_IMAGE] = &image_schema,
    NULL,
};

LepidaShapeKind lepida_shape_kind(const LepidaRecord *shape) {
  LepidaShapeKind kind = LEPIDA_SHAPE_POINT;
  while (lepida_shape_schemas[kind] != lepida_record_schema(shape)) {
    kind++;
  }
  return kind;
}
