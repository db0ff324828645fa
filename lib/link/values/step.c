/* One instruction on an abstract state: its addressing, its moves, the status bits, and jumps. */
#include "state.h"

#include "c2xx/semihost.h"
#include "sections.h"

/* Fields of the status registers. */
enum { ST_POINTER = 13, ST0_OVM = 11, ST0_INTM = 9, ST1_SXM = 10, ST1_PM = 0 };
enum { DP_BITS = 9, POINTER_BITS = 3, PM_BITS = 2 };

/* A shorter repeat, as of a small copy, is executed pass by pass. */
enum { MAX_SEPARATE_PASSES = 8, MAX_KNOWN_PASSES = 256 };

struct execution {
  struct machine *m;
  struct state *state;
  const struct step_of_code *step;
  struct step_facts *facts;
  unsigned pass;
};

static struct value word_of(uint32_t number) {
  return value_constant(ISA_WORD_BITS, number);
}

static struct value constant_of(const struct step_of_code *step) {
  const struct relocation *relocation = step->constant_relocation;
  if (relocation && relocation->type == COFF_PARTLS7)
    relocation = NULL;
  return memory_address(relocation, step->instruction.constant);
}

/* Where the state has lost ARP, as after LST, the graph may still know it. */
static int arp_of(const struct state *state, const struct step_of_code *step) {
  return state->modes[MODE_ARP] != UNKNOWN_MODE ? state->modes[MODE_ARP]
         : step->arp != VARIES                  ? step->arp
                                                : UNKNOWN_MODE;
}

static struct value current_register(const struct state *state, const struct step_of_code *step) {
  int arp = arp_of(state, step);
  struct value value = state->registers[MAX(arp, 0)];
  for (unsigned ar = 1; arp == UNKNOWN_MODE && ar < ISA_AR_COUNT; ar++)
    value = value_join(value, state->registers[ar]);
  return value;
}

static void move_register(struct machine *m, struct state *state, const struct step_of_code *step,
                          struct value by, bool subtracts) {
  int arp = arp_of(state, step);
  for (int ar = MAX(arp, 0); ar < (arp == UNKNOWN_MODE ? ISA_AR_COUNT : arp + 1); ar++) {
    struct value old = state->registers[ar];
    struct value new = subtracts ? value_subtract(old, by) : value_add(old, by);
    new.region = old.region && !by.region ? old.region : new.region;
    state->registers[ar] = machine_name(m, arp == UNKNOWN_MODE ? value_join(old, new) : new);
  }
}

/* How far so many updates move the register, up or down. */
static struct value distance_of(const struct state *state, enum isa_update update,
                                struct interval passes) {
  struct value count = value_between(ISA_WORD_BITS, passes.low, (int64_t)passes.low + passes.span);
  if (update == ISA_UPDATE_INCREMENT || update == ISA_UPDATE_DECREMENT)
    return count;
  if (update == ISA_UPDATE_ADD_REVERSED || update == ISA_UPDATE_SUB_REVERSED)
    return value_unknown(ISA_WORD_BITS);
  return passes.low == 1 && !passes.span
             ? state->registers[0]
             : value_word_at(value_multiply(state->registers[0], count, true), 0);
}

static bool goes_down(enum isa_update update) {
  return update == ISA_UPDATE_DECREMENT || update == ISA_UPDATE_SUB_AR0;
}

static void update_register(struct machine *m, struct state *state, const struct step_of_code *step,
                            struct interval passes) {
  const struct isa_instruction *instruction = &step->instruction;
  if (!instruction->indirect)
    return;
  if (instruction->op == ISA_NORM)
    passes = (struct interval){0, passes.low + passes.span};
  if (instruction->update != ISA_UPDATE_NONE)
    move_register(m, state, step, distance_of(state, instruction->update, passes),
                  goes_down(instruction->update));
  if (instruction->sets_arp) {
    state->modes[MODE_ARB] = passes.low == 1 ? arp_of(state, step) : UNKNOWN_MODE;
    state->modes[MODE_ARP] = instruction->next_arp;
  }
}

