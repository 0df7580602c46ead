// Draws two patches of each small particle, without the triangle pipeline, whose cost does not
// shrink with the triangle. See core/assets/patches.h.

layout(local_size_x = SPLAT_GROUP) in;

uniform int first_record;
uniform int record_count;

uniform vec3 probe_positions[8];
uniform vec3 probe_normals[8];
uniform vec2 probe_uvs[8];
uniform vec4 probe_colors[8];
uniform mat3x4 patch_fits[2];
uniform float patch_diagonals[2]; // the most that a point's two coordinates add up to
uniform float front_sign;         // of the area on screen of a patch that faces the camera

// The columns of each matrix are the value in the middle, and its change along the two sides.
struct Patch {
  mat3 position; // in the mesh's space
  mat3x2 uv;
  mat3x4 color;
  vec3 rest_position, rest_normal;
};

Patch deform_patch(int which) {
  mat4x3 rest_positions;
  mat4x3 positions;
  mat4x2 uvs;
  mat4 colors;
  vec4 mean = vec4(0.0);
  vec3 rest_normal = vec3(0.0);
  for (int i = 0; i < 4; i++) {
    int at = 4 * which + i;
    vec4 rest_color = bool(VERTEX_COLORS) ? decode_color(probe_colors[at]) : vec4(1.0);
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
  mat3x4 color = bool(VERTEX_COLORS) ? colors * fit : mat3x4(mean, vec4(0.0), vec4(0.0));
  return Patch(positions * fit, uvs * fit, color, rest_positions * fit[0], rest_normal);
}

// A patch is so small that perspective does not bend it: it is a parallelogram on screen too.
struct Footprint {
  vec2 middle; // in pixels
  mat2 sides;
  vec3 depth; // in the middle, and along the sides
  bool is_in_range;
};

Footprint project(mat3 world) {
  mat3x4 clip = view_projection * mat3x4(vec4(world[0], 1), vec4(world[1], 0), vec4(world[2], 0));
  vec2 ndc = clip[0].xy / clip[0].w;
  vec2 to_pixels = vec2(splat_size) / 2.0;
  mat2 sides = mat2((clip[1].xy - ndc * clip[1].w) * to_pixels,
                    (clip[2].xy - ndc * clip[2].w) * to_pixels) / clip[0].w;
#if SHADOW_PASS
  vec3 depth = vec3(clip[0].z + 1.0, clip[1].z, clip[2].z) / 2.0;
  bool is_in_range = true;
#else
  vec3 range = vec3(dot(frame.eye.xyz, frame.backward.xyz), 0, 0) - frame.backward.xyz * world;
  float steps_a_unit = frame.depths.w * DEPTH_STEPS / (log(2.0) * range.x);
  vec3 depth = vec3(splat_depth(range.x), range.yz * steps_a_unit);
  bool is_in_range = range.x > frame.depths.x && range.x < frame.depths.y;
#endif
  return Footprint((ndc + 1.0) * to_pixels, sides, depth, is_in_range);
}

// The whole patch is lit as its middle is.
Light light_patch(Patch part, Instance instance, vec3 position, bool is_back) {
  vec3 across = cross(part.position[1], part.position[2]);
  vec3 normal = bool(DEFORMED_NORMALS) ? across : part.rest_normal;
  normal = normal_to_world(instance, normal);
  normal = bool(FLIP_BACKS) && is_back ? -normal : normal;
  return gather_light(normal, position, to_world(instance, part.rest_position));
}

// The mipmap that the rasteriser would have picked.
float texture_level(mat2 uv_per_pixel) {
  vec2 size = vec2(textureSize(material_texture, 0).xy);
  vec2 across = uv_per_pixel[0] * size;
  vec2 up = uv_per_pixel[1] * size;
  return 0.5 * log2(max(dot(across, across), dot(up, up))) + SAMPLE_LEVEL_BIAS;
}

struct Paint {
  float diagonal;
  mat3x2 uv;
  float layer, level;
  mat3x4 tint; // with the light that falls on it
  vec3 glow;
};

void plot(ivec2 pixel, int sample_number, vec3 place, vec3 depths, Paint paint) {
  vec4 color = bool(VERTEX_COLORS) ? paint.tint * place : paint.tint[0];
#if TEXTURED && (CUTOUT || !SHADOW_PASS)
  // This texture was filtered in advance: see core/assets/mipmaps.h.
  vec4 texel = textureLod(material_texture, IN_LAYER(paint.uv * place, paint.layer), paint.level);
  color *= bool(LINEAR_LIGHT) ? vec4(texel.rgb * texel.rgb, texel.a) : texel;
#endif
  float depth = dot(depths, place);
#if SHADOW_PASS
  uint word = floatBitsToUint(clamp(depth, 1e-30, 1.0));
#elif LEVEL_COLORS
  uint word = pack_splat(depth, decode_color(vec4(level_color, 1.0)).rgb, pixel);
#else
  uint word = pack_splat(depth, color.rgb + paint.glow, pixel);
#endif
  if (place.y + place.z <= paint.diagonal && (!bool(CUTOUT) || color.a >= cutoff)) {
    atomicMin(splats[splat_index(pixel, sample_number)], word);
  }
}

// Walks just the samples inside the parallelogram, row by row. It is one loop and not two, so that
// the threads of a group, whose patches differ in shape, wait for each other least.
void fill(Footprint footprint, mat2 to_patch, int sample_number, Paint paint) {
  vec2 offset = SAMPLES > 1 ? frame.samples[sample_number].xy : vec2(0.0);
  vec2 middle = footprint.middle - 0.5 - offset;
  float half_height = (abs(footprint.sides[0].y) + abs(footprint.sides[1].y)) / 2.0;
  float last_row = min(floor(middle.y + half_height), float(splat_size.y - 1));
  // Each pair of opposite sides bounds a slanting strip.
  vec2 per_column = mix(to_patch[0], vec2(1e-5), lessThan(abs(to_patch[0]), vec2(1e-5)));
  vec2 slant = -to_patch[1] / per_column;
  vec2 half_width = 0.5 / abs(per_column);

  vec2 pixel = vec2(0.0, max(ceil(middle.y - half_height), 0.0));
  do {
    vec2 strips = middle.x + slant * (pixel.y - middle.y);
    vec2 lefts = strips - half_width;
    vec2 rights = strips + half_width;
    float right = min(min(rights.x, rights.y), float(splat_size.x - 1));
    pixel.x = max(pixel.x, ceil(max(lefts.x, lefts.y)));
    if (pixel.x <= right && pixel.y <= last_row) {
      vec3 place = vec3(1.0, to_patch * (pixel - middle));
      plot(ivec2(pixel), sample_number, place, footprint.depth, paint);
    }
    pixel = pixel.x + 1.0 <= right ? pixel + vec2(1.0, 0.0) : vec2(0.0, pixel.y + 1.0);
  } while (pixel.y <= last_row);
}

void draw_patch(int which, Instance instance, vec4 instance_color, float layer) {
  Patch part = deform_patch(which);
  mat3 turn = mat3(node_transform) * instance.size;
  mat3 world = mat3(to_world(instance, part.position[0]),
                    turn * rotate_by(instance.rotation, part.position[1] * instance.scale),
                    turn * rotate_by(instance.rotation, part.position[2] * instance.scale));
  Footprint footprint = project(world);
  float area = determinant(footprint.sides) * front_sign;
  // Written so that NaN fails too.
  bool shows = (bool(BOTH_SIDES) ? abs(area) : area) > 1e-6 && abs(area) < 1e12;
  if (!shows || !footprint.is_in_range) {
    return;
  }

  mat2 to_patch = inverse(footprint.sides);
  float level = texture_level(mat2(part.uv[1], part.uv[2]) * to_patch);
  vec4 middle = tint_of(part.color[0] * instance_color);
  mat3x4 tint = mat3x4(middle, tint_of((part.color[0] + part.color[1]) * instance_color) - middle,
                       tint_of((part.color[0] + part.color[2]) * instance_color) - middle);
  Paint paint = Paint(patch_diagonals[which], part.uv, layer, level, tint, vec3(0.0));
#if !SHADOW_PASS
  Light light = light_patch(part, instance, world[0], area < 0.0);
#if FOG
  vec4 fog = fog_before(world[0]);
  light = Light(light.diffuse * (1.0 - fog.a), mix(light.specular, fog.rgb, fog.a));
#endif
  paint.tint = matrixCompMult(tint, outerProduct(vec4(light.diffuse, 1.0), vec3(1.0)));
  paint.glow = light.specular;
#endif
  for (int i = 0; i < max(SAMPLES, 1); i++) {
    fill(footprint, to_patch, i, paint);
  }
}

// Spare threads of the last group draw the last particle again, which changes nothing.
void main() {
  int record = first_record + min(int(gl_GlobalInvocationID.x), record_count - 1) * RECORD_TEXELS;
  Instance instance = fetch_instance(record);
  vec4 color = fetch_color(record);
  load_inputs(record);
  float layer = fetch_sheet(record).x;
  draw_patch(0, instance, color, layer);
  draw_patch(1, instance, color, layer);
}
