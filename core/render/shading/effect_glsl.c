#include "render/shading/effect_glsl.h"

#include "base/kernel_math.h"
#include "effects/glsl_globals.h"
#include "effects/glsl_names.h"
#include "render/shading/instance_layout.h"

#include <stdio.h>
#include <stdlib.h>

#define PREFIX "fx%d_"

// Each hook has its own range of line numbers, which identifies it in a driver's log. GLSL has
// source string numbers for this, but Mesa leaves them out of many messages.
// The ranges follow Lepida's own lines without gaps, as some drivers keep only 16 bits of a line.
static long first_line_of(const LepidaEffectStack *stack, int slot, LepidaHook hook) {
  long line = 5000;
  for (int i = 0; i < slot * LEPIDA_HOOK_COUNT + (int)hook; i++) {
    const char *text = stack->definitions[i / LEPIDA_HOOK_COUNT]->hooks[i % LEPIDA_HOOK_COUNT].glsl;
    for (line += 3; text && *text; text++) {
      line += *text == '\n';
    }
  }
  return line;
}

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
    lepida_text_print(glsl, "%s " PREFIX "%s;\n", type_of_width(custom->default_value.width), slot,
                      custom->name);
  }
  for (int i = 0; i < definition->clock_count; i++) {
    const LepidaClock *clock = &definition->clocks[i];
    lepida_text_print(glsl, "%sfloat " PREFIX "%s;\n", clock->per_instance ? "" : "uniform ", slot,
                      clock->name);
  }
}

// The function that calls a hook counts as the hook's last line, so that an unclosed brace or a
// wrong signature is reported there too. Adds the calls that start its globals to `starts`.
static void write_hook(const LepidaEffectStack *stack, int slot, LepidaHook hook,
                       LepidaText *starts, LepidaText *glsl) {
  const LepidaDefinition *definition = stack->definitions[slot];
  const char *names[LEPIDA_MAX_INPUTS];
  const size_t count = lepida_definition_input_names(definition, names);
  char prefix[64];
  lepida_text_print(glsl, "#line %ld\n", first_line_of(stack, slot, hook));
  LepidaText prefixed = {0};
  lepida_glsl_prefix(definition->hooks[hook].glsl, names, count,
                     lepida_effect_glsl_name(slot, "", prefix), &prefixed);
  char start[64];
  snprintf(start, sizeof start, "start_globals_%d_", slot);
  const int start_count =
      prefixed.failed ? 0 : lepida_glsl_defer_globals(prefixed.characters, start, glsl);
  for (int i = 0; i < start_count; i++) {
    lepida_text_print(starts, "  %s%d();\n", start, i);
  }
  glsl->failed |= prefixed.failed || starts->failed;
  lepida_text_free(&prefixed);
  lepida_text_print(glsl, "\nvoid run_effect_%d(inout %s subject) { %s%s(subject); }\n#line 1\n",
                    slot, hooks[hook].parameter, prefix, hooks[hook].function);
}

static void write_field(const LepidaEffectStack *stack, const LepidaInstanceField *field,
                        LepidaText *glsl) {
  const LepidaDefinition *definition = stack->definitions[field->slot];
  const bool is_color = field->kind == LEPIDA_FIELD_CUSTOM &&
                        definition->custom[field->index].default_value.kind == LEPIDA_VALUE_COLOR;
  char prefixed[64];
  const char *name = field->kind < LEPIDA_FIELD_CUSTOM
                         ? field->name
                         : lepida_effect_glsl_name(field->slot, field->name, prefixed);
  lepida_text_print(glsl, "  %s = %s(%s(", name, is_color ? "decode_color" : "",
                    type_of_width(field->width));
  for (int at = field->offset; at < field->offset + field->width; at++) {
    lepida_text_print(glsl, "%stexel_%d[%d]", at > field->offset ? ", " : "", at / 4, at % 4);
  }
  lepida_text_print(glsl, "));\n");
}

static void write_loader(const LepidaEffectStack *stack, bool has_extra_texel, const char *starts,
                         LepidaText *glsl) {
  LepidaInstanceLayout layout;
  lepida_instance_layout(stack, has_extra_texel, &layout);
  lepida_text_print(glsl, "void load_inputs(int index) {\n  time = frame.time;\n");
  for (int i = layout.fixed_texels; i < layout.texels; i++) {
    lepida_text_print(glsl, "  vec4 texel_%d = instance_texel(index + %d);\n", i, i);
  }
  for (int i = 0; i < layout.field_count; i++) {
    write_field(stack, &layout.fields[i], glsl);
  }
  lepida_text_print(glsl, "%s}\n", starts);
}

