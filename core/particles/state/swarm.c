#include "particles/state/swarm.h"

// The log is an input of the simulation, like the options, so it is neither reset nor saved.
static void free_commands(void *part) {
  LepidaCommandLog *commands = part;
  for (size_t i = 0; i < commands->count; i++) {
    lepida_release(commands->items[i].options);
    lepida_release(commands->items[i].values);
    lepida_release(commands->items[i].shape);
  }
  lepida_free(commands->items);
}

static void free_scratch(void *part) {
  LepidaSwarmScratch *scratch = part;
  lepida_free(scratch->spawn_events);
  lepida_free(scratch->extents);
  lepida_free(scratch->event_offsets);
  lepida_free(scratch->poses);
  lepida_release(scratch->ribbon);
  lepida_release(scratch->queries);
  lepida_release(scratch->as_target);
}

static bool serialize_start(void *part, LepidaSerializer *serializer, LepidaError *error) {
  (void)error;
  LepidaSwarmStart *start = part;
  LEPIDA_SERIALIZE(serializer, start->is_done);
  LEPIDA_SERIALIZE(serializer, start->revision);
  LEPIDA_SERIALIZE(serializer, start->emission_hash);
  LEPIDA_FIELD(serializer, "parent_count", start->parent_count);
  return true;
}

static bool serialize_emitter(void *part, LepidaSerializer *serializer, LepidaError *error) {
  (void)error;
  LepidaEmitter *emitter = part;
  LEPIDA_FIELD(serializer, "is_playing", emitter->is_playing);
  LEPIDA_FIELD(serializer, "play_time", emitter->play_time);
  LEPIDA_FIELD(serializer, "emitted_until", emitter->emitted_until);
  LEPIDA_FIELD(serializer, "accumulator", emitter->accumulator);
  lepida_serialize_size(serializer, "burst_particles", &emitter->burst_particles);
  LEPIDA_FLOATS(serializer, "transform", emitter->transform);
  LEPIDA_FLOATS(serializer, "node_position", emitter->node_position);
  LEPIDA_FLOATS(serializer, "velocity", emitter->velocity);
  LEPIDA_SERIALIZE(serializer, emitter->smoothing); // planned again before the next step
  return true;
}

static bool serialize_spawned(void *part, LepidaSerializer *serializer, LepidaError *error) {
  (void)error;
  LepidaSpawnCounters *spawned = part;
  LEPIDA_FIELD(serializer, "born", spawned->born);
  LEPIDA_FIELD(serializer, "last_id", spawned->last_id);
  LEPIDA_FIELD(serializer, "last_reported_id", spawned->last_reported_id);
  LEPIDA_FIELD(serializer, "can_expire", spawned->can_expire);
  return true;
}

static bool serialize_trail(void *part, LepidaSerializer *serializer, LepidaError *error) {
  (void)error;
  LepidaTrailRing *ring = part;
  LEPIDA_FIELD(serializer, "slots", ring->slots);
  LEPIDA_FIELD(serializer, "stride", ring->stride);
  return true;
}

// A part without `free` is plain data, which a reset zeroes. One without hooks is copied into
// checkpoints as bytes, and is not in a save: particles/saved_swarm.c derives it from the scene.
typedef struct Part {
  size_t offset, size;
  const LepidaStateHooks *hooks;
  const char *name; // of its group in a save
} Part;

#define MEMBER(name) offsetof(LepidaSwarm, name), sizeof((LepidaSwarm *)NULL)->name

static const Part parts[] = {
    {MEMBER(start), &(const LepidaStateHooks){.serialize = serialize_start}, "start"},
    {MEMBER(clock)},
    {MEMBER(space)},
    {MEMBER(emitter), &(const LepidaStateHooks){.serialize = serialize_emitter}, "emitter"},
    {MEMBER(spawned), &(const LepidaStateHooks){.serialize = serialize_spawned}, "spawned"},
    {MEMBER(trail), &(const LepidaStateHooks){.serialize = serialize_trail}, "trail"},
    {MEMBER(colliders)},
    {MEMBER(trajectories), &lepida_trajectories_hooks, "trajectories"},
    {MEMBER(custom), &lepida_custom_slots_hooks, "custom"},
    {MEMBER(rate_offsets), &lepida_rate_offsets_hooks, "rate_offsets"},
    {MEMBER(columns), &lepida_columns_hooks, "columns"},
    {MEMBER(events), &lepida_events_hooks},
    {MEMBER(commands), &(const LepidaStateHooks){.free = free_commands}},
    {MEMBER(scratch), &(const LepidaStateHooks){.free = free_scratch}},
};

