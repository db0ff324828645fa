#include "code.h"

static struct bits read_word(struct chip *chip, enum chip_space space, struct bits address) {
  struct bench *bench = (struct bench *)chip;
  if (space == CHIP_PROGRAM)
    return any_function("program", bits_zext(solver, address), bits_number(0));
  g_assert_true(space == CHIP_DATA && !address.node && address.number < BENCH_WORDS);
  bench->reads[address.number]++;
  return bench->memory[address.number];
}

static void write_word(struct chip *chip, enum chip_space space, struct bits address,
                       struct bits word) {
  g_assert_true(space == CHIP_DATA && !address.node && address.number < BENCH_WORDS);
  ((struct bench *)chip)->memory[address.number] = word;
}

void bench_start(struct bench *bench) {
  claim_start();
  *bench =
      (struct bench){.chip = {solver, bench->registers, .read = read_word, .write = write_word},
                     .address = any_bits(WORD_BITS),
                     .pushed = any_bits(LONG_BITS)};
  for (unsigned reg = 0; reg < CHIP_REGISTERS; reg++)
    bench->registers[reg] = any_bits(chip_register_bits(reg));
  for (unsigned i = 0; i < BENCH_WORDS; i++)
    bench->memory[i] = any_bits(WORD_BITS);
  bench->registers[CHIP_PM] = bench->registers[CHIP_DP] = bits_number(0);
}

struct bits bench_constant(const struct bench *bench, struct constant constant) {
  return APPLY(ADD, constant.symbol ? bench->address : bits_number(0), bits_number(constant.value));
}

struct bits bench_condition(struct bench *bench, uint16_t condition) {
  return chip_execute(&bench->chip, &(struct isa_instruction){ISA_BCND, .condition = condition},
                      bits_number(0), bits_number(0));
}

/* The operands go through the encoder, so that none can be too large for its field. */
static struct bits run_instruction(struct bench *bench, const struct insn *insn,
                                   struct bits constant, unsigned pass) {
  struct isa_instruction fields = {
      insn->op, .ar = insn->reg, .shift = insn->shift, .constant = insn->constant.value,
      .offset = insn->operand.kind == OPERAND_STACK ? BENCH_STACK : insn->operand.offset};
  if (insn->operand.kind == OPERAND_REGISTER) {
    bench->registers[CHIP_ARP] = bits_number(insn->operand.reg);
    fields.indirect = true;
    fields.update = insn->operand.update;
  }
  uint16_t words[ISA_MAX_WORDS];
  isa_encode(&fields, words);
  g_assert_cmpuint(isa_decode(words[0], words[1], &fields), >, 0);
  bench->registers[CHIP_SXM] =
      insn->sxm ? bits_number(insn->sxm == NEED_SET) : bench->registers[CHIP_SXM];
  bench->registers[CHIP_OVM] = bits_number(insn->saturates);
  return chip_execute(&bench->chip, &fields,
                      constant.node ? constant : bits_number(fields.constant), bits_number(pass));
}

/* As place/steps.c splits them. */
static void run_pair(struct bench *bench, struct insn pair) {
  static const enum isa_op halves[][2] = {{ISA_ADDS, ISA_ADD_16},
                                          {ISA_SACL, ISA_SACH},
                                          {ISA_SPL, ISA_SPH},
                                          {ISA_ADDS, ISA_ADD_16},
                                          {ISA_SUBS, ISA_SUB_16}};
  for (unsigned i = 0; i < 2; i++) {
    unsigned half = bench->starts_high ^ i;
    struct insn insn = pair;
    insn.op = pair.op == PSEUDO_LOAD_LONG && !i ? (half ? ISA_LACC_16 : ISA_LACL)
                                                : halves[pair.op - PSEUDO_LOAD_LONG][half];
    insn.operand.offset += (int)half;
    run_instruction(bench, &insn, bits_number(0), 0);
  }
}

static void run_repeated(struct bench *bench, const struct insn *insn, struct bits count) {
  if (count.node) {
    g_assert_true(insn->op == ISA_SFL || insn->op == ISA_SFR);
    bench->registers[CHIP_SXM] =
        insn->sxm ? bits_number(insn->sxm == NEED_SET) : bench->registers[CHIP_SXM];
    chip_skip_shifts(&bench->chip, insn->op, count);
  }
  for (unsigned pass = 0; pass <= (count.node ? 0 : count.number); pass++)
    run_instruction(bench, insn, bench_constant(bench, insn->constant), pass);
}

/* The word that stands for a value which a later pass makes up. */
static void store_value(struct bench *bench, struct insn insn, struct bits value) {
  insn.op = ISA_SPLK;
  run_instruction(bench, &insn, value, 0);
}

void bench_run(struct bench *bench, const GArray *code) {
  for (unsigned i = 0; i < code->len; i++) {
    const struct insn *insn = &g_array_index(code, struct insn, i);
    struct bits *acc = &bench->registers[CHIP_ACC];
    if (insn->op >= PSEUDO_LOAD_LONG && insn->op <= PSEUDO_SUB_LONG)
      run_pair(bench, *insn);
    else if (insn->op == PSEUDO_STORE_ADDRESS)
      store_value(bench, *insn, APPLY(ADD, bench->address, bits_number(insn->destination.offset)));
    else if (insn->op == ISA_SAR)
      store_value(
          bench, *insn,
          APPLY(ADD, bench->registers[CHIP_AR0 + insn->reg], bits_number(insn->reg_offset)));
    else if (insn->op == ISA_CALL && insn->is_helper)
      *acc = any_function("helper", *acc, bench->pushed);
    else if (insn->op == ISA_RPT || insn->op == ISA_RPT_IMM)
      run_repeated(bench, &g_array_index(code, struct insn, ++i),
                   run_instruction(bench, insn, bits_number(0), 0));
    else if (insn->op < ISA_OP_COUNT)
      run_instruction(bench, insn, bench_constant(bench, insn->constant), 0);
    else
      g_error("the proofs do not know what %s does", insn_name(insn->op));
  }
}

void print_code(const GArray *code) {
  for (unsigned i = 0; i < code->len; i++) {
    const struct insn *insn = &g_array_index(code, struct insn, i);
    fprintf(stderr, "  %s (constant %d, shift %u)\n", insn_name(insn->op), insn->constant.value,
            insn->shift);
  }
}
