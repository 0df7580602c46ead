// Uses the header's macros, and compiles as both C99 and C++11. Its argument is an FBX file of one
// triangle, which the library needs its helper program to read.
#include <lepida.h>
#include <stdio.h>

int main(int count, char **arguments) {
  LepContext *lep = lep_open();
  LepHandle mesh;
  LepHandle scene;
  LepHandle swarm;
  LepValue particles;
  LepValue triangles;
  lep_load(lep, "mesh", arguments[count - 1], NULL, &mesh);
  lep_new(lep, "scene", NULL, &scene);
  lep_new(lep, "particles",
          LEP_OPTIONS({"mesh", lep_handle(mesh)}, {"start.size", lep_range(1, 2)},
                      {"forces", LEP_LIST(lep_make("force.gravity", NULL))},
                      {"bursts", LEP_LIST(LEP_TABLE({"count", lep_number(3)}),
                                          LEP_TABLE({"count", lep_number(4)}))}),
          &swarm);
  lep_scene_add(lep, scene, swarm);
  lep_scene_step(lep, scene, 0.1);
  lep_get(lep, swarm, "count", &particles);
  lep_get(lep, swarm, "mesh.triangle_count", &triangles);
  fputs(lep_message(lep), stderr);
  lep_close(lep);
  return particles.numbers[0] == 7 && triangles.numbers[0] == 1 ? 0 : 1;
}
