// The terminal on standard input and output, and the signals that come from it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

bool lepida_stream_is_terminal(FILE *stream);

// Returns the terminal's width, or 80 if it is unknown.
int lepida_terminal_columns(void);

// Returns whether standard input can be read within `seconds`. A signal ends the wait early.
bool lepida_terminal_wait(double seconds);

// The next two are for libedit. A system without it has console.h instead.

// Returns the number of columns that a character takes; 0 if it is not printable.
int lepida_terminal_character_width(wchar_t character);

// Reads without buffering. Returns false at the end of the input, or when interrupted.
bool lepida_terminal_read_byte(char *byte);

typedef enum LepidaSignal {
  LEPIDA_SIGNAL_INTERRUPT, // Ctrl-C, which also ends a blocking read
  LEPIDA_SIGNAL_ALARM,
  LEPIDA_SIGNAL_REDRAW, // the terminal was resized, or the process has resumed
} LepidaSignal;

// `handler` must be async-signal-safe. NULL restores the previous handlers.
void lepida_signals_catch(void (*handler)(LepidaSignal signal));

// Raises LEPIDA_SIGNAL_ALARM after `seconds`; 0 cancels it. It is async-signal-safe.
void lepida_alarm_set(unsigned seconds);
