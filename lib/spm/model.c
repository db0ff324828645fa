/* The linear program, and all use of lp_solve.
 *
 * With x[c] = 1 if choice c is taken, s[c] its object's size, and y[k] = 1 if conflict k arises:
 *
 *   maximize    sum(gain[c] * x[c]) - sum(loss[k] * y[k])
 *   subject to  sum(x[c] of object o) = 1                           for each object o
 *               sum(s[c] * x[c] in m, static or of p) <= size[m]    for each memory m and phase p
 *               sum(s[c] * x[c], static or of p) <= limit           for each phase p
 *               sum(x[c] of one set) + sum(x[c] of the other) - y[k] <= 1   for each conflict k
 *
 * An object with one allowed choice is a constant, and gets no columns. */
#include "solver.h"

#include <lpsolve/lp_lib.h>

/* lp_solve numbers rows and columns from 1. */
enum { ABSENT = 0 };

struct model {
  struct dual *dual;
  const struct spm_problem *problem;
  bool is_for_reading; /* has names, and integer columns */
  lprec *lp;
  int *choice_columns, *conflict_columns, *conflict_rows, *limit_rows;
  /* The row being written, and the sum of its constant terms. */
  GArray *columns, *factors;
  double constant;
  int64_t *work;
};

static bool is_constant(const struct model *model, unsigned object) {
  return __builtin_popcount(model->dual->allowed[object]) == 1;
}

