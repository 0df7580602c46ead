// A generated butterfly, so that a scene needs no asset file.
#pragma once

#include "assets/texture.h"

// Paints a monarch from above on a clear square: head at the top, body down the middle.
// `size` is 16 to 4096.
LepidaTexture *lepida_butterfly_paint(int size, LepidaError *error);
