// A terminal that is driven by calls instead of escape sequences, as Windows' console is. Only a
// system that uses platform/line_editor/console.c implements it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A key is a Unicode character, such as 1 for Ctrl-A, or one of these.
typedef enum LepidaConsoleKey {
  LEPIDA_CONSOLE_NO_KEY = 0,
  LEPIDA_CONSOLE_LEFT = 0x110000,
  LEPIDA_CONSOLE_RIGHT,
  LEPIDA_CONSOLE_WORD_LEFT,
  LEPIDA_CONSOLE_WORD_RIGHT,
  LEPIDA_CONSOLE_UP,
  LEPIDA_CONSOLE_DOWN,
  LEPIDA_CONSOLE_HOME,
  LEPIDA_CONSOLE_END,
  LEPIDA_CONSOLE_DELETE,
  LEPIDA_CONSOLE_CLOSED, // the input has ended
} LepidaConsoleKey;

// Starts or stops taking keys one by one, without echo.
void lepida_console_set_raw(bool is_raw);

// Returns the next key, or LEPIDA_CONSOLE_NO_KEY if none is waiting. It never blocks.
uint32_t lepida_console_read_key(void);

// Writes UTF-8 at the cursor, after anything that standard output has buffered.
void lepida_console_write(const char *text, size_t length);

// Moves the cursor up by a number of rows, and to a column.
void lepida_console_move(int rows_up, int column);

// Moves the cursor to the next row, unless it is at the start of one.
void lepida_console_start_row(void);

// Erases from the cursor to the bottom of the window.
void lepida_console_erase_below(void);

// Returns the number of columns that a printable character takes.
int lepida_console_character_width(uint32_t character);
