// Decodes Radiance .hdr images.
#pragma once

#include "assets/image/texture.h"

LepidaTexture *lepida_radiance_decode(const char *bytes, size_t size, LepidaError *error);
