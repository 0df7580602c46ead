// The fields that can only be read, such as a scene's `time`.
#pragma once

#include "base/suggest.h"
#include "c_api/call.h"

// Returns the field's value, or nil after a failure. The call's pool holds what it makes.
typedef LepidaValue LepidaFieldReader(LepidaCall *call, void *resource);

// Returns NULL if the type has no such field.
LepidaFieldReader *lepida_field_find(const LepidaType *type, const char *name);

void lepida_fields_suggest(const LepidaType *type, LepidaSuggestion *suggestion);

// Returns a list of the values, or a map if there are names. The call's pool holds it.
LepidaValue lepida_field_list(LepidaCall *call, const char *const *names, const LepidaValue *values,
                              size_t count);
LepidaValue lepida_field_string(LepidaCall *call, const char *text);
