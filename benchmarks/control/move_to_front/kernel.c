#include "kernel.h"

static void detach(struct node *node) {
  struct node *next = node->next, *previous = node->previous;
  previous->next = next;
  next->previous = previous;
}

static void insert_after(struct node *at, struct node *node) {
  struct node *next = at->next;
  node->next = next;
  node->previous = at;
  next->previous = node;
  at->next = node;
}

void kernel(struct node *head, struct node *node) {
  detach(node);
  insert_after(head, node);
}
