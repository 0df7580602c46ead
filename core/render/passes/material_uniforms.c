// Sets the uniforms and textures of a draw item's programs.
#include "assets/mesh/tangents.h"
#include "particles/appearance/flipbook.h"
#include "particles/appearance/trail.h"
#include "render/passes/pass.h"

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

static void bind_surface(const LepidaRecord *material, double time, const LepidaProgram *program,
                         const LepidaLighting *lighting) {
  vec4s color = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_COLOR, time);
  vec4s ambient = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_AMBIENT_COLOR, time);
  vec4s specular = lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_SPECULAR_COLOR, time);
  const float brightness = (float)lepida_record_number(material, LEPIDA_MATERIAL_BRIGHTNESS, time);
  color = glms_vec4(glms_vec3_scale(glms_vec3(color), brightness), color.w);
  lepida_gpu_set_floats(program->material_color, 4, 1, color.raw);
  lepida_gpu_set_floats(program->material_ambient, 3, 1, ambient.raw);
  lepida_gpu_set_floats(program->material_specular, 3, 1, specular.raw);
  vec4s emissive = lepida_record_has(material, LEPIDA_MATERIAL_EMISSIVE)
                       ? lepida_lighting_color(lighting, material, LEPIDA_MATERIAL_EMISSIVE, time)
                       : glms_vec4_one();
  emissive = glms_vec4_scale(
      emissive, (float)lepida_record_number(material, LEPIDA_MATERIAL_EMISSIVE_STRENGTH, time));
  lepida_gpu_set_floats(program->material_emissive, 3, 1, emissive.raw);
  set_number(program->soft_edge, material, LEPIDA_MATERIAL_SOFT_EDGE, time);
  set_number(program->shininess, material, LEPIDA_MATERIAL_SHININESS, time);
  set_number(program->translucency, material, LEPIDA_MATERIAL_TRANSLUCENCY, time);
  set_number(program->cutoff, material, LEPIDA_MATERIAL_CUTOFF, time);
}

static void bind_factors(const LepidaRecord *material, double time, const LepidaProgram *program) {
  const LepidaMaterialFactors sides[] = {lepida_material_factors(material, false, time),
                                         lepida_material_factors(material, true, time)};
  const float film[] = {
      (float)lepida_record_number(material, LEPIDA_MATERIAL_IRIDESCENCE_IOR, time),
      (float)lepida_record_number(material, LEPIDA_MATERIAL_IRIDESCENCE_THICKNESS, time)};
  lepida_gpu_set_floats(program->material_factors, 4, 2, (const float *)sides);
  lepida_gpu_set_floats(program->film_ior_and_thickness, 2, 1, film);
  set_number(program->normal_scale, material, LEPIDA_MATERIAL_NORMAL_SCALE, time);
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
  lepida_gpu_set_float(program->mesh_radius, lepida_box_radius(renderable->mesh->bounds) *
                                                 lepida_transform_max_scale(renderable->transform));
  lepida_gpu_set_floats(program->wing_axes, 4, 3, (const float *)&renderable->mesh->wing_axes);
  set_number(program->edge_length, renderable->node, LEPIDA_OBJECT_EDGE_LENGTH, renderable->time);
  bind_surface(renderable->material, renderable->time, program, &frame->lighting);
  bind_factors(renderable->material, renderable->time, program);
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
