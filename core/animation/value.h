// The tagged value that a property holds: a constant, or a resource such as a curve or a mesh.
// To evaluate one at a time or for a particle, see sample.h.
#pragma once

#include "base/random.h"
#include "base/serializer.h"
#include "base/ticks.h"

typedef enum LepidaValueKind {
  LEPIDA_VALUE_NONE, // nil; a zeroed value has this kind
  LEPIDA_VALUE_BOOLEAN,
  LEPIDA_VALUE_NUMBER,
  LEPIDA_VALUE_VECTOR,
  LEPIDA_VALUE_COLOR,
  LEPIDA_VALUE_RESOURCE,
} LepidaValueKind;

// A number is repeated in all four components, and a vector is padded with 1. So a number can be
// read as a uniform scale, and three numbers as an opaque colour, with no conversion.
typedef struct LepidaValue {
  LepidaValueKind kind;
  int width; // the number of components before padding
  double components[4];
  LepidaResource *resource; // borrowed, unless the value is documented as owned
  bool is_given;            // in a record: it is not there by default, though it may equal that
} LepidaValue;

// Initialisers for constants.
// clang-format off
#define LEPIDA_BOOLEAN(b) {LEPIDA_VALUE_BOOLEAN, 1, {b, b, b, b}, NULL}
#define LEPIDA_NUMBER(n) {LEPIDA_VALUE_NUMBER, 1, {n, n, n, n}, NULL}
#define LEPIDA_VEC2(x, y) {LEPIDA_VALUE_VECTOR, 2, {x, y, 1, 1}, NULL}
#define LEPIDA_VEC3(x, y, z) {LEPIDA_VALUE_VECTOR, 3, {x, y, z, 1}, NULL}
#define LEPIDA_COLOR(r, g, b, a) {LEPIDA_VALUE_COLOR, 4, {r, g, b, a}, NULL}
// clang-format on

static inline LepidaValue lepida_value_number(double number) {
  return (LepidaValue)LEPIDA_NUMBER(number);
}

// Wraps a resource without retaining it. NULL gives nil.
LepidaValue lepida_value_of(const void *resource);

// Returns the value's resource if it has this type, or else NULL.
void *lepida_value_as(const LepidaValue *value, const LepidaType *type);

// Overwrites an owned value: retains the new resource and releases the old one.
void lepida_value_assign(LepidaValue *owned, LepidaValue value);

// `name` is NULL for a value that no save holds.
void lepida_value_serialize(LepidaValue *owned, const char *name, LepidaSerializer *serializer);

// Compares constants by value, and resources by address.
bool lepida_value_equal(const LepidaValue *a, const LepidaValue *b);

// Writes the value's type for an error message, such as "a vector of 3", and returns `text`.
const char *lepida_value_describe(const LepidaValue *value, char text[64]);
