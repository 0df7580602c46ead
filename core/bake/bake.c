#include "bake/bake.h"

#include "bake/refine.h"
#include "particles/appearance/flipbook.h"
#include "particles/state/row_sampling.h"

// The limit for one read-back from the GPU, unless a single mesh has more.
enum { MAX_CAPTURE_VERTICES = 1 << 20 };

static void destroy(LepidaResource *resource) {
  LepidaBake *bake = (LepidaBake *)resource;
  for (size_t i = 0; i < bake->batch_count; i++) {
    lepida_bake_batch_free(&bake->batches[i]);
  }
  lepida_free(bake->batches);
  lepida_free(bake->scratch);
}

LepidaBake *lepida_bake_new(size_t max_targets, LepidaError *error) {
  static const LepidaType type = {.name = "bake", .family = "bake", .destroy = destroy};
  LepidaBake *bake = lepida_resource_new(&type, sizeof *bake, error);
  if (bake) {
    bake->max_targets = max_targets;
  }
  return bake;
}

// The context for recording one renderable in one frame.
typedef struct Recorder {
  LepidaBake *bake;
  const LepidaScene *scene;
  LepidaRenderer *renderer;
  LepidaWorkers *workers;
  LepidaCameraState camera;
  const LepidaRenderable *renderable;
} Recorder;

// Returns whether a batch of the same node has the renderable's geometry, whatever its texture.
static bool has_geometry(const LepidaBakeBatch *batch, const LepidaRenderable *renderable) {
  const LepidaCreases creases = lepida_stack_creases(&renderable->stack);
  return batch->material == renderable->material && batch->source_mesh == renderable->mesh &&
         lepida_creases_equal(&batch->creases, &creases) &&
         batch->deforms == lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX);
}

// Returns the batch that an instance belongs to, and adds it if it is new.
static LepidaBakeBatch *batch_for_row(const Recorder *r, size_t row, LepidaError *error) {
  LepidaBake *bake = r->bake;
  const LepidaRenderable *renderable = r->renderable;
  const LepidaValue *textures = &renderable->textures;
  const size_t picked = lepida_swarm_pick(renderable->swarm, row, textures, LEPIDA_STREAM_TEXTURE);
  const LepidaTexture *texture = lepida_value_asset(textures, picked);
  const LepidaMesh *refined = NULL; // batches that are captured together must share it
  for (size_t i = 0; i < bake->batch_count; i++) {
    LepidaBakeBatch *batch = &bake->batches[i];
    if (batch->node == renderable->node && has_geometry(batch, renderable)) {
      if (batch->texture == texture && batch->texture_index == picked) {
        return batch;
      }
      refined = batch->refined_mesh;
    }
  }
  const LepidaRefinement refinement = {r->renderer, r->scene, r->workers, renderable, row};
  refined = refined ? lepida_retain(refined) : lepida_bake_refine(&refinement, error);
  const LepidaCreases creases = lepida_stack_creases(&renderable->stack);
  const LepidaMesh *mesh = refined && LEPIDA_RESERVE(bake->batches, bake->batch_count + 1, error)
                               ? lepida_lod_base_mesh(refined, &creases, error)
                               : NULL;
  if (!mesh) {
    lepida_release(refined);
    return NULL;
  }
  bake->batches[bake->batch_count] = (LepidaBakeBatch){
      .node = lepida_retain(renderable->node),
      .material = lepida_retain(renderable->material),
      .source_mesh = lepida_retain(renderable->mesh),
      .texture = lepida_retain(texture),
      .texture_index = picked,
      .refined_mesh = refined,
      .mesh = mesh,
      .creases = creases,
      .deforms = lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX),
      .morphs = {.rest = mesh, .max_count = bake->max_targets},
  };
  return &bake->batches[bake->batch_count++];
}

static bool check_limits(const LepidaBake *bake, LepidaError *error) {
  if (bake->track_count > LEPIDA_MAX_TRACKS) {
    return lepida_fail(error, "an export has at most %d objects and particles over its duration",
                       LEPIDA_MAX_TRACKS);
  }
  return (bake->key_count <= LEPIDA_MAX_KEYFRAMES && bake->weight_count <= LEPIDA_MAX_WEIGHTS) ||
         lepida_fail(error, "an export has at most %d keyframes, with %d morph weights among them",
                     LEPIDA_MAX_KEYFRAMES, LEPIDA_MAX_WEIGHTS);
}

