#include "scene/node_list.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_CALLBACK_ORDINAL ((uint64_t)1 << 48)

static const LepidaProperty gap_properties[] = {LEPIDA_NODE_PROPERTIES};
static const LepidaSchema gap_schema = {LEPIDA_SCHEMA("gap", "node", gap_properties)};

// Returns `total` for a node that has no entry.
static size_t index_of(const LepidaNodeList *nodes, const LepidaRecord *node) {
  return lepida_hash_map_get(&nodes->indices, node->resource.serial, nodes->total);
}

static void store_entry(LepidaNodeList *nodes, size_t index, LepidaNodeEntry entry) {
  nodes->entries[index] = entry;
  if (entry.node == nodes->gap) {
    nodes->gap_count++;
  } else {
    lepida_hash_map_set(&nodes->indices, entry.node->resource.serial, index);
  }
}

static void release_node(LepidaNodeList *nodes, const LepidaRecord *node) {
  if (node == nodes->gap) {
    nodes->gap_count--;
  } else {
    lepida_hash_map_remove(&nodes->indices, node->resource.serial);
  }
  lepida_release(node);
}

bool lepida_node_list_reserve(LepidaNodeList *nodes, size_t count, LepidaError *error) {
  nodes->gap = nodes->gap ? nodes->gap : lepida_record_new(&gap_schema, error);
  return nodes->gap && LEPIDA_RESERVE(nodes->entries, nodes->total + count, error) &&
         lepida_hash_map_reserve(&nodes->indices, nodes->total + count, error);
}

LepidaNodeEntry *lepida_node_list_entry(const LepidaNodeList *nodes, const LepidaRecord *node,
                                        LepidaError *error) {
  const size_t index = index_of(nodes, node);
  char label[96];
  if (index >= nodes->count) {
    lepida_error_set(error, "the %s is not in this scene", lepida_node_describe(node, label));
    return NULL;
  }
  return &nodes->entries[index];
}

static const LepidaClockOffsets *clock_offsets_of(const LepidaNodeList *nodes,
                                                  const LepidaRecord *node) {
  const size_t index = index_of(nodes, node);
  return index < nodes->count ? &nodes->entries[index].clock_offsets : NULL;
}

static void attach(LepidaSwarm *swarm, LepidaScene *scene, const LepidaNodeList *nodes) {
  swarm->scene = scene;
  swarm->scene_context = (LepidaSceneContext){nodes, clock_offsets_of};
}

LepidaRecord *lepida_node_list_find(const LepidaNodeList *nodes, const char *name) {
  for (size_t i = 0; i < nodes->count; i++) {
    const char *node_name = lepida_record_string(nodes->entries[i].node, LEPIDA_NODE_NAME);
    if (node_name && strcmp(node_name, name) == 0) {
      return nodes->entries[i].node;
    }
  }
  return NULL;
}

bool lepida_node_list_add(LepidaNodeList *nodes, LepidaScene *scene, LepidaRecord *node,
                          bool in_callback, LepidaTicks time, LepidaError *error) {
  LepidaSwarm *swarm = lepida_as_swarm(node);
  const size_t index = index_of(nodes, node);
  char label[96];
  if (index < nodes->count) {
    return lepida_fail(error, "the %s is in this scene already", lepida_node_describe(node, label));
  }
  if (index == nodes->total && swarm && swarm->scene) {
    return lepida_fail(error, "the %s is in another scene; remove it from that one first",
                       lepida_node_describe(node, label));
  }
  if (index == nodes->total) {
    if (!lepida_node_list_reserve(nodes, 1, error)) {
      return false;
    }
    LepidaNodeEntry *entry = &nodes->entries[nodes->total++];
    *entry =
        (LepidaNodeEntry){.node = lepida_retain(node),
                          .addition = {.order = nodes->added.nodes++, .by_callback = in_callback}};
    if (swarm) {
      attach(swarm, scene, nodes);
      entry->addition.ordinal = in_callback
                                    ? FIRST_CALLBACK_ORDINAL + nodes->added.callback_swarms++
                                    : ++nodes->added.swarms;
    }
  }
  LepidaNodeEntry added = nodes->entries[index];
  added.addition.time = in_callback ? time : 0;
  store_entry(nodes, index, nodes->entries[nodes->count]);
  store_entry(nodes, nodes->count++, added);
  return true;
}

