// PNG files, through libspng. The messages give the cause; the caller names the file.
#pragma once

#include "assets/texture.h"

bool lepida_png_recognize(const char *bytes, size_t size);
LepidaTexture *lepida_png_decode(const char *bytes, size_t size, LepidaError *error);
bool lepida_png_save(const LepidaTexture *texture, const char *path, LepidaError *error);
