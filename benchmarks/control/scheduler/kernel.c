#include "kernel.h"

struct task tasks[TASKS];

void kernel(void) {
  for (int i = 0; i < TASKS; i++) {
    if (--tasks[i].countdown == 0) {
      tasks[i].countdown = tasks[i].period;
      tasks[i].run();
    }
  }
}
