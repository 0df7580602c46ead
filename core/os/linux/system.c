#include "os/posix/system.h"

#include <dlfcn.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

int lepida_system_core_count(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

uint64_t lepida_system_mapped_bytes(void) {
  FILE *sizes = fopen("/proc/self/statm", "r");
  if (!sizes) {
    return 0;
  }
  char text[32];
  const uint64_t pages = fgets(text, sizeof text, sizes) ? strtoull(text, NULL, 10) : 0;
  fclose(sizes);
  return pages * (uint64_t)getpagesize();
}

char **lepida_system_environment(void) {
  return environ;
}

// As with ordinary linking, a copy that the host exports comes first. The library's calls to
// itself go to that copy too, so using ours would mix the state of the two.
void *lepida_system_host_function(const char *name) {
  return dlsym(RTLD_DEFAULT, name);
}

bool lepida_system_socket_pair(int ends[2]) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

int lepida_system_unnamed_file(void) {
  return memfd_create("lepida", MFD_CLOEXEC);
}

ssize_t lepida_system_send(int socket, const void *bytes, size_t size) {
  return send(socket, bytes, size, MSG_NOSIGNAL);
}

bool lepida_system_wait_readable(int descriptor, double seconds) {
  return poll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, (int)(seconds * 1000)) > 0;
}
