// What every stage begins with. The renderer defines the switches, such as CUTOUT, as 0 or 1.

// What an effect's `deform` works on, in the mesh's own space.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
};

// What an effect's `shade` works on, in the world, before the cutout and the lighting.
struct Surface {
  vec4 color;
  vec2 uv;
  vec3 normal;
  vec3 position;
};

struct Sun {
  vec4 towards; // the light
  vec4 color;
  vec4 specular;
};

struct Shadow {
  mat4 to_map;
  float texel; // its width in the world
  float sun;
  float near, far; // the distances in front of the camera that it serves
};

struct Sky {
  vec4 zenith, horizon, ground;
  vec4 halo, sun; // the colour, and the way towards it
};

struct Lamp {
  vec4 position; // w is 1 / range, or 0
  vec4 color;
  vec4 specular;
};

// LepidaFrameBlock in core/render/lighting.h has the same layout.
layout(std140) uniform Frame {
  vec4 eye;      // the camera's position; w is the picture's height in pixels
  vec4 backward; // the camera's +Z; w is 1 if it is orthographic
  vec4 ambient;  // w is the scene's time
  vec4 depths;   // near, far; and for splats, log2 of the least distance, and 1 / the octaves
  vec4 rightward, upward; // how a pixel's ray differs from the next; w is the middle pixel
  Sky sky;
  vec4 fog_color;            // w is 1 if it is the sky's instead
  vec4 fog;                  // where it starts, and halvings a unit
  vec4 samples[MAX_SAMPLES]; // where each lies, from the middle of its pixel
  Sun suns[MAX_SUNS];
  Shadow shadows[MAX_SHADOW_MAPS];
  Lamp lamps[MAX_LAMPS];
} frame;

// A record for each object or particle; core/render/layout.h says what is where.
uniform samplerBuffer instances;

uniform mat4 view_projection;
uniform mat4 node_transform;
uniform mat3 node_normal_transform;

#if LAYERS
uniform sampler2DArray material_texture;
#define IN_LAYER(uv, layer) vec3(uv, layer)
#else
uniform sampler2D material_texture;
#define IN_LAYER(uv, layer) (uv)
#endif
uniform vec4 material_color;
uniform float cutoff;
uniform vec3 level_color;

// A sample stands for less of the picture than a pixel, and so can read a finer mipmap.
const float SAMPLE_LEVEL_BIAS = -0.5 * log2(float(max(SAMPLES, 1)));

// Effects read these.
float time;
float age;
vec3 velocity;

vec4 decode_color(vec4 color) {
#if LINEAR_LIGHT
  vec3 curved = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
  color.rgb = mix(curved, color.rgb / 12.92, lessThanEqual(color.rgb, vec3(0.04045)));
#endif
  return color;
}

vec3 encode_color(vec3 color) {
#if LINEAR_LIGHT
  vec3 curved = 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055;
  color = mix(curved, color * 12.92, lessThanEqual(color, vec3(0.0031308)));
#endif
  return color;
}

struct Instance {
  vec3 position;
  float size;
  vec4 rotation;
  vec3 scale;
};

Instance fetch_instance(int record) {
  vec4 place = texelFetch(instances, record);
  vec3 scale = bool(SCALED) ? texelFetch(instances, record + 3).xyz : vec3(1.0);
  return Instance(place.xyz, place.w, texelFetch(instances, record + 1), scale);
}

// The layer of the texture, and the frame of the flipbook.
vec2 fetch_sheet(int record) {
  float both = bool(LOOKS) ? texelFetch(instances, record + 3).w : 0.0;
  return vec2(floor(both / MAX_FRAMES), mod(both, MAX_FRAMES));
}

vec3 rotate_by(vec4 quaternion, vec3 v) {
  return v + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

vec3 to_world(Instance instance, vec3 position) {
  vec3 sized = position * instance.scale * instance.size;
  return (node_transform * vec4(instance.position + rotate_by(instance.rotation, sized), 1.0)).xyz;
}

vec3 normal_to_world(Instance instance, vec3 normal) {
  normal *= instance.scale.yzx * instance.scale.zxy;
  normal = node_normal_transform * rotate_by(instance.rotation, normal);
  return normal * inversesqrt(max(dot(normal, normal), 1e-30));
}

vec4 fetch_color(int record) {
  return decode_color(texelFetch(instances, record + 2));
}

// What the texture is multiplied by, given the vertex's colour times the instance's.
vec4 tint_of(vec4 color) {
  return bool(ADD_TINT) ? material_color + color : material_color * color;
}

// A vertex of the mesh, with what it takes to step along the surface: see core/assets/tangents.h.
struct RestVertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
  vec3 tangent;
  vec4 uv_slopes;
  vec4 normal_slopes;
};
