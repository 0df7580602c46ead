#include "effects/glsl_conversions.h"
#include "effects/glsl_globals.h"
#include "effects/glsl_macros.h"
#include "effects/glsl_names.h"
#include "fuzzer.h"

// Removing the prefixes again must give the original source.
static void check_prefixing(const char *source) {
  LepidaText output = {0};
  lepida_glsl_prefix(source, (const char *[]){"amount"}, 1, "\1", &output);
  const char *prefixed = output.characters;
  EXPECT(!lepida_glsl_mentions(source, "amount") || strstr(prefixed, "\1amount"));
  EXPECT(!lepida_glsl_declares(source, "deform") || strstr(prefixed, "\1deform"));
  for (; *prefixed; prefixed++) {
    EXPECT(*prefixed == '\1' || *prefixed == *source++);
  }
  EXPECT(*source == '\0');
  lepida_text_free(&output);
}

// Blanking must not move any character, so that a driver's messages have the right line numbers.
static void check_blanking(const char *source, size_t size) {
  char *blanked = terminated_copy((const uint8_t *)source, size);
  LepidaError error;
  EXPECT(lepida_glsl_blank_unused(blanked, "deform", &error));
  for (size_t i = 0; i < size; i++) {
    EXPECT(blanked[i] == source[i] || (blanked[i] == ' ' && source[i] != '\n' && source[i]));
  }
  free(blanked);
}

// Conversions must only add characters, and no lines.
static void check_conversions(const char *source, size_t size) {
  LepidaText glsl = {0};
  lepida_text_append(&glsl, source, size);
  lepida_glsl_add_conversions(&glsl, 0);
  for (size_t i = 0; i < glsl.length; i++) {
    EXPECT(glsl.characters[i] == *source || glsl.characters[i] != '\n');
    source += glsl.characters[i] == *source;
  }
  EXPECT(*source == '\0');
  lepida_text_free(&glsl);
}

static size_t count_lines(const char *text) {
  size_t count = 0;
  for (; *text; text++) {
    count += *text == '\n';
  }
  return count;
}

static void check_line_numbers(const char *source) {
  LepidaText glsl = {0};
  lepida_glsl_defer_globals(source, "start", &glsl);
  EXPECT(count_lines(glsl.characters) == count_lines(source));
  lepida_glsl_expand_macros(&glsl, 0);
  EXPECT(count_lines(glsl.characters) == count_lines(source));
  lepida_text_free(&glsl);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *source = terminated_copy(bytes, size);
  if (!strchr(source, '\1')) {
    lepida_glsl_is_balanced(source);
    lepida_glsl_is_name(source);
    check_prefixing(source);
    check_blanking(source, size);
    check_conversions(source, strlen(source));
    check_line_numbers(source);
  }
  free(source);
  return 0;
}
