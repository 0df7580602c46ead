// Errors. A core function that fails returns false or NULL and sets one; only the bindings raise.
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#ifdef __MINGW32__ // where `printf` would mean Microsoft's formats, and not the C99 ones in use
#define LEPIDA_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define LEPIDA_PRINTF(string, first) __attribute__((format(printf, string, first)))
#endif

// Callers tell errors apart by this code, never by the message.
typedef enum LepidaErrorCode {
  LEPIDA_ERROR_FAILED,        // bad input, or any other failure that is only reported
  LEPIDA_ERROR_OUT_OF_MEMORY, // not the input's fault, so never reduced to a warning
  LEPIDA_ERROR_INTERRUPTED,   // see interrupt.h
  LEPIDA_ERROR_NOT_FOUND,     // a program or a device does not exist
} LepidaErrorCode;

typedef struct LepidaError {
  LepidaErrorCode code;
  char message[2048];
} LepidaError;

// Sets the code and the message, which is truncated to fit.
void lepida_error_set_coded(LepidaError *error, LepidaErrorCode code, const char *format, ...)
    LEPIDA_PRINTF(3, 4);
#define lepida_error_set(error, ...) lepida_error_set_coded(error, LEPIDA_ERROR_FAILED, __VA_ARGS__)
#define lepida_error_set_errno(error) lepida_error_set(error, "%s", strerror(errno))

// Prepends context to the message, such as a file name or an option name. The code is kept.
void lepida_error_prefix(LepidaError *error, const char *format, ...) LEPIDA_PRINTF(2, 3);

// The same functions as expressions that evaluate to false: `return lepida_fail(error, ...)`.
#define lepida_fail(...) (lepida_error_set(__VA_ARGS__), false)
#define lepida_fail_coded(...) (lepida_error_set_coded(__VA_ARGS__), false)
#define lepida_fail_errno(error) (lepida_error_set_errno(error), false)
#define lepida_fail_prefixed(...) (lepida_error_prefix(__VA_ARGS__), false)
