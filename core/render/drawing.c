#include "render/drawing.h"

#include "render/gpu_texture.h"
#include "render/layout.h"

#include <string.h>

// The switches that the vertex stages read, and those that decide where the surface has holes.
static LepidaSwitches shape_switches(const LepidaDrawing *drawing, const LepidaLighting *lighting) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaRecord *material = figure->material;
  const bool deforms = lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_VERTEX);
  const bool at_rest =
      lepida_record_integer(material, LEPIDA_MATERIAL_NORMALS) == LEPIDA_NORMALS_REST;
  return (LepidaSwitches){
      .TESSELLATED =
          lepida_record_integer(figure->node, LEPIDA_OBJECT_DETAIL) == LEPIDA_DETAIL_TESSELLATE,
      .LINEAR_LIGHT = lighting->is_linear,
      .RECORD_TEXELS = (uint8_t)drawing->record_texels,
      .VERTEX_COLORS = figure->mesh->has_colors,
      .CURVED = deforms && drawing->mesh->is_curved,
      .DEFORMED_NORMALS = deforms && !at_rest,
      .LIT_AT_REST = deforms && at_rest,
      .TEXTURED = lepida_record_has(material, LEPIDA_MATERIAL_TEXTURE),
      .ADD_TINT = lepida_record_integer(material, LEPIDA_MATERIAL_TINT) == LEPIDA_TINT_ADD,
      .CUTOUT = lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF),
      .FLIP_BACKS =
          lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED) &&
          lepida_record_integer(material, LEPIDA_MATERIAL_BACK_NORMAL) == LEPIDA_BACK_NORMAL_FLIP,
      .FRAGMENT_HOOKS = lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_FRAGMENT),
  };
}

static LepidaSwitches with_lights(LepidaSwitches switches, const LepidaFigure *figure,
                                  const LepidaFrame *frame) {
  const LepidaLighting *lighting = &frame->lighting;
  const int shading = lepida_record_integer(figure->material, LEPIDA_MATERIAL_SHADING);
  if (frame->options.wireframe) {
    switches.TEXTURED = switches.CUTOUT = false; // they would hide edges
  }
  switches.LEVEL_COLORS = frame->options.level_colors;
  switches.SAMPLES = switches.CUTOUT ? (uint8_t)lighting->samples : 0;
  switches.UNLIT = shading == LEPIDA_SHADING_UNLIT;
  switches.PHONG = shading == LEPIDA_SHADING_PHONG;
  switches.OWN_AMBIENT =
      switches.PHONG && lepida_record_has(figure->material, LEPIDA_MATERIAL_AMBIENT_COLOR);
  if (!switches.UNLIT) {
    const bool receives = lepida_record_flag(figure->node, LEPIDA_OBJECT_RECEIVE_SHADOWS);
    switches.SUNS = (uint8_t)lighting->sun_count;
    switches.SHADOWS = receives ? (uint8_t)lighting->shadow_count : 0;
    switches.LAMPS = (uint8_t)lighting->lamp_count;
  }
  return switches;
}

// Makes the programs of one pass. A fragment hook may change the normal and needs a rasteriser, so
// small particles of its material are drawn like large ones.
static bool prepare_pass(LepidaDrawing *drawing, const LepidaFrame *frame, LepidaSwitches switches,
                         LepidaCache *cache, LepidaError *error) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaProgram **programs = drawing->programs[switches.SHADOW_PASS];
  const bool may_be_small =
      figure->swarm && !switches.FRAGMENT_HOOKS && !switches.CAPTURE &&
      lepida_record_integer(figure->node, LEPIDA_OBJECT_DETAIL) == LEPIDA_DETAIL_AUTO;
  const bool wanted[LEPIDA_WAY_COUNT] = {
      [LEPIDA_AS_TRIANGLES] = true,
      // Highlights do not survive being blended between a few vertices.
      [LEPIDA_AS_LIT_VERTICES] =
          may_be_small && !switches.SHADOW_PASS && !switches.UNLIT && !switches.PHONG,
      [LEPIDA_AS_SPLATS] = may_be_small && frame->can_splat,
  };
  for (int way = 0; way < LEPIDA_WAY_COUNT; way++) {
    switches.SMALL = way != LEPIDA_AS_TRIANGLES;
    if (way == LEPIDA_AS_SPLATS) {
      switches.SPLAT = true;
      switches.SAMPLES = switches.SHADOW_PASS ? 0 : (uint8_t)frame->lighting.samples;
      switches.BOTH_SIDES =
          switches.SHADOW_PASS || lepida_record_flag(figure->material, LEPIDA_MATERIAL_TWO_SIDED);
    }
    if (wanted[way] && !(programs[way] = lepida_program(cache, &figure->stack, &switches, error))) {
      return false;
    }
  }
  return true;
}

