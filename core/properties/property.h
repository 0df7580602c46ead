// Properties and schemas. A property is one option of a type, such as a camera's `fov`. A schema is
// a type's table of properties, which drives its constructor, fields, validation, animation and API
// reference. An instance of a schema is a record: see record.h.
#pragma once

#include "animation/sample.h"

typedef struct LepidaProperty LepidaProperty;
typedef struct LepidaSchema LepidaSchema;
typedef struct LepidaRecord LepidaRecord;

typedef enum LepidaKind {
  LEPIDA_KIND_BOOLEAN,
  LEPIDA_KIND_NUMBER,
  LEPIDA_KIND_VECTOR,
  LEPIDA_KIND_COLOR,
  LEPIDA_KIND_QUANTITY, // a number, a vector or a colour
  LEPIDA_KIND_ENUM,     // stored as an index into `choices`
  LEPIDA_KIND_STRING,
  LEPIDA_KIND_RESOURCE, // a resource whose type has `family` as its family or its name
  LEPIDA_KIND_GROUP,    // a nested table of options, stored as a record of `schema`
  LEPIDA_KIND_LIST,     // a list of `item`
  LEPIDA_KIND_MAP,      // a list of `item` in which each has a name
} LepidaKind;

// The input of a curve that is assigned to the property.
typedef enum LepidaAxis {
  LEPIDA_AXIS_NONE,  // the property takes no curve
  LEPIDA_AXIS_SCENE, // scene time
  LEPIDA_AXIS_CYCLE, // time within the emitter's cycle
  LEPIDA_AXIS_AGE,   // a particle's age
  LEPIDA_AXIS_SPEED, // a particle's speed
  LEPIDA_AXIS_TRAIL, // the position along a trail
} LepidaAxis;

enum {
  LEPIDA_INTEGER = 1 << 0,          // takes only integers
  LEPIDA_OR_SCALAR = 1 << 1,        // also takes one number in place of a vector
  LEPIDA_PER_PARTICLE = 1 << 2,     // also takes a choice or, if it is numeric, a range
  LEPIDA_OR_FUNCTION = 1 << 3,      // also takes a birth function
  LEPIDA_OR_INFINITY = 1 << 4,      // also takes infinity, whatever `max` is
  LEPIDA_OR_BOOLEAN = 1 << 5,       // also takes true and false
  LEPIDA_NOT_ZERO = 1 << 6,         // rejects zero, as for a direction or a divisor
  LEPIDA_CONSTRUCTOR_ONLY = 1 << 7, // is read-only after construction
  LEPIDA_RENDER_ONLY = 1 << 8,      // editing the record it refers to cannot affect the simulation
  LEPIDA_READS_MATERIAL = 1 << 9,   // the simulation reads the material of the node it refers to
  LEPIDA_PARENT = 1 << 10,          // holds the record's parent; see hierarchy.h
};

struct LepidaProperty {
  const char *name;
  LepidaKind kind;
  LepidaValue initial; // the default; if it is nil and there is no `schema`, nil is allowed
  int width;           // of a vector
  double min, max;     // limits of each component, or of the length of a list or map
  LepidaAxis axis;
  unsigned flags;
  const char *const *choices; // an enum's names; ends with NULL
  const char *family;         // of a resource; a number that has one also takes such a resource
  const LepidaSchema *schema; // if set, the default is a new record of this schema
  const LepidaProperty *item;
  const char *help;
  const char *weak_type; // a record of this type is held weakly; see weak_reference.h
};

struct LepidaSchema {
  LepidaType type;
  const LepidaProperty *properties; // indexed by the type's enum of properties
  int count;
  const char *help;
  size_t extra_size;     // the size of the type's own fields, which follow the LepidaRecord
  LepidaResource *owner; // the resource that contains the schema, or NULL if it is static

  // Optional callbacks.
  bool (*initialize)(LepidaRecord *record, LepidaError *error);
  bool (*check)(const LepidaRecord *record, LepidaError *error); // rules that span properties
  void (*finalize)(LepidaRecord *record);
  // Of a group that is off by default: turns it on, before the options of a table are stored in it.
  void (*enable)(LepidaRecord *record);
};

