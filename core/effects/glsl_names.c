#include "effects/glsl_names.h"

#include "base/memory.h"
#include "effects/glsl_tokens.h"

#include <stdlib.h>
#include <string.h>

// Compares two tokens, or two structs whose first member is a token.
static int compare_names(const void *left, const void *right) {
  const LepidaToken *a = left;
  const LepidaToken *b = right;
  return a->length != b->length ? (a->length > b->length) - (a->length < b->length)
                                : memcmp(a->start, b->start, a->length);
}

static bool is_one_of(LepidaToken token, const char *characters) {
  return token.length == 1 && strchr(characters, token.start[0]);
}

// A declared name follows a type, a struct's body, or a comma in a list of declarations.
static bool at_declared_name(const LepidaGlslScanner *scanner) {
  const LepidaToken previous = scanner->previous;
  const bool after_qualifier = lepida_token_is_among(previous, " const highp mediump lowp ");
  const bool after_type = lepida_token_is_name(previous) && !after_qualifier &&
                          previous.start >= scanner->directive_end;
  const bool after_struct = previous.start == scanner->struct_end;
  return (after_type || after_struct || is_one_of(previous, "],")) &&
         is_one_of(scanner->next, "(=;,[{");
}

static bool at_global_declaration(const LepidaGlslScanner *scanner) {
  return lepida_token_is_name(scanner->token) &&
         (lepida_glsl_in_directive(scanner) ? lepida_token_is(scanner->previous, "define")
                                            : scanner->depth == 0 && at_declared_name(scanner));
}

// Fields are in their struct's namespace, so neither their declarations nor their uses count.
static bool at_field(const LepidaGlslScanner *scanner) {
  return lepida_token_is(scanner->previous, ".") ||
         (scanner->in_struct && scanner->depth > 0 && at_declared_name(scanner));
}

bool lepida_glsl_mentions(const char *source, const char *name) {
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    if (lepida_token_is(scanner.token, name) && !at_field(&scanner)) {
      return true;
    }
  }
  return false;
}

// Returns whether the operand that ends at the token, or one of its components, is assigned to.
static bool is_assigned(LepidaGlslScanner scanner) {
  const int depth = scanner.depth;
  while (lepida_glsl_advance(&scanner) &&
         (scanner.depth > depth || is_one_of(scanner.token, ".[])") ||
          lepida_token_is(scanner.previous, "."))) {
  }
  return lepida_token_is_among(scanner.token, " = += -= *= /= ");
}

bool lepida_glsl_may_write(const char *source, const char *field) {
  bool is_used = false;
  bool has_indirect_writes = false; // through a parameter or a macro
  bool is_in_statement = false;
  bool has_increment = false; // in this statement
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    const LepidaToken token = scanner.token;
    const bool is_field = lepida_token_is(token, field);
    const bool goes_on = !is_one_of(token, ";{");
    is_used |= is_field;
    is_in_statement = goes_on && (is_in_statement || is_field);
    has_increment = goes_on && (has_increment || lepida_token_is_among(token, " ++ -- "));
    // A Vertex that is constructed, or declared without a value, need not keep the field.
    const bool is_new_vertex =
        lepida_token_is(token, "Vertex") &&
        (lepida_token_is(scanner.next, "(") || lepida_token_is(scanner.previous, "out") ||
         is_one_of(lepida_token_after(scanner.next), ";["));
    if (is_new_vertex || (is_in_statement && has_increment) ||
        (is_field && lepida_token_is(scanner.previous, ".") && is_assigned(scanner))) {
      return true;
    }
    has_indirect_writes |=
        lepida_token_is(token, "out") ||
        (lepida_token_is(token, "inout") && !lepida_token_is(scanner.next, "Vertex")) ||
        lepida_token_is(token, "modf") || lepida_token_is(token, "frexp") ||
        (lepida_glsl_in_directive(&scanner) && (is_field || lepida_token_end(token)[-1] == '='));
  }
  return is_used && has_indirect_writes;
}

bool lepida_glsl_declares(const char *source, const char *name) {
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    if (lepida_token_is(scanner.token, name) && at_global_declaration(&scanner)) {
      return true;
    }
  }
  return false;
}

