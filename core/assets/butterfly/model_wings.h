// A butterfly's wings: cambered sheets just larger than their outlines, which the texture cuts out.
#pragma once

#include "assets/butterfly/model_builder.h"

void lepida_model_add_wings(LepidaModelBuilder *builder);
