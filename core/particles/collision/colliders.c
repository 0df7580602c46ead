#include "particles/collision/colliders.h"

#include "particles/collision/contact.h"

enum { SHAPE_SIZE = LEPIDA_COLLIDER_END, SHAPE_INSIDE, PLANE_NORMAL = SHAPE_SIZE };
enum { MESH_MESH = LEPIDA_COLLIDER_END, MESH_OBJECT };

// clang-format off
#define COMMON                                                                                     \
  [LEPIDA_COLLIDER_POSITION] = {"position", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,              \
    .help = "In the parent's space, or in world space without a parent."},                         \
  [LEPIDA_COLLIDER_ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,              \
    .help = "Euler angles in degrees about X, Y and Z, applied in the order Z, X, Y."},            \
  [LEPIDA_COLLIDER_PARENT] = {"parent", LEPIDA_IS_RESOURCE("node"),                                \
    .help = "A node that the collider moves, rotates and scales with."},                           \
  [LEPIDA_COLLIDER_BOUNCE] = {"bounce", LEPIDA_IS_NUMBER_IN(0.5, 0, 1), LEPIDA_ANIMATED,           \
    .flags = LEPIDA_PER_PARTICLE,                                                                  \
    .help = "Restitution: the fraction of its speed into the surface that a particle keeps."},     \
  [LEPIDA_COLLIDER_FRICTION] = {"friction", LEPIDA_IS_NONNEGATIVE(0.25), LEPIDA_ANIMATED,          \
    .flags = LEPIDA_PER_PARTICLE,                                                                  \
    .help = "Coulomb friction coefficient: particles stay put on slopes up to this gradient."},    \
  [LEPIDA_COLLIDER_KILL] = {"kill", LEPIDA_IS_BOOLEAN(false),                                      \
    .help = "Kills particles on contact."},                                                        \
  [LEPIDA_COLLIDER_LAY_FLAT] = {"lay_flat", LEPIDA_IS_BOOLEAN(false),                              \
    .help = "Rotates a resting particle until its mesh's XZ plane lies along the surface."}
// clang-format on

#define INSIDE "inside", LEPIDA_IS_BOOLEAN(false), .help = "Keeps particles inside, not outside."

static const LepidaProperty plane[] = {
    COMMON,
    [PLANE_NORMAL] = {"normal", LEPIDA_IS_VEC3(0, 1, 0), LEPIDA_ANIMATED, .flags = LEPIDA_NOT_ZERO,
                      .help = "Points to the side that particles stay on, before `rotation`."},
};

static const LepidaProperty sphere[] = {
    COMMON,
    [SHAPE_SIZE] = {"radius", LEPIDA_IS_NONNEGATIVE(1), LEPIDA_ANIMATED, .help = "Sphere radius."},
    [SHAPE_INSIDE] = {INSIDE},
};

static const LepidaProperty box[] = {
    COMMON,
    [SHAPE_SIZE] = {"size", LEPIDA_IS_VECTOR_IN(3, 0, LEPIDA_HUGE), .initial = LEPIDA_VEC3(1, 1, 1),
                    LEPIDA_ANIMATED, .flags = LEPIDA_OR_SCALAR, .help = "Lengths of the sides."},
    [SHAPE_INSIDE] = {INSIDE},
};

static const LepidaProperty mesh[] = {
    COMMON,
    [MESH_MESH] = {"mesh", LEPIDA_IS_RESOURCE("mesh"), .help = "A mesh, without any effects."},
    [MESH_OBJECT] = {"object", LEPIDA_IS_RESOURCE("object"), .flags = LEPIDA_READS_MATERIAL,
                     .help = "An object, with its built-in effects. Replaces `mesh` and `parent`."},
};

typedef struct MeshCollider {
  LepidaRecord record;
  LepidaSurface surface;
  LepidaMeshBvh bvh;
} MeshCollider;

static bool check_mesh(const LepidaRecord *record, LepidaError *error) {
  const LepidaRecord *object = lepida_record_resource(record, MESH_OBJECT);
  if (object && lepida_record_has(record, LEPIDA_COLLIDER_PARENT)) {
    return lepida_fail(error, "a collider moves with its object, so it cannot have a parent");
  }
  return lepida_surface_check_source(lepida_record_resource(record, MESH_MESH), object, error);
}

static void finalize_mesh(LepidaRecord *record) {
  lepida_mesh_bvh_free(&((MeshCollider *)record)->bvh);
  lepida_surface_free(&((MeshCollider *)record)->surface);
}

