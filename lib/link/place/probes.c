/* Tells the simulator which instructions count for which branches of the source.
 *
 * The compiler cannot know the size of an asm(), so its notes number a function's conditional
 * branches. If the code has more of them than the compiler wrote, only its calls are counted. */
#include "probes.h"

#include "c2xx/notes.h"
#include "sections.h"
#include "split.h"

struct probing {
  const struct graph *graph;
  struct profile *layout;
  GHashTable *copies;             /* by section: GArray of the indexes of its objects */
  GHashTable *interrupt_sections; /* the set of those that a handler reaches */
};

/* A compiled function. */
struct probed {
  const struct input_section *section;
  const GArray *branches; /* NULL if they cannot be told */
};

GArray *find_conditional_branches(struct arena *arena, const struct input_section *section,
                                  unsigned count) {
  GArray *offsets = arena_array(arena, sizeof(unsigned));
  struct isa_instruction it;
  for (unsigned offset = 0, words; (words = code_decode((struct position){section, offset}, &it));
       offset += words)
    if (isa_is_conditional(it.op))
      g_array_append_val(offsets, offset);
  return offsets->len == count ? offsets : NULL;
}

static GHashTable *find_interrupt_sections(const struct graph *graph) {
  GHashTable *sections = arena_table(graph->link->arena, NULL, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  FOR_EACH (struct root, root, graph->roots) {
    if (root->kind == ROOT_HANDLER || root->kind == ROOT_STRAY_VECTOR)
      g_ptr_array_add(pending, root->walk->routine);
    else if (root->kind ==
             ROOT_MAIN) /* a handler that restarts the program does not run all of it */
      g_hash_table_add(seen, root->walk->routine);
  }
  FOR_EACH (struct routine, routine, pending) {
    if (!g_hash_table_add(seen, routine))
      continue;
    FOR_EACH (struct step_of_code, step, routine->steps) {
      g_hash_table_add(sections, (void *)unsplit_position(step->at).section);
      if (step->callees)
        g_ptr_array_extend(pending, step->callees, NULL, NULL);
    }
  }
  return sections;
}

struct probing *probing_new(const struct graph *graph, struct profile *layout) {
  struct arena *arena = graph->link->arena;
  struct probing probing = {graph, layout, arena_table(arena, NULL, NULL),
                            find_interrupt_sections(graph)};
  return arena_copy(arena, &probing, sizeof probing);
}

static void set_pace(const struct probing *probing, const struct input_section *section,
                     double pace) {
  const GArray *copies = g_hash_table_lookup(probing->copies, section);
  for (unsigned i = 0; i < copies->len; i++)
    g_array_index(probing->layout->objects, struct profile_object, g_array_index(copies, int, i))
        .pace = MIN(pace, 1);
}

/* Assembly of the user's own may be an idle loop, so its time is no measure for the rest. */
void probing_add_object(struct probing *probing, const struct input_section *section,
                        const struct profile_object *object) {
  if (!g_hash_table_contains(probing->copies, section))
    g_hash_table_insert(probing->copies, (void *)section,
                        arena_array(probing->graph->link->arena, sizeof(int)));
  g_array_append_val(g_hash_table_lookup(probing->copies, section), probing->layout->objects->len);
  profile_add_object(probing->layout, object);
  set_pace(probing, section, object->in_program && code_is_runtime((struct position){section, 0}));
}

/* `probe` lacks only its object. */
static void add_probe(const struct probing *probing, const struct probed *function,
                      const struct input_section *section, struct profile_probe probe) {
  const GArray *copies = g_hash_table_lookup(probing->copies, section);
  for (unsigned i = 0;
       copies && probe.offset_words < section_unsplit(section)->size_words && i < copies->len;
       i++) {
    probe.object = g_array_index(copies, int, i);
    profile_add_probe(probing->layout, &probe);
    source_profile_add(probing->layout->source, probe.function)->serves_interrupt |=
        g_hash_table_contains(probing->interrupt_sections, function->section);
  }
}

/* The note names the counter as "FUNCTION/COUNTER". */
static void add_branch_probe(const struct probing *probing, const struct probed *function,
                             const struct note *note) {
  g_auto(GStrv) names = g_strsplit(note->object, "/", 2);
  if (g_strv_length(names) < 2)
    return;
  struct profile_probe probe = {0,        note->number, PROFILE_READ,
                                names[0], names[1],     (uint32_t)MIN(note->count, UINT16_MAX)};
  if (note->kind == NOTE_TABLED) {
    add_probe(probing, function, code_switch_tables(function->section).section, probe);
  } else if (function->branches && note->number < function->branches->len) {
    probe.offset_words = g_array_index(function->branches, unsigned, note->number);
    probe.event = note->kind == NOTE_TAKEN ? PROFILE_TAKEN : PROFILE_NOT_TAKEN;
    add_probe(probing, function, function->section, probe);
  }
}

static void start_function(const struct probing *probing, struct probed *function,
                           const struct note *note) {
  function->branches = find_conditional_branches(probing->graph->link->arena,
                                                 section_unsplit(function->section), note->number);
  set_pace(probing, function->section, 1);
  add_probe(probing, function, function->section,
            (struct profile_probe){0, 0, PROFILE_ENTERED, note->object, SOURCE_CALLS, 1});
}

static void read_notes(const struct probing *probing, const struct object *object) {
  g_autoptr(GHashTable) functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  FOR_EACH (struct input_section, section, object->sections) {
    const char *subject = coff_section_subject(section->name);
    if (subject && section->words && !section_is(section, ".switch") &&
        g_hash_table_contains(probing->copies, section))
      g_hash_table_insert(functions, (char *)subject,
                          g_memdup2(&(struct probed){section, NULL}, sizeof(struct probed)));
  }
  FOR_EACH (const struct note, note, object->notes) {
    struct probed *function = note->subject ? g_hash_table_lookup(functions, note->subject) : NULL;
    if (!function)
      continue;
    if (note->kind == NOTE_SOURCE)
      start_function(probing, function, note);
    else if (note->kind == NOTE_PACE)
      set_pace(probing, function->section, note->count);
    else if (note->kind == NOTE_TAKEN || note->kind == NOTE_NOT_TAKEN || note->kind == NOTE_TABLED)
      add_branch_probe(probing, function, note);
  }
}

void probing_finish(struct probing *probing) {
  FOR_EACH (const struct object, object, probing->graph->link->objects)
    if (object->notes->len)
      read_notes(probing, object);
}
