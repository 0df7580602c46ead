#include "scene/save/assets.h"

#include "animation/birth_function.h"
#include "assets/image/texture.h"
#include "assets/mesh/primitives.h"
#include "effects/definition.h"

// A larger primitive or texture is not held.
enum { MAX_SEGMENTS = 256, MAX_SIDE = 128 };

static const char *const primitive_names[] = {
    [LEPIDA_PRIMITIVE_NONE] = "none",   [LEPIDA_PRIMITIVE_PLANE] = "plane",
    [LEPIDA_PRIMITIVE_BOX] = "box",     [LEPIDA_PRIMITIVE_SPHERE] = "sphere",
    [LEPIDA_PRIMITIVE_TORUS] = "torus", NULL};

static const LepidaMesh *as_mesh(const LepidaResource *asset) {
  return lepida_type_is(asset->type, "mesh") ? (const LepidaMesh *)asset : NULL;
}

static const LepidaTexture *as_texture(const LepidaResource *asset) {
  return asset->type == &lepida_texture_type ? (const LepidaTexture *)asset : NULL;
}

bool lepida_is_asset(const LepidaResource *resource) {
  return as_mesh(resource) || as_texture(resource) || resource->type == &lepida_definition_type ||
         lepida_type_is(resource->type, LEPIDA_FUNCTION_FAMILY);
}

uint64_t lepida_asset_size(const LepidaResource *asset) {
  const LepidaMesh *mesh = as_mesh(asset);
  const LepidaTexture *texture = as_texture(asset);
  return mesh      ? (uint64_t)mesh->vertex_count << 32 | mesh->triangle_count
         : texture ? (uint64_t)texture->width << 32 | (uint64_t)texture->height
                   : 0;
}

static bool is_held(const LepidaPrimitive *primitive) {
  const int least = primitive->kind == LEPIDA_PRIMITIVE_TORUS    ? 3
                    : primitive->kind == LEPIDA_PRIMITIVE_SPHERE ? 2
                                                                 : 1;
  const int *segments = primitive->segments;
  return primitive->kind != LEPIDA_PRIMITIVE_NONE && primitive->kind <= LEPIDA_PRIMITIVE_TORUS &&
         LEPIDA_MIN(segments[0], segments[1]) >= least &&
         LEPIDA_MAX(segments[0], segments[1]) <= MAX_SEGMENTS;
}

// A built-in effect may change between releases, and is known by its name.
static uint64_t definition_content(const LepidaDefinition *definition) {
  LepidaKey key = lepida_key_named(0, definition->name);
  for (int hook = 0; !definition->cpu && hook < LEPIDA_HOOK_COUNT; hook++) {
    key = lepida_key_named(key, definition->hooks[hook].glsl ? definition->hooks[hook].glsl : "");
  }
  return key;
}

static uint32_t mesh_checksum(const LepidaMesh *mesh) {
  uint32_t checksum = lepida_checksum(0, mesh->indices, mesh->triangle_count * 3 * 4);
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    const LepidaVertex *vertex = &mesh->vertices[i];
    const float numbers[] = {vertex->position.x, vertex->position.y, vertex->position.z,
                             vertex->uv.x,       vertex->uv.y,       vertex->color[0],
                             vertex->color[1],   vertex->color[2],   vertex->color[3]};
    checksum = lepida_checksum(checksum, numbers, sizeof numbers);
  }
  return checksum;
}

// Meshes and textures are immutable, so each keeps its checksum.
uint64_t lepida_asset_content(const LepidaResource *asset) {
  LepidaMesh *mesh = (LepidaMesh *)as_mesh(asset);
  LepidaTexture *texture = (LepidaTexture *)as_texture(asset);
  if (mesh) {
    if (mesh->checksum == 0) {
      mesh->checksum = mesh_checksum(mesh);
    }
    return mesh->checksum;
  }
  if (texture) {
    if (texture->checksum == 0) {
      texture->checksum =
          lepida_checksum(texture->light != NULL, texture->pixels, lepida_texture_size(texture));
    }
    return texture->checksum;
  }
  return asset->type == &lepida_definition_type
             ? definition_content((const LepidaDefinition *)asset)
             : ((const LepidaBirthFunction *)asset)->fingerprint;
}

static void serialize_fingerprint(LepidaFingerprint *fingerprint, LepidaArchive *archive) {
  LEPIDA_ARCHIVE(archive, "size", fingerprint->size);
  LEPIDA_ARCHIVE(archive, "content", fingerprint->content);
}

static void serialize_primitive(LepidaPrimitive *primitive, LepidaArchive *archive) {
  int kind = (int)primitive->kind;
  lepida_archive_enum(archive, "primitive", &kind, primitive_names);
  primitive->kind = (LepidaPrimitiveKind)kind;
  lepida_archive_field(archive, "dimensions", LEPIDA_FIELD_FLOAT, primitive->size, 3);
  lepida_archive_field(archive, "segments", LEPIDA_FIELD_INT32, primitive->segments, 2);
  lepida_archive_field(archive, "transform", LEPIDA_FIELD_FLOAT, &primitive->transform, 16);
}

void lepida_asset_write(const LepidaResource *asset, bool may_be_missing, LepidaArchive *archive) {
  const LepidaMesh *mesh = as_mesh(asset);
  const LepidaTexture *texture = as_texture(asset);
  serialize_fingerprint(&(LepidaFingerprint){lepida_asset_size(asset), lepida_asset_content(asset)},
                        archive);
  if (mesh && is_held(&mesh->primitive)) {
    LepidaPrimitive primitive = mesh->primitive;
    serialize_primitive(&primitive, archive);
  }
  if (texture && may_be_missing && !texture->light &&
      LEPIDA_MAX(texture->width, texture->height) <= MAX_SIDE) {
    lepida_archive_put(archive, "pixels", LEPIDA_FIELD_BYTES, texture->pixels,
                       lepida_texture_size(texture));
  }
}

LepidaFingerprint lepida_asset_read_fingerprint(LepidaArchive *archive) {
  LepidaFingerprint fingerprint = {0};
  serialize_fingerprint(&fingerprint, archive);
  return fingerprint;
}

static LepidaResource *read_texture(LepidaField pixels, LepidaArchive *archive) {
  const uint64_t size = lepida_asset_read_fingerprint(archive).size;
  const int64_t width = (int64_t)(size >> 32);
  const int64_t height = (uint32_t)size;
  const bool fits =
      LEPIDA_MAX(width, height) <= MAX_SIDE && (size_t)(4 * width * height) == pixels.count;
  if (!lepida_archive_require(archive, fits, "the size of a texture")) {
    return NULL;
  }
  LepidaTexture *texture = lepida_texture_new(width, height, archive->error);
  if (texture) {
    memcpy(texture->pixels, pixels.items, pixels.count);
  }
  archive->ok = texture != NULL;
  return (LepidaResource *)texture;
}

LepidaResource *lepida_asset_read(LepidaArchive *archive) {
  const LepidaField pixels = lepida_archive_get(archive, "pixels", LEPIDA_FIELD_BYTES);
  if (pixels.items) {
    return read_texture(pixels, archive);
  }
  LepidaPrimitive primitive = {0};
  serialize_primitive(&primitive, archive);
  if (primitive.kind == LEPIDA_PRIMITIVE_NONE ||
      !lepida_archive_require(archive, is_held(&primitive), "a mesh")) {
    return NULL;
  }
  LepidaMesh *mesh = lepida_primitive_generate(&primitive, archive->error);
  archive->ok = mesh != NULL;
  return (LepidaResource *)mesh;
}
