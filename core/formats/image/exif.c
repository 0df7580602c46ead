#include "formats/image/exif.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { UPRIGHT = 1, APP1 = 0xE1, START_OF_SCAN = 0xDA };
enum { ORIENTATION_TAG = 0x112, SHORT_TYPE = 3, ENTRY_SIZE = 12 };

typedef struct {
  const uint8_t *bytes;
  size_t size;
  bool is_little_endian;
} Block;

// Returns 0 for a number that is not wholly inside the block.
static uint32_t read_unsigned(Block block, uint64_t offset, unsigned size) {
  uint32_t value = 0;
  for (unsigned i = 0; i < size && offset + size <= block.size; i++) {
    value = value << 8 | block.bytes[offset + (block.is_little_endian ? size - 1 - i : i)];
  }
  return value;
}

// The first directory describes the main image. An entry has a tag, a type, a count and a value.
static int find_orientation(Block tiff) {
  tiff.is_little_endian = read_unsigned(tiff, 0, 1) == 'I';
  const uint64_t directory = read_unsigned(tiff, 4, 4);
  const uint64_t entry_count = read_unsigned(tiff, directory, 2);
  for (uint64_t i = 0; i < entry_count; i++) {
    const uint64_t entry = directory + 2 + i * ENTRY_SIZE;
    if (read_unsigned(tiff, entry, 2) == ORIENTATION_TAG &&
        read_unsigned(tiff, entry + 2, 2) == SHORT_TYPE) {
      const uint32_t value = read_unsigned(tiff, entry + 8, 2);
      return value >= 1 && value <= 8 ? (int)value : UPRIGHT;
    }
  }
  return UPRIGHT;
}

int lepida_exif_orientation(const char *jpeg, size_t size) {
  static const char SIGNATURE[] = "Exif\0";
  const Block file = {(const uint8_t *)jpeg, size};
  size_t at = 2;
  while (at + 4 <= size) {
    const uint8_t marker = file.bytes[at + 1];
    if (file.bytes[at] != 0xFF || marker == 0xFF || marker == 0) { // padding, or a stray byte
      at++;
      continue;
    }
    const size_t end = at + 2 + read_unsigned(file, at + 2, 2);
    if (marker == START_OF_SCAN || end > size) {
      break;
    }
    const size_t tiff = at + 4 + sizeof SIGNATURE;
    if (marker == APP1 && tiff <= end && memcmp(&jpeg[at + 4], SIGNATURE, sizeof SIGNATURE) == 0) {
      return find_orientation((Block){&file.bytes[tiff], end - tiff});
    }
    at = end;
  }
  return UPRIGHT;
}
