// Saves and restores all the state of a host's GL context that this folder reads or changes.
#pragma once

#include "gpu/gl.h"

enum {
  LEPIDA_GL_CAPABILITIES = 27,
  LEPIDA_GL_PIXEL_STORES = 13,
  LEPIDA_GL_BUFFER_TARGETS = 7,
  LEPIDA_GL_TEXTURE_TARGETS = 4,
  LEPIDA_GL_DRAW_BUFFERS = 8,
  LEPIDA_GL_ATTRIBUTES = 9,
  LEPIDA_GL_COMMON_UNITS = 15, // the texture units that are always saved
};

// The groups of state that only some contexts have.
enum {
  LEPIDA_GL_DESKTOP = 1 << 0,
  LEPIDA_GL_COMPATIBILITY = 1 << 1, // the profile
  LEPIDA_GL_INDEXED = 1 << 2,       // viewports and blending, and also tessellation
  LEPIDA_GL_STORAGE = 1 << 3,
  LEPIDA_GL_SAMPLE_MASK = 1 << 4,
  LEPIDA_GL_SAMPLE_SHADING = 1 << 5,
  LEPIDA_GL_CLIP_CONTROL = 1 << 6,
  LEPIDA_GL_SRGB_CONTROL = 1 << 7,
  LEPIDA_GL_WEBGL = 1 << 8,
};

// Returns those of the selected context.
unsigned lepida_gl_state_groups(void);

typedef struct LepidaGlState {
  unsigned groups;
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
  GLenum draw_buffers[LEPIDA_GL_DRAW_BUFFERS];
  int draw_buffer_count; // 0 unless all but the first had to be turned off
  GLfloat attributes[LEPIDA_GL_ATTRIBUTES][4];

  GLboolean capabilities[LEPIDA_GL_CAPABILITIES];
  GLint pixel_stores[LEPIDA_GL_PIXEL_STORES];
  GLboolean scissors, blends, encodes_srgb, depth_mask, color_masks[LEPIDA_GL_DRAW_BUFFERS][4];
  GLint blend_factors[4], blend_equations[2];
  GLint depth_function, cull_face, front_face, polygon_mode[2], patch_vertices, sample_mask;
  GLint clip_origin, clip_depth;
  GLfloat viewport[4], clear_color[4];
  GLdouble depth_range[2], clear_depth;
} LepidaGlState;

// Saves the state, and then sets that of a new context.
void lepida_gl_state_borrow(LepidaGlState *state, unsigned groups);
void lepida_gl_state_restore(const LepidaGlState *state);
// Between those two, saves a texture unit unless it is saved already, and unbinds its sampler.
// Most frames use only the common units, and so do not pay for the others.
void lepida_gl_state_use_unit(int unit);
