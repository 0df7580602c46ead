// Base64 decoding, as in RFC 4648.
#pragma once

#include <stddef.h>

// Decodes `text` into `bytes`. Returns the decoded size, or -1 if it is invalid or does not fit.
// White space is skipped, and the padding is required.
int lepida_base64_decode(const char *text, void *bytes, size_t capacity);
