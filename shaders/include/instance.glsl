// Reads an object or a particle from the instance buffer. `index` is that of its first texel.
#include "include/common"

uniform int first_instance;
uniform mat4 view_projection, node_transform;
uniform mat3 node_normal_transform;

struct Instance {
  vec3 position;
  float size;
  vec4 rotation;
  vec3 scale;
};

// Returns the index of one of a batch's instances. A shadow map's batch is a list of indices.
int find_instance(int number) {
  if (LISTED) {
    int word = first_instance + number;
    return floatBitsToInt(instance_texel(word >> 2))[word & 3] - LEPIDA_LIST_BIAS;
  }
  return first_instance + number * INSTANCE_TEXELS;
}

Instance fetch_instance(int index) {
  vec4 position = instance_texel(index + LEPIDA_INSTANCE_POSITION);
  vec4 rotation = instance_texel(index + LEPIDA_INSTANCE_ROTATION);
  vec3 scale = SCALED ? instance_texel(index + LEPIDA_INSTANCE_EXTRA).xyz : vec3(1.0);
  return Instance(position.xyz, position.w, rotation, scale);
}

vec4 fetch_color(int index) {
  return decode_color(instance_texel(index + LEPIDA_INSTANCE_COLOR));
}

// Returns the texture's layer and the flipbook's frame.
vec2 fetch_layer_and_frame(int index) {
  const float STRIDE = float(LEPIDA_LAYER_STRIDE);
  float both = EXTRA_TEXEL ? instance_texel(index + LEPIDA_INSTANCE_EXTRA).w : 0.0;
  return vec2(floor(both / STRIDE), mod(both, STRIDE));
}

vec3 rotate_by(vec4 quaternion, vec3 v) {
  return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 to_world(Instance instance, vec3 position) {
  vec3 sized = position * instance.scale * instance.size;
  return (node_transform * vec4(instance.position + rotate_by(instance.rotation, sized), 1.0)).xyz;
}

vec3 direction_to_world(Instance instance, vec3 direction) {
  mat3 to_node = mat3(node_transform) * instance.size;
  return to_node * rotate_by(instance.rotation, direction * instance.scale);
}

vec3 normal_to_world(Instance instance, vec3 normal) {
  normal *= instance.scale.yzx * instance.scale.zxy;
  return normalize_or_zero(node_normal_transform * rotate_by(instance.rotation, normal));
}
