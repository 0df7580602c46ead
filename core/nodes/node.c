#include "nodes/node.h"

#include <stdio.h>

static const LepidaRecord *parent_of(const LepidaRecord *node) {
  return lepida_record_resource(node, LEPIDA_NODE_PARENT);
}

static mat4s local_transform(const LepidaRecord *node, double time) {
  return lepida_transform(lepida_record_vec3(node, LEPIDA_NODE_POSITION, time),
                          lepida_record_vec3(node, LEPIDA_NODE_ROTATION, time),
                          lepida_record_vec3(node, LEPIDA_NODE_SCALE, time));
}

mat4s lepida_node_transform(const LepidaRecord *node, double time) {
  mat4s transform = local_transform(node, time);
  while ((node = parent_of(node))) {
    transform = glms_mat4_mul(local_transform(node, time), transform);
  }
  return transform;
}

bool lepida_node_is_visible(const LepidaRecord *node) {
  while (node && lepida_record_flag(node, LEPIDA_NODE_VISIBLE)) {
    node = parent_of(node);
  }
  return !node;
}

void lepida_node_note_removal(LepidaRecord *node, bool in_callback, LepidaTicks time) {
  const LepidaTicks from = in_callback ? time + 1 : INT64_MIN;
  if (!lepida_node_was_removed(node, from)) {
    node->removed_from = from;
  }
  if (!in_callback) {
    node->revision = lepida_serial_next(); // so that a swarm at time 0 is prewarmed again
  }
}

bool lepida_node_was_removed(const LepidaRecord *node, LepidaTicks time) {
  return node->removed_from != 0 && node->removed_from <= time;
}

const char *lepida_node_describe(const LepidaRecord *node, char text[96]) {
  const char *name = lepida_record_string(node, LEPIDA_NODE_NAME);
  snprintf(text, 96, name ? "%s '%.64s'" : "%s", node->resource.type->name, name);
  return text;
}
