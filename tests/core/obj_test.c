#include "formats/obj/parser.h"

#include "base/kernel_math.h"
#include "base/memory.h"
#include "base/text.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define CUBE_POINTS                                                                                \
  "v -1 -1 -1\nv 1 -1 -1\nv 1 1 -1\nv -1 1 -1\nv -1 -1 1\nv 1 -1 1\nv 1 1 1\nv -1 1 1\n"
#define CUBE_ENDS "f 4 3 2 1\nf 5 6 7 8\n"
#define CUBE_SIDES "f 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
// Two slopes of 1 in 4 that meet along the Z axis at an angle of 28 degrees.
#define ROOF_POINTS "v 0 0 0\nv 0 0 1\nv 4 -1 0\nv -4 -1 0\n"

static LepidaMesh *read_obj(const char *text) {
  LepidaError error;
  LepidaMesh *mesh = lepida_obj_parse(text, strlen(text), &(LepidaModelOrigin){0}, NULL, &error);
  if (!mesh) {
    fail_msg("%s, in:\n%.200s", error.message, text);
    abort();
  }
  return mesh;
}

static void assert_bytes_rejected(const char *text, size_t size, const char *start,
                                  const char *part) {
  LepidaError error;
  assert_null(lepida_obj_parse(text, size, &(LepidaModelOrigin){0}, NULL, &error));
  if (strncmp(error.message, start, strlen(start)) != 0 || !strstr(error.message, part)) {
    fail_msg("expected '%s' and '%s' in: %s", start, part, error.message);
  }
}

static void assert_rejected(const char *text, const char *start, const char *part) {
  assert_bytes_rejected(text, strlen(text), start, part);
}

static void assert_same_mesh(const char *text, const char *clean) {
  LepidaMesh *a = read_obj(text);
  LepidaMesh *b = read_obj(clean);
  assert_int_equal(a->vertex_count, b->vertex_count);
  assert_int_equal(a->triangle_count, b->triangle_count);
  assert_memory_equal(a->vertices, b->vertices, a->vertex_count * sizeof *a->vertices);
  assert_memory_equal(a->indices, b->indices, 3 * a->triangle_count * sizeof *a->indices);
  lepida_release(a);
  lepida_release(b);
}

static void assert_near(const float *actual, float x, float y, float z) {
  assert_true(fabsf(actual[0] - x) + fabsf(actual[1] - y) + fabsf(actual[2] - z) < 1e-5F);
}

static void assert_vertex_count(const char *text, size_t count) {
  LepidaMesh *mesh = read_obj(text);
  assert_int_equal(mesh->vertex_count, count);
  lepida_release(mesh);
}

// Parses x, y pairs as one face. Asserts that its triangles keep its winding and sum to `area`.
static void assert_covered(const double *xy, size_t count, size_t first, int step, double area) {
  LepidaText text = {0};
  for (size_t i = 0; i < count; i++) {
    lepida_text_print(&text, "v %.9g %.9g 0\n", xy[2 * i], xy[2 * i + 1]);
  }
  lepida_text_print(&text, "f");
  for (size_t i = 0; i < count; i++) {
    lepida_text_print(&text, " %zu", (first + (step > 0 ? i : count - i)) % count + 1);
  }
  LepidaMesh *mesh = read_obj(text.characters);
  assert_int_equal(mesh->triangle_count, count - 2);
  double sum = 0;
  for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3) {
    const vec3s a = mesh->vertices[mesh->indices[i]].position;
    const vec3s u = glms_vec3_sub(mesh->vertices[mesh->indices[i + 1]].position, a);
    const vec3s v = glms_vec3_sub(mesh->vertices[mesh->indices[i + 2]].position, a);
    const double half = step * ((double)u.x * v.y - (double)u.y * v.x) / 2;
    assert_true(half > -1e-6);
    sum += half;
  }
  assert_true(fabs(sum - area) < 1e-5 * area);
  lepida_release(mesh);
  lepida_text_free(&text);
}

static void assert_covered_from_every_corner(const double *xy, size_t number_count, double area) {
  for (size_t first = 0; first < number_count / 2; first++) {
    assert_covered(xy, number_count / 2, first, 1, area);
    assert_covered(xy, number_count / 2, first, -1, area);
  }
}

