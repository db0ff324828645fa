/* Constants, addresses, casts and memory accesses. */
#include "import.h"

#include <string.h>

/* A pointer as an integer: twice the word address. */
enum { BYTE_ADDRESS_BITS = 32, MAX_INTEGER_BITS = 64 };

static void append_parts(struct value *to, struct value from) {
  if (to->count + from.count > MAX_PARTS)
    internal_error("a value has more than %d parts", MAX_PARTS);
  memcpy(&to->parts[to->count], from.parts, from.count * sizeof *from.parts);
  to->count += from.count;
}

struct value zero_of(struct importer *im, LLVMTypeRef type) {
  struct value value = {0};
  switch (LLVMGetTypeKind(type)) {
  case LLVMVoidTypeKind:
    return value;
  case LLVMIntegerTypeKind:
    return integer_constant(&im->b, LLVMGetIntTypeWidth(type), 0);
  case LLVMFloatTypeKind:
    return integer_constant(&im->b, LONG_BITS, 0);
  case LLVMPointerTypeKind:
    return integer_constant(&im->b, WORD_BITS, 0);
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      append_parts(&value, zero_of(im, LLVMStructGetTypeAtIndex(type, i)));
    return value;
  default:
    internal_error("cannot import the type %s", LLVMPrintTypeToString(type));
  }
}

uint64_t constant_bits(LLVMValueRef constant) {
  if (LLVMIsAConstantFP(constant))
    constant = LLVMConstBitCast(constant,
                                LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(constant))));
  if (!LLVMIsAConstantInt(constant))
    internal_error("expected a number: %s", LLVMPrintValueToString(constant));
  return LLVMConstIntGetZExtValue(constant);
}

/* The C API gives 64 bits of a constant at a time, but folds shifts. */
static struct value wide_constant(struct importer *im, LLVMValueRef source) {
  struct value value = zero_of(im, LLVMTypeOf(source));
  LLVMBuilderRef folder = LLVMCreateBuilderInContext(im->context);
  for (unsigned i = 0; i < value.count; i++) {
    LLVMValueRef shifted =
        LLVMBuildLShr(folder, source, LLVMConstInt(LLVMTypeOf(source), i * LONG_BITS, false), "");
    value.parts[i] = constant_node(
        im->b.fn, 2, constant_bits(LLVMConstTrunc(shifted, LLVMInt32TypeInContext(im->context))));
  }
  LLVMDisposeBuilder(folder);
  return value;
}

static struct value import_constant(struct importer *im, LLVMValueRef source) {
  if (LLVMIsAGlobalAlias(source) && !symbol_of(im, source)->is_weak)
    return import_value(im, LLVMAliasGetAliasee(source));
  if (LLVMIsAGlobalValue(source))
    return single(symbol_node(im->b.fn, symbol_of(im, source), 0));
  if (LLVMIsAConstantExpr(source))
    return import_operation(im, source);
  struct value value = zero_of(im, LLVMTypeOf(source));
  if (LLVMIsUndef(source) || LLVMIsNull(source))
    return value;
  if (LLVMIsAConstantStruct(source)) {
    value.count = 0;
    for (int i = 0; i < LLVMGetNumOperands(source); i++)
      append_parts(&value, operand_of(im, source, i));
    return value;
  }
  return value.bits > MAX_INTEGER_BITS
             ? wide_constant(im, source)
             : integer_constant(&im->b, value.bits, constant_bits(source));
}

struct value import_value(struct importer *im, LLVMValueRef source) {
  const struct value *known = g_hash_table_lookup(im->values, source);
  return known ? *known : import_constant(im, source);
}

struct value operand_of(struct importer *im, LLVMValueRef user, unsigned index) {
  return import_value(im, LLVMGetOperand(user, index));
}

static struct node *halved(struct builder *b, struct value bytes, bool is_signed) {
  struct node *wide = integer_resize(b, bytes, BYTE_ADDRESS_BITS, is_signed).parts[0];
  if (wide->op == OP_CONST && wide->value % IR_BYTES_PER_WORD)
    internal_error("an address lies between two words");
  return build_low(b, build_k(b, OP_SAR, wide, 1));
}

/* `index` elements of `bytes` each, in words. */
static struct node *scaled_index(struct builder *b, struct value index, unsigned long long bytes) {
  if (bytes % IR_BYTES_PER_WORD)
    return build_k(b, OP_MUL, halved(b, index, true), bytes);
  return build_k(b, OP_MUL, integer_resize(b, index, WORD_BITS, true).parts[0],
                 bytes / IR_BYTES_PER_WORD);
}

static struct value import_element_address(struct importer *im, LLVMValueRef gep) {
  struct builder *b = &im->b;
  struct node *address = operand_of(im, gep, 0).parts[0];
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    struct node *distance;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      unsigned member = constant_bits(LLVMGetOperand(gep, i));
      distance = halved(
          b, integer_constant(b, LONG_BITS, LLVMOffsetOfElement(im->layout, type, member)), true);
      type = LLVMStructGetTypeAtIndex(type, member);
    } else {
      type = i > 1 ? LLVMGetElementType(type) : type;
      distance = scaled_index(b, operand_of(im, gep, i), LLVMABISizeOfType(im->layout, type));
    }
    address = build2(b, OP_ADD, address, distance);
  }
  return single(address);
}

