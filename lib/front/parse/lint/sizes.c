/* Finds code that takes sizes to count octets. Here sizeof and the library count 16-bit words. */
#include "parse/expressions.h"
#include "parse/lint.h"

#include <string.h>

static bool is_constant(const struct expr *expr, int64_t value) {
  return expr->kind == EXPR_INTEGER && expr->integer == value && !expr->is_wide_size;
}

/* sizeof */

static bool points_to_octets(const struct type *type) {
  return type_is_pointer(type) && type_is_octet(type->base);
}

void check_size_operands(struct parser *p, const struct token *at, enum expr_kind operation,
                         const struct expr *left, const struct expr *right) {
  enum { OCTET_BITS_LOG2 = 3 };
  if (!left->is_wide_size && !right->is_wide_size)
    return;
  const struct expr *other = left->is_wide_size ? right : left;
  if ((operation == EXPR_MULTIPLY && is_constant(other, OCTET_BITS)) ||
      (operation == EXPR_SHIFT_LEFT && is_constant(right, OCTET_BITS_LOG2)))
    add_doubt(p, WARN_OCTET_COUNT, at,
              "sizeof counts 16-bit words, so this is half the width; write CHAR_BIT for 8");
  else if (operation == EXPR_ADD && points_to_octets(other->type) && other->kind != EXPR_CONVERT &&
           !p->unevaluated)
    WARN(p, WARN_OCTET_COUNT, at,
         "sizeof counts 16-bit words, so this passes half the octets; use OCTETS_OF in <octets.h>");
}

static bool steps_by_octet(const struct expr *expr, G_GNUC_UNUSED void *data) {
  enum expr_kind operation = expr->kind == EXPR_MODIFY ? expr->operation : expr->kind;
  if (operation == EXPR_MULTIPLY)
    return is_constant(expr->left, OCTET_BITS) || is_constant(expr->right, OCTET_BITS);
  return operation_is_shift(operation) && is_constant(expr->right, OCTET_BITS);
}

/* for (i = 0; i < sizeof x; i++) out[i] = x >> 8 * i; */
void check_loop_bound(struct parser *p, const struct stmt *loop) {
  const struct expr *test = loop->value;
  if (test && operation_is_comparison(test->kind) && test->right->is_wide_size &&
      stmt_search(loop, &(struct search){.on_expr = steps_by_octet}))
    WARN(p, WARN_OCTET_COUNT, test->right->token,
         "sizeof counts 16-bit words, so this loop takes half the octets; use OCTETS_OF in "
         "<octets.h>");
}

/* Calls */

const char *memory_function_name(const struct expr *call) {
  static const char *const names[] = {"memcpy", "memmove", "memset", "memcmp", "memchr", NULL};
  const struct symbol *callee = expr_callee(call);
  bool is_library = callee && callee->linkage == LINKAGE_EXTERNAL && !callee->is_defined &&
                    call->argument_count == 3 && g_strv_contains(names, callee->name);
  return is_library ? callee->name : NULL;
}

/* The object that `pointer` is a constant distance into, or NULL. */
static const struct expr *object_behind(const struct expr *pointer, int64_t *offset_words) {
  *offset_words = 0;
  for (;; pointer = pointer->left) {
    if (pointer->kind == EXPR_POINTER_ADD && pointer->right->kind == EXPR_INTEGER)
      *offset_words += pointer_step_words(pointer, pointer->right->integer);
    else if (pointer->kind == EXPR_ADDRESS && pointer->left->kind == EXPR_DEREFERENCE)
      pointer = pointer->left;
    else if (pointer->kind != EXPR_CONVERT)
      return pointer->kind == EXPR_ADDRESS ? pointer->left : NULL;
  }
}

/* Old code reaches several members at once from the first, and lets a last array run on. So in a
 * member only the very count that a chip with bytes would need is suspect. */
static bool overruns(const struct expr *object, int64_t words, int64_t count) {
  if (object->kind == EXPR_MEMBER)
    return contents_of(object->type) & HOLDS_WIDER && count == 2 * words &&
           (object->member->next || object->type->kind != TYPE_ARRAY || words > 1);
  return object->kind == EXPR_SYMBOL && count > words &&
         object->symbol->size_words <= type_size_words(object->type);
}

static void check_overrun(struct parser *p, const char *name, const struct expr *pointer,
                          const struct expr *count) {
  int64_t offset_words;
  const struct expr *object = object_behind(pointer, &offset_words);
  if (!object || count->kind != EXPR_INTEGER || !type_size_words(object->type))
    return;
  int64_t words = type_size_words(object->type) - offset_words;
  if (overruns(object, words, count->integer))
    WARN(p, WARN_OCTET_COUNT, count->token,
         "%s counts 16-bit words, and %" PRId64 " overruns the %" PRId64 " of '%s'; use sizeof",
         name, count->integer, words, type_text(p, object->type));
}

static const struct type *target_of(const struct expr *argument) {
  const struct type *type = typed_pointer(argument)->type;
  return type_is_pointer(type) ? type->base : type_basic(TYPE_VOID);
}

static void check_memory_call(struct parser *p, const struct expr *call, const char *name) {
  const struct expr *first = call->arguments[0], *second = call->arguments[1];
  const struct type *a = target_of(first), *b = target_of(second);
  if (contents_clash(contents_of(a), contents_of(b))) {
    WARN(p, WARN_OCTET_VIEW, call->token,
         "%s pairs '%s' with '%s', but each octet has a word to itself; " PACKING_CURE, name,
         type_text(p, a), type_text(p, b));
    return;
  }
  if (!strcmp(name, "memset") && is_constant(second, UINT8_MAX) && contents_of(a) & HOLDS_WIDER)
    WARN(p, WARN_OCTET_COUNT, second->token,
         "memset fills 16-bit words, so each becomes 0x00FF; give -1 to set all bits");
  if (strcmp(name, "memchr") != 0)
    check_overrun(p, name, first, call->arguments[2]);
  check_overrun(p, name, second, call->arguments[2]);
}

/* malloc(8 * sizeof(int)) counts elements, as does any function that takes untyped memory. */
static bool takes_untyped_memory(const struct type *function) {
  bool found = type_is_pointer(function->base);
  for (unsigned i = 0; i < function->parameter_count; i++)
    found |= type_is_pointer(function->parameters[i]) &&
             function->parameters[i]->base->kind == TYPE_VOID;
  return found && !function->is_variadic;
}

void check_counts(struct parser *p, const struct expr *call) {
  if (takes_untyped_memory(call->left->type->base))
    excuse_doubts_from(p, p->first_argument_doubt, WARN_OCTET_COUNT);
  const char *name = memory_function_name(call);
  if (name && !p->unevaluated)
    check_memory_call(p, call, name);
}
