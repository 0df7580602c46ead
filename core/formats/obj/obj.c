#include "formats/obj/obj.h"

#include "base/cstring.h"
#include "formats/image/image_file.h"
#include "formats/image/opacity_map.h"
#include "formats/obj/mtl.h"
#include "formats/obj/parser.h"
#include "formats/resolve_path.h"

#include <stdlib.h>

// How a material's name was found in a library. A better match replaces a worse one.
typedef enum Match { NO_MATCH, MATCH_WITHOUT_COMMENT, EXACT_MATCH } Match;

typedef struct Loader {
  const LepidaObjContents *contents;
  LepidaModel *model;
  LepidaMtlMap *maps;
  Match *matches;
  bool lacks_library;
} Loader;

static bool apply_material(Loader *loader, size_t index, const char *path, const LepidaMtl *library,
                           const LepidaMtlMaterial *source, LepidaError *error) {
  LepidaModel *model = loader->model;
  LepidaModelMaterial *material = &model->materials[index];
  material->params = source->params;
  loader->maps[index] = source->color;
  material->texture = NULL;
  const LepidaStringTable *files = &library->files;
  const size_t color = source->color.file;
  const size_t alpha = source->alpha.file;
  if (color != LEPIDA_NO_STRING &&
      !lepida_model_find_texture(model, path, lepida_string_table_at(files, color),
                                 &material->texture, error)) {
    return false;
  }
  if (alpha == LEPIDA_NO_STRING) {
    return true;
  }
  if (alpha == color) {
    material->params.cutoff = material->params.blends ? 0 : 0.5F;
    return true;
  }
  const LepidaTexture *map = NULL;
  if (!lepida_model_find_texture(model, path, lepida_string_table_at(files, alpha), &map, error) ||
      (map && !lepida_material_apply_opacity_map(model, material, map, error))) {
    return false;
  }
  loader->maps[index] = color == LEPIDA_NO_STRING ? source->alpha : source->color;
  lepida_material_use_texture_alpha(material);
  return true;
}

// In "paint #a", the "#a" may be part of the name or a comment. Returns the name without it.
static const char *without_comment(const char *name, LepidaText *text, LepidaError *error) {
  const char *hash = strchr(name, '#');
  while (hash && (hash == name || hash[-1] != ' ' || (hash[1] >= '0' && hash[1] <= '9'))) {
    hash = strchr(hash + 1, '#');
  }
  size_t length = hash ? (size_t)(hash - name) : strlen(name);
  while (hash && length > 0 && name[length - 1] == ' ') {
    length--;
  }
  lepida_text_clear(text);
  lepida_text_append(text, name, length);
  return lepida_text_check(text, error) ? text->characters : NULL;
}

static bool apply_library(Loader *loader, const char *path, const LepidaMtl *library,
                          LepidaError *error) {
  const LepidaStringTable *used = &loader->contents->materials;
  LepidaStringTable short_names = {0};
  size_t *sources = lepida_allocate(library->names.count, sizeof *sources, error); // of each
  LepidaText text = {0};
  bool ok = sources;
  for (size_t i = 0; ok && i < library->names.count; i++) {
    const char *name = without_comment(lepida_string_table_at(&library->names, i), &text, error);
    const size_t at = name ? lepida_string_table_add(&short_names, name, error) : LEPIDA_NO_STRING;
    ok = at != LEPIDA_NO_STRING;
    if (ok) {
      sources[at] = i;
    }
  }
  for (size_t i = 0; ok && i < used->count; i++) {
    const char *name = lepida_string_table_at(used, i);
    const char *short_name = without_comment(name, &text, error);
    const size_t exact = lepida_string_table_find(&library->names, name);
    const size_t loose = lepida_string_table_find(&short_names, short_name ? short_name : name);
    const Match match = exact != LEPIDA_NO_STRING   ? EXACT_MATCH
                        : loose != LEPIDA_NO_STRING ? MATCH_WITHOUT_COMMENT
                                                    : NO_MATCH;
    ok = short_name;
    if (ok && match > loader->matches[i]) {
      loader->matches[i] = match;
      const size_t source = match == EXACT_MATCH ? exact : sources[loose];
      ok = apply_material(loader, i, path, library, &library->materials[source], error);
    }
  }
  lepida_text_free(&text);
  lepida_free(sources);
  lepida_string_table_free(&short_names);
  return ok;
}

static bool load_library(Loader *loader, const char *path, LepidaError *error) {
  size_t size;
  LepidaError cause;
  char *text = lepida_file_source_read(loader->model->source, path, &size, &cause);
  if (!text) {
    loader->lacks_library = true;
    lepida_error_prefix(&cause, "cannot load the materials '%s': ", path);
    return lepida_model_warn_or_fail(loader->model, &cause, error);
  }
  LepidaMtl library = {0};
  const bool ok = lepida_mtl_parse(text, size, &library, error)
                      ? apply_library(loader, path, &library, error)
                      : lepida_fail_prefixed(error, "'%s': ", path);
  lepida_mtl_free(&library);
  lepida_free(text);
  return ok;
}

