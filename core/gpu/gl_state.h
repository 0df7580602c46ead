// Saves and restores all the state of a host's GL context that this folder reads or changes.
#pragma once

#include "gpu/gl.h"

enum {
  LEPIDA_GL_CAPABILITIES = 27,
  LEPIDA_GL_PIXEL_STORES = 11,
  LEPIDA_GL_BUFFER_TARGETS = 7,
  LEPIDA_GL_TEXTURE_TARGETS = 4,
  LEPIDA_GL_DRAW_BUFFERS = 8,
  LEPIDA_GL_COMMON_UNITS = 15, // the texture units that are always saved
};

typedef struct LepidaGlState {
  bool is_compatibility; // the context has the compatibility profile
  GLint draw_framebuffer, read_framebuffer, program, vertex_array;
  struct {
    GLint name, indexed; // the second is binding point 0 of an indexed target
    GLint64 start, size; // of the range bound there; 0 for the whole buffer
  } buffers[LEPIDA_GL_BUFFER_TARGETS];
  GLint active_texture;
  uint32_t saved_units; // a bit for each
  struct {
    GLint sampler, textures[LEPIDA_GL_TEXTURE_TARGETS];
  } units[LEPIDA_GPU_TEXTURE_UNITS];

  GLboolean capabilities[LEPIDA_GL_CAPABILITIES];
  GLint pixel_stores[LEPIDA_GL_PIXEL_STORES];
  GLboolean scissors, blends, encodes_srgb, depth_mask, color_masks[LEPIDA_GL_DRAW_BUFFERS][4];
  GLint blend_factors[4], blend_equations[2];
  GLint depth_function, cull_face, front_face, polygon_mode[2], patch_vertices, sample_mask;
  GLfloat viewport[4], clear_color[4];
  GLdouble depth_range[2], clear_depth;
} LepidaGlState;

void lepida_gl_state_save(LepidaGlState *state);
void lepida_gl_state_restore(const LepidaGlState *state);
// Between those two, saves a texture unit unless it is saved already, and unbinds its sampler.
// Most frames use only the common units, and so do not pay for the others.
void lepida_gl_state_use_unit(int unit);
// Sets the state of a new context.
void lepida_gl_state_reset(bool is_compatibility);
