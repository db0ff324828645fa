/* The tasks, and the ways in which they wait. */
#include "controller.h"

/* Enough at -O0 on either kernel, with an ISR on top; the map has the bounds. */
enum { STACK_WORDS = 160 };

/* The most urgent first. */
static void (*const task_functions[TASKS])(void *) = {
    measure_task, discretes_task, bus_command_task, bus_report_task, self_test_task};

static OS_STK stacks[TASKS][STACK_WORDS];

void tasks_create(void) {
  for (unsigned priority = 0; priority < TASKS; priority++)
    OSTaskCreateExt(task_functions[priority], 0, stacks[priority], priority, priority,
                    &stacks[priority][STACK_WORDS - 1], STACK_WORDS, 0,
                    OS_TASK_OPT_STK_CHK | OS_TASK_OPT_STK_CLR);
}

bool wait_for(OS_EVENT *semaphore, unsigned timeout_ms) {
  INT8U error;
  OSSemPend(semaphore, timeout_ms, &error);
  return !error;
}

/* With interrupts disabled, no tick comes between reading the time and starting the delay. */
void wait_period(unsigned *due_ms, unsigned period_ms) {
  *due_ms += period_ms;
  unsigned state = __disable_interrupts();
  int left_ms = (int)(*due_ms - (unsigned)OSTimeGet());
  if (left_ms > 0)
    OSTimeDly(left_ms);
  __restore_interrupts(state);
}

void post_from_isr(OS_EVENT *semaphore) {
  OSIntEnter();
  OSSemPost(semaphore);
  OSIntExit();
}
