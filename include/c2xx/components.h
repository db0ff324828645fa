/* The cycles of a directed graph. */
#ifndef C2XX_COMPONENTS_H
#define C2XX_COMPONENTS_H

#include "c2xx/arena.h"

#include <stdbool.h>

struct component {
  GPtrArray *members; /* in the order given */
  bool is_cycle;
};
typedef void list_successors(void *node, GPtrArray *successors);
/* The strongly connected components among `nodes`, each after all that it reaches. */
GPtrArray *find_components(struct arena *arena, const GPtrArray *nodes, list_successors *list);

#endif
