#pragma once

#include "particles/swarm.h"

#include <lua.h>

// The row of the living particle whose id is the argument at `index`. False if it is not alive.
bool lepida_lua_check_particle(lua_State *L, int index, const LepidaSwarm *swarm, size_t *row);
