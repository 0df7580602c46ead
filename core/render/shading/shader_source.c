#include "render/shading/shader_source.h"

#include "base/embedded.h"
#include "effects/glsl_conversions.h"
#include "effects/glsl_macros.h"
#include "render/shading/effect_glsl.h"

#include <stdio.h>
#include <string.h>

typedef struct Assembly {
  const LepidaFeatures *features;
  const LepidaEffectStack *stack;
  LepidaText *glsl;
  const char *included[32];
  int included_count;
} Assembly;

static void append_file(Assembly *assembly, const char *name) {
  const bool is_vertex = strcmp(name, "generated/vertex_effects") == 0;
  if (is_vertex || strcmp(name, "generated/fragment_effects") == 0) {
    const size_t first = assembly->glsl->length;
    lepida_effect_glsl_write(assembly->stack, assembly->features->EXTRA_TEXEL,
                             is_vertex ? LEPIDA_HOOK_VERTEX : LEPIDA_HOOK_FRAGMENT, assembly->glsl);
    if (assembly->features->ADDS_CONVERSIONS && assembly->stack->count > 0) {
      lepida_glsl_expand_macros(assembly->glsl, first);
      lepida_glsl_add_conversions(assembly->glsl, first);
    }
    return;
  }
  char path[80];
  snprintf(path, sizeof path, "shaders/%s.glsl", name);
  const char *text = lepida_embedded_text(path);
  for (int i = 0; i < assembly->included_count; i++) {
    if (assembly->included[i] == text) {
      return;
    }
  }
  if (!text || assembly->included_count == LEPIDA_COUNT(assembly->included)) {
    lepida_text_print(assembly->glsl, "#error cannot include %s\n", name);
    return;
  }
  assembly->included[assembly->included_count++] = text;
  for (size_t length; *text; text += length + (text[length] == '\n')) {
    length = strcspn(text, "\n");
    if (*text == '#' && sscanf(text, "#include \"%63[^\"]", path) == 1) {
      append_file(assembly, path);
    } else {
      lepida_text_print(assembly->glsl, "%.*s\n", (int)length, text);
    }
  }
}

void lepida_shader_source(const char *entry, const LepidaFeatures *features,
                          const LepidaEffectStack *stack, LepidaText *glsl) {
  lepida_text_print(glsl, "#define FRAGMENT_STAGE %d\n", strstr(entry, ".frag") != NULL);
#define FLAG(name) lepida_text_print(glsl, "const bool " #name " = bool(%d);\n", features->name);
#define NUMBER(name) lepida_text_print(glsl, "#define " #name " %d\n", features->name);
  LEPIDA_FEATURES(FLAG, NUMBER)
  append_file(&(Assembly){features, stack, glsl}, entry);
}
