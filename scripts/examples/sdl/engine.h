// A tiny engine that knows nothing of Lepida: a window, a camera, and a ring of stone pillars.
#ifndef ENGINE_H
#define ENGINE_H

#include <SDL.h>
#include <stdbool.h>

enum { PILLAR_COUNT = 9 };

typedef struct Pillar {
  float x, z, radius, height;
} Pillar;

extern const Pillar PILLARS[PILLAR_COUNT];
extern const float SUNLIGHT[3]; // the direction in which it travels

typedef struct Camera {
  float view[16], projection[16];
} Camera;

// Opens a window and makes its context current: OpenGL 3.3 or OpenGL ES 3.0. Returns NULL if it
// fails.
SDL_Window *engine_open(int width, int height, bool is_es);

// Draws the world from a point on an orbit, and returns the camera.
Camera engine_draw(SDL_Window *window, float angle);

// Saves what has been drawn as a BMP.
bool engine_screenshot(SDL_Window *window, const char *path);

#endif
