#include "render/resources/depth_transfer.h"

#include "base/kernel_math.h"

// Depths are converted in pieces that stay in the cache.
enum { PIECE_WIDTH = 2048, PIECE_HEIGHT = 8 };

void lepida_depths_upload(LepidaGpuTexture texture, LepidaGpuFormat format, int layer,
                          LepidaGpuPixels depths, LepidaSimd simd) {
  if (format != LEPIDA_GPU_DEPTH32) {
    lepida_gpu_texture_upload(texture, layer, depths);
    return;
  }
  uint32_t fixed[PIECE_HEIGHT][PIECE_WIDTH];
  for (int y = 0; y < depths.height; y += PIECE_HEIGHT) {
    for (int x = 0; x < depths.width; x += PIECE_WIDTH) {
      const LepidaGpuPixels piece = {fixed,
                                     format,
                                     LEPIDA_MIN(depths.width - x, PIECE_WIDTH),
                                     LEPIDA_MIN(depths.height - y, PIECE_HEIGHT),
                                     PIECE_WIDTH,
                                     .x = depths.x + x,
                                     .y = depths.y + y};
      for (int row = 0; row < piece.height; row++) {
        const float *floats = (float *)depths.first + (size_t)(y + row) * (size_t)depths.stride + x;
        lepida_depth_kernels(simd)->to_fixed_point(floats, (size_t)piece.width, fixed[row]);
      }
      lepida_gpu_texture_upload(texture, layer, piece);
    }
  }
}

void lepida_depths_read(const LepidaGpuFramebuffer *framebuffer, LepidaGpuFormat format,
                        LepidaGpuPixels depths, LepidaSimd simd) {
  depths.format = format == LEPIDA_GPU_DEPTH32 ? format : LEPIDA_GPU_DEPTH32F;
  lepida_gpu_read_pixels(framebuffer, depths);
  for (int y = 0; format == LEPIDA_GPU_DEPTH32 && y < depths.height; y++) {
    float *row = (float *)depths.first + (size_t)y * (size_t)depths.stride;
    lepida_depth_kernels(simd)->from_fixed_point(row, (size_t)depths.width);
  }
}
