// As post/resolve, but takes each sample from the native rasteriser's image or from the target,
// whichever is nearer. The instance buffer holds that image: see core/render/raster/resolve.h.
#include "post/composite"

// VARIANT is the tile's LepidaTileContents. The background is the same in all of a pixel's samples.
const int BACKGROUND = 0, ANY_DEPTH = 2;
const int TILE_BITS = 5, TILE_PIXELS = 1 << 2 * TILE_BITS;

uniform SCREEN_SAMPLER opaque_depths;
flat in vec4 source_size; // in tiles

layout(location = 0) out vec4 pixel;

vec4 weighted_light(vec4 color) {
  vec3 light = LINEAR_LIGHT ? clipped_srgb_to_linear(color.rgb) : color.rgb;
  return vec4(light, 1.0) * (color.a + 1e-6);
}

vec4 sum_nearest(ivec2 texel, ivec4 colors, vec4 depths) {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; i++) {
    vec4 native = vec4(vec3(ivec3(colors[i]) >> ivec3(0, 8, 16) & 255) * (1.0 / 255.0), 1.0);
    bool is_nearer = depths[i] <= fetch_sample(opaque_depths, texel, i).r;
    vec4 color = fetch_sample(opaque_colors, texel, i);
    sum += weighted_light(is_nearer && colors[i] != 0 ? native : color);
  }
  return sum;
}

// `native` is the sum of some samples' light, and has a bit for each of them.
vec4 add_the_rest(ivec2 texel, vec4 native) {
  vec4 shows = vec4(~ivec4(native.a) >> ivec4(0, 1, 2, 3) & 1);
  float count = dot(shows, vec4(1.0));
  vec4 sum = vec4(native.rgb, 4.0 - count);
  for (int i = 0; i < (VARIANT == BACKGROUND ? 1 : 4); i++) {
    float weight = VARIANT == BACKGROUND ? count : shows[i];
    sum += weight * weighted_light(fetch_sample(opaque_colors, texel, i));
  }
  return sum;
}

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 tile = texel >> TILE_BITS;
  ivec2 in_blocks = (texel & 16) << ivec2(4, 5) | (texel & 12) << ivec2(2, 4) |
                    (texel & 3) << ivec2(0, 2);
  int index = (tile.y * int(source_size.x) + tile.x) * 2 * TILE_PIXELS + in_blocks.x + in_blocks.y;
  vec4 native = instance_texel(index);
  vec4 sum = VARIANT == ANY_DEPTH
                 ? sum_nearest(texel, floatBitsToInt(native), instance_texel(index + TILE_PIXELS))
                 : add_the_rest(texel, native);
  pixel = vec4(opaque_pixel(sum.rgb / sum.a).rgb, sum.a / 4.0);
}
