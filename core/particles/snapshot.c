#include "particles/snapshot.h"

static bool tape_columns(LepidaColumns *columns, LepidaTape *tape, LepidaError *error) {
  size_t rows = columns->rows;
  bool in_use[LEPIDA_COLUMN_COUNT];
  for (int i = 0; i < LEPIDA_COLUMN_COUNT; i++) {
    in_use[i] = i < LEPIDA_OPTIONAL || columns->floats[i];
  }
  LEPIDA_TAPE(tape, rows);
  LEPIDA_TAPE(tape, in_use);
  if (lepida_tape_reads(tape)) {
    columns->rows = 0;
    for (int i = LEPIDA_OPTIONAL; i < LEPIDA_COLUMN_COUNT; i++) {
      if (!in_use[i]) {
        lepida_columns_drop(columns, i, 1);
      } else if (!lepida_columns_open(columns, i, 0, error)) {
        return false;
      }
    }
    if (!lepida_columns_reserve(columns, rows, error)) {
      return false;
    }
    columns->rows = rows;
  }
  LEPIDA_TAPE(tape, columns->dead);
  lepida_tape_column(tape, columns->id, rows, sizeof *columns->id);
  lepida_tape_column(tape, columns->birth, rows, sizeof *columns->birth);
  for (int i = 0; i < LEPIDA_COLUMN_COUNT; i++) {
    if (in_use[i]) {
      lepida_tape_column(tape, columns->floats[i], rows, sizeof(float));
    }
  }
  return true;
}

bool lepida_swarm_tape(LepidaSwarm *swarm, LepidaTape *tape, LepidaError *error) {
  LEPIDA_TAPE(tape, swarm->tempo);
  LEPIDA_TAPE(tape, swarm->started);
  LEPIDA_TAPE(tape, swarm->started_revision);
  LEPIDA_TAPE(tape, swarm->started_schedule);
  LEPIDA_TAPE(tape, swarm->space);
  LEPIDA_TAPE(tape, swarm->started_parents);
  LEPIDA_TAPE(tape, swarm->step);
  LEPIDA_TAPE(tape, swarm->now);
  LEPIDA_TAPE(tape, swarm->trail);
  LEPIDA_TAPE(tape, swarm->born);
  LEPIDA_TAPE(tape, swarm->last_id);
  LEPIDA_TAPE(tape, swarm->mortal);
  LEPIDA_TAPE(tape, swarm->colliders);
  LEPIDA_TAPE(tape, swarm->emitter);
  LEPIDA_TAPE(tape, swarm->announced);
  for (LepidaCustomSlot *slot = swarm->custom; slot < swarm->custom + LEPIDA_MAX_CUSTOM; slot++) {
    lepida_tape_resource(tape, &slot->name);
    lepida_value_tape(&slot->source, tape);
    LEPIDA_TAPE(tape, slot->form);
    LEPIDA_TAPE(tape, slot->peaks);
  }
  return tape_columns(&swarm->columns, tape, error);
}
