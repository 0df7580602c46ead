// The noise that the physical sky's clouds are cut from.
#pragma once

#include "base/geometry.h"

enum { LEPIDA_CLOUD_NOISE_SIZE = 512 };

// Fills a square that tiles. A smaller size, which is a power of two, gives the same noise without
// its finest octaves. x has a mean of 0 and a deviation of about 1, y and z are the slopes of its
// coarser octaves, and w is its finer octaves.
void lepida_cloud_noise(int size, vec4s *texels);
