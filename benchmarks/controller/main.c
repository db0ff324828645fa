/* A power-distribution controller for a 115 V, 400 Hz supply; see docs/controller.md. */
#include "controller.h"

/* Enough at -O0, with a handler on top; the map has the bounds. */
enum { STACK_WORDS = 144 };

/* The most urgent first. */
static void (*const task_functions[])(void) = {measure_task, discretes_task, bus_command_task,
                                               bus_report_task, self_test_task};

enum { TASKS = sizeof task_functions / sizeof task_functions[0] };

static unsigned stacks[TASKS][STACK_WORDS];

int main(void) {
  board_start();
  if (board_was_reset_by_watchdog())
    history_add(FAULT_WATCHDOG, 0, 0);
  for (unsigned priority = 0; priority < TASKS; priority++)
    os_create(priority, task_functions[priority], stacks[priority], STACK_WORDS);
  serial_start();
  measure_start();
  os_run();
}
