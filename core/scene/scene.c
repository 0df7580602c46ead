#include "scene/scene.h"

static const char *const color_spaces[] = {
    [LEPIDA_COLOR_SPACE_LINEAR] = "linear", [LEPIDA_COLOR_SPACE_GAMMA] = "gamma", NULL};

static const LepidaProperty properties[] = {
    [LEPIDA_SCENE_SEED] = {"seed", LEPIDA_IS_NUMBER_IN(0, -0x1p53, 0x1p53), .flags = LEPIDA_INTEGER,
                           .help = "Seeds every random number in the scene."},
    [LEPIDA_SCENE_BACKGROUND] = {"background", LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED,
                                 .help = "Clear colour, including alpha. Defaults to black, or to "
                                         "the default sky if a swarm has flight."},
    [LEPIDA_SCENE_AMBIENT] = {"ambient", LEPIDA_IS_NONNEGATIVE(0.25), LEPIDA_ANIMATED,
                              .help = "Linear intensity of the ambient light."},
    [LEPIDA_SCENE_AMBIENT_COLOR] = {"ambient_color", LEPIDA_IS_COLOR(1, 1, 1), LEPIDA_ANIMATED,
                                    .help = "Colour of the ambient light."},
    [LEPIDA_SCENE_SKY] = {"sky", LEPIDA_IS_RESOURCE("sky"), .flags = LEPIDA_RENDER_ONLY,
                          .help = "Replaces the background and the ambient light."},
    [LEPIDA_SCENE_FOG] = {"fog", LEPIDA_IS_RESOURCE("fog"), .flags = LEPIDA_RENDER_ONLY,
                          .help = "Distance fog. Off by default."},
    [LEPIDA_SCENE_POST] = {"post", LEPIDA_IS_RESOURCE("post"), .flags = LEPIDA_RENDER_ONLY,
                           .help =
                               "Exposure, bloom and tone mapping. Without it, light is clipped."},
    [LEPIDA_SCENE_STEP_RATE] = {"step_rate", LEPIDA_IS_NUMBER_IN(60, 1, 10000),
                                .help = "Fixed time steps per second, whatever the frame rate."},
    [LEPIDA_SCENE_LOOP] =
        {"loop", LEPIDA_IS_OPTIONAL_NUMBER(1e-4, 3600),
         .help = "Length of a seamless loop, in seconds. See [loops](timeline.md#loops)."},
    [LEPIDA_SCENE_COLOR_SPACE] =
        {"color_space", LEPIDA_IS_ENUM(color_spaces),
         .help = "Linear lighting decodes sRGB and encodes the result. Gamma converts nothing."},
    [LEPIDA_SCENE_CAMERA] =
        {"camera", LEPIDA_IS_RESOURCE("camera"),
         .help = "Defaults to the first camera added, or else to a view that frames the scene."},
    [LEPIDA_SCENE_CHECKPOINT_MEGABYTES] =
        {"checkpoint_megabytes", LEPIDA_IS_NUMBER_IN(512, 0, 1e6),
         .help = "Memory for checkpoints, which speed up seeking. Use 0 if the scene never seeks."},
    [LEPIDA_SCENE_LIVE] = {"live", LEPIDA_IS_BOOLEAN(false), .flags = LEPIDA_CONSTRUCTOR_ONLY,
                           .help = "For games: time only goes forward, and what is added begins "
                                   "now. See [live scenes](games.md#live-scenes)."},
    [LEPIDA_SCENE_MAX_DELTA_TIME] =
        {"max_delta_time", LEPIDA_IS_NUMBER_IN(0.25, 1e-4, LEPIDA_MAX_SECONDS),
         .help = "The most seconds that one `step` advances a live scene. The rest is dropped."},
};

static bool check_live(const LepidaScene *scene, LepidaError *error) {
  const LepidaRecord *options = &scene->record;
  if (lepida_record_has(options, LEPIDA_SCENE_LOOP)) {
    return lepida_fail(error, "a live scene cannot have a loop: its time only goes forward");
  }
  return scene->fixed.step_rate == 0 ||
         (scene->fixed.seed == lepida_record_number(options, LEPIDA_SCENE_SEED, 0) &&
          scene->fixed.step_rate == lepida_record_number(options, LEPIDA_SCENE_STEP_RATE, 0)) ||
         lepida_fail(error, "a live scene cannot change its seed or step_rate once it has run; "
                            "give them to the constructor");
}

static bool check(const LepidaRecord *scene, LepidaError *error) {
  if (lepida_scene_is_live((const LepidaScene *)scene)) {
    return check_live((const LepidaScene *)scene, error);
  }
  const double loop = lepida_record_number(scene, LEPIDA_SCENE_LOOP, 0);
  const double rate = lepida_record_number(scene, LEPIDA_SCENE_STEP_RATE, 0);
  const double steps = fmax(round(loop * rate), 1);
  const double ticks = LEPIDA_TICKS_PER_SECOND / rate;
  if (loop > 0 && fabs(ticks - round(ticks)) > 1e-3) {
    return lepida_fail(error,
                       "a loop needs a step_rate that divides %d, as 50, 60 and 144 do, not %g",
                       LEPIDA_TICKS_PER_SECOND, rate);
  }
  return loop == 0 || fabs(loop * rate - steps) < 1e-4 ||
         lepida_fail(error, "loop must be a whole number of steps, such as %.10g s, not %.10g",
                     steps / rate, loop);
}

static void finalize(LepidaRecord *record) {
  LepidaScene *scene = (LepidaScene *)record;
  lepida_checkpoints_set_budget(&scene->checkpoints, 0);
  lepida_pins_free(&scene->pins);
  lepida_snapshot_free(&scene->snapshot);
  lepida_command_history_clear(&scene->commands);
  lepida_undo_log_free(&scene->undo_log);
  lepida_callbacks_free(&scene->callbacks);
  lepida_node_list_free(&scene->nodes);
}

const LepidaSchema lepida_scene_schema = {
    LEPIDA_SCHEMA("scene", "scene", properties),
    .help = "A set of nodes and their timeline.",
    .extra_size = sizeof(LepidaScene) - sizeof(LepidaRecord),
    .check = check,
    .finalize = finalize,
};

LepidaStepConfig lepida_scene_step_config(const LepidaScene *scene) {
  const double seed = lepida_record_number(&scene->record, LEPIDA_SCENE_SEED, 0);
  return (LepidaStepConfig){.step_ticks = lepida_scene_step_ticks(scene),
                            .loop = lepida_scene_loop(scene),
                            .scene_key = lepida_key(0, (uint64_t)(int64_t)seed),
                            .is_live = lepida_scene_is_live(scene)};
}

uint64_t lepida_scene_hash(const LepidaScene *scene) {
  LepidaKey hash = lepida_key(0, (uint64_t)scene->time);
  for (size_t i = 0; i < scene->nodes.count; i++) {
    const LepidaSwarm *swarm = lepida_as_swarm(scene->nodes.entries[i].node);
    if (swarm) {
      hash = lepida_columns_hash(&swarm->columns, lepida_key(hash, swarm->spawned.born));
    }
  }
  return hash;
}
