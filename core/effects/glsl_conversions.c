// A recursive-descent parser that works out only as much of each type as a conversion needs.
#include "effects/glsl_conversions.h"

#include "base/kernel_math.h"
#include "base/memory.h"
#include "effects/glsl_tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 200, MAX_ARGUMENTS = 16 };

// Each of the last three converts to those after it.
typedef enum Scalar { UNKNOWN, STRUCT, INT, UINT, FLOAT } Scalar;

typedef struct Type {
  Scalar scalar;
  int size; // of an int or uint vector, or 1; 0 if it is not known
  bool is_array;
  size_t first_member, member_count; // a struct's fields
} Type;

typedef struct Symbol {
  LepidaToken name;
  Type type;
  enum { VARIABLE, TYPE_NAME, FUNCTION } kind;
  size_t first_parameter, parameter_count;
} Symbol;

typedef struct Value {
  Type type;
  const char *start, *end;
} Value;

typedef struct Insertion {
  const char *at, *text;
  size_t order; // among those at one place
} Insertion;

typedef struct Parser {
  LepidaToken token;
  const char *previous_end;
  const char *limit; // the end of the source, or of the macro that is being read
  bool is_in_macro, has_failed;
  int depth;
  Type returned;
  Symbol *symbols, *members; // the names in scope; all fields and parameters
  size_t symbol_count, member_count;
  Insertion *insertions;
  size_t insertion_count;
} Parser;

static const char *const VECTOR_TYPES[][4] = {[INT] = {"int", "ivec2", "ivec3", "ivec4"},
                                              [UINT] = {"uint", "uvec2", "uvec3", "uvec4"},
                                              [FLOAT] = {"float", "vec2", "vec3", "vec4"}};

// In a list of words, each has a space on both sides.
static const char OTHER_TYPES[] = " void bool bvec2 bvec3 bvec4 sampler2D sampler2DArray ";
static const char MATRIX_TYPES[] =
    " mat2 mat3 mat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4 ";
static const char QUALIFIERS[] = " const uniform in out inout flat highp mediump lowp ";
static const char TAKE_FLOATS[] =
    " radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
    "log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf mix step smoothstep "
    "length distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct "
    "transpose determinant inverse texture textureProj textureLod textureGrad dFdx dFdy fwidth "
    "textureProjLod textureProjGrad ";
// An offset is a vector of ints, and a LOD or a bias is a float.
static const char TAKE_OFFSETS[] = " textureOffset textureLodOffset textureGradOffset "
                                   "textureProjOffset textureProjLodOffset textureProjGradOffset ";
static const char GIVE_FLOATS[] = " texelFetch texelFetchOffset intBitsToFloat uintBitsToFloat ";
static const char TAKE_ANY_NUMBERS[] = " abs sign min max clamp ";
static const char COMPARE[] = " < > <= >= == != lessThan lessThanEqual greaterThan "
                              "greaterThanEqual equal notEqual ";
