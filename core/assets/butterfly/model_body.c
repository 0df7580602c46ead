// Proportions follow Scoble, "The Lepidoptera: Form, Function and Diversity", 1992. Lengths are in
// wingspans, and the body lies where the textures paint it.
#include "assets/butterfly/model_body.h"

#include "base/random.h"

#define JOINTS(array) .joints = (array), .joint_count = LEPIDA_COUNT(array)

// The first level has only the trunk. Each of these is the first level with that feature.
enum { LIMBS = 2, MOUTH = 3, FUR = 4, FINEST = 5 };

static const vec3s X_AXIS = {{1, 0, 0}};

static const vec4s HEAD[] = {{{0, -0.007F, 0.130F, 0}},
                             {{0, -0.007F, 0.127F, 0.008F}},
                             {{0, -0.007F, 0.116F, 0.0135F}},
                             {{0, -0.007F, 0.105F, 0.012F}},
                             {{0, -0.008F, 0.096F, 0.007F}}};
static const vec4s THORAX[] = {{{0, -0.009F, 0.102F, 0}},       {{0, -0.011F, 0.094F, 0.0145F}},
                               {{0, -0.015F, 0.074F, 0.0225F}}, {{0, -0.017F, 0.048F, 0.025F}},
                               {{0, -0.017F, 0.022F, 0.0225F}}, {{0, -0.014F, 0.002F, 0.015F}},
                               {{0, -0.011F, -0.012F, 0}}};

// The spots on one side of a dotted head and thorax. w is the radius.
static const vec4s DOTS[] = {
    {{0.005F, 0.007F, 0.120F, 0.0028F}},   {{0.007F, 0.005F, 0.104F, 0.003F}},
    {{0.011F, 0.007F, 0.087F, 0.004F}},    {{0, 0.014F, 0.080F, 0.003F}},
    {{0.017F, 0.007F, 0.066F, 0.0034F}},   {{0.014F, -0.012F, 0.094F, 0.0042F}},
    {{0.021F, -0.008F, 0.076F, 0.0042F}},  {{0.018F, -0.028F, 0.080F, 0.0048F}},
    {{0.024F, -0.019F, 0.060F, 0.005F}},   {{0.018F, -0.039F, 0.060F, 0.0046F}},
    {{0.023F, -0.029F, 0.042F, 0.0052F}},  {{0.024F, -0.011F, 0.040F, 0.0036F}},
    {{0.014F, -0.043F, 0.034F, 0.004F}},   {{0.021F, -0.021F, 0.020F, 0.0046F}},
    {{0.014F, -0.033F, 0.014F, 0.0036F}},  {{0.008F, -0.030F, 0.091F, 0.0034F}},
    {{0.006F, -0.012F, 0.1345F, 0.0044F}}, {{0.005F, -0.022F, 0.122F, 0.004F}},
};

static vec3s banded(uint32_t back, uint32_t flank, uint32_t belly, float up) {
  const vec3s lower =
      glms_vec3_lerp(lepida_rgb(belly), lepida_rgb(flank), glm_smoothstep(-0.6F, -0.35F, up));
  return glms_vec3_lerp(lower, lepida_rgb(back), glm_smoothstep(0.35F, 0.65F, up));
}

static vec3s dotted(const LepidaBodyStyle *style, vec3s color, vec3s position) {
  position.x = fabsf(position.x);
  float cover = 0;
  for (size_t i = 0; style->dots && i < LEPIDA_COUNT(DOTS); i++) {
    const float distance = glms_vec3_distance(position, glms_vec3(DOTS[i])) / DOTS[i].w;
    cover = fmaxf(cover, 1 - glm_smoothstep(0.8F, 1.1F, distance));
  }
  return glms_vec3_lerp(color, lepida_rgb(style->dots), cover);
}

static vec3s paint_thorax(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)along;
  const LepidaBodyStyle *style = tube->style;
  return dotted(style, banded(style->back, style->flank, style->belly, up), position);
}

static vec3s paint_palp(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)along, (void)up;
  return dotted(tube->style, lepida_rgb(tube->style->palp), position);
}

