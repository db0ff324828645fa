/* The effect of each instruction. It is written apart from the simulator's on purpose: that one is
 * made for speed, and each is a check on the other. */
#include "c2xx/semantics.h"

#include <string.h>

enum { SHIFT_MASK = ISA_WORD_BITS - 1, SIGN_SHIFT = 2 * ISA_WORD_BITS - 1 };
enum { VECTOR_WORDS = 2, VECTOR_TRAP = 17, VECTOR_NMI = 18 };

/* These speak of the `chip` that is in scope. */
#define R(name) chip->registers[CHIP_##name]
#define OP(op, x, y) bits_apply(chip->algebra, BITS_##op, x, y)
#define OP_K(op, x, k) bits_apply_k(chip->algebra, BITS_##op, x, k)
#define SELECT(truth, x, y) bits_select(chip->algebra, truth, x, y)
#define NOT(truth) bits_not(chip->algebra, truth)
#define ZEXT(word) bits_zext(chip->algebra, word)
#define SEXT(word) bits_sext(chip->algebra, word)

static const struct bits ZERO = {0}, ONE = {NULL, 1};

/* The status registers */

static const struct field {
  const char *name;
  uint8_t status, position, bits;
} fields[CHIP_REGISTERS] = {
    [CHIP_ARP] = {"ARP", 0, 13, 3},  [CHIP_OV] = {"OV", 0, 12, 1}, [CHIP_OVM] = {"OVM", 0, 11, 1},
    [CHIP_INTM] = {"INTM", 0, 9, 1}, [CHIP_DP] = {"DP", 0, 0, 9},  [CHIP_ARB] = {"ARB", 1, 13, 3},
    [CHIP_CNF] = {"CNF", 1, 12, 1},  [CHIP_TC] = {"TC", 1, 11, 1}, [CHIP_SXM] = {"SXM", 1, 10, 1},
    [CHIP_C] = {"C", 1, 9, 1},       [CHIP_XF] = {"XF", 1, 4, 1},  [CHIP_PM] = {"PM", 1, 0, 2},
};

unsigned chip_register_bits(enum chip_register reg) {
  return reg < CHIP_ACC ? ISA_WORD_BITS : reg < CHIP_C ? 2 * ISA_WORD_BITS : fields[reg].bits;
}

const char *chip_register_name(enum chip_register reg) {
  static const char *const names[CHIP_C] = {
      "AR0", "AR1", "AR2", "AR3", "AR4", "AR5", "AR6", "AR7", "T", [CHIP_ACC] = "ACC", "P"};
  return reg >= CHIP_C ? fields[reg].name : names[reg] ? names[reg] : "the hardware stack";
}

static struct bits field_of(struct chip *chip, struct bits x, unsigned position, unsigned bits) {
  return OP_K(AND, OP_K(SHR, x, position), (1u << bits) - 1);
}

static struct bits status_word(struct chip *chip, unsigned status) {
  struct bits word = bits_number(status ? 0x01EC : 0x0400); /* the bits that read as 1 */
  for (unsigned reg = CHIP_C; reg < CHIP_REGISTERS; reg++) {
    if (fields[reg].status == status)
      word = OP(ADD, word, OP_K(SHL, chip->registers[reg], fields[reg].position));
  }
  return word;
}

static void load_status(struct chip *chip, unsigned status, struct bits word) {
  for (unsigned reg = CHIP_C; reg < CHIP_REGISTERS; reg++) {
    if (fields[reg].status == status && reg != CHIP_INTM)
      chip->registers[reg] = field_of(chip, ZEXT(word), fields[reg].position, fields[reg].bits);
  }
  if (status)
    R(ARP) = R(ARB);
}

/* Addressing */

static struct bits *current_ar(struct chip *chip) {
  chip->lacks_arp |= R(ARP).node != NULL;
  return &R(AR0) + (R(ARP).number & (ISA_AR_COUNT - 1));
}

static struct bits reversed(struct chip *chip, struct bits word) {
  struct bits result = ZERO;
  for (unsigned i = 0; i < ISA_WORD_BITS; i++)
    result = OP(ADD, result, OP_K(SHL, field_of(chip, word, i, 1), SHIFT_MASK - i));
  return result;
}

