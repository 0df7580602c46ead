// The callbacks of a scene's timeline: those of `at`, `on_step` and `on_events`.
#pragma once

#include "particles/swarm.h"

#define LEPIDA_EVERY_STEP ((LepidaTicks)-1)
#define LEPIDA_ON_EVENTS ((LepidaTicks)-2)

typedef struct LepidaCue LepidaCue;

// The head of one of the host's resources.
struct LepidaCue {
  LepidaResource resource;
  LepidaTicks due; // or one of the two above
  bool (*call)(const LepidaCue *cue, double time, double dt, LepidaError *error);
  LepidaSwarm *swarm; // a reference, if it listens for events
  unsigned kinds;     // a bit for each that it listens for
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

// The kinds of event that are listened for, of one swarm or, with NULL, of any.
unsigned lepida_cues_listened(const LepidaCues *cues, const LepidaSwarm *swarm);

// Fires each `on_events` whose swarm has something untold for it.
bool lepida_cues_fire_events(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                             LepidaError *error);

// Fires each `at` that is due by the step at `time`, in order of time.
bool lepida_cues_fire_due(LepidaCues *cues, LepidaTicks time, LepidaTicks step, LepidaError *error);

// Fires each `on_step`, for the step that begins at `time`.
bool lepida_cues_fire_step(LepidaCues *cues, LepidaTicks time, LepidaTicks step,
                           LepidaError *error);

// Makes them as they were before any had fired.
void lepida_cues_rewind(LepidaCues *cues);

bool lepida_cues_tape(LepidaCues *cues, LepidaTape *tape, LepidaError *error);
void lepida_cues_free(LepidaCues *cues);
