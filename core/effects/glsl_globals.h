// In GLSL ES a global can start only from a constant, and in any GLSL it starts before an effect's
// inputs are loaded. This moves the initialisers of globals into functions.
#pragma once

#include "base/text.h"

// Appends the source to `output`, and returns how many functions it has added. They take nothing,
// and are called `name` followed by 0, 1, and so on. Line numbers do not change.
// Constants stay. One global may start from another, so all stay if one must: because it is within
// an #if, is an array without a size, or is declared by a macro.
int lepida_glsl_defer_globals(const char *source, const char *name, LepidaText *output);