// From the loosest binding to the tightest.
static const char *const OPERATORS[] = {
    " || ",    " ^^ ",        " && ",    " | ",   " ^ ",    " & ",
    " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};

// ---- Tokens

static void read_directive(Parser *p, const char *start, const char *end);

static void advance(Parser *p) {
  const char *const previous_end = lepida_token_end(p->token);
  LepidaToken token = lepida_token_read(previous_end);
  while (!p->is_in_macro && lepida_token_is(token, "#")) {
    const char *end = token.start + strcspn(token.start, "\n");
    read_directive(p, token.start, end);
    token = lepida_token_read(end);
  }
  p->previous_end = previous_end;
  p->token = token.start < p->limit && !p->has_failed ? token : (LepidaToken){p->limit, 0};
}

static bool accept(Parser *p, const char *text) {
  const bool matches = lepida_token_is(p->token, text);
  if (matches) {
    advance(p);
  }
  return matches;
}

// ---- Names and conversions

static void add_to(Parser *p, Symbol **symbols, size_t *count, Symbol symbol) {
  p->has_failed |= !LEPIDA_RESERVE(*symbols, *count + 1, &(LepidaError){0});
  if (!p->has_failed) {
    (*symbols)[(*count)++] = symbol;
  }
}

static void declare(Parser *p, Symbol symbol) {
  add_to(p, &p->symbols, &p->symbol_count, symbol);
}

// Returns the last of the symbols from `first` up to `end` that has the name, or a zeroed one.
static Symbol find(const Symbol *symbols, size_t first, size_t end, LepidaToken name) {
  for (size_t i = end; i-- > first;) {
    if (lepida_token_equals(symbols[i].name, name)) {
      return symbols[i];
    }
  }
  return (Symbol){0};
}

static bool find_type(const Parser *p, LepidaToken name, Type *type) {
  for (Scalar scalar = INT; scalar <= FLOAT; scalar++) {
    for (int size = 1; size <= 4; size++) {
      if (lepida_token_is(name, VECTOR_TYPES[scalar][size - 1])) {
        *type = (Type){scalar, size};
        return true;
      }
    }
  }
  const Symbol symbol = find(p->symbols, 0, p->symbol_count, name);
  *type = lepida_token_is_among(name, MATRIX_TYPES) ? (Type){FLOAT} : symbol.type;
  return symbol.kind == TYPE_NAME || lepida_token_is_among(name, MATRIX_TYPES) ||
         lepida_token_is_among(name, OTHER_TYPES);
}

static bool needs_conversion(Type type, Scalar wanted) {
  return type.scalar >= INT && type.scalar < wanted && type.size > 0 && !type.is_array;
}

// An expression is converted after those within it, so its constructor goes before theirs.
static void convert(Parser *p, Value value, Scalar wanted) {
  if (!needs_conversion(value.type, wanted)) {
    return;
  }
  p->has_failed |= !LEPIDA_RESERVE(p->insertions, p->insertion_count + 2, &(LepidaError){0});
  if (!p->has_failed) {
    const size_t count = p->insertion_count;
    p->insertions[count] =
        (Insertion){value.start, VECTOR_TYPES[wanted][value.type.size - 1], SIZE_MAX - count};
    p->insertions[count + 1] = (Insertion){value.end};
    p->insertion_count += 2;
  }
}

// Converts the values to one kind of number, and returns the type of arithmetic on them.
static Type unify(Parser *p, const Value *values, size_t count) {
  Type result = {0};
  bool is_known = true;
  for (size_t i = 0; i < count; i++) {
    result.scalar = LEPIDA_MAX(result.scalar, values[i].type.scalar);
    result.size = LEPIDA_MAX(result.size, values[i].type.size);
    is_known &= values[i].type.scalar >= INT && values[i].type.size > 0;
  }
  if (result.scalar != FLOAT && !is_known) {
    return (Type){0};
  }
  for (size_t i = 0; i < count; i++) {
    convert(p, values[i], result.scalar);
  }
  return result;
}

// ---- Expressions

static Value read_assignment(Parser *p);

static Value read_expression(Parser *p) {
  Value value = read_assignment(p);
  while (accept(p, ",")) {
    value.type = read_assignment(p).type;
    value.end = p->previous_end;
  }
  return value;
}

// Reads any `[size]`, and returns whether there was one.
static bool read_brackets(Parser *p) {
  const bool has_brackets = accept(p, "[");
  if (has_brackets) {
    read_expression(p);
    accept(p, "]");
  }
  return has_brackets;
}

// Returns the overload that takes the arguments with the fewest conversions, or a zeroed symbol.
static Symbol find_function(const Parser *p, LepidaToken name, const Value *arguments,
                            size_t count) {
  Symbol best = {0};
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < p->symbol_count; i++) {
    const Symbol *symbol = &p->symbols[i];
    if (symbol->kind != FUNCTION || symbol->parameter_count != count ||
        !lepida_token_equals(symbol->name, name)) {
      continue;
    }
    size_t cost = 0;
    for (size_t n = 0; n < count; n++) {
      const Scalar wanted = p->members[symbol->first_parameter + n].type.scalar;
      const Type given = arguments[n].type;
      const bool fits = given.scalar == wanted || given.scalar == UNKNOWN;
      cost += fits ? 0 : needs_conversion(given, wanted) ? 1 : MAX_ARGUMENTS + 1;
    }
    best = cost < least ? *symbol : best;
    least = LEPIDA_MIN(least, cost);
  }
  return best;
}

static Type call_built_in(Parser *p, LepidaToken name, const Value *arguments, size_t count) {
  if (lepida_token_is_among(name, TAKE_ANY_NUMBERS) || lepida_token_is_among(name, COMPARE)) {
    const Type type = unify(p, arguments, count);
    return lepida_token_is_among(name, COMPARE) ? (Type){0} : type;
  }
  const bool takes_offset = lepida_token_is_among(name, TAKE_OFFSETS);
  const bool takes_floats = takes_offset || lepida_token_is_among(name, TAKE_FLOATS);
  for (size_t i = 0; takes_floats && i < count; i++) {
    if (!takes_offset || arguments[i].type.size == 1) {
      convert(p, arguments[i], FLOAT);
    }
  }
  return takes_floats || lepida_token_is_among(name, GIVE_FLOATS) ? (Type){FLOAT}
         : lepida_token_is(name, "textureSize")                   ? (Type){INT, 2}
                                                // an effect's textures have two dimensions
                                                : (Type){0};
}

