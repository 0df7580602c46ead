// Follows appendix B1 of the manual of Wavefront's Advanced Visualizer, and MeshLab for colours.
#include "formats/obj/parser.h"

#include "formats/polygons.h"
#include "formats/scanner.h"
#include "formats/smoothing.h"

#include <stdlib.h>

// The longest statement of numbers is a `v` with x, y, z, red, green, blue and alpha.
enum { MAX_NUMBERS = 7 };

// The kinds of vertex data, in the order in which a corner indexes them.
enum { POSITION, UV, NORMAL };
static const char *const KEYWORDS[] = {[POSITION] = "v", [UV] = "vt", [NORMAL] = "vn"};

typedef struct Reader {
  LepidaScanner scanner;
  LepidaPolygons polygons;
  uint32_t smoothing_group;
  size_t dropped_index_lines[3]; // per kind: a line on which an index was dropped, or 0

  LepidaObjContents *contents; // if NULL, the fields below are unused
  LepidaText object, group, material;
  bool begins_run;
} Reader;

// Reads the MMRRGGBB groups of a line into `colors`, or only counts them if that is NULL.
static size_t read_polypaint_line(const char *at, uint32_t *colors) {
  const size_t count = strspn(at, "0123456789abcdefABCDEF") / 8;
  for (size_t i = 0; colors && i < count; i++) {
    char digits[9] = "";
    colors[i] = (uint32_t)strtoul(memcpy(digits, at + 8 * i, 8), NULL, 16);
  }
  return count;
}

// ZBrush writes the colours of the vertices before them in comments, as "#MRGB MMRRGGBB...", where
// MM is a mask. This reads those between `comments` and the scanner.
static bool read_polypaint(Reader *reader, const char *comments, LepidaError *error) {
  static const char MARK[] = "#MRGB ";
  LepidaPolygons *polygons = &reader->polygons;
  uint32_t *colors = NULL;
  size_t count = 0;
  bool ok = true;
  for (const char *at = comments; ok && at + strlen(MARK) < reader->scanner.at; at++) {
    if (*at == '#' && strncmp(at, MARK, strlen(MARK)) == 0) {
      ok = LEPIDA_RESERVE(colors, count + read_polypaint_line(at + strlen(MARK), NULL) + 1, error);
      count += ok ? read_polypaint_line(at + strlen(MARK), colors + count) : 0;
    }
  }
  for (size_t i = 0; ok && i < count && count <= polygons->position_count; i++) {
    const double channels[] = {colors[i] >> 16 & 255, colors[i] >> 8 & 255, colors[i] & 255};
    ok = lepida_polygons_set_color(polygons, polygons->position_count - count + i, channels, 3,
                                   error);
    polygons->has_bytes[0] = true;
  }
  lepida_free(colors);
  return ok;
}

// Reads a `v`, `vt` or `vn` statement.
static bool read_vertex_data(Reader *reader, int kind, LepidaError *error) {
  static const char *const usage[] = {[POSITION] = "x y z, then perhaps w or a colour",
                                      [UV] = "1 to 3 numbers",
                                      [NORMAL] = "3 numbers"};
  double numbers[MAX_NUMBERS] = {0};
  size_t count = 0;
  for (; lepida_scanner_find_word(&reader->scanner); count++) {
    if (!lepida_scanner_double(&reader->scanner, &numbers[count % MAX_NUMBERS], error)) {
      return false;
    }
  }
  const bool is_valid[] = {[POSITION] = count >= 3 && count != 5 && count <= MAX_NUMBERS,
                           [UV] = count >= 1 && count <= 3,
                           [NORMAL] = count == 3};
  if (!is_valid[kind]) {
    return lepida_fail(error, "'%s' takes %s, not %zu%s", KEYWORDS[kind], usage[kind], count,
                       kind == POSITION ? " numbers" : "");
  }
  if (reader->dropped_index_lines[kind]) {
    return lepida_fail(error, "'%s' must come before the face on line %zu that uses it",
                       KEYWORDS[kind], reader->dropped_index_lines[kind]);
  }
  LepidaPolygons *polygons = &reader->polygons;
  const vec3s vector = {{(float)numbers[0], (float)numbers[1], (float)numbers[2]}};
  if (kind == UV) {
    return lepida_polygons_add_uv(polygons, glms_vec2(vector), error);
  }
  if (kind == NORMAL) {
    return lepida_polygons_add_normal(polygons, vector, error);
  }
  // A fourth number is the weight of a curve's control point, which polygons ignore.
  return lepida_polygons_add_position(polygons, numbers, error) &&
         (count <= 4 || lepida_polygons_set_color(polygons, polygons->position_count - 1,
                                                  numbers + 3, count - 3, error));
}

