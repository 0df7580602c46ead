#include "animation/list.h"

#include "base/kernel_math.h"

enum { MAX_DEPTH = 4 };

static void destroy(LepidaResource *resource) {
  LepidaList *list = (LepidaList *)resource;
  for (size_t i = 0; i < list->count; i++) {
    lepida_release(list->items[i].name);
    lepida_release(list->items[i].value.resource);
  }
}

const LepidaType lepida_list_type = {.name = "list", .family = "list", .destroy = destroy};
const LepidaType lepida_range_type = {.name = "range", .family = "range", .destroy = destroy};
const LepidaType lepida_choice_type = {.name = "choice", .family = "choice", .destroy = destroy};

LepidaList *lepida_list_new(const LepidaType *type, size_t count, LepidaError *error) {
  LepidaList *list = lepida_resource_new(type, sizeof *list + count * sizeof(LepidaItem), error);
  if (list) {
    list->count = count;
  }
  return list;
}

// Three or four plain numbers are one way to write a colour.
static bool can_be_color(const LepidaValue *form) {
  return form->width >= 3;
}

bool lepida_list_finish_alternatives(LepidaList *list, LepidaError *error) {
  const LepidaValue whole = lepida_value_of(list);
  list->form = lepida_value_form(&whole);
  if (list->count == 0) {
    return lepida_fail(error, "there is nothing to choose from");
  }
  for (size_t i = 0; i < list->count; i++) {
    const LepidaValue *value = &list->items[i].value;
    const LepidaValue form = lepida_value_form(value);
    char words[2][64];
    if (form.kind == LEPIDA_VALUE_NOTHING) {
      return lepida_fail(error, "value %zu must be a number, vector, colour or curve, not %s",
                         i + 1, lepida_value_describe(value, words[0]));
    }
    if (form.width != list->form.width && !(can_be_color(&form) && can_be_color(&list->form))) {
      return lepida_fail(error, "the values must be of one kind, not %s and %s",
                         lepida_value_describe(&form, words[0]),
                         lepida_value_describe(&list->form, words[1]));
    }
    if (list->resource.type == &lepida_range_type && !isfinite(form.lanes[0])) {
      return lepida_fail(error, "the ends must be finite");
    }
    const LepidaList *inner = lepida_value_alternatives(value);
    list->depth = LEPIDA_MAX(list->depth, inner ? inner->depth + 1 : 1);
  }
  return list->depth <= MAX_DEPTH ||
         lepida_fail(error, "ranges and choices nest at most %d deep", MAX_DEPTH);
}

LepidaList *lepida_list_with(const LepidaList *list, size_t index, LepidaItem item,
                             LepidaError *error) {
  const size_t count = lepida_list_count(list);
  LepidaList *copy = lepida_list_new(&lepida_list_type, count + 1, error);
  if (!copy) {
    return NULL;
  }
  copy->count = 0;
  for (size_t i = 0; i <= count; i++) {
    const LepidaItem source = i == index ? item : i < count ? list->items[i] : (LepidaItem){0};
    if (source.value.kind != LEPIDA_VALUE_NOTHING) {
      LepidaItem *target = &copy->items[copy->count++];
      target->name = lepida_retain(source.name);
      lepida_value_assign(&target->value, source.value);
    }
  }
  return copy;
}

size_t lepida_list_find(const LepidaList *list, const char *name) {
  size_t index = 0;
  while (index < lepida_list_count(list) &&
         strcmp(list->items[index].name->characters, name) != 0) {
    index++;
  }
  return index;
}

const LepidaList *lepida_value_alternatives(const LepidaValue *value) {
  const LepidaList *range = lepida_value_as(value, &lepida_range_type);
  return range ? range : lepida_value_as(value, &lepida_choice_type);
}
