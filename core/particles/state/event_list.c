#include "particles/state/event_list.h"

#include "base/memory.h"

#include <stdlib.h>

const char *const lepida_event_names[] = {[LEPIDA_EVENT_BIRTH] = "birth",
                                          [LEPIDA_EVENT_COLLISION] = "collision",
                                          [LEPIDA_EVENT_DEATH] = "death",
                                          [LEPIDA_EVENT_LANDING] = "landing",
                                          [LEPIDA_EVENT_TAKEOFF] = "takeoff",
                                          [LEPIDA_EVENT_LIFE] = "life",
                                          NULL};

static int compare_events(const void *a, const void *b) {
  const LepidaEvent *first = a;
  const LepidaEvent *second = b;
  if (first->time != second->time) {
    return first->time < second->time ? -1 : 1;
  }
  return first->id != second->id ? (first->id < second->id ? -1 : 1) : first->kind - second->kind;
}

void lepida_events_sort(LepidaEvents *events) {
  if (events->count > 1) {
    qsort(events->items, events->count, sizeof *events->items, compare_events);
  }
}

size_t lepida_events_count(const LepidaEvents *events, unsigned kinds) {
  size_t count = 0;
  for (size_t i = 0; i < events->count; i++) {
    count += kinds >> events->items[i].kind & 1;
  }
  return count;
}

static void reset_events(void *part) {
  ((LepidaEvents *)part)->is_pending = false;
}

static void free_events(void *part) {
  LepidaEvents *events = part;
  lepida_free(events->items);
  lepida_release(events->colliders.resource);
  lepida_release(events->behaviors.resource);
  lepida_free(events->perched);
}

// Events last for one step, so they are not saved.
const LepidaStateHooks lepida_events_hooks = {.reset = reset_events, .free = free_events};