// Reads "v", "v/vt", "v//vn" or "v/vt/vn". `layout` encodes which, and is smaller if truncated.
static bool read_corner(Reader *reader, LepidaCorner *corner, unsigned *layout,
                        LepidaError *error) {
  const LepidaPolygons *polygons = &reader->polygons;
  const int64_t counts[] = {polygons->position_count, polygons->uv_count, polygons->normal_count};
  uint32_t indices[] = {LEPIDA_NO_INDEX, LEPIDA_NO_INDEX, LEPIDA_NO_INDEX};
  LepidaScanner *scanner = &reader->scanner;
  const char *word = scanner->at;
  *layout = 0;
  for (int i = POSITION; i <= NORMAL; i++) {
    int64_t index;
    const bool is_present = lepida_scanner_integer(scanner, &index);
    if (is_present && index != 0 && i != POSITION && counts[i] == 0) {
      // Some exporters write all three indices even into a file that has no UVs or no normals.
      reader->dropped_index_lines[i] = scanner->line;
    } else if (is_present) {
      if (index == 0) {
        return lepida_fail_at_word(error, word, "has an index of 0; they count from 1");
      }
      if (index > counts[i] || index < -counts[i]) {
        return lepida_fail_at_word(
            error, word, "is out of range: the number of '%s' statements before it is %zu",
            KEYWORDS[i], (size_t)counts[i]);
      }
      indices[i] = index > 0 ? index - 1 : counts[i] + index;
    }
    *layout = *layout << 2 | (is_present ? 2 : 1);
    if (i == NORMAL || *scanner->at != '/') {
      break;
    }
    scanner->at++;
  }
  if (indices[POSITION] == LEPIDA_NO_INDEX || !lepida_scanner_at_word_end(scanner)) {
    return lepida_fail_at_word(error, word, "is not a corner such as 1, 1/2, 1//3 or 1/2/3");
  }
  *corner = (LepidaCorner){indices[POSITION], indices[UV], indices[NORMAL]};
  return true;
}

static size_t add_name(LepidaStringTable *names, const LepidaText *name, LepidaError *error) {
  return lepida_string_table_add(names, name->length > 0 ? name->characters : "", error);
}

static bool extend_run(Reader *reader, size_t first, LepidaError *error) {
  LepidaObjContents *contents = reader->contents;
  if (reader->begins_run) {
    const LepidaText *group = reader->group.length > 0 ? &reader->group : &reader->object;
    const LepidaObjRun run = {first, .group = add_name(&contents->groups, group, error),
                              .material = add_name(&contents->materials, &reader->material, error)};
    if (run.group == LEPIDA_NO_STRING || run.material == LEPIDA_NO_STRING ||
        !LEPIDA_RESERVE(contents->runs, contents->run_count + 1, error)) {
      return false;
    }
    contents->runs[contents->run_count++] = run;
    reader->begins_run = false;
  }
  contents->runs[contents->run_count - 1].count += reader->polygons.triangle_count - first;
  return true;
}

static bool read_face(Reader *reader, LepidaError *error) {
  LepidaPolygons *polygons = &reader->polygons;
  unsigned previous_layout = 0;
  unsigned layout = 0;
  size_t count = 0;
  while (lepida_scanner_find_word(&reader->scanner)) {
    previous_layout = layout;
    LepidaCorner corner;
    if (!read_corner(reader, &corner, &layout, error) ||
        !lepida_polygons_add_corner(polygons, corner, error)) {
      return false;
    }
    count++;
  }
  if (count < 3 && *reader->scanner.at == '\0') {
    return lepida_fail(error, "a face needs at least 3 corners, not %zu", count);
  }
  if (previous_layout > layout && *reader->scanner.at == '\0') {
    return lepida_fail(error, "the last corner has fewer indices than the one before it");
  }
  const size_t first = polygons->triangle_count;
  return lepida_polygons_close_face(polygons, reader->smoothing_group, error) &&
         (!reader->contents || count < 3 || extend_run(reader, first, error));
}

