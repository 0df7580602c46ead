#include "gpu/host_context.h"

#include "base/memory.h"
#include "base/resource.h"
#include "gpu/gl_state.h"

#include <inttypes.h>
#include <stdio.h>

// A context's handle can be reused for another, so the context is recognised by two objects in it:
// a shader whose source is a unique marker, and a vertex array, which contexts cannot share.
// WebGL needs neither, since a runtime has only one host.
struct LepidaHostContext {
  char marker[32];
  GLuint shader;
  LepidaGpuMesh mesh;
  unsigned groups; // of state: see gl_state.h
  LepidaGlState saved;
  LepidaGpuFormat canvas_depth; // once it is known
};

static bool has_markers(const LepidaHostContext *host) {
  return !(host->groups & LEPIDA_GL_WEBGL);
}

LepidaHostContext *lepida_host_context_new(LepidaError *error) {
  if (!lepida_gpu_check_version(error)) {
    return NULL;
  }
  LepidaHostContext *host = lepida_allocate(1, sizeof *host, error);
  if (host) {
    host->groups = lepida_gl_state_groups();
  }
  if (host && has_markers(host)) {
    snprintf(host->marker, sizeof host->marker, "// lepida %" PRIu64, lepida_serial_next());
    host->shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(host->shader, 1, (const GLchar *[]){host->marker}, NULL);
    lepida_host_context_begin(host);
    lepida_gpu_mesh_link(&host->mesh, NULL, 0, 0);
    lepida_host_context_end(host);
  }
  return host;
}

void lepida_host_context_free(LepidaHostContext *host) {
  if (host && has_markers(host) && lepida_host_context_is_current(host)) {
    glDeleteShader(host->shader);
    lepida_gpu_mesh_delete(&host->mesh);
  }
  lepida_free(host);
}

bool lepida_host_context_is_current(const LepidaHostContext *host) {
  char source[sizeof host->marker] = "";
  if (has_markers(host) && glIsShader(host->shader) && glIsVertexArray(host->mesh.vertex_array)) {
    glGetShaderSource(host->shader, sizeof source, NULL, source);
  }
  return !has_markers(host) || strcmp(source, host->marker) == 0;
}

void lepida_host_context_begin(LepidaHostContext *host) {
  // GL keeps a flag for each kind of error, and a lost context reports one for ever.
  for (int kinds = 8; kinds > 0 && glGetError() != GL_NO_ERROR;) {
    kinds--;
  }
  lepida_gl_state_borrow(&host->saved, host->groups);
}

void lepida_host_context_end(const LepidaHostContext *host) {
  lepida_gl_state_restore(&host->saved);
}

// Returns 0 if nothing is attached there.
static GLint query_attachment(GLenum attachment, GLenum name) {
  GLint value = GL_NONE;
  if (attachment != GL_NONE) {
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
  }
  if (value != GL_NONE) {
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
  }
  return value;
}

static LepidaGpuFormat depth_format_of(bool is_window) {
  const GLenum depth = is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
  const GLint bits = query_attachment(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  const bool has_stencil =
      query_attachment(is_window ? GL_STENCIL : depth, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0;
  if (query_attachment(depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
    return has_stencil ? LEPIDA_GPU_DEPTH32F_STENCIL8 : LEPIDA_GPU_DEPTH32F;
  }
  return bits == 0     ? LEPIDA_GPU_NO_FORMAT
         : bits == 16  ? LEPIDA_GPU_DEPTH16
         : bits == 32  ? LEPIDA_GPU_DEPTH32
         : has_stencil ? LEPIDA_GPU_DEPTH24_STENCIL8
                       : LEPIDA_GPU_DEPTH24;
}

// A browser hides the stencil bits of a canvas that did not ask for them, but a blit needs the true
// format. So each is tried, starting with the one that Chromium has.
static bool find_canvas_depth(LepidaHostContext *host, LepidaError *error) {
  static const LepidaGpuFormat formats[] = {LEPIDA_GPU_DEPTH24_STENCIL8, LEPIDA_GPU_DEPTH24,
                                            LEPIDA_GPU_DEPTH16, LEPIDA_GPU_DEPTH32F_STENCIL8,
                                            LEPIDA_GPU_DEPTH32F};
  for (size_t i = 0; !host->canvas_depth && i < LEPIDA_COUNT(formats); i++) {
    LepidaGpuFramebuffer copy;
    if (!lepida_gpu_framebuffer_init(
            &copy, (LepidaGpuFramebufferDesc){1, 1, 1, .depth = formats[i]}, error)) {
      return false;
    }
    lepida_gpu_blit(&(LepidaGpuFramebuffer){.width = 1, .height = 1}, &copy, LEPIDA_GPU_DEPTH);
    host->canvas_depth = glGetError() == GL_NO_ERROR ? formats[i] : LEPIDA_GPU_NO_FORMAT;
    lepida_gpu_framebuffer_delete(&copy);
  }
  return true;
}

static GLint query_color(GLenum name) {
  const GLenum buffer = lepida_gl_integer(GL_DRAW_BUFFER0);
  const GLenum color = lepida_gl.is_es      ? buffer
                       : buffer == GL_BACK  ? GL_BACK_LEFT
                       : buffer == GL_FRONT ? GL_FRONT_LEFT
                                            : buffer;
  return query_attachment(color, name);
}

LepidaHostClipping lepida_host_clipping(const LepidaHostContext *host) {
  const GLint test = lepida_gl_integer(GL_DEPTH_FUNC);
  const bool has_control = host->groups & LEPIDA_GL_CLIP_CONTROL;
  LepidaHostClipping clipping = {
      .is_zero_to_one = has_control && lepida_gl_integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE,
      .is_top_down = has_control && lepida_gl_integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT,
      .keeps_greater = test == GL_GREATER || test == GL_GEQUAL,
  };
  glGetFloatv(GL_DEPTH_RANGE, clipping.depth_range);
  return clipping;
}

bool lepida_host_framebuffer(LepidaHostContext *host, LepidaHostFramebuffer *framebuffer,
                             LepidaError *error) {
  const LepidaGlState *state = &host->saved;
  const GLfloat *viewport = state->viewport;
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
  if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    return lepida_fail(error, "the host has no complete framebuffer bound for drawing");
  }
  if (viewport[2] < 1 || viewport[3] < 1) {
    return lepida_fail(error, "the host's viewport is empty");
  }
  const GLint samples = lepida_gl_integer(GL_SAMPLES);
  const bool is_float = query_color(GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
  const bool encodes =
      state->encodes_srgb && query_color(GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
  *framebuffer = (LepidaHostFramebuffer){
      .framebuffer = {state->draw_framebuffer, (int)viewport[0], (int)viewport[1], (int)viewport[2],
                      (int)viewport[3], state->scissors},
      .samples = LEPIDA_MAX(samples, 1),
      .depth = depth_format_of(state->draw_framebuffer == 0),
      .is_float = is_float,
      .is_linear = is_float || encodes,
      .encodes = encodes,
      .is_fixed = encodes && lepida_gl.is_es,
  };
  if (lepida_gl.is_webgl && state->draw_framebuffer == 0 && framebuffer->depth) {
    if (!find_canvas_depth(host, error)) {
      return false;
    }
    framebuffer->depth = host->canvas_depth ? host->canvas_depth : framebuffer->depth;
  }
  return true;
}
