// "effect.define": a definition from the host's options. The call's pool holds the result.
#pragma once

#include "c_api/call.h"
#include "effects/definition.h"

LepidaDefinition *lepida_construct_definition(LepidaCall *call, const LepOption *options);
