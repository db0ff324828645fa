/* Runs the final code, by the semantics of lib/semantics. */
#include "check.h"

#include <string.h>

static const struct line *current_line(const struct check *c) {
  return line_at(c, c->state->pc);
}

static struct bits *register_of(struct check *c, unsigned reg) {
  return &c->state->registers[reg];
}

static struct bits *current_register(struct check *c) {
  struct bits arp = *register_of(c, CHIP_ARP);
  c->chip.lacks_arp |= arp.node != NULL;
  return register_of(c, CHIP_AR0 + (arp.number & (ISA_AR_COUNT - 1)));
}

/* What the chip sees of the outside */

static const struct effect *use_port(struct check *c, enum op op, struct bits port) {
  const struct effect *event = take_event(c, op, "uses a port");
  if (event)
    expect(c, port, bits_number(event->step->value), WORD_BITS, "a port");
  return event;
}

static struct bits chip_reads(struct chip *chip, enum chip_space space, struct bits address) {
  struct check *c = (struct check *)chip;
  struct constant direct = current_line(c)->direct;
  if (space == CHIP_DATA && direct.symbol && direct.symbol->is_pool &&
      terms_identical(address, address_of(c, direct)))
    return term_word(&c->terms, address_of(c, initial_word(direct.symbol, direct.value)));
  if (space != CHIP_IO)
    return space == CHIP_DATA ? code_reads(c, address) : read_program(c, address);
  const struct effect *event = use_port(c, OP_IN, address);
  return event ? event->value : bits_number(0);
}

static void chip_writes(struct chip *chip, enum chip_space space, struct bits address,
                        struct bits word) {
  struct check *c = (struct check *)chip;
  const struct effect *event = space == CHIP_IO ? use_port(c, OP_OUT, address) : NULL;
  if (event)
    expect(c, word, event->arguments[0], WORD_BITS, "the word for a port");
  else if (space == CHIP_DATA)
    code_writes(c, address, word);
  else
    STOP(c, DIFFERS, "the code writes to program memory");
}

static struct bits chip_direct(struct chip *chip) {
  struct check *c = (struct check *)chip;
  struct constant direct = current_line(c)->direct;
  if (!terms_identical(term_word(&c->terms, *register_of(c, CHIP_DP)), page_of_address(c, direct)))
    STOP(c, DIFFERS, "DP is not the page of %s",
         direct.symbol ? direct.symbol->name : "an address");
  return address_of(c, direct);
}

void connect_chip(struct check *c) {
  c->chip =
      (struct chip){algebra_of(c), .read = chip_reads, .write = chip_writes, .direct = chip_direct};
}

/* Lines that stand for an event of the source */

/* Statements in a row may have become one. */
static void run_assembly(struct check *c, const char *text) {
  bool is_opaque = false;
  const struct effect *last = NULL, *event;
  while ((event = next_event(c, OP_ASM)) && *text && g_str_has_prefix(text, event->step->text) &&
         (last = take_event(c, OP_ASM, ""))) {
    text += strlen(event->step->text);
    text += *text == '\n';
    is_opaque |= event->step->value == ASM_OPAQUE;
  }
  if (*text)
    STOP(c, DIFFERS, "an asm() is out of place");
  if (is_opaque)
    run_unseen_assembly(c);
  if (last && last->step->words)
    *register_of(c, CHIP_ACC) = last->value;
}

static void run_spin(struct check *c, const struct line *line) {
  const struct effect *event = take_event(c, OP_SPIN, "waits");
  if (!event)
    return;
  expect(c, *current_register(c), event->arguments[0], WORD_BITS, "the count of a wait");
  expect(c, bits_number(line->constant.value), bits_number(event->step->value), WORD_BITS,
         "the pace of a wait");
  *current_register(c) = bits_number(WORD_MASK);
}

static void run_special(struct check *c, enum isa_op op) {
  const struct effect *event = next_event(c, OP_INSTRUCTION);
  bool is_seen =
      op == ISA_IDLE || (!(isa_forms[op].writes & ISA_RES_ARP) &&
                         isa_forms[op].writes & (ISA_RES_INTM | ISA_RES_CNF | ISA_RES_XF));
  if ((event && event->step->value == op) || (is_seen && !ends_handler(c, c->state->pc))) {
    event = take_event(c, OP_INSTRUCTION, "changes the state of the chip");
    if (event && event->step->value != op)
      STOP(c, DIFFERS, "%s stands for %s", isa_forms[op].mnemonic,
           isa_forms[event->step->value].mnemonic);
  }
}

