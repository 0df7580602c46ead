// What the process that runs assimp sends back: a head, and then the pieces that it gives the sizes
// of. Text includes its zero byte.
#pragma once

#include "assets/model.h"

#include <stdio.h>
#include <string.h>

enum { LEPIDA_PARCEL_PIECES = 3 };

typedef struct LepidaParcel {
  enum {
    LEPIDA_PARCEL_MATERIAL, // its texture's name, or ""; and that file, if it is embedded
    LEPIDA_PARCEL_PART,     // its name; its vertices; its indices
    LEPIDA_PARCEL_FAILURE,  // the cause
    LEPIDA_PARCEL_END,
  } kind;
  size_t sizes[LEPIDA_PARCEL_PIECES];
  LepidaLook look; // of a material
  size_t material; // of a part
} LepidaParcel;

// A failure to write shows at the other end, as a parcel that never comes.
static inline void lepida_parcel_send(FILE *pipe, LepidaParcel parcel, const char *text,
                                      const void *second, const void *third) {
  const void *pieces[] = {text, second, third};
  parcel.sizes[0] = strlen(text) + 1;
  fwrite(&parcel, sizeof parcel, 1, pipe);
  for (int i = 0; i < LEPIDA_PARCEL_PIECES; i++) {
    if (pieces[i]) {
      fwrite(pieces[i], 1, parcel.sizes[i], pipe);
    }
  }
}