/* The words of part `index` that lie in memory: the top one may be half there. */
static unsigned stored_words(struct value value, unsigned index) {
  return value.bits && value.bits - index * LONG_BITS <= WORD_BITS ? 1 : value.parts[index]->words;
}

static struct node *volatile_if(struct node *node, bool is_volatile) {
  if (is_volatile)
    node_make_volatile(node);
  return node;
}

struct value load_value(struct importer *im, struct value shape, struct node *address,
                        bool is_volatile) {
  struct builder *b = &im->b;
  for (unsigned i = 0; i < shape.count; i++) {
    unsigned words = stored_words(shape, i);
    struct node *part = volatile_if(build_load(b, words, address), is_volatile);
    shape.parts[i] = words == shape.parts[i]->words ? part : build1(b, OP_ZEXT, part);
    address = build_k(b, OP_ADD, address, words);
  }
  return shape;
}

void store_value(struct importer *im, struct value value, struct node *address, bool is_volatile) {
  struct builder *b = &im->b;
  for (unsigned i = 0; i < value.count; i++) {
    unsigned words = stored_words(value, i);
    struct node *part =
        words == value.parts[i]->words ? value.parts[i] : build_low(b, value.parts[i]);
    volatile_if(build_store(b, address, part), is_volatile);
    address = build_k(b, OP_ADD, address, words);
  }
}

static struct node *program_word(struct builder *b, struct node *address, unsigned offset,
                                 bool is_volatile) {
  return volatile_if(build1(b, OP_LOAD_PROGRAM, build_k(b, OP_ADD, address, offset)), is_volatile);
}

static struct value load_from_program(struct builder *b, struct value shape, struct node *address,
                                      bool is_volatile) {
  for (unsigned i = 0; i < shape.count; i++) {
    struct node *low = program_word(b, address, 2 * i, is_volatile);
    struct node *high = stored_words(shape, i) == 2
                            ? program_word(b, address, 2 * i + 1, is_volatile)
                            : constant_node(b->fn, 1, 0);
    shape.parts[i] = shape.parts[i]->words == 2 ? build2(b, OP_PAIR, low, high) : low;
  }
  return shape;
}

static void check_access(struct value value, LLVMValueRef access) {
  if (value.bits % WORD_BITS)
    internal_error("an access is not of whole words: %s", LLVMPrintValueToString(access));
}

struct value with_range(struct importer *im, LLVMValueRef source, struct value value) {
  struct node *node = value.parts[0];
  int64_t min, max;
  if (value.bits == WORD_BITS && node->block && ir_get_range(source, &min, &max))
    node->bounds = arena_copy(im->b.fn->arena, &(struct facts){(int32_t)min, (int32_t)max, 0, 0},
                              sizeof *node->bounds);
  return value;
}

static struct value import_load(struct importer *im, LLVMValueRef load) {
  struct value shape = zero_of(im, LLVMTypeOf(load));
  struct node *address = operand_of(im, load, 0).parts[0];
  check_access(shape, load);
  bool is_program =
      LLVMGetPointerAddressSpace(LLVMTypeOf(LLVMGetOperand(load, 0))) == IR_SPACE_PROGRAM;
  return with_range(im, load,
                    is_program ? load_from_program(&im->b, shape, address, LLVMGetVolatile(load))
                               : load_value(im, shape, address, LLVMGetVolatile(load)));
}

static struct value import_store(struct importer *im, LLVMValueRef store) {
  struct value value = operand_of(im, store, 0);
  check_access(value, store);
  store_value(im, value, operand_of(im, store, 1).parts[0], LLVMGetVolatile(store));
  return (struct value){0};
}

/* The position among the parts of a struct at which extractvalue or insertvalue works. */
static unsigned member_start(struct importer *im, LLVMValueRef access) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(access, 0));
  unsigned start = 0;
  for (unsigned level = 0; level < LLVMGetNumIndices(access); level++) {
    unsigned member = LLVMGetIndices(access)[level];
    for (unsigned i = 0; i < member; i++)
      start += zero_of(im, LLVMStructGetTypeAtIndex(type, i)).count;
    type = LLVMStructGetTypeAtIndex(type, member);
  }
  return start;
}

static struct value import_member(struct importer *im, LLVMValueRef source, bool inserts) {
  struct value whole = operand_of(im, source, 0);
  struct value member = inserts ? operand_of(im, source, 1) : zero_of(im, LLVMTypeOf(source));
  struct node **within = &whole.parts[member_start(im, source)];
  memcpy(inserts ? within : member.parts, inserts ? member.parts : within,
         member.count * sizeof *within);
  return inserts ? whole : member;
}

