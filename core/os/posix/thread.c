#include "os/thread.h"

#include "os/posix/system.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>

static_assert(sizeof(pthread_t) <= sizeof(uint64_t), "LepidaThread is too small");
static_assert(sizeof(pthread_mutex_t) <= sizeof(LepidaMutex), "LepidaMutex is too small");
static_assert(sizeof(pthread_cond_t) <= sizeof(LepidaCondition), "LepidaCondition is too small");

// As on Linux with glibc. Other systems give a thread as little as 128 KiB.
enum { STACK_BYTES = 8 << 20 };

static void *run_thread(void *argument) {
  LepidaThread *thread = argument;
  thread->run(thread);
  return NULL;
}

bool lepida_thread_start(LepidaThread *thread) {
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) {
    return false;
  }
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  // A new thread inherits the signal mask of the thread that creates it.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const bool ok =
      pthread_create((pthread_t *)&thread->opaque, &attributes, run_thread, thread) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, NULL);
  pthread_attr_destroy(&attributes);
  return ok;
}

void lepida_thread_join(LepidaThread *thread) {
  pthread_join(*(pthread_t *)&thread->opaque, NULL);
}

void lepida_mutex_init(LepidaMutex *mutex) {
  pthread_mutex_init((pthread_mutex_t *)mutex, NULL);
}

void lepida_mutex_destroy(LepidaMutex *mutex) {
  pthread_mutex_destroy((pthread_mutex_t *)mutex);
}

void lepida_mutex_lock(LepidaMutex *mutex) {
  pthread_mutex_lock((pthread_mutex_t *)mutex);
}

void lepida_mutex_unlock(LepidaMutex *mutex) {
  pthread_mutex_unlock((pthread_mutex_t *)mutex);
}

LepidaMutex *lepida_setup_mutex(void) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  return (LepidaMutex *)&mutex;
}

void lepida_condition_init(LepidaCondition *condition) {
  pthread_cond_init((pthread_cond_t *)condition, NULL);
}

void lepida_condition_destroy(LepidaCondition *condition) {
  pthread_cond_destroy((pthread_cond_t *)condition);
}

void lepida_condition_wait(LepidaCondition *condition, LepidaMutex *mutex) {
  pthread_cond_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex);
}

void lepida_condition_broadcast(LepidaCondition *condition) {
  pthread_cond_broadcast((pthread_cond_t *)condition);
}

int lepida_core_count(void) {
  const int count = lepida_system_core_count();
  return count < LEPIDA_MAX_THREADS ? count : LEPIDA_MAX_THREADS;
}
