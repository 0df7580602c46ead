#include "render/resources/instance_buffer.h"

#include "particles/appearance/flipbook.h"
#include "particles/appearance/trail.h"
#include "render/plan/input_reader.h"

_Static_assert(LEPIDA_LAYER_STRIDE >= LEPIDA_MAX_FRAMES, "a frame would be taken for a layer");

// Instances are assembled a field at a time, in chunks that fit this array, and then copied whole.
// Mapped GPU memory is slow to write in scattered pieces.
enum { CHUNK_FLOATS = 8192 };

typedef struct LepidaInstanceScratch {
  LepidaPoses poses;
  float instances[CHUNK_FLOATS];
} Scratch;

typedef struct Chunk {
  LepidaBlock rows;
  size_t first_pose;
  size_t stride; // floats from one instance to the next
  float *instances;
} Chunk;

// What every instance of one draw item shares.
typedef struct Writer {
  const LepidaFrame *frame;
  const LepidaDrawItem *item;
  const LepidaRenderable *renderable;
  LepidaInputReader inputs; // with the fixed texels, its defaults are all of an object's instance
  LepidaViewer viewer;
  LepidaSimd simd;
  Scratch *scratch;
  float *texels; // the mapped buffer
} Writer;

static const float IDENTITY[][4] = {[LEPIDA_INSTANCE_POSITION] = {0, 0, 0, 1},
                                    [LEPIDA_INSTANCE_ROTATION] = {0, 0, 0, 1},
                                    [LEPIDA_INSTANCE_COLOR] = {1, 1, 1, 1},
                                    [LEPIDA_INSTANCE_EXTRA] = {1, 1, 1, 0}};

static void prepare(Writer *writer, const LepidaFrame *frame, const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  writer->frame = frame;
  writer->item = item;
  writer->simd = lepida_workers_simd(frame->setup.workers);
  writer->renderable = renderable;
  lepida_input_reader_init(&writer->inputs, renderable, item->has_extra_texel, writer->simd);
  memcpy(writer->inputs.defaults, IDENTITY,
         (size_t)writer->inputs.layout.fixed_texels * sizeof(vec4s));
  if (renderable->swarm) {
    writer->viewer = lepida_swarm_viewer(renderable->swarm, &frame->camera);
  }
}

static void write_extra_texel(const Writer *writer, const LepidaPoses *poses, Chunk chunk) {
  const LepidaDrawItem *item = writer->item;
  const LepidaRenderable *renderable = writer->renderable;
  float frames[LEPIDA_BLOCK];
  uint8_t layers[LEPIDA_BLOCK];
  const LepidaRows rows = {renderable->swarm, chunk.rows, writer->simd, renderable->time};
  lepida_rows_pick(&rows, &renderable->textures, LEPIDA_STREAM_TEXTURE, layers);
  if (item->flipbook) {
    lepida_flipbook_frames(&rows, &frames);
  }
  for (size_t i = 0, at = chunk.first_pose; i < chunk.rows.count; i++, at++) {
    float *texel = &chunk.instances[i * chunk.stride + 4 * LEPIDA_INSTANCE_EXTRA];
    for (int axis = 0; axis < 3; axis++) {
      texel[axis] = item->is_scaled ? poses->scale[axis][at] : 1;
    }
    // The frame is truncated to the precision of the sum, or it could round up to the next.
    const float frame = item->flipbook ? (float)(int)(frames[i] * 256) / 256 : 0;
    texel[3] = (float)(layers[i] * LEPIDA_LAYER_STRIDE) + frame;
  }
}

