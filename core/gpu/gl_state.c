#include "gpu/gl_state.h"

#include "base/memory.h"

enum { ALPHA_TEST = 0x0BC0, POLYGON_STIPPLE = 0x0B42 }; // the loader has only the core profile
enum { UNPACK_FLIP_Y_WEBGL = 0x9240, UNPACK_PREMULTIPLY_ALPHA_WEBGL = 0x9241 };
enum { DESKTOP = LEPIDA_GL_DESKTOP };

// A piece of state, and the group that a context must have for it to exist, or 0.
typedef struct Name {
  GLenum name;
  unsigned group;
} Name;

// clang-format off
static const Name CAPABILITIES[LEPIDA_GL_CAPABILITIES] = {
    {GL_MULTISAMPLE, DESKTOP}, // the only one that a renderer expects to find enabled
    {GL_DEPTH_TEST}, {GL_STENCIL_TEST}, {GL_CULL_FACE}, {GL_DITHER}, {GL_POLYGON_OFFSET_FILL},
    {GL_RASTERIZER_DISCARD}, {GL_SAMPLE_ALPHA_TO_COVERAGE}, {GL_SAMPLE_COVERAGE},
    {GL_DEPTH_CLAMP, DESKTOP}, {GL_COLOR_LOGIC_OP, DESKTOP}, {GL_POLYGON_OFFSET_LINE, DESKTOP},
    {GL_POLYGON_SMOOTH, DESKTOP}, {GL_PRIMITIVE_RESTART, DESKTOP}, {GL_SAMPLE_ALPHA_TO_ONE, DESKTOP},
    {GL_CLIP_DISTANCE0, DESKTOP}, {GL_CLIP_DISTANCE1, DESKTOP}, {GL_CLIP_DISTANCE2, DESKTOP},
    {GL_CLIP_DISTANCE3, DESKTOP}, {GL_CLIP_DISTANCE4, DESKTOP}, {GL_CLIP_DISTANCE5, DESKTOP},
    {GL_CLIP_DISTANCE6, DESKTOP}, {GL_CLIP_DISTANCE7, DESKTOP},
    {GL_SAMPLE_MASK, LEPIDA_GL_SAMPLE_MASK}, {GL_SAMPLE_SHADING, LEPIDA_GL_SAMPLE_SHADING},
    {ALPHA_TEST, LEPIDA_GL_COMPATIBILITY}, {POLYGON_STIPPLE, LEPIDA_GL_COMPATIBILITY},
};

static const Name PIXEL_STORES[LEPIDA_GL_PIXEL_STORES] = {
    {GL_UNPACK_ALIGNMENT}, // the only one that does not start as 0
    {GL_UNPACK_ROW_LENGTH}, {GL_UNPACK_IMAGE_HEIGHT}, {GL_UNPACK_SKIP_PIXELS},
    {GL_UNPACK_SKIP_ROWS}, {GL_UNPACK_SKIP_IMAGES}, {GL_UNPACK_SWAP_BYTES, DESKTOP},
    {GL_PACK_ROW_LENGTH}, {GL_PACK_SKIP_PIXELS}, {GL_PACK_SKIP_ROWS}, {GL_PACK_SWAP_BYTES, DESKTOP},
    {UNPACK_FLIP_Y_WEBGL, LEPIDA_GL_WEBGL}, {UNPACK_PREMULTIPLY_ALPHA_WEBGL, LEPIDA_GL_WEBGL},
};
// clang-format on

static const struct BufferTarget {
  GLenum target, binding;
  unsigned group;
  GLenum start, size; // 0 unless it is an indexed target
} BUFFERS[LEPIDA_GL_BUFFER_TARGETS] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER, DESKTOP},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, 0, GL_UNIFORM_BUFFER_START,
     GL_UNIFORM_BUFFER_SIZE},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0,
     GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, LEPIDA_GL_STORAGE,
     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
};

static const struct {
  GLenum target, binding;
  unsigned group;
} TEXTURES[LEPIDA_GL_TEXTURE_TARGETS] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, DESKTOP},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, DESKTOP},
};

enum { COMMON_UNITS = (1 << LEPIDA_GL_COMMON_UNITS) - 1 };

// What has been saved of the host whose context this thread is using, or NULL.
static _Thread_local LepidaGlState *borrowed;

