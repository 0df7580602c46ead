// What a binding calls to construct meshes and textures from options or from the host's data.
#pragma once

#include "assets/butterfly/model.h"
#include "assets/image/texture.h"
#include "assets/mesh/primitives.h"

// The options of the generated textures. Ends with NULL.
extern const LepidaSchema *const lepida_texture_schemas[];

// Returns the mesh or texture that a record of a primitive schema or texture schema describes.
void *lepida_asset_generate(const LepidaRecord *options, LepidaError *error);

// The limits of a width or a height.
extern const LepidaProperty lepida_texture_side_property;

// Copies RGBA bytes, top row first. Fails unless `size` matches the dimensions.
LepidaTexture *lepida_texture_from_bytes(int width, int height, const void *pixels, size_t size,
                                         LepidaError *error);

// Returns a transformed copy. `options` is a record of the schema.
extern const LepidaSchema lepida_mesh_transform_schema;
LepidaMesh *lepida_mesh_transformed_by(const LepidaMesh *mesh, const LepidaRecord *options,
                                       LepidaError *error);

// The vertex data that a host can supply and read back.
enum { LEPIDA_VERTEX_ATTRIBUTE_COUNT = 4 };
typedef struct LepidaVertexAttribute {
  LepidaProperty property;
  size_t offset; // of its floats in a LepidaVertex
} LepidaVertexAttribute;
extern const LepidaVertexAttribute lepida_vertex_attributes[LEPIDA_VERTEX_ATTRIBUTE_COUNT];

// Returns a mesh to fill in and finish. Without indices, every three vertices make a triangle.
LepidaMesh *lepida_mesh_begin(size_t vertex_count, bool has_indices, size_t index_count,
                              LepidaError *error);

// Fails unless a list of `count` values gives the attribute one for each vertex.
bool lepida_mesh_check_count(const LepidaMesh *mesh, const LepidaVertexAttribute *attribute,
                             size_t count, LepidaError *error);

// Stores a value that the attribute's property has accepted.
void lepida_mesh_store(LepidaMesh *mesh, const LepidaVertexAttribute *attribute, size_t vertex,
                       const LepidaValue *value);

// Returns the type and limits of `width` indices, for a host that counts vertices from `first`.
LepidaProperty lepida_mesh_index_property(const LepidaMesh *mesh, int first, int width);