static void write_chunk(const Writer *writer, const LepidaPoses *poses, Chunk chunk) {
  for (size_t i = 0, at = chunk.first_pose; i < chunk.rows.count; i++, at++) {
    float(*texels)[4] = (float(*)[4]) & chunk.instances[i * chunk.stride];
    for (int component = 0; component < 4; component++) {
      texels[LEPIDA_INSTANCE_POSITION][component] =
          component < 3 ? poses->position[component][at] : poses->size[at];
      texels[LEPIDA_INSTANCE_ROTATION][component] = poses->rotation[component][at];
      texels[LEPIDA_INSTANCE_COLOR][component] = poses->color[component][at];
    }
  }
  if (writer->item->has_extra_texel) {
    write_extra_texel(writer, poses, chunk);
  }
  for (size_t i = 0; writer->renderable->is_trail && i < chunk.rows.count; i++) {
    vec4s *texels = (vec4s *)&chunk.instances[i * chunk.stride];
    vec4s *points = texels + writer->inputs.layout.texels;
    lepida_trail_read(writer->renderable->swarm, chunk.rows.first + i,
                      lepida_pose_vec3(poses->position, chunk.first_pose + i), points);
    // A ribbon has no rotation, so that texel says whether it must be kept from overlapping itself.
    texels[LEPIDA_INSTANCE_ROTATION].x =
        writer->item->blend != LEPIDA_BLEND_NONE &&
        lepida_trail_has_corner(points, writer->item->trail_points);
  }
  for (int i = 0; i < writer->inputs.layout.field_count; i++) {
    const LepidaInstanceField *field = &writer->inputs.layout.fields[i];
    for (int component = 0; component < field->width; component++) {
      lepida_input_read(&writer->inputs, field, component, chunk.rows, poses, chunk.first_pose,
                        &chunk.instances[field->offset + component], chunk.stride);
    }
  }
}

static void finish_poses(const Writer *writer, LepidaBlock block, LepidaPoses *poses) {
  lepida_pose_appearance(writer->renderable->swarm, block, &writer->viewer, writer->simd, poses);
  lepida_pose_stretch_offset(writer->renderable->swarm, block, writer->simd, poses);
}

// Copies each instance that is visible in the view to its position in its batch.
static void scatter(const Writer *writer, int view, Chunk chunk) {
  const LepidaDrawItem *group = writer->item;
  const uint8_t *variants = lepida_frame_block(writer->frame, group, chunk.rows.index, 0)->variants;
  const size_t count = group->group_size;
  LepidaCulledBlock *blocks[LEPIDA_MAX_ASSET_CHOICES] = {0};
  for (size_t variant = 0; variant < count; variant++) {
    blocks[variant] = lepida_frame_block(writer->frame, group + variant, chunk.rows.index, view);
  }
  const uint32_t *ranks = view == 0 && group->sort != LEPIDA_SORT_NONE
                              ? &writer->frame->ranks[group->first_rank + chunk.rows.first]
                              : NULL;
  for (size_t i = 0; i < chunk.rows.count; i++) {
    // The first mesh may draw rows of the others: see `count_shared_bands` in plan/cull.c.
    const bool is_first = count == 1 || blocks[0]->bands[chunk.first_pose + i] != LEPIDA_CULLED;
    const size_t variant = is_first ? 0 : variants[chunk.first_pose + i];
    const LepidaBatch *batches = group[variant].batches[view];
    LepidaCulledBlock *culled = blocks[variant];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each variant is below the count
    const int band = culled->bands[chunk.first_pose + i];
    if (band != LEPIDA_CULLED && group[variant].lod_table.bands[band].path != LEPIDA_PATH_NATIVE) {
      const size_t index = ranks ? ranks[i] : culled->starts[band]++;
      float *target = writer->texels + 4 * batches[band].first_texel + index * chunk.stride;
      for (size_t at = 0; at < chunk.stride; at += 4) {
        memcpy(&target[at], &chunk.instances[i * chunk.stride + at], sizeof(vec4s));
      }
    }
  }
}

// Returns whether the CPU draws every visible row of a block, as a sprite.
static bool has_only_sprites(const Writer *writer, LepidaBlock block) {
  const LepidaDrawItem *item = writer->item;
  return item->group_size == 1 && lepida_item_has_sprites(item) &&
         !memchr(lepida_frame_block(writer->frame, item, block.index, 0)->bands, 0, block.count);
}

static void write_block(void *context, LepidaBlock block) {
  const Writer *writer = context;
  if (has_only_sprites(writer, block)) {
    return;
  }
  Scratch *scratch = &writer->scratch[block.worker];
  const LepidaSwarm *swarm = writer->renderable->swarm;
  if (writer->renderable->is_trail) {
    lepida_trail_positions(swarm, block, writer->simd, &scratch->poses);
    lepida_trail_appearance(swarm, block, &writer->viewer, writer->simd, &scratch->poses);
  } else {
    lepida_pose_cached_positions(swarm, block, &scratch->poses);
    finish_poses(writer, block, &scratch->poses);
  }
  Chunk chunk = {.rows = block,
                 .stride = 4 * (size_t)writer->item->instance_texels,
                 .instances = scratch->instances};
  for (; chunk.first_pose < block.count; chunk.first_pose += chunk.rows.count) {
    chunk.rows.first = block.first + chunk.first_pose;
    chunk.rows.count = LEPIDA_MIN(block.count - chunk.first_pose, CHUNK_FLOATS / chunk.stride);
    write_chunk(writer, &scratch->poses, chunk);
    for (int view = 0; view < writer->frame->view_count; view++) {
      scatter(writer, view, chunk);
    }
  }
}

