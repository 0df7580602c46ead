#include "scene/save/pins.h"

static bool allocate_list(LepidaPinList *list, size_t count, LepidaError *error) {
  list->items = (LepidaResource **)lepida_allocate(count, sizeof(void *), error);
  list->count = list->items ? count : 0;
  return list->items != NULL;
}

bool lepida_pins_allocate(LepidaPins *pins, size_t resources, size_t callbacks,
                          LepidaError *error) {
  return allocate_list(&pins->resources, resources, error) &&
         allocate_list(&pins->callbacks, callbacks, error);
}

static void free_list(const LepidaPinList *list) {
  for (size_t i = 0; i < list->count; i++) {
    lepida_release(list->items[i]);
  }
  lepida_free((void *)list->items);
}

void lepida_pins_free(LepidaPins *pins) {
  free_list(&pins->resources);
  free_list(&pins->callbacks);
  *pins = (LepidaPins){0};
}
