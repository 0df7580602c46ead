// Lepida's butterflies among an engine's own pillars. They land on the altar and flee the cursor,
// and a click startles the one under it.
//
//   cc main.c engine.c -o butterflies $(pkg-config --cflags --libs lepida sdl2) -lm
//   ./butterflies [--es] [--count N] [--size WIDTH] [--screenshot FILE.bmp]
#include "engine.h"

#include <lepida.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Game {
  LepContext *lep;
  LepHandle renderer, scene, swarm, cursor;
  bool has_failed;
} Game;

// Every error comes here, so the calls below need no checks of their own.
static void on_message(void *data, LepResult code, const char *message) {
  fprintf(stderr, "%s\n", message);
  ((Game *)data)->has_failed |= code != LEP_WARNING;
}

static LepHandle add(Game *game, const char *type, const LepOption *options) {
  LepHandle node;
  lep_new(game->lep, type, options, &node);
  lep_scene_add(game->lep, game->scene, node);
  return node;
}

static void add_butterflies(Game *game, int count) {
  // The engine draws the altar. This stand-in only tells the butterflies where its top is.
  const Pillar altar = PILLARS[PILLAR_COUNT - 1];
  const LepValue top = lep_vec2(1.5 * altar.radius, 1.5 * altar.radius);
  const LepHandle perch =
      add(game, "object",
          LEP_OPTIONS({"mesh", lep_make("mesh.plane", LEP_OPTIONS({"size", top}))},
                      {"position", lep_vec3(altar.x, altar.height, altar.z)},
                      {"visible", lep_boolean(false)}));
  game->cursor = add(game, "object", LEP_OPTIONS({"position", lep_vec3(0, 100, 0)}));

  LepHandle land;
  LepHandle flee;
  LepHandle region;
  lep_new(game->lep, "behavior.perch", LEP_OPTIONS({"on", lep_handle(perch)}), &land);
  lep_new(game->lep, "behavior.avoid",
          LEP_OPTIONS({"target", lep_handle(game->cursor)}, {"radius", lep_number(1.2)}), &flee);
  lep_new(game->lep, "shape.box",
          LEP_OPTIONS({"size", lep_vec3(7, 2.2, 6)}, {"position", lep_vec3(0, 1.6, 0)}), &region);
  game->swarm = add(game, "presets.butterflies",
                    LEP_OPTIONS({"count", lep_number(count)}, {"size", lep_number(0.24)},
                                {"region", lep_handle(region)},
                                {"behaviors", LEP_LIST(lep_handle(land), lep_handle(flee))}));

  for (int i = 0; i < PILLAR_COUNT - 1; i++) {
    const Pillar p = PILLARS[i];
    const LepOption box[] = {{"position", lep_vec3(p.x, p.height / 2, p.z)},
                             {"size", lep_vec3(2 * p.radius, p.height, 2 * p.radius)},
                             {0}};
    lep_set(game->lep, game->swarm, "colliders[]", lep_make("collider.box", box));
  }
}

static void create(Game *game, int count) {
  lep_on_message(game->lep, on_message, game);
  lep_new(game->lep, "renderer", LEP_OPTIONS({"context", lep_string("host")}), &game->renderer);
  lep_new(game->lep, "scene",
          LEP_OPTIONS({"live", lep_boolean(true)}, {"ambient", lep_number(0.8)}), &game->scene);
  add(game, "light.sun",
      LEP_OPTIONS({"direction", lep_vec3(SUNLIGHT[0], SUNLIGHT[1], SUNLIGHT[2])},
                  {"color", lep_string("#ffeed8")}, {"intensity", lep_number(1.5)},
                  {"shadows", lep_boolean(true)}));
  // Shows the butterflies' shadows on the engine's ground.
  const LepOption catcher[] = {
      {"shading", lep_string("shadow_catcher")}, {"color", lep_color(1, 1, 1, 0.5)}, {0}};
  add(game, "object",
      LEP_OPTIONS({"mesh", lep_make("mesh.plane", LEP_OPTIONS({"size", lep_vec2(16, 16)}))},
                  {"position", lep_vec3(0, 0.01, 0)}, {"material", lep_make("material", catcher)}));
  add_butterflies(game, count);
}

static Camera draw(const Game *game, SDL_Window *window, float angle) {
  const Camera camera = engine_draw(window, angle);
  const LepView view = {.view = camera.view, .projection = camera.projection};
  lep_renderer_draw(game->lep, game->renderer, game->scene, &view);
  return camera;
}

static void point(const Game *game, const Camera *camera, int x, int y, bool clicks) {
  const LepView view = {.view = camera->view, .projection = camera->projection};
  LepRay ray;
  lep_renderer_ray(game->lep, game->renderer, game->scene, &view, x, y, &ray);
  const float *from = ray.origin;
  const float *along = ray.direction;
  lep_set(game->lep, game->cursor, "position",
          lep_vec3(from[0] + 6 * along[0], from[1] + 6 * along[1], from[2] + 6 * along[2]));
  LepMatch hit;
  if (clicks && lep_swarm_pick(game->lep, game->swarm, &ray, &hit) == LEP_OK && hit.id) {
    lep_swarm_startle(game->lep, game->swarm, LEP_OPTIONS({"id", lep_number((double)hit.id)}));
  }
}

static void play(const Game *game, SDL_Window *window) {
  const Uint32 start = SDL_GetTicks();
  for (Uint32 last = start; !game->has_failed;) {
    const Uint32 now = SDL_GetTicks();
    lep_scene_step(game->lep, game->scene, (now - last) / 1000.0);
    last = now;
    const Camera camera = draw(game, window, (float)(now - start) / 20000);
    SDL_GL_SwapWindow(window);
    for (SDL_Event event; SDL_PollEvent(&event);) {
      if (event.type == SDL_QUIT) {
        return;
      }
      if (event.type == SDL_MOUSEMOTION) {
        point(game, &camera, event.motion.x, event.motion.y, false);
      } else if (event.type == SDL_MOUSEBUTTONDOWN) {
        point(game, &camera, event.button.x, event.button.y, true);
      }
    }
  }
}

// Returns the argument that follows a flag, or "" for a flag that is last.
static const char *argument(char **arguments, const char *flag, const char *fallback) {
  while (*++arguments) {
    if (strcmp(*arguments, flag) == 0) {
      return arguments[1] ? arguments[1] : "";
    }
  }
  return fallback;
}

int main(int count, char **arguments) {
  (void)count;
  const char *screenshot = argument(arguments, "--screenshot", NULL);
  const int width = (int)strtol(argument(arguments, "--size", "1280"), NULL, 10);
  SDL_Window *window = engine_open(width, width * 9 / 16, argument(arguments, "--es", NULL));
  Game game = {.lep = lep_open()};
  bool ok = window && game.lep;
  if (ok) {
    create(&game, (int)strtol(argument(arguments, "--count", "350"), NULL, 10));
  }
  if (ok && screenshot) {
    for (int frame = 0; frame < 600 && !game.has_failed; frame++) {
      lep_scene_step(game.lep, game.scene, 1.0 / 60);
    }
    draw(&game, window, 0);
    ok = engine_screenshot(window, screenshot);
  } else if (ok) {
    play(&game, window);
  }
  if (!ok) {
    fprintf(stderr, "%s\n", game.lep ? SDL_GetError() : "out of memory");
  }
  lep_close(game.lep); // while the GL context still exists
  SDL_Quit();
  return ok && !game.has_failed ? EXIT_SUCCESS : EXIT_FAILURE;
}
