// Splits GLSL into tokens. It takes sources whose continued lines have been joined: see
// `lepida_source_normalize`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A name, a number, an operator, or any other character.
typedef struct LepidaToken {
  const char *start;
  size_t length; // 0 at the end of the source
} LepidaToken;

// Returns the first token from `at` on, past any spaces and comments.
LepidaToken lepida_token_read(const char *at);

static inline const char *lepida_token_end(LepidaToken token) {
  return token.start + token.length;
}

static inline LepidaToken lepida_token_after(LepidaToken token) {
  return lepida_token_read(lepida_token_end(token));
}

bool lepida_token_equals(LepidaToken a, LepidaToken b);
bool lepida_token_is(LepidaToken token, const char *text);
// In `words`, each has a space on both sides.
bool lepida_token_is_among(LepidaToken token, const char *words);
bool lepida_token_is_name(LepidaToken token);
bool lepida_token_is_number(LepidaToken token);
bool lepida_token_is_hexadecimal(LepidaToken token);

// Iterates over tokens, with one token of context on each side.
typedef struct LepidaGlslScanner {
  LepidaToken previous, token, next;
  int depth;                 // of brackets of any kind
  int conditional_depth;     // of #if, #ifdef and #ifndef
  const char *directive_end; // of the last preprocessor directive
  const char *struct_end;    // the brace that closed the last struct
  bool in_struct;
} LepidaGlslScanner;

// The scanner starts before the first token.
LepidaGlslScanner lepida_glsl_scanner(const char *source);
// Returns false at the end of the source.
bool lepida_glsl_advance(LepidaGlslScanner *scanner);

static inline bool lepida_glsl_in_directive(const LepidaGlslScanner *scanner) {
  return scanner->token.start < scanner->directive_end;
}
