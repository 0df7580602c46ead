#include "formats/gltf/document.h"

#include "base/base64.h"
#include "base/cstring.h"
#include "formats/resolve_path.h"
#include "formats/scanner.h"

#include <ctype.h>
#include <stdlib.h>

// Returns the JSON chunk of a .glb, and stores the binary one. The file has a header of three
// 32-bit words, then chunks that each begin with a length and a type.
static LepidaFile split_glb(LepidaGltf *gltf, const LepidaFile *file) {
  const char *bytes = file->bytes;
  uint32_t header[3] = {0, 2, UINT32_MAX};
  memcpy(header, bytes, file->size < sizeof header ? 0 : sizeof header);
  if (header[1] != 2) {
    lepida_gltf_fail(gltf, "it is glTF %u, and only 2 is read", header[1]);
  } else if (header[2] > file->size) {
    lepida_gltf_fail(gltf, "the file is cut off");
  }
  LepidaFile chunks[2] = {{.bytes = ""}};
  for (size_t i = 0, at = sizeof header; gltf->ok && i < 2 && at + 8 <= header[2]; i++) {
    uint32_t length;
    memcpy(&length, bytes + at, sizeof length);
    if (length > header[2] - at - 8) {
      lepida_gltf_fail(gltf, "the file is damaged: a chunk runs past its end");
    } else if (memcmp(bytes + at + 4, i == 0 ? "JSON" : "BIN", 4) == 0) {
      chunks[i] = (LepidaFile){.bytes = bytes + at + 8, .size = length};
    }
    at += 8 + (size_t)length;
  }
  gltf->chunk = chunks[1];
  // Some exporters pad the JSON with zero bytes.
  chunks[0].size = lepida_bounded_length(chunks[0].bytes, chunks[0].size);
  return chunks[0];
}

static LepidaFile check_text(LepidaGltf *gltf, const LepidaFile *file) {
  LepidaScanner scanner;
  if (!lepida_scanner_start(&scanner, file->bytes, file->size, gltf->error)) {
    gltf->ok = lepida_fail_prefixed(gltf->error, "line %zu: ", scanner.line);
  }
  return (LepidaFile){.bytes = scanner.at, .size = strlen(scanner.at)};
}

// A required extension is harmless if it is supported, changes only materials, or adds data that is
// not read anyway.
static void check_extensions(LepidaGltf *gltf) {
  static const char *const harmless[] = {"KHR_mesh_quantization",
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "KHR_lights_",
                                         "KHR_draco_mesh_compression",
                                         "EXT_meshopt_compression",
                                         "EXT_mesh_gpu_instancing"};
  const json_t *required = json_object_get(gltf->root, "extensionsRequired");
  for (size_t i = 0; i < json_array_size(required); i++) {
    const char *name = json_string_value(json_array_get(required, i));
    bool is_harmless = !name;
    for (size_t j = 0; name && j < LEPIDA_COUNT(harmless); j++) {
      is_harmless |= strncmp(name, harmless[j], strlen(harmless[j])) == 0;
    }
    if (!is_harmless) {
      lepida_gltf_fail(gltf, "it needs the extension %s, which is not supported; export without it",
                       name);
    }
  }
}

LepidaGltf lepida_gltf_open(const LepidaFile *file, LepidaModel *model, LepidaError *error) {
  LepidaGltf gltf = {file->path, model, .ok = true, .error = error};
  const LepidaFile text =
      strncmp(file->bytes, "glTF", 4) == 0 ? split_glb(&gltf, file) : check_text(&gltf, file);
  json_error_t json_error;
  if (gltf.ok &&
      !(gltf.root = json_loadb(text.bytes, text.size, JSON_DECODE_INT_AS_REAL, &json_error))) {
    const bool is_truncated = (size_t)json_error.position >= text.size;
    lepida_gltf_fail(&gltf, "line %d: %s: %s", json_error.line,
                     is_truncated ? "the file may be cut off" : "it is not valid JSON",
                     json_error.text);
  }
  const char *version = lepida_gltf_string(json_object_get(gltf.root, "asset"), "version");
  if (*version != '2') {
    lepida_gltf_fail(&gltf, "its glTF version is '%s', and only 2 is read", version);
  }
  check_extensions(&gltf);
  const size_t buffers = json_array_size(json_object_get(gltf.root, "buffers"));
  gltf.ok = gltf.ok && (gltf.buffers = lepida_allocate(buffers, sizeof *gltf.buffers, error));
  return gltf;
}

void lepida_gltf_close(LepidaGltf *gltf) {
  const size_t count = json_array_size(json_object_get(gltf->root, "buffers"));
  for (size_t i = 0; gltf->buffers && i < count; i++) {
    lepida_free(gltf->buffers[i].owned);
  }
  for (size_t i = 0; i < gltf->view_count; i++) {
    lepida_free(gltf->views[i].owned);
  }
  lepida_free(gltf->views);
  lepida_free(gltf->buffers);
  json_decref(gltf->root);
}

static bool is_uint(const json_t *value) {
  const double number = json_number_value(value);
  return json_is_number(value) && number >= 0 && number <= 0x1p40 && number == floor(number);
}

size_t lepida_gltf_uint(LepidaGltf *gltf, const json_t *object, const char *field,
                        size_t fallback) {
  const json_t *value = json_object_get(object, field);
  if (value && !is_uint(value)) {
    lepida_gltf_fail(gltf, "a %s is not an integer from 0 to 2^40", field);
  }
  return is_uint(value) ? (size_t)json_number_value(value) : fallback;
}

