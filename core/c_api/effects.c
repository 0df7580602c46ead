#include "c_api/effects.h"

#include "c_api/convert.h"
#include "effects/effect_api.h"

typedef bool EntryReader(LepidaCall *call, LepidaDefinition *definition, const LepOption *entry);

// A list of strings declares an enum.
static bool read_choices(const LepValue *list, const char *choices[LEPIDA_MAX_CHOICES + 1]) {
  bool ok = list->kind == LEP_KIND_LIST && list->items && list->count > 0 &&
            list->count <= LEPIDA_MAX_CHOICES;
  for (size_t i = 0; ok && i < list->count; i++) {
    choices[i] = list->items[i].string;
    ok = list->items[i].kind == LEP_KIND_STRING && choices[i];
  }
  return ok;
}

static bool read_uniform(LepidaCall *call, LepidaDefinition *definition, const LepOption *entry) {
  const char *choices[LEPIDA_MAX_CHOICES + 1] = {0};
  const LepValue *input = &entry->value;
  LepidaValue initial = {0};
  const bool is_resource = input->kind == LEP_KIND_HANDLE || input->kind == LEP_KIND_MAKE;
  if (is_resource && !lepida_convert(call, input, &lepida_custom_default_property, &initial)) {
    return lepida_fail_prefixed(&call->error, "uniforms.%s", entry->name);
  }
  lepida_convert_constant(input, &initial);
  const LepidaProperty row = read_choices(input, choices)
                                 ? (LepidaProperty){entry->name, LEPIDA_IS_ENUM(choices)}
                                 : lepida_uniform_from_default(entry->name, initial);
  char text[64];
  return lepida_definition_declare_uniform(definition, &row, lepida_convert_describe(input, text),
                                           &call->error);
}

static bool read_custom(LepidaCall *call, LepidaDefinition *definition, const LepOption *entry) {
  LepidaValue value;
  return lepida_convert(call, &entry->value, &lepida_custom_default_property, &value)
             ? lepida_definition_add_custom(definition, entry->name, value, &call->error)
             : lepida_fail_prefixed(&call->error, "custom.%s", entry->name);
}

// Reads a name, a number, or a list of them.
static bool read_terms(const LepValue *input, const LepidaDefinition *definition,
                       LepidaTerms *terms, LepidaError *error) {
  const bool is_list = input->kind == LEP_KIND_LIST;
  const LepValue *items = is_list ? input->items : input;
  for (size_t i = 0; items && i < (is_list ? input->count : 1); i++) {
    const char *name = items[i].kind == LEP_KIND_STRING ? items[i].string : NULL;
    if (!name && items[i].kind != LEP_KIND_NUMBER) {
      char text[64];
      return lepida_term_type_error(lepida_convert_describe(&items[i], text), error);
    }
    if (!lepida_definition_add_term(definition, terms, name, name ? 0 : items[i].numbers[0],
                                    error)) {
      return false;
    }
  }
  return lepida_terms_check(terms, error);
}

static bool read_clock(LepidaCall *call, LepidaDefinition *definition, const LepOption *entry) {
  LepidaTerms rate = {0};
  return read_terms(&entry->value, definition, &rate, &call->error)
             ? lepida_definition_add_clock(definition, entry->name, &rate, &call->error)
             : lepida_fail_prefixed(&call->error, "clocks.%s: ", entry->name);
}

static bool read_entries(LepidaCall *call, LepidaDefinition *definition, const LepOption *options,
                         const char *name, EntryReader *read_entry) {
  const LepValue *table = lepida_convert_find(options, name);
  if (table->kind != LEP_KIND_TABLE) {
    char text[64];
    return table->kind == LEP_KIND_NIL ||
           lepida_fail(&call->error, "%s must be a table of named values, not %s", name,
                       lepida_convert_describe(table, text));
  }
  const LepOption *entry = lepida_convert_options(call, table->options);
  for (; entry && entry->name; entry++) {
    if (!read_entry(call, definition, entry)) {
      return false;
    }
  }
  return entry != NULL;
}

// Returns NULL after a failure, and for nil unless the option is required.
static const char *read_text(LepidaCall *call, const LepOption *options, const char *name,
                             bool is_required) {
  static const LepidaProperty row = {.kind = LEPIDA_KIND_STRING};
  const LepValue *input = lepida_convert_find(options, name);
  LepidaValue value;
  const bool ok = (is_required || input->kind != LEP_KIND_NIL) &&
                  lepida_convert_checked(call, input, &row, name, &value);
  return ok ? input->string : NULL;
}

static bool read_hook(LepidaCall *call, LepidaDefinition *definition, const LepOption *options,
                      LepidaHook hook) {
  const LepidaSource source = {read_text(call, options, lepida_hook_options[hook][0], false)};
  const char *path = read_text(call, options, lepida_hook_options[hook][1], false);
  return call->ok && lepida_definition_declare_hook(definition, hook, source, path, &call->error);
}

LepidaDefinition *lepida_construct_definition(LepidaCall *call, const LepOption *options) {
  LepidaError *error = &call->error;
  options = lepida_convert_known_options(call, options, lepida_definition_options);
  const char *name = options ? read_text(call, options, "name", true) : NULL;
  LepidaDefinition *definition =
      name ? lepida_call_keep(call, lepida_definition_new(name, error)) : NULL;
  if (!definition) {
    return NULL;
  }
  const LepValue *crease = lepida_convert_find(options, "crease");
  LepidaValue value;
  if (crease->kind != LEP_KIND_NIL &&
      lepida_convert_checked(call, crease, &lepida_crease_property, "crease", &value)) {
    definition->has_crease = true;
    definition->crease = (float)value.components[0];
  }
  const LepValue *reach = lepida_convert_find(options, "reach");
  const bool ok =
      call->ok && read_entries(call, definition, options, "uniforms", read_uniform) &&
      read_entries(call, definition, options, "custom", read_custom) &&
      read_entries(call, definition, options, "clocks", read_clock) &&
      (reach->kind == LEP_KIND_NIL || read_terms(reach, definition, &definition->reach, error) ||
       lepida_fail_prefixed(error, "reach: ")) &&
      read_hook(call, definition, options, LEPIDA_HOOK_VERTEX) &&
      read_hook(call, definition, options, LEPIDA_HOOK_FRAGMENT) &&
      lepida_definition_finish(definition, error);
  return ok ? definition : NULL;
}

LepResult lep_effect_new(LepContext *context, LepHandle definition, const LepOption *options,
                         LepHandle *effect) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, effect);
  const LepidaDefinition *kind = lepida_call_resource(&call, definition, "effect definition");
  const LepidaRecord *record = kind ? lepida_convert_record(&call, &kind->schema, options) : NULL;
  return lepida_call_end(&call, lepida_call_give(&call, record, effect));
}