// A glTF node cannot shear, so shear is baked into the vertices. NULL stands for the mesh at rest.
static LepidaMorphVertex *apply_shear(LepidaBake *bake, const LepidaMesh *mesh, mat4s shear,
                                      LepidaMorphVertex *deformed) {
  if (fabsf(shear.m10) + fabsf(shear.m20) + fabsf(shear.m21) < 2e-5F) {
    return deformed;
  }
  const mat3s normal_matrix = lepida_normal_matrix(shear);
  LepidaMorphVertex *sheared = deformed ? deformed : bake->scratch;
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    const vec3s position = deformed ? deformed[i][0] : mesh->vertices[i].position;
    const vec3s normal = deformed ? deformed[i][1] : mesh->vertices[i].normal;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): record_rows reserved the scratch
    sheared[i][0] = lepida_transform_point(shear, position);
    sheared[i][1] = lepida_normalize_or(glms_mat3_mulv(normal_matrix, normal), normal);
  }
  return sheared;
}

static bool record_instance(const Recorder *r, size_t row, mat4s transform, LepidaLook look,
                            LepidaMorphVertex *deformed, LepidaError *error) {
  LepidaBake *bake = r->bake;
  LepidaBakeBatch *batch = batch_for_row(r, row, error);
  if (!batch) {
    return false;
  }
  if (!isfinite(lepida_transform_max_scale(transform) + glms_vec4_norm(transform.col[3]))) {
    return lepida_fail(error, "it is too large or too far away for single precision");
  }
  mat4s shear;
  const LepidaKeyframe key = {bake->frame_count, lepida_transform_decompose(transform, &shear),
                              look};
  const uint64_t id = r->renderable->swarm ? r->renderable->swarm->columns.id[row] : 0;
  bake->track_count -= batch->track_count;
  bake->weight_count -= batch->weight_count;
  deformed = apply_shear(bake, batch->mesh, shear, deformed);
  const bool ok = lepida_bake_batch_add_key(batch, id, key, deformed, error);
  bake->track_count += batch->track_count;
  bake->weight_count += batch->weight_count;
  bake->key_count++;
  return ok && check_limits(bake, error);
}

static mat4s particle_transform(const Recorder *r, const LepidaPoses *poses, size_t i) {
  const vec3s axis = lepida_pose_vec3(poses->rotation, i);
  const vec3s scale = lepida_swarm_has_scales(r->renderable->swarm)
                          ? lepida_pose_vec3(poses->scale, i)
                          : glms_vec3_one();
  const LepidaTrs trs = {lepida_pose_vec3(poses->position, i),
                         {{axis.x, axis.y, axis.z, poses->rotation[3][i]}},
                         glms_vec3_scale(scale, poses->size[i])};
  return glms_mat4_mul(r->renderable->transform, lepida_trs_matrix(trs));
}

// A colour that varies over life is sampled at mid-life, so it does not depend on the start time.
static vec4s color_of(const LepidaSwarm *swarm, size_t row, const LepidaPoses *poses, size_t i) {
  const LepidaRecord *factors = lepida_record_resource(&swarm->record, LEPIDA_SWARM_OVER_LIFE);
  const LepidaValue *over_life = &factors->values[LEPIDA_OVER_LIFE_COLOR];
  if (!lepida_value_has_curve(over_life)) {
    return glms_vec4(lepida_pose_vec3(poses->color, i), poses->color[3][i]);
  }
  const int stream = LEPIDA_STREAM_OVER_LIFE + LEPIDA_OVER_LIFE_COLOR;
  double components[4];
  lepida_property_sample(
      &lepida_record_schema(factors)->properties[LEPIDA_OVER_LIFE_COLOR], over_life, 0.5,
      lepida_swarm_random_keys(swarm, swarm->columns.id[row], stream), components);
  vec4s color;
  for (int c = 0; c < 4; c++) {
    color.raw[c] = (float)components[c] * swarm->columns.floats[LEPIDA_COLOR + c][row];
  }
  return color;
}

static bool is_visible(const LepidaRenderable *renderable, size_t row) {
  return !renderable->swarm ||
         (lepida_columns_alive(&renderable->swarm->columns, row) &&
          lepida_swarm_pick(renderable->swarm, row, &renderable->node->values[LEPIDA_OBJECT_MESH],
                            LEPIDA_STREAM_MESH) == renderable->variant);
}