static bool extends_a_long(LLVMValueRef value) {
  if (LLVMIsAConstantInt(value))
    return LLVMConstIntGetSExtValue(value) == (int32_t)LLVMConstIntGetSExtValue(value);
  return LLVMIsASExtInst(value) &&
         LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= LONG_BITS;
}

static struct value import_binary(struct importer *im, LLVMValueRef source, enum op op) {
  struct value x = operand_of(im, source, 0), y = operand_of(im, source, 1);
  if (op == OP_MUL && x.bits == LONG_LONG_BITS && extends_a_long(LLVMGetOperand(source, 0)) &&
      extends_a_long(LLVMGetOperand(source, 1)))
    return integer_multiply_signed(im, x, y);
  /* LLVM writes i + 1 so where i is even, and only a sum makes a walking pointer. */
  bool is_disjoint = op == OP_OR && x.bits == WORD_BITS && LLVMIsAInstruction(source) &&
                     LLVMGetIsDisjoint(source) && y.parts[0]->op == OP_CONST;
  op = is_disjoint ? OP_ADD : op;
  unsigned first_new = im->b.fn->node_count;
  struct value result = integer_binary(im, op, x, y);
  struct node *node = result.parts[0];
  bool is_as_written = node->id >= first_new && node->op == op && result.bits == bits_of(node) &&
                       arg(node, 0) == x.parts[0] && arg(node, 1) == y.parts[0];
  if (is_disjoint && is_as_written)
    node->promised_wrap = NO_SIGNED_WRAP | NO_UNSIGNED_WRAP;
  else if ((op == OP_ADD || op == OP_SUB) && LLVMIsAInstruction(source) && is_as_written)
    node->promised_wrap =
        (LLVMGetNSW(source) ? NO_SIGNED_WRAP : 0) | (LLVMGetNUW(source) ? NO_UNSIGNED_WRAP : 0);
  return result;
}

static struct value import_cast(struct importer *im, LLVMValueRef source, LLVMOpcode opcode) {
  struct builder *b = &im->b;
  struct value x = operand_of(im, source, 0);
  if (opcode == LLVMIntToPtr)
    return single(halved(b, x, false));
  if (opcode == LLVMPtrToInt) {
    g_ptr_array_add(im->measured, x.parts[0]);
    x = integer_shift_by(b, OP_SHL, integer_resize(b, x, BYTE_ADDRESS_BITS, false), 1);
  }
  unsigned first_new = b->fn->node_count;
  x = integer_resize(b, x, zero_of(im, LLVMTypeOf(source)).bits, opcode == LLVMSExt);
  if (opcode == LLVMZExt && x.parts[0]->op == OP_ZEXT && x.parts[0]->id >= first_new &&
      LLVMGetNNeg(source))
    x.parts[0]->promised_wrap = NO_SIGNED_WRAP;
  return x;
}

static struct value import_comparison(struct importer *im, LLVMValueRef source) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(source);
  /* Byte addresses are never negative, so a signed order of pointers is the unsigned one. */
  if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(source, 0))) == LLVMPointerTypeKind &&
      predicate >= LLVMIntSGT)
    predicate -= LLVMIntSGT - LLVMIntUGT;
  return truth_value(
      integer_compare(&im->b, predicate, operand_of(im, source, 0), operand_of(im, source, 1)));
}

struct value import_operation(struct importer *im, LLVMValueRef source) {
  static const enum op binary_ops[] = {
      [LLVMAdd] = OP_ADD,   [LLVMSub] = OP_SUB,  [LLVMMul] = OP_MUL,   [LLVMSDiv] = OP_DIV,
      [LLVMUDiv] = OP_UDIV, [LLVMSRem] = OP_REM, [LLVMURem] = OP_UREM, [LLVMShl] = OP_SHL,
      [LLVMLShr] = OP_SHR,  [LLVMAShr] = OP_SAR, [LLVMAnd] = OP_AND,   [LLVMOr] = OP_OR,
      [LLVMXor] = OP_XOR};
  LLVMOpcode opcode =
      LLVMIsAInstruction(source) ? LLVMGetInstructionOpcode(source) : LLVMGetConstOpcode(source);
  if (opcode < G_N_ELEMENTS(binary_ops) && binary_ops[opcode])
    return import_binary(im, source, binary_ops[opcode]);
  switch (opcode) {
  case LLVMLoad:
    return import_load(im, source);
  case LLVMStore:
    return import_store(im, source);
  case LLVMGetElementPtr:
    return import_element_address(im, source);
  case LLVMCall:
    return import_call(im, source);
  case LLVMICmp:
    return import_comparison(im, source);
  case LLVMSelect:
    return import_select(im, source);
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
    return import_cast(im, source, opcode);
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMFreeze:
    return operand_of(im, source, 0);
  case LLVMExtractValue:
  case LLVMInsertValue:
    return import_member(im, source, opcode == LLVMInsertValue);
  default:
    return import_float_operation(im, source, opcode);
  }
}