#define ASSERT_OUTLINE(area, ...)                                                                  \
  assert_covered_from_every_corner((double[]){__VA_ARGS__},                                        \
                                   sizeof((double[]){__VA_ARGS__}) / sizeof(double), area)

TEST(vertices_come_in_order_of_first_use) {
  LepidaMesh *mesh = read_obj(POINTS "v 9 9 9\nv 1 1 0\nf 3 1 2\nf 3 2 5\n");
  assert_int_equal(mesh->vertex_count, 4);
  assert_memory_equal(mesh->indices, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(uint32_t));
  assert_near(mesh->vertices[0].position.raw, 0, 1, 0);
  assert_near(mesh->bounds.max.raw, 1, 1, 0);
  lepida_release(mesh);
}

TEST(formatting_does_not_change_the_mesh) {
  const char *const variants[] = {
      "\xEF\xBB\xBFv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
      "v 0 0 0\r\nv 1 0 0\r\n\r\nv 0 1 0\r\nf 1 2 3\r\n",
      "# old Mac\rv 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r",
      "  v\t0  0\t0 \n\tv 1 0 0\t\n \nv 0 1 0\n f 1 2 3  ",
      "v 0 0 0 # a\nv 1 0 0#b\n# C:\\models\\\nv 0 1 0\nf 1 2 3# c",
      "v 0 \\\n0 0\nv 1 0\\ \r\n 0\nv 0 1 0\nl 1 2\\\n3\ng a \\\nB\nf 1 \\\n\\\n2 3\n",
      "v 0. .0 0e99\nv +1 0 1e-999\nv 0 100E-2 0\nf +1 02 3\n",
      "v 0 0 0 1\nv 1 0 0 0.5\nv 0 1 0 0\nf 1 2 3\n",
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\nv 5 5 5\n",
      "o W\xC3\xBCrfel\nusemtl C:\\x\\\nv 0 0 0\nv 1 0 0\nv 0 1 0\ng caf\xE9\np 1\nf 1 2 3\n",
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nvp 1\ncurv2 1 1\nf 1// 2// 3//",
  };
  for (size_t i = 0; i < LEPIDA_COUNT(variants); i++) {
    assert_same_mesh(variants[i], POINTS "f 1 2 3\n");
  }
}

TEST(numbers_are_read_as_the_compiler_reads_them) {
  LepidaMesh *mesh = read_obj("v .5 -1E-3 +12.625e+2\nv 0.1 16777217 1.17549435e-38\n"
                              "v 3.14159265358979323846264338 0.000000000000000000000000123 "
                              "123456789012345678901234567890e-25\nf 1 2 3\n");
  const float expected[3][3] = {{.5F, -1E-3F, 1262.5F},
                                {0.1F, 16777217.0F, 1.17549435e-38F},
                                {3.14159265358979323846F, 1.23e-25F, 12345.678901234567F}};
  for (int i = 0; i < 3; i++) {
    assert_memory_equal(mesh->vertices[i].position.raw, expected[i], sizeof expected[i]);
  }
  lepida_release(mesh);
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
  if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
    skip();
  }
  assert_same_mesh(POINTS "v 0.5 1.25 0\nf 1 2 4\n", POINTS "v 5e-1 125e-2 0\nf 1 2 4\n");
  setlocale(LC_NUMERIC, "C");
}

TEST(faces_with_and_without_uvs_and_normals_mix) {
  LepidaMesh *mesh = read_obj(POINTS "vt .5\nvt .25 .75\nvt 1 2 3\nvn 0 2 0\nvn 0 0 0\n"
                                     "f 1/1/1 2/2/1 3/-1/-2\nf 1//1 2//1 3//2\nf 1 2/2 3\n");
  const LepidaVertex *vertices = mesh->vertices;
  assert_true(vertices[0].uv.x == 0.5F && vertices[0].uv.y == 0);
  assert_true(vertices[1].uv.x == 0.25F && vertices[1].uv.y == 0.75F);
  assert_true(vertices[2].uv.x == 1 && vertices[2].uv.y == 2);
  assert_true(vertices[3].uv.x == 0 && vertices[3].uv.y == 0);
  assert_near(vertices[3].normal.raw, 0, 1, 0);
  assert_near(vertices[5].normal.raw, 0, 0, 1);
  assert_near(vertices[6].normal.raw, 0, 0, 1);
  lepida_release(mesh);
}

