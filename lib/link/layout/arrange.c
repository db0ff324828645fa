/* The inside of an output section, for a given start. Blocking depends on the address, so the size
 * does too, and the allocator tries an arrangement at each place that it considers. */
#include "layout.h"

#include "c2xx/isa.h"
#include "symbols.h"

/* Sizes saturate here, far past what fits, so that no sum of inputs and holes wraps around. */
enum { ADDRESS_CEILING = 1 << 30 };

struct packer {
  struct segment *segment;
  unsigned dot; /* the run address past all that is placed */
  GArray *gaps; /* of struct span: what alignment and blocking have skipped */
};

unsigned address_next(unsigned word, unsigned size_words, unsigned alignment_words,
                      unsigned block_words) {
  if (alignment_words)
    word = (word + alignment_words - 1) / alignment_words * alignment_words;
  if (block_words && word % block_words && word % block_words + size_words > block_words)
    word = address_next(word, 0, block_words, 0);
  return word;
}

unsigned section_next_start(const struct input_section *section, unsigned word) {
  return address_next(word, section->size_words, section->alignment_words,
                      section->is_blocked ? ISA_PAGE_WORDS : 0);
}

static void record(struct packer *packer, struct input_section *input, unsigned start) {
  input->segment = packer->segment;
  input->offset_words = start - packer->segment->run.word;
  packer->segment->is_initialized |= input->words && input->size_words;
  g_ptr_array_add(packer->segment->inputs, input);
}

static bool put_in_gap(struct packer *packer, struct input_section *input) {
  for (guint i = 0; input->size_words && i < packer->gaps->len; i++) {
    struct span *gap = &g_array_index(packer->gaps, struct span, i);
    unsigned start = section_next_start(input, gap->start);
    if (start + input->size_words <= gap->end) {
      record(packer, input, start);
      gap->start = start + input->size_words;
      return true;
    }
  }
  return false;
}

/* Returns false if the input would end past `limit`. */
static bool put(struct packer *packer, struct input_section *input, bool may_fill_gap,
                unsigned limit) {
  if (may_fill_gap && put_in_gap(packer, input))
    return true;
  unsigned start = section_next_start(input, packer->dot);
  if (start + input->size_words > limit)
    return false;
  if (may_fill_gap && start > packer->dot && start < ISA_SPACE_WORDS)
    g_array_append_vals(packer->gaps, &(struct span){packer->dot, start}, 1);
  record(packer, input, start);
  packer->dot = MIN(start + input->size_words, ADDRESS_CEILING);
  return true;
}

static struct packer start_segment(struct link *link, struct output_section *output,
                                   struct address start) {
  struct segment *segment = ARENA_NEW(link->arena, struct segment);
  *segment = (struct segment){.output = output, .load = start, .run = start};
  segment->inputs = arena_ptr_array(link->arena);
  segment->is_initialized = output->rule->has_fill;
  return (struct packer){segment, start.word, g_array_new(FALSE, FALSE, sizeof(struct span))};
}

static int compare_offsets(gconstpointer a, gconstpointer b) {
  const struct input_section *first = *(struct input_section *const *)a;
  const struct input_section *second = *(struct input_section *const *)b;
  return (first->offset_words > second->offset_words) -
         (first->offset_words < second->offset_words);
}

static struct segment *finish_segment(struct packer *packer) {
  struct segment *segment = packer->segment;
  segment->size_words = packer->dot - segment->run.word;
  g_ptr_array_sort(segment->inputs, compare_offsets);
  g_array_unref(packer->gaps);
  return segment;
}

static bool find_symbol(void *context, const char *name, int32_t *value) {
  const struct symbol *symbol = symbol_find_defined(context, name);
  *value = symbol ? symbol_value(symbol) : 0;
  return symbol != NULL;
}

void assignment_perform(struct link *link, struct diagnostics *diag,
                        const struct assignment *assignment, struct output_section *output,
                        unsigned *dot) {
  int32_t value;
  if (!script_evaluate(assignment->value, &(struct environment){find_symbol, link, dot}, diag,
                       &value))
    return;
  if (assignment->name) {
    struct symbol *symbol = symbol_find(link, assignment->name);
    symbol->value = value;
    symbol->output = output && value == (int32_t)*dot ? output : NULL;
  } else if (!dot) {
    diag_error(diag, assignment->where, "'.' can be set only inside an output section");
  } else if (value < 0 || (unsigned)value < *dot) {
    diag_error(diag, assignment->where, "'.' cannot move back from 0x%X to 0x%X", *dot,
               (unsigned)value);
  } else {
    *dot = MIN((unsigned)value, ADDRESS_CEILING);
  }
}

static void put_all(struct packer *packer, const GPtrArray *inputs, bool may_fill_gaps) {
  FOR_EACH (struct input_section, input, inputs) {
    if (input->output == packer->segment->output)
      put(packer, input, may_fill_gaps, UINT_MAX);
  }
}

static void arrange_section(struct link *link, struct diagnostics *diag,
                            struct output_section *output) {
  struct packer packer = start_segment(link, output, output->run);
  FOR_EACH (struct step, step, output->rule->steps) {
    if (step->assignment)
      assignment_perform(link, diag, step->assignment, output, &packer.dot);
    put_all(&packer, output->taken[step_index], false);
  }
  put_all(&packer, output->rest, output->is_packed);
  g_ptr_array_add(output->segments, finish_segment(&packer));
  output->size_words = packer.segment->size_words;
}

static void arrange_members(struct link *link, struct diagnostics *diag,
                            struct output_section *output) {
  unsigned end = output->run.word;
  FOR_EACH (struct output_section, member, output->members) {
    const struct target *target = rule_run_target(member->rule);
    struct address start = {output->run.page,
                            output->rule->kind == RULE_GROUP ? end : output->run.word};
    start.word = address_next(start.word, 0, target->alignment_words, 0);
    arrange_output(link, diag, member, start);
    start.word = address_next(start.word, member->size_words, 0, target->block_words);
    if (start.word != member->run.word)
      arrange_output(link, diag, member, start);
    end = MAX(end, MIN(start.word + member->size_words, ADDRESS_CEILING));
  }
  output->size_words = end - output->run.word;
}

void arrange_output(struct link *link, struct diagnostics *diag, struct output_section *output,
                    struct address start) {
  output->run = output->load = start;
  g_ptr_array_set_size(output->segments, 0);
  if (output->rule->kind == RULE_SECTION)
    arrange_section(link, diag, output);
  else
    arrange_members(link, diag, output);
}

struct segment *arrange_part(struct link *link, struct output_section *output, GPtrArray *inputs,
                             unsigned page, struct span room) {
  struct packer packer = start_segment(link, output, (struct address){page, room.start});
  guint left = 0;
  FOR_EACH (struct input_section, input, inputs) {
    if (!put(&packer, input, output->is_packed, room.end))
      inputs->pdata[left++] = input;
  }
  g_ptr_array_set_size(inputs, (gint)left);
  struct segment *segment = finish_segment(&packer);
  return segment->inputs->len ? segment : NULL;
}
