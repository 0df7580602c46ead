// GLSL 4 converts an int to a uint, and either to a float, wherever one is needed. GLSL ES converts
// nothing. This writes those conversions out, so that `2 * x` compiles in both and means the same.
#pragma once

#include "base/text.h"

// Adds constructors to the text from `first` on. What comes before that only declares names.
// Line numbers do not change. An expression whose type is unknown, such as a macro's parameter, is
// left as it is, and so is anything that is not valid GLSL.
void lepida_glsl_add_conversions(LepidaText *glsl, size_t first);
