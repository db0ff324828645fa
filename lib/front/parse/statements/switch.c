/* The cases of a switch (C11 6.8.4.2), with GNU's ranges. */
#include "parse/expressions.h"
#include "parse/statements.h"

#include <stdlib.h>

/* A number that orders like the value does in the switch's type. */
static int64_t order_of(const struct stmt *stmt, int64_t value) {
  return type_is_signed(stmt->value->type) ? value : value ^ INT64_MIN;
}

struct switch_state switch_start(struct stmt *stmt) {
  return (struct switch_state){stmt, g_array_new(FALSE, FALSE, sizeof(struct switch_case))};
}

static struct expr *parse_case_value(struct parser *p, const struct switch_state *state) {
  struct expr *value = parse_integer_constant(p, "a case");
  if (!value || !state || is_error(state->stmt->value))
    return NULL;
  return convert_implicitly(p, value, state->stmt->value->type, 0, "comparing");
}

void parse_case(struct parser *p, struct target *target) {
  struct switch_state *state = p->definition->in_switch;
  const struct token *at = take_token(p);
  if (!state)
    ERROR(p, at, "'%.*s' is outside any switch", SPELLING(at));
  if (at->kind == TOKEN_CASE) {
    const struct expr *low = parse_case_value(p, state);
    const struct expr *high = accept_token(p, TOKEN_ELLIPSIS) ? parse_case_value(p, state) : low;
    if (low && high && order_of(state->stmt, low->integer) > order_of(state->stmt, high->integer))
      WARN(p, WARN_SLOPPY, at, "this range is empty");
    else if (low && high)
      g_array_append_vals(state->cases,
                          &(struct switch_case){low->integer, high->integer, &target->label}, 1);
  } else if (state) {
    if (state->stmt->label) {
      ERROR(p, at, "a second 'default' in this switch");
      NOTE(p, state->stmt->label->where, "the first is here");
    }
    state->stmt->label = &target->label;
  }
  expect_token(p, TOKEN_COLON);
}

static int compare_cases(gconstpointer a, gconstpointer b, gpointer stmt) {
  int64_t left = order_of(stmt, ((const struct switch_case *)a)->low);
  int64_t right = order_of(stmt, ((const struct switch_case *)b)->low);
  return (left > right) - (left < right);
}

static int compare_with_case(const void *value, const void *item) {
  const struct switch_case *range = item;
  return (*(const int64_t *)value > range->high) - (*(const int64_t *)value < range->low);
}

static void check_enum_coverage(struct parser *p, const struct stmt *stmt,
                                const struct expr *selector) {
  if (selector->type->kind != TYPE_ENUM || stmt->label ||
      !selector->token->warnings->is_on[WARN_SWITCH])
    return;
  for (const struct symbol *constant = selector->type->tag->constants; constant;
       constant = constant->next)
    if (!bsearch(&constant->number, stmt->cases, stmt->case_count, sizeof *stmt->cases,
                 compare_with_case))
      WARN(p, WARN_SWITCH, selector->token, "this switch has no case for '%s'", constant->name);
}

void switch_finish(struct parser *p, struct switch_state *state, const struct expr *selector) {
  struct stmt *stmt = state->stmt;
  g_array_sort_with_data(state->cases, compare_cases, stmt);
  stmt->case_count = state->cases->len;
  stmt->cases = arena_copy(p->arena, state->cases->data, stmt->case_count * sizeof *stmt->cases);
  g_array_unref(state->cases);
  for (unsigned i = 1; i < stmt->case_count; i++) {
    const struct switch_case *before = &stmt->cases[i - 1], *after = &stmt->cases[i];
    if (order_of(stmt, after->low) <= order_of(stmt, before->high)) {
      ERROR(p, ((struct target *)after->label)->token, "a second case for %" PRId64, after->low);
      NOTE(p, before->label->where, "the other is here");
    }
  }
  check_enum_coverage(p, stmt, selector);
}
