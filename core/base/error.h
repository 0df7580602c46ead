// Core reports failure by returning false or NULL and leaving a message; only the bindings raise.
#pragma once

#include <stdbool.h>

#define LEPIDA_PRINTF(string, first) __attribute__((format(printf, string, first)))

typedef struct LepidaError {
  char message[2048];
} LepidaError;

// Writes the message, cut to fit.
void lepida_error_set(LepidaError *error, const char *format, ...) LEPIDA_PRINTF(2, 3);

// Puts what the caller knows, such as a file or an option, in front of the message.
void lepida_error_prefix(LepidaError *error, const char *format, ...) LEPIDA_PRINTF(2, 3);

// Whether the cause is no fault of the input, which so must not be passed over with a warning.
#define LEPIDA_OUT_OF_MEMORY "out of memory"
bool lepida_error_is_out_of_memory(const LepidaError *error);

// Setting and prefixing as expressions that are false: `return lepida_fail(error, ...)`.
#define lepida_fail(...) (lepida_error_set(__VA_ARGS__), false)
#define lepida_fail_within(...) (lepida_error_prefix(__VA_ARGS__), false)
