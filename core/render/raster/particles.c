#include "render/raster/particles.h"

#include "particles/appearance/flipbook.h"

static void find_layers_and_frames(const LepidaDrawItem *item, const LepidaRows *rows,
                                   float (*values)[LEPIDA_BLOCK]) {
  const size_t count = rows->block.count;
  if (item->flipbook) {
    lepida_flipbook_frames(rows, values);
    // The frame is truncated to the precision of the sum, or it could round up to the next.
    for (size_t i = 0; i < count; i++) {
      (*values)[i] = (float)(int)((*values)[i] * 256) / 256;
    }
  } else {
    memset(*values, 0, count * sizeof **values);
  }
  if (item->has_texture_array) {
    uint8_t layers[LEPIDA_BLOCK];
    lepida_rows_pick(rows, &item->renderable.textures, LEPIDA_STREAM_TEXTURE, layers);
    for (size_t i = 0; i < count; i++) {
      (*values)[i] += (float)(layers[i] * LEPIDA_LAYER_STRIDE);
    }
  }
}

void lepida_raster_particles(const LepidaFrame *frame, const LepidaDrawItem *item,
                             LepidaBlock block, LepidaRasterParticle particles[LEPIDA_BLOCK]) {
  const LepidaSwarm *swarm = item->renderable.swarm;
  const LepidaSimd simd = lepida_workers_simd(frame->setup.workers);
  const LepidaViewer viewer = lepida_swarm_viewer(swarm, &frame->camera);
  LepidaPoses poses;
  lepida_pose_cached_positions(swarm, block, &poses);
  lepida_pose_appearance(swarm, block, &viewer, simd, &poses);
  lepida_pose_stretch_offset(swarm, block, simd, &poses);
  float layers_and_frames[LEPIDA_BLOCK];
  find_layers_and_frames(item, &(LepidaRows){swarm, block, simd, item->renderable.time},
                         &layers_and_frames);
  lepida_particle_kernels(simd)->pack(&poses, layers_and_frames, item->is_scaled, block.count,
                                      particles);
}

LepidaProjection lepida_raster_projection(const LepidaFrame *frame, const LepidaDrawItem *item,
                                          int view) {
  const LepidaCameraState *camera = &frame->camera;
  const int shadow_size = view > 0 ? frame->lighting.shadows[view - 1].size : 0;
  LepidaProjection projection = {
      .is_perspective = view == 0 && !(camera->ortho_height > 0),
      .near = view == 0 ? camera->near : -INFINITY,
      .far = view == 0 ? camera->far : INFINITY,
      .front_sign = lepida_transform_mirrors(item->renderable.transform) ? -1 : 1,
      .width = view == 0 ? frame->setup.width : shadow_size,
      .height = view == 0 ? frame->setup.height : shadow_size,
  };
  const mat4s clip = glms_mat4_transpose(frame->views[view].view_projection);
  const float sizes[] = {(float)projection.width, (float)projection.height, 1};
  for (int i = 0; i < 3; i++) {
    projection.rows[i] = glms_vec4_scale(glms_vec4_add(clip.col[i], clip.col[3]), sizes[i] / 2);
  }
  if (projection.is_perspective) {
    projection.rows[2] = clip.col[3];
  } else if (view == 0) {
    const vec3s backward = lepida_camera_backward(camera);
    projection.rows[2] = glms_vec4(glms_vec3_negate(backward),
                                   glms_vec3_dot(backward, lepida_camera_position(camera)));
  }
  const mat4s transposed = glms_mat4_transpose(item->renderable.transform);
  for (int i = 0; i < 3; i++) {
    projection.rows[i] = glms_mat4_mulv(transposed, projection.rows[i]);
  }
  return projection;
}
