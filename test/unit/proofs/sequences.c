/* Proves the code of lib/codegen/sequences.c for any ACC and any SXM that it does not ask for. The
 * constants are each word of some patterns at each shift, and the borders between forms. */
#include "code.h"

enum kind {
  LOAD,
  ADD,
  LOAD_WORD,
  ADD_WORD,
  COMPARE,
  AND,
  OR,
  XOR,
  SHL,
  SHR,
  SAR,
  LOAD_REGISTER,
  ADVANCE,
  KINDS
};
enum { REG = 5, MAX_ADVANCE = 1000 };

static void emit_sequence(struct cursor *at, enum kind kind, uint32_t k) {
  switch (kind) {
    /* clang-format off */
  case LOAD: return emit_load_constant(at, (int32_t)k);
  case ADD: return emit_add_constant(at, (int32_t)k);
  case LOAD_WORD: return emit_load_word_constant(at, (struct constant){NULL, (int32_t)k});
  case ADD_WORD: return emit_add_word_constant(at, (struct constant){NULL, (int32_t)k});
  case COMPARE: return emit_compare_constant(at, k);
  case AND: return emit_and_constant(at, k);
  case OR: return emit_logic_constant(at, ISA_OR_IMM, k);
  case XOR: return emit_logic_constant(at, ISA_XOR_IMM, k);
  case SHL: return emit_shift(at, ISA_SFL, k, NEED_NOTHING);
  case SHR: return emit_shift(at, ISA_SFR, k, NEED_CLEAR);
  case SAR: return emit_shift(at, ISA_SFR, k, NEED_SET);
  case LOAD_REGISTER: return emit_load_register(at, REG, (struct constant){NULL, (int32_t)k});
  default: return emit_advance(at, REG, (int)k);
    /* clang-format on */
  }
}

static bool takes(enum kind kind, uint32_t k) {
  return kind == COMPARE              ? is_one_operand(k)
         : kind >= SHL && kind <= SAR ? k < LONG_BITS
         : kind == ADVANCE            ? k + MAX_ADVANCE <= 2 * MAX_ADVANCE
                                      : true;
}

static bool prove(struct function *fn, enum kind kind, uint32_t k) {
  static const enum bits_op meanings[KINDS] = {
      [COMPARE] = BITS_SUB, [AND] = BITS_AND, [OR] = BITS_OR,  [XOR] = BITS_XOR,
      [SHL] = BITS_SHL,     [SHR] = BITS_SHR, [SAR] = BITS_SAR}; /* else ADD */
  g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct insn));
  emit_sequence(&(struct cursor){.fn = fn, .drafts = code, .frequency = 1}, kind, k);
  struct bench bench;
  bench_start(&bench);
  struct bits *result = &bench.registers[kind >= LOAD_REGISTER ? CHIP_AR0 + REG : CHIP_ACC];
  struct bits before =
      kind == LOAD || kind == LOAD_WORD || kind == LOAD_REGISTER ? bits_number(0) : *result;
  bench_run(&bench, code);
  bool is_word = kind == LOAD_WORD || kind == ADD_WORD || kind >= LOAD_REGISTER;
  struct bits claim =
      are_equal(*result, bits_apply_k(solver, meanings[kind], before, k), is_word ? 1 : 2);
  if (kind == COMPARE)
    claim =
        APPLY(AND, claim, APPLY(XOR, bench.registers[CHIP_C], APPLY(ULT, before, bits_number(k))));
  if (claim_prove(claim) == PROVED)
    return true;
  fprintf(stderr, "sequence %d is not proved for %#x:\n", kind, k);
  print_code(code);
  return false;
}

int main(void) {
  static const uint32_t patterns[] = {1, 0xFF, 0x7FFF, 0x8001, 0xFFFF, 0x10001};
  struct codegen_options options = {0};
  struct function *fn = example_function(&options);
  g_autoptr(GArray) constants = border_constants(2);
  for (unsigned shift = 0; shift < LONG_BITS; shift++) {
    g_array_append_val(constants, shift);
    for (unsigned i = 0; i < G_N_ELEMENTS(patterns); i++)
      g_array_append_vals(constants, (uint32_t[]){patterns[i] << shift, -(patterns[i] << shift)},
                          2);
  }
  unsigned proofs = 0, failures = 0;
  for (enum kind kind = 0; kind < KINDS; kind++) {
    bool repeats = kind >= SHL && kind <= SAR;
    for (unsigned variant = 0; variant < (repeats ? 4 : 1); variant++) {
      options.max_repeat = variant & 1 ? 5 : variant ? 0 : CODEGEN_DEFAULT_MAX_REPEAT;
      fn->prefers_size = variant < 2;
      for (unsigned i = 0; i < constants->len; i++) {
        uint32_t k = g_array_index(constants, uint32_t, i);
        proofs += takes(kind, k);
        failures += takes(kind, k) && !prove(fn, kind, k);
      }
    }
  }
  printf("%u proofs, %u failures\n", proofs, failures);
  return failures > 0;
}
