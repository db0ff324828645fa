/* The message for a section that does not fit: where, by how much, and what takes the room. */
#include "layout.h"

#include "sections.h"
#include "symbols.h"

#include <string.h>

enum { LARGEST_SHOWN = 5 };

const char *section_title(const struct link *link, const struct input_section *section) {
  const char *subject = coff_section_subject(section->name);
  if (section == link->stack.filler || section == link->heap.filler)
    return section == link->stack.filler ? "the stack" : "the heap";
  if (section->object == link->own_object)
    return subject ? subject : section->name;
  const struct object *object = section_origin(link, section);
  if (object == link->whole_program)
    return subject ? subject : section->name;
  return arena_printf(link->arena, "%s in %s", subject ? subject : section->name, object->name);
}

static int compare_sizes(gconstpointer a, gconstpointer b) {
  const struct input_section *first = *(struct input_section *const *)a;
  const struct input_section *second = *(struct input_section *const *)b;
  return (int)second->size_words - (int)first->size_words;
}

static void note_largest(const struct link *link, struct diagnostics *diag,
                         const struct output_section *output, const GPtrArray *ranges) {
  g_autoptr(GPtrArray) inputs = output_inputs(output);
  FOR_EACH (struct output_section, other, link->outputs) {
    g_autoptr(GPtrArray) others = output_inputs(other);
    FOR_EACH (struct input_section, input, others) {
      if (other != output && other->has_load &&
          (range_among(ranges, section_run_address(input)) ||
           range_among(ranges, section_load_address(input))))
        g_ptr_array_add(inputs, input);
    }
  }
  g_ptr_array_sort(inputs, compare_sizes);
  FOR_EACH (struct input_section, input, inputs) {
    if (input_index < LARGEST_SHOWN && input->size_words)
      diag_note(diag, NOWHERE, "%5u words: %s", input->size_words, section_title(link, input));
  }
}

static char *describe_place(const struct target *target, const GPtrArray *ranges) {
  GString *text = g_string_new(NULL);
  FOR_EACH (struct range, range, ranges)
    g_string_append_printf(text, "%s%s", range_index ? " or " : "", range->name);
  g_string_append_printf(text, ranges->len ? " (page %d)" : "page %d, which has no range for it",
                         target->page);
  return g_string_free(text, FALSE);
}

static void note_cure(const struct link *link, struct diagnostics *diag,
                      const struct output_section *output, const struct target *target) {
  g_autoptr(GPtrArray) inputs = output_inputs(output);
  bool has_table = false, has_compiled_code = false;
  FOR_EACH (struct input_section, input, inputs) {
    bool is_compiled = coff_section_subject(input->name) && !object_is_runtime(input->object);
    has_table |= is_compiled && (input->words || input->has_cinit);
    has_compiled_code |= is_compiled;
  }
  if (link->stack.filler && link->stack.filler->output == output && link->stack.may_shrink)
    diag_note(diag, NOWHERE,
              "the map's stack depths tell what needs it; --stack=WORDS sets another size");
  else if (target->page == SPACE_DATA && has_table)
    diag_note(diag, NOWHERE, "a table that is declared 'const __flash' takes no RAM");
  else if (target->page == SPACE_PROGRAM && has_compiled_code)
    diag_note(diag, NOWHERE, "-Ospace makes smaller code, and -O4 -Ospace the smallest");
}

void overflow_report(const struct link *link, struct diagnostics *diag,
                     const struct output_section *output, const struct target *target,
                     unsigned size_words, unsigned free_words) {
  g_autoptr(GPtrArray) ranges = target_ranges(link, target);
  g_autofree char *place = describe_place(target, ranges);
  struct location where = output_location(output);
  if (size_words > free_words)
    diag_error(diag, where, "'%s' does not fit in %s: it needs %u words and %u are free, %u short",
               output->rule->name, place, size_words, free_words, size_words - free_words);
  else
    diag_error(diag, where,
               "'%s' does not fit in %s: it needs %u words, and the %u that are free are scattered",
               output->rule->name, place, size_words, free_words);
  if (diag->last_was_dropped)
    return;
  note_largest(link, diag, output, ranges);
  note_cure(link, diag, output, target);
}
