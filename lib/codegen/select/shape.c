/* Shapes the graph of values for tree covering. Sharing a value costs a store and a load, so what
 * an instruction gets for free from its operand is repeated for each user instead: an extension, a
 * half, a shift, an offset, and a load whose word has not changed. */
#include "passes.h"

enum { MAX_SCANNED_NODES = 64, MAX_DELAY = 256, MAX_MULTIPLIER_BITS = 13 };

static bool is_in_variable(const struct node *node) {
  return node->uses > 1 || node->op == OP_PHI || node->op == OP_PARAMETER || !node->block;
}

static bool is_offset(struct node *node) {
  return node->op == OP_ADD && node->words == 1 && arg(node, 1)->op == OP_CONST;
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

static bool is_free_to_repeat(struct node *node, struct node *user, unsigned index) {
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
           (x->op == OP_SEXT || x->op == OP_ZEXT || (node->words == 1 && is_in_variable(x)));
  case OP_ADD:
    return is_offset(node) && index == 0 && (user->op == OP_LOAD || user->op == OP_STORE);
  case OP_LOAD:
    x = is_offset(x) ? arg(x, 0) : x;
    return !node->is_volatile && (!x->block || node->block == user->block) &&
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
      value->op == OP_PARAMETER || value->op == OP_SEXT || value->op == OP_ZEXT)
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
            !is_free_to_repeat(node, user, i))
          continue;
        struct builder b = builder_at(fn, user);
        set_arg(user, i, node_clone(&b, node, NULL));
      }
    }
  }
}

/* A long that is only ever used by halves is loaded by halves, which may then go their own ways. */
static void split_loads(struct function *fn) {
  g_autofree unsigned *half_uses = g_new0(unsigned, fn->node_count);
  g_autoptr(GPtrArray) halves = g_ptr_array_new();
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if ((node->op == OP_LO || node->op == OP_HI) && arg(node, 0)->op == OP_LOAD &&
          !arg(node, 0)->is_volatile) {
        half_uses[arg(node, 0)->id]++;
        g_ptr_array_add(halves, node);
      }
    }
  }
  FOR_EACH (struct node, half, halves) {
    struct node *load = arg(half, 0);
    if (half_uses[load->id]-- != load->uses)
      continue;
    struct builder b = builder_at(fn, load);
    node_replace(half, build_load(&b, 1, build_k(&b, OP_ADD, arg(load, 0), half->op == OP_HI)));
  }
}

/* The halves of a pair are stored one after the other, so each must be a tree of its own. */
static void split_store(struct function *fn, struct node *store) {
  struct builder b = builder_at(fn, store);
  for (unsigned half = 0; half < 2; half++) {
    struct node *part =
        build_store(&b, build_k(&b, OP_ADD, arg(store, 0), half), arg(arg(store, 1), half));
    part->is_volatile = store->is_volatile;
  }
  node_remove(store);
}

static bool is_costly_constant(const struct function *fn, const struct node *user, struct node *k) {
  if (k->op != OP_CONST)
    return false;
  if (user->op == OP_MULS || user->op == OP_MULU || user->op == OP_DIVREM)
    return user->op != OP_MULS || !fits_signed(k, MAX_MULTIPLIER_BITS);
  /* A static frame gives a word in one cycle, where a long constant takes two. */
  bool is_logic = user->op == OP_AND || user->op == OP_OR || user->op == OP_XOR;
  bool is_plain = is_logic ? user->words == 1 && k->value != WORD_MASK &&
                                 !(user->op == OP_AND && is_power_of_two(k->value))
                           : user->op == OP_ADD && user->words == 2 && k->value > UINT8_MAX &&
                                 k->value <= WORD_MASK;
  return is_plain && fn->static_frame && !fn->prefers_size && user->block->loop->is_innermost &&
         user->block->frequency > 4 * user->block->loop->preheader->frequency;
}

/* The multiplier takes a large constant, and SUBC any, only from memory. In a loop it is put there
 * once. */
static void hoist_constant(struct function *fn, struct node *node) {
  struct loop *loop = node->block->loop;
  if (!loop || !loop->preheader || node->argument_count != 2 ||
      !is_costly_constant(fn, node, arg(node, 1)))
    return;
  struct builder before = builder_at_end(fn, loop->preheader), here = builder_at(fn, node);
  struct node *k = constant_node(fn, 1, arg(node, 1)->value), *copy = before.before->prev;
  while (copy && copy->op == OP_COPY && arg(copy, 0) != k)
    copy = copy->prev;
  copy = copy && copy->op == OP_COPY ? copy : NODE_ADD(&before, OP_COPY, 1, k);
  set_arg(node, 1, arg(node, 1)->words == 2 ? NODE_ADD(&here, OP_ZEXT, 2, copy) : copy);
}

/* A store of what was loaded earlier moves ahead of the store that overwrites the original, so that
 * no third word is needed. */
