#include "formats/model_file.h"

#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/placement.h"
#include "formats/ply/ply.h"
#include "formats/stl.h"

enum { ORIGIN };
static const LepidaProperty load_options[] = {
    [ORIGIN] = {"origin", LEPIDA_IS_VECTOR_IN(3, -1e15, 1e15), .initial = LEPIDA_VEC3(0, 0, 0),
                .help = "The point of the file that becomes the origin. It is subtracted in double "
                        "precision."},
};
const LepidaSchema lepida_model_load_schema = {LEPIDA_SCHEMA("load", "options", load_options),
                                               .help =
                                                   "The options of `model.load` and `mesh.load`."};

typedef struct ModelFormat {
  const char *extension;
  // Adds the file's parts and materials to an empty model. The file is not empty, and a zero byte
  // follows its last. An error message gives only the cause; the caller adds the path.
  bool (*read)(const LepidaFile *file, LepidaModel *model, LepidaError *error);
} ModelFormat;

// To add a format, write its reader (stl.c is the smallest), and add it here and to the message.
static const ModelFormat MODEL_FORMATS[] = {
    {".obj", lepida_obj_read}, {".gltf", lepida_gltf_read}, {".glb", lepida_gltf_read},
    {".fbx", lepida_fbx_read}, {".stl", lepida_stl_read},   {".ply", lepida_ply_read},
};

static bool read_model(const LepidaFile *file, LepidaModel *model, LepidaError *error) {
  for (size_t i = 0; i < LEPIDA_COUNT(MODEL_FORMATS); i++) {
    if (lepida_path_has_extension(file->path, MODEL_FORMATS[i].extension)) {
      return (file->size > 0 || lepida_fail(error, "the file is empty")) &&
             MODEL_FORMATS[i].read(file, model, error) &&
             lepida_placement_check(model->placement, error) &&
             (model->part_count > 0 ||
              lepida_fail(error, "the file has no faces; points, lines and curves are not read"));
    }
  }
  return lepida_fail(error, "its name does not end in .obj, .gltf, .glb, .fbx, .stl or .ply, the "
                            "mesh formats that are read");
}

static bool read_with_options(const LepidaFileSource *source, const LepidaFile *file,
                              LepidaModel *model, const LepidaRecord *options, LepidaError *error) {
  double origin[4] = {0};
  if (options) {
    lepida_record_sample(options, ORIGIN, 0, origin);
  }
  LepidaModelOrigin placement = {{origin[0], origin[1], origin[2]}};
  model->placement = &placement;
  model->source = source;
  const bool ok = read_model(file, model, error);
  model->placement = NULL;
  model->source = NULL;
  return ok;
}

LepidaModel *lepida_model_load(const LepidaFileSource *source, const char *path, bool geometry_only,
                               const LepidaRecord *options, LepidaError *error) {
  LepidaFile file = {path};
  char *bytes = lepida_file_source_read(source, path, &file.size, error);
  file.bytes = bytes;
  LepidaModel *model = bytes ? lepida_model_new(geometry_only, error) : NULL;
  if (!model || !read_with_options(source, &file, model, options, error)) {
    lepida_error_prefix(error, "cannot load the %s '%s': ", geometry_only ? "mesh" : "model", path);
    lepida_release(model);
    model = NULL;
  }
  lepida_free(bytes);
  return model;
}