TEST(indices_of_uvs_and_normals_are_dropped_only_if_the_file_has_none) {
  assert_same_mesh(POINTS "f 1/1/1 2/2/2 3/3/3\n", POINTS "f 1 2 3\n");
  assert_rejected(POINTS "vt 0 0\nf 1/1 2/2 3/1\n", "line 5: ", "'2/2' is out of range");
  assert_rejected(POINTS "vn 0 0 1\nf 1//1 2//2 3//1\n", "line 5: ", "'vn'");
  assert_rejected(POINTS "f 1//1 2//1 3//1\nvn 0 0 1\n", "line 5: ", "before the face on line 4");
}

TEST(the_whole_file_decides_the_scale_of_colours) {
  LepidaMesh *unit = read_obj("v 0 0 0\nv 1 0 0 1.0001 .5 0 .25\nv 0 1 0\nf 1 2 3\n");
  assert_near(unit->vertices[0].color, 1, 1, 1);
  assert_near(unit->vertices[1].color, 1, 0.5F, 0);
  assert_true(unit->vertices[1].color[3] == 0.25F);
  assert_near(unit->vertices[2].color, 1, 1, 1);
  lepida_release(unit);
  LepidaMesh *bytes = read_obj("v 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0 255 51 0\nf 1 2 3\n");
  assert_near(bytes->vertices[0].color, 1 / 255.0F, 0, 0);
  assert_near(bytes->vertices[1].color, 1, 1, 1);
  assert_near(bytes->vertices[2].color, 1, 0.2F, 0);
  assert_true(bytes->vertices[2].color[3] == 1);
  lepida_release(bytes);
}

TEST(a_convex_quad_splits_from_its_first_corner_even_when_bent) {
  LepidaMesh *mesh = read_obj("v 0 0 0\nv 1 0 0\nv 3 3 1\nv 0 1 0\nf 1 2 3 4\n");
  assert_memory_equal(mesh->indices, ((uint32_t[]){0, 1, 2, 0, 2, 3}), 6 * sizeof(uint32_t));
  lepida_release(mesh);
}

TEST(concave_faces_are_covered_exactly) {
  ASSERT_OUTLINE(4, 0, 0, 2, 1, 4, 0, 2, 3);
  ASSERT_OUTLINE(3, 0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2);
  ASSERT_OUTLINE(7, 0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3);
}

TEST(collinear_and_repeated_points_keep_their_triangles) {
  ASSERT_OUTLINE(4, 0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1);
  ASSERT_OUTLINE(3, 0, 0, 2, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 0);
  ASSERT_OUTLINE(4, 0, 0, 2, 0, 2, 2, 3, 3, 2, 2, 0, 2);
  LepidaMesh *mesh = read_obj(POINTS "f 1 1 1 1 1\nf 1 2 1 2 1 2\n");
  assert_int_equal(mesh->triangle_count, 3 + 4);
  lepida_release(mesh);
}

TEST(a_hole_joined_to_the_outline_stays_open) {
  ASSERT_OUTLINE(8, 0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1);
}

TEST(an_outline_that_touches_itself_is_covered_exactly) {
  // The area is from the shoelace formula.
  ASSERT_OUTLINE(18, 7, 1, 8, 2, 8, 2, 9, 2, 8, 1, 9, 1, 10, 2, 9, 2, 10, 3, 11, 4, 11, 4, 12, 4,
                 11, 3, 12, 3, 14, 5, 12, 5, 12, 5, 11, 4, 10, 4, 8, 2, 7, 2, 8, 3, 9, 4, 8, 4, 7,
                 4, 6, 4, 5, 3, 4, 3, 2, 1);
}

TEST(a_star_of_many_corners_is_covered) {
  enum { COUNT = 40000 };
  static double xy[2 * COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    xy[2 * i] = (i % 2 ? 100 : 101) * cos(LEPIDA_TAU * i / COUNT);
    xy[2 * i + 1] = (i % 2 ? 100 : 101) * sin(LEPIDA_TAU * i / COUNT);
  }
  assert_covered(xy, COUNT, 0, 1, COUNT * 100 * 101 * sin(LEPIDA_TAU / COUNT) / 2);
}

