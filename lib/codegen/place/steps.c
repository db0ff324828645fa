/* Steps the address registers. The chip has no register-plus-offset addressing, so each register is
 * taken to hold its value plus a displacement that is known at every point. An access needs the
 * displacement to equal its offset; a difference of one is made up for free by the access before,
 * and any other by ADRK or SBRK. Adding a constant to the value only changes the displacement. */
#include "place.h"

enum { MAX_LOOKAHEAD = 12 };

static bool needs_displacement(const struct insn *insn, int reg, int *displacement) {
  *displacement = insn->stack_offset;
  if (reg == STACK_POINTER && (insn_is_call(insn) || insn->op == ISA_RET ||
                               insn->op == PSEUDO_RESERVE || insn->op == PSEUDO_ASM))
    return true;
  bool goes_through = insn->operand.kind == OPERAND_REGISTER && insn->operand.reg == reg;
  *displacement = goes_through ? insn->operand.offset : insn->reg_offset;
  return goes_through || insn->argument_registers >> reg & 1 ||
         (insn->op == ISA_SAR && insn->reg == reg);
}

/* Following the code of one block for one register. */
struct tracker {
  int reg;
  int displacement;
  struct insn *stepper; /* an access that can still step the register */
  struct insn *loader;  /* a load of a constant that can still be changed */
};

static bool loads_constant(const struct insn *insn) {
  return insn->op == ISA_LAR_IMM || insn->op == ISA_LAR_LONG || insn->op == PSEUDO_POINT_INTO_FRAME;
}

/* Passes `insn`, whose need has been met. Returns whether the displacement is now its doing. */
static bool pass(struct tracker *t, struct insn *insn, bool has_need) {
  if (insn->op == PSEUDO_STEP) {
    t->displacement -= insn->reg == t->reg ? insn->constant.value : 0;
    return false;
  }
  if (insn->op == PSEUDO_STRIDE) {
    if (insn->reg == t->reg)
      t->stepper = t->loader = NULL;
    return false;
  }
  if (insn_registers_written(insn) >> t->reg & 1) {
    *t = (struct tracker){t->reg, insn->op == ISA_LAR ? -insn->reg_offset : 0, NULL,
                          loads_constant(insn) && t->reg != STACK_POINTER ? insn : NULL};
    return true;
  }
  if (has_need) {
    bool is_access = operand_register(&insn->operand) == t->reg;
    t->displacement += is_access ? insn->walk : t->reg == STACK_POINTER ? -insn->popped_words : 0;
    t->stepper = is_access && !insn->operand.update && !insn_is_repeated(insn) ? insn : NULL;
    t->loader = NULL;
  }
  return has_need;
}

static bool is_live_out(const struct block *block, int reg) {
  return reg == STACK_POINTER ? block->successors->len
                              : block->live_out >> (REGISTERS_SHIFT + reg) & 1;
}

static struct demand demand_of(struct function *fn, struct block *block, int reg) {
  struct demand d = {.cost = cost_of_adding(fn, block, 1, 1),
                     .exit_cost = cost_of_adding(fn, block, 1.5, 1.5)};
  struct tracker t = {.reg = reg};
  FOR_LIST (struct insn, insn, block->first) {
    int need;
    bool has_need = needs_displacement(insn, reg, &need);
    if (has_need && !d.has_exit) {
      d.has_need = true;
      d.need = need - t.displacement;
    }
    t.displacement = has_need ? need : t.displacement;
    d.has_exit |= pass(&t, insn, has_need);
    if (insn->op == ISA_BANZ && has_need)
      d.exit_cost = IMPOSSIBLE;
  }
  d.exit = t.displacement;
  d.drift = d.has_exit ? 0 : t.displacement;
  d.stride = t.stepper && reg != STACK_POINTER ? fn->stride : 0;
  d.slack = t.loader ? ANY_SLACK : t.stepper != NULL;
  d.has_floors = reg == STACK_POINTER;
  d.floor = block->stack_floor;
  d.exit_floor = block->successors->len ? block->exit_stack_floor : INT64_MIN;
  if (!is_live_out(block, reg)) {
    d.slack = ANY_SLACK;
    d.has_exit = true;
    d.is_idle = !d.has_need;
  }
  return d;
}

static void displace(struct tracker *t, struct cursor at, int displacement) {
  int distance = (int16_t)(displacement - t->displacement);
  t->displacement = displacement;
  if (t->loader) {
    t->loader->constant.value += distance;
    return;
  }
  if (t->stepper && distance && ABS(distance) == at.fn->stride && t->reg != STACK_POINTER) {
    t->stepper->operand.update = distance > 0 ? ISA_UPDATE_ADD_AR0 : ISA_UPDATE_SUB_AR0;
    return;
  }
  /* Two single steps leave a MAR, which unlike ADRK can also select the next register. */
  if (t->stepper && (ABS(distance) == 1 || ABS(distance) == 2)) {
    t->stepper->operand.update = distance > 0 ? ISA_UPDATE_INCREMENT : ISA_UPDATE_DECREMENT;
    distance -= distance > 0 ? 1 : -1;
  }
  emit_advance(&at, t->reg, distance);
}