static bool prepare_programs(LepidaDrawing *drawing, const LepidaFrame *frame, bool capture,
                             LepidaCache *cache, LepidaError *error) {
  const LepidaFigure *figure = &drawing->figure;
  LepidaSwitches shape = shape_switches(drawing, &frame->lighting);
  shape.CAPTURE = capture;
  shape.TESSELLATED &= !capture;
  const LepidaSwitches color = capture ? shape : with_lights(shape, figure, frame);
  const bool casts = !capture && frame->lighting.shadow_count > 0 &&
                     lepida_record_flag(figure->node, LEPIDA_OBJECT_CAST_SHADOWS);
  shape.SHADOW_PASS = true;
  memset(drawing->programs, 0, sizeof drawing->programs);
  return prepare_pass(drawing, frame, color, cache, error) &&
         (!casts || prepare_pass(drawing, frame, shape, cache, error));
}

static LepidaTextureUse use_of_material_texture(const LepidaFigure *figure, bool is_linear) {
  const LepidaValue *cutoff = &figure->material->values[LEPIDA_MATERIAL_CUTOFF];
  const int wrap = lepida_record_integer(figure->material, LEPIDA_MATERIAL_TEXTURE_WRAP);
  const bool leaves_picture =
      glms_vec2_min(figure->mesh->uv_min) < -1e-4F || glms_vec2_max(figure->mesh->uv_max) > 1.0001F;
  return (LepidaTextureUse){
      .cutoff = cutoff->resource ? 0.5F : (float)cutoff->lanes[0],
      .decodes = is_linear,
      .repeats =
          wrap == LEPIDA_TEXTURE_WRAP_AUTO ? leaves_picture : wrap == LEPIDA_TEXTURE_WRAP_REPEAT,
  };
}

static bool prepare_material_texture(LepidaDrawing *drawing, const LepidaTexture *texture,
                                     bool is_linear, LepidaCache *cache, LepidaError *error) {
  LepidaTextureUse use = use_of_material_texture(&drawing->figure, is_linear);
  drawing->textures[LEPIDA_UNIT_MATERIAL] = lepida_gpu_texture(cache, texture, use, error);
  use.is_prefiltered = true;
  return drawing->textures[LEPIDA_UNIT_MATERIAL] &&
         (!drawing->programs[LEPIDA_COLOR_PASS][LEPIDA_AS_SPLATS] ||
          (drawing->splat_texture = lepida_gpu_texture(cache, texture, use, error)));
}

static bool prepare_textures(LepidaDrawing *drawing, bool is_linear, LepidaCache *cache,
                             LepidaError *error) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaTexture *texture = lepida_record_resource(figure->material, LEPIDA_MATERIAL_TEXTURE);
  memset(drawing->textures, 0, sizeof drawing->textures);
  drawing->splat_texture = 0;
  if (texture && !prepare_material_texture(drawing, texture, is_linear, cache, error)) {
    return false;
  }
  const LepidaTextureUse use = {.decodes = is_linear, .repeats = true};
  int unit = LEPIDA_UNIT_EFFECTS;
  for (int slot = 0; slot < figure->stack.count; slot++) {
    const LepidaDefinition *definition = figure->stack.definitions[slot];
    for (int i = 0; i < definition->schema.count; i++) {
      if (definition->uniforms[i].kind != LEPIDA_KIND_RESOURCE) {
        continue;
      }
      if (unit == LEPIDA_UNIT_COUNT) {
        return lepida_fail(error, "a material's effects have at most %d textures among them",
                           LEPIDA_UNIT_COUNT - LEPIDA_UNIT_EFFECTS);
      }
      texture = lepida_record_resource(figure->stack.effects[slot], i);
      if (!(drawing->textures[unit++] = lepida_gpu_texture(cache, texture, use, error))) {
        return false;
      }
    }
  }
  return true;
}

