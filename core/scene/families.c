#include "scene/families.h"

#include "base/interrupt.h"
#include "base/kernel_math.h"
#include "particles/sub_emitters.h"
#include "scene/effort.h"
#include "scene/loop.h"

static bool blame(const LepidaSwarm *swarm, LepidaError *error) {
  char words[96];
  return lepida_fail_within(error, "%s: ", lepida_node_describe(&swarm->record, words));
}

static LepidaSwarm *root_of(LepidaSwarm *swarm) {
  while (swarm->kin.root) {
    swarm = swarm->kin.root;
  }
  return swarm;
}

// Makes each descendant's generation later than its parents'.
static bool descend(const LepidaSwarm *parent, int *last_generation, LepidaError *error) {
  *last_generation = LEPIDA_MAX(*last_generation, parent->kin.generation);
  if (parent->kin.generation == LEPIDA_MAX_GENERATIONS) {
    return lepida_fail(error, "sub-emitters chain at most %d swarms", LEPIDA_MAX_GENERATIONS);
  }
  for (size_t i = 0; i < lepida_sub_emitter_count(parent); i++) {
    LepidaSwarm *child = lepida_sub_emitter_child(parent, i);
    if (child && child->kin.generation <= parent->kin.generation) {
      child->kin.generation = parent->kin.generation + 1;
      if (!descend(child, last_generation, error)) {
        return false;
      }
    }
  }
  return true;
}

static bool adopt_children(const LepidaCast *cast, LepidaSwarm *parent, LepidaError *error) {
  for (size_t i = 0; i < lepida_sub_emitter_count(parent); i++) {
    LepidaSwarm *child = lepida_sub_emitter_child(parent, i);
    if (!child) {
      continue; // undoing a callback has broken a cycle here
    }
    if (!lepida_cast_member(cast, &child->record, error)) {
      lepida_error_prefix(error, "sub_emitters[%zu]: ", i + 1);
      return blame(parent, error);
    }
    child->kin.parents++;
    if (root_of(child) != root_of(parent)) {
      root_of(child)->kin.root = root_of(parent);
    }
  }
  return true;
}

// Lists each family by generation, and within one, in the order of the cast.
static void line_up(const LepidaCast *cast, int last_generation) {
  for (int generation = last_generation; generation >= 0; generation--) {
    for (size_t i = cast->count; i-- > 0;) {
      LepidaSwarm *swarm = lepida_as_swarm(cast->members[i].node);
      if (swarm && swarm->kin.generation == generation) {
        swarm->kin.next = root_of(swarm)->kin.head;
        root_of(swarm)->kin.head = swarm;
      }
    }
  }
  for (size_t i = 0; i < cast->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(cast->members[i].node);
    if (swarm) {
      swarm->kin.head = root_of(swarm)->kin.head;
    }
  }
}

bool lepida_families_find(const LepidaCast *cast, LepidaTempo tempo, LepidaError *error) {
  for (size_t i = 0; i < cast->count; i++) {
    const LepidaMember *member = &cast->members[i];
    LepidaSwarm *swarm = lepida_as_swarm(member->node);
    tempo.ordinal = member->entrance.ordinal;
    tempo.origin = member->entrance.time;
    if (swarm) {
      swarm->stage.loop = tempo.loop;
      swarm->kin = (LepidaKin){.tempo = tempo, .is_transient = member->entrance.is_transient};
    }
  }
  for (size_t i = 0; i < cast->count; i++) {
    LepidaSwarm *swarm = lepida_as_swarm(cast->members[i].node);
    if (swarm && !adopt_children(cast, swarm, error)) {
      return false;
    }
  }
  int last_generation = 0;
  for (size_t i = 0; i < cast->count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(cast->members[i].node);
    if (swarm && !descend(swarm, &last_generation, error)) {
      return blame(swarm, error);
    }
  }
  line_up(cast, last_generation);
  return true;
}

