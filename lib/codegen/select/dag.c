/* Builds the DAG of a block. Phis and the values that leave the block become roots that set a web's
 * variable or register:
 *
 *     i = PHI 0, j                      STORE (ADD p', i'), 0       p', i': as they come in
 *     STORE (ADD p, i), 0       ==>     set i = ADD i', 1
 *     j = ADD i, 1                      BRANCH (NE (ADD i', 1), 8)
 *     BRANCH (NE j, 8)
 */
#include "dag.h"

enum { POSITION_STEP = 4 }; /* so that a root fits between two nodes */

struct dag_builder {
  struct dag *dag;
  struct selector *s;
  GArray *exits; /* of struct exit_value: the webs that get a new value */
  unsigned position;
};

struct exit_value {
  struct web *web;
  struct item *item; /* NULL if it is undefined */
  unsigned position;
};

static struct item *new_item(struct dag *dag, struct node *node, enum op op) {
  struct item *item = ARENA_NEW(dag->arena, struct item);
  item->index = dag->items->len;
  item->node = node;
  item->op = op;
  g_ptr_array_add(dag->items, item);
  return item;
}

static struct cell *add_cell(struct dag *dag, struct item *item, struct cell model) {
  struct cell **end = &item->cells;
  while (*end)
    end = &(*end)->next;
  return *end = arena_copy(dag->arena, &model, sizeof model);
}

static struct item *item_of(struct dag_builder *b, struct node *node);

static struct item *with_kids(struct dag *dag, struct node *node, struct item *first,
                              struct item *second) {
  struct item *item = new_item(dag, node, node->op);
  item->kids[0] = first;
  item->kids[1] = second;
  return item;
}

static struct item *home_address(struct dag_builder *b, struct node *access) {
  struct node *address = arg(access, 0), *base = base_of_home(access);
  struct item *item = item_of(b, base);
  return base == address ? item : with_kids(b->dag, address, item, item_of(b, arg(address, 1)));
}

/* `node` is the web's value there, if that is known. */
static struct item *entry_item(struct dag_builder *b, struct web *web, struct node *node) {
  struct dag *dag = b->dag;
  if (b->s->web_items[web->id])
    return b->s->web_items[web->id];
  struct item *address = web->home ? home_address(b, web->home) : NULL;
  struct item *item = new_item(dag, node ? node : undefined_node(b->s->fn, web->words), OP_PHI);
  item->web = web;
  if (is_in_memory_at(dag->entry, web)) {
    struct cell cell = {.address = address, .access = web->home};
    if (web->variable)
      cell.operand = variable_operand(web->variable);
    item->own_cell = add_cell(dag, item, cell);
    item->kids[0] = address;
  }
  return b->s->web_items[web->id] = item;
}

static struct item *item_of(struct dag_builder *b, struct node *node) {
  struct selector *s = b->s;
  if (node->op == OP_UNDEFINED)
    node = constant_node(s->fn, node->words, 0);
  if (s->node_items[node->id])
    return s->node_items[node->id];
  if (node->block)
    return entry_item(b, s->web_of[node->id], node);
  return s->node_items[node->id] = new_item(b->dag, node, node->op);
}

static struct root *new_root(struct dag *dag, enum root_kind kind, unsigned position,
                             unsigned operand_count) {
  if (dag->root_count == MAX_ROOTS)
    internal_error("in %s, a block has too many effects", dag->s->fn->symbol->name);
  struct root *root = dag->roots[dag->root_count] = ARENA_NEW(dag->arena, struct root);
  *root = (struct root){.index = dag->root_count,
                        .bit = (root_set)1 << dag->root_count,
                        .kind = kind,
                        .position = position,
                        .operand_count = operand_count,
                        .operands = ARENA_ARRAY(dag->arena, struct item *, operand_count)};
  dag->root_count++;
  return root;
}

