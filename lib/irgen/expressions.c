/* Expressions, in the four ways that they are wanted: for a scalar value, for a struct, for their
 * effects alone, and to steer a branch. Operands are evaluated from left to right. */
#include "generator.h"

/* Whether a scalar is not zero, as an i1. */
static LLVMValueRef emit_truth(struct generator *gen, const struct expr *expr) {
  if (expr->kind == EXPR_NOT)
    return LLVMBuildNot(gen->builder, emit_truth(gen, expr->left), "");
  if (!operation_is_comparison(expr->kind))
    return build_is_nonzero(gen, expr->type, emit_value(gen, expr));
  LLVMValueRef left = emit_value(gen, expr->left);
  return build_comparison(gen, expr->kind, expr->left->type, left, emit_value(gen, expr->right));
}

void emit_branch(struct generator *gen, const struct expr *condition, LLVMBasicBlockRef if_true,
                 LLVMBasicBlockRef if_false) {
  if (condition->kind == EXPR_NOT) {
    emit_branch(gen, condition->left, if_false, if_true); // NOLINT(*-suspicious-call-argument)
  } else if (condition->kind == EXPR_LOGICAL_AND || condition->kind == EXPR_LOGICAL_OR) {
    bool is_and = condition->kind == EXPR_LOGICAL_AND;
    LLVMBasicBlockRef second = new_block(gen, is_and ? "and" : "or");
    emit_branch(gen, condition->left, is_and ? second : if_true, is_and ? if_false : second);
    enter_block(gen, second);
    emit_branch(gen, condition->right, if_true, if_false);
  } else {
    LLVMValueRef truth = emit_truth(gen, condition);
    if (LLVMIsAConstantInt(truth))
      LLVMBuildBr(gen->builder, LLVMIsNull(truth) ? if_false : if_true);
    else
      LLVMBuildCondBr(gen->builder, truth, if_true, if_false);
  }
}

/* One of two arms, by a condition. A struct goes to `record`; a scalar is returned. */
static LLVMValueRef emit_choice(struct generator *gen, const struct expr *condition,
                                const struct expr *const arms[2], const struct place *record) {
  LLVMBasicBlockRef blocks[] = {new_block(gen, "yes"), new_block(gen, "no")};
  LLVMBasicBlockRef join = new_block(gen, "join");
  LLVMValueRef values[2] = {0};
  emit_branch(gen, condition, blocks[0], blocks[1]);
  for (unsigned i = 0; i < 2; i++) {
    enter_block(gen, blocks[i]);
    if (record)
      emit_into(gen, *record, arms[i]);
    else
      values[i] = emit_value(gen, arms[i]);
    blocks[i] = LLVMGetInsertBlock(gen->builder);
    LLVMBuildBr(gen->builder, join);
  }
  enter_block(gen, join);
  if (!values[0] || !values[1])
    return NULL;
  LLVMValueRef phi = LLVMBuildPhi(gen->builder, LLVMTypeOf(values[0]), "");
  LLVMAddIncoming(phi, values, blocks, 2);
  return phi;
}

static LLVMValueRef emit_conditional(struct generator *gen, const struct expr *expr,
                                     const struct place *record) {
  return emit_choice(gen, expr->condition, (const struct expr *[]){expr->left, expr->right},
                     record);
}

static LLVMValueRef emit_logical(struct generator *gen, const struct expr *expr) {
  struct expr one = {.kind = EXPR_INTEGER, .type = expr->type, .integer = 1};
  struct expr zero = {.kind = EXPR_INTEGER, .type = expr->type};
  return emit_choice(gen, expr, (const struct expr *[]){&one, &zero}, NULL);
}

/* TI's compiler reads for `x |= 0`, but does not write. A write would latch a port's inputs. */
static bool is_dropped_by_ti(const struct expr *modify) {
  return modify->operation == EXPR_OR && modify->right->kind == EXPR_INTEGER &&
         modify->right->integer == 0;
}

