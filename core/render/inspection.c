#include "render/inspection.h"

#include "base/memory.h"
#include "render/cull_kernels.h"

vec3s lepida_rung_color(int rung) {
  static const vec3s grey = {{0.6F, 0.6F, 0.6F}};
  static const vec3s rainbow[] = {
      {{0.2F, 0.4F, 1}}, {{0.2F, 1, 1}},    {{0.2F, 1, 0.2F}}, {{1, 1, 0.2F}},
      {{1, 0.6F, 0.2F}}, {{1, 0.2F, 0.2F}}, {{1, 0.2F, 1}},    {{1, 1, 1}},
  };
  return rung == LEPIDA_SMALL_RUNG
             ? grey
             : rainbow[(size_t)lepida_level_of_rung(rung) % LEPIDA_COUNT(rainbow)];
}
