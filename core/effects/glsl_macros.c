// Follows section 3.4 of the GLSL ES 3.00 specification, and so the C++ preprocessor.
#include "effects/glsl_macros.h"

#include "base/memory.h"
#include "effects/glsl_tokens.h"

#include <string.h>

// The last is for a whole source, as a few macros can expand to any size.
enum { MAX_PARAMETERS = 16, MAX_DEPTH = 32, MAX_TOKENS = 1 << 16 };

typedef struct Span {
  const char *start, *end;
} Span;

// The arguments of a call, or the parameters of a macro.
typedef struct List {
  Span items[MAX_PARAMETERS];
  size_t count;    // it may exceed what `items` holds
  const char *end; // after the closing bracket; NULL if there is none
} List;

typedef struct Macro {
  LepidaToken name;
  Span text; // all that follows the name
  enum { EXPANDED, LEFT_TO_DRIVER, UNDEFINED } state;
  bool is_expanding;
} Macro;

typedef struct Expander {
  Macro *macros; // an entry for each #define and #undef so far
  size_t count;
  int uncertain_from; // the depth of the outermost #if whose outcome is not known, or 0
  int depth;
  size_t tokens;
  bool is_out_of_memory;
} Expander;

static Macro *find(const Expander *expander, LepidaToken name) {
  for (size_t i = lepida_token_is_name(name) ? expander->count : 0; i-- > 0;) {
    if (lepida_token_equals(expander->macros[i].name, name)) {
      return expander->macros[i].state == UNDEFINED ? NULL : &expander->macros[i];
    }
  }
  return NULL;
}

// Returns an empty token from `end` on.
static LepidaToken token_before(const char *at, const char *end) {
  const LepidaToken token = lepida_token_read(at);
  return token.start < end ? token : (LepidaToken){end, 0};
}

// Reads a list in round brackets. One with a directive in it counts as unclosed.
static List read_list(Span text) {
  List list = {0};
  const LepidaToken bracket = token_before(text.start, text.end);
  const char *start = lepida_token_end(bracket);
  int depth = lepida_token_is(bracket, "(");
  for (LepidaToken token = bracket; depth > 0 && token.length > 0 && *token.start != '#';) {
    token = token_before(lepida_token_end(token), text.end);
    depth += lepida_token_is(token, "(") - lepida_token_is(token, ")");
    const bool is_empty = list.count == 0 && lepida_token_read(start).start == token.start;
    if (depth == 0 ? !is_empty : depth == 1 && lepida_token_is(token, ",")) {
      list.items[list.count++ % MAX_PARAMETERS] = (Span){start, token.start};
      start = lepida_token_end(token);
    }
    list.end = depth == 0 ? lepida_token_end(token) : NULL;
  }
  return list;
}

static bool has_parameters(const Macro *macro) {
  return *macro->text.start == '(';
}

static bool expand_span(Expander *expander, Span text, LepidaText *output);

// Writes the body, with the expanded arguments in place of the parameters.
static bool substitute(Expander *expander, const Macro *macro, const List *arguments,
                       LepidaText *output) {
  const List parameters =
      has_parameters(macro) ? read_list(macro->text) : (List){.end = macro->text.start};
  bool ok =
      parameters.end && parameters.count == arguments->count && parameters.count <= MAX_PARAMETERS;
  lepida_text_print(output, " ");
  for (LepidaToken token = token_before(ok ? parameters.end : macro->text.end, macro->text.end);
       ok && token.length > 0; token = token_before(lepida_token_end(token), macro->text.end)) {
    size_t i = 0;
    while (i < parameters.count &&
           !lepida_token_equals(token, lepida_token_read(parameters.items[i].start))) {
      i++;
    }
    if (i < parameters.count) {
      ok = expand_span(expander, arguments->items[i], output);
    } else {
      lepida_text_print(output, "%.*s ", (int)token.length, token.start);
    }
  }
  return ok;
}

static bool expand_macro(Expander *expander, Macro *macro, const List *arguments,
                         LepidaText *output) {
  if (macro->is_expanding || expander->depth == MAX_DEPTH) {
    return false;
  }
  expander->depth++;
  LepidaText body = {0};
  bool ok = substitute(expander, macro, arguments, &body) && !body.failed;
  macro->is_expanding = true;
  ok = ok && expand_span(expander, (Span){body.characters, body.characters + body.length}, output);
  macro->is_expanding = false;
  expander->depth--;
  expander->is_out_of_memory |= body.failed;
  lepida_text_free(&body);
  return ok;
}

