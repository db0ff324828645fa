/* Partitioned Boolean quadratic programming: choose a label for each node of a graph, so that the
 * costs of the labels, and of the pairs of labels on the edges, are least in sum. */
#ifndef CODEGEN_PBQP_H
#define CODEGEN_PBQP_H

#include "c2xx/arena.h"

struct pbqp;

struct pbqp *pbqp_new(struct arena *arena);
/* Nodes are numbered from 0. Returns the costs of its labels, all zero, for the caller to fill. */
double *pbqp_add_node(struct pbqp *problem, unsigned label_count);
/* `costs` has a row for each label of `a`. They may be infinite. */
void pbqp_add_edge(struct pbqp *problem, unsigned a, unsigned b, const double *costs);
/* Returns the label of each node. */
const unsigned *pbqp_solve(struct pbqp *problem);

#endif
