#include "effects/glsl_tokens.h"

#include <string.h>

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static bool starts_number(const char *at) {
  return is_digit(at[at[0] == '.']);
}

static bool starts_hexadecimal(const char *at) {
  return at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
}

static const char *skip_space(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n");
    if (strncmp(at, "//", 2) == 0) {
      at += strcspn(at, "\n");
    } else if (strncmp(at, "/*", 2) == 0) {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

LepidaToken lepida_token_read(const char *at) {
  at = skip_space(at);
  const bool is_decimal = starts_number(at) && !starts_hexadecimal(at);
  size_t length = 0;
  while (is_letter(at[length]) || is_digit(at[length]) || (is_decimal && at[length] == '.')) {
    const bool is_exponent = is_decimal && (at[length] == 'e' || at[length] == 'E');
    length += is_exponent && (at[length + 1] == '+' || at[length + 1] == '-') ? 2 : 1;
  }
  if (length == 0 && *at) {
    length = strchr("<>+-&|^", at[0]) && at[1] == at[0] ? 2 : 1;
    length += strchr("<>+-*/%&|^=!", at[0]) && at[length] == '=';
  }
  return (LepidaToken){at, length};
}

bool lepida_token_equals(LepidaToken a, LepidaToken b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

bool lepida_token_is(LepidaToken token, const char *text) {
  return lepida_token_equals(token, (LepidaToken){text, strlen(text)});
}

bool lepida_token_is_among(LepidaToken token, const char *words) {
  for (const char *word = words + 1; *word; word += strcspn(word, " ") + 1) {
    if (lepida_token_equals(token, (LepidaToken){word, strcspn(word, " ")})) {
      return true;
    }
  }
  return false;
}

bool lepida_token_is_name(LepidaToken token) {
  return token.length > 0 && is_letter(*token.start);
}

bool lepida_token_is_number(LepidaToken token) {
  return token.length > 0 && starts_number(token.start);
}

bool lepida_token_is_hexadecimal(LepidaToken token) {
  return token.length > 0 && starts_hexadecimal(token.start);
}

LepidaGlslScanner lepida_glsl_scanner(const char *source) {
  return (LepidaGlslScanner){
      .token = {source, 0}, .next = lepida_token_read(source), .directive_end = source};
}

// A line break within a comment does not end a directive.
static const char *end_of_directive(const char *at) {
  while (*at && *at != '\n' && strncmp(at, "//", 2) != 0) {
    const char *comment_end = strncmp(at, "/*", 2) == 0 ? strstr(at + 2, "*/") : NULL;
    at = comment_end ? comment_end + 2 : at + 1;
  }
  return at + strcspn(at, "\n");
}

bool lepida_glsl_advance(LepidaGlslScanner *scanner) {
  scanner->previous = scanner->token;
  const LepidaToken token = scanner->token = scanner->next;
  scanner->next = lepida_token_after(token);
  const char first = *token.start; // a bracket is a whole token
  if (first == '#' && !lepida_glsl_in_directive(scanner)) {
    scanner->directive_end = end_of_directive(token.start);
    scanner->conditional_depth += lepida_token_is_among(scanner->next, " if ifdef ifndef ") -
                                  lepida_token_is(scanner->next, "endif");
  }
  if (token.length > 0 && !lepida_glsl_in_directive(scanner)) {
    scanner->depth += (strchr("([{", first) != NULL) - (strchr(")]}", first) != NULL);
    scanner->struct_end = scanner->in_struct && first == '}' ? token.start : scanner->struct_end;
    scanner->in_struct = lepida_token_is(token, "struct") || (scanner->in_struct && first != '}');
  }
  return token.length > 0;
}
