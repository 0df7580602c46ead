#include "os/thread.h"

#include "os/win32/system.h"

#include <assert.h>
#include <process.h>

static_assert(sizeof(HANDLE) == sizeof(uint64_t), "LepidaThread has the wrong size");

enum { STACK_SIZE = 8 << 20 }; // as on Linux; the default is the host's, usually 1 MB

static unsigned __stdcall run_thread(void *argument) {
  LepidaThread *thread = argument;
  thread->run(thread);
  return 0;
}

bool lepida_thread_start(LepidaThread *thread) {
  thread->opaque =
      _beginthreadex(NULL, STACK_SIZE, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return thread->opaque != 0;
}

void lepida_thread_join(LepidaThread *thread) {
  HANDLE handle;
  memcpy(&handle, &thread->opaque, sizeof handle);
  WaitForSingleObject(handle, INFINITE);
  CloseHandle(handle);
}

void lepida_mutex_init(LepidaMutex *mutex) {
  InitializeSRWLock((SRWLOCK *)mutex);
}

// Neither a lock nor a condition variable owns anything.
void lepida_mutex_destroy(LepidaMutex *mutex) {
  (void)mutex;
}

void lepida_mutex_lock(LepidaMutex *mutex) {
  AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void lepida_mutex_unlock(LepidaMutex *mutex) {
  ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

LepidaMutex *lepida_setup_mutex(void) {
  static LepidaMutex mutex; // SRWLOCK_INIT is zero
  return &mutex;
}

void lepida_condition_init(LepidaCondition *condition) {
  InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void lepida_condition_destroy(LepidaCondition *condition) {
  (void)condition;
}

void lepida_condition_wait(LepidaCondition *condition, LepidaMutex *mutex) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void lepida_condition_broadcast(LepidaCondition *condition) {
  WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

// The mask is 0 for a process that spans groups of 64 cores.
int lepida_core_count(void) {
  DWORD_PTR allowed;
  DWORD_PTR present;
  if (!GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present)) {
    return 1;
  }
  const int count =
      allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
  return count < LEPIDA_MAX_THREADS ? count : LEPIDA_MAX_THREADS;
}
