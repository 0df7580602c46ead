#include "os/terminal.h"

#include "base/memory.h"
#include "os/posix/system.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

bool lepida_stream_is_terminal(FILE *stream) {
  return isatty(fileno(stream));
}

int lepida_terminal_columns(void) {
  struct winsize size = {0};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return size.ws_col ? size.ws_col : 80;
}

int lepida_terminal_character_width(wchar_t character) {
  const int width = wcwidth(character);
  return width < 0 ? 0 : width;
}

bool lepida_terminal_wait(double seconds) {
  return lepida_system_wait_readable(STDIN_FILENO, seconds);
}

bool lepida_terminal_read_byte(char *byte) {
  return read(STDIN_FILENO, byte, 1) == 1;
}

static void (*current_handler)(LepidaSignal signal);

static void on_signal(int number) {
  current_handler(number == SIGINT    ? LEPIDA_SIGNAL_INTERRUPT
                  : number == SIGALRM ? LEPIDA_SIGNAL_ALARM
                                      : LEPIDA_SIGNAL_REDRAW);
}

void lepida_signals_catch(void (*handler)(LepidaSignal signal)) {
  static const int numbers[] = {SIGINT, SIGALRM, SIGCONT, SIGWINCH};
  static struct sigaction previous[LEPIDA_COUNT(numbers)];
  for (size_t i = 0; current_handler && i < LEPIDA_COUNT(numbers); i++) {
    sigaction(numbers[i], &previous[i], NULL);
  }
  current_handler = handler;
  for (size_t i = 0; handler && i < LEPIDA_COUNT(numbers); i++) {
    const struct sigaction action = {.sa_handler = on_signal,
                                     .sa_flags = numbers[i] == SIGINT ? 0 : SA_RESTART};
    sigaction(numbers[i], &action, &previous[i]);
  }
}

void lepida_alarm_set(unsigned seconds) {
  alarm(seconds);
}
