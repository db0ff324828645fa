/* Cycles by kind of memory.
 *
 * An instruction costs a figure for its timing class, its operands' memories and its iterations n,
 * plus the wait states of each word fetched. Code on the external bus also competes with external
 * operands, and code in SARAM with operands in the same block. The formulas are those of TI's C5x
 * guide (SPRU056D); that the C2xx shares them is unverified. The guide has no on-chip memory with
 * wait states: here each access to one costs just those. */
#include "c2xx/timing.h"

static bool is_external(struct timing_place place) {
  return place.memory == TIMING_EXTERNAL;
}

static bool share_block(struct timing_place a, struct timing_place b) {
  return a.memory == TIMING_SARAM && b.memory == TIMING_SARAM && a.block == b.block;
}

/* What `operand` loses by needing the same SARAM block, or the same bus, as the code. */
static unsigned conflict(const struct timing_case *run, struct timing_place operand,
                         unsigned in_block, unsigned on_bus) {
  if (share_block(run->code, operand))
    return in_block;
  return is_external(run->code) && is_external(operand) ? on_bus : 0;
}

static uint64_t move_cycles(const struct timing_case *run, uint64_t n) {
  if (is_external(run->data))
    return 4 * n - 2 + conflict(run, run->data, 0, 3);
  if (share_block(run->code, run->data))
    return 2 * n + 1;
  return run->data.memory == TIMING_SARAM && n > 1 ? 2 * n - 2 : n;
}

static uint64_t in_cycles(const struct timing_case *run, uint64_t n) {
  if (is_external(run->data))
    return 4 * n - 1 + conflict(run, run->data, 0, 3);
  return 2 * n + conflict(run, run->data, n > 1 ? 2 : 1, 0) + is_external(run->code);
}

static uint64_t out_cycles(const struct timing_case *run, uint64_t n) {
  if (is_external(run->data))
    return 5 * n - 2 + conflict(run, run->data, 0, 3);
  if (is_external(run->code))
    return 3 * n + (n > 1 ? 3 : 2);
  return 3 * n + conflict(run, run->data, 1, 0);
}

static uint64_t transfer_cycles(const struct timing_case *run, uint64_t n) {
  bool is_tblw = run->op == ISA_TBLW, is_table = is_tblw || run->op == ISA_TBLR;
  bool to_other = is_tblw || run->op == ISA_BLDD_TO;
  struct timing_place from = to_other ? run->data : run->other;
  struct timing_place to = to_other ? run->other : run->data;
  unsigned on_bus = is_tblw ? 1 : 2;
  if (is_external(to) && is_external(from))
    return 4 * n + conflict(run, to, 0, on_bus);
  if (is_external(to))
    return 2 * n + 2 + conflict(run, to, 0, n > 1 && !is_table ? 0 : on_bus);
  uint64_t cycles = share_block(from, to) && n > 1 ? 2 * n : n + 2;
  return cycles + conflict(run, to, n > 1 && !is_tblw ? 2 : 1, 0);
}

static uint64_t mac_cycles(const struct timing_case *run, uint64_t n) {
  bool same_block = share_block(run->data, run->other);
  if (run->op == ISA_MACD && same_block)
    return 3 * n + conflict(run, run->data, 2, 0);
  if (run->op == ISA_MACD && run->data.memory == TIMING_SARAM && n > 1)
    return 2 * n + conflict(run, run->data, 2, 0);
  if (same_block || (is_external(run->data) && is_external(run->other)))
    return 2 * n + 2;
  return n + 2;
}

static uint64_t cycles_without_waits(const struct timing_case *run, uint64_t n) {
  const struct isa_form *form = &isa_forms[run->op];
  switch (form->timing) {
  case ISA_TIMING_NONE:
  case ISA_TIMING_LONG:
    return n * form->cycles;
  case ISA_TIMING_READ:
  case ISA_TIMING_POINTER:
    return n * form->cycles + conflict(run, run->data, 1, 1);
  case ISA_TIMING_WRITE:
  case ISA_TIMING_SPLK:
    return n * (form->cycles + is_external(run->data)) + conflict(run, run->data, n > 1 ? 2 : 1, 2);
  case ISA_TIMING_BRANCH:
  case ISA_TIMING_JUMP:
    return run->taken ? form->cycles : ISA_NOT_TAKEN_CYCLES;
  case ISA_TIMING_MOVE:
    return move_cycles(run, n);
  case ISA_TIMING_IN:
    return in_cycles(run, n);
  case ISA_TIMING_OUT:
    return out_cycles(run, n);
  case ISA_TIMING_TRANSFER:
    return transfer_cycles(run, n);
  case ISA_TIMING_MAC:
    return mac_cycles(run, n);
  }
  return 0;
}

uint64_t timing_cycles(const struct timing_case *run) {
  enum { WORDS_FETCHED_AHEAD = 2 }; /* and thrown away by a jump */
  const struct isa_form *form = &isa_forms[run->op];
  uint64_t n = run->passes ? run->passes : 1;
  uint64_t fetches = form->words + (run->taken ? WORDS_FETCHED_AHEAD : 0);
  uint64_t data_accesses = form->timing == ISA_TIMING_MOVE ? 2 * n : n;
  return cycles_without_waits(run, n) + fetches * run->code.wait_states +
         data_accesses * run->data.wait_states + n * run->other.wait_states;
}
