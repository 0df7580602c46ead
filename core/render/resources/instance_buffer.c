#include "render/resources/instance_buffer.h"

#include "particles/appearance/flipbook.h"
#include "particles/appearance/trail.h"
#include "render/plan/input_reader.h"

_Static_assert(LEPIDA_LAYER_STRIDE >= LEPIDA_MAX_FRAMES, "a frame would be taken for a layer");

// Instances are assembled a field at a time, in chunks that fit this array, and then copied whole.
// Mapped GPU memory is slow to write in scattered pieces.
enum { CHUNK_FLOATS = 8192 };

// With no more rows than this to write, it is faster to compute each than the whole block.
enum { MAX_SPARSE_ROWS = 8 };

// A list's words must stay finite as floats.
enum { MAX_LISTED_TEXELS = 0x7f800000 - LEPIDA_LIST_BIAS };

// The views in which GL draws a row.
enum { IN_CAMERA = 1, IN_SHADOW_MAP = 2 };

typedef struct LepidaInstanceBlock {
  uint8_t uses[LEPIDA_BLOCK];
  size_t used_count, shadow_only_count;
  size_t next_shadow_only; // the texel of the next instance that only casts a shadow
} InstanceBlock;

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
  InstanceBlock *blocks; // the item's
  float *texels;         // the mapped buffer, or its copy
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

// Where the rows of a block go in one view.
typedef struct Placer {
  const LepidaDrawItem *group;
  int view;
  const uint8_t *variants;
  const uint32_t *ranks; // by row of the swarm, or NULL if the view's batches are in row order
  LepidaCulledBlock *blocks[LEPIDA_MAX_ASSET_CHOICES];
} Placer;

static Placer placer_of(const Writer *writer, size_t block, int view) {
  const LepidaDrawItem *group = writer->item;
  const bool is_sorted = view == 0 && group->sort != LEPIDA_SORT_NONE;
  Placer placer = {group, view, lepida_frame_block(writer->frame, group, block, 0)->variants,
                   is_sorted ? &writer->frame->ranks[group->first_rank] : NULL};
  for (size_t variant = 0; variant < group->group_size; variant++) {
    placer.blocks[variant] = lepida_frame_block(writer->frame, group + variant, block, view);
  }
  return placer;
}

// Takes a row's place in its batch, as a texel or a word. Returns false if it has none.
static inline bool take_place(const Placer *placer, size_t row, size_t *place) {
  const size_t i = row % LEPIDA_BLOCK;
  // The first mesh may draw rows of the others: see `count_shared_bands` in plan/cull.c.
  const bool is_first =
      placer->group->group_size <= 1 || placer->blocks[0]->bands[i] != LEPIDA_CULLED;
  const size_t variant = is_first ? 0 : placer->variants[i];
  const LepidaDrawItem *item = &placer->group[variant];
  LepidaCulledBlock *culled = placer->blocks[variant];
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each variant is below the count
  const int band = culled->bands[i];
  if (band == LEPIDA_CULLED || item->lod_table.bands[band].path == LEPIDA_PATH_NATIVE) {
    return false;
  }
  const LepidaBatch *batch = &item->batches[placer->view][band];
  const size_t index = placer->ranks ? placer->ranks[row] : culled->starts[band]++;
  *place = batch->first + index * batch->stride;
  return true;
}

static void list_instance(const Writer *writer, size_t word, size_t texel) {
  const uint32_t entry = (uint32_t)texel + LEPIDA_LIST_BIAS;
  memcpy(&writer->texels[word], &entry, sizeof entry);
}

// Copies each instance that GL draws to the buffer, and lists it in the shadow maps that it is in.
static void scatter(const Writer *writer, Chunk chunk) {
  InstanceBlock *block = &writer->blocks[chunk.rows.index];
  const uint8_t *uses = &block->uses[chunk.rows.first % LEPIDA_BLOCK];
  uint32_t texels[LEPIDA_BLOCK];
  const Placer camera = placer_of(writer, chunk.rows.index, 0);
  for (size_t i = 0; i < chunk.rows.count; i++) {
    size_t texel = block->next_shadow_only;
    texels[i] = 0;
    if (!uses[i]) {
      continue;
    }
    if (!take_place(&camera, chunk.rows.first + i, &texel)) {
      block->next_shadow_only += chunk.stride / 4;
    }
    texels[i] = (uint32_t)texel;
    for (size_t at = 0; at < chunk.stride; at += 4) {
      memcpy(&writer->texels[4 * texel + at], &chunk.instances[i * chunk.stride + at],
             sizeof(vec4s));
    }
  }
  for (int view = 1; view < writer->frame->view_count; view++) {
    const Placer map = placer_of(writer, chunk.rows.index, view);
    for (size_t i = 0, word; i < chunk.rows.count; i++) {
      if (uses[i] & IN_SHADOW_MAP && take_place(&map, chunk.rows.first + i, &word)) {
        list_instance(writer, word, texels[i]);
      }
    }
  }
}