static bool is_page_of(const struct machine *m, struct value page,
                       const struct relocation *operand) {
  const struct input_section *section = region_section(m, page.region);
  return section && operand && section == operand->section && value_is_constant(page) &&
         (page.number == operand->addend ||
          (section->is_blocked &&
           page.number >> ISA_PAGE_BITS == operand->addend >> ISA_PAGE_BITS));
}

/* Compiled code knows what it does with DP; only asm() in it can be told, by a page number. */
static void check_page(const struct execution *run, struct value page) {
  const struct relocation *operand = run->step->operand_relocation;
  bool is_number = value_is_constant(page) && !page.region;
  if ((run->step->at.section->object->is_compiled && !is_number) ||
      is_page_of(run->m, page, operand))
    return;
  if (region_section(run->m, page.region))
    g_hash_table_add(run->m->values->mispaged, (void *)region_section(run->m, page.region));
  if (operand && operand->section)
    g_hash_table_add(run->m->values->mispaged, operand->section);
}

static struct value direct_address(const struct execution *run) {
  const struct step_of_code *step = run->step;
  bool is_on_page_0 = step->instruction.op == ISA_SST0 || step->instruction.op == ISA_SST1;
  struct value page = is_on_page_0 ? word_of(0) : run->state->registers[REGISTER_DP];
  struct value named = memory_address(step->operand_relocation, step->instruction.offset);
  if (run->m->effort == EFFORT_GLANCE)
    check_page(run, page);
  if (!value_is_constant(page))
    return named.region ? named : value_unknown(ISA_WORD_BITS);
  struct value address = word_of(page.ones << ISA_PAGE_BITS | named.ones % ISA_PAGE_WORDS);
  address.region = named.region ? named.region : page.region;
  return named.region && step->at.section->object->is_compiled ? named : address;
}

/* All the addresses that so many passes reach from there. */
static struct value swept(struct value address, struct value distance, bool is_down) {
  struct value all = is_down ? value_subtract(address, distance) : value_add(address, distance);
  all.region = address.region && !distance.region ? address.region : all.region;
  return all;
}

static struct value data_address(const struct execution *run, uint32_t passes) {
  const struct isa_instruction *instruction = &run->step->instruction;
  if (!instruction->indirect)
    return direct_address(run);
  struct value address = current_register(run->state, run->step);
  uint32_t place = address.range.low + address.offset;
  run->facts->walks |= run->facts->last_call == run->m->call && run->facts->last_address != place &&
                       run->step->block->loop;
  run->facts->last_address = place;
  run->facts->last_call = run->m->call;
  if (passes == 1 || instruction->update == ISA_UPDATE_NONE)
    return address;
  return swept(address,
               distance_of(run->state, instruction->update, (struct interval){0, passes - 1}),
               goes_down(instruction->update));
}

static struct value other_address(const struct execution *run, uint32_t passes) {
  struct value address = isa_forms[run->step->instruction.op].words == 1
                             ? value_word_at(run->state->registers[REGISTER_ACC], 0)
                             : constant_of(run->step);
  return swept(address, value_between(ISA_WORD_BITS, run->pass, run->pass + passes - 1), false);
}

static void put_field(struct value *word, unsigned position, unsigned bits, int value) {
  if (value == UNKNOWN_MODE)
    return;
  word->ones |= (uint32_t)value << position;
  word->zeros |= (~(uint32_t)value & bits_mask(bits)) << position;
}

static int field_of(struct value word, unsigned position, unsigned bits) {
  uint32_t mask = bits_mask(bits);
  return ((word.zeros | word.ones) >> position & mask) == mask ? (int)(word.ones >> position & mask)
                                                               : UNKNOWN_MODE;
}

static struct value status_word(const struct execution *run, bool is_st1) {
  const int *modes = run->state->modes;
  struct value word = value_unknown(ISA_WORD_BITS);
  put_field(&word, ST_POINTER, POINTER_BITS,
            is_st1 ? modes[MODE_ARB] : arp_of(run->state, run->step));
  put_field(&word, is_st1 ? ST1_SXM : ST0_OVM, 1, modes[is_st1 ? MODE_SXM : MODE_OVM]);
  put_field(&word, is_st1 ? ST1_PM : ST0_INTM, is_st1 ? PM_BITS : 1,
            modes[is_st1 ? MODE_PM : MODE_INTM]);
  word = value_from_bits(ISA_WORD_BITS, word.zeros, word.ones);
  word.region = is_st1 ? REGION_NONE : REGION_STATUS;
  return word;
}

