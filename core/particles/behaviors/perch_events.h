// Finds the landings and take-offs of a step, by comparing who rests before and after it.
#pragma once

#include "particles/state/swarm.h"

// Call it before a step changes anything. It does nothing unless these events are wanted.
bool lepida_perch_events_begin(LepidaSwarm *swarm, LepidaError *error);

// Appends the events. Call it once the existing rows have been updated, and before any are removed.
bool lepida_perch_events_gather(LepidaSwarm *swarm, LepidaError *error);

// Returns the object of the perch in one of the swarm's events, or NULL.
const LepidaRecord *lepida_event_perch(const LepidaSwarm *swarm, const LepidaEvent *event);
