// Plans the lens of a frame: its focus and blur, and where a sub-frame samples the aperture, the
// pixel and the suns' discs.
#pragma once

#include "nodes/camera.h"

// A point at distance z has a circle of confusion whose radius in pixels is
// scale * |inverse_focus - 1 / z|.
typedef struct LepidaDefocus {
  float scale; // 0 without depth of field
  float inverse_focus;
} LepidaDefocus;

// One of the samples whose mean is an exact image. A count of 0 or 1 is the real-time image.
typedef struct LepidaJitter {
  int index, count;
} LepidaJitter;

// Returns the thin-lens blur of a fitted camera that is focused on `subject`, if that is not NULL.
LepidaDefocus lepida_lens_defocus(const LepidaCameraState *camera, const vec3s *subject, int width,
                                  int height);

// Moves a fitted camera to a sample of the aperture and the pixel. It reduces the blur to what
// fills the gaps between the samples.
void lepida_jitter_camera(LepidaJitter jitter, int width, int height, LepidaCameraState *camera,
                          LepidaDefocus *defocus);

// Does the same for a sun: a unit vector, with the tangent of its angular radius in w.
vec4s lepida_jitter_sun(LepidaJitter jitter, vec4s to_light);
