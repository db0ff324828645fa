/* LLVM's intrinsics, each in terms of plain operations at any width. */
#include "import.h"

#include <string.h>

struct intrinsic {
  const char *name;
  struct value (*import)(struct importer *im, LLVMValueRef call, const struct intrinsic *self);
  enum op op;
  bool is_signed;
  LLVMIntPredicate predicate;
};

static bool is_native(struct value x) {
  return x.bits == WORD_BITS || x.bits == LONG_BITS;
}

static struct value with_constant(struct importer *im, enum op op, struct value x, uint64_t k) {
  return integer_binary(im, op, x, integer_constant(&im->b, x.bits, k));
}

static struct node *is_negative(struct builder *b, struct value x) {
  return integer_compare(b, LLVMIntSLT, x, integer_constant(b, x.bits, 0));
}

static struct value all_ones(struct builder *b, unsigned bits) {
  return integer_resize(b, integer_constant(b, 1, 1), bits, true);
}

static struct value nothing(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  (void)self;
  return zero_of(im, LLVMTypeOf(call));
}

static struct value first_operand(struct importer *im, LLVMValueRef call,
                                  const struct intrinsic *self) {
  (void)self;
  return operand_of(im, call, 0);
}

static struct value keep_loop(struct importer *im, LLVMValueRef call,
                              const struct intrinsic *self) {
  node_add(&im->b, OP_KEEP, 0, 0, NULL);
  return nothing(im, call, self);
}

static struct value trap(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  call_runtime(im, "_abort", WORD_BITS, 0, NULL);
  return nothing(im, call, self);
}

static struct value extreme(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value x = operand_of(im, call, 0), y = operand_of(im, call, 1);
  if (self->is_signed && is_native(x))
    return single(build2(b, self->op, x.parts[0], y.parts[0]));
  return value_select(b, integer_compare(b, self->predicate, x, y), x, y);
}

static struct value three_way(struct importer *im, LLVMValueRef call,
                              const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value x = operand_of(im, call, 0), y = operand_of(im, call, 1);
  struct node *sign = build2(b, OP_SUB, integer_compare(b, self->predicate, x, y),
                             integer_compare(b, self->predicate, y, x));
  return integer_resize(b, single(sign), zero_of(im, LLVMTypeOf(call)).bits, true);
}

static struct value absolute(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value x = operand_of(im, call, 0);
  if (is_native(x))
    return single(build1(b, self->op, x.parts[0]));
  return value_select(b, is_negative(b, x),
                      integer_binary(im, OP_SUB, integer_constant(b, x.bits, 0), x), x);
}

static struct node *overflows(struct importer *im, const struct intrinsic *self, struct value x,
                              struct value y, struct value result) {
  struct builder *b = &im->b;
  if (self->op == OP_MUL) {
    unsigned bits = 2 * x.bits;
    struct value exact = integer_binary(im, OP_MUL, integer_resize(b, x, bits, self->is_signed),
                                        integer_resize(b, y, bits, self->is_signed));
    return integer_compare(b, LLVMIntNE, exact, integer_resize(b, result, bits, self->is_signed));
  }
  if (!self->is_signed)
    return integer_compare(b, LLVMIntULT, self->op == OP_ADD ? result : x, y);
  struct value other = integer_binary(im, OP_XOR, y, self->op == OP_ADD ? result : x);
  return is_negative(b, integer_binary(im, OP_AND, integer_binary(im, OP_XOR, x, result), other));
}

static struct value with_overflow(struct importer *im, LLVMValueRef call,
                                  const struct intrinsic *self) {
  struct value x = operand_of(im, call, 0), y = operand_of(im, call, 1);
  struct value result = integer_binary(im, self->op, x, y);
  struct node *flag = overflows(im, self, x, y, result);
  result.parts[result.count++] = flag;
  result.bits = 0;
  return result;
}

