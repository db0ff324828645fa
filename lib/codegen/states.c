/* Verifies the states of states.h. It trusts no analysis that a pass may have left stale. */
#include "states.h"

struct audit {
  const struct function *fn;
  unsigned states;
  const char *pass;
  const struct block *block;
};

static void require(const struct audit *a, unsigned state, bool holds, const char *fault) {
  if (a->states & state && !holds)
    internal_error("after the pass %s, block %u of %s has %s", a->pass, a->block->id,
                   a->fn->symbol->name, fault);
}

/* The blocks that control reaches without entering `barrier`, which it thus does not dominate. */
static GHashTable *reached_around(const struct function *fn, const struct block *barrier) {
  GHashTable *reached = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  g_ptr_array_add(work, fn->blocks->pdata[0]);
  while (work->len) {
    struct block *block = g_ptr_array_steal_index(work, work->len - 1);
    if (block != barrier && g_hash_table_add(reached, block))
      g_ptr_array_extend(work, block->successors, NULL, NULL);
  }
  return reached;
}

/* What the verifier has learnt of dominance. */
struct dominance {
  GHashTable *around; /* reached_around(), by barrier */
  GHashTable *seen;   /* the nodes so far */
};

static bool is_defined_at_end(const struct audit *a, struct dominance *d, struct node *value,
                              const struct block *block) {
  if (!value->block || value->block == block || value->block == a->fn->blocks->pdata[0])
    return true;
  if (!g_hash_table_contains(d->around, value->block))
    g_hash_table_insert(d->around, value->block, reached_around(a->fn, value->block));
  return !g_hash_table_contains(g_hash_table_lookup(d->around, value->block), block);
}

static void verify_operands(const struct audit *a, struct dominance *d, struct node *node) {
  bool is_phi = node->op == OP_PHI;
  require(a, IN_SSA, !is_phi || node->argument_count == a->block->predecessors->len,
          "a phi that does not match its predecessors");
  for (unsigned i = 0; i < node->argument_count; i++) {
    struct node *value = arg(node, i);
    require(a, IN_SSA,
            !is_phi && value->block == a->block
                ? g_hash_table_contains(d->seen, value)
                : is_defined_at_end(a, d, value, is_phi ? predecessor(a->block, i) : a->block),
            "a use that its definition does not dominate");
    require(a, IN_SSA, !is_phi || value->words == node->words, "a phi of mixed widths");
  }
}

static bool is_machine_arithmetic(struct node *node) {
  if (node->op == OP_AND || node->op == OP_OR || node->op == OP_XOR)
    return node->words == 1 || arg(node, 0)->op == OP_ZEXT || arg(node, 1)->op == OP_ZEXT ||
           arg(node, 0)->op == OP_CONST || arg(node, 1)->op == OP_CONST;
  return !is_division(node) && node->op != OP_MUL && node->op != OP_MIN && node->op != OP_MAX;
}

static void verify_nodes(const struct audit *a, struct dominance *d) {
  require(a, IN_SSA, a->block->last_node != NULL, "no terminator");
  FOR_LIST (struct node, node, a->block->first_node) {
    require(a, IN_SSA, node->block == a->block, "a node of another block");
    require(a, IN_SSA, has_trait(node, TERMINATES) == !node->next, "a misplaced terminator");
    require(a, IN_SSA, node->op != OP_PHI || !node->prev || node->prev->op == OP_PHI,
            "a phi after other nodes");
    if (node->uses || node_is_pinned(node)) {
      verify_operands(a, d, node);
      require(a, HAS_MACHINE_ARITHMETIC, is_machine_arithmetic(node), "arithmetic to lower");
      require(a, HAS_NO_SELECTS, node->op != OP_SELECT, "a select");
      require(a, HAS_NO_SWITCHES, node->op != OP_SWITCH, "a switch");
      for (unsigned i = 0; node->op == OP_CALL && i < node->argument_count; i++)
        require(a, HAS_PASSED_ARGUMENTS, arg(node, i)->op != OP_STRUCT, "a struct to pass");
    }
    g_hash_table_add(d->seen, node);
  }
}

static bool names_variable(const struct operand *operand) {
  return operand->kind == OPERAND_VARIABLE || operand->kind == OPERAND_FRAME_ADDRESS;
}

static void verify_instructions(const struct audit *a) {
  FOR_LIST (struct insn, insn, a->block->first) {
    require(a, IS_SELECTED, insn->block == a->block && (insn->next || insn == a->block->last),
            "a broken list of instructions");
    require(a, HAS_FRAME, insn->op != PSEUDO_LEAVE, "no epilogue");
    require(a, HAS_FRAME, !names_variable(&insn->operand) && !names_variable(&insn->destination),
            "a variable without an address");
    require(a, HAS_STEPS,
            insn->op < ISA_OP_COUNT || insn->op == PSEUDO_SPIN || insn->op == PSEUDO_ASM,
            "a pseudo-instruction");
    require(a, IS_LAID_OUT,
            (insn->op != ISA_BCND && insn->op != ISA_BANZ) || insn->target || insn->constant.symbol,
            "a branch without a target");
  }
}

void verify_states(const struct function *fn, unsigned states, const char *pass) {
  g_autoptr(GHashTable) around =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH (struct block, block, fn->blocks) {
    const struct audit a = {fn, states, pass, block};
    FOR_EACH (struct block, next, block->successors)
      require(&a, IN_SSA | IS_SELECTED, g_ptr_array_find(next->predecessors, block, NULL),
              "an edge that its target does not know");
    if (states & IN_SSA)
      verify_nodes(&a, &(struct dominance){around, seen});
    if (states & IS_SELECTED)
      verify_instructions(&a);
  }
}