static void add_stride(const struct tracker *t, struct cursor at) {
  struct insn *carrier = t->stepper && !t->stepper->operand.update
                             ? t->stepper
                             : emit_on(&at, ISA_MAR, register_operand(t->reg, t->displacement));
  carrier->operand.update = ISA_UPDATE_ADD_AR0;
}

static void step_block(struct function *fn, struct block *block, int reg, struct labels labels) {
  struct tracker t = {.reg = reg, .displacement = (int)labels.in};
  FOR_LIST (struct insn, insn, block->first) {
    int need;
    bool has_need = needs_displacement(insn, reg, &need);
    if (has_need)
      displace(&t, cursor_before(fn, insn), need);
    if (insn->op == PSEUDO_STRIDE && insn->reg == reg)
      add_stride(&t, cursor_before(fn, insn));
    pass(&t, insn, has_need);
  }
  if (is_live_out(block, reg))
    displace(&t, cursor_at_end(fn, block), (int)labels.out);
}

static void step_register(struct function *fn, int reg) {
  g_autofree struct demand *demands = g_new(struct demand, fn->blocks->len);
  FOR_EACH (struct block, block, fn->blocks)
    demands[block->index] = demand_of(fn, block, reg);
  g_autofree struct labels *labels = find_labels(fn, demands, 0, NULL);
  FOR_EACH (struct block, block, fn->blocks)
    step_block(fn, block, reg, labels[block->index]);
}

/* How far the nearest access through the same register, in one direction, is from `offset`. */
static int gap_to_neighbour(const struct insn *pair, int offset, bool forwards) {
  const struct insn *insn = pair;
  int reg = operand_register(&pair->operand);
  for (unsigned i = 0; i < MAX_LOOKAHEAD && (insn = forwards ? insn->next : insn->prev); i++) {
    int need;
    if (insn->op == PSEUDO_STEP && insn->reg == reg)
      offset += forwards ? -insn->constant.value : insn->constant.value;
    else if (needs_displacement(insn, reg, &need))
      return MIN(ABS(need - offset), ABS(need + (int)insn_access_words(insn) - 1 - offset));
  }
  return 0;
}

static bool starts_high(const struct insn *pair) {
  if (pair->operand.kind != OPERAND_REGISTER || pair->operand.volatile_order)
    return false;
  int low = pair->operand.offset, high = low + 1;
  return (gap_to_neighbour(pair, high, false) > 1) + (gap_to_neighbour(pair, low, true) > 1) <
         (gap_to_neighbour(pair, low, false) > 1) + (gap_to_neighbour(pair, high, true) > 1);
}

/* The offsets have done their work. */
static void finish(struct function *fn, struct insn *insn) {
  struct cursor at = cursor_before(fn, insn);
  if (insn->operand.kind == OPERAND_REGISTER)
    insn->operand.offset = 0;
  if (insn->operand.kind == OPERAND_REGISTER && insn->operand.reg == STACK_POINTER)
    insn->operand = stack_operand(insn->operand.update);
  insn->reg_offset = insn->stack_offset = 0;
  if (loads_constant(insn))
    emit_load_register(&at, insn->reg, insn->constant);
  if (insn->op == PSEUDO_POINT_INTO_FRAME)
    emit_on(&at, ISA_MAR, register_operand(insn->reg, 0))->operand.update = ISA_UPDATE_ADD_AR0;
  if (loads_constant(insn) || insn->op == PSEUDO_STEP || insn->op == PSEUDO_STRIDE ||
      insn->op == PSEUDO_RESERVE)
    insn_remove(insn);
}

void place_steps(struct function *fn) {
  unsigned used = 0;
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first) {
      used |= insn_registers_read(insn);
      if (insn_access_words(insn) == 2)
        split_pair(fn, insn, starts_high(insn));
    }
  }
  used |= 1u << STACK_POINTER;
  used &= ~(fn->has_fixed_frame << STACK_POINTER | fn->reserved_registers |
            (fn->has_fixed_frame || fn->stride || has_variable_strides(fn)) << FRAME_POINTER);
  machine_liveness(fn);
  for (int reg = 0; reg < ISA_AR_COUNT; reg++) {
    if (used >> reg & 1)
      step_register(fn, reg);
  }
  FOR_EACH (struct block, block, fn->blocks) {
    FOR_LIST (struct insn, insn, block->first)
      finish(fn, insn);
  }
}
