/* Static frequencies, after Wu and Larus (MICRO 1994), but with trip counts for probabilities.
 *
 * An edge that goes backward in reverse postorder closes a loop. A header runs `trips` times for
 * each entry, and the entries leave by the exits in equal parts. Other branches split evenly,
 * except that the way into a loop is preferred. */
#include "c2xx/flow.h"

enum { LOOP_ENTRY_WEIGHT = 8, MAX_PREHEADER_NODES = 12 };

static const double max_frequency = 1e9;

static unsigned length(const GArray *list) {
  return list ? list->len : 0;
}

static unsigned at(const GArray *list, unsigned index) {
  return g_array_index(list, unsigned, index);
}

static void append(GArray **list, unsigned node) {
  if (!*list)
    *list = g_array_new(false, false, sizeof(unsigned));
  g_array_append_val(*list, node);
}

struct flow *flow_new(unsigned node_count) {
  struct flow *flow = g_new(struct flow, 1);
  *flow = (struct flow){g_new0(struct flow_node, node_count), node_count,
                        g_array_new(false, false, sizeof(unsigned))};
  for (unsigned i = 0; i < node_count; i++)
    flow->nodes[i].loop = flow->nodes[i].outer_loop = FLOW_NO_LOOP;
  return flow;
}

void flow_free(struct flow *flow) {
  for (unsigned i = 0; i < flow->node_count; i++) {
    g_clear_pointer(&flow->nodes[i].successors, g_array_unref);
    g_clear_pointer(&flow->nodes[i].predecessors, g_array_unref);
  }
  g_array_unref(flow->reached);
  g_free(flow->nodes);
  g_free(flow);
}

void flow_add_edge(struct flow *flow, unsigned from, unsigned to) {
  append(&flow->nodes[from].successors, to);
  append(&flow->nodes[to].predecessors, from);
}

static void find_order(struct flow *flow) {
  g_autofree unsigned *visits = g_new0(unsigned, flow->node_count);
  g_autoptr(GArray) path = NULL;
  g_autoptr(GArray) finished = NULL;
  append(&path, 0);
  while (path->len) {
    unsigned node = at(path, path->len - 1), next = visits[node]++;
    if (next == length(flow->nodes[node].successors)) {
      append(&finished, node);
      g_array_set_size(path, path->len - 1);
    } else if (!visits[at(flow->nodes[node].successors, next)]) {
      append(&path, at(flow->nodes[node].successors, next));
    }
  }
  for (unsigned i = finished->len; i-- > 0;) {
    append(&flow->reached, at(finished, i));
    flow->nodes[at(finished, i)].order = flow->reached->len;
  }
}

/* Walks back from the ends of the loop. Outer loops come first, so inner ones overwrite them. */
static void mark_loop(struct flow *flow, unsigned header) {
  struct flow_node *head = &flow->nodes[header];
  g_autoptr(GArray) pending = NULL;
  append(&pending, header);
  while (pending->len) {
    const struct flow_node *node = &flow->nodes[at(pending, pending->len - 1)];
    g_array_set_size(pending, pending->len - 1);
    for (unsigned i = 0; i < length(node->predecessors); i++) {
      struct flow_node *before = &flow->nodes[at(node->predecessors, i)];
      if (before->order < head->order || before->loop == (int)header)
        continue;
      if (head->loop != (int)header) {
        head->outer_loop = head->loop;
        head->loop = (int)header;
      }
      before->loop = (int)header;
      append(&pending, at(node->predecessors, i));
    }
  }
}

bool flow_loop_holds(const struct flow *flow, int header, unsigned node) {
  int loop = flow->nodes[node].loop;
  while (loop != header && loop != FLOW_NO_LOOP)
    loop = flow->nodes[loop].outer_loop;
  return loop == header;
}

static void count_exits(struct flow *flow, const struct flow_node *node) {
  for (unsigned i = 0; i < length(node->successors); i++)
    for (int loop = node->loop; !flow_loop_holds(flow, loop, at(node->successors, i));
         loop = flow->nodes[loop].outer_loop)
      flow->nodes[loop].exit_count++;
}

void flow_find_loops(struct flow *flow) {
  find_order(flow);
  for (unsigned i = 0; i < flow->reached->len; i++)
    mark_loop(flow, at(flow->reached, i));
  for (unsigned i = 0; i < flow->reached->len; i++)
    count_exits(flow, &flow->nodes[at(flow->reached, i)]);
  for (unsigned i = 0; i < flow->node_count; i++)
    flow->nodes[i].trips = flow->nodes[i].exit_count ? FLOW_USUAL_TRIPS : FLOW_ENDLESS_TRIPS;
}

/* Of an edge that stays in its loop: more if it leads straight into another. */
static double edge_weight(const struct flow *flow, const struct flow_node *from, unsigned to) {
  for (unsigned step = 0; step < MAX_PREHEADER_NODES; step++) {
    const struct flow_node *node = &flow->nodes[to];
    if (node->loop == (int)to && node->order > from->order)
      return node->exit_count ? LOOP_ENTRY_WEIGHT : 1;
    if (length(node->successors) != 1 || length(node->predecessors) != 1)
      break;
    to = at(node->successors, 0);
  }
  return 1;
}

/* Of an edge that leaves loops: its part of the entries into the outermost of them. */
static double exit_frequency(const struct flow *flow, int loop, unsigned to) {
  while (!flow_loop_holds(flow, flow->nodes[loop].outer_loop, to))
    loop = flow->nodes[loop].outer_loop;
  return flow->nodes[loop].entries / flow->nodes[loop].exit_count;
}

static void pass_on(struct flow *flow, const struct flow_node *node) {
  double total_weight = 0;
  for (unsigned i = 0; i < length(node->successors); i++)
    if (flow_loop_holds(flow, node->loop, at(node->successors, i)))
      total_weight += edge_weight(flow, node, at(node->successors, i));
  for (unsigned i = 0; i < length(node->successors); i++) {
    unsigned to = at(node->successors, i);
    if (flow->nodes[to].order > node->order)
      flow->nodes[to].entries += flow_loop_holds(flow, node->loop, to)
                                     ? node->frequency * edge_weight(flow, node, to) / total_weight
                                     : exit_frequency(flow, node->loop, to);
  }
}

void flow_find_frequencies(struct flow *flow) {
  flow->nodes[0].entries = 1;
  for (unsigned i = 0; i < flow->reached->len; i++) {
    struct flow_node *node = &flow->nodes[at(flow->reached, i)];
    bool is_header = node->loop == (int)at(flow->reached, i);
    node->frequency = MIN(node->entries * (is_header ? node->trips : 1), max_frequency);
    pass_on(flow, node);
  }
}
