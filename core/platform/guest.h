// A renderer's place in a GL context that the host program made, by whatever window system.
#pragma once

#include "render/gl_state.h"

// Starts zeroed.
typedef struct LepidaGuest {
  // A context's handle may be used again for another, so it is known by a mark left in it: a shader
  // whose source is a serial. Contexts can share that, but not a vertex array.
  GLuint shader, vertex_array;
  uint64_t serial;
  LepidaGlState state; // the host's, while the guest is in
} LepidaGuest;

// Leaves the mark in the current context.
bool lepida_guest_arrive(LepidaGuest *guest, LepidaError *error);

// Whether the current context is the one that it arrived in.
bool lepida_guest_is_at_home(const LepidaGuest *guest);

// Takes the mark away. It must be at home.
void lepida_guest_depart(const LepidaGuest *guest);
