// As post/resolve, but takes each sample from the native rasteriser's image or from the target,
// whichever is nearer. The instance buffer holds that image: see core/render/raster/resolve.h.
#include "post/composite"

// Otherwise the target has only the background here, which is the same in all of a pixel's samples.
const bool HAS_SURFACES = VARIANT == 1;
const int TILE_BITS = 5, TILE_PIXELS = 1 << 2 * TILE_BITS;

uniform SCREEN_SAMPLER opaque_depths;
flat in vec4 source_size; // in tiles

layout(location = 0) out vec4 pixel;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  ivec2 tile = texel >> TILE_BITS, in_tile = texel - (tile << TILE_BITS);
  int index = (tile.y * int(source_size.x) + tile.x) * 2 * TILE_PIXELS +
              (in_tile.y << TILE_BITS) + in_tile.x;
  ivec4 colors = floatBitsToInt(instance_texel(index));
  vec4 depths = HAS_SURFACES ? instance_texel(index + TILE_PIXELS) : vec4(0.0);
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; i++) {
    vec4 color = fetch_sample(opaque_colors, texel, HAS_SURFACES ? i : 0);
    float depth = HAS_SURFACES ? fetch_sample(opaque_depths, texel, i).r : 1.0;
    vec3 native = vec3(ivec3(colors[i]) >> ivec3(0, 8, 16) & 255) * (1.0 / 255.0);
    color = colors[i] != 0 && depths[i] <= depth ? vec4(native, 1.0) : color;
    color.rgb = LINEAR_LIGHT ? clipped_srgb_to_linear(color.rgb) : color.rgb;
    sum += vec4(color.rgb, 1.0) * (color.a + 1e-6);
  }
  pixel = vec4(opaque_pixel(sum.rgb / sum.a).rgb, sum.a / 4.0);
}