static void write_item(Writer *writer, const LepidaFrame *frame, const LepidaDrawItem *item) {
  prepare(writer, frame, item);
  if (item->renderable.swarm) {
    lepida_workers_run(frame->setup.workers, item->renderable.swarm->columns.rows, write_block,
                       writer);
    return;
  }
  for (int view = 0; view < frame->view_count; view++) {
    for (int band = 0; band < item->lod_table.count; band++) {
      const LepidaBatch *batch = &item->batches[view][band];
      memcpy(writer->texels + 4 * batch->first_texel, writer->inputs.defaults,
             batch->count * (size_t)writer->inputs.layout.texels * sizeof(vec4s));
    }
  }
}

// Gives the writer its scratch memory, and maps `count` texels for it.
static bool begin(Writer *writer, LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                  size_t count, LepidaError *error) {
  const size_t limit = frame->setup.max_instance_texels;
  if (count > limit) {
    return lepida_fail(error, "the particles in view take %zu texels, and the GL driver allows %zu",
                       count, limit);
  }
  if (!LEPIDA_RESERVE(buffer->scratch, lepida_workers_threads(frame->setup.workers), error)) {
    return false;
  }
  const bool grows = count * sizeof(vec4s) > buffer->gpu.capacity;
  const size_t reserved = grows ? LEPIDA_MIN(count + count / 4, limit) : count;
  lepida_gpu_buffer_bind(&buffer->gpu, LEPIDA_GPU_TEXELS, reserved * sizeof(vec4s));
  writer->scratch = buffer->scratch;
  writer->texels = lepida_gpu_buffer_map(&buffer->gpu, count * sizeof(vec4s));
  return writer->texels ||
         lepida_fail(error, "the GL driver has no room for the particles in view");
}

bool lepida_instances_upload(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                             LepidaError *error) {
  Writer writer;
  if (!begin(&writer, buffer, frame, LEPIDA_MAX(frame->texel_count, 1), error)) {
    return false;
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    if (frame->items[i].group_size > 0) {
      write_item(&writer, frame, &frame->items[i]);
    }
  }
  lepida_gpu_buffer_unmap(&buffer->gpu);
  size_t indices = 0;
  for (size_t i = 0; i < frame->blended_count; i++) {
    indices = LEPIDA_MAX(indices, frame->blended[i].index_count);
  }
  if (indices > 0) {
    lepida_gpu_buffer_bind(&buffer->sorted_indices, LEPIDA_GPU_GEOMETRY,
                           indices * sizeof(uint32_t));
  }
  return true;
}

bool lepida_instances_upload_rows(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                                  const LepidaDrawItem *item, LepidaBlock rows, bool untransformed,
                                  LepidaError *error) {
  Writer writer;
  prepare(&writer, frame, item);
  const size_t stride = 4 * (size_t)writer.inputs.layout.texels;
  if (!begin(&writer, buffer, frame, rows.count * stride / 4, error)) {
    return false;
  }
  if (item->renderable.swarm) {
    lepida_pose_positions(item->renderable.swarm, rows, writer.simd, &writer.scratch->poses);
    finish_poses(&writer, rows, &writer.scratch->poses);
    write_chunk(&writer, &writer.scratch->poses, (Chunk){rows, 0, stride, writer.texels});
  } else {
    memcpy(writer.texels, writer.inputs.defaults, stride * sizeof(float));
  }
  // The extra texel's last float, the layer and frame, is kept.
  const size_t floats = 4 * (size_t)writer.inputs.layout.fixed_texels - item->has_extra_texel;
  for (size_t i = 0; untransformed && i < rows.count; i++) {
    memcpy(&writer.texels[i * stride], IDENTITY, floats * sizeof(float));
  }
  lepida_gpu_buffer_unmap(&buffer->gpu);
  return true;
}

void lepida_instances_free(LepidaInstanceBuffer *buffer, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_buffer_delete(&buffer->gpu);
    lepida_gpu_buffer_delete(&buffer->sorted_indices);
  }
  lepida_free(buffer->scratch);
}
