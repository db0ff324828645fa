/* Frequencies after Wu and Larus, "Static Branch Frequency and Program Profile Analysis", 1994.
 *
 * An edge that goes backward in reverse postorder closes a loop. A header runs `trips` times for
 * each entry. Where nothing is known, the entries leave by the exits in equal parts, and other
 * branches split evenly, except that the way into a loop is preferred. Exits with known weights
 * decide the trips instead: one iteration is followed, to see how much of it leaves. */
#include "c2xx/flow.h"

enum { LOOP_ENTRY_WEIGHT = 8, MAX_PREHEADER_NODES = 12 };

static const double max_frequency = 1e9, max_trips = 1e6;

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
  flow_add_weighted_edge(flow, from, to, 0);
}

void flow_add_weighted_edge(struct flow *flow, unsigned from, unsigned to, double weight) {
  struct flow_node *node = &flow->nodes[from];
  if (!node->successors)
    node->successors = g_array_new(false, false, sizeof(struct flow_edge));
  g_array_append_vals(node->successors, &(struct flow_edge){to, weight, 0}, 1);
  append(&flow->nodes[to].predecessors, from);
}

static unsigned successor(const struct flow_node *node, unsigned index) {
  return flow_edge_at(node, index)->to;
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
    } else if (!visits[successor(&flow->nodes[node], next)]) {
      append(&path, successor(&flow->nodes[node], next));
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
    for (int loop = node->loop; !flow_loop_holds(flow, loop, successor(node, i));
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
static double guess_weight(const struct flow *flow, const struct flow_node *from, unsigned to) {
  for (unsigned step = 0; step < MAX_PREHEADER_NODES; step++) {
    const struct flow_node *node = &flow->nodes[to];
    if (node->loop == (int)to && node->order > from->order)
      return node->exit_count ? LOOP_ENTRY_WEIGHT : 1;
    if (length(node->successors) != 1 || length(node->predecessors) != 1)
      break;
    to = successor(node, 0);
  }
  return 1;
}

static double weight_of(const struct flow *flow, const struct flow_node *from, unsigned index) {
  const struct flow_edge *edge = flow_edge_at(from, index);
  return edge->weight > 0 ? edge->weight : guess_weight(flow, from, edge->to);
}

static bool is_guessed_exit(const struct flow *flow, const struct flow_node *from, unsigned index) {
  return !from->has_known_weights && !flow_loop_holds(flow, from->loop, successor(from, index));
}

/* Of an edge that leaves loops: its part of the runs of the outermost of them. */
static double exit_frequency(const struct flow *flow, int loop, unsigned to) {
  while (!flow_loop_holds(flow, flow->nodes[loop].outer_loop, to))
    loop = flow->nodes[loop].outer_loop;
  return flow->nodes[loop].frequency * flow->nodes[loop].exit_share;
}

static void divide_among_edges(const struct flow *flow, const struct flow_node *node) {
  double total_weight = 0, staying = node->frequency;
  for (unsigned i = 0; i < length(node->successors); i++) {
    struct flow_edge *edge = flow_edge_at(node, i);
    if (is_guessed_exit(flow, node, i))
      staying -= edge->frequency = exit_frequency(flow, node->loop, edge->to);
    else
      total_weight += weight_of(flow, node, i);
  }
  staying = MAX(staying, node->frequency / 2);
  for (unsigned i = 0; i < length(node->successors); i++)
    if (!is_guessed_exit(flow, node, i))
      flow_edge_at(node, i)->frequency = staying * weight_of(flow, node, i) / total_weight;
}

/* What enters a loop in its middle counts as entering at its header. */
static unsigned entrance(const struct flow *flow, unsigned from, unsigned to) {
  for (int loop = flow->nodes[to].loop; !flow_loop_holds(flow, loop, from);
       loop = flow->nodes[loop].outer_loop)
    to = loop;
  return to;
}

/* Returns how much leaves the loop `within`. */
static double pass_on(struct flow *flow, unsigned number, int within) {
  const struct flow_node *node = &flow->nodes[number];
  double leaving = 0;
  divide_among_edges(flow, node);
  for (unsigned i = 0; i < length(node->successors); i++) {
    const struct flow_edge *edge = flow_edge_at(node, i);
    if (!flow_loop_holds(flow, within, edge->to))
      leaving += node->has_known_weights ? edge->frequency : flow->nodes[within].exit_share;
    else if (flow->nodes[edge->to].order > node->order)
      flow->nodes[entrance(flow, number, edge->to)].entries += edge->frequency;
  }
  return leaving;
}

/* Follows one iteration of a loop, or with FLOW_NO_LOOP one run of the whole graph. */
static double follow(struct flow *flow, int loop) {
  unsigned first = loop == FLOW_NO_LOOP ? 0 : flow->nodes[loop].order - 1;
  double leaving = 0;
  for (unsigned i = first; i < flow->reached->len; i++)
    flow->nodes[at(flow->reached, i)].entries = i == first;
  for (unsigned i = first; i < flow->reached->len; i++) {
    unsigned number = at(flow->reached, i);
    struct flow_node *node = &flow->nodes[number];
    if (!flow_loop_holds(flow, loop, number))
      continue;
    bool repeats = node->loop == (int)number && node->loop != loop;
    node->frequency = MIN(node->entries * (repeats ? node->trips : 1), max_frequency);
    leaving += pass_on(flow, number, loop);
  }
  return leaving;
}

static void mark_known_exits(const struct flow *flow, const struct flow_node *node, bool *marks) {
  for (unsigned i = 0; node->has_known_weights && i < length(node->successors); i++)
    for (int loop = node->loop; !flow_loop_holds(flow, loop, successor(node, i));
         loop = flow->nodes[loop].outer_loop)
      marks[loop] = true;
}

void flow_find_frequencies(struct flow *flow) {
  g_autofree bool *has_known_exit = g_new0(bool, flow->node_count);
  for (unsigned i = 0; i < flow->reached->len; i++) {
    struct flow_node *node = &flow->nodes[at(flow->reached, i)];
    node->exit_share = node->exit_count ? 1 / node->trips / node->exit_count : 0;
    mark_known_exits(flow, node, has_known_exit);
  }
  for (unsigned i = flow->reached->len; i-- > 0;) {
    unsigned header = at(flow->reached, i);
    double leaving = has_known_exit[header] ? follow(flow, (int)header) : 0;
    if (leaving > 0)
      flow->nodes[header].trips = CLAMP(1 / leaving, 1, max_trips);
  }
  follow(flow, FLOW_NO_LOOP);
}