static struct bits updated(struct chip *chip, struct bits ar, enum isa_update update) {
  switch (update) {
    /* clang-format off */
  case ISA_UPDATE_DECREMENT: return OP_K(SUB, ar, 1);
  case ISA_UPDATE_INCREMENT: return OP_K(ADD, ar, 1);
  case ISA_UPDATE_SUB_AR0: return OP(SUB, ar, R(AR0));
  case ISA_UPDATE_ADD_AR0: return OP(ADD, ar, R(AR0));
  case ISA_UPDATE_SUB_REVERSED: return reversed(chip, OP(SUB, reversed(chip, ar), reversed(chip, R(AR0))));
  case ISA_UPDATE_ADD_REVERSED: return reversed(chip, OP(ADD, reversed(chip, ar), reversed(chip, R(AR0))));
  default: return ar;
    /* clang-format on */
  }
}

static void update(struct chip *chip, const struct isa_instruction *in) {
  if (in->update)
    *current_ar(chip) = updated(chip, *current_ar(chip), in->update);
  if (in->sets_arp && in->op != ISA_LST0 && in->op != ISA_LST1) {
    R(ARB) = R(ARP);
    R(ARP) = bits_number(in->next_arp);
  }
}

static struct bits operand_address(struct chip *chip, const struct isa_instruction *in) {
  if (in->indirect)
    return *current_ar(chip);
  if (in->op == ISA_SST0 || in->op == ISA_SST1)
    return bits_number(in->offset);
  return chip->direct ? chip->direct(chip) : OP_K(ADD, OP_K(SHL, R(DP), ISA_PAGE_BITS), in->offset);
}

/* Arithmetic */

static struct bits extended(struct chip *chip, struct bits word) {
  if (!R(SXM).node)
    return R(SXM).number ? SEXT(word) : ZEXT(word);
  return SELECT(R(SXM), SEXT(word), ZEXT(word));
}

static struct bits product(struct chip *chip) {
  if (!R(PM).node && !R(PM).number)
    return R(P);
  struct bits left = SELECT(OP_K(EQ, R(PM), 1), OP_K(SHL, R(P), 1), OP_K(SHL, R(P), 4));
  return SELECT(OP_K(EQ, R(PM), 0), R(P), SELECT(OP_K(EQ, R(PM), 3), OP_K(SAR, R(P), 6), left));
}

static void set_result(struct chip *chip, struct bits wrapped, struct bits saturated) {
  R(OV) = SELECT(OP(EQ, wrapped, saturated), R(OV), ONE);
  R(ACC) = SELECT(R(OVM), saturated, wrapped);
}

static void add(struct chip *chip, struct bits x) {
  struct bits sum = OP(ADD, R(ACC), x);
  R(C) = OP(ULT, sum, x);
  set_result(chip, sum, OP(ADDSAT, R(ACC), x));
}

static void subtract(struct chip *chip, struct bits x) {
  R(C) = NOT(OP(ULT, R(ACC), x));
  set_result(chip, OP(SUB, R(ACC), x), OP(SUBSAT, R(ACC), x));
}

static void negate(struct chip *chip) {
  R(C) = OP_K(EQ, R(ACC), 0);
  set_result(chip, OP(SUB, ZERO, R(ACC)), OP(SUBSAT, ZERO, R(ACC)));
}

static void take_absolute(struct chip *chip) {
  struct bits acc = R(ACC);
  R(C) = ZERO;
  set_result(chip, OP_K(ABS, acc, 0), SELECT(OP_K(LT, acc, 0), OP(SUBSAT, ZERO, acc), acc));
}

static void divide_step(struct chip *chip, struct bits word) {
  struct bits acc = R(ACC), divisor = OP_K(SHL, extended(chip, word), SHIFT_MASK);
  subtract(chip, divisor);
  R(ACC) = OP(DIVIDE_STEP, acc, divisor);
}

static struct bits shifted_right(struct chip *chip, struct bits count) {
  return SELECT(R(SXM), OP(SAR, R(ACC), count), OP(SHR, R(ACC), count));
}

static void shift_left(struct chip *chip, struct bits entering) {
  R(C) = OP_K(SHR, R(ACC), SIGN_SHIFT);
  R(ACC) = OP(ADD, OP_K(SHL, R(ACC), 1), entering);
}

static void shift_right(struct chip *chip, struct bits result) {
  R(C) = OP_K(AND, R(ACC), 1);
  R(ACC) = result;
}

void chip_skip_shifts(struct chip *chip, enum isa_op op, struct bits passes) {
  R(ACC) = op == ISA_SFL ? OP(SHL, R(ACC), passes) : shifted_right(chip, passes);
}

