#include "render/drawing.h"

#include "particles/flipbook.h"
#include "render/layout.h"

#include <string.h>

// The switches that the vertex stages read, and those that decide where the surface has holes.
static LepidaSwitches shape_switches(const LepidaDrawing *drawing, const LepidaLighting *lighting) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaRecord *material = figure->material;
  const bool deforms =
      !figure->is_trail && lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_VERTEX);
  const bool at_rest =
      lepida_record_integer(material, LEPIDA_MATERIAL_NORMALS) == LEPIDA_NORMALS_REST;
  return (LepidaSwitches){
      .TESSELLATED = figure->detail == LEPIDA_DETAIL_TESSELLATE,
      .LINEAR_LIGHT = lighting->is_linear,
      .RECORD_TEXELS = (uint16_t)drawing->record_texels,
      .LOOKS = drawing->has_looks,
      .SCALED = drawing->is_scaled,
      .LAYERS = drawing->has_layers,
      .FLIPBOOK = drawing->flipbook != NULL,
      .CROSSFADE =
          drawing->flipbook && lepida_record_flag(drawing->flipbook, LEPIDA_FLIPBOOK_CROSSFADE),
      .TRAIL_POINTS = (uint16_t)drawing->trail_points,
      .VERTEX_COLORS = figure->mesh->has_colors,
      .CURVED = deforms && drawing->mesh->is_curved,
      .DEFORMED_NORMALS = deforms && !at_rest,
      .LIT_AT_REST = deforms && at_rest,
      .TEXTURED = figure->textures.resource != NULL,
      .ADD_TINT = lepida_record_integer(material, LEPIDA_MATERIAL_TINT) == LEPIDA_TINT_ADD,
      .CUTOUT = lepida_record_has(material, LEPIDA_MATERIAL_CUTOFF),
      .FLIP_BACKS =
          !figure->is_trail && lepida_record_flag(material, LEPIDA_MATERIAL_TWO_SIDED) &&
          lepida_record_integer(material, LEPIDA_MATERIAL_BACK_NORMAL) == LEPIDA_BACK_NORMAL_FLIP,
      .FRAGMENT_HOOKS = lepida_stack_has_hook(&figure->stack, LEPIDA_HOOK_FRAGMENT),
  };
}

