// An object or a swarm at the scene's time, with all that it takes to place and bound it.
#pragma once

#include "nodes/camera.h"
#include "scene/scene.h"

typedef struct LepidaFigure {
  const LepidaMember *member;
  const LepidaRecord *node, *material;
  LepidaSwarm *swarm; // NULL for an object
  const LepidaMesh *mesh;
  LepidaStack stack;
  double time;
  mat4s transform; // to the world, from the mesh's space or the swarm's
  bool is_bounded; // every effect says how far it reaches; if not, the two below are guesses
  float radius;    // about the mesh's origin, of all that the effects can make of it
  LepidaBox box;   // in the world
} LepidaFigure;

// Whether the member is an object or a swarm with a mesh.
bool lepida_member_has_figure(const LepidaMember *member);

// The scene must be settled.
bool lepida_figure_describe(const LepidaScene *scene, const LepidaMember *member,
                            LepidaWorkers *workers, LepidaFigure *figure, LepidaError *error);

// The inputs of one of the figure's effects. A swarm's custom data is left neutral: its particles
// have their own.
void lepida_figure_inputs(const LepidaFigure *figure, int slot, LepidaEffectInputs *inputs);

// The view of a settled scene, through its camera or else framing all that is visible.
bool lepida_scene_lens(const LepidaScene *scene, float aspect, LepidaWorkers *workers,
                       LepidaLens *lens, LepidaError *error);

// The box around all that is visible in a settled scene.
bool lepida_scene_bounds(const LepidaScene *scene, LepidaWorkers *workers, LepidaBox *box,
                         LepidaError *error);