void lepida_swarm_reset(LepidaSwarm *swarm) {
  for (const Part *part = parts; part < parts + LEPIDA_COUNT(parts); part++) {
    if (!part->hooks || !part->hooks->free) {
      memset((char *)swarm + part->offset, 0, part->size);
    } else if (part->hooks->reset) {
      part->hooks->reset((char *)swarm + part->offset);
    }
  }
}

bool lepida_swarm_serialize(LepidaSwarm *swarm, LepidaSerializer *serializer, LepidaError *error) {
  bool ok = true;
  for (const Part *part = parts; ok && part < parts + LEPIDA_COUNT(parts); part++) {
    void *data = (char *)swarm + part->offset;
    if (!part->hooks) {
      lepida_serialize_bytes(serializer, data, part->size);
    } else if (part->hooks->serialize) {
      lepida_serialize_begin(serializer, part->name);
      ok = part->hooks->serialize(data, serializer, error);
      lepida_serialize_end(serializer);
    }
  }
  return ok;
}

// The commands of time 0 are an input, so they stay. The scratch memory goes, with its caches.
void lepida_swarm_exchange_state(LepidaSwarm *a, LepidaSwarm *b) {
  for (const Part *part = parts; part < parts + LEPIDA_COUNT(parts); part++) {
    char *first = (char *)a + part->offset;
    char *second = (char *)b + part->offset;
    for (size_t i = 0; part->offset != offsetof(LepidaSwarm, commands) && i < part->size; i++) {
      const char byte = first[i];
      first[i] = second[i];
      second[i] = byte;
    }
  }
}

void lepida_swarm_detach(LepidaSwarm *swarm) {
  for (const Part *part = parts; part < parts + LEPIDA_COUNT(parts); part++) {
    if (part->hooks && part->hooks->free) {
      part->hooks->free((char *)swarm + part->offset);
    }
  }
  *swarm = (LepidaSwarm){.record = swarm->record};
}

mat4s lepida_swarm_to_world(const LepidaSwarm *swarm, double time) {
  return swarm->space == LEPIDA_SPACE_LOCAL ? lepida_node_transform(&swarm->record, time)
                                            : glms_mat4_identity();
}

mat4s lepida_swarm_from_world(const LepidaSwarm *swarm, double time) {
  const mat4s to_world = lepida_swarm_to_world(swarm, time);
  // A swarm with a scale of 0 is invisible, but must not fill with NaN.
  const bool has_inverse = swarm->space == LEPIDA_SPACE_LOCAL && isnormal(glms_mat4_det(to_world));
  return has_inverse ? glms_mat4_inv(to_world) : glms_mat4_identity();
}

LepidaPlacement lepida_swarm_place_object(const LepidaSwarm *swarm, const LepidaRecord *object,
                                          double time) {
  const bool is_object = lepida_record_schema(object) == &lepida_object_schema;
  return (LepidaPlacement){
      glms_mat4_mul(lepida_swarm_from_world(swarm, time), lepida_node_transform(object, time)),
      lepida_mesh_extent(is_object ? lepida_record_resource(object, LEPIDA_OBJECT_MESH) : NULL)};
}

mat4s lepida_swarm_from_object(const LepidaSwarm *swarm, const LepidaRecord *object, double time) {
  const LepidaTrajectory *trajectory = lepida_trajectories_find(&swarm->trajectories, object);
  const LepidaTicks step = lepida_swarm_last_step_ticks(swarm);
  if (trajectory && swarm->clock.now < step && step < trajectory->move.end) {
    const mat4s to_world = lepida_node_transform(object, time);
    if (isnormal(glms_mat4_det(to_world))) {
      return glms_mat4_mul(trajectory->steps[1].transform, glms_mat4_inv(to_world));
    }
  }
  return lepida_swarm_from_world(swarm, time);
}
