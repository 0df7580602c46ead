// Stands in for the strictest OpenGL ES 3.0, by wrapping the real EGL: it ends the process at a
// call that Mesa accepts and WebGL 2 does not. It is loaded like the others, or by LD_PRELOAD.
// - STAND_IN_LACKS lists extensions to hide.
#pragma GCC visibility push(default)
#include <EGL/egl.h>
#pragma GCC visibility pop
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef void (*Function)(void);

static Function real_function(const char *name) {
  static __typeof__(eglGetProcAddress) *find;
  find =
      find ? find : (__typeof__(find))dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress");
  return find(name);
}

#define REAL(name) ((__typeof__(name) *)real_function(#name))

// Mesa's function pointers serve desktop contexts too, to which no rule applies.
static bool is_es(void) {
  return strstr((const char *)REAL(glGetString)(GL_VERSION), "OpenGL ES") != NULL;
}

static void require(bool holds, const char *rule, const char *subject) {
  if (!holds && is_es()) {
    fprintf(stderr, "WebGL 2 requires that %s: %s\n", rule, subject);
    abort();
  }
}

static GLint integer(GLenum name) {
  GLint value = 0;
  REAL(glGetIntegerv)(name, &value);
  return value;
}

static bool lacks(const char *extension) {
  const char *list = getenv("STAND_IN_LACKS");
  return list && strstr(list, extension);
}

static const GLubyte *get_string_i(GLenum name, GLuint index) {
  const GLubyte *text = REAL(glGetStringi)(name, index);
  return text && lacks((const char *)text) ? (const GLubyte *)"GL_hidden" : text;
}

static void get_integer(GLenum name, GLint *value) {
  REAL(glGetIntegerv)(name, value);
  *value = name == GL_MAX_FRAGMENT_INPUT_COMPONENTS && is_es() ? 60 : *value;
}