static bool read_smoothing_group(Reader *reader, LepidaError *error) {
  LepidaScanner *scanner = &reader->scanner;
  if (!lepida_scanner_find_word(scanner)) {
    return true;
  }
  LepidaScanner digits = *scanner;
  const LepidaWord word = lepida_scanner_word(scanner);
  int64_t group = lepida_word_is(word, "on");
  if (!group && !lepida_word_is(word, "off") && !lepida_word_is(word, "null") &&
      !(lepida_scanner_integer(&digits, &group) && digits.at == scanner->at && group >= INT32_MIN &&
        group <= UINT32_MAX)) {
    return lepida_fail_at_word(error, word.characters, "is not a smoothing group number or 'off'");
  }
  reader->smoothing_group = (uint32_t)group;
  reader->polygons.has_groups = true;
  lepida_scanner_skip_statement(scanner);
  return true;
}

// Exporters add statements of their own, so any lower-case word is allowed. Anything else could be
// a damaged vertex, and skipping that would shift every later index.
static bool could_be_keyword(LepidaWord word) {
  return strspn(word.characters, "abcdefghijklmnopqrstuvwxyz_") == word.length ||
         lepida_word_is(word, "curv2");
}

static bool read_library(Reader *reader, LepidaError *error) {
  LepidaText name = {0};
  const bool ok = lepida_scanner_file_name(&reader->scanner, &name, error) &&
                  add_name(&reader->contents->libraries, &name, error) != LEPIDA_NO_STRING;
  lepida_text_free(&name);
  return ok;
}

// Reads a group, object or material statement, and skips any other.
static bool read_other_statement(Reader *reader, LepidaWord keyword, LepidaError *error) {
  LepidaText *name = lepida_word_is(keyword, "o")        ? &reader->object
                     : lepida_word_is(keyword, "g")      ? &reader->group
                     : lepida_word_is(keyword, "usemtl") ? &reader->material
                                                         : NULL;
  if (reader->contents && lepida_word_is(keyword, "mtllib")) {
    return read_library(reader, error);
  }
  if (!reader->contents || !name) {
    lepida_scanner_skip_statement(&reader->scanner);
    return true;
  }
  reader->begins_run = true;
  reader->group.length *= name != &reader->object;
  return lepida_scanner_name(&reader->scanner, name, error);
}

static bool read_statement(Reader *reader, LepidaError *error) {
  const LepidaWord keyword = lepida_scanner_word(&reader->scanner);
  for (int kind = POSITION; kind <= NORMAL; kind++) {
    if (lepida_word_is(keyword, KEYWORDS[kind])) {
      return read_vertex_data(reader, kind, error);
    }
  }
  if (lepida_word_is(keyword, "f") || lepida_word_is(keyword, "fo")) {
    return read_face(reader, error);
  }
  if (lepida_word_is(keyword, "s")) {
    return read_smoothing_group(reader, error);
  }
  if (!could_be_keyword(keyword)) {
    return lepida_fail_at_word(error, keyword.characters, "is not an OBJ statement");
  }
  return read_other_statement(reader, keyword, error);
}

static bool read_text(Reader *reader, const char *text, size_t size, LepidaError *error) {
  LepidaScanner *scanner = &reader->scanner;
  if (!lepida_scanner_start(scanner, text, size, error)) {
    return lepida_fail_prefixed(error, "line %zu: ", scanner->line);
  }
  if (*scanner->at == '\0') {
    return lepida_fail(error, "the file is empty");
  }
  for (bool has_statement = true; has_statement;) {
    const char *comments = scanner->at;
    has_statement = lepida_scanner_find_statement(scanner);
    if (!read_polypaint(reader, comments, error) ||
        (has_statement && !read_statement(reader, error))) {
      return lepida_fail_prefixed(error, "line %zu: %s", scanner->line,
                                  strpbrk(scanner->at, "\r\n") ? "" : "the file may be cut off: ");
    }
  }
  return reader->polygons.face_count ||
         lepida_fail(error, "the file has no faces; points, lines and curves are not read");
}

LepidaMesh *lepida_obj_parse(const char *text, size_t size, LepidaModelOrigin *placement,
                             LepidaObjContents *contents, LepidaError *error) {
  Reader reader = {.polygons.placement = placement, .contents = contents, .begins_run = true};
  LepidaMesh *mesh = NULL;
  if (read_text(&reader, text, size, error) && lepida_smooth_normals(&reader.polygons, error)) {
    mesh = lepida_polygons_weld(&reader.polygons, error);
  }
  lepida_polygons_free(&reader.polygons);
  lepida_text_free(&reader.object);
  lepida_text_free(&reader.group);
  lepida_text_free(&reader.material);
  return mesh;
}

void lepida_obj_contents_free(LepidaObjContents *contents) {
  lepida_string_table_free(&contents->groups);
  lepida_string_table_free(&contents->materials);
  lepida_string_table_free(&contents->libraries);
  lepida_free(contents->runs);
}
