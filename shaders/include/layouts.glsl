// The data that C writes and shaders read. This file is compiled as both GLSL and C (see
// core/render/shading/layouts.h), so it holds only macros and structs. To give std140 and C the
// same offsets, each line of a struct is a multiple of 16 bytes.

#define LEPIDA_MAX_SUNS 4
#define LEPIDA_MAX_SHADOW_MAPS 4
#define LEPIDA_SHADOW_PYRAMID_CELL 4
#define LEPIDA_MAX_POINT_LIGHTS 32
#define LEPIDA_SKY_LOBES 3
#define LEPIDA_MAX_SAMPLES 32
#define LEPIDA_SPLAT_GROUP_SIZE 256
#define LEPIDA_SPLAT_DEPTH_BITS 21
#define LEPIDA_TRAIL_CURVE_SAMPLES 33

// The flat outputs that relay the uniforms of some suns and shadow maps: see include/relay.glsl.
#define LEPIDA_RELAYED_VECTORS(suns, maps) (3 + 3 * (suns) + 5 * (maps))

// The locations of vertex attributes.
#define LEPIDA_LOCATION_POSITION 0
#define LEPIDA_LOCATION_NORMAL 1
#define LEPIDA_LOCATION_UV 2
#define LEPIDA_LOCATION_COLOR 3
#define LEPIDA_LOCATION_TANGENT 4
#define LEPIDA_LOCATION_UV_SLOPES 5
#define LEPIDA_LOCATION_NORMAL_SLOPES 6
#define LEPIDA_LOCATION_COPY 7
#define LEPIDA_LOCATION_PART 8

// The first texels of an instance. Its effects' inputs follow, and then the points of its trail:
// see core/render/shading/instance_layout.h.
#define LEPIDA_INSTANCE_POSITION 0 // w is the size
#define LEPIDA_INSTANCE_ROTATION 1 // a quaternion
#define LEPIDA_INSTANCE_COLOR 2    // in sRGB
// Optional: the scale, and in w, the texture's layer * LEPIDA_LAYER_STRIDE + the flipbook's frame.
#define LEPIDA_INSTANCE_EXTRA 3
#define LEPIDA_LAYER_STRIDE 1024
// A word of a list is an instance's first texel plus this, which makes its bits a normal float.
#define LEPIDA_LIST_BIAS 0x800000

// Colours are in the space that the scene is lit in.
struct SunUniforms {
  vec4 to_light, color, specular;
};

struct PointLightUniforms {
  vec3 position; float inverse_range; // 0 for no limit
  vec4 color, specular;
};

struct ShadowUniforms {
  mat4 world_to_map;
  vec4 to_light; // the sun's, or in a jittered sub-frame that of one part of its disc
  float texel_size, sun, near, far; // the map serves from near to far in front of the camera
  vec3 padding; float max_penumbra;
};

struct FrameUniforms {
  vec3 eye; float target_height;
  vec3 backward; float is_orthographic;
  vec3 ambient; float time;
  float near, far, splat_nearest, splat_depth_shift; // see splat/buffer.glsl
  vec3 ray_per_x; float center_x; // how the view ray changes with the pixel, from the centre
  vec3 ray_per_y; float center_y;
  vec4 sky_zenith, sky_horizon, sky_ground, sky_halo;
  vec4 sky_irradiance[9], sky_turn; // the cosine and sine of the sky's turn, then the clouds'
  vec4 sky_lobe_directions[LEPIDA_SKY_LOBES], sky_lobe_colors[LEPIDA_SKY_LOBES];
  vec3 sky_scale; float sky_sun_tangent;
  vec3 sky_to_sun; float cloud_cover;
  vec3 sky_sun_color; float sky_padding; // a panorama's sun, or the daylight's disc
  vec3 cloud_sunlight; float cloud_padding;
  vec3 fog_color; float fog_uses_sky;
  float draws_distances, inverse_focus, fog_start, fog_halvings_per_unit;
  vec4 sample_offsets[LEPIDA_MAX_SAMPLES]; // from the pixel's centre
  SunUniforms suns[LEPIDA_MAX_SUNS];
  ShadowUniforms shadows[LEPIDA_MAX_SHADOW_MAPS];
  PointLightUniforms point_lights[LEPIDA_MAX_POINT_LIGHTS];
};