TEST(without_groups_sharp_edges_stay_hard) {
  LepidaMesh *mesh = read_obj(CUBE_POINTS CUBE_ENDS CUBE_SIDES);
  assert_int_equal(mesh->vertex_count, 24);
  assert_near(mesh->vertices[0].normal.raw, 0, 0, -1);
  assert_near(mesh->vertices[23].normal.raw, -1, 0, 0);
  lepida_release(mesh);
}

TEST(without_groups_the_crease_is_near_60_degrees) {
  assert_vertex_count(POINTS "v -1 0 1.428\nf 1 2 3\nf 1 3 4\n", 4); // the tangent of 55 degrees
  assert_vertex_count(POINTS "v -1 0 2.145\nf 1 2 3\nf 1 3 4\n", 6); // of 65
}

TEST(smoothing_crosses_uv_seams_and_repeated_corners) {
  LepidaMesh *mesh = read_obj(ROOF_POINTS "vt 0\nvt 1\nf 1/1 1/1 2/1 3/1\nf 1/2 4/2 2/2\n");
  assert_int_equal(mesh->vertex_count, 6);
  assert_near(mesh->vertices[0].normal.raw, 0, 1, 0);
  assert_near(mesh->vertices[3].normal.raw, 0, 1, 0);
  lepida_release(mesh);
}

TEST(one_group_is_smooth_at_any_angle) {
  LepidaMesh *mesh = read_obj(CUBE_POINTS "s 1\n" CUBE_ENDS CUBE_SIDES);
  assert_int_equal(mesh->vertex_count, 8);
  for (size_t i = 0; i < 8; i++) {
    const vec3s outward = glms_vec3_divs(mesh->vertices[i].position, sqrtf(3));
    assert_near(mesh->vertices[i].normal.raw, outward.x, outward.y, outward.z);
  }
  lepida_release(mesh);
}

TEST(different_groups_and_no_group_are_hard_at_any_angle) {
  assert_vertex_count(CUBE_POINTS "s 1\n" CUBE_ENDS "s 2\n" CUBE_SIDES, 16);
  assert_vertex_count(ROOF_POINTS "s 1\nf 1 2 3\ns 2\nf 1 4 2\n", 6);
  assert_vertex_count(ROOF_POINTS "s off\nf 1 2 3\nf 1 4 2\n", 6);
  assert_vertex_count(ROOF_POINTS "s 0\nf 1 2 3\nf 1 4 2\n", 6);
}

TEST(files_without_faces_are_rejected) {
  assert_rejected("", "the file is empty", "");
  assert_rejected(POINTS "l 1 2\n", "the file has no faces", "");
}

TEST(files_that_are_not_text_are_rejected) {
  assert_bytes_rejected("\xFF\xFEv\0 \0", 6, "line 1: ", "UTF-16");
  assert_bytes_rejected(POINTS "f 1 2 3\n\0f", sizeof POINTS + 9, "line 5: ", "binary");
  assert_bytes_rejected(POINTS "f 1 2 3\0\0", sizeof POINTS + 8, "line 4: ", "binary");
  assert_rejected("\x89PNG\r\n", "line 1: ", "'?PNG' is not an OBJ statement");
}

TEST(a_file_truncated_in_a_statement_is_rejected) {
  const char *const endings[] = {"v 1 2",      "v 1 2 3e",     "vn",          "f 1 2",
                                 "f 1 2 3 \\", "f 1/1 2/1 3/", "f 1/1 2/1 3", "f 1 2 3 -"};
  for (size_t i = 0; i < LEPIDA_COUNT(endings); i++) {
    LepidaText text = {0};
    lepida_text_print(&text, POINTS "vt 0 0\nf 1 2 3\n%s", endings[i]);
    assert_rejected(text.characters, "line 6: ", "cut off");
    lepida_text_free(&text);
  }
}

