#include "gpu/gl.h"

static const GLenum STAGES[] = {
    [LEPIDA_GPU_VERTEX] = GL_VERTEX_SHADER,
    [LEPIDA_GPU_TESS_CONTROL] = GL_TESS_CONTROL_SHADER,
    [LEPIDA_GPU_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER,
    [LEPIDA_GPU_FRAGMENT] = GL_FRAGMENT_SHADER,
    [LEPIDA_GPU_COMPUTE] = GL_COMPUTE_SHADER,
};

void lepida_gpu_glsl_header(bool has_storage_buffers, LepidaText *glsl) {
  if (lepida_gl.is_es) {
    static const char *const types[] = {"float", "int", "sampler2D", "sampler2DArray",
                                        "sampler2DArrayShadow"};
    lepida_text_print(glsl, "#version 300 es\n");
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
      lepida_text_print(glsl, "precision highp %s;\n", types[i]);
    }
  } else if (lepida_gl.version_number >= 41) {
    lepida_text_print(glsl, "#version %d core\n", has_storage_buffers ? 430 : 410);
  } else {
    lepida_text_print(
        glsl, "#version 330 core\n%s",
        lepida_gl.has_multisample_textures ? "#extension GL_ARB_sample_shading : enable\n" : "");
  }
  lepida_text_print(glsl,
                    "#define HAS_MULTISAMPLE_TEXTURES %d\n#define HAS_BUFFER_TEXTURES %d\n"
                    "#define HAS_BORDER_COLORS %d\n#define TEXEL_ROW %d\n",
                    lepida_gl.has_multisample_textures, lepida_gl.has_buffer_textures,
                    lepida_gl.has_border_colors, LEPIDA_GL_TEXEL_ROW);
}

LepidaGpuProgram lepida_gpu_program_new(const char *const sources[LEPIDA_GPU_STAGE_COUNT],
                                        const char *const captured[2], LepidaError *log) {
  const GLuint program = glCreateProgram();
  GLint ok = GL_TRUE;
  for (int stage = 0; ok && stage < LEPIDA_GPU_STAGE_COUNT; stage++) {
    if (sources[stage]) {
      const GLuint shader = glCreateShader(STAGES[stage]);
      glShaderSource(shader, 1, &sources[stage], NULL);
      glCompileShader(shader);
      glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
      glGetShaderInfoLog(shader, sizeof log->message, NULL, log->message);
      glAttachShader(program, shader);
      glDeleteShader(shader);
    }
  }
  if (ok) {
    const int count = (captured[0] != NULL) + (captured[1] != NULL);
    glTransformFeedbackVaryings(program, count, captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program, sizeof log->message, NULL, log->message);
    // Only the driver knows which samplers a stage really reads, and each words this differently.
    if (!ok && strstr(log->message, "samplers")) {
      lepida_error_set(log,
                       "a shader reads more than the %d textures that this driver allows, counting "
                       "those of effects, the material's maps, shadows and the sky",
                       lepida_gl_integer(GL_MAX_TEXTURE_IMAGE_UNITS));
    }
  }
  if (!ok) {
    glDeleteProgram(program);
  }
  return ok ? program : 0;
}

void lepida_gpu_program_delete(LepidaGpuProgram program) {
  glDeleteProgram(program);
}

void lepida_gpu_program_use(LepidaGpuProgram program) {
  glUseProgram(program);
}

int lepida_gpu_uniform_find(LepidaGpuProgram program, const char *name) {
  return glGetUniformLocation(program, name);
}

void lepida_gpu_set_floats(int location, int components, int count, const float *values) {
  const PFNGLUNIFORM1FVPROC setters[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
  setters[components - 1](location, count, values);
}

void lepida_gpu_set_ints(int location, int components, const int *values) {
  const PFNGLUNIFORM1IVPROC setters[] = {glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
  setters[components - 1](location, 1, values);
}

void lepida_gpu_set_matrices(int location, int columns, int rows, int count, const float *values) {
  const PFNGLUNIFORMMATRIX3FVPROC setters[2][2] = {{glUniformMatrix3fv, glUniformMatrix3x4fv},
                                                   {glUniformMatrix4x3fv, glUniformMatrix4fv}};
  setters[columns - 3][rows - 3](location, count, GL_FALSE, values);
}

void lepida_gpu_set_float(int location, float value) {
  glUniform1f(location, value);
}

void lepida_gpu_set_int(int location, int value) {
  glUniform1i(location, value);
}
