// Curves, gradients, ranges and choices from the host's options. The call's pool holds the result.
#pragma once

#include "animation/curve.h"
#include "c_api/call.h"

LepidaCurve *lepida_construct_curve(LepidaCall *call, const LepidaType *type,
                                    const LepOption *options);
LepidaList *lepida_construct_random(LepidaCall *call, const LepidaType *type,
                                    const LepOption *options);
