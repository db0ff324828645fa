/* Instruction selection and register allocation, as one search with the real cost.
 *
 *     webs.c         out of SSA form: the values that pass between blocks
 *     registers.c    which of them are in address registers, at each border
 *     labels.c       which of them is in ACC
 *     search.c       the code of each block, between its borders; it prices the choices above
 */
#include "search.h"

#include <math.h>

/* The sizes of function, in nodes, up to which each effort is made. */
enum { SMALL_NODES = 400, MEDIUM_NODES = 2500 };
static const unsigned WIDTHS_BY_EFFORT[MAX_EFFORT_LEVEL + 1] = {1, 2, 4, MAX_BEAM_WIDTH};

static unsigned effort_for(const struct function *fn) {
  unsigned nodes = 0;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      nodes++;
  }
  return !fn->optimizes ? 0 : nodes <= SMALL_NODES ? 3 : nodes <= MEDIUM_NODES ? 2 : 1;
}

static unsigned usable_registers(const struct function *fn) {
  bool needs_cursor = !fn->static_frame;
  FOR_EACH (struct variable, variable, fn->variables)
    needs_cursor |= !variable->is_static && !(variable->is_argument && fn->is_private);
  unsigned usable =
      CALLER_SAVED | (needs_cursor || fn->has_fixed_frame ? REGISTER_VARIABLES : CALLEE_SAVED);
  if (fn->has_fixed_frame)
    usable &= ~(1u << FRAME_CURSOR);
  if (has_variable_strides(fn))
    usable &= ~(1u << FRAME_POINTER | needs_cursor << fn->frame_register);
  return usable & ~fn->reserved_registers;
}

/* The entry border says how a private function takes its arguments. Those that it leaves in memory
 * close up. */
static void adopt_convention(const struct selector *s) {
  struct function *fn = s->fn;
  const struct border *entry = s->borders->pdata[0];
  struct label label = chosen_label(entry);
  FOR_EACH (struct variable, parameter, fn->parameters)
    parameter->is_argument = parameter->is_object;
  FOR_EACH (struct web, web, s->webs) {
    if (!web->parameter)
      continue;
    web->variable->reg = register_at(entry, web);
    web->variable->is_argument = web->variable->reg == NO_REGISTER && web != label.web;
  }
  if (label.web) {
    fn->in_accumulator = label.web->variable;
    fn->accumulator_form = label.place == PLACE_acc    ? FORM_LONG
                           : label.place == PLACE_sext ? FORM_SEXT
                           : label.place == PLACE_zext ? FORM_ZEXT
                                                       : FORM_LOW;
  }
  fn->argument_words = 0;
  FOR_EACH (struct variable, parameter, fn->parameters) {
    fn->argument_words += parameter->is_argument ? parameter->words : 0;
    parameter->position = parameter->is_argument ? -(int)fn->argument_words : 0;
  }
}

/* A wide beam nearly always does better, but may lose the path that a narrow one found. */
static double search_best(struct search *search, unsigned entry, unsigned exit, unsigned effort) {
  unsigned narrow = effort == MAX_EFFORT_LEVEL ? 2 : 1, wide = WIDTHS_BY_EFFORT[effort];
  if (search->dag->root_count <= 2 || wide == narrow)
    return search_run(search, entry, exit, wide);
  double first = search_run(search, entry, exit, narrow),
         second = search_run(search, entry, exit, wide);
  return second <= first ? second : search_run(search, entry, exit, narrow);
}

static void select_block(struct selector *s, struct block *block) {
  g_autoptr(dag) dag = dag_new(s, block);
  struct search *search = search_new(dag);
  unsigned entry = dag->entry->chosen;
  double cost = search_best(search, entry, dag->exit ? dag->exit->chosen : 0, s->effort);
  /* The solver's guesses may ask too much of a branch, but its successors are still to come. */
  if (!isfinite(cost) && block->successors->len > 1)
    cost = search_best(search, entry, dag->exit->chosen = 0, s->effort);
  if (!isfinite(cost))
    internal_error("in %s, no code is found for block %u", s->fn->symbol->name, block->id);
  search_replay(search, &(struct cursor){.fn = s->fn, .block = block}, NULL);
}

static void absorb_successor(struct function *fn, struct block *block) {
  struct block *next = successor(block, 0);
  FOR_LIST (struct insn, insn, next->first)
    insn_move(insn, &(struct cursor){.fn = fn, .block = block});
  edge_remove(block, next);
  edges_transfer(next, block);
}

/* The nodes go, and with them the cuts in long blocks. A jump is now only an edge, until blocks are
 * laid out. */
static void drop_nodes(struct function *fn) {
  FOR_EACH (struct loop, loop, fn->loops)
    loop->header->is_delay = is_in_delay_loop(loop->header);
  FOR_EACH (struct block, block, fn->blocks)
    block->first_node = block->last_node = NULL;
  FOR_EACH (struct block, block, fn->blocks) {
    while (block->successors->len == 1 && successor(block, 0)->is_cut_off)
      absorb_successor(fn, block);
  }
  cfg_analyze(fn);
}

void select_instructions(struct function *fn) {
  for (unsigned words = 1; words <= 2; words++) { /* so that no node is made from here on */
    constant_node(fn, words, 0);
    undefined_node(fn, words);
  }
  struct arena *arena = arena_new();
  struct selector s = {.fn = fn,
                       .grammar = grammar_of(fn->module),
                       .arena = arena,
                       .webs = arena_ptr_array(arena),
                       .borders = arena_ptr_array(arena),
                       .web_of = ARENA_ARRAY(arena, struct web *, fn->node_count),
                       .entry = ARENA_ARRAY(arena, struct border *, fn->blocks->len),
                       .exit = ARENA_ARRAY(arena, struct border *, fn->blocks->len),
                       .usable_registers = usable_registers(fn),
                       .effort = effort_for(fn),
                       .node_items = ARENA_ARRAY(arena, struct item *, fn->node_count),
                       .drafts = arena_array(arena, sizeof(struct insn))};
  find_webs(&s);
  s.web_items = ARENA_ARRAY(arena, struct item *, s.webs->len);
  if (fn->optimizes) {
    assign_registers(&s);
    choose_labels(&s);
  }
  FOR_EACH (struct block, block, fn->blocks)
    select_block(&s, block);
  if (chooses_convention(fn))
    adopt_convention(&s);
  drop_nodes(fn);
  arena_free(arena);
}