// The upper limit of any quantity, chosen so that a product of a few still fits in a float.
#define LEPIDA_HUGE 1e9

// Shorthands for a row of a table, as in {"fov", LEPIDA_IS_NUMBER(60), LEPIDA_ANIMATED}.
#define LEPIDA_IS_BOOLEAN(b) .kind = LEPIDA_KIND_BOOLEAN, .initial = LEPIDA_BOOLEAN(b)
#define LEPIDA_IS_OPTIONAL_NUMBER(low, high) .kind = LEPIDA_KIND_NUMBER, .min = (low), .max = (high)
#define LEPIDA_IS_NUMBER_IN(n, low, high)                                                          \
  LEPIDA_IS_OPTIONAL_NUMBER(low, high), .initial = LEPIDA_NUMBER(n)
#define LEPIDA_IS_NUMBER(n) LEPIDA_IS_NUMBER_IN(n, -LEPIDA_HUGE, LEPIDA_HUGE)
#define LEPIDA_IS_NONNEGATIVE(n) LEPIDA_IS_NUMBER_IN(n, 0, LEPIDA_HUGE)
#define LEPIDA_IS_VECTOR_IN(size, low, high)                                                       \
  .kind = LEPIDA_KIND_VECTOR, .width = (size), .min = (low), .max = (high)
#define LEPIDA_IS_OPTIONAL_VEC3 LEPIDA_IS_VECTOR_IN(3, -LEPIDA_HUGE, LEPIDA_HUGE)
#define LEPIDA_IS_VEC3(x, y, z) LEPIDA_IS_OPTIONAL_VEC3, .initial = LEPIDA_VEC3(x, y, z)
#define LEPIDA_IS_OPTIONAL_COLOR .kind = LEPIDA_KIND_COLOR, .min = 0, .max = 1
#define LEPIDA_IS_COLOR(r, g, b) LEPIDA_IS_OPTIONAL_COLOR, .initial = LEPIDA_COLOR(r, g, b, 1)
#define LEPIDA_IS_QUANTITY .kind = LEPIDA_KIND_QUANTITY, .min = -LEPIDA_HUGE, .max = LEPIDA_HUGE
// The default is the first name.
#define LEPIDA_IS_ENUM(names)                                                                      \
  .kind = LEPIDA_KIND_ENUM, .initial = LEPIDA_NUMBER(0), .choices = (names)
#define LEPIDA_IS_RESOURCE(name) .kind = LEPIDA_KIND_RESOURCE, .family = (name)
#define LEPIDA_IS_GROUP(of) .kind = LEPIDA_KIND_GROUP, .schema = (of)
#define LEPIDA_IS_LIST(of, max_count) .kind = LEPIDA_KIND_LIST, .item = (of), .max = (max_count)
#define LEPIDA_IS_MAP(of, max_count) .kind = LEPIDA_KIND_MAP, .item = (of), .max = (max_count)
#define LEPIDA_ANIMATED .axis = LEPIDA_AXIS_SCENE

// Returns the index of the property with this name, or -1 and a message that suggests another.
int lepida_schema_find(const LepidaSchema *schema, const char *name, LepidaError *error);

// Returns the name of the first group that contains a property with this name, or NULL.
const char *lepida_schema_group_with(const LepidaSchema *schema, const char *name);

// Validates a value. The message, such as " must be a number", needs the option's name in front.
bool lepida_property_check(const LepidaProperty *property, const LepidaValue *value,
                           LepidaError *error);

// Fails with such a message, for a value of the wrong type that `actual` describes.
bool lepida_property_type_error(const LepidaProperty *property, const char *actual,
                                LepidaError *error);

// Converts a vector of 3 or 4 to a colour, if the property is a colour.
void lepida_property_coerce(const LepidaProperty *property, LepidaValue *constant);

// Samples a value, and clamps the result to the property's limits.
void lepida_property_sample(const LepidaProperty *property, const LepidaValue *value, double time,
                            LepidaRandomKeys random_keys, double components[4]);
