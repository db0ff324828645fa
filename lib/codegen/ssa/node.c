/* Making, replacing and removing nodes.
 *
 * There are no lists of users. A replaced node points to its replacement, which arg() follows. A
 * node counts only users that are needed themselves, so that a rewrite may try nodes out and leave
 * them to nodes_sweep(). */
#include "node.h"

#include <string.h>

const struct op_info op_infos[OP_KINDS] = {
#define OP(name, words, traits) {#name, words, traits},
#include "node.def"
#undef OP
};

bool node_is_pinned(const struct node *node) {
  return has_trait(node, HAS_EFFECT) || node->is_volatile;
}

bool node_is_pure(const struct node *node) {
  return !has_trait(node, IS_BARRIER) && !node->is_volatile && node->op != OP_PHI &&
         node->op != OP_COPY && node->op != OP_STRUCT;
}

bool runs_unseen_code(const GPtrArray *blocks) {
  FOR_EACH (struct block, block, blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_CALL || (node->op == OP_ASM && node->value == ASM_OPAQUE))
        return true;
    }
  }
  return false;
}

bool is_in_delay_loop(const struct block *block) {
  FOR_LIST (const struct node, node, block->loop ? block->loop->header->first_node : NULL) {
    if (node->op == OP_KEEP)
      return true;
  }
  return false;
}

static bool holds_arguments(const struct node *node) {
  return node->block && (node->uses || node->op == OP_PHI || node_is_pinned(node));
}

static void count_uses(struct node *node, int change);

static void count_arguments(struct node *node, int change) {
  for (unsigned i = 0; i < node->argument_count; i++)
    count_uses(arg(node, i), change);
}

static void count_uses(struct node *node, int change) {
  bool held = holds_arguments(node);
  node->uses += change;
  if (held != holds_arguments(node))
    count_arguments(node, held ? -1 : 1);
}

struct node *resolve(struct node *node) {
  while (node->replacement)
    node = node->replacement;
  return node;
}

struct node *arg(struct node *node, unsigned index) {
  assert(index < node->argument_count);
  return node->arguments[index] = resolve(node->arguments[index]);
}

void set_arg(struct node *node, unsigned index, struct node *value) {
  struct node *old = arg(node, index);
  node->arguments[index] = value = resolve(value);
  if (holds_arguments(node)) {
    count_uses(value, 1);
    count_uses(old, -1);
  }
}

guint node_hash(gconstpointer key) {
  struct node *node = (struct node *)key;
  guint hash = (node->op * 31 + node->value) * 31 + (node->symbol ? node->symbol->id : 0) +
               (node->variable ? node->variable->id : 0);
  for (unsigned i = 0; i < node->argument_count; i++)
    hash = hash * 1021 + node->arguments[i]->id;
  return hash;
}

gboolean node_equal(gconstpointer a_key, gconstpointer b_key) {
  const struct node *a = a_key, *b = b_key;
  return a->op == b->op && a->words == b->words && a->value == b->value && a->symbol == b->symbol &&
         a->variable == b->variable && a->argument_count == b->argument_count &&
         (!a->argument_count ||
          !memcmp(a->arguments, b->arguments, a->argument_count * sizeof *a->arguments));
}

static struct node *leaf(struct function *fn, struct node model) {
  if (!fn->leaves)
    fn->leaves = arena_table(fn->arena, node_hash, node_equal);
  model.value &= mask_of(&model);
  struct node *node = g_hash_table_lookup(fn->leaves, &model);
  if (!node) {
    node = arena_copy(fn->arena, &model, sizeof model);
    node->id = fn->node_count++;
    node->facts = facts_of(node);
    g_hash_table_add(fn->leaves, node);
    model.value = 0;
    node->origin = is_address(node) ? leaf(fn, model) : NULL;
  }
  return node;
}

struct node *constant_node(struct function *fn, unsigned words, uint32_t value) {
  return leaf(fn, (struct node){.op = OP_CONST, .words = words, .value = value});
}

struct node *symbol_node(struct function *fn, struct symbol *symbol, int offset) {
  return leaf(fn, (struct node){.op = OP_SYMBOL, .words = 1, .symbol = symbol, .value = offset});
}

struct node *frame_node(struct function *fn, struct variable *object, int offset) {
  return leaf(fn, (struct node){.op = OP_FRAME, .words = 1, .variable = object, .value = offset});
}

struct node *undefined_node(struct function *fn, unsigned words) {
  return leaf(fn, (struct node){.op = OP_UNDEFINED, .words = words});
}

struct builder builder_at(struct function *fn, struct node *node) {
  struct source_line line = node->line;
  while (node->op == OP_PHI)
    node = node->next;
  return (struct builder){fn, node->block, node, line};
}

struct builder builder_at_end(struct function *fn, struct block *block) {
  return builder_at(fn, block->last_node);
}

