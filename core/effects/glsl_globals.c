#include "effects/glsl_globals.h"

#include "effects/glsl_tokens.h"

#include <string.h>

static bool is_at_top(const LepidaGlslScanner *scanner, const char *text) {
  return scanner->depth == 0 && lepida_token_is(scanner->token, text);
}

// Advances past any `[size]`. Returns false if it has no size.
static bool skip_brackets(LepidaGlslScanner *scanner) {
  if (!lepida_token_is(scanner->token, "[")) {
    return true;
  }
  const bool has_size = !lepida_token_is(scanner->next, "]");
  while (lepida_glsl_advance(scanner) && scanner->depth > 0) {
  }
  lepida_glsl_advance(scanner);
  return has_size;
}

// Advances from a variable's name to the comma or the semicolon after its initialiser.
static void skip_declarator(LepidaGlslScanner *scanner) {
  while (!is_at_top(scanner, ",") && !is_at_top(scanner, ";") && lepida_glsl_advance(scanner)) {
  }
}

// Returns whether a declaration of variables starts here that can be deferred, and has an
// initialiser. If so, it advances to the first name.
static bool find_variables(LepidaGlslScanner *start) {
  LepidaGlslScanner scanner = *start;
  if (lepida_token_is_among(scanner.token, " highp mediump lowp ")) {
    lepida_glsl_advance(&scanner);
  }
  // After any other qualifier comes a type, and so two names in a row.
  if (!lepida_token_is_name(scanner.token) || !lepida_glsl_advance(&scanner) ||
      !skip_brackets(&scanner)) {
    return false;
  }
  const LepidaGlslScanner first = scanner;
  bool has_initializer = false;
  do {
    if (!lepida_token_is_name(scanner.token) || !lepida_glsl_advance(&scanner) ||
        !skip_brackets(&scanner) || !lepida_token_is_among(scanner.token, " = , ; ")) {
      return false;
    }
    has_initializer |= lepida_token_is(scanner.token, "=");
    skip_declarator(&scanner);
  } while (lepida_token_is(scanner.token, ",") && lepida_glsl_advance(&scanner));
  const bool is_found = has_initializer && lepida_token_is(scanner.token, ";") &&
                        scanner.directive_end == start->directive_end;
  *start = is_found ? first : *start;
  return is_found;
}

// Writes `a, b[2];` for `a = 1.0, b[2] = c;`.
static void write_declarators(LepidaGlslScanner scanner, LepidaText *output) {
  do {
    for (; scanner.depth > 0 || !lepida_token_is_among(scanner.token, " = , ; ");
         lepida_glsl_advance(&scanner)) {
      lepida_text_print(output, "%.*s ", (int)scanner.token.length, scanner.token.start);
    }
    skip_declarator(&scanner);
    lepida_text_append(output, scanner.token.start, 1);
  } while (lepida_token_is(scanner.token, ",") && lepida_glsl_advance(&scanner));
}

static void write_line_breaks(const char *from, const char *to, LepidaText *output) {
  for (; from < to; from++) {
    lepida_text_append(output, from, *from == '\n');
  }
}

// Writes `a = 1.0; b = c;` for the same, and advances to the semicolon.
static void write_assignments(LepidaGlslScanner *scanner, LepidaText *output) {
  for (;;) {
    const LepidaToken name = scanner->token;
    lepida_glsl_advance(scanner);
    skip_brackets(scanner);
    const char *value = scanner->token.start;
    skip_declarator(scanner);
    lepida_text_append(output, name.start, *value == '=' ? name.length : 0);
    write_line_breaks(name.start, value, output);
    lepida_text_print(output, "%.*s;", (int)(scanner->token.start - value), value);
    if (!lepida_token_is(scanner->token, ",")) {
      return;
    }
    write_line_breaks(scanner->token.start, scanner->next.start, output);
    lepida_glsl_advance(scanner);
  }
}

static bool is_macro(const char *source, LepidaToken name) {
  for (const char *at = source; (at = strchr(at, '#')); at++) {
    const LepidaToken keyword = lepida_token_read(at + 1);
    if (lepida_token_is(keyword, "define") &&
        lepida_token_equals(lepida_token_after(keyword), name)) {
      return true;
    }
  }
  return false;
}

// Returns -1 if a variable may have an initialiser that cannot be moved.
static int write_deferred(const char *source, const char *name, LepidaText *output) {
  int count = 0;
  const char *copied = source;
  bool starts_declaration = true;
  bool is_constant = false;
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    if (lepida_glsl_in_directive(&scanner)) {
      continue;
    }
    is_constant = (is_constant && !starts_declaration) || is_at_top(&scanner, "const");
    if ((starts_declaration && is_macro(source, scanner.token)) ||
        (is_at_top(&scanner, "=") && !is_constant)) {
      return -1;
    }
    if (starts_declaration && scanner.conditional_depth == 0 && find_variables(&scanner)) {
      lepida_text_append(output, copied, (size_t)(scanner.token.start - copied));
      write_declarators(scanner, output);
      lepida_text_print(output, " void %s%d() { ", name, count++);
      write_assignments(&scanner, output);
      lepida_text_print(output, " }");
      copied = lepida_token_end(scanner.token);
    }
    starts_declaration = is_at_top(&scanner, ";") ||
                         (is_at_top(&scanner, "}") && scanner.token.start != scanner.struct_end);
  }
  lepida_text_append(output, copied, strlen(copied));
  return count;
}

int lepida_glsl_defer_globals(const char *source, const char *name, LepidaText *output) {
  LepidaText deferred = {0};
  const int count = write_deferred(source, name, &deferred);
  const char *text = count > 0 && !deferred.failed ? deferred.characters : source;
  lepida_text_append(output, text, strlen(text));
  output->failed |= deferred.failed;
  lepida_text_free(&deferred);
  return count > 0 ? count : 0;
}