/* Returns false if the instruction stores nothing that it has in a register or in its own words. */
static bool stored_word(const struct execution *run, struct value *word) {
  const struct isa_instruction *instruction = &run->step->instruction;
  const struct value *registers = run->state->registers;
  switch (instruction->op) {
  case ISA_SACL:
    *word = value_word_at(value_shift_left(registers[REGISTER_ACC], instruction->shift), 0);
    return true;
  case ISA_SACH:
    *word = value_word_at(registers[REGISTER_ACC], ISA_WORD_BITS - instruction->shift);
    return true;
  case ISA_SPL:
  case ISA_SPH:
    *word = value_word_at(arithmetic_product(run->state),
                          instruction->op == ISA_SPH ? ISA_WORD_BITS : 0);
    return true;
  case ISA_SAR:
    *word = registers[instruction->ar];
    return true;
  case ISA_POPD:
    *word = registers[REGISTER_PUSHED];
    return true;
  case ISA_SPLK:
    *word = constant_of(run->step);
    return true;
  case ISA_SST0:
  case ISA_SST1:
    *word = status_word(run, instruction->op == ISA_SST1);
    return true;
  default:
    *word = value_unknown(ISA_WORD_BITS);
    return instruction->op == ISA_IN;
  }
}

static void note_stored(struct step_facts *facts, struct value word) {
  facts->clears |= word.zeros;
  facts->may_set |= ~word.zeros;
}

/* A prologue saves the caller's frame pointer and register variables. */
static bool saves_register(const struct step_of_code *step) {
  enum { FIRST_REGISTER_VARIABLE = 6 };
  unsigned ar = step->instruction.ar;
  if (step->instruction.op != ISA_SAR || step->block->index || step->block->loop ||
      (ar && ar < FIRST_REGISTER_VARIABLE))
    return false;
  for (struct step_of_code *const *before = step->block->steps; *before != step; before++)
    if ((*before)->arp == (int)ar ||
        (isa_forms[(*before)->instruction.op].writes & ISA_RES_NAMED_AR &&
         (*before)->instruction.ar == ar))
      return false;
  return true;
}

static void store(const struct execution *run, struct value address, struct value word) {
  struct cell *cell =
      memory_write(run->m, run->state, address, word, &run->facts->data, !run->facts->walks);
  note_stored(run->facts, word);
  if (cell)
    cell->is_saved_register =
        word.region == REGION_STATUS || (cell->key >= ON_STACK && saves_register(run->step));
}

/* Does all that the instruction does with memory, and returns its operand. */
static struct value access_memory(const struct execution *run, uint32_t passes) {
  enum isa_op op = run->step->instruction.op;
  const struct isa_form *form = &isa_forms[op];
  struct step_facts *facts = run->facts;
  if (!((form->reads | form->writes) & ISA_RES_MEM))
    return constant_of(run->step);
  struct value address = data_address(run, passes), word;
  bool reads_program = form->reads & ISA_RES_PROGRAM;
  if (form->timing == ISA_TIMING_IN || form->timing == ISA_TIMING_OUT)
    memory_note(run->m,
                swept(constant_of(run->step), value_between(ISA_WORD_BITS, 0, passes - 1), false),
                SPACE_IO, &facts->other);
  if (op == ISA_TBLW || form->timing == ISA_TIMING_MAC)
    memory_note(run->m, other_address(run, passes), SPACE_PROGRAM, &facts->other);
  if (op == ISA_BLDD_FROM)
    word = memory_read(run->m, run->state, other_address(run, passes), &facts->other, false);
  else if (reads_program && form->timing == ISA_TIMING_TRANSFER)
    word = memory_read_program(run->m, other_address(run, passes), &facts->other);
  else if (!stored_word(run, &word))
    word = memory_read(run->m, run->state, address, &facts->data, !facts->walks);
  if (op == ISA_BLDD_TO)
    memory_write(run->m, run->state, other_address(run, passes), word, &facts->other,
                 !facts->walks);
  else if (form->timing == ISA_TIMING_MOVE || op == ISA_MACD)
    memory_write(run->m, run->state, value_add(address, word_of(1)), word, &(struct operand){0},
                 false);
  else if (form->writes & ISA_RES_MEM)
    store(run, address, word);
  else if (op == ISA_OUT)
    note_stored(facts, word);
  if (op == ISA_OUT && constant_of(run->step).ones == run->m->link->device->wait_register_address)
    run->state->modes[MODE_WAITS_ARE_SET] = YES;
  return word;
}

