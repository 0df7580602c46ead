#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lepida_error_set(LepidaError *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

bool lepida_error_is_out_of_memory(const LepidaError *error) {
  return strstr(error->message, LEPIDA_OUT_OF_MEMORY ": ") != NULL;
}

void lepida_error_prefix(LepidaError *error, const char *format, ...) {
  const LepidaError cause = *error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  const size_t used = strlen(error->message);
  snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}
