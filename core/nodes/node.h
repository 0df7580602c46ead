// The base of everything in a scene: a name, a transform, a parent and a visibility flag.
#pragma once

#include "properties/record.h"

enum {
  LEPIDA_NODE_NAME,
  LEPIDA_NODE_POSITION,
  LEPIDA_NODE_ROTATION,
  LEPIDA_NODE_SCALE,
  LEPIDA_NODE_PARENT,
  LEPIDA_NODE_VISIBLE,
  LEPIDA_NODE_END, // the index of a node type's first property of its own
};

// The first rows of every node type's property table.
// clang-format off
#define LEPIDA_NODE_PROPERTIES                                                                     \
  [LEPIDA_NODE_NAME] = {"name", .kind = LEPIDA_KIND_STRING,                                        \
    .help = "The name that `scene:find` looks up."},                                               \
  [LEPIDA_NODE_POSITION] = {"position", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,                  \
    .help = "Position in the parent's space."},                                                    \
  [LEPIDA_NODE_ROTATION] = {"rotation", LEPIDA_IS_VEC3(0, 0, 0), LEPIDA_ANIMATED,                  \
    .help = "Euler angles in degrees about X, Y and Z, applied in the order Z, X, Y."},            \
  [LEPIDA_NODE_SCALE] = {"scale", LEPIDA_IS_VEC3(1, 1, 1), LEPIDA_ANIMATED,                        \
    .flags = LEPIDA_OR_SCALAR, .help = "Scale along the node's own axes."},                        \
  [LEPIDA_NODE_PARENT] = {"parent", LEPIDA_IS_RESOURCE("node"), .flags = LEPIDA_PARENT,            \
    .help = "The node whose transform and visibility this one inherits."},                         \
  [LEPIDA_NODE_VISIBLE] = {"visible", LEPIDA_IS_BOOLEAN(true),                                     \
    .help = "False hides the node, its shadow and its children."}
// clang-format on

// Returns the local-to-world matrix at a scene time.
mat4s lepida_node_transform(const LepidaRecord *node, double time);

// Returns whether the node and all its ancestors are visible.
bool lepida_node_is_visible(const LepidaRecord *node);

// A node that was never in a scene can be a behaviour's target, but one that was removed cannot.
// A replay repeats a callback's removal, so that counts only after its time. An edit always counts.
void lepida_node_note_removal(LepidaRecord *node, bool in_callback, LepidaTicks time);
bool lepida_node_was_removed(const LepidaRecord *node, LepidaTicks time);

// Writes a description for an error message, such as "object 'lid'", and returns `text`.
const char *lepida_node_describe(const LepidaRecord *node, char text[96]);
