#include "base/base64.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// The vectors of RFC 4648, section 10.
static void decodes_each_length_into_exactly_its_size(void **state) {
  (void)state;
  static const char *const texts[] = {"",         "Zg==",     "Zm8=",        "Zm9v",
                                      "Zm9vYg==", "Zm9vYmE=", "Zm9v\r\nYmFy"};
  for (int size = 0; size <= 6; size++) {
    char bytes[6];
    assert_int_equal(size, lepida_base64_decode(texts[size], bytes, (size_t)size));
    assert_memory_equal("foobar", bytes, (size_t)size);
    if (size > 0) {
      assert_int_equal(-1, lepida_base64_decode(texts[size], bytes, (size_t)size - 1));
    }
  }
}

static void decodes_the_ends_of_each_range_of_digits(void **state) {
  (void)state;
  uint8_t bytes[6];
  assert_int_equal(6, lepida_base64_decode("AZaz09+/", bytes, sizeof bytes));
  assert_memory_equal("\x01\x96\xb3\xd3\xdf\xbf", bytes, sizeof bytes);
}

static void refuses_other_characters_and_wrong_padding(void **state) {
  (void)state;
  static const char *const texts[] = {
      "Zg", "Zg=", "Zg===", "Z===", "Zm9v=", "Zg==Zg==", "Zm9-", "Zm9\xc3"};
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    char bytes[8];
    assert_int_equal(-1, lepida_base64_decode(texts[i], bytes, sizeof bytes));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(decodes_each_length_into_exactly_its_size),
      cmocka_unit_test(decodes_the_ends_of_each_range_of_digits),
      cmocka_unit_test(refuses_other_characters_and_wrong_padding),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
