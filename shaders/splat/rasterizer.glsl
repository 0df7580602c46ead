// A compute-shader rasteriser for small particles, which avoids the pipeline's cost per triangle.
// Each thread draws two patches of one particle: see core/assets/mesh/patches.h.
#include "include/material"
#include "generated/vertex_effects"
#include "splat/buffer"

uniform ivec2 splat_size;

layout(local_size_x = LEPIDA_SPLAT_GROUP_SIZE) in;

uniform int instance_count;
uniform vec3 probe_positions[8], probe_normals[8];
uniform vec2 probe_uvs[8];
uniform vec4 probe_colors[8];
uniform mat3x4 patch_fits[2];
uniform float patch_diagonals[2]; // the largest sum of a point's two coordinates
uniform float front_sign;         // of the screen-space area of a front-facing patch
uniform float patch_overlap;      // see splat_pass.c

// In pixels. Only an effect that understates its reach can exceed this, which bounds the loop.
const vec2 MAX_EXTENT = vec2(250.0);

// The columns of each matrix are the value at the centre, and its change along the two sides.
struct Patch {
  mat3 position; // in the mesh's space
  mat3x2 uv;
  mat3x4 color;
  vec3 rest_position, rest_normal;
};

struct Shading {
  float diagonal;
  mat3x2 uv;
  float layer, level;
  mat3x4 tint; // multiplies the texture
  vec3 added;
};

// The entry file defines these. The first gives the depth at a patch's centre and its change along
// the sides, or returns false to clip the patch. The last writes to the splat buffer.
bool project_depth(mat3 world, mat3x4 clip, float variation, out vec3 depth);
void shade_patch(inout Shading shading, Patch part, Instance instance, mat3 world, bool is_back);
void store_sample(int index, float depth, vec3 color);

Patch deform_patch(int which) {
  mat4x3 rest_positions, positions;
  mat4x2 uvs;
  mat4 colors;
  vec4 mean = vec4(0.0);
  vec3 rest_normal = vec3(0.0);
  for (int i = 0; i < 4; i++) {
    int at = 4 * which + i;
    vec4 rest_color = VERTEX_COLORS ? decode_color(probe_colors[at]) : vec4(1.0);
    Vertex probe = Vertex(probe_positions[at], probe_normals[at], probe_uvs[at], rest_color);
    rest_positions[i] = probe.position;
    rest_normal += probe.normal;
    deform_all(probe);
    positions[i] = probe.position;
    uvs[i] = probe.uv;
    colors[i] = probe.color;
    mean += probe.color / 4.0;
  }
  mat3x4 fit = patch_fits[which];
  mat3x4 color = VARYING_COLORS ? colors * fit : mat3x4(mean, vec4(0.0), vec4(0.0));
  return Patch(positions * fit, uvs * fit, color, rest_positions * fit[0], rest_normal);
}

// A patch is so small that perspective does not bend it: it is a parallelogram on screen too.
struct Footprint {
  vec2 center; // in pixels
  mat2 sides;
  vec3 depth; // at the centre, and along the sides
  bool is_in_range;
};

Footprint project(mat3 world, float variation) {
  mat3x4 clip = view_projection * mat3x4(vec4(world[0], 1), vec4(world[1], 0), vec4(world[2], 0));
  vec2 ndc = clip[0].xy / clip[0].w;
  vec2 to_pixels = vec2(splat_size) / 2.0;
  mat2 sides = mat2((clip[1].xy - ndc * clip[1].w) * to_pixels,
                    (clip[2].xy - ndc * clip[2].w) * to_pixels) / clip[0].w;
  vec3 depth;
  bool is_in_range = project_depth(world, clip, variation, depth);
  return Footprint((ndc + 1.0) * to_pixels, sides, depth, is_in_range);
}

// Returns the mip level that a fragment shader would sample.
float mip_level(mat2 uv_per_pixel) {
  vec2 size = vec2(textureSize(material_texture, 0).xy);
  vec2 across = uv_per_pixel[0] * size;
  vec2 up = uv_per_pixel[1] * size;
  return 0.5 * log2(max(dot(across, across), dot(up, up))) + SAMPLE_LOD_BIAS;
}

