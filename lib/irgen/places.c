/* Lvalues, and the loads and stores through them.
 *
 * This is the one place that knows how values lie in memory: pointers as 16-bit stored pointers,
 * bit-fields within whole words, ports and register variables nowhere at all. It also decides which
 * accesses the optimizer must perform. */
#include "generator.h"

static enum access declared_access(const struct type *type) {
  bool is_volatile = type->qualifiers & QUALIFIER_VOLATILE;
  return is_volatile ? ACCESS_VOLATILE : ACCESS_PLAIN;
}

/* Every index reaches past what `extern int table[]` is known to hold. */
static bool is_overrun(const struct symbol *variable) {
  return variable->reach_words && type_is_complete(variable->type);
}

/* Old firmware shares plain variables with handlers and reaches devices through plain pointers.
 * And an array that is indexed past its end keeps its accesses, for what they are worth. */
static enum access access_to(struct generator *gen, const struct expr *lvalue) {
  if (declared_access(lvalue->type) == ACCESS_VOLATILE)
    return ACCESS_VOLATILE;
  const struct expr *root = expr_root(lvalue);
  const struct symbol *object = root->kind == EXPR_SYMBOL ? root->symbol : NULL;
  if (object && gen->frame.is_in_timer)
    return ACCESS_VOLATILE;
  if (!gen->options->legacy)
    return object && is_overrun(object) ? ACCESS_VOLATILE : ACCESS_PLAIN;
  if (!object)
    return lvalue->type->qualifiers & QUALIFIER_FLASH ? ACCESS_PLAIN : ACCESS_LEGACY;
  bool is_constant = object->is_string || object->type->qualifiers & QUALIFIER_CONST;
  return object->storage == STORAGE_AUTOMATIC || is_constant ? ACCESS_PLAIN : ACCESS_LEGACY;
}

unsigned local_slack_words(const struct symbol *local) {
  return local->is_parameter ? 0 : MAX(local->align_words, type_align_words(local->type)) - 1;
}

/* Worked out at each use, so that no value has to outlive a longjmp. */
static LLVMValueRef local_address(struct generator *gen, const struct symbol *local) {
  LLVMValueRef slot = gen->frame.locals[local->index];
  unsigned slack_words = local_slack_words(local);
  if (!slack_words)
    return slot;
  LLVMValueRef skipped = LLVMBuildNeg(gen->builder, pointer_to_word(gen, slot), "");
  skipped = LLVMBuildAnd(gen->builder, skipped, word_constant(gen, slack_words), "");
  skipped = LLVMBuildZExt(gen->builder, skipped, gen->index, "");
  return LLVMBuildInBoundsGEP2(gen->builder, gen->word, slot, &skipped, 1, "");
}

struct place local_place(struct generator *gen, const struct symbol *local) {
  return (struct place){.type = local->type,
                        .address = local_address(gen, local),
                        .access = declared_access(local->type)};
}

struct place temporary_place(struct generator *gen, const struct type *type) {
  return (struct place){.type = type, .address = build_alloca(gen, memory_type(gen, type), "")};
}

struct place place_within(struct generator *gen, struct place whole, const struct type *type,
                          unsigned offset_words) {
  struct place part = {
      .type = type, .address = whole.address, .access = MAX(whole.access, declared_access(type))};
  LLVMValueRef offset = index_constant(gen, offset_words);
  if (offset_words)
    part.address = LLVMBuildInBoundsGEP2(gen->builder, gen->word, whole.address, &offset, 1, "");
  return part;
}

static struct place symbol_place(struct generator *gen, const struct expr *expr) {
  const struct symbol *symbol = expr->symbol;
  struct place place = {.type = expr->type, .access = access_to(gen, expr)};
  if (symbol->storage == STORAGE_AUTOMATIC)
    place.address = local_address(gen, symbol);
  else if (symbol->storage == STORAGE_STATIC)
    place.address = symbol_address(gen, symbol);
  else
    place.device = symbol;
  return place;
}

static struct place member_place(struct generator *gen, const struct expr *expr) {
  const struct member *member = expr->member;
  struct place place =
      place_within(gen, emit_place(gen, expr->left), expr->type, member->offset_words);
  place.offset_bits = member->offset_bits;
  place.width_bits = member->width_bits;
  return place;
}

struct place emit_place(struct generator *gen, const struct expr *expr) {
  switch (expr->kind) {
  case EXPR_SYMBOL:
    return symbol_place(gen, expr);
  case EXPR_DEREFERENCE:
    return (struct place){
        .type = expr->type, .address = emit_value(gen, expr->left), .access = access_to(gen, expr)};
  case EXPR_MEMBER:
    return member_place(gen, expr);
  case EXPR_COMPOUND_LITERAL:
    emit_initializer(gen, expr->symbol);
    return local_place(gen, expr->symbol);
  default:
    return emit_record(gen, expr);
  }
}

static LLVMValueRef finish_access(LLVMValueRef instruction, enum access access) {
  LLVMSetAlignment(instruction, IR_BYTES_PER_WORD);
  LLVMSetVolatile(instruction, access != ACCESS_PLAIN);
  return instruction;
}

static LLVMValueRef load_raw(struct generator *gen, struct place place, LLVMTypeRef type) {
  return finish_access(LLVMBuildLoad2(gen->builder, type, place.address, ""), place.access);
}

static void store_raw(struct generator *gen, struct place place, LLVMValueRef value) {
  finish_access(LLVMBuildStore(gen->builder, value, place.address), place.access);
}

/* Bit-fields */

/* The whole words that the field touches. */
static LLVMTypeRef container_type(struct generator *gen, struct place field) {
  unsigned words = (field.offset_bits + field.width_bits + IR_BITS_PER_WORD - 1) / IR_BITS_PER_WORD;
  return LLVMIntTypeInContext(gen->context, words * IR_BITS_PER_WORD);
}

