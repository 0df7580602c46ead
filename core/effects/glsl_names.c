#include "effects/glsl_names.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct Token {
  const char *start;
  size_t length; // 0 at the end of the source
} Token;

// Walks over the tokens, knowing each one's neighbours and what encloses it.
typedef struct Scanner {
  Token previous, token, next;
  int depth;                 // of brackets of any kind
  const char *directive_end; // of the last preprocessor line
  const char *struct_end;    // the brace that closed the last struct
  bool in_struct;
} Scanner;

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

static const char *skip_blanks_and_comments(const char *at) {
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

static Token read_token(const char *at) {
  Token token = {.start = skip_blanks_and_comments(at)};
  const char *text = token.start;
  const bool is_number = is_digit(text[0]);
  while (is_letter(text[token.length]) || is_digit(text[token.length]) ||
         (is_number && text[token.length] == '.')) {
    token.length++;
  }
  token.length += token.length == 0 && text[0] != '\0';
  return token;
}

static bool same(Token a, Token b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static bool is(Token token, const char *text) {
  return same(token, (Token){text, strlen(text)});
}

static bool is_mark(Token token, const char *marks) {
  return token.length == 1 && strchr(marks, token.start[0]);
}

static Scanner start_scanner(const char *source) {
  return (Scanner){.token = {source, 0}, .next = read_token(source), .directive_end = source};
}

// A backslash carries a preprocessor line on to the next.
static const char *end_of_directive(const char *at) {
  for (; *at && *at != '\n'; at++) {
    const size_t returns = *at == '\\' ? strspn(at + 1, "\r") : 0;
    at += *at == '\\' && at[1 + returns] == '\n' ? 1 + returns : 0;
  }
  return at;
}

static bool advance(Scanner *scanner) {
  scanner->previous = scanner->token;
  const Token token = scanner->token = scanner->next;
  scanner->next = read_token(token.start + token.length);
  if (is(token, "#") && token.start >= scanner->directive_end) {
    scanner->directive_end = end_of_directive(token.start);
  }
  if (token.start >= scanner->directive_end) {
    scanner->depth += is_mark(token, "([{") - is_mark(token, ")]}");
    scanner->struct_end = scanner->in_struct && is(token, "}") ? token.start : scanner->struct_end;
    scanner->in_struct = is(token, "struct") || (scanner->in_struct && !is(token, "}"));
  }
  return token.length > 0;
}

static bool in_directive(const Scanner *scanner) {
  return scanner->token.start < scanner->directive_end;
}

// A declared name stands after a type, a struct's body, or a comma in a list of declarations.
static bool stands_as_declared(const Scanner *scanner) {
  const Token previous = scanner->previous;
  const bool after_qualifier = is(previous, "const") || is(previous, "highp") ||
                               is(previous, "mediump") || is(previous, "lowp");
  const bool after_type = previous.length > 0 && is_letter(previous.start[0]) && !after_qualifier &&
                          previous.start >= scanner->directive_end;
  const bool after_struct = previous.start == scanner->struct_end;
  return (after_type || after_struct || is_mark(previous, "],")) &&
         is_mark(scanner->next, "(=;,[{");
}

static bool at_global_declaration(const Scanner *scanner) {
  if (!is_letter(scanner->token.start[0])) {
    return false;
  }
  if (in_directive(scanner)) {
    return is(scanner->previous, "define");
  }
  return scanner->depth == 0 && stands_as_declared(scanner);
}

// A field's name is its struct's own, where it is declared and where it is used.
static bool at_field(const Scanner *scanner) {
  return is(scanner->previous, ".") ||
         (scanner->in_struct && scanner->depth > 0 && stands_as_declared(scanner));
}

bool lepida_glsl_mentions(const char *source, const char *name) {
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (is(scanner.token, name) && !at_field(&scanner)) {
      return true;
    }
  }
  return false;
}

bool lepida_glsl_declares(const char *source, const char *name) {
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (is(scanner.token, name) && at_global_declaration(&scanner)) {
      return true;
    }
  }
  return false;
}

bool lepida_glsl_is_balanced(const char *source) {
  Scanner scanner = start_scanner(source);
  while (advance(&scanner)) {
    // The scanner counts the depth.
  }
  return scanner.depth == 0;
}

bool lepida_glsl_is_name(const char *name) {
  return is_letter(name[0]) && name[0] != '_' && is(read_token(name), name);
}

static bool at_function_name(const Scanner *scanner) {
  return !in_directive(scanner) && at_global_declaration(scanner) && is(scanner->next, "(");
}

static bool at_declaration_end(const Scanner *scanner) {
  return !in_directive(scanner) && scanner->depth == 0 && is_mark(scanner->token, ";}");
}

