// The context, its handles, and the state of one call of the C API. The checks here do nothing once
// the call has failed, so a function makes all of them and then tests `ok` once.
#pragma once

#include "base/hash_map.h"
#include "base/pool.h"
#include "include/lepida.h"
#include "scene/engine.h"

typedef struct LepidaCall LepidaCall;

// What the host holds. Its handle's id is its serial.
typedef struct LepidaHeld {
  LepidaResource *resource; // retained once
  uint64_t count;           // of the releases that the host owes
  uint64_t scene;           // of a cue: the id of its scene
  bool is_cancelled;        // of a cue
} LepidaHeld;

// Returns a resource of a named type, which the call's pool holds.
typedef void *LepidaConstructor(LepidaCall *call, const char *type, const LepOption *options);

struct LepContext {
  LepidaEngine engine;          // first, so that a callback's engine leads back to the context
  LepidaConstructor *construct; // for values that are made in place
  LepidaHeld *held;
  size_t held_count;
  LepidaHashMap held_indices; // by id
  LepidaPool released;        // inside a callback: the call that runs that may still be using them

  LepidaError failure; // the last
  LepMessageHandler *handler;
  void *handler_data;
  bool in_handler;
  LepidaHashMap warnings; // the hashes of those that the handler has had
  size_t warning_count;

  LepidaValue given_string; // owned; the last that a LepValue pointed to
  LepEvent *events;         // scratch space, or NULL while a handler has it
  uint8_t *saved;           // the last saved state
};

struct LepidaCall {
  LepContext *context;
  const char *function;
  bool ok;
  LepResult code; // LEP_OK until a failure is classified
  int depth;      // of the nested value that is being read
  LepidaPool pool;
  LepidaError error;
};

void lepida_call_begin(LepidaCall *call, LepContext *context, const char *function);

// Frees the pool, and reports the error unless both `ok` and the call's `ok` are true.
LepResult lepida_call_end(LepidaCall *call, bool ok);

// Unless `ok`, fails the call, whose error has its message. The first code that is given stays.
static inline bool lepida_call_check(LepidaCall *call, bool ok, LepResult code) {
  if (!ok) {
    call->ok = false;
    call->code = call->code == LEP_OK ? code : call->code;
  }
  return ok;
}

// The same with a message. It evaluates to false.
#define lepida_call_fail(call, code, ...)                                                          \
  lepida_call_check(call, lepida_fail(&(call)->error, __VA_ARGS__), code)

// Checks the result of a function that core does not allow inside a callback.
static inline bool lepida_call_outside_callback(LepidaCall *call, bool ok) {
  const bool is_inside = call->context->engine.callback_scene != NULL;
  return lepida_call_check(call, ok, is_inside ? LEP_ERROR_IN_CALLBACK : LEP_ERROR_FAILED);
}

// Fails if an argument is NULL.
bool lepida_call_require(LepidaCall *call, bool is_given, const char *name);

// Validates an argument against a property.
bool lepida_call_constant(LepidaCall *call, LepidaValue value, const LepidaProperty *property,
                          const char *name);
vec3s lepida_call_vec3(LepidaCall *call, const float *vector, const char *name);

// Sets `*count`. Returns whether to fill the array, and fails if that is too small.
bool lepida_call_array(LepidaCall *call, const void *array, size_t capacity, size_t needed,
                       size_t *count);

// Puts a constructor's result in the call's pool, and fails if it is NULL.
void *lepida_call_keep(LepidaCall *call, void *resource);

// Returns NULL if the host does not hold it. The pointer is valid until it holds something else.
LepidaHeld *lepida_context_held(const LepContext *context, LepHandle handle);

// Returns the resource, which must be of this name or family unless that is NULL.
void *lepida_call_resource(LepidaCall *call, LepHandle handle, const char *family);

// Zeroes a handle that the call is to give, and fails if there is none.
void lepida_call_output(LepidaCall *call, LepHandle *handle);

// Gives the host a handle. It does nothing, and returns false, if the call has failed.
bool lepida_call_give(LepidaCall *call, const void *resource, LepHandle *handle);

// Takes back a handle that the host holds.
void lepida_context_drop(LepContext *context, LepHandle handle);

void lepida_call_warn(LepidaCall *call, const char *message);

// Warns of the names in `custom`, which may be NULL, that no effect of the node reads.
void lepida_call_warn_unread(LepidaCall *call, const LepidaRecord *node, const LepidaList *custom);
