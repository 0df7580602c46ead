#include "particles/state/custom_slots.h"

void lepida_custom_slot_free(LepidaCustomSlot *slot) {
  lepida_release(slot->name);
  lepida_release(slot->source.resource);
  *slot = (LepidaCustomSlot){0};
}

static void serialize_slot(LepidaCustomSlot *slot, LepidaSerializer *serializer) {
  LepidaValue name = lepida_value_of(slot->name);
  lepida_value_serialize(&name, "name", serializer);
  slot->name = (LepidaString *)name.resource;
  lepida_value_serialize(&slot->source, "source", serializer);
  lepida_value_serialize(&slot->prototype, "prototype", serializer);
  LEPIDA_FLOATS(serializer, "peaks", slot->peaks);
  if (serializer->archive) {
    const bool is_valid = (!slot->name || lepida_value_as(&name, &lepida_string_type)) &&
                          !slot->prototype.resource && slot->prototype.kind != LEPIDA_VALUE_BOOLEAN;
    lepida_archive_require(serializer->archive, is_valid, "a swarm's custom data");
    lepida_value_assign(&slot->prototype, is_valid ? slot->prototype : (LepidaValue){0});
  }
}

// A save has a group for each slot in use, whose name is the slot's index.
static bool serialize_slots(void *part, LepidaSerializer *serializer, LepidaError *error) {
  (void)error;
  LepidaCustomSlot *slots = part;
  const bool skips_unused = serializer->archive && !lepida_serializer_is_reading(serializer);
  for (int i = 0; i < LEPIDA_MAX_CUSTOM; i++) {
    if (slots[i].name || !skips_unused) {
      lepida_serialize_begin(serializer, lepida_index_name(i).text);
      serialize_slot(&slots[i], serializer);
      lepida_serialize_end(serializer);
    }
  }
  return true;
}

static void free_slots(void *part) {
  for (int i = 0; i < LEPIDA_MAX_CUSTOM; i++) {
    lepida_custom_slot_free((LepidaCustomSlot *)part + i);
  }
}

// A reset swarm keeps its names until lepida_swarm_start, so that a script can still ask for them.
const LepidaStateHooks lepida_custom_slots_hooks = {.serialize = serialize_slots,
                                                    .free = free_slots};
