#include "assets/butterfly/model_builder.h"

void lepida_builder_vertex(LepidaModelBuilder *builder, LepidaSkin skin, vec2s uv) {
  if (builder->mesh) {
    const vec3s color = glms_vec3_clamp(skin.color, 0, 1);
    builder->mesh->vertices[builder->vertex_count] =
        (LepidaVertex){glms_vec3_mul(skin.position, builder->scale),
                       glms_vec3_div(skin.normal, builder->scale),
                       uv,
                       {color.x, color.y, color.z, 1},
                       (float)builder->part};
  }
  builder->vertex_count++;
}

// For programs that know nothing of parts, the body is mapped to the thorax in the picture.
static void add_body_vertex(LepidaModelBuilder *builder, LepidaSkin skin, float along) {
  const LepidaAnatomy *anatomy = builder->anatomy;
  const float v = 0.5F + (0.02F - anatomy->center) / anatomy->depth;
  const float u = builder->part == LEPIDA_PART_PROBOSCIS ? 0.5F + along / 100 : 0.5F;
  lepida_builder_vertex(builder, skin, (vec2s){{u, glm_clamp_zo(v)}});
}

static void add_triangle(LepidaModelBuilder *builder, size_t a, size_t b, size_t c) {
  if (builder->mesh) {
    const bool mirrors = builder->scale.x < 0;
    uint32_t *indices = &builder->mesh->indices[3 * builder->triangle_count];
    indices[0] = (uint32_t)a;
    indices[1] = (uint32_t)(mirrors ? c : b);
    indices[2] = (uint32_t)(mirrors ? b : c);
  }
  builder->triangle_count++;
}

void lepida_builder_grid(LepidaModelBuilder *builder, int rows, int columns, bool is_closed) {
  const size_t width = (size_t)columns;
  const size_t first = builder->vertex_count - (size_t)rows * width;
  for (size_t row = first; row + width < builder->vertex_count; row += width) {
    for (size_t column = 0; column + !is_closed < width; column++) {
      const size_t a = row + column;
      const size_t b = row + (column + 1) % width;
      add_triangle(builder, a, a + width, b);
      add_triangle(builder, b, a + width, b + width);
    }
  }
}

static vec4s joint_at(const LepidaTube *tube, float along) {
  const int last = tube->joint_count - 1;
  const float t = glm_clamp_zo(along) * (float)last;
  const int span = LEPIDA_MIN((int)t, last - 1);
  const vec4s a = tube->joints[LEPIDA_MAX(span - 1, 0)];
  const vec4s b = tube->joints[span];
  const vec4s c = tube->joints[span + 1];
  const vec4s d = tube->joints[LEPIDA_MIN(span + 2, last)];
  const float s = t - (float)span;
  if (tube->is_straight) {
    return glms_vec4_lerp(b, c, s);
  }
  const vec4s leaving = glms_vec4_scale(glms_vec4_sub(c, a), s * (1 - s) * (1 - s) / 2);
  const vec4s arriving = glms_vec4_scale(glms_vec4_sub(b, d), s * s * (1 - s) / 2);
  return glms_vec4_add(glms_vec4_lerp(b, c, glm_smooth(s)), glms_vec4_add(leaving, arriving));
}

LepidaSkin lepida_tube_skin(const LepidaTube *tube, float along, float around) {
  const vec4s joint = joint_at(tube, along);
  const vec4s step = glms_vec4_sub(joint_at(tube, along + 0.004F), joint_at(tube, along - 0.004F));
  const float length = fmaxf(glms_vec3_norm(glms_vec3(step)), 1e-9F);
  const vec3s axis = glms_vec3_divs(glms_vec3(step), length);
  const vec3s back = lepida_normalize_or(glms_vec3_cross(tube->side, axis), tube->side);
  const vec3s side = glms_vec3_cross(axis, back);
  const float up = (float)lepida_cosine(around);
  const vec3s out = glms_vec3_scale(side, (float)lepida_sine(around));
  const float height = tube->height > 0 ? tube->height : 1;
  // Each ring widens towards its rear edge, which overlaps the next.
  const float ring = along * tube->segments - floorf(along * tube->segments);
  const float radius = fmaxf(joint.w, 0) * (tube->segments > 0 ? 0.95F + 0.08F * ring : 1);
  LepidaSkin skin = {
      glms_vec3_muladds(glms_vec3_muladds(back, up * height, out), radius, glms_vec3(joint)),
      glms_vec3_normalize(
          glms_vec3_muladds(axis, -step.w / length, glms_vec3_muladds(back, up / height, out)))};
  skin.color = tube->paint ? tube->paint(tube, along, up, skin.position) : lepida_rgb(tube->color);
  skin.color = glms_vec3_scale(skin.color, tube->segments > 0 ? 0.8F + 0.25F * sqrtf(ring) : 1);
  return skin;
}

void lepida_builder_tube(LepidaModelBuilder *builder, const LepidaTube *tube, int spans,
                         int sides) {
  for (int row = 0; row <= spans; row++) {
    for (int column = 0; column < sides; column++) {
      const float along = (float)row / (float)spans;
      const float around = -(float)column / (float)sides;
      add_body_vertex(
          builder, builder->mesh ? lepida_tube_skin(tube, along, around) : (LepidaSkin){0}, along);
    }
  }
  lepida_builder_grid(builder, spans + 1, sides, true);
}

// A hair has three sides, so that it shows from every direction. It is thinner than a pixel, so it
// is lit mostly as the skin below it, or it would sparkle.
void lepida_builder_hair(LepidaModelBuilder *builder, const LepidaHair *hair) {
  static const float CORNERS[3][2] = {{1, 0}, {-0.5F, -0.866F}, {-0.5F, 0.866F}};
  const vec3s axis = lepida_normalize_or(hair->direction, hair->root.normal);
  const vec3s side =
      lepida_normalize_or(glms_vec3_cross(axis, hair->root.normal), lepida_perpendicular(axis));
  const vec3s back = glms_vec3_cross(side, axis);
  for (int i = 0; i <= 3 * hair->spans; i++) {
    const int row = i / 3;
    const float t = (float)row / (float)hair->spans;
    const vec3s out =
        glms_vec3_muladds(back, CORNERS[i % 3][0], glms_vec3_scale(side, CORNERS[i % 3][1]));
    const vec3s center = glms_vec3_muladds(glms_vec3_muladds(hair->bend, t, hair->direction), t,
                                           hair->root.position);
    add_body_vertex(builder,
                    (LepidaSkin){glms_vec3_muladds(out, hair->radius * (1 - t), center),
                                 glms_vec3_muladds(out, 0.6F, hair->root.normal),
                                 glms_vec3_lerp(hair->root.color, hair->tip_color, t)},
                    t);
    if (i == 3 * hair->spans - 1) {
      lepida_builder_grid(builder, hair->spans, 3, true);
    }
  }
  const size_t tip = builder->vertex_count - 1;
  for (size_t i = 0; i < 3; i++) {
    add_triangle(builder, tip - 3 + i, tip, tip - 3 + (i + 1) % 3);
  }
}
