#include "formats/image/image_file.h"

#include "formats/image/bmp.h"
#include "formats/image/exr/exr.h"
#include "formats/image/jpeg.h"
#include "formats/image/png.h"
#include "formats/image/radiance.h"
#include "formats/image/tga.h"
#include "formats/resolve_path.h"

typedef struct ImageFormat {
  const char *signature; // the bytes that a file begins with
  // An error message gives only the cause; the caller adds the path.
  LepidaTexture *(*decode)(const char *bytes, size_t size, LepidaError *error);
} ImageFormat;

// To add a format, write its decoder (png.c is the smallest), and add it here and to the message.
static const ImageFormat IMAGE_FORMATS[] = {
    {"\x89PNG\r\n\x1a\n", lepida_png_decode},
    {"\xFF\xD8\xFF", lepida_jpeg_decode},
    {"BM", lepida_bmp_decode},
    {"#?", lepida_radiance_decode},
    {"\xEF\xBB\xBF#?", lepida_radiance_decode}, // after a byte order mark
    {"v/1\x01", lepida_exr_decode},
};

LepidaTexture *lepida_image_decode(const char *bytes, size_t size, LepidaError *error) {
  for (size_t i = 0; i < LEPIDA_COUNT(IMAGE_FORMATS); i++) {
    const char *signature = IMAGE_FORMATS[i].signature;
    if (size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0) {
      return IMAGE_FORMATS[i].decode(bytes, size, error);
    }
  }
  if (lepida_is_tga(bytes, size)) {
    return lepida_tga_decode(bytes, size, error);
  }
  lepida_error_set(
      error, size == 0
                 ? "the file is empty"
                 : "it is not a PNG or a JPEG, nor a TGA, BMP, Radiance HDR or OpenEXR image: "
                   "the image formats that are read");
  return NULL;
}

static LepidaTexture *read_image(const LepidaFileSource *source, const LepidaFile *file,
                                 LepidaError *error) {
  size_t size = file->size;
  char *owned = file->bytes ? NULL : lepida_file_source_read(source, file->path, &size, error);
  const char *bytes = owned ? owned : file->bytes;
  LepidaTexture *texture = bytes ? lepida_image_decode(bytes, size, error) : NULL;
  if (!texture) {
    lepida_error_prefix(error, "cannot load the texture '%s': ", file->path);
  }
  lepida_free(owned);
  return texture;
}

LepidaTexture *lepida_texture_load(const LepidaFileSource *source, const char *path,
                                   LepidaError *error) {
  return read_image(source, &(LepidaFile){path}, error);
}

bool lepida_texture_save(const LepidaTexture *texture, const char *path, LepidaError *error) {
  LepidaText png = {0};
  bool ok =
      lepida_path_has_extension(path, ".png")
          ? lepida_png_encode(texture, &png, error)
          : lepida_fail(error, "its name must end in .png, the only image format that is written");
  ok = ok ? lepida_files_write(&(LepidaFile){path, png.characters, png.length}, 1, error)
          : lepida_fail_prefixed(error, "cannot save '%s': ", path);
  lepida_text_free(&png);
  return ok;
}

bool lepida_model_add_texture(LepidaModel *model, const LepidaFile *file,
                              const LepidaTexture **texture, LepidaError *error) {
  const size_t old_count = model->texture_keys.count;
  const size_t index = LEPIDA_RESERVE(model->textures, old_count + 1, error)
                           ? lepida_string_table_add(&model->texture_keys, file->path, error)
                           : LEPIDA_NO_STRING;
  if (index == LEPIDA_NO_STRING) {
    return false;
  }
  LepidaError cause;
  if (index == old_count) {
    model->textures[index] = read_image(model->source, file, &cause);
  }
  *texture = model->textures[index];
  return *texture || index < old_count || lepida_model_warn_or_fail(model, &cause, error);
}

bool lepida_model_find_texture(LepidaModel *model, const char *referrer, const char *name,
                               const LepidaTexture **texture, LepidaError *error) {
  const char *path = lepida_model_find_file(model, referrer, name, error);
  return path && lepida_model_add_texture(model, &(LepidaFile){path}, texture, error);
}
