// Hands a drawing's options to its programs.
#pragma once

#include "render/frame.h"

// Makes one of the drawing's programs current, with all its uniforms and textures.
void lepida_drawing_bind(const LepidaDrawing *drawing, const LepidaProgram *program,
                         const LepidaLighting *lighting, const LepidaView *view);
