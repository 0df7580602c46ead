// The program that reads one FBX file with assimp, for fbx.c. It is not part of the module.
#include "assets/mesh/triangulate.h"
#include "base/memory.h"
#include "formats/fbx/helper_materials.h"
#include "formats/fbx/ipc_messages.h"
#include "formats/fbx/prepare.h"
#include "formats/placement.h"
#include "os/process.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

static FILE *output; // read by fbx.c
static LepidaModelOrigin placement;

// A failed write needs no handling here: the receiver sees that a message is missing.
static void send_message(LepidaFbxMessage message, const char *text, const void *second,
                         const void *third) {
  const void *payloads[] = {text, second, third};
  message.sizes[0] = strlen(text) + 1;
  fwrite(&message, sizeof message, 1, output);
  for (int i = 0; i < LEPIDA_FBX_PAYLOADS; i++) {
    if (payloads[i]) {
      fwrite(payloads[i], 1, message.sizes[i], output);
    }
  }
}

static void send_map(LepidaFbxMessage message, const LepidaFbxMap *map) {
  message.sizes[1] = map->embedded ? map->embedded->mWidth : 0;
  send_message(message, map->name.data, map->embedded ? map->embedded->pcData : NULL, NULL);
}

static void send_material(const LepidaFbxMaterial *material) {
  send_map((LepidaFbxMessage){LEPIDA_FBX_MATERIAL, .params = material->params}, &material->color);
  if (material->uses_texture_alpha) {
    send_map((LepidaFbxMessage){LEPIDA_FBX_OPACITY}, &material->opacity);
  }
}

static vec3s vec3_of(struct aiVector3D vector) {
  return (vec3s){{vector.x, vector.y, vector.z}};
}

static bool read_vertex(const struct aiMesh *source, size_t i, const struct aiUVTransform *map,
                        LepidaVertex *vertex) {
  const struct aiVector3D *uvs = source->mTextureCoords[0];
  vertex->position = vec3_of(source->mVertices[i]);
  vertex->normal = source->mNormals ? vec3_of(source->mNormals[i]) : vertex->normal;
  if (uvs) {
    vertex->uv = (vec2s){{uvs[i].x * map->mScaling.x + map->mTranslation.x,
                          uvs[i].y * map->mScaling.y + map->mTranslation.y}};
  }
  if (source->mColors[0]) {
    memcpy(vertex->color, lepida_fbx_color(source->mColors[0][i]).raw, sizeof vertex->color);
  }
  return glms_vec3_isvalid(vertex->position) && glms_vec3_isvalid(vertex->normal) &&
         isfinite(vertex->uv.x) && isfinite(vertex->uv.y);
}

static size_t triangle_count(const struct aiFace *face) {
  return face->mNumIndices > 2 ? face->mNumIndices - 2 : 0;
}

// Assimp's own triangulation covers the notches of some concave faces.
static bool read_faces(const struct aiMesh *source, LepidaMesh *mesh, LepidaError *error) {
  vec3s *polygon = NULL;
  uint32_t *indices = mesh->indices;
  bool ok = true;
  for (const struct aiFace *face = source->mFaces; ok && face < source->mFaces + source->mNumFaces;
       face++) {
    ok = LEPIDA_RESERVE(polygon, face->mNumIndices, error);
    for (size_t i = 0; ok && i < face->mNumIndices; i++) {
      polygon[i] = mesh->vertices[face->mIndices[i]].position;
    }
    ok = ok && (triangle_count(face) == 0 ||
                lepida_triangulate(polygon, face->mNumIndices, indices, error));
    for (size_t i = 0; ok && i < 3 * triangle_count(face); i++, indices++) {
      *indices = face->mIndices[*indices];
    }
  }
  lepida_free(polygon);
  return ok;
}

static LepidaMesh *read_mesh(const struct aiScene *scene, const struct aiMesh *source,
                             size_t triangles, LepidaError *error) {
  const LepidaFbxMaterial material = lepida_fbx_material(scene, source->mMaterialIndex);
  const LepidaFbxMap *map = material.color.name.length > 0 ? &material.color : &material.opacity;
  LepidaMesh *mesh = lepida_mesh_new(source->mNumVertices, triangles, error);
  bool ok = mesh;
  for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
    ok = read_vertex(source, i, &map->transform, &mesh->vertices[i]) ||
         lepida_fail(error, "a vertex has a number that is NaN or infinite");
  }
  ok = ok && read_faces(source, mesh, error);
  return lepida_mesh_finish_or_release(
      mesh, ok && (source->mNormals || lepida_mesh_unweld(mesh, error)), error);
}

static bool send_part(const struct aiScene *scene, const char *name, const struct aiMesh *source,
                      mat4s transform, LepidaError *error) {
  size_t triangles = 0;
  for (size_t face = 0; face < source->mNumFaces; face++) {
    triangles += triangle_count(&source->mFaces[face]);
  }
  if (triangles == 0) {
    return true;
  }
  LepidaMesh *local = read_mesh(scene, source, triangles, error);
  LepidaMesh *mesh = local ? lepida_placement_transform(&placement, local, transform, error) : NULL;
  lepida_release(local);
  if (!mesh) {
    return lepida_fail_prefixed(error, "'%s': ", name);
  }
  const LepidaFbxMessage message = {.kind = LEPIDA_FBX_PART,
                                    .sizes = {0, mesh->vertex_count * sizeof *mesh->vertices,
                                              3 * triangles * sizeof *mesh->indices},
                                    .material = source->mMaterialIndex};
  send_message(message, name, mesh->vertices, mesh->indices);
  lepida_release(mesh);
  return true;
}

