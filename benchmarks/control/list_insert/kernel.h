/* Insert a task into a linked list, behind all that have its priority or a lower number. */
#include "../common.h"

struct task {
  struct task *next;
  int16_t priority;
};

MEASURED void kernel(struct task **list, struct task *task);
