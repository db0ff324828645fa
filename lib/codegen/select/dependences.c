/* Which roots of a block must come before which, and how long each cell holds its value.
 *
 * Stores stay in order with those that may write the same word, and with all that is volatile. A
 * load does not hold up a later store: the search saves the old value if it still needs it. */
#include "dag.h"

#include <stdlib.h>

static bool is_ordered(const struct root *root) {
  const struct node *node = root->node;
  return node->is_volatile || has_trait(node, IS_ORDERED) || node->op == OP_SET_STRIDE;
}

static unsigned accessed_words(struct node *access) {
  return access->op == OP_LOAD ? access->words : arg(access, 1)->words;
}

/* Whether one of them may write what the other reads or writes. */
static bool conflict(struct node *a, struct node *b) {
  for (unsigned i = 0; i < 2; i++) {
    struct node *writer = i ? b : a, *other = i ? a : b;
    bool is_plain = other->op == OP_LOAD || other->op == OP_STORE;
    if (is_plain
            ? may_clobber(writer, arg(other, 0), accessed_words(other))
            : has_trait(writer, WRITES_MEMORY) && has_trait(other, READS_MEMORY | WRITES_MEMORY))
      return true;
  }
  return false;
}

static bool is_barrier(const struct node *node) {
  return (op_infos[node->op].traits & IS_BARRIER) == IS_BARRIER;
}

static bool pushes(const struct node *node) {
  return node->op == OP_PASS_STRUCT || (node->op == OP_PASS && node->argument_count == 1);
}

static bool must_follow(const struct root *later, const struct root *earlier) {
  if (earlier->node->op == OP_PASS || later->node->op == OP_PASS)
    return is_barrier(earlier->node) || is_barrier(later->node) ||
           (pushes(earlier->node) && pushes(later->node));
  bool first = is_ordered(earlier), second = is_ordered(later);
  return (first && (second || has_trait(later->node, WRITES_MEMORY))) ||
         (second && has_trait(earlier->node, WRITES_MEMORY)) ||
         conflict(earlier->node, later->node);
}

static void add_victim(struct dag *dag, struct root *root, struct item *item) {
  root->victims = root->victims ? root->victims : arena_ptr_array(dag->arena);
  g_ptr_array_add(root->victims, item);
}

/* The position from which the cell holds its item. */
static unsigned start_of(const struct dag *dag, const struct item *item, const struct cell *cell,
                         const unsigned *load_positions) {
  if (cell == item->own_cell)
    return load_positions[item->index];
  unsigned index = 0;
  while (dag->roots[index]->bit != cell->after)
    index++;
  return dag->roots[index]->position;
}

static void find_lifetime(struct dag *dag, struct item *item, struct cell *cell, unsigned start) {
  for (unsigned i = 0; i < dag->root_count; i++) {
    struct root *root = dag->roots[i];
    root_set before = cell->until[0] | cell->until[1];
    if (cell->address && root->kind == ROOT_NODE &&
        may_clobber(root->node, arg(cell->access, 0), words_of(item))) {
      cell->after |= root->position < start && cell == item->own_cell ? root->bit : 0;
      cell->until[0] = cell->until[1] |= root->position > start ? root->bit : 0;
    } else if (!cell->address && cell == item->own_cell && root->kind == ROOT_SET_VARIABLE &&
               root->web == item->web && root->operands[0] != item) {
      for (unsigned word = 0; word < words_of(root->operands[0]); word++)
        cell->until[root->half + word] |= root->bit;
    }
    if ((cell->until[0] | cell->until[1]) != before)
      add_victim(dag, root, item);
  }
}

/* A load lies just before the first root that follows it. */
static unsigned *find_load_positions(const struct dag *dag) {
  unsigned *positions = ARENA_ARRAY(dag->arena, unsigned, dag->items->len), root = 0, next = 0;
  FOR_LIST (struct node, node, dag->block->first_node) {
    if (node->op == OP_LOAD) {
      while (((struct item *)dag->items->pdata[next])->node != node)
        next++;
      positions[next] = dag->roots[root]->position - 1;
    }
    root += dag->roots[root]->node == node && node->next;
  }
  return positions;
}

static void find_lifetimes(struct dag *dag) {
  const unsigned *positions = find_load_positions(dag);
  FOR_EACH (struct item, item, dag->items) {
    for (struct cell *cell = item->cells; cell; cell = cell->next)
      find_lifetime(dag, item, cell, start_of(dag, item, cell, positions));
    item->after = item->producer ? item->producer->bit : 0;
    for (unsigned i = 0; i < 2 && item->kids[i]; i++)
      item->after |= item->kids[i]->after;
    const struct cell *cell = item->own_cell;
    if (!cell)
      continue;
    item->after |= cell->after;
    /* What overwrites a word must find it ready to be saved. */
    for (unsigned i = 0; i < dag->root_count; i++)
      dag->roots[i]->after |= (cell->until[0] | cell->until[1]) >> i & 1 ? item->after : 0;
    if (item->producer)
      item->own_cell->until[0] = item->own_cell->until[1] = item->producer->bit;
  }
}

