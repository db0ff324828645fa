/* Addresses for the output sections, by first fit and in TI's order: those with a fixed address,
 * then those that name a range, then the rest. A stack or heap that the linker both sizes and
 * places comes last, and takes what is left.
 *
 * A section that finds no room is reported and put at the start of its range without claiming it,
 * so that one run shows every overflow. */
#include "layout.h"

enum turn { TURN_FIXED, TURN_NAMED, TURN_ANYWHERE, TURN_ELASTIC, TURN_COUNT };

struct allocator {
  struct link *link;
  struct diagnostics *diag;
  GArray *fixed; /* of struct claim */
  unsigned earlier_errors;
};

struct claim {
  const struct output_section *output;
  struct address start;
  unsigned size_words;
};

/* The free spans that the target allows, best first. The caller frees the array. */
static GArray *rooms_for(const struct allocator *allocator, const struct output_section *output,
                         const struct target *target) {
  const GArray *spans = output->is_listed && target->range_names->len
                            ? memory_unclaimed_spans(allocator->link, target->page)
                            : memory_free_spans(allocator->link, target->page);
  g_autoptr(GPtrArray) ranges = target_ranges(allocator->link, target);
  GArray *rooms = g_array_new(FALSE, FALSE, sizeof(struct span));
  FOR_EACH (struct range, range, ranges) {
    for (guint i = 0; i < spans->len; i++) {
      struct span room = g_array_index(spans, struct span, i);
      room.start = MAX(room.start, range->origin);
      room.end = MIN(room.end, range->origin + range->size_words);
      if (room.start < room.end)
        g_array_append_val(rooms, room);
    }
  }
  return rooms;
}

static struct span largest_room(const GArray *rooms) {
  struct span largest = {0, 0};
  for (guint i = 0; i < rooms->len; i++) {
    struct span room = g_array_index(rooms, struct span, i);
    if (room.end - room.start > largest.end - largest.start)
      largest = room;
  }
  return largest;
}

static bool takes_memory(const struct output_section *output) {
  return !(output->type_flags & (COFF_DSECT | COFF_COPY));
}

static void claim(struct allocator *allocator, const struct output_section *output,
                  struct address start, unsigned size_words) {
  if (takes_memory(output))
    memory_claim(allocator->link, start, size_words, !output->is_listed);
}

static bool lies_in_ranges(const struct link *link, struct address start, unsigned size_words) {
  for (unsigned end = start.word + size_words; start.word < end;) {
    const struct range *range = range_at(link, start);
    if (!range)
      return false;
    start.word = range->origin + range->size_words;
  }
  return true;
}

static bool claims_clash(const struct claim *a, const struct claim *b) {
  return a->start.page == b->start.page && !(a->output->is_overlaid && b->output->is_overlaid) &&
         MAX(a->start.word, b->start.word) <
             MIN(a->start.word + a->size_words, b->start.word + b->size_words);
}

static void claim_fixed(struct allocator *allocator, struct claim new) {
  const struct rule *rule = new.output->rule;
  unsigned last = new.start.word + new.size_words - 1;
  if (!new.size_words || !takes_memory(new.output))
    return;
  if (last >= ISA_SPACE_WORDS || (new.output->is_listed && !allocator->link->has_default_memory &&
                                  !lies_in_ranges(allocator->link, new.start, new.size_words))) {
    diag_error(allocator->diag, rule->where,
               "'%s' at 0x%04X-0x%04X is outside the memory of page %u", rule->name, new.start.word,
               last, new.start.page);
    return;
  }
  for (guint i = 0; i < allocator->fixed->len; i++) {
    const struct claim *old = &g_array_index(allocator->fixed, struct claim, i);
    if (claims_clash(old, &new))
      diag_error(allocator->diag, rule->where, "'%s' at 0x%04X-0x%04X overlaps '%s' at 0x%04X",
                 rule->name, new.start.word, last, old->output->rule->name, old->start.word);
  }
  g_array_append_val(allocator->fixed, new);
  claim(allocator, new.output, new.start, new.size_words);
}

