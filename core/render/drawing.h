// Turns a figure's options into programs, textures and uniforms.
#pragma once

#include "render/frame.h"

// Finds or makes all that a figure needs on the GPU, except its levels. With `capture`, the colour
// program is the one that hands vertices back.
bool lepida_drawing_prepare(LepidaDrawing *drawing, const LepidaFrame *frame, bool capture,
                            LepidaCache *cache, LepidaError *error);

// Makes one of the drawing's programs current, with all its uniforms and textures.
void lepida_drawing_bind(const LepidaDrawing *drawing, const LepidaProgram *program,
                         const LepidaLighting *lighting, const LepidaView *view);
