// Maps an instance's size on screen to the LOD and the draw path that it gets.
#pragma once

#include "assets/lod/lod_chain.h"

typedef enum LepidaDrawPath {
  LEPIDA_PATH_TRIANGLES,
  // These three are for particles a few pixels wide.
  LEPIDA_PATH_VERTEX_LIT, // triangles, with Gouraud shading
  LEPIDA_PATH_SPLATS,     // rasterised by a compute shader
  LEPIDA_PATH_NATIVE,     // splats, rasterised on the CPU: see render/raster/raster.h
  LEPIDA_PATH_COUNT,
} LepidaDrawPath;

static inline bool lepida_path_is_splatted(LepidaDrawPath path) {
  return path == LEPIDA_PATH_SPLATS || path == LEPIDA_PATH_NATIVE;
}

enum {
  LEPIDA_SMALL_SIZES = 11,
  LEPIDA_MAX_LOD_BANDS = LEPIDA_MAX_LODS + LEPIDA_SMALL_SIZES,
  LEPIDA_MAX_SPLAT_TRIANGLES = 96, // in a LOD that is splatted
  // The native rasteriser may take finer ones, with this many in them and all coarser ones
  // together.
  LEPIDA_MAX_NATIVE_TRIANGLES = 2560,
};

// A range of sizes on screen.
typedef struct LepidaLodBand {
  int level;
  LepidaDrawPath path;
  float limit; // in pixels per unit of the mesh; above it, the next band applies
} LepidaLodBand;

typedef struct LepidaLodTable {
  int count;
  LepidaLodBand bands[LEPIDA_MAX_LOD_BANDS]; // the last has no limit
} LepidaLodTable;

typedef struct LepidaLodTableOptions {
  float edge_length;    // infinity if no effect deforms the mesh
  float diameter;       // of the mesh
  float lod_bias;       // 1, or more to save triangles
  float max_splat_bias; // at least 1; above it, an effect could make a splat too large to draw
  bool can_light_vertices, can_splat;
  bool is_native;        // its splats take LEPIDA_PATH_NATIVE, and may be twice as large
  bool splats_fine_lods; // see LEPIDA_MAX_NATIVE_TRIANGLES
} LepidaLodTableOptions;

LepidaLodTable lepida_lod_table_build(const LepidaLodChain *chain, LepidaLodTableOptions options);

// Returns a table of one band.
LepidaLodTable lepida_lod_table_fixed(int level);

// Returns the index of the band that a size falls in.
int lepida_lod_table_find(const LepidaLodTable *table, float pixels_per_unit);