// A dotted species has a broken pale line along each side.
static vec3s paint_abdomen(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)position;
  const LepidaBodyStyle *style = tube->style;
  const vec3s color = banded(style->abdomen_back, style->abdomen_flank, style->abdomen_belly, up);
  const float line = 1 - glm_smoothstep(0.06F, 0.16F, fabsf(up + 0.55F));
  const float dash = glm_smoothstep(-0.2F, 0.4F, -(float)lepida_sine(along * tube->segments));
  return glms_vec3_lerp(color, lepida_rgb(style->dots), style->dots ? 0.8F * line * dash : 0);
}

static vec3s paint_antenna(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)up, (void)position;
  const LepidaBodyStyle *style = tube->style;
  const bool is_ring = style->antenna_rings && along < 0.6F && lepida_sine(along * 24) < -0.1;
  return glms_vec3_lerp(lepida_rgb(is_ring ? style->antenna_rings : style->antenna),
                        lepida_rgb(style->antenna_tip), glm_smoothstep(0.8F, 0.9F, along));
}

// The joints are darker, and the tarsus is browner.
static vec3s paint_leg(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)up, (void)position;
  const float joint = glm_smoothstep(0.5F, 1, (float)lepida_cosine(9 * along));
  const vec3s brown =
      glms_vec3_lerp(glms_vec3_one(), (vec3s){{0.85F, 0.72F, 0.55F}}, along * along);
  return glms_vec3_scale(glms_vec3_mul(lepida_rgb(tube->style->leg), brown), 1 - 0.25F * joint);
}

// Facets that face the viewer look dark, which mottles a pale eye with pseudopupils.
static vec3s paint_eye(const LepidaTube *tube, float along, float up, vec3s position) {
  (void)along, (void)up;
  const float spots = (float)(lepida_cosine(position.y * 170) * lepida_cosine(position.z * 150));
  return glms_vec3_scale(lepida_rgb(tube->style->eye),
                         1 - 0.6F * glm_smoothstep(0.3F, 0.9F, spots));
}

// Strands that grow from a stretch of a tube, and lean towards the tail.
typedef struct Coat {
  int count; // at the finest level
  float from, to;
  float length, radius;
  float lift;    // 0 lies flat, and 1 stands upright
  float tipping; // how much of the fur's colour the tips have
  float arc;     // the turns to either side of the back that it covers
} Coat;

static float random_signed(LepidaKey key, uint64_t n) {
  return 2 * lepida_random_float(key, n) - 1;
}

static void add_coat(LepidaModelBuilder *builder, const LepidaTube *tube, Coat coat) {
  const bool is_long = coat.length > 0.012F;
  const int count = builder->level < FUR ? 0 : coat.count / (builder->level < FINEST ? 4 : 1);
  const LepidaPart part = builder->part;
  builder->part = is_long ? LEPIDA_PART_FUR : LEPIDA_PART_SCALES;
  for (int i = 0; i < count; i++) {
    LepidaHair hair = {.radius = coat.radius * (builder->level < FINEST ? 1.8F : 1),
                       .spans = is_long && builder->level == FINEST ? 3 : 1};
    if (builder->mesh) {
      const LepidaKey key = lepida_key((LepidaKey)coat.count, (uint64_t)i);
      hair.root = lepida_tube_skin(tube, glm_lerp(coat.from, coat.to, lepida_random_float(key, 0)),
                                   coat.arc * random_signed(key, 1));
      const float length = coat.length * (1 + 0.5F * random_signed(key, 2));
      const vec3s stray = {{random_signed(key, 3), random_signed(key, 4), random_signed(key, 5)}};
      const vec3s tail = {{0, -0.25F, -1}};
      const vec3s flat =
          glms_vec3_muladds(hair.root.normal, -glms_vec3_dot(tail, hair.root.normal), tail);
      const vec3s lean = glms_vec3_lerp(flat, hair.root.normal, coat.lift);
      hair.direction = glms_vec3_scale_as(glms_vec3_muladds(stray, 0.16F, lean), length);
      hair.bend = glms_vec3_scale(glms_vec3_muladds(stray, 0.5F, tail), is_long ? length / 4 : 0);
      hair.root.color = glms_vec3_scale(hair.root.color, 1 + 0.18F * random_signed(key, 6));
      const vec3s pale = glms_vec3_maxv(hair.root.color, lepida_rgb(tube->style->fur));
      hair.tip_color =
          glms_vec3_lerp(hair.root.color, pale, coat.tipping * (1 + random_signed(key, 7) / 2));
      hair.tip_color = glms_vec3_scale(hair.tip_color, 1.1F);
      hair.root.color = glms_vec3_scale(hair.root.color, 0.8F); // in the shade of its neighbours
    }
    lepida_builder_hair(builder, &hair);
  }
  builder->part = part;
}

