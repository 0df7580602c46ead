#include "mesh/surface"

void main() {
  evaluate_fragment(); // for its alpha test
#if CLAMPS_DEPTH
  // In place of depth clamping, nothing is clipped by depth. A shadow map's view is orthographic.
  gl_FragDepth = clamp(0.5 + 0.5 * (view_projection * vec4(world_position, 1.0)).z, 0.0, 1.0);
#endif
}
