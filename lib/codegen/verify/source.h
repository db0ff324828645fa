/* One end of the comparison: a function's nodes, copied so that no later pass can change them. */
#ifndef CODEGEN_VERIFY_SOURCE_H
#define CODEGEN_VERIFY_SOURCE_H

#include "meaning.h"

/* The copy of a node. The `variable` of a COUNT and the stride of a STRIDE are a last argument,
 * which is a step of no block. */
struct step {
  enum op op;
  uint8_t words;
  bool is_leaf, is_volatile;
  bool is_derived; /* from its arguments alone */
  bool is_measured;
  unsigned slot; /* after those of its arguments, but for a phi's */
  unsigned argument_count;
  struct step **arguments;
  uint32_t value;
  struct symbol *symbol;
  struct variable *variable;
  const char *text;
  struct facts facts;
  struct source_line line;
  const struct step *object; /* the SYMBOL or FRAME that it points into, if that is clear */
  struct step *sets;         /* of SET_COUNTER and SET_STRIDE */
  struct source_block *block;
};

struct source_block {
  unsigned index; /* in reverse postorder */
  GPtrArray *steps, *predecessors, *successors;
  GPtrArray *cases; /* of a TABLE: a block for each index */
  /* By slot: its phis, the values that are live on entry, and what those are derived from. */
  GPtrArray *carried;
};

struct source {
  GPtrArray *blocks;
  GPtrArray *steps; /* by slot */
  uint8_t reserved_registers;
};

/* Whether the block has the value on entry: as a leaf, or among those that it carries. */
bool block_has_value(const struct source_block *block, const struct step *value);

#endif