static void add_trunk(LepidaModelBuilder *builder) {
  static const int SPANS[] = {0, 3, 6, 12, 24, 48};
  static const int SIDES[] = {0, 4, 6, 12, 24, 48};
  const LepidaBodyStyle *style = &builder->anatomy->style;
  const int spans = SPANS[builder->level];
  const int sides = SIDES[builder->level];
  const float length = style->abdomen_length;
  const vec4s joints[] = {
      {{0, -0.010F, 0.012F, 0.009F}},           {{0, -0.009F, -0.12F * length, 0.0135F}},
      {{0, -0.008F, -0.38F * length, 0.0165F}}, {{0, -0.009F, -0.64F * length, 0.0155F}},
      {{0, -0.012F, -0.86F * length, 0.0115F}}, {{0, -0.015F, -0.98F * length, 0.0065F}},
      {{0, -0.016F, -1.01F * length, 0}}};
  // Dots are smaller than the cells of a coarse level.
  LepidaBodyStyle plain = *style;
  plain.dots = builder->level < MOUTH ? 0 : style->dots;
  const LepidaTube head = {JOINTS(HEAD), .side = X_AXIS, .height = 1.1F, .paint = paint_thorax,
                           .style = &plain};
  const LepidaTube thorax = {JOINTS(THORAX), .side = X_AXIS, .height = 1.3F, .paint = paint_thorax,
                             .style = &plain};
  const LepidaTube abdomen = {JOINTS(joints),         .side = X_AXIS,
                              .height = 1.15F,        .segments = builder->level < FUR ? 0 : 11,
                              .paint = paint_abdomen, .style = &plain};
  builder->part = LEPIDA_PART_SCALES;
  lepida_builder_tube(builder, &head, spans * 2 / 3, sides);
  lepida_builder_tube(builder, &thorax, spans, sides);
  lepida_builder_tube(builder, &abdomen, builder->level < FUR ? spans : 2 * spans, sides);

  const float fur = style->fur_length;
  add_coat(builder, &head, (Coat){700, 0.05F, 0.95F, 0.005F, 0.0005F, 0.6F, 0.25F, 0.5F});
  add_coat(builder, &thorax, (Coat){3600, 0.08F, 0.92F, 0.0058F, 0.0006F, 0.3F, 0.25F, 0.5F});
  add_coat(builder, &thorax, (Coat){900, 0.12F, 0.9F, 0.024F * fur, 0.0003F, 0.45F, 1, 0.22F});
  add_coat(builder, &thorax, (Coat){600, 0.1F, 0.9F, 0.016F * fur, 0.00026F, 0.5F, 0.8F, 0.5F});
  add_coat(builder, &abdomen, (Coat){1800, 0.05F, 0.95F, 0.005F, 0.0006F, 0.14F, 0.3F, 0.5F});
  add_coat(builder, &abdomen, (Coat){200, 0.03F, 0.4F, 0.024F * fur, 0.00026F, 0.25F, 1, 0.3F});
}

static void add_eye(LepidaModelBuilder *builder) {
  static const int SIDES[] = {0, 0, 5, 10, 16, 32};
  const vec3s center = {{0.0115F, -0.0055F, 0.117F}};
  const vec3s outwards = {{0.94F, 0.1F, 0.32F}};
  vec4s joints[9];
  for (int i = 0; i < 9; i++) {
    const double turns = 0.15 + 0.35 * i / 8;
    joints[i] =
        glms_vec4(glms_vec3_muladds(outwards, -0.011F * (float)lepida_cosine(turns), center),
                  0.0108F * (float)lepida_sine(turns));
  }
  const LepidaTube eye = {JOINTS(joints), .side = {{0, 0, 1}}, .height = 1.2F, .paint = paint_eye,
                          .style = &builder->anatomy->style};
  builder->part = LEPIDA_PART_EYE;
  lepida_builder_tube(builder, &eye, SIDES[builder->level] / 2, SIDES[builder->level]);
}

