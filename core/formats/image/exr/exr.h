// Decodes OpenEXR images. The library is large, and a damaged file could crash it, so it runs in
// the helper program lepida-exr.
#pragma once

#include "assets/image/texture.h"

LepidaTexture *lepida_exr_decode(const char *bytes, size_t size, LepidaError *error);