static struct address start_of(const struct link *link, const struct target *target) {
  g_autoptr(GPtrArray) ranges = target_ranges(link, target);
  const struct range *first = ranges->len ? ranges->pdata[0] : NULL;
  return (struct address){target->page, first ? first->origin : 0};
}

/* The words that blocking and alignment skip before its first input, which others may then use. */
static unsigned leading_gap_words(const struct output_section *output) {
  FOR_EACH (struct step, step, output->rule->steps)
    if (step->assignment)
      return 0;
  FOR_EACH (struct segment, segment, output->segments)
    FOR_EACH (struct input_section, input, segment->inputs)
      if (input->size_words)
        return input->offset_words;
  return 0;
}

static bool try_room(struct allocator *allocator, struct output_section *output,
                     const struct target *target, struct span room) {
  struct address start = {target->page, address_next(room.start, 0, target->alignment_words, 0)};
  arrange_output(allocator->link, &SILENT_DIAGNOSTICS, output, start);
  unsigned gap_words = leading_gap_words(output);
  start.word = address_next(start.word + gap_words, output->size_words - gap_words,
                            target->alignment_words, target->block_words);
  if (start.word != output->run.word)
    arrange_output(allocator->link, &SILENT_DIAGNOSTICS, output, start);
  return start.word + output->size_words <= room.end;
}

static struct elastic *elastic_in(struct link *link, const struct output_section *output) {
  struct elastic *both[] = {&link->stack, &link->heap};
  for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
    if (both[i]->filler && both[i]->filler->output == output && both[i]->may_shrink)
      return both[i];
  }
  return NULL;
}

/* The output has just been tried in `room`, and did not fit. */
static bool shrink_to_fit(struct allocator *allocator, struct output_section *output,
                          struct span room) {
  struct elastic *elastic = elastic_in(allocator->link, output);
  unsigned excess_words = output->run.word + output->size_words - room.end;
  if (!elastic || excess_words > elastic->filler->size_words ||
      excess_words + elastic->least_words > elastic->wanted_words)
    return false;
  elastic->filler->size_words -= excess_words;
  if (output->is_listed)
    diag_warning(allocator->diag, output->rule->where,
                 "'%s' has room for %u words, not the default %u; give its size with %s",
                 output->rule->name, elastic->wanted_words - excess_words, elastic->wanted_words,
                 elastic == &allocator->link->stack ? "-stack" : "-heap");
  return true;
}

static void place_whole(struct allocator *allocator, struct output_section *output,
                        const struct target *target) {
  g_autoptr(GArray) rooms = rooms_for(allocator, output, target);
  bool fits = false;
  for (guint i = 0; !fits && i < rooms->len; i++)
    fits = try_room(allocator, output, target, g_array_index(rooms, struct span, i));
  struct span largest = largest_room(rooms);
  if (!fits && !try_room(allocator, output, target, largest))
    fits = shrink_to_fit(allocator, output, largest);
  unsigned needed_words = output->run.word + output->size_words - largest.start;
  const struct elastic *elastic = elastic_in(allocator->link, output);
  bool is_first_error = allocator->diag->errors == allocator->earlier_errors;
  if (elastic && !fits) {
    unsigned spare_words = elastic->wanted_words - MIN(elastic->least_words, elastic->wanted_words);
    spare_words = MIN(spare_words, elastic->filler->size_words);
    elastic->filler->size_words -= spare_words;
    needed_words -= spare_words;
  }
  arrange_output(allocator->link, allocator->diag, output,
                 fits ? output->run : start_of(allocator->link, target));
  if (fits)
    claim(allocator, output, output->run, output->size_words);
  else if (output->size_words && takes_memory(output) && (!elastic || is_first_error))
    overflow_report(allocator->link, allocator->diag, output, target, needed_words,
                    largest.end - largest.start);
}

