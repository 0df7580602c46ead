// There is one thread. More would need HTTP headers that many hosts cannot send.
#include "os/thread.h"

bool lepida_thread_start(LepidaThread *thread) {
  (void)thread;
  return false;
}

void lepida_thread_join(LepidaThread *thread) {
  (void)thread;
}

void lepida_mutex_init(LepidaMutex *mutex) {
  (void)mutex;
}

void lepida_mutex_destroy(LepidaMutex *mutex) {
  (void)mutex;
}

void lepida_mutex_lock(LepidaMutex *mutex) {
  (void)mutex;
}

void lepida_mutex_unlock(LepidaMutex *mutex) {
  (void)mutex;
}

LepidaMutex *lepida_setup_mutex(void) {
  static LepidaMutex mutex;
  return &mutex;
}

void lepida_condition_init(LepidaCondition *condition) {
  (void)condition;
}

void lepida_condition_destroy(LepidaCondition *condition) {
  (void)condition;
}

void lepida_condition_wait(LepidaCondition *condition, LepidaMutex *mutex) {
  (void)condition, (void)mutex;
}

void lepida_condition_broadcast(LepidaCondition *condition) {
  (void)condition;
}

int lepida_core_count(void) {
  return 1;
}