static LLVMValueRef update(struct generator *gen, const struct expr *expr, struct place place,
                           LLVMValueRef operand) {
  LLVMValueRef old = emit_load(gen, place);
  if (gen->options->legacy && is_dropped_by_ti(expr))
    return old;
  const struct type *type = expr->operation_type;
  LLVMValueRef result = build_arithmetic(gen, expr->operation, type,
                                         build_conversion(gen, old, place.type, type), operand);
  if (expr == gen->frame.safe_step && LLVMIsABinaryOperator(result))
    LLVMSetNSW(result, true);
  result = emit_store(gen, place, build_conversion(gen, result, type, place.type));
  return expr->is_postfix ? old : result;
}

static LLVMValueRef emit_modify(struct generator *gen, const struct expr *expr) {
  LLVMValueRef operand = emit_value(gen, expr->right);
  struct place place = emit_place(gen, expr->left);
  LLVMValueRef state = begin_atomic(gen, place.type, true);
  LLVMValueRef result = update(gen, expr, place, operand);
  end_atomic(gen, place.type, state);
  return result;
}

static bool is_in_union(const struct expr *lvalue) {
  return lvalue->kind == EXPR_MEMBER && lvalue->left->type->kind == TYPE_UNION;
}

static LLVMValueRef emit_read(struct generator *gen, const struct expr *lvalue) {
  struct place place = emit_place(gen, lvalue);
  LLVMValueRef state = begin_atomic(gen, place.type, false);
  LLVMValueRef value = emit_load(gen, place);
  end_atomic(gen, place.type, state);
  bool is_shared = place.access == ACCESS_VOLATILE || is_in_union(lvalue);
  return is_shared ? cut_to_octet(gen, value, place.type) : value;
}

static LLVMValueRef emit_assignment(struct generator *gen, const struct expr *expr) {
  LLVMValueRef value = emit_value(gen, expr->right);
  struct place place = emit_place(gen, expr->left);
  LLVMValueRef state = begin_atomic(gen, place.type, false);
  value = emit_store(gen, place, value);
  end_atomic(gen, place.type, state);
  return value;
}

static LLVMValueRef emit_binary(struct generator *gen, const struct expr *expr) {
  LLVMValueRef left = emit_value(gen, expr->left);
  LLVMValueRef right = emit_value(gen, expr->right);
  if (expr->kind == EXPR_POINTER_DIFFERENCE)
    return build_pointer_difference(gen, expr->left->type, left, right);
  return build_arithmetic(gen, expr->kind, expr->type, left, right);
}

static LLVMValueRef emit_integer(struct generator *gen, const struct expr *expr) {
  if (expr->type->kind != TYPE_POINTER)
    return LLVMConstInt(value_type(gen, expr->type), expr->integer, true);
  return build_conversion(gen, word_constant(gen, expr->integer), type_basic(TYPE_UNSIGNED_INT),
                          expr->type);
}

static LLVMValueRef emit_conversion(struct generator *gen, const struct expr *expr) {
  if (expr->type->kind != TYPE_VOID)
    return build_conversion(gen, emit_value(gen, expr->left), expr->left->type, expr->type);
  emit_effects(gen, expr->left);
  return NULL;
}

