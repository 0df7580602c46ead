// Picks particles. A user's vertex effects are run on a headless display, which the engine makes
// when it is first needed and then keeps. Any other swarm is picked without GL.
#pragma once

#include "scene/api/query_api.h"
#include "scene/engine.h"

// See `lepida_swarm_pick_ray`. The thread's GL context is left as it was.
bool lepida_engine_pick(LepidaEngine *engine, LepidaSwarm *swarm, LepidaRay ray,
                        const LepidaCameraState *camera, LepidaMatch *match, LepidaError *error);

// The same for `lepida_object_pick_ray`.
bool lepida_engine_pick_object(LepidaEngine *engine, const LepidaScene *scene,
                               const LepidaRecord *object, LepidaRay ray, LepidaMatch *match,
                               LepidaError *error);
