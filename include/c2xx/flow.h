/* How often each node of a flow graph runs: the one model of the optimizer, the back end and the
 * linker. It takes the weights of branches where they are known, and guesses the rest. */
#ifndef C2XX_FLOW_H
#define C2XX_FLOW_H

#include <glib.h>
#include <stdbool.h>

enum { FLOW_NO_LOOP = -1 };

/* Guesses for the turns of a loop: one whose count is unknown, and one that never ends. */
enum { FLOW_USUAL_TRIPS = 12, FLOW_ENDLESS_TRIPS = 1000 };

struct flow_edge {
  unsigned to;
  double weight; /* beside the others from its node; 0 leaves it to be guessed */
  double frequency;
};

struct flow_node {
  GArray *successors;   /* of struct flow_edge; NULL if there is none */
  GArray *predecessors; /* of node numbers; likewise */
  /* Its weights are more than hints, and so also say how often it leaves its loops. */
  bool has_known_weights;
  unsigned order;   /* from 1, in reverse postorder; 0 if it is never reached */
  int loop;         /* the header of the innermost loop that holds it */
  double frequency; /* for one run of node 0 */

  /* Of a loop's header: */
  int outer_loop;
  unsigned exit_count;
  double trips; /* runs of the header for each entry into the loop */
  double entries;
  double exit_share; /* of its runs, for each exit whose weight is not known */
};

struct flow {
  struct flow_node *nodes;
  unsigned node_count;
  GArray *reached; /* node numbers by `order` */
};

struct flow *flow_new(unsigned node_count);
void flow_free(struct flow *flow);
void flow_add_edge(struct flow *flow, unsigned from, unsigned to);
void flow_add_weighted_edge(struct flow *flow, unsigned from, unsigned to, double weight);

/* Call these two in order. In between, the caller may improve on the guesses in `trips`. */
void flow_find_loops(struct flow *flow);
void flow_find_frequencies(struct flow *flow);

bool flow_loop_holds(const struct flow *flow, int header, unsigned node);

static inline struct flow_edge *flow_edge_at(const struct flow_node *node, unsigned index) {
  return &g_array_index(node->successors, struct flow_edge, index);
}

#endif