// Writes rows of one block, given their poses.
static void write_rows(const Writer *writer, LepidaBlock rows, Scratch *scratch) {
  Chunk chunk = {.rows = rows,
                 .stride = 4 * (size_t)writer->item->instance_texels,
                 .instances = scratch->instances};
  for (; chunk.first_pose < rows.count; chunk.first_pose += chunk.rows.count) {
    chunk.rows.first = rows.first + chunk.first_pose;
    chunk.rows.count = LEPIDA_MIN(rows.count - chunk.first_pose, CHUNK_FLOATS / chunk.stride);
    write_chunk(writer, &scratch->poses, chunk);
    scatter(writer, chunk);
  }
}

// Returns the first used row from `i` on. There must be one.
static size_t next_use(const InstanceBlock *block, size_t i) {
  static const uint8_t unused[16];
  while (i + sizeof unused <= LEPIDA_BLOCK && !memcmp(&block->uses[i], unused, sizeof unused)) {
    i += sizeof unused;
  }
  while (!block->uses[i]) {
    i++;
  }
  return i;
}

static void write_sparse_block(const Writer *writer, LepidaBlock block, Scratch *scratch) {
  const InstanceBlock *used = &writer->blocks[block.index];
  for (size_t i = 0, left = used->used_count; left > 0; left--, i++) {
    i = next_use(used, i);
    const LepidaBlock row = {block.index, block.first + i, 1, block.worker};
    lepida_pose_positions(writer->renderable->swarm, row, writer->simd, &scratch->poses);
    finish_poses(writer, row, &scratch->poses);
    write_rows(writer, row, scratch);
  }
}

static void write_block(void *context, LepidaBlock block) {
  const Writer *writer = context;
  Scratch *scratch = &writer->scratch[block.worker];
  const LepidaSwarm *swarm = writer->renderable->swarm;
  const size_t used_count = writer->blocks[block.index].used_count;
  if (writer->renderable->is_trail && used_count > 0) {
    lepida_trail_positions(swarm, block, writer->simd, &scratch->poses);
    lepida_trail_appearance(swarm, block, &writer->viewer, writer->simd, &scratch->poses);
    write_rows(writer, block, scratch);
  } else if (used_count > MAX_SPARSE_ROWS) {
    lepida_pose_cached_positions(swarm, block, &scratch->poses);
    finish_poses(writer, block, &scratch->poses);
    write_rows(writer, block, scratch);
  } else {
    write_sparse_block(writer, block, scratch);
  }
}

// Returns an object's batch in a view, or NULL if it is culled.
static const LepidaBatch *object_batch(const LepidaDrawItem *item, int view) {
  for (int band = 0; band < item->lod_table.count; band++) {
    if (item->batches[view][band].count > 0) {
      return &item->batches[view][band];
    }
  }
  return NULL;
}

static void write_object(const Writer *writer) {
  const LepidaBatch *seen = object_batch(writer->item, 0);
  const size_t texel = seen ? seen->first : writer->blocks->next_shadow_only;
  if (writer->blocks->used_count > 0) {
    memcpy(&writer->texels[4 * texel], writer->inputs.defaults,
           (size_t)writer->inputs.layout.texels * sizeof(vec4s));
  }
  for (int view = 1; view < writer->frame->view_count; view++) {
    const LepidaBatch *batch = object_batch(writer->item, view);
    if (batch) {
      list_instance(writer, batch->first, texel);
    }
  }
}

static void find_object_uses(const Writer *writer) {
  bool casts = false;
  for (int view = 1; view < writer->frame->view_count; view++) {
    casts |= object_batch(writer->item, view) != NULL;
  }
  const bool is_seen = object_batch(writer->item, 0) != NULL;
  writer->blocks->used_count = is_seen || casts;
  writer->blocks->shadow_only_count = !is_seen && casts;
}

