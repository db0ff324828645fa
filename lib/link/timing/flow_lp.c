/* The dearest path through a flow graph as a linear program (Li and Malik, DAC 1995). With x for
 * how often each arc is taken, and c for its cycles:
 *
 *     maximize    sum(c * x)
 *     subject to  sum(x out of the source) = 1
 *                 sum(x into a node) = sum(x out of it)
 *                 sum(x that close a loop) <= repeats * sum(x into the loop)
 *                 0 <= x <= most
 *
 * x need not be whole, which can only raise the bound. Chains and choices among arcs are first
 * merged into one arc each, which leaves lp_solve little more than the loops. */
#include "timing.h"

#include <lpsolve/lp_lib.h>
#include <math.h>

/* An arc of the reduced graph stands for two others, one after the other, or for a given one. */
struct reduced {
  struct arc arc;
  int first, second;
  bool is_merged;
};

struct reducer {
  GArray *arcs; /* of struct reduced; the given ones come first */
  const GArray *limits;
  int node_count;
};

static struct reduced *arc_at(const struct reducer *reducer, unsigned index) {
  return &g_array_index(reducer->arcs, struct reduced, index);
}

static bool limit_holds(const struct loop_limit *limit, int node) {
  return node >= limit->first && node < limit->end;
}

static bool closes(const struct loop_limit *limit, const struct arc *arc) {
  return arc->to == limit->first && limit_holds(limit, arc->from);
}

static bool enters(const struct loop_limit *limit, const struct arc *arc) {
  return limit_holds(limit, arc->to) && !limit_holds(limit, arc->from);
}

/* Whether the two arcs count for each loop as one would that skips the node between them. */
static bool may_join(const struct reducer *reducer, const struct arc *in, const struct arc *out) {
  struct arc both = {.from = in->from, .to = out->to};
  for (guint i = 0; i < reducer->limits->len; i++) {
    const struct loop_limit *limit = &g_array_index(reducer->limits, struct loop_limit, i);
    if (closes(limit, in) + closes(limit, out) != closes(limit, &both) ||
        enters(limit, in) + enters(limit, out) != enters(limit, &both))
      return false;
  }
  return in != out;
}

/* For each node: its only arc on that side, or one of these. */
enum { NO_ARC = -1, SEVERAL_ARCS = -2 };

static void note_arc(int *only, int node, unsigned index) {
  if (node >= 0)
    only[node] = only[node] == NO_ARC ? (int)index : SEVERAL_ARCS;
}

static bool join_chains(struct reducer *reducer) {
  g_autofree int *ins = g_new(int, 2 * reducer->node_count);
  int *outs = ins + reducer->node_count;
  for (int node = 0; node < 2 * reducer->node_count; node++)
    ins[node] = NO_ARC;
  for (guint i = 0; i < reducer->arcs->len; i++)
    if (!arc_at(reducer, i)->is_merged) {
      note_arc(ins, arc_at(reducer, i)->arc.to, i);
      note_arc(outs, arc_at(reducer, i)->arc.from, i);
    }
  guint count = reducer->arcs->len;
  for (int node = 0; node < reducer->node_count; node++) {
    if (ins[node] < 0 || outs[node] < 0)
      continue;
    struct reduced *in = arc_at(reducer, ins[node]), *out = arc_at(reducer, outs[node]);
    if (!may_join(reducer, &in->arc, &out->arc))
      continue;
    struct reduced both = {{in->arc.from, out->arc.to, in->arc.cycles + out->arc.cycles,
                            MIN(in->arc.most, out->arc.most)},
                           ins[node],
                           outs[node],
                           false};
    in->is_merged = out->is_merged = true;
    if (both.arc.from >= 0 && outs[both.arc.from] >= 0)
      outs[both.arc.from] = (int)reducer->arcs->len;
    if (both.arc.to >= 0 && ins[both.arc.to] >= 0)
      ins[both.arc.to] = (int)reducer->arcs->len;
    g_array_append_val(reducer->arcs, both);
  }
  return reducer->arcs->len > count;
}

/* Of two arcs between the same nodes the cheaper one is never taken, if the other always can be. */
static bool drop_rivals(struct reducer *reducer) {
  g_autoptr(GHashTable) best = g_hash_table_new(NULL, NULL);
  bool has_dropped = false;
  for (guint i = 0; i < reducer->arcs->len; i++) {
    struct reduced *arc = arc_at(reducer, i);
    void *key = GSIZE_TO_POINTER((size_t)(uint32_t)arc->arc.from << CHAR_BIT * sizeof(uint32_t) |
                                 (uint32_t)arc->arc.to);
    struct reduced *rival = arc->is_merged ? arc : g_hash_table_lookup(best, key);
    if (rival == arc)
      continue;
    struct reduced *dearer = rival && rival->arc.cycles >= arc->arc.cycles ? rival : arc;
    g_hash_table_insert(best, key, dearer);
    if (rival && !isfinite(dearer->arc.most))
      has_dropped = (dearer == arc ? rival : arc)->is_merged = true;
  }
  return has_dropped;
}

