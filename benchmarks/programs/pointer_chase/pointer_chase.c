/* Pointer chasing: keeps diagnostic codes both in a search tree and in a doubly linked list by
 * recent use, and sorts the list by merging. */
#include "../../harness/harness.h"

#include <stddef.h>

const uint32_t bench_expected = 0xD8D22FF7;

enum { NODES = 64, LOOKUPS = 192 };

struct node {
  struct node *next, *previous;
  struct node *lower, *higher;
  int16_t code, hits;
};

static struct node pool[NODES], recent;
static struct node *root, *sorted;
static int16_t used, codes[LOOKUPS], ages[LOOKUPS];

static void unlink_node(struct node *node) {
  node->previous->next = node->next;
  node->next->previous = node->previous;
}

static void push_front(struct node *node) {
  node->next = recent.next;
  node->previous = &recent;
  recent.next->previous = node;
  recent.next = node;
}

static struct node *find_or_add(int16_t code) {
  struct node **link = &root;
  while (*link && (*link)->code != code)
    link = code < (*link)->code ? &(*link)->lower : &(*link)->higher;
  if (!*link && used < NODES) {
    *link = &pool[used++];
    **link = (struct node){.code = code};
    push_front(*link);
  }
  return *link;
}

static int16_t age(const struct node *node) {
  int16_t steps = 0;
  for (; node->previous != &recent; node = node->previous)
    steps++;
  return steps;
}

static struct node *merge(struct node *a, struct node *b) {
  struct node *first = NULL, **tail = &first;
  while (a && b) {
    struct node **taken = a->hits >= b->hits ? &a : &b;
    *tail = *taken;
    tail = &(*taken)->next;
    *taken = *tail;
  }
  *tail = a ? a : b;
  return first;
}

static struct node *sort_by_hits(struct node *list) {
  if (!list || !list->next)
    return list;
  struct node *middle = list;
  for (const struct node *ahead = list->next; ahead && ahead->next; ahead = ahead->next->next)
    middle = middle->next;
  struct node *rest = middle->next;
  middle->next = NULL;
  return merge(sort_by_hits(list), sort_by_hits(rest));
}

void bench_run(void) {
  root = NULL;
  used = 0;
  recent.next = recent.previous = &recent;
  for (int i = 0; i < LOOKUPS; i++) {
    struct node *node = find_or_add(codes[i]);
    ages[i] = node ? age(node) : -1;
    if (node) {
      node->hits++;
      unlink_node(node);
      push_front(node);
    }
  }
  recent.previous->next = NULL;
  sorted = sort_by_hits(recent.next);
}

void bench_prepare(void) {
  for (int i = 0; i < LOOKUPS; i++)
    codes[i] = bench_random() % 80 * 37;
}

void bench_report(void) {
  bench_digest_all(ages, LOOKUPS);
  for (const struct node *node = sorted; node; node = node->next) {
    bench_digest(node->code);
    bench_digest(node->hits);
  }
}
