#include "scene/save/release.h"

const char lepida_release_name[] = LEPIDA_VERSION;
