#include "assets/formats/fbx/import.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>

// NaN becomes 0.
static float within(float number, float most) {
  return fminf(fmaxf(number, 0), most);
}

static vec4s color_of(struct aiColor4D color) {
  return (vec4s){{within(color.r, 1), within(color.g, 1), within(color.b, 1), within(color.a, 1)}};
}

static LepidaLook look_of(const struct aiMaterial *material, bool is_textured) {
  struct aiColor4D color = {1, 1, 1, 1};
  struct aiColor4D specular = {0};
  float shininess = 0;
  float strength = 1;
  // A texture takes the colour's place.
  if (!is_textured) {
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
  }
  aiGetMaterialColor(material, AI_MATKEY_COLOR_SPECULAR, &specular);
  aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &color.a, NULL);
  aiGetMaterialFloatArray(material, AI_MATKEY_SHININESS, &shininess, NULL);
  aiGetMaterialFloatArray(material, AI_MATKEY_SHININESS_STRENGTH, &strength, NULL);
  return (LepidaLook){
      .color = color_of(color),
      .specular =
          glms_vec3_scale(glms_vec3(color_of(specular)), shininess > 0 ? within(strength, 1) : 0),
      .shininess = within(shininess, 1e6F),
      .blends = color.a < 1,
  };
}

// It is named as "*0", or by the file that it came from.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
  for (unsigned i = 0; *name && i < scene->mNumTextures; i++) {
    const struct aiTexture *texture = scene->mTextures[i];
    const bool is_named = *name == '*' ? strtoul(name + 1, NULL, 10) == i
                                       : strcmp(name, texture->mFilename.data) == 0;
    if (is_named && texture->mHeight == 0) { // it is still a file, of mWidth bytes
      return texture;
    }
  }
  return NULL;
}

static void send_material(const struct aiScene *scene, const struct aiMaterial *material,
                          FILE *pipe) {
  struct aiString image = {0};
  aiGetMaterialString(material, AI_MATKEY_TEXTURE_DIFFUSE(0), &image);
  const struct aiTexture *embedded = find_embedded(scene, image.data);
  const LepidaParcel parcel = {.kind = LEPIDA_PARCEL_MATERIAL,
                               .sizes = {0, embedded ? embedded->mWidth : 0},
                               .look = look_of(material, image.length > 0)};
  lepida_parcel_send(pipe, parcel, image.data, embedded ? embedded->pcData : NULL, NULL);
}

static vec3s vec3_of(struct aiVector3D vector) {
  return (vec3s){{vector.x, vector.y, vector.z}};
}

static bool read_vertex(const struct aiMesh *source, size_t i, LepidaVertex *vertex) {
  const struct aiVector3D *uvs = source->mTextureCoords[0];
  vertex->position = vec3_of(source->mVertices[i]);
  vertex->normal = source->mNormals ? vec3_of(source->mNormals[i]) : vertex->normal;
  vertex->uv = uvs ? (vec2s){{uvs[i].x, uvs[i].y}} : vertex->uv;
  if (source->mColors[0]) {
    memcpy(vertex->color, color_of(source->mColors[0][i]).raw, sizeof vertex->color);
  }
  return glms_vec3_isvalid(vertex->position) && glms_vec3_isvalid(vertex->normal) &&
         isfinite(vertex->uv.x) && isfinite(vertex->uv.y);
}

static LepidaMesh *read_mesh(const struct aiMesh *source, size_t triangles, LepidaError *error) {
  LepidaMesh *mesh = lepida_mesh_new(source->mNumVertices, triangles, error);
  for (size_t face = 0, kept = 0; mesh && face < source->mNumFaces; face++) {
    if (source->mFaces[face].mNumIndices == 3) {
      memcpy(&mesh->indices[3 * kept++], source->mFaces[face].mIndices, 3 * sizeof *mesh->indices);
    }
  }
  bool ok = mesh;
  for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
    ok = read_vertex(source, i, &mesh->vertices[i]) ||
         lepida_fail(error, "a vertex has a number that is NaN or infinite");
  }
  return lepida_mesh_finished(mesh, ok && (source->mNormals || lepida_mesh_unweld(mesh, error)),
                              error);
}

static bool send_part(const char *name, const struct aiMesh *source, mat4s transform, FILE *pipe,
                      LepidaError *error) {
  size_t triangles = 0;
  for (size_t face = 0; face < source->mNumFaces; face++) {
    triangles += source->mFaces[face].mNumIndices == 3;
  }
  if (triangles == 0) {
    return true;
  }
  LepidaMesh *own = read_mesh(source, triangles, error);
  LepidaMesh *mesh = own ? lepida_mesh_transformed(own, transform, error) : NULL;
  lepida_release(own);
  if (!mesh) {
    return lepida_fail_within(error, "'%s': ", name);
  }
  const LepidaParcel parcel = {.kind = LEPIDA_PARCEL_PART,
                               .sizes = {0, mesh->vertex_count * sizeof *mesh->vertices,
                                         3 * triangles * sizeof *mesh->indices},
                               .material = source->mMaterialIndex};
  lepida_parcel_send(pipe, parcel, name, mesh->vertices, mesh->indices);
  lepida_release(mesh);
  return true;
}

static bool send_node(const struct aiScene *scene, const struct aiNode *node, mat4s parent,
                      FILE *pipe, LepidaError *error) {
  mat4s rows;
  memcpy(&rows, &node->mTransformation, sizeof rows);
  const mat4s transform = glms_mat4_mul(parent, glms_mat4_transpose(rows));
  bool ok = true;
  for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
    ok = send_part(node->mName.data, scene->mMeshes[node->mMeshes[i]], transform, pipe, error);
  }
  for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
    ok = send_node(scene, node->mChildren[i], transform, pipe, error);
  }
  return ok;
}

// Assimp leaves out a mesh that it cannot make sense of, and only logs that.
static void listen(const char *message, char *context) {
  const char *cause = strstr(message, "FBX-DOM");
  if (cause && strncmp(message, "Error", strlen("Error")) == 0) {
    lepida_error_set((LepidaError *)context, "the file is damaged: %.*s", (int)strcspn(cause, "\n"),
                     cause);
  }
}

void lepida_fbx_import(const LepidaFile *file, FILE *pipe) {
  LepidaError error = {""};
  aiAttachLogStream(&(struct aiLogStream){listen, (char *)&error});
  // Its presets for quality would drop and merge faces.
  const unsigned steps =
      aiProcess_Triangulate | aiProcess_ValidateDataStructure | aiProcess_JoinIdenticalVertices;
  const struct aiScene *scene = aiImportFileFromMemory(file->bytes, file->size, steps, "fbx");
  if (!scene) {
    lepida_error_set(&error, "the file is damaged or cut off: %s", aiGetErrorString());
  }
  bool ok = scene && !*error.message;
  for (unsigned i = 0; ok && i < scene->mNumMaterials; i++) {
    send_material(scene, scene->mMaterials[i], pipe);
  }
  ok = ok && send_node(scene, scene->mRootNode, glms_mat4_identity(), pipe, &error);
  lepida_parcel_send(pipe, (LepidaParcel){ok ? LEPIDA_PARCEL_END : LEPIDA_PARCEL_FAILURE},
                     error.message, NULL, NULL);
}
