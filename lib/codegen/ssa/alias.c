/* Which accesses may touch the same word. There is no type-based aliasing: only different objects
 * and different constant distances from one pointer are told apart. */
#include "node.h"

enum { MAX_SEARCH_DEPTH = 8 };

/* A phi points into one object if it starts there and is only ever stepped. */
static struct node *object_of_phi(struct node *phi, unsigned depth);

void mark_measured(struct node *address) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  g_ptr_array_add(sources, resolve(address));
  FOR_EACH (struct node, node, sources) {
    if (is_address(node))
      node->origin->is_measured = true;
    node->pointees = NULL;
    if (has_trait(node, IS_BARRIER) || !g_hash_table_add(seen, node))
      continue;
    for (unsigned i = 0; i < node->argument_count; i++)
      g_ptr_array_add(sources, arg(node, i));
  }
}

/* The linker's symbols are numbers, which a program declares as scalars. */
static bool may_be_a_number(const struct node *object) {
  const struct symbol *symbol = object->symbol;
  return is_address(object) &&
         (object->origin->is_measured || (symbol && !symbol->is_defined && symbol->is_scalar));
}

static struct node *search_object(struct node *address, unsigned depth) {
  if (is_address(address))
    return is_weak_alias(address->symbol) ? NULL : address;
  if (address->pointees)
    return address;
  if (!depth--)
    return NULL;
  if (address->op == OP_PHI)
    return object_of_phi(address, depth);
  if (address->op == OP_COPY || is_offset(address))
    return search_object(arg(address, 0), depth);
  if (address->op != OP_ADD)
    return NULL;
  /* An integer that is added may itself be the distance to another object, but then the program
   * has left C; and LLVM has assumed the same. */
  struct node *x = search_object(arg(address, 0), depth),
              *y = search_object(arg(address, 1), depth);
  struct node *object = x && y ? NULL : x ? x : y;
  return object && !may_be_a_number(object) ? object : NULL;
}

static struct node *object_of_phi(struct node *phi, unsigned depth) {
  for (unsigned i = 0; phi->argument_count == 2 && i < 2; i++) {
    struct node *next = arg(phi, i);
    if (is_offset(next) && arg(next, 0) == phi)
      return search_object(arg(phi, 1 - i), depth);
  }
  return NULL;
}

struct node *object_of(struct node *address) {
  struct node *object = search_object(address, MAX_SEARCH_DEPTH);
  return object && is_address(object) ? object : NULL;
}

const GPtrArray *pointees_of(struct node *address) {
  const struct node *object = search_object(address, MAX_SEARCH_DEPTH);
  return object ? object->pointees : NULL;
}

bool are_distinct_objects(struct node *a, struct node *b) {
  a = object_of(a);
  b = object_of(b);
  return a && b && a->origin != b->origin;
}

/* Strips a constant from `address`. Leaves of one object get the same base: NULL. */
static struct node *split_offset(struct node *address, int *offset) {
  *offset = 0;
  if (!address->block) {
    *offset = signed_value(address);
    return NULL;
  }
  if (!is_offset(address))
    return address;
  *offset = signed_value(arg(address, 1));
  return arg(address, 0);
}

bool is_next_word(struct node *address, struct node *next) {
  int offset, next_offset;
  return split_offset(address, &offset) == split_offset(next, &next_offset) &&
         address->origin == next->origin && next_offset == offset + 1;
}

static bool may_overlap(struct node *a, unsigned a_words, struct node *b, unsigned b_words) {
  if (are_distinct_objects(a, b))
    return false;
  int a_offset, b_offset;
  if (split_offset(a, &a_offset) != split_offset(b, &b_offset) || a->origin != b->origin)
    return true;
  int distance = (int16_t)(b_offset - a_offset);
  return distance < (int)a_words && -distance < (int)b_words;
}

bool may_clobber(struct node *writer, struct node *address, unsigned words) {
  if (!has_trait(writer, WRITES_MEMORY))
    return false;
  switch (writer->op) {
  case OP_STORE:
    return may_overlap(arg(writer, 0), arg(writer, 1)->words, address, words);
  case OP_REDUCE:
    if ((writer->value & REDUCE_KIND) != REDUCE_PRODUCTS_AND_DELAY)
      return false;
    /* fall through */
  case OP_FILL:
  case OP_MOVE:
  case OP_MOVE_PROGRAM:
  case OP_DELAY_LINE:
    return !are_distinct_objects(arg(writer, 0), address);
  default:
    return true;
  }
}