/* The registers that the source reserves are its own to read and write. Returns the event for that,
 * now done. */
static const struct effect *use_reserved(struct check *c, enum op op, unsigned reg) {
  const struct effect *event = next_event(c, op);
  if (event && event->step->value == reg)
    return take_event(c, op, "");
  if (c->source->reserved_registers >> reg & 1 && !c->fn->is_handler)
    STOP(c, MAY_DIFFER, "the code uses AR%u, which is reserved", reg);
  return NULL;
}

/* The event whose value the instruction stores, or NULL. */
static const struct effect *fetch_state(struct check *c,
                                        const struct isa_instruction *instruction) {
  if (instruction->op == ISA_SST0 && next_event(c, OP_GET_STATUS))
    return take_event(c, OP_GET_STATUS, "");
  return instruction->op == ISA_SAR ? use_reserved(c, OP_GET_REGISTER, instruction->ar) : NULL;
}

static void note_register_load(struct check *c, unsigned reg) {
  const struct effect *event = use_reserved(c, OP_SET_REGISTER, reg);
  if (!event)
    return;
  expect(c, *register_of(c, CHIP_AR0 + reg), event->arguments[0], WORD_BITS, "a register variable");
  *register_of(c, CHIP_AR0 + reg) = c->entry[CHIP_AR0 + reg]; /* callers expect the change */
}

/* What lies above AR1 is lost, and an object that it has passed is no longer free. */
static void note_stack_move(struct check *c, struct bits before) {
  struct bits now = *register_of(c, CHIP_AR0 + STACK_POINTER);
  if (terms_identical(before, now))
    return;
  forget_cells(c, term_plus(now, 1), ISA_SPACE_WORDS);
  if (!is_cell(c, term_word(&c->terms, before), &(int){0}))
    forget_cells(c, before, 1);
}

/* Instructions */

static struct bits constant_of(struct check *c, const struct line *line) {
  return line->instruction.op == ISA_LDP_IMM ? page_of_address(c, line->constant)
                                             : address_of(c, line->constant);
}

static struct bits execute(struct check *c, const struct line *line, struct bits pass) {
  struct isa_instruction instruction = line->instruction;
  struct bits stack = *register_of(c, CHIP_AR0 + STACK_POINTER);
  run_special(c, instruction.op);
  const struct effect *fetched = fetch_state(c, &instruction);
  instruction.op = fetched ? ISA_SPLK : instruction.op;
  struct bits outcome =
      chip_execute(&c->chip, &instruction, fetched ? fetched->value : constant_of(c, line), pass);
  if (isa_forms[instruction.op].writes & ISA_RES_NAMED_AR)
    note_register_load(c, instruction.ar);
  note_stack_move(c, stack);
  *register_of(c, CHIP_ARP) = term_force(&c->terms, *register_of(c, CHIP_ARP));
  c->steps_taken++;
  return outcome;
}

static struct effect *find_run(struct check *c, struct bits count) {
  for (unsigned i = c->state->first_pending; i < c->state->effects->len; i++) {
    struct effect *effect = effect_at(c->state, i);
    if (effect->is_barrier && effect->is_pending)
      break;
    if (effect->kind == EFFECT_RUN && effect->is_pending &&
        are_same(c, effect->address, count, WORD_BITS))
      return effect;
  }
  return NULL;
}

/* All passes are alike, so if any one of them does what the source's does, all do. */
static void run_any_pass(struct check *c, const struct line *line, struct effect *run,
                         struct bits count) {
  struct algebra *a = algebra_of(c);
  enum bits_op walk = line->instruction.update == ISA_UPDATE_INCREMENT ? BITS_ADD : BITS_SUB;
  struct bits *walker = current_register(c), start = *walker;
  complete_effect(c, run);
  *walker = bits_apply(a, walk, start, run->value);
  execute(c, line, run->value);
  *walker = bits_apply(a, walk, start, term_plus(count, 1));
  *register_of(c, CHIP_ACC) = bits_apply(a, BITS_ADD, *register_of(c, CHIP_ACC), run->arguments[0]);
  if (isa_forms[line->instruction.op].writes & ISA_RES_T)
    *register_of(c, CHIP_T) = unknown_bits(c, WORD_BITS);
}

