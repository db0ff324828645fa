/* Gives each variable its words in the frame. Short lives go to the free word at AR1. The others
 * share words where their lives allow, those of dead arguments included; then neighbours.c moves
 * them about. */
#include "frame.h"

enum {
  MAX_SMALL_OBJECT_WORDS = 4,
  LIFE_OVERHEAD = 16, /* positions, so that a life that is merely short does not win */
};

static void weigh_slots(struct frame_map *map) {
  FOR_EACH (struct variable, variable, map->fn->variables)
    map->slots[variable->id].is_used = variable->debug_name && !map->fn->optimizes;
  FOR_EACH (struct block, block, map->fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      struct slot *slot = slot_of(map, insn);
      if (insn->destination.variable)
        map->slots[insn->destination.variable->id].is_used = true;
      if (slot) {
        slot->is_used = true;
        slot->weight += code_cost(map->fn, block, 1, 1);
      }
    }
  }
}

static double density(const struct frame_map *map, const struct slot *slot) {
  const GArray *ranges = word_ranges(map->live, slot->variable, 0);
  return slot->weight / (g_array_index(ranges, struct range, ranges->len - 1).end -
                         g_array_index(ranges, struct range, 0).start + LIFE_OVERHEAD);
}

static int densest_first(gconstpointer a, gconstpointer b, gpointer map) {
  double x = density(map, *(struct slot *const *)a), y = density(map, *(struct slot *const *)b);
  return order_of(y, x);
}

static bool is_within_block(const GArray *references) {
  return g_array_index(references, struct reference, 0).insn->block ==
         g_array_index(references, struct reference, references->len - 1).insn->block;
}

static bool is_on_other_page(const struct insn *insn) {
  const struct symbol *symbol = insn->operand.symbol;
  return insn->operand.kind == OPERAND_DIRECT && !(symbol && may_share_page(symbol));
}

/* Whether, within one block, it lies among accesses to other pages than the frame's. */
static bool saves_page_change(const GArray *references) {
  const struct insn *first = g_array_index(references, struct reference, 0).insn;
  for (unsigned forwards = 0; is_within_block(references) && forwards < 2; forwards++) {
    const struct insn *insn = first;
    while (insn && insn->operand.kind != OPERAND_DIRECT && !insn_is_call(insn) &&
           (insn->operand.kind != OPERAND_VARIABLE ||
            insn->operand.variable == first->operand.variable ||
            insn->operand.variable->on_stack_top))
      insn = forwards ? insn->next : insn->prev;
    if (insn && (is_on_other_page(insn) || insn_is_call(insn)))
      return true;
  }
  return false;
}

/* With `is_direct`, other words need no register, and this one is not worth selecting AR1 for long.
 */
static void use_stack_top(struct frame_map *map, bool is_direct) {
  GArray *taken = ranges_new(map->live->arena);
  GPtrArray *candidates = arena_ptr_array(map->live->arena);
  FOR_EACH (struct block, block, map->fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      if (insn_uses_stack(insn))
        g_array_append_vals(taken, &(struct range){insn->position, insn->position + 2}, 1);
    }
  }
  FOR_EACH (struct variable, variable, map->fn->variables) {
    const GArray *references = map->live->references[variable->id];
    if (variable->words == 1 && !variable->is_argument && references &&
        (!is_direct || saves_page_change(references)))
      g_ptr_array_add(candidates, &map->slots[variable->id]);
  }
  g_ptr_array_sort_with_data(candidates, densest_first, map);
  FOR_EACH (struct slot, slot, candidates) {
    const GArray *life = word_ranges(map->live, slot->variable, 0);
    if (!ranges_overlap(taken, life)) {
      ranges_add(taken, life);
      slot->variable->on_stack_top = slot->is_placed = true;
    }
  }
}

static bool needs_small_place(const struct frame_map *map, const struct slot *slot) {
  const struct variable *variable = slot->variable;
  return slot->is_used && !slot->is_placed &&
         variable->is_static == (map->fn->static_frame != NULL) &&
         variable->words <= MAX_SMALL_OBJECT_WORDS;
}

/* The word of an argument is free once it is dead, but only if the function reads it: sloppy
 * callers leave out the others. */
static void place_arguments(struct frame_map *map) {
  FOR_EACH (struct variable, variable, map->fn->variables) {
    struct slot *slot = &map->slots[variable->id];
    if (variable->is_argument && !variable->is_object && !map->fn->has_fixed_frame &&
        needs_small_place(map, slot)) {
      offer_words(map, variable);
      slot_place(map, slot, variable->position);
    }
    slot->is_placed |= variable->is_argument;
  }
}

/* The objects of TI's frame lie in the order of their declarations. */
static void place_small_variables(struct frame_map *map) {
  FOR_EACH (struct variable, variable, map->fn->variables) {
    struct slot *slot = &map->slots[variable->id];
    if (map->fn->has_fixed_frame && variable->is_object && needs_small_place(map, slot))
      slot_place(map, slot, map->end);
  }
  FOR_EACH (struct variable, variable, map->fn->variables) {
    struct slot *slot = &map->slots[variable->id];
    if (!needs_small_place(map, slot))
      continue;
    int position = map->first;
    while (!slot_fits(map, slot, position))
      position++;
    slot_place(map, slot, position);
    slot->is_movable = true;
  }
}

static unsigned words_in_use(const struct frame_map *map) {
  int end = 0;
  FOR_EACH (struct variable, variable, map->fn->variables) {
    if (map->slots[variable->id].is_placed && !variable->on_stack_top)
      end = MAX(end, variable->position + (int)variable->words);
  }
  return end;
}

/* They lie on the stack, above all else. */
static void place_large_objects(const struct frame_map *map) {
  struct function *fn = map->fn;
  FOR_EACH (struct variable, variable, fn->variables) {
    if (map->slots[variable->id].is_used && !map->slots[variable->id].is_placed) {
      variable->position = (int)fn->local_words;
      fn->local_words += variable->words;
    }
  }
}

/* Whether DP is likely to be at the page of a static frame anyway. */
static bool has_lasting_statics(const struct function *fn, const struct liveness *live) {
  unsigned count = 0;
  FOR_EACH (struct variable, variable, fn->variables) {
    const GArray *references = live->references[variable->id];
    if (variable->is_static && references)
      count += variable->is_argument || variable->words > 1 ? 2 : !is_within_block(references);
  }
  return count > 1;
}

void assign_offsets(struct function *fn, struct liveness *live) {
  fn->local_words = 0;
  FOR_EACH (struct variable, variable, fn->variables)
    variable->position = variable->is_argument ? variable->position : 0;
  struct frame_map map =
      frame_map_new(fn, live, fn->has_fixed_frame ? 0 : -(int)fn->argument_words);
  weigh_slots(&map);
  use_stack_top(&map, has_lasting_statics(fn, live));
  place_arguments(&map);
  place_small_variables(&map);
  if (fn->static_frame) {
    fn->static_frame->size_words = static_argument_words(fn) + words_in_use(&map);
  } else {
    bring_neighbours_together(&map);
    fn->local_words = words_in_use(&map);
  }
  place_large_objects(&map);
  FOR_EACH (struct variable, variable, fn->variables)
    variable->is_in_frame = map.slots[variable->id].is_used;
}
