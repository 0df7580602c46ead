// The callbacks of a scene's timeline: those of `at` and of `on_step`.
#pragma once

#include "base/tape.h"
#include "base/ticks.h"

#define LEPIDA_EVERY_STEP ((LepidaTicks)-1)

typedef struct LepidaCue LepidaCue;

// The head of one of the host's resources.
struct LepidaCue {
  LepidaResource resource;
  LepidaTicks due; // or LEPIDA_EVERY_STEP
  bool (*call)(const LepidaCue *cue, double time, double dt, LepidaError *error);
};

typedef struct LepidaBooking {
  LepidaCue *cue;    // a reference
  bool is_transient; // a callback booked it, so going back to 0 drops it
  bool is_spent;     // it has fired, or a callback has cancelled it
} LepidaBooking;

// Starts zeroed.
typedef struct LepidaCues {
  LepidaBooking *bookings; // in the order that they were made
  size_t count;
} LepidaCues;

bool lepida_cues_book(LepidaCues *cues, LepidaCue *cue, bool in_callback, LepidaError *error);

// A callback's cancellation is undone by seeking back. Cancelling twice is fine.
void lepida_cues_cancel(LepidaCues *cues, const LepidaCue *cue, bool in_callback);

// The time of the first `at` that is still to fire, or LEPIDA_NEVER.
LepidaTicks lepida_cues_next(const LepidaCues *cues);
bool lepida_cues_has_on_step(const LepidaCues *cues);

// Fires each `at` that is due by the step at `time`, in order of time.
bool lepida_cues_fire_due(LepidaCues *cues, LepidaTicks time, LepidaTicks step, LepidaError *error);

// Fires each `on_step`, for the step that begins at `time`.
bool lepida_cues_fire_step(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                           LepidaError *error);

// Makes them as they were before any had fired.
void lepida_cues_rewind(LepidaCues *cues);

bool lepida_cues_tape(LepidaCues *cues, LepidaTape *tape, LepidaError *error);
void lepida_cues_free(LepidaCues *cues);
