/* The check for uses of memory that was never written.
 *
 * Correct code copies such words (padding, unset members) and sets single bit-fields in them, so a
 * read is no fault in itself. As in Memcheck (Seward and Nethercote, USENIX 2005), each bit of
 * memory and of the registers has a shadow bit, set while it is unknown. Instructions pass these
 * on, and the fault is reported where one would change the course of the program or leave it: in a
 * condition, an address, a count, a write to a register or port, output, or the exit status. */
#include "analysis/unwritten.h"

#include <string.h>

static void require(struct unwritten *check, struct shadow shadow, const char *use) {
  static const char *const causes[] = {
      [CAUSE_NEVER_WRITTEN] = "was never written",
      [CAUSE_LEFT_STACK] = "was not written since it was last above the stack pointer",
      [CAUSE_INTERRUPT] = "was left above the stack pointer, where any interrupt destroys it",
  };
  struct machine *m = check->machine;
  if (!shadow.unknown)
    return;
  if (shadow.origin.cause == CAUSE_RESET) {
    machine_fault(m, "%s depends on a register that was not set since reset", use);
    return;
  }
  g_autofree char *place = program_describe(m->program, SPACE_DATA, shadow.origin.address);
  if (machine_fault(m, "%s depends on the word at %s, which %s", use, place,
                    causes[shadow.origin.cause]))
    machine_note(m, shadow.origin.read_at, "the word was read at");
}

/* Memory */

/* NULL for registers, ports and illegal addresses. */
static struct cell *cell_at(const struct unwritten *check, enum space space, uint16_t address) {
  const struct bus *bus = &check->machine->bus;
  return bus_region(bus, space, address)->plain_reads
             ? &check->cells[bus_cell(bus, space, address) - bus->cells]
             : NULL;
}

static bool is_exempt(const struct unwritten *check) {
  const struct task *task = check->calls->task;
  for (unsigned depth = 0; check->is_exempt && depth < task->frames->len; depth++) {
    const struct frame *frame = task_frame(task, depth);
    if (check->is_exempt[frame->function->index])
      return true;
    if (frame->kind == FRAME_INTERRUPT)
      break;
  }
  return false;
}

/* Program memory is taken as known: what it holds is the business of the loader. */
static struct shadow load(const struct unwritten *check, enum space space, uint16_t address) {
  const struct cell *cell = space == SPACE_DATA ? cell_at(check, space, address) : NULL;
  if (!cell || cell->known == UINT16_MAX || is_exempt(check))
    return KNOWN;
  struct shadow shadow = {(uint16_t)~cell->known, cell->origin};
  if (!shadow.origin.was_read && shadow.origin.cause != CAUSE_RESET)
    shadow.origin = (struct origin){address, check->machine->step.pc, cell->origin.cause, true};
  return shadow;
}

static void store(struct unwritten *check, enum space space, uint16_t address,
                  struct shadow shadow) {
  struct cell *cell = cell_at(check, space, address);
  shadow.unknown &= UINT16_MAX;
  if (cell)
    *cell = (struct cell){~shadow.unknown, shadow.origin};
  else
    require(check, shadow,
            space == SPACE_IO ? "the value written to a port" : "the value written to a register");
}

static void forget(struct unwritten *check, uint16_t address, enum cause cause) {
  struct cell *cell = cell_at(check, SPACE_DATA, address);
  if (cell)
    *cell = (struct cell){.origin.cause = cause};
}

void unwritten_forget(struct unwritten *check, uint16_t address) {
  forget(check, address, CAUSE_INTERRUPT);
}

/* Control and addresses */

static void check_condition(struct unwritten *check, unsigned condition) {
  const struct registers *r = &check->r;
  unsigned on_acc = condition & ISA_COND_GROUP_ACC, test = condition & ISA_COND_GROUP_TEST;
  uint32_t known_ones = check->machine->before.acc & ~r->acc.unknown;
  uint32_t deciding = known_ones ? 0 : ALL_BITS; /* whether it is zero */
  if (on_acc == ISA_COND_LT || on_acc == ISA_COND_GEQ)
    deciding = SIGN_BIT;
  else if (on_acc == ISA_COND_GT || on_acc == ISA_COND_LEQ)
    deciding |= SIGN_BIT;
  if (on_acc)
    require(check, with_bits(r->acc, r->acc.unknown & deciding), "a condition");
  if (condition & ISA_COND_GROUP_C)
    require(check, r->c, "a condition");
  if (test == ISA_COND_TC || test == ISA_COND_NTC)
    require(check, r->tc, "a condition");
}

