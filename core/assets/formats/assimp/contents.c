#include "assets/formats/assimp/contents.h"

#include "base/srgb.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <ctype.h>
#include <stdlib.h>

typedef struct Sender {
  const struct aiScene *scene;
  const LepidaImport *import;
  FILE *pipe;
  size_t vertices, triangles; // so far
} Sender;

const char *lepida_uri_decode(const char *uri, char path[sizeof(struct aiString)]) {
  size_t length = 0;
  for (; *uri && length + 1 < sizeof(struct aiString); uri++) {
    const bool is_escape = *uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]);
    path[length++] = is_escape ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri;
    uri += is_escape ? 2 : 0;
  }
  path[length] = '\0';
  return path;
}

// glTF's are linear. NaN becomes 0.
static vec4s color_of(const Sender *sender, struct aiColor4D given) {
  vec4s color = {{given.r, given.g, given.b, given.a}};
  for (int channel = 0; channel < 4; channel++) {
    const float value = fminf(fmaxf(color.raw[channel], 0), 1);
    const bool is_light = sender->import->is_gltf && channel < 3 && value < 1;
    color.raw[channel] = is_light ? lepida_srgb_encode(value) : value;
  }
  return color;
}

static float number_of(const struct aiMaterial *material, const char *key, float usual,
                       float most) {
  aiGetMaterialFloatArray(material, key, 0, 0, &usual, NULL);
  return fminf(fmaxf(usual, 0), most);
}

static struct aiString text_of(const struct aiMaterial *material, const char *key) {
  struct aiString text = {0};
  aiGetMaterialString(material, key, 0, 0, &text);
  return text;
}

static bool flag_of(const struct aiMaterial *material, const char *key) {
  const struct aiMaterialProperty *property;
  return aiGetMaterialProperty(material, key, 0, 0, &property) == aiReturn_SUCCESS &&
         property->mData[0] != 0;
}

static LepidaLook look_of(const Sender *sender, const struct aiMaterial *material,
                          bool is_textured) {
  LepidaLook look = LEPIDA_PLAIN_LOOK;
  struct aiColor4D color = {1, 1, 1, 1};
  struct aiColor4D specular = {0};
  // In FBX a texture takes the colour's place.
  if (sender->import->is_gltf || !is_textured) {
    aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &color);
  }
  look.color = color_of(sender, color);
  look.two_sided = flag_of(material, "$mat.twosided");
  if (sender->import->is_gltf) {
    const struct aiString mode = text_of(material, "$mat.gltf.alphaMode");
    look.blends = strcmp(mode.data, "BLEND") == 0;
    look.cutoff =
        strcmp(mode.data, "MASK") == 0 ? number_of(material, "$mat.gltf.alphaCutoff", 0.5F, 1) : 0;
    look.unlit = flag_of(material, "$mat.gltf.unlit");
  } else {
    aiGetMaterialColor(material, AI_MATKEY_COLOR_SPECULAR, &specular);
    look.shininess = number_of(material, "$mat.shininess", 0, 1e6F);
    const float strength = look.shininess > 0 ? number_of(material, "$mat.shinpercent", 1, 1) : 0;
    look.specular = glms_vec3_scale(glms_vec3(color_of(sender, specular)), strength);
    look.color.w = number_of(material, "$mat.opacity", 1, 1);
    look.blends = look.color.w < 1;
  }
  return look;
}

typedef struct Map {
  struct aiString name;
  unsigned uv_set;
  enum aiTextureMapMode wraps[3];
} Map;

static Map map_of(const struct aiMaterial *material) {
  Map map = {0};
  aiGetMaterialTexture(material, aiTextureType_DIFFUSE, 0, &map.name, NULL, &map.uv_set, NULL, NULL,
                       map.wraps, NULL);
  return map;
}

// It is named as "*0", or by the file that it came from.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
  for (unsigned i = 0; i < scene->mNumTextures; i++) {
    const struct aiTexture *texture = scene->mTextures[i];
    const bool is_named = *name == '*' ? strtoul(name + 1, NULL, 10) == i
                                       : strcmp(name, texture->mFilename.data) == 0;
    if (is_named && texture->mHeight == 0) { // it is still a file, of mWidth bytes
      return texture;
    }
  }
  return NULL;
}

static void send_material(const Sender *sender, const struct aiMaterial *material) {
  const Map map = sender->import->model->is_bare ? (Map){0} : map_of(material);
  const struct aiTexture *embedded =
      map.name.length ? find_embedded(sender->scene, map.name.data) : NULL;
  char decoded[sizeof(struct aiString)];
  const char *image =
      sender->import->is_gltf ? lepida_uri_decode(map.name.data, decoded) : map.name.data;
  LepidaParcel parcel = {.kind = LEPIDA_PARCEL_MATERIAL,
                         .sizes = {0, strlen(image) + 1, embedded ? embedded->mWidth : 0},
                         .look = look_of(sender, material, map.name.length > 0)};
  parcel.look.clamps = map.wraps[0] == aiTextureMapMode_Clamp && map.wraps[1] == map.wraps[0];
  lepida_parcel_send(sender->pipe, parcel, text_of(material, "?mat.name").data, image,
                     embedded ? embedded->pcData : NULL);
}

