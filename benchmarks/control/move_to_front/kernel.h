/* Move a node of a circular, doubly linked list to just behind its head. */
#include "../common.h"

struct node {
  struct node *next, *previous;
};

MEASURED void kernel(struct node *head, struct node *node);
