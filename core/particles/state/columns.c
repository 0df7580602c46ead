#include "particles/state/columns.h"

bool lepida_columns_reserve(LepidaColumns *columns, size_t rows, LepidaError *error) {
  bool ok = LEPIDA_RESERVE(columns->id, rows, error) && LEPIDA_RESERVE(columns->birth, rows, error);
  for (int i = 0; ok && i < LEPIDA_COLUMN_COUNT; i++) {
    if (i < LEPIDA_OPTIONAL || columns->floats[i]) {
      ok = LEPIDA_RESERVE(columns->floats[i], rows, error);
    }
  }
  return ok;
}

bool lepida_columns_fill(LepidaColumns *columns, int column, float fill, LepidaError *error) {
  if (!LEPIDA_RESERVE(columns->floats[column], columns->rows, error)) {
    return false;
  }
  for (size_t row = 0; row < columns->rows; row++) {
    columns->floats[column][row] = fill;
  }
  return true;
}

bool lepida_columns_require(LepidaColumns *columns, int first, int count, float fill,
                            LepidaError *error) {
  for (int column = first; column < first + count; column++) {
    if (!columns->floats[column] && !lepida_columns_fill(columns, column, fill, error)) {
      lepida_columns_drop(columns, first, count);
      return false;
    }
  }
  return true;
}

void lepida_columns_drop(LepidaColumns *columns, int first, int count) {
  for (int column = first; column < first + count; column++) {
    lepida_free(columns->floats[column]);
    columns->floats[column] = NULL;
  }
}

bool lepida_columns_require_rounding(LepidaColumns *columns, unsigned axes, LepidaError *error) {
  for (int axis = 0; axis < 3; axis++) {
    if (axes >> axis & 1 && !lepida_columns_require(columns, LEPIDA_ROUNDING + axis, 1, 0, error)) {
      return false;
    }
  }
  return true;
}

void lepida_columns_clear_offsets(LepidaColumns *columns, LepidaBlock block) {
  for (int column = LEPIDA_ROUNDING; column < LEPIDA_PREDICTION; column++) {
    if (columns->floats[column]) {
      memset(columns->floats[column] + block.first, 0, block.count * sizeof(float));
    }
  }
}

// Returns the column in which LEPIDA_DEAD marks the rows to remove. A trail outlives its particle.
static int removal_column(const LepidaColumns *columns) {
  return columns->floats[LEPIDA_TRAIL_LIFETIME] ? LEPIDA_TRAIL_LIFETIME : LEPIDA_LIFETIME;
}

static size_t count_removable(const LepidaColumns *columns) {
  const float *lifetime = columns->floats[LEPIDA_TRAIL_LIFETIME];
  size_t count = 0;
  for (size_t row = 0; lifetime && row < columns->rows; row++) {
    count += lifetime[row] == LEPIDA_DEAD;
  }
  return lifetime ? count : columns->dead;
}

// Branchless: every row is copied, and only a live row advances the target.
static inline void remove_dead(const LepidaColumns *columns, void *column, size_t item_size) {
  const float *lifetime = columns->floats[removal_column(columns)];
  const size_t rows = columns->rows;
  char *target = column;
  for (size_t row = 0; row < rows; row++) {
    const bool alive = lifetime[row] != LEPIDA_DEAD;
    memmove(target, (char *)column + row * item_size, item_size);
    target += alive * item_size;
  }
}

typedef struct Compaction {
  const LepidaColumns *columns;
  float *floats[LEPIDA_COLUMN_COUNT];
} Compaction;

// Index 0 is the ids, 1 is the birth times, and the rest are float columns.
static void compact_column(void *context, size_t index) {
  const Compaction *compaction = context;
  const LepidaColumns *columns = compaction->columns;
  if (index >= 2) {
    remove_dead(columns, compaction->floats[index - 2], sizeof(float));
  } else {
    remove_dead(columns, index == 0 ? (void *)columns->id : columns->birth, sizeof(double));
  }
}

