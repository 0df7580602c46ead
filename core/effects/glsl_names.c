#include "effects/glsl_names.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Token {
  const char *start;
  size_t length; // 0 at the end of the source
} Token;

// Iterates over tokens, with one token of context on each side.
typedef struct Scanner {
  Token previous, token, next;
  int depth;                 // of brackets of any kind
  const char *directive_end; // of the last preprocessor directive
  const char *struct_end;    // the brace that closed the last struct
  bool in_struct;
} Scanner;

static bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

const char *lepida_glsl_skip_space(const char *at) {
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
  const char *start = lepida_glsl_skip_space(at);
  const bool is_number = isdigit((unsigned char)*start);
  const char *end = start;
  while (is_letter(*end) || isdigit((unsigned char)*end) || (is_number && *end == '.')) {
    end++;
  }
  return (Token){start, end > start ? (size_t)(end - start) : *start != '\0'};
}

// Compares two Tokens, or two structs whose first member is a Token.
static int compare_names(const void *left, const void *right) {
  const Token *a = left;
  const Token *b = right;
  return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                : memcmp(a->start, b->start, a->length);
}

static bool is(Token token, const char *text) {
  return compare_names(&token, &(Token){text, strlen(text)}) == 0;
}

static bool is_one_of(Token token, const char *characters) {
  return token.length == 1 && strchr(characters, token.start[0]);
}

static Scanner start_scanner(const char *source) {
  return (Scanner){.token = {source, 0}, .next = read_token(source), .directive_end = source};
}

static bool advance(Scanner *scanner) {
  scanner->previous = scanner->token;
  const Token token = scanner->token = scanner->next;
  scanner->next = read_token(token.start + token.length);
  if (is(token, "#") && token.start >= scanner->directive_end) {
    scanner->directive_end = token.start + strcspn(token.start, "\n");
  }
  if (token.start >= scanner->directive_end) {
    scanner->depth += is_one_of(token, "([{") - is_one_of(token, ")]}");
    scanner->struct_end = scanner->in_struct && is(token, "}") ? token.start : scanner->struct_end;
    scanner->in_struct = is(token, "struct") || (scanner->in_struct && !is(token, "}"));
  }
  return token.length > 0;
}

static bool in_directive(const Scanner *scanner) {
  return scanner->token.start < scanner->directive_end;
}

// A declared name follows a type, a struct's body, or a comma in a list of declarations.
static bool at_declared_name(const Scanner *scanner) {
  const Token previous = scanner->previous;
  const bool after_qualifier = is(previous, "const") || is(previous, "highp") ||
                               is(previous, "mediump") || is(previous, "lowp");
  const bool after_type = previous.length > 0 && is_letter(previous.start[0]) && !after_qualifier &&
                          previous.start >= scanner->directive_end;
  const bool after_struct = previous.start == scanner->struct_end;
  return (after_type || after_struct || is_one_of(previous, "],")) &&
         is_one_of(scanner->next, "(=;,[{");
}

static bool at_global_declaration(const Scanner *scanner) {
  return is_letter(scanner->token.start[0]) &&
         (in_directive(scanner) ? is(scanner->previous, "define")
                                : scanner->depth == 0 && at_declared_name(scanner));
}

// Fields are in their struct's namespace, so neither their declarations nor their uses count.
static bool at_field(const Scanner *scanner) {
  return is(scanner->previous, ".") ||
         (scanner->in_struct && scanner->depth > 0 && at_declared_name(scanner));
}

bool lepida_glsl_mentions(const char *source, const char *name) {
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (is(scanner.token, name) && !at_field(&scanner)) {
      return true;
    }
  }
  return false;
}

// Returns whether the operand that ends at the token, or one of its components, is assigned to.
static bool is_assigned(Scanner scanner) {
  const int depth = scanner.depth;
  while (advance(&scanner) &&
         (scanner.depth > depth || is_one_of(scanner.token, ".[])") || is(scanner.previous, "."))) {
  }
  const char *at = scanner.token.start;
  return (at[0] == '=' && at[1] != '=') || (is_one_of(scanner.token, "+-*/") && at[1] == '=');
}

bool lepida_glsl_may_write(const char *source, const char *field) {
  bool is_used = false;
  bool has_indirect_writes = false; // through a parameter or a macro
  bool is_in_statement = false;
  bool has_increment = false; // in this statement
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    const Token token = scanner.token;
    const bool is_field = is(token, field);
    const bool goes_on = !is_one_of(token, ";{");
    is_used |= is_field;
    is_in_statement = goes_on && (is_in_statement || is_field);
    has_increment =
        goes_on && (has_increment || (is_one_of(token, "+-") && token.start[1] == token.start[0]));
    // A Vertex that is constructed, or declared without a value, need not keep the field.
    const bool is_new_vertex =
        is(token, "Vertex") &&
        (is(scanner.next, "(") || is(scanner.previous, "out") ||
         is_one_of(read_token(scanner.next.start + scanner.next.length), ";["));
    if (is_new_vertex || (is_in_statement && has_increment) ||
        (is_field && is(scanner.previous, ".") && is_assigned(scanner))) {
      return true;
    }
    has_indirect_writes |= is(token, "out") ||
                           (is(token, "inout") && !is(scanner.next, "Vertex")) ||
                           is(token, "modf") || is(token, "frexp") ||
                           (in_directive(&scanner) && (is_field || is(token, "=")));
  }
  return is_used && has_indirect_writes;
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

