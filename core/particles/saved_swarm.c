#include "particles/saved_swarm.h"

#include "particles/appearance/trail.h"
#include "particles/behaviors/perch_slots.h"
#include "particles/collision/collision.h"
#include "particles/collision/contact.h"
#include "particles/emit/emission.h"
#include "properties/references.h"

// A prewarm, or the pre-roll of a loop, starts less than this long before time 0.
static const double MAX_LEAD_SECONDS = 1e9;

// The longest `delay` that a looping scene allows.
static const LepidaTicks MAX_LOOP_DELAY = (LepidaTicks)3600 * LEPIDA_TICKS_PER_SECOND;

// The columns whose whole part, from 0 to `max`, is used as an index or an enum.
static const struct {
  int column;
  float max;
  bool has_fraction; // as a support does while its particle is being laid flat
} index_columns[] = {
    {LEPIDA_FLIGHT_STATE, LEPIDA_STATE_RESTING},
    {LEPIDA_COLUMN_PERCH, LEPIDA_MAX_BEHAVIORS},
    {LEPIDA_COLUMN_SLOT_TRIANGLE, LEPIDA_MAX_TRIANGLES},
    {LEPIDA_CONTACT_KIND, LEPIDA_CONTACT_KILL},
    {LEPIDA_CONTACT_SUPPORT, LEPIDA_MAX_COLLIDERS, true},
    {LEPIDA_CONTACT_COLLIDER, LEPIDA_MAX_COLLIDERS},
    {LEPIDA_PREDICTION_SUPPORT, LEPIDA_MAX_COLLIDERS, true},
};

// Nothing reads these, and they may never have been written, but a save must not depend on them.
static void clear_unused_fields(LepidaColumns *columns) {
  for (size_t row = 0; columns->floats[LEPIDA_CONTACT] && row < columns->rows; row++) {
    if (columns->floats[LEPIDA_CONTACT_KIND][row] == LEPIDA_CONTACT_NONE) {
      for (int column = LEPIDA_CONTACT_COLLIDER; column < LEPIDA_TRAIL; column++) {
        columns->floats[column][row] = 0;
      }
    }
  }
}

static void serialize(LepidaSwarm *swarm, bool *has_new_colliders, LepidaArchive *archive) {
  LepidaSerializer serializer = lepida_archive_serializer(archive);
  LEPIDA_ARCHIVE(archive, "has_new_colliders", *has_new_colliders);
  if (archive->ok && !lepida_swarm_serialize(swarm, &serializer, archive->error)) {
    archive->ok = false;
  }
}

void lepida_swarm_write_state(LepidaSwarm *swarm, LepidaArchive *archive) {
  clear_unused_fields(&swarm->columns);
  serialize(swarm, &(bool){swarm->colliders != lepida_swarm_colliders_hash(swarm)}, archive);
}

static bool are_rows_valid(const LepidaSwarm *state) {
  const LepidaColumns *columns = &state->columns;
  const float *trails = columns->floats[LEPIDA_TRAIL_LIFETIME];
  const double latest = lepida_swarm_now(state) + lepida_swarm_dt(state);
  bool ok = state->spawned.last_id <= INT64_MAX && state->spawned.born <= INT64_MAX &&
            state->spawned.last_reported_id <= state->spawned.last_id &&
            lepida_swarm_count(state) <= LEPIDA_MAX_PARTICLES;
  for (size_t row = 0; row < columns->rows; row++) {
    const bool is_alive = lepida_columns_alive(columns, row);
    ok &= columns->id[row] > (row > 0 ? columns->id[row - 1] : 0) &&
          columns->id[row] <= state->spawned.last_id && columns->birth[row] <= latest &&
          columns->birth[row] >= -MAX_LEAD_SECONDS &&
          (!is_alive || columns->floats[LEPIDA_LIFETIME][row] >= 0) &&
          !(trails && is_alive && trails[row] == LEPIDA_DEAD);
  }
  return ok;
}

static bool are_indices_valid(const LepidaColumns *columns) {
  bool ok = true;
  for (size_t i = 0; i < LEPIDA_COUNT(index_columns); i++) {
    const float *column = columns->floats[index_columns[i].column];
    for (size_t row = 0; column && row < columns->rows; row++) {
      const float whole = floorf(column[row]);
      ok &= whole >= 0 && whole <= index_columns[i].max &&
            (index_columns[i].has_fraction || column[row] == whole);
    }
  }
  return ok;
}

// A step converts the sum of the phase and its advance to an integer.
static bool are_wings_valid(const LepidaColumns *columns) {
  const float *phases = columns->floats[LEPIDA_COLUMN_WING_PHASE];
  const float *rates = columns->floats[LEPIDA_COLUMN_WING_RATE];
  bool ok = true;
  for (size_t row = 0; phases && row < columns->rows; row++) {
    ok &= fabsf(phases[row]) <= 1 && fabsf(rates[row]) <= LEPIDA_HUGE;
  }
  return ok;
}

static bool are_groups_valid(const LepidaSwarm *state) {
  float *const *floats = state->columns.floats;
  const LepidaTrailRing ring = state->trail;
  bool ok = (!floats[LEPIDA_PERCH_STATE] || floats[LEPIDA_FLIGHT_STATE]) &&
            !floats[LEPIDA_PERCH_STATE] == !floats[LEPIDA_STANCE] &&
            (!floats[LEPIDA_PREDICTION] || floats[LEPIDA_CONTACT]) &&
            (ring.slots == 0 ? ring.stride == 0
                             : ring.slots >= 2 && ring.slots <= LEPIDA_MAX_TRAIL_POINTS &&
                                   ring.stride >= 1 && ring.stride <= INT32_MAX) &&
            !floats[LEPIDA_TRAIL_LIFETIME] == (ring.slots == 0);
  for (int slot = 0; slot < LEPIDA_MAX_TRAIL_POINTS; slot++) {
    ok &= !floats[LEPIDA_TRAIL + 3 * slot] == (slot >= ring.slots);
  }
  return ok;
}