static vec3s vec3_of(struct aiVector3D vector) {
  return (vec3s){{vector.x, vector.y, vector.z}};
}

static bool read_vertex(const Sender *sender, const struct aiMesh *source, unsigned uv_set,
                        size_t i, LepidaVertex *vertex) {
  const struct aiVector3D *uvs =
      source->mTextureCoords[uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0];
  vertex->position = vec3_of(source->mVertices[i]);
  vertex->normal = source->mNormals ? vec3_of(source->mNormals[i]) : vertex->normal;
  vertex->uv = uvs ? (vec2s){{uvs[i].x, uvs[i].y}} : vertex->uv;
  if (source->mColors[0]) {
    memcpy(vertex->color, color_of(sender, source->mColors[0][i]).raw, sizeof vertex->color);
  }
  return glms_vec3_isvalid(vertex->position) && glms_vec3_isvalid(vertex->normal) &&
         isfinite(vertex->uv.x) && isfinite(vertex->uv.y);
}

// Without normals its triangles are flat, so each gets vertices of its own.
static LepidaMesh *read_mesh(const Sender *sender, const struct aiMesh *source, size_t triangles,
                             LepidaError *error) {
  const unsigned uv_set = map_of(sender->scene->mMaterials[source->mMaterialIndex]).uv_set;
  const bool is_flat = !source->mNormals;
  LepidaMesh *mesh =
      lepida_mesh_new(is_flat ? 3 * triangles : source->mNumVertices, triangles, error);
  for (size_t f = 0, corner = 0; mesh && f < source->mNumFaces; f++) {
    if (source->mFaces[f].mNumIndices == 3) {
      memcpy(&mesh->indices[3 * corner++], source->mFaces[f].mIndices, 3 * sizeof *mesh->indices);
    }
  }
  bool ok = mesh;
  for (size_t i = 0; ok && i < mesh->vertex_count; i++) {
    ok = read_vertex(sender, source, uv_set, is_flat ? mesh->indices[i] : i, &mesh->vertices[i]) ||
         lepida_fail(error, "a vertex has a number that is NaN or infinite");
    if (is_flat) {
      mesh->indices[i] = (uint32_t)i;
    }
  }
  return lepida_mesh_finished(mesh, ok, error);
}

static bool send_part(Sender *sender, const char *name, const struct aiMesh *source,
                      mat4s transform, LepidaError *error) {
  size_t triangles = 0;
  for (size_t f = 0; f < source->mNumFaces; f++) {
    triangles += source->mFaces[f].mNumIndices == 3;
  }
  if (triangles == 0) {
    return true;
  }
  LepidaMesh *own = read_mesh(sender, source, triangles, error);
  LepidaMesh *mesh = own ? lepida_mesh_transformed(own, transform, error) : NULL;
  const bool ok = mesh && lepida_mesh_check_size(sender->vertices += mesh->vertex_count,
                                                 sender->triangles += triangles, error);
  if (ok) {
    const LepidaParcel parcel = {.kind = LEPIDA_PARCEL_PART,
                                 .sizes = {0, mesh->vertex_count * sizeof *mesh->vertices,
                                           3 * triangles * sizeof *mesh->indices},
                                 .material = source->mMaterialIndex};
    lepida_parcel_send(sender->pipe, parcel, name, mesh->vertices, mesh->indices);
  }
  lepida_release(own);
  lepida_release(mesh);
  return ok || lepida_fail_within(error, "'%s': ", name);
}

static bool send_node(Sender *sender, const struct aiNode *node, mat4s parent, LepidaError *error) {
  mat4s rows;
  memcpy(&rows, &node->mTransformation, sizeof rows);
  const mat4s transform = glms_mat4_mul(parent, glms_mat4_transpose(rows));
  bool ok = true;
  for (unsigned i = 0; ok && i < node->mNumMeshes; i++) {
    ok = send_part(sender, node->mName.data, sender->scene->mMeshes[node->mMeshes[i]], transform,
                   error);
  }
  for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
    ok = send_node(sender, node->mChildren[i], transform, error);
  }
  return ok;
}

bool lepida_contents_send(const struct aiScene *scene, const LepidaImport *import, FILE *pipe,
                          LepidaError *error) {
  Sender sender = {scene, import, pipe};
  for (unsigned i = 0; i < scene->mNumMaterials; i++) {
    send_material(&sender, scene->mMaterials[i]);
  }
  return send_node(&sender, scene->mRootNode, glms_mat4_identity(), error);
}
