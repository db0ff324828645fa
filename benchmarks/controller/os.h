/* A preemptive kernel: tasks of fixed priority, a tick, delays and counting semaphores.
 *
 * The most urgent task that is ready always runs. Handlers run on the stack of the task that they
 * interrupt, and do not nest. */
#ifndef OS_H
#define OS_H

#include <stdbool.h>

enum { OS_MAX_TASKS = 8, OS_FOREVER = 0 };

struct os_semaphore {
  unsigned count;
  unsigned waiting; /* a bit for each priority */
};

/* Before os_run. Priority 0 is the most urgent; each is used once, and the last is main's. */
void os_create(unsigned priority, void (*function)(void), unsigned *stack, unsigned stack_words);

/* Starts the tasks, and makes the caller the idle task. */
_Noreturn void os_run(void);

/* For the handler of a timer, once a millisecond. */
void os_tick(void);

unsigned long os_time_ms(void);

/* These block, so they are for tasks only, and with interrupts enabled. */
void os_delay(unsigned duration_ms);
/* Advances `due_ms`, the low word of a time, and waits for it: a period that does not drift. */
void os_delay_period(unsigned *due_ms, unsigned period_ms);
/* Returns false if the time ran out. */
bool os_wait(struct os_semaphore *semaphore, unsigned timeout_ms);

void os_signal(struct os_semaphore *semaphore);
void os_signal_from_handler(struct os_semaphore *semaphore);

/* Whether the last word of each task's stack is still untouched. */
bool os_stacks_are_whole(void);

#endif
