// Writes an OBJ of 2,000,000 triangles at the given path, and loads it alternately with Lepida's
// reader and with assimp's. Each load runs in its own process, to measure its peak memory.
#include "formats/model_file.h"
#include "os/clock.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 1000, TRIANGLES = 2 * SIDE * SIDE, ROUNDS = 3 };

static bool write_terrain(const char *path) {
  FILE *file = fopen(path, "wx");
  for (int i = 0; file && i < (SIDE + 1) * (SIDE + 1); i++) {
    const int row = i / (SIDE + 1);
    const double u = (double)(i % (SIDE + 1)) / SIDE;
    const double v = (double)row / SIDE;
    fprintf(file, "v %f %f %f\nvt %f %f\nvn %.4f %.4f 0\n", u, sin(40 * u) / 40, v, u, v,
            -cos(40 * u) / hypot(cos(40 * u), 1), 1 / hypot(cos(40 * u), 1));
  }
  for (int i = 0; file && i < TRIANGLES; i++) {
    const int first = 1 + i / 2 + i / 2 / SIDE;
    const int corners[] = {first + i % 2, first + SIDE + 1, first + 1 + i % 2 * (SIDE + 1)};
    fputc('f', file);
    for (int j = 0; j < 3; j++) {
      fprintf(file, " %d/%d/%d", corners[j], corners[j], corners[j]);
    }
    fputc('\n', file);
  }
  return file && fclose(file) == 0;
}

static bool load_with_lepida(const char *path) {
  LepidaError error;
  const LepidaModel *model = lepida_model_load(NULL, path, true, NULL, &error);
  const LepidaMesh *mesh = model ? lepida_model_merge(model, &error) : NULL;
  return mesh && mesh->triangle_count == TRIANGLES;
}

// assimp does less work: it leaves three vertices per triangle, where Lepida welds them.
static bool load_with_assimp(const char *path) {
  const struct aiScene *scene = aiImportFile(path, aiProcess_Triangulate);
  return scene && scene->mMeshes[0]->mNumFaces == TRIANGLES;
}

typedef struct Cost {
  double seconds, megabytes;
} Cost;

// Keeps the minimum time and memory in `best`.
static bool measure(bool (*load)(const char *path), const char *path, Cost *best) {
  const double began = lepida_monotonic_time();
  const pid_t child = fork();
  if (child == 0) {
    _exit(!load(path));
  }
  int status;
  struct rusage usage;
  if (wait4(child, &status, 0, &usage) < 0 || status != 0) {
    return false;
  }
  best->seconds = fmin(best->seconds, lepida_monotonic_time() - began);
  best->megabytes = fmin(best->megabytes, (double)usage.ru_maxrss * 1024 / 1e6);
  return true;
}

int main(int count, char **arguments) {
  if (count != 2 || !write_terrain(arguments[1])) {
    fputs("usage: obj_bench NEW_FILE.obj\n", stderr);
    return 2;
  }
  Cost ours = {INFINITY, INFINITY};
  Cost theirs = ours;
  bool ok = true;
  for (int round = 0; ok && round < ROUNDS; round++) {
    ok = measure(load_with_lepida, arguments[1], &ours) &&
         measure(load_with_assimp, arguments[1], &theirs);
  }
  remove(arguments[1]);
  if (!ok) {
    fputs("a reader failed\n", stderr);
    return 1;
  }
  printf("assimp  %5.2f s  %5.0f MB\n", theirs.seconds, theirs.megabytes);
  printf("Lepida  %5.2f s  %5.0f MB   %.1fx as fast, in %.2f of the memory\n", ours.seconds,
         ours.megabytes, theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes);
  return 0;
}
