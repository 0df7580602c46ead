// The commands that a script gave a scene's swarms after time 0 and outside callbacks. They are an
// input of the simulation: whenever the scene passes the time of one, it runs again.
//
// A command names its swarm by ordinal, because a callback that adds a swarm makes a new one on
// each replay. Memory is bounded by discarding the oldest commands.
#pragma once

#include "scene/node_list.h"
#include "scene/timeline/undo_log.h"

typedef struct LepidaTimedCommand {
  LepidaTicks time;
  uint64_t ordinal;
  size_t size; // about how many bytes it keeps in use
  LepidaCommand command;
} LepidaTimedCommand;

typedef struct LepidaCommandHistory {
  LepidaTimedCommand *items; // by time, then in the order given
  size_t count, size;
  uint64_t done; // how many have run, counting discarded ones; the only part that is scene state
  struct {
    uint64_t count;
    LepidaTicks first, last; // both 0 if none is missing
  } discarded;
} LepidaCommandHistory;

// Runs a command at the swarm's time, and keeps it. Later commands stay. A failure changes nothing.
bool lepida_command_history_add(LepidaCommandHistory *history, LepidaUndoLog *undo_log,
                                LepidaSwarm *swarm, LepidaCommand command, LepidaWorkers *workers,
                                LepidaError *error);

// Returns the first command that has yet to run, or NULL.
const LepidaTimedCommand *lepida_command_history_next(const LepidaCommandHistory *history);

// Runs that command, or skips it if an edit has removed its swarm or made it impossible.
bool lepida_command_history_run_next(LepidaCommandHistory *history, LepidaUndoLog *undo_log,
                                     const LepidaNodeList *nodes, LepidaWorkers *workers,
                                     LepidaError *error);

// If the commands take more than `limit` bytes, discards the oldest that have run and returns true.
bool lepida_command_history_trim(LepidaCommandHistory *history, size_t limit);

// Returns how many commands have yet to run.
size_t lepida_command_history_later(const LepidaCommandHistory *history);

// Counts the commands up to `time` as run, and discards those after it but for the first `later`.
void lepida_command_history_skip_to(LepidaCommandHistory *history, LepidaTicks time,
                                    uint64_t later);

// Discards every command.
void lepida_command_history_clear(LepidaCommandHistory *history);
