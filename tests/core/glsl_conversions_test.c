// The expected conversions are those of sections 4.1.10 and 6.1 of the GLSL 4.10 specification.
#include "effects/glsl_conversions.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static const char DECLARATIONS[] = "struct S { vec3 p; int n; float w[2]; }; S s;\n"
                                   "uniform float x; vec2 v; int i; ivec3 c; uint u;\n";

// `marked` is the result, with what is to be added between @ signs.
static void check(const char *marked) {
  LepidaText glsl = {0};
  LepidaText expected = {0};
  lepida_text_print(&glsl, "%s", DECLARATIONS);
  bool is_added = false;
  for (const char *at = marked; *at; at++) {
    is_added ^= *at == '@';
    lepida_text_append(&glsl, at, *at != '@' && !is_added);
    lepida_text_append(&expected, at, *at != '@');
  }
  lepida_glsl_add_conversions(&glsl, strlen(DECLARATIONS));
  assert_string_equal(glsl.characters + strlen(DECLARATIONS), expected.characters);
  lepida_text_free(&glsl);
  lepida_text_free(&expected);
}

TEST(operands_are_converted_after_integer_arithmetic) {
  check("void f() { x = @float(@1 / 2@)@ * x + @float(@i % 3@)@; v *= @float(@-2@)@; }");
  check("void f() { v = v + @vec2(@(c.xy << 1)@)@; x = @float(@c[i]@)@; u += @uint(@0x1e@)@; }");
  check("void f() { x = @float(uint(@i@)@ + 1u@)@; if (x > @float(@0@)@ && i > 0) i++; }");
  check("void f() { x = i < 2 ? @float(@1@)@ : 1e-3; x = @float(@i > 0 ? 1 : 2@)@; }");
}

TEST(declarations_fields_and_results_are_converted) {
  check("const float A = @float(@1@)@, B[2] = float[](@float(@2@)@, .5); int N[3];");
  check("float f(void) { s.p.x = @float(@s.n@)@; s.w[1] -= @float(@s.w.length()@)@; "
        "return@ float(@-1@)@; }");
  check("S f() { return S(vec3(1), 2, s.w); } struct { float a; } t; "
        "struct T { float a; }; T g() { t.a = @float(@1@)@; return T(@float(@1@)@); }");
}

TEST(arguments_are_converted_for_the_best_overload) {
  check("void f() { x = pow(x, @float(@2@)@) + clamp(x, @float(@0@)@, @float(@i@)@); }");
  check("void f() { i = max(i, 2); x = @float(@abs(i)@)@; v = vec2(1, i); }");
  check("uniform sampler2D m; void f() { x = texelFetch(m, c.xy, 0).r / @float(@2@)@; "
        "v /= @vec2(@textureSize(m, 0)@)@; }");
  check("uniform sampler2D m; void f() { x = textureLodOffset(m, v, @float(@0@)@, ivec2(1)).r; "
        "x = textureOffset(m, v, ivec2(1), @float(@i@)@).r * @float(@2@)@; }");
  check("float g(float a, int b); float h(float); int h(int a) { return a; }\n"
        "void f() { x = g(@float(@1@)@, 2) * @float(@h(3)@)@; }");
}

TEST(a_condition_may_start_with_a_constructor) {
  check("void f() { if (int(x) % 2 == 0) for (; float (i) < @float(@3@)@;) i++; }");
}

TEST(names_follow_scopes) {
  check("void f(int x) { x = 1; { float i = @float(@x@)@; i = @float(@2@)@; } i = 3; }");
  check(
      "void f() { for (int x = 0; x < 2; x++) if (x > 0) v.x += @float(@x@)@; x = @float(@1@)@; }");
  check("void f() { switch (i) { case 1: x = @float(@1@)@; default: do i--; while (i > 0); } }");
}

TEST(a_macro_has_a_type_if_it_is_one_operand) {
  check("#define N 4\n#define PI 3.14\n#define TAU (@float(@2@)@ * PI)\n#if N > 1\n"
        "float a[N]; void f() { x = TAU / @float(@N@)@; }\n#endif");
  check("#define SUM 1 + 2\n#define TWICE(x) (x * 2)\nvoid f() { x = x * SUM; i = TWICE(i); }");
}

TEST(comments_and_mistakes_are_left_alone) {
  check("void f() { x = /* 1 */ @float(@2@)@ // 3\n; i = 1.5; y = 2; } ) ] } float (");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(operands_are_converted_after_integer_arithmetic),
      cmocka_unit_test(declarations_fields_and_results_are_converted),
      cmocka_unit_test(arguments_are_converted_for_the_best_overload),
      cmocka_unit_test(a_condition_may_start_with_a_constructor),
      cmocka_unit_test(names_follow_scopes),
      cmocka_unit_test(a_macro_has_a_type_if_it_is_one_operand),
      cmocka_unit_test(comments_and_mistakes_are_left_alone),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