// Derivatives are undefined once a neighbouring pixel has been discarded, so a hook's `discard`
// only sets a flag. But a loop may depend on it to end. Then it stays, and Lepida takes none after
// it.
static void write_deferred_discard(const LepidaEffectStack *stack, LepidaText *glsl) {
  bool discards = false;
  bool is_early = false;
  for (int slot = 0; slot < stack->count; slot++) {
    const char *text = stack->definitions[slot]->hooks[LEPIDA_HOOK_FRAGMENT].glsl;
    if (text && lepida_glsl_mentions(text, "discard")) {
      discards = true;
      is_early |= lepida_glsl_mentions(text, "for") || lepida_glsl_mentions(text, "while");
    }
  }
  const bool defers = discards && !is_early;
  lepida_text_print(glsl, "const bool HAS_DISCARDED_EARLY = bool(%d);\n", is_early);
  lepida_text_print(glsl, "bool asks_to_discard = false;\nvoid discard_if_asked() { %s }\n%s\n",
                    defers ? "if (asks_to_discard) discard;" : "",
                    defers ? "#define discard asks_to_discard = true" : "");
}

void lepida_effect_glsl_write(const LepidaEffectStack *stack, bool has_extra_texel, LepidaHook hook,
                              LepidaText *glsl) {
  for (int slot = 0; slot < stack->count; slot++) {
    declare_inputs(stack->definitions[slot], slot, glsl);
  }
  LepidaText starts = {0};
  if (hook == LEPIDA_HOOK_FRAGMENT) {
    write_deferred_discard(stack, glsl);
  }
  for (int slot = 0; slot < stack->count; slot++) {
    if (stack->definitions[slot]->hooks[hook].glsl) {
      write_hook(stack, slot, hook, &starts, glsl);
    }
  }
  lepida_text_print(glsl, "#undef discard\n");
  write_loader(stack, has_extra_texel, starts.characters ? starts.characters : "", glsl);
  lepida_text_free(&starts);
  lepida_text_print(glsl, "void %s_all(inout %s subject) {\n", hooks[hook].function,
                    hooks[hook].parameter);
  for (int slot = 0; slot < stack->count; slot++) {
    if (stack->definitions[slot]->hooks[hook].glsl) {
      lepida_text_print(glsl, "  run_effect_%d(subject);\n", slot);
    }
  }
  lepida_text_print(glsl, "}\n");
}

// Mesa begins a message on line 12 with "0:12(7): ", NVIDIA with "0(12) : ", and most drivers of
// OpenGL ES with "ERROR: 0:12: ". Returns the rest.
static const char *read_location(const char *text, long *line) {
  text += strncmp(text, "ERROR: ", strlen("ERROR: ")) == 0 ? strlen("ERROR: ") : 0;
  const char *mark = text + strspn(text, "0123456789");
  if (mark == text || (*mark != ':' && *mark != '(')) {
    return text;
  }
  char *end;
  *line = strtol(mark + 1, &end, 10);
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

// Returns the effect whose hook contains the line, and makes the line relative to that hook.
// Returns NULL if the line is Lepida's own.
static const LepidaDefinition *find_hook(const LepidaEffectStack *stack, long *line,
                                         LepidaHook *hook) {
  for (int i = stack->count * LEPIDA_HOOK_COUNT; i-- > 0;) {
    const LepidaDefinition *definition = stack->definitions[i / LEPIDA_HOOK_COUNT];
    *hook = (LepidaHook)(i % LEPIDA_HOOK_COUNT);
    const long first = first_line_of(stack, i / LEPIDA_HOOK_COUNT, *hook);
    if (*line >= first && definition->hooks[*hook].glsl) {
      *line -= first - 1;
      return definition;
    }
  }
  return NULL;
}

static void append_location(LepidaText *message, const LepidaDefinition *definition,
                            LepidaHook hook, long line) {
  const LepidaSource *source = &definition->hooks[hook];
  const long last = lepida_source_line_count(source->glsl);
  line = LEPIDA_CLAMP(line, 1, last);
  lepida_text_print(message, "effect '%s', ", definition->name);
  if (source->path) {
    lepida_text_print(message, "%s:%ld: ", source->path, source->first_line + line - 1);
  } else {
    lepida_text_print(message, "%s line %ld: ", hooks[hook].name, line);
  }
}

void lepida_effect_glsl_error(const LepidaEffectStack *stack, const char *log, LepidaError *error) {
  LepidaText message = {0};
  lepida_text_print(&message, "bad GLSL");
  for (int shown = 0; *log && shown < 4; log += strcspn(log, "\n"), log += strspn(log, "\n")) {
    long line = 0;
    log = read_location(log, &line);
    // Warnings would crowd out the error.
    if (strncmp(log, "warning", strlen("warning")) == 0 ||
        strncmp(log, "WARNING", strlen("WARNING")) == 0) {
      continue;
    }
    LepidaHook hook;
    const LepidaDefinition *definition = find_hook(stack, &line, &hook);
    for (int slot = 0; shown == 0 && !definition && slot < stack->count; slot++) {
      lepida_text_print(&message, "%s'%s'", slot ? ", " : " in a material with the effects ",
                        stack->definitions[slot]->name);
    }
    lepida_text_print(&message, shown++ ? "\n  " : ": ");
    if (definition) {
      append_location(&message, definition, hook, line);
    }
    append_without_prefixes(&message, log, strcspn(log, "\n"));
  }
  if (lepida_text_check(&message, error)) {
    lepida_error_set(error, "%s", message.characters);
  }
  lepida_text_free(&message);
}