static void load_register(const struct execution *run, unsigned ar, struct value word) {
  const struct input_section *section = region_section(run->m, word.region);
  run->state->registers[ar] = machine_name(run->m, word);
  if (ar == STACK_POINTER && section && section_is(section, ".stack")) {
    memory_forget(run->state, FORGET_STACK);
    state_set_stack_pointer(run->state, STACK_ORIGIN, (struct reach){STACK_ORIGIN, UINT16_MAX});
  }
}

static void load_page(const struct execution *run, struct value word) {
  const struct relocation *relocation = run->step->constant_relocation;
  bool is_relocated = run->step->instruction.op == ISA_LDP_IMM && relocation;
  struct value page = value_unknown(ISA_WORD_BITS);
  if (is_relocated) {
    page = word_of(word.ones >> ISA_PAGE_BITS);
    page.region = word.region;
    page.number = word.region ? relocation->addend : 0;
  } else if (field_of(word, 0, DP_BITS) != UNKNOWN_MODE) {
    page = word_of(field_of(word, 0, DP_BITS));
  }
  run->state->registers[REGISTER_DP] = machine_name(run->m, page);
}

static void load_status(const struct execution *run, struct value word, bool is_st1) {
  int *modes = run->state->modes;
  modes[MODE_ARP] = field_of(word, ST_POINTER, POINTER_BITS);
  if (is_st1) {
    modes[MODE_ARB] = modes[MODE_ARP];
    modes[MODE_SXM] = field_of(word, ST1_SXM, 1);
    modes[MODE_PM] = field_of(word, ST1_PM, PM_BITS);
    run->state->flags[FLAG_C] = run->state->flags[FLAG_TC] = (struct flag){.truth = MAYBE};
  } else {
    modes[MODE_OVM] = field_of(word, ST0_OVM, 1);
    load_page(run, word);
  }
}

/* Whether a count above 255 works is not known, so that compiled code and the runtime have none. */
static void start_repeat(const struct execution *run, struct value count) {
  const struct object *object = run->step->at.section->object;
  int64_t least = value_least(count, false), most = value_most(count, false);
  if (object->is_compiled || object_is_runtime(object))
    most = MAX(MIN(most, MAX_KNOWN_PASSES - 1), least);
  most = MIN(most, (int64_t)stated_passes(run->m->values->graph, run->step) - 1);
  run->state->passes = (struct interval){MIN(least, most) + 1, most - MIN(least, most)};
}

/* `word` is the operand of PSHD. */
static void use_hardware_stack(struct machine *m, struct state *state, enum isa_op op,
                               struct value word) {
  struct value *top = &state->registers[REGISTER_PUSHED], *acc = &state->registers[REGISTER_ACC];
  if (op == ISA_POP)
    *acc = value_extend(*top, false);
  else if (op != ISA_POPD)
    state->escaped = reach_join(state->escaped, top->reach);
  *top = machine_name(m, op == ISA_PSHD   ? word
                         : op == ISA_PUSH ? value_word_at(*acc, 0)
                                          : value_unknown(ISA_WORD_BITS));
}

