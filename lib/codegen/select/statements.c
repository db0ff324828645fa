/* Selects instructions for the roots of a function, block by block. */
#include "select.h"

/* In instructions: what it is worth to leave a word extended, as its next user wants it. */
static const double WANTED_FORM_WORTH = 1.2;

struct operand select_into(struct selector *s, struct node *node, enum place place) {
  return reduce(s, cover(s, node, false), place, (struct operand){0});
}

void select_store(struct selector *s, struct node *node, struct operand destination) {
  reduce(s, cover(s, node, false), node->words == 2 ? PLACE_long : PLACE_word, destination);
}

static enum place place_of_form(enum form form) {
  return form == FORM_SEXT ? PLACE_sext : form == FORM_ZEXT ? PLACE_zext : PLACE_low;
}

void select_accumulator(struct selector *s, struct node *node, enum form form) {
  select_into(s, node, node->words == 2 ? PLACE_acc : place_of_form(form));
}

static void store_accumulator(struct selector *s, struct node *node, enum form form) {
  emit_on(&s->at, node->words == 2 ? PSEUDO_STORE_LONG : ISA_SACL, leaf_operand(s, node))->form =
      node->words == 2 ? FORM_LONG : form;
}

void store_result(struct selector *s, struct node *node, enum form form) {
  if (node->uses)
    store_accumulator(s, node, form);
}

static void select_value(struct selector *s, struct node *node) {
  struct tree *tree = cover(s, node, true);
  enum place plain = node->words == 2 ? PLACE_long : PLACE_word;
  unsigned wanted = node->words == 1 ? s->wanted_forms[node->id] : 0;
  enum form form = wanted == FORM_SEXT ||
                           (wanted & FORM_SEXT && tree->costs[PLACE_sext] < tree->costs[PLACE_zext])
                       ? FORM_SEXT
                       : FORM_ZEXT;
  double unit = code_cost(s->fn, s->at.block, 1, 1);
  bool may_step = node->op == OP_ADD && arg(node, 0)->is_pointer;
  if (wanted && !may_step &&
      tree->costs[place_of_form(form)] + unit <
          tree->costs[plain] + WANTED_FORM_WORTH * unit - unit / 4) {
    reduce(s, tree, place_of_form(form), (struct operand){0});
    store_accumulator(s, node, form);
  } else {
    reduce(s, tree, plain, leaf_operand(s, node));
  }
}

static void select_branch(struct selector *s, struct node *node) {
  struct insn *before = s->at.block->last;
  select_into(s, arg(node, 0), PLACE_flag);
  emit(&s->at, ISA_BCND)->condition = s->condition;
  (before ? before->next : s->at.block->first)->starts_test = true;
}

static void select_table(struct selector *s, struct node *node) {
  struct function *fn = s->fn;
  struct symbol *table = module_add_symbol(fn->module, SYMBOL_LABEL,
                                           arena_printf(fn->arena, "%s$table", fn->symbol->name));
  struct node *index = arg(node, 0);
  struct constant start = {table, 0};
  if (index->op == OP_ADD && !s->is_root[index->id] && arg(index, 1)->op == OP_CONST) {
    start.value = signed_value(arg(index, 1));
    index = arg(index, 0);
  }
  struct operand target = variable_operand(variable_new(fn, 1));
  select_accumulator(s, index, FORM_LOW);
  emit_add_word_constant(&s->at, start);
  emit_on(&s->at, ISA_TBLR, target);
  emit_load_as(&s->at, target, FORM_LOW);
  struct insn *jump = emit(&s->at, ISA_BACC);
  jump->constant.symbol = table;
  jump->cases = node->cases;
}

static void select_return(struct selector *s, struct node *node) {
  if (node->argument_count)
    select_accumulator(s, arg(node, 0), node->value);
  emit(&s->at, PSEUDO_LEAVE);
  emit(&s->at, ISA_RET)->reads_accumulator = node->argument_count;
}