// Moves on to the last token of a declaration. Returns its name if it is a function's.
static Token skip_declaration(Scanner *scanner) {
  Token name = {"", 0};
  do {
    name = at_function_name(scanner) ? scanner->token : name;
    if (at_declaration_end(scanner)) {
      return name;
    }
  } while (advance(scanner));
  return (Token){"", 0}; // the brackets do not match, which the driver will put into words
}

// Orders anything that begins with a token.
static int compare_names(const void *left, const void *right) {
  const Token *a = left;
  const Token *b = right;
  return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                : memcmp(a->start, b->start, a->length);
}

typedef struct Declaration {
  Token name; // of a function; empty for anything else
  Scanner first;
  Token last;
  bool is_needed;
  struct Declaration *next_unread;
} Declaration;

typedef struct Outline {
  Declaration *declarations; // by name
  size_t count;
  Declaration *unread; // needed, and not yet searched for what they call
} Outline;

// Overloads are needed together.
static void need(Outline *outline, Token name) {
  Declaration *const all = outline->declarations;
  Declaration *found = bsearch(&name, all, outline->count, sizeof *all, compare_names);
  if (!found || found->is_needed) {
    return;
  }
  while (found > all && same(found[-1].name, name)) {
    found--;
  }
  for (; found < all + outline->count && same(found->name, name); found++) {
    found->is_needed = true;
    found->next_unread = outline->unread;
    outline->unread = found;
  }
}

static bool advance_to(Scanner *scanner, Token last) {
  return scanner->token.start < last.start && advance(scanner);
}

static void find_needed(Outline *outline, const char *source, const char *entry) {
  need(outline, (Token){"", 0});
  need(outline, (Token){entry, strlen(entry)});
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (in_directive(&scanner) && !at_field(&scanner)) {
      need(outline, scanner.token);
    }
  }
  while (outline->unread) {
    const Declaration *declaration = outline->unread;
    outline->unread = declaration->next_unread;
    Scanner scanner = declaration->first;
    do {
      if (!at_field(&scanner)) {
        need(outline, scanner.token);
      }
    } while (advance_to(&scanner, declaration->last));
  }
}

// Directives stay, since an #if may end outside the function.
static void blank(char *source, const Declaration *declaration) {
  Scanner scanner = declaration->first;
  do {
    if (!in_directive(&scanner)) {
      memset(source + (scanner.token.start - source), ' ', scanner.token.length);
    }
  } while (advance_to(&scanner, declaration->last));
}

bool lepida_glsl_blank_unused(char *source, const char *entry, LepidaError *error) {
  Outline outline = {0};
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (!LEPIDA_RESERVE(outline.declarations, outline.count + 1, error)) {
      lepida_free(outline.declarations);
      return false;
    }
    Declaration *declaration = &outline.declarations[outline.count++];
    *declaration = (Declaration){.first = scanner};
    declaration->name = skip_declaration(&scanner);
    declaration->last = scanner.token;
  }
  if (outline.count > 0) {
    qsort(outline.declarations, outline.count, sizeof(Declaration), compare_names);
    find_needed(&outline, source, entry);
  }
  for (size_t i = 0; i < outline.count; i++) {
    if (!outline.declarations[i].is_needed) {
      blank(source, &outline.declarations[i]);
    }
  }
  lepida_free(outline.declarations);
  return true;
}

typedef struct Names {
  Token *tokens;
  size_t count;
} Names;

static bool add_name(Names *names, Token token) {
  LepidaError ignored;
  if (!LEPIDA_RESERVE(names->tokens, names->count + 1, &ignored)) {
    return false;
  }
  names->tokens[names->count++] = token;
  return true;
}

void lepida_glsl_prefix(const char *source, const char *const *names, size_t name_count,
                        const char *prefix, LepidaText *output) {
  Names own = {0};
  for (size_t i = 0; i < name_count; i++) {
    output->failed |= !add_name(&own, (Token){names[i], strlen(names[i])});
  }
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    output->failed |= at_global_declaration(&scanner) && !add_name(&own, scanner.token);
  }
  const char *copied = source;
  if (own.count > 0) {
    qsort(own.tokens, own.count, sizeof(Token), compare_names);
  }
  for (Scanner scanner = start_scanner(source); own.count > 0 && advance(&scanner);) {
    if (bsearch(&scanner.token, own.tokens, own.count, sizeof(Token), compare_names) &&
        !at_field(&scanner)) {
      lepida_text_append(output, copied, (size_t)(scanner.token.start - copied));
      lepida_text_append(output, prefix, strlen(prefix));
      copied = scanner.token.start;
    }
  }
  lepida_text_append(output, copied, strlen(copied));
  lepida_free(own.tokens);
}