unsigned lepida_gl_state_groups(void) {
  const int version = lepida_gl_version();
  if (lepida_gl.is_es) {
    const bool controls_clip = glClipControlEXT && lepida_gl_has_extension("GL_EXT_clip_control");
    return (lepida_gl.is_webgl ? LEPIDA_GL_WEBGL : 0) |
           (version >= 31 ? LEPIDA_GL_SAMPLE_MASK : 0) |
           (version >= 32 ? LEPIDA_GL_SAMPLE_SHADING : 0) |
           (controls_clip ? LEPIDA_GL_CLIP_CONTROL : 0) |
           (lepida_gl_has_extension("GL_EXT_sRGB_write_control") ? LEPIDA_GL_SRGB_CONTROL : 0);
  }
  const GLint profile = lepida_gl_integer(GL_CONTEXT_PROFILE_MASK);
  const bool controls_clip = glClipControl && lepida_gl_has_extension("GL_ARB_clip_control");
  return DESKTOP | LEPIDA_GL_SAMPLE_MASK | LEPIDA_GL_SRGB_CONTROL |
         (profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT ? LEPIDA_GL_COMPATIBILITY : 0) |
         (lepida_gl.has_indexed_state ? LEPIDA_GL_INDEXED : 0) |
         (version >= 43 ? LEPIDA_GL_STORAGE : 0) |
         (lepida_gl.has_multisample_textures ? LEPIDA_GL_SAMPLE_SHADING : 0) |
         (controls_clip ? LEPIDA_GL_CLIP_CONTROL : 0);
}

static bool has(const LepidaGlState *state, unsigned group) {
  return (state->groups & group) == group;
}

static void save_unit(LepidaGlState *state, int unit) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glGetIntegerv(GL_SAMPLER_BINDING, &state->units[unit].sampler);
  for (int i = 0; i < LEPIDA_GL_TEXTURE_TARGETS; i++) {
    if (has(state, TEXTURES[i].group)) {
      glGetIntegerv(TEXTURES[i].binding, &state->units[unit].textures[i]);
    }
  }
  state->saved_units |= 1U << unit;
}

void lepida_gl_state_use_unit(int unit) {
  if (borrowed && !(borrowed->saved_units >> unit & 1)) {
    save_unit(borrowed, unit);
    glBindSampler(unit, 0);
  }
}

static void save_bindings(LepidaGlState *state) {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
  glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
  glGetIntegerv(GL_CURRENT_PROGRAM, &state->program);
  glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
  glGetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
  for (int i = 0; i < LEPIDA_GL_BUFFER_TARGETS; i++) {
    if (!has(state, BUFFERS[i].group)) {
      continue;
    }
    glGetIntegerv(BUFFERS[i].binding, &state->buffers[i].name);
    if (BUFFERS[i].start) {
      glGetIntegeri_v(BUFFERS[i].binding, 0, &state->buffers[i].indexed);
      glGetInteger64i_v(BUFFERS[i].start, 0, &state->buffers[i].start);
      glGetInteger64i_v(BUFFERS[i].size, 0, &state->buffers[i].size);
    }
  }
  for (int unit = 0; unit < LEPIDA_GL_COMMON_UNITS; unit++) {
    save_unit(state, unit);
  }
}

static void restore_bindings(const LepidaGlState *state) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
  // A program that the host deleted while it was in use no longer exists.
  glUseProgram(glIsProgram(state->program) ? state->program : 0);
  glBindVertexArray(state->vertex_array);
  for (int i = 0; i < LEPIDA_GL_BUFFER_TARGETS; i++) {
    if (!has(state, BUFFERS[i].group)) {
      continue;
    }
    if (state->buffers[i].size > 0) {
      glBindBufferRange(BUFFERS[i].target, 0, state->buffers[i].indexed, state->buffers[i].start,
                        state->buffers[i].size);
    } else if (BUFFERS[i].start) {
      glBindBufferBase(BUFFERS[i].target, 0, state->buffers[i].indexed);
    }
    glBindBuffer(BUFFERS[i].target, state->buffers[i].name);
  }
  for (size_t unit = 0; unit < LEPIDA_COUNT(state->units); unit++) {
    if (!(state->saved_units >> unit & 1)) {
      continue;
    }
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindSampler(unit, state->units[unit].sampler);
    for (int i = 0; i < LEPIDA_GL_TEXTURE_TARGETS; i++) {
      if (has(state, TEXTURES[i].group)) {
        glBindTexture(TEXTURES[i].target, state->units[unit].textures[i]);
      }
    }
  }
  glActiveTexture(state->active_texture);
}