static GLint attachment(GLenum point, GLenum name) {
  GLint value = GL_NONE;
  if (integer(GL_DRAW_FRAMEBUFFER_BINDING)) {
    REAL(glGetFramebufferAttachmentParameteriv)
    (GL_DRAW_FRAMEBUFFER, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
  }
  if (value != GL_TEXTURE) {
    return 0;
  }
  REAL(glGetFramebufferAttachmentParameteriv)(GL_DRAW_FRAMEBUFFER, point, name, &value);
  return value;
}

static void check_sampler(GLuint program, const char *name, GLenum type) {
  const bool is_array = type != GL_SAMPLER_2D;
  const GLenum target = is_array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
  GLint unit;
  REAL(glGetUniformiv)(program, REAL(glGetUniformLocation)(program, name), &unit);
  REAL(glActiveTexture)(GL_TEXTURE0 + (GLenum)unit);
  const GLint texture = integer(is_array ? GL_TEXTURE_BINDING_2D_ARRAY : GL_TEXTURE_BINDING_2D);
  require(texture != 0, "a sampler has a texture", name);
  require(texture != attachment(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) &&
              texture != attachment(GL_DEPTH_ATTACHMENT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME),
          "a texture is not read while it is drawn into", name);
  GLint mode;
  REAL(glGetTexParameteriv)(target, GL_TEXTURE_COMPARE_MODE, &mode);
  require((mode != GL_NONE) == (type == GL_SAMPLER_2D_ARRAY_SHADOW),
          "only a shadow sampler compares", name);
}

static void check_draw(void) {
  if (!is_es()) {
    return;
  }
  const GLuint program = (GLuint)integer(GL_CURRENT_PROGRAM);
  const GLint active_unit = integer(GL_ACTIVE_TEXTURE);
  GLint count = 0;
  REAL(glGetProgramiv)(program, GL_ACTIVE_UNIFORMS, &count);
  for (GLint i = 0; i < count; i++) {
    char name[128];
    GLint size;
    GLenum type;
    REAL(glGetActiveUniform)(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
    if (type == GL_SAMPLER_2D || type == GL_SAMPLER_2D_ARRAY ||
        type == GL_SAMPLER_2D_ARRAY_SHADOW) {
      check_sampler(program, name, type);
    }
  }
  REAL(glActiveTexture)((GLenum)active_unit);
  const GLint bits = attachment(GL_COLOR_ATTACHMENT0, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
  require(bits <= 8 || !lacks("GL_EXT_color_buffer_float"), "an extension is there",
          "to draw floats");
  require(bits < 32 || !REAL(glIsEnabled)(GL_BLEND) || !lacks("GL_EXT_float_blend"),
          "an extension is there", "to blend floats");
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
  check_draw();
  REAL(glDrawArraysInstanced)(mode, first, count, instances);
}

static void draw_elements(GLenum mode, GLsizei count, GLenum type, const void *at,
                          GLsizei instances) {
  check_draw();
  REAL(glDrawElementsInstanced)(mode, count, type, at, instances);
}

// The texture that is bound has just been given this format, and has no filter yet.
static _Thread_local GLint last_format;

static void image_2d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                     GLint border, GLenum layout, GLenum type, const void *pixels) {
  last_format = format;
  REAL(glTexImage2D)(target, level, format, width, height, border, layout, type, pixels);
}

static void image_3d(GLenum target, GLint level, GLint format, GLsizei width, GLsizei height,
                     GLsizei depth, GLint border, GLenum layout, GLenum type, const void *pixels) {
  last_format = format;
  REAL(glTexImage3D)(target, level, format, width, height, depth, border, layout, type, pixels);
}

static void set_parameter(GLenum target, GLenum name, GLint value) {
  if (name == GL_TEXTURE_WRAP_S || name == GL_TEXTURE_WRAP_T) {
    require(value == GL_CLAMP_TO_EDGE || value == GL_REPEAT || value == GL_MIRRORED_REPEAT,
            "a texture has no border", "glTexParameteri");
  }
  if (name == GL_TEXTURE_MAG_FILTER) {
    require(value == GL_NEAREST || (last_format != GL_RGBA32F && last_format != GL_R32F),
            "32-bit floats are not filtered", "glTexParameteri");
    last_format = 0;
  }
  REAL(glTexParameteri)(target, name, value);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum layout, GLenum type,
                        void *pixels) {
  require(layout == GL_RGBA && type == GL_UNSIGNED_BYTE, "bytes of colour are read",
          "glReadPixels");
  REAL(glReadPixels)(x, y, width, height, layout, type, pixels);
}

// WebGL's getBufferSubData takes the place of this one use.
static void *map_buffer(GLenum target, GLintptr start, GLsizeiptr size, GLbitfield access) {
  require(access == GL_MAP_READ_BIT, "a buffer is not mapped", "glMapBufferRange");
  return REAL(glMapBufferRange)(target, start, size, access);
}

// It sees only a buffer that is still bound as the other kind.
static void bind_buffer(GLenum target, GLuint buffer) {
  const GLenum other =
      target == GL_ELEMENT_ARRAY_BUFFER ? GL_ARRAY_BUFFER_BINDING : GL_ELEMENT_ARRAY_BUFFER_BINDING;
  require(buffer == 0 || buffer != (GLuint)integer(other), "indices are bound only as indices",
          "glBindBuffer");
  REAL(glBindBuffer)(target, buffer);
}

Function eglGetProcAddress(const char *procname) {
  static const struct {
    const char *name;
    Function function;
  } wrappers[] = {
      {"glGetStringi", (Function)get_string_i},
      {"glGetIntegerv", (Function)get_integer},
      {"glDrawArraysInstanced", (Function)draw_arrays},
      {"glDrawElementsInstanced", (Function)draw_elements},
      {"glTexImage2D", (Function)image_2d},
      {"glTexImage3D", (Function)image_3d},
      {"glTexParameteri", (Function)set_parameter},
      {"glReadPixels", (Function)read_pixels},
      {"glMapBufferRange", (Function)map_buffer},
      {"glBindBuffer", (Function)bind_buffer},
  };
  for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++) {
    if (strcmp(procname, wrappers[i].name) == 0) {
      return wrappers[i].function;
    }
  }
  return real_function(procname);
}
