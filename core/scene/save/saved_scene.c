#include "scene/save/saved_scene.h"

// Counts stay far enough below the limit of their type to go on counting.
static const uint64_t MAX_COUNT = (uint64_t)1 << 62;

static bool is_time(LepidaTicks time) {
  return time >= 0 && time <= lepida_ticks(LEPIDA_MAX_SECONDS);
}

void lepida_saved_header_serialize(LepidaSavedHeader *header, LepidaArchive *archive) {
  LepidaNodeCounts *added = &header->added;
  const bool exists = lepida_archive_begin(archive, "scene");
  header->release = lepida_archive_text(archive, "release", header->release);
  LEPIDA_ARCHIVE(archive, "time", header->time);
  LEPIDA_ARCHIVE(archive, "callback_step_end", header->callback_step_end);
  LEPIDA_ARCHIVE(archive, "has_run_callback", header->has_run_callback);
  LEPIDA_ARCHIVE(archive, "built_nodes", added->built);
  LEPIDA_ARCHIVE(archive, "added_nodes", added->nodes);
  LEPIDA_ARCHIVE(archive, "added_swarms", added->swarms);
  LEPIDA_ARCHIVE(archive, "callback_swarms", added->callback_swarms);
  LEPIDA_ARCHIVE(archive, "built_callbacks", header->built_callbacks);
  LEPIDA_ARCHIVE(archive, "later_commands", header->later_commands);
  lepida_archive_end(archive);
  lepida_archive_require(archive,
                         exists && header->release && is_time(header->time) &&
                             header->callback_step_end <= header->time + LEPIDA_TICKS_PER_SECOND &&
                             added->built <= added->nodes && added->nodes < MAX_COUNT &&
                             added->swarms < MAX_COUNT && added->callback_swarms < MAX_COUNT &&
                             header->built_callbacks < MAX_COUNT,
                         "the scene's time or counts");
}

void lepida_addition_serialize(LepidaAddition *addition, LepidaArchive *archive) {
  LEPIDA_ARCHIVE(archive, "order", addition->order);
  LEPIDA_ARCHIVE(archive, "ordinal", addition->ordinal);
  LEPIDA_ARCHIVE(archive, "added_at", addition->time);
  LEPIDA_ARCHIVE(archive, "by_callback", addition->by_callback);
  lepida_archive_require(archive, is_time(addition->time), "the time of a node");
}

void lepida_saved_callback_serialize(LepidaSavedCallback *callback, LepidaArchive *archive) {
  static const char *const kinds[] = {[LEPIDA_TRIGGER_TIME] = "at",
                                      [LEPIDA_TRIGGER_STEP] = "on_step",
                                      [LEPIDA_TRIGGER_EVENTS] = "on_events",
                                      NULL};
  LepidaTrigger *trigger = &callback->trigger;
  int kind = (int)trigger->kind;
  lepida_archive_enum(archive, "kind", &kind, kinds);
  trigger->kind = (LepidaTriggerKind)kind;
  LEPIDA_ARCHIVE(archive, "time", trigger->time);
  LEPIDA_ARCHIVE(archive, "number", callback->number);
  LEPIDA_ARCHIVE(archive, "added_at", callback->added_at);
  // A listener hears one kind of event, or all that the release has.
  int event = 0;
  while (event < LEPIDA_EVENT_LIFE && trigger->event_kinds != 1U << event) {
    event++;
  }
  if (archive->is_reading || event < LEPIDA_EVENT_LIFE) {
    lepida_archive_enum(archive, "event", &event, lepida_event_names);
  }
  const unsigned all = trigger->kind == LEPIDA_TRIGGER_EVENTS ? (1U << LEPIDA_EVENT_LIFE) - 1 : 0;
  trigger->event_kinds = event < LEPIDA_EVENT_LIFE ? 1U << event : all;
  lepida_archive_require(archive, is_time(callback->added_at), "the time of a callback");
}