// Reads the arguments of a function, or of the constructor of `constructed`.
static Type read_call(Parser *p, LepidaToken name, const Type *constructed) {
  Value arguments[MAX_ARGUMENTS];
  size_t count = 0;
  for (bool has_more = !lepida_token_is(p->token, ")"); has_more; has_more = accept(p, ",")) {
    const Value argument = read_assignment(p);
    if (constructed && constructed->is_array) {
      convert(p, argument, constructed->scalar);
    } else if (count < MAX_ARGUMENTS) {
      arguments[count++] = argument;
    }
  }
  accept(p, ")");
  const Symbol function = constructed
                              ? (Symbol){name, *constructed, FUNCTION, constructed->first_member,
                                         constructed->member_count}
                              : find_function(p, name, arguments, count);
  if (function.kind != FUNCTION) {
    return call_built_in(p, name, arguments, count);
  }
  for (size_t i = 0; i < count && i < function.parameter_count; i++) {
    convert(p, arguments[i], p->members[function.first_parameter + i].type.scalar);
  }
  return function.type;
}

static Type type_of_number(LepidaToken token) {
  bool is_float = false;
  for (size_t i = 0; i < token.length && !lepida_token_is_hexadecimal(token); i++) {
    is_float |= strchr(".eE", token.start[i]) != NULL;
  }
  return (Type){is_float ? FLOAT : strchr("uU", token.start[token.length - 1]) ? UINT : INT, 1};
}

static Type read_primary(Parser *p) {
  const LepidaToken token = p->token;
  Type type = {0};
  if (accept(p, "(")) {
    type = read_expression(p).type;
    accept(p, ")");
  } else if (lepida_token_is_number(token)) {
    type = type_of_number(token);
    advance(p);
  } else if (lepida_token_is_name(token)) {
    const bool is_type = find_type(p, token, &type);
    advance(p);
    type.is_array |= is_type && read_brackets(p);
    type = accept(p, "(") ? read_call(p, token, is_type ? &type : NULL) : type;
  }
  return type;
}

static Type read_field(Parser *p, Type type) {
  const LepidaToken name = p->token;
  advance(p);
  if (accept(p, "(")) { // the only method is `length`
    accept(p, ")");
    return (Type){INT, 1};
  }
  return type.scalar == STRUCT
             ? find(p->members, type.first_member, type.first_member + type.member_count, name).type
             : (Type){type.scalar, name.length <= 4 ? (int)name.length : 0};
}

static Value read_unary(Parser *p) {
  const char *start = p->token.start;
  while (lepida_token_is_among(p->token, " + - ! ~ ++ -- ")) {
    advance(p);
  }
  Type type = read_primary(p);
  for (;;) {
    if (read_brackets(p)) {
      type.size = type.is_array ? type.size : 1;
      type.is_array = false;
    } else if (accept(p, ".")) {
      type = read_field(p, type);
    } else if (!accept(p, "++") && !accept(p, "--")) {
      return (Value){type, start, p->previous_end};
    }
  }
}

// Reads the operators from one level of OPERATORS on.
static Value read_binary(Parser *p, size_t level) {
  Value left = read_unary(p);
  for (;;) {
    size_t found = level;
    while (found < LEPIDA_COUNT(OPERATORS) && !lepida_token_is_among(p->token, OPERATORS[found])) {
      found++;
    }
    if (found == LEPIDA_COUNT(OPERATORS)) {
      return left;
    }
    const LepidaToken symbol = p->token;
    advance(p);
    const Value operands[] = {left, read_binary(p, found + 1)};
    const Type type = lepida_token_is_among(symbol, " << >> ") ? left.type : unify(p, operands, 2);
    left = (Value){lepida_token_is_among(symbol, COMPARE) ? (Type){0} : type, left.start,
                   p->previous_end};
  }
}

// What is nested too deeply ends the parse.
static bool enter(Parser *p) {
  if (++p->depth > MAX_DEPTH) {
    p->token = (LepidaToken){p->limit, 0};
  }
  return p->token.length > 0;
}

