// Restores the bytes, with their size and checksum put right, and then steps the scene. The seeds
// are saves of the scene that `build` makes, to which a game has added swarms: see seeds/save.lua.
#include "expect.h"
#include "scene/api/save_api.h"
#include "scene/api/scene_api.h"

enum { SIZE_AT = 12, CHECKSUM_AT = 16, MAX_CAPACITY = 100, FRAMES = 3 };

static bool do_nothing(const LepidaCallback *callback, double time, double dt, LepidaError *error) {
  (void)callback, (void)time, (void)dt, (void)error;
  return true;
}

static LepidaScene *build(LepidaEngine *engine, bool is_live) {
  LepidaError error;
  LepidaScene *scene = (LepidaScene *)lepida_record_new(&lepida_scene_schema, &error);
  EXPECT(!is_live || lepida_record_init_value(&scene->record, LEPIDA_SCENE_LIVE,
                                              (LepidaValue)LEPIDA_BOOLEAN(true), &error));
  EXPECT(lepida_record_init_value(&scene->record, LEPIDA_SCENE_CHECKPOINT_MEGABYTES,
                                  lepida_value_number(0.2), &error));
  LepidaRecord *object = lepida_record_new(&lepida_object_schema, &error);
  EXPECT(lepida_scene_add(scene, object, &error));
  lepida_release(object);
  const LepidaTrigger trigger = {LEPIDA_TRIGGER_TIME, lepida_ticks(5)};
  LepidaCallback *callback = lepida_callback_new(engine, scene, trigger, do_nothing, &error);
  EXPECT(lepida_callback_add(callback, &error));
  lepida_release(callback);
  return scene;
}

// A save may ask for any amount of work, as a script may.
static bool is_light(const LepidaScene *scene) {
  bool ok = true;
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaRecord *node = scene->nodes.entries[i].node;
    ok &= !lepida_as_swarm(node) ||
          (lepida_record_has(node, LEPIDA_SWARM_CAPACITY) &&
           lepida_record_integer(node, LEPIDA_SWARM_CAPACITY) <= MAX_CAPACITY);
  }
  return ok;
}

static bool play(LepidaEngine *engine, LepidaScene *scene) {
  LepidaError error;
  bool ok = true;
  for (int frame = 0; ok && frame < FRAMES; frame++) {
    ok = lepida_engine_step(engine, scene, lepida_ticks(0.02), &error);
  }
  return ok;
}

static void restore_and_play(LepidaEngine *engine, bool is_live, const uint8_t *bytes,
                             size_t size) {
  LepidaScene *scene = build(engine, is_live);
  LepidaError error = {0};
  const uint64_t hash = lepida_scene_hash(scene);
  if (!lepida_engine_restore(engine, scene, bytes, size, NULL, 0, &error)) {
    EXPECT(error.message[0] && lepida_scene_hash(scene) == hash && scene->nodes.count == 1);
    EXPECT(play(engine, scene));
  } else if (is_light(scene) && play(engine, scene)) {
    // A second restore meets the nodes that the first has made, and must come to the same state.
    const uint64_t played = lepida_scene_hash(scene);
    uint8_t *saved = NULL;
    size_t saved_size;
    lepida_engine_save(engine, scene, &saved, &saved_size, &error);
    lepida_free(saved);
    if (lepida_engine_restore(engine, scene, bytes, size, NULL, 0, &error) && play(engine, scene)) {
      EXPECT(lepida_scene_hash(scene) == played);
    }
  }
  lepida_release(scene);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static LepidaEngine engine;
  LepidaError error;
  if (!engine.workers) {
    engine.workers = lepida_workers_new(1, lepida_simd_best(), &error);
  }
  uint8_t *copy = malloc(size + (size == 0));
  EXPECT(copy);
  memcpy(copy, bytes, size);
  if (size >= LEPIDA_ARCHIVE_HEADER_SIZE) {
    const uint32_t checksum =
        lepida_checksum(0, copy + LEPIDA_ARCHIVE_HEADER_SIZE, size - LEPIDA_ARCHIVE_HEADER_SIZE);
    memcpy(copy + SIZE_AT, &(uint32_t){(uint32_t)size}, sizeof(uint32_t));
    memcpy(copy + CHECKSUM_AT, &checksum, sizeof checksum);
  }
  restore_and_play(&engine, true, copy, size);
  restore_and_play(&engine, false, copy, size);
  free(copy);
  return 0;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed);

// A change of length nearly always breaks the sizes of the groups around it. So most mutations keep
// the length, and change the items of one field.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
  size_t start = 0;
  uint32_t length = 0;
  uint64_t fields = 0;
  for (size_t at = LEPIDA_ARCHIVE_HEADER_SIZE; at + 6 <= size && at + 6 + bytes[at + 1] <= size;) {
    const size_t items = at + 6 + bytes[at + 1];
    uint32_t items_size;
    memcpy(&items_size, bytes + items - sizeof items_size, sizeof items_size);
    const bool is_leaf = bytes[at] != LEPIDA_FIELD_GROUP;
    if (is_leaf && items_size > 0 && items_size <= size - items &&
        lepida_key(seed, at) % ++fields == 0) {
      start = items;
      length = items_size;
    }
    at = items + (is_leaf ? items_size : 0);
  }
  if (seed % 8 == 0 || length == 0) {
    return LLVMFuzzerMutate(bytes, size, max_size);
  }
  LLVMFuzzerMutate(bytes + start, length, length);
  return size;
}
// NOLINTEND(readability-identifier-naming)