static void add_effect(struct dag_builder *b, struct node *node, struct item *result) {
  struct root *root = new_root(b->dag, ROOT_NODE, b->position, node->argument_count);
  root->node = node;
  root->line = node->line;
  for (unsigned i = 0; i < node->argument_count; i++)
    root->operands[i] = item_of(b, arg(node, i));
  if ((root->result = result))
    result->producer = root;
  if (node->op == OP_STORE && !node->is_volatile)
    add_cell(b->dag, root->operands[1],
             (struct cell){.address = root->operands[0], .after = root->bit, .access = node});
}

static struct item *add_value(struct dag_builder *b, struct node *node) {
  if (node->op == OP_COPY)
    return item_of(b, arg(node, 0));
  struct item *kids[2] = {NULL, NULL};
  for (unsigned i = 0; !is_effect(node) && i < node->argument_count; i++)
    kids[i] = item_of(b, arg(node, i));
  struct item *item = with_kids(b->dag, node, kids[0], kids[1]);
  if (node->op == OP_LOAD)
    item->own_cell = add_cell(b->dag, item, (struct cell){.address = kids[0], .access = node});
  return item;
}

static void add_node(struct dag_builder *b, struct node *node) {
  struct item *item = node->words ? add_value(b, node) : NULL;
  b->s->node_items[node->id] = item;
  if (is_effect(node) || (node->op == OP_LOAD && node->is_volatile) || node->is_volatile)
    add_effect(b, node, item);
  struct web *web = b->s->web_of[node->id];
  if (web && item->web != web)
    g_array_append_vals(b->exits, &(struct exit_value){web, item, b->position}, 1);
}

static void add_phi_values(struct dag_builder *b, struct block *next) {
  unsigned index = predecessor_index(next, b->dag->block);
  for (struct node *phi = next->first_node; phi->op == OP_PHI; phi = phi->next) {
    struct node *value = arg(phi, index);
    struct exit_value exit = {b->s->web_of[phi->id], NULL, b->position};
    if (value->op != OP_UNDEFINED)
      exit.item = item_of(b, value);
    if (!exit.item || exit.item->web != exit.web)
      g_array_append_val(b->exits, exit);
  }
}

static const struct exit_value *new_value_of(const struct dag_builder *b, const struct web *web) {
  for (unsigned i = 0; i < b->exits->len; i++) {
    if (g_array_index(b->exits, struct exit_value, i).web == web)
      return &g_array_index(b->exits, struct exit_value, i);
  }
  return NULL;
}

static struct item *exit_item(struct dag_builder *b, struct web *web) {
  const struct exit_value *exit = new_value_of(b, web);
  return exit ? exit->item : entry_item(b, web, NULL);
}

static struct root *set_variable(struct dag_builder *b, struct exit_value value, unsigned half) {
  struct root *root = new_root(b->dag, ROOT_SET_VARIABLE, value.position + 1, 1);
  root->web = value.web;
  root->half = half;
  root->line = value.item->op == OP_PHI ? root->line : value.item->node->line;
  root->operands[0] = value.item;
  struct operand operand = operand_plus(variable_operand(value.web->variable), (int)half);
  add_cell(b->dag, value.item, (struct cell){.operand = operand, .after = root->bit});
  return root;
}

static void set_new_variable(struct dag_builder *b, struct exit_value value) {
  if (!value.item || !value.web->variable || !is_in_memory_at(b->dag->exit, value.web))
    return;
  if (value.item->op != OP_PAIR) {
    set_variable(b, value, 0);
    return;
  }
  for (unsigned half = 0; half < 2; half++)
    set_variable(b, (struct exit_value){value.web, value.item->kids[half], value.position}, half);
}

/* For a web that comes in without its variable, and leaves unchanged. */
static struct root *copy_back(struct dag_builder *b, struct web *web) {
  const struct border *exit = b->dag->exit;
  if (!exit || new_value_of(b, web) || !is_live_at_border(web, exit) || !is_in_memory_at(exit, web))
    return NULL;
  for (unsigned i = 0; i < b->dag->root_count; i++) {
    if (b->dag->roots[i]->kind == ROOT_SET_VARIABLE && b->dag->roots[i]->web == web)
      return NULL;
  }
  return set_variable(b, (struct exit_value){web, entry_item(b, web, NULL), 0}, 0);
}

