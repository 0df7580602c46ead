#include "render/options.h"

#include "base/memory.h"

vec3s lepida_rung_color(const LepidaRung *rung) {
  static const vec3s grey = {{0.6F, 0.6F, 0.6F}};
  static const vec3s rainbow[] = {
      {{0.2F, 0.4F, 1}}, {{0.2F, 1, 1}},    {{0.2F, 1, 0.2F}}, {{1, 1, 0.2F}},
      {{1, 0.6F, 0.2F}}, {{1, 0.2F, 0.2F}}, {{1, 0.2F, 1}},    {{1, 1, 1}},
  };
  return rung->way == LEPIDA_AS_TRIANGLES ? rainbow[(size_t)rung->level % LEPIDA_COUNT(rainbow)]
                                          : grey;
}
