/* Breakpoints and watchpoints.
 *
 * Two tables by address tell the run loop when to pause; conditions and changes of value are looked
 * into only then. A watchpoint is on the object that its expression named when it was set. */
#include "debug/debug.h"

#include "c2xx/number.h"

#include <inttypes.h>
#include <string.h>

static const char *const kind_names[] = {[POINT_BREAK] = "Breakpoint",
                                         [POINT_WATCH] = "Watchpoint",
                                         [POINT_READ_WATCH] = "Read watchpoint",
                                         [POINT_ACCESS_WATCH] = "Access watchpoint"};

static const char *name_of(const struct point *point) {
  return point->is_temporary ? "Temporary breakpoint" : kind_names[point->kind];
}

static bool covers(const struct point *point, uint16_t address) {
  return point->kind != POINT_BREAK &&
         (uint16_t)(address - point->object.address) < point->object.type->size_words;
}

static GBytes *contents_of(struct debugger *d, struct value object) {
  if (type_is_scalar(object.type)) { /* which may be a bit-field */
    struct value value = value_fetch(&d->scope, object);
    return object.type->kind == TYPE_FLOAT ? g_bytes_new(&value.real, sizeof value.real)
                                           : g_bytes_new(&value.integer, sizeof value.integer);
  }
  uint16_t *words = g_new(uint16_t, object.type->size_words);
  for (unsigned i = 0; i < object.type->size_words; i++)
    words[i] = bus_peek(debugger_machine(d), SPACE_DATA, object.address + i);
  return g_bytes_new_take(words, object.type->size_words * sizeof *words);
}

static void remember_value(struct debugger *d, struct point *point) {
  g_bytes_unref(point->old_contents);
  g_free(point->old_text);
  point->old_contents = contents_of(d, point->object);
  point->old_text = g_strdup(value_text(&d->scope, point->object, 0));
}

void points_free(void *item) {
  struct point *point = item;
  g_bytes_unref(point->old_contents);
  g_free(point->old_text);
}

void points_refresh(struct debugger *debugger) {
  memset(debugger->has_breakpoint, 0, sizeof debugger->has_breakpoint);
  memset(debugger->is_watched, 0, sizeof debugger->is_watched);
  FOR_EACH (struct point, point, debugger->points) {
    point->was_read = point->was_written = false;
    for (unsigned j = 0; point->is_enabled && point->places && j < point->places->len; j++)
      debugger->has_breakpoint[g_array_index(point->places, struct place, j).address] = true;
    if (point->kind == POINT_BREAK)
      continue;
    remember_value(debugger, point);
    for (unsigned j = 0; point->is_enabled && j < point->object.type->size_words; j++)
      debugger->is_watched[(uint16_t)(point->object.address + j)] = true;
  }
  debugger->touched_watch = false;
}

void points_forget_frame(struct debugger *debugger, uint64_t serial) {
  for (unsigned i = debugger->points->len; i-- > 0;) {
    const struct point *point = debugger->points->pdata[i];
    if (point->frame_serial == serial) {
      printf("Watchpoint %u deleted because the program has left the function of its expression.\n",
             point->number);
      g_ptr_array_remove_index(debugger->points, i);
    }
  }
}

/* While the program runs */

static void note_access(struct debugger *d, uint16_t address, bool writes) {
  for (unsigned i = 0; d->is_watched[address] && i < d->points->len; i++) {
    struct point *point = d->points->pdata[i];
    if (covers(point, address) && point->kind != (writes ? POINT_READ_WATCH : POINT_WATCH)) {
      *(writes ? &point->was_written : &point->was_read) = true;
      d->touched_watch = true;
    }
  }
}

void points_observe(struct debugger *debugger, const struct step *step) {
  uint16_t written;
  if (step_wrote_data(step, &written))
    note_access(debugger, written, true);
  if (step->kind == STEP_INSTRUCTION && step->instruction->reads_operand)
    note_access(debugger, step->address, false);
  if (step->kind == STEP_INSTRUCTION && step->instruction->op == ISA_BLDD_FROM)
    note_access(debugger, step->other_address, false);
}

static bool is_here(const struct debugger *d, const struct point *point) {
  const struct machine *m = debugger_machine(d);
  for (unsigned i = 0; d->reached_breakpoint && i < point->places->len; i++) {
    const struct place *place = &g_array_index(point->places, struct place, i);
    if (place->address == m->cpu.pc && (!place->is_entry || d->scope.view->is_at_entry) &&
        (!place->function || (place->function == program_function_at(m->program, m->cpu.pc) &&
                              place->offset_words == extent_offset(place->function, m->cpu.pc))))
      return true;
  }
  return false;
}

