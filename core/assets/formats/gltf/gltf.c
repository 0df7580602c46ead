#include "assets/formats/gltf/gltf.h"

#include "assets/formats/gltf/materials.h"
#include "assets/formats/gltf/primitive.h"
#include "base/memory.h"

enum { DEEPEST = 1024 };

typedef struct Placed {
  bool is_in_scene;
  mat4s transform;
} Placed;

static mat4s transform_of(LepidaGltf *gltf, const json_t *node) {
  LepidaPlacement own = {.rotation = {{0, 0, 0, 1}}, .scale = {{1, 1, 1}}};
  lepida_gltf_floats(gltf, node, "translation", own.translation.raw, 3);
  lepida_gltf_floats(gltf, node, "rotation", own.rotation.raw, 4);
  lepida_gltf_floats(gltf, node, "scale", own.scale.raw, 3);
  own.rotation = glms_quat_normalize(own.rotation);
  mat4s transform = lepida_placement_transform(own);
  lepida_gltf_floats(gltf, node, "matrix", (float *)&transform, 16);
  return transform;
}

static void place_nodes(LepidaGltf *gltf, const json_t *indices, mat4s parent, int depth,
                        Placed *placed) {
  for (size_t i = 0; gltf->ok && i < json_array_size(indices); i++) {
    const json_t *index = json_array_get(indices, i);
    const json_t *node = lepida_gltf_at(gltf, "nodes", index);
    Placed *own = node ? &placed[(size_t)json_number_value(index)] : NULL;
    if (!own || own->is_in_scene || depth == DEEPEST) {
      lepida_gltf_fail(gltf, "its nodes are not a tree, or nest over %d deep", DEEPEST);
      return;
    }
    *own = (Placed){true, glms_mat4_mul(parent, transform_of(gltf, node))};
    place_nodes(gltf, json_object_get(node, "children"), own->transform, depth + 1, placed);
  }
}

// A skin takes its node's place. In the pose that it was bound in, any joint tells where that is.
static mat4s place_skin(LepidaGltf *gltf, const json_t *skin, const Placed *placed,
                        LepidaGltfArray *scratch) {
  const json_t *joint = json_array_get(json_object_get(skin, "joints"), 0);
  const Placed *own =
      lepida_gltf_at(gltf, "nodes", joint) ? &placed[(size_t)json_number_value(joint)] : NULL;
  mat4s unbind = glms_mat4_identity();
  if (lepida_gltf_read_array(gltf, skin, "inverseBindMatrices", scratch) && scratch->width == 16) {
    for (int i = 0; i < 16; i++) {
      unbind.raw[i / 4][i % 4] = (float)scratch->numbers[i];
    }
  }
  return own && own->is_in_scene ? glms_mat4_mul(own->transform, unbind) : glms_mat4_identity();
}

static void add_parts(LepidaGltf *gltf, const json_t *node, mat4s transform,
                      LepidaGltfArray *scratch) {
  const json_t *mesh = lepida_gltf_follow(gltf, node, "mesh", "meshes");
  const json_t *primitives = json_object_get(mesh, "primitives");
  const json_t *weights =
      json_object_get(json_object_get(node, "weights") ? node : mesh, "weights");
  const char *name = lepida_gltf_text(*lepida_gltf_text(node, "name") ? node : mesh, "name");
  for (size_t i = 0; gltf->ok && i < json_array_size(primitives); i++) {
    const json_t *primitive = json_array_get(primitives, i);
    const size_t material =
        lepida_gltf_size(gltf, primitive, "material", gltf->model->material_count - 1);
    LepidaMesh *own = lepida_gltf_read_primitive(gltf, primitive, weights, scratch);
    if (own) {
      gltf->ok =
          lepida_model_add_part(gltf->model, name, material,
                                lepida_mesh_transformed(own, transform, gltf->error), gltf->error);
    }
    lepida_release(own);
  }
}

static void read_scene(LepidaGltf *gltf, Placed *placed) {
  const json_t *nodes = json_object_get(gltf->root, "nodes");
  const json_t *scene = json_object_get(gltf->root, "scene")
                            ? lepida_gltf_follow(gltf, gltf->root, "scene", "scenes")
                            : json_array_get(json_object_get(gltf->root, "scenes"), 0);
  if (!scene) {
    lepida_gltf_fail(gltf, "it has no scene");
  }
  place_nodes(gltf, json_object_get(scene, "nodes"), glms_mat4_identity(), 0, placed);
  LepidaGltfArray scratch = {0};
  for (size_t i = 0; gltf->ok && i < json_array_size(nodes); i++) {
    const json_t *node = placed[i].is_in_scene ? json_array_get(nodes, i) : NULL;
    const json_t *skin = lepida_gltf_follow(gltf, node, "skin", "skins");
    add_parts(gltf, node, skin ? place_skin(gltf, skin, placed, &scratch) : placed[i].transform,
              &scratch);
    gltf->ok = gltf->ok || lepida_fail_within(gltf->error, "nodes[%zu]: ", i);
  }
  lepida_free(scratch.numbers);
}

bool lepida_gltf_read(const LepidaFile *file, LepidaModel *model, LepidaError *error) {
  LepidaGltf gltf = lepida_gltf_open(file, model, error);
  lepida_gltf_add_materials(&gltf);
  const size_t nodes = json_array_size(json_object_get(gltf.root, "nodes"));
  Placed *placed = gltf.ok ? lepida_allocate(nodes, sizeof *placed, error) : NULL;
  if (placed) {
    read_scene(&gltf, placed);
  }
  const bool ok = placed && gltf.ok;
  lepida_free(placed);
  lepida_gltf_close(&gltf);
  return ok;
}
