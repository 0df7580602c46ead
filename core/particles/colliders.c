#include "particles/colliders.h"

const LepidaSchema *const lepida_collider_schemas[] = {NULL};
