#include "scene/timeline/checkpoints.h"

#include "base/memory.h"

#include <string.h>

static LepidaCheckpoint *at(const LepidaCheckpoints *checkpoints, size_t offset) {
  return (LepidaCheckpoint *)(checkpoints->block + offset);
}

static void release_resources(const LepidaCheckpoint *checkpoint) {
  for (size_t i = 0; i < checkpoint->resource_count; i++) {
    lepida_release(checkpoint->resources[i]);
  }
}

// Keeps every `stride`th checkpoint up to time `last`, and drops the rest.
static void compact(LepidaCheckpoints *checkpoints, LepidaTicks last, size_t stride) {
  size_t kept = 0;
  checkpoints->latest = 0;
  for (size_t offset = 0, number = 0; offset < checkpoints->used; number++) {
    LepidaCheckpoint *checkpoint = at(checkpoints, offset);
    const size_t size = checkpoint->size;
    if (checkpoint->time <= last && number % stride == 0) {
      checkpoints->latest = checkpoint->time;
      memmove(at(checkpoints, kept), checkpoint, kept < offset ? size : 0);
      kept += size;
    } else {
      release_resources(checkpoint);
    }
    offset += size;
  }
  checkpoints->used = kept;
}

void lepida_checkpoints_drop_after(LepidaCheckpoints *checkpoints, LepidaTicks time) {
  if (checkpoints->latest > time) {
    compact(checkpoints, time, 1);
    checkpoints->decimations *= checkpoints->used > 0;
  }
}

void lepida_checkpoints_set_budget(LepidaCheckpoints *checkpoints, size_t bytes) {
  if (bytes == checkpoints->budget) {
    return;
  }
  lepida_checkpoints_drop_after(checkpoints, -1);
  if (checkpoints->block) {
    lepida_memory_track_external((ptrdiff_t)(checkpoints->budget - checkpoints->touched));
    lepida_free(checkpoints->block);
  }
  *checkpoints = (LepidaCheckpoints){.budget = bytes};
}

bool lepida_checkpoints_are_due(const LepidaCheckpoints *checkpoints, LepidaTicks time) {
  const LepidaTicks interval = (LepidaTicks)LEPIDA_TICKS_PER_SECOND << checkpoints->decimations;
  // A checkpoint at time 0 saves prewarming again.
  return checkpoints->budget > 0 &&
         (time == 0 ? checkpoints->used == 0 : time - checkpoints->latest >= interval);
}

static bool make_room(LepidaCheckpoints *checkpoints, size_t size) {
  LepidaError ignored;
  if (size > checkpoints->budget / 2) {
    return false;
  }
  // The system commits pages only when they are touched, so only those count as memory in use.
  if (!checkpoints->block) {
    checkpoints->block = lepida_allocate(checkpoints->budget, 1, &ignored);
    lepida_memory_track_external(checkpoints->block ? -(ptrdiff_t)checkpoints->budget : 0);
  }
  // No checkpoint exceeds half the budget, so there is room once only the first is left.
  while (checkpoints->used + size > checkpoints->budget) {
    compact(checkpoints, INT64_MAX, 2);
    checkpoints->decimations += checkpoints->decimations < 32;
  }
  if (checkpoints->block && checkpoints->used + size > checkpoints->touched) {
    lepida_memory_track_external((ptrdiff_t)(checkpoints->used + size - checkpoints->touched));
    checkpoints->touched = checkpoints->used + size;
  }
  return checkpoints->block != NULL;
}

typedef struct Measure {
  size_t size, resource_count;
  bool are_uniform[LEPIDA_REMEMBERED_COLUMNS];
} Measure;

static Measure measure(LepidaSerializeFunction *serialize, void *state) {
  LepidaError ignored; // only reading can fail
  Measure measured = {0};
  LepidaSerializer serializer = {.mode = LEPIDA_SERIALIZER_MEASURE,
                                 .are_uniform = measured.are_uniform};
  serialize(state, &serializer, &ignored);
  const size_t words =
      serializer.resource_count + (serializer.byte_count + sizeof(void *) - 1) / sizeof(void *);
  measured.size = sizeof(LepidaCheckpoint) + words * sizeof(void *);
  measured.resource_count = serializer.resource_count;
  return measured;
}

static void save(LepidaCheckpoint *checkpoint, LepidaTicks time, Measure measured,
                 LepidaSerializeFunction *serialize, void *state) {
  LepidaError ignored;
  *checkpoint = (LepidaCheckpoint){time, measured.size, measured.resource_count};
  LepidaSerializer serializer = lepida_checkpoint_read(checkpoint);
  serializer.mode = LEPIDA_SERIALIZER_WRITE;
  serializer.are_uniform = measured.are_uniform;
  serialize(state, &serializer, &ignored);
}

void lepida_checkpoints_take(LepidaCheckpoints *checkpoints, LepidaTicks time,
                             LepidaSerializeFunction *serialize, void *state) {
  const Measure measured = measure(serialize, state);
  if (make_room(checkpoints, measured.size)) {
    save(at(checkpoints, checkpoints->used), time, measured, serialize, state);
    checkpoints->used += measured.size;
  }
  checkpoints->latest = time;
}

LepidaCheckpoint *lepida_checkpoints_find(const LepidaCheckpoints *checkpoints, LepidaTicks time) {
  LepidaCheckpoint *found = NULL;
  for (size_t offset = 0; offset < checkpoints->used && at(checkpoints, offset)->time <= time;) {
    found = at(checkpoints, offset);
    offset += found->size;
  }
  return found;
}

LepidaSerializer lepida_checkpoint_read(LepidaCheckpoint *checkpoint) {
  return (LepidaSerializer){.mode = LEPIDA_SERIALIZER_READ,
                            .bytes = (char *)&checkpoint->resources[checkpoint->resource_count],
                            .resources = checkpoint->resources};
}

void lepida_snapshot_take(LepidaSnapshot *snapshot, LepidaTicks time,
                          LepidaSerializeFunction *serialize, void *state) {
  LepidaError ignored;
  lepida_snapshot_drop(snapshot);
  const Measure measured = measure(serialize, state);
  snapshot->is_taken = lepida_reserve(&snapshot->saved, measured.size, 1, &ignored);
  if (snapshot->is_taken) {
    save(snapshot->saved, time, measured, serialize, state);
  }
}

void lepida_snapshot_drop(LepidaSnapshot *snapshot) {
  if (snapshot->is_taken) {
    release_resources(snapshot->saved);
    snapshot->is_taken = false;
  }
}

void lepida_snapshot_free(LepidaSnapshot *snapshot) {
  lepida_snapshot_drop(snapshot);
  lepida_free(snapshot->saved);
  snapshot->saved = NULL;
}
