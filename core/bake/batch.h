// A batch is the baked instances of one node that share a mesh, a material and a texture. It has
// one track of keyframes for an object, or one for each particle of a swarm.
#pragma once

#include "assets/image/texture.h"
#include "assets/lod/lod_chain.h"
#include "bake/morphs.h"
#include "properties/record.h"

// What an exported instance cannot animate.
typedef struct LepidaLook {
  vec4s color; // in sRGB
  size_t flipbook_frame;
} LepidaLook;

typedef struct LepidaKeyframe {
  size_t frame;
  LepidaTrs trs; // in world space
  LepidaLook look;
  size_t first_weight, weight_count; // a range of the batch's weights; later targets have weight 0
} LepidaKeyframe;

typedef struct LepidaTrack {
  uint64_t id;          // the particle's, or 0 for an object
  LepidaKeyframe *keys; // one for each frame in which it is visible; at least one
  size_t count;
} LepidaTrack;

typedef struct LepidaBakeBatch {
  const LepidaRecord *node, *material; // these six hold references
  const LepidaMesh *source_mesh;
  const LepidaMesh *refined_mesh, *mesh; // before and after splitting at the creases
  const LepidaTexture *texture;          // may be NULL
  size_t texture_index;                  // in the material's choices of textures
  LepidaCreases creases;
  bool deforms;
  LepidaMorphs morphs;
  LepidaTrack *tracks; // sorted by id
  float *weights;      // the morph weights of all keyframes
  size_t track_count, weight_count;
  bool in_vat; // `lepida_vat_plan` sets these two
  size_t first_vat_vertex;
} LepidaBakeBatch;

// Appends a keyframe to the track `id`. `pose` is overwritten; NULL means the mesh at rest.
bool lepida_bake_batch_add_key(LepidaBakeBatch *batch, uint64_t id, LepidaKeyframe key,
                               LepidaMorphVertex *pose, LepidaError *error);

// Finishes the morph targets, and scales the weights to match.
void lepida_bake_batch_finish(LepidaBakeBatch *batch);

void lepida_bake_batch_free(LepidaBakeBatch *batch);

// Returns the key at a frame. If the track is invisible then, returns the nearest, scaled to 0.
LepidaKeyframe lepida_track_at(const LepidaTrack *track, size_t frame);

// Returns whether the track is visible, with one transform and pose, in all `frames` frames.
bool lepida_track_is_static(const LepidaBakeBatch *batch, const LepidaTrack *track, size_t frames);

// Returns the look of the middle key.
static inline LepidaLook lepida_track_look(const LepidaTrack *track) {
  return track->keys[track->count / 2].look;
}
