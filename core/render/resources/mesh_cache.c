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

static void *map_new(LepidaGpuBuffer *buffer, size_t size) {
  lepida_gpu_buffer_bind(buffer, LEPIDA_GPU_GEOMETRY, size);
  return lepida_gpu_buffer_map(buffer, size);
}

static bool upload(const LepidaMesh *mesh, const LepidaTangents *tangents, LepidaCachedLod *lod) {
  lod->vertex_count = mesh->vertex_count;
  lod->index_count = 3 * mesh->triangle_count;
  const size_t per_copy = LEPIDA_MAX(lod->index_count, mesh->vertex_count);
  lod->copies = LEPIDA_MAX(INDICES_PER_INSTANCE / per_copy, 1);
  GpuVertex *vertices =
      map_new(&lod->mesh.vertices, lod->copies * mesh->vertex_count * sizeof *vertices);
  if (!vertices) {
    return false;
  }
  for (size_t copy = 0; copy < lod->copies; copy++) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
      *vertices++ = (GpuVertex){mesh->vertices[i], tangents[i], (int32_t)copy};
    }
  }
  lepida_gpu_buffer_unmap(&lod->mesh.vertices);
  uint32_t *indices = map_new(&lod->mesh.indices, lod->copies * lod->index_count * sizeof *indices);
  if (!indices) {
    return false;
  }
  for (size_t copy = 0; copy < lod->copies; copy++) {
    for (size_t i = 0; i < lod->index_count; i++) {
      *indices++ = (uint32_t)(copy * mesh->vertex_count) + mesh->indices[i];
    }
  }
  lepida_gpu_buffer_unmap(&lod->mesh.indices);
  lepida_gpu_mesh_link(&lod->mesh, ATTRIBUTES, LEPIDA_COUNT(ATTRIBUTES), sizeof(GpuVertex));
  return true;
}

const LepidaCachedLod *lepida_cached_lod(LepidaCache *cache, const LepidaMeshLods *lods, int level,
                                         LepidaError *error) {
  const LepidaKey variant = lepida_key(lods->entry.key, (uint64_t)level);
  const LepidaMesh *source = (const LepidaMesh *)lods->entry.sources[0];
  LepidaCachedLod lod = {lepida_cache_describe("lod", &variant, sizeof variant)};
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
      (upload(mesh, tangents, &lod) ||
       lepida_fail(error, "the GL driver has no room for a mesh of %zu triangles",
                   mesh->triangle_count))) {
    const bool merges = source->card || mesh->triangle_count <= MAX_MERGED_TRIANGLES;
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
