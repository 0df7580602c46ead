// Follows Ward, "Real Pixels", and Radiance's "File Formats". stb_image pads a file that is cut
// off, and finding the cut beforehand takes as much code as decoding does.
#include "formats/image/radiance.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct Reader {
  const uint8_t *at, *end;
  LepidaError *error;
} Reader;

typedef struct Header {
  long long width, height;
  bool runs_left, runs_up;
} Header;

enum { LINE_SIZE = 64 };

static bool has(const Reader *reader, size_t size) {
  return size <= (size_t)(reader->end - reader->at) ||
         lepida_fail(reader->error, "the Radiance HDR image is cut off");
}

// Keeps only the start of a long line.
static bool read_line(Reader *reader, char line[LINE_SIZE]) {
  size_t length = 0;
  for (; has(reader, 1); reader->at++) {
    if (*reader->at == '\n') {
      line[length] = '\0';
      reader->at++;
      return true;
    }
    if (length < LINE_SIZE - 1 && *reader->at != '\r') {
      line[length++] = (char)*reader->at;
    }
  }
  return false;
}

// Parses a sign, an axis and a count, as in "-Y 512". Returns what follows, or NULL.
static const char *parse_axis(const char *text, char axis, bool *is_negative, long long *count) {
  text += strspn(text, " \t");
  if ((text[0] != '-' && text[0] != '+') || text[1] != axis) {
    return NULL;
  }
  char *end;
  *is_negative = text[0] == '-';
  *count = strtoll(text + 2, &end, 10);
  return end;
}

static bool is_size(const char *line) {
  line += strspn(line, " \t");
  return (line[0] == '-' || line[0] == '+') && (line[1] == 'X' || line[1] == 'Y');
}

// The size ends the header. One blank line should come before it, but writers differ.
static bool read_header(Reader *reader, Header *header) {
  char line[LINE_SIZE] = "";
  while (!is_size(line)) {
    if (!read_line(reader, line)) {
      return false;
    }
    if (strncmp(line, "FORMAT=", 7) == 0 && !strstr(line, "32-bit_rle_rgbe")) {
      return lepida_fail(reader->error, "only Radiance HDR images in the RGBE format are read");
    }
  }
  bool runs_down = false;
  const char *rest = parse_axis(line, 'Y', &runs_down, &header->height);
  header->runs_up = !runs_down;
  return (rest && parse_axis(rest, 'X', &header->runs_left, &header->width)) ||
         lepida_fail(reader->error,
                     "the Radiance HDR image is damaged, or stored in columns: it has no size such "
                     "as '-Y 512 +X 1024'");
}

static bool read_runs(Reader *reader, int width, int channel, uint8_t (*row)[4]) {
  for (int x = 0; x < width;) {
    if (!has(reader, 1)) {
      return false;
    }
    const bool repeats = *reader->at > 128;
    const int count = *reader->at++ - (repeats ? 128 : 0);
    if (count == 0 || count > width - x) {
      return lepida_fail(reader->error, "the Radiance HDR image is damaged: a run does not fit");
    }
    const int size = repeats ? 1 : count;
    if (!has(reader, (size_t)size)) {
      return false;
    }
    for (int i = 0; i < count; i++) {
      row[x++][channel] = reader->at[repeats ? 0 : i];
    }
    reader->at += size;
  }
  return true;
}

// In the older encoding, a pixel of 1, 1, 1, n repeats the one before it n times. Several in a row
// are the digits of the count in base 256, lowest first.
static bool read_whole_pixels(Reader *reader, int width, uint8_t (*row)[4]) {
  for (int x = 0, shift = 0; x < width; reader->at += 4) {
    if (!has(reader, 4)) {
      return false;
    }
    const bool repeats = x > 0 && memcmp(reader->at, "\1\1\1", 3) == 0;
    const int count = repeats ? reader->at[3] << shift : 1;
    if (count > width - x) {
      return lepida_fail(reader->error, "the Radiance HDR image is damaged: a run does not fit");
    }
    for (int i = 0; i < count; i++, x++) {
      memcpy(row[x], repeats ? row[x - 1] : reader->at, 4);
    }
    shift = repeats ? LEPIDA_MIN(shift + 8, 16) : 0;
  }
  return true;
}

static bool read_row(Reader *reader, int width, uint8_t (*row)[4]) {
  const uint8_t *start = reader->at;
  if (!has(reader, 4)) {
    return false;
  }
  if (width < 8 || start[0] != 2 || start[1] != 2 || start[2] > 127) {
    return read_whole_pixels(reader, width, row);
  }
  reader->at += 4;
  bool ok =
      (start[2] << 8 | start[3]) == width ||
      lepida_fail(reader->error, "the Radiance HDR image is damaged: a row has another width");
  for (int channel = 0; ok && channel < 4; channel++) {
    ok = read_runs(reader, width, channel, row);
  }
  return ok;
}

static bool read_pixels(Reader *reader, Header header, LepidaTexture *texture) {
  const int width = texture->width;
  uint8_t(*row)[4] = lepida_allocate((size_t)width, sizeof *row, reader->error);
  bool ok = row;
  for (int y = 0; ok && y < texture->height; y++) {
    ok = read_row(reader, width, row);
    float(*light)[3] =
        &texture->light[(size_t)(header.runs_up ? texture->height - 1 - y : y) * (size_t)width];
    for (int x = 0; ok && x < width; x++) {
      const uint8_t *rgbe = row[header.runs_left ? width - 1 - x : x];
      // The limit keeps the products finite.
      const float scale = rgbe[3] ? ldexpf(1, LEPIDA_MIN(rgbe[3], 200) - 136) : 0;
      for (int channel = 0; channel < 3; channel++) {
        light[x][channel] = (float)rgbe[channel] * scale;
      }
    }
  }
  lepida_free(row);
  return ok;
}

LepidaTexture *lepida_radiance_decode(const char *bytes, size_t size, LepidaError *error) {
  Reader reader = {(const uint8_t *)bytes, (const uint8_t *)bytes + size, error};
  Header header;
  if (!read_header(&reader, &header)) {
    return NULL;
  }
  // Runs store 127 pixels in 8 bytes at best, so a short file allocates little.
  const size_t pixels = (size_t)(LEPIDA_CLAMP(header.width, 0, LEPIDA_MAX_TEXTURE_SIDE) *
                                 LEPIDA_CLAMP(header.height, 0, LEPIDA_MAX_TEXTURE_SIDE));
  LepidaTexture *texture =
      has(&reader, pixels / 16) ? lepida_texture_new_hdr(header.width, header.height, error) : NULL;
  if (!texture || !read_pixels(&reader, header, texture)) {
    lepida_release(texture);
    return NULL;
  }
  lepida_texture_finish_hdr(texture);
  return texture;
}