/* Returns false if the instruction is none of those on address registers and status. */
static bool control(const struct execution *run, struct value word) {
  const struct isa_instruction *instruction = &run->step->instruction;
  struct state *state = run->state;
  enum isa_op op = instruction->op;
  uint32_t writes = isa_forms[op].writes;
  if (writes & ISA_RES_NAMED_AR)
    load_register(run, instruction->ar, word);
  else if (op == ISA_ADRK || op == ISA_SBRK)
    move_register(run->m, state, run->step, word_of(word.ones), op == ISA_SBRK);
  else if (op == ISA_LST0 || op == ISA_LST1)
    load_status(run, word, op == ISA_LST1);
  else if (writes & ISA_RES_DP)
    load_page(run, word);
  else if (op == ISA_RPT || op == ISA_RPT_IMM)
    start_repeat(run, word);
  else if (op == ISA_SPM)
    state->modes[MODE_PM] = instruction->constant;
  else if (writes & ISA_RES_SXM)
    state->modes[MODE_SXM] = op == ISA_SETC_SXM;
  else if (writes & ISA_RES_OVM)
    state->modes[MODE_OVM] = op == ISA_SETC_OVM;
  else if (writes & ISA_RES_INTM)
    state->modes[MODE_INTM] = op == ISA_SETC_INTM;
  else if (writes & ISA_RES_STACK)
    use_hardware_stack(run->m, state, op, word);
  else
    return false;
  if (op == ISA_CLRC_INTM) {
    memory_forget(state, FORGET_SHARED);
    run->m->values->may_interrupt_at_reset_waits |= state->modes[MODE_WAITS_ARE_SET] != YES;
  }
  return true;
}

static void execute_passes(const struct execution *run, struct interval passes) {
  const struct isa_instruction *instruction = &run->step->instruction;
  const struct isa_form *form = &isa_forms[instruction->op];
  uint32_t most = passes.low + passes.span;
  if (most > 1 && form->writes & ISA_RES_STACK)
    use_hardware_stack(run->m, run->state, ISA_CALL, word_of(0));
  struct value word = access_memory(run, most);
  update_register(run->m, run->state, run->step, passes);
  if (control(run, word) ||
      !(form->writes & (ISA_RES_ACC | ISA_RES_P | ISA_RES_T | ISA_RES_C | ISA_RES_TC)))
    return;
  if (most == 1)
    arithmetic_execute(run->m, run->state, instruction, word);
  else
    arithmetic_repeat(run->m, run->state, instruction, word, passes);
}

void step_execute(struct machine *m, struct state *state, const struct step_of_code *step,
                  struct step_facts *facts) {
  static const struct interval once = {1, 0};
  struct execution run = {m, state, step, facts, 0};
  struct interval passes = state->passes;
  state->passes = (struct interval){0};
  facts->passes = MAX(facts->passes, passes.low + passes.span);
  if (passes.span || passes.low > MAX_SEPARATE_PASSES ||
      (passes.low && step->instruction.sets_arp)) {
    execute_passes(&run, passes);
    return;
  }
  do
    execute_passes(&run, once);
  while (++run.pass < passes.low);
}

/* The conditions of a jump, each as a flag that must be set. Returns their number. */
static unsigned conditions_of(const struct state *state, const struct step_of_code *step,
                              struct flag flags[], struct interval *wanted) {
  static const struct {
    unsigned condition;
    struct interval interval;
  } tests[] = {{ISA_COND_EQ, {0, 0}},
               {ISA_COND_NEQ, {1, UINT32_MAX - 1}},
               {ISA_COND_LT, {(uint32_t)INT32_MIN, INT32_MAX}},
               {ISA_COND_GT, {1, INT32_MAX - 1}},
               {ISA_COND_LEQ, {(uint32_t)INT32_MIN, (uint32_t)INT32_MAX + 1}},
               {ISA_COND_GEQ, {0, INT32_MAX}}};
  unsigned condition = step->instruction.condition, count = 0;
  if (step->instruction.op == ISA_BANZ)
    flags[count++] = flag_for(current_register(state, step), (struct interval){1, UINT16_MAX - 1});
  for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
    if ((condition & ISA_COND_GROUP_ACC) == tests[i].condition) {
      *wanted = tests[i].interval;
      flags[count++] = flag_for(state->registers[REGISTER_ACC], *wanted);
    }
  unsigned carry = condition & ISA_COND_GROUP_C, test = condition & ISA_COND_GROUP_TEST;
  for (unsigned i = 0; i < FLAG_COUNT; i++) {
    struct flag flag = state->flags[i];
    if (i == FLAG_C ? carry == ISA_COND_C : test == ISA_COND_TC)
      flags[count++] = flag;
    else if (i == FLAG_C ? carry : test == ISA_COND_NTC)
      flags[count++] = (struct flag){flag.truth == MAYBE ? MAYBE : !flag.truth,
                                     flag.symbol,
                                     {flag.when[YES], flag.when[NO]},
                                     .tested = flag.tested};
  }
  if (condition & ISA_COND_GROUP_OV || test == ISA_COND_BIO || (!count && condition))
    flags[count++] = (struct flag){.truth = MAYBE};
  return count;
}