static void normalize(struct chip *chip, const struct isa_instruction *in) {
  struct bits doubled = OP_K(SHL, R(ACC), 1), *ar = current_ar(chip), before = *ar;
  struct bits arp = R(ARP), arb = R(ARB);
  R(TC) = OP(OR, OP_K(EQ, R(ACC), 0), OP_K(LT, OP(XOR, R(ACC), doubled), 0));
  R(ACC) = SELECT(R(TC), R(ACC), doubled);
  update(chip, in);
  *ar = SELECT(R(TC), before, *ar);
  if (in->sets_arp) {
    R(ARP) = SELECT(R(TC), arp, R(ARP));
    R(ARB) = SELECT(R(TC), arb, R(ARB));
  }
}

static void multiply(struct chip *chip, struct bits word) {
  R(P) = OP(MUL, SEXT(R(T)), SEXT(word));
}

static void compare_registers(struct chip *chip, unsigned mode) {
  struct bits ar = ZEXT(*current_ar(chip)), ar0 = ZEXT(R(AR0));
  R(TC) = mode == 0   ? OP(EQ, ar, ar0)
          : mode == 1 ? OP(ULT, ar, ar0)
          : mode == 2 ? OP(ULT, ar0, ar)
                      : NOT(OP(EQ, ar, ar0));
}

/* Control */

static void push(struct chip *chip, struct bits word) {
  memmove(&R(STACK) + 1, &R(STACK), (ISA_STACK_LEVELS - 1) * sizeof word);
  R(STACK) = word;
}

static struct bits pop(struct chip *chip) {
  struct bits word = R(STACK);
  memmove(&R(STACK), &R(STACK) + 1, (ISA_STACK_LEVELS - 1) * sizeof word);
  return word;
}

static struct bits single_condition(struct chip *chip, unsigned condition) {
  switch (condition) {
    /* clang-format off */
  case ISA_COND_EQ: return OP_K(EQ, R(ACC), 0);
  case ISA_COND_NEQ: return NOT(OP_K(EQ, R(ACC), 0));
  case ISA_COND_LT: return OP_K(LT, R(ACC), 0);
  case ISA_COND_GEQ: return NOT(OP_K(LT, R(ACC), 0));
  case ISA_COND_GT: return OP(LT, ZERO, R(ACC));
  case ISA_COND_LEQ: return NOT(OP(LT, ZERO, R(ACC)));
  case ISA_COND_C: return R(C);
  case ISA_COND_NC: return NOT(R(C));
  case ISA_COND_OV: return R(OV);
  case ISA_COND_NOV: return NOT(R(OV));
  case ISA_COND_TC: return R(TC);
  case ISA_COND_NTC: return NOT(R(TC));
  default: return bits_number(chip->bio_is_low);
    /* clang-format on */
  }
}

static struct bits test_condition(struct chip *chip, unsigned condition) {
  static const unsigned groups[] = {ISA_COND_GROUP_ACC, ISA_COND_GROUP_C, ISA_COND_GROUP_OV,
                                    ISA_COND_GROUP_TEST};
  struct bits holds = ONE;
  for (unsigned i = 0; i < sizeof groups / sizeof *groups; i++) {
    if (condition & groups[i])
      holds = SELECT(holds, single_condition(chip, condition & groups[i]), ZERO);
  }
  if (condition & ISA_COND_GROUP_OV)
    R(OV) = ZERO;
  return holds;
}

struct bits chip_jump(struct chip *chip, enum isa_op op, struct bits constant,
                      struct bits return_address) {
  if (op == ISA_RET || op == ISA_RETC)
    return pop(chip);
  if (isa_forms[op].writes & ISA_RES_STACK)
    push(chip, return_address);
  if (isa_forms[op].writes & ISA_RES_INTM)
    R(INTM) = ONE;
  if (op == ISA_TRAP || op == ISA_NMI)
    constant = bits_number(op == ISA_TRAP ? VECTOR_TRAP : VECTOR_NMI);
  if (op == ISA_TRAP || op == ISA_NMI || op == ISA_INTR)
    return OP_K(MUL, constant, VECTOR_WORDS);
  return op == ISA_BACC || op == ISA_CALA ? R(ACC) : constant;
}

/* The instructions. `m` is the operand, from memory or from the instruction. */

/* The word that an instruction stores at its operand; `other` is the address that it names. */
static struct bits stored_word(struct chip *chip, const struct isa_instruction *in, struct bits m,
                               struct bits other) {
  switch (in->op) {
    /* clang-format off */
  case ISA_SACL: return OP_K(SHL, R(ACC), in->shift);
  case ISA_SACH: return bits_high(chip->algebra, OP_K(SHL, R(ACC), in->shift));
  case ISA_SPL: return product(chip);
  case ISA_SPH: return bits_high(chip->algebra, product(chip));
  case ISA_SAR: return (&R(AR0))[in->ar];
  case ISA_SST0: case ISA_SST1: return status_word(chip, in->op == ISA_SST1);
  case ISA_POPD: return pop(chip);
  case ISA_BLDD_FROM: return chip->read(chip, CHIP_DATA, other);
  case ISA_BLPD: case ISA_TBLR: return chip->read(chip, CHIP_PROGRAM, other);
  case ISA_IN: return chip->read(chip, CHIP_IO, other);
  default: return m;
    /* clang-format on */
  }
}

