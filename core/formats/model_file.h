// Loads a model file of any supported format. The table of formats is in model_file.c.
#pragma once

#include "assets/model.h"
#include "formats/file_source.h"
#include "properties/record.h"

// The options of `lepida_model_load`.
extern const LepidaSchema lepida_model_load_schema;

// Picks the format by the path's extension, in either case. An error message names the file.
// `options` is a record of the schema, or NULL.
LepidaModel *lepida_model_load(const LepidaFileSource *source, const char *path, bool geometry_only,
                               const LepidaRecord *options, LepidaError *error);