static void reset_entry(LepidaNodeEntry *entry) {
  LepidaSwarm *swarm = lepida_as_swarm(entry->node);
  if (swarm) {
    lepida_swarm_reset(swarm);
  }
  lepida_clock_offsets_free(&entry->clock_offsets);
}

static void release_entry(LepidaNodeList *nodes, LepidaNodeEntry *entry) {
  LepidaSwarm *swarm = lepida_as_swarm(entry->node);
  if (swarm) {
    lepida_swarm_detach(swarm);
  }
  lepida_clock_offsets_free(&entry->clock_offsets);
  release_node(nodes, entry->node);
}

static void close_gaps(LepidaNodeList *nodes) {
  size_t kept = 0;
  nodes->count -= nodes->gap_count;
  for (size_t i = 0; i < nodes->total; i++) {
    if (nodes->entries[i].node == nodes->gap) {
      release_entry(nodes, &nodes->entries[i]);
    } else {
      store_entry(nodes, kept++, nodes->entries[i]);
    }
  }
  nodes->total = kept;
}

bool lepida_node_list_remove(LepidaNodeList *nodes, const LepidaRecord *node, bool in_callback,
                             LepidaError *error) {
  const LepidaNodeEntry *found = lepida_node_list_entry(nodes, node, error);
  if (!found) {
    return false;
  }
  const size_t index = (size_t)(found - nodes->entries);
  if (in_callback && !found->addition.by_callback) {
    if (!lepida_node_list_reserve(nodes, 1, error)) {
      return false;
    }
    reset_entry(&nodes->entries[index]);
    store_entry(nodes, nodes->total++, nodes->entries[index]);
  } else {
    release_entry(nodes, &nodes->entries[index]);
  }
  store_entry(nodes, index,
              (LepidaNodeEntry){lepida_retain(nodes->gap), .addition.by_callback = true});
  if (2 * nodes->gap_count >= nodes->total) {
    close_gaps(nodes);
  }
  return true;
}

static int compare_order(const void *a, const void *b) {
  const uint64_t first = ((const LepidaNodeEntry *)a)->addition.order;
  const uint64_t second = ((const LepidaNodeEntry *)b)->addition.order;
  return (first > second) - (first < second);
}

void lepida_node_list_rewind(LepidaNodeList *nodes) {
  size_t kept = 0;
  for (size_t i = 0; i < nodes->total; i++) {
    LepidaNodeEntry *entry = &nodes->entries[i];
    if (entry->addition.by_callback) {
      release_entry(nodes, entry);
    } else {
      reset_entry(entry);
      entry->addition.time = 0;
      nodes->entries[kept++] = *entry;
    }
  }
  nodes->count = nodes->total = kept;
  nodes->added.callback_swarms = 0;
  if (kept > 1) {
    qsort(nodes->entries, kept, sizeof *nodes->entries, compare_order);
  }
  for (size_t i = 0; i < kept; i++) {
    store_entry(nodes, i, nodes->entries[i]);
  }
}