static void save_blending(LepidaGlState *state) {
  if (has(state, DESKTOP)) {
    for (int i = 0; i < LEPIDA_GL_DRAW_BUFFERS; i++) {
      glGetBooleani_v(GL_COLOR_WRITEMASK, i, state->color_masks[i]);
    }
  } else {
    glGetBooleanv(GL_COLOR_WRITEMASK, state->color_masks[0]);
  }
  state->blends = glIsEnabled(GL_BLEND);
  state->encodes_srgb = !has(state, LEPIDA_GL_SRGB_CONTROL) || glIsEnabled(GL_FRAMEBUFFER_SRGB);
  glGetIntegerv(GL_BLEND_SRC_RGB, &state->blend_factors[0]);
  glGetIntegerv(GL_BLEND_DST_RGB, &state->blend_factors[1]);
  glGetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend_factors[2]);
  glGetIntegerv(GL_BLEND_DST_ALPHA, &state->blend_factors[3]);
  glGetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equations[0]);
  glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]);
  glGetFloatv(GL_COLOR_CLEAR_VALUE, state->clear_color);
}

// On OpenGL ES, nothing changes whether sRGB is encoded.
static void restore_blending(const LepidaGlState *state) {
  const GLboolean(*masks)[4] = state->color_masks;
  if (has(state, DESKTOP)) {
    for (int i = 0; i < LEPIDA_GL_DRAW_BUFFERS; i++) {
      glColorMaski(i, masks[i][0], masks[i][1], masks[i][2], masks[i][3]);
    }
    lepida_gl_enable(GL_FRAMEBUFFER_SRGB, state->encodes_srgb);
  } else {
    glColorMask(masks[0][0], masks[0][1], masks[0][2], masks[0][3]);
  }
  lepida_gl_enable_first(GL_BLEND, state->blends);
  const GLint *factors = state->blend_factors;
  if (has(state, LEPIDA_GL_INDEXED)) {
    glBlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparatei(0, state->blend_equations[0], state->blend_equations[1]);
  } else {
    glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    glBlendEquationSeparate(state->blend_equations[0], state->blend_equations[1]);
  }
  const GLfloat *color = state->clear_color;
  glClearColor(color[0], color[1], color[2], color[3]);
}

static void save_depth(LepidaGlState *state) {
  glGetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
  glGetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
  if (has(state, DESKTOP)) {
    glGetDoublev(GL_DEPTH_RANGE, state->depth_range);
    glGetDoublev(GL_DEPTH_CLEAR_VALUE, &state->clear_depth);
  } else {
    GLfloat values[3];
    glGetFloatv(GL_DEPTH_RANGE, values);
    glGetFloatv(GL_DEPTH_CLEAR_VALUE, &values[2]);
    state->depth_range[0] = values[0];
    state->depth_range[1] = values[1];
    state->clear_depth = values[2];
  }
  if (has(state, LEPIDA_GL_CLIP_CONTROL)) {
    glGetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
    glGetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
  }
}

static void restore_depth(const LepidaGlState *state) {
  const GLdouble *range = state->depth_range;
  glDepthMask(state->depth_mask);
  glDepthFunc(state->depth_function);
  if (has(state, LEPIDA_GL_INDEXED)) {
    glDepthRangeIndexed(0, range[0], range[1]);
  } else if (has(state, DESKTOP)) {
    glDepthRange(range[0], range[1]);
  } else {
    glDepthRangef((GLfloat)range[0], (GLfloat)range[1]);
  }
  if (has(state, DESKTOP)) {
    glClearDepth(state->clear_depth);
  } else {
    glClearDepthf((GLfloat)state->clear_depth);
  }
  if (has(state, LEPIDA_GL_CLIP_CONTROL)) {
    (has(state, DESKTOP) ? glClipControl : glClipControlEXT)(state->clip_origin, state->clip_depth);
  }
}

static void save_rasterization(LepidaGlState *state) {
  state->scissors = glIsEnabled(GL_SCISSOR_TEST);
  glGetFloatv(GL_VIEWPORT, state->viewport);
  glGetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
  glGetIntegerv(GL_FRONT_FACE, &state->front_face);
  if (has(state, DESKTOP)) {
    glGetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    glGetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, &state->sample_mask);
  }
  if (has(state, LEPIDA_GL_INDEXED)) {
    glGetIntegerv(GL_PATCH_VERTICES, &state->patch_vertices);
  }
}

static void restore_rasterization(const LepidaGlState *state) {
  const GLfloat *viewport = state->viewport;
  lepida_gl_enable_first(GL_SCISSOR_TEST, state->scissors);
  if (has(state, LEPIDA_GL_INDEXED)) {
    glViewportIndexedfv(0, viewport);
    glPatchParameteri(GL_PATCH_VERTICES, state->patch_vertices);
  } else {
    glViewport((GLint)viewport[0], (GLint)viewport[1], (GLsizei)viewport[2], (GLsizei)viewport[3]);
  }
  glCullFace(state->cull_face);
  glFrontFace(state->front_face);
  if (has(state, DESKTOP)) {
    glPolygonMode(GL_FRONT_AND_BACK, state->polygon_mode[0]);
    glSampleMaski(0, state->sample_mask);
  }
  if (has(state, LEPIDA_GL_COMPATIBILITY)) {
    glPolygonMode(GL_BACK, state->polygon_mode[1]);
  }
}

