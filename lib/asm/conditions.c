/* Conditional assembly: .if, .elseif, .else and .endif, which must pair up within one file, macro
 * or loop. */
#include "source.h"
#include "values.h"

enum branch_state { TAKING, SEARCHING, DONE };
enum branch { BRANCH_ELSEIF, BRANCH_ELSE, BRANCH_ENDIF };

struct condition {
  enum branch_state state;
  bool has_else;
  unsigned line;
};

GArray *as_new_conditions(struct arena *arena) {
  return arena_array(arena, sizeof(struct condition));
}

static struct condition *innermost(const struct assembler *as) {
  return &g_array_index(as->conditions, struct condition, as->conditions->len - 1);
}

bool as_is_skipping(const struct assembler *as) {
  return as->conditions->len && innermost(as)->state != TAKING;
}

void as_close_conditions(struct assembler *as, unsigned count) {
  if (as->conditions->len > count) {
    as_error(as, NULL, "the .if of line %u has no .endif", innermost(as)->line);
    g_array_set_size(as->conditions, count);
  }
}

static enum branch_state test(struct assembler *as) {
  return as_known_number(as, "a condition", INT32_MIN, INT32_MAX) ? TAKING : SEARCHING;
}

static void run_if(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct condition condition = {as_is_skipping(as) ? DONE : test(as),
                                .line = as_frame(as)->rest.line};
  g_array_append_val(as->conditions, condition);
}

static void run_branch(struct assembler *as, int branch) {
  struct span name = as->statement.operation;
  if (as->conditions->len <= as_frame(as)->outer_conditions) {
    as_error(as, name.start, "%.*s without .if", name.length, name.start);
    return;
  }
  struct condition *condition = innermost(as);
  if (branch == BRANCH_ENDIF) {
    g_array_set_size(as->conditions, as->conditions->len - 1);
  } else if (condition->has_else) {
    as_error(as, name.start, "%.*s after the .else of the .if in line %u", name.length, name.start,
             condition->line);
  } else {
    condition->state = condition->state != SEARCHING ? DONE
                       : branch == BRANCH_ELSE       ? TAKING
                                                     : test(as);
    condition->has_else = branch == BRANCH_ELSE;
  }
  as_skip_rest(as);
}

bool as_tests_condition(const struct assembler *as, const struct directive *directive) {
  return directive && directive->run == run_branch && directive->variant == BRANCH_ELSEIF &&
         innermost(as)->state == SEARCHING;
}

const struct directive as_condition_directives[] = {
    {".if", run_if, 0, CONDITIONAL},
    {".elseif", run_branch, BRANCH_ELSEIF, CONDITIONAL},
    {".else", run_branch, BRANCH_ELSE, CONDITIONAL},
    {".endif", run_branch, BRANCH_ENDIF, CONDITIONAL},
    {0},
};