#define COLLIDER(name) LEPIDA_SCHEMA("collider." #name, "collider", name)

enum { MESH = LEPIDA_SDF_BOX + 1 };
static const LepidaSchema schemas[] = {
    [LEPIDA_SDF_PLANE] = {COLLIDER(plane), .help = "An infinite floor or wall, solid behind."},
    [LEPIDA_SDF_SPHERE] = {COLLIDER(sphere), .help = "A solid sphere."},
    [LEPIDA_SDF_BOX] = {COLLIDER(box), .help = "A solid box."},
    [MESH] = {COLLIDER(mesh), .help = "A triangle mesh, which stops particles from either side.",
              .extra_size = sizeof(MeshCollider) - sizeof(LepidaRecord), .check = check_mesh,
              .finalize = finalize_mesh},
};

const LepidaSchema *const lepida_collider_schemas[] = {schemas, schemas + 1, schemas + 2,
                                                       schemas + 3, NULL};

static int kind_of(const LepidaRecord *record) {
  return (int)(lepida_record_schema(record) - schemas);
}

LepidaPlacement lepida_collider_placement(const LepidaRecord *record, const LepidaSwarm *swarm,
                                          double time) {
  const bool has_object = kind_of(record) == MESH && lepida_record_has(record, MESH_OBJECT);
  const LepidaRecord *parent =
      lepida_record_resource(record, has_object ? MESH_OBJECT : LEPIDA_COLLIDER_PARENT);
  mat4s transform =
      lepida_transform(lepida_record_vec3(record, LEPIDA_COLLIDER_POSITION, time),
                       lepida_record_vec3(record, LEPIDA_COLLIDER_ROTATION, time), glms_vec3_one());
  transform = parent ? glms_mat4_mul(lepida_node_transform(parent, time), transform) : transform;
  transform = glms_mat4_mul(lepida_swarm_from_world(swarm, time), transform);
  if (kind_of(record) != MESH) {
    return (LepidaPlacement){transform, lepida_record_vec3(record, SHAPE_SIZE, time)};
  }
  const LepidaMesh *triangles = has_object && parent
                                    ? lepida_record_resource(parent, LEPIDA_OBJECT_MESH)
                                    : lepida_record_resource(record, MESH_MESH);
  return (LepidaPlacement){transform, lepida_mesh_extent(triangles)};
}

// An SDF's local space is rigid, so the transform's scale is folded into its size.
static LepidaSdf sdf_of(const LepidaRecord *record, mat4s transform, vec3s size) {
  LepidaSdf sdf = {.kind = (LepidaSdfKind)kind_of(record)};
  vec3s up = glms_vec3(transform.col[1]);
  vec3s back = glms_vec3(transform.col[2]);
  if (sdf.kind == LEPIDA_SDF_PLANE) {
    up = lepida_normalize_or(glms_mat3_mulv(lepida_normal_matrix(transform), size),
                             (vec3s){{0, 1, 0}});
    back = lepida_perpendicular(up);
  } else {
    const vec3s scale = {
        {glms_vec3_norm(glms_vec3(transform.col[0])), glms_vec3_norm(up), glms_vec3_norm(back)}};
    sdf.is_inverted = lepida_record_flag(record, SHAPE_INSIDE);
    sdf.half = sdf.kind == LEPIDA_SDF_BOX ? glms_vec3_scale(glms_vec3_mul(size, scale), 0.5F)
                                          : glms_vec3_scale(size, glms_vec3_max(scale));
  }
  sdf.to_local = glms_mat4_inv(
      lepida_transform_look_at(glms_vec3(transform.col[3]), glms_vec3_negate(back), up));
  return sdf;
}

static mat4s velocity_matrix(const mat4s ends[2], float dt) {
  mat4s derivative;
  for (int i = 0; i < 4; i++) {
    derivative.col[i] = glms_vec4_divs(glms_vec4_sub(ends[1].col[i], ends[0].col[i]), dt);
  }
  const bool is_singular = !isnormal(glms_mat4_det(ends[0]));
  return is_singular ? (mat4s){.col = {[3] = derivative.col[3]}}
                     : glms_mat4_mul(derivative, glms_mat4_inv(ends[0]));
}