static void follow_addressing(struct unwritten *check, const struct step *step) {
  const struct decoded *instruction = step->instruction;
  struct shadow *ar = &check->r.ar[check->machine->before.arp];
  if (instruction->addressing != ADDRESSING_INDIRECT &&
      instruction->addressing != ADDRESSING_UPDATE_LATE)
    return;
  if (instruction->reads_operand || instruction->writes_operand)
    require(check, *ar, "an address");
  if (instruction->op == ISA_BANZ)
    require(check, *ar, "a condition");
  if (instruction->update > ISA_UPDATE_INCREMENT && check->r.ar[0].unknown)
    *ar = with_bits(check->r.ar[0], UINT16_MAX);
  else if (instruction->update != ISA_UPDATE_NONE)
    ar->unknown = (uint16_t)and_above(ar->unknown);
}

static void push(struct registers *r, struct shadow shadow) {
  memmove(r->stack + 1, r->stack, sizeof r->stack - sizeof *r->stack);
  r->stack[0] = with_bits(shadow, (uint16_t)shadow.unknown);
}

static struct shadow pop(struct registers *r) {
  struct shadow top = r->stack[0];
  memmove(r->stack, r->stack + 1, sizeof r->stack - sizeof *r->stack);
  return top;
}

static void follow_control(struct unwritten *check, const struct step *step) {
  const struct decoded *instruction = step->instruction;
  if (isa_layout_of(instruction->op)->has_condition)
    check_condition(check, instruction->constant);
  if (step_stack_effect(step) > 0)
    push(&check->r, KNOWN);
  if (step_stack_effect(step) >= 0)
    return;
  require(check, pop(&check->r), "a return address");
  for (unsigned i = check->stack ? software_stack_take_dead_words(check->stack) : 0; i > 0; i--)
    forget(check, check->machine->cpu.ar[AR_STACK] + i, CAUSE_LEFT_STACK);
}

/* Moves */

/* What a form that writes its operand puts there. */
static struct shadow stored_by(struct unwritten *check, const struct step *step) {
  struct registers *r = &check->r;
  const struct decoded *instruction = step->instruction;
  enum isa_op op = instruction->op;
  switch (op) {
  case ISA_SACL:
  case ISA_SACH:
    return with_bits(r->acc,
                     r->acc.unknown << instruction->shift >> (op == ISA_SACH ? ISA_WORD_BITS : 0));
  case ISA_SPL:
  case ISA_SPH:
    return with_bits(r->p, unwritten_shifted_product(check).unknown >>
                               (op == ISA_SPH ? ISA_WORD_BITS : 0));
  case ISA_SAR:
    return r->ar[instruction->ar];
  case ISA_SST1:
    return merged(r->c, r->tc, r->c.unknown * ST1_C | r->tc.unknown * ST1_TC);
  case ISA_POPD:
    return pop(r);
  default:
    return instruction->has_other ? load(check, instruction->other_space, step->other_address)
                                  : KNOWN;
  }
}

static struct shadow bit_of(struct shadow shadow, unsigned mask) {
  return with_bits(shadow, (shadow.unknown & mask) != 0);
}

/* The forms that write neither memory nor the registers of the ALU and the multiplier. */
static void follow_other(struct unwritten *check, const struct step *step, struct shadow operand) {
  enum { TOP_BIT = 0x8000 };
  struct registers *r = &check->r;
  const struct cpu *before = &check->machine->before;
  const struct decoded *instruction = step->instruction;
  struct shadow *current = &r->ar[before->arp];
  switch (instruction->op) {
  case ISA_LAR:
  case ISA_LAR_IMM:
  case ISA_LAR_LONG:
    r->ar[instruction->ar] = operand;
    break;
  case ISA_ADRK:
  case ISA_SBRK:
    current->unknown = (uint16_t)and_above(current->unknown);
    break;
  case ISA_CMPR:
    r->tc = if_any(current->unknown ? *current : r->ar[0], 1);
    break;
  case ISA_BIT:
    r->tc = bit_of(operand, TOP_BIT >> instruction->shift);
    break;
  case ISA_BITT:
    r->tc = r->t.unknown % ISA_WORD_BITS ? with_bits(r->t, 1)
                                         : bit_of(operand, TOP_BIT >> before->t % ISA_WORD_BITS);
    break;
  case ISA_LST1:
  case ISA_CLRC_C:
  case ISA_SETC_C:
  case ISA_CLRC_TC:
  case ISA_SETC_TC:
    r->c = isa_forms[instruction->op].writes & ISA_RES_C ? bit_of(operand, ST1_C) : r->c;
    r->tc = isa_forms[instruction->op].writes & ISA_RES_TC ? bit_of(operand, ST1_TC) : r->tc;
    break;
  case ISA_PUSH:
  case ISA_PSHD:
    push(r, instruction->op == ISA_PUSH ? r->acc : operand);
    break;
  case ISA_RPT:
  case ISA_LDP:
    require(check, operand, instruction->op == ISA_RPT ? "a repeat count" : "the data page");
    break;
  default:
    break;
  }
}

