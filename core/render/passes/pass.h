// The third stage of a frame: the passes, which renderer.c runs in order. A pass only draws, so it
// cannot fail.
#pragma once

#include "gpu/host_context.h"
#include "render/resources/upload.h"

typedef struct LepidaPassContext {
  const LepidaFrame *frame;
  LepidaResources *resources;
  const LepidaHostFramebuffer *host; // or NULL
  size_t next_recorded;              // of the screen's draws
  uint64_t draw_calls;               // of meshes and splats
  uint64_t triangles;                // before any tessellation
  size_t unflushed_triangles;
} LepidaPassContext;

typedef struct LepidaPass {
  bool (*is_needed)(const LepidaPassContext *context); // NULL if it always is
  void (*draw)(LepidaPassContext *context);            // may be NULL
  bool draws_meshes;                                   // its triangles are counted
  bool is_shadow; // its time and triangles count as the shadows'
  // May be NULL. It is called before any pass runs, and the draws that it records follow `draw`,
  // except for those that `draw` has run.
  void (*record)(const LepidaPassContext *context, LepidaScreen *screen);
} LepidaPass;

extern const LepidaPass lepida_shadow_pass, lepida_opaque_pass, lepida_blend_pass; // mesh_passes.c
extern const LepidaPass lepida_shadow_pyramid_pass, lepida_shadow_pyramid_end_pass;
extern const LepidaPass lepida_occlusion_pass;
extern const LepidaPass lepida_late_sky_pass;                               // background_passes.c
extern const LepidaPass lepida_clear_pass, lepida_sky_pass;                 // background_passes.c
extern const LepidaPass lepida_resolve_pass;                                // output_passes.c
extern const LepidaPass lepida_host_depth_pass, lepida_host_composite_pass; // host_passes.c
extern const LepidaPass lepida_accumulate_pass, lepida_tone_map_pass;       // output_passes.c
extern const LepidaPass lepida_resolve_light_pass, lepida_bloom_pass;       // and bloom_pass.c
extern const LepidaPass lepida_splat_pass, lepida_shadow_splat_pass;        // splat_pass.c
extern const LepidaPass lepida_raster_pass, lepida_raster_image_pass;       // raster_passes.c
extern const LepidaPass lepida_dof_pass;                                    // dof_pass.c

// Runs the next draw that the pass has recorded.
static inline void lepida_pass_run_recorded(LepidaPassContext *context) {
  lepida_screen_run(&context->resources->screen, context->next_recorded,
                    context->next_recorded + 1);
  context->next_recorded++;
}

// Starts a draw whose shader includes post/finish, and sets that file's features.
LepidaScreenDraw lepida_pass_from_light(const LepidaPassContext *context, LepidaScreen *screen,
                                        const char *shader, LepidaGpuFramebuffer output);

// Clears `output`, which must share the opaque depth buffer, and draws all that is blended into it.
void lepida_draw_blended_runs(LepidaPassContext *context, const LepidaGpuFramebuffer *output);
// Draws one of those runs that is a layer of sprites.
void lepida_draw_sprite_layer(LepidaPassContext *context, const LepidaBlendedRun *run,
                              const LepidaGpuFramebuffer *output);
extern const LepidaPass lepida_sprite_pass;         // sprite_passes.c
extern const LepidaPass lepida_raster_resolve_pass; // raster_passes.c

// Uses one of the item's programs, and sets the uniforms that do not depend on the batch.
void lepida_bind_material(const LepidaFrame *frame, int view, const LepidaDrawItem *item,
                          const LepidaItemResources *resources, const LepidaProgram *program);
// Sets the band's colour for the debug view. Adjacent LODs differ, and small particles are grey.
void lepida_bind_lod_color(const LepidaProgram *program, const LepidaLodBand *band);
