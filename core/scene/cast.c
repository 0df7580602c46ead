#include "scene/cast.h"

#include "particles/snapshot.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_TRANSIENT_ORDINAL ((uint64_t)1 << 48)

static size_t index_of(const LepidaCast *cast, const LepidaRecord *node) {
  size_t index = 0;
  while (index < cast->total && cast->members[index].node != node) {
    index++;
  }
  return index;
}

LepidaMember *lepida_cast_member(const LepidaCast *cast, const LepidaRecord *node,
                                 LepidaError *error) {
  const size_t index = index_of(cast, node);
  char words[96];
  if (index >= cast->count) {
    lepida_error_set(error, "the %s is not in this scene", lepida_node_describe(node, words));
    return NULL;
  }
  return &cast->members[index];
}

static const LepidaAnchors *anchors_of(const void *context, const LepidaRecord *node) {
  const LepidaCast *cast = context;
  const size_t index = index_of(cast, node);
  return index < cast->count ? &cast->members[index].anchors : NULL;
}

LepidaStage lepida_cast_stage(const LepidaCast *cast) {
  return (LepidaStage){cast, anchors_of};
}

LepidaRecord *lepida_cast_find(const LepidaCast *cast, const char *name) {
  for (size_t i = 0; i < cast->count; i++) {
    const char *own = lepida_record_string(cast->members[i].node, LEPIDA_NODE_NAME);
    if (own && strcmp(own, name) == 0) {
      return cast->members[i].node;
    }
  }
  return NULL;
}

static void move_member(LepidaCast *cast, size_t from, size_t to) {
  LepidaMember *members = cast->members;
  const LepidaMember member = members[from];
  if (from < to) {
    memmove(&members[from], &members[from + 1], (to - from) * sizeof member);
  } else {
    memmove(&members[to + 1], &members[to], (from - to) * sizeof member);
  }
  members[to] = member;
}

bool lepida_cast_add(LepidaCast *cast, void *scene, LepidaRecord *node, bool in_callback,
                     LepidaTicks time, LepidaError *error) {
  LepidaSwarm *swarm = lepida_as_swarm(node);
  const size_t index = index_of(cast, node);
  char words[96];
  if (index < cast->count) {
    return lepida_fail(error, "the %s is in this scene already", lepida_node_describe(node, words));
  }
  if (index == cast->total && swarm && swarm->scene) {
    return lepida_fail(error, "the %s is in another scene; remove it from that one first",
                       lepida_node_describe(node, words));
  }
  if (index == cast->total) {
    if (!LEPIDA_RESERVE(cast->members, cast->total + 1, error)) {
      return false;
    }
    LepidaMember *member = &cast->members[cast->total++];
    *member =
        (LepidaMember){.node = lepida_retain(node),
                       .entrance = {.order = cast->added.nodes++, .is_transient = in_callback}};
    if (swarm) {
      swarm->scene = scene;
      swarm->stage = lepida_cast_stage(cast);
      member->entrance.ordinal = in_callback
                                     ? FIRST_TRANSIENT_ORDINAL + cast->added.transient_swarms++
                                     : ++cast->added.swarms;
    }
  }
  cast->members[index].entrance.time = in_callback ? time : 0;
  move_member(cast, index, cast->count++);
  return true;
}

static void reset(LepidaMember *member) {
  LepidaSwarm *swarm = lepida_as_swarm(member->node);
  if (swarm) {
    lepida_swarm_stop(swarm);
  }
  lepida_anchors_free(&member->anchors);
}

static void dismiss(LepidaMember *member) {
  LepidaSwarm *swarm = lepida_as_swarm(member->node);
  if (swarm) {
    lepida_swarm_leave(swarm);
  }
  lepida_anchors_free(&member->anchors);
  lepida_release(member->node);
}

bool lepida_cast_remove(LepidaCast *cast, const LepidaRecord *node, bool in_callback,
                        LepidaError *error) {
  const LepidaMember *member = lepida_cast_member(cast, node, error);
  if (!member) {
    return false;
  }
  move_member(cast, (size_t)(member - cast->members), cast->total - 1);
  cast->count--;
  LepidaMember *last = &cast->members[cast->total - 1];
  if (in_callback && !last->entrance.is_transient) {
    reset(last);
  } else {
    dismiss(last);
    cast->total--;
  }
  return true;
}

static int compare_order(const void *a, const void *b) {
  const uint64_t first = ((const LepidaMember *)a)->entrance.order;
  const uint64_t second = ((const LepidaMember *)b)->entrance.order;
  return (first > second) - (first < second);
}

void lepida_cast_rewind(LepidaCast *cast) {
  size_t kept = 0;
  for (size_t i = 0; i < cast->total; i++) {
    LepidaMember *member = &cast->members[i];
    if (member->entrance.is_transient) {
      dismiss(member);
    } else {
      reset(member);
      member->entrance.time = 0;
      cast->members[kept++] = *member;
    }
  }
  cast->count = cast->total = kept;
  cast->added.transient_swarms = 0;
  if (kept > 1) {
    qsort(cast->members, kept, sizeof *cast->members, compare_order);
  }
}

// The members themselves are passed before any of their state, which is the part that can fail, so
// that a cast is whole after a failure and can be rewound.
static bool tape_members(LepidaCast *cast, void *scene, LepidaTape *tape, LepidaError *error) {
  // The tape holds all that are here, and the array had room for its members when it was written.
  while (lepida_tape_reads(tape) && cast->total > 0) {
    lepida_release(cast->members[--cast->total].node);
  }
  bool ok = LEPIDA_TAPE_ARRAY(tape, cast->members, cast->total, error);
  LEPIDA_TAPE(tape, cast->count);
  LEPIDA_TAPE(tape, cast->added.transient_swarms);
  size_t kept = 0;
  for (size_t i = 0; i < cast->total; i++) {
    LepidaMember member = cast->members[i];
    lepida_tape_resource(tape, &member.node);
    LEPIDA_TAPE(tape, member.entrance);
    LepidaSwarm *swarm = lepida_as_swarm(member.node);
    if (swarm && swarm->scene && swarm->scene != scene) {
      ok = lepida_fail(error, "a swarm has joined another scene");
      lepida_release(swarm);
      continue;
    }
    if (swarm) {
      swarm->scene = scene;
      swarm->stage = lepida_cast_stage(cast);
    }
    cast->members[kept++] = member;
  }
  cast->total = kept;
  return ok;
}

bool lepida_cast_tape(LepidaCast *cast, void *scene, bool anchors, LepidaTape *tape,
                      LepidaError *error) {
  bool ok = tape_members(cast, scene, tape, error);
  for (size_t i = 0; ok && i < cast->count; i++) {
    LepidaMember *member = &cast->members[i];
    LepidaSwarm *swarm = lepida_as_swarm(member->node);
    ok = (!anchors || lepida_anchors_tape(&member->anchors, tape, error)) &&
         (!swarm || lepida_swarm_tape(swarm, tape, error));
  }
  return ok;
}

void lepida_cast_free(LepidaCast *cast) {
  for (size_t i = 0; i < cast->total; i++) {
    dismiss(&cast->members[i]);
  }
  lepida_free(cast->members);
}