struct column {
  GArray *values, *rows;
};

static void add_entry(struct column *column, int row, double value) {
  g_array_append_val(column->rows, row);
  g_array_append_val(column->values, value);
}

/* Row 0 is the objective and row 1 the source. Those of the loops follow, and then the nodes'. */
static void add_arc(lprec *lp, const struct reducer *reducer, const struct arc *arc,
                    const int *node_rows) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(REAL));
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(int));
  struct column column = {values, rows};
  add_entry(&column, 0, arc->cycles);
  if (arc->from != arc->to)
    add_entry(&column, arc->from == NODE_SOURCE ? 1 : node_rows[arc->from], 1);
  if (arc->from != arc->to && arc->to != NODE_SINK)
    add_entry(&column, node_rows[arc->to], -1);
  for (guint i = 0; i < reducer->limits->len; i++) {
    const struct loop_limit *limit = &g_array_index(reducer->limits, struct loop_limit, i);
    if (isfinite(limit->repeats) && (closes(limit, arc) || enters(limit, arc)))
      add_entry(&column, 2 + (int)i, closes(limit, arc) ? 1 : -limit->repeats);
  }
  add_columnex(lp, (int)rows->len, (REAL *)values->data, (int *)rows->data);
  if (isfinite(arc->most))
    set_upbo(lp, get_Ncolumns(lp), arc->most);
}

static lprec *make_program(const struct reducer *reducer, const GArray *columns) {
  g_autofree int *node_rows = g_new0(int, reducer->node_count + 1);
  int first_node_row = 2 + (int)reducer->limits->len, row_count = first_node_row - 1;
  for (guint i = 0; i < columns->len; i++) {
    const struct arc *arc = &arc_at(reducer, g_array_index(columns, guint, i))->arc;
    if (arc->to >= 0 && !node_rows[arc->to])
      node_rows[arc->to] = ++row_count;
  }
  lprec *lp = make_lp(row_count, 0);
  set_verbose(lp, NEUTRAL);
  for (int row = 1; row <= row_count; row++)
    set_constr_type(lp, row, row > 1 && row < first_node_row ? LE : EQ);
  set_rh(lp, 1, 1);
  for (guint i = 0; i < columns->len; i++)
    add_arc(lp, reducer, &arc_at(reducer, g_array_index(columns, guint, i))->arc, node_rows);
  set_maxim(lp);
  return lp;
}

/* Sets the counts of the arcs that are not merged. */
static bool solve_reduced(const struct reducer *reducer, double *counts) {
  g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < reducer->arcs->len; i++)
    if (!arc_at(reducer, i)->is_merged)
      g_array_append_val(columns, i);
  if (columns->len == 1) {
    counts[g_array_index(columns, guint, 0)] = 1;
    return true;
  }
  lprec *lp = make_program(reducer, columns);
  REAL *solution = NULL;
  bool is_solved = solve(lp) == OPTIMAL && get_ptr_variables(lp, &solution);
  for (guint i = 0; is_solved && i < columns->len; i++) {
    counts[g_array_index(columns, guint, i)] = solution[i];
    is_solved = !is_infinite(lp, solution[i]);
  }
  delete_lp(lp);
  return is_solved;
}

bool flow_maximize(const GArray *arcs, const GArray *limits, double *counts, uint64_t *cycles) {
  static const double tolerance = 1e-9, most_cycles = 1e18;
  g_autoptr(GArray) reduced = g_array_new(FALSE, FALSE, sizeof(struct reduced));
  struct reducer reducer = {reduced, limits, 1};
  for (guint i = 0; i < arcs->len; i++) {
    struct reduced arc = {g_array_index(arcs, struct arc, i), NO_ARC, NO_ARC, false};
    g_array_append_val(reduced, arc);
    reducer.node_count = MAX(reducer.node_count, arc.arc.to + 1);
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = drop_rivals(&reducer);
    has_changed |= join_chains(&reducer);
  }
  g_autofree double *all = g_new0(double, reduced->len);
  if (!solve_reduced(&reducer, all))
    return false;
  double total = 0;
  for (guint i = reduced->len; i-- > 0;) {
    const struct reduced *arc = arc_at(&reducer, i);
    if (i >= arcs->len)
      all[arc->first] = all[arc->second] = all[i];
    else
      total += (counts[i] = all[i]) * arc->arc.cycles;
  }
  *cycles = (uint64_t)MIN(total * (1 + tolerance) + sqrt(tolerance), most_cycles);
  return total < most_cycles;
}
