// A swarm's commands.
#include "c_api/convert.h"
#include "particles/behaviors/behavior_properties.h"
#include "scene/api/record_api.h"
#include "scene/api/swarm_api.h"

// Runs a command, whose options are of `schema` unless that is NULL.
static LepResult run(LepContext *context, const char *function, LepHandle swarm,
                     LepidaCommand command, const LepidaSchema *schema, const LepOption *options) {
  LepidaCall call;
  lepida_call_begin(&call, context, function);
  LepidaSwarm *self = lepida_call_resource(&call, swarm, "particles");
  lepida_call_constant(&call, lepida_value_number((double)command.id), &lepida_id_property,
                       "the id");
  command.options = schema ? lepida_convert_record(&call, schema, options) : NULL;
  call.ok = call.ok && lepida_swarm_command(self, command, context->engine.workers, &call.error);
  if (call.ok && command.kind == LEPIDA_COMMAND_SET && command.options) {
    lepida_call_warn_unread(&call, &self->record,
                            lepida_record_resource(command.options, LEPIDA_START_CUSTOM));
  }
  return lepida_call_end(&call, true);
}

LepResult lep_swarm_emit(LepContext *context, LepHandle swarm, const LepOption *options,
                         uint64_t *first_id) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaSwarm *self = lepida_call_resource(&call, swarm, "particles");
  LepidaRecord *record = lepida_convert_record(&call, &lepida_emit_schema, options);
  uint64_t id = 0;
  const bool ok =
      record && lepida_swarm_emit(self, record, context->engine.workers, &id, &call.error);
  if (ok) {
    lepida_call_warn_unread(&call, &self->record,
                            lepida_record_resource(record, LEPIDA_START_CUSTOM));
  }
  if (first_id) {
    *first_id = ok ? id : 0;
  }
  return lepida_call_end(&call, ok);
}

LepResult lep_swarm_set(LepContext *context, LepHandle swarm, uint64_t id,
                        const LepOption *attributes) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_SET, id}, &lepida_set_schema,
             attributes);
}

LepResult lep_swarm_kill(LepContext *context, LepHandle swarm, uint64_t id) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_KILL, id}, NULL, NULL);
}

LepResult lep_swarm_clear(LepContext *context, LepHandle swarm) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_CLEAR}, NULL, NULL);
}

LepResult lep_swarm_play(LepContext *context, LepHandle swarm) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_PLAY}, NULL, NULL);
}

LepResult lep_swarm_stop(LepContext *context, LepHandle swarm) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_STOP}, NULL, NULL);
}

LepResult lep_swarm_startle(LepContext *context, LepHandle swarm, const LepOption *options) {
  return run(context, __func__, swarm, (LepidaCommand){LEPIDA_COMMAND_STARTLE},
             &lepida_startle_schema, options);
}

LepResult lep_swarm_teleport(LepContext *context, LepHandle swarm, const float position[3]) {
  LepidaCall call;
  lepida_call_begin(&call, context, __func__);
  LepidaSwarm *self = lepida_call_resource(&call, swarm, "particles");
  LepidaCommand command = {LEPIDA_COMMAND_TELEPORT};
  if (position) {
    command.position = (LepidaValue)LEPIDA_VEC3(position[0], position[1], position[2]);
    lepida_call_vec3(&call, position, "the position");
  }
  if (call.ok && lepida_swarm_is_teleport_timed(self)) {
    call.ok = lepida_swarm_command(self, command, context->engine.workers, &call.error);
  } else if (call.ok) {
    call.ok =
        !position || lepida_engine_assign(&context->engine, &self->record, LEPIDA_NODE_POSITION,
                                          command.position, &call.error);
    call.ok ? lepida_swarm_mark_teleported(self) : (void)0;
  }
  return lepida_call_end(&call, true);
}
