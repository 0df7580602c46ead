// Access to a glTF file's JSON and buffers. Errors are sticky: the first one clears `ok` and is
// kept, and after it every function returns a harmless value.
#pragma once

#include "assets/model.h"
#include "formats/file_source.h"

#include <jansson.h>

typedef struct LepidaGltfBuffer {
  LepidaFile file; // has no bytes until they are needed
  char *owned;
} LepidaGltfBuffer;

typedef struct LepidaGltf {
  const char *path;
  LepidaModel *model;
  json_t *root;
  LepidaFile chunk; // the binary chunk of a .glb
  LepidaGltfBuffer *buffers;
  LepidaGltfBuffer *views; // by index; only decompressed ones have bytes
  size_t view_count;
  size_t merged_texels; // see specular_glossiness.c
  double number_budget; // numbers that may still be read, so that a small file cannot take hours
  bool ok;
  LepidaError *error;
} LepidaGltf;

// A zero byte must follow the file's bytes. Call `lepida_gltf_close` even after a failure.
LepidaGltf lepida_gltf_open(const LepidaFile *file, LepidaModel *model, LepidaError *error);
void lepida_gltf_close(LepidaGltf *gltf);

// Records an error, unless there is an earlier one.
#define lepida_gltf_fail(gltf, ...)                                                                \
  ((gltf)->ok = (gltf)->ok && lepida_fail((gltf)->error, __VA_ARGS__))

// Returns an integer field from 0 to 2^40, or `fallback` if it is absent. `object` may be NULL.
size_t lepida_gltf_uint(LepidaGltf *gltf, const json_t *object, const char *field, size_t fallback);

// Overwrites `floats` if the field is present. With a `count` of 1 it is a number, not an array.
void lepida_gltf_floats(LepidaGltf *gltf, const json_t *object, const char *field, float *floats,
                        size_t count);

// Returns a string field, or "" if it is absent.
const char *lepida_gltf_string(const json_t *object, const char *field);

// Returns the object at `index` in the top-level array named `list`, or NULL if `index` is NULL.
const json_t *lepida_gltf_at(LepidaGltf *gltf, const char *list, const json_t *index);

// The same, with the index read from a field of `object`.
static inline const json_t *lepida_gltf_deref(LepidaGltf *gltf, const json_t *object,
                                              const char *field, const char *list) {
  return lepida_gltf_at(gltf, list, json_object_get(object, field));
}

static inline const json_t *lepida_gltf_extension(const json_t *object, const char *name) {
  return json_object_get(json_object_get(object, "extensions"), name);
}

// Appends an item, which it takes ownership of and which may be NULL for lack of memory, to a
// top-level array. Returns its index.
size_t lepida_gltf_append(LepidaGltf *gltf, const char *list, json_t *item);

void lepida_gltf_set_uint(LepidaGltf *gltf, json_t *object, const char *field, size_t value);

// Takes from `number_budget`, and fails if that runs out.
void lepida_gltf_spend(LepidaGltf *gltf, size_t numbers);

// Returns the bytes that an object's buffer, byteOffset and byteLength name, or none on failure.
LepidaFile lepida_gltf_range(LepidaGltf *gltf, const json_t *view);

// Returns the bytes of a data URI, which the caller frees, or a file's path, or on failure neither.
LepidaGltfBuffer lepida_gltf_resolve_uri(LepidaGltf *gltf, const char *uri);
