#include "scene/scene.h"

#include <string.h>

static const char *const color_spaces[] = {"linear", "gamma", NULL};

// In the order of the enum.
static const LepidaProperty properties[] = {
    {"seed", LEPIDA_IS_NUMBER_IN(0, -9007199254740992.0, 9007199254740992.0), .flags = LEPIDA_WHOLE,
     .help = "Picks all that is random."},
    {"background", LEPIDA_IS_COLOR(0, 0, 0), LEPIDA_ANIMATED,
     .help = "What shows where nothing is drawn. Its alpha is kept."},
    {"ambient", LEPIDA_IS_AMOUNT(0.25), LEPIDA_ANIMATED,
     .help = "The linear intensity of the light that comes from all around."},
    {"ambient_color", LEPIDA_IS_COLOR(1, 1, 1), LEPIDA_ANIMATED, .help = "That light's colour."},
    {"step_rate", LEPIDA_IS_NUMBER_IN(60, 1, 10000),
     .help = "Steps of the simulation a second, whatever the frame rate."},
    {"color_space", LEPIDA_IS_ENUM(color_spaces),
     .help = "Decodes sRGB, lights and encodes again; or converts nothing."},
    {"camera", LEPIDA_IS_RESOURCE("camera"),
     .help = "Without it, the first camera that was added, or one that frames the contents."},
};

static void dismiss(LepidaMember *member) {
  LepidaSwarm *swarm = lepida_as_swarm(member->node);
  if (swarm) {
    lepida_swarm_leave(swarm);
  }
  lepida_anchors_free(&member->anchors);
  lepida_release(member->node);
}

static void finalize(LepidaRecord *record) {
  LepidaScene *scene = (LepidaScene *)record;
  for (size_t i = 0; i < scene->member_count; i++) {
    dismiss(&scene->members[i]);
  }
  lepida_free(scene->members);
}

const LepidaSchema lepida_scene_schema = {
    LEPIDA_SCHEMA("scene", "scene", properties),
    .help = "Nodes, and a time.",
    .extra_size = sizeof(LepidaScene) - sizeof(LepidaRecord),
    .finalize = finalize,
};

LepidaMember *lepida_scene_member(const LepidaScene *scene, const LepidaRecord *node,
                                  LepidaError *error) {
  for (size_t i = 0; i < scene->member_count; i++) {
    if (scene->members[i].node == node) {
      return &scene->members[i];
    }
  }
  char words[96];
  lepida_error_set(error, "the %s is not in this scene", lepida_node_describe(node, words));
  return NULL;
}

bool lepida_scene_add(LepidaScene *scene, LepidaRecord *node, LepidaError *error) {
  LepidaSwarm *swarm = lepida_as_swarm(node);
  char words[96];
  if (lepida_scene_member(scene, node, error)) {
    return lepida_fail(error, "the %s is in this scene already", lepida_node_describe(node, words));
  }
  if (swarm && swarm->scene) {
    return lepida_fail(error, "the %s is in another scene; remove it from that one first",
                       lepida_node_describe(node, words));
  }
  if (!LEPIDA_RESERVE(scene->members, scene->member_count + 1, error)) {
    return false;
  }
  scene->members[scene->member_count++] =
      (LepidaMember){.node = lepida_retain(node), .ordinal = swarm ? ++scene->swarms_added : 0};
  if (swarm) {
    swarm->scene = scene;
  }
  return true;
}

bool lepida_scene_remove(LepidaScene *scene, const LepidaRecord *node, LepidaError *error) {
  LepidaMember *member = lepida_scene_member(scene, node, error);
  if (!member) {
    return false;
  }
  dismiss(member);
  const size_t after = (size_t)(&scene->members[--scene->member_count] - member);
  memmove(member, member + 1, after * sizeof *member);
  return true;
}

LepidaRecord *lepida_scene_find(const LepidaScene *scene, const char *name) {
  for (size_t i = 0; i < scene->member_count; i++) {
    const char *own = lepida_record_string(scene->members[i].node, LEPIDA_NODE_NAME);
    if (own && strcmp(own, name) == 0) {
      return scene->members[i].node;
    }
  }
  return NULL;
}

static bool advance_member(const LepidaScene *scene, const LepidaMember *member, LepidaTicks time,
                           LepidaWorkers *workers, LepidaError *error) {
  LepidaSwarm *swarm = lepida_as_swarm(member->node);
  if (!swarm) {
    return true;
  }
  const int64_t seed = (int64_t)lepida_record_number(&scene->record, LEPIDA_SCENE_SEED, 0);
  const LepidaTempo tempo = {
      .step_ticks =
          lepida_ticks(1 / lepida_record_number(&scene->record, LEPIDA_SCENE_STEP_RATE, 0)),
      .scene_key = lepida_key(0, (uint64_t)seed),
      .ordinal = member->ordinal,
  };
  char words[96];
  return lepida_swarm_advance(swarm, tempo, time, workers, error) ||
         lepida_fail_within(error, "%s: ", lepida_node_describe(member->node, words));
}

bool lepida_scene_settle_swarm(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error) {
  const LepidaScene *scene = swarm->scene;
  const LepidaMember *member = lepida_scene_member(scene, &swarm->record, error);
  return member && advance_member(scene, member, scene->time, workers, error);
}

bool lepida_scene_settle(LepidaScene *scene, LepidaWorkers *workers, LepidaError *error) {
  return lepida_scene_seek(scene, scene->time, workers, error);
}

bool lepida_scene_seek(LepidaScene *scene, LepidaTicks time, LepidaWorkers *workers,
                       LepidaError *error) {
  for (size_t i = 0; i < scene->member_count; i++) {
    LepidaMember *member = &scene->members[i];
    if (!lepida_anchors_follow(&member->anchors, member->node, lepida_scene_time(scene), error) ||
        !advance_member(scene, member, time, workers, error)) {
      return false;
    }
  }
  for (size_t i = 0; time < scene->time && i < scene->member_count; i++) {
    lepida_anchors_reset(&scene->members[i].anchors);
  }
  scene->time = time;
  return true;
}

uint64_t lepida_scene_hash(const LepidaScene *scene) {
  LepidaKey hash = lepida_key(0, (uint64_t)scene->time);
  for (size_t i = 0; i < scene->member_count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->members[i].node);
    if (swarm) {
      hash = lepida_columns_hash(&swarm->columns, lepida_key(hash, swarm->born));
    }
  }
  return hash;
}
