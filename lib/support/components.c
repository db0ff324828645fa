/* Strongly connected components, which are a function's loops and a program's recursions.
 *
 * Tarjan's algorithm (1972), with its recursion on a stack of our own, since a path can be as long
 * as the input. */
#include "c2xx/components.h"

struct vertex {
  void *node;
  unsigned next_edge, end_edge; /* in search.edges */
  unsigned number, lowest;      /* of discovery; 0 before it */
  bool has_self_edge;
  struct component *component;
};

struct search {
  struct arena *arena;
  list_successors *list;
  GHashTable *vertices; /* by node */
  GPtrArray *edges;     /* the nodes that they lead to */
  GPtrArray *path, *open, *components;
  unsigned discovered;
};

static void discover(struct search *search, struct vertex *vertex) {
  vertex->number = vertex->lowest = ++search->discovered;
  vertex->next_edge = search->edges->len;
  search->list(vertex->node, search->edges);
  vertex->end_edge = search->edges->len;
  g_ptr_array_add(search->path, vertex);
  g_ptr_array_add(search->open, vertex);
}

static void close_component(struct search *search, const struct vertex *root) {
  struct component *component = ARENA_NEW(search->arena, struct component);
  component->members = arena_ptr_array(search->arena);
  for (struct vertex *member = NULL; member != root;) {
    member = g_ptr_array_steal_index(search->open, search->open->len - 1);
    member->component = component;
    component->is_cycle |= member != root || member->has_self_edge;
  }
  g_ptr_array_add(search->components, component);
}

/* Follows one edge from the end of the path, or backs up if it has no more. */
static void advance(struct search *search) {
  struct vertex *vertex = search->path->pdata[search->path->len - 1];
  if (vertex->next_edge < vertex->end_edge) {
    struct vertex *next =
        g_hash_table_lookup(search->vertices, search->edges->pdata[vertex->next_edge++]);
    vertex->has_self_edge |= next == vertex;
    if (next && !next->number)
      discover(search, next);
    else if (next && !next->component)
      vertex->lowest = MIN(vertex->lowest, next->number);
    return;
  }
  g_ptr_array_set_size(search->path, (int)search->path->len - 1);
  if (vertex->lowest == vertex->number) {
    close_component(search, vertex);
  } else {
    struct vertex *parent = search->path->pdata[search->path->len - 1];
    parent->lowest = MIN(parent->lowest, vertex->lowest);
  }
}

GPtrArray *find_components(struct arena *arena, const GPtrArray *nodes, list_successors *list) {
  g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) edges = g_ptr_array_new(), path = g_ptr_array_new();
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  g_autofree struct vertex *vertices = g_new0(struct vertex, nodes->len);
  struct search search = {arena, list, by_node, edges, path, open, arena_ptr_array(arena), 0};
  for (unsigned i = 0; i < nodes->len; i++) {
    vertices[i].node = nodes->pdata[i];
    g_hash_table_insert(by_node, nodes->pdata[i], &vertices[i]);
  }
  for (unsigned i = 0; i < nodes->len; i++) {
    if (!vertices[i].number)
      discover(&search, &vertices[i]);
    while (path->len)
      advance(&search);
    g_ptr_array_add(vertices[i].component->members, vertices[i].node);
  }
  return search.components;
}
