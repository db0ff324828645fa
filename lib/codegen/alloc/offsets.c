/* Offset assignment. A frame is reached through a register that steps by one for free, so variables
 * that are used one after the other should be neighbours (Liao et al., "Storage Assignment to
 * Decrease Code Size"), or share a word where their lives allow (Ottoni et al., "Offset Assignment
 * using Simultaneous Variable Coalescing"). Variables are placed one by one, next the one most tied
 * to those already placed, where it satisfies most ties. Short lives go to the free word at AR1. */
#include "liveness.h"

enum { MAX_SMALL_OBJECT_WORDS = 4, MAX_TIES_TRIED = 8 };
static const double GROWTH_COST = 0.01;

struct tie {
  struct slot *other;
  double weight;
};

struct slot {
  struct variable *variable;
  bool is_used, is_placed;
  double weight;
  GArray *ties;
};

struct layout {
  struct function *fn;
  struct liveness *live;
  struct slot *slots;
  GArray *always;
  GPtrArray *words; /* the positions at which each is taken, from the lowest argument up */
  int first, end;   /* of `words` */
};

static struct slot *slot_of(const struct layout *l, const struct insn *insn) {
  const struct operand *operand = insn->op == PSEUDO_STORE_ADDRESS && !insn->operand.variable
                                      ? &insn->destination
                                      : &insn->operand;
  return operand->variable ? &l->slots[operand->variable->id] : NULL;
}

static void weigh_slots(struct layout *l) {
  FOR_EACH (struct variable, variable, l->fn->variables)
    l->slots[variable->id] = (struct slot){
        .variable = variable, .is_used = variable->debug_name && l->fn->has_debug_info};
  FOR_EACH (struct block, block, l->fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      struct slot *slot = slot_of(l, insn);
      if (insn->destination.variable)
        l->slots[insn->destination.variable->id].is_used = true;
      if (slot) {
        slot->is_used = true;
        slot->weight += code_cost(l->fn, block, 1, 1);
      }
    }
  }
}

static GArray *life_of(const struct layout *l, const struct variable *variable, unsigned word) {
  return variable->is_object || l->fn->calls_setjmp ? l->always
                                                    : word_ranges(l->live, variable, word);
}

static double density(const struct layout *l, const struct slot *slot) {
  const GArray *ranges = word_ranges(l->live, slot->variable, 0);
  return slot->weight / (g_array_index(ranges, struct range, ranges->len - 1).end -
                         g_array_index(ranges, struct range, 0).start + 16);
}

static int densest_first(gconstpointer a, gconstpointer b, gpointer l) {
  double x = density(l, *(struct slot *const *)a), y = density(l, *(struct slot *const *)b);
  return (x < y) - (x > y);
}

static bool is_within_block(const GArray *references) {
  return g_array_index(references, struct reference, 0).insn->block ==
         g_array_index(references, struct reference, references->len - 1).insn->block;
}

/* With `is_direct`, other words need no register, and this one is not worth selecting AR1 for long.
 */
static void use_stack_top(struct layout *l, bool is_direct) {
  GArray *taken = ranges_new(l->live->arena);
  GPtrArray *candidates = arena_ptr_array(l->live->arena);
  FOR_EACH (struct block, block, l->fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn_uses_stack(insn))
        g_array_append_vals(taken, &(struct range){insn->position, insn->position + 2}, 1);
    }
  }
  FOR_EACH (struct variable, variable, l->fn->variables) {
    const GArray *references = l->live->references[variable->id];
    if (variable->words == 1 && !variable->is_argument && references &&
        (!is_direct || is_within_block(references)))
      g_ptr_array_add(candidates, &l->slots[variable->id]);
  }
  g_ptr_array_sort_with_data(candidates, densest_first, l);
  FOR_EACH (struct slot, slot, candidates) {
    const GArray *life = word_ranges(l->live, slot->variable, 0);
    if (!ranges_overlap(taken, life)) {
      ranges_add(taken, life);
      slot->variable->on_stack_top = slot->is_placed = true;
    }
  }
}

