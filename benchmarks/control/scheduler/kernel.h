/* One tick of a cooperative scheduler, which calls the tasks that are due through pointers. */
#include "../common.h"

enum { TASKS = 6 };

struct task {
  uint16_t countdown, period;
  void (*run)(void);
};

extern struct task tasks[TASKS];

MEASURED void kernel(void);
