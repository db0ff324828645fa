/* Finds code that splits a number into octets by converting to unsigned char, which keeps 16 bits:
 *
 *   frame[0] = crc >> 8;
 *   frame[1] = crc;
 *
 * Most conversions to unsigned char are harmless, so a shift by whole octets must show the intent.
 * Old projects know their chip. */
#include "parse/expressions.h"
#include "parse/lint.h"

struct survey {
  struct parser *p;
  GHashTable *shifted; /* the variables that something shifts by an octet */
  GHashTable *masked;  /* the expressions that are cut afterwards */
};

/* The count if `expr` shifts right by whole octets, else 0. */
static int64_t octet_shift_bits(const struct expr *expr) {
  bool is_shift = expr->kind == EXPR_SHIFT_RIGHT && expr->right->kind == EXPR_INTEGER;
  return is_shift && expr->right->integer % OCTET_BITS == 0 ? expr->right->integer : 0;
}

static bool note_use(const struct expr *expr, void *data) {
  const struct survey *survey = data;
  if (octet_shift_bits(expr) == OCTET_BITS && expr_variable(expr->left))
    g_hash_table_add(survey->shifted, (void *)expr_variable(expr->left));
  if (expr->kind == EXPR_AND)
    for (const struct expr *cast = expr->left; cast->kind == EXPR_CONVERT; cast = cast->left)
      g_hash_table_add(survey->masked, (void *)cast);
  return false;
}

static bool is_lower_octet(const struct survey *survey, const struct expr *value) {
  int64_t bits = octet_shift_bits(value);
  if (bits % ISA_WORD_BITS)
    return bits + OCTET_BITS < type_width_bits(value->type);
  return !bits && is_wide_number(value->type) && value->kind == EXPR_LOAD &&
         g_hash_table_contains(survey->shifted, expr_variable(value));
}

static bool check_conversion_to_char(const struct expr *expr, void *data) {
  const struct survey *survey = data;
  if (expr->kind == EXPR_CONVERT && expr->type->kind == TYPE_UNSIGNED_CHAR &&
      is_lower_octet(survey, expr->left) && g_hash_table_add(survey->masked, (void *)expr))
    WARN(survey->p, WARN_CHAR_WIDTH, expr->token,
         "'unsigned char' keeps 16 bits of this '%s', not 8; use uint8_t, or mask with 0xFF",
         type_text(survey->p, expr->left->type));
  return false;
}

void check_char_splitting(struct parser *p) {
  if (p->context->options->legacy)
    return;
  struct survey survey = {p, arena_table(p->arena, NULL, NULL), arena_table(p->arena, NULL, NULL)};
  search_functions(p, &(struct search){.on_expr = note_use, .data = &survey});
  search_functions(p, &(struct search){.on_expr = check_conversion_to_char, .data = &survey});
}