static bool has_changed(struct debugger *d, const struct point *point) {
  g_autoptr(GBytes) contents = contents_of(d, point->object);
  return !g_bytes_equal(contents, point->old_contents);
}

static bool is_triggered(struct debugger *d, const struct point *point) {
  if (point->kind == POINT_BREAK)
    return is_here(d, point);
  return point->was_read ||
         (point->was_written && (point->kind != POINT_WATCH || has_changed(d, point)));
}

/* A condition that cannot be evaluated stops the program, with its error. */
static bool takes_effect(struct debugger *d, struct point *point) {
  if (point->condition && !value_is_true(&d->scope, scope_evaluate(&d->scope, point->condition)) &&
      !d->scope.error)
    return false;
  point->hits++;
  if (!point->ignore_count)
    return true;
  point->ignore_count--;
  return false;
}

static bool is_silent(const struct point *point) {
  return point->commands && point->commands->len &&
         g_str_equal(point->commands->pdata[0], "silent");
}

static void announce(struct debugger *d, const struct point *point) {
  if (point->kind == POINT_BREAK) {
    if (point->number)
      printf("\n%s %u, ", name_of(point), point->number);
    return;
  }
  printf("\n%s %u: %s\n\n", name_of(point), point->number, point->expression);
  if (has_changed(d, point))
    printf("Old value = %s\nNew value = %s\n", point->old_text,
           value_text(&d->scope, point->object, 0));
  else
    printf("Value = %s\n", point->old_text);
}

/* Returns whether the point stops the program. */
static bool consider(struct debugger *d, struct point *point, bool *announced) {
  bool stops = point->is_enabled && is_triggered(d, point) && takes_effect(d, point);
  if (stops && !is_silent(point) && !(*announced && point->kind == POINT_BREAK)) {
    announce(d, point);
    *announced = true;
  }
  if (stops)
    d->stopped_by = point->number;
  if (stops && point->commands)
    d->due_commands = point->commands;
  if (point->was_written)
    remember_value(d, point);
  point->was_read = point->was_written = false;
  return stops;
}

bool points_stop(struct debugger *debugger) {
  struct arena *lasting = debugger->scope.arena;
  struct arena *brief = debugger->scope.arena =
      arena_new(); /* a condition may fail millions of times */
  bool stops = false, announced = false;
  for (unsigned i = 0; i < debugger->points->len; i++) {
    struct point *point = debugger->points->pdata[i];
    bool this_stops = consider(debugger, point, &announced);
    stops |= this_stops;
    if (this_stops && point->is_temporary)
      g_ptr_array_remove_index(debugger->points, i--);
  }
  debugger->touched_watch = false;
  if (announced)
    frames_print_selected(debugger, false);
  if (debugger->scope.error)
    debugger->scope.error = arena_strdup(lasting, debugger->scope.error);
  debugger->scope.arena = lasting;
  arena_free(brief);
  return stops;
}

/* Commands */

/* Splits "WHAT if CONDITION". */
static struct point *new_point(struct debugger *d, enum point_kind kind, const char *text) {
  g_auto(GStrv) parts = g_regex_split_simple("(?:^|\\s+)if\\b\\s*", text, G_REGEX_RAW, 0);
  struct point *point = ARENA_NEW(d->arena, struct point);
  *point = (struct point){.kind = kind,
                          .is_enabled = true,
                          .expression = arena_strdup(d->arena, parts[0] ? parts[0] : "")};
  if (parts[0] && parts[1])
    point->condition = arena_strdup(d->arena, parts[1]);
  return point;
}

static void print_place(const struct debugger *d, const struct place *place) {
  struct source_line line = source_line_of(d, *place);
  g_autofree char *address = source_describe(d, *place);
  printf("at %s", address);
  if (line.file)
    printf(": file %s, line %u", line.file, line.line);
}

struct point *points_add_breakpoint(struct debugger *debugger, const char *text, bool is_temporary,
                                    bool announces) {
  struct point *point = new_point(debugger, POINT_BREAK, text);
  point->is_temporary = is_temporary;
  point->places = source_find_places(debugger, point->expression);
  if (debugger->scope.error)
    return NULL;
  g_ptr_array_add(debugger->points, point);
  if (!announces)
    return point;
  point->number = ++debugger->last_point_number;
  printf("%s %u ", name_of(point), point->number);
  print_place(debugger, &g_array_index(point->places, struct place, 0));
  if (point->places->len > 1)
    printf(" (%u locations)", point->places->len);
  puts(".");
  return point;
}

void do_break(struct debugger *debugger, const char *arguments) {
  points_add_breakpoint(debugger, arguments, false, true);
}
void do_tbreak(struct debugger *debugger, const char *arguments) {
  points_add_breakpoint(debugger, arguments, true, true);
}

