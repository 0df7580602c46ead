#include "os/posix/system.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mach/mach.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

// The default of 8 KiB would pass a frame of video to ffmpeg in a thousand pieces.
enum { SOCKET_BUFFER_BYTES = 256 << 10 };

int lepida_system_core_count(void) {
  const long count = sysconf(_SC_NPROCESSORS_ONLN);
  return count > 0 ? (int)count : 1;
}

uint64_t lepida_system_mapped_bytes(void) {
  mach_task_basic_info_data_t info;
  mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
  return task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&info, &count) ==
                 KERN_SUCCESS
             ? info.virtual_size
             : 0;
}

// A shared library cannot refer to `environ`.
char **lepida_system_environment(void) {
  return *_NSGetEnviron();
}

// A second GLFW would define its Objective-C classes again, so the host's is used. But `lua` brings
// in the system's own libedit, which is too old: it reads bytes where Lepida gives wide characters.
void *lepida_system_host_function(const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  Dl_info info;
  const bool is_hosts = function && dladdr(function, &info) &&
                        strncmp(info.dli_fname, "/usr/lib/", strlen("/usr/lib/")) != 0;
  return is_hosts ? function : NULL;
}

bool lepida_system_socket_pair(int ends[2]) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
    return false;
  }
  for (int i = 0; i < 2; i++) {
    fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    setsockopt(ends[i], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    setsockopt(ends[i], SOL_SOCKET, SO_RCVBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
  }
  setsockopt(ends[0], SOL_SOCKET, SO_NOSIGPIPE, &(int){1}, sizeof(int));
  return true;
}

int lepida_system_unnamed_file(void) {
  FILE *file = tmpfile();
  if (!file) {
    return -1;
  }
  const int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  const int cause = errno;
  fclose(file);
  errno = cause;
  return descriptor;
}

// A size over INT_MAX is an error here.
ssize_t lepida_system_send(int socket, const void *bytes, size_t size) {
  return send(socket, bytes, size < INT_MAX ? size : INT_MAX, 0);
}

// poll does not support devices here, and a terminal is one.
bool lepida_system_wait_readable(int descriptor, double seconds) {
  fd_set readable;
  FD_ZERO(&readable);
  FD_SET(descriptor, &readable);
  const time_t whole = (time_t)seconds;
  struct timeval timeout = {whole, (suseconds_t)((seconds - (double)whole) * 1e6)};
  return select(descriptor + 1, &readable, NULL, NULL, &timeout) > 0;
}
