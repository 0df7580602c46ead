#include "formats/obj/parser.h"
#include "fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  char *text = terminated_copy(bytes, size);
  LepidaObjContents contents = {0};
  LepidaError error = {0};
  LepidaMesh *mesh = lepida_obj_parse(text, size, &(LepidaModelOrigin){0}, &contents, &error);
  EXPECT(mesh || error.message[0]);
  if (mesh) {
    expect_valid_mesh(mesh);
    size_t covered = 0;
    for (size_t i = 0; i < contents.run_count; covered += contents.runs[i++].count) {
      EXPECT(contents.runs[i].first == covered);
      EXPECT(contents.runs[i].group < contents.groups.count);
      EXPECT(contents.runs[i].material < contents.materials.count);
    }
    EXPECT(covered == mesh->triangle_count);
  }
  lepida_release(mesh);
  lepida_obj_contents_free(&contents);
  free(text);
  return 0;
}
