#include "scene/timeline/command_history.h"

#include "base/kernel_math.h"
#include "particles/commands.h"

// How far back an emit looks for a copy of its shape to share.
enum { SHAPE_SEARCH_LENGTH = 64 };

static size_t next_index(const LepidaCommandHistory *history) {
  return (size_t)(LEPIDA_MAX(history->done, history->discarded.count) - history->discarded.count);
}

static size_t record_size(const LepidaRecord *record) {
  const LepidaSchema *schema = record ? lepida_record_schema(record) : NULL;
  return schema ? sizeof *record + schema->extra_size + (size_t)schema->count * sizeof(LepidaValue)
                : 0;
}

static size_t command_size(const LepidaCommand *command) {
  const LepidaAttributeArray *values = command->values;
  const bool is_own_shape = command->shape && command->shape->resource.references == 1;
  return sizeof(LepidaTimedCommand) + record_size(command->options) +
         (is_own_shape ? record_size(command->shape) : 0) +
         (values ? values->count * (size_t)values->width * sizeof *values->components : 0);
}

static const LepidaRecord *last_shape(const LepidaCommandHistory *history, uint64_t ordinal) {
  const size_t end = next_index(history);
  for (size_t i = end; i-- > 0 && end - i <= SHAPE_SEARCH_LENGTH;) {
    if (history->items[i].ordinal == ordinal && history->items[i].command.shape) {
      return history->items[i].command.shape;
    }
  }
  return NULL;
}

// The position of a teleport goes into the undo log, so that it applies only from its own time.
static bool run(LepidaUndoLog *undo_log, LepidaSwarm *swarm, const LepidaCommand *command,
                LepidaWorkers *workers, LepidaError *error) {
  const bool moves = command->position.kind != LEPIDA_VALUE_NONE;
  swarm->commands.has_history = true;
  return (!moves || lepida_undo_log_set(undo_log, &swarm->record, LEPIDA_NODE_POSITION,
                                        command->position, error)) &&
         lepida_command_run(swarm, command, workers, error);
}

bool lepida_command_history_add(LepidaCommandHistory *history, LepidaUndoLog *undo_log,
                                LepidaSwarm *swarm, LepidaCommand command, LepidaWorkers *workers,
                                LepidaError *error) {
  LepidaTimedCommand item = {.time = swarm->clock.now, .ordinal = swarm->clock.config.ordinal};
  if (!lepida_command_complete(swarm, &command, error) ||
      !LEPIDA_RESERVE(history->items, history->count + 1, error) ||
      !lepida_command_copy(&item.command, &command,
                           command.shape ? last_shape(history, item.ordinal) : NULL, error)) {
    return false;
  }
  if (!run(undo_log, swarm, &command, workers, error)) {
    lepida_command_free(&item.command);
    return false;
  }
  item.size = command_size(&item.command);
  const size_t index = next_index(history);
  LepidaTimedCommand *place = &history->items[index];
  memmove(place + 1, place, (history->count++ - index) * sizeof *place);
  *place = item;
  history->size += item.size;
  history->done = history->discarded.count + index + 1;
  return true;
}

const LepidaTimedCommand *lepida_command_history_next(const LepidaCommandHistory *history) {
  const size_t index = next_index(history);
  return index < history->count ? &history->items[index] : NULL;
}

static LepidaSwarm *find_swarm(const LepidaNodeList *nodes, uint64_t ordinal) {
  for (size_t i = 0; i < nodes->count; i++) {
    if (nodes->entries[i].addition.ordinal == ordinal) {
      return lepida_as_swarm(nodes->entries[i].node);
    }
  }
  return NULL;
}

bool lepida_command_history_run_next(LepidaCommandHistory *history, LepidaUndoLog *undo_log,
                                     const LepidaNodeList *nodes, LepidaWorkers *workers,
                                     LepidaError *error) {
  const size_t index = next_index(history);
  const LepidaTimedCommand *item = &history->items[index];
  LepidaSwarm *swarm = find_swarm(nodes, item->ordinal);
  history->done = history->discarded.count + index + 1;
  return !swarm || lepida_command_is_outdated(swarm, &item->command) ||
         run(undo_log, swarm, &item->command, workers, error) ||
         lepida_fail_prefixed(error,
                              "replaying the commands of %g s: ", lepida_seconds(item->time));
}

// Discarding down to half the limit keeps the cost of moving the rest constant per command.
bool lepida_command_history_trim(LepidaCommandHistory *history, size_t limit) {
  const size_t end = history->size > limit ? next_index(history) : 0;
  size_t count = 0;
  for (; count < end && history->size > limit / 2; count++) {
    LepidaTimedCommand *item = &history->items[count];
    history->discarded.first = history->discarded.first ? history->discarded.first : item->time;
    history->discarded.last = item->time;
    history->size -= item->size;
    lepida_command_free(&item->command);
  }
  if (count > 0) {
    history->count -= count;
    history->discarded.count += count;
    memmove(history->items, history->items + count, history->count * sizeof *history->items);
  }
  return count > 0;
}

size_t lepida_command_history_later(const LepidaCommandHistory *history) {
  return history->count - next_index(history);
}

void lepida_command_history_skip_to(LepidaCommandHistory *history, LepidaTicks time,
                                    uint64_t later) {
  size_t done = 0;
  while (done < history->count && history->items[done].time <= time) {
    done++;
  }
  while (history->count - done > later) {
    LepidaTimedCommand *item = &history->items[--history->count];
    history->size -= item->size;
    lepida_command_free(&item->command);
  }
  history->done = history->discarded.count + done;
}

void lepida_command_history_clear(LepidaCommandHistory *history) {
  for (size_t i = 0; i < history->count; i++) {
    lepida_command_free(&history->items[i].command);
  }
  lepida_free(history->items);
  *history = (LepidaCommandHistory){.discarded.count = history->discarded.count + history->count};
}