static void add_antenna(LepidaModelBuilder *builder) {
  static const int SPANS[] = {0, 0, 4, 8, 32, 144};
  static const float ALONG[] = {0, 0.2F, 0.42F, 0.64F, 0.8F, 0.88F, 0.94F, 0.985F, 1};
  static const float CLUB[] = {0.08F, 0, 0, 0, 0.08F, 0.62F, 1, 0.55F, 0};
  const LepidaBodyStyle *style = &builder->anatomy->style;
  const float rise =
      (builder->level == LIMBS ? 0.07F : 0.1F) * (builder->scale.x < 0 ? 0.85F : 1.3F);
  vec4s joints[LEPIDA_COUNT(ALONG)];
  for (size_t i = 0; i < LEPIDA_COUNT(ALONG); i++) {
    const float t = ALONG[i];
    joints[i] = (vec4s){{glm_lerp(0.0045F, style->antenna_end.x, t * (0.7F + 0.3F * t * t)),
                         0.005F + rise * t * (1 - 0.3F * t) + 0.003F * (float)lepida_sine(t),
                         glm_lerp(0.12F, style->antenna_end.y,
                                  t * (1.1F - (builder->scale.x < 0 ? 0.08F : 0.2F) * t)),
                         t < 1 ? glm_lerp(0.00115F, 0.9F * style->club_radius, CLUB[i]) : 0}};
  }
  const LepidaTube antenna = {JOINTS(joints), .side = X_AXIS,
                              .segments = builder->level == FINEST ? 48 : 0, .paint = paint_antenna,
                              .style = style};
  builder->part = LEPIDA_PART_CUTICLE;
  lepida_builder_tube(builder, &antenna, SPANS[builder->level], 2 * builder->level - 1);
}

static void add_palp(LepidaModelBuilder *builder) {
  static const vec4s JOINTS[] = {{{0.004F, -0.021F, 0.110F, 0.002F}},
                                 {{0.005F, -0.022F, 0.123F, 0.0036F}},
                                 {{0.0048F, -0.014F, 0.133F, 0.0034F}},
                                 {{0.004F, -0.005F, 0.137F, 0.0022F}},
                                 {{0.003F, 0, 0.142F, 0}}};
  const LepidaTube palp = {JOINTS(JOINTS), .side = X_AXIS, .paint = paint_palp,
                           .style = &builder->anatomy->style};
  builder->part = LEPIDA_PART_SCALES;
  lepida_builder_tube(builder, &palp, 4 * (builder->level - 2), 4 * (builder->level - 2));
  add_coat(builder, &palp, (Coat){200, 0, 0.9F, 0.004F, 0.0004F, 0.7F, 0.2F, 0.5F});
}

// It leaves the face between the palps, and curls down and back into a spiral. The wings effect
// relies on its centre and its number of turns.
static void add_proboscis(LepidaModelBuilder *builder) {
  vec4s joints[25];
  for (int i = 0; i < 25; i++) {
    const float t = (float)i / 24;
    const float radius = glm_lerp(0.0098F, 0.0018F, t * (1.2F - 0.2F * t));
    const double turns = 3.5 * t - 0.1;
    joints[i] = (vec4s){{0, -0.0235F + radius * (float)lepida_cosine(turns),
                         0.1335F + radius * (float)lepida_sine(turns), 0.0014F - 0.0005F * t}};
  }
  const LepidaTube proboscis = {JOINTS(joints), .side = X_AXIS, .color = 0x241a14};
  builder->part = LEPIDA_PART_PROBOSCIS;
  lepida_builder_tube(builder, &proboscis, 28 * (builder->level - 2), 2 * builder->level - 3);
}

// Returns the point of the model that is `height` above the perch once the wings effect has raised
// and pitched a standing butterfly. See shaders/effects/wings.glsl.
static vec4s above_perch(const LepidaModelBuilder *builder, float x, float height, float z,
                         float radius) {
  const float y = (height - LEPIDA_STANDING_LIFT - LEPIDA_PERCH_CLEARANCE) / builder->scale.z;
  const float pitch = LEPIDA_STANDING_PITCH;
  const float level = sqrtf(1 - pitch * pitch);
  return (vec4s){{x, y * level - z * pitch, z * level + y * pitch, radius}};
}

