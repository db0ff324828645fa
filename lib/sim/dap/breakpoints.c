/* Breakpoints and watchpoints. A request names a whole set, which replaces the one before. */
#include "dap/dap.h"

#include "c2xx/files.h"
#include "c2xx/number.h"

#include <string.h>

static bool set_holds(const GArray *numbers, unsigned number) {
  for (unsigned i = 0; numbers && i < numbers->len; i++)
    if (g_array_index(numbers, unsigned, i) == number)
      return true;
  return false;
}

const char *breakpoint_reason(const struct adapter *adapter, unsigned number) {
  static const char *const reasons[][2] = {{FUNCTION_POINTS, "function breakpoint"},
                                           {INSTRUCTION_POINTS, "instruction breakpoint"},
                                           {DATA_POINTS, "data breakpoint"}};
  for (unsigned i = 0; i < G_N_ELEMENTS(reasons); i++)
    if (set_holds(g_hash_table_lookup(adapter->point_sets, reasons[i][0]), number))
      return reasons[i][1];
  FOR_EACH (const struct point, point, adapter->debugger->points) {
    if (number && point->number == number)
      return "breakpoint";
  }
  return NULL;
}

/* Deletes its points, and returns it empty. */
static GArray *empty_set(struct adapter *a, const char *key) {
  const GArray *old = g_hash_table_lookup(a->point_sets, key);
  GPtrArray *points = a->debugger->points;
  for (unsigned i = points->len; i-- > 0;)
    if (set_holds(old, ((const struct point *)points->pdata[i])->number))
      g_ptr_array_remove_index(points, i);
  GArray *numbers = g_array_new(false, false, sizeof(unsigned));
  g_hash_table_insert(a->point_sets, g_strdup(key), numbers);
  return numbers;
}

/* Makes one point of a set, or fails through the debugger's scope. */
typedef struct point *point_maker(struct adapter *a, const json_t *wanted, const char *file);

static void apply_conditions(struct debugger *d, struct point *point, const json_t *wanted) {
  const char *condition = text_argument(wanted, "condition"),
             *hits = text_argument(wanted, "hitCondition");
  int64_t first_hit = 1;
  if (*hits && !number_parse(hits, 1, INT64_MAX, &first_hit))
    scope_fail(&d->scope, "a hit count is the number of the first hit that stops");
  point->ignore_count = first_hit - 1;
  point->condition = *condition ? arena_strdup(d->arena, condition) : NULL;
}

static json_t *describe(struct adapter *a, const struct point *point) {
  json_t *entry = json_pack("{si sb}", "id", point->number, "verified", true);
  if (!point->places)
    return entry;
  struct place place = g_array_index(point->places, struct place, 0);
  stack_add_location(a, entry, "source", source_line_of(a->debugger, place));
  json_object_set_new(entry, "instructionReference", memory_reference(SPACE_DATA, place.address));
  return entry;
}

static json_t *replace_set(struct adapter *a, const char *key, const json_t *arguments,
                           point_maker *make, const char *file) {
  struct debugger *d = a->debugger;
  const json_t *list = json_object_get(arguments, "breakpoints");
  if (list && !json_is_array(list))
    return adapter_fail(a, "`breakpoints` must be a list");
  GArray *numbers = empty_set(a, key);
  json_t *entries = json_array();
  for (size_t i = 0; i < json_array_size(list); i++) {
    d->scope.error = NULL;
    d->scope.has_used_locals = false;
    struct point *point = make(a, json_array_get(list, i), file);
    if (point)
      apply_conditions(d, point, json_array_get(list, i));
    if (d->scope.error) {
      g_ptr_array_remove(d->points, point);
      json_array_append_new(
          entries, json_pack("{sb so}", "verified", false, "message", json_text(d->scope.error)));
    } else if (point) {
      g_array_append_val(numbers, point->number);
      json_array_append_new(entries, describe(a, point));
    }
  }
  capture_take(&a->console); /* the editor shows them in its own way */
  return json_pack("{so}", "breakpoints", entries);
}

static struct point *make_at_line(struct adapter *a, const json_t *wanted, const char *file) {
  int64_t line = (int64_t)integer_argument(wanted, "line", -1) + 1 - a->first_line;
  if (line < 1)
    scope_fail(&a->debugger->scope, "a breakpoint needs a line");
  return points_add_breakpoint(
      a->debugger, arena_printf(a->stop_arena, "%s:%" G_GINT64_FORMAT, file, line), false, true);
}

/* The image's own name for a source. One that it cannot find is taken to be the editor's. */
static const char *name_in_image(struct adapter *a, const char *path) {
  struct debugger *d = a->debugger;
  FOR_EACH (const struct coff_symbol, symbol, a->setup.program->image->symbols) {
    if (symbol->storage_class != COFF_CLASS_FILE ||
        g_ascii_strcasecmp(file_base_name(symbol->name), file_base_name(path)) != 0)
      continue;
    g_autofree char *found = source_find_file(d, symbol->name);
    if (!found)
      g_ptr_array_add(d->source_folders, arena_own(d->arena, g_path_get_dirname(path), g_free));
    if (!found || file_is_same(path, found))
      return symbol->name;
  }
  return file_base_name(path);
}

json_t *handle_set_breakpoints(struct adapter *adapter, const json_t *arguments) {
  const char *path = text_argument(json_object_get(arguments, "source"), "path");
  if (!*path)
    return adapter_fail(adapter, "`setBreakpoints` needs the path of a source");
  return replace_set(adapter, path, arguments, make_at_line, name_in_image(adapter, path));
}

static struct point *make_at_function(struct adapter *a, const json_t *wanted, const char *file) {
  (void)file;
  if (!*text_argument(wanted, "name"))
    scope_fail(&a->debugger->scope, "a function breakpoint needs a name");
  return points_add_breakpoint(a->debugger, text_argument(wanted, "name"), false, true);
}

json_t *handle_set_function_breakpoints(struct adapter *adapter, const json_t *arguments) {
  return replace_set(adapter, FUNCTION_POINTS, arguments, make_at_function, NULL);
}

static struct point *make_at_instruction(struct adapter *a, const json_t *wanted,
                                         const char *file) {
  int64_t address = 0;
  (void)file;
  if (!number_parse(text_argument(wanted, "instructionReference"), 0, UINT16_MAX, &address))
    scope_fail(&a->debugger->scope, "an instruction breakpoint needs an address");
  /* An editor works out the offset from two addresses that we gave it, so it counts words. */
  address += integer_argument(wanted, "offset", 0);
  return points_add_breakpoint(a->debugger, arena_printf(a->stop_arena, "*%u", (uint16_t)address),
                               false, true);
}

json_t *handle_set_instruction_breakpoints(struct adapter *adapter, const json_t *arguments) {
  return replace_set(adapter, INSTRUCTION_POINTS, arguments, make_at_instruction, NULL);
}

/* A data id is an expression without variables. */
static struct point *make_on_data(struct adapter *a, const json_t *wanted, const char *file) {
  const char *access = text_argument(wanted, "accessType");
  enum point_kind kind = g_str_equal(access, "read")        ? POINT_READ_WATCH
                         : g_str_equal(access, "readWrite") ? POINT_ACCESS_WATCH
                                                            : POINT_WATCH;
  (void)file;
  return points_add_watchpoint(a->debugger, kind, text_argument(wanted, "dataId"));
}

json_t *handle_set_data_breakpoints(struct adapter *adapter, const json_t *arguments) {
  return replace_set(adapter, DATA_POINTS, arguments, make_on_data, NULL);
}
