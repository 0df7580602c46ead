// What a particle is going to hit between the swarm's step and the next. Collision looks one step
// ahead, so that a frame between the two is drawn on the right side of the collider.
#pragma once

#include "particles/columns.h"

// These columns are open while a swarm has colliders. Only the first means anything in a row that
// hits nothing.
enum {
  LEPIDA_CONTACT_COLLIDER = LEPIDA_CONTACT,    // its place in the list, from 1; or 0
  LEPIDA_CONTACT_DELAY = LEPIDA_CONTACT + 1,   // seconds from the step to the touch
  LEPIDA_CONTACT_POINT = LEPIDA_CONTACT + 2,   // the particle's position then, in the swarm's space
  LEPIDA_CONTACT_NORMAL = LEPIDA_CONTACT + 5,  // of the surface, on the particle's side
  LEPIDA_CONTACT_REBOUND = LEPIDA_CONTACT + 8, // the velocity that it leaves with
  LEPIDA_CONTACT_KIND = LEPIDA_CONTACT + 11,
};

enum {
  LEPIDA_CONTACT_RESTS,   // it lies or slides on the surface, which makes no event
  LEPIDA_CONTACT_BOUNCES, // it strikes the surface, even if with no bounce
  LEPIDA_CONTACT_KILLS,
};
