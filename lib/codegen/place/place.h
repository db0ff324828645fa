/* Placing the changes of a register or mode: DP, SXM, OVM, ARP, or how far an address register is
 * from the value that it stands for. Each is a labelling of the borders between blocks. */
#ifndef CODEGEN_PLACE_H
#define CODEGEN_PLACE_H

#include "frame/liveness.h"

/* What one block does about the state. */
struct demand {
  bool is_idle;  /* the state is of no concern here */
  bool has_need; /* it uses the state that it is entered with */
  bool has_exit; /* it leaves a state of its own; otherwise the one it got, plus `drift` */
  int64_t need, exit, drift;
  int64_t slack;   /* the exit may be moved this far for free */
  int64_t stride;  /* or exactly this far */
  bool has_floors; /* the labels may not be below these: */
  int64_t floor, exit_floor;
  double cost; /* of one change */
  double exit_cost;
};

#define ANY_SLACK INT64_MAX
#define IMPOSSIBLE 1e30

struct labels {
  int64_t in, out;
};

/* Returns the cheapest labels that it finds, by block index. `unknown`, if not NULL, is the label
 * that any state satisfies. The caller frees the result. */
struct labels *find_labels(const struct function *fn, const struct demand *demands,
                           int64_t on_entry, const int64_t *unknown);

/* Whether it puts its operand, as it is, in the low half of ACC. */
static inline bool loads_low_half(const struct insn *insn) {
  return insn->op == ISA_LACL || (insn->op == ISA_LACC && !insn->shift);
}

/* pages.c: a number that two direct operands share only if they are sure to share a page. */
int64_t page_of(const struct operand *direct);
struct constant page_address(const struct module *module, int64_t page);
/* Whether other variables may join the page block of this one. */
bool may_share_block(const struct module *module, const struct symbol *symbol);

/* modes.c, once it has run: DP at the start of each block, or MODE_UNKNOWN. The caller frees it. */
int64_t *find_known_pages(const struct function *fn);
int64_t page_after(const struct insn *insn, int64_t page);

#endif
