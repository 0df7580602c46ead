// Every sheet lies below y = 0, and the hindwing below the forewing. Closed over the back, they
// then stay on their own side of the body, with the hindwing outermost.
#include "assets/butterfly/model_wings.h"

enum { MAX_SPANS = 56 };

// For each level: the cells from root to tip, and from front to rear.
static const int SPANS[] = {0, 4, 8, 16, 32, MAX_SPANS};
static const int CHORDS[] = {0, 2, 3, 6, 12, 24};

static const float STRIP_WIDTH = 0.5F / LEPIDA_WING_STRIPS;

// The strip, with a fraction, at which each row of vertices lies, and the z of the row's ends.
typedef struct Rows {
  int count;
  float margin, limit; // the limit is the picture's edge
  float strip[MAX_SPANS + 1];
  float front[MAX_SPANS + 1], rear[MAX_SPANS + 1];
} Rows;

// Finds a polyline outside one edge of the wing. `sign` is 1 for the front and -1 for the rear.
static void enclose(const LepidaWingExtent *wing, const float *edge, float sign, const Rows *rows,
                    float *z) {
  for (int i = 0; i < rows->count; i++) {
    z[i] = sign * edge[LEPIDA_MIN((int)rows->strip[i], wing->last)];
  }
  for (int i = 0; i + 1 < rows->count; i++) {
    const float from = rows->strip[i];
    const float to = rows->strip[i + 1];
    for (int strip = (int)ceilf(from - 0.5F); (float)strip + 0.5F < to && strip <= wing->last;
         strip++) {
      // This is the least movement of the two ends that takes the line past the strip. If one end
      // meets the limit, the other makes up for it.
      const float t = ((float)strip + 0.5F - from) / (to - from);
      const float outside = fmaxf(sign * edge[strip] - glm_lerp(z[i], z[i + 1], t), 0);
      const float step = outside / (t * t + (1 - t) * (1 - t));
      z[i] = fminf(z[i] + step * (1 - t), rows->limit);
      z[i + 1] = fminf(z[i + 1] + step * t, rows->limit);
      const float missing = fmaxf(sign * edge[strip] - glm_lerp(z[i], z[i + 1], t), 0);
      const int other = z[i] < z[i + 1] ? i : i + 1;
      z[other] = fminf(z[other] + missing / fmaxf(other == i ? 1 - t : t, 0.05F), rows->limit);
    }
  }
  for (int i = 0; i < rows->count; i++) {
    z[i] = sign * fminf(z[i] + rows->margin, rows->limit);
  }
}

// The rows are closer at the root and the tip, where the outline turns most.
static Rows place_rows(const LepidaAnatomy *anatomy, const LepidaWingExtent *wing, int spans) {
  Rows rows = {spans + 1, anatomy->margin, anatomy->depth / 2};
  const float end = fminf((float)wing->last + 1 + rows.margin / STRIP_WIDTH, LEPIDA_WING_STRIPS);
  for (int i = 0; i <= spans; i++) {
    const float t = (float)i / (float)spans;
    rows.strip[i] = glm_lerp((float)wing->first, end, glm_lerp(t, glm_smooth(t), 0.6F));
  }
  enclose(wing, wing->front, 1, &rows, rows.front);
  enclose(wing, wing->rear, -1, &rows, rows.rear);
  for (int i = 0; i <= spans; i++) {
    // Where the wings overlap, the texture cuts nothing out, and a margin would show the other.
    // Coarse rows keep theirs, or they would cut the corners.
    const int strip = LEPIDA_MIN((int)rows.strip[i], wing->last);
    const LepidaWingExtent *fore = &anatomy->wings[0];
    const LepidaWingExtent *hind = &anatomy->wings[1];
    if (spans > 8 && anatomy->wing_count == 2 && hind->front[strip] > fore->rear[strip]) {
      rows.rear[i] = wing == fore ? wing->rear[strip] + rows.margin / 2 : rows.rear[i];
      rows.front[i] = wing == hind ? wing->front[strip] - rows.margin / 2 : rows.front[i];
    }
    // A single sheet's outline jumps at the tip of a hindwing. Cells that followed it would be
    // slivers, which crease when the wing bends. Near the root it must cut off painted antennae.
    if (spans > 8 && anatomy->wing_count == 1 && i > spans / 3) {
      const float step = (rows.strip[i] - rows.strip[i - 1]) * STRIP_WIDTH;
      rows.front[i] = fmaxf(rows.front[i], rows.front[i - 1] - step);
      rows.rear[i] = fminf(rows.rear[i], rows.rear[i - 1] + step);
    }
  }
  return rows;
}

