/* Operations that stand for many instructions: copies and fills, waits, and restoring INTM. A copy
 * or fill stays one node if RPT can do it; else it becomes straight code or a loop. */
#include "passes.h"

enum {
  MAX_FAST_RUNS = 32, /* of RPT, each of two or three words */
  MAX_SMALL_RUNS = 3,
  FAST_STRAIGHT_WORDS = 12,
  SMALL_STRAIGHT_WORDS = 3,
  /* A wait up to this long is a row of NOPs; a longer one spins at 4 cycles a turn. */
  MAX_NOP_CYCLES = 8,
  SPIN_CYCLES = 4,
  LAST_CORE_REGISTER = 6, /* IFR */
};

bool is_worth_repeating(const struct function *fn, unsigned words) {
  return max_repeat(fn) > 2 &&
         words <= max_repeat(fn) * (fn->prefers_size ? MAX_SMALL_RUNS : MAX_FAST_RUNS);
}

static unsigned straight_words(const struct function *fn) {
  return fn->prefers_size ? SMALL_STRAIGHT_WORDS : FAST_STRAIGHT_WORDS;
}

static void transfer_word(struct builder *b, struct node *node, struct node *index) {
  struct node *word = arg(node, 1), *from = build2(b, OP_ADD, word, index);
  if (node->op != OP_FILL)
    word = node->op == OP_MOVE ? build_load(b, 1, from) : build1(b, OP_LOAD_PROGRAM, from);
  struct node *store = build_store(b, build2(b, OP_ADD, arg(node, 0), index), word);
  if (node->is_volatile)
    node_make_volatile(store);
  if (node->is_volatile && node->op == OP_MOVE)
    node_make_volatile(word);
}

/* Puts a loop of `turns` turns before `node`, and returns its index, in the body. */
static struct node *insert_loop(struct function *fn, struct node *node, unsigned turns) {
  struct block *before = node->block, *after = block_split_before(fn, node);
  struct builder b = {fn, cfg_add_block(fn), NULL, node->line};
  end_with_jump(fn, before, b.block);
  struct node *index = phi_new(fn, b.block, 1), *next = build_k(&b, OP_ADD, index, 1);
  end_with_branch(&b, build_k(&b, OP_NE, next, turns), b.block, after);
  set_arg(index, 0, constant_node(fn, 1, 0));
  phi_append_arg(fn, index, next);
  return index;
}

static bool is_core_register(const struct node *address) {
  return address->op == OP_CONST && address->value <= LAST_CORE_REGISTER;
}

/* BLDD names one side by a constant, with which it cannot reach the core's registers. */
static bool suits_block_move(struct node *to, struct node *from) {
  return (is_link_constant(to) || is_link_constant(from)) && !is_core_register(to) &&
         !is_core_register(from);
}

static bool can_repeat(const struct function *fn, enum op op, struct node *to, struct node *from,
                       unsigned words) {
  return words > 2 && is_worth_repeating(fn, words) &&
         (op != OP_MOVE || suits_block_move(to, from));
}

bool beats_library(const struct function *fn, enum op op, struct node *to, struct node *from,
                   unsigned words) {
  return can_repeat(fn, op, to, from, words) || words <= straight_words(fn);
}

static void lower_transfer(struct function *fn, struct node *node) {
  unsigned words = arg(node, 2)->value + 1;
  if (can_repeat(fn, node->op, arg(node, 0), arg(node, 1), words))
    return;
  if (words <= straight_words(fn)) {
    struct builder b = builder_at(fn, node);
    for (unsigned i = 0; i < words; i++)
      transfer_word(&b, node, constant_node(fn, 1, i));
  } else {
    struct node *index = insert_loop(fn, node, words);
    struct builder b = builder_at(fn, index);
    b.line = node->line;
    transfer_word(&b, node, index);
  }
  node_remove(node);
}

/* A spin of n turns takes 4n cycles: its last turn is two short, and loading the count takes two.
 */
static void lower_wait(struct function *fn, struct node *node) {
  uint32_t cycles = node->value;
  struct builder b = builder_at(fn, node);
  while (cycles > MAX_NOP_CYCLES) {
    /* Longer turns, padded with NOPs, keep the longest wait to a few hundred words. */
    unsigned turn_cycles = CLAMP(cycles / ISA_SPACE_WORDS, SPIN_CYCLES, 256);
    unsigned turns = MIN(cycles / turn_cycles, ISA_SPACE_WORDS);
    NODE_ADD(&b, OP_SPIN, 0, constant_node(fn, 1, turns - 1))->value = turn_cycles;
    cycles -= turns * turn_cycles;
  }
  while (cycles--)
    node_add(&b, OP_INSTRUCTION, 0, 0, NULL)->value = ISA_NOP;
  node_remove(node);
}

/* LST does not load INTM. */
static void lower_mask(struct function *fn, struct node *node) {
  struct builder test = {fn, node->block, NULL, node->line};
  struct block *after = block_split_before(fn, node);
  struct builder unmask = {fn, cfg_add_block(fn), NULL, node->line};
  node_add(&test, OP_INSTRUCTION, 0, 0, NULL)->value = ISA_SETC_INTM;
  end_with_branch(&test, build_k(&test, OP_EQ, arg(node, 0), 0), unmask.block, after);
  node_add(&unmask, OP_INSTRUCTION, 0, 0, NULL)->value = ISA_CLRC_INTM;
  end_with_jump(fn, unmask.block, after);
  node_remove(node);
}

void lower_block_operations(struct function *fn) {
  g_autoptr(GPtrArray) nodes = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      g_ptr_array_add(nodes, node);
  }
  unsigned count = fn->node_count;
  FOR_EACH (struct node, node, nodes) {
    if (node->op == OP_FILL || node->op == OP_MOVE || node->op == OP_MOVE_PROGRAM)
      lower_transfer(fn, node);
    else if (node->op == OP_WAIT)
      lower_wait(fn, node);
    else if (node->op == OP_MASK_INTERRUPTS)
      lower_mask(fn, node);
  }
  if (fn->node_count != count)
    simplify(fn);
}