enum { MAX_CONDITIONS = 4 };

enum truth step_decide(const struct state *state, const struct step_of_code *step,
                       struct step_facts *facts, struct interval *tested) {
  struct flag flags[MAX_CONDITIONS];
  unsigned count = conditions_of(state, step, flags, &(struct interval){0});
  bool may_hold = true, may_fail = false;
  *tested = (struct interval){0, count ? UINT32_MAX : 0};
  for (unsigned i = 0; i < count; i++) {
    may_hold &= flags[i].truth != NO;
    may_fail |= flags[i].truth != YES;
    *tested = (struct interval){tested->low + flags[i].tested.low,
                                MIN(tested->span, flags[i].tested.span)};
  }
  if (step->instruction.op == ISA_BANZ && !tested->span)
    facts->passes = MAX(facts->passes, tested->low + 1);
  return truth_of(may_hold, may_fail);
}

static bool assume(struct state *state, const struct flag *flag, enum truth truth) {
  return !flag->symbol || state_narrow(state, flag->symbol, flag->when[truth]);
}

/* The host gives a result, and may fill a buffer. */
static void ask_host(struct machine *m, struct state *state) {
  enum { OPERATION_OFFSET = 1, BUFFER_OFFSET = 3 };
  struct value top = state->registers[STACK_POINTER];
  struct operand ignored = {0};
  struct value operation =
      memory_read(m, state, value_subtract(top, word_of(OPERATION_OFFSET)), &ignored, false);
  struct value buffer =
      memory_read(m, state, value_subtract(top, word_of(BUFFER_OFFSET)), &ignored, false);
  if (value_narrow(&operation, (struct interval){SEMIHOST_READ, 0}))
    memory_write(m, state, value_blurred(buffer), value_unknown(ISA_WORD_BITS), &ignored, false);
  state->registers[REGISTER_ACC] = machine_name(m, value_unknown(LONG_BITS));
}

bool step_jump(struct machine *m, struct state *state, const struct step_of_code *step,
               bool is_taken) {
  struct flag flags[MAX_CONDITIONS];
  struct interval wanted = {0, UINT32_MAX};
  unsigned count = conditions_of(state, step, flags, &wanted), open_count = 0;
  for (unsigned i = 0; i < count; i++)
    open_count += flags[i].truth != YES;
  const struct flag *tc = &state->flags[FLAG_TC];
  struct value *acc = &state->registers[REGISTER_ACC];
  if (tc->shifted_bits && tc->truth == MAYBE && tc->symbol == acc->symbol && !acc->offset &&
      !acc->relation && step->instruction.condition == (is_taken ? ISA_COND_NTC : ISA_COND_TC))
    *acc = machine_name(m, value_from_bits(LONG_BITS, bits_mask(tc->shifted_bits), 0));
  if (step->asks_host)
    ask_host(m, state);
  bool is_possible = true;
  for (unsigned i = 0; i < count && (is_taken || open_count == 1); i++) {
    if (flags[i].truth != MAYBE)
      continue;
    if (!i && wanted.span != UINT32_MAX)
      is_possible &= value_narrow(&state->registers[REGISTER_ACC],
                                  is_taken ? wanted : interval_complement(wanted, LONG_BITS));
    is_possible &= assume(state, &flags[i], is_taken);
  }
  update_register(m, state, step, (struct interval){1, 0});
  if (is_taken && isa_forms[step->instruction.op].writes & ISA_RES_STACK)
    use_hardware_stack(m, state, step->instruction.op, word_of(0));
  if (isa_forms[step->instruction.op].writes & ISA_RES_INTM)
    state->modes[MODE_INTM] = YES;
  return is_possible;
}
