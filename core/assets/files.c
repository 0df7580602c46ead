#include "assets/files.h"

#include "assets/obj/obj.h"
#include "assets/png.h"
#include "base/file.h"
#include "base/memory.h"

LepidaMesh *lepida_mesh_load(const char *path, LepidaError *error) {
  size_t size;
  char *bytes = lepida_file_read(path, &size, error);
  LepidaMesh *mesh = NULL;
  if (bytes && lepida_path_has_extension(path, ".obj")) {
    mesh = lepida_obj_read(bytes, size, error);
  } else if (bytes) {
    lepida_error_set(error, "its name does not end in .obj, the only mesh format that is read");
  }
  if (!mesh) {
    lepida_error_prefix(error, "cannot load the mesh '%s': ", path);
  }
  lepida_free(bytes);
  return mesh;
}

LepidaTexture *lepida_texture_load(const char *path, LepidaError *error) {
  size_t size;
  char *bytes = lepida_file_read(path, &size, error);
  LepidaTexture *texture = NULL;
  if (bytes && lepida_png_recognize(bytes, size)) {
    texture = lepida_png_decode(bytes, size, error);
  } else if (bytes) {
    lepida_error_set(error, size ? "it is not a PNG, the only image format that is read"
                                 : "the file is empty");
  }
  if (!texture) {
    lepida_error_prefix(error, "cannot load the texture '%s': ", path);
  }
  lepida_free(bytes);
  return texture;
}

bool lepida_texture_save(const LepidaTexture *texture, const char *path, LepidaError *error) {
  LepidaText png = {0};
  bool ok =
      lepida_path_has_extension(path, ".png")
          ? lepida_png_encode(texture, &png, error)
          : lepida_fail(error, "its name must end in .png, the only image format that is written");
  ok = ok ? lepida_files_write(&(LepidaFile){path, png.characters, png.length}, 1, error)
          : lepida_fail_within(error, "cannot save '%s': ", path);
  lepida_text_free(&png);
  return ok;
}
