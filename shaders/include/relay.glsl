// The frame's uniforms that lighting reads for every fragment, as `frame_lights`.
//
// Some versions of llvmpipe load a fragment stage's uniform once for each lane, which is half the
// cost of a lit surface. A flat input is loaded once. So with RELAYED_VECTORS, the vertex stage
// relays these uniforms as that many flat outputs. Otherwise `frame_lights` is the block itself.

// Runs a statement for each `i` below a count of at most four. Mesa does not unroll a loop that
// follows a `discard`, and llvmpipe would then index `frame_lights` for each lane.
#define UNROLLED_STEP(n, count, body) if (n < count) { int i = n; body; }
#define UNROLLED_PAIR(n, count, body) UNROLLED_STEP(n, count, body) UNROLLED_STEP(n + 1, count, body)
#define UNROLLED(count, body) UNROLLED_PAIR(0, count, body) UNROLLED_PAIR(2, count, body)

#if RELAYED_VECTORS == 0
#define frame_lights frame
void relay_uniforms() {}
#else

const int FIRST_RELAYED_SUN = LEPIDA_RELAYED_VECTORS(0, 0);
const int FIRST_RELAYED_MAP = LEPIDA_RELAYED_VECTORS(SUNS, 0);

#if FRAGMENT_STAGE
flat in vec4 relayed_vectors[RELAYED_VECTORS];

struct RelayedUniforms {
  vec3 eye, backward, ambient;
  float is_orthographic;
  SunUniforms suns[max(SUNS, 1)];
  ShadowUniforms shadows[max(SHADOW_MAPS, 1)];
} frame_lights;

// Must be called before `frame_lights` is read.
void relay_uniforms() {
  frame_lights.eye = relayed_vectors[0].xyz;
  frame_lights.is_orthographic = relayed_vectors[0].w;
  frame_lights.backward = relayed_vectors[1].xyz;
  frame_lights.ambient = relayed_vectors[2].xyz;
  for (int i = 0; i < SUNS; i++) {
    int at = FIRST_RELAYED_SUN + 3 * i;
    frame_lights.suns[i] =
        SunUniforms(relayed_vectors[at], relayed_vectors[at + 1], relayed_vectors[at + 2]);
  }
  for (int i = 0; i < SHADOW_MAPS; i++) {
    int at = FIRST_RELAYED_MAP + 5 * i;
    mat3x4 rows = mat3x4(relayed_vectors[at], relayed_vectors[at + 1], relayed_vectors[at + 2]);
    vec4 last = relayed_vectors[at + 4];
    frame_lights.shadows[i] = frame.shadows[i];
    frame_lights.shadows[i].world_to_map = mat4(transpose(rows));
    frame_lights.shadows[i].to_light = relayed_vectors[at + 3];
    frame_lights.shadows[i].texel_size = last.x;
    frame_lights.shadows[i].sun = last.y;
    frame_lights.shadows[i].near = last.z;
    frame_lights.shadows[i].far = last.w;
  }
}

#else
#define frame_lights frame
flat out vec4 relayed_vectors[RELAYED_VECTORS];

void relay_uniforms() {
  relayed_vectors[0] = vec4(frame.eye, frame.is_orthographic);
  relayed_vectors[1] = vec4(frame.backward, 0.0);
  relayed_vectors[2] = vec4(frame.ambient, 0.0);
  for (int i = 0; i < SUNS; i++) {
    int at = FIRST_RELAYED_SUN + 3 * i;
    relayed_vectors[at] = frame.suns[i].to_light;
    relayed_vectors[at + 1] = frame.suns[i].color;
    relayed_vectors[at + 2] = frame.suns[i].specular;
  }
  for (int i = 0; i < SHADOW_MAPS; i++) {
    int at = FIRST_RELAYED_MAP + 5 * i;
    ShadowUniforms shadow = frame.shadows[i];
    for (int row = 0; row < 3; row++) {
      relayed_vectors[at + row] = transpose(shadow.world_to_map)[row];
    }
    relayed_vectors[at + 3] = shadow.to_light;
    relayed_vectors[at + 4] = vec4(shadow.texel_size, shadow.sun, shadow.near, shadow.far);
  }
}
#endif
#endif