static bool prepare_mesh(LepidaColliderState *collider, MeshCollider *source,
                         LepidaSceneContext scene_context, const mat4s transforms[2],
                         const double times[2], LepidaError *error) {
  const LepidaRecord *record = &source->record;
  LepidaMeshBvh *bvh = &source->bvh;
  bool has_changed = false;
  for (int end = 0; end < 2; end++) {
    if (!lepida_surface_prepare(&source->surface, lepida_record_resource(record, MESH_MESH),
                                lepida_record_resource(record, MESH_OBJECT), times[end],
                                scene_context, error) ||
        !lepida_mesh_bvh_build(bvh, source->surface.base_mesh, error)) {
      return lepida_fail_prefixed(error, "collider.mesh: ");
    }
    const bool deforms = source->surface.effect_count > 0;
    if (deforms || !bvh->is_rigid[end] ||
        !lepida_transforms_equal(bvh->transforms[end], transforms[end])) {
      lepida_mesh_bvh_set_vertices(bvh, end, &source->surface, transforms[end]);
      has_changed = true;
    }
    collider->moves |= deforms;
  }
  if (has_changed) {
    lepida_mesh_bvh_refit(bvh);
  }
  const LepidaBox bounds = bvh->bounds;
  collider->bvh = bvh;
  collider->sdf = (LepidaSdf){
      .kind = LEPIDA_SDF_BOX,
      .to_local = lepida_transform(glms_vec3_negate(lepida_box_center(bounds)), glms_vec3_zero(),
                                   glms_vec3_one()),
      .half = glms_vec3_scale(glms_vec3_sub(bounds.max, bounds.min), 0.5001F),
  };
  return true;
}

// Prepares the `index`th collider for the step that begins `offset` steps after the swarm's.
static bool prepare_collider(LepidaColliderSet *set, int index, const LepidaSwarm *swarm,
                             int offset, LepidaError *error) {
  LepidaColliderState *collider = &set->items[index];
  LepidaRecord *record =
      lepida_list_resource(lepida_swarm_option(swarm, LEPIDA_SWARM_COLLIDERS), (size_t)index);
  const LepidaTrajectory *trajectory = lepida_trajectories_find(&swarm->trajectories, record);
  const LepidaTicks step_ticks = swarm->clock.config.step_ticks;
  const LepidaTicks start = (swarm->clock.step + offset) * step_ticks;
  const double times[] = {lepida_seconds(start), lepida_seconds(start + step_ticks)};
  mat4s transforms[2];
  vec3s sizes[2];
  for (int end = 0; end < 2; end++) {
    const LepidaPlacement placement = trajectory
                                          ? trajectory->steps[1 + offset + end]
                                          : lepida_collider_placement(record, swarm, times[end]);
    transforms[end] =
        set->is_stretched ? glms_mat4_mul(set->stretch, placement.transform) : placement.transform;
    sizes[end] = placement.size;
  }
  *collider = (LepidaColliderState){
      .record = record,
      .kills = lepida_record_flag(record, LEPIDA_COLLIDER_KILL),
      .lays_flat = lepida_record_flag(record, LEPIDA_COLLIDER_LAY_FLAT),
      .moves = !lepida_transforms_equal(transforms[0], transforms[1]),
  };
  collider->is_sudden = trajectory && start < trajectory->sudden_until && !collider->kills;
  if (kind_of(record) == MESH) {
    return prepare_mesh(collider, (MeshCollider *)record, swarm->scene_context, transforms, times,
                        error);
  }
  collider->sdf = sdf_of(record, transforms[0], sizes[0]);
  collider->to_local_at_end = sdf_of(record, transforms[1], sizes[1]).to_local;
  mat4s scaled[] = {transforms[0], transforms[1]};
  if (kind_of(record) == LEPIDA_SDF_PLANE && !glms_vec3_eqv(sizes[0], sizes[1])) {
    // A change of the normal tilts the plane by the shortest rotation.
    const versors tilt =
        glms_quat_from_vecs(glms_vec3_normalize(sizes[0]), glms_vec3_normalize(sizes[1]));
    scaled[1] = glms_mat4_mul(scaled[1], glms_quat_mat4(tilt));
  }
  for (int end = 0; kind_of(record) != LEPIDA_SDF_PLANE && end < 2; end++) {
    const vec3s size = sizes[end];
    for (int axis = 0; axis < 3; axis++) {
      scaled[end].col[axis] = glms_vec4_scale(scaled[end].col[axis], fmaxf(size.raw[axis], 1e-6F));
    }
  }
  collider->moves |= !lepida_transforms_equal(scaled[0], scaled[1]);
  collider->velocity = velocity_matrix(scaled, (float)lepida_seconds(step_ticks));
  return true;
}

