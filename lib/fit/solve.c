/* The integer program, and all use of lp_solve for it.
 *
 * Each unit u starts from its first option. With x[o] = 1 if it takes option o in place of that,
 * and d[o, r] what o then takes more in row r:
 *
 *   minimize    sum(d[o, objective] * x[o])
 *   subject to  sum(x[o] of u) <= 1                            for each unit u
 *               start[r] + sum(d[o, r] * x[o]) <= limit[r]     for each row r that has a limit
 *
 * The rows are the words of program memory, of fast RAM and of code in it, and the cycles of a run
 * and of the worst path of each deadline. The search is limited by steps, so that it repeats. */
#include "model.h"

#include <lpsolve/lp_lib.h>
#include <math.h>

enum { MAX_SIMPLEX_STEPS = 4000 };

/* Rows are scaled so that their largest entry is this; the gap is in the same unit. */
static const double largest_entry = 1e4, gap = 0.01;

struct column {
  unsigned unit;
  const struct option *option;
};

struct program {
  const struct model *model;
  struct query query;
  struct solution *solution; /* at first, the start */
  GArray *columns;
};

static double increase(const struct program *program, struct column column, unsigned row) {
  return column.option->amounts[row] - program->solution->picks[column.unit]->amounts[row];
}

static struct column column_at(const struct program *program, unsigned index) {
  return g_array_index(program->columns, struct column, index);
}

static bool is_limited(const struct program *program, unsigned row) {
  return row != program->query.objective && isfinite(program->query.limits[row]);
}

static bool is_worth_a_column(const struct program *program, struct column column) {
  bool helps = false;
  for (unsigned row = 0; row < program->model->row_count; row++) {
    if (row < ROW_CYCLES && row != ROW_WORDS &&
        column.option->amounts[row] > program->query.limits[row])
      return false;
    helps |= (row == program->query.objective || is_limited(program, row)) &&
             increase(program, column, row) < 0;
  }
  return helps;
}

static bool is_allowed(const struct program *program, const struct unit *unit,
                       const struct option *option) {
  const enum variant *wanted = program->query.variant;
  FOR_EACH (const struct option, other, unit->options)
    if (wanted && other->variant > option->variant && other->variant <= *wanted)
      return false;
  return !wanted || option->variant <= *wanted;
}

static void list_columns(struct program *program) {
  FOR_EACH (const struct unit, unit, program->model->units)
    FOR_EACH (const struct option, option, unit->options) {
      const struct option **start = &program->solution->picks[unit_index];
      struct column column = {unit_index, option};
      if (!is_allowed(program, unit, option))
        continue;
      if (!*start)
        *start = option;
      else if (is_worth_a_column(program, column))
        g_array_append_val(program->columns, column);
    }
}

static void add_up(const struct model *model, struct solution *solution) {
  for (unsigned row = 0; row < model->row_count; row++) {
    solution->totals[row] = model->constants[row];
    for (unsigned unit = 0; unit < model->units->len; unit++)
      solution->totals[row] += solution->picks[unit]->amounts[row];
  }
}

static void add_row(const struct program *program, lprec *lp, unsigned row) {
  unsigned count = program->columns->len;
  g_autofree REAL *entries = g_new0(REAL, count + 1);
  double largest = 1;
  for (unsigned i = 0; i < count; i++)
    largest = MAX(largest, fabs(increase(program, column_at(program, i), row)));
  for (unsigned i = 0; i < count; i++)
    entries[i + 1] = increase(program, column_at(program, i), row) * largest_entry / largest;
  double room = program->query.limits[row] - program->solution->totals[row];
  if (row == program->query.objective)
    set_obj_fn(lp, entries);
  else
    add_constraint(lp, entries, LE, room * largest_entry / largest);
}

static void add_unit_rows(const struct program *program, lprec *lp) {
  for (unsigned first = 0, end = 0; first < program->columns->len; first = end) {
    REAL ones[2 * VARIANT_COUNT];
    int numbers[2 * VARIANT_COUNT];
    for (; end < program->columns->len &&
           column_at(program, end).unit == column_at(program, first).unit;
         end++) {
      ones[end - first] = 1;
      numbers[end - first] = (int)end + 1;
    }
    if (end - first > 1)
      add_constraintex(lp, (int)(end - first), ones, numbers, LE, 1);
  }
}

static int __WINAPI has_searched_enough(lprec *lp, G_GNUC_UNUSED void *handle) {
  return get_total_iter(lp) > MAX_SIMPLEX_STEPS + 4 * get_Ncolumns(lp);
}

static lprec *make_program(const struct program *program) {
  lprec *lp = make_lp(0, (int)program->columns->len);
  set_verbose(lp, NEUTRAL);
  set_add_rowmode(lp, TRUE);
  add_row(program, lp, program->query.objective);
  for (unsigned row = 0; row < program->model->row_count; row++)
    if (is_limited(program, row))
      add_row(program, lp, row);
  add_unit_rows(program, lp);
  set_add_rowmode(lp, FALSE);
  for (unsigned i = 0; i < program->columns->len; i++)
    set_binary(lp, (int)i + 1, TRUE);
  set_mip_gap(lp, TRUE, gap);
  set_bb_depthlimit(lp, 0);
  put_abortfunc(lp, has_searched_enough, NULL);
  return lp;
}

static void improve(const struct program *program) {
  lprec *lp = make_program(program);
  int result = solve(lp);
  REAL *values = NULL;
  if ((result == OPTIMAL || result == SUBOPTIMAL) && get_ptr_variables(lp, &values))
    for (unsigned i = 0; i < program->columns->len; i++)
      if (values[i] > 0.5)
        program->solution->picks[column_at(program, i).unit] = column_at(program, i).option;
  delete_lp(lp);
}

static bool keeps_limits(const struct program *program) {
  static const double tolerance = 1e-6;
  for (unsigned row = 0; row < program->model->row_count; row++)
    if (is_limited(program, row) &&
        program->solution->totals[row] > program->query.limits[row] * (1 + tolerance))
      return false;
  return true;
}

const struct solution *fit_model_solve(const struct model *model, struct query query) {
  struct solution *solution = ARENA_NEW(model->arena, struct solution);
  *solution = (struct solution){ARENA_ARRAY(model->arena, const struct option *, model->units->len),
                                ARENA_ARRAY(model->arena, double, model->row_count)};
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(struct column));
  struct program program = {model, query, solution, columns};
  list_columns(&program);
  add_up(model, solution);
  if (columns->len)
    improve(&program);
  add_up(model, solution);
  return keeps_limits(&program) ? solution : NULL;
}
