#include "effects/glsl_macros.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

// Compares what follows the directives, without its spaces.
static void check(const char *directives, const char *code, const char *expected) {
  LepidaText glsl = {0};
  lepida_text_print(&glsl, "%s\n%s", directives, code);
  lepida_glsl_expand_macros(&glsl, 0);
  assert_memory_equal(glsl.characters, directives, strlen(directives));
  char *end = glsl.characters;
  for (const char *at = end + strlen(directives) + 1; *at; at++) {
    *end = *at;
    end += *at != ' ';
  }
  *end = '\0';
  assert_string_equal(glsl.characters, expected);
  lepida_text_free(&glsl);
}

TEST(arguments_are_expanded_and_may_hold_commas) {
  check("#define N 2\n#define F(a, b) a*b+N", "F(g(1,N),F(x,y));F;", "g(1,2)*x*y+2+2;F;");
  check("#define F(a) [a]\n#define G (a)", "F(\n1)G", "[1]\n(a)");
}

TEST(the_latest_definition_counts) {
  check("#define A B\n#define B 1\n#undef B\n#define B 2", "A", "2");
  check("#define A 1\n#undef A", "A", "A");
  check("#ifndef A\n#define A 1\n#endif\n#define B 2", "A+B", "1+2");
}

TEST(what_only_the_driver_can_expand_is_left) {
  check("#define A (A+1)\n#define B C\n#define C B", "A+B", "A+B");
  check("#define N 2\n#define JOIN(a, b) a##b", "JOIN(N,x)+N", "JOIN(N,x)+2");
  check("#if X\n#define A 1\n#endif\n#ifndef GL_ES\n#define B 1\n#endif", "A+B", "A+B");
  check("#ifndef G\n#else\n#define A 1\n#endif\n#define B 1\n#if X\n#undef B\n#endif", "A+B",
        "A+B");
  check("#define F(a) a", "F(1,2);F(1", "F(1,2);F(1");
}

TEST(a_huge_expansion_is_left) {
  check("#define A(x) x x x x x x x x", "A(A(A(A(A(A(A(A(A(1)))))))))",
        "A(A(A(A(A(A(A(A(A(1)))))))))");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arguments_are_expanded_and_may_hold_commas),
      cmocka_unit_test(the_latest_definition_counts),
      cmocka_unit_test(what_only_the_driver_can_expand_is_left),
      cmocka_unit_test(a_huge_expansion_is_left),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