static void add_registers(struct dag_builder *b) {
  struct dag *dag = b->dag;
  for (int reg = 0; reg < REGISTER_COUNT; reg++) {
    struct web *in = dag->entry->registers[reg],
               *out = dag->exit ? dag->exit->registers[reg] : NULL;
    dag->entry_registers[reg] = in ? entry_item(b, in, NULL) : NULL;
    dag->exit_registers[reg] = out ? exit_item(b, out) : NULL;
    if (in && dag->entry->only_copies >> reg & 1)
      copy_back(b, in);
    if (!dag->exit_registers[reg] || reg == T_REGISTER)
      continue;
    const struct exit_value *value = new_value_of(b, out);
    struct root *root =
        new_root(dag, ROOT_SET_REGISTER, (value ? value->position : b->position) + 2, 1);
    root->reg = reg;
    root->operands[0] = dag->exit_registers[reg];
  }
}

static void add_labels(struct dag_builder *b) {
  struct dag *dag = b->dag;
  dag->entry_labels = ARENA_ARRAY(dag->arena, struct item *, dag->entry->labels->len);
  for (unsigned i = 1; i < dag->entry->labels->len; i++) {
    struct label label = g_array_index(dag->entry->labels, struct label, i);
    dag->entry_labels[i] = entry_item(b, label.web, NULL);
    struct root *root = label.is_only_copy ? copy_back(b, label.web) : NULL;
    if (root)
      root->is_copy_back = true;
  }
  dag->exit_labels = ARENA_ARRAY(dag->arena, struct item *, dag->exit ? dag->exit->labels->len : 1);
  for (unsigned i = 1; dag->exit && i < dag->exit->labels->len; i++)
    dag->exit_labels[i] = exit_item(b, g_array_index(dag->exit->labels, struct label, i).web);
}

static void clear_scratch(struct dag *dag) {
  FOR_LIST (struct node, node, dag->block->first_node)
    dag->s->node_items[node->id] = NULL;
  FOR_EACH (struct item, item, dag->items) {
    dag->s->node_items[item->node->id] = NULL;
    if (item->web)
      dag->s->web_items[item->web->id] = NULL;
  }
}

struct dag *dag_new(struct selector *s, struct block *block) {
  struct arena *arena = arena_new();
  struct dag *dag = ARENA_NEW(arena, struct dag);
  dag->s = s;
  dag->arena = arena;
  dag->block = block;
  dag->entry = s->entry[block->index];
  dag->exit = s->exit[block->index];
  dag->items = arena_ptr_array(arena);
  dag->word_cost = (float)code_cost(s->fn, block, 1, 0);
  dag->cycle_cost = (float)code_cost(s->fn, block, 0, 1);
  struct dag_builder b = {dag, s, arena_array(arena, sizeof(struct exit_value)), 0};
  for (struct node *node = block->first_node; node->next; node = node->next) {
    b.position += POSITION_STEP;
    if (node->op != OP_PHI && node->op != OP_PARAMETER && node->op != OP_KEEP)
      add_node(&b, node);
  }
  if (block->successors->len == 1)
    add_phi_values(&b, successor(block, 0));
  b.position = UINT_MAX / 2;
  add_effect(&b, block->last_node, NULL);
  dag->terminator = dag->roots[dag->root_count - 1];
  dag->terminator->position = UINT_MAX;
  for (unsigned i = 0; i < b.exits->len; i++)
    set_new_variable(&b, g_array_index(b.exits, struct exit_value, i));
  add_registers(&b);
  add_labels(&b);
  clear_scratch(dag);
  find_dependences(dag);
  FOR_EACH (struct item, item, dag->items)
    find_matches(dag, item);
  return dag;
}

void dag_free(struct dag *dag) {
  arena_free(dag->arena);
}