static bool is_custom_data_valid(const LepidaSwarm *state) {
  const LepidaProperty *item =
      lepida_record_schema(&state->record)->properties[LEPIDA_OBJECT_CUSTOM].item;
  LepidaError ignored;
  bool ok = true;
  for (int slot = 0; slot < LEPIDA_MAX_CUSTOM; slot++) {
    const LepidaCustomSlot *custom = &state->custom[slot];
    const bool has_source = custom->source.kind != LEPIDA_VALUE_NONE;
    const bool has_type = custom->prototype.kind != LEPIDA_VALUE_NONE;
    ok &= (custom->name || (!has_source && !has_type)) &&
          (!has_source || lepida_property_check(item, &custom->source, &ignored));
    for (int i = 0; i < LEPIDA_COLUMNS_PER_CUSTOM; i++) {
      const bool is_used = has_type && i < LEPIDA_MAX(custom->prototype.width, 2);
      ok &=
          !state->columns.floats[LEPIDA_CUSTOM + slot * LEPIDA_COLUMNS_PER_CUSTOM + i] == !is_used;
    }
  }
  return ok;
}

// Each column of offsets belongs to exactly one rate, and each rate to another owner.
static bool are_rate_offsets_valid(const LepidaSwarm *state) {
  const LepidaRateOffsets *offsets = &state->rate_offsets;
  bool ok = offsets->count <= 2 * LEPIDA_MAX_PHASES;
  for (size_t i = 0; ok && i < offsets->count; i++) {
    ok = lepida_rate_offset_of(offsets, offsets->items[i].owner) == &offsets->items[i] &&
         offsets->items[i].column < LEPIDA_PREDICTION;
  }
  for (int column = LEPIDA_RATE_OFFSETS; ok && column < LEPIDA_PREDICTION; column++) {
    int users = 0;
    for (size_t i = 0; i < offsets->count; i++) {
      users += offsets->items[i].column == column;
    }
    ok = users == (state->columns.floats[column] != NULL);
  }
  return ok;
}

// An emitter that lagged far behind would spawn all that it had missed in one step.
static bool is_emitter_valid(const LepidaSwarm *state) {
  const LepidaEmitter *emitter = &state->emitter;
  const LepidaStepConfig *config = &state->clock.config;
  const LepidaTicks now = state->clock.now;
  const LepidaTicks earliest = config->loop > 0 && emitter->is_playing
                                   ? now - 2 * config->loop - MAX_LOOP_DELAY
                                   : -lepida_ticks(MAX_LEAD_SECONDS);
  return emitter->play_time >= earliest && emitter->play_time <= now &&
         emitter->emitted_until >= lepida_swarm_last_step_ticks(state) - 1 &&
         emitter->emitted_until <= now && emitter->accumulator > -1e-6 && emitter->accumulator <= 1;
}

static bool are_trajectories_valid(const LepidaSwarm *state) {
  const LepidaTrajectories *trajectories = &state->trajectories;
  const LepidaTicks latest = state->clock.now + (LepidaTicks)2 * LEPIDA_TICKS_PER_SECOND;
  bool ok = trajectories->count <= LEPIDA_MAX_COLLIDERS + LEPIDA_MAX_BEHAVIORS + 1 &&
            trajectories->time >= 0 && trajectories->time <= latest;
  for (size_t i = 0; i < trajectories->count; i++) {
    const LepidaTrajectory *item = &trajectories->items[i];
    const LepidaTicks times[] = {item->move.start, item->move.end, item->first_time,
                                 item->sudden_until};
    for (size_t j = 0; j < LEPIDA_COUNT(times); j++) {
      ok &= times[j] >= INT64_MIN / 2 && times[j] <= latest;
    }
  }
  return ok;
}

void lepida_swarm_read_state(const LepidaSwarm *swarm, LepidaSwarm *state, LepidaStepConfig config,
                             LepidaTicks time, LepidaArchive *archive) {
  state->record = swarm->record; // borrowed, for its options
  state->clock = (LepidaSwarmClock){config, time / config.step_ticks, time};
  state->space = lepida_record_integer(&swarm->record, LEPIDA_SWARM_SPACE);
  bool has_new_colliders = false;
  serialize(state, &has_new_colliders, archive);
  state->colliders = lepida_swarm_colliders_hash(swarm) + has_new_colliders;
  if (archive->ok) {
    lepida_archive_require(archive, are_rows_valid(state), "a particle's id, birth or lifetime");
    lepida_archive_require(archive, are_indices_valid(&state->columns), "a particle's state");
    lepida_archive_require(archive, are_wings_valid(&state->columns), "a wing beat");
    lepida_archive_require(archive, are_groups_valid(state), "the set of a swarm's attributes");
    lepida_archive_require(archive, is_custom_data_valid(state), "a swarm's custom data");
    lepida_archive_require(archive, are_rate_offsets_valid(state), "a rate's offset");
    lepida_archive_require(archive, is_emitter_valid(state), "an emitter");
    lepida_archive_require(archive, are_trajectories_valid(state), "a trajectory");
  }
}

void lepida_swarm_take_state(LepidaSwarm *swarm, LepidaSwarm *state) {
  lepida_swarm_exchange_state(swarm, state);
  lepida_swarm_detach(state);
  swarm->start.is_done = true;
  swarm->start.revision = lepida_record_revision(&swarm->record, false);
  swarm->start.emission_hash = lepida_emission_hash(swarm);
}
