#include "effects/glsl_names.h"
#include "effects/source.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

// `marked` is the source with an @ wherever the prefix belongs. The one input is `amount`.
static void check(const char *marked) {
  LepidaText source = {0};
  for (const char *at = marked; *at; at++) {
    lepida_text_append(&source, at, *at != '@');
  }
  LepidaText output = {0};
  lepida_glsl_prefix(source.characters, (const char *[]){"amount"}, 1, "@", &output);
  assert_string_equal(output.characters, marked);
  lepida_text_free(&source);
  lepida_text_free(&output);
}

TEST(inputs_and_functions_are_prefixed_but_not_locals) {
  check("float @twice(float x) { float amounts = x; return amounts * @amount; }\n"
        "void @deform(inout Vertex v) { v.position.x = @twice(sin(time)); }");
}

TEST(every_form_of_global_is_prefixed) {
  check("const float @A = 1.0, @B = max(@A, time);");
  check("const highp float @TABLE[2] = float[2](1.0, 2.0); float[2] @other;");
  check("precision highp float; float @later(float x);");
}

TEST(a_struct_is_prefixed_but_not_its_fields) {
  check("struct @Wave { float amount, b[2]; }; struct @Sea { @Wave amount; };\n"
        "float @b(@Wave w) { return w.amount + w . b[0] + @amount; }");
}

TEST(a_variable_declared_with_its_struct_is_prefixed) {
  check("struct @Wave { float x; } @first, @second; void @f() { @first = @second; }");
  check("void @f() {} vec2[2] @g() {}");
}

TEST(macros_are_prefixed_and_declare_nothing_else) {
  check("#define @OPEN(x) (x + @amount\n#ifdef @OPEN\nfloat @a;\n#endif\nfloat @b;");
}

TEST(continued_lines_are_joined_and_later_lines_keep_their_numbers) {
  char marked[] = "#define @SWAY(x) mix(x, \\\n  time, \\\r\n0.5)\nfloat @a;\\\n";
  lepida_source_normalize(marked);
  assert_string_equal(marked, "#define @SWAY(x) mix(x,   time, 0.5)\n\n\nfloat @a;");
  check(marked);
}

TEST(comments_and_numbers_are_left_alone) {
  check("// float a; amount\n/* float b; { */ float @e5 = 1.e5, @f = 2.0f; /* amount");
}

TEST(a_mention_is_a_use_of_the_whole_name) {
  assert_true(lepida_glsl_mentions("x = 2.0*age;", "age"));
  assert_false(lepida_glsl_mentions("image = s.age + ages; // age", "age"));
}

TEST(only_globals_count_as_declared) {
  assert_true(lepida_glsl_declares("void /* hook */ deform (inout Vertex v) {}", "deform"));
  assert_false(lepida_glsl_declares("void f(float deform) { float deform; }", "deform"));
}

TEST(a_name_is_a_letter_and_then_letters_digits_and_underscores) {
  assert_true(lepida_glsl_is_name("x_amplitude2"));
  const char *const others[] = {"", "2x", "_x", "a b", "a.b", "a-b", " a", "a//"};
  for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
    assert_false(lepida_glsl_is_name(others[i]));
  }
}

TEST(a_field_that_is_only_read_is_not_written) {
  const char *const readers[] = {
      "void deform(inout Vertex v) { v.position.y += v.uv.x * v.uv[1]; }",
      "void deform(inout Vertex v) { vec2 uv = v.uv; uv += 1.0; v.position.xy = uv; }",
      "void deform(inout Vertex v) { if (v.uv.x == 0.0 || v.uv.y <= 1.0) v.position.x = 0.0; }",
      "void deform(inout Vertex v) { for (int i = 0; i < 2; i++) { v.position.x += v.uv.x; } }",
      "float f(Vertex v) { return v.uv.x; } void deform(inout Vertex v) { /* v.uv = 0 */ }",
  };
  for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
    assert_false(lepida_glsl_may_write(readers[i], "uv"));
  }
}

TEST(every_way_to_write_a_field_counts) {
  const char *const writers[] = {
      "v.uv = vec2(0.0);",
      "v . uv . x *= 2.0;",
      "v.uv[int(a[0])] -= 1.0;",
      "(v.uv).x /* shift */ += 1.0;",
      "v.uv.x++;",
      "--v.uv.x;",
      "v = Vertex(v.position, v.normal, vec2(0.0), v.color);",
      "void shift(inout vec2 a) { a += 1.0; } void deform(inout Vertex v) { shift(v.uv); }",
      "void reset(out float a) { a = 0.0; } void deform(inout Vertex v) { reset(v.uv.x); }",
      "modf(time, v.uv.x);",
      "#define COORDINATES v.uv\n COORDINATES = vec2(0.0);",
      "#define RESET(a) a = 0.0\n RESET(v.uv.x);",
  };
  for (size_t i = 0; i < sizeof writers / sizeof *writers; i++) {
    assert_true(lepida_glsl_may_write(writers[i], "uv"));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inputs_and_functions_are_prefixed_but_not_locals),
      cmocka_unit_test(every_form_of_global_is_prefixed),
      cmocka_unit_test(a_struct_is_prefixed_but_not_its_fields),
      cmocka_unit_test(a_variable_declared_with_its_struct_is_prefixed),
      cmocka_unit_test(macros_are_prefixed_and_declare_nothing_else),
      cmocka_unit_test(continued_lines_are_joined_and_later_lines_keep_their_numbers),
      cmocka_unit_test(comments_and_numbers_are_left_alone),
      cmocka_unit_test(a_mention_is_a_use_of_the_whole_name),
      cmocka_unit_test(a_field_that_is_only_read_is_not_written),
      cmocka_unit_test(every_way_to_write_a_field_counts),
      cmocka_unit_test(only_globals_count_as_declared),
      cmocka_unit_test(a_name_is_a_letter_and_then_letters_digits_and_underscores),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