static void place_split(struct allocator *allocator, struct output_section *output,
                        const struct target *target, GPtrArray *inputs) {
  g_autoptr(GArray) rooms = rooms_for(allocator, output, target);
  g_ptr_array_set_size(output->segments, 0);
  unsigned placed_words = 0;
  for (guint i = 0; inputs->len && i < rooms->len; i++) {
    struct span room = g_array_index(rooms, struct span, i);
    room.start = address_next(room.start, 0, target->alignment_words, 0);
    struct segment *segment = arrange_part(allocator->link, output, inputs, target->page, room);
    if (!segment)
      continue;
    g_ptr_array_add(output->segments, segment);
    claim(allocator, output, segment->run, segment->size_words);
    placed_words += segment->size_words;
  }
  if (inputs->len) {
    struct address start = start_of(allocator->link, target);
    struct segment *excess = arrange_part(allocator->link, output, inputs, target->page,
                                          (struct span){start.word, UINT_MAX});
    unsigned free_words = 0;
    for (guint i = 0; i < rooms->len; i++)
      free_words +=
          g_array_index(rooms, struct span, i).end - g_array_index(rooms, struct span, i).start;
    g_ptr_array_add(output->segments, excess);
    if (excess->size_words)
      overflow_report(allocator->link, allocator->diag, output, target,
                      placed_words + excess->size_words, free_words);
  }
  const struct segment *first = output->segments->pdata[0];
  output->run = output->load = first->run;
  output->size_words = first->size_words;
}

static bool may_split(const struct output_section *output, const struct target *target) {
  FOR_EACH (struct step, step, output->rule->steps) {
    if (step->assignment)
      return false;
  }
  return target->may_split && output->rule->kind == RULE_SECTION && !output->rule->symbols->len;
}

static void place_run(struct allocator *allocator, struct output_section *output) {
  const struct target *target = rule_run_target(output->rule);
  g_autoptr(GPtrArray) inputs = output_inputs(output);
  if (target->has_address) {
    arrange_output(allocator->link, allocator->diag, output,
                   (struct address){target->page, target->address});
    claim_fixed(allocator, (struct claim){output, output->run, output->size_words});
  } else if (inputs->len && may_split(output, target)) {
    place_split(allocator, output, target, inputs);
  } else {
    place_whole(allocator, output, target);
  }
  output->has_run = true;
}

static struct address find_load(struct allocator *allocator, const struct output_section *output,
                                const struct target *target, unsigned size_words) {
  struct address start = {target->page, target->address};
  if (target->has_address) {
    claim_fixed(allocator, (struct claim){output, start, size_words});
    return start;
  }
  g_autoptr(GArray) rooms = rooms_for(allocator, output, target);
  for (guint i = 0; i < rooms->len; i++) {
    struct span room = g_array_index(rooms, struct span, i);
    start.word = address_next(room.start, size_words, target->alignment_words, target->block_words);
    if (start.word + size_words <= room.end) {
      claim(allocator, output, start, size_words);
      return start;
    }
  }
  struct span largest = largest_room(rooms);
  overflow_report(allocator->link, allocator->diag, output, target, size_words,
                  largest.end - largest.start);
  return start_of(allocator->link, target);
}

/* How far from its start the output holds words to load. */
static unsigned initialized_words(const struct output_section *output) {
  unsigned words = 0;
  FOR_EACH (struct segment, segment, output->segments)
    words = segment_is_loaded(segment) ? segment->size_words : words;
  FOR_EACH (struct output_section, member, output->members) {
    unsigned member_words = initialized_words(member);
    if (member_words)
      words = MAX(words, member->run.word - output->run.word + member_words);
  }
  return words;
}

static void set_load(struct output_section *output, struct address load) {
  output->load = load;
  FOR_EACH (struct segment, segment, output->segments)
    segment->load = segment_is_loaded(segment) ? load : segment->run;
  FOR_EACH (struct output_section, member, output->members)
    set_load(member, (struct address){load.page, load.word + member->run.word - output->run.word});
}