// A leg has a femur out to the knee, a tibia, and a tarsus of five segments that ends on the perch.
static void add_leg(LepidaModelBuilder *builder, int pair) {
  static const float HIP_Z[] = {0.078F, 0.056F, 0.034F};
  static const vec2s FEET[] = {{{0.042F, 0.148F}}, {{0.08F, 0.085F}}, {{0.066F, -0.034F}}};
  const LepidaBodyStyle *style = &builder->anatomy->style;
  const bool has_four = style->standing_legs == 2;
  vec2s foot = has_four && pair == 1 ? (vec2s){{0.06F, 0.128F}} : FEET[pair];
  foot.y += (builder->scale.x < 0) == (pair == 1) ? 0.013F : -0.013F; // no stance is symmetrical
  const float hip = HIP_Z[pair];
  static const struct {
    float out, height, radius;
  } POINTS[] = {{0.14F, 0.064F, 0.0036F}, {0.56F, 0.083F, 0.0025F},  {0.6F, 0.08F, 0.0021F},
                {0.7F, 0.037F, 0.0016F},  {0.71F, 0.034F, 0.0018F},  {0.84F, 0.016F, 0.0012F},
                {0.92F, 0.007F, 0.0011F}, {0.98F, 0.0018F, 0.0011F}, {1, 0, 0.0004F}};
  vec4s joints[1 + LEPIDA_COUNT(POINTS)] = {
      {{0.006F, pair == 0 ? -0.036F : -0.043F, hip, 0.0034F}}};
  for (size_t i = 0; i < LEPIDA_COUNT(POINTS); i++) {
    joints[i + 1] = above_perch(builder, glm_lerp(0.008F, foot.x, POINTS[i].out), POINTS[i].height,
                                glm_lerp(hip, foot.y, POINTS[i].out), POINTS[i].radius);
  }
  const vec4s coarse[] = {joints[0], joints[2], joints[5], joints[9]};
  const bool is_coarse = builder->level == LIMBS;
  const LepidaTube leg = {
      is_coarse ? coarse : joints, is_coarse ? LEPIDA_COUNT(coarse) : LEPIDA_COUNT(joints),
      .is_straight = true,         .side = glms_vec3_normalize((vec3s){{foot.y - hip, 0, -foot.x}}),
      .paint = paint_leg,          .style = style};
  builder->part = LEPIDA_PART_LEG;
  lepida_builder_tube(builder, &leg, (leg.joint_count - 1) * (builder->level == FINEST ? 6 : 1),
                      2 * builder->level - 1);
  for (int i = 0; builder->level == FINEST && i < 90; i++) {
    const LepidaKey key = lepida_key((LepidaKey)pair, (uint64_t)i);
    const float along = 0.88F * lepida_random_float(key, 0);
    const LepidaSkin root = lepida_tube_skin(&leg, along, lepida_random_float(key, 1));
    const vec3s spine = glms_vec3_add(root.normal, (vec3s){{0, -1, 0}});
    lepida_builder_hair(builder,
                        &(LepidaHair){root, glms_vec3_scale(spine, along < 0.2F ? 0.004F : 0.0014F),
                                      .tip_color = root.color, .radius = 0.0003F, .spans = 1});
  }
}

static void add_folded_leg(LepidaModelBuilder *builder) {
  static const vec4s JOINTS[] = {{{0.007F, -0.036F, 0.084F, 0.002F}},
                                 {{0.011F, -0.022F, 0.099F, 0.0022F}},
                                 {{0.009F, -0.031F, 0.102F, 0.0018F}},
                                 {{0.006F, -0.043F, 0.095F, 0}}};
  const LepidaTube leg = {JOINTS(JOINTS), .side = X_AXIS, .color = builder->anatomy->style.leg};
  builder->part = LEPIDA_PART_SCALES;
  lepida_builder_tube(builder, &leg, 3 * (builder->level - 2), builder->level);
}

void lepida_model_add_body(LepidaModelBuilder *builder) {
  const float scale = builder->anatomy->body_scale;
  const int first_leg = 3 - builder->anatomy->style.standing_legs;
  // The first level is halfway between the flat card and the rest.
  builder->scale = (vec3s){{scale, builder->level < LIMBS ? 0.7F * scale : scale, scale}};
  add_trunk(builder);
  if (builder->level >= MOUTH) {
    add_proboscis(builder);
  }
  for (int side = -1; builder->level >= LIMBS && side <= 1; side += 2) {
    builder->scale.x = (float)side * scale;
    add_eye(builder);
    add_antenna(builder);
    for (int pair = first_leg; pair < 3; pair++) {
      add_leg(builder, pair);
    }
    if (builder->level >= MOUTH) {
      add_palp(builder);
    }
    if (builder->level >= MOUTH && first_leg > 0) {
      add_folded_leg(builder);
    }
  }
}
