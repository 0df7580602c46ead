#include "gpu/gl_state.h"

#include "base/memory.h"

// These come last, and only a compatibility profile has them.
enum { ALPHA_TEST = 0x0BC0, POLYGON_STIPPLE = 0x0B42, LEGACY_CAPABILITIES = 2 };

// clang-format off
static const GLenum CAPABILITIES[LEPIDA_GL_CAPABILITIES] = {
    GL_MULTISAMPLE, // the only one that a renderer expects to find enabled
    GL_DEPTH_TEST, GL_STENCIL_TEST, GL_CULL_FACE, GL_DEPTH_CLAMP, GL_DITHER, GL_COLOR_LOGIC_OP,
    GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_SMOOTH, GL_PRIMITIVE_RESTART,
    GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE,
    GL_SAMPLE_MASK, GL_SAMPLE_SHADING,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1, GL_CLIP_DISTANCE2, GL_CLIP_DISTANCE3,
    GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5, GL_CLIP_DISTANCE6, GL_CLIP_DISTANCE7,
    ALPHA_TEST, POLYGON_STIPPLE,
};
// clang-format on

static const GLenum PIXEL_STORES[LEPIDA_GL_PIXEL_STORES] = {
    GL_UNPACK_ALIGNMENT, // the only one that does not start as 0
    GL_UNPACK_SWAP_BYTES, GL_UNPACK_ROW_LENGTH,  GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES,     GL_PACK_ROW_LENGTH,
    GL_PACK_SKIP_PIXELS,  GL_PACK_SKIP_ROWS,
};

static const struct BufferTarget {
  GLenum target, binding;
  GLenum start, size; // 0 unless it is an indexed target
} BUFFERS[LEPIDA_GL_BUFFER_TARGETS] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
     GL_TRANSFORM_FEEDBACK_BUFFER_START, GL_TRANSFORM_FEEDBACK_BUFFER_SIZE},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
     GL_SHADER_STORAGE_BUFFER_SIZE},
};

static const struct {
  GLenum target, binding;
} TEXTURES[LEPIDA_GL_TEXTURE_TARGETS] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
};

enum { COMMON_UNITS = (1 << LEPIDA_GL_COMMON_UNITS) - 1 };

// What has been saved of the host whose context this thread is using, or NULL.
static _Thread_local LepidaGlState *borrowed;

// The last target needs GL 4.3.
static int buffer_target_count(void) {
  return LEPIDA_GL_BUFFER_TARGETS - (lepida_gl_version() < 43);
}

