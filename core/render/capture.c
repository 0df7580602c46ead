#include "render/capture.h"

#include "render/passes/pass.h"

// A sample of a swarm has about this many vertices, in this many runs of rows.
enum { MEASURED_VERTICES = 1 << 17, MEASURED_RUNS = 8, MEASURED_OBJECT_TRIANGLES = 8192 };

static const LepidaShaders WITH_NORMALS = {
    {"mesh/mesh.vert", [LEPIDA_GPU_FRAGMENT] = "mesh/depth_only.frag"},
    .captured = {"world_position", "world_normal"}};
static const LepidaShaders FOR_PICKING = {
    {"mesh/deformed.vert", [LEPIDA_GPU_FRAGMENT] = "pose/unused.frag"},
    .captured = {"deformed_position", "deformed_uv_and_alpha"}};
_Static_assert(sizeof(LepidaDeformedVertex) == sizeof(vec3s[2]), "both capture two vectors");

// Where the level that picking tests is put in a copy of a mesh's chain.
enum { PICKED_LEVEL = LEPIDA_MAX_LODS - 1 };

// A frame of one item.
typedef struct Capturer {
  const LepidaShaders *shaders;
  LepidaResources *resources;
  LepidaFrame frame;
  LepidaDrawItem item;
  LepidaItemResources item_resources;
  LepidaMeshLods picked_lods;
} Capturer;

static bool plan(Capturer *c, const LepidaScene *scene, LepidaCameraState camera,
                 LepidaError *error) {
  return lepida_frame_set_camera(&c->frame, scene, camera, error) &&
         lepida_draw_item_plan(&c->item, &c->frame, error);
}

static bool find_resources(Capturer *c, int level, LepidaError *error) {
  return lepida_item_capture_resources(&c->frame, &c->item, c->shaders, level, &c->item_resources,
                                       error);
}

static bool run(Capturer *c, const LepidaCapture *capture, LepidaError *error) {
  if (!lepida_instances_upload_rows(&c->resources->instances, &c->frame, &c->item, capture->rows,
                                    capture->in_own_space, error)) {
    return false;
  }
  LepidaDrawItem item = c->item;
  if (capture->in_own_space) {
    item.renderable.transform = glms_mat4_identity();
  }
  const LepidaProgram *program = c->item_resources.programs[0][0];
  lepida_upload_uniforms(c->resources, &c->frame);
  lepida_gpu_framebuffer_bind(&c->resources->target.opaque);
  lepida_bind_material(&c->frame, 0, &item, &c->item_resources, program);
  lepida_gpu_set_int(program->first_instance, 0);
  lepida_gpu_set_int(program->copies, 1);
  const size_t size = capture->rows.count * capture->vertex_count * sizeof *capture->vertices;
  lepida_gpu_capture(&c->item_resources.lods[0]->mesh, capture->vertex_count, capture->rows.count,
                     capture->vertices, size);
  return lepida_gpu_check(error);
}

bool lepida_capture(LepidaResources *resources, LepidaFrameSetup setup, const LepidaScene *scene,
                    const LepidaCapture *capture, LepidaError *error) {
  Capturer c = {&WITH_NORMALS, resources, {setup}, {*capture->renderable}};
  const float aspect = (float)setup.width / (float)setup.height;
  LepidaCameraState camera;
  return lepida_scene_camera(scene, aspect, setup.workers, &camera, error) &&
         plan(&c, scene, camera, error) && find_resources(&c, c.item.lods->chain.base, error) &&
         run(&c, capture, error);
}

// An object that is drawn with more vertices than its mesh has is measured with more too.
static int measured_level(const LepidaDrawItem *item) {
  const LepidaLodChain *chain = &item->lods->chain;
  int level = chain->base;
  while (!item->renderable.swarm && level + 1 < chain->count &&
         chain->levels[level + 1].triangle_count <= MEASURED_OBJECT_TRIANGLES) {
    level++;
  }
  return level;
}

static LepidaBox with_vertices(LepidaBox box, const LepidaCapture *capture) {
  const LepidaSwarm *swarm = capture->renderable->swarm;
  for (size_t i = 0; i < capture->rows.count * capture->vertex_count; i++) {
    const vec3s position = capture->vertices[i][0];
    if (glms_vec3_norm(position) < LEPIDA_HUGE &&
        (!swarm ||
         lepida_columns_alive(&swarm->columns, capture->rows.first + i / capture->vertex_count))) {
      box = lepida_box_with_point(box, position);
    }
  }
  return box;
}