static Value read_assignment(Parser *p) {
  Value value = enter(p) ? read_binary(p, 0) : (Value){0};
  if (accept(p, "?")) {
    Value choices[2] = {read_expression(p)};
    accept(p, ":");
    choices[1] = read_assignment(p);
    const bool is_number = choices[0].type.scalar != STRUCT && !choices[0].type.is_array;
    value.type = is_number ? unify(p, choices, 2) : choices[0].type;
  } else if (lepida_token_is_among(p->token, " = += -= *= /= %= &= |= ^= <<= >>= ")) {
    const bool shifts = p->token.length == 3;
    advance(p);
    convert(p, read_assignment(p), shifts ? UNKNOWN : value.type.scalar);
  }
  p->depth--;
  value.end = p->previous_end;
  return value;
}

// ---- Declarations and statements

static void read_statement(Parser *p);

// Reads up to the closing brace, at which all but the first `kept` symbols go out of scope.
static void read_block(Parser *p, size_t kept) {
  while (p->token.length > 0 && !lepida_token_is(p->token, "}")) {
    read_statement(p);
  }
  p->symbol_count = kept;
  accept(p, "}");
}

// The fields are read as the variables of a block.
static Type read_struct(Parser *p) {
  const LepidaToken name = p->token;
  if (lepida_token_is_name(name)) {
    advance(p);
  }
  const size_t outer = p->symbol_count;
  for (accept(p, "{"); p->token.length > 0 && !lepida_token_is(p->token, "}");) {
    read_statement(p);
  }
  Type type = {STRUCT, .first_member = p->member_count};
  for (size_t i = outer; i < p->symbol_count; i++) {
    add_to(p, &p->members, &p->member_count, p->symbols[i]);
  }
  type.member_count = p->member_count - type.first_member;
  p->symbol_count = outer;
  if (lepida_token_is_name(name)) {
    declare(p, (Symbol){name, type, TYPE_NAME});
  }
  accept(p, "}");
  return type;
}

// Returns whether there was a type, after any qualifiers.
static bool read_type(Parser *p, Type *type) {
  while (lepida_token_is_among(p->token, QUALIFIERS)) {
    advance(p);
  }
  if (accept(p, "struct")) {
    *type = read_struct(p);
    return true;
  }
  if (!find_type(p, p->token, type)) {
    return false;
  }
  advance(p);
  type->is_array = read_brackets(p);
  return true;
}

// A parameter need not have a name.
static Symbol read_declarator(Parser *p, Type type) {
  Symbol symbol = {{p->token.start, 0}, type};
  if (lepida_token_is_name(p->token)) {
    symbol.name = p->token;
    advance(p);
  }
  symbol.type.is_array |= read_brackets(p);
  return symbol;
}

static void read_function(Parser *p, Symbol function) {
  function.kind = FUNCTION;
  function.first_parameter = p->member_count;
  for (Type type; !accept(p, "void") && read_type(p, &type); accept(p, ",")) {
    add_to(p, &p->members, &p->member_count, read_declarator(p, type));
  }
  function.parameter_count = p->member_count - function.first_parameter;
  declare(p, function);
  accept(p, ")");
  const size_t outer = p->symbol_count;
  if (lepida_token_is(p->token, "{")) {
    for (size_t i = 0; i < function.parameter_count; i++) {
      declare(p, p->members[function.first_parameter + i]);
    }
    p->returned = function.type;
    advance(p);
    read_block(p, outer);
  }
}

static void read_declaration(Parser *p, Type type) {
  while (lepida_token_is_name(p->token)) {
    const Symbol symbol = read_declarator(p, type);
    if (accept(p, "(")) {
      read_function(p, symbol);
      return;
    }
    if (accept(p, "=")) {
      convert(p, read_assignment(p), type.scalar);
    }
    declare(p, symbol);
    if (!accept(p, ",")) {
      break;
    }
  }
  accept(p, ";");
}

// Reads the head and the body of an `if`, a `switch` or a loop. A loop's head has statements.
static void read_control(Parser *p) {
  const size_t outer = p->symbol_count;
  for (accept(p, "("); p->token.length > 0 && !accept(p, ")");) {
    read_statement(p);
  }
  read_statement(p);
  p->symbol_count = outer;
}

