// A scene retains the nodes, assets and callbacks that its latest save refers to. So that save can
// be restored, into the very same objects, whatever the game has removed since.
#pragma once

#include "base/resource.h"

typedef struct LepidaPinList {
  LepidaResource **items; // as the save numbers them; NULL for those that it holds whole
  size_t count;
} LepidaPinList;

typedef struct LepidaPins {
  uint32_t checksum; // of the save
  LepidaPinList resources, callbacks;
} LepidaPins;

// Allocates both lists, with every item NULL.
bool lepida_pins_allocate(LepidaPins *pins, size_t resources, size_t callbacks, LepidaError *error);
void lepida_pins_free(LepidaPins *pins);
