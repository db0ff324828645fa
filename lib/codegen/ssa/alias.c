/* Which accesses may touch the same word. There is no type-based aliasing: only different objects
 * and different constant distances from one pointer are told apart. */
#include "node.h"

enum { MAX_SEARCH_DEPTH = 8 };

/* A phi points into one object if it starts there and is only ever stepped. */
static struct node *object_of_phi(struct node *phi, unsigned depth);

static struct node *search_object(struct node *address, unsigned depth) {
  if (address->op == OP_SYMBOL || address->op == OP_FRAME)
    return address;
  if (!depth || !(address->op == OP_ADD || address->op == OP_COPY || address->op == OP_PHI))
    return NULL;
  if (address->op == OP_PHI)
    return object_of_phi(address, depth - 1);
  /* An integer that is added may itself be the distance to another object, but then the program
   * has left C; and LLVM has assumed the same. */
  struct node *found = NULL;
  for (unsigned i = 0; i < address->argument_count; i++) {
    struct node *object = search_object(arg(address, i), depth - 1);
    bool may_be_a_number = object && object->symbol && !object->symbol->is_defined &&
                           object->symbol->is_scalar; /* as the linker's symbols are */
    if ((object && found) || may_be_a_number)
      return NULL;
    found = object ? object : found;
  }
  return found;
}

static struct node *object_of_phi(struct node *phi, unsigned depth) {
  for (unsigned i = 0; phi->argument_count == 2 && i < 2; i++) {
    struct node *next = arg(phi, i);
    if (next->op == OP_ADD && arg(next, 0) == phi && arg(next, 1)->op == OP_CONST)
      return search_object(arg(phi, 1 - i), depth);
  }
  return NULL;
}

struct node *object_of(struct node *address) {
  return search_object(address, MAX_SEARCH_DEPTH);
}

bool are_distinct_objects(struct node *a, struct node *b) {
  a = object_of(a);
  b = object_of(b);
  return a && b && (a->symbol != b->symbol || a->variable != b->variable);
}

/* Strips a constant from `address`. Leaves of one object get the same base: NULL. */
static struct node *split_offset(struct node *address, int *offset) {
  *offset = 0;
  if (!address->block) {
    *offset = signed_value(address);
    return NULL;
  }
  if (address->op != OP_ADD || arg(address, 1)->op != OP_CONST)
    return address;
  *offset = signed_value(arg(address, 1));
  return arg(address, 0);
}

static bool may_overlap(struct node *a, unsigned a_words, struct node *b, unsigned b_words) {
  if (are_distinct_objects(a, b))
    return false;
  int a_offset, b_offset;
  if (split_offset(a, &a_offset) != split_offset(b, &b_offset) || a->symbol != b->symbol ||
      a->variable != b->variable)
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