static void add_tie(struct layout *l, struct slot *a, struct slot *b, double weight) {
  a->ties = a->ties ? a->ties : arena_array(l->live->arena, sizeof(struct tie));
  for (unsigned i = a->ties->len; i-- > 0 && i + 2 * MAX_TIES_TRIED > a->ties->len;) {
    struct tie *tie = &g_array_index(a->ties, struct tie, i);
    if (tie->other == b) {
      tie->weight += weight;
      return;
    }
  }
  g_array_append_vals(a->ties, &(struct tie){b, weight}, 1);
}

static void tie(struct layout *l, struct slot *a, struct slot *b, const struct block *where) {
  if (a && b && a != b) {
    add_tie(l, a, b, code_cost(l->fn, where, 1, 1));
    add_tie(l, b, a, code_cost(l->fn, where, 1, 1));
  }
}

static void find_ties(struct layout *l) {
  struct slot **firsts = ARENA_ARRAY(l->live->arena, struct slot *, l->fn->blocks->len);
  struct slot **lasts = ARENA_ARRAY(l->live->arena, struct slot *, l->fn->blocks->len);
  FOR_EACH (struct block, block, l->fn->blocks) {
    struct slot **last = &lasts[block->index];
    FOR_LIST (struct insn, insn, block->first) {
      struct slot *slot = slot_of(l, insn);
      if (!slot || slot->variable->on_stack_top)
        continue;
      tie(l, *last, slot, block);
      firsts[block->index] = *last ? firsts[block->index] : slot;
      *last = slot;
    }
    if (!*last && block->predecessors->len)
      *last = lasts[predecessor(block, 0)->index];
  }
  FOR_EACH (struct block, block, l->fn->blocks) {
    FOR_EACH (struct block, from, block->predecessors)
      tie(l, lasts[from->index], firsts[block->index],
          from->frequency < block->frequency ? from : block);
  }
}

static bool fits(const struct layout *l, const struct variable *variable, int position) {
  if (position < l->first || position > l->end ||
      (position < 0 && position + (int)variable->words > 0))
    return false;
  for (int word = 0; word < (int)variable->words && position + word < l->end; word++) {
    if (ranges_overlap(l->words->pdata[position + word - l->first], life_of(l, variable, word)))
      return false;
  }
  return true;
}

static void place(struct layout *l, struct slot *slot, int position) {
  struct variable *variable = slot->variable;
  variable->position = position;
  slot->is_placed = true;
  for (; l->end < position + (int)variable->words; l->end++)
    g_ptr_array_add(l->words, ranges_new(l->live->arena));
  for (int word = 0; word < (int)variable->words; word++)
    ranges_add(l->words->pdata[position + word - l->first], life_of(l, variable, word));
}

static double merit(const struct layout *l, const struct slot *slot, int position) {
  int words = (int)slot->variable->words;
  double merit = -GROWTH_COST * MAX(position + words - l->end, 0);
  for (unsigned i = 0; slot->ties && i < slot->ties->len; i++) {
    const struct tie *tie = &g_array_index(slot->ties, struct tie, i);
    const struct variable *other = tie->other->variable;
    if (tie->other->is_placed && (position < 0) == (other->position < 0) &&
        position <= other->position + (int)other->words && other->position <= position + words)
      merit += tie->weight;
  }
  return merit;
}

static void place_well(struct layout *l, struct slot *slot) {
  const struct variable *variable = slot->variable;
  int best = l->first;
  while (!fits(l, variable, best))
    best++;
  double best_merit = merit(l, slot, best);
  for (unsigned i = 0, tried = 0; slot->ties && i < slot->ties->len && tried < MAX_TIES_TRIED;
       i++) {
    const struct slot *other = g_array_index(slot->ties, struct tie, i).other;
    if (!other->is_placed)
      continue;
    tried++;
    int low = other->variable->position - (int)variable->words;
    int high = other->variable->position + (int)other->variable->words;
    for (int position = low; position <= high && other->variable->words <= MAX_SMALL_OBJECT_WORDS;
         position++) {
      if (fits(l, variable, position) && merit(l, slot, position) > best_merit)
        best_merit = merit(l, slot, best = position);
    }
  }
  place(l, slot, best);
}

static int heaviest_tie_first(gconstpointer a, gconstpointer b, gpointer unused) {
  (void)unused;
  const struct tie *x = a, *y = b;
  return x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                : (int)x->other->variable->id - (int)y->other->variable->id;
}

