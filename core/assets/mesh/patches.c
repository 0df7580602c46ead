#include "assets/mesh/patches.h"

// The part of its side by which a cell reaches into its neighbour. A grid of few cells is drawn
// too small for its cracks to show.
static const float OVERLAP = 0.06F;
enum { MIN_OVERLAPPING_PATCHES = 9 };

// Returns whether `far` equals b + c - a in both position and UV, and has the same normal as `a`.
static bool completes_parallelogram(const LepidaVertex *a, const LepidaVertex *b,
                                    const LepidaVertex *c, const LepidaVertex *far) {
  const LepidaVertex mid_bc = lepida_vertex_lerp(b, c, 0.5F);
  const LepidaVertex mid_a_far = lepida_vertex_lerp(a, far, 0.5F);
  const float tolerance = 1e-4F;
  return glms_vec3_distance(mid_bc.position, mid_a_far.position) <=
             tolerance * glms_vec3_distance(b->position, c->position) &&
         glms_vec2_distance(mid_bc.uv, mid_a_far.uv) <=
             tolerance * glms_vec2_distance(b->uv, c->uv) &&
         glms_vec3_distance(a->normal, far->normal) <= tolerance;
}

// Probes at the Gauss quadrature points, rather than at the corners, give the least-squares fit
// over the whole of a curved patch.
static LepidaPatch make_parallelogram(const LepidaVertex *const corners[4]) {
  const float inset = 0.21132487F;
  const float side = 0.5F / (1 - 2 * inset);
  LepidaPatch patch = {.fit = {{0.25F, 0.25F, 0.25F, 0.25F},
                               {-side, side, -side, side},
                               {-side, -side, side, side}}};
  for (int i = 0; i < 4; i++) {
    const float s = i % 2 ? 1 - inset : inset;
    const LepidaVertex low = lepida_vertex_lerp(corners[0], corners[1], s);
    const LepidaVertex high = lepida_vertex_lerp(corners[2], corners[3], s);
    patch.probes[i] = lepida_vertex_lerp(&low, &high, i / 2 ? 1 - inset : inset);
  }
  return patch;
}

// Tries to merge a triangle with the next one, across an edge that they share in opposite order.
static bool merge_with_next(const LepidaMesh *mesh, const uint32_t *triangle, LepidaPatch *patch) {
  const uint32_t *next = triangle + 3;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      const LepidaVertex *const corners[] = {
          &mesh->vertices[triangle[i]], &mesh->vertices[triangle[(i + 1) % 3]],
          &mesh->vertices[triangle[(i + 2) % 3]], &mesh->vertices[next[j]]};
      if (triangle[(i + 1) % 3] == next[(j + 2) % 3] &&
          triangle[(i + 2) % 3] == next[(j + 1) % 3] &&
          completes_parallelogram(corners[0], corners[1], corners[2], corners[3])) {
        *patch = make_parallelogram(corners);
        return true;
      }
    }
  }
  return false;
}

size_t lepida_mesh_patches(const LepidaMesh *mesh, bool merges, LepidaPatch *patches) {
  size_t count = 0;
  for (size_t t = 0; t < mesh->triangle_count; t++) {
    const uint32_t *triangle = &mesh->indices[3 * t];
    LepidaPatch *patch = &patches[count++];
    if (merges && t + 1 < mesh->triangle_count && merge_with_next(mesh, triangle, patch)) {
      t++;
      continue;
    }
    *patch = (LepidaPatch){.fit = {{0, 0.5F, 0.5F, 0}, {-1, 1, 0, 0}, {-1, 0, 1, 0}},
                           .is_triangle = true};
    for (int i = 0; i < 3; i++) {
      patch->probes[i] = mesh->vertices[triangle[i]];
    }
    const LepidaVertex midpoint = lepida_vertex_lerp(&patch->probes[1], &patch->probes[2], 0.5F);
    patch->probes[3] = lepida_vertex_lerp(&midpoint, &patch->probes[0], 1.0F / 3);
  }
  return count;
}

typedef struct Grid {
  const LepidaPatch *patches;
  size_t count;
  const LepidaCreases *creases;
} Grid;

static LepidaVertex center_of(const LepidaPatch *cell) {
  return lepida_vertex_lerp(&cell->probes[0], &cell->probes[3], 0.5F);
}

// Returns whether the surface and its UVs go on into another cell, without a crease. `axis` is 1
// or 2: a row of the fit, and the probe that lies along it from the first. `direction` is 1 or -1.
static bool has_neighbor(Grid grid, const LepidaPatch *cell, int axis, float direction) {
  const LepidaVertex *first = &cell->probes[0];
  const LepidaVertex *next = &cell->probes[axis];
  const LepidaVertex center = center_of(cell);
  const float scale = direction * 2 * cell->fit[axis][axis];
  const vec3s offset = glms_vec3_scale(glms_vec3_sub(next->position, first->position), scale);
  const vec3s position = glms_vec3_add(center.position, offset);
  const vec2s uv = glms_vec2_muladds(glms_vec2_sub(next->uv, first->uv), scale, center.uv);
  for (int i = 0; i < grid.creases->count; i++) {
    if ((center.uv.x < grid.creases->u[i]) != (uv.x < grid.creases->u[i])) {
      return false;
    }
  }
  const float tolerance = 1e-3F;
  for (const LepidaPatch *patch = grid.patches; patch < grid.patches + grid.count; patch++) {
    const LepidaVertex other = center_of(patch);
    if (!patch->is_triangle && glms_vec2_distance(other.uv, uv) < tolerance &&
        glms_vec3_distance(other.position, position) < tolerance * glms_vec3_norm(offset)) {
      return true;
    }
  }
  return false;
}

void lepida_patches_overlap(LepidaPatch *patches, size_t count, const LepidaCreases *creases) {
  const Grid grid = {patches, count, creases};
  for (size_t i = 0; count >= MIN_OVERLAPPING_PATCHES && i < count; i++) {
    LepidaPatch *cell = &patches[i];
    for (int axis = 1; !cell->is_triangle && axis <= 2; axis++) {
      const float ahead = has_neighbor(grid, cell, axis, 1) ? OVERLAP : 0;
      const float behind = has_neighbor(grid, cell, axis, -1) ? OVERLAP : 0;
      for (int probe = 0; probe < 4; probe++) {
        cell->fit[0][probe] += (ahead - behind) / 2 * cell->fit[axis][probe];
        cell->fit[axis][probe] *= 1 + ahead + behind;
      }
    }
  }
}
