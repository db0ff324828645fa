#include "solver.h"

#include <z3.h>

/* In Z3's own steps, so that no verdict depends on the machine. */
enum { STEP_LIMIT = 4000000, EXACT_BITS = 2 * LONG_BITS };

static Z3_context z3;
static Z3_tactic tactic;
static Z3_ast assumed;
static unsigned variables;

static Z3_sort long_sort(void) {
  return Z3_mk_bv_sort(z3, LONG_BITS);
}

static Z3_ast number(uint32_t value) {
  return Z3_mk_unsigned_int(z3, value, long_sort());
}

static Z3_ast ast_of(struct bits value) {
  return value.node ? value.node : number(value.number);
}

static struct bits bits_of_ast(Z3_ast ast) {
  return (struct bits){ast, 0};
}

static Z3_ast truth_of(Z3_ast condition) {
  return Z3_mk_ite(z3, condition, number(1), number(0));
}

static Z3_ast holds(struct bits truth) {
  return Z3_mk_not(z3, Z3_mk_eq(z3, ast_of(truth), number(0)));
}

static Z3_ast is_negative(Z3_ast x) {
  return Z3_mk_bvslt(z3, x, number(0));
}

static Z3_ast low_bits(Z3_ast x, unsigned bits) {
  return Z3_mk_extract(z3, bits - 1, 0, x);
}

static Z3_ast saturating(Z3_ast (*op)(Z3_context, Z3_ast, Z3_ast), Z3_ast x, Z3_ast y) {
  Z3_ast exact = op(z3, Z3_mk_sign_ext(z3, 1, x), Z3_mk_sign_ext(z3, 1, y)), wrapped = op(z3, x, y);
  return Z3_mk_ite(z3, Z3_mk_eq(z3, exact, Z3_mk_sign_ext(z3, 1, wrapped)), wrapped,
                   Z3_mk_ite(z3, is_negative(x), number(INT32_MIN), number(INT32_MAX)));
}

static Z3_ast divide_step(Z3_ast x, Z3_ast y) {
  Z3_ast rest = Z3_mk_bvsub(z3, x, y);
  return Z3_mk_ite(z3, is_negative(rest), Z3_mk_bvshl(z3, x, number(1)),
                   Z3_mk_bvor(z3, Z3_mk_bvshl(z3, rest, number(1)), number(1)));
}

static Z3_ast translate(enum bits_op op, const struct bits *operands) {
  Z3_ast x = ast_of(operands[0]), y = ast_of(operands[1]);
  switch (op) {
    /* clang-format off */
  case BITS_ADD: return Z3_mk_bvadd(z3, x, y);
  case BITS_SUB: return Z3_mk_bvsub(z3, x, y);
  case BITS_MUL: return Z3_mk_bvmul(z3, x, y);
  case BITS_AND: return Z3_mk_bvand(z3, x, y);
  case BITS_OR: return Z3_mk_bvor(z3, x, y);
  case BITS_XOR: return Z3_mk_bvxor(z3, x, y);
  case BITS_SHL: return Z3_mk_bvshl(z3, x, y);
  case BITS_SHR: return Z3_mk_bvlshr(z3, x, y);
  case BITS_SAR: return Z3_mk_bvashr(z3, x, y);
  case BITS_SEXT: return Z3_mk_sign_ext(z3, WORD_BITS, low_bits(x, WORD_BITS));
  case BITS_ABS: return Z3_mk_ite(z3, is_negative(x), Z3_mk_bvneg(z3, x), x);
  case BITS_EQ: return truth_of(Z3_mk_eq(z3, x, y));
  case BITS_LT: return truth_of(Z3_mk_bvslt(z3, x, y));
  case BITS_ULT: return truth_of(Z3_mk_bvult(z3, x, y));
  case BITS_ADDSAT: return saturating(Z3_mk_bvadd, x, y);
  case BITS_SUBSAT: return saturating(Z3_mk_bvsub, x, y);
  case BITS_DIVIDE_STEP: return divide_step(x, y);
  default: return Z3_mk_ite(z3, holds(operands[0]), y, ast_of(operands[2]));
    /* clang-format on */
  }
}

static struct bits apply(G_GNUC_UNUSED struct algebra *algebra, enum bits_op op,
                         const struct bits *operands) {
  return bits_of_ast(translate(op, operands));
}

struct algebra *const solver = &(struct algebra){apply};

void claim_start(void) {
  if (!z3) {
    Z3_config config = Z3_mk_config();
    z3 = Z3_mk_context(config);
    Z3_del_config(config);
    static const char *const steps[] = {"simplify", "ackermannize_bv", "simplify", "bit-blast",
                                        "sat"};
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
      Z3_tactic step = Z3_mk_tactic(z3, steps[i]);
      Z3_tactic_inc_ref(z3, step);
      Z3_tactic_inc_ref(z3, tactic = i ? Z3_tactic_and_then(z3, tactic, step) : step);
    }
  }
  assumed = Z3_mk_true(z3);
  variables = 0;
}

struct bits any_bits(unsigned bits) {
  Z3_ast variable =
      Z3_mk_const(z3, Z3_mk_int_symbol(z3, (int)variables++), Z3_mk_bv_sort(z3, bits));
  return bits_of_ast(bits < LONG_BITS ? Z3_mk_zero_ext(z3, LONG_BITS - bits, variable) : variable);
}