// In a loop, each generation settles only once the one before it has.
static LepidaTicks run_up_of(const LepidaSwarm *head) {
  const LepidaTicks loop = head->kin.tempo.loop;
  LepidaTicks sum = 0;
  LepidaTicks longest = 0;
  for (const LepidaSwarm *swarm = head; loop > 0 && swarm; swarm = swarm->kin.next) {
    const LepidaTicks own = lepida_loop_run_up(swarm, loop);
    longest = LEPIDA_MAX(longest, own);
    if (!swarm->kin.next || swarm->kin.next->kin.generation > swarm->kin.generation) {
      sum += longest;
      longest = 0;
    }
  }
  return sum;
}

// A child begins as early as any parent that starts with it, to have what that bears meanwhile.
static void start_those_that_must(LepidaSwarm *head) {
  const LepidaTicks run_up = run_up_of(head);
  bool all_must = false;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
    swarm->kin.run_up = run_up;
    swarm->kin.is_starting = lepida_swarm_must_start(swarm);
    swarm->kin.first_step = lepida_swarm_own_first_step(swarm);
    all_must |= swarm->kin.is_starting && swarm->kin.tempo.origin == 0 && !swarm->kin.is_transient;
  }
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
    swarm->kin.is_starting |= all_must;
    if (!swarm->kin.is_starting) {
      continue;
    }
    lepida_swarm_start(swarm);
    for (size_t i = 0; i < lepida_sub_emitter_count(swarm); i++) {
      LepidaSwarm *child = lepida_sub_emitter_child(swarm, i);
      if (child && child->kin.tempo.origin <= swarm->tempo.origin) {
        child->kin.first_step = LEPIDA_MIN(child->kin.first_step, swarm->kin.first_step);
      }
    }
  }
}

// An idle family goes straight to `last`, but for the steps at which its members begin.
static int64_t next_step(LepidaSwarm *head, int64_t last) {
  int64_t next = last + 1;
  bool is_idle = true;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
    next = LEPIDA_MIN(next, swarm->step + 1);
    is_idle &= lepida_swarm_is_idle(swarm);
    const int64_t origin = swarm->tempo.origin / swarm->tempo.step_ticks;
    last = swarm->step < origin ? LEPIDA_MIN(last, origin) : last;
  }
  return is_idle ? LEPIDA_MAX(next, last) : next;
}

static bool run(LepidaSwarm *head, LepidaTicks time, uint64_t *work, LepidaWorkers *workers,
                LepidaError *error) {
  bool all_start = true;
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
    all_start &= swarm->kin.is_starting;
    if (!lepida_swarm_set_out(swarm, time, workers, error)) {
      return blame(swarm, error);
    }
  }
  const int64_t last = time / head->tempo.step_ticks;
  LepidaEffort spent = {0}; // one that is prewarmed, or added late, has far to go
  for (int64_t next; (next = next_step(head, last)) <= last; spent.steps++) {
    // A family that is still starting has nothing to lose by an interrupt.
    if (all_start && !lepida_carry_on(error)) {
      return false;
    }
    for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
      swarm->kin.has_stepped = swarm->step < next;
      if ((swarm->kin.has_stepped && !lepida_swarm_step_to(swarm, next, workers, error)) ||
          (next % 16 == 0 && !lepida_effort_suffices_for(spent, swarm, time, error))) {
        return blame(swarm, error);
      }
      spent.particle_steps += (double)lepida_swarm_count(swarm);
      *work += swarm->kin.has_stepped && next > swarm->kin.first_step ? swarm->columns.rows : 0;
    }
  }
  return true;
}

bool lepida_family_advance(LepidaSwarm *head, LepidaTicks time, uint64_t *work,
                           LepidaWorkers *workers, LepidaError *error) {
  start_those_that_must(head);
  const bool ok = run(head, time, work, workers, error);
  for (LepidaSwarm *swarm = head; swarm; swarm = swarm->kin.next) {
    swarm->started = ok;
    swarm->now = time;
  }
  return ok;
}