static void find_uses(void *context, LepidaBlock block) {
  const Writer *writer = context;
  const LepidaCullKernels *kernels = lepida_cull_kernels(writer->simd);
  InstanceBlock *used = &writer->blocks[block.index];
  memset(used->uses, 0, sizeof used->uses);
  for (size_t variant = 0; variant < writer->item->group_size; variant++) {
    const LepidaDrawItem *item = writer->item + variant;
    const LepidaLodTable *table = &item->lod_table;
    for (int view = 0; view < writer->frame->view_count; view++) {
      const uint8_t *bands = lepida_frame_block(writer->frame, item, block.index, view)->bands;
      // Each run of bands that GL draws is flagged at once.
      for (int first = 0, end = 0; first < table->count; first = ++end) {
        while (end < table->count && table->bands[end].path != LEPIDA_PATH_NATIVE) {
          end++;
        }
        if (end > first) {
          kernels->flag_bands(bands, block.count, (uint8_t)first, (uint8_t)(end - 1),
                              view == 0 ? IN_CAMERA : IN_SHADOW_MAP, used->uses);
        }
      }
    }
  }
  used->used_count = block.count - kernels->count_equal(used->uses, block.count, 0);
  used->shadow_only_count = kernels->count_equal(used->uses, block.count, IN_SHADOW_MAP);
}

// An object counts as one block. The later items of a group have none of their own.
static size_t count_blocks(const LepidaDrawItem *item) {
  const LepidaSwarm *swarm = item->renderable.swarm;
  return item->group_size == 0 ? 0 : swarm ? lepida_block_count(swarm->columns.rows) : 1;
}

// Finds the rows that GL draws, and adds those that only cast shadows to a count of texels.
static bool find_instances(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                           size_t *texel_count, LepidaError *error) {
  Writer writer = {frame, .simd = lepida_workers_simd(frame->setup.workers)};
  for (size_t i = 0, first = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = writer.item = &frame->items[i];
    const size_t count = count_blocks(item);
    if (count == 0) {
      continue;
    }
    if (!LEPIDA_RESERVE(buffer->blocks, first + count, error)) {
      return false;
    }
    writer.blocks = &buffer->blocks[first];
    if (item->renderable.swarm) {
      lepida_workers_run(frame->setup.workers, item->renderable.swarm->columns.rows, find_uses,
                         &writer);
    } else {
      find_object_uses(&writer);
    }
    for (InstanceBlock *block = writer.blocks; block < writer.blocks + count; block++) {
      block->next_shadow_only = *texel_count;
      *texel_count += block->shadow_only_count * (size_t)item->instance_texels;
    }
    first += count;
  }
  return true;
}

// Gives the writer its scratch memory, and `count` texels to write.
static bool begin(Writer *writer, LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                  size_t count, LepidaError *error) {
  const size_t limit = LEPIDA_MIN(frame->setup.max_instance_texels, MAX_LISTED_TEXELS);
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
  if (!lepida_gpu_info().has_buffer_textures) {
    const bool ok = LEPIDA_RESERVE(buffer->staged, 4 * count, error);
    writer->texels = buffer->staged;
    return ok;
  }
  writer->texels = lepida_gpu_buffer_map(&buffer->gpu, count * sizeof(vec4s));
  return writer->texels ||
         lepida_fail(error, "the GL driver has no room for the particles in view");
}

static void end(const LepidaInstanceBuffer *buffer, size_t count) {
  if (lepida_gpu_info().has_buffer_textures) {
    lepida_gpu_buffer_unmap(&buffer->gpu);
  } else {
    lepida_gpu_buffer_write(&buffer->gpu, buffer->staged, count * sizeof(vec4s));
  }
}

bool lepida_instances_upload(LepidaInstanceBuffer *buffer, const LepidaFrame *frame,
                             LepidaError *error) {
  Writer writer;
  size_t texel_count = frame->texel_count;
  if (!find_instances(buffer, frame, &texel_count, error) ||
      !begin(&writer, buffer, frame, LEPIDA_MAX(texel_count, 1), error)) {
    return false;
  }
  for (size_t i = 0, first = 0; i < frame->item_count; first += count_blocks(&frame->items[i++])) {
    const LepidaDrawItem *item = &frame->items[i];
    if (count_blocks(item) == 0) {
      continue;
    }
    prepare(&writer, frame, item);
    writer.blocks = &buffer->blocks[first];
    if (item->renderable.swarm) {
      lepida_workers_run(frame->setup.workers, item->renderable.swarm->columns.rows, write_block,
                         &writer);
    } else {
      write_object(&writer);
    }
  }
  end(buffer, LEPIDA_MAX(texel_count, 1));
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
  end(buffer, rows.count * stride / 4);
  return true;
}

void lepida_instances_free(LepidaInstanceBuffer *buffer, bool delete_gpu_objects) {
  if (delete_gpu_objects) {
    lepida_gpu_buffer_delete(&buffer->gpu);
    lepida_gpu_buffer_delete(&buffer->sorted_indices);
  }
  lepida_free(buffer->staged);
  lepida_free(buffer->scratch);
  lepida_free(buffer->blocks);
}
