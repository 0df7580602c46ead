#include "assets/asset_api.h"

#include "assets/butterfly/butterfly.h"
#include "assets/image/glow.h"

#include <string.h>

enum { SPECIES, SEED, BUTTERFLY_SIZE, MAP };
static const LepidaProperty butterfly[] = {
    [SPECIES] = {"species", LEPIDA_IS_ENUM(lepida_butterfly_species_names),
                 .help = "The kind of butterfly."},
    [SEED] = {"seed", LEPIDA_IS_NUMBER(0), .flags = LEPIDA_INTEGER,
              .help = "Varies the outline, spots and hue."},
    [BUTTERFLY_SIZE] = {"size", LEPIDA_IS_NUMBER_IN(512, 16, 4096), .flags = LEPIDA_INTEGER,
                        .help = "Width and height in pixels."},
    [MAP] = {"map", LEPIDA_IS_ENUM(lepida_butterfly_map_names),
             .help = "A flat drawing, or one of the maps of a lifelike material."},
};
static const LepidaSchema butterfly_schema = {
    LEPIDA_SCHEMA("texture.butterfly", "options", butterfly),
    .help = "A butterfly seen from above, head at the top, for an alpha cutout on a plane."};

enum { GLOW_SIZE, SHARPNESS };
static const LepidaProperty glow[] = {
    [GLOW_SIZE] = {"size", LEPIDA_IS_NUMBER_IN(128, 2, 4096), .flags = LEPIDA_INTEGER,
                   .help = "Width and height in pixels."},
    [SHARPNESS] =
        {"sharpness", LEPIDA_IS_NUMBER_IN(4, 0, 1000),
         .help = "Alpha is (1 − r²) to this power: 0 gives a flat disc, more a smaller core."},
};
static const LepidaSchema glow_schema = {
    LEPIDA_SCHEMA("texture.glow", "options", glow),
    .help = "A soft white sprite that fades to its edge, for blended particles."};

const LepidaSchema *const lepida_texture_schemas[] = {&butterfly_schema, &glow_schema, NULL};

void *lepida_asset_generate(const LepidaRecord *options, LepidaError *error) {
  if (lepida_record_schema(options) == &butterfly_schema) {
    return lepida_butterfly_paint(
        (LepidaButterfly){.species = lepida_record_integer(options, SPECIES),
                          .seed = lepida_record_integer(options, SEED),
                          .size = lepida_record_integer(options, BUTTERFLY_SIZE),
                          .map = lepida_record_integer(options, MAP)},
        error);
  }
  if (lepida_record_schema(options) == &glow_schema) {
    return lepida_glow_paint(lepida_record_integer(options, GLOW_SIZE),
                             lepida_record_number(options, SHARPNESS, 0), error);
  }
  if (lepida_record_schema(options) == lepida_butterfly_mesh_schemas[0]) {
    return lepida_butterfly_mesh(options, error);
  }
  const LepidaPrimitive primitive = lepida_primitive_from_options(options);
  return lepida_primitive_generate(&primitive, error);
}

const LepidaProperty lepida_texture_side_property = {
    LEPIDA_IS_OPTIONAL_NUMBER(1, LEPIDA_MAX_TEXTURE_SIDE), .flags = LEPIDA_INTEGER};

LepidaTexture *lepida_texture_from_bytes(int width, int height, const void *pixels, size_t size,
                                         LepidaError *error) {
  const size_t expected = (size_t)width * (size_t)height * 4;
  if (size != expected) {
    lepida_error_set(error, "pixels has %zu bytes, but %dx%d RGBA pixels take %zu", size, width,
                     height, expected);
    return NULL;
  }
  LepidaTexture *texture = lepida_texture_new(width, height, error);
  if (texture) {
    memcpy(texture->pixels, pixels, size);
  }
  return texture;
}

enum { POSITION, ROTATION, SCALE };
static const LepidaProperty transform[] = {
    [POSITION] = {"position", LEPIDA_IS_VEC3(0, 0, 0), .help = "Translation, applied last."},
    [ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), .help = "Degrees, applied Z, X, then Y."},
    [SCALE] = {"scale", LEPIDA_IS_VEC3(1, 1, 1), .flags = LEPIDA_OR_SCALAR,
               .help = "Scale, applied first."},
};
const LepidaSchema lepida_mesh_transform_schema = {
    LEPIDA_SCHEMA("mesh:transformed", "options", transform),
    .help = "Returns a translated, rotated or scaled copy."};

LepidaMesh *lepida_mesh_transformed_by(const LepidaMesh *mesh, const LepidaRecord *options,
                                       LepidaError *error) {
  const mat4s matrix = lepida_transform(lepida_record_vec3(options, POSITION, 0),
                                        lepida_record_vec3(options, ROTATION, 0),
                                        lepida_record_vec3(options, SCALE, 0));
  return lepida_mesh_transformed(mesh, matrix, error);
}

const LepidaVertexAttribute lepida_vertex_attributes[] = {
    {{"positions", LEPIDA_IS_VEC3(0, 0, 0)}, offsetof(LepidaVertex, position)},
    {{"normals", LEPIDA_IS_VEC3(0, 0, 0)}, offsetof(LepidaVertex, normal)},
    {{"uvs", LEPIDA_IS_VECTOR_IN(2, -LEPIDA_HUGE, LEPIDA_HUGE), .initial = LEPIDA_VEC2(0, 0)},
     offsetof(LepidaVertex, uv)},
    {{"colors", LEPIDA_IS_COLOR(1, 1, 1)}, offsetof(LepidaVertex, color)},
};

LepidaMesh *lepida_mesh_begin(size_t vertex_count, bool has_indices, size_t index_count,
                              LepidaError *error) {
  const bool is_indexed = has_indices && vertex_count > 0;
  const size_t count = is_indexed ? index_count : vertex_count;
  if (count == 0 || count % 3 != 0) {
    lepida_error_set(error, "%zu %s do not make triangles, which take three each", count,
                     is_indexed ? "indices" : "positions");
    return NULL;
  }
  LepidaMesh *mesh = lepida_mesh_new(vertex_count, count / 3, error);
  for (uint32_t i = 0; mesh && !is_indexed && i < count; i++) {
    mesh->indices[i] = i;
  }
  return mesh;
}

bool lepida_mesh_check_count(const LepidaMesh *mesh, const LepidaVertexAttribute *attribute,
                             size_t count, LepidaError *error) {
  return count == mesh->vertex_count ||
         lepida_fail(error, "there are %zu %s for %zu positions", count, attribute->property.name,
                     mesh->vertex_count);
}

void lepida_mesh_store(LepidaMesh *mesh, const LepidaVertexAttribute *attribute, size_t vertex,
                       const LepidaValue *value) {
  float *floats = (float *)((char *)&mesh->vertices[vertex] + attribute->offset);
  for (int component = 0; component < value->width; component++) {
    floats[component] = (float)value->components[component];
  }
}

LepidaProperty lepida_mesh_index_property(const LepidaMesh *mesh, int first, int width) {
  return (LepidaProperty){"indices",
                          .kind = width > 1 ? LEPIDA_KIND_VECTOR : LEPIDA_KIND_NUMBER,
                          .width = width,
                          .min = first,
                          .max = (double)mesh->vertex_count - 1 + first,
                          .flags = LEPIDA_INTEGER};
}
