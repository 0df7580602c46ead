// Contexts, and making and releasing things by the name of their type.
#include "animation/birth_function.h"
#include "assets/asset_api.h"
#include "c_api/convert.h"
#include "c_api/curves.h"
#include "c_api/effects.h"
#include "platform/display.h"
#include "scene/api/record_api.h"
#include "scene/presets/butterflies.h"

static void *new_renderer(LepidaCall *call, const LepOption *options) {
  LepidaRecord *record = lepida_convert_record(call, &lepida_display_schema, options);
  if (!record) {
    return NULL;
  }
  const bool ok = lepida_record_flag(record, LEPIDA_DISPLAY_WINDOW)
                      ? lepida_call_fail(call, LEP_ERROR_VALUE,
                                         "only Lua can open a window; draw in your own, with "
                                         "context set to \"host\"")
                      : lepida_display_open((LepidaDisplay *)record, &call->error);
  ok ? (void)0 : lepida_error_prefix(&call->error, "renderer: ");
  return lepida_call_check(call, ok, LEP_ERROR_FAILED) ? record : NULL;
}

// Passes on a constructor's result. If that is NULL, the message gets the type's name.
static void *named(LepidaCall *call, const char *type, void *resource) {
  if (!resource) {
    lepida_error_prefix(&call->error, "%s: ", type);
  }
  return resource;
}

static void *new_butterflies(LepidaCall *call, const LepOption *options) {
  LepidaEngine *engine = &call->context->engine;
  const LepidaSchema *schema = lepida_butterflies_schema(engine, &call->error);
  const LepidaRecord *record = schema ? lepida_convert_record(call, schema, options) : NULL;
  return record
             ? named(call, LEPIDA_BUTTERFLIES,
                     lepida_call_keep(call, lepida_butterflies_new(engine, record, &call->error)))
             : NULL;
}

enum { RENDERER, BUTTERFLIES, CURVE, GRADIENT, RANGE, CHOICE, DEFINITION };

// The types that are more than a record of their options.
static const char *const special_types[] = {[RENDERER] = "renderer",
                                            [BUTTERFLIES] = LEPIDA_BUTTERFLIES,
                                            [CURVE] = "curve",
                                            [GRADIENT] = "gradient",
                                            [RANGE] = "range",
                                            [CHOICE] = "choice",
                                            [DEFINITION] = "effect.define",
                                            NULL};

static void *new_record(LepidaCall *call, const char *type, const LepOption *options) {
  const LepidaSchema *schema =
      lepida_engine_find_schema(&call->context->engine, type, special_types, &call->error);
  if (!lepida_call_check(call, schema, LEP_ERROR_NAME)) {
    return NULL;
  }
  LepidaRecord *record = lepida_convert_record(call, schema, options);
  if (!record || !lepida_type_is(&schema->type, "options")) {
    return record;
  }
  return named(call, type, lepida_call_keep(call, lepida_asset_generate(record, &call->error)));
}

static void *new_resource(LepidaCall *call, const char *type, const LepOption *options) {
  int special = 0;
  while (special_types[special] && strcmp(special_types[special], type) != 0) {
    special++;
  }
  switch (special) {
  case RENDERER:
    return new_renderer(call, options);
  case BUTTERFLIES:
    return new_butterflies(call, options);
  case CURVE:
    return named(call, type, lepida_construct_curve(call, &lepida_curve_type, options));
  case GRADIENT:
    return named(call, type, lepida_construct_curve(call, &lepida_gradient_type, options));
  case RANGE:
    return named(call, type, lepida_construct_random(call, &lepida_range_type, options));
  case CHOICE:
    return named(call, type, lepida_construct_random(call, &lepida_choice_type, options));
  case DEFINITION:
    return named(call, type, lepida_construct_definition(call, options));
  default:
    return new_record(call, type, options);
  }
}

static void *construct(LepidaCall *call, const char *type, const LepOption *options) {
  if (!lepida_call_require(call, type, "the type") || !type) {
    return NULL;
  }
  LepidaResource *resource = new_resource(call, type, options);
  if (lepida_call_check(call, resource, LEP_ERROR_VALUE) &&
      lepida_type_is(resource->type, "node")) {
    const LepidaRecord *node = (LepidaRecord *)resource;
    lepida_call_warn_unread(call, node, lepida_custom_to_check(node, LEPIDA_OBJECT_CUSTOM));
  }
  return resource;
}