static void save(LepidaGlState *state) {
  save_bindings(state);
  for (int i = 0; i < LEPIDA_GL_CAPABILITIES; i++) {
    state->capabilities[i] = has(state, CAPABILITIES[i].group) && glIsEnabled(CAPABILITIES[i].name);
  }
  for (int i = 0; i < LEPIDA_GL_PIXEL_STORES; i++) {
    if (has(state, PIXEL_STORES[i].group)) {
      glGetIntegerv(PIXEL_STORES[i].name, &state->pixel_stores[i]);
    }
  }
  save_blending(state);
  save_depth(state);
  save_rasterization(state);
}

static void apply(const LepidaGlState *state) {
  restore_bindings(state);
  for (int i = 0; i < LEPIDA_GL_CAPABILITIES; i++) {
    if (has(state, CAPABILITIES[i].group)) {
      lepida_gl_enable(CAPABILITIES[i].name, state->capabilities[i]);
    }
  }
  for (int i = 0; i < LEPIDA_GL_PIXEL_STORES; i++) {
    if (has(state, PIXEL_STORES[i].group)) {
      glPixelStorei(PIXEL_STORES[i].name, state->pixel_stores[i]);
    }
  }
  restore_blending(state);
  restore_depth(state);
  restore_rasterization(state);
}

// OpenGL ES has one colour mask for all draw buffers, so the host's others are turned off instead.
static void keep_first_draw_buffer(LepidaGlState *state) {
  const int count = LEPIDA_MIN(lepida_gl_integer(GL_MAX_DRAW_BUFFERS), LEPIDA_GL_DRAW_BUFFERS);
  for (int i = 0; i < count; i++) {
    state->draw_buffers[i] = (GLenum)lepida_gl_integer(GL_DRAW_BUFFER0 + i);
    if (i > 0 && state->draw_buffers[i] != GL_NONE) {
      state->draw_buffer_count = i + 1;
    }
  }
  if (state->draw_buffer_count > 0) {
    glDrawBuffers(1, state->draw_buffers);
  }
}

// OpenGL 3.3 leaves an attribute's constant value undefined after it is drawn from an array, and
// LÖVE keeps its colour in one. A compatibility profile has no such value for attribute 0.
static void read_attributes(const LepidaGlState *state, GLfloat values[LEPIDA_GL_ATTRIBUTES][4]) {
  for (GLuint i = 1; has(state, DESKTOP) && i < LEPIDA_GL_ATTRIBUTES; i++) {
    glGetVertexAttribfv(i, GL_CURRENT_VERTEX_ATTRIB, values[i]);
  }
}

void lepida_gl_state_borrow(LepidaGlState *state, unsigned groups) {
  *state = (LepidaGlState){groups};
  borrowed = state;
  save(state);
  read_attributes(state, state->attributes);
  if (!has(state, DESKTOP) && state->draw_framebuffer != 0) {
    keep_first_draw_buffer(state);
  }
  // Only draw buffer 0 is unmasked, so that the host's other attachments are not written.
  apply(&(LepidaGlState){
      .groups = groups,
      .active_texture = GL_TEXTURE0,
      .saved_units = COMMON_UNITS,
      .capabilities = {GL_TRUE},
      .pixel_stores = {4},
      .depth_mask = GL_TRUE,
      .color_masks = {{GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE}},
      .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
      .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
      .depth_function = GL_LESS,
      .cull_face = GL_BACK,
      .front_face = GL_CCW,
      .polygon_mode = {GL_FILL, GL_FILL},
      .patch_vertices = 3,
      .clip_origin = GL_LOWER_LEFT,
      .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
      .depth_range = {0, 1},
      .clear_depth = 1,
  });
}

void lepida_gl_state_restore(const LepidaGlState *state) {
  borrowed = NULL;
  apply(state);
  if (state->draw_buffer_count > 0) {
    glDrawBuffers(state->draw_buffer_count, state->draw_buffers);
  }
  // Setting one that has not changed would turn an integer into a float.
  GLfloat attributes[LEPIDA_GL_ATTRIBUTES][4] = {0};
  read_attributes(state, attributes);
  for (GLuint i = 1; i < LEPIDA_GL_ATTRIBUTES; i++) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): an integer's bits may be a NaN's
    if (memcmp(attributes[i], state->attributes[i], sizeof *attributes) != 0) {
      glVertexAttrib4fv(i, state->attributes[i]);
    }
  }
}
