#include "render/resources/mesh_cache.h"

#include "assets/mesh/tangents.h"

enum { INDICES_PER_INSTANCE = 3072 };

// A finer LOD is drawn so large that the steps between twisted parallelograms would show.
enum { MAX_MERGED_TRIANGLES = 48 };

typedef struct GpuVertex {
  LepidaVertex rest;
  LepidaTangents tangents;
  int32_t copy;
} GpuVertex;

static const LepidaGpuAttribute ATTRIBUTES[] = {
    [LEPIDA_LOCATION_POSITION] = {3, offsetof(GpuVertex, rest.position)},
    [LEPIDA_LOCATION_NORMAL] = {3, offsetof(GpuVertex, rest.normal)},
    [LEPIDA_LOCATION_UV] = {2, offsetof(GpuVertex, rest.uv)},
    [LEPIDA_LOCATION_COLOR] = {4, offsetof(GpuVertex, rest.color)},
    [LEPIDA_LOCATION_TANGENT] = {3, offsetof(GpuVertex, tangents.tangent)},
    [LEPIDA_LOCATION_UV_SLOPES] = {4, offsetof(GpuVertex, tangents.uv_slopes)},
    [LEPIDA_LOCATION_NORMAL_SLOPES] = {4, offsetof(GpuVertex, tangents.normal_slopes)},
    [LEPIDA_LOCATION_COPY] = {1, offsetof(GpuVertex, copy), .is_integer = true},
    [LEPIDA_LOCATION_PART] = {1, offsetof(GpuVertex, rest.part)},
};

static void delete_gpu_objects(LepidaCacheEntry *entry) {
  lepida_gpu_mesh_delete(&((LepidaCachedLod *)entry)->mesh);
}

static bool upload_vertices(const LepidaMesh *mesh, const LepidaTangents *tangents,
                            LepidaCachedLod *lod, LepidaError *error) {
  const size_t count = lod->copies * mesh->vertex_count;
  GpuVertex *vertices = lepida_allocate(count, sizeof *vertices, error);
  if (!vertices) {
    return false;
  }
  for (size_t copy = 0, at = 0; copy < lod->copies; copy++) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
      vertices[at++] = (GpuVertex){mesh->vertices[i], tangents[i], (int32_t)copy};
    }
  }
  lepida_gpu_buffer_bind(&lod->mesh.vertices, LEPIDA_GPU_VERTICES, count * sizeof *vertices);
  lepida_gpu_buffer_write(&lod->mesh.vertices, vertices, count * sizeof *vertices);
  lepida_gpu_mesh_link(&lod->mesh, ATTRIBUTES, LEPIDA_COUNT(ATTRIBUTES), sizeof *vertices);
  lepida_free(vertices);
  return true;
}

static bool upload_indices(const LepidaMesh *mesh, LepidaCachedLod *lod, LepidaError *error) {
  static const int EDGE_CORNERS[] = {0, 1, 1, 2, 2, 0};
  uint32_t *indices = lepida_allocate(lod->copies * lod->index_count, sizeof *indices, error);
  if (!indices) {
    return false;
  }
  for (size_t copy = 0, at = 0; copy < lod->copies; copy++) {
    for (size_t i = 0; i < lod->index_count; i++) {
      const size_t corner = lod->mesh.has_lines ? i / 6 * 3 + (size_t)EDGE_CORNERS[i % 6] : i;
      indices[at++] = (uint32_t)(copy * mesh->vertex_count) + mesh->indices[corner];
    }
  }
  lepida_gpu_mesh_write_indices(&lod->mesh, indices, lod->copies * lod->index_count);
  lepida_free(indices);
  return true;
}

static bool upload(const LepidaMesh *mesh, const LepidaTangents *tangents, LepidaCachedLod *lod,
                   LepidaError *error) {
  lod->vertex_count = mesh->vertex_count;
  lod->index_count = (lod->mesh.has_lines ? 6 : 3) * mesh->triangle_count;
  const size_t per_copy = LEPIDA_MAX(lod->index_count, mesh->vertex_count);
  lod->copies = LEPIDA_MAX(INDICES_PER_INSTANCE / per_copy, 1);
  return upload_vertices(mesh, tangents, lod, error) && upload_indices(mesh, lod, error) &&
         (lepida_gpu_check(error) ||
          lepida_fail(error, "the GL driver has no room for a mesh of %zu triangles",
                      mesh->triangle_count));
}

static const LepidaCachedLod *find_lod(LepidaCache *cache, const LepidaMeshLods *lods, int level,
                                       bool has_lines, LepidaError *error) {
  const LepidaKey variant = lepida_key(lods->entry.key, (uint64_t)level);
  const LepidaMesh *source = (const LepidaMesh *)lods->entry.sources[0];
  LepidaCachedLod lod = {
      lepida_cache_describe(has_lines ? "edges" : "lod", &variant, sizeof variant),
      {.has_lines = has_lines}};
  lepida_cache_add_source(&lod.entry, source);
  const LepidaCachedLod *found = lepida_cache_find(cache, &lod.entry);
  if (found) {
    return found;
  }
  const LepidaCreases *creases = &lods->creases;
  LepidaMesh *mesh = lepida_lod_build(source, &lods->chain.levels[level], creases, error);
  LepidaTangents *tangents =
      mesh ? lepida_mesh_tangents(mesh, creases->u, creases->count, error) : NULL;
  const bool is_coarse = lods->chain.levels[level].triangle_count <= LEPIDA_MAX_NATIVE_TRIANGLES;
  if (tangents && LEPIDA_RESERVE(lod.patches, is_coarse ? mesh->triangle_count : 0, error) &&
      upload(mesh, tangents, &lod, error)) {
    const bool merges = mesh->triangle_count <= MAX_MERGED_TRIANGLES;
    lod.patch_count = is_coarse ? lepida_mesh_patches(mesh, merges, lod.patches) : 0;
    // A butterfly's patches are enlarged as they are drawn.
    if (!source->card) {
      lepida_patches_overlap(lod.patches, lod.patch_count, creases);
    }
    lod.entry.memory = lod.patches;
    lod.entry.delete_gpu_objects = delete_gpu_objects;
    found = lepida_cache_add(cache, &lod.entry, sizeof lod, error);
  } else {
    delete_gpu_objects(&lod.entry);
    lepida_free(lod.patches);
  }
  lepida_free(tangents);
  lepida_release(mesh);
  return found;
}

const LepidaCachedLod *lepida_cached_lod(LepidaCache *cache, const LepidaMeshLods *lods, int level,
                                         LepidaError *error) {
  return find_lod(cache, lods, level, false, error);
}

const LepidaCachedLod *lepida_cached_edges(LepidaCache *cache, const LepidaMeshLods *lods,
                                           int level, LepidaError *error) {
  return find_lod(cache, lods, level, true, error);
}
