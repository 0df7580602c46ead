// The effects here are formulas in C, which move one wing tip.
#include "render/raster/pose_grid.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

enum { PARTICLES = 20000, MAX_INPUTS = 4, MAX_POINTS = 1 << 14 };

static const float TAU = (float)LEPIDA_TAU;
static const float PIXELS = 16;

typedef float Effect(const float *point);

typedef struct Range {
  float low, high;
  bool is_whole;
} Range;

static struct {
  Effect *effect;
  bool is_color;
  int width;
  float particles[PARTICLES * MAX_INPUTS];
  float points[MAX_POINTS * MAX_INPUTS];
  LepidaPatchShape shapes[MAX_POINTS];
  LepidaPatchColors colors[MAX_POINTS];
} swarm;

static float *reserve_points(__attribute__((unused)) void *context, size_t count,
                             __attribute__((unused)) LepidaError *error) {
  assert_true(count <= MAX_POINTS);
  return swarm.points;
}

static bool evaluate(__attribute__((unused)) void *context,
                     __attribute__((unused)) LepidaProbeKind kind, size_t count,
                     LepidaPosedPatches *posed, __attribute__((unused)) LepidaError *error) {
  for (size_t i = 0; i < count; i++) {
    const float value = swarm.effect(&swarm.points[i * (size_t)swarm.width]);
    swarm.shapes[i].position[1][1] = swarm.is_color ? 0 : value;
    swarm.colors[i].color[0][0] = value;
  }
  *posed = (LepidaPosedPatches){1, swarm.shapes, swarm.is_color ? swarm.colors : NULL};
  return true;
}

// The first particles are the sample.
static LepidaPoseGrid grid_of(Effect *effect, int width, const Range *ranges) {
  swarm.effect = effect;
  swarm.width = width;
  for (int i = 0; i < PARTICLES * width; i++) {
    const Range range = ranges[i % width];
    const float value = (float)lepida_mix(range.low, range.high, lepida_random(7, (uint64_t)i));
    swarm.particles[i] = range.is_whole ? floorf(value) : value;
  }
  const LepidaGridProblem problem = {
      width, swarm.particles, LEPIDA_GRID_SAMPLES, PARTICLES, PIXELS, reserve_points, evaluate};
  LepidaPoseGrid grid;
  assert_true(lepida_pose_grid_measure(&grid, &problem, NULL));
  lepida_pose_grid_divide(&grid, PIXELS);
  assert_true(grid.cell_count == 0 || lepida_pose_grid_check(&grid, &problem, PIXELS, NULL));
  return grid;
}

static uint32_t cell_of(const LepidaPoseGrid *grid, const float *point) {
  uint32_t cell;
  lepida_grid_kernels(LEPIDA_SIMD_SCALAR)->find_cells(grid, point, 1, 1, &cell);
  return cell;
}

static float rounded_pose(const LepidaPoseGrid *grid, const float *point) {
  const uint32_t cell = cell_of(grid, point);
  assert_true(cell < grid->cell_count);
  float rounded[MAX_INPUTS];
  lepida_pose_grid_point(grid, cell, rounded);
  return swarm.effect(rounded);
}

// Checks every particle against the formula, and that nearly all have a cell.
static void assert_within(const LepidaPoseGrid *grid, float tolerance) {
  int held = 0;
  for (int i = 0; i < PARTICLES; i++) {
    const float *point = &swarm.particles[i * swarm.width];
    if (cell_of(grid, point) != LEPIDA_NO_CELL) {
      assert_float_equal(rounded_pose(grid, point), swarm.effect(point), tolerance);
      held++;
    }
  }
  assert_true(held > 0.97 * PARTICLES);
}

// Of phase, amplitude_scale and beat.
static float flap(const float *x) {
  return 0.5F * x[1] * sinf(0.5F + x[2] + x[0]);
}

static const Range FLAP_RANGES[] = {{0, 6.2831F}, {0.6F, 1.2F}, {-3.1415F, 3.1415F}};

