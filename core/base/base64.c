#include "base/base64.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

// Returns -1 for what is not a digit.
static int digit_value(char digit) {
  return digit >= 'A' && digit <= 'Z'   ? digit - 'A'
         : digit >= 'a' && digit <= 'z' ? digit - 'a' + 26
         : digit >= '0' && digit <= '9' ? digit - '0' + 52
         : digit == '+'                 ? 62
         : digit == '/'                 ? 63
                                        : -1;
}

int lepida_base64_decode(const char *text, void *bytes, size_t capacity) {
  uint8_t *output = bytes;
  size_t size = 0;
  size_t padding = 0;
  unsigned bits = 0;
  unsigned bit_count = 0; // read, and not yet written
  for (; *text; text++) {
    const int value = digit_value(*text);
    if (value >= 0 && padding == 0) {
      bits = bits << 6 | (unsigned)value;
      bit_count += 6;
    } else if (*text == '=') {
      padding++;
    } else if (!strchr(" \t\n\v\f\r", *text)) {
      return -1;
    }
    if (bit_count >= 8) {
      if (size == capacity || size == INT_MAX) {
        return -1;
      }
      bit_count -= 8;
      output[size++] = (uint8_t)(bits >> bit_count);
    }
  }
  // Each "=" stands for two bits that are left over.
  return padding <= 2 && 2 * padding == bit_count ? (int)size : -1;
}