static void hasten_copy(struct function *fn, struct node *store) {
  struct node *address = arg(store, 0), *load = arg(store, 1), *clobber = NULL, *node = store->prev;
  struct node *base = is_offset(address) ? arg(address, 0) : address;
  if (load->op != OP_LOAD || load->block != store->block || load->is_volatile || store->is_volatile)
    return;
  for (unsigned i = 0; i < MAX_SCANNED_NODES && node != load && node != base && !node->is_volatile;
       i++, node = node->prev) {
    if (may_clobber(node, address, load->words) ||
        (has_trait(node, READS_MEMORY) &&
         (node->op != OP_LOAD || may_clobber(store, arg(node, 0), node->words))))
      break;
    clobber = may_clobber(node, arg(load, 0), load->words) ? node : clobber;
  }
  if (!clobber)
    return;
  struct builder b = builder_at(fn, clobber);
  build_store(&b, base == address ? address : node_clone(&b, address, NULL), load);
  node_remove(store);
}

static void mark_pointer(struct node *node, unsigned depth) {
  if (!node->block || node->is_pointer)
    return;
  node->is_pointer = true;
  for (unsigned i = 0; depth && i < (node->op == OP_PHI ? node->argument_count : is_offset(node));
       i++)
    mark_pointer(arg(node, i), depth - 1);
}

static bool uses(struct node *user, const struct node *node) {
  for (unsigned i = 0; i < user->argument_count; i++) {
    if (arg(user, i) == node)
      return true;
  }
  return false;
}

/* A pointer or a recurrence steps as late as it can, so that its old and new values can share a
 * variable.  */
static void delay_step(struct function *fn, struct node *next) {
  struct node *old = arg(next, 0), *place = next->next;
  const struct loop *loop = old->op == OP_PHI ? old->block->loop : NULL;
  bool recurs = loop && loop->latch && loop->header == old->block &&
                arg(old, predecessor_index(loop->header, loop->latch)) == next;
  if (!recurs && !old->is_pointer)
    return;
  if (recurs && next->uses == 1 && next->block->loop == loop)
    place = loop->latch->last_node;
  for (unsigned i = 0; i < MAX_DELAY && place->next && !uses(place, next); i++)
    place = place->next;
  struct builder b = builder_at(fn, place);
  node_move(next, &b);
}

/* The next value of `phi`, if it is a constant step further and at hand at `block`, after its loop.
 */
static struct node *next_value_at(struct node *phi, const struct block *block) {
  const struct loop *loop = phi->op == OP_PHI ? phi->block->loop : NULL;
  if (!loop || loop->header != phi->block || !loop->latch || loop_contains(loop, block))
    return NULL;
  struct node *next = arg(phi, predecessor_index(loop->header, loop->latch));
  return is_offset(next) && arg(next, 0) == phi && dominates(loop->latch, block) ? next : NULL;
}

/* After its loop, a recurrence is taken from its next value, so that the old one need not be kept.
 */
static void use_next_values(struct function *fn, struct node *user) {
  for (unsigned i = 0; i < user->argument_count; i++) {
    struct block *block = user->op == OP_PHI ? predecessor(user->block, i) : user->block;
    struct node *next = next_value_at(arg(user, i), block);
    if (!next)
      continue;
    struct builder b = user->op == OP_PHI ? builder_at_end(fn, block) : builder_at(fn, user);
    bool absorbs = is_offset(user);
    struct node *back =
        constant_node(fn, 1, (absorbs ? arg(user, 1)->value : 0) - arg(next, 1)->value);
    struct node *value = back->value ? NODE_ADD(&b, OP_ADD, 1, next, back) : next;
    if (absorbs) {
      node_replace(user, value);
      return;
    }
    set_arg(user, i, value);
  }
}

/* Operands that commute are put in the order in which they are read. */
static void order_volatile_operands(struct node *node) {
  struct node *x = arg(node, 0), *y = arg(node, 1);
  if (x->is_volatile && y->is_volatile && x->id > y->id) {
    node->arguments[0] = y;
    node->arguments[1] = x;
  }
}

static void delay_steps(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node)
      node->is_pointer = false;
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_LOAD || (node->op >= OP_STORE && node->op <= OP_REDUCE))
        mark_pointer(arg(node, 0), MAX_DELAY);
    }
  }
  FOR_EACH_REVERSE (struct block, block, fn->blocks) {
    FOR_LIST_REVERSE (struct node, node, block->last_node) {
      if (is_offset(node))
        delay_step(fn, node);
    }
  }
}

void shape_trees(struct function *fn) {
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, block->first_node) {
      if (node->op == OP_STORE && arg(node, 1)->op == OP_PAIR)
        split_store(fn, node);
      else if (node->op == OP_STORE && fn->optimizes)
        hasten_copy(fn, node);
      else if (fn->optimizes)
        hoist_constant(fn, node);
      if (has_trait(node, COMMUTES))
        order_volatile_operands(node);
      if (node->block)
        use_next_values(fn, node);
    }
  }
  nodes_sweep(fn);
  split_loads(fn);
  repeat_free_values(fn);
  nodes_sweep(fn);
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct node, node, fn->optimizes ? block->first_node : NULL) {
      if (node->op == OP_STORE)
        read_back(fn, node);
    }
  }
  delay_steps(fn);
}