TEST(a_phase_and_a_clock_share_one_periodic_axis) {
  const LepidaPoseGrid grid = grid_of(flap, 3, FLAP_RANGES);
  assert_true(grid.inputs[0].is_periodic);
  assert_int_equal(grid.inputs[2].axis, 0);
  // The tip moves up to 9.6 pixels a radian, and a step is half a pixel: 121 steps, rounded up.
  assert_int_equal(grid.inputs[0].step_count, 128);
  assert_in_range(grid.cell_count, 128 * 10, 128 * 12);
  assert_within(&grid, 0.5F / PIXELS);
}

TEST(a_slow_wing_moves_by_at_most_half_a_pixel_at_a_time) {
  const LepidaPoseGrid grid = grid_of(flap, 3, FLAP_RANGES);
  float last = rounded_pose(&grid, (float[]){1, 1.1F, -3});
  for (int i = -3000; i < 3000; i++) {
    const float pose = rounded_pose(&grid, (float[]){1, 1.1F, (float)i / 1000});
    assert_float_equal(pose, last, 0.5F / PIXELS);
    last = pose;
  }
}

TEST(a_pose_stays_still_when_the_ranges_change) {
  const float point[] = {2.2F, 0.91F, 0.4F};
  const LepidaPoseGrid grid = grid_of(flap, 3, FLAP_RANGES);
  const LepidaPoseGrid other = grid_of(flap, 3, (Range[]){{0.9F, 40}, {0.73F, 1.13F}, {0, 1}});
  assert_float_equal(rounded_pose(&grid, point), rounded_pose(&other, point), 1e-6);
}

static float two_waves(const float *x) {
  return 0.2F * sinf(x[0]) + 0.2F * sinf(x[0] + x[1]);
}

TEST(inputs_that_also_act_alone_keep_their_own_axes) {
  const LepidaPoseGrid grid = grid_of(two_waves, 2, (Range[]){{0, TAU}, {0, 100}});
  assert_int_equal(grid.inputs[1].axis, 1);
  assert_within(&grid, 0.5F / PIXELS);
}

static float half_wave(const float *x) {
  return 0.5F * sinf(0.5F * x[0]);
}

TEST(a_wave_of_another_period_is_not_wrapped) {
  const LepidaPoseGrid grid = grid_of(half_wave, 2, (Range[]){{0, 12}, {0, 50}});
  assert_false(grid.inputs[0].is_periodic);
  assert_int_equal(grid.inputs[1].step_count, 1);
  assert_within(&grid, 0.25F / PIXELS);
}

// Of beat, hold and hold_angle. The last has no effect on most particles.
static float held_wing(const float *x) {
  const float hold = LEPIDA_CLAMP(x[1], 0, 1);
  const float degrees = (1 - hold) * (15 + 65 * cosf(x[0])) + hold * x[2];
  return 0.5F * sinf(LEPIDA_CLAMP(degrees, -60, 60) * TAU / 360);
}

TEST(an_input_that_another_switches_off_still_gets_its_steps) {
  const LepidaPoseGrid grid = grid_of(held_wing, 3, (Range[]){{0, TAU}, {-4, 1}, {0, 90}});
  assert_within(&grid, 0.6F / PIXELS);
}

static float fast_wave(const float *x) {
  return 0.2F * sinf(12 * x[0]);
}

static float ramp(const float *x) {
  return 0.5F * LEPIDA_CLAMP(8 * (x[0] - 1), 0, 1);
}

TEST(fast_waves_and_steep_ramps_get_more_steps) {
  Effect *const effects[] = {fast_wave, ramp};
  for (size_t i = 0; i < LEPIDA_COUNT(effects); i++) {
    const LepidaPoseGrid grid = grid_of(effects[i], 1, &(Range){0, 3});
    assert_within(&grid, 0.26F / PIXELS);
  }
}

static float step(const float *x) {
  return 0.1F * x[0] + (x[0] > 0.37F ? 0.05F : 0);
}

static float step_near_the_end(const float *x) {
  return x[0] > 0.99F ? 0.3F : 0;
}

static float hash(const float *x) {
  const float value = sinf(x[0] * 12.9898F) * 43758.5F;
  return 0.5F * (value - floorf(value));
}

static float aliased_wave(const float *x) {
  return 0.5F * sinf(31 * 34 * TAU * x[0]);
}