static struct value saturating(struct importer *im, LLVMValueRef call,
                               const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value x = operand_of(im, call, 0), y = operand_of(im, call, 1);
  if (self->is_signed && is_native(x))
    return single(build2(b, self->op == OP_ADD ? OP_ADDSAT : OP_SUBSAT, x.parts[0], y.parts[0]));
  struct value limit = self->op == OP_ADD ? all_ones(b, x.bits) : integer_constant(b, x.bits, 0);
  if (self->is_signed)
    limit = integer_binary(im, OP_XOR, integer_shift_by(b, OP_SAR, x, x.bits - 1),
                           integer_shift_by(b, OP_SHR, all_ones(b, x.bits), 1));
  struct value result = integer_binary(im, self->op, x, y);
  return value_select(b, overflows(im, self, x, y, result), limit, result);
}

/* Shifts two values as one; `op` says which way. */
static struct value funnel(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value high = operand_of(im, call, 0), low = operand_of(im, call, 1);
  struct value count = operand_of(im, call, 2);
  unsigned bits = high.bits;
  count = is_power_of_two(bits) ? with_constant(im, OP_AND, count, bits - 1)
                                : with_constant(im, OP_UREM, count, bits);
  if (bits == WORD_BITS && count.parts[0]->op == OP_CONST && count.parts[0]->value) {
    unsigned up = self->op == OP_SHL ? count.parts[0]->value : WORD_BITS - count.parts[0]->value;
    return single(
        build_high(b, build_k(b, OP_SHL, build2(b, OP_PAIR, low.parts[0], high.parts[0]), up)));
  }
  struct value rest = integer_binary(im, OP_SUB, integer_constant(b, bits, bits - 1), count);
  bool left = self->op == OP_SHL;
  high = integer_binary(im, OP_SHL, integer_shift_by(b, OP_SHL, high, !left), left ? count : rest);
  low = integer_binary(im, OP_SHR, integer_shift_by(b, OP_SHR, low, left), left ? rest : count);
  return integer_binary(im, OP_OR, high, low);
}

/* Reverses the order of the groups of `group_bits` bits. */
static struct value reverse_groups(struct importer *im, struct value x, unsigned group_bits) {
  struct builder *b = &im->b;
  unsigned bits = x.bits, whole = MAX(WORD_BITS, 1u << g_bit_storage(bits - 1));
  x = integer_resize(b, x, whole, false);
  for (unsigned span = whole / 2; span >= group_bits; span /= 2) {
    uint64_t lower = UINT64_MAX / ((UINT64_C(1) << span) + 1);
    struct value down = with_constant(im, OP_AND, integer_shift_by(b, OP_SHR, x, span), lower);
    x = integer_binary(im, OP_OR, down,
                       integer_shift_by(b, OP_SHL, with_constant(im, OP_AND, x, lower), span));
  }
  return integer_resize(b, integer_shift_by(b, OP_SHR, x, whole - bits), bits, false);
}

static struct value reverse(struct importer *im, LLVMValueRef call, const struct intrinsic *self) {
  return reverse_groups(im, operand_of(im, call, 0), strcmp(self->name, "bswap") ? 1 : BYTE_BITS);
}

static struct node *count_by_helper(struct builder *b, const char *name, struct node *part) {
  struct node *count =
      build_helper(b, name, part->words == 1 ? build1(b, OP_ZEXT, part) : part, NULL);
  count->value = BYTE_BITS;
  return build_low(b, count);
}

static struct value ones_in(struct builder *b, struct value x) {
  struct node *sum = constant_node(b->fn, 1, 0);
  for (unsigned i = 0; i < x.count; i++)
    sum = build2(b, OP_ADD, sum, count_by_helper(b, "L$$POPCOUNT", x.parts[i]));
  return integer_resize(b, single(sum), x.bits, false);
}

static struct value count_ones(struct importer *im, LLVMValueRef call,
                               const struct intrinsic *self) {
  return ones_in(&im->b, first_operand(im, call, self));
}

