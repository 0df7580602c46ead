#include "scene/emitter_graph.h"

#include "base/interrupt.h"
#include "base/kernel_math.h"
#include "particles/behaviors/targets.h"
#include "particles/emit/sub_emitters.h"
#include "particles/lifecycle.h"
#include "particles/rate_edits.h"
#include "scene/timeline/loop.h"
#include "scene/timeline/seek_budget.h"

enum { MAX_CHAIN_LENGTH = 16 };

static bool fail_in_swarm(const LepidaSwarm *swarm, LepidaError *error) {
  char name[96];
  return lepida_fail_prefixed(error, "%s: ", lepida_node_describe(&swarm->record, name));
}

// Returns NULL for a sub-emitter that does nothing.
static LepidaSwarm *linked_child(const LepidaSwarm *parent, size_t index) {
  return parent->graph.linked_children >> index & 1 ? lepida_sub_emitter_child(parent, index)
                                                    : NULL;
}

static bool check_child(const LepidaNodeList *nodes, const LepidaSwarm *parent, size_t index,
                        LepidaError *error) {
  if (lepida_node_list_entry(nodes, &lepida_sub_emitter_child(parent, index)->record, error)) {
    return true;
  }
  lepida_error_prefix(error, "sub_emitters[%zu]: ", index + 1);
  return fail_in_swarm(parent, error);
}

// Union-find with path halving.
static LepidaSwarm *root_of(LepidaSwarm *swarm) {
  while (swarm->graph.root) {
    LepidaSwarm *above = swarm->graph.root->graph.root;
    swarm->graph.root = above ? above : swarm->graph.root;
    swarm = swarm->graph.root;
  }
  return swarm;
}

// Makes each descendant's depth greater than that of all its parents.
static bool assign_depths(const LepidaSwarm *parent, int *max_depth, LepidaError *error) {
  *max_depth = LEPIDA_MAX(*max_depth, parent->graph.depth);
  if (parent->graph.depth == MAX_CHAIN_LENGTH) {
    return lepida_fail(error, "sub-emitters chain at most %d swarms", MAX_CHAIN_LENGTH);
  }
  for (size_t i = 0; i < lepida_sub_emitter_count(parent); i++) {
    LepidaSwarm *child = linked_child(parent, i);
    if (child && child->graph.depth <= parent->graph.depth) {
      child->graph.depth = parent->graph.depth + 1;
      if (!assign_depths(child, max_depth, error)) {
        return false;
      }
    }
  }
  return true;
}

static bool join_children(const LepidaNodeList *nodes, LepidaSwarm *parent, LepidaError *error) {
  for (size_t i = 0; i < lepida_sub_emitter_count(parent); i++) {
    LepidaSwarm *child = lepida_sub_emitter_child(parent, i);
    if (!child) {
      continue; // the undo log cleared this child to break a cycle
    }
    if (!check_child(nodes, parent, i, error)) {
      if (lepida_node_was_removed(&child->record, INT64_MAX)) {
        continue;
      }
      return false;
    }
    parent->graph.linked_children |= 1U << i;
    child->graph.parent_count++;
    if (root_of(child) != root_of(parent)) {
      root_of(child)->graph.root = root_of(parent);
    }
  }
  return true;
}

static bool join_targets(LepidaSwarm *swarm, LepidaError *error) {
  LepidaSwarm *targets[LEPIDA_MAX_BEHAVIORS];
  const int count = lepida_swarm_targets(swarm, targets);
  for (int i = 0; i < count; i++) {
    swarm->graph.parent_count++;
    if (root_of(swarm) != root_of(targets[i])) {
      root_of(swarm)->graph.root = root_of(targets[i]);
    }
  }
  return lepida_targets_check(&swarm->record, error);
}

