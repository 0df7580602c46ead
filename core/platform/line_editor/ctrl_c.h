// What a line editor tells the handler of Ctrl-C, and learns from it.
#pragma once

#include <stdbool.h>

// The prompt is open while a line is being read.
void lepida_prompt_set_open(bool is_open);
bool lepida_prompt_is_open(void);

// Returns whether Ctrl-C has canceled the line since the prompt last opened.
bool lepida_prompt_is_canceled(void);

// Returns whether the terminal was resized, or the process resumed, since the last call.
bool lepida_prompt_take_redraw(void);
