// Converts between the host's LepValue and core's LepidaValue.
#pragma once

#include "c_api/call.h"

// Converts a boolean, a number, a vector, a colour or a colour's name. Otherwise returns false.
bool lepida_convert_constant(const LepValue *input, LepidaValue *value);

// Describes any value for a message, as in "a list", and returns `text`.
const char *lepida_convert_describe(const LepValue *input, char text[64]);

// Converts a value for a property, but does not validate it. What it makes goes into the call's
// pool. A message needs the option's name in front.
bool lepida_convert(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                    LepidaValue *value);

// Converts and validates a value that may not be nil. A message starts with `name`.
bool lepida_convert_checked(LepidaCall *call, const LepValue *input, const LepidaProperty *property,
                            const char *name, LepidaValue *value);

// Returns a checked record with these options, which the pool holds. A message starts with the
// type.
LepidaRecord *lepida_convert_record(LepidaCall *call, const LepidaSchema *schema,
                                    const LepOption *options);

// Returns the options in order of name, as Lua reads them, or NULL. A name such as "start.size"
// has become a table. The pool holds the array, which ends with a NULL name.
const LepOption *lepida_convert_options(LepidaCall *call, const LepOption *options);

// Returns them likewise, and fails unless each has one of the names, which end with NULL.
const LepOption *lepida_convert_known_options(LepidaCall *call, const LepOption *options,
                                              const char *const *names);

// Returns the value with this name, or nil.
const LepValue *lepida_convert_find(const LepOption *options, const char *name);

// Gives a value to the host, with a handle if it is a resource. `property` may be NULL.
bool lepida_convert_back(LepidaCall *call, LepidaValue value, const LepidaProperty *property,
                         LepValue *output);
