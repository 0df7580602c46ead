// Child processes, whose standard input is written by the parent and whose stderr is collected.
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef struct LepidaProcess LepidaProcess;

typedef struct LepidaProcessExit {
  int status;         // the exit status, or 0 if it was killed
  const char *signal; // describes what killed it, or is NULL
  bool timed_out;     // it was killed by the time limit of `lepida_process_isolate`
  char errors[400];   // the start of what it wrote to stderr
} LepidaProcessExit;

// Starts the program `arguments[0]`, searching the PATH if that is a bare name. No shell is used.
// - `arguments` ends with NULL.
// - Without `capture_output` it shares this process's standard output.
// - A missing program fails with LEPIDA_ERROR_NOT_FOUND.
LepidaProcess *lepida_process_start(const char *const *arguments, bool capture_output,
                                    LepidaError *error);

// Both block until all `size` bytes are transferred, and return false if the child ends first.
bool lepida_process_write(LepidaProcess *process, const void *bytes, size_t size);
bool lepida_process_read(LepidaProcess *process, void *bytes, size_t size);

// Closes the connection to the child, waits for it to end, and frees `process`.
LepidaProcessExit lepida_process_wait(LepidaProcess *process);

// Kills the child, and frees `process`, which may be NULL.
void lepida_process_kill(LepidaProcess *process);

// Appends the path of a program that is installed beside the binary that contains this code, or
// in a folder called lepida there.
void lepida_helper_path(LepidaText *path, const char *name);

// For a helper program to call on itself: limits its run time and its further memory, and turns off
// core dumps. Returns its standard output, or NULL; what a library prints then goes to stderr.
FILE *lepida_process_isolate(unsigned seconds, uint64_t bytes);