// Puts each of the parent's sub-emitters at the front of its child's list.
static void link_sources(LepidaSwarm *parent) {
  for (size_t i = lepida_sub_emitter_count(parent); i-- > 0;) {
    LepidaSwarm *child = linked_child(parent, i);
    if (child) {
      parent->graph.next_source[i] = child->graph.first_source;
      child->graph.first_source = (LepidaSubEmitterLink){parent, i};
    }
  }
}

// Links each group's swarms in order of depth, then in the order of the node list.
static void link_groups(const LepidaNodeList *nodes, int max_depth) {
  for (int depth = max_depth; depth >= 0; depth--) {
    for (size_t i = nodes->count; i-- > 0;) {
      LepidaSwarm *swarm = lepida_as_swarm(nodes->entries[i].node);
      if (swarm && swarm->graph.depth == depth) {
        swarm->graph.next = root_of(swarm)->graph.head;
        root_of(swarm)->graph.head = swarm;
        link_sources(swarm);
      }
    }
  }
  for (size_t i = 0; i < nodes->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(nodes->entries[i].node);
    if (swarm) {
      swarm->graph.head = root_of(swarm)->graph.head;
    }
  }
}

bool lepida_emitter_graph_build(const LepidaNodeList *nodes, LepidaStepConfig config,
                                LepidaError *error) {
  for (size_t i = 0; i < nodes->count; i++) {
    const LepidaNodeEntry *entry = &nodes->entries[i];
    LepidaSwarm *swarm = lepida_as_swarm(entry->node);
    config.ordinal = entry->addition.ordinal;
    config.origin = entry->addition.time;
    if (swarm) {
      swarm->scene_context.loop = config.loop;
      swarm->graph = (LepidaEmitterGraphNode){.config = config,
                                              .starts_alone = config.is_live || config.origin > 0 ||
                                                              entry->addition.by_callback};
    }
  }
  for (size_t i = 0; i < nodes->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(nodes->entries[i].node);
    if (swarm && !join_children(nodes, swarm, error)) {
      return false;
    }
  }
  for (size_t i = 0; i < nodes->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(nodes->entries[i].node);
    if (swarm) {
      swarm->graph.family = root_of(swarm);
    }
  }
  int max_depth = 0;
  for (size_t i = 0; i < nodes->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(nodes->entries[i].node);
    if (swarm && !(assign_depths(swarm, &max_depth, error) && join_targets(swarm, error))) {
      return fail_in_swarm(swarm, error);
    }
  }
  link_groups(nodes, max_depth);
  return true;
}

bool lepida_emitter_graph_check_removals(const LepidaNodeList *nodes, LepidaError *error) {
  for (size_t n = 0; n < nodes->count; n++) {
    const LepidaSwarm *parent = lepida_as_swarm(nodes->entries[n].node);
    for (size_t i = 0; parent && i < lepida_sub_emitter_count(parent); i++) {
      const LepidaSwarm *child = lepida_sub_emitter_child(parent, i);
      if (child && lepida_node_was_removed(&child->record, INT64_MIN) &&
          !check_child(nodes, parent, i, error)) {
        return false;
      }
    }
  }
  return true;
}

// In a loop, each depth becomes periodic only after the one above it, so their pre-rolls add up.
static LepidaTicks group_preroll(const LepidaSwarm *head) {
  const LepidaTicks loop = head->graph.config.loop;
  LepidaTicks sum = 0;
  LepidaTicks longest = 0;
  for (const LepidaSwarm *swarm = head; loop > 0 && swarm; swarm = swarm->graph.next) {
    const LepidaTicks preroll = lepida_loop_preroll(swarm, loop);
    longest = LEPIDA_MAX(longest, preroll);
    if (!swarm->graph.next || swarm->graph.next->graph.depth > swarm->graph.depth) {
      sum += longest;
      longest = 0;
    }
  }
  return sum;
}

