// There is no terminal, and standard input is empty.
#include "os/terminal.h"

bool lepida_stream_is_terminal(FILE *stream) {
  (void)stream;
  return false;
}

int lepida_terminal_columns(void) {
  return 80;
}

bool lepida_terminal_wait(double seconds) {
  (void)seconds;
  return true;
}
