#include "c_api/call.h"

#include "properties/value_api.h"
#include "scene/api/record_api.h"
#include "scene/timeline/callbacks.h"

void lepida_call_begin(LepidaCall *call, LepContext *context, const char *function) {
  call->context = context;
  call->function = function;
  call->ok = true;
  call->code = LEP_OK;
  call->depth = 0;
  call->pool = (LepidaPool){0};
  call->error.code = LEPIDA_ERROR_FAILED;
  call->error.message[0] = '\0';
  if (!context) {
    lepida_call_check(call, false, LEP_ERROR_ARGUMENT);
  } else {
    const bool ok =
        !context->in_handler && lepida_engine_check_reentry(&context->engine, &call->error);
    lepida_call_check(call, ok, LEP_ERROR_IN_CALLBACK);
  }
}

static void report(LepContext *context, LepResult code, const char *message) {
  if (context->handler) {
    context->in_handler = true;
    context->handler(context->handler_data, code, message);
    context->in_handler = false;
  }
}

LepResult lepida_call_end(LepidaCall *call, bool ok) {
  lepida_pool_free(&call->pool);
  LepContext *context = call->context;
  if (context && !context->engine.callback_scene && call->code != LEP_ERROR_IN_CALLBACK) {
    lepida_pool_free(&context->released);
  }
  if (lepida_call_check(call, ok && call->ok, LEP_ERROR_FAILED)) {
    return LEP_OK;
  }
  const LepResult code =
      call->error.code == LEPIDA_ERROR_OUT_OF_MEMORY ? LEP_ERROR_OUT_OF_MEMORY : call->code;
  if (context && !context->in_handler) { // the handler is reading the last message
    lepida_error_set(&context->failure, "%s: %s", call->function, call->error.message);
    report(context, code, context->failure.message);
  }
  return code;
}

bool lepida_call_require(LepidaCall *call, bool is_given, const char *name) {
  return call->ok && (is_given || lepida_call_fail(call, LEP_ERROR_ARGUMENT, "%s is NULL", name));
}

bool lepida_call_constant(LepidaCall *call, LepidaValue value, const LepidaProperty *property,
                          const char *name) {
  return call->ok && lepida_call_check(call,
                                       lepida_property_check(property, &value, &call->error) ||
                                           lepida_fail_prefixed(&call->error, "%s", name),
                                       LEP_ERROR_VALUE);
}

vec3s lepida_call_vec3(LepidaCall *call, const float *vector, const char *name) {
  if (!lepida_call_require(call, vector, name) || !vector) {
    return glms_vec3_zero();
  }
  const LepidaValue value = LEPIDA_VEC3(vector[0], vector[1], vector[2]);
  lepida_call_constant(call, value, &lepida_point_property, name);
  return lepida_vec3(value.components);
}

bool lepida_call_array(LepidaCall *call, const void *array, size_t capacity, size_t needed,
                       size_t *count) {
  *count = needed;
  return array &&
         (needed <= capacity ||
          lepida_call_fail(call, LEP_ERROR_ARGUMENT, "the array holds %zu items, but there are %zu",
                           capacity, needed));
}

void *lepida_call_keep(LepidaCall *call, void *resource) {
  resource = lepida_pool_add(&call->pool, resource, &call->error);
  call->ok &= resource != NULL;
  return resource;
}

LepidaHeld *lepida_context_held(const LepContext *context, LepHandle handle) {
  const size_t index =
      handle.id ? lepida_hash_map_get(&context->held_indices, handle.id, SIZE_MAX) : SIZE_MAX;
  return index == SIZE_MAX ? NULL : &context->held[index];
}

void *lepida_call_resource(LepidaCall *call, LepHandle handle, const char *family) {
  if (!call->ok) {
    return NULL;
  }
  const LepidaHeld *held = lepida_context_held(call->context, handle);
  if (held && (!family || lepida_type_is(held->resource->type, family))) {
    return held->resource;
  }
  const LepidaValue value = lepida_value_of(held ? held->resource : NULL);
  const char *expected = !family ? "handle" : strcmp(family, "particles") == 0 ? "swarm" : family;
  char text[64];
  const char *actual = held        ? lepida_value_describe(&value, text)
                       : handle.id ? "one that was released, or is of another context"
                                   : "a zero handle";
  lepida_call_fail(call, LEP_ERROR_HANDLE, "expected %s %s, not %s",
                   family && strchr("aeiou", *family) ? "an" : "a", expected, actual);
  return NULL;
}

void lepida_call_output(LepidaCall *call, LepHandle *handle) {
  if (handle) {
    handle->id = 0;
  }
  lepida_call_require(call, handle, "the address for the handle");
}

bool lepida_call_give(LepidaCall *call, const void *resource, LepHandle *handle) {
  if (!call->ok || !resource) {
    return call->ok;
  }
  LepContext *context = call->context;
  const LepHandle given = {((const LepidaResource *)resource)->serial};
  LepidaHeld *held = lepida_context_held(context, given);
  if (!held) {
    call->ok =
        LEPIDA_RESERVE(context->held, context->held_count + 1, &call->error) &&
        lepida_hash_map_reserve(&context->held_indices, context->held_count + 1, &call->error);
    if (!call->ok) {
      return false;
    }
    lepida_hash_map_set(&context->held_indices, given.id, context->held_count);
    held = &context->held[context->held_count++];
    *held = (LepidaHeld){lepida_retain(resource)};
  }
  held->count++;
  *handle = given;
  return true;
}

void lepida_context_drop(LepContext *context, LepHandle handle) {
  LepidaHeld *held = lepida_context_held(context, handle);
  if (--held->count > 0) {
    return;
  }
  const LepidaResource *resource = held->resource;
  if (held->is_cancelled) {
    ((LepidaCallback *)held->resource)->host_function = NULL;
  }
  *held = context->held[--context->held_count];
  lepida_hash_map_set(&context->held_indices, held->resource->serial,
                      (size_t)(held - context->held));
  lepida_hash_map_remove(&context->held_indices, handle.id);
  lepida_release(resource);
}

void lepida_call_warn(LepidaCall *call, const char *message) {
  LepContext *context = call->context;
  const uint64_t hash = lepida_key_named(0, message) | 1;
  if (!context->handler || lepida_hash_map_get(&context->warnings, hash, 0)) {
    return;
  }
  LepidaError ignored; // without memory, the warning may come again
  if (lepida_hash_map_reserve(&context->warnings, context->warning_count + 1, &ignored)) {
    lepida_hash_map_set(&context->warnings, hash, ++context->warning_count);
  }
  report(context, LEP_WARNING, message);
}

void lepida_call_warn_unread(LepidaCall *call, const LepidaRecord *node, const LepidaList *custom) {
  for (size_t i = 0; call->ok && i < lepida_list_count(custom); i++) {
    LepidaError warning;
    if (!lepida_node_reads_custom(node, custom->items[i].name->characters, &warning)) {
      lepida_call_warn(call, warning.message);
    }
  }
}
