// The controller's kernel: preemption, the order of waiting tasks, counts, timeouts, and tasks that
// return.
// DEFINE: %{source} = %root/benchmarks/controller
// RUN: %run-all-levels --device=lf2407a %s %{source}/os.c %{source}/board.c %{source}/port.asm
#include "../../benchmarks/controller/board.h"
#include "../../benchmarks/controller/os.h"

#include <stdlib.h>
#include <string.h>

enum { STACK_WORDS = 128 };

static unsigned stacks[3][STACK_WORDS];
static struct os_semaphore semaphore;
static char steps[16];
static volatile int step_count;

void on_samples(void) {}
void on_zero_crossing(void) {}
void on_serial(void) {}

static void step(char name, bool is_right) {
  steps[step_count++] = is_right ? name : '!';
}

static void urgent(void) {
  step('a', os_time_ms() == 0);
  step('d', !os_wait(&semaphore, 2) && os_time_ms() == 2);
  step('e', os_wait(&semaphore, 5)); /* before `middle`, which has waited longer */
  unsigned due_ms = 0;
  os_delay_period(&due_ms, 10); /* the timeout above must not end this */
  step('j', os_time_ms() == 10);
  exit(strcmp(steps, "abcdefghij") != 0 || !os_stacks_are_whole());
}

static void middle(void) {
  step('b', true);
  step('g', os_wait(&semaphore, OS_FOREVER));
}

static void lowly(void) {
  step('c', true);
  while (step_count < 4) /* until the tick preempts this task */
    continue;
  os_signal(&semaphore);
  step('f', true);
  os_signal(&semaphore);
  os_signal(&semaphore);
  step('h', os_wait(&semaphore, 1));
  step('i', !os_wait(&semaphore, 1));
}

int main(void) {
  board_start();
  os_create(5, lowly, stacks[0], STACK_WORDS);
  os_create(0, urgent, stacks[1], STACK_WORDS);
  os_create(2, middle, stacks[2], STACK_WORDS);
  os_run();
}