// Reads at least one token, so that no mistake in the source stops it.
static void read_statement(Parser *p) {
  const char *start = p->token.start;
  const bool is_call = lepida_token_is(lepida_token_after(p->token), "(");
  Type type;
  if (!enter(p) || lepida_token_is_among(p->token, " else do case default ")) {
    advance(p);
  } else if (lepida_token_is_among(p->token, " if while for switch ")) {
    advance(p);
    read_control(p);
  } else if (lepida_token_is(p->token, "{")) {
    const size_t outer = p->symbol_count;
    advance(p);
    read_block(p, outer);
  } else if (!is_call && read_type(p, &type)) {
    read_declaration(p, type);
  } else {
    const bool returns = accept(p, "return");
    convert(p, read_expression(p), returns ? p->returned.scalar : UNKNOWN);
    if (!accept(p, ";") && p->token.start == start) {
      advance(p);
    }
  }
  p->depth--;
}

// A macro is declared as a variable or a function. It has a type only if its body is one operand,
// since other text could bind differently where it is used.
static void read_macro(Parser *p) {
  Symbol macro = {p->token, .first_parameter = p->member_count};
  const size_t outer = p->symbol_count;
  advance(p);
  if (p->token.start == p->previous_end && accept(p, "(")) {
    for (macro.kind = FUNCTION; lepida_token_is_name(p->token); accept(p, ",")) {
      const Symbol parameter = read_declarator(p, (Type){0});
      add_to(p, &p->members, &p->member_count, parameter);
      declare(p, parameter);
    }
    macro.parameter_count = p->member_count - macro.first_parameter;
    accept(p, ")");
  }
  const Parser body = *p;
  macro.type = read_unary(p).type;
  if (p->token.length > 0) {
    macro.type = (Type){0};
    p->token = body.token;
    p->insertion_count = body.insertion_count;
    while (p->token.length > 0) {
      read_statement(p);
    }
  }
  p->symbol_count = outer;
  Type type;
  if (!find_type(p, macro.name, &type)) { // one may wrap a struct's constructor
    declare(p, macro);
  }
}

static void read_directive(Parser *p, const char *start, const char *end) {
  const Parser outer = *p;
  p->is_in_macro = true;
  p->limit = end;
  p->token = (LepidaToken){start, 1};
  p->returned = (Type){0};
  advance(p);
  if (accept(p, "define") && lepida_token_is_name(p->token)) {
    read_macro(p);
  }
  p->is_in_macro = false;
  p->limit = outer.limit;
  p->returned = outer.returned;
}

static int compare_insertions(const void *left, const void *right) {
  const Insertion *a = left;
  const Insertion *b = right;
  return a->at != b->at ? (a->at > b->at) - (a->at < b->at)
                        : (a->order > b->order) - (a->order < b->order);
}

// An insertion without a text closes a constructor.
static LepidaText with_insertions(Parser *p, const LepidaText *glsl, size_t first) {
  LepidaText result = {.failed = p->has_failed};
  const char *copied = glsl->characters;
  if (p->insertion_count > 0) {
    qsort(p->insertions, p->insertion_count, sizeof *p->insertions, compare_insertions);
  }
  for (size_t i = 0; i < p->insertion_count; i++) {
    const Insertion *insertion = &p->insertions[i];
    if (insertion->at >= glsl->characters + first) {
      lepida_text_append(&result, copied, (size_t)(insertion->at - copied));
      copied = insertion->at;
      // `return-1` needs a space.
      const bool follows_name = copied > glsl->characters && isalnum((unsigned char)copied[-1]);
      lepida_text_print(&result, insertion->text ? "%s%s(" : ")", follows_name ? " " : "",
                        insertion->text);
    }
  }
  lepida_text_append(&result, copied, strlen(copied));
  return result;
}

void lepida_glsl_add_conversions(LepidaText *glsl, size_t first) {
  static const struct {
    const char *name;
    Scalar scalar;
  } BUILT_IN[] = {{"gl_FragCoord", FLOAT}, {"gl_VertexID", INT}, {"gl_InstanceID", INT}};
  if (glsl->failed || first >= glsl->length) {
    return;
  }
  Parser parser = {{glsl->characters, 0}, .limit = glsl->characters + glsl->length};
  for (size_t i = 0; i < LEPIDA_COUNT(BUILT_IN); i++) {
    declare(&parser,
            (Symbol){{BUILT_IN[i].name, strlen(BUILT_IN[i].name)}, {BUILT_IN[i].scalar, 1}});
  }
  for (advance(&parser); parser.token.length > 0;) {
    read_statement(&parser);
  }
  const LepidaText result = with_insertions(&parser, glsl, first);
  lepida_text_free(glsl);
  *glsl = result;
  lepida_free(parser.symbols);
  lepida_free(parser.members);
  lepida_free(parser.insertions);
}
