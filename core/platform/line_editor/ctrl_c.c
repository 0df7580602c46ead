#include "platform/line_editor/ctrl_c.h"

#include "base/interrupt.h"
#include "os/terminal.h"
#include "platform/line_editor.h"

#include <stdatomic.h>

enum { CANCEL_TIMEOUT_SECONDS = 1, WATCHDOG_SECONDS = 1 };

static void (*stop_script)(void);
static atomic_bool is_reading, is_canceled, is_interrupted, needs_redraw;
static atomic_bool is_catching, is_watchdog_on, is_watchdog_due;

// There is only one alarm. The timeout of a Ctrl-C at the prompt takes it over from the watchdog.
static bool is_canceling(void) {
  return is_reading && is_canceled;
}

static void reset_alarm(void) {
  lepida_alarm_set(is_watchdog_on ? WATCHDOG_SECONDS : 0);
}

static void on_signal(LepidaSignal signal) {
  if (signal == LEPIDA_SIGNAL_REDRAW) {
    needs_redraw = true;
  } else if (signal == LEPIDA_SIGNAL_INTERRUPT && is_reading && !is_canceled) {
    is_canceled = true;
    lepida_alarm_set(CANCEL_TIMEOUT_SECONDS);
  } else if (signal == LEPIDA_SIGNAL_ALARM && !is_canceling()) {
    is_watchdog_due = is_watchdog_on;
    reset_alarm();
    stop_script();
  } else {
    is_interrupted = true;
    lepida_interrupt_request(true);
    stop_script();
  }
}

void lepida_ctrl_c_catch(void (*stop)(void)) {
  is_catching = stop != NULL;
  is_watchdog_on = false;
  lepida_ctrl_c_clear();
  stop_script = stop ? stop : stop_script; // a signal may arrive until the handlers are restored
  lepida_signals_catch(stop ? on_signal : NULL);
}

bool lepida_ctrl_c_is_pending(void) {
  return is_interrupted;
}

void lepida_ctrl_c_clear(void) {
  reset_alarm();
  is_interrupted = false;
  lepida_interrupt_request(false);
}

void lepida_watchdog_set(bool is_on) {
  is_watchdog_on = is_on && is_catching;
  is_watchdog_due = false;
  if (is_catching && !is_canceling()) {
    reset_alarm();
  }
}

bool lepida_watchdog_take(void) {
  return atomic_exchange(&is_watchdog_due, false);
}

void lepida_prompt_set_open(bool is_open) {
  if (is_open) {
    is_canceled = false;
  }
  is_reading = is_open;
}

bool lepida_prompt_is_open(void) {
  return is_reading;
}

bool lepida_prompt_is_canceled(void) {
  return is_canceled;
}

bool lepida_prompt_take_redraw(void) {
  return atomic_exchange(&needs_redraw, false);
}
