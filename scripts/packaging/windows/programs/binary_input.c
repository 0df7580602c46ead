// Linked into each helper program. In text mode, C would drop bytes from its standard input.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

__attribute__((constructor)) static void set_binary_input(void) {
  _setmode(_fileno(stdin), _O_BINARY);
}
