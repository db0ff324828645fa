/* Values as JSON. What is optimized out is null, and a float that is not finite is a string. */
#include "debug/values.h"

#include "c2xx/json_text.h"

#include <math.h>

/* A damaged image can have a struct that holds itself. */
enum { MAX_DEPTH = 32, MAX_VALUES = 1 << 18 };

static json_t *scalar_json(struct scope *scope, struct value value) {
  value = value_fetch(scope, value);
  if (value.type->kind != TYPE_FLOAT)
    return json_integer(value.integer);
  return isfinite(value.real) ? json_real(value.real) : json_text(value_text(scope, value, 0));
}

static json_t *json_of(struct scope *scope, struct value value, unsigned depth, unsigned *count) {
  const struct type *type = value.type;
  if (depth > MAX_DEPTH || ++*count > MAX_VALUES)
    scope_fail(scope, "the value nests more than %d deep, or has more than %d parts", MAX_DEPTH,
               MAX_VALUES);
  if (scope->error || !value_exists(value))
    return json_null();
  if (type->kind != TYPE_ARRAY && type->kind != TYPE_RECORD)
    return scalar_json(scope, value);
  json_t *parts = type->kind == TYPE_ARRAY ? json_array() : json_object();
  const char *name;
  struct value child;
  for (unsigned i = 0; !scope->error && value_child(scope, value, i, &name, &child); i++)
    if (name)
      json_object_set_new(parts, name, json_of(scope, child, depth + 1, count));
    else
      json_array_append_new(parts, json_of(scope, child, depth + 1, count));
  return parts;
}

char *value_json(struct scope *scope, struct value value) {
  json_t *json = json_of(scope, value, 0, &(unsigned){0});
  char *text = json_dumps(json, JSON_ENCODE_ANY | JSON_COMPACT);
  json_decref(json);
  return text;
}