uint64_t field_mask(unsigned width_bits) {
  return UINT64_MAX >> (sizeof(uint64_t) * CHAR_BIT - width_bits);
}

static LLVMValueRef extract_field(struct generator *gen, struct place field, LLVMValueRef bits,
                                  unsigned offset_bits) {
  LLVMBuilderRef builder = gen->builder;
  LLVMTypeRef type = LLVMTypeOf(bits);
  unsigned spare_bits = LLVMGetIntTypeWidth(type) - field.width_bits;
  bool is_signed = type_is_signed(field.type);
  if (is_signed) {
    bits = LLVMBuildShl(builder, bits, LLVMConstInt(type, spare_bits - offset_bits, false), "");
    bits = LLVMBuildAShr(builder, bits, LLVMConstInt(type, spare_bits, false), "");
  } else {
    bits = LLVMBuildLShr(builder, bits, LLVMConstInt(type, offset_bits, false), "");
    bits = LLVMBuildAnd(builder, bits, LLVMConstInt(type, field_mask(field.width_bits), false), "");
  }
  return LLVMBuildIntCast2(builder, bits, value_type(gen, field.type), is_signed, "");
}

/* A field that fills its words is not read first: reading a device register can clear it. */
static LLVMValueRef store_field(struct generator *gen, struct place field, LLVMValueRef value) {
  LLVMBuilderRef builder = gen->builder;
  LLVMTypeRef type = container_type(gen, field);
  LLVMValueRef narrowed = LLVMBuildIntCast2(builder, value, type, false, ""), bits = narrowed;
  if (field.width_bits < LLVMGetIntTypeWidth(type)) {
    LLVMValueRef mask =
        LLVMConstInt(type, field_mask(field.width_bits) << field.offset_bits, false);
    bits = LLVMBuildShl(builder, bits, LLVMConstInt(type, field.offset_bits, false), "");
    bits = LLVMBuildAnd(builder, bits, mask, "");
    LLVMValueRef others = LLVMBuildAnd(builder, load_raw(gen, field, type), LLVMConstNot(mask), "");
    bits = LLVMBuildOr(builder, others, bits, "");
  }
  store_raw(gen, field, bits);
  return extract_field(gen, field, narrowed, 0);
}

/* Ports and registers hold one word, which for a register may be a pointer. */

static LLVMValueRef load_device(struct generator *gen, struct place place) {
  enum machine_op op = place.device->storage == STORAGE_PORT ? MACHINE_IN : MACHINE_GET_REGISTER;
  LLVMValueRef word = build_machine_op(gen, op, place.device->number, NULL);
  return build_conversion(gen, word, type_basic(TYPE_UNSIGNED_INT), place.type);
}

static void store_device(struct generator *gen, struct place place, LLVMValueRef value) {
  enum machine_op op = place.device->storage == STORAGE_PORT ? MACHINE_OUT : MACHINE_SET_REGISTER;
  build_machine_op(gen, op, place.device->number,
                   build_conversion(gen, value, place.type, type_basic(TYPE_UNSIGNED_INT)));
}

LLVMValueRef emit_load(struct generator *gen, struct place place) {
  if (place.device)
    return load_device(gen, place);
  if (place.width_bits)
    return extract_field(gen, place, load_raw(gen, place, container_type(gen, place)),
                         place.offset_bits);
  LLVMValueRef value = load_raw(gen, place, memory_type(gen, place.type));
  if (place.type->kind != TYPE_POINTER)
    return value;
  return LLVMBuildAddrSpaceCast(gen->builder, value, value_type(gen, place.type), "");
}

LLVMValueRef emit_store(struct generator *gen, struct place place, LLVMValueRef value) {
  if (place.width_bits)
    return store_field(gen, place, value);
  if (place.access == ACCESS_VOLATILE || place.device ||
      g_hash_table_contains(gen->frame.octet_counters, place.address))
    value = cut_to_octet(gen, value, place.type);
  if (place.device)
    store_device(gen, place, value);
  else if (place.type->kind == TYPE_POINTER)
    store_raw(gen, place, LLVMBuildAddrSpaceCast(gen->builder, value, gen->stored_pointer, ""));
  else
    store_raw(gen, place, value);
  return value;
}

static bool has_volatile_member(struct place place) {
  return place.type && type_is_record(place.type) && place.type->tag->has_volatile_member;
}

static struct place second_half(struct generator *gen, struct place place) {
  LLVMValueRef words = index_constant(gen, 2);
  place.address = LLVMBuildGEP2(gen->builder, gen->word, place.address, &words, 1, "");
  return place;
}

void emit_copy(struct generator *gen, struct place to, struct place from, unsigned size_words) {
  if (size_words == 0)
    return;
  bool is_plain = to.access == ACCESS_PLAIN && from.access == ACCESS_PLAIN;
  /* LLVM would make one load of four words and one store, and all would pass through the frame. */
  if (size_words == 4 && is_plain && !has_volatile_member(to) && !LLVMIsAAllocaInst(to.address) &&
      !LLVMIsAAllocaInst(from.address)) {
    emit_copy(gen, to, from, 2);
    emit_copy(gen, second_half(gen, to), second_half(gen, from), 2);
    return;
  }
  LLVMValueRef copy =
      LLVMBuildMemCpy(gen->builder, to.address, IR_BYTES_PER_WORD, from.address, IR_BYTES_PER_WORD,
                      index_constant(gen, size_words * IR_BYTES_PER_WORD));
  if (!is_plain || has_volatile_member(to))
    ir_make_move_volatile(copy);
}
