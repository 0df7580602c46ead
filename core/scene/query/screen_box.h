// Where a node appears in an image.
#pragma once

#include "scene/renderable.h"

// Gets the rectangle that holds a node's bounding box, as fractions of the image from its top left
// corner, with a Z of 0. It is cut to the image, and empty if the node is not in view. A node
// that draws nothing is the point at its origin. The scene must be synced, and `camera` may be
// NULL, for its own view.
bool lepida_node_screen_box(const LepidaScene *scene, const LepidaRecord *node,
                            const LepidaCameraState *camera, float aspect, LepidaWorkers *workers,
                            LepidaBox *rectangle, LepidaError *error);