TEST(a_bad_statement_is_rejected_with_its_line_and_cause) {
  const char *const cases[][2] = {
      {"f 0 1 2", "count from 1"},
      {"f 1 2 4", "'4' is out of range"},
      {"f 1 2 -4", "'-4' is out of range"},
      {"f 1 2 18446744073709551617", "out of range"},
      {"f 1/0 2/0 3/0", "count from 1"},
      {"f 1 2 3.0", "'3.0' is not a corner"},
      {"v nan 0 0", "'nan' is not a finite"},
      {"v 0 -inf 0", "'-inf' is not a finite"},
      {"v 0 0 -1.#IND00", "not finite"},
      {"v 1e39 0 0", "too large"},
      {"v 0,5 0 0", "'0,5' has a comma"},
      {"v 1.2.3 0 0", "'1.2.3'"},
      {"v 1 2 3mm", "'3mm'"},
      {"v 1 2", "not 2 numbers"},
      {"v 1 2 3 4 5", "not 5 numbers"},
      {"v 0 0 0 256 0 0", "colour"},
      {"vt", "1 to 3 numbers"},
      {"vn 0 1", "3 numbers"},
      {"s maybe", "smoothing group"},
      {"v1 2 3", "not an OBJ statement"},
      {"V 1 2 3", "not an OBJ statement"},
  };
  for (size_t i = 0; i < LEPIDA_COUNT(cases); i++) {
    LepidaText text = {0};
    lepida_text_print(&text, "v 0 0 \\\r\n0\r\nv 1 0 0\rv 0 1 0\n%s\nf 1 2 3\n", cases[i][0]);
    assert_rejected(text.characters, "line 5: ", cases[i][1]);
    lepida_text_free(&text);
  }
}

TEST(too_many_triangles_are_rejected) {
  LepidaText text = {0};
  lepida_text_print(&text, POINTS "f 1 2 3");
  for (size_t i = 0; i < LEPIDA_MAX_TRIANGLES / 8; i++) {
    lepida_text_append(&text, " 1 2 3 1 2 3 1 2", 16);
  }
  assert_rejected(text.characters, "line 4: ", "over the limit");
  lepida_text_free(&text);
}

TEST(no_memory_leaks_on_success_or_failure) {
  const size_t in_use = lepida_memory_in_use();
  lepida_release(read_obj(CUBE_POINTS CUBE_SIDES "f 1 2 2 3 4\n"));
  assert_rejected(CUBE_POINTS CUBE_SIDES "f 1 2 9\n", "line 13: ", "");
  assert_rejected(POINTS "v 1e30 0 0\nf 1 2 4\n", "", "too far");
  assert_int_equal(lepida_memory_in_use(), in_use);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(vertices_come_in_order_of_first_use),
      cmocka_unit_test(formatting_does_not_change_the_mesh),
      cmocka_unit_test(numbers_are_read_as_the_compiler_reads_them),
      cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
      cmocka_unit_test(faces_with_and_without_uvs_and_normals_mix),
      cmocka_unit_test(indices_of_uvs_and_normals_are_dropped_only_if_the_file_has_none),
      cmocka_unit_test(the_whole_file_decides_the_scale_of_colours),
      cmocka_unit_test(a_convex_quad_splits_from_its_first_corner_even_when_bent),
      cmocka_unit_test(concave_faces_are_covered_exactly),
      cmocka_unit_test(collinear_and_repeated_points_keep_their_triangles),
      cmocka_unit_test(a_hole_joined_to_the_outline_stays_open),
      cmocka_unit_test(an_outline_that_touches_itself_is_covered_exactly),
      cmocka_unit_test(a_star_of_many_corners_is_covered),
      cmocka_unit_test(without_groups_sharp_edges_stay_hard),
      cmocka_unit_test(without_groups_the_crease_is_near_60_degrees),
      cmocka_unit_test(smoothing_crosses_uv_seams_and_repeated_corners),
      cmocka_unit_test(one_group_is_smooth_at_any_angle),
      cmocka_unit_test(different_groups_and_no_group_are_hard_at_any_angle),
      cmocka_unit_test(files_without_faces_are_rejected),
      cmocka_unit_test(files_that_are_not_text_are_rejected),
      cmocka_unit_test(a_file_truncated_in_a_statement_is_rejected),
      cmocka_unit_test(a_bad_statement_is_rejected_with_its_line_and_cause),
      cmocka_unit_test(too_many_triangles_are_rejected),
      cmocka_unit_test(no_memory_leaks_on_success_or_failure),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
