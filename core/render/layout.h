// The record that shaders read for each object or particle: a row of floats in a buffer texture.
// It begins with position and size, rotation, and colour, a texel each; the rest is whatever the
// material's effects read.
#pragma once

#include "effects/material.h"

enum {
  LEPIDA_RECORD_POSITION = 0,
  LEPIDA_RECORD_SIZE = 3,
  LEPIDA_RECORD_ROTATION = 4,
  LEPIDA_RECORD_COLOR = 8,
  LEPIDA_RECORD_FIELDS = 12,
  LEPIDA_MAX_FIELDS = 2 + LEPIDA_MAX_EFFECTS * (LEPIDA_MAX_EFFECT_CUSTOM + LEPIDA_MAX_CLOCKS),
  LEPIDA_MAX_RECORD = LEPIDA_RECORD_FIELDS + 4 * LEPIDA_MAX_FIELDS,
};

typedef enum LepidaFieldKind {
  LEPIDA_FIELD_AGE,
  LEPIDA_FIELD_VELOCITY,
  LEPIDA_FIELD_CUSTOM,
  LEPIDA_FIELD_CLOCK, // one that is per instance; the others are uniforms
} LepidaFieldKind;

typedef struct LepidaRecordField {
  LepidaFieldKind kind;
  int slot, index;   // the effect, and which of its custom data or clocks
  int offset, width; // in floats
} LepidaRecordField;

typedef struct LepidaLayout {
  int texels;
  int field_count;
  LepidaRecordField fields[LEPIDA_MAX_FIELDS];
} LepidaLayout;

void lepida_layout_plan(const LepidaStack *stack, LepidaLayout *layout);