static float undefined(const float *x) {
  return sqrtf(x[0] - 0.5F);
}

TEST(steps_hashes_and_nan_get_no_grid) {
  Effect *const effects[] = {step, step_near_the_end, hash, undefined};
  for (size_t i = 0; i < LEPIDA_COUNT(effects); i++) {
    assert_int_equal(grid_of(effects[i], 1, &(Range){0, 1}).cell_count, 0);
  }
}

TEST(a_wave_that_the_sweeps_miss_is_caught_at_the_real_particles) {
  assert_int_equal(grid_of(aliased_wave, 1, &(Range){0, 1}).cell_count, 0);
}

static float one_label(const float *x) {
  return x[0] == 77 ? 0.5F : 0;
}

TEST(whole_numbers_are_never_rounded) {
  const LepidaPoseGrid grid = grid_of(one_label, 1, &(Range){0, 1000, true});
  assert_within(&grid, 0);
  assert_float_equal(rounded_pose(&grid, (float[]){77}), 0.5F, 0);
  assert_int_equal(cell_of(&grid, (float[]){77.25F}), LEPIDA_NO_CELL);
}

TEST(a_particle_unlike_the_sample_has_no_cell) {
  const LepidaPoseGrid grid = grid_of(flap, 3, (Range[]){{0, TAU}, {1, 1}, {0, 1}});
  assert_int_not_equal(cell_of(&grid, (float[]){1, 1, 0}), LEPIDA_NO_CELL);
  const float others[][3] = {{1, 1.001F, 0}, {NAN, 1, 0}, {1, 1, INFINITY}, {-1e30F, 1, 0}};
  for (size_t i = 0; i < LEPIDA_COUNT(others); i++) {
    assert_int_equal(cell_of(&grid, others[i]), LEPIDA_NO_CELL);
  }
}

TEST(colours_are_within_one_part_in_256) {
  swarm.is_color = true;
  const LepidaPoseGrid grid = grid_of(half_wave, 1, &(Range){0, 3});
  swarm.is_color = false;
  assert_within(&grid, 1.0F / 256);
}

TEST(every_simd_level_finds_the_same_cells) {
  const LepidaPoseGrid grid = grid_of(flap, 3, FLAP_RANGES);
  enum { COUNT = LEPIDA_BLOCK - 3 };
  static float columns[3][LEPIDA_BLOCK];
  for (int i = 0; i < 3 * COUNT; i++) {
    columns[i % 3][i / 3] = i % 101 ? swarm.particles[i] : NAN;
  }
  for (LepidaSimd simd = LEPIDA_SIMD_SCALAR; simd <= lepida_simd_best(); simd++) {
    uint32_t cells[LEPIDA_BLOCK];
    lepida_grid_kernels(simd)->find_cells(&grid, (float *)columns, LEPIDA_BLOCK, COUNT, cells);
    for (int i = 0; i < COUNT; i++) {
      const float point[] = {columns[0][i], columns[1][i], columns[2][i]};
      assert_int_equal(cells[i], cell_of(&grid, point));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_phase_and_a_clock_share_one_periodic_axis),
      cmocka_unit_test(a_slow_wing_moves_by_at_most_half_a_pixel_at_a_time),
      cmocka_unit_test(a_pose_stays_still_when_the_ranges_change),
      cmocka_unit_test(inputs_that_also_act_alone_keep_their_own_axes),
      cmocka_unit_test(a_wave_of_another_period_is_not_wrapped),
      cmocka_unit_test(an_input_that_another_switches_off_still_gets_its_steps),
      cmocka_unit_test(fast_waves_and_steep_ramps_get_more_steps),
      cmocka_unit_test(steps_hashes_and_nan_get_no_grid),
      cmocka_unit_test(a_wave_that_the_sweeps_miss_is_caught_at_the_real_particles),
      cmocka_unit_test(whole_numbers_are_never_rounded),
      cmocka_unit_test(a_particle_unlike_the_sample_has_no_cell),
      cmocka_unit_test(colours_are_within_one_part_in_256),
      cmocka_unit_test(every_simd_level_finds_the_same_cells),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