static LepidaSwitches with_lights(LepidaSwitches switches, const LepidaDrawing *drawing,
                                  const LepidaFrame *frame) {
  const LepidaFigure *figure = &drawing->figure;
  const LepidaLighting *lighting = &frame->lighting;
  const int shading = lepida_record_integer(figure->material, LEPIDA_MATERIAL_SHADING);
  if (frame->options.wireframe) {
    switches.TEXTURED = switches.CUTOUT = false; // they would hide edges
  }
  switches.BLENDED = drawing->blend != LEPIDA_BLEND_NONE;
  switches.ADDITIVE = drawing->blend == LEPIDA_BLEND_ADDITIVE;
  switches.SOFT_EDGE = drawing->has_soft_edge;
  switches.LEVEL_COLORS = frame->options.level_colors;
  switches.SAMPLES = switches.CUTOUT || switches.SOFT_EDGE ? (uint8_t)lighting->samples : 0;
  switches.UNLIT = shading == LEPIDA_SHADING_UNLIT;
  switches.SHADOW_CATCHER = shading == LEPIDA_SHADING_SHADOW_CATCHER && switches.BLENDED;
  switches.PHONG = shading == LEPIDA_SHADING_PHONG;
  switches.OWN_AMBIENT =
      switches.PHONG && lepida_record_has(figure->material, LEPIDA_MATERIAL_AMBIENT_COLOR);
  switches.FOG = lighting->has_fog;
  if (!switches.UNLIT) {
    switches.SKY = lighting->has_sky;
    switches.CASCADES = lighting->has_cascades;
    switches.TRANSLUCENT =
        !lepida_record_is_initial(figure->material, LEPIDA_MATERIAL_TRANSLUCENCY);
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
  const bool may_be_small = figure->swarm && !switches.FRAGMENT_HOOKS && !switches.CAPTURE &&
                            drawing->blend == LEPIDA_BLEND_NONE &&
                            figure->detail == LEPIDA_DETAIL_AUTO;
  const bool wanted[LEPIDA_WAY_COUNT] = {
      [LEPIDA_AS_TRIANGLES] = true,
      // Highlights do not survive being blended between a few vertices.
      [LEPIDA_AS_LIT_VERTICES] =
          may_be_small && !switches.SHADOW_PASS && !switches.UNLIT && !switches.PHONG,
      // A splat's texture is too coarse to have a sheet of frames in it.
      [LEPIDA_AS_SPLATS] = may_be_small && frame->can_splat && !switches.FLIPBOOK,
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

// A shadow map has no half shade, so what blends casts a shadow only where a cutoff says.
static bool casts_shadows(const LepidaFigure *figure) {
  const int blend = lepida_material_blend(figure->material);
  return lepida_record_flag(figure->node, LEPIDA_OBJECT_CAST_SHADOWS) && !figure->is_trail &&
         (blend == LEPIDA_BLEND_NONE ||
          (blend == LEPIDA_BLEND_ALPHA &&
           lepida_record_has(figure->material, LEPIDA_MATERIAL_CUTOFF)));
}

static bool prepare_programs(LepidaDrawing *drawing, const LepidaFrame *frame, bool capture,
                             LepidaCache *cache, LepidaError *error) {
  const LepidaFigure *figure = &drawing->figure;
  LepidaSwitches shape = shape_switches(drawing, &frame->lighting);
  shape.CAPTURE = capture;
  shape.TESSELLATED &= !capture;
  const LepidaSwitches color = capture ? shape : with_lights(shape, drawing, frame);
  const bool casts = !capture && frame->lighting.shadow_count > 0 && casts_shadows(figure);
  shape.SHADOW_PASS = true;
  memset(drawing->programs, 0, sizeof drawing->programs);
  return prepare_pass(drawing, frame, color, cache, error) &&
         (!casts || prepare_pass(drawing, frame, shape, cache, error));
}

static LepidaTextureUse use_of_material_texture(const LepidaFigure *figure, bool is_linear) {
  const LepidaValue *cutoff = &figure->material->values[LEPIDA_MATERIAL_CUTOFF];
  const int wrap = lepida_record_integer(figure->material, LEPIDA_MATERIAL_TEXTURE_WRAP);
  const bool leaves_picture = lepida_mesh_leaves_picture(figure->mesh);
  return (LepidaTextureUse){
      .alpha = {cutoff->resource ? 0.5F : (float)cutoff->lanes[0],
                lepida_material_blend(figure->material) != LEPIDA_BLEND_NONE},
      .decodes = is_linear,
      .repeats =
          wrap == LEPIDA_TEXTURE_WRAP_AUTO ? leaves_picture : wrap == LEPIDA_TEXTURE_WRAP_REPEAT,
  };
}

static bool prepare_material_texture(LepidaDrawing *drawing, bool is_linear, LepidaCache *cache,
                                     LepidaError *error) {
  const LepidaValue *texture = &drawing->figure.textures;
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
  memset(drawing->textures, 0, sizeof drawing->textures);
  drawing->splat_texture = NULL;
  if (figure->textures.resource && !prepare_material_texture(drawing, is_linear, cache, error)) {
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
      const LepidaValue *texture = &figure->stack.effects[slot]->values[i];
      if (!(drawing->textures[unit++] = lepida_gpu_texture(cache, texture, use, error))) {
        return false;
      }
    }
  }
  return true;
}

static void plan_records(LepidaDrawing *drawing) {
  const LepidaFigure *figure = &drawing->figure;
  const bool is_particle = figure->swarm && !figure->is_trail;
  drawing->flipbook = is_particle ? lepida_swarm_flipbook(figure->swarm) : NULL;
  drawing->is_scaled = is_particle && lepida_swarm_has_scales(figure->swarm);
  drawing->has_layers = lepida_value_alternatives(&figure->textures);
  drawing->has_looks = drawing->flipbook || drawing->is_scaled || drawing->has_layers;
  drawing->trail_points = figure->swarm && figure->is_trail ? figure->swarm->trail.slots + 1 : 0;
  LepidaLayout layout;
  lepida_layout_plan(&figure->stack, drawing->has_looks, &layout);
  drawing->record_texels = layout.texels + drawing->trail_points;
}

// The views that show how a picture is made draw everything opaque.
static void plan_blending(LepidaDrawing *drawing, const LepidaFrame *frame) {
  const LepidaFigure *figure = &drawing->figure;
  drawing->blend = frame->options.wireframe || frame->options.level_colors
                       ? LEPIDA_BLEND_NONE
                       : lepida_material_blend(figure->material);
  drawing->has_soft_edge = drawing->blend != LEPIDA_BLEND_NONE &&
                           !lepida_record_is_initial(figure->material, LEPIDA_MATERIAL_SOFT_EDGE);
  // Light adds up to the same in any order.
  drawing->sort = figure->swarm && drawing->blend == LEPIDA_BLEND_ALPHA
                      ? lepida_record_integer(figure->node, LEPIDA_SWARM_SORT)
                      : LEPIDA_SORT_NONE;
}

bool lepida_drawing_prepare(LepidaDrawing *drawing, const LepidaFrame *frame, bool capture,
                            LepidaCache *cache, LepidaError *error) {
  const LepidaCreases creases = lepida_stack_creases(&drawing->figure.stack);
  plan_records(drawing);
  plan_blending(drawing, frame);
  const bool with_levels = drawing->figure.detail == LEPIDA_DETAIL_AUTO;
  drawing->mesh = lepida_gpu_mesh(cache, drawing->figure.mesh, &creases, with_levels, error);
  return drawing->mesh && prepare_programs(drawing, frame, capture, cache, error) &&
         prepare_textures(drawing, frame->lighting.is_linear, cache, error);
}
