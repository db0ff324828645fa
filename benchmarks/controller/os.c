/* The kernel. A task that is not running is a context of I$$SAVE on top of its own stack, so a
 * switch only exchanges AR1. This file chooses the task, and port.asm switches. */
#include "os.h"

#include <c2xx.h>

enum { IDLE_PRIORITY = OS_MAX_TASKS - 1, STACK_GUARD = 0x5AC3 };

struct task {
  unsigned *stack_pointer; /* first, for port.asm */
  unsigned *guard;
  unsigned timeout_ms; /* 0: none */
};

/* What I$$SAVE pushes and I$$REST pops. */
struct context {
  unsigned skipped, st1, st0, acc[2], p[2], t, ar0, ar2_to_ar7[6];
  void (*resume_at)(void);
  void (*deeper_levels[6])(void);
};

static struct task tasks[OS_MAX_TASKS];
static unsigned ready = 1U << IDLE_PRIORITY; /* a bit for each priority */
static unsigned chosen_bit = 1U << IDLE_PRIORITY;
static unsigned long now_ms;

/* Shared with port.asm. They differ only while interrupts are disabled. */
struct task *os_running = &tasks[IDLE_PRIORITY], *os_chosen = &tasks[IDLE_PRIORITY];

/* Returns, with interrupts enabled, when the caller is chosen again. */
void os_switch(void);

static void choose(void) {
  os_chosen = tasks;
  for (chosen_bit = 1; !(ready & chosen_bit); chosen_bit <<= 1)
    os_chosen++;
}

/* Ends a task's critical section. */
static void reschedule(void) {
  choose();
  if (os_chosen != os_running)
    os_switch();
  __enable_interrupts();
}

static void block(unsigned timeout_ms) {
  os_running->timeout_ms = timeout_ms;
  ready &= ~chosen_bit;
  reschedule();
}

static void end_task(void) {
  __disable_interrupts();
  block(OS_FOREVER);
}

void os_create(unsigned priority, void (*function)(void), unsigned *stack, unsigned stack_words) {
  enum { POINTER_IS_AR1 = 1 << 13 }; /* ARP in ST0, and ARB in ST1 */
  struct context *context = (struct context *)stack;
  *context = (struct context){.st1 = POINTER_IS_AR1,
                              .st0 = POINTER_IS_AR1,
                              .resume_at = function,
                              .deeper_levels = {end_task}};
  tasks[priority].stack_pointer = (unsigned *)(context + 1);
  tasks[priority].guard = &stack[stack_words - 1];
  *tasks[priority].guard = STACK_GUARD;
  ready |= 1U << priority;
}

_Noreturn void os_run(void) {
  reschedule();
  for (;;)
    __idle();
}

void os_tick(void) {
  now_ms++;
  for (unsigned priority = 0; priority < IDLE_PRIORITY; priority++)
    if (tasks[priority].timeout_ms && --tasks[priority].timeout_ms == 0)
      ready |= 1U << priority;
  choose();
}

unsigned long os_time_ms(void) {
  unsigned state = __disable_interrupts();
  unsigned long time_ms = now_ms;
  __restore_interrupts(state);
  return time_ms;
}

void os_delay(unsigned duration_ms) {
  if (duration_ms) {
    __disable_interrupts();
    block(duration_ms);
  }
}

void os_delay_period(unsigned *due_ms, unsigned period_ms) {
  *due_ms += period_ms;
  __disable_interrupts();
  int left_ms = (int)(*due_ms - (unsigned)now_ms);
  if (left_ms > 0)
    block(left_ms);
  __enable_interrupts();
}

bool os_wait(struct os_semaphore *semaphore, unsigned timeout_ms) {
  bool was_signalled = true;
  __disable_interrupts();
  if (semaphore->count) {
    semaphore->count--;
  } else {
    semaphore->waiting |= chosen_bit;
    block(timeout_ms);
    __disable_interrupts();
    was_signalled = !(semaphore->waiting & chosen_bit);
    semaphore->waiting &= ~chosen_bit;
    os_running->timeout_ms = 0;
  }
  __enable_interrupts();
  return was_signalled;
}

static void release(struct os_semaphore *semaphore) {
  unsigned most_urgent = semaphore->waiting & -semaphore->waiting;
  if (!most_urgent)
    semaphore->count++;
  semaphore->waiting &= ~most_urgent;
  ready |= most_urgent;
}

void os_signal(struct os_semaphore *semaphore) {
  __disable_interrupts();
  release(semaphore);
  reschedule();
}

void os_signal_from_handler(struct os_semaphore *semaphore) {
  release(semaphore);
  choose();
}

bool os_stacks_are_whole(void) {
  for (const struct task *task = tasks; task < tasks + OS_MAX_TASKS; task++)
    if (task->guard && *task->guard != STACK_GUARD)
      return false;
  return true;
}
