// Decides, for each view, which objects and particles are drawn and at which level of detail.
#pragma once

#include "render/frame.h"

// Fills in the drawing's batches, and takes room for their records among the frame's texels.
bool lepida_cull(LepidaFrame *frame, LepidaDrawing *drawing, LepidaError *error);
