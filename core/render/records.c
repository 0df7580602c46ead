#include "render/records.h"

#include "base/kernel_math.h"
#include "particles/custom.h"
#include "particles/pose.h"
#include "render/cull_kernels.h"
#include "render/layout.h"

// All that is the same for each record of one figure.
typedef struct Writer {
  const LepidaFrame *frame;
  const LepidaFigure *figure;
  LepidaLayout layout;
  float shared[LEPIDA_MAX_RECORD]; // an object's whole record; a particle's starts as this
  int custom_slots[LEPIDA_MAX_EFFECTS][LEPIDA_MAX_EFFECT_CUSTOM]; // in the swarm, or -1
  LepidaViewer viewer;

  const LepidaDrawing *drawing; // these two are for whole swarms
  float *texels;
} Writer;

static void prepare_effect(Writer *writer, int slot) {
  const LepidaFigure *figure = writer->figure;
  const LepidaDefinition *definition = figure->stack.definitions[slot];
  const bool is_per_particle =
      figure->swarm && lepida_effect_uses_custom(figure->stack.effects[slot]);
  for (int i = 0; i < definition->custom_count; i++) {
    writer->custom_slots[slot][i] =
        is_per_particle ? lepida_custom_find(figure->swarm, definition->custom[i].name) : -1;
  }
  LepidaEffectInputs inputs;
  lepida_figure_inputs(figure, slot, &inputs);
  for (int i = 0; i < writer->layout.field_count; i++) {
    const LepidaRecordField *field = &writer->layout.fields[i];
    if (field->kind < LEPIDA_FIELD_CUSTOM || field->slot != slot) {
      continue;
    }
    const double *lanes = field->kind == LEPIDA_FIELD_CUSTOM ? inputs.custom[field->index]
                                                             : &inputs.clocks[field->index];
    for (int lane = 0; lane < field->width; lane++) {
      writer->shared[field->offset + lane] = (float)lanes[lane];
    }
  }
}

static void prepare(Writer *writer, const LepidaFrame *frame, const LepidaFigure *figure) {
  static const float unmoved[LEPIDA_RECORD_FIELDS] = {0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1};
  writer->frame = frame;
  writer->figure = figure;
  lepida_layout_plan(&figure->stack, &writer->layout);
  memset(writer->shared, 0, (size_t)writer->layout.texels * sizeof(vec4s));
  memcpy(writer->shared, unmoved, sizeof unmoved);
  for (int slot = 0; slot < figure->stack.count; slot++) {
    prepare_effect(writer, slot);
  }
  if (figure->swarm) {
    writer->viewer = lepida_swarm_viewer(figure->swarm, &frame->lens);
  }
}

static float particle_clock(const Writer *writer, const LepidaRecordField *field, size_t row) {
  const LepidaFigure *figure = writer->figure;
  const LepidaDefinition *definition = figure->stack.definitions[field->slot];
  const LepidaTerms *rate = &definition->clocks[field->index].rate;
  double clock = writer->shared[field->offset];
  for (const LepidaTerm *term = rate->terms; term < rate->terms + rate->count; term++) {
    const int slot =
        term->source == LEPIDA_TERM_CUSTOM ? writer->custom_slots[field->slot][term->index] : -1;
    if (slot >= 0) {
      const double neutral = definition->custom[term->index].neutral.lanes[0];
      clock += lepida_custom_integral(figure->swarm, slot, row, neutral, figure->time);
    }
  }
  return (float)lepida_wrap_angle(clock);
}

static void write_field(const Writer *writer, const LepidaRecordField *field,
                        const LepidaPoses *poses, size_t i, size_t row, float *record) {
  const LepidaFigure *figure = writer->figure;
  float lanes[4];
  const float *source = lanes;
  if (field->kind == LEPIDA_FIELD_CUSTOM) {
    const int slot = writer->custom_slots[field->slot][field->index];
    if (slot < 0 || !lepida_custom_read(figure->swarm, slot, row, lanes)) {
      source = &writer->shared[field->offset];
    }
  } else if (field->kind == LEPIDA_FIELD_CLOCK) {
    lanes[0] = particle_clock(writer, field, row);
  } else if (field->kind == LEPIDA_FIELD_AGE) {
    lanes[0] = (float)(figure->time - figure->swarm->columns.birth[row]);
  } else {
    const vec3s velocity = {{poses->velocity[0][i], poses->velocity[1][i], poses->velocity[2][i]}};
    memcpy(lanes, lepida_transform_vector(figure->transform, velocity).raw, sizeof velocity);
  }
  for (int lane = 0; lane < field->width; lane++) {
    record[field->offset + lane] = source[lane];
  }
}

