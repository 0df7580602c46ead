// Finds the files that a model refers to, even if it was made on Windows or in another folder.
#pragma once

#include "assets/model.h"

// Resolves `name` relative to the file `referrer`, adds it to the model's files, and returns it.
// - Backslashes count as slashes, and in the file system, case need not match.
// - If the file is not at that path, it is looked for in the referrer's own folder.
// - If it is in neither, the path that `name` specifies is returned.
const char *lepida_model_find_file(LepidaModel *model, const char *referrer, const char *name,
                                   LepidaError *error);
