// Finds the names in an effect's GLSL, and prefixes its global ones so that effects can stack.
#pragma once

#include "base/text.h"

// Returns whether the source uses `name`, other than in a comment or as a struct's field.
bool lepida_glsl_mentions(const char *source, const char *name);

// Returns false only if a vertex hook's source cannot change that field of a Vertex.
bool lepida_glsl_may_write(const char *source, const char *field);

// Returns whether the source declares `name` at global scope.
bool lepida_glsl_declares(const char *source, const char *name);

// Returns whether the source closes as many brackets as it opens.
bool lepida_glsl_is_balanced(const char *source);

// Returns whether `name` is a letter followed by letters, digits and underscores.
bool lepida_glsl_is_name(const char *name);

// Replaces with spaces each function that is unreachable from `entry`. Line numbers do not change.
bool lepida_glsl_blank_unused(char *source, const char *entry, LepidaError *error);

// Appends the source to `output`, with `prefix` before each use of one of `names` or of a global
// that it declares: a function, variable, struct or macro. Line numbers do not change.
void lepida_glsl_prefix(const char *source, const char *const *names, size_t name_count,
                        const char *prefix, LepidaText *output);
