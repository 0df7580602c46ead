// Gives the records of a save their saved options, with all the checks of an assignment, and keeps
// the earlier values so that a restore which fails later can put them back.
#pragma once

#include "scene/save/saved_resources.h"

typedef struct LepidaOptionChange {
  LepidaSaved *saved;
  int property;
  LepidaValue before, after; // both owned
} LepidaOptionChange;

typedef struct LepidaOptionChanges {
  LepidaOptionChange *items;
  size_t count;
} LepidaOptionChanges;

void lepida_saved_options_apply(LepidaSavedResources *resources, LepidaOptionChanges *changes);
void lepida_saved_options_undo(const LepidaOptionChanges *changes);

// Makes the changes count as edits. It cannot fail.
void lepida_saved_options_commit(const LepidaSavedResources *resources,
                                 const LepidaOptionChanges *changes);
void lepida_saved_options_free(LepidaOptionChanges *changes);