static void run_accumulator(struct chip *chip, const struct isa_instruction *in, struct bits m) {
  struct bits carry = R(C);
  switch (in->op) {
    /* clang-format off */
  case ISA_LACC: case ISA_LACC_IMM: R(ACC) = OP_K(SHL, extended(chip, m), in->shift); break;
  case ISA_LACC_16: R(ACC) = OP_K(SHL, m, ISA_WORD_BITS); break;
  case ISA_LACL: case ISA_LACL_IMM: R(ACC) = ZEXT(m); break;
  case ISA_LACT: R(ACC) = OP(SHL, extended(chip, m), OP_K(AND, R(T), SHIFT_MASK)); break;
  case ISA_ZALR: R(ACC) = OP_K(ADD, OP_K(SHL, m, ISA_WORD_BITS), 0x8000); break;
  case ISA_POP: R(ACC) = ZEXT(pop(chip)); break;

  case ISA_ADD: case ISA_ADD_LONG: add(chip, OP_K(SHL, extended(chip, m), in->shift)); break;
  case ISA_ADD_16: add(chip, OP_K(SHL, m, ISA_WORD_BITS)); R(C) = OP(OR, R(C), carry); break;
  case ISA_ADDS: case ISA_ADD_IMM: add(chip, ZEXT(m)); break;
  case ISA_ADDC: add(chip, OP(ADD, ZEXT(m), carry)); break;
  case ISA_ADDT: add(chip, OP(SHL, extended(chip, m), OP_K(AND, R(T), SHIFT_MASK))); break;
  case ISA_SUB: case ISA_SUB_LONG: subtract(chip, OP_K(SHL, extended(chip, m), in->shift)); break;
  case ISA_SUB_16: subtract(chip, OP_K(SHL, m, ISA_WORD_BITS)); R(C) = OP(AND, R(C), carry); break;
  case ISA_SUBS: case ISA_SUB_IMM: subtract(chip, ZEXT(m)); break;
  case ISA_SUBB: subtract(chip, OP(ADD, ZEXT(m), NOT(carry))); break;
  case ISA_SUBT: subtract(chip, OP(SHL, extended(chip, m), OP_K(AND, R(T), SHIFT_MASK))); break;
  case ISA_SUBC: divide_step(chip, m); break;

  case ISA_AND: case ISA_AND_IMM: R(ACC) = OP(AND, R(ACC), OP_K(SHL, ZEXT(m), in->shift)); break;
  case ISA_OR: case ISA_OR_IMM: R(ACC) = OP(OR, R(ACC), OP_K(SHL, ZEXT(m), in->shift)); break;
  case ISA_XOR: case ISA_XOR_IMM: R(ACC) = OP(XOR, R(ACC), OP_K(SHL, ZEXT(m), in->shift)); break;
  case ISA_AND_IMM_16: R(ACC) = OP(AND, R(ACC), OP_K(SHL, m, ISA_WORD_BITS)); break;
  case ISA_OR_IMM_16: R(ACC) = OP(OR, R(ACC), OP_K(SHL, m, ISA_WORD_BITS)); break;
  case ISA_XOR_IMM_16: R(ACC) = OP(XOR, R(ACC), OP_K(SHL, m, ISA_WORD_BITS)); break;
  case ISA_CMPL: R(ACC) = OP(SUB, bits_number(UINT32_MAX), R(ACC)); break;
  case ISA_ABS: take_absolute(chip); break;
  case ISA_NEG: negate(chip); break;
  case ISA_SFL: shift_left(chip, ZERO); break;
  case ISA_ROL: shift_left(chip, carry); break;
  case ISA_SFR: shift_right(chip, shifted_right(chip, ONE)); break;
  case ISA_ROR: shift_right(chip, OP(ADD, OP_K(SHR, R(ACC), 1), OP_K(SHL, carry, SIGN_SHIFT))); break;

  case ISA_PAC: case ISA_LTP: R(ACC) = product(chip); break;
  case ISA_APAC: case ISA_LTA: case ISA_LTD: case ISA_MPYA: case ISA_SQRA: case ISA_MAC: case ISA_MACD:
    add(chip, product(chip)); break;
  case ISA_SPAC: case ISA_LTS: case ISA_MPYS: case ISA_SQRS: subtract(chip, product(chip)); break;
  default: break;
    /* clang-format on */
  }
}