/* The number keeps names apart, and nothing of a user's name is left that could be syntax. */
static char *make_name(const char *kind, unsigned number, const char *first, const char *second) {
  return g_strcanon(
      g_strdup_printf("%s%u_%.60s%s%.60s", kind, number, first, *second ? "_" : "", second),
      G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
}

/* Takes over `name`. */
static int add_variable(struct model *model, char *name, bool is_integer) {
  add_columnex(model->lp, 0, NULL, NULL);
  int column = get_Ncolumns(model->lp);
  set_upbo(model->lp, column, 1);
  if (model->is_for_reading) {
    set_int(model->lp, column, is_integer);
    set_col_name(model->lp, column, name);
  }
  g_free(name);
  return column;
}

static void add_choice_variables(struct model *model, unsigned index) {
  const struct spm_object *object = spm_object(model->problem, index);
  for (unsigned i = 0; i < object->choice_count && !is_constant(model, index); i++) {
    int memory = spm_choice(model->problem, index, i)->memory;
    const char *where = memory == SPM_HOME ? "home" : spm_memory(model->problem, memory)->name;
    if (in_set(model->dual->allowed[index], i))
      model->choice_columns[object->first_choice + i] =
          add_variable(model, make_name("x", object->first_choice + i, object->name, where), true);
  }
}

/* Whether the side's object may be in its set, or for `is_outside`, outside it. */
static bool may_be(const struct model *model, const struct spm_conflict *conflict, unsigned side,
                   bool is_outside) {
  uint32_t set = conflict->choices[side];
  return model->dual->allowed[conflict->objects[side]] & (is_outside ? ~set : set);
}

static void add_conflict_variable(struct model *model, unsigned index) {
  const struct spm_conflict *conflict = spm_conflict(model->problem, index);
  for (unsigned side = 0; side < 2; side++)
    if (!may_be(model, conflict, side, false) || !may_be(model, conflict, side, true))
      return;
  model->conflict_columns[index] =
      add_variable(model,
                   make_name("y", index, spm_object(model->problem, conflict->objects[0])->name,
                             spm_object(model->problem, conflict->objects[1])->name),
                   false);
}

static void add_term(struct model *model, int column, double factor) {
  if (column == ABSENT || factor == 0)
    return;
  g_array_append_val(model->columns, column);
  g_array_append_val(model->factors, factor);
}

static void add_terms(struct model *model, unsigned index, uint32_t set, double factor) {
  const struct spm_object *object = spm_object(model->problem, index);
  if (is_constant(model, index) && (set & model->dual->allowed[index]))
    model->constant += factor;
  for (unsigned choice = 0; choice < object->choice_count; choice++)
    if (in_set(set, choice))
      add_term(model, model->choice_columns[object->first_choice + choice], factor);
}

static void clear_row(struct model *model) {
  g_array_set_size(model->columns, 0);
  g_array_set_size(model->factors, 0);
  model->constant = 0;
}

/* Takes over `name`. Returns the row, which is ABSENT if it has no variables. */
static int end_row(struct model *model, char *name, int relation, double right_side) {
  int row = ABSENT;
  if (model->columns->len) {
    add_constraintex(model->lp, (int)model->columns->len, (REAL *)model->factors->data,
                     (int *)model->columns->data, relation, right_side - model->constant);
    row = get_Nrows(model->lp);
    if (model->is_for_reading)
      set_row_name(model->lp, row, name);
  }
  g_free(name);
  clear_row(model);
  return row;
}

/* A conflict of which one side is certain is a plain loss for the other. */
static void subtract_certain_loss(const struct model *model, const struct spm_conflict *conflict,
                                  double *gains) {
  unsigned side = may_be(model, conflict, 0, true) ? 0 : 1;
  const struct spm_object *object = spm_object(model->problem, conflict->objects[side]);
  for (unsigned choice = 0; choice < object->choice_count; choice++)
    if (!may_be(model, conflict, !side, true) && in_set(conflict->choices[side], choice))
      gains[object->first_choice + choice] -= (double)conflict->loss;
}

/* Returns its constant part. */
static double add_objective(struct model *model) {
  const struct spm_problem *problem = model->problem;
  g_autofree double *gains = g_new0(double, problem->choices->len);
  for (unsigned i = 0; i < problem->conflicts->len; i++) {
    add_term(model, model->conflict_columns[i], -(double)spm_conflict(problem, i)->loss);
    subtract_certain_loss(model, spm_conflict(problem, i), gains);
  }
  for (unsigned i = 0; i < problem->objects->len; i++)
    for (unsigned choice = 0; choice < spm_object(problem, i)->choice_count; choice++)
      add_terms(model, i, 1U << choice,
                (double)spm_choice(problem, i, choice)->gain +
                    gains[spm_object(problem, i)->first_choice + choice]);
  set_obj_fnex(model->lp, (int)model->columns->len, (REAL *)model->factors->data,
               (int *)model->columns->data);
  double constant = model->constant;
  clear_row(model);
  return constant;
}

static void add_limit_row(struct model *model, unsigned index) {
  const struct limit *limit = &model->dual->limits[index];
  if (limit->memory == ALL_MEMORIES && model->problem->limit_words == SPM_NO_LIMIT)
    return;
  for (unsigned object = 0; object < model->problem->objects->len; object++)
    add_terms(model, object, limit->choices[object],
              spm_object(model->problem, object)->size_words);
  const char *name =
      limit->memory == ALL_MEMORIES ? "all" : spm_memory(model->problem, limit->memory)->name;
  model->limit_rows[index] = end_row(model, make_name("words", index, name, ""), LE, limit->words);
}

static void add_conflict_row(struct model *model, unsigned index) {
  const struct spm_conflict *conflict = spm_conflict(model->problem, index);
  if (model->conflict_columns[index] == ABSENT)
    return;
  for (unsigned side = 0; side < 2; side++)
    add_terms(model, conflict->objects[side], conflict->choices[side], 1);
  add_term(model, model->conflict_columns[index], -1);
  model->conflict_rows[index] = end_row(model, g_strdup_printf("conflict%u", index), LE, 1);
}

static void add_all(struct model *model) {
  const struct spm_problem *problem = model->problem;
  for (unsigned object = 0; object < problem->objects->len; object++)
    add_choice_variables(model, object);
  for (unsigned i = 0; i < problem->conflicts->len; i++)
    add_conflict_variable(model, i);
  set_add_rowmode(model->lp, true);
  double constant = add_objective(model);
  for (unsigned i = 0; i < model->dual->limit_count; i++)
    add_limit_row(model, i);
  for (unsigned object = 0; object < problem->objects->len; object++) {
    add_terms(model, object, UINT32_MAX, 1);
    end_row(model, make_name("once", object, spm_object(problem, object)->name, ""), EQ, 1);
  }
  for (unsigned i = 0; i < problem->conflicts->len; i++)
    add_conflict_row(model, i);
  set_add_rowmode(model->lp, false);
  set_maxim(model->lp);
  set_rh(model->lp, 0, constant);
}

static struct model *make_model(struct dual *dual, bool is_for_reading) {
  struct model *model = g_new(struct model, 1);
  *model = (struct model){.dual = dual,
                          .problem = dual->problem,
                          .is_for_reading = is_for_reading,
                          .lp = make_lp(0, 0),
                          .choice_columns = g_new0(int, dual->problem->choices->len),
                          .conflict_columns = g_new0(int, dual->problem->conflicts->len),
                          .conflict_rows = g_new0(int, dual->problem->conflicts->len),
                          .limit_rows = g_new0(int, dual->limit_count),
                          .columns = g_array_sized_new(false, false, sizeof(int), 1),
                          .factors = g_array_sized_new(false, false, sizeof(REAL), 1)};
  set_verbose(model->lp, NEUTRAL);
  add_all(model);
  return model;
}

/* lp_solve asks at every simplex step, whose cost grows with the model. */
static int is_out_of_work(lprec *lp, void *data) {
  struct model *model = data;
  return (*model->work -= get_Nrows(lp) + get_Ncolumns(lp)) < 0;
}

struct model *model_new(struct dual *dual) {
  struct model *model = make_model(dual, false);
  put_abortfunc(model->lp, is_out_of_work, model);
  /* To break a stall lp_solve draws from rand(), which it seeds from the clock on first use. */
  rand_uniform(model->lp, 1);
  srand(1);
  return model;
}

void model_free(struct model *model) {
  delete_lp(model->lp);
  g_free(model->choice_columns);
  g_free(model->conflict_columns);
  g_free(model->conflict_rows);
  g_free(model->limit_rows);
  g_array_unref(model->columns);
  g_array_unref(model->factors);
  g_free(model);
}

static void update_bounds(struct model *model) {
  for (unsigned i = 0; i < model->problem->objects->len; i++) {
    const struct spm_object *object = spm_object(model->problem, i);
    for (unsigned choice = 0; choice < object->choice_count; choice++) {
      int column = model->choice_columns[object->first_choice + choice];
      if (column != ABSENT)
        set_upbo(model->lp, column, in_set(model->dual->allowed[i], choice));
    }
  }
}

/* `duals` starts with that of row 1. */
static void take_duals(struct model *model, const REAL *duals) {
  struct dual *dual = model->dual;
  for (unsigned i = 0; i < dual->limit_count; i++)
    dual_set_price(dual, &dual->limits[i],
                   model->limit_rows[i] == ABSENT ? 0 : duals[model->limit_rows[i] - 1]);
  for (unsigned i = 0; i < model->problem->conflicts->len; i++) {
    const struct spm_conflict *conflict = spm_conflict(model->problem, i);
    bool may_arise = may_be(model, conflict, 0, false) && may_be(model, conflict, 1, false);
    if (model->conflict_rows[i] != ABSENT)
      dual_set_toll(dual, i, duals[model->conflict_rows[i] - 1]);
    else
      dual_set_toll(dual, i, may_arise ? (double)conflict->loss : 0);
  }
}

enum model_status model_solve(struct model *model, int64_t *work) {
  model->work = work;
  update_bounds(model);
  int status = solve(model->lp);
  REAL *duals;
  if (status == INFEASIBLE && *work >= 0)
    return MODEL_INFEASIBLE;
  if (status != OPTIMAL || !get_ptr_sensitivity_rhs(model->lp, &duals, NULL, NULL)) {
    default_basis(model->lp);
    return MODEL_FAILED;
  }
  take_duals(model, duals);
  return MODEL_SOLVED;
}

double model_share(const struct model *model, unsigned object, unsigned choice) {
  int column = model->choice_columns[spm_object(model->problem, object)->first_choice + choice];
  if (column == ABSENT)
    return in_set(model->dual->allowed[object], choice);
  return get_var_primalresult(model->lp, get_Nrows(model->lp) + column);
}

static int append_text(void *text, char *piece) {
  g_string_append(text, piece);
  return (int)strlen(piece);
}

char *spm_format_model(const struct spm_problem *problem) {
  struct dual *dual = dual_new(problem);
  struct model *model = make_model(dual, true);
  GString *text = g_string_new(NULL);
  write_lpex(model->lp, text, append_text);
  model_free(model);
  dual_free(dual);
  return g_string_free(text, false);
}
