/* Guessing how often each node of a flow graph runs, from its loops and their trip counts. */
#ifndef C2XX_FLOW_H
#define C2XX_FLOW_H

#include <glib.h>
#include <stdbool.h>

enum { FLOW_NO_LOOP = -1 };

/* Guesses for the turns of a loop: one whose count is unknown, and one that never ends. */
enum { FLOW_USUAL_TRIPS = 12, FLOW_ENDLESS_TRIPS = 1000 };

struct flow_node {
  GArray *successors, *predecessors; /* of node numbers; NULL if there is none */
  unsigned order;                    /* from 1, in reverse postorder; 0 if it is never reached */
  int loop;                          /* the header of the innermost loop that holds it */
  double frequency;                  /* for one run of node 0 */

  /* Of a loop's header: */
  int outer_loop;
  unsigned exit_count;
  double trips; /* runs of the header for each entry into the loop */
  double entries;
};

struct flow {
  struct flow_node *nodes;
  unsigned node_count;
  GArray *reached; /* node numbers by `order` */
};

struct flow *flow_new(unsigned node_count);
void flow_free(struct flow *flow);
void flow_add_edge(struct flow *flow, unsigned from, unsigned to);

/* Call these two in order. In between, the caller may improve on the guesses in `trips`. */
void flow_find_loops(struct flow *flow);
void flow_find_frequencies(struct flow *flow);

bool flow_loop_holds(const struct flow *flow, int header, unsigned node);

#endif