static void write_particle(const Writer *writer, const LepidaPoses *poses, size_t i, size_t row,
                           float *record) {
  for (int lane = 0; lane < 4; lane++) {
    record[LEPIDA_RECORD_POSITION + lane] = lane < 3 ? poses->position[lane][i] : poses->size[i];
    record[LEPIDA_RECORD_ROTATION + lane] = poses->rotation[lane][i];
    record[LEPIDA_RECORD_COLOR + lane] = poses->color[lane][i];
  }
  for (int field = 0; field < writer->layout.field_count; field++) {
    write_field(writer, &writer->layout.fields[field], poses, i, row, record);
  }
}

static void pose_block(const Writer *writer, LepidaBlock block, LepidaPoses *poses) {
  const LepidaSimd simd = lepida_workers_simd(writer->frame->workers);
  lepida_swarm_locate(writer->figure->swarm, block, simd, poses);
  lepida_swarm_dress(writer->figure->swarm, block, &writer->viewer, simd, poses);
}

static void write_block(void *context, LepidaBlock block) {
  const Writer *writer = context;
  const int view_count = writer->frame->view_count;
  const size_t texels = (size_t)writer->layout.texels;
  LepidaCulledBlock *culled = lepida_frame_block(writer->frame, writer->drawing, block.index, 0);
  LepidaPoses poses;
  pose_block(writer, block, &poses);
  float record[LEPIDA_MAX_RECORD] = {0};
  for (size_t i = 0; i < block.count; i++) {
    bool is_written = false;
    for (int view = 0; view < view_count; view++) {
      const int rung = culled[view].rungs[i];
      if (rung == LEPIDA_CULLED) {
        continue;
      }
      if (!is_written) {
        write_particle(writer, &poses, i, block.first + i, record);
        is_written = true;
      }
      const size_t texel =
          writer->drawing->batches[view][rung].first_texel + culled[view].starts[rung]++ * texels;
      memcpy(writer->texels + 4 * texel, record, texels * sizeof(vec4s));
    }
  }
}

static void write_drawing(const LepidaFrame *frame, const LepidaDrawing *drawing, float *texels) {
  Writer writer;
  prepare(&writer, frame, &drawing->figure);
  if (drawing->figure.swarm) {
    writer.drawing = drawing;
    writer.texels = texels;
    lepida_workers_run(frame->workers, drawing->figure.swarm->columns.rows, write_block, &writer);
    return;
  }
  for (int view = 0; view < frame->view_count; view++) {
    for (int rung = 0; rung < drawing->ladder.count; rung++) {
      const LepidaBatch *batch = &drawing->batches[view][rung];
      memcpy(texels + 4 * batch->first_texel, writer.shared,
             batch->count * (size_t)writer.layout.texels * sizeof(vec4s));
    }
  }
}

static float *map_texels(LepidaRecords *records, size_t count, LepidaError *error) {
  GLint limit;
  glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &limit);
  if (count > (size_t)limit) {
    lepida_error_set(error, "the particles in view take %zu texels, and the GL driver allows %d",
                     count, limit);
    return NULL;
  }
  if (!records->buffer) {
    glGenBuffers(1, &records->buffer);
    glGenTextures(1, &records->texture);
  }
  glBindBuffer(GL_TEXTURE_BUFFER, records->buffer);
  if (count > records->capacity) {
    records->capacity = LEPIDA_MIN(count + count / 4, (size_t)limit);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(records->capacity * sizeof(vec4s)), NULL,
                 GL_STREAM_DRAW);
  }
  glActiveTexture(GL_TEXTURE0 + LEPIDA_UNIT_INSTANCES);
  glBindTexture(GL_TEXTURE_BUFFER, records->texture);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, records->buffer);
  float *texels = glMapBufferRange(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)(count * sizeof(vec4s)),
                                   GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
  if (!texels) {
    records->capacity = 0;
    lepida_error_set(error, "the GL driver has no room for the particles in view");
  }
  return texels;
}

bool lepida_records_upload(LepidaRecords *records, const LepidaFrame *frame, LepidaError *error) {
  float *texels = map_texels(records, LEPIDA_MAX(frame->texel_count, 1), error);
  if (!texels) {
    return false;
  }
  for (size_t i = 0; i < frame->drawing_count; i++) {
    write_drawing(frame, &frame->drawings[i], texels);
  }
  glUnmapBuffer(GL_TEXTURE_BUFFER);
  return true;
}

bool lepida_records_upload_one(LepidaRecords *records, const LepidaFrame *frame,
                               const LepidaFigure *figure, size_t row, LepidaError *error) {
  Writer writer;
  prepare(&writer, frame, figure);
  float *texels = map_texels(records, (size_t)writer.layout.texels, error);
  if (!texels) {
    return false;
  }
  if (figure->swarm) {
    LepidaPoses poses;
    pose_block(&writer, (LepidaBlock){.first = row, .count = 1}, &poses);
    write_particle(&writer, &poses, 0, row, texels);
  } else {
    memcpy(texels, writer.shared, (size_t)writer.layout.texels * sizeof(vec4s));
  }
  glUnmapBuffer(GL_TEXTURE_BUFFER);
  return true;
}
