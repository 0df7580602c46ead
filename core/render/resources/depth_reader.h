// Reads the target's depths back, for the CPU to draw against. GL cannot read a multisample depth
// buffer, nor OpenGL ES any, so those are first drawn as colours.
#pragma once

#include "render/resources/screen.h"
#include "render/resources/target.h"

// Starts zeroed.
typedef struct LepidaDepthReader {
  LepidaGpuFramebuffer bytes;
  LepidaGpuProgram of_samples, of_shadow_maps; // 0 if GL can read them
  LepidaSimd simd;
} LepidaDepthReader;

bool lepida_depth_reader_prepare(LepidaDepthReader *reader, const LepidaFrame *frame,
                                 LepidaError *error);

// Both give floats, and may change the program and the framebuffer that are bound.
void lepida_read_sample_depths(const LepidaDepthReader *reader, const LepidaScreen *screen,
                               const LepidaTarget *target, int sample, LepidaGpuPixels depths);
void lepida_read_shadow_depths(const LepidaDepthReader *reader, const LepidaScreen *screen,
                               const LepidaTarget *target, int map, LepidaGpuPixels depths);
