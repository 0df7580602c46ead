#include "animation/function.h"

#include <string.h>

const LepidaFunction *lepida_value_function(const LepidaValue *value) {
  const bool is_function =
      value->resource && strcmp(value->resource->type->family, LEPIDA_FUNCTION_FAMILY) == 0;
  return is_function ? (const LepidaFunction *)value->resource : NULL;
}