static struct value trailing_zeros(struct importer *im, LLVMValueRef call,
                                   const struct intrinsic *self) {
  struct value x = first_operand(im, call, self), ones = all_ones(&im->b, x.bits);
  return ones_in(&im->b, integer_binary(im, OP_AND, integer_binary(im, OP_ADD, x, ones),
                                        integer_binary(im, OP_XOR, x, ones)));
}

static struct value leading_zeros(struct importer *im, LLVMValueRef call,
                                  const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value x = first_operand(im, call, self);
  struct node *count = NULL;
  for (unsigned i = 0; i < x.count; i++) {
    struct node *here =
        build_k(b, OP_ADD, count_by_helper(b, "L$$CLZ", x.parts[i]), x.bits - (i + 1) * LONG_BITS);
    count = count ? build_select(b, build_k(b, OP_EQ, x.parts[i], 0), count, here) : here;
  }
  return integer_resize(b, single(count), x.bits, false);
}

static struct value float_sign(struct importer *im, LLVMValueRef call,
                               const struct intrinsic *self) {
  struct value size = with_constant(im, OP_AND, operand_of(im, call, 0), INT32_MAX);
  if (self->op == OP_ABS)
    return size;
  return integer_binary(im, OP_OR, size,
                        with_constant(im, OP_AND, operand_of(im, call, 1), (uint32_t)INT32_MIN));
}

/* llvm.is.fpclass: each bit of its mask is a range of bit patterns. */
static struct value float_class(struct importer *im, LLVMValueRef call,
                                const struct intrinsic *self) {
  static const uint32_t ranges[][2] = {{0x7F800001, 0x7FBFFFFF}, {0x7FC00000, 0x7FFFFFFF},
                                       {0xFF800000, 0xFF800000}, {0x80800000, 0xFF7FFFFF},
                                       {0x80000001, 0x807FFFFF}, {0x80000000, 0x80000000},
                                       {0x00000000, 0x00000000}, {0x00000001, 0x007FFFFF},
                                       {0x00800000, 0x7F7FFFFF}, {0x7F800000, 0x7F800000}};
  enum { NAN_CLASSES = 2 }; /* the first, which hold for both signs */
  struct builder *b = &im->b;
  struct node *x = first_operand(im, call, self).parts[0], *found = constant_node(b->fn, 1, 0);
  for (unsigned i = 0; i < G_N_ELEMENTS(ranges); i++) {
    if (!(constant_bits(LLVMGetOperand(call, 1)) >> i & 1))
      continue;
    struct node *bits = i < NAN_CLASSES ? build_k(b, OP_AND, x, INT32_MAX) : x;
    found = build2(b, OP_OR, found,
                   build_k(b, OP_ULT, build_k(b, OP_ADD, bits, -ranges[i][0]),
                           ranges[i][1] - ranges[i][0] + 1));
  }
  return truth_value(found);
}

static struct value start_arguments(struct importer *im, LLVMValueRef call,
                                    const struct intrinsic *self) {
  struct function *fn = im->b.fn;
  /* An object of no size, at the last named argument. */
  struct variable *rest = variable_new(fn, 0);
  *rest = (struct variable){.id = rest->id,
                            .is_object = true,
                            .is_argument = true,
                            .position = -(int)fn->argument_words,
                            .reg = NO_REGISTER};
  build_store(&im->b, operand_of(im, call, 0).parts[0], frame_node(fn, rest, 0));
  return nothing(im, call, self);
}

static struct value copy_arguments(struct importer *im, LLVMValueRef call,
                                   const struct intrinsic *self) {
  build_store(&im->b, operand_of(im, call, 0).parts[0],
              build_load(&im->b, 1, operand_of(im, call, 1).parts[0]));
  return nothing(im, call, self);
}