struct point *points_add_watchpoint(struct debugger *debugger, enum point_kind kind,
                                    const char *text) {
  struct point *point = new_point(debugger, kind, text);
  point->object = scope_evaluate(&debugger->scope, point->expression);
  if (point->object.storage != STORAGE_MEMORY || point->object.space != SPACE_DATA)
    scope_fail(&debugger->scope, "only an object in data memory can be watched");
  else
    value_text(&debugger->scope, point->object, 0); /* to see that it can be read */
  if (debugger->scope.error)
    return NULL;
  if (debugger->scope.has_used_locals)
    point->frame_serial = task_frame(debugger->task, debugger->scope.view->frame_depth)->serial;
  point->number = ++debugger->last_point_number;
  g_ptr_array_add(debugger->points, point);
  printf("%s %u: %s\n", name_of(point), point->number, point->expression);
  return point;
}

void do_watch(struct debugger *debugger, const char *arguments) {
  points_add_watchpoint(debugger, POINT_WATCH, arguments);
}
void do_rwatch(struct debugger *debugger, const char *arguments) {
  points_add_watchpoint(debugger, POINT_READ_WATCH, arguments);
}
void do_awatch(struct debugger *debugger, const char *arguments) {
  points_add_watchpoint(debugger, POINT_ACCESS_WATCH, arguments);
}

/* Takes a point's number off the front of `*text`. */
static struct point *take_point(struct debugger *d, const char **text) {
  g_autofree char *word = g_strndup(*text, strcspn(*text, " \t"));
  *text += strlen(word);
  *text += strspn(*text, " \t");
  int64_t number = d->last_point_number;
  if (!*word || number_parse(word, 1, UINT_MAX, &number))
    for (unsigned i = 0; number && i < d->points->len; i++)
      if (((struct point *)d->points->pdata[i])->number == number)
        return d->points->pdata[i];
  scope_fail(&d->scope, "there is no breakpoint %s", word);
  return NULL;
}

/* The points that are listed; all of them if none is. */
static GPtrArray *take_points(struct debugger *d, const char *text) {
  GPtrArray *points = arena_ptr_array(d->scope.arena);
  if (!*text)
    g_ptr_array_extend(points, d->points, NULL, NULL);
  for (struct point *point; *text && (point = take_point(d, &text));)
    g_ptr_array_add(points, point);
  return points;
}

void do_delete(struct debugger *debugger, const char *arguments) {
  const GPtrArray *points = take_points(debugger, arguments);
  for (unsigned i = 0; i < points->len; i++)
    g_ptr_array_remove(debugger->points, points->pdata[i]);
}

static void set_enabled(const GPtrArray *points, bool is_enabled) {
  for (unsigned i = 0; i < points->len; i++)
    ((struct point *)points->pdata[i])->is_enabled = is_enabled;
}

void do_enable(struct debugger *debugger, const char *arguments) {
  set_enabled(take_points(debugger, arguments), true);
}
void do_disable(struct debugger *debugger, const char *arguments) {
  set_enabled(take_points(debugger, arguments), false);
}

void do_condition(struct debugger *debugger, const char *arguments) {
  struct point *point = take_point(debugger, &arguments);
  if (point)
    point->condition = *arguments ? arena_strdup(debugger->arena, arguments) : NULL;
}

void do_ignore(struct debugger *debugger, const char *arguments) {
  struct point *point = take_point(debugger, &arguments);
  int64_t count = debugger_integer(debugger, arguments, 0);
  if (point)
    point->ignore_count = MAX(count, 0);
}

void do_commands(struct debugger *debugger, const char *arguments) {
  struct point *point = take_point(debugger, &arguments);
  GPtrArray *lines = arena_ptr_array(debugger->arena);
  for (char *line;
       point &&
       (line = arena_own(debugger->arena, input_read_line(debugger->input, ">"), g_free)) &&
       !g_str_equal(line, "end");)
    g_ptr_array_add(lines, line);
  if (point)
    point->commands = lines;
}

void info_breakpoints(struct debugger *debugger, const char *arguments) {
  const GPtrArray *points = take_points(debugger, arguments);
  if (!debugger->points->len)
    puts("No breakpoints or watchpoints.");
  FOR_EACH (const struct point, point, points) {
    printf("%-3u %s%s ", point->number, name_of(point), point->is_enabled ? "" : " (disabled)");
    if (point->places)
      print_place(debugger, &g_array_index(point->places, struct place, 0));
    else
      printf("on %s", point->expression);
    if (point->condition)
      printf(", if %s", point->condition);
    printf(", hit %" PRIu64 " time%s\n", point->hits, point->hits == 1 ? "" : "s");
  }
}
