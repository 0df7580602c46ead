#include "render/effect_glsl.h"

#include "effects/glsl_names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "fx%d_"

enum { HOOK_LINES = 100000 };

static const struct {
  const char *name, *function, *parameter;
} hooks[] = {{"vertex", "deform", "Vertex"}, {"fragment", "shade", "Surface"}};

const char *lepida_effect_glsl_name(int slot, const char *name, char prefixed[64]) {
  snprintf(prefixed, 64, PREFIX "%s", slot, name);
  return prefixed;
}

static const char *type_of_width(int width) {
  return (const char *[]){"float", "vec2", "vec3", "vec4"}[width - 1];
}

static const char *type_of_uniform(const LepidaProperty *uniform) {
  switch (uniform->kind) {
  case LEPIDA_KIND_BOOLEAN:
    return "bool";
  case LEPIDA_KIND_ENUM:
    return "int";
  case LEPIDA_KIND_RESOURCE:
    return "sampler2D";
  case LEPIDA_KIND_COLOR:
    return "vec4";
  default:
    return type_of_width(uniform->kind == LEPIDA_KIND_VECTOR ? uniform->width : 1);
  }
}

static void declare_inputs(const LepidaDefinition *definition, int slot, LepidaText *glsl) {
  for (int i = 0; i < definition->schema.count; i++) {
    const LepidaProperty *uniform = &definition->uniforms[i];
    lepida_text_print(glsl, "uniform %s " PREFIX "%s;\n", type_of_uniform(uniform), slot,
                      uniform->name);
  }
  for (int i = 0; i < definition->custom_count; i++) {
    const LepidaCustomInput *custom = &definition->custom[i];
    lepida_text_print(glsl, "%s " PREFIX "%s;\n", type_of_width(custom->neutral.width), slot,
                      custom->name);
  }
  for (int i = 0; i < definition->clock_count; i++) {
    const LepidaClock *clock = &definition->clocks[i];
    lepida_text_print(glsl, "%sfloat " PREFIX "%s;\n", clock->per_instance ? "" : "uniform ", slot,
                      clock->name);
  }
}

// Each hook has a range of line numbers of its own, by which the driver's log tells them apart.
// Source string numbers are meant for this, but Mesa drops them from most of its messages.
static void write_hook(const LepidaDefinition *definition, int slot, LepidaHook hook,
                       LepidaText *glsl) {
  const char *names[LEPIDA_MAX_INPUTS];
  const size_t count = lepida_definition_inputs(definition, names);
  char prefix[64];
  lepida_text_print(glsl, "#line %d\n",
                    (1 + slot * LEPIDA_HOOK_COUNT + (int)hook) * HOOK_LINES + 1);
  lepida_glsl_prefix(definition->hooks[hook], names, count,
                     lepida_effect_glsl_name(slot, "", prefix), glsl);
  lepida_text_print(glsl, "\n#line 1\n");
}

static void write_field(const LepidaStack *stack, const LepidaRecordField *field,
                        LepidaText *glsl) {
  const LepidaDefinition *definition = stack->definitions[field->slot];
  char name[64];
  bool is_color = false;
  if (field->kind == LEPIDA_FIELD_CUSTOM) {
    lepida_effect_glsl_name(field->slot, definition->custom[field->index].name, name);
    is_color = definition->custom[field->index].neutral.kind == LEPIDA_VALUE_COLOR;
  } else if (field->kind == LEPIDA_FIELD_CLOCK) {
    lepida_effect_glsl_name(field->slot, definition->clocks[field->index].name, name);
  } else {
    snprintf(name, sizeof name, field->kind == LEPIDA_FIELD_AGE ? "age" : "velocity");
  }
  lepida_text_print(glsl, "  %s = %s(%s(", name, is_color ? "decode_color" : "",
                    type_of_width(field->width));
  for (int at = field->offset; at < field->offset + field->width; at++) {
    lepida_text_print(glsl, "%stexel_%d[%d]", at > field->offset ? ", " : "", at / 4, at % 4);
  }
  lepida_text_print(glsl, "));\n");
}