// Adds the vertices of one LOD to `box`. If it samples the rows, it adds the coarsest LOD of all.
static bool measure(Capturer *c, int level, bool may_sample, LepidaBox *box, LepidaError *error) {
  const LepidaRenderable *renderable = &c->item.renderable;
  if (!find_resources(c, level, error)) {
    return false;
  }
  const size_t vertices = c->item_resources.lods[0]->vertex_count;
  const size_t rows = renderable->swarm ? renderable->swarm->columns.rows : 1;
  const size_t run_rows =
      LEPIDA_CLAMP(MEASURED_VERTICES / MEASURED_RUNS / vertices, 1, LEPIDA_BLOCK);
  const size_t stride =
      may_sample ? LEPIDA_MAX(run_rows, (rows + MEASURED_RUNS - 1) / MEASURED_RUNS) : run_rows;
  bool ok = LEPIDA_RESERVE(c->resources->captured, LEPIDA_MIN(run_rows, rows) * vertices, error);
  LepidaCapture capture = {renderable, .vertex_count = vertices,
                           .in_own_space = c->shaders == &WITH_NORMALS,
                           .vertices = c->resources->captured};
  for (size_t first = 0; ok && first < rows; first += stride) {
    capture.rows = (LepidaBlock){.first = first, .count = LEPIDA_MIN(run_rows, rows - first)};
    ok = run(c, &capture, error);
    *box = ok ? with_vertices(*box, &capture) : *box;
  }
  return ok && (stride == run_rows || measure(c, 0, false, box, error));
}

bool lepida_capture_bounds(LepidaResources *resources, LepidaFrameSetup setup,
                           const LepidaScene *scene, LepidaRenderable *renderable,
                           LepidaError *error) {
  Capturer c = {&WITH_NORMALS, resources, {setup}, {*renderable}};
  if (renderable->swarm || renderable->detail == LEPIDA_DETAIL_TESSELLATE) {
    c.item.renderable.detail = LEPIDA_DETAIL_AUTO;
  }
  LepidaBox box = LEPIDA_EMPTY_BOX;
  const bool ok = plan(&c, scene, lepida_camera_framing(renderable->box, 1), error) &&
                  measure(&c, measured_level(&c.item), true, &box, error);
  lepida_renderable_include(renderable, box);
  return ok;
}

// A vertex hook reads no camera, light, sky or map of the material, so none of those is prepared.
static bool plan_picking(Capturer *c, const LepidaDeformedMesh *mesh, LepidaError *error) {
  const LepidaLod *level = &mesh->level;
  LepidaRenderable *renderable = &c->item.renderable;
  const LepidaRecord *scene = &mesh->scene->record;
  c->frame.camera.pose = glms_mat4_identity();
  c->frame.lighting.uniforms.time = (float)renderable->time;
  c->frame.lighting.is_linear =
      lepida_record_integer(scene, LEPIDA_SCENE_COLOR_SPACE) == LEPIDA_COLOR_SPACE_LINEAR;
  renderable->maps = (LepidaMaterialMaps){0};
  renderable->textures = (LepidaValue){0};
  // Only measuring needs the coarsest LOD.
  renderable->detail = renderable->is_bounded ? LEPIDA_DETAIL_FULL : LEPIDA_DETAIL_AUTO;
  lepida_cache_sweep(c->frame.setup.cache);
  if (!lepida_draw_item_plan(&c->item, &c->frame, error)) {
    return false;
  }
  LepidaMeshLods *lods = &c->picked_lods;
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): planning has set it
  *lods = *c->item.lods;
  c->item.lods = lods;
  lods->chain.levels[PICKED_LEVEL] = *level;
  const int recipe[] = {level->segments[0], level->segments[1], level->model_level,
                        level->subdivisions};
  lods->entry.key =
      lepida_key(lods->entry.key, lepida_cache_describe("picked", recipe, sizeof recipe).key);
  return true;
}

bool lepida_capture_deformed(LepidaResources *resources, LepidaFrameSetup setup,
                             const LepidaDeformedMesh *mesh, size_t row,
                             LepidaDeformedVertex *vertices, LepidaError *error) {
  Capturer c = {&FOR_PICKING, resources, {setup}, {mesh->renderable}};
  if (!plan_picking(&c, mesh, error) || !find_resources(&c, PICKED_LEVEL, error)) {
    return false;
  }
  const LepidaCapture capture = {&mesh->renderable,
                                 {.first = row, .count = 1},
                                 c.item_resources.lods[0]->vertex_count,
                                 .vertices = (vec3s(*)[2])vertices};
  return run(&c, &capture, error);
}

bool lepida_capture_radius(LepidaResources *resources, LepidaFrameSetup setup,
                           LepidaDeformedMesh *mesh, LepidaError *error) {
  Capturer c = {&FOR_PICKING, resources, {setup}, {mesh->renderable}};
  LepidaBox box = LEPIDA_EMPTY_BOX;
  const bool ok = plan_picking(&c, mesh, error) && measure(&c, PICKED_LEVEL, true, &box, error);
  lepida_renderable_include(&mesh->renderable, box);
  return ok;
}
