#include "base/memory.h"
#include "fixture.h"

LepContext *lep;
_Atomic long failing_allocation;

// NOLINTBEGIN: the linker chooses these names
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
  return --failing_allocation == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
  return --failing_allocation == 0 ? NULL : __real_realloc(block, size);
}
// NOLINTEND

int open_context(void **state) {
  (void)state;
  lep = lep_open();
  return !lep;
}

int close_context(void **state) {
  (void)state;
  OK(lep_close(lep));
  assert_int_equal(0, lepida_memory_in_use());
  return 0;
}

void expect(LepResult actual, LepResult expected, const char *words, const char *file, int line) {
  if (actual != expected || (words && !strstr(lep_message(lep), words))) {
    print_error("code %d, not %d; the last message: %s\n", actual, expected, lep_message(lep));
    _fail(file, line);
  }
}

LepHandle make(const char *type, const LepOption *options) {
  LepHandle handle;
  OK(lep_new(lep, type, options, &handle));
  return handle;
}

LepHandle add(LepHandle scene, const char *type, const LepOption *options) {
  const LepHandle node = make(type, options);
  OK(lep_scene_add(lep, scene, node));
  return node;
}

LepValue get(LepHandle handle, const char *path) {
  LepValue value;
  OK(lep_get(lep, handle, path, &value));
  return value;
}

double number(LepHandle handle, const char *path) {
  const LepValue value = get(handle, path);
  assert_int_equal(LEP_KIND_NUMBER, value.kind);
  return value.numbers[0];
}

uint64_t hash_of(LepHandle scene) {
  uint64_t hash;
  OK(lep_scene_hash(lep, scene, &hash));
  return hash;
}

LepHandle add_row(LepHandle scene, int count) {
  const LepHandle swarm =
      add(scene, "particles", LEP_OPTIONS({"start.lifetime", lep_number(INFINITY)}));
  for (int i = 0; i < count; i++) {
    OK(lep_swarm_emit(lep, swarm, LEP_OPTIONS({"position", lep_vec3(i, 0, 0)}), NULL));
  }
  return swarm;
}

int main(void) {
  const int failures = run_option_tests() + run_swarm_tests() + run_error_tests() +
                       run_parity_tests() + run_drawing_tests();
  return failures > 0;
}