static void choose_space(LepidaColliderSet *set, const LepidaSwarm *swarm) {
  set->is_stretched = false;
  if (set->count == 0 || swarm->space != LEPIDA_SPACE_LOCAL) {
    return;
  }
  mat4s m = lepida_swarm_to_world(swarm, lepida_swarm_step_time(swarm));
  const float scale = lepida_transform_max_scale(m);
  for (int axis = 0; axis < 3; axis++) {
    m.col[axis] = glms_vec4_divs(m.col[axis], scale);
  }
  m.col[3] = glms_mat4_identity().col[3];
  // With no scale above 1, the volume is 1 only if every scale is 1.
  const float volume = fabsf(glms_mat4_det(m));
  if (isnormal(volume) && volume < 0.9999F) {
    set->is_stretched = true;
    set->stretch = m;
    set->unstretch = glms_mat4_inv(m);
  }
}

static bool prepare_from(int offset, LepidaColliderSet *set, LepidaSwarm *swarm,
                         LepidaError *error) {
  const LepidaList *list = lepida_swarm_option(swarm, LEPIDA_SWARM_COLLIDERS);
  LepidaColumns *columns = &swarm->columns;
  set->count = (int)lepida_list_count(list);
  set->dt = (float)lepida_swarm_dt(swarm);
  set->radius = (float)lepida_record_number(&swarm->record, LEPIDA_SWARM_COLLISION_RADIUS, 0);
  set->has_meshes = false;
  choose_space(set, swarm);
  for (int i = 0; i < set->count; i++) {
    const LepidaColliderState *collider = &set->items[i];
    if (!prepare_collider(set, i, swarm, offset, error) ||
        (collider->lays_flat && !lepida_columns_require(columns, LEPIDA_SPIN, 3, 0, error))) {
      return false;
    }
    set->has_meshes |= collider->bvh != NULL;
  }
  return set->count == 0 ||
         lepida_columns_require(columns, LEPIDA_CONTACT, LEPIDA_CONTACT_COLUMNS, 0, error);
}

bool lepida_colliders_prepare(LepidaColliderSet *set, LepidaSwarm *swarm, LepidaError *error) {
  return prepare_from(0, set, swarm, error);
}

bool lepida_colliders_prepare_previous(LepidaColliderSet *set, LepidaSwarm *swarm,
                                       LepidaError *error) {
  return prepare_from(-1, set, swarm, error);
}

LepidaHit lepida_collider_sweep(const LepidaColliderState *collider, const LepidaSweep *sweep) {
  if (collider->bvh) {
    return lepida_mesh_bvh_sweep(collider->bvh, sweep);
  }
  // In the primitive's local space, the primitive is stationary and the sweep is taken as straight.
  LepidaSweep local = *sweep;
  for (int end = 0; end < 2; end++) {
    local.ends[end] = lepida_transform_point(collider->sdf.to_local, sweep->ends[end]);
    if (collider->moves) {
      const vec3s later = lepida_transform_point(collider->to_local_at_end, sweep->ends[end]);
      local.ends[end] = glms_vec3_lerp(local.ends[end], later, sweep->phases[end]);
    }
  }
  mat4s stretch;
  if (sweep->stretch) {
    stretch = glms_mat4_mul(collider->to_local_at_end, *sweep->stretch);
    local.stretch = &stretch;
  }
  LepidaHit hit = lepida_sweep_sdf(&local, &collider->sdf);
  if (hit.fraction < INFINITY) {
    hit.normal =
        lepida_transform_vector(glms_mat4_transpose(collider->to_local_at_end), hit.normal);
    hit.velocity = lepida_transform_point(
        collider->velocity, glms_vec3_lerp(sweep->ends[0], sweep->ends[1], hit.fraction));
  }
  return hit;
}

LepidaKey lepida_swarm_colliders_hash(const LepidaSwarm *swarm) {
  LepidaKey hash = 0;
  const LepidaRecord *collider;
  for (int number = 1; (collider = lepida_swarm_collider(swarm, number)); number++) {
    hash = lepida_key(hash, collider->resource.serial);
  }
  return hash;
}

const LepidaRecord *lepida_swarm_collider(const LepidaSwarm *swarm, int number) {
  const LepidaList *colliders = lepida_swarm_option(swarm, LEPIDA_SWARM_COLLIDERS);
  const size_t index = (size_t)number - 1;
  return index < lepida_list_count(colliders) ? lepida_list_resource(colliders, index) : NULL;
}
