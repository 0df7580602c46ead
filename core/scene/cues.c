#include "scene/cues.h"

#include "base/memory.h"

// An `at` that books another for the same moment, without end, would never let time move.
enum { MOST_AT_ONCE = 1 << 14 };

bool lepida_cues_book(LepidaCues *cues, LepidaCue *cue, bool in_callback, LepidaError *error) {
  if (!LEPIDA_RESERVE(cues->bookings, cues->count + 1, error)) {
    return false;
  }
  cues->bookings[cues->count++] = (LepidaBooking){lepida_retain(cue), in_callback, false};
  return true;
}

// Drops the bookings that can never fire again. Not while they are being fired.
static void sweep(LepidaCues *cues) {
  size_t kept = 0;
  for (size_t i = 0; i < cues->count; i++) {
    if (cues->bookings[i].is_transient && cues->bookings[i].is_spent) {
      lepida_release(cues->bookings[i].cue);
    } else {
      cues->bookings[kept++] = cues->bookings[i];
    }
  }
  cues->count = kept;
}

void lepida_cues_cancel(LepidaCues *cues, const LepidaCue *cue, bool in_callback) {
  for (size_t i = 0; i < cues->count; i++) {
    if (cues->bookings[i].cue == cue) {
      cues->bookings[i].is_spent = true;
      cues->bookings[i].is_transient |= !in_callback;
    }
  }
  if (!in_callback) {
    sweep(cues);
  }
}

static bool awaits_step(const LepidaBooking *booking) {
  return !booking->is_spent && booking->cue->due == LEPIDA_EVERY_STEP;
}

static LepidaBooking *first_due(const LepidaCues *cues) {
  LepidaBooking *first = NULL;
  for (size_t i = 0; i < cues->count; i++) {
    LepidaBooking *booking = &cues->bookings[i];
    if (!booking->is_spent && booking->cue->due >= 0 &&
        (!first || booking->cue->due < first->cue->due)) {
      first = booking;
    }
  }
  return first;
}

LepidaTicks lepida_cues_next(const LepidaCues *cues) {
  const LepidaBooking *first = first_due(cues);
  return first ? first->cue->due : LEPIDA_NEVER;
}

bool lepida_cues_has_on_step(const LepidaCues *cues) {
  size_t i = 0;
  while (i < cues->count && !awaits_step(&cues->bookings[i])) {
    i++;
  }
  return i < cues->count;
}

bool lepida_cues_fire_due(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                          LepidaError *error) {
  const size_t booked = cues->count;
  for (LepidaBooking *next; (next = first_due(cues)) && next->cue->due <= time;) {
    if (cues->count - booked > MOST_AT_ONCE) {
      return lepida_fail(error, "callbacks keep asking for more callbacks at %g s",
                         lepida_seconds(time));
    }
    next->is_spent = true;
    if (!next->cue->call(next->cue, lepida_seconds(time), lepida_seconds(step), error)) {
      return false;
    }
  }
  sweep(cues);
  return true;
}

unsigned lepida_cues_listened(const LepidaCues *cues, const LepidaSwarm *swarm) {
  unsigned kinds = 0;
  for (size_t i = 0; i < cues->count; i++) {
    const LepidaCue *cue = cues->bookings[i].cue;
    kinds |= !cues->bookings[i].is_spent && (!swarm || cue->swarm == swarm) ? cue->kinds : 0;
  }
  return kinds;
}

bool lepida_cues_fire_events(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                             LepidaError *error) {
  const size_t booked = cues->count; // one that is booked now waits for the next step
  for (size_t i = 0; i < booked; i++) {
    const LepidaCue *cue = cues->bookings[i].cue;
    if (!cues->bookings[i].is_spent && cue->swarm && cue->swarm->events.is_untold &&
        lepida_events_count(&cue->swarm->events, cue->kinds) > 0 &&
        !cue->call(cue, lepida_seconds(time), lepida_seconds(step), error)) {
      return false;
    }
  }
  return true;
}

bool lepida_cues_fire_step(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                           LepidaError *error) {
  const size_t booked = cues->count; // one that is booked now waits for the next step
  for (size_t i = 0; i < booked; i++) {
    const LepidaCue *cue = cues->bookings[i].cue;
    if (awaits_step(&cues->bookings[i]) &&
        !cue->call(cue, lepida_seconds(time), lepida_seconds(step), error)) {
      return false;
    }
  }
  return true;
}

void lepida_cues_rewind(LepidaCues *cues) {
  for (size_t i = 0; i < cues->count; i++) {
    cues->bookings[i].is_spent = cues->bookings[i].is_transient;
  }
  sweep(cues);
}

static void forget_bookings(LepidaCues *cues) {
  while (cues->count > 0) {
    lepida_release(cues->bookings[--cues->count].cue);
  }
}

bool lepida_cues_tape(LepidaCues *cues, LepidaTape *tape, LepidaError *error) {
  // Room for them all is there already: it was when the tape was written, and arrays never shrink.
  if (lepida_tape_reads(tape)) {
    forget_bookings(cues);
  }
  if (!LEPIDA_TAPE_ARRAY(tape, cues->bookings, cues->count, error)) {
    return false;
  }
  for (size_t i = 0; i < cues->count; i++) {
    lepida_tape_resource(tape, &cues->bookings[i].cue);
    LEPIDA_TAPE(tape, cues->bookings[i].is_transient);
    LEPIDA_TAPE(tape, cues->bookings[i].is_spent);
  }
  return true;
}

void lepida_cues_free(LepidaCues *cues) {
  forget_bookings(cues);
  lepida_free(cues->bookings);
}
