// Keeps Wine's desktop open. It closes when no program is using it, and is slow to open again.
#include <stdio.h>
#include <windows.h>

int main(void) {
  puts(GetDesktopWindow() ? "open" : "closed");
  fflush(stdout);
  Sleep(INFINITE);
}
