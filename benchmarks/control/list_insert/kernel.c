#include "kernel.h"

void kernel(struct task **list, struct task *task) {
  while (*list && (*list)->priority <= task->priority)
    list = &(*list)->next;
  task->next = *list;
  *list = task;
}