bool lepida_drawing_prepare(LepidaDrawing *drawing, const LepidaFrame *frame, bool capture,
                            LepidaCache *cache, LepidaError *error) {
  const LepidaCreases creases = lepida_stack_creases(&drawing->figure.stack);
  LepidaLayout layout;
  lepida_layout_plan(&drawing->figure.stack, &layout);
  drawing->record_texels = layout.texels;
  const bool with_levels =
      lepida_record_integer(drawing->figure.node, LEPIDA_OBJECT_DETAIL) == LEPIDA_DETAIL_AUTO;
  drawing->mesh = lepida_gpu_mesh(cache, drawing->figure.mesh, &creases, with_levels, error);
  return drawing->mesh && prepare_programs(drawing, frame, capture, cache, error) &&
         prepare_textures(drawing, frame->lighting.is_linear, cache, error);
}

static void bind_uniform(const LepidaRecord *effect, int index, GLint location, double time,
                         const LepidaLighting *lighting, int *unit) {
  const LepidaProperty *uniform = &lepida_record_schema(effect)->properties[index];
  if (uniform->kind == LEPIDA_KIND_RESOURCE) {
    glUniform1i(location, (*unit)++);
  } else if (uniform->kind == LEPIDA_KIND_BOOLEAN || uniform->kind == LEPIDA_KIND_ENUM) {
    glUniform1i(location, lepida_record_integer(effect, index));
  } else if (uniform->kind == LEPIDA_KIND_COLOR) {
    glUniform4fv(location, 1, lepida_lighting_color(lighting, effect, index, time).raw);
  } else {
    const PFNGLUNIFORM1FVPROC by_width[] = {glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
    const int width = uniform->kind == LEPIDA_KIND_VECTOR ? uniform->width : 1;
    by_width[width - 1](location, 1, lepida_record_vec4(effect, index, time).raw);
  }
}

static void bind_effects(const LepidaFigure *figure, const LepidaProgram *program,
                         const LepidaLighting *lighting) {
  int unit = LEPIDA_UNIT_EFFECTS;
  for (int slot = 0; slot < figure->stack.count; slot++) {
    const LepidaRecord *effect = figure->stack.effects[slot];
    const LepidaDefinition *definition = figure->stack.definitions[slot];
    for (int i = 0; i < definition->schema.count; i++) {
      bind_uniform(effect, i, program->effects[slot].uniforms[i], figure->time, lighting, &unit);
    }
    LepidaEffectInputs inputs;
    lepida_figure_inputs(figure, slot, &inputs);
    for (int i = 0; i < definition->clock_count; i++) {
      glUniform1f(program->effects[slot].clocks[i], (float)inputs.clocks[i]);
    }
  }
}

static void bind_material(const LepidaRecord *material, double time, const LepidaProgram *program,
                          const LepidaLighting *lighting) {
  glUniform4fv(program->material_color, 1,
               lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_COLOR, time).raw);
  glUniform3fv(program->material_ambient, 1,
               lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_AMBIENT_COLOR, time).raw);
  glUniform3fv(program->material_specular, 1,
               lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_SPECULAR_COLOR, time).raw);
  glUniform1f(program->shininess,
              (float)lepida_record_number(material, LEPIDA_MATERIAL_SHININESS, time));
  glUniform1f(program->cutoff, (float)lepida_record_number(material, LEPIDA_MATERIAL_CUTOFF, time));
}

// A longer step misses how the surface curves, and a shorter one drowns in the rounding of the
// coordinates. The best is near the geometric mean of the mesh's size and that rounding.
static float neighbour_distance(const LepidaMesh *mesh) {
  return fmaxf(3e-4F * sqrtf(lepida_box_radius(mesh->bounds) * mesh->radius), 1e-20F);
}

void lepida_drawing_bind(const LepidaDrawing *drawing, const LepidaProgram *program,
                         const LepidaLighting *lighting, const LepidaView *view) {
  const LepidaFigure *figure = &drawing->figure;
  glUseProgram(program->name);
  glUniformMatrix4fv(program->view_projection, 1, GL_FALSE, view->view_projection.raw[0]);
  glUniformMatrix4fv(program->node_transform, 1, GL_FALSE, figure->transform.raw[0]);
  glUniformMatrix3fv(program->node_normal_transform, 1, GL_FALSE,
                     lepida_transform_for_normals(figure->transform).raw[0]);
  glUniform1f(program->neighbour_distance, neighbour_distance(figure->mesh));
  glUniform1f(program->edge_length,
              (float)lepida_record_number(figure->node, LEPIDA_OBJECT_EDGE_LENGTH, figure->time));
  bind_material(figure->material, figure->time, program, lighting);
  bind_effects(figure, program, lighting);
  for (int unit = 0; unit < LEPIDA_UNIT_COUNT; unit++) {
    if (drawing->textures[unit]) {
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(GL_TEXTURE_2D, drawing->textures[unit]);
    }
  }
}
