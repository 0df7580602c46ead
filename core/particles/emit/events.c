#include "particles/emit/events.h"

#include "particles/collision/contact.h"
#include "particles/emit/sub_emitters.h"
#include "particles/motion/motion_kernels.h"
#include "particles/state/row_sampling.h"

// The search makes two passes: one counts the events of each block, and one writes them in place.
typedef struct Search {
  LepidaSwarm *swarm;
  LepidaSimd simd;
  size_t first;
  unsigned kinds;
  double start, end;    // of the step, in scene seconds
  double position_time; // the time of the rows' positions
  double rates[LEPIDA_MAX_SUB_EMITTERS];
  mat4s to_world;
  mat3s normal_matrix;
  bool is_writing;
} Search;

typedef struct Finder {
  const Search *search;
  size_t row, count;
  float speed_factor;
  LepidaEvent *events; // NULL in the counting pass
} Finder;

static LepidaEvent make_event(const Finder *finder, int kind, double time, bool is_contact) {
  const Search *search = finder->search;
  const LepidaColumns *columns = &search->swarm->columns;
  const size_t row = finder->row;
  const float elapsed = (float)(time - search->start);
  const float factor = finder->speed_factor;
  const vec3s incoming = lepida_columns_vec3(columns, LEPIDA_VELOCITY, row);
  const bool has_hit = !is_contact && kind != LEPIDA_EVENT_BIRTH &&
                       lepida_contact_has_happened(columns, row, elapsed);
  const vec3s velocity = has_hit ? lepida_contact_velocity(columns, row, elapsed) : incoming;
  const vec3s rebound =
      is_contact ? lepida_columns_vec3(columns, LEPIDA_CONTACT_REBOUND, row) : velocity;
  vec3s position = glms_vec3_muladds(incoming, factor * (float)(time - search->position_time),
                                     lepida_columns_vec3(columns, LEPIDA_POSITION, row));
  LepidaEvent event = {.id = columns->id[row], .time = time, .kind = kind};
  if (is_contact) {
    const vec3s normal = lepida_columns_vec3(columns, LEPIDA_CONTACT_NORMAL, row);
    position = lepida_columns_vec3(columns, LEPIDA_CONTACT_POINT, row);
    event.normal = lepida_normalize_or(glms_mat3_mulv(search->normal_matrix, normal), normal);
    event.collider = lepida_contact_read(columns, LEPIDA_CONTACT_COLLIDER, row);
  } else if (has_hit) {
    position = lepida_contact_position(columns, row, elapsed, (float)(search->end - search->start));
  }
  event.position = lepida_transform_point(search->to_world, position);
  event.velocity = lepida_transform_vector(search->to_world, glms_vec3_scale(velocity, factor));
  event.rebound = lepida_transform_vector(search->to_world, glms_vec3_scale(rebound, factor));
  event.color = lepida_columns_vec4(columns, LEPIDA_COLOR, row);
  event.size = columns->floats[LEPIDA_SIZE][row];
  event.normalized_age = (float)lepida_swarm_normalized_age(search->swarm, row, time);
  return event;
}

static void add_event(Finder *finder, int kind, double time, bool is_contact) {
  const Search *search = finder->search;
  if (search->kinds >> kind & 1) {
    if (finder->events) {
      time = LEPIDA_CLAMP(time, search->start, search->end);
      finder->events[finder->count] = make_event(finder, kind, time, is_contact);
    }
    finder->count++;
  }
}

// An event fires each time that rate * age, plus a random phase, passes an integer.
static void find_life_events(Finder *finder, int index, double until) {
  const Search *search = finder->search;
  const double rate = search->rates[index];
  const double birth = search->swarm->columns.birth[finder->row];
  const uint64_t id = search->swarm->columns.id[finder->row];
  const int stream = LEPIDA_STREAM_SUB_EMITTERS + index;
  const double phase = lepida_random(lepida_swarm_random_keys(search->swarm, id, stream).key, 0);
  const int64_t last = (int64_t)(rate * (until - birth) + phase);
  for (int64_t n = (int64_t)(rate * LEPIDA_MAX(search->start - birth, 0) + phase); n < last; n++) {
    add_event(finder, LEPIDA_EVENT_LIFE + index, birth + ((double)n + 1 - phase) / rate, false);
  }
}

