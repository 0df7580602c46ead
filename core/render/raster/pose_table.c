#include "render/raster/pose_table.h"

#include "base/srgb.h"

// A patch's cutout mask and mip level are found once for all particles, from its UVs at rest.
bool lepida_pose_table_can_hold(const LepidaDrawItem *item) {
  return !item->is_too_varied && !lepida_stack_may_deform(&item->renderable.stack, "uv");
}

// Adds one probe's share to each of the three fitted vectors, which are `stride` floats apart.
static void add_probe(const LepidaPatch *patch, int probe, const float *value, int width,
                      void *fitted, int stride) {
  for (int vector = 0; vector < 3; vector++) {
    for (int i = 0; i < width; i++) {
      ((float *)fitted)[vector * stride + i] += patch->fit[vector][probe] * value[i];
    }
  }
}

LepidaPatchShape lepida_rest_shape(const LepidaPatch *patch) {
  LepidaPatchShape shape = {0};
  for (int i = 0; i < 4; i++) {
    add_probe(patch, i, patch->probes[i].position.raw, 3, shape.position, 4);
  }
  return shape;
}

LepidaRestPatch lepida_rest_patch(const LepidaPatch *patch) {
  LepidaRestPatch rest = {.is_triangle = patch->is_triangle};
  memcpy(rest.position, lepida_rest_shape(patch).position[0], sizeof rest.position);
  for (int i = 0; i < 4; i++) {
    add_probe(patch, i, patch->probes[i].uv.raw, 2, rest.uv, 2);
    for (int axis = 0; axis < 3; axis++) {
      rest.normal[axis] += patch->probes[i].normal.raw[axis] / 4;
    }
  }
  return rest;
}

LepidaPatchColors lepida_rest_colors(const LepidaPatch *patch, bool is_linear) {
  LepidaPatchColors colors = {0};
  for (int i = 0; i < 4; i++) {
    float color[4];
    memcpy(color, patch->probes[i].color, sizeof color);
    if (is_linear) {
      lepida_srgb_decode_color(color);
    }
    add_probe(patch, i, color, 4, colors.color, 4);
  }
  return colors;
}
