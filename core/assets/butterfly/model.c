#include "assets/butterfly/model.h"

#include "assets/butterfly/butterfly.h"
#include "assets/butterfly/model_body.h"
#include "assets/butterfly/model_wings.h"
#include "assets/mesh/primitives.h"

enum { SPECIES, SEED, TEXTURE, LEVEL };
static const LepidaProperty properties[] = {
    [SPECIES] = {"species", LEPIDA_IS_ENUM(lepida_butterfly_species_names),
                 .help = "The kind of butterfly."},
    [SEED] = {"seed", LEPIDA_IS_NUMBER(0), .flags = LEPIDA_INTEGER,
              .help = "The `seed` of the `texture.butterfly` whose outline the wings follow."},
    [TEXTURE] = {"texture", LEPIDA_IS_RESOURCE("texture"),
                 .help = "A picture from above, head at the top, to follow instead of a species."},
    [LEVEL] = {"level", LEPIDA_IS_NUMBER_IN(4, 1, LEPIDA_BUTTERFLY_LEVELS), .flags = LEPIDA_INTEGER,
               .help = "The detail without LOD, as in an export. 4 and 5 have fur."},
};
static const LepidaSchema schema = {
    LEPIDA_SCHEMA("mesh.butterfly", "options", properties),
    .help = "A 3D butterfly, 1 wide, facing +Z, for `texture.butterfly` and `effect.wings`."};

const LepidaSchema *const lepida_butterfly_mesh_schemas[] = {&schema, NULL};

static LepidaModelBuilder build(const LepidaAnatomy *anatomy, int level, LepidaMesh *mesh) {
  LepidaModelBuilder builder = {anatomy, level, mesh};
  lepida_model_add_wings(&builder);
  lepida_model_add_body(&builder);
  return builder;
}

static LepidaMesh *generate(const LepidaAnatomy *anatomy, int level, LepidaError *error) {
  const LepidaModelBuilder counts = build(anatomy, level, NULL);
  LepidaMesh *mesh = lepida_mesh_new(counts.vertex_count, counts.triangle_count, error);
  if (!mesh) {
    return NULL;
  }
  build(anatomy, level, mesh);
  const LepidaPrimitive card = {
      LEPIDA_PRIMITIVE_PLANE,
      {1, anatomy->depth},
      {10, 10},
      lepida_transform((vec3s){{0, 0, anatomy->center}}, glms_vec3_zero(), glms_vec3_one())};
  mesh->primitive = (LepidaPrimitive){LEPIDA_PRIMITIVE_BUTTERFLY, .segments = {level},
                                      .transform = glms_mat4_identity()};
  mesh->anatomy = lepida_retain(anatomy);
  mesh->card = lepida_primitive_generate(&card, error);
  return lepida_mesh_finish_or_release(mesh, mesh->card != NULL, error);
}

LepidaMesh *lepida_butterfly_mesh(const LepidaRecord *options, LepidaError *error) {
  const LepidaTexture *picture = lepida_record_resource(options, TEXTURE);
  LepidaAnatomy *anatomy =
      picture ? lepida_anatomy_of_picture(picture, error)
              : lepida_anatomy_of_species(lepida_record_integer(options, SPECIES),
                                          lepida_record_integer(options, SEED), error);
  LepidaMesh *mesh =
      anatomy ? generate(anatomy, lepida_record_integer(options, LEVEL), error) : NULL;
  lepida_release(anatomy);
  return mesh;
}

LepidaMesh *lepida_butterfly_level(const LepidaMesh *butterfly, int level, LepidaError *error) {
  LepidaMesh *mesh = generate(butterfly->anatomy, level, error);
  LepidaMesh *transformed =
      mesh ? lepida_mesh_transformed(mesh, butterfly->primitive.transform, error) : NULL;
  lepida_release(mesh);
  return transformed;
}

size_t lepida_butterfly_triangle_count(const LepidaMesh *butterfly, int level) {
  return build(butterfly->anatomy, level, NULL).triangle_count;
}

const LepidaMesh *lepida_butterfly_or_card(const LepidaMesh *mesh, size_t variant,
                                           size_t variant_count, const LepidaValue *textures) {
  const size_t count = mesh->anatomy ? lepida_value_asset_count(textures) : 0;
  for (size_t i = 0; i < count; i++) {
    if ((count != variant_count || i == variant) &&
        !lepida_anatomy_fits(mesh->anatomy, lepida_value_asset(textures, i))) {
      return mesh->card;
    }
  }
  return mesh;
}
