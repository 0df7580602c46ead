#include "scene/presets/builder.h"

#include "assets/asset_api.h"
#include "properties/value_api.h"
#include "scene/api/record_api.h"

LepidaValue lepida_build_keep(LepidaBuilder *builder, void *resource) {
  resource = lepida_pool_add(&builder->pool, resource, builder->error);
  builder->ok &= resource != NULL;
  return lepida_value_of(resource);
}

static bool store(LepidaRecord *record, LepidaNamedValue option, LepidaError *error) {
  const LepidaSchema *schema = lepida_record_schema(record);
  const int index = lepida_schema_find(schema, option.name, error);
  const LepidaString *text = lepida_value_as(&option.value, &lepida_string_type);
  if (index >= 0 && text && schema->properties[index].kind == LEPIDA_KIND_ENUM) {
    const int choice = lepida_enum_find(&schema->properties[index], text->characters, error);
    return choice >= 0 &&
           lepida_record_init_value(record, index, lepida_value_number(choice), error);
  }
  return index >= 0 && lepida_record_init_value(record, index, option.value, error);
}

void lepida_build_fill(LepidaBuilder *builder, LepidaRecord *record,
                       const LepidaNamedValue *options) {
  for (; record && builder->ok && options->name; options++) {
    builder->ok = options->value.kind == LEPIDA_VALUE_NONE ||
                  store(record, *options, builder->error) ||
                  lepida_fail_prefixed(builder->error, "%s: ", record->resource.type->name);
  }
}

LepidaValue lepida_build_record(LepidaBuilder *builder, const char *type,
                                const LepidaNamedValue *options) {
  const LepidaSchema *schema =
      builder->ok ? lepida_engine_find_schema(builder->engine, type, NULL, builder->error) : NULL;
  LepidaRecord *record = schema ? lepida_record_new(schema, builder->error) : NULL;
  const LepidaValue value = lepida_build_keep(builder, record);
  lepida_build_fill(builder, record, options);
  builder->ok = builder->ok && lepida_record_check(record, builder->error);
  return builder->ok ? value : (LepidaValue){0};
}

LepidaValue lepida_build_asset(LepidaBuilder *builder, const char *type,
                               const LepidaNamedValue *options) {
  const LepidaRecord *record = (LepidaRecord *)lepida_build_record(builder, type, options).resource;
  return lepida_build_keep(builder, record ? lepida_asset_generate(record, builder->error) : NULL);
}

LepidaList *lepida_build_list(LepidaBuilder *builder, const LepidaType *type, size_t count) {
  LepidaList *list = builder->ok ? lepida_list_new(type, count, builder->error) : NULL;
  return (LepidaList *)lepida_build_keep(builder, list).resource;
}

LepidaValue lepida_build_prepend(LepidaBuilder *builder, LepidaValue first,
                                 const LepidaList *rest) {
  LepidaList *list = lepida_build_list(builder, &lepida_list_type, 1 + lepida_list_count(rest));
  for (size_t i = 0; i < lepida_list_count(list); i++) {
    lepida_value_assign(&list->items[i].value, i == 0 ? first : rest->items[i - 1].value);
  }
  return lepida_value_of(list);
}

LepidaValue lepida_build_random(LepidaBuilder *builder, LepidaList *list, const char *link) {
  if (!list) {
    return (LepidaValue){0};
  }
  if (builder->ok && link) {
    list->link = lepida_string_new(link, builder->error);
    builder->ok = list->link != NULL;
  }
  builder->ok =
      builder->ok && (lepida_list_finish_random(list, builder->error) ||
                      lepida_fail_prefixed(builder->error, "%s: ", list->resource.type->name));
  return lepida_value_of(builder->ok ? list : NULL);
}

LepidaValue lepida_build_range(LepidaBuilder *builder, double low, double high) {
  LepidaList *range = lepida_build_list(builder, &lepida_range_type, 2);
  if (range) {
    range->items[0].value = lepida_value_number(low);
    range->items[1].value = lepida_value_number(high);
  }
  return lepida_build_random(builder, range, NULL);
}

LepidaValue lepida_build_share(LepidaBuilder *builder, const char *key, LepidaValue value) {
  builder->ok =
      builder->ok && lepida_engine_share(builder->engine, key, value.resource, builder->error);
  return builder->ok ? value : (LepidaValue){0};
}
