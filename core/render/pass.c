#include "render/pass.h"

#include "render/drawing.h"

static void set_capability(GLenum capability, bool enabled) {
  (enabled ? glEnable : glDisable)(capability);
}

// Whole sets of the level's copies go in one call, and the remainder in another.
static void draw_batch(const LepidaDrawing *drawing, const LepidaProgram *program,
                       const LepidaGpuLevel *level, LepidaBatch batch, LepidaStats *stats) {
  const bool is_tessellated =
      lepida_record_integer(drawing->figure.node, LEPIDA_OBJECT_DETAIL) == LEPIDA_DETAIL_TESSELLATE;
  glBindVertexArray(level->vertex_array);
  while (batch.count > 0) {
    const size_t copies = batch.count < (size_t)level->copies ? batch.count : (size_t)level->copies;
    const size_t sets = batch.count / copies;
    glUniform1i(program->first_record, (GLint)batch.first_texel);
    glUniform1i(program->copies, (GLint)copies);
    glDrawElementsInstanced(is_tessellated ? GL_PATCHES : GL_TRIANGLES,
                            level->index_count * (GLsizei)copies, GL_UNSIGNED_INT, NULL,
                            (GLsizei)sets);
    stats->draw_calls++;
    batch.first_texel += sets * copies * (size_t)drawing->record_texels;
    batch.count -= sets * copies;
  }
}

static void draw(const LepidaFrame *frame, const LepidaDrawing *drawing, int view,
                 LepidaStats *stats) {
  const LepidaFigure *figure = &drawing->figure;
  const bool is_color = view == 0;
  const LepidaProgram *program = is_color ? drawing->color_program : drawing->shadow_program;
  lepida_drawing_bind(drawing, program, &frame->lighting, &frame->views[view]);
  // A one-sided surface blocks the sun from behind too.
  set_capability(GL_CULL_FACE,
                 is_color && !lepida_record_flag(figure->material, LEPIDA_MATERIAL_TWO_SIDED));
  glFrontFace(lepida_transform_mirrors(figure->transform) ? GL_CW : GL_CCW);
  // The map's depth was fitted to a guess, if an effect does not say how far it reaches.
  set_capability(GL_DEPTH_CLAMP, !is_color && !figure->is_bounded);
  // Testing each sample against the cutoff smooths a cutout's edge like any other.
  set_capability(GL_SAMPLE_SHADING,
                 is_color && lepida_record_has(figure->material, LEPIDA_MATERIAL_CUTOFF));
  glMinSampleShading(1);
  // Finer levels are nearer, and hide more of what is drawn after them.
  for (int level = drawing->mesh->plan.count; level-- > 0;) {
    if (drawing->batches[view][level].count > 0) {
      draw_batch(drawing, program, &drawing->mesh->levels[level], drawing->batches[view][level],
                 stats);
    }
  }
}

void lepida_pass_draw(const LepidaFrame *frame, int view, LepidaStats *stats) {
  for (size_t i = 0; i < frame->drawing_count; i++) {
    const LepidaDrawing *drawing = &frame->drawings[i];
    size_t count = 0;
    for (int level = 0; level < drawing->mesh->plan.count; level++) {
      count += drawing->batches[view][level].count;
    }
    if (count > 0) {
      draw(frame, drawing, view, stats);
    }
    if (view == 0) {
      stats->drawn += count;
      stats->culled +=
          (drawing->figure.swarm ? lepida_swarm_count(drawing->figure.swarm) : 1) - count;
    }
  }
}

void lepida_pass_capture(const LepidaFrame *frame, const LepidaDrawing *drawing,
                         vec3s (*vertices)[2]) {
  const size_t count = drawing->figure.mesh->vertex_count;
  const GLsizeiptr size = (GLsizeiptr)(count * sizeof *vertices);
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
  glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, NULL, GL_STREAM_READ);
  lepida_drawing_bind(drawing, drawing->color_program, &frame->lighting, &frame->views[0]);
  glUniform1i(drawing->color_program->first_record, 0);
  glBindVertexArray(drawing->mesh->levels[drawing->mesh->plan.given].vertex_array);
  glEnable(GL_RASTERIZER_DISCARD);
  glBeginTransformFeedback(GL_POINTS);
  glDrawArrays(GL_POINTS, 0, (GLsizei)count);
  glEndTransformFeedback();
  glDisable(GL_RASTERIZER_DISCARD);
  glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, vertices);
  glDeleteBuffers(1, &buffer);
}
