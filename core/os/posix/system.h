// What POSIX leaves to each system. core/os/linux and core/os/macos implement it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// Returns the number of cores that this process may run on.
int lepida_system_core_count(void);

// Returns the size of this process's address space, or 0 if that is not known.
uint64_t lepida_system_mapped_bytes(void);

char **lepida_system_environment(void);

// Returns the host's own copy of a library's function, if it should be used; or else NULL.
void *lepida_system_host_function(const char *name);

// These make descriptors that are closed on exec, and set errno if they fail.
bool lepida_system_socket_pair(int ends[2]);
int lepida_system_unnamed_file(void);

// Writes to the first socket of a pair. If the other is closed, it fails without a SIGPIPE.
ssize_t lepida_system_send(int socket, const void *bytes, size_t size);

// Returns whether the descriptor can be read, or is at its end, within the time.
bool lepida_system_wait_readable(int descriptor, double seconds);