// Writes the tokens on one line. Returns false if only the driver can expand them rightly.
static bool expand_span(Expander *expander, Span text, LepidaText *output) {
  const char *kept_end = text.start; // of the last call of a macro that is left to the driver
  for (LepidaToken token; (token = token_before(text.start, text.end)).length > 0;) {
    text.start = lepida_token_end(token);
    Macro *macro = token.start >= kept_end ? find(expander, token) : NULL;
    const List arguments =
        macro && has_parameters(macro) ? read_list(text) : (List){.end = text.start};
    if (++expander->tokens > MAX_TOKENS) {
      return false;
    }
    if (macro && arguments.end && macro->state == EXPANDED) {
      if (!expand_macro(expander, macro, &arguments, output)) {
        return false;
      }
      text.start = arguments.end;
    } else {
      kept_end = macro && arguments.end ? arguments.end : kept_end;
      lepida_text_print(output, "%.*s ", (int)token.length, token.start);
    }
  }
  return true;
}

// Names that start so may be the driver's.
static bool is_include_guard(const Expander *expander, LepidaToken keyword) {
  const LepidaToken name = lepida_token_after(keyword);
  return lepida_token_is(keyword, "ifndef") && !find(expander, name) &&
         strncmp(name.start, "GL_", 3) != 0 && strncmp(name.start, "__", 2) != 0;
}

// The scanner is at the directive's #.
static void read_directive(Expander *expander, const LepidaGlslScanner *scanner, bool may_expand) {
  const LepidaToken keyword = scanner->next;
  const LepidaToken name = token_before(lepida_token_end(keyword), scanner->directive_end);
  if (scanner->conditional_depth < expander->uncertain_from) {
    expander->uncertain_from = 0;
  }
  if (lepida_token_is_among(keyword, " if ifdef ifndef elif else ")) {
    const bool is_first = expander->uncertain_from == 0 && !is_include_guard(expander, keyword);
    expander->uncertain_from = is_first ? scanner->conditional_depth : expander->uncertain_from;
  } else if (lepida_token_is_among(keyword, " define undef ") && lepida_token_is_name(name)) {
    Macro macro = {name, {lepida_token_end(name), scanner->directive_end}};
    const bool pastes = memchr(name.start, '#', (size_t)(macro.text.end - name.start));
    const bool undefines = lepida_token_is(keyword, "undef");
    macro.state = expander->uncertain_from > 0                    ? LEFT_TO_DRIVER
                  : undefines                                     ? UNDEFINED
                  : pastes || !may_expand || find(expander, name) ? LEFT_TO_DRIVER
                                                                  : EXPANDED;
    expander->is_out_of_memory |=
        !LEPIDA_RESERVE(expander->macros, expander->count + 1, &(LepidaError){0});
    if (!expander->is_out_of_memory) {
      expander->macros[expander->count++] = macro;
    }
  }
}

// Writes one use of a macro, expanded if it can be.
static void write_use(Expander *expander, Span use, LepidaText *output) {
  LepidaText expansion = {0};
  lepida_text_print(&expansion, " ");
  if (expand_span(expander, use, &expansion) && !expansion.failed) {
    lepida_text_append(output, expansion.characters, expansion.length);
    for (const char *at = use.start; at < use.end; at++) {
      lepida_text_append(output, at, *at == '\n');
    }
  } else {
    lepida_text_append(output, use.start, (size_t)(use.end - use.start));
  }
  expander->is_out_of_memory |= expansion.failed;
  lepida_text_free(&expansion);
}

void lepida_glsl_expand_macros(LepidaText *glsl, size_t first) {
  if (glsl->failed || first >= glsl->length) {
    return;
  }
  Expander expander = {0};
  LepidaText result = {0};
  const char *copied = glsl->characters;
  const char *const end = glsl->characters + glsl->length;
  for (LepidaGlslScanner scanner = lepida_glsl_scanner(copied); lepida_glsl_advance(&scanner);) {
    const LepidaToken token = scanner.token;
    const bool may_expand = token.start >= glsl->characters + first && token.start >= copied;
    const Macro *macro =
        may_expand && !lepida_glsl_in_directive(&scanner) ? find(&expander, token) : NULL;
    if (lepida_token_is(token, "#")) {
      read_directive(&expander, &scanner, may_expand);
    } else if (macro) {
      const char *name_end = lepida_token_end(token);
      const char *call_end = has_parameters(macro) ? read_list((Span){name_end, end}).end : NULL;
      lepida_text_append(&result, copied, (size_t)(token.start - copied));
      copied = call_end ? call_end : name_end;
      write_use(&expander, (Span){token.start, copied}, &result);
    }
  }
  lepida_text_append(&result, copied, (size_t)(end - copied));
  result.failed |= expander.is_out_of_memory;
  lepida_free(expander.macros);
  lepida_text_free(glsl);
  *glsl = result;
}