static bool takes_part(const struct layout *l, const struct slot *slot) {
  const struct variable *variable = slot->variable;
  return slot->is_used && !slot->is_placed &&
         variable->is_static == (l->fn->static_frame != NULL) &&
         variable->words <= MAX_SMALL_OBJECT_WORDS;
}

static void place_around(struct layout *l, struct slot *seed) {
  g_autoptr(GSequence) queue = g_sequence_new(NULL);
  for (struct slot *slot = seed; slot;) {
    if (!slot->is_placed)
      place_well(l, slot);
    for (unsigned i = 0; slot->ties && i < slot->ties->len; i++) {
      struct tie *tie = &g_array_index(slot->ties, struct tie, i);
      if (takes_part(l, tie->other))
        g_sequence_insert_sorted(queue, tie, heaviest_tie_first, NULL);
    }
    for (slot = NULL; !slot && !g_sequence_is_empty(queue);
         g_sequence_remove(g_sequence_get_begin_iter(queue))) {
      struct tie *next = g_sequence_get(g_sequence_get_begin_iter(queue));
      slot = next->other->is_placed ? NULL : next->other;
    }
  }
}

/* The word of an argument is free once it is dead, but only if the function reads it: sloppy
 * callers leave out the others. */
static void place_arguments(struct layout *l) {
  struct function *fn = l->fn;
  l->first = fn->has_fixed_frame ? 0 : -(int)fn->argument_words;
  for (int position = l->first; position < 0; position++)
    g_ptr_array_add(l->words, l->always);
  FOR_EACH (struct variable, variable, fn->variables) {
    struct slot *slot = &l->slots[variable->id];
    if (variable->is_argument && !variable->is_object && !fn->has_fixed_frame &&
        takes_part(l, slot)) {
      for (unsigned word = 0; word < variable->words; word++)
        l->words->pdata[variable->position + (int)word - l->first] = ranges_new(l->live->arena);
      place(l, slot, variable->position);
    }
    slot->is_placed |= variable->is_argument;
  }
}

static int heaviest_slot_first(gconstpointer a, gconstpointer b) {
  double x = (*(struct slot *const *)a)->weight, y = (*(struct slot *const *)b)->weight;
  return (x < y) - (x > y);
}

static void place_small_variables(struct layout *l) {
  GPtrArray *slots = arena_ptr_array(l->live->arena);
  FOR_EACH (struct variable, variable, l->fn->variables) {
    struct slot *slot = &l->slots[variable->id];
    if (l->fn->has_fixed_frame && variable->is_object && takes_part(l, slot))
      place(l, slot, l->end); /* in the order of their declarations */
    else if (takes_part(l, slot))
      g_ptr_array_add(slots, slot);
  }
  g_ptr_array_sort(slots, heaviest_slot_first);
  FOR_EACH (struct slot, slot, slots) {
    if (!slot->is_placed)
      place_around(l, slot);
  }
}

void assign_offsets(struct function *fn) {
  g_autoptr(liveness) live = liveness_new(fn);
  struct layout l = {.fn = fn,
                     .live = live,
                     .slots = ARENA_ARRAY(live->arena, struct slot, fn->variables->len),
                     .always = ranges_new(live->arena),
                     .words = arena_ptr_array(live->arena)};
  g_array_append_vals(l.always, &(struct range){0, live->position_count}, 1);
  weigh_slots(&l);
  unsigned static_count = 0;
  FOR_EACH (struct variable, variable, fn->variables)
    static_count += variable->is_static && live->references[variable->id] &&
                    !is_within_block(live->references[variable->id]);
  use_stack_top(&l, static_count > 1);
  if (!fn->static_frame)
    find_ties(&l);
  place_arguments(&l);
  place_small_variables(&l);

  if (fn->static_frame)
    fn->static_frame->size_words = static_argument_words(fn) + l.end;
  fn->local_words = fn->static_frame ? 0 : l.end;
  FOR_EACH (struct variable, variable, fn->variables) {
    if (l.slots[variable->id].is_used && !l.slots[variable->id].is_placed) {
      variable->position = (int)fn->local_words;
      fn->local_words += variable->words;
    }
  }
}