void lepida_gltf_floats(LepidaGltf *gltf, const json_t *object, const char *field, float *floats,
                        size_t count) {
  const json_t *value = json_object_get(object, field);
  for (size_t i = 0; value && i < count; i++) {
    const json_t *item = count > 1 ? json_array_get(value, i) : value;
    if (json_is_number(item) && fabs(json_number_value(item)) < 1e30) {
      floats[i] = (float)json_number_value(item);
    } else {
      lepida_gltf_fail(gltf, "a %s is not %zu number%s under 1e30", field, count,
                       count > 1 ? "s" : "");
    }
  }
}

const char *lepida_gltf_string(const json_t *object, const char *field) {
  const char *text = json_string_value(json_object_get(object, field));
  return text ? text : "";
}

const json_t *lepida_gltf_at(LepidaGltf *gltf, const char *list, const json_t *index) {
  const json_t *item = is_uint(index) ? json_array_get(json_object_get(gltf->root, list),
                                                       (size_t)json_number_value(index))
                                      : NULL;
  if (index && !json_is_object(item)) {
    lepida_gltf_fail(gltf, "an index into its %s is out of range", list);
    return NULL;
  }
  return item;
}

static void fail_for_memory(LepidaGltf *gltf) {
  gltf->ok =
      gltf->ok && lepida_fail_coded(gltf->error, LEPIDA_ERROR_OUT_OF_MEMORY, "out of memory");
}

size_t lepida_gltf_append(LepidaGltf *gltf, const char *list, json_t *item) {
  json_t *array = json_object_get(gltf->root, list);
  const size_t index = json_array_size(array);
  if (!json_is_array(array)) {
    lepida_gltf_fail(gltf, "it has no %s", list);
  }
  if (json_array_append_new(array, item) != 0) {
    fail_for_memory(gltf);
  }
  return index;
}

void lepida_gltf_set_uint(LepidaGltf *gltf, json_t *object, const char *field, size_t value) {
  if (json_object_set_new(object, field, json_real((double)value)) != 0) {
    fail_for_memory(gltf);
  }
}

void lepida_gltf_spend(LepidaGltf *gltf, size_t numbers) {
  gltf->number_budget -= (double)numbers;
  if (gltf->number_budget < 0) {
    lepida_gltf_fail(
        gltf, "its morph targets, skins or compressed data are far too large for its meshes");
  }
}

static LepidaGltfBuffer decode_data_uri(LepidaGltf *gltf, const char *uri) {
  const char *marker = strstr(uri, ";base64,");
  const size_t capacity = strlen(uri);
  char *bytes = gltf->ok ? lepida_allocate(capacity, 1, gltf->error) : NULL;
  gltf->ok = bytes;
  const int size =
      bytes && marker ? lepida_base64_decode(marker + strlen(";base64,"), bytes, capacity) : -1;
  if (size < 0) {
    lepida_gltf_fail(gltf, "a data URI is not in base64");
    return (LepidaGltfBuffer){.owned = bytes};
  }
  return (LepidaGltfBuffer){{.bytes = bytes, .size = (size_t)size}, bytes};
}

LepidaGltfBuffer lepida_gltf_resolve_uri(LepidaGltf *gltf, const char *uri) {
  if (strncmp(uri, "data:", strlen("data:")) == 0) {
    return decode_data_uri(gltf, uri);
  }
  LepidaText name = {0};
  lepida_text_clear(&name);
  for (; *uri; uri++) {
    const bool is_escape = *uri == '%' && isxdigit((uint8_t)uri[1]) && isxdigit((uint8_t)uri[2]);
    const char byte = is_escape ? (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16) : *uri;
    lepida_text_append(&name, &byte, 1);
    uri += is_escape ? 2 : 0;
  }
  const char *path =
      gltf->ok && lepida_text_check(&name, gltf->error)
          ? lepida_model_find_file(gltf->model, gltf->path, name.characters, gltf->error)
          : NULL;
  gltf->ok = path;
  lepida_text_free(&name);
  return (LepidaGltfBuffer){{path}};
}

static LepidaFile read_buffer(LepidaGltf *gltf, const json_t *view) {
  const json_t *buffer_json = lepida_gltf_deref(gltf, view, "buffer", "buffers");
  if (!gltf->ok || !buffer_json || !json_object_get(buffer_json, "uri")) {
    return buffer_json ? gltf->chunk : (LepidaFile){0};
  }
  LepidaGltfBuffer *buffer = &gltf->buffers[lepida_gltf_uint(gltf, view, "buffer", 0)];
  if (!buffer->owned) {
    *buffer = lepida_gltf_resolve_uri(gltf, lepida_gltf_string(buffer_json, "uri"));
  }
  if (!buffer->owned && buffer->file.path) {
    buffer->owned = lepida_file_source_read(gltf->model->source, buffer->file.path,
                                            &buffer->file.size, gltf->error);
    buffer->file.bytes = buffer->owned;
    gltf->ok = buffer->owned || lepida_fail_prefixed(gltf->error, "'%s': ", buffer->file.path);
  }
  return buffer->file;
}

LepidaFile lepida_gltf_range(LepidaGltf *gltf, const json_t *view) {
  const LepidaFile buffer = read_buffer(gltf, view);
  const size_t offset = lepida_gltf_uint(gltf, view, "byteOffset", 0);
  const size_t length = lepida_gltf_uint(gltf, view, "byteLength", 0);
  if (!buffer.bytes || offset + length > buffer.size) {
    lepida_gltf_fail(gltf, "the buffer '%s' is cut off, or a view of it is out of range",
                     buffer.path ? buffer.path : gltf->path);
  }
  return gltf->ok ? (LepidaFile){.bytes = (const char *)buffer.bytes + offset, .size = length}
                  : (LepidaFile){0};
}