static void save_unit(LepidaGlState *state, int unit) {
  glActiveTexture(GL_TEXTURE0 + unit);
  glGetIntegerv(GL_SAMPLER_BINDING, &state->units[unit].sampler);
  for (int i = 0; i < LEPIDA_GL_TEXTURE_TARGETS; i++) {
    glGetIntegerv(TEXTURES[i].binding, &state->units[unit].textures[i]);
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
  for (int i = 0, count = buffer_target_count(); i < count; i++) {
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
  for (int i = 0, count = buffer_target_count(); i < count; i++) {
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
      glBindTexture(TEXTURES[i].target, state->units[unit].textures[i]);
    }
  }
  glActiveTexture(state->active_texture);
}

static int capability_count(const LepidaGlState *state) {
  return LEPIDA_GL_CAPABILITIES - (state->is_compatibility ? 0 : LEGACY_CAPABILITIES);
}

void lepida_gl_state_save(LepidaGlState *state) {
  *state = (LepidaGlState){0};
  borrowed = state;
  save_bindings(state);
  state->is_compatibility =
      lepida_gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
  for (int i = 0; i < capability_count(state); i++) {
    state->capabilities[i] = glIsEnabled(CAPABILITIES[i]);
  }
  for (int i = 0; i < LEPIDA_GL_PIXEL_STORES; i++) {
    glGetIntegerv(PIXEL_STORES[i], &state->pixel_stores[i]);
  }
  for (int i = 0; i < LEPIDA_GL_DRAW_BUFFERS; i++) {
    glGetBooleani_v(GL_COLOR_WRITEMASK, i, state->color_masks[i]);
  }
  state->scissors = glIsEnabledi(GL_SCISSOR_TEST, 0);
  state->blends = glIsEnabledi(GL_BLEND, 0);
  state->encodes_srgb = glIsEnabled(GL_FRAMEBUFFER_SRGB);
  glGetIntegerv(GL_BLEND_SRC_RGB, &state->blend_factors[0]);
  glGetIntegerv(GL_BLEND_DST_RGB, &state->blend_factors[1]);
  glGetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend_factors[2]);
  glGetIntegerv(GL_BLEND_DST_ALPHA, &state->blend_factors[3]);
  glGetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equations[0]);
  glGetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]);
  glGetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
  glGetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
  glGetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
  glGetIntegerv(GL_FRONT_FACE, &state->front_face);
  glGetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
  glGetIntegerv(GL_PATCH_VERTICES, &state->patch_vertices);
  glGetIntegeri_v(GL_SAMPLE_MASK_VALUE, 0, &state->sample_mask);
  glGetFloatv(GL_VIEWPORT, state->viewport);
  glGetFloatv(GL_COLOR_CLEAR_VALUE, state->clear_color);
  glGetDoublev(GL_DEPTH_RANGE, state->depth_range);
  glGetDoublev(GL_DEPTH_CLEAR_VALUE, &state->clear_depth);
}

void lepida_gl_state_restore(const LepidaGlState *state) {
  borrowed = state == borrowed ? NULL : borrowed;
  restore_bindings(state);
  for (int i = 0; i < capability_count(state); i++) {
    lepida_gl_enable(CAPABILITIES[i], state->capabilities[i]);
  }
  for (int i = 0; i < LEPIDA_GL_PIXEL_STORES; i++) {
    glPixelStorei(PIXEL_STORES[i], state->pixel_stores[i]);
  }
  for (int i = 0; i < LEPIDA_GL_DRAW_BUFFERS; i++) {
    const GLboolean *mask = state->color_masks[i];
    glColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
  }
  lepida_gl_enable_first(GL_SCISSOR_TEST, state->scissors);
  lepida_gl_enable_first(GL_BLEND, state->blends);
  lepida_gl_enable(GL_FRAMEBUFFER_SRGB, state->encodes_srgb);
  const GLint *factors = state->blend_factors;
  glBlendFuncSeparatei(0, factors[0], factors[1], factors[2], factors[3]);
  glBlendEquationSeparatei(0, state->blend_equations[0], state->blend_equations[1]);
  glDepthMask(state->depth_mask);
  glDepthFunc(state->depth_function);
  glCullFace(state->cull_face);
  glFrontFace(state->front_face);
  glPolygonMode(GL_FRONT_AND_BACK, state->polygon_mode[0]);
  if (state->is_compatibility) {
    glPolygonMode(GL_BACK, state->polygon_mode[1]);
  }
  glPatchParameteri(GL_PATCH_VERTICES, state->patch_vertices);
  glSampleMaski(0, state->sample_mask);
  glViewportIndexedfv(0, state->viewport);
  const GLfloat *color = state->clear_color;
  glClearColor(color[0], color[1], color[2], color[3]);
  glDepthRangeIndexed(0, state->depth_range[0], state->depth_range[1]);
  glClearDepth(state->clear_depth);
}

void lepida_gl_state_reset(bool is_compatibility) {
  // Only draw buffer 0 is unmasked, so that the host's other attachments are not written.
  const LepidaGlState defaults = {
      .is_compatibility = is_compatibility,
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
      .depth_range = {0, 1},
      .clear_depth = 1,
  };
  lepida_gl_state_restore(&defaults);
}
