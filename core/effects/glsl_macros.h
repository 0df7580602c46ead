// Expands macros ahead of the driver, so that glsl_conversions.h can see the types that they hide.
#pragma once

#include "base/text.h"

// Expands the macros that are defined and used from `first` on. The directives stay, and line
// numbers do not change. It leaves to the driver each macro that depends on an #if, other than an
// include guard, or that pastes tokens, refers to itself or is misused.
void lepida_glsl_expand_macros(LepidaText *glsl, size_t first);