static void follow_instruction(struct unwritten *check, const struct step *step) {
  const struct decoded *instruction = step->instruction;
  const struct isa_form *form = &isa_forms[instruction->op];
  struct shadow operand =
      instruction->reads_operand ? load(check, SPACE_DATA, step->address) : KNOWN;
  if (form->reads & ISA_RES_ACC &&
      (form->writes & ISA_RES_PC || form->timing == ISA_TIMING_TRANSFER))
    require(check, with_bits(check->r.acc, (uint16_t)check->r.acc.unknown), "a program address");
  if (instruction->writes_operand)
    store(check, SPACE_DATA, step->address, stored_by(check, step));
  follow_addressing(check, step);
  if (step->moved)
    store(check, SPACE_DATA, step->address + 1, operand);
  if (instruction->writes_other)
    store(check, instruction->other_space, step->other_address, operand);
  else if (form->writes & ISA_RES_PC)
    follow_control(check, step);
  else if (instruction->op == ISA_POP)
    check->r.acc = pop(&check->r);
  else if (form->writes & (ISA_RES_T | ISA_RES_P) ||
           (form->reads & ISA_RES_P && form->writes & ISA_RES_ACC))
    unwritten_follow_multiplier(check, step, operand);
  else if (form->writes & ISA_RES_ACC)
    unwritten_follow_alu(check, step, operand);
  else
    follow_other(check, step, operand);
}

static void forget_registers(struct registers *r) {
  struct shadow unset = {ALL_BITS, {.cause = CAUSE_RESET}};
  *r = (struct registers){
      .acc = unset, .p = unset, .t = with_bits(unset, UINT16_MAX), .tc = with_bits(unset, 1)};
  for (unsigned i = 0; i < ISA_AR_COUNT; i++)
    r->ar[i] = r->t;
}

static void observe(void *context, const struct step *step) {
  struct unwritten *check = context;
  struct registers *r = &check->r;
  switch (step->kind) {
  case STEP_INSTRUCTION:
    follow_instruction(check, step);
    break;
  case STEP_INTERRUPT:
    push(r, KNOWN);
    break;
  case STEP_RESET:
    forget_registers(r);
    break;
  case STEP_HOST_READ: {
    struct shadow word = load(check, SPACE_DATA, step->address);
    require(check, with_bits(word, word.unknown & step->operand), "a request to the host");
    break;
  }
  case STEP_HOST_WRITE:
    store(check, SPACE_DATA, step->address, KNOWN);
    break;
  case STEP_HOST_RESULT:
    r->acc = KNOWN;
    break;
  case STEP_HOST_REGISTERS:
    *r = (struct registers){0};
    break;
  case STEP_EXIT:
    require(check, with_bits(r->acc, r->acc.unknown & UINT8_MAX), "the exit status");
    break;
  case STEP_SLEEP:
  case STEP_PAUSE:
    break;
  }
}

void unwritten_exempt(struct unwritten *check, const struct extent *function) {
  if (!check->is_exempt)
    check->is_exempt =
        ARENA_ARRAY(check->calls->arena, bool, check->machine->program->functions->len);
  check->is_exempt[function->index] = true;
}

/* An image names its own exemptions by symbols. The linker may have dropped such a function. */
static void exempt_marked_functions(struct unwritten *check) {
  static const char prefix[] = "C$$READS_UNWRITTEN$";
  const struct program *program = check->machine->program;
  FOR_EACH (const struct coff_symbol, symbol, program->image->symbols) {
    const struct extent *function =
        g_str_has_prefix(symbol->name, prefix)
            ? program_find_function(program, symbol->name + strlen(prefix))
            : NULL;
    if (function)
      unwritten_exempt(check, function);
  }
}

struct unwritten *unwritten_check_new(struct arena *arena, struct calls *calls,
                                      struct software_stack *stack) {
  struct machine *machine = calls->machine;
  struct unwritten *check = ARENA_NEW(arena, struct unwritten);
  check->machine = machine;
  check->calls = calls;
  check->stack = stack;
  exempt_marked_functions(check);
  check->cells = arena_own(arena, g_new0(struct cell, machine->bus.cell_count), g_free);
  machine_observe(machine, observe, check);
  return check;
}