static bool send_node(const struct aiScene *scene, const struct aiNode *node, mat4s parent,
                      LepidaError *error) {
  mat4s rows;
  memcpy(&rows, &node->mTransformation, sizeof rows);
  // FBX's root has no transform. From version 5.4, assimp gives it one for the axes and the units.
  const mat4s transform =
      node == scene->mRootNode ? parent : glms_mat4_mul(parent, glms_mat4_transpose(rows));
  bool ok = true;
  for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
    ok = send_part(scene, node->mName.data, scene->mMeshes[node->mMeshes[i]], transform, error);
  }
  for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
    ok = send_node(scene, node->mChildren[i], transform, error);
  }
  return ok;
}

static int32_t read_setting(const struct aiScene *scene, const char *name, int32_t fallback) {
  const int32_t *value = lepida_fbx_setting(scene, name, AI_INT32);
  return value ? *value : fallback;
}

// Returns the transform from the file's axes to Lepida's, or the identity if two axes coincide.
static mat4s axis_conversion(const struct aiScene *scene) {
  static const char *const names[3][2] = {
      {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
  mat4s matrix = {.m33 = 1};
  for (int axis = 0; axis < 3; axis++) {
    matrix.raw[(uint32_t)read_setting(scene, names[axis][0], axis) % 3][axis] =
        read_setting(scene, names[axis][1], 1) < 0 ? -1 : 1;
  }
  return glms_mat4_det(matrix) != 0 ? matrix : glms_mat4_identity();
}

// Assimp skips a mesh or a layer that it cannot parse, and reports that only in its log.
static void on_log(const char *message, char *context) {
  const char *cause = strstr(message, "FBX-DOM");
  cause = cause ? cause : strstr(message, "length of input data unexpected");
  if (cause && strncmp(message, "Error", strlen("Error")) == 0) {
    lepida_error_set((LepidaError *)context, "the file is damaged: %.*s", (int)strcspn(cause, "\n"),
                     cause);
  }
}

static bool send_file(const char *bytes, size_t size, LepidaError *error) {
  static LepidaText copy;
  if (!lepida_fbx_prepare(bytes, size, &copy, error)) {
    return false;
  }
  aiAttachLogStream(&(struct aiLogStream){on_log, (char *)error});
  // Assimp's quality presets would drop and merge faces.
  const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_JoinIdenticalVertices;
  const struct aiScene *scene =
      copy.length > 0 ? aiImportFileFromMemory(copy.characters, copy.length, steps, "fbx")
                      : aiImportFileFromMemory(bytes, size, steps, "fbx");
  if (!scene) {
    return lepida_fail(error, "the file is damaged or cut off: %s", aiGetErrorString());
  }
  // Blender writes loose edges as faces without normals or UVs, and assimp then drops them all.
  if (*error->message) {
    return strstr(error->message, "length of input") && lepida_fbx_is_from_blender(scene) &&
           lepida_fail(error, "a mesh has too few normals or UVs, as Blender writes for loose "
                              "edges; export it without loose edges");
  }
  for (unsigned i = 0; i < scene->mNumMaterials; i++) {
    const LepidaFbxMaterial material = lepida_fbx_material(scene, i);
    send_material(&material);
  }
  const mat4s root = glms_mat4_mul(lepida_placement_root(&placement), axis_conversion(scene));
  return send_node(scene, scene->mRootNode, root, error) &&
         lepida_placement_check(&placement, error);
}

int main(void) {
  LepidaFbxRequest request;
  if (fread(&request, sizeof request, 1, stdin) != 1 || request.layout != LEPIDA_FBX_LAYOUT) {
    fputs(LEPIDA_FBX_HELPER " must be started by the lepida.so that it was built with\n", stderr);
    return LEPIDA_FBX_CANNOT_START;
  }
  // The limits are 10 seconds and 1 more for each megabyte, and 8 GiB besides the file.
  const size_t size = request.file_size;
  output = lepida_process_isolate(10 + (unsigned)(size >> 20), ((uint64_t)8 << 30) + size);
  if (!output) {
    perror(LEPIDA_FBX_HELPER);
    return LEPIDA_FBX_CANNOT_START;
  }
  memcpy(placement.origin, request.origin, sizeof placement.origin);
  LepidaError error = {0};
  char *bytes = lepida_allocate(size + 1, 1, &error);
  const bool ok = bytes && fread(bytes, 1, size, stdin) == size && send_file(bytes, size, &error);
  send_message((LepidaFbxMessage){ok ? LEPIDA_FBX_END : LEPIDA_FBX_FAILURE}, error.message, NULL,
               NULL);
  fflush(output);
  _Exit(0); // nothing is freed, and assimp's destructors do not run
}
