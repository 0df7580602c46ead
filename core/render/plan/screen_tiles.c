#include "render/plan/screen_tiles.h"

// A swarm with more instances than this is marked by its bounds as a whole.
enum { MAX_MARKED_PARTICLES = 1024 };

static const float MARGIN_PIXELS = 2; // for the width of a line, and for rounding

// In normalised device coordinates.
typedef struct Rectangle {
  vec2s low, high;
} Rectangle;

static const Rectangle WHOLE_VIEW = {{{-1, -1}}, {{1, 1}}};

static void include(Rectangle *rectangle, vec4s clip) {
  const vec2s point = {{clip.x / clip.w, clip.y / clip.w}};
  const bool is_known = !isnan(point.x + point.y);
  rectangle->low = glms_vec2_minv(rectangle->low, is_known ? point : WHOLE_VIEW.low);
  rectangle->high = glms_vec2_maxv(rectangle->high, is_known ? point : WHOLE_VIEW.high);
}

// The box's edges are cut halfway between the eye and the near plane.
static Rectangle project(const LepidaView *view, LepidaBox box) {
  vec4s corners[8];
  for (int i = 0; i < 8; i++) {
    const vec4s corner = {{(i & 1 ? box.max : box.min).x, (i & 2 ? box.max : box.min).y,
                           (i & 4 ? box.max : box.min).z, 1}};
    corners[i] = glms_mat4_mulv(view->view_projection, corner);
  }
  const float least = view->nearest / 2;
  Rectangle rectangle = {{{INFINITY, INFINITY}}, {{-INFINITY, -INFINITY}}};
  for (int i = 0; i < 8; i++) {
    if (corners[i].w < least) {
      continue;
    }
    include(&rectangle, corners[i]);
    for (int axis = 0; axis < 3; axis++) {
      const vec4s other = corners[i ^ 1 << axis];
      if (other.w < least) {
        vec4s cut =
            glms_vec4_lerp(corners[i], other, (corners[i].w - least) / (corners[i].w - other.w));
        cut.w = least;
        include(&rectangle, cut);
      }
    }
  }
  return rectangle;
}

static void mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame, Rectangle rectangle) {
  const float pixels[] = {(float)frame->setup.width, (float)frame->setup.height};
  const float counts[] = {(float)tiles->columns, (float)tiles->rows};
  int first[2];
  int end[2];
  for (int i = 0; i < 2; i++) {
    const float low = (rectangle.low.raw[i] + 1) / 2 * pixels[i] - MARGIN_PIXELS;
    const float high = (rectangle.high.raw[i] + 1) / 2 * pixels[i] + MARGIN_PIXELS;
    first[i] = (int)glm_clamp(low / (float)tiles->size, 0, counts[i]);
    end[i] = (int)glm_clamp(high / (float)tiles->size + 1, 0, counts[i]);
  }
  for (int y = first[1]; y < end[1]; y++) {
    for (int x = first[0]; x < end[0]; x++) {
      tiles->marks[y * tiles->columns + x] = UINT32_MAX;
    }
  }
}

static bool is_instanced(const LepidaDrawItem *item, int band) {
  return band != LEPIDA_CULLED && item->lod_table.bands[band].path != LEPIDA_PATH_NATIVE;
}

// Returns the number of the item's instances in the blocks before this one, which may be one past
// the last.
static size_t count_before(const LepidaFrame *frame, const LepidaDrawItem *item, size_t block) {
  const LepidaSwarm *swarm = item->renderable.swarm;
  const bool is_block = swarm && block < lepida_block_count(swarm->columns.rows);
  size_t count = 0;
  for (int band = 0; band < item->lod_table.count; band++) {
    if (is_instanced(item, band)) {
      count += is_block ? lepida_frame_block(frame, item, block, 0)->starts[band]
                        : item->batches[0][band].count;
    }
  }
  return count;
}

static void mark_particles(const LepidaScreenTiles *tiles, const LepidaFrame *frame,
                           const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaView view = lepida_view_to_local(&frame->views[0], renderable->transform);
  const size_t rows = renderable->swarm->columns.rows;
  for (size_t index = 0; index < lepida_block_count(rows); index++) {
    if (count_before(frame, item, index + 1) == count_before(frame, item, index)) {
      continue;
    }
    const size_t first = index * LEPIDA_BLOCK;
    const LepidaBlock block = {index, first, LEPIDA_MIN(rows - first, LEPIDA_BLOCK)};
    const uint8_t *bands = lepida_frame_block(frame, item, index, 0)->bands;
    LepidaPoses poses;
    lepida_pose_cached_positions(renderable->swarm, block, &poses);
    for (size_t i = 0; i < block.count; i++) {
      if (is_instanced(item, bands[i])) {
        const vec3s center = {{poses.position[0][i], poses.position[1][i], poses.position[2][i]}};
        const LepidaBox box =
            lepida_box_expanded((LepidaBox){center, center}, poses.bound[i] * renderable->radius);
        mark(tiles, frame, project(&view, box));
      }
    }
  }
}

void lepida_screen_tiles_mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame) {
  memset(tiles->marks, 0, (size_t)tiles->columns * (size_t)tiles->rows * sizeof *tiles->marks);
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    const LepidaRenderable *renderable = &item->renderable;
    const size_t count = count_before(frame, item, SIZE_MAX);
    if (count == 0) {
      continue;
    }
    if (!renderable->is_bounded || renderable->is_trail) {
      mark(tiles, frame, WHOLE_VIEW);
    } else if (renderable->swarm && count <= MAX_MARKED_PARTICLES) {
      mark_particles(tiles, frame, item);
    } else {
      mark(tiles, frame, project(&frame->views[0], renderable->box));
    }
  }
}
