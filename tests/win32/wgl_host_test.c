// The C library in a game's own WGL context, on a main thread with Windows' usual 1 MB of stack.
#include "check.h"

#include <lepida.h>
#include <windows.h>
// It needs windows.h first.
#include <GL/gl.h>

enum { SIZE_IN_PIXELS = 128 };

static HGLRC open_context(void) {
  HDC device = GetDC(CreateWindowW(L"STATIC", L"", WS_POPUP | WS_VISIBLE, 0, 0, SIZE_IN_PIXELS,
                                   SIZE_IN_PIXELS, NULL, NULL, NULL, NULL));
  const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                        .nVersion = 1,
                                        .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL |
                                                   PFD_DOUBLEBUFFER,
                                        .cColorBits = 24,
                                        .cDepthBits = 24};
  CHECK(SetPixelFormat(device, ChoosePixelFormat(device, &format), &format));
  HGLRC context = wglCreateContext(device);
  CHECK(wglMakeCurrent(device, context));
  return context;
}

static unsigned color_at(int x, int y) {
  unsigned char pixel[4];
  glReadPixels(x, y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
  return (unsigned)pixel[0] << 16 | (unsigned)pixel[1] << 8 | pixel[2];
}

int main(void) {
  HGLRC context = open_context();
  glViewport(0, 0, SIZE_IN_PIXELS, SIZE_IN_PIXELS);
  glClearColor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);

  LepContext *lep = lep_open();
  LepHandle renderer;
  LepHandle headless;
  LepHandle scene;
  LepHandle ball;
  lep_new(lep, "renderer", LEP_OPTIONS({"context", lep_string("host")}), &renderer);
  lep_new(lep, "scene", NULL, &scene);
  lep_new(lep, "object",
          LEP_OPTIONS(
              {"mesh", lep_make("mesh.sphere", NULL)},
              {"material", lep_make("material", LEP_OPTIONS({"color", lep_string("#ff0000")},
                                                            {"shading", lep_string("unlit")}))}),
          &ball);
  lep_scene_add(lep, scene, ball);

  // A headless renderer has a hidden window, and must give the game's context back.
  lep_new(lep, "renderer", LEP_OPTIONS({"width", lep_number(8)}, {"height", lep_number(8)}),
          &headless);
  lep_renderer_draw(lep, headless, scene, NULL);
  fputs(lep_message(lep), stderr);
  CHECK(!*lep_message(lep) && wglGetCurrentContext() == context);

  CHECK(lep_renderer_draw(lep, renderer, scene, NULL) == LEP_OK);
  CHECK(color_at(SIZE_IN_PIXELS / 2, SIZE_IN_PIXELS / 2) == 0xFF0000);
  CHECK(color_at(0, 0) == 0x0000FF);
  CHECK(lep_close(lep) == LEP_OK && wglGetCurrentContext() == context);
  return 0;
}
