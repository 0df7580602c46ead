// The material's colour and texture, and the types and inputs of its effects.
#include "include/instance"
#include "include/parts"

// The argument of an effect's `deform`, in the mesh's own space.
struct Vertex {
  vec3 position;
  vec3 normal;
  vec2 uv;
  vec4 color;
};

// The argument of an effect's `shade`, in world space, before the cutout and the lighting.
struct Surface {
  vec4 color;
  vec2 uv;
  vec3 normal;
  vec3 position;
};

// Effects read these.
float time, age;
vec3 velocity;
uniform vec4 wing_axes[3]; // see LepidaWingAxes in core/assets/mesh/mesh.h

#if TEXTURE_ARRAY
uniform sampler2DArray material_texture;
#define IN_LAYER(uv, layer) vec3(uv, layer)
#else
uniform sampler2D material_texture;
#define IN_LAYER(uv, layer) (uv)
#endif
uniform vec4 material_color;
uniform vec3 material_emissive;
uniform float cutoff;
uniform vec3 lod_color;

// A sample covers less than a pixel, and so can read a finer mip level.
const float SAMPLE_LOD_BIAS = -0.5 * log2(float(max(SAMPLES, 1)));

// Returns the factor for the texture, given the vertex's colour times the instance's.
vec4 tint_of(vec4 color) {
  return ADD_TINT ? material_color + color : material_color * color;
}
