// What CreateProcess takes in place of a list of arguments: a program's file, and one line of text.
#pragma once

#include "os/win32/system.h"

// Returns the path of an .exe. Free it with `lepida_free`. A missing one is LEPIDA_ERROR_NOT_FOUND.
// - A bare name is sought beside the binary that contains this code, and then on the PATH.
// - The current folder is not searched, because it may have come with a scene from anyone.
// - A .bat or .cmd file is never found, because a shell would interpret its arguments.
wchar_t *lepida_program_find(const char *name, LepidaError *error);

// Returns the line that a C program splits into these arguments. Free it with `lepida_free`.
wchar_t *lepida_command_line(const char *const *arguments, LepidaError *error);