const char *lep_version(void) {
  return LEPIDA_VERSION;
}

LepContext *lep_open(void) {
  LepidaError error;
  LepContext *context = lepida_allocate(1, sizeof *context, &error);
  if (!context || !lepida_engine_configure(&context->engine, NULL, &error)) {
    lepida_free(context);
    return NULL;
  }
  context->construct = construct;
  return context;
}

LepResult lep_close(LepContext *context) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  if (call.ok && context->engine.callback_scene) {
    lepida_call_fail(&call, LEP_ERROR_IN_CALLBACK, "a callback cannot close its context");
  }
  if (!call.ok) {
    return lepida_call_end(&call, false);
  }
  for (size_t i = 0; i < context->held_count; i++) {
    lepida_release(context->held[i].resource);
  }
  lepida_free(context->held);
  lepida_hash_map_free(&context->held_indices);
  lepida_hash_map_free(&context->warnings);
  lepida_release(context->given_string.resource);
  lepida_free(context->events);
  lepida_free(context->saved);
  lepida_engine_free(&context->engine);
  lepida_free(context);
  return LEP_OK;
}

const char *lep_message(const LepContext *context) {
  return context ? context->failure.message : "the context is NULL";
}

LepResult lep_on_message(LepContext *context, LepMessageHandler *handler, void *data) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  if (call.ok) {
    context->handler = handler;
    context->handler_data = data;
  }
  return lepida_call_end(&call, true);
}

LepResult lep_configure(LepContext *context, const LepOption *options) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  const LepidaRecord *record = lepida_convert_record(&call, &lepida_configure_schema, options);
  return lepida_call_end(
      &call, record && lepida_call_outside_callback(
                           &call, lepida_engine_configure(&context->engine, record, &call.error)));
}

LepResult lep_new(LepContext *context, const char *type, const LepOption *options,
                  LepHandle *result) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, result);
  const void *resource = construct(&call, type, options);
  return lepida_call_end(&call, lepida_call_give(&call, resource, result));
}

LepResult lep_release(LepContext *context, LepHandle handle) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  const LepidaResource *resource = handle.id ? lepida_call_resource(&call, handle, NULL) : NULL;
  if (resource && context->engine.callback_scene) {
    call.ok = lepida_pool_add(&context->released, lepida_retain(resource), &call.error) != NULL;
  }
  if (resource && call.ok) {
    lepida_context_drop(context, handle);
  }
  return lepida_call_end(&call, true);
}

typedef struct BirthFunction {
  LepidaBirthFunction base;
  LepidaEngine *engine;
  LepBirthFunction *function;
  void *data;
} BirthFunction;

static bool call_at_birth(const LepidaBirthFunction *function, uint64_t id, LepidaKey key,
                          LepidaValue *result, LepidaError *error) {
  const BirthFunction *self = (const BirthFunction *)function;
  double random[4];
  for (size_t i = 0; i < LEPIDA_COUNT(random); i++) {
    random[i] = lepida_random(key, i);
  }
  self->engine->in_birth_function = true;
  const LepValue value = self->function(self->data, id, random);
  self->engine->in_birth_function = false;
  char text[64];
  return lepida_convert_constant(&value, result) ||
         lepida_fail(error, "it returned %s, not a number, a vector or a colour",
                     lepida_convert_describe(&value, text));
}

LepResult lep_birth_function_new(LepContext *context, LepBirthFunction *function, void *data,
                                 LepHandle *result) {
  static const LepidaType type = {.name = "function", .family = LEPIDA_FUNCTION_FAMILY};
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  lepida_call_output(&call, result);
  BirthFunction *self =
      lepida_call_require(&call, function, "the function")
          ? lepida_call_keep(&call, lepida_resource_new(&type, sizeof *self, &call.error))
          : NULL;
  if (self) {
    *self = (BirthFunction){{self->base.resource, call_at_birth}, &context->engine, function, data};
  }
  return lepida_call_end(&call, lepida_call_give(&call, self, result));
}