static struct value block_operation(struct importer *im, LLVMValueRef call,
                                    const struct intrinsic *self) {
  struct builder *b = &im->b;
  struct value to = operand_of(im, call, 0), from = operand_of(im, call, 1);
  uint64_t bytes = constant_bits(LLVMGetOperand(call, 2));
  if (bytes % IR_BYTES_PER_WORD)
    internal_error("an access is not of whole words: %s", LLVMPrintValueToString(call));
  struct value words = integer_constant(b, WORD_BITS, bytes / IR_BYTES_PER_WORD);
  enum op op = self->op;
  if (op == OP_FILL)
    from.parts[0] = build_k(b, OP_MUL, from.parts[0], 1 << BYTE_BITS | 1);
  else if (LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(call, 1))) == IR_SPACE_PROGRAM)
    op = OP_MOVE_PROGRAM;
  bool may_overlap = op == OP_MOVE && !strcmp(self->name, "memmove") &&
                     !are_distinct_objects(to.parts[0], from.parts[0]);
  if (bytes && may_overlap) {
    call_runtime(im, "___c2xx_move", WORD_BITS, 3, (struct value[]){to, from, words});
  } else if (bytes) {
    struct node *node =
        NODE_ADD(b, op, 0, to.parts[0], from.parts[0], build_k(b, OP_SUB, words.parts[0], 1));
    node->is_volatile = constant_bits(LLVMGetOperand(call, 3));
  }
  return nothing(im, call, self);
}

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
static const struct intrinsic intrinsics[] = {
    {"abs", absolute, OP_ABS},
    {"assume", nothing},
    {"bitreverse", reverse},
    {"bswap", reverse},
    {"copysign", float_sign, OP_OR},
    {"ctlz", leading_zeros},
    {"ctpop", count_ones},
    {"cttz", trailing_zeros},
    {"dbg", nothing},
    {"donothing", nothing},
    {"expect", first_operand},
    {"experimental.noalias.scope.decl", nothing},
    {"fabs", float_sign, OP_ABS},
    {"fshl", funnel, OP_SHL},
    {"fshr", funnel, OP_SHR},
    {"is.constant", nothing},
    {"is.fpclass", float_class},
    {"lifetime", nothing},
    {"memcpy", block_operation, OP_MOVE},
    {"memmove", block_operation, OP_MOVE},
    {"memset", block_operation, OP_FILL},
    {"sadd.sat", saturating, OP_ADD, true},
    {"sadd.with.overflow", with_overflow, OP_ADD, true},
    {"scmp", three_way, OP_SUB, true, LLVMIntSGT},
    {"sideeffect", keep_loop},
    {"smax", extreme, OP_MAX, true, LLVMIntSGT},
    {"smin", extreme, OP_MIN, true, LLVMIntSLT},
    {"smul.with.overflow", with_overflow, OP_MUL, true},
    {"ssub.sat", saturating, OP_SUB, true},
    {"ssub.with.overflow", with_overflow, OP_SUB, true},
    {"stackrestore", nothing},
    {"stacksave", nothing},
    {"trap", trap},
    {"uadd.sat", saturating, OP_ADD},
    {"uadd.with.overflow", with_overflow, OP_ADD},
    {"ucmp", three_way, OP_SUB, false, LLVMIntUGT},
    {"umax", extreme, OP_MAX, false, LLVMIntUGT},
    {"umin", extreme, OP_MIN, false, LLVMIntULT},
    {"umul.with.overflow", with_overflow, OP_MUL},
    {"usub.sat", saturating, OP_SUB},
    {"usub.with.overflow", with_overflow, OP_SUB},
    {"va_copy", copy_arguments},
    {"va_end", nothing},
    {"va_start", start_arguments},
};

struct value import_intrinsic(struct importer *im, LLVMValueRef call, const char *name) {
  name += strlen("llvm.");
  for (const struct intrinsic *it = intrinsics; it < intrinsics + G_N_ELEMENTS(intrinsics); it++) {
    size_t length = strlen(it->name);
    if (!strncmp(name, it->name, length) && (!name[length] || name[length] == '.'))
      return it->import(im, call, it);
  }
  internal_error("cannot import llvm.%s", name);
}
