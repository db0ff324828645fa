/* Narrowing by demanded bits. A backward analysis finds which bits of each value matter; then masks
 * that clear none of them go, and long operations of which one word matters work on one word.
 * Needs a simplify() after it, because the bits that do not matter change. */
#include "passes.h"

static uint32_t bits_up_to_highest(uint32_t bits) {
  return bits ? mask_of_bits(LONG_BITS - __builtin_clz(bits)) : 0;
}

static uint32_t demand_of_shift(struct node *node, uint32_t demand) {
  struct node *count = arg(node, 1);
  if (count->op != OP_CONST || count->value >= bits_of(node))
    return node->op == OP_SHL ? bits_up_to_highest(demand) : UINT32_MAX;
  if (node->op == OP_SHL)
    return demand >> count->value;
  bool copies_sign = node->op == OP_SAR && demand >> (bits_of(node) - 1 - count->value);
  return demand << count->value | (uint32_t)copies_sign << (bits_of(node) - 1);
}

/* The bits of an argument that the `demand` bits of `node` depend on. */
static uint32_t demand_of_argument(struct node *node, unsigned index, uint32_t demand) {
  switch (node->op) {
  case OP_AND:
    return arg(node, 1)->op == OP_CONST ? demand & arg(node, 1)->value : demand;
  case OP_OR:
  case OP_XOR:
  case OP_PHI:
  case OP_LO:
  case OP_ZEXT:
    return demand;
  case OP_ADD:
  case OP_SUB:
  case OP_NEG:
  case OP_MUL:
    return bits_up_to_highest(demand);
  case OP_SHL:
  case OP_SHR:
  case OP_SAR:
    return index ? UINT32_MAX : demand_of_shift(node, demand);
  case OP_SELECT:
    return index ? demand : UINT32_MAX;
  case OP_SEXT:
    return demand > WORD_MASK ? demand | 1u << (WORD_BITS - 1) : demand;
  case OP_HI:
    return demand << WORD_BITS;
  case OP_PAIR:
    return index ? demand >> WORD_BITS : demand;
  default:
    return UINT32_MAX;
  }
}

static uint32_t *find_demands(struct function *fn) {
  uint32_t *demands = g_new0(uint32_t, fn->node_count);
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH_REVERSE (struct block, block, fn->blocks) {
      FOR_LIST_REVERSE (struct node, node, block->last_node) {
        for (unsigned i = 0; i < node->argument_count; i++) {
          struct node *argument = arg(node, i);
          uint32_t demand = demand_of_argument(node, i, demands[node->id]) & mask_of(argument);
          changed |= node->op == OP_PHI && (demand & ~demands[argument->id]);
          demands[argument->id] |= demand;
        }
      }
    }
  }
  return demands;
}

/* Nothing here may fold: the facts no longer hold. */
static struct node *low_word(struct builder *b, struct node *node) {
  return node->words == 1 ? node : NODE_ADD(b, OP_LO, 1, node);
}

static struct node *narrow_phi(struct function *fn, struct node *phi) {
  struct node *narrow = phi_new(fn, phi->block, 1);
  FOR_EACH (struct block, from, phi->block->predecessors) {
    struct builder end = builder_at_end(fn, from);
    if (arg(phi, from_index)->op != OP_UNDEFINED)
      set_arg(narrow, from_index, low_word(&end, arg(phi, from_index)));
  }
  return narrow;
}

static struct node *narrow_operation(struct builder *b, struct node *node) {
  switch (node->op) {
  case OP_PHI:
    return narrow_phi(b->fn, node);
  case OP_SHL:
    if (!fits_unsigned(arg(node, 1), 4) || arg(node, 1)->op != OP_CONST)
      return NULL;
    /* fall through */
  case OP_ADD:
  case OP_SUB:
  case OP_NEG:
  case OP_MUL:
  case OP_AND:
  case OP_OR:
  case OP_XOR:
  case OP_SELECT: {
    struct node *arguments[3];
    for (unsigned i = 0; i < node->argument_count; i++)
      arguments[i] = low_word(b, arg(node, i));
    return node_add(b, node->op, 1, node->argument_count, arguments);
  }
  default:
    return NULL;
  }
}

static struct node *narrowed(struct function *fn, struct node *node, uint32_t demand) {
  struct builder b = builder_at(fn, node);
  if (node->op == OP_AND && arg(node, 1)->op == OP_CONST && !(demand & ~arg(node, 1)->value))
    return arg(node, 0);
  if (node->words != 2 || demand > WORD_MASK)
    return NULL;
  struct node *word = narrow_operation(&b, node);
  return word ? NODE_ADD(&b, OP_ZEXT, 2, word) : NULL;
}

void narrow(struct function *fn) {
  unsigned analyzed = fn->node_count;
  g_autofree uint32_t *demands = find_demands(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->id >= analyzed || !node->words || demands[node->id] == mask_of(node))
        continue;
      node->promised_wrap = 0;
      struct node *replacement = narrowed(fn, node, demands[node->id]);
      if (replacement)
        node_replace(node, replacement);
    }
  }
  simplify(fn);
}