// A space can be part of a name or separate two names, so a name ends only at ".mtl ".
static bool load_libraries(Loader *loader, const char *obj_path, const char *names,
                           LepidaError *error) {
  LepidaText name = {0};
  bool ok = true;
  while (ok && *names) {
    const char *end = names;
    while (*end && !lepida_starts_with_nocase(end, ".mtl ")) {
      end++;
    }
    lepida_text_clear(&name);
    lepida_text_append(&name, names, (size_t)(end - names) + (*end ? strlen(".mtl") : 0));
    const size_t old_count = loader->model->files.count;
    const char *path = lepida_text_check(&name, error)
                           ? lepida_model_find_file(loader->model, obj_path, name.characters, error)
                           : NULL;
    ok = path && (loader->model->files.count == old_count || load_library(loader, path, error));
    names += name.length + strspn(names + name.length, " ");
  }
  lepida_text_free(&name);
  return ok;
}

// Adds one material per name in `contents`, in order, and writes each one's colour map to `maps`.
// A missing library, material or texture is a warning.
static bool load_materials(const char *path, const LepidaObjContents *contents, LepidaModel *model,
                           LepidaMtlMap *maps, LepidaError *error) {
  const LepidaStringTable *names = &contents->materials;
  Loader loader = {contents, model, maps, lepida_allocate(names->count, sizeof(Match), error)};
  bool ok = loader.matches;
  for (size_t i = 0; ok && i < names->count; i++) {
    maps[i] = LEPIDA_MTL_NO_MAP;
    ok = lepida_model_add_material(model, LEPIDA_DEFAULT_MATERIAL_PARAMS, NULL, error);
  }
  for (size_t i = 0; ok && i < contents->libraries.count; i++) {
    ok = load_libraries(&loader, path, lepida_string_table_at(&contents->libraries, i), error);
  }
  for (size_t i = 0; ok && !loader.lacks_library && i < names->count; i++) {
    const char *name = lepida_string_table_at(names, i);
    ok = loader.matches[i] != NO_MATCH || !*name ||
         lepida_model_warn(model, error, "no mtllib has the material '%s'", name);
  }
  lepida_free(loader.matches);
  return ok;
}

static int compare_runs(const void *first, const void *second) {
  const LepidaObjRun *a = first;
  const LepidaObjRun *b = second;
  const size_t keys[][2] = {{a->group, b->group}, {a->material, b->material}, {a->first, b->first}};
  const size_t *key = keys[a->group != b->group ? 0 : a->material != b->material ? 1 : 2];
  return (key[0] > key[1]) - (key[0] < key[1]);
}

// For a vertex of the source mesh: the last part that used it, and its index in that part.
typedef struct Remap {
  uint32_t part, vertex;
} Remap;

// `part` counts from 1.
static LepidaMesh *extract_part(const LepidaMesh *source, const LepidaObjRun *runs,
                                size_t run_count, const LepidaMtlMap *map, uint32_t part,
                                Remap *remap, LepidaError *error) {
  size_t triangles = 0;
  uint32_t vertices = 0;
  for (const LepidaObjRun *run = runs; run < runs + run_count; run++) {
    triangles += run->count;
    for (size_t i = 3 * run->first; i < 3 * (run->first + run->count); i++) {
      Remap *entry = &remap[source->indices[i]];
      *entry = entry->part == part ? *entry : (Remap){part, vertices++};
    }
  }
  LepidaMesh *mesh = lepida_mesh_new(vertices, triangles, error);
  size_t corner = 0;
  for (const LepidaObjRun *run = runs; mesh && run < runs + run_count; run++) {
    for (size_t i = 3 * run->first; i < 3 * (run->first + run->count); i++) {
      LepidaVertex vertex = source->vertices[source->indices[i]];
      vertex.uv = glms_vec2_add(glms_vec2_mul(vertex.uv, map->scale), map->offset);
      mesh->indices[corner] = remap[source->indices[i]].vertex;
      mesh->vertices[mesh->indices[corner++]] = vertex;
    }
  }
  return lepida_mesh_finish_or_release(mesh, true, error);
}

static bool split_into_parts(const LepidaMesh *source, const LepidaObjContents *contents,
                             const LepidaMtlMap *maps, LepidaModel *model, LepidaError *error) {
  const LepidaObjRun *end = contents->runs + contents->run_count;
  qsort(contents->runs, contents->run_count, sizeof *contents->runs, compare_runs);
  Remap *remap = lepida_allocate(source->vertex_count, sizeof *remap, error);
  bool ok = remap;
  for (const LepidaObjRun *run = contents->runs, *next = run; ok && run < end; run = next) {
    while (next < end && next->group == run->group && next->material == run->material) {
      next++;
    }
    LepidaMesh *mesh = extract_part(source, run, (size_t)(next - run), &maps[run->material],
                                    (uint32_t)model->part_count + 1, remap, error);
    ok = lepida_model_add_part(model, lepida_string_table_at(&contents->groups, run->group),
                               run->material, mesh, error);
  }
  lepida_free(remap);
  return ok;
}

bool lepida_obj_read(const LepidaFile *file, LepidaModel *model, LepidaError *error) {
  if (model->geometry_only) {
    return lepida_model_add_part(
        model, "", 0, lepida_obj_parse(file->bytes, file->size, model->placement, NULL, error),
        error);
  }
  LepidaObjContents contents = {0};
  LepidaMesh *source =
      lepida_obj_parse(file->bytes, file->size, model->placement, &contents, error);
  LepidaMtlMap *maps =
      source ? lepida_allocate(contents.materials.count, sizeof *maps, error) : NULL;
  const bool ok = maps && load_materials(file->path, &contents, model, maps, error) &&
                  split_into_parts(source, &contents, maps, model, error);
  lepida_free(maps);
  lepida_release(source);
  lepida_obj_contents_free(&contents);
  return ok;
}