static void run_repeated(struct check *c, struct bits count) {
  const struct line *line = line_at(c, ++c->state->pc);
  enum isa_op op = line->instruction.op;
  enum isa_update update = line->instruction.update;
  count = term_force(&c->terms, count);
  bool walks = (update == ISA_UPDATE_INCREMENT || update == ISA_UPDATE_DECREMENT) &&
               !line->instruction.sets_arp;
  struct effect *run = walks ? find_run(c, count) : NULL;
  if (line->kind != LINE_INSTRUCTION || !isa_forms[op].repeatable) {
    STOP(c, DIFFERS, "RPT stands before what cannot be repeated");
  } else if (run) {
    run_any_pass(c, line, run, count);
  } else if (op == ISA_SFL || op == ISA_SFR) {
    chip_skip_shifts(&c->chip, op, count);
    execute(c, line, bits_number(0));
  } else if (count.node) {
    STOP(c, CANNOT_TELL, "the count of an RPT is not the source's");
  } else {
    for (int64_t pass = 0; pass <= count.number && !c->is_stopped; pass++)
      execute(c, line, bits_number(pass));
  }
}

/* Jumps */

void jump_to(struct check *c, struct bits address) {
  address = term_word(&c->terms, address);
  if (address.node || address.number >= c->code->len)
    STOP(c, address.node ? CANNOT_TELL : MAY_DIFFER, "a jump leads nowhere");
  else
    c->state->pc = address.number;
}

void take_branch(struct check *c, struct state *state, bool is_taken) {
  int target = line_at(c, state->pc)->target;
  state->pc = !is_taken ? state->pc + 1 : target == NO_TARGET ? c->code->len - 1 : (unsigned)target;
}

static void return_to(struct check *c, struct bits address) {
  address = term_word(&c->terms, address);
  if (address.node || address.number >= c->code->len)
    leave_function(c, address);
  else
    c->state->pc = address.number;
}

static void transfer(struct check *c, const struct line *line) {
  enum isa_op op = line->instruction.op;
  struct bits next = bits_number(c->state->pc + 1);
  if (op == ISA_RET) {
    return_to(c, chip_jump(&c->chip, op, next, next));
  } else if (line->target != NO_TARGET) {
    chip_jump(&c->chip, op, next, next);
    c->state->pc = line->target;
  } else if (op == ISA_CALL || op == ISA_CALA || op == ISA_B) {
    struct bits caller = op == ISA_B ? chip_jump(&c->chip, ISA_RET, next, next) : next;
    call_function(c, line, op == ISA_CALA ? *register_of(c, CHIP_ACC) : constant_of(c, line),
                  op == ISA_B);
    if (op == ISA_B)
      chip_jump(&c->chip, ISA_CALL, next, caller);
    c->state->pc++;
  } else {
    STOP(c, DIFFERS, "the code has %s", isa_forms[op].mnemonic);
  }
}

static bool run_instruction(struct check *c, const struct line *line, struct bits *choice) {
  enum isa_op op = line->instruction.op;
  *choice = execute(c, line, bits_number(0));
  if (op == ISA_RPT || op == ISA_RPT_IMM)
    run_repeated(c, *choice);
  if (op == ISA_BCND || op == ISA_BANZ || op == ISA_BACC) {
    *choice = term_force(&c->terms, op == ISA_BACC ? *register_of(c, CHIP_ACC) : *choice);
    return false;
  }
  if (isa_forms[op].writes & ISA_RES_PC)
    transfer(c, line);
  else
    c->state->pc++;
  return true;
}

bool run_line(struct check *c, struct bits *choice) {
  const struct line *line = current_line(c);
  const struct isa_instruction *instruction = &line->instruction;
  bool goes_on = true;
  c->line = line->source.line ? line->source : c->line;
  bool needs_arp = instruction->update || (instruction->indirect &&
                                           isa_forms[instruction->op].timing != ISA_TIMING_BRANCH &&
                                           instruction->op != ISA_MAR);
  if (line->kind == LINE_END) {
    STOP(c, DIFFERS, "the code runs off its end%s%s",
         has_pending_effects(c->state) ? " before " : "",
         has_pending_effects(c->state) ? describe_pending(c) : "");
  } else if (needs_arp && register_of(c, CHIP_ARP)->node) {
    STOP(c, DIFFERS, "ARP is not known");
  } else if (line->kind == LINE_INSTRUCTION) {
    goes_on = run_instruction(c, line, choice);
  } else {
    line->kind == LINE_SPIN ? run_spin(c, line) : run_assembly(c, line->text);
    c->state->pc++;
  }
  if (c->chip.lacks_arp)
    STOP(c, DIFFERS, "ARP is not known");
  return goes_on || c->is_stopped;
}