// Returns the height of a sheet. `across` is from 0 at its rear edge to 1 at its front edge.
static float camber(LepidaPart part, float x, float z, float across, float chord) {
  // Veins fan out from the root, and the membrane is pleated between them.
  const float distance = sqrtf(x * x + (z - 0.03F) * (z - 0.03F));
  const float fan = (z - 0.03F) / (distance + x + 0.02F);
  const float pleat = 0.0036F * distance * (1 + (float)lepida_sine(5 * fan + distance));
  const float leading = fmaxf(across - 0.45F, 0) / 0.55F;
  const float tip = 0.03F * x * x * x;
  if (part == LEPIDA_PART_FOREWING) {
    return -0.0015F - tip - pleat - 0.085F * chord * leading * leading;
  }
  // The inner margin of a hindwing curves down, so that it wraps the abdomen when it is closed.
  const float behind = glm_smoothstep(-0.02F, 0.12F, -z);
  const float fold = 0.017F * behind * (1 - glm_smoothstep(0, 0.13F, x));
  if (part == LEPIDA_PART_WHOLE) {
    return -0.002F - tip - pleat - fold - 0.06F * fminf(z * z, 0.25F);
  }
  const float trailing = fmaxf(0.7F - across, 0) / 0.7F;
  return -0.0065F - tip - pleat - fold - 0.075F * fminf(chord, 0.4F) * trailing * trailing;
}

static void add_sheet(LepidaModelBuilder *builder, const LepidaWingExtent *wing) {
  const LepidaAnatomy *anatomy = builder->anatomy;
  const bool is_whole = anatomy->wing_count == 1;
  const int chords = CHORDS[builder->level] * (is_whole ? 2 : 1);
  const Rows rows = place_rows(anatomy, wing, SPANS[builder->level]);
  for (int i = 0; i < rows.count; i++) {
    // The root is stretched to the axis, so that the picture's own body does not show.
    const float in_picture = rows.strip[i] * STRIP_WIDTH;
    const float root = fminf(rows.strip[0] * STRIP_WIDTH, anatomy->painted_body);
    const float near = fmaxf(1 - (in_picture - root) / (3 * root + 1e-6F), 0);
    const float x = fmaxf(in_picture - 0.9F * root * near * near, 0.001F);
    for (int j = 0; j <= chords; j++) {
      const float across = 1 - (float)j / (float)chords;
      const float z = glm_lerp(rows.rear[i], rows.front[i], across);
      const float y =
          camber(builder->part, x, z + anatomy->center, across, rows.front[i] - rows.rear[i]);
      const LepidaSkin skin = {{{x, y, z + anatomy->center}}, .color = {{1, 1, 1}}};
      lepida_builder_vertex(
          builder, skin,
          (vec2s){{0.5F - builder->scale.x * in_picture, 0.5F + z / anatomy->depth}});
    }
  }
  lepida_builder_grid(builder, rows.count, chords + 1, false);
}

void lepida_model_add_wings(LepidaModelBuilder *builder) {
  const LepidaAnatomy *anatomy = builder->anatomy;
  for (int side = -1; side <= 1; side += 2) {
    builder->scale = (vec3s){{(float)side, 1, 1}};
    for (int i = 0; i < anatomy->wing_count; i++) {
      builder->part = anatomy->wing_count == 1 ? LEPIDA_PART_WHOLE : LEPIDA_PART_FOREWING + i;
      add_sheet(builder, &anatomy->wings[i]);
    }
  }
}
