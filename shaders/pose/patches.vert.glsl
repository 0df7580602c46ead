// Each vertex deforms one patch for one set of the effects' inputs, to be read back: see
// core/render/patch_capture.h. The instance buffer holds the patches, and then the sets of inputs.
// Variant 0 gives positions, and variant 1 colours.
#include "include/material"
#include "generated/vertex_effects"

uniform int patch_count;

// The value at the patch's centre, and its changes along the two sides.
out mat3x4 fitted;

// A patch is the three columns of its fit, and then three texels for each probe.
const int PATCH_TEXELS = 15;

vec4 deform_probe(int at) {
  vec4 position = instance_texel(at);
  vec4 normal = instance_texel(at + 1);
  vec4 color = VERTEX_COLORS ? decode_color(instance_texel(at + 2)) : vec4(1.0);
  Vertex probe = Vertex(position.xyz, normal.xyz, vec2(position.w, normal.w), color);
  deform_all(probe);
  return VARIANT == 1 ? probe.color : vec4(probe.position, 0.0);
}

void main() {
  int point = gl_VertexID / patch_count;
  int at = (gl_VertexID - point * patch_count) * PATCH_TEXELS;
  load_inputs(first_instance + point * INSTANCE_TEXELS);
  mat3x4 fit = mat3x4(instance_texel(at), instance_texel(at + 1), instance_texel(at + 2));
  fitted = mat4(deform_probe(at + 3), deform_probe(at + 6), deform_probe(at + 9),
                deform_probe(at + 12)) * fit;
  gl_Position = vec4(0.0);
}
