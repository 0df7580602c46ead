// The nodes of a scene. Callbacks may add and remove nodes, and seeking back undoes that.
#pragma once

#include "base/hash_map.h"
#include "particles/swarm_schema.h"

typedef struct LepidaAddition {
  uint64_t order;   // among all nodes ever added
  uint64_t ordinal; // among the swarms; it seeds the swarm's random streams
  LepidaTicks time; // when a swarm begins
  bool by_callback;
} LepidaAddition;

// Swarms that callbacks add are numbered separately, so every replay gives the same ordinals.
typedef struct LepidaNodeCounts {
  uint64_t nodes, swarms, callback_swarms;
  uint64_t built; // the nodes that were added while the scene was being built
} LepidaNodeCounts;

typedef struct LepidaNodeEntry {
  LepidaRecord *node; // retained
  LepidaAddition addition;
  LepidaClockOffsets clock_offsets;
  bool by_live_callback; // a callback of a live scene added it, which nothing undoes
} LepidaNodeEntry;

typedef struct LepidaNodeList {
  // The first `count` are in the scene, in the order added. Callbacks removed the rest.
  LepidaNodeEntry *entries;
  size_t count, total;
  // A removal leaves this node, which has no name and is not drawn, so that no entry has to move.
  // Gaps count as added by a callback, and are closed once they are half of the entries.
  LepidaRecord *gap;
  size_t gap_count;
  LepidaHashMap indices; // of the entries, by the serial of their node
  LepidaNodeCounts added;
} LepidaNodeList;

// A swarm that a callback adds begins at `time`. Any other begins at 0 and catches up.
bool lepida_node_list_add(LepidaNodeList *nodes, LepidaScene *scene, LepidaRecord *node,
                          bool in_callback, LepidaTicks time, LepidaError *error);
bool lepida_node_list_remove(LepidaNodeList *nodes, const LepidaRecord *node, bool in_callback,
                             LepidaError *error);

// Fails if the node is not in the scene.
LepidaNodeEntry *lepida_node_list_entry(const LepidaNodeList *nodes, const LepidaRecord *node,
                                        LepidaError *error);

// Returns the first node with this name, or NULL.
LepidaRecord *lepida_node_list_find(const LepidaNodeList *nodes, const char *name);

// Restores the list as it was before any callback ran, and resets all swarms and clock offsets.
void lepida_node_list_rewind(LepidaNodeList *nodes);

// Reading requires a rewound list. Clock offsets are skipped unless `clock_offsets` is set.
bool lepida_node_list_serialize(LepidaNodeList *nodes, LepidaScene *scene, bool clock_offsets,
                                LepidaSerializer *serializer, LepidaError *error);

// Makes room for `count` more entries.
bool lepida_node_list_reserve(LepidaNodeList *nodes, size_t count, LepidaError *error);

// Makes these the scene's nodes, for which there must be room. It retains them, takes their clock
// offsets, and leaves the state of their swarms to the caller. If `is_undoable`, a rewind undoes
// it.
void lepida_node_list_replace(LepidaNodeList *nodes, LepidaScene *scene, LepidaNodeEntry *entries,
                              size_t count, LepidaNodeCounts added, bool is_undoable);

void lepida_node_list_free(LepidaNodeList *nodes);
