// Loads and saves images, alone or as a model's textures. The table of formats is in image_file.c.
#pragma once

#include "assets/model.h"
#include "formats/file_source.h"

// Detects the format from the bytes. An error message gives only the cause.
LepidaTexture *lepida_image_decode(const char *bytes, size_t size, LepidaError *error);

// Detects the format from the file's contents. An error message names the file.
LepidaTexture *lepida_texture_load(const LepidaFileSource *source, const char *path,
                                   LepidaError *error);

// Writes a PNG, and fails unless the path ends in ".png".
bool lepida_texture_save(const LepidaTexture *texture, const char *path, LepidaError *error);

// Adds a texture to a model, decoding each path only once. If `file->bytes` is NULL, it is read
// from the path. If it cannot be loaded, `*texture` is NULL and the model gets a warning.
bool lepida_model_add_texture(LepidaModel *model, const LepidaFile *file,
                              const LepidaTexture **texture, LepidaError *error);

// The same for the file that `name` refers to, relative to the file at `referrer`.
bool lepida_model_find_texture(LepidaModel *model, const char *referrer, const char *name,
                               const LepidaTexture **texture, LepidaError *error);