/* Statements in a row become one, so that no pass puts anything between them. */
static void select_assembly(struct selector *s, struct node *node) {
  struct insn *last = s->at.block->last;
  if (!last || last->op != PSEUDO_ASM) {
    emit_number(&s->at, PSEUDO_ASM, (int32_t)node->value)->text = node->text;
  } else if (*node->text) {
    last->text =
        arena_printf(s->fn->arena, "%s%s%s", last->text, *last->text ? "\n" : "", node->text);
    last->constant.value = node->value == ASM_OPAQUE ? ASM_OPAQUE : last->constant.value;
  }
}

/* An instruction that no pass may drop. */
static struct insn *select_special(struct selector *s, enum isa_op op, struct operand operand) {
  struct insn *insn = emit_on(&s->at, op, operand);
  insn->is_fixed = true;
  return insn;
}

static void select_machine_operation(struct selector *s, struct node *node) {
  struct operand top = stack_operand(ISA_UPDATE_NONE);
  struct operand operand = node->argument_count ? select_into(s, arg(node, 0), PLACE_mem)
                           : node->words == 1   ? leaf_operand(s, node)
                                                : (struct operand){0};
  switch (node->op) {
  case OP_IN:
  case OP_OUT:
    select_special(s, node->op == OP_IN ? ISA_IN : ISA_OUT, operand)->constant.value =
        (int32_t)node->value;
    break;
  case OP_GET_REGISTER:
  case OP_SET_REGISTER:
    select_special(s, node->op == OP_GET_REGISTER ? ISA_SAR : ISA_LAR, operand)->reg =
        (int8_t)node->value;
    s->fn->reserved_registers |= 1 << node->value;
    break;
  case OP_GET_STATUS: /* a direct SST would store to page 0 */
    select_special(s, ISA_SST0, top);
    emit_move(&s->at, operand, top, 1);
    break;
  case OP_INSTRUCTION:
    select_special(s, node->value, operand);
    break;
  default:
    select_assembly(s, node);
    store_result(s, node, FORM_LONG);
  }
}

static void select_stride_load(struct selector *s, struct node *stride) {
  struct operand word = select_into(s, stride, PLACE_mem);
  emit_register(&s->at, ISA_LAR, FRAME_POINTER, word);
}

static void select_root(struct selector *s, struct node *node) {
  switch (node->op) {
  case OP_PARAMETER:
  case OP_PHI:
  case OP_KEEP:
  case OP_UNREACHABLE:
    return;
  case OP_STORE:
    reduce(s, cover(s, node, true), PLACE_stmt, (struct operand){0});
    return;
  case OP_CALL:
    return select_call(s, node);
  case OP_FILL:
  case OP_MOVE:
  case OP_MOVE_PROGRAM:
  case OP_DELAY_LINE:
  case OP_REDUCE:
    return select_repeat(s, node);
  case OP_SPIN:
    return select_spin(s, node);
  case OP_SET_STRIDE:
    return select_stride_load(s, arg(node, 0));
  case OP_STRIDE:
    select_store(s, arg(node, 0), leaf_operand(s, node));
    emit_on(&s->at, PSEUDO_ADD_STRIDE, leaf_operand(s, node));
    return;
  case OP_SET_COUNTER:
    return select_store(s, arg(node, 0), variable_operand(node->variable));
  case OP_JUMP:
    return select_phi_moves(s, node->block);
  case OP_BRANCH:
    return select_branch(s, node);
  case OP_COUNT:
    emit_on(&s->at, ISA_BANZ, variable_operand(node->variable))->starts_test = true;
    return;
  case OP_TABLE:
    return select_table(s, node);
  case OP_RETURN:
    return select_return(s, node);
  default:
    return has_trait(node, HAS_EFFECT) ? select_machine_operation(s, node) : select_value(s, node);
  }
}

static bool are_in_order(const struct insn *first) {
  unsigned latest = 0;
  for (const struct insn *insn = first; insn; insn = insn->next) {
    unsigned orders[] = {insn->operand.volatile_order, insn->destination.volatile_order};
    for (unsigned i = 0; i < 2; i++) {
      if (orders[i] && orders[i] < latest)
        return false;
      latest = MAX(latest, orders[i]);
    }
  }
  return true;
}

