#include "particles/state/rate_offsets.h"

#include "particles/state/columns.h"

const LepidaRateOffset *lepida_rate_offset_of(const LepidaRateOffsets *offsets, uint64_t owner) {
  static const LepidaRateOffset zero = {0};
  for (size_t i = 0; i < offsets->count; i++) {
    if (offsets->items[i].owner == owner) {
      return &offsets->items[i];
    }
  }
  return &zero;
}

static void reset_offsets(void *part) {
  LepidaRateOffsets *offsets = part;
  while (offsets->count > 0) {
    lepida_release(offsets->items[--offsets->count].rate.resource);
  }
}

static void serialize_offset(LepidaRateOffset *offset, LepidaSerializer *serializer) {
  bool is_shape = offset->owner == LEPIDA_OWNER_SHAPE;
  bool is_flipbook = offset->owner == LEPIDA_OWNER_FLIPBOOK;
  LEPIDA_FIELD(serializer, "is_shape", is_shape);
  LEPIDA_FIELD(serializer, "is_flipbook", is_flipbook);
  if (is_shape || is_flipbook) {
    offset->owner = is_shape ? LEPIDA_OWNER_SHAPE : LEPIDA_OWNER_FLIPBOOK;
  } else {
    lepida_serialize_serial(serializer, "force", &offset->owner);
  }
  lepida_value_serialize(&offset->rate, "rate", serializer);
  lepida_serialize_field(serializer, "phases", LEPIDA_FIELD_DOUBLE, offset->phases,
                         LEPIDA_MAX_PHASES);
  int column = offset->column > 0 ? offset->column - LEPIDA_RATE_OFFSETS : -1;
  LEPIDA_FIELD(serializer, "column", column);
  offset->column = column >= 0 ? LEPIDA_RATE_OFFSETS + LEPIDA_MIN(column, LEPIDA_COLUMN_COUNT) : 0;
  if (serializer->archive) {
    const bool is_number = lepida_value_prototype(&offset->rate).kind == LEPIDA_VALUE_NUMBER;
    lepida_archive_require(serializer->archive, is_number, "a rate");
  }
}

static bool serialize_offsets(void *part, LepidaSerializer *serializer, LepidaError *error) {
  LepidaRateOffsets *offsets = part;
  if (lepida_serializer_is_reading(serializer)) {
    reset_offsets(offsets);
  }
  if (!LEPIDA_SERIALIZE_ARRAY(serializer, "offset", offsets->items, offsets->count, error)) {
    return false;
  }
  for (size_t i = 0; i < offsets->count; i++) {
    lepida_serialize_begin(serializer, "offset");
    serialize_offset(&offsets->items[i], serializer);
    lepida_serialize_end(serializer);
  }
  return true;
}

static void free_offsets(void *part) {
  reset_offsets(part);
  lepida_free(((LepidaRateOffsets *)part)->items);
}

const LepidaStateHooks lepida_rate_offsets_hooks = {reset_offsets, serialize_offsets, free_offsets};
