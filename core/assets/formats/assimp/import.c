#include "assets/formats/assimp/import.h"

#include "assets/formats/assimp/contents.h"
#include "assets/formats/neighbours.h"
#include "base/memory.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <unistd.h>

typedef struct Run {
  const LepidaImport *import;
  FILE *pipe;
  char name[32];       // that assimp knows the file by, which has nothing for it to misread
  LepidaError problem; // that assimp would pass over, or tell less well
} Run;

static FILE *stream_of(struct aiFile *file) {
  return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
  return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
  return (size_t)ftell(stream_of(file));
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  const int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
  return fseek(stream_of(file), (long)offset, from) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static size_t size_of(struct aiFile *file) {
  const size_t place = tell(file);
  seek(file, 0, aiOrigin_END);
  const size_t size = tell(file);
  seek(file, place, aiOrigin_SET);
  return size;
}

static LepidaFile read_neighbour(Run *run, const char *name) {
  char decoded[sizeof(struct aiString)];
  LepidaError error;
  LepidaFile file = {lepida_model_find_file(run->import->model, run->import->file.path,
                                            lepida_uri_decode(name, decoded), &error)};
  if (file.path) {
    lepida_parcel_send(run->pipe, (LepidaParcel){LEPIDA_PARCEL_FILE}, file.path, NULL, NULL);
    file.bytes = lepida_file_read(file.path, &file.size, &error);
  }
  if (!file.bytes) {
    lepida_error_set(&run->problem, "'%.900s': %.900s", file.path ? file.path : name,
                     error.message);
  }
  return file;
}

static struct aiFile *open_file(struct aiFileIO *files, const char *name, const char *mode) {
  Run *run = (Run *)files->UserData;
  const LepidaFile source =
      strcmp(name, run->name) == 0 ? run->import->file : read_neighbour(run, name);
  alarm(alarm(0) + 1 + (unsigned)(source.size >> 20));
  FILE *stream = source.bytes ? fmemopen((void *)source.bytes, source.size, mode) : NULL;
  struct aiFile *file = stream ? lepida_allocate(1, sizeof *file, &run->problem) : NULL;
  if (file) {
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = size_of,
                            .SeekProc = seek,
                            .UserData = (char *)stream};
  }
  return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
  (void)files;
  fclose(stream_of(file));
}

// Assimp drops such faces, and only logs it.
static void listen(const char *message, char *context) {
  if (strstr(message, "out-of-range indices")) {
    lepida_error_set(&((Run *)context)->problem, "an index is out of range");
  }
}

void lepida_import_run(const LepidaImport *import, FILE *pipe) {
  Run run = {import, pipe};
  snprintf(run.name, sizeof run.name, "lepida-model.%s", import->extension);
  aiAttachLogStream(&(struct aiLogStream){listen, (char *)&run});
  // Its presets for quality would drop and merge faces. glTF has its indices already.
  const unsigned steps =
      aiProcess_Triangulate | aiProcess_ValidateDataStructure |
      (import->is_gltf ? aiProcess_TransformUVCoords : aiProcess_JoinIdenticalVertices);
  const struct aiScene *scene =
      aiImportFileEx(run.name, steps, &(struct aiFileIO){open_file, close_file, (char *)&run});
  if (!scene && !*run.problem.message) {
    lepida_error_set(&run.problem, "the file is damaged or cut off: %s", aiGetErrorString());
  }
  const bool ok = !*run.problem.message && lepida_contents_send(scene, import, pipe, &run.problem);
  lepida_parcel_send(pipe, (LepidaParcel){ok ? LEPIDA_PARCEL_END : LEPIDA_PARCEL_FAILURE},
                     run.problem.message, NULL, NULL);
}
