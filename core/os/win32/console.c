#include "os/console.h"

#include "base/memory.h"
#include "os/win32/system.h"

#include <stdio.h>

enum { CONTROL_KEYS = LEFT_CTRL_PRESSED | RIGHT_CTRL_PRESSED };

void lepida_console_set_raw(bool is_raw) {
  static DWORD previous;
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  if (is_raw) {
    GetConsoleMode(input, &previous);
  }
  const DWORD cooking = ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT;
  SetConsoleMode(input, is_raw ? (previous & ~cooking) | ENABLE_PROCESSED_INPUT : previous);
}

static uint32_t editing_key(const KEY_EVENT_RECORD *event) {
  const bool by_word = event->dwControlKeyState & CONTROL_KEYS;
  switch (event->wVirtualKeyCode) {
  case VK_LEFT:
    return by_word ? LEPIDA_CONSOLE_WORD_LEFT : LEPIDA_CONSOLE_LEFT;
  case VK_RIGHT:
    return by_word ? LEPIDA_CONSOLE_WORD_RIGHT : LEPIDA_CONSOLE_RIGHT;
  case VK_UP:
    return LEPIDA_CONSOLE_UP;
  case VK_DOWN:
    return LEPIDA_CONSOLE_DOWN;
  case VK_HOME:
    return LEPIDA_CONSOLE_HOME;
  case VK_END:
    return LEPIDA_CONSOLE_END;
  case VK_DELETE:
    return LEPIDA_CONSOLE_DELETE;
  default:
    return LEPIDA_CONSOLE_NO_KEY;
  }
}

static uint32_t key_of(const KEY_EVENT_RECORD *event) {
  static uint32_t high_surrogate;
  const uint32_t unit = event->uChar.UnicodeChar;
  // A character that the keyboard lacks, whether typed or pasted, comes as Alt is released.
  if (!event->bKeyDown && !(event->wVirtualKeyCode == VK_MENU && unit)) {
    return LEPIDA_CONSOLE_NO_KEY;
  }
  if (IS_HIGH_SURROGATE(unit)) {
    high_surrogate = unit;
    return LEPIDA_CONSOLE_NO_KEY;
  }
  if (IS_LOW_SURROGATE(unit)) {
    return 0x10000 + ((high_surrogate & 0x3FF) << 10 | (unit & 0x3FF));
  }
  return unit ? unit : editing_key(event);
}

uint32_t lepida_console_read_key(void) {
  // One event stands for several presses of a key that is held down.
  static uint32_t key;
  static int presses;
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  while (presses == 0) {
    INPUT_RECORD record;
    DWORD count;
    if (!PeekConsoleInputW(input, &record, 1, &count)) {
      return LEPIDA_CONSOLE_CLOSED;
    }
    if (count == 0 || !ReadConsoleInputW(input, &record, 1, &count)) {
      return LEPIDA_CONSOLE_NO_KEY;
    }
    const KEY_EVENT_RECORD *event = &record.Event.KeyEvent;
    key = record.EventType == KEY_EVENT ? key_of(event) : LEPIDA_CONSOLE_NO_KEY;
    presses = key == LEPIDA_CONSOLE_NO_KEY ? 0 : max(event->wRepeatCount, 1);
  }
  presses--;
  return key;
}

// As UTF-16, the text is right in whatever code page the console has.
void lepida_console_write(const char *text, size_t length) {
  fflush(stdout);
  wchar_t wide[1024];
  while (length > 0) {
    size_t size = min(length, LEPIDA_COUNT(wide));
    for (int i = 0; i < 3 && size < length && (text[size] & 0xC0) == 0x80; i++) {
      size--;
    }
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, (int)size, wide, LEPIDA_COUNT(wide));
    WriteConsoleW(GetStdHandle(STD_OUTPUT_HANDLE), wide, (DWORD)count, &(DWORD){0}, NULL);
    text += size;
    length -= size;
  }
}

void lepida_console_move(int rows_up, int column) {
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (GetConsoleScreenBufferInfo(output, &screen)) {
    const int row = max(screen.dwCursorPosition.Y - rows_up, 0);
    SetConsoleCursorPosition(output, (COORD){(SHORT)column, (SHORT)row});
  }
}

void lepida_console_start_row(void) {
  fflush(stdout);
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &screen) &&
      screen.dwCursorPosition.X > 0) {
    lepida_console_write("\r\n", 2);
  }
}

void lepida_console_erase_below(void) {
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  CONSOLE_SCREEN_BUFFER_INFO screen;
  if (GetConsoleScreenBufferInfo(output, &screen)) {
    const COORD cursor = screen.dwCursorPosition;
    const int cells = max(screen.srWindow.Bottom + 1 - cursor.Y, 1) * screen.dwSize.X - cursor.X;
    FillConsoleOutputCharacterW(output, L' ', (DWORD)cells, cursor, &(DWORD){0});
  }
}

// Windows does not tell. These are the main blocks of Unicode's combining and wide characters.
int lepida_console_character_width(uint32_t character) {
  static const struct {
    uint32_t first, last;
    int width;
  } blocks[] = {{0x0300, 0x036F, 0},  {0x1100, 0x115F, 2}, {0x200B, 0x200F, 0},
                {0x2E80, 0x303E, 2},  {0x3041, 0xA4CF, 2}, {0xAC00, 0xD7A3, 2},
                {0xF900, 0xFAFF, 2},  {0xFE00, 0xFE0F, 0}, {0xFE30, 0xFE6F, 2},
                {0xFF01, 0xFF60, 2},  {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2},
                {0x20000, 0x3FFFD, 2}};
  for (size_t i = 0; i < LEPIDA_COUNT(blocks); i++) {
    if (character >= blocks[i].first && character <= blocks[i].last) {
      return blocks[i].width;
    }
  }
  return 1;
}
