// Custom data: named per-particle values that the effects of a material read.
//
// A slot has a column for each component. NaN means that the particle has no value, and takes the
// effect's default. A number can be part of a clock's rate, so it has a second column, its
// drift: the number's integral over time is drift + number * time. When the number changes, the
// drift absorbs the difference, so that no clock jumps. In a looping scene that time counts from
// the particle's birth, so that it repeats in every loop.
#pragma once

#include "particles/state/swarm.h"

// Returns the slot with this name, or -1.
int lepida_custom_find(const LepidaSwarm *swarm, const char *name);

// Frees every slot and its columns.
void lepida_custom_clear(LepidaSwarm *swarm);

// Makes the slots match the `custom` option. An edited value also applies to live particles.
bool lepida_custom_apply_edits(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error);

// Initialises the rows from `first` on.
bool lepida_custom_spawn(LepidaSwarm *swarm, size_t first, LepidaWorkers *workers,
                         LepidaError *error);

// Evaluates the values that are curves, at the step time.
void lepida_custom_evaluate_curves(LepidaSwarm *swarm, LepidaWorkers *workers);

// Checks the custom values of an `emit` or `set`, which may be NULL, and allocates their slots.
bool lepida_custom_prepare(LepidaSwarm *swarm, const LepidaList *values, LepidaError *error);

// After lepida_custom_prepare, these write those values to some rows, or one value to one row.
void lepida_custom_override(LepidaSwarm *swarm, const LepidaList *values, size_t first,
                            size_t count, bool are_new);
void lepida_custom_assign(LepidaSwarm *swarm, int slot, size_t row, const double components[4]);

// Writes one component of the rows' values at the scene time to every `stride`th float of `target`.
// Writes `default_value` for a row without a value, and for every row if `slot` is -1.
void lepida_custom_read_component(const LepidaSwarm *swarm, int slot, int component,
                                  LepidaBlock rows, float default_value, float *target,
                                  size_t stride);

// Adds to `sums` each row's integral of (number - default) up to the scene time, modulo 2 pi.
void lepida_custom_add_integrals(const LepidaSwarm *swarm, int slot, LepidaBlock rows,
                                 double default_value, LepidaSimd simd, double *sums);
