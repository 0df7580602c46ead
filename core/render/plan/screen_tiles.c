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

static Rectangle project_sphere(const LepidaView *view, vec3s center, float radius) {
  const mat4s rows = glms_mat4_transpose(view->view_projection);
  const vec4s clip = glms_mat4_mulv(view->view_projection, glms_vec4(center, 1));
  const float least_w = clip.w - radius * glms_vec3_norm(glms_vec3(rows.col[3]));
  if (!(least_w >= view->nearest / 2)) {
    return project(view, lepida_box_expanded((LepidaBox){center, center}, radius));
  }
  Rectangle rectangle;
  for (int i = 0; i < 2; i++) {
    const float middle = clip.raw[i] / clip.w;
    const vec3s slope = glms_vec3(glms_vec4_muladds(rows.col[3], -middle, rows.col[i]));
    rectangle.low.raw[i] = middle - radius * glms_vec3_norm(slope) / least_w;
    rectangle.high.raw[i] = 2 * middle - rectangle.low.raw[i];
  }
  return isnan(rectangle.low.x + rectangle.high.y) ? WHOLE_VIEW : rectangle;
}

// Finds the plane of the largest face of a box that is turned to the eye. Returns false if the eye
// is between the two largest faces.
static bool find_front_plane(const LepidaFrame *frame, LepidaBox box, LepidaDepthPlane *plane) {
  const LepidaView *view = &frame->views[0];
  const vec3s size = glms_vec3_sub(box.max, box.min);
  const int axis = size.y <= size.x && size.y <= size.z ? 1 : size.x <= size.z ? 0 : 2;
  // A plane's equation is a sum of the rows that give x, y, the depth and 1, each of them times w.
  mat4s rows = glms_mat4_transpose(view->view_projection);
  rows.col[2] = (vec4s){{0, 0, 0, -1}};
  if (frame->camera.ortho_height > 0) {
    rows.col[2] = view->planes[LEPIDA_FAR_PLANE - 1];
    rows.col[2].w += frame->camera.near;
  }
  const mat4s inverse = glms_mat4_inv(rows);
  for (int side = -1; side <= 1; side += 2) {
    vec4s face = {{0, 0, 0, side > 0 ? -box.max.raw[axis] : box.min.raw[axis]}};
    face.raw[axis] = (float)side;
    const vec4s terms = glms_mat4_mulv(inverse, face);
    if (terms.z < 0) {
      *plane = (LepidaDepthPlane){(terms.x + terms.y - terms.w) / terms.z,
                                  -2 * terms.x / terms.z / (float)frame->setup.width,
                                  -2 * terms.y / terms.z / (float)frame->setup.height};
      return true;
    }
  }
  return false;
}

// `plane` is NULL if the surfaces may be at any depth.
static void mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame, Rectangle rectangle,
                 const LepidaDepthPlane *plane) {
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
      const int tile = y * tiles->columns + x;
      if (plane && tiles->contents[tile] == LEPIDA_TILE_BACKGROUND) {
        tiles->contents[tile] = LEPIDA_TILE_BEHIND_PLANE;
        tiles->planes[tile] = *plane;
      } else {
        tiles->contents[tile] = LEPIDA_TILE_ANY_DEPTH;
      }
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

// An effect that is alone may know a smaller radius than its reach gives.
static float least_radius(const LepidaRenderable *renderable) {
  const LepidaEffectStack *stack = &renderable->stack;
  const LepidaCpuEffect *cpu = stack->count == 1 ? stack->definitions[0]->cpu : NULL;
  if (!cpu || !cpu->growth) {
    return renderable->radius;
  }
  LepidaEffectInputs inputs;
  lepida_renderable_inputs(renderable, 0, &inputs);
  for (int i = 0; i < LEPIDA_MAX_EFFECT_CUSTOM; i++) {
    inputs.custom[i][0] = INFINITY; // the growth rises with each
  }
  const LepidaMesh *mesh = renderable->mesh;
  return fmaxf(mesh->radius, mesh->card ? mesh->card->radius : 0) +
         (float)cpu->growth(&inputs, mesh);
}

static void mark_particles(const LepidaScreenTiles *tiles, const LepidaFrame *frame,
                           const LepidaDrawItem *item) {
  const LepidaRenderable *renderable = &item->renderable;
  const LepidaView view = lepida_view_to_local(&frame->views[0], renderable->transform);
  const float radius = least_radius(renderable);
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
        mark(tiles, frame, project_sphere(&view, center, poses.bound[i] * radius), NULL);
      }
    }
  }
}

void lepida_screen_tiles_mark(const LepidaScreenTiles *tiles, const LepidaFrame *frame,
                              const LepidaDrawItem *floor) {
  for (int i = 0; i < tiles->columns * tiles->rows; i++) {
    tiles->contents[i] = LEPIDA_TILE_BACKGROUND;
    tiles->planes[i] = (LepidaDepthPlane){0};
  }
  for (size_t i = 0; i < frame->item_count; i++) {
    const LepidaDrawItem *item = &frame->items[i];
    const LepidaRenderable *renderable = &item->renderable;
    const size_t count = count_before(frame, item, SIZE_MAX);
    if (count == 0 || item == floor) {
      continue;
    }
    if (!renderable->is_bounded || renderable->is_trail) {
      mark(tiles, frame, WHOLE_VIEW, NULL);
    } else if (renderable->swarm && count <= MAX_MARKED_PARTICLES) {
      mark_particles(tiles, frame, item);
    } else {
      LepidaDepthPlane plane;
      mark(tiles, frame, project(&frame->views[0], renderable->box),
           find_front_plane(frame, renderable->box, &plane) ? &plane : NULL);
    }
  }
}
