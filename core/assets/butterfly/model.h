// A procedural 3D butterfly, which can be generated at several levels of detail. Its wings have the
// UVs of a picture from above, so that the same textures serve it and its card.
#pragma once

#include "assets/butterfly/model_anatomy.h"
#include "assets/mesh/mesh.h"
#include "properties/record.h"

enum { LEPIDA_BUTTERFLY_LEVELS = 5 };

// The options of `lepida.mesh.butterfly`, as a list that ends with NULL.
extern const LepidaSchema *const lepida_butterfly_mesh_schemas[];

LepidaMesh *lepida_butterfly_mesh(const LepidaRecord *options, LepidaError *error);

// Returns a butterfly's mesh at another level, from 1, with the same transform.
LepidaMesh *lepida_butterfly_level(const LepidaMesh *butterfly, int level, LepidaError *error);

size_t lepida_butterfly_triangle_count(const LepidaMesh *butterfly, int level);

// Returns the mesh to draw with these textures: a butterfly's card if its wings would cut one of
// them short, and otherwise the mesh itself. The mesh is choice `variant` of `variant_count`, and
// as many textures go with the meshes one to one.
const LepidaMesh *lepida_butterfly_or_card(const LepidaMesh *mesh, size_t variant,
                                           size_t variant_count, const LepidaValue *textures);
