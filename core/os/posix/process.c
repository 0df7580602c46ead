#include "os/process.h"

#include "os/posix/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct LepidaProcess {
  pid_t id;
  int socket; // not a pipe, because writing to a closed pipe would kill the host with SIGPIPE
  int errors; // a file without a name
};

// Returns 0 or an errno value.
static int spawn(LepidaProcess *process, const char *const *arguments, bool capture_output) {
  int ends[2];
  if (!lepida_system_socket_pair(ends)) {
    return errno;
  }
  // If the host has closed a standard stream, the socket must not take its place and get its text.
  process->socket = fcntl(ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  process->errors = process->socket < 0 ? -1 : lepida_system_unnamed_file();
  int code = errno;
  if (process->errors >= 0) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    if (capture_output) {
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    }
    posix_spawn_file_actions_adddup2(&actions, process->errors, STDERR_FILENO);
    code = posix_spawnp(&process->id, *arguments, &actions, NULL, (char **)arguments,
                        lepida_system_environment());
    posix_spawn_file_actions_destroy(&actions);
  }
  close(ends[0]);
  close(ends[1]);
  if (code != 0) {
    close(process->socket);
    close(process->errors);
  }
  return code;
}

LepidaProcess *lepida_process_start(const char *const *arguments, bool capture_output,
                                    LepidaError *error) {
  LepidaProcess *process = lepida_allocate(1, sizeof *process, error);
  const int code = process ? spawn(process, arguments, capture_output) : 0;
  if (code != 0) {
    lepida_error_set_coded(error, code == ENOENT ? LEPIDA_ERROR_NOT_FOUND : LEPIDA_ERROR_FAILED,
                           "cannot start %s: %s", *arguments, strerror(code));
    lepida_free(process);
    return NULL;
  }
  return process;
}

bool lepida_process_write(LepidaProcess *process, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t n = lepida_system_send(process->socket, (const char *)bytes + done, size - done);
    if (n < 0 && errno != EINTR) {
      return false;
    }
    done += n > 0 ? (size_t)n : 0;
  }
  return true;
}

bool lepida_process_read(LepidaProcess *process, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t n =
        read(process->socket, (char *)bytes + done, size - done < INT_MAX ? size - done : INT_MAX);
    if (n == 0 || (n < 0 && errno != EINTR)) {
      return false;
    }
    done += n > 0 ? (size_t)n : 0;
  }
  return true;
}

LepidaProcessExit lepida_process_wait(LepidaProcess *process) {
  close(process->socket); // a child that is still writing dies of SIGPIPE
  int status = 0;
  while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
  }
  LepidaProcessExit result = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0};
  if (WIFSIGNALED(status)) {
    result.signal = strsignal(WTERMSIG(status));
    result.timed_out = WTERMSIG(status) == SIGALRM;
  }
  const ssize_t length = pread(process->errors, result.errors, sizeof result.errors - 1, 0);
  if (length > 0 && result.errors[length - 1] == '\n') {
    result.errors[length - 1] = '\0';
  }
  close(process->errors);
  lepida_free(process);
  return result;
}

void lepida_process_kill(LepidaProcess *process) {
  if (process) {
    kill(process->id, SIGKILL);
    lepida_process_wait(process);
  }
}

static char own_path[PATH_MAX];

// It runs at load time, because the loader's path may be relative and the host may change folder.
__attribute__((constructor)) static void find_own_path(void) {
  Dl_info info;
  if (!dladdr(own_path, &info) || !realpath(info.dli_fname, own_path)) {
    *own_path = '\0';
  }
}

void lepida_helper_path(LepidaText *path, const char *name) {
  const char *slash = strrchr(own_path, '/');
  const int length = slash ? (int)(slash - own_path) : 0;
  char nested[PATH_MAX];
  const int size = snprintf(nested, sizeof nested, "%.*s/lepida/%s", length, own_path, name);
  const bool is_nested = size < PATH_MAX && access(nested, X_OK) == 0;
  lepida_text_print(path, "%.*s/%s%s", length, own_path, is_nested ? "lepida/" : "", name);
}

// The limit is on top of what is mapped already, which is terabytes under a sanitizer. Some
// versions of macOS refuse it or ignore it, which leaves the limit on time.
static void limit_memory(uint64_t bytes) {
  const uint64_t mapped = lepida_system_mapped_bytes();
  struct rlimit limit;
  if (mapped > 0 && getrlimit(RLIMIT_AS, &limit) == 0) {
    limit.rlim_cur = mapped + bytes < limit.rlim_cur ? mapped + bytes : limit.rlim_cur;
    setrlimit(RLIMIT_AS, &limit);
  }
}

FILE *lepida_process_isolate(unsigned seconds, uint64_t bytes) {
  // Signals that the host ignores or blocks stay so across exec.
  for (int number = 1; number < NSIG; number++) {
    signal(number, SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  limit_memory(bytes);
  alarm(seconds);
  FILE *output = fdopen(dup(STDOUT_FILENO), "wb");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}
