// What a binding calls to find particles by where they are drawn. Everything is in world space.
// The swarm must be synced, and no query changes the simulation.
#pragma once

#include "scene/query/search.h"

// Gets the ids of the particles whose centres are within `radius`, in order. They are valid until
// the swarm's next query, or its removal.
bool lepida_swarm_within(LepidaSwarm *swarm, vec3s center, double radius, LepidaWorkers *workers,
                         const uint64_t **ids, size_t *count, LepidaError *error);

// Finds the particle with the nearest centre. The lower id wins a tie.
bool lepida_swarm_nearest(LepidaSwarm *swarm, vec3s point, LepidaWorkers *workers,
                          LepidaMatch *match, LepidaError *error);

// Fails unless the ray is finite, and has a direction of any length but 0.
bool lepida_ray_check(LepidaRay ray, LepidaError *error);

// Finds the first particle whose mesh a ray hits. The direction may have any length but 0.
// Billboards face `camera`, or if that is NULL the scene's camera, or else the ray's origin.
// Bindings call it through platform/picking.h, which supplies the deformer.
bool lepida_swarm_pick_ray(LepidaSwarm *swarm, LepidaRay ray, const LepidaCameraState *camera,
                           LepidaDeformer *deformer, LepidaWorkers *workers, LepidaMatch *match,
                           LepidaError *error);

// The same for an object of a synced scene. A hit has the id 1.
bool lepida_object_pick_ray(const LepidaScene *scene, const LepidaRecord *object, LepidaRay ray,
                            LepidaDeformer *deformer, LepidaMatch *match, LepidaError *error);

// Gets the ray of a camera through a point of an image, in pixels from its top left corner. `time`
// may be NULL if no curve affects the camera.
bool lepida_camera_pixel_ray(const LepidaRecord *camera, const double *time, vec2s pixel,
                             vec2s image_size, LepidaRay *ray, LepidaError *error);
