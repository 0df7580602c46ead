// A record's origin is a hash of its type and of the options that it was constructed with. It is
// the same in every run of a script, so a restore finds by it the record that a saved one stands
// for.
#pragma once

#include "properties/record_data.h"

// Computes it on first use, which must not be later than the record's first edit. It is never 0.
LepidaKey lepida_record_origin(const LepidaRecord *record);
