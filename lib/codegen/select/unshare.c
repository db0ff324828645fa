/* Sharing a value costs a store and a load. So what an instruction gets for free from its operand
 * is repeated for each user instead: an extension, a half, a shift, an offset, and a load whose
 * word has not changed. */
#include "passes.h"

enum { MAX_SCANNED_NODES = 64 };

static bool is_in_variable(const struct node *node) {
  return node->uses > 1 || node->op == OP_PHI || node->op == OP_PARAMETER || !node->block;
}

static bool is_sum(const struct node *node) {
  return node->op == OP_ADD || node->op == OP_SUB;
}

/* Whether the word that `access` loads or stores is the same at `user`, on the one way there. */
static bool is_unchanged_at(struct node *access, struct node *user) {
  unsigned words = access->op == OP_LOAD ? access->words : arg(access, 1)->words;
  struct block *block = user->block;
  struct node *node = user->prev;
  for (unsigned scanned = 0; node != access; scanned++) {
    if (scanned > MAX_SCANNED_NODES ||
        (node ? may_clobber(node, arg(access, 0), words) : block->predecessors->len != 1))
      return false;
    node = node ? node->prev : (block = predecessor(block, 0))->last_node;
  }
  return true;
}

static bool is_free_to_repeat(const struct function *fn, struct node *node, struct node *user,
                              unsigned index) {
  struct node *x = node->argument_count ? arg(node, 0) : NULL;
  switch (node->op) {
  case OP_SEXT:
  case OP_ZEXT:
    return true;
  case OP_LO:
  case OP_HI:
    return is_in_variable(x);
  case OP_PAIR:
    return is_number(x, 0) && is_sum(user);
  case OP_SHL:
    return is_sum(user) && arg(node, 1)->op == OP_CONST &&
           (is_extension(x) || (node->words == 1 && is_in_variable(x)));
  case OP_ADD:
    return is_offset(node) && is_near(arg(node, 1)->value) && index == 0 &&
           (user->op == OP_LOAD || user->op == OP_STORE);
  case OP_LOAD:
    x = is_offset(x) ? arg(x, 0) : x;
    return !node->is_volatile && !fn->has_fence && (!x->block || node->block == user->block) &&
           is_unchanged_at(node, user);
  default:
    return has_trait(node, COMPARES) && user->op == OP_BRANCH &&
           node->block->loop == user->block->loop;
  }
}

/* A computed value that goes into a variable of the program needs no other, if its other users come
 * while it is still there. */
static void read_back(struct function *fn, struct node *store) {
  struct node *value = arg(store, 1);
  if (store->is_volatile || arg(store, 0)->op != OP_SYMBOL || value->block != store->block ||
      value->uses < 2 || !(node_is_pure(value) || value->op == OP_CALL) ||
      value->op == OP_PARAMETER || is_extension(value))
    return;
  g_autoptr(GPtrArray) users = g_ptr_array_new();
  unsigned found = 1, scanned = 0;
  for (struct node *user = store->next;
       user && found < value->uses && scanned++ < MAX_SCANNED_NODES; user = user->next) {
    for (unsigned i = 0; i < user->argument_count; i++) {
      found += arg(user, i) == value;
      if (arg(user, i) == value)
        g_ptr_array_add(users, user);
    }
  }
  if (found != value->uses || !is_unchanged_at(store, users->pdata[users->len - 1]))
    return;
  FOR_EACH (struct node, user, users) {
    struct builder b = builder_at(fn, user);
    for (unsigned i = 0; i < user->argument_count; i++) {
      if (arg(user, i) == value)
        set_arg(user, i, build_load(&b, value->words, arg(store, 0)));
    }
  }
}

/* Users come before their operands, so that a copy is looked at in its turn. */
static void repeat_free_values(struct function *fn) {
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    for (struct node *user = block->last_node; user && user->op != OP_PHI; user = user->prev) {
      for (unsigned i = user->argument_count; i-- && (user->uses || node_is_pinned(user));) {
        struct node *node = arg(user, i);
        bool is_shared = node->uses > 1 || (node->block != block && node->op != OP_LOAD);
        if (!node->block || !is_shared || user->op == OP_STRUCT ||
            !is_free_to_repeat(fn, node, user, i))
          continue;
        struct builder b = builder_at(fn, user);
        set_arg(user, i, node_clone(&b, node, NULL));
      }
    }
  }
}

void unshare_values(struct function *fn) {
  repeat_free_values(fn);
  nodes_sweep(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes && !fn->has_fence ? block->first_node : NULL) {
      if (node->op == OP_STORE)
        read_back(fn, node);
    }
  }
}
