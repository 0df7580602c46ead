// A butterfly's head, thorax and abdomen, with their appendages and fur.
#pragma once

#include "assets/butterfly/model_builder.h"

void lepida_model_add_body(LepidaModelBuilder *builder);