static void find_in_row(Finder *finder) {
  const Search *search = finder->search;
  const LepidaColumns *columns = &search->swarm->columns;
  const size_t row = finder->row;
  const double birth = columns->birth[row];
  const float lifetime = columns->floats[LEPIDA_LIFETIME][row];
  const bool expires = lepida_has_expired(search->end, birth, lifetime);
  const int contact = lepida_contact_read(columns, LEPIDA_CONTACT_KIND, row);
  double until = expires ? fmin(birth + lifetime, search->end) : search->end;
  bool is_killed = false;
  if (columns->id[row] > search->swarm->spawned.last_reported_id) {
    add_event(finder, LEPIDA_EVENT_BIRTH, birth, false);
  }
  if (contact >= LEPIDA_CONTACT_IMPACT) {
    const double impact_time = search->start + columns->floats[LEPIDA_CONTACT_DELAY][row];
    if (!expires || impact_time <= until) {
      add_event(finder, LEPIDA_EVENT_COLLISION, impact_time, true);
      is_killed = contact == LEPIDA_CONTACT_KILL;
      until = is_killed ? impact_time : until;
    }
  }
  for (int index = 0; search->kinds >> (LEPIDA_EVENT_LIFE + index) != 0; index++) {
    if (search->rates[index] > 0) {
      find_life_events(finder, index, until);
    }
  }
  if (expires || is_killed) {
    add_event(finder, LEPIDA_EVENT_DEATH, until, is_killed);
  }
}

// Few rows have an event. Lists those that may have one, and returns their count.
static size_t find_candidates(const Search *search, LepidaBlock block, uint16_t *indices) {
  const LepidaColumns *columns = &search->swarm->columns;
  const bool checks_all =
      search->kinds >> LEPIDA_EVENT_LIFE != 0 ||
      columns->id[block.first + block.count - 1] > search->swarm->spawned.last_reported_id;
  float marks[LEPIDA_BLOCK];
  if (checks_all || !columns->floats[LEPIDA_CONTACT]) {
    lepida_sampling_kernels(search->simd)->fill(marks, block.count, checks_all);
  } else {
    memcpy(marks, columns->floats[LEPIDA_CONTACT_KIND] + block.first, block.count * sizeof *marks);
  }
  lepida_motion_kernels(search->simd)->mark_expiring(columns, block, search->end, marks);
  return lepida_compact_indices(marks, block.count, indices);
}

static void search_block(void *context, LepidaBlock block) {
  const Search *search = context;
  size_t *offset = &search->swarm->scratch.event_offsets[block.index];
  if (search->is_writing && offset[0] == offset[1]) {
    return;
  }
  block.first += search->first;
  Finder finder = {search,
                   .events = search->is_writing ? &search->swarm->events.items[*offset] : NULL};
  uint16_t indices[LEPIDA_BLOCK];
  float speed_factor[LEPIDA_BLOCK];
  const size_t count = find_candidates(search, block, indices);
  if (search->is_writing) {
    lepida_rows_over_life(&(LepidaRows){search->swarm, block, search->simd, search->position_time},
                          LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  }
  for (size_t i = 0; i < count; i++) {
    finder.row = block.first + indices[i];
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): `is_writing` does not change
    finder.speed_factor = search->is_writing ? speed_factor[indices[i]] : 0;
    find_in_row(&finder);
  }
  if (!search->is_writing) {
    *offset = finder.count;
  }
}

bool lepida_events_gather(LepidaSwarm *swarm, size_t first, bool are_new, LepidaWorkers *workers,
                          LepidaError *error) {
  LepidaEvents *events = &swarm->events;
  Search search = {swarm, lepida_workers_simd(workers), first};
  search.kinds = events->callback_kinds | lepida_sub_emitters_kinds(swarm, search.rates);
  search.kinds &= ~(1U << LEPIDA_EVENT_LANDING | 1U << LEPIDA_EVENT_TAKEOFF); // see perch_events.h
  const size_t rows = swarm->columns.rows - first;
  const size_t blocks = lepida_block_count(rows);
  if (search.kinds == 0 || rows == 0) {
    return true;
  }
  if (!LEPIDA_RESERVE(swarm->scratch.event_offsets, blocks + 1, error)) {
    return false;
  }
  search.start = lepida_seconds((swarm->clock.step - 1) * swarm->clock.config.step_ticks);
  search.end = lepida_swarm_step_time(swarm);
  search.position_time = are_new ? search.end : search.start;
  search.to_world = lepida_swarm_to_world(swarm, search.end);
  search.normal_matrix = lepida_normal_matrix(search.to_world);
  lepida_workers_run(workers, rows, search_block, &search);

  size_t *offsets = swarm->scratch.event_offsets;
  size_t total = events->count;
  for (size_t i = 0; i < blocks; i++) {
    const size_t count = offsets[i];
    offsets[i] = total;
    total += count;
  }
  offsets[blocks] = total;
  if (total > LEPIDA_MAX_PARTICLES) {
    return lepida_fail(error, "a step has at most %d events, not %zu", LEPIDA_MAX_PARTICLES, total);
  }
  if (!LEPIDA_RESERVE(events->items, total, error)) {
    return false;
  }
  search.is_writing = true;
  lepida_workers_run(workers, total > events->count ? rows : 0, search_block, &search);
  events->count = total;
  return true;
}