void lepida_columns_compact(LepidaColumns *columns, LepidaWorkers *workers) {
  const size_t removed = count_removable(columns);
  if (removed == 0 || removed < columns->rows / 8) {
    return;
  }
  Compaction compaction = {columns};
  size_t count = 0;
  for (int i = 0; i < LEPIDA_COLUMN_COUNT; i++) {
    if (columns->floats[i] && i != removal_column(columns)) {
      compaction.floats[count++] = columns->floats[i];
    }
  }
  lepida_workers_run_indexed(workers, 2 + count, columns->rows, compact_column, &compaction);
  remove_dead(columns, columns->floats[removal_column(columns)], sizeof(float));
  columns->rows -= removed;
  columns->dead -= removed;
}

bool lepida_columns_find(const LepidaColumns *columns, uint64_t id, size_t *row) {
  *row = 0;
  for (size_t count = columns->rows; count > 1; count -= count / 2) {
    *row += columns->id[*row + count / 2] <= id ? count / 2 : 0;
  }
  return columns->rows > 0 && columns->id[*row] == id && lepida_columns_alive(columns, *row);
}

float lepida_columns_max_size(const LepidaColumns *columns) {
  float largest = 0;
  for (size_t row = 0; row < columns->rows; row++) {
    if (columns->floats[LEPIDA_SIZE][row] > largest && lepida_columns_alive(columns, row)) {
      largest = columns->floats[LEPIDA_SIZE][row];
    }
  }
  return largest;
}

static LepidaKey hash_column(const LepidaColumns *columns, const void *column, size_t item_size,
                             LepidaKey key) {
  for (size_t row = 0; column && row < columns->rows; row++) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)column + row * item_size, item_size);
    key = lepida_columns_alive(columns, row) ? lepida_key(key, bits) : key;
  }
  return key;
}

LepidaKey lepida_columns_hash(const LepidaColumns *columns, LepidaKey key) {
  key = hash_column(columns, columns->id, sizeof *columns->id, key);
  key = hash_column(columns, columns->birth, sizeof *columns->birth, key);
  // Contacts and trails are left out: they follow from the rest, and many of their rows are stale.
  // So is the stance on a perch, which is only drawn.
  for (int i = 0; i < LEPIDA_CONTACT; i++) {
    key = hash_column(columns, columns->floats[i], sizeof(float), key);
  }
  // Summing makes the hash independent of which slot each custom name has.
  LepidaKey sum = key;
  for (int slot = LEPIDA_CUSTOM; slot < LEPIDA_COLUMN_COUNT; slot += LEPIDA_COLUMNS_PER_CUSTOM) {
    LepidaKey slot_key = key;
    for (int i = slot; i < slot + LEPIDA_COLUMNS_PER_CUSTOM; i++) {
      slot_key = hash_column(columns, columns->floats[i], sizeof(float), slot_key);
    }
    sum += slot_key - key;
  }
  return sum;
}

// The custom data's columns stay as long as their slots do.
static void reset_columns(void *part) {
  LepidaColumns *columns = part;
  columns->rows = columns->dead = 0;
  lepida_columns_drop(columns, LEPIDA_OPTIONAL, LEPIDA_CUSTOM - LEPIDA_OPTIONAL);
}

// A save knows a column by the name of its group and its index there. Columns are in use `unit` at
// a time, or all together if that is 0. One that an older save lacks is filled with 0.
static const struct {
  const char *name;
  int first, unit;
} groups[] = {
    {"position", LEPIDA_POSITION},
    {"velocity", LEPIDA_VELOCITY},
    {"heading", LEPIDA_HEADING},
    {"size", LEPIDA_SIZE},
    {"color", LEPIDA_COLOR},
    {"rotation", LEPIDA_ROTATION},
    {"lifetime", LEPIDA_LIFETIME},
    {"scale", LEPIDA_SCALE},
    {"spin", LEPIDA_SPIN},
    {"flight", LEPIDA_FLIGHT_STATE},
    {"perch", LEPIDA_PERCH_STATE},
    {"tint", LEPIDA_TINT},
    {"contact", LEPIDA_CONTACT},
    {"trail", LEPIDA_TRAIL, 3},
    {"trail_end", LEPIDA_TRAIL_LIFETIME},
    {"rounding", LEPIDA_ROUNDING, 1},
    {"rate_offsets", LEPIDA_RATE_OFFSETS, 1},
    {"prediction", LEPIDA_PREDICTION},
    {"stance", LEPIDA_STANCE},
    {"flock", LEPIDA_FLOCK_FORCES, 3},
    {"custom", LEPIDA_CUSTOM, 1},
    {NULL, LEPIDA_COLUMN_COUNT},
};

