/* The solver of Scholz and Eckstein, "Register Allocation for Irregular Architectures". A node with
 * at most two neighbours folds into them without loss, which solves the graph of any structured
 * function exactly. Where none is left, the node with the most takes the label that looks best. */
#include "pbqp.h"

#include <math.h>
#include <stdbool.h>

struct vertex {
  unsigned index, size, label;
  double *costs;
  GPtrArray *edges; /* once it is removed: those that it had then */
  bool is_removed;
};

struct edge {
  struct vertex *ends[2];
  double *costs;
};

struct pbqp {
  struct arena *arena;
  GPtrArray *vertices, *removed, *work;
};

struct pbqp *pbqp_new(struct arena *arena) {
  struct pbqp model = {arena, arena_ptr_array(arena), arena_ptr_array(arena),
                       arena_ptr_array(arena)};
  return arena_copy(arena, &model, sizeof model);
}

double *pbqp_add_node(struct pbqp *problem, unsigned label_count) {
  struct vertex *vertex = ARENA_NEW(problem->arena, struct vertex);
  *vertex = (struct vertex){.index = problem->vertices->len,
                            .size = label_count,
                            .costs = ARENA_ARRAY(problem->arena, double, label_count),
                            .edges = arena_ptr_array(problem->arena)};
  g_ptr_array_add(problem->vertices, vertex);
  return vertex->costs;
}

static struct vertex *other_end(const struct edge *edge, const struct vertex *vertex) {
  return edge->ends[edge->ends[0] == vertex];
}

static double *cost_at(const struct edge *edge, const struct vertex *vertex, unsigned own,
                       unsigned other) {
  return edge->ends[0] == vertex ? &edge->costs[own * edge->ends[1]->size + other]
                                 : &edge->costs[other * vertex->size + own];
}

static struct edge *edge_between(struct pbqp *problem, struct vertex *a, struct vertex *b) {
  struct vertex *few = a->edges->len < b->edges->len ? a : b;
  FOR_EACH (struct edge, edge, few->edges) {
    if (other_end(edge, few) == (few == a ? b : a))
      return edge;
  }
  struct edge model = {{a, b}, ARENA_ARRAY(problem->arena, double, a->size * b->size)};
  struct edge *edge = arena_copy(problem->arena, &model, sizeof model);
  g_ptr_array_add(a->edges, edge);
  g_ptr_array_add(b->edges, edge);
  return edge;
}

void pbqp_add_edge(struct pbqp *problem, unsigned a_index, unsigned b_index, const double *costs) {
  struct vertex *a = problem->vertices->pdata[a_index], *b = problem->vertices->pdata[b_index];
  struct edge *edge = a != b && a->size > 1 && b->size > 1 ? edge_between(problem, a, b) : NULL;
  for (unsigned i = 0; i < a->size; i++) {
    for (unsigned j = 0; j < b->size; j++, costs++) {
      if (edge)
        *cost_at(edge, a, i, j) += *costs;
      else if (a != b || i == j)
        *(a->size > 1 ? &a->costs[i] : &b->costs[j]) += *costs;
    }
  }
}

/* The cheapest label of `vertex`, for the labels that its neighbours have now. */
static double least_cost(struct vertex *vertex) {
  double least = INFINITY;
  vertex->label = 0;
  for (unsigned i = 0; i < vertex->size; i++) {
    double cost = vertex->costs[i];
    FOR_EACH (struct edge, edge, vertex->edges)
      cost += *cost_at(edge, vertex, i, other_end(edge, vertex)->label);
    vertex->label = cost < least ? i : vertex->label;
    least = MIN(least, cost);
  }
  return least;
}

static void remove_vertex(struct pbqp *problem, struct vertex *vertex) {
  vertex->is_removed = true;
  g_ptr_array_add(problem->removed, vertex);
  FOR_EACH (struct edge, edge, vertex->edges) {
    g_ptr_array_remove_fast(other_end(edge, vertex)->edges, edge);
    g_ptr_array_add(problem->work, other_end(edge, vertex));
  }
}

static void fold_vertex(struct pbqp *problem, struct vertex *vertex) {
  remove_vertex(problem, vertex);
  if (!vertex->edges->len)
    return;
  struct vertex *a = other_end(vertex->edges->pdata[0], vertex);
  struct vertex *b = vertex->edges->len == 2 ? other_end(vertex->edges->pdata[1], vertex) : NULL;
  struct edge *edge = b ? edge_between(problem, a, b) : NULL;
  for (a->label = 0; a->label < a->size; a->label++) {
    if (!b) {
      a->costs[a->label] += least_cost(vertex);
      continue;
    }
    for (b->label = 0; b->label < b->size; b->label++)
      *cost_at(edge, a, a->label, b->label) += least_cost(vertex);
  }
}

static void decide_vertex(struct pbqp *problem, struct vertex *vertex) {
  double least = INFINITY;
  vertex->label = 0;
  for (unsigned i = 0; i < vertex->size; i++) {
    double cost = vertex->costs[i];
    FOR_EACH (struct edge, edge, vertex->edges) {
      const struct vertex *other = other_end(edge, vertex);
      double best = INFINITY;
      for (unsigned j = 0; j < other->size; j++)
        best = MIN(best, *cost_at(edge, vertex, i, j) + other->costs[j]);
      cost += best;
    }
    vertex->label = cost < least ? i : vertex->label;
    least = MIN(least, cost);
  }
  FOR_EACH (struct edge, edge, vertex->edges) {
    struct vertex *other = other_end(edge, vertex);
    for (unsigned j = 0; j < other->size; j++)
      other->costs[j] += *cost_at(edge, vertex, vertex->label, j);
  }
  remove_vertex(problem, vertex);
}

static int most_edges_first(gconstpointer a, gconstpointer b) {
  return (int)(*(struct vertex *const *)b)->edges->len -
         (int)(*(struct vertex *const *)a)->edges->len;
}

static void fold_all(struct pbqp *problem) {
  while (problem->work->len) {
    struct vertex *vertex = g_ptr_array_steal_index(problem->work, problem->work->len - 1);
    if (!vertex->is_removed && vertex->edges->len <= 2)
      fold_vertex(problem, vertex);
  }
}

const unsigned *pbqp_solve(struct pbqp *problem) {
  g_ptr_array_extend(problem->work, problem->vertices, NULL, NULL);
  fold_all(problem);
  g_ptr_array_sort(problem->vertices, most_edges_first);
  FOR_EACH (struct vertex, vertex, problem->vertices) {
    if (!vertex->is_removed)
      decide_vertex(problem, vertex);
    fold_all(problem);
  }
  unsigned *labels = ARENA_ARRAY(problem->arena, unsigned, problem->vertices->len);
  FOR_EACH_REVERSE (struct vertex, vertex, problem->removed) {
    least_cost(vertex); /* which can only better a label that was guessed */
    labels[vertex->index] = vertex->label;
  }
  return labels;
}