struct bits any_function(const char *name, struct bits x, struct bits y) {
  Z3_func_decl function = Z3_mk_func_decl(z3, Z3_mk_string_symbol(z3, name), 2,
                                          (Z3_sort[]){long_sort(), long_sort()}, long_sort());
  return bits_of_ast(Z3_mk_app(z3, function, 2, (Z3_ast[]){ast_of(x), ast_of(y)}));
}

static void assume_ast(Z3_ast condition) {
  assumed = Z3_mk_and(z3, 2, (Z3_ast[]){assumed, condition});
}

void assume(struct bits truth) {
  assume_ast(holds(truth));
}

void assume_within(struct bits value, unsigned words, struct facts facts) {
  struct bits whole = words == 1 ? bits_sext(solver, value) : value;
  assume(bits_not(solver, APPLY(LT, whole, bits_number(facts.min))));
  assume(bits_not(solver, APPLY(LT, bits_number(facts.max), whole)));
  assume(APPLY(EQ, APPLY(AND, value, bits_number(facts.zeros)), bits_number(0)));
}

void assume_exact(enum op op, unsigned words, struct bits x, struct bits y, unsigned wrap) {
  unsigned bits = words * WORD_BITS;
  for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
    Z3_ast (*extend)(Z3_context, unsigned, Z3_ast) = is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext;
    Z3_ast a = extend(z3, bits, low_bits(ast_of(x), bits)),
           b = extend(z3, bits, low_bits(ast_of(y), bits));
    Z3_ast count =
        Z3_mk_zero_ext(z3, bits, low_bits(ast_of(APPLY(AND, y, bits_number(bits - 1))), bits));
    Z3_ast exact = op == OP_ADD   ? Z3_mk_bvadd(z3, a, b)
                   : op == OP_SUB ? Z3_mk_bvsub(z3, a, b)
                   : op == OP_NEG ? Z3_mk_bvneg(z3, a)
                   : op == OP_SHL ? Z3_mk_bvshl(z3, a, count)
                                  : Z3_mk_bvmul(z3, a, b);
    if (wrap & (is_signed ? NO_SIGNED_WRAP : NO_UNSIGNED_WRAP))
      assume_ast(Z3_mk_eq(z3, exact, extend(z3, bits, low_bits(exact, bits))));
  }
}

struct bits are_equal(struct bits x, struct bits y, unsigned words) {
  return bits_of_ast(truth_of(Z3_mk_eq(z3, low_bits(ast_of(x), words * WORD_BITS),
                                       low_bits(ast_of(y), words * WORD_BITS))));
}

enum verdict claim_prove(struct bits truth) {
  Z3_ast failure =
      Z3_simplify(z3, Z3_mk_and(z3, 2, (Z3_ast[]){assumed, Z3_mk_not(z3, holds(truth))}));
  if (Z3_get_bool_value(z3, failure) == Z3_L_FALSE)
    return PROVED;
  Z3_solver search = Z3_mk_solver_from_tactic(z3, tactic);
  Z3_solver_inc_ref(z3, search);
  Z3_params limit = Z3_mk_params(z3);
  Z3_params_inc_ref(z3, limit);
  Z3_params_set_uint(z3, limit, Z3_mk_string_symbol(z3, "rlimit"), STEP_LIMIT);
  Z3_solver_set_params(z3, search, limit);
  Z3_solver_assert(z3, search, failure);
  Z3_lbool found = Z3_solver_check(z3, search);
  if (found == Z3_L_TRUE)
    fprintf(stderr, "%s", Z3_model_to_string(z3, Z3_solver_get_model(z3, search)));
  Z3_params_dec_ref(z3, limit);
  Z3_solver_dec_ref(z3, search);
  return found == Z3_L_FALSE ? PROVED : found == Z3_L_TRUE ? REFUTED : TOO_HARD;
}

struct function *example_function(struct codegen_options *options) {
  struct module *module = module_new(options, NULL);
  struct function *fn =
      module_add_function(module, module_add_symbol(module, SYMBOL_FUNCTION, "_f"));
  fn->optimizes = true;
  cfg_add_block(fn);
  return fn;
}

GArray *border_constants(unsigned words) {
  static const uint32_t sizes[] = {
      0,       1,       2,        5,          255,        256,        0xFF0,      4095,
      4096,    0x5A5B,  0x7FFF,   0x8000,     0x8001,     0xFFFF,     0x10000,    0x10001,
      0x18000, 0xABC00, 0xFFFF00, 0x12345678, 0x1234ABCD, 0x7FFF8000, 0x7FFFFFFF, 0x80000000};
  GArray *constants = g_array_new(FALSE, FALSE, sizeof(uint32_t));
  for (unsigned i = 0; i < G_N_ELEMENTS(sizes) && (words == 2 || sizes[i] <= 0x8000); i++) {
    uint32_t mask = mask_of_bits(words * WORD_BITS), both[] = {sizes[i], -sizes[i] & mask};
    g_array_append_vals(constants, both, 1 + (both[0] != both[1]));
  }
  return constants;
}
