// The GLSL and Lua files that the build compiles into core.
#pragma once

typedef struct LepidaEmbeddedFile {
  const char *path; // from the root of the source tree, such as "shaders/effects/flap.glsl"
  const char *text;
} LepidaEmbeddedFile;

// Each ends with a NULL path. Only a binary that refers to the scripts contains them.
extern const LepidaEmbeddedFile lepida_embedded_shaders[], lepida_embedded_scripts[];

// Returns a shader's text, or NULL if there is no such file.
const char *lepida_embedded_text(const char *path);
