// What webgl.js implements. A page may have few contexts, so all of Lepida's own renderers share
// one. The host's, if there is one, is current whenever that one is not.
#pragma once

#include "gpu/gpu.h"

#include <stdint.h>

typedef enum LepidaWebContext {
  LEPIDA_WEB_NO_CONTEXT,
  LEPIDA_WEB_OWN_CONTEXT,
  LEPIDA_WEB_HOST_CONTEXT
} LepidaWebContext;

// Returns false, and makes none current, if there is no such context.
bool lepida_webgl_select(LepidaWebContext context);
LepidaWebContext lepida_webgl_selected(void);

// Returns how many times the current context has been lost, or -1 while it is.
int lepida_webgl_losses(void);

// As glGetString and glGetStringi. The strings last for ever. An extension that the browser lacks
// has an empty name.
const char *lepida_webgl_string(unsigned name);
const char *lepida_webgl_extension(unsigned name, unsigned index);

// As glGetIntegerv and glGetIntegeri_v. They also give a name to an object that the host has made,
// which lasts until its state has been restored.
void lepida_webgl_get_integers(unsigned name, int32_t *values);
void lepida_webgl_get_indexed(unsigned name, unsigned index, int32_t *value);

// As glGetBufferSubData and glClipControlEXT.
void lepida_webgl_read_buffer(unsigned target, intptr_t offset, intptr_t size, void *bytes);
void lepida_webgl_clip_control(unsigned origin, unsigned depth);

// Returns false if there is no canvas to show images on.
bool lepida_webgl_resize_canvas(int width, int height);
// Gives the width and the height.
void lepida_webgl_canvas_size(int size[2]);

// Fails unless Lepida's own context can be drawn in now. No context may be current.
bool lepida_webgl_check_own(LepidaGpuApi api, LepidaError *error);
