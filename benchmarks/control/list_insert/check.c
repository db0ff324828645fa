#include "kernel.h"

const uint32_t bench_expected = 0x9C36FCA0;

void bench_run(void) {
  static struct task tasks[16], *list;
  list = 0;
  for (int i = 0; i < COUNT(tasks); i++) {
    tasks[i].priority = any_signed(i % 2 ? 3 : 16);
    kernel(hide((void *)&list), hide(&tasks[i]));
  }
  for (const struct task *task = list; task; task = task->next)
    bench_digest((uint16_t)(task - tasks));
}
