#include "render/raster/pose_grid.h"

// One step along an axis changes a pose by at most this many pixels, or this much of a colour. A
// particle is within half a step of its cell.
static const float STEP_PIXELS = 0.5F;
static const float STEP_COLOR = 1.0F / 128;

// In steps: the most that a sample may differ from its cell, and the most that halving the steps is
// trusted to make up for.
static const float MAX_ERROR = 1;
static const float MAX_HALVED_ERROR = 1.75F;
// In steps: differences up to this count as rounding, and those from this on as a jump.
static const float SAME = 0.05F;
static const float JUMP = 0.5F;

static const float TAU = (float)LEPIDA_TAU;
static const float PERIODIC_MARGIN = 1;
static const float MAX_STEP = 0x1p21F; // from zero: see ROUNDER in pose_grid_kernels.c

enum { BASES = 8, MAX_SWEEP_STEPS = 1021, PATCH_FLOATS = 12 };

// ---- Differences between poses

static inline int32_t bits_of(float value) {
  int32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// NaN becomes infinity.
static float from_bits(int32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return isnan(value) ? INFINITY : value;
}

// The bits of magnitudes sort as the magnitudes do, with NaN last, and their maximum vectorises.
static float max_difference(const float *a, const float *b, size_t count) {
  int32_t largest = 0;
  for (size_t i = 0; i < count; i++) {
    const int32_t bits = bits_of(fabsf(a[i] - b[i]));
    largest = LEPIDA_MAX(bits, largest);
  }
  return from_bits(largest);
}

static const float *floats_at(const void *patches, const LepidaPosedPatches *posed, size_t point) {
  return (const float *)patches + point * posed->patch_count * PATCH_FLOATS;
}

static float in_steps(LepidaPoseChange change, float pixels) {
  return fmaxf(change.position * pixels / STEP_PIXELS, change.color / STEP_COLOR);
}

// Returns the largest difference between `count` points from `a` on and as many from `b` on.
static LepidaPoseChange difference(const LepidaPosedPatches *posed, size_t a, size_t b,
                                   size_t count) {
  const size_t floats = count * posed->patch_count * PATCH_FLOATS;
  const void *parts[] = {posed->shapes, posed->colors};
  float changes[2] = {0};
  for (int i = 0; i < 2 && parts[i]; i++) {
    changes[i] =
        max_difference(floats_at(parts[i], posed, a), floats_at(parts[i], posed, b), floats);
  }
  return (LepidaPoseChange){changes[0], changes[1]};
}

// Along a smooth sweep, and at a kink, each interval's change lies between those of its neighbours.
// Returns the most by which one does not. At an end, the missing neighbour is extrapolated.
static float max_jump(const float *values, size_t floats, size_t intervals) {
  int32_t largest = 0;
  for (size_t k = 0; k < intervals; k++) {
    const bool is_end = k == 0 || k + 1 == intervals;
    const float *own = &values[k * floats];
    const float *near = &values[(k == 0 ? 1 : k - 1) * floats];
    const float *other = &values[(k == 0 ? 2 : is_end ? k - 2 : k + 1) * floats];
    for (size_t i = 0; i < floats; i++) {
      const float change = own[i + floats] - own[i];
      const float a = near[i + floats] - near[i];
      const float far = other[i + floats] - other[i];
      const float b = is_end ? 2 * a - far : far;
      const float excess = LEPIDA_MAX(LEPIDA_MIN(a, b) - change, change - LEPIDA_MAX(a, b));
      largest = LEPIDA_MAX(bits_of(excess), largest);
    }
  }
  return from_bits(largest);
}

// ---- Ranges

static float power_of_two_above(float value) {
  int exponent;
  const float fraction = frexpf(value, &exponent);
  return ldexpf(1, exponent - (fraction == 0.5F));
}

// The range is rounded outwards, to take in most of the particles that were not sampled. Whole
// numbers are often labels, which an effect may compare for equality, so each keeps its own step.
static LepidaGridInput find_range(const LepidaGridProblem *problem, int n) {
  LepidaGridInput input = {INFINITY, -INFINITY, .is_whole = true, .axis = n};
  for (size_t i = 0; i < problem->sample_count; i++) {
    const float value = problem->samples[i * (size_t)problem->input_count + (size_t)n];
    if (fabsf(value) < MAX_STEP) {
      input.low = fminf(input.low, value);
      input.high = fmaxf(input.high, value);
      input.is_whole &= value == floorf(value);
    }
  }
  if (input.low > input.high) {
    input.low = input.high = 0;
  }
  input.is_whole &= input.low < input.high;
  if (input.low < input.high && !input.is_whole) {
    const float unit = power_of_two_above(fmaxf((input.high - input.low) / 32, 1e-30F));
    input.low = floorf(input.low / unit) * unit;
    input.high = ceilf(input.high / unit) * unit;
  }
  return input;
}

static bool is_continuous(const LepidaGridInput *input) {
  return input->low < input->high && !input->is_whole;
}

// Only an input that spans much of a turn gains from being wrapped.
static bool is_wide(const LepidaGridInput *input) {
  return is_continuous(input) && input->high - input->low > TAU / 2;
}

// Returns the value in the turn that begins at the input's low end.
static float wrap(const LepidaGridInput *input, float value) {
  return value - TAU * floorf((value - input->low) / TAU);
}

// Writes one of the points that probes start from. One input often switches another off, so each
// takes its extremes as well as values between. They are not those of particles, or the steps could
// change whenever one was born.
static void base_point(const LepidaPoseGrid *grid, int base, float *point) {
  for (int n = 0; n < grid->input_count; n++) {
    const LepidaGridInput *input = &grid->inputs[n];
    const float fraction = (float)lepida_quasirandom(1 + base + (uint64_t)BASES * n, n % 2);
    const float between = input->low + fraction * (input->high - input->low);
    if (input->is_periodic || input->axis != n) {
      point[n] = input->is_periodic ? wrap(input, fraction * TAU) : 0;
    } else if (base < 2 || lepida_key((LepidaKey)base, (uint64_t)n) % 2) {
      point[n] = base == 1 ? input->low : input->high;
    } else {
      point[n] = input->is_whole ? roundf(between) : between;
    }
  }
}

// ---- Periods and sums

// The points come in sets of BASES. After the bases themselves, each wide input has a set in which
// it is whole turns away, one in which it is part of a turn away, and one for each later continuous
// input, in which that is added to it instead.
static size_t write_period_probes(const LepidaPoseGrid *grid, const int *order, int count,
                                  float *points) {
  const size_t width = (size_t)grid->input_count;
  float *point = points;
  for (int base = 0; base < BASES; base++, point += width) {
    base_point(grid, base, point);
  }
  for (int i = 0; i < count && is_wide(&grid->inputs[order[i]]); i++) {
    const int n = order[i];
    for (int set = i - 1; set < count; set++) {
      memcpy(point, points, BASES * width * sizeof *point);
      for (int base = 0; base < BASES; base++, point += width) {
        const float wrapped = wrap(&grid->inputs[n], point[n]);
        if (set < i) {
          point[n] = wrapped != point[n] ? wrapped : point[n] + TAU;
        } else if (set == i) {
          point[n] += 1;
        } else {
          point[n] += point[order[set]];
          point[order[set]] = 0;
        }
      }
    }
  }
  return (size_t)(point - points) / width;
}

static bool is_same(const LepidaPosedPatches *posed, size_t set, float pixels) {
  return in_steps(difference(posed, 0, set * BASES, BASES), pixels) <= SAME;
}

// Lists the continuous inputs, the wide ones first, and returns their number.
static int list_continuous(const LepidaPoseGrid *grid, int *order) {
  int count = 0;
  for (int is_narrow = 0; is_narrow < 2; is_narrow++) {
    for (int n = 0; n < grid->input_count; n++) {
      if (is_continuous(&grid->inputs[n]) && is_wide(&grid->inputs[n]) != is_narrow) {
        order[count++] = n;
      }
    }
  }
  return count;
}

static bool find_periods(LepidaPoseGrid *grid, const LepidaGridProblem *problem,
                         LepidaError *error) {
  int order[LEPIDA_MAX_GRID_INPUTS];
  const int count = list_continuous(grid, order);
  if (count == 0 || !is_wide(&grid->inputs[order[0]])) {
    return true;
  }
  const size_t most_sets = 1 + (size_t)(count * (count + 3) / 2);
  float *points = problem->reserve_points(problem->context, most_sets * BASES, error);
  LepidaPosedPatches posed;
  if (!points ||
      !problem->evaluate(problem->context, LEPIDA_PROBE_PERIODS,
                         write_period_probes(grid, order, count, points), &posed, error)) {
    return false;
  }
  const float pixels = problem->max_pixels;
  size_t set = 1;
  for (int i = 0; i < count && is_wide(&grid->inputs[order[i]]); i++) {
    LepidaGridInput *input = &grid->inputs[order[i]];
    // An input that changed nothing here has not shown that it is periodic.
    input->is_periodic = input->axis == order[i] && is_same(&posed, set, pixels) &&
                         !is_same(&posed, set + 1, pixels);
    set += 2;
    for (int later = i + 1; later < count; later++, set++) {
      LepidaGridInput *addend = &grid->inputs[order[later]];
      if (input->is_periodic && addend->axis == order[later] && is_same(&posed, set, pixels)) {
        addend->axis = order[i];
      }
    }
  }
  return true;
}

// ---- Slopes and jumps

static bool is_swept(const LepidaPoseGrid *grid, int n) {
  return is_continuous(&grid->inputs[n]) && grid->inputs[n].axis == n;
}

// Each axis is swept from several base points.
typedef struct Sweeps {
  int axis_count, per_axis;
  size_t least_steps;
} Sweeps;

// The sweeps of an axis differ in their steps, so that no frequency or narrow feature hides between
// the points of them all.
static size_t sweep_steps(Sweeps sweeps, int sweep) {
  return sweeps.least_steps + 3 * (size_t)sweep;
}

static float sweep_length(const LepidaGridInput *input) {
  return input->is_periodic ? TAU : input->high - input->low;
}

static void read_sweep(LepidaGridInput *input, const LepidaPosedPatches *posed, size_t first,
                       size_t steps) {
  const LepidaPoseChange change = difference(posed, first, first + 1, steps);
  const float steps_per_unit = (float)steps / sweep_length(input);
  input->slope.position = fmaxf(input->slope.position, change.position * steps_per_unit);
  input->slope.color = fmaxf(input->slope.color, change.color * steps_per_unit);
  const size_t floats = posed->patch_count * PATCH_FLOATS;
  input->jump.position =
      fmaxf(input->jump.position, max_jump(floats_at(posed->shapes, posed, first), floats, steps));
  if (posed->colors) {
    input->jump.color =
        fmaxf(input->jump.color, max_jump(floats_at(posed->colors, posed, first), floats, steps));
  }
}

static bool run_sweeps(LepidaPoseGrid *grid, const LepidaGridProblem *problem, Sweeps sweeps,
                       LepidaProbeKind kind, LepidaError *error) {
  const size_t width = (size_t)grid->input_count;
  const size_t most =
      (size_t)(sweeps.axis_count * sweeps.per_axis) * sweep_steps(sweeps, sweeps.per_axis);
  float *points = problem->reserve_points(problem->context, most, error);
  size_t count = 0;
  for (int n = 0; points && n < grid->input_count; n++) {
    for (int sweep = 0; is_swept(grid, n) && sweep < sweeps.per_axis; sweep++) {
      const size_t steps = sweep_steps(sweeps, sweep);
      float base[LEPIDA_MAX_GRID_INPUTS];
      base_point(grid, sweep, base);
      for (size_t k = 0; k <= steps; k++) {
        base[n] = grid->inputs[n].low + sweep_length(&grid->inputs[n]) * ((float)k / (float)steps);
        memcpy(&points[count++ * width], base, width * sizeof *base);
      }
    }
  }
  LepidaPosedPatches posed;
  if (!points || !problem->evaluate(problem->context, kind, count, &posed, error)) {
    return false;
  }
  size_t first = 0;
  for (int n = 0; n < grid->input_count; n++) {
    grid->inputs[n].jump = (LepidaPoseChange){0};
    for (int sweep = 0; is_swept(grid, n) && sweep < sweeps.per_axis; sweep++) {
      read_sweep(&grid->inputs[n], &posed, first, sweep_steps(sweeps, sweep));
      first += sweep_steps(sweeps, sweep) + 1;
    }
  }
  return true;
}

// What looks like a jump may be a fast wave or a steep ramp, which a finer sweep resolves. That may
// cost an eighth as much as giving each particle its own pose.
static bool find_slopes(LepidaPoseGrid *grid, const LepidaGridProblem *problem,
                        LepidaError *error) {
  Sweeps sweeps = {.least_steps = LEPIDA_CLAMP(problem->particle_count / 4096, 31, 255)};
  for (int n = 0; n < grid->input_count; n++) {
    sweeps.axis_count += is_swept(grid, n);
    sweeps.per_axis +=
        2 * (sweeps.per_axis < BASES && (is_swept(grid, n) || grid->inputs[n].is_whole));
  }
  if (sweeps.axis_count == 0 || !run_sweeps(grid, problem, sweeps, LEPIDA_PROBE_SLOPES, error)) {
    return sweeps.axis_count == 0;
  }
  bool has_jump = false;
  for (int n = 0; n < grid->input_count; n++) {
    has_jump |= in_steps(grid->inputs[n].jump, problem->max_pixels) > JUMP;
  }
  const size_t sweep_count = (size_t)sweeps.axis_count * sweeps.per_axis;
  const size_t affordable = problem->particle_count / 8 / LEPIDA_MAX(sweep_count, 1);
  if (!has_jump || affordable < 2 * sweeps.least_steps) {
    return true;
  }
  sweeps.least_steps = LEPIDA_MIN(affordable, MAX_SWEEP_STEPS);
  return run_sweeps(grid, problem, sweeps, LEPIDA_PROBE_FINE_SLOPES, error);
}

bool lepida_pose_grid_measure(LepidaPoseGrid *grid, const LepidaGridProblem *problem,
                              LepidaError *error) {
  grid->input_count = problem->input_count;
  grid->cell_count = 0;
  for (int n = 0; n < grid->input_count; n++) {
    grid->inputs[n] = find_range(problem, n);
  }
  if (!find_periods(grid, problem, error) || !find_slopes(grid, problem, error)) {
    return false;
  }
  // A periodic axis holds any angle, so it can take in more of the particles that were not sampled.
  for (LepidaGridInput *input = grid->inputs; input < grid->inputs + grid->input_count; input++) {
    const float margin = grid->inputs[input->axis].is_periodic ? PERIODIC_MARGIN : 0;
    input->low -= margin;
    input->high += margin;
  }
  return true;
}

// ---- Cells

// Returns the largest magnitude of the sum of an axis's inputs.
static float max_sum(const LepidaPoseGrid *grid, int axis) {
  float sum = 0;
  for (int n = 0; n < grid->input_count; n++) {
    const LepidaGridInput *input = &grid->inputs[n];
    sum += input->axis == axis ? fmaxf(fabsf(input->low), fabsf(input->high)) : 0;
  }
  return sum;
}

// Returns false if the axis cannot be divided finely enough.
static bool divide_axis(LepidaPoseGrid *grid, int axis, float pixels, float fineness) {
  LepidaGridInput *input = &grid->inputs[axis];
  const float length = sweep_length(input);
  const float needed = fineness * in_steps(input->slope, pixels);
  input->steps_per_unit = 0;
  input->first_step = 0;
  input->step_count = 1;
  if (!(needed * length < MAX_STEP) || in_steps(input->jump, pixels) > JUMP) {
    return false;
  }
  if (needed * length <= 0.5F && !input->is_whole) {
    return true;
  }
  const float steps_per_turn = power_of_two_above(fmaxf(needed * TAU, 2));
  input->steps_per_unit = input->is_whole      ? 1
                          : input->is_periodic ? steps_per_turn / TAU
                                               : power_of_two_above(needed);
  if (!(max_sum(grid, axis) * input->steps_per_unit < MAX_STEP)) {
    return false;
  }
  const float start = input->is_periodic ? input->low + PERIODIC_MARGIN : input->low;
  const float first = nearbyintf(start * input->steps_per_unit);
  const float last = nearbyintf(input->high * input->steps_per_unit);
  input->first_step = (int32_t)first;
  input->step_count = (uint32_t)(input->is_periodic ? steps_per_turn : last - first + 1);
  return true;
}

static void divide(LepidaPoseGrid *grid, float pixels, float fineness) {
  uint64_t cells = 1;
  for (int n = 0; n < grid->input_count; n++) {
    cells *= divide_axis(grid, n, pixels, fineness) ? grid->inputs[n].step_count : 0;
    cells = cells <= LEPIDA_MAX_GRID_CELLS ? cells : 0;
  }
  grid->cell_count = (uint32_t)cells;
}

void lepida_pose_grid_divide(LepidaPoseGrid *grid, float pixels) {
  divide(grid, pixels, 1);
}

void lepida_pose_grid_point(const LepidaPoseGrid *grid, uint32_t cell, float *point) {
  for (int n = grid->input_count; n-- > 0;) {
    const LepidaGridInput *input = &grid->inputs[n];
    float value = 0;
    if (input->step_count > 1) {
      const int32_t step = input->first_step + (int32_t)(cell % input->step_count);
      value = (float)step / input->steps_per_unit;
      cell /= input->step_count;
    } else if (input->steps_per_unit > 0) {
      value = (float)input->first_step / input->steps_per_unit;
    }
    const bool is_free = input->is_periodic || input->axis != n;
    point[n] = is_free ? value : LEPIDA_CLAMP(value, input->low, input->high);
  }
}

bool lepida_pose_grid_check(LepidaPoseGrid *grid, const LepidaGridProblem *problem, float pixels,
                            LepidaError *error) {
  const size_t width = (size_t)grid->input_count;
  const size_t count =
      LEPIDA_MIN(LEPIDA_MAX(problem->particle_count / 1024, 32), problem->sample_count);
  float *points = problem->reserve_points(problem->context, 2 * count, error);
  for (size_t i = 0; points && i < count; i++) {
    const float *sample = &problem->samples[i * problem->sample_count / count * width];
    float *rounded = &points[(count + i) * width];
    uint32_t cell;
    lepida_grid_kernels(LEPIDA_SIMD_SCALAR)->find_cells(grid, sample, 1, 1, &cell);
    lepida_pose_grid_point(grid, cell == LEPIDA_NO_CELL ? 0 : cell, rounded);
    memcpy(&points[i * width], cell == LEPIDA_NO_CELL ? rounded : sample, width * sizeof *points);
  }
  LepidaPosedPatches posed;
  if (!points ||
      !problem->evaluate(problem->context, LEPIDA_PROBE_ERRORS, 2 * count, &posed, error)) {
    return false;
  }
  const float steps = in_steps(difference(&posed, 0, count, count), pixels);
  if (steps > MAX_HALVED_ERROR) {
    grid->cell_count = 0;
  } else if (steps > MAX_ERROR) {
    divide(grid, pixels, 2);
  }
  return true;
}
