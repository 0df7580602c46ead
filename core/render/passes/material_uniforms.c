// Sets the uniforms and textures of a draw item's programs.
#include "assets/mesh/tangents.h"
#include "particles/appearance/flipbook.h"
#include "particles/appearance/trail.h"
#include "render/passes/pass.h"
#include "render/plan/material_values.h"

static void set_number(int location, const LepidaRecord *record, int index, double time) {
  lepida_gpu_set_float(location, (float)lepida_record_number(record, index, time));
}

static void bind_effects(const LepidaRenderable *renderable, const LepidaProgram *program,
                         const LepidaLighting *lighting) {
  const double time = renderable->time;
  int unit = LEPIDA_UNIT_EFFECTS;
  for (int slot = 0; slot < renderable->stack.count; slot++) {
    const LepidaRecord *effect = renderable->stack.effects[slot];
    const LepidaDefinition *definition = renderable->stack.definitions[slot];
    for (int i = 0; i < definition->schema.count; i++) {
      const LepidaProperty *uniform = &definition->uniforms[i];
      const int location = program->effects[slot].uniforms[i];
      if (uniform->kind == LEPIDA_KIND_RESOURCE) {
        lepida_gpu_set_int(location, unit++);
      } else if (uniform->kind == LEPIDA_KIND_BOOLEAN || uniform->kind == LEPIDA_KIND_ENUM) {
        lepida_gpu_set_int(location, lepida_record_integer(effect, i));
      } else if (uniform->kind == LEPIDA_KIND_COLOR) {
        lepida_gpu_set_floats(location, 4, 1, lepida_lighting_color(lighting, effect, i, time).raw);
      } else {
        const int width = uniform->kind == LEPIDA_KIND_VECTOR ? uniform->width : 1;
        lepida_gpu_set_floats(location, width, 1, lepida_record_vec4(effect, i, time).raw);
      }
    }
    LepidaEffectInputs inputs;
    lepida_renderable_inputs(renderable, slot, &inputs);
    for (int i = 0; i < definition->clock_count; i++) {
      lepida_gpu_set_float(program->effects[slot].clocks[i], (float)inputs.clocks[i]);
    }
  }
}

static void bind_surface(const LepidaMaterialUniforms *values, const LepidaProgram *program) {
  lepida_gpu_set_floats(program->material_color, 4, 1, values->color.raw);
  lepida_gpu_set_floats(program->material_ambient, 3, 1, values->ambient.raw);
  lepida_gpu_set_floats(program->material_specular, 3, 1, values->specular.raw);
  lepida_gpu_set_floats(program->material_emissive, 3, 1, values->emissive.raw);
  lepida_gpu_set_floats(program->material_factors, 4, 2, (const float *)values->factors);
  lepida_gpu_set_floats(program->film_ior_and_thickness, 2, 1, values->film_ior_and_thickness);
  lepida_gpu_set_float(program->soft_edge, values->soft_edge);
  lepida_gpu_set_float(program->shininess, values->shininess);
  lepida_gpu_set_float(program->translucency, values->translucency);
  lepida_gpu_set_float(program->cutoff, values->cutoff);
  lepida_gpu_set_float(program->normal_scale, values->normal_scale);
  lepida_gpu_set_float(program->mesh_radius, values->mesh_radius);
}

static void bind_trail(const LepidaRenderable *renderable, const LepidaProgram *program,
                       const LepidaLighting *lighting) {
  enum { SAMPLES = LEPIDA_TRAIL_CURVE_SAMPLES };
  const LepidaRecord *trail = lepida_record_resource(renderable->node, LEPIDA_SWARM_TRAIL);
  const float scale = lepida_transform_max_scale(renderable->transform);
  float widths[SAMPLES];
  vec4s colors[SAMPLES];
  for (int i = 0; i < SAMPLES; i++) {
    const double along = (double)i / (SAMPLES - 1);
    widths[i] = scale * (float)lepida_record_number(trail, LEPIDA_TRAIL_WIDTH, along);
    colors[i] = lepida_lighting_color(lighting, trail, LEPIDA_TRAIL_COLOR, along);
  }
  lepida_gpu_set_floats(program->trail_widths, 1, SAMPLES, widths);
  lepida_gpu_set_floats(program->trail_colors, 4, SAMPLES, colors->raw);
}

void lepida_bind_material(const LepidaFrame *frame, int view, const LepidaDrawItem *item,
                          const LepidaItemResources *resources, const LepidaProgram *program) {
  const LepidaRenderable *renderable = &item->renderable;
  const mat4s *view_projection = &frame->views[view].view_projection;
  const mat3s normal_matrix = lepida_normal_matrix(renderable->transform);
  lepida_gpu_program_use(program->gpu);
  lepida_gpu_set_matrices(program->view_projection, 4, 4, 1, view_projection->raw[0]);
  lepida_gpu_set_matrices(program->node_transform, 4, 4, 1, renderable->transform.raw[0]);
  lepida_gpu_set_matrices(program->node_normal_transform, 3, 3, 1, normal_matrix.raw[0]);
  lepida_gpu_set_float(program->normal_epsilon, lepida_mesh_normal_epsilon(renderable->mesh));
  lepida_gpu_set_floats(program->wing_axes, 4, 3, (const float *)&renderable->mesh->wing_axes);
  set_number(program->edge_length, renderable->node, LEPIDA_OBJECT_EDGE_LENGTH, renderable->time);
  const LepidaMaterialUniforms values = lepida_material_uniforms(renderable, &frame->lighting);
  bind_surface(&values, program);
  bind_effects(renderable, program, &frame->lighting);
  if (renderable->is_trail) {
    bind_trail(renderable, program, &frame->lighting);
  }
  if (item->flipbook) {
    const int grid[] = {lepida_record_integer(item->flipbook, LEPIDA_FLIPBOOK_COLUMNS),
                        lepida_record_integer(item->flipbook, LEPIDA_FLIPBOOK_ROWS),
                        lepida_flipbook_frame_count(item->flipbook)};
    lepida_gpu_set_ints(program->flipbook, 3, grid);
  }
  for (int unit = 0; unit < LEPIDA_UNIT_COUNT; unit++) {
    lepida_gpu_texture_bind(resources->textures[unit], unit);
  }
}

void lepida_bind_lod_color(const LepidaProgram *program, const LepidaLodBand *band) {
  static const float grey[] = {0.6F, 0.6F, 0.6F};
  static const float rainbow[8][3] = {{0.2F, 0.4F, 1}, {0.2F, 1, 1},    {0.2F, 1, 0.2F},
                                      {1, 1, 0.2F},    {1, 0.6F, 0.2F}, {1, 0.2F, 0.2F},
                                      {1, 0.2F, 1},    {1, 1, 1}};
  const float *color = band->path == LEPIDA_PATH_TRIANGLES ? rainbow[band->level % 8] : grey;
  lepida_gpu_set_floats(program->lod_color, 3, 1, color);
}