static void place_load(struct allocator *allocator, struct output_section *output,
                       const struct target *target) {
  bool is_union = output->rule->kind == RULE_UNION;
  FOR_EACH (struct segment, segment, output->segments) {
    if (target && segment_is_loaded(segment))
      segment->load = find_load(allocator, output, target, segment->size_words);
    if (!segment_index)
      output->load = segment->load;
  }
  if (target && output->rule->kind == RULE_GROUP && initialized_words(output))
    set_load(output, find_load(allocator, output, target, initialized_words(output)));
  const struct output_section *resident = NULL;
  FOR_EACH (struct output_section, member, output->members) {
    const struct target *own = member->rule->load.is_given ? &member->rule->load : NULL;
    place_load(allocator, member, own ? own : is_union ? target : NULL);
    if (!is_union || own || target || !initialized_words(member))
      continue;
    if (resident)
      diag_error(allocator->diag, member->rule->where,
                 "'%s' and '%s' of a UNION cannot both load where they run", resident->rule->name,
                 member->rule->name);
    resident = member;
  }
}

/* What placement moved is loaded where it would have been. */
static const struct target *load_of_moved(const struct output_section *output,
                                          struct target *target) {
  g_autoptr(GPtrArray) inputs = output_inputs(output);
  FOR_EACH (struct input_section, input, inputs) {
    if (!input->words || !input->home)
      continue;
    const struct rule *rule = input->home->rule;
    *target = rule->load.is_given ? rule->load : rule->run;
    target->has_address = false;
    target->alignment_words = target->block_words = 0;
    return target;
  }
  return NULL;
}

static bool has_fixed_load(const struct output_section *output) {
  FOR_EACH (struct output_section, member, output->members) {
    if (has_fixed_load(member))
      return true;
  }
  return output->rule->load.has_address && (output->is_overlaid || rule_loads_apart(output->rule));
}

static enum turn turn_of(struct link *link, const struct output_section *output,
                         const struct target *target) {
  if (target->has_address)
    return TURN_FIXED;
  if (!output->is_listed && elastic_in(link, output))
    return TURN_ELASTIC;
  return target->range_names->len ? TURN_NAMED : TURN_ANYWHERE;
}

static void take_turn(struct allocator *allocator, struct output_section *output, enum turn turn) {
  const struct rule *rule = output->rule;
  bool loads_now = has_fixed_load(output);
  if (!output->has_run &&
      (loads_now || turn_of(allocator->link, output, rule_run_target(rule)) == turn))
    place_run(allocator, output);
  if (!output->has_run || output->has_load || (turn == TURN_FIXED && !loads_now))
    return;
  struct target borrowed;
  place_load(allocator, output,
             output->is_moved         ? load_of_moved(output, &borrowed)
             : rule_loads_apart(rule) ? &rule->load
                                      : NULL);
  output->has_load = true;
}

static void start_elastic(struct elastic *elastic) {
  if (elastic->filler && !elastic->filler->output->is_moved)
    elastic->filler->size_words = elastic->wanted_words - elastic->other_words;
}

static unsigned elastic_words(const struct elastic *elastic) {
  return elastic->filler ? elastic->other_words + elastic->filler->size_words : 0;
}

void allocate_outputs(struct link *link, struct diagnostics *diag) {
  g_autoptr(GArray) fixed = g_array_new(FALSE, FALSE, sizeof(struct claim));
  struct allocator allocator = {link, diag, fixed, diag->errors};
  memory_reset(link);
  start_elastic(&link->stack);
  start_elastic(&link->heap);
  FOR_EACH (struct output_section, output, link->outputs)
    output->has_run = output->has_load = false;
  for (enum turn turn = TURN_FIXED; turn < TURN_COUNT; turn++) {
    FOR_EACH (struct output_section, output, link->outputs)
      take_turn(&allocator, output, turn);
  }
  link->stack_words = elastic_words(&link->stack);
  link->heap_words = elastic_words(&link->heap);
}