void write_sample(ivec2 pixel, int sample_index, vec3 point, vec3 depths, Shading shading) {
  vec4 color = VARYING_COLORS ? shading.tint * point : shading.tint[0];
  if (TEXTURED) {
    vec2 uv = shading.uv * point;
    vec4 texel = textureLod(material_texture, IN_LAYER(uv, shading.layer), shading.level);
    // For a prefiltered texture, see core/assets/image/mipmaps.h.
    color *= PREFILTERED && LINEAR_LIGHT ? vec4(texel.rgb * texel.rgb, texel.a) : texel;
  }
  if (point.y + point.z <= shading.diagonal && (CUTOUT == 0 || color.a >= cutoff)) {
    store_sample(splat_index(pixel, splat_size.x, sample_index), dot(depths, point),
                 color.rgb + shading.added);
  }
}

// Visits only the samples inside the parallelogram, row by row. One flat loop diverges less than
// two nested ones, as the patches of a group differ in shape.
void fill(Footprint footprint, mat2 to_patch, int sample_index, Shading shading) {
  vec2 offset = SAMPLES > 1 ? frame.sample_offsets[sample_index].xy : vec2(0.0);
  vec2 center = footprint.center - 0.5 - offset;
  float reach = BUTTERFLY ? 0.5 + patch_overlap : 0.5;
  float half_height = (abs(footprint.sides[0].y) + abs(footprint.sides[1].y)) * reach;
  float last_row = min(floor(center.y + half_height), float(splat_size.y - 1));
  // Each pair of opposite sides bounds a slanting strip.
  vec2 per_column = mix(to_patch[0], vec2(1e-5), lessThan(abs(to_patch[0]), vec2(1e-5)));
  vec2 slope = -to_patch[1] / per_column;
  vec2 half_width = reach / abs(per_column);

  vec2 pixel = vec2(0.0, max(ceil(center.y - half_height), 0.0));
  do {
    vec2 strips = center.x + slope * (pixel.y - center.y);
    vec2 lefts = strips - half_width;
    vec2 rights = strips + half_width;
    float right = min(min(rights.x, rights.y), float(splat_size.x - 1));
    pixel.x = max(pixel.x, ceil(max(lefts.x, lefts.y)));
    if (pixel.x <= right && pixel.y <= last_row) {
      vec3 point = vec3(1.0, to_patch * (pixel - center));
      write_sample(ivec2(pixel), sample_index, point, footprint.depth, shading);
    }
    pixel = pixel.x + 1.0 <= right ? pixel + vec2(1.0, 0.0) : vec2(0.0, pixel.y + 1.0);
  } while (pixel.y <= last_row);
}

void draw_patch(int which, Instance instance, vec4 instance_color, float layer) {
  Patch part = deform_patch(which);
  mat3 world = mat3(to_world(instance, part.position[0]),
                    direction_to_world(instance, part.position[1]),
                    direction_to_world(instance, part.position[2]));
  float variation = fract(dot(instance_color.rgb, vec3(3.17, 7.53, 11.31)) + 97.3 * instance.size);
  Footprint footprint = project(world, variation);
  float area = determinant(footprint.sides) * front_sign;
  vec2 extent = abs(footprint.sides[0]) + abs(footprint.sides[1]);
  // Written so that NaN fails too.
  bool is_visible = (TWO_SIDED ? abs(area) : area) > 1e-6 && all(lessThan(extent, MAX_EXTENT));
  if (!is_visible || !footprint.is_in_range) {
    return;
  }

  mat2 to_patch = inverse(footprint.sides);
  float level = mip_level(mat2(part.uv[1], part.uv[2]) * to_patch);
  vec4 center = tint_of(part.color[0] * instance_color);
  mat3x4 tint = mat3x4(center, tint_of((part.color[0] + part.color[1]) * instance_color) - center,
                       tint_of((part.color[0] + part.color[2]) * instance_color) - center);
  Shading shading = Shading(patch_diagonals[which], part.uv, layer, level, tint, vec3(0.0));
  shade_patch(shading, part, instance, world, area < 0.0);
  shading.layer = layer_of_side(layer, area < 0.0);
  for (int i = 0; i < max(SAMPLES, 1); i++) {
    fill(footprint, to_patch, i, shading);
  }
}

// Spare threads of the last group draw the last particle again, which changes nothing.
void main() {
  int particle = min(int(gl_GlobalInvocationID.x), instance_count - 1);
  int index = find_instance(particle);
  Instance instance = fetch_instance(index);
  vec4 color = fetch_color(index);
  load_inputs(index);
  float layer = fetch_layer_and_frame(index).x;
  draw_patch(0, instance, color, layer);
  draw_patch(1, instance, color, layer);
}