static void write_loader(const LepidaStack *stack, LepidaText *glsl) {
  LepidaLayout layout;
  lepida_layout_plan(stack, &layout);
  lepida_text_print(glsl, "void load_inputs(int record) {\n  time = frame.ambient.w;\n");
  for (int i = LEPIDA_RECORD_FIELDS / 4; i < layout.texels; i++) {
    lepida_text_print(glsl, "  vec4 texel_%d = texelFetch(instances, record + %d);\n", i, i);
  }
  for (int i = 0; i < layout.field_count; i++) {
    write_field(stack, &layout.fields[i], glsl);
  }
  lepida_text_print(glsl, "}\n");
}

void lepida_effect_glsl_write(const LepidaStack *stack, LepidaHook hook, LepidaText *glsl) {
  for (int slot = 0; slot < stack->count; slot++) {
    declare_inputs(stack->definitions[slot], slot, glsl);
  }
  write_loader(stack, glsl);
  for (int slot = 0; slot < stack->count; slot++) {
    if (stack->definitions[slot]->hooks[hook]) {
      write_hook(stack->definitions[slot], slot, hook, glsl);
    }
  }
  lepida_text_print(glsl, "void %s_all(inout %s subject) {\n", hooks[hook].function,
                    hooks[hook].parameter);
  for (int slot = 0; slot < stack->count; slot++) {
    if (stack->definitions[slot]->hooks[hook]) {
      lepida_text_print(glsl, "  " PREFIX "%s(subject);\n", slot, hooks[hook].function);
    }
  }
  lepida_text_print(glsl, "}\n");
}

// Mesa begins a line with "0:12(7): ", and NVIDIA with "0(12) : ". Returns what follows.
static const char *read_location(const char *text, long *line) {
  const size_t digits = strspn(text, "0123456789");
  if (digits == 0 || (text[digits] != ':' && text[digits] != '(')) {
    return text;
  }
  char *end;
  *line = strtol(text + digits + 1, &end, 10);
  return end + strspn(end, "()0123456789: ");
}

static void append_without_prefixes(LepidaText *message, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (i + 3 < length && strncmp(text + i, "fx", 2) == 0 && text[i + 3] == '_') {
      i += 3;
    } else {
      lepida_text_append(message, text + i, 1);
    }
  }
}

void lepida_effect_glsl_explain(const LepidaStack *stack, const char *log, LepidaError *error) {
  LepidaText message = {0};
  lepida_text_print(&message, "bad GLSL");
  for (int slot = 0; slot < stack->count; slot++) {
    lepida_text_print(&message, "%s'%s'", slot ? ", " : " in a material with the effects ",
                      stack->definitions[slot]->name);
  }
  for (int shown = 0; *log && shown < 4; shown++, log += strspn(log, "\n")) {
    long line = 0;
    log = read_location(log, &line);
    const long source = line / HOOK_LINES;
    const long slot = (source - 1) / LEPIDA_HOOK_COUNT;
    const bool is_users = source > 0 && slot < stack->count;
    message.length = shown == 0 && is_users ? strlen("bad GLSL") : message.length;
    lepida_text_print(&message, shown ? "\n  " : ": ");
    if (is_users) {
      lepida_text_print(&message, "effect '%s', %s line %ld: ", stack->definitions[slot]->name,
                        hooks[(source - 1) % LEPIDA_HOOK_COUNT].name, line % HOOK_LINES);
    }
    append_without_prefixes(&message, log, strcspn(log, "\n"));
    log += strcspn(log, "\n");
  }
  if (lepida_text_check(&message, error)) {
    lepida_error_set(error, "%s", message.characters);
  }
  lepida_text_free(&message);
}
