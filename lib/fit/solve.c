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
 * and of the worst path of each deadline.
 *
 * lp_solve solves the linear program at each node of a branch and bound. That splits no more units
 * between options than there are limits, so each node is rounded in all ways and the room left is
 * filled greedily. Only the weightiest splits are then worth branching on, which bounds the steps.
 * (The library's own search goes deep first, and ends percents short on knapsacks.) */
#include "model.h"

#include <lpsolve/lp_lib.h>
#include <math.h>
#include <string.h>

enum { MAX_DEPTH = 5, MAX_DEPTH_IF_LARGE = 3, LARGE_COLUMNS = 600, MAX_ROUNDED_UNITS = 10 };

static const double largest_entry = 1e4; /* to which each row is scaled */
static const double gap = 1e-4;          /* the part of the objective that is not searched for */
static const double tolerance = 1e-6;

struct column {
  unsigned unit;
  const struct option *option;
};

struct program {
  const struct model *model;
  struct query query;
  struct solution start, trial, *best;
  bool has_best;
  GArray *columns; /* by unit */
  lprec *lp;
};

/* Solutions */

static struct solution solution_new(const struct model *model, struct arena *arena) {
  return (struct solution){ARENA_ARRAY(arena, const struct option *, model->units->len),
                           ARENA_ARRAY(arena, double, model->row_count)};
}

static void solution_copy(const struct model *model, struct solution *to,
                          const struct solution *from) {
  for (unsigned unit = 0; unit < model->units->len; unit++)
    to->picks[unit] = from->picks[unit];
  memcpy(to->totals, from->totals, model->row_count * sizeof *to->totals);
}

static double increase(const struct solution *solution, struct column column, unsigned row) {
  const struct option *pick = solution->picks[column.unit];
  return column.option->amounts[row] - (pick ? pick->amounts[row] : 0);
}

static void take(const struct model *model, struct solution *solution, struct column column) {
  for (unsigned row = 0; row < model->row_count; row++)
    solution->totals[row] += increase(solution, column, row);
  solution->picks[column.unit] = column.option;
}

static bool is_limited(const struct program *program, unsigned row) {
  return row != program->query.objective && isfinite(program->query.limits[row]);
}

/* With `change` made first, unless that is NULL. */
static bool keeps_limits(const struct program *program, const struct solution *solution,
                         const struct column *change) {
  for (unsigned row = 0; row < program->model->row_count; row++)
    if (is_limited(program, row) &&
        solution->totals[row] + (change ? increase(solution, *change, row) : 0) >
            program->query.limits[row] + tolerance)
      return false;
  return true;
}

/* The linear program */

static struct column column_at(const struct program *program, unsigned index) {
  return g_array_index(program->columns, struct column, index);
}

/* The index after the last column of the same unit. */
static unsigned end_of_unit(const struct program *program, unsigned first) {
  unsigned end = first;
  while (end < program->columns->len &&
         column_at(program, end).unit == column_at(program, first).unit)
    end++;
  return end;
}

static bool is_chosen(const struct variant_choice *choice, const struct unit *unit,
                      const struct option *option) {
  enum variant wanted = choice->least;
  variant_choice_find(choice, unit->function->symbol, &wanted);
  FOR_EACH (const struct option, other, unit->options)
    if (other->variant > option->variant && other->variant <= wanted)
      return false;
  return option->variant <= wanted;
}

static bool is_allowed(const struct query *query, const struct unit *unit,
                       const struct option *option) {
  return (!query->choice || !unit->function || is_chosen(query->choice, unit, option)) &&
         option->amounts[ROW_FAST_WORDS] <= query->limits[ROW_FAST_WORDS] &&
         option->amounts[ROW_FAST_CODE_WORDS] <= query->limits[ROW_FAST_CODE_WORDS];
}

static bool helps(const struct program *program, struct column column) {
  for (unsigned row = 0; row < program->model->row_count; row++)
    if ((row == program->query.objective || is_limited(program, row)) &&
        increase(&program->start, column, row) < 0)
      return true;
  return false;
}

static void list_columns(struct program *program) {
  const struct model *model = program->model;
  memcpy(program->start.totals, model->constants, model->row_count * sizeof(double));
  FOR_EACH (const struct unit, unit, model->units)
    FOR_EACH (const struct option, option, unit->options) {
      struct column column = {unit_index, option};
      if (!is_allowed(&program->query, unit, option))
        continue;
      if (!program->start.picks[unit_index])
        take(model, &program->start, column);
      else if (helps(program, column))
        g_array_append_val(program->columns, column);
    }
}

static double scale_of(const struct program *program, unsigned row) {
  double largest = 1;
  for (unsigned i = 0; i < program->columns->len; i++)
    largest = MAX(largest, fabs(increase(&program->start, column_at(program, i), row)));
  return largest_entry / largest;
}

static void add_row(const struct program *program, unsigned row) {
  g_autofree REAL *entries = g_new0(REAL, program->columns->len + 1);
  double scale = scale_of(program, row);
  for (unsigned i = 0; i < program->columns->len; i++)
    entries[i + 1] = increase(&program->start, column_at(program, i), row) * scale;
  if (row == program->query.objective)
    set_obj_fn(program->lp, entries);
  else
    add_constraint(program->lp, entries, LE,
                   (program->query.limits[row] - program->start.totals[row]) * scale);
}

static void add_unit_row(const struct program *program, unsigned first, unsigned end) {
  REAL ones[MAX_OPTIONS];
  int numbers[MAX_OPTIONS];
  for (unsigned i = first; i < end; i++) {
    ones[i - first] = 1;
    numbers[i - first] = (int)i + 1;
    set_upbo(program->lp, (int)i + 1, 1);
  }
  if (end - first > 1)
    add_constraintex(program->lp, (int)(end - first), ones, numbers, LE, 1);
}

static void make_linear_program(struct program *program) {
  program->lp = make_lp(0, (int)program->columns->len);
  set_verbose(program->lp, NEUTRAL);
  set_add_rowmode(program->lp, TRUE);
  add_row(program, program->query.objective);
  for (unsigned row = 0; row < program->model->row_count; row++)
    if (is_limited(program, row))
      add_row(program, row);
  for (unsigned first = 0; first < program->columns->len; first = end_of_unit(program, first))
    add_unit_row(program, first, end_of_unit(program, first));
  set_add_rowmode(program->lp, FALSE);
}

/* The search */

static double objective_of(const struct program *program, const struct solution *solution) {
  return solution->totals[program->query.objective];
}

static void keep_if_better(struct program *program, const struct solution *solution) {
  if (!keeps_limits(program, solution, NULL) ||
      (program->has_best &&
       objective_of(program, solution) >= objective_of(program, program->best)))
    return;
  solution_copy(program->model, program->best, solution);
  program->has_best = true;
}

static bool is_split(double value) {
  return value > tolerance && value < 1 - tolerance;
}

/* Tries each of the units in `splits`, given by their first columns, with each of its options that
 * has a share. */
static void round_in_all_ways(struct program *program, const REAL *values, const unsigned *splits,
                              unsigned count) {
  if (!count) {
    keep_if_better(program, &program->trial);
    return;
  }
  struct column start = column_at(program, *splits);
  start.option = program->start.picks[start.unit];
  for (unsigned i = *splits, end = end_of_unit(program, i); i <= end; i++) {
    if (i < end && !is_split(values[i]))
      continue;
    take(program->model, &program->trial, i < end ? column_at(program, i) : start);
    round_in_all_ways(program, values, splits + 1, count - 1);
  }
}

static void round_off(struct program *program, const REAL *values) {
  unsigned splits[MAX_ROUNDED_UNITS], count = 0;
  solution_copy(program->model, &program->trial, &program->start);
  for (unsigned first = 0; first < program->columns->len; first = end_of_unit(program, first)) {
    bool is_whole = true;
    for (unsigned i = first; i < end_of_unit(program, first); i++) {
      is_whole &= !is_split(values[i]);
      if (values[i] > 0.5)
        take(program->model, &program->trial, column_at(program, i));
    }
    if (!is_whole && count < MAX_ROUNDED_UNITS)
      splits[count++] = first;
  }
  round_in_all_ways(program, values, splits, count);
}

/* Returns false if no change of one unit makes the best solution better. */
static bool fill(const struct program *program) {
  const struct column *chosen = NULL;
  double most_gain = tolerance;
  for (unsigned i = 0; i < program->columns->len; i++) {
    const struct column *column = &g_array_index(program->columns, struct column, i);
    double gain = -increase(program->best, *column, program->query.objective);
    if (gain > most_gain && keeps_limits(program, program->best, column)) {
      chosen = column;
      most_gain = gain;
    }
  }
  if (chosen)
    take(program->model, program->best, *chosen);
  return chosen;
}

/* As lp_solve numbers it; 0 if there is none. */
static int weightiest_split(const struct program *program, const REAL *values) {
  int chosen = 0;
  double most = -1;
  for (unsigned i = 0; i < program->columns->len; i++) {
    double weight =
        fabs(increase(&program->start, column_at(program, i), program->query.objective));
    if (is_split(values[i]) && weight > most) {
      chosen = (int)i + 1;
      most = weight;
    }
  }
  return chosen;
}

static bool may_improve(const struct program *program) {
  double bound = objective_of(program, &program->start) +
                 get_objective(program->lp) / scale_of(program, program->query.objective);
  double best = objective_of(program, program->best);
  return !program->has_best || bound < best - gap * fabs(best);
}

static void branch(struct program *program, unsigned depth) {
  REAL *values = NULL;
  if (solve(program->lp) != OPTIMAL || !get_ptr_variables(program->lp, &values))
    return;
  round_off(program, values);
  int column = depth && may_improve(program) ? weightiest_split(program, values) : 0;
  if (!column)
    return;
  for (int value = 0; value <= 1; value++) {
    set_bounds(program->lp, column, value, value);
    branch(program, depth - 1);
  }
  set_bounds(program->lp, column, 0, 1);
}

const struct solution *fit_model_solve(const struct model *model, struct query query) {
  struct arena *arena = arena_new();
  struct solution best = solution_new(model, model->arena);
  struct program program = {model,
                            query,
                            solution_new(model, arena),
                            solution_new(model, arena),
                            &best,
                            .columns = arena_array(arena, sizeof(struct column))};
  list_columns(&program);
  keep_if_better(&program, &program.start);
  if (program.columns->len) {
    make_linear_program(&program);
    branch(&program, program.columns->len > LARGE_COLUMNS ? MAX_DEPTH_IF_LARGE : MAX_DEPTH);
    delete_lp(program.lp);
  }
  while (program.has_best && fill(&program))
    continue;
  arena_free(arena);
  return program.has_best ? arena_copy(model->arena, &best, sizeof best) : NULL;
}
