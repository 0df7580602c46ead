// What a save holds of a scene besides its resources. One function both writes and reads each part.
#pragma once

#include "scene/scene.h"

typedef struct LepidaSavedHeader {
  const char *release;
  LepidaTicks time, callback_step_end;
  bool has_run_callback;
  LepidaNodeCounts added;
  uint64_t built_callbacks;
  uint64_t later_commands; // that an ordinary scene keeps for after `time`
} LepidaSavedHeader;

void lepida_saved_header_serialize(LepidaSavedHeader *header, LepidaArchive *archive);
void lepida_addition_serialize(LepidaAddition *addition, LepidaArchive *archive);

// A callback that can still fire. Its function is not saved.
typedef struct LepidaSavedCallback {
  LepidaTrigger trigger;
  uint64_t number; // see LepidaCallback
  LepidaTicks added_at;
} LepidaSavedCallback;

// Leaves out the trigger's swarm.
void lepida_saved_callback_serialize(LepidaSavedCallback *callback, LepidaArchive *archive);