static struct node *first_volatile_load(struct selector *s, struct node *user) {
  struct node *first = NULL;
  for (unsigned i = 0; i < user->argument_count; i++) {
    struct node *node = arg(user, i);
    if (!node->block || s->is_root[node->id])
      continue;
    struct node *found = first_volatile_load(s, node);
    found = !found && node->is_volatile ? node : found;
    if (found && (!first || s->volatile_orders[found->id] < s->volatile_orders[first->id]))
      first = found;
  }
  return first;
}

/* The cheapest cover may read volatile words out of order. Then the first is read beforehand. */
static void select_in_order(struct selector *s, struct node *node) {
  struct block *block = s->at.block;
  struct insn *before = block->last;
  select_root(s, node);
  while (!are_in_order(before ? before->next : block->first)) {
    while (block->last != before)
      insn_remove(block->last);
    struct node *load = first_volatile_load(s, node);
    s->is_root[load->id] = true;
    select_value(s, s->latest = load);
    before = block->last;
    select_root(s, node);
  }
}

/* What ACC is likely to hold after `node`. */
static struct node *left_at_hand(struct selector *s, struct node *node) {
  if (node->op == OP_STORE)
    return s->at.block->last->op == PSEUDO_MOVE ? s->latest : arg(node, 1);
  if (node->op == OP_BRANCH) {
    struct node *test = arg(node, 0);
    if (s->condition & ISA_COND_GROUP_TEST) /* BIT leaves ACC alone */
      return s->latest;
    return s->is_root[test->id] ? NULL : arg(test, is_number(arg(test, 0), 0));
  }
  bool steps = (node->op == OP_ADD && arg(node, 0)->is_pointer) || node->op == OP_STRIDE;
  bool is_passive = node->op == OP_PHI || node->op == OP_PARAMETER || node->op == OP_SET_COUNTER;
  return steps || is_passive || (node->op == OP_LOAD && node->words == 1 && s->latest) ? s->latest
                                                                                       : node;
}

static void select_block(struct selector *s, struct block *block, struct node **at_hand) {
  s->at = (struct cursor){.fn = s->fn, .block = block};
  s->latest = block->predecessors->len == 1 ? at_hand[predecessor(block, 0)->index] : NULL;
  FOR_LIST (struct node, node, block->first_node) {
    if (node->op == OP_PARAMETER && node->variable == s->fn->in_accumulator)
      store_accumulator(s, s->latest = node, FORM_LOW);
  }
  FOR_LIST (struct node, node, block->first_node) {
    if (!s->is_root[node->id])
      continue;
    s->at.line = node->line.line ? node->line : s->at.line;
    select_in_order(s, node);
    s->latest = left_at_hand(s, node);
    s->latest_address = node->op == OP_STORE && s->latest == arg(node, 1) ? arg(node, 0) : NULL;
    if (is_tail_call(s->fn, node))
      break;
  }
  at_hand[block->index] = s->latest;
}

/* The nodes go. A jump is now only an edge, until blocks are laid out. */
static void drop_nodes(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks)
    block->first_node = block->last_node = NULL;
  FOR_EACH (struct block, block, fn->blocks) {
    if (block->last && block->last->op == ISA_B && block->successors->len)
      edge_remove(block, successor(block, 0));
  }
  cfg_analyze(fn);
}

void select_instructions(struct function *fn) {
  edges_split_critical(fn);
  cfg_analyze(fn);
  nodes_sweep(fn);
  struct arena *arena = arena_new();
  unsigned count = fn->node_count;
  struct selector s = {.fn = fn,
                       .grammar = grammar_of(fn->module),
                       .arena = arena,
                       .is_root = ARENA_ARRAY(arena, bool, count),
                       .variables = ARENA_ARRAY(arena, struct variable *, count),
                       .wanted_forms = ARENA_ARRAY(arena, uint8_t, count),
                       .volatile_orders = ARENA_ARRAY(arena, unsigned, count)};
  find_roots(&s);
  struct node **at_hand = ARENA_ARRAY(arena, struct node *, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    select_block(&s, block, at_hand);
  drop_nodes(fn);
  arena_free(arena);
}