bool lepida_glsl_is_balanced(const char *source) {
  LepidaGlslScanner scanner = lepida_glsl_scanner(source);
  while (lepida_glsl_advance(&scanner)) {
    // The scanner counts the depth.
  }
  return scanner.depth == 0;
}

bool lepida_glsl_is_name(const char *name) {
  const LepidaToken token = lepida_token_read(name);
  return lepida_token_is_name(token) && name[0] != '_' && lepida_token_is(token, name);
}

// Advances to the last token of a declaration. Returns a function's name, or else an empty token.
static LepidaToken skip_declaration(LepidaGlslScanner *scanner) {
  LepidaToken name = {"", 0};
  do {
    if (lepida_glsl_in_directive(scanner)) {
      continue;
    }
    name = at_global_declaration(scanner) && lepida_token_is(scanner->next, "(") ? scanner->token
                                                                                 : name;
    if (scanner->depth == 0 && is_one_of(scanner->token, ";}")) {
      return name;
    }
  } while (lepida_glsl_advance(scanner));
  return (LepidaToken){"", 0}; // the brackets are unbalanced, which the driver will report
}

typedef struct Declaration {
  LepidaToken name; // of a function; empty for anything else
  LepidaGlslScanner first;
  LepidaToken last;
  bool is_used;
  struct Declaration *next_pending;
} Declaration;

typedef struct CallGraph {
  Declaration *declarations; // sorted by name
  size_t count;
  Declaration *pending; // used, but not yet scanned for calls
} CallGraph;

// Marks all the overloads of a name.
static void mark_used(CallGraph *graph, LepidaToken name) {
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

static bool advance_to(LepidaGlslScanner *scanner, LepidaToken last) {
  return scanner->token.start < last.start && lepida_glsl_advance(scanner);
}

static void mark_reachable(CallGraph *graph, const char *source, const char *entry) {
  mark_used(graph, (LepidaToken){"", 0}); // every declaration that is not a function
  mark_used(graph, (LepidaToken){entry, strlen(entry)});
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    if (lepida_glsl_in_directive(&scanner) && !at_field(&scanner)) {
      mark_used(graph, scanner.token);
    }
  }
  while (graph->pending) {
    const Declaration *declaration = graph->pending;
    graph->pending = declaration->next_pending;
    LepidaGlslScanner scanner = declaration->first;
    do {
      if (!at_field(&scanner)) {
        mark_used(graph, scanner.token);
      }
    } while (advance_to(&scanner, declaration->last));
  }
}

// Directives are kept, because an #if may end outside the function.
static void blank(char *source, const Declaration *declaration) {
  LepidaGlslScanner scanner = declaration->first;
  do {
    if (!lepida_glsl_in_directive(&scanner)) {
      memset(source + (scanner.token.start - source), ' ', scanner.token.length);
    }
  } while (advance_to(&scanner, declaration->last));
}

bool lepida_glsl_blank_unused(char *source, const char *entry, LepidaError *error) {
  CallGraph graph = {0};
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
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
  LepidaToken *globals =
      lepida_allocate(name_count + strlen(source) / 2 + 1, sizeof *globals, &ignored);
  if (!globals) {
    output->failed = true;
    return;
  }
  size_t count = 0;
  for (; count < name_count; count++) {
    globals[count] = (LepidaToken){names[count], strlen(names[count])};
  }
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    if (at_global_declaration(&scanner)) {
      globals[count++] = scanner.token;
    }
  }
  qsort(globals, count, sizeof(LepidaToken), compare_names);
  const char *copied = source;
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(source); lepida_glsl_advance(&scanner);) {
    const bool is_global =
        bsearch(&scanner.token, globals, count, sizeof(LepidaToken), compare_names);
    if (is_global && !at_field(&scanner)) {
      lepida_text_append(output, copied, (size_t)(scanner.token.start - copied));
      lepida_text_append(output, prefix, strlen(prefix));
      copied = scanner.token.start;
    }
  }
  lepida_text_append(output, copied, strlen(copied));
  lepida_free(globals);
}
