// The orientation tag of a JPEG's EXIF data (CIPA DC-008, section 4.5).
// libexif is not used, since its LGPL would bind every game that ships the Windows or web build.
#pragma once

#include <stddef.h>

// Takes a file that begins with JPEG's signature. Returns a value from 1 (upright) to 8, and 1 if
// the tag is missing or damaged.
int lepida_exif_orientation(const char *jpeg, size_t size);