// Advances to the last token of a declaration. Returns a function's name, or else an empty token.
static Token skip_declaration(Scanner *scanner) {
  Token name = {"", 0};
  do {
    if (in_directive(scanner)) {
      continue;
    }
    name = at_global_declaration(scanner) && is(scanner->next, "(") ? scanner->token : name;
    if (scanner->depth == 0 && is_one_of(scanner->token, ";}")) {
      return name;
    }
  } while (advance(scanner));
  return (Token){"", 0}; // the brackets are unbalanced, which the driver will report
}

typedef struct Declaration {
  Token name; // of a function; empty for anything else
  Scanner first;
  Token last;
  bool is_used;
  struct Declaration *next_pending;
} Declaration;

typedef struct CallGraph {
  Declaration *declarations; // sorted by name
  size_t count;
  Declaration *pending; // used, but not yet scanned for calls
} CallGraph;

// Marks all the overloads of a name.
static void mark_used(CallGraph *graph, Token name) {
  Declaration *const all = graph->declarations;
  Declaration *found = bsearch(&name, all, graph->count, sizeof *all, compare_names);
  if (!found || found->is_used) {
    return;
  }
  while (found > all && compare_names(found - 1, &name) == 0) {
    found--;
  }
  for (; found < all + graph->count && compare_names(found, &name) == 0; found++) {
    found->is_used = true;
    found->next_pending = graph->pending;
    graph->pending = found;
  }
}

static bool advance_to(Scanner *scanner, Token last) {
  return scanner->token.start < last.start && advance(scanner);
}

static void mark_reachable(CallGraph *graph, const char *source, const char *entry) {
  mark_used(graph, (Token){"", 0}); // every declaration that is not a function
  mark_used(graph, (Token){entry, strlen(entry)});
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (in_directive(&scanner) && !at_field(&scanner)) {
      mark_used(graph, scanner.token);
    }
  }
  while (graph->pending) {
    const Declaration *declaration = graph->pending;
    graph->pending = declaration->next_pending;
    Scanner scanner = declaration->first;
    do {
      if (!at_field(&scanner)) {
        mark_used(graph, scanner.token);
      }
    } while (advance_to(&scanner, declaration->last));
  }
}

// Directives are kept, because an #if may end outside the function.
static void blank(char *source, const Declaration *declaration) {
  Scanner scanner = declaration->first;
  do {
    if (!in_directive(&scanner)) {
      memset(source + (scanner.token.start - source), ' ', scanner.token.length);
    }
  } while (advance_to(&scanner, declaration->last));
}

bool lepida_glsl_blank_unused(char *source, const char *entry, LepidaError *error) {
  CallGraph graph = {0};
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (!LEPIDA_RESERVE(graph.declarations, graph.count + 1, error)) {
      lepida_free(graph.declarations);
      return false;
    }
    Declaration *declaration = &graph.declarations[graph.count++];
    *declaration = (Declaration){.first = scanner};
    declaration->name = skip_declaration(&scanner);
    declaration->last = scanner.token;
  }
  if (graph.count > 0) {
    qsort(graph.declarations, graph.count, sizeof(Declaration), compare_names);
    mark_reachable(&graph, source, entry);
  }
  for (size_t i = 0; i < graph.count; i++) {
    if (!graph.declarations[i].is_used) {
      blank(source, &graph.declarations[i]);
    }
  }
  lepida_free(graph.declarations);
  return true;
}

void lepida_glsl_prefix(const char *source, const char *const *names, size_t name_count,
                        const char *prefix, LepidaText *output) {
  LepidaError ignored;
  // Names need a character between them, which limits how many the source can declare.
  Token *globals = lepida_allocate(name_count + strlen(source) / 2 + 1, sizeof *globals, &ignored);
  if (!globals) {
    output->failed = true;
    return;
  }
  size_t count = 0;
  for (; count < name_count; count++) {
    globals[count] = (Token){names[count], strlen(names[count])};
  }
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    if (at_global_declaration(&scanner)) {
      globals[count++] = scanner.token;
    }
  }
  qsort(globals, count, sizeof(Token), compare_names);
  const char *copied = source;
  for (Scanner scanner = start_scanner(source); advance(&scanner);) {
    const bool is_global = bsearch(&scanner.token, globals, count, sizeof(Token), compare_names);
    if (is_global && !at_field(&scanner)) {
      lepida_text_append(output, copied, (size_t)(scanner.token.start - copied));
      lepida_text_append(output, prefix, strlen(prefix));
      copied = scanner.token.start;
    }
  }
  lepida_text_append(output, copied, strlen(copied));
  lepida_free(globals);
}