static unsigned places_wanted_by(enum op op, uint32_t value) {
  switch (op) {
  case OP_SEXT:
  case OP_LT:
  case OP_GE:
  case OP_ABS:
  case OP_SAR:
    return 1u << PLACE_sext;
  case OP_ZEXT:
  case OP_ULT:
  case OP_UGE:
  case OP_SHR:
    return 1u << PLACE_zext;
  case OP_EQ:
  case OP_NE:
    return 1u << PLACE_sext | 1u << PLACE_zext;
  case OP_RETURN:
    return value == FORM_SEXT ? 1u << PLACE_sext : value == FORM_ZEXT ? 1u << PLACE_zext : 0;
  default:
    return 0;
  }
}

static void add_user(struct item *item, root_set users, unsigned position, unsigned places) {
  item->users |= users;
  item->use_count++;
  item->last_use = MAX(item->last_use, position);
  item->wanted_places |= places;
}

static void find_users(struct dag *dag) {
  for (unsigned i = 0; i < dag->root_count; i++) {
    const struct root *root = dag->roots[i];
    unsigned places = root->node ? places_wanted_by(root->node->op, root->node->value) : 0;
    bool is_own_address = root->result && root->result->kids[0];
    for (unsigned j = 0; j < root->operand_count; j++) {
      add_user(root->operands[j], root->bit, root->position, places);
      root->operands[j]->use_count -= is_own_address; /* which its result counts */
    }
  }
  FOR_EACH_REVERSE (struct item, item, dag->items) {
    for (unsigned i = 0; i < 2 && item->kids[i]; i++)
      add_user(item->kids[i], item->producer ? 0 : item->users, item->producer ? 0 : item->last_use,
               places_wanted_by(item->op, 0));
  }
}

/* Whether no two users would need the value, nor any that is computed from it. */
static void find_folds(struct dag *dag) {
  bool *is_shared = ARENA_ARRAY(dag->arena, bool, dag->items->len);
  FOR_EACH_REVERSE (struct item, item, dag->items) {
    is_shared[item->index] |= item->use_count != 1;
    if (item->producer && item->op == OP_LOAD && !is_shared[item->index])
      dag->has_folds = item->producer->may_fold = true;
    for (unsigned i = 0; i < 2 && item->kids[i] && !item->producer; i++)
      is_shared[item->kids[i]->index] |= is_shared[item->index];
  }
}

static void order_root(struct dag *dag, struct root *root) {
  for (unsigned i = 0; i < root->operand_count; i++)
    root->after |= root->operands[i]->after;
  root->clobbered_registers = root->node ? registers_clobbered_by(dag->s->fn, root->node) : 0;
  for (unsigned i = 0; i < root->index; i++) {
    const struct root *other = dag->roots[i];
    bool frees_register =
        root->kind == ROOT_SET_REGISTER && other->clobbered_registers >> root->reg & 1;
    if (frees_register || (root->node && must_follow(root, other))) {
      root->after |= other->bit;
      root->position = MAX(root->position, other->position + 1);
    }
  }
}

/* As a first guess, a web gets its new value when the old one has had its last use. */
static void delay_past_old_value(struct dag *dag, struct root *root) {
  struct item *old = root->kind == ROOT_SET_REGISTER ? dag->entry_registers[root->reg]
                     : root->victims                 ? root->victims->pdata[0]
                                                     : NULL;
  for (unsigned i = 0; old && i < dag->root_count; i++) {
    const struct root *user = dag->roots[i];
    bool uses_new_value = root->operands[0]->users & user->bit;
    if (old->users & user->bit && user != dag->terminator && !uses_new_value &&
        user->position < UINT_MAX / 2 + MAX_ROOTS)
      root->position = MAX(root->position, user->position + 1);
  }
}

static int compare_positions(const void *a_key, const void *b_key) {
  const struct root *a = *(struct root *const *)a_key, *b = *(struct root *const *)b_key;
  return a->position != b->position ? order_of(a->position, b->position)
                                    : order_of(a->index, b->index);
}

void find_dependences(struct dag *dag) {
  find_lifetimes(dag);
  for (unsigned i = 0; i < dag->root_count; i++)
    order_root(dag, dag->order[i] = dag->roots[i]);
  find_users(dag);
  find_folds(dag);
  for (unsigned i = 0; i < dag->root_count; i++) {
    if (dag->roots[i]->kind != ROOT_NODE)
      delay_past_old_value(dag, dag->roots[i]);
    dag->terminator->after |= dag->roots[i]->bit & ~dag->terminator->bit;
  }
  qsort(dag->order, dag->root_count, sizeof *dag->order, compare_positions);
}
