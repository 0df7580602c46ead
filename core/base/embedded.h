// The GLSL and Lua files that the build compiles into the module.
#pragma once

typedef struct LepidaEmbeddedFile {
  const char *path; // from the root of the source tree, such as "shaders/effects/flap.glsl"
  const char *text;
} LepidaEmbeddedFile;

// Ends with a NULL path.
extern const LepidaEmbeddedFile lepida_embedded_files[];

// Returns NULL if there is no such file.
const char *lepida_embedded_text(const char *path);