LLVMValueRef emit_value(struct generator *gen, const struct expr *expr) {
  if (operation_is_comparison(expr->kind) || expr->kind == EXPR_NOT)
    return LLVMBuildZExt(gen->builder, emit_truth(gen, expr), gen->word, "");
  switch (expr->kind) {
  case EXPR_INTEGER:
    return emit_integer(gen, expr);
  case EXPR_FLOAT:
    return LLVMConstReal(value_type(gen, expr->type), expr->real);
  case EXPR_LOAD:
    return emit_read(gen, expr->left);
  case EXPR_ADDRESS:
    return LLVMBuildPointerCast(gen->builder, emit_place(gen, expr->left).address,
                                value_type(gen, expr->type), "");
  case EXPR_CONVERT:
    return emit_conversion(gen, expr);
  case EXPR_NEGATE:
    return (type_is_floating(expr->type) ? LLVMBuildFNeg : LLVMBuildNeg)(
        gen->builder, emit_value(gen, expr->left), "");
  case EXPR_COMPLEMENT:
    return LLVMBuildNot(gen->builder, emit_value(gen, expr->left), "");
  case EXPR_LOGICAL_AND:
  case EXPR_LOGICAL_OR:
    return emit_logical(gen, expr);
  case EXPR_CONDITIONAL:
    return emit_conditional(gen, expr, NULL);
  case EXPR_COMMA:
    emit_effects(gen, expr->left);
    return emit_value(gen, expr->right);
  case EXPR_ASSIGN:
    return emit_assignment(gen, expr);
  case EXPR_MODIFY:
    return emit_modify(gen, expr);
  case EXPR_CALL:
    return emit_call(gen, expr, NULL);
  case EXPR_BUILTIN:
    return emit_builtin(gen, expr);
  case EXPR_STATEMENTS:
    emit_statements(gen, expr->body->body);
    return expr->left ? emit_value(gen, expr->left) : NULL;
  default:
    g_assert(expr->kind >= EXPR_ADD && expr->kind <= EXPR_POINTER_DIFFERENCE);
    return emit_binary(gen, expr);
  }
}

static struct place emit_record_read(struct generator *gen, const struct expr *expr) {
  struct place from = emit_place(gen, expr->left);
  if (!is_atomic(from.type))
    return from;
  struct place copy = temporary_place(gen, expr->type);
  LLVMValueRef state = begin_atomic(gen, from.type, false);
  emit_copy(gen, copy, from, type_size_words(expr->type));
  end_atomic(gen, from.type, state);
  return copy;
}

static struct place emit_record_assignment(struct generator *gen, const struct expr *expr) {
  struct place from = emit_record(gen, expr->right);
  struct place to = emit_place(gen, expr->left);
  LLVMValueRef state = begin_atomic(gen, to.type, false);
  emit_copy(gen, to, from, type_size_words(expr->type));
  end_atomic(gen, to.type, state);
  return to.access == ACCESS_VOLATILE ? from : to;
}

struct place emit_record(struct generator *gen, const struct expr *expr) {
  switch (expr->kind) {
  case EXPR_LOAD:
    return emit_record_read(gen, expr);
  case EXPR_ASSIGN:
    return emit_record_assignment(gen, expr);
  case EXPR_COMMA:
    emit_effects(gen, expr->left);
    return emit_record(gen, expr->right);
  case EXPR_CONVERT:
    return emit_record(gen, expr->left);
  case EXPR_MEMBER:
    return emit_place(gen, expr);
  default: {
    struct place place = temporary_place(gen, expr->type);
    emit_into(gen, place, expr);
    return place;
  }
  }
}

void emit_into(struct generator *gen, struct place place, const struct expr *expr) {
  if (!type_is_record(expr->type)) {
    emit_store(gen, place, emit_value(gen, expr));
  } else if (expr->kind == EXPR_CALL) {
    emit_call(gen, expr, place.address);
  } else if (expr->kind == EXPR_CONDITIONAL) {
    emit_conditional(gen, expr, &place);
  } else if (expr->kind == EXPR_STATEMENTS) {
    emit_statements(gen, expr->body->body);
    emit_into(gen, place, expr->left);
  } else {
    emit_copy(gen, place, emit_record(gen, expr), type_size_words(expr->type));
  }
}

void emit_effects(struct generator *gen, const struct expr *expr) {
  if (!type_is_record(expr->type))
    emit_value(gen, expr);
  else if (expr->kind == EXPR_CALL)
    emit_call(gen, expr, LLVMConstNull(gen->pointer));
  else if (expr->kind == EXPR_LOAD && expr->left->type->qualifiers & QUALIFIER_VOLATILE)
    emit_into(gen, temporary_place(gen, expr->type), expr);
  else
    emit_record(gen, expr);
}