// A child starts as early as any parent that restarts with it, to receive that parent's events.
static void restart_where_needed(LepidaSwarm *head) {
  const LepidaTicks preroll = group_preroll(head);
  bool restart_all = false;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    swarm->graph.preroll = preroll;
    swarm->graph.is_starting = lepida_swarm_needs_restart(swarm);
    swarm->graph.first_step = lepida_swarm_own_first_step(swarm);
    if (swarm->graph.is_starting && !swarm->graph.starts_alone) {
      restart_all = swarm->graph.family->graph.family_restarts = true;
    }
  }
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    swarm->graph.is_starting |=
        swarm->graph.family->graph.family_restarts || (restart_all && swarm->clock.now == 0);
    if (!swarm->graph.is_starting) {
      continue;
    }
    lepida_swarm_start(swarm);
    for (size_t i = 0; i < lepida_sub_emitter_count(swarm); i++) {
      LepidaSwarm *child = linked_child(swarm, i);
      if (child && child->graph.config.origin <= swarm->clock.config.origin) {
        child->graph.first_step = LEPIDA_MIN(child->graph.first_step, swarm->graph.first_step);
      }
    }
  }
}

// An idle group skips to `last`, stopping only at the steps where its swarms begin.
static int64_t next_step(LepidaSwarm *head, int64_t last) {
  int64_t next = last + 1;
  bool is_idle = true;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    next = LEPIDA_MIN(next, swarm->clock.step + 1);
    is_idle &= lepida_swarm_is_idle(swarm);
    const int64_t origin = swarm->clock.config.origin / swarm->clock.config.step_ticks;
    last = swarm->clock.step < origin ? LEPIDA_MIN(last, origin) : last;
  }
  return is_idle ? LEPIDA_MAX(next, last) : next;
}

static bool step_group(LepidaSwarm *head, LepidaTicks time, uint64_t *work, LepidaWorkers *workers,
                       LepidaError *error) {
  bool all_starting = true;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    all_starting &= swarm->graph.is_starting;
    if (!lepida_seek_budget_check_swarm((LepidaSeekBudget){0}, swarm, time, error) ||
        !lepida_rate_edits_apply(swarm, workers, error) ||
        !lepida_swarm_begin_advance(swarm, time, workers, error)) {
      return fail_in_swarm(swarm, error);
    }
  }
  const int64_t last = time / head->clock.config.step_ticks;
  LepidaSeekBudget spent = {0}; // prewarming or catching up can take many steps
  for (int64_t next; (next = next_step(head, last)) <= last; spent.steps++) {
    // A group that is still starting has no state to lose to an interrupt.
    if (all_starting && !lepida_interrupt_check(error)) {
      return false;
    }
    if (head->graph.next && !lepida_targets_record(head, next, workers, error)) {
      return false;
    }
    for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
      swarm->graph.has_stepped = swarm->clock.step < next;
      if ((swarm->graph.has_stepped && !lepida_swarm_step_to(swarm, next, workers, error)) ||
          (next % 16 == 0 && !lepida_seek_budget_check_swarm(spent, swarm, time, error))) {
        return fail_in_swarm(swarm, error);
      }
      spent.particle_steps += (double)lepida_swarm_count(swarm);
      *work += swarm->graph.has_stepped && next > swarm->graph.first_step ? swarm->columns.rows : 0;
    }
  }
  return true;
}

bool lepida_emitter_graph_advance(LepidaSwarm *head, LepidaTicks time, uint64_t *work,
                                  LepidaWorkers *workers, LepidaError *error) {
  restart_where_needed(head);
  const bool ok = step_group(head, time, work, workers, error);
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->graph.next) {
    // A live swarm cannot be simulated again, so it loses the steps that were not taken.
    const bool skips = !ok && swarm->graph.config.is_live &&
                       !(swarm->graph.is_starting && error->code == LEPIDA_ERROR_INTERRUPTED);
    if (skips) {
      lepida_swarm_skip_to(swarm, time / swarm->clock.config.step_ticks);
    }
    swarm->start.is_done = ok || skips;
    swarm->clock.now = time;
  }
  return ok;
}