static bool record_rows(const Recorder *r, LepidaCapture capture, LepidaError *error) {
  const LepidaRenderable *renderable = r->renderable;
  const bool deforms = lepida_stack_has_hook(&renderable->stack, LEPIDA_HOOK_VERTEX);
  if (!LEPIDA_RESERVE(r->bake->scratch, capture.rows.count * capture.vertex_count, error)) {
    return false;
  }
  capture.vertices = deforms ? r->bake->scratch : NULL;
  if (deforms && !lepida_renderer_capture(r->renderer, r->scene, &capture, r->workers, error)) {
    return false;
  }
  if (!renderable->swarm) {
    return record_instance(r, 0, renderable->transform, (LepidaLook){glms_vec4_one()},
                           capture.vertices, error);
  }
  const LepidaSimd simd = lepida_workers_simd(r->workers);
  const LepidaViewer viewer = lepida_swarm_viewer(renderable->swarm, &r->camera);
  LepidaPoses poses;
  lepida_pose_positions(renderable->swarm, capture.rows, simd, &poses);
  lepida_pose_appearance(renderable->swarm, capture.rows, &viewer, simd, &poses);
  lepida_pose_stretch_offset(renderable->swarm, capture.rows, simd, &poses);
  float frames[LEPIDA_BLOCK] = {0};
  if (lepida_swarm_flipbook(renderable->swarm)) {
    lepida_flipbook_frames(&(LepidaRows){renderable->swarm, capture.rows, simd, renderable->time},
                           &frames);
  }
  bool ok = true;
  for (size_t i = 0, row = capture.rows.first; ok && i < capture.rows.count; i++, row++) {
    ok = !is_visible(renderable, row) ||
         record_instance(
             r, row, particle_transform(r, &poses, i),
             (LepidaLook){color_of(renderable->swarm, row, &poses, i), (size_t)frames[i]},
             deforms ? &capture.vertices[i * capture.vertex_count] : NULL, error);
  }
  return ok;
}

static bool record_renderable(const Recorder *r, LepidaError *error) {
  const LepidaRenderable *renderable = r->renderable;
  const size_t rows = renderable->swarm ? renderable->swarm->columns.rows : 1;
  const int shading = lepida_record_integer(renderable->material, LEPIDA_MATERIAL_SHADING);
  if (renderable->is_trail || shading == LEPIDA_SHADING_SHADOW_CATCHER) {
    return true;
  }
  if (renderable->swarm && lepida_swarm_count(renderable->swarm) > LEPIDA_MAX_TRACKS) {
    return lepida_fail(error, "it has %zu particles, and an export has at most %d",
                       lepida_swarm_count(renderable->swarm), LEPIDA_MAX_TRACKS);
  }
  for (size_t row = 0; row < rows;) {
    if (!is_visible(renderable, row)) {
      row++;
      continue;
    }
    const LepidaBakeBatch *batch = batch_for_row(r, row, error);
    if (!batch) {
      return false;
    }
    const size_t vertices = batch->mesh->vertex_count;
    const size_t max_rows = LEPIDA_CLAMP(MAX_CAPTURE_VERTICES / vertices, 1, LEPIDA_BLOCK);
    const LepidaBlock block = {.first = row, .count = LEPIDA_MIN(rows - row, max_rows)};
    LepidaRenderable refined = *renderable;
    refined.mesh = batch->refined_mesh;
    refined.detail = LEPIDA_DETAIL_FULL;
    const LepidaCapture capture = {&refined, block, vertices, .in_own_space = true};
    if (!record_rows(r, capture, error)) {
      return false;
    }
    row += block.count;
  }
  return true;
}

static bool visit(void *context, const LepidaRenderable *renderable, LepidaError *error) {
  Recorder *recorder = context;
  char text[96];
  recorder->renderable = renderable;
  return record_renderable(recorder, error) ||
         lepida_fail_prefixed(error, "%s: ", lepida_node_describe(renderable->node, text));
}

bool lepida_bake_record(LepidaBake *bake, const LepidaScene *scene, LepidaRenderer *renderer,
                        LepidaWorkers *workers, LepidaError *error) {
  Recorder recorder = {bake, scene, renderer, workers};
  const bool ok = lepida_scene_camera(scene, 1, workers, &recorder.camera, error) &&
                  lepida_renderables_visit(scene, workers, visit, &recorder, error);
  bake->frame_count += ok;
  return ok;
}

void lepida_bake_finish(LepidaBake *bake) {
  for (size_t i = 0; !bake->is_finished && i < bake->batch_count; i++) {
    lepida_bake_batch_finish(&bake->batches[i]);
  }
  bake->is_finished = true;
}