/* What an instruction does beside ACC, and after that. */
static void run_rest(struct chip *chip, const struct isa_instruction *in, struct bits m,
                     struct bits other) {
  static const uint8_t status_bits[] = {CHIP_INTM, CHIP_OVM, CHIP_CNF, CHIP_SXM,
                                        CHIP_TC,   CHIP_XF,  CHIP_C}; /* as isa.def has them */
  if (isa_forms[in->op].format == ISA_FORMAT_STATUS_BIT)
    chip->registers[status_bits[(in->op - ISA_CLRC_INTM) / 2]] =
        bits_number(isa_forms[in->op].opcode & 1);
  switch (in->op) {
    /* clang-format off */
  case ISA_BIT: R(TC) = field_of(chip, ZEXT(m), SHIFT_MASK - in->shift, 1); break;
  case ISA_BITT: R(TC) = field_of(chip, OP(SHL, m, OP_K(AND, R(T), SHIFT_MASK)), SHIFT_MASK, 1); break;
  case ISA_CMPR: compare_registers(chip, m.number); break;

  case ISA_LT: case ISA_LTP: case ISA_LTA: case ISA_LTS: case ISA_LTD: R(T) = m; break;
  case ISA_MPY: case ISA_MPY_IMM: case ISA_MPYA: case ISA_MPYS: multiply(chip, m); break;
  case ISA_MPYU: R(P) = OP(MUL, ZEXT(R(T)), ZEXT(m)); break;
  case ISA_SQRA: case ISA_SQRS: R(T) = m; multiply(chip, m); break;
  case ISA_MAC: case ISA_MACD: R(T) = m; multiply(chip, chip->read(chip, CHIP_PROGRAM, other)); break;
  case ISA_LPH: R(P) = bits_pair(chip->algebra, R(P), m); break;
  case ISA_SPM: R(PM) = m; break;

  case ISA_LAR: case ISA_LAR_IMM: case ISA_LAR_LONG: (&R(AR0))[in->ar] = m; break;
  case ISA_ADRK: *current_ar(chip) = OP(ADD, *current_ar(chip), m); break;
  case ISA_SBRK: *current_ar(chip) = OP(SUB, *current_ar(chip), m); break;
  case ISA_LDP: case ISA_LDP_IMM: R(DP) = field_of(chip, m, 0, fields[CHIP_DP].bits); break;
  case ISA_LST0: case ISA_LST1: load_status(chip, in->op == ISA_LST1, m); break;

  case ISA_BLDD_TO: chip->write(chip, CHIP_DATA, other, m); break;
  case ISA_TBLW: chip->write(chip, CHIP_PROGRAM, other, m); break;
  case ISA_OUT: chip->write(chip, CHIP_IO, other, m); break;
  case ISA_PUSH: push(chip, R(ACC)); break;
  case ISA_PSHD: push(chip, m); break;
  default: break;
    /* clang-format on */
  }
}

struct bits chip_execute(struct chip *chip, const struct isa_instruction *instruction,
                         struct bits constant, struct bits pass) {
  enum isa_op op = instruction->op;
  const struct isa_form *form = &isa_forms[op];
  if (op == ISA_NORM) {
    normalize(chip, instruction);
    return ZERO;
  }
  bool moves = op == ISA_DMOV || op == ISA_LTD || op == ISA_MACD;
  bool stores = form->writes & ISA_RES_MEM && !moves && op != ISA_BLDD_TO;
  bool loads = form->reads & ISA_RES_MEM && !stores;
  struct bits address =
      stores || loads || op == ISA_BANZ ? operand_address(chip, instruction) : ZERO;
  struct bits other = OP(ADD, op == ISA_TBLR || op == ISA_TBLW ? R(ACC) : constant, pass);
  struct bits m = loads ? chip->read(chip, CHIP_DATA, address) : constant;
  if (stores)
    chip->write(chip, CHIP_DATA, address, stored_word(chip, instruction, m, other));
  if (moves)
    chip->write(chip, CHIP_DATA, OP_K(ADD, address, 1), m);
  if (instruction->indirect)
    update(chip, instruction);
  run_accumulator(chip, instruction, m);
  run_rest(chip, instruction, m, other);
  if (op == ISA_BANZ)
    return NOT(OP_K(EQ, ZEXT(address), 0));
  if (op == ISA_RPT || op == ISA_RPT_IMM)
    return ZEXT(m);
  return form->writes & ISA_RES_PC ? test_condition(chip, instruction->condition) : ZERO;
}
