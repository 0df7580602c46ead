// Just enough reading of GLSL to give each effect in a stack its own names.
#pragma once

#include "base/text.h"

// Whether the source uses `name`, other than in a comment or as a field.
bool lepida_glsl_mentions(const char *source, const char *name);

// Whether the source declares `name` outside any function.
bool lepida_glsl_declares(const char *source, const char *name);

// Whether the source closes as many brackets as it opens.
bool lepida_glsl_is_balanced(const char *source);

// Whether `name` is a letter followed by letters, digits and underscores.
bool lepida_glsl_is_name(const char *name);

// Overwrites with spaces each function that `entry` has no need of. Lines stay as they are.
bool lepida_glsl_blank_unused(char *source, const char *entry, LepidaError *error);

// Appends the source, with `prefix` before each use of the given names and of all that the source
// declares outside its functions: functions, constants, structs and macros. Lines stay as they are.
void lepida_glsl_prefix(const char *source, const char *const *names, size_t name_count,
                        const char *prefix, LepidaText *output);
