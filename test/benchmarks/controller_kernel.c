// The controller's kernel on the port of uC/OS-II: preemption, the order of waiting tasks, counts,
// timeouts, nested ISRs, tasks that return, and the stack's watermark.
// DEFINE: %{source} = %root/benchmarks/controller
// DEFINE: %{kernel} = %{source}/os.c %{source}/os_port.c %{source}/board.c %{source}/port.asm
// RUN: %run-all-levels --device=lf2407a %s %{kernel}
#include "../../benchmarks/controller/board.h"
#include "../../benchmarks/controller/includes.h"

#include <stdlib.h>
#include <string.h>

enum { STACK_WORDS = 192, LOWLY = 5 };

static OS_STK stacks[3][STACK_WORDS];
static OS_EVENT *semaphore;
static char steps[16];
static volatile int step_count;

static void step(char name, bool is_right) {
  steps[step_count++] = is_right ? name : '!';
}

static bool takes(unsigned timeout_ticks) {
  INT8U error;
  OSSemPend(semaphore, timeout_ticks, &error);
  return error == OS_ERR_NONE;
}

interrupt void on_samples(void) {}
interrupt void on_serial(void) {}

/* The tick nests in this ISR and makes `urgent` ready, which must wait for the end of both. */
interrupt void on_zero_crossing(void) {
  OSIntEnter();
  unsigned held = OS_CPU_NestBegin(INT_LEVEL(2));
  while (OSTimeGet() < 10)
    continue;
  step('j', IMR == INT_LEVEL(2));
  OS_CPU_NestEnd(held);
  OSIntExit();
}

static void urgent(void *argument) {
  step('a', OSTimeGet() == 0 && argument == stacks[1]);
  step('d', !takes(2) && OSTimeGet() == 2);
  step('e', takes(5)); /* before `middle`, which has waited longer */
  OSTimeDly(8);        /* the timeout above must not end this */
  step('k', OSTimeGet() == 10 && IMR == (INT_LEVEL(2) | INT_LEVEL(4)));
}

static void middle(void *argument) {
  step('b', argument == stacks[2]);
  step('g', takes(0));
}

static __attribute__((noinline)) void go_deep(void) {
  volatile int words[STACK_WORDS / 2];
  for (int i = 0; i < STACK_WORDS / 2; i++)
    words[i] = 1;
}

/* Its counters are in registers that a switch must keep, and its callers wait for it to return. */
static __attribute__((noinline)) long post_each(const int *from, const int *to) {
  long sum = 0;
  for (; from < to; from++) {
    OSSemPost(semaphore);
    if (*from == 1)
      step('f', true);
    sum += *from;
  }
  return sum;
}

static void lowly(void *argument) {
  static int weights[] = {1, 20, 300};
  step('c', argument == stacks[0]);
  while (step_count < 4) /* until the tick preempts this task */
    continue;
  long sum = post_each(weights, weights + 3);
  step('h', takes(1) && sum == 321);
  step('i', !takes(1));
  IMR |= INT_LEVEL(4);
  asm(" INTR 4");
  OS_STK_DATA before, after;
  OSTaskStkChk(LOWLY, &before);
  go_deep();
  OSTaskStkChk(LOWLY, &after);
  step('l', after.OSUsed > STACK_WORDS / 2 && after.OSUsed >= before.OSUsed && after.OSFree &&
                after.OSUsed + after.OSFree == STACK_WORDS);
  exit(strcmp(steps, "abcdefghijkl") != 0);
}

static void create(void (*task)(void *), unsigned priority, OS_STK *stack) {
  OSTaskCreateExt(task, stack, stack, priority, priority, &stack[STACK_WORDS - 1], STACK_WORDS, 0,
                  OS_TASK_OPT_STK_CHK | OS_TASK_OPT_STK_CLR);
}

int main(void) {
  board_start();
  OSInit();
  semaphore = OSSemCreate(0);
  create(lowly, LOWLY, stacks[0]);
  create(urgent, 0, stacks[1]);
  create(middle, 2, stacks[2]);
  OS_CPU_TickStart();
  OSStart();
}