static void link_node(struct builder *b, struct node *node) {
  node->block = b->block;
  node->next = b->before;
  node->prev = b->before ? b->before->prev : b->block->last_node;
  *(node->prev ? &node->prev->next : &b->block->first_node) = node;
  *(node->next ? &node->next->prev : &b->block->last_node) = node;
}

static void unlink_node(struct node *node) {
  *(node->prev ? &node->prev->next : &node->block->first_node) = node->next;
  *(node->next ? &node->next->prev : &node->block->last_node) = node->prev;
  node->block = NULL;
}

static struct node *node_from(struct builder *b, struct node model, struct node *const *arguments) {
  struct node *node = arena_copy(b->fn->arena, &model, sizeof model);
  node->id = b->fn->node_count++;
  node->uses = 0;
  node->replacement = NULL;
  node->arguments = ARENA_ARRAY(b->fn->arena, struct node *, node->argument_count);
  for (unsigned i = 0; i < node->argument_count; i++)
    node->arguments[i] = resolve(arguments[i]);
  link_node(b, node);
  if (holds_arguments(node))
    count_arguments(node, 1);
  node->facts = facts_of(node);
  return node;
}

struct node *node_add(struct builder *b, enum op op, unsigned words, unsigned argument_count,
                      struct node *const *arguments) {
  struct node model = {.op = op, .words = words, .argument_count = argument_count, .line = b->line};
  return node_from(b, model, arguments);
}

struct node *node_clone(struct builder *b, struct node *model, struct node *const *arguments) {
  return node_from(b, *model, arguments ? arguments : model->arguments);
}

struct node *phi_new(struct function *fn, struct block *block, unsigned words) {
  unsigned count = block->predecessors->len;
  g_autofree struct node **arguments = g_new(struct node *, count);
  for (unsigned i = 0; i < count; i++)
    arguments[i] = undefined_node(fn, words);
  struct builder b = {fn, block, block->first_node, {0}};
  while (b.before && b.before->op == OP_PHI)
    b.before = b.before->next;
  return node_add(&b, OP_PHI, words, count, arguments);
}

void phi_remove_arg(struct node *phi, unsigned index) {
  count_uses(arg(phi, index), -1);
  phi->argument_count--;
  memmove(&phi->arguments[index], &phi->arguments[index + 1],
          (phi->argument_count - index) * sizeof *phi->arguments);
}

void phi_append_arg(struct function *fn, struct node *phi, struct node *value) {
  struct node **arguments = ARENA_ARRAY(fn->arena, struct node *, phi->argument_count + 1);
  memcpy(arguments, phi->arguments, phi->argument_count * sizeof *arguments);
  phi->arguments = arguments;
  count_uses(arguments[phi->argument_count++] = resolve(value), 1);
}

void node_remove(struct node *node) {
  bool held = holds_arguments(node);
  unlink_node(node);
  if (held)
    count_arguments(node, -1);
}

void node_replace(struct node *node, struct node *replacement) {
  replacement = resolve(replacement);
  assert(node != replacement && node->words == replacement->words);
  count_uses(replacement, (int)node->uses);
  node->replacement = replacement;
  node_remove(node);
}

void node_move(struct node *node, struct builder *to) {
  if (to->before == node)
    return;
  unlink_node(node);
  link_node(to, node);
}

void node_make_volatile(struct node *node) {
  if (!holds_arguments(node))
    count_arguments(node, 1);
  node->is_volatile = true;
}

struct block *block_split_before(struct function *fn, struct node *node) {
  struct block *first = node->block;
  struct builder rest = {fn, cfg_add_block(fn), NULL, node->line};
  rest.block->frequency = first->frequency;
  edges_transfer(first, rest.block);
  FOR_LIST (struct node, moved, node)
    node_move(moved, &rest);
  return rest.block;
}

void end_with_jump(struct function *fn, struct block *block, struct block *target) {
  struct builder b = {fn, block, NULL, {0}};
  node_add(&b, OP_JUMP, 0, 0, NULL);
  edge_add(block, target);
}

void end_with_branch(struct builder *b, struct node *condition, struct block *if_true,
                     struct block *if_false) {
  NODE_ADD(b, OP_BRANCH, 0, condition);
  edge_add(b->block, if_true);
  edge_add(b->block, if_false);
}

void nodes_sweep(struct function *fn) {
  g_autofree bool *needed = g_new0(bool, fn->node_count);
  g_autoptr(GPtrArray) work = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      needed[node->id] = node_is_pinned(node);
      if (needed[node->id])
        g_ptr_array_add(work, node);
    }
  }
  FOR_EACH (struct node, node, work) {
    for (unsigned i = 0; i < node->argument_count; i++) {
      struct node *argument = arg(node, i);
      if (!needed[argument->id])
        g_ptr_array_add(work, argument);
      needed[argument->id] = true;
    }
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (!needed[node->id])
        node_remove(node);
    }
  }
}