// Entries are serialised before their state, which is the part that can fail. The list is therefore
// still valid after a failure, and can be rewound.
static bool serialize_entries(LepidaNodeList *nodes, LepidaScene *scene,
                              LepidaSerializer *serializer, LepidaError *error) {
  // The checkpoint retains these nodes too, and there was room for them when it was written.
  while (lepida_serializer_is_reading(serializer) && nodes->total > 0) {
    release_node(nodes, nodes->entries[--nodes->total].node);
  }
  bool ok = LEPIDA_SERIALIZE_ARRAY(serializer, NULL, nodes->entries, nodes->total, error);
  LEPIDA_SERIALIZE(serializer, nodes->count);
  LEPIDA_SERIALIZE(serializer, nodes->added.callback_swarms);
  size_t kept = 0;
  for (size_t i = 0; i < nodes->total; i++) {
    LepidaNodeEntry entry = nodes->entries[i];
    lepida_serialize_resource(serializer, &entry.node);
    LEPIDA_SERIALIZE(serializer, entry.addition);
    LepidaSwarm *swarm = lepida_as_swarm(entry.node);
    if (swarm && swarm->scene && swarm->scene != scene) {
      ok = lepida_fail(error, "a swarm has joined another scene");
      lepida_release(swarm);
      continue;
    }
    if (swarm) {
      attach(swarm, scene, nodes);
    }
    if (lepida_serializer_is_reading(serializer)) {
      store_entry(nodes, kept, entry);
    }
    kept++;
  }
  nodes->total = kept;
  return ok;
}

bool lepida_node_list_serialize(LepidaNodeList *nodes, LepidaScene *scene, bool clock_offsets,
                                LepidaSerializer *serializer, LepidaError *error) {
  bool ok = serialize_entries(nodes, scene, serializer, error);
  for (size_t i = 0; ok && i < nodes->count; i++) {
    LepidaNodeEntry *entry = &nodes->entries[i];
    LepidaSwarm *swarm = lepida_as_swarm(entry->node);
    ok = (!clock_offsets ||
          lepida_clock_offsets_serialize(&entry->clock_offsets, serializer, error)) &&
         (!swarm || lepida_swarm_serialize(swarm, serializer, error));
  }
  return ok;
}

void lepida_node_list_replace(LepidaNodeList *nodes, LepidaScene *scene, LepidaNodeEntry *entries,
                              size_t count, LepidaNodeCounts added, bool is_undoable) {
  added.nodes = is_undoable ? nodes->added.nodes : added.nodes;
  for (size_t i = 0; i < count; i++) {
    LepidaAddition *addition = &entries[i].addition;
    const size_t index = index_of(nodes, lepida_retain(entries[i].node));
    const bool is_listed = index < nodes->total;
    LepidaNodeEntry *own = is_listed ? &nodes->entries[index] : NULL;
    addition->by_callback = is_undoable && (!is_listed || own->addition.by_callback);
    if (is_undoable) {
      addition->order = is_listed ? own->addition.order : added.nodes++;
    }
    if (is_listed) {
      lepida_clock_offsets_free(&own->clock_offsets);
      release_node(nodes, own->node);
      own->node = NULL;
    }
  }
  size_t removed = 0; // those that a rewind puts back
  for (size_t i = 0; i < nodes->total; i++) {
    LepidaNodeEntry *entry = &nodes->entries[i];
    if (entry->node && is_undoable && !entry->addition.by_callback) {
      reset_entry(entry);
      nodes->entries[removed++] = *entry;
    } else if (entry->node) {
      release_entry(nodes, entry);
    }
  }
  for (size_t i = removed; i-- > 0;) {
    store_entry(nodes, count + i, nodes->entries[i]);
  }
  for (size_t i = 0; i < count; i++) {
    store_entry(nodes, i, entries[i]);
    if (lepida_as_swarm(entries[i].node)) {
      attach(lepida_as_swarm(entries[i].node), scene, nodes);
    }
  }
  nodes->count = count;
  nodes->total = count + removed;
  nodes->added = added;
}

void lepida_node_list_free(LepidaNodeList *nodes) {
  for (size_t i = 0; i < nodes->total; i++) {
    release_entry(nodes, &nodes->entries[i]);
  }
  lepida_free(nodes->entries);
  lepida_release(nodes->gap);
  lepida_hash_map_free(&nodes->indices);
}
