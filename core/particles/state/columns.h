// Particle storage as a structure of arrays: a column for each component, and rows in order of id.
#pragma once

#include "base/kernel_math.h"
#include "nodes/object.h"
#include "os/workers.h"
#include "particles/state/hooks.h"

// The first float column of each attribute. Saves know each group by a name, in columns.c, and a
// column by its index in the group. So a new column goes at the end of a group, or in a new one.
enum {
  LEPIDA_POSITION = 0, // at the last step
  LEPIDA_VELOCITY = 3, // from that step to the next, before the over-life speed factor
  LEPIDA_HEADING = 6,  // see motion/heading.h
  LEPIDA_SIZE = 9,
  LEPIDA_COLOR = 10,
  LEPIDA_ROTATION = 14, // a quaternion
  LEPIDA_LIFETIME = 18, // LEPIDA_DEAD marks a row that awaits compaction

  // The rest are NULL until they are needed. A header that names a group's columns asserts that
  // they end where the next group begins.
  LEPIDA_OPTIONAL = 19,
  LEPIDA_SCALE = LEPIDA_OPTIONAL,                // along each axis of the mesh
  LEPIDA_SPIN = LEPIDA_SCALE + 3,                // see motion/spin.h
  LEPIDA_FLIGHT_STATE = LEPIDA_SPIN + 3,         // see behaviors/flight_state.h
  LEPIDA_PERCH_STATE = LEPIDA_FLIGHT_STATE + 22, // see behaviors/perch_slots.h
  LEPIDA_TINT = LEPIDA_PERCH_STATE + 5,          // an RGB factor from a formation
  LEPIDA_CONTACT = LEPIDA_TINT + 3,              // see collision/contact.h
  LEPIDA_TRAIL = LEPIDA_CONTACT + 16,            // see appearance/trail.h
  LEPIDA_MAX_TRAIL_POINTS = 65,
  LEPIDA_TRAIL_LIFETIME = LEPIDA_TRAIL + 3 * LEPIDA_MAX_TRAIL_POINTS, // see appearance/trail.h
  LEPIDA_ROUNDING = LEPIDA_TRAIL_LIFETIME + 5,  // of the position; see motion/motion_kernels.h
  LEPIDA_RATE_OFFSETS = LEPIDA_ROUNDING + 3,    // see rate_offsets.h
  LEPIDA_PREDICTION = LEPIDA_RATE_OFFSETS + 17, // see collision/contact.h
  LEPIDA_STANCE = LEPIDA_PREDICTION + 8,        // on a perch; see behaviors/perch.c
  LEPIDA_FLOCK_FORCES = LEPIDA_STANCE + 1,      // see behaviors/flock.h
  LEPIDA_CUSTOM = LEPIDA_FLOCK_FORCES + 6,      // see custom_data.h
  LEPIDA_COLUMNS_PER_CUSTOM = 4,
  LEPIDA_COLUMN_COUNT = LEPIDA_CUSTOM + LEPIDA_MAX_CUSTOM * LEPIDA_COLUMNS_PER_CUSTOM,
};

#define LEPIDA_DEAD (-1.0F)

// In a looping scene, the ids of each loop start just after a multiple of this. Random numbers use
// the id modulo this, so they repeat in every loop.
#define LEPIDA_IDS_PER_LOOP ((uint64_t)1 << 32)

static inline uint64_t lepida_id_in_loop(uint64_t id) {
  return id % LEPIDA_IDS_PER_LOOP;
}

typedef struct LepidaColumns {
  size_t rows, dead; // `rows` includes the dead
  uint64_t *id;
  double *birth; // the spawn time, in scene seconds
  float *floats[LEPIDA_COLUMN_COUNT];
} LepidaColumns;

extern const LepidaStateHooks lepida_columns_hooks;

// Reserves capacity for `rows` rows in every column that is in use.
bool lepida_columns_reserve(LepidaColumns *columns, size_t rows, LepidaError *error);

// Allocates and fills those of `count` optional columns that are not yet in use. On failure all
// of them are dropped.
bool lepida_columns_require(LepidaColumns *columns, int first, int count, float fill,
                            LepidaError *error);
void lepida_columns_drop(LepidaColumns *columns, int first, int count);

// Allocates an optional column if necessary, and fills it even if it was in use.
bool lepida_columns_fill(LepidaColumns *columns, int column, float fill, LepidaError *error);

// Allocates the LEPIDA_ROUNDING column of each axis whose bit is set.
bool lepida_columns_require_rounding(LepidaColumns *columns, unsigned axes, LepidaError *error);

// Zeroes the rounding and the rate offsets of new rows.
void lepida_columns_clear_offsets(LepidaColumns *columns, LepidaBlock block);

// Removes the dead rows whose trails have run out, if they are at least an eighth of all rows.
void lepida_columns_compact(LepidaColumns *columns, LepidaWorkers *workers);

// Finds the row of a live particle, by binary search.
bool lepida_columns_find(const LepidaColumns *columns, uint64_t id, size_t *row);

// Returns the largest size of a live particle, before any factor.
float lepida_columns_max_size(const LepidaColumns *columns);

// Hashes the live rows.
LepidaKey lepida_columns_hash(const LepidaColumns *columns, LepidaKey key);

static inline bool lepida_columns_alive(const LepidaColumns *columns, size_t row) {
  return columns->floats[LEPIDA_LIFETIME][row] != LEPIDA_DEAD;
}

// The factor allows for rounding: a lifetime of 0.1 s must end at 0.1 s, not a step later.
static inline bool lepida_has_expired(double time, double birth, float lifetime) {
  return (float)(time - birth) * 1.0000002F >= lifetime;
}

static inline vec3s lepida_columns_vec3(const LepidaColumns *columns, int column, size_t row) {
  float *const *components = &columns->floats[column];
  return (vec3s){{components[0][row], components[1][row], components[2][row]}};
}

static inline vec4s lepida_columns_vec4(const LepidaColumns *columns, int column, size_t row) {
  return glms_vec4(lepida_columns_vec3(columns, column, row), columns->floats[column + 3][row]);
}

static inline void lepida_columns_store(LepidaColumns *columns, int column, size_t row,
                                        const float *components, int width) {
  for (int component = 0; component < width; component++) {
    columns->floats[column + component][row] = components[component];
  }
}
