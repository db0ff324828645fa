/* The machine code shows the addresses that are plain numbers, and those that go through a small
 * table. How far an index goes from a number is seldom known; it is given the rest of its memory.
 * For compiled code the compiler's notes say which numbers are indexed, as there the machine code
 * cannot tell 0x300 + i from p + 0x300. */
#include "numbered.h"

#include "layout/layout.h"

struct finder {
  const struct link *link;
  GArray *spans;
};

static const struct device_window *window_at(const struct finder *finder, unsigned address) {
  return address < ISA_SPACE_WORDS
             ? memory_window_at(finder->link, (struct address){SPACE_DATA, (uint16_t)address})
             : NULL;
}

/* Adjacent memories of one kind, such as B0 and B1, count as one. */
static void add_indexed(const struct finder *finder, unsigned address, bool goes_down) {
  const struct device_window *first = window_at(finder, address);
  if (!first || first->memory->kind == MEMORY_REGISTERS)
    return;
  struct span span = {address, address + 1};
  for (const struct device_window *window = first;
       window && window->memory->kind == first->memory->kind;
       window = window_at(finder, goes_down ? span.start - 1 : span.end)) {
    if (goes_down)
      span.start = window->origin;
    else
      span.end = window->origin + window->size_words;
  }
  g_array_append_val(finder->spans, span);
}

static void add_operand(const struct finder *finder, const struct step_of_code *step,
                        const struct operand *operand) {
  enum isa_update update = step->instruction.update;
  if (operand->base_number && (operand->is_by_number || !step->at.section->object->is_compiled) &&
      step->at.section->object != finder->link->own_object && !code_is_runtime(step->at))
    add_indexed(finder, operand->base_number,
                operand->is_by_number &&
                    (update == ISA_UPDATE_DECREMENT || update == ISA_UPDATE_SUB_AR0));
}

GArray *numbered_spans(const struct values *values) {
  const struct link *link = values->graph->link;
  struct finder finder = {link, arena_array(link->arena, sizeof(struct span))};
  g_array_append_vals(finder.spans, values->numbered->data, values->numbered->len);
  FOR_EACH (struct context, context, values->contexts)
    FOR_EACH (struct step_of_code, step, context->routine->steps)
      add_operand(&finder, step, &context->steps[step->index].data);
  FOR_EACH (struct object, object, link->objects)
    FOR_EACH (struct note, note, object->notes) {
      if (note->kind == NOTE_ADDRESSES_UP || note->kind == NOTE_ADDRESSES_DOWN)
        add_indexed(&finder, note->number, note->kind == NOTE_ADDRESSES_DOWN);
      else if (note->kind == NOTE_ADDRESS)
        g_array_append_vals(finder.spans, &(struct span){note->number, note->number + 1}, 1);
    }
  return finder.spans;
}

/* The first of the words that the linker could have used, or 0. */
static unsigned first_in_ranges(const struct link *link) {
  unsigned first = 0;
  for (guint i = 0; link->numbered && i < link->numbered->len; i++) {
    struct span span = g_array_index(link->numbered, struct span, i);
    if (range_at(link, (struct address){SPACE_DATA, span.start}) && (!first || span.start < first))
      first = span.start;
  }
  return first;
}

void numbered_keep_clear(struct graph *graph) {
  struct link *link = graph->link;
  if (link->has_default_memory)
    link->numbered = numbered_spans(values_find(graph, EFFORT_GLANCE));
}

void numbered_explain(const struct link *link) {
  unsigned first = first_in_ranges(link);
  if (first && link_failed(link))
    diag_note(link->diag, NOWHERE,
              "RAM that the program reaches by number, as at 0x%04X, is kept free; a command file "
              "with MEMORY can put sections there",
              first);
}
