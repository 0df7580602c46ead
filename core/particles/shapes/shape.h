// Emitter shapes: where particles spawn, and their initial direction.
#pragma once

#include "nodes/effect_clocks.h"
#include "particles/shapes/shape_properties.h"

// Evaluates a shape, and builds its sampling tables. The result borrows from the record, and is
// valid until that is next edited or prepared.
bool lepida_shape_prepare(LepidaRecord *record, double time, LepidaSceneContext scene_context,
                          LepidaShape *shape, LepidaError *error);

// Evaluates a shape without building tables. That is enough for all but a mesh or an image.
LepidaShape lepida_shape_describe(const LepidaRecord *record, double time);

// Returns the node that a shape follows: its parent, or a mesh shape's object; or NULL.
const LepidaRecord *lepida_shape_node(const LepidaRecord *record);

// Returns the mean velocity of the shape's origin over the last `dt` seconds.
vec3s lepida_shape_velocity(const LepidaShape *shape, double dt);

// Samples the shape uniformly. Thread-safe.
LepidaShapeSample lepida_shape_sample(const LepidaShape *shape, LepidaShapeQuery query);