// `index` is that of the unit's first column in its group.
static bool serialize_unit(LepidaColumns *columns, int first, int count, int index,
                           LepidaSerializer *serializer, LepidaError *error) {
  const bool is_reading = lepida_serializer_is_reading(serializer);
  bool in_use = first < LEPIDA_OPTIONAL || columns->floats[first];
  LEPIDA_SERIALIZE(serializer, in_use);
  if (serializer->archive && is_reading) {
    in_use |= lepida_archive_count(serializer->archive, lepida_index_name(index).text) > 0;
  }
  if (!in_use) {
    lepida_columns_drop(columns, first, is_reading ? count : 0);
    return true;
  }
  for (int i = 0; i < count; i++) {
    float **column = &columns->floats[first + i];
    if (is_reading && !(serializer->archive ? lepida_columns_fill(columns, first + i, 0, error)
                                            : LEPIDA_RESERVE(*column, columns->rows, error))) {
      return false;
    }
    lepida_serialize_column(serializer, lepida_index_name(index + i).text, LEPIDA_FIELD_FLOAT,
                            *column, columns->rows);
  }
  return true;
}

static bool serialize_groups(LepidaColumns *columns, LepidaSerializer *serializer,
                             LepidaError *error) {
  bool ok = true;
  for (size_t i = 0; ok && groups[i].name; i++) {
    const int size = groups[i + 1].first - groups[i].first;
    const int unit = groups[i].unit > 0 ? groups[i].unit : size;
    lepida_serialize_begin(serializer, groups[i].name);
    for (int index = 0; ok && index < size; index += unit) {
      ok = serialize_unit(columns, groups[i].first + index, unit, index, serializer, error);
    }
    lepida_serialize_end(serializer);
  }
  return ok;
}

// Ids differ, so a save has one for each row. Its size therefore bounds the number of rows.
static bool serialize_columns(void *part, LepidaSerializer *serializer, LepidaError *error) {
  LepidaColumns *columns = part;
  const bool is_reading = lepida_serializer_is_reading(serializer);
  LEPIDA_SERIALIZE(serializer, columns->rows);
  LEPIDA_SERIALIZE(serializer, columns->dead);
  if (serializer->archive && is_reading) {
    columns->rows = lepida_archive_get(serializer->archive, "id", LEPIDA_FIELD_UINT64).count;
    lepida_archive_require(serializer->archive,
                           lepida_archive_count(serializer->archive, "id") == 1 &&
                               lepida_archive_count(serializer->archive, "birth") == 1,
                           "a swarm");
    if (!serializer->archive->ok) {
      return false;
    }
  }
  bool ok = !is_reading || (LEPIDA_RESERVE(columns->id, columns->rows, error) &&
                            LEPIDA_RESERVE(columns->birth, columns->rows, error));
  if (ok) {
    lepida_serialize_column(serializer, "id", LEPIDA_FIELD_UINT64, columns->id, columns->rows);
    lepida_serialize_column(serializer, "birth", LEPIDA_FIELD_DOUBLE, columns->birth,
                            columns->rows);
    ok = serialize_groups(columns, serializer, error);
  }
  if (!ok) {
    columns->rows = columns->dead = 0;
  }
  for (size_t row = 0; serializer->archive && is_reading && row < columns->rows; row++) {
    columns->dead += !lepida_columns_alive(columns, row);
  }
  return ok;
}

static void free_columns(void *part) {
  LepidaColumns *columns = part;
  lepida_free(columns->id);
  lepida_free(columns->birth);
  lepida_columns_drop(columns, 0, LEPIDA_COLUMN_COUNT);
}

const LepidaStateHooks lepida_columns_hooks = {reset_columns, serialize_columns, free_columns};
