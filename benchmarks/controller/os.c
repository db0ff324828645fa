/* The small kernel. It chooses the task, and the port switches to it. */
#include "includes.h"

#ifdef OS_SMALL_KERNEL
#include <stdbool.h>
#include <string.h>

enum { IDLE_STACK_WORDS = 96 };

struct os_event {
  unsigned count;
  unsigned waiting; /* a bit for each priority */
};

OS_TCB *OSTCBCur, *OSTCBHighRdy;
INT8U OSPrioCur, OSPrioHighRdy;
BOOLEAN OSRunning;

static OS_TCB tasks[OS_LOWEST_PRIO + 1];
static unsigned ready, running_bit; /* a bit for each priority */
static unsigned nesting;
static INT32U now_ticks;

/* Returns whether a task other than the running one is the most urgent. */
static bool choose(void) {
  unsigned most_urgent = ready & -ready;
  if (most_urgent == running_bit)
    return false;
  running_bit = most_urgent;
  OSPrioHighRdy = 0;
  while (most_urgent >>= 1)
    OSPrioHighRdy++;
  OSTCBHighRdy = &tasks[OSPrioHighRdy];
  return true;
}

/* These two need interrupts disabled. */

static void reschedule(void) {
  if (!nesting && OSRunning && choose())
    OS_TASK_SW();
}

static void block(unsigned timeout_ticks) {
  OSTCBCur->delay_ticks = timeout_ticks;
  ready &= ~running_bit;
  reschedule();
}

INT8U OSTaskCreateExt(void (*task)(void *), void *argument, OS_STK *first_word, INT8U priority,
                      INT16U id, const OS_STK *last_word, INT32U stack_words, void *extension,
                      INT16U options) {
  OS_CPU_SR cpu_sr;
  (void)id, (void)extension;
  if (options & OS_TASK_OPT_STK_CLR)
    memset(first_word, 0, (size_t)stack_words);
  tasks[priority] = (OS_TCB){.OSTCBStkPtr = OSTaskStkInit(task, argument, first_word, options),
                             .last_word = last_word,
                             .stack_words = (unsigned)stack_words};
  OS_ENTER_CRITICAL();
  ready |= 1U << priority;
  reschedule();
  OS_EXIT_CRITICAL();
  return OS_ERR_NONE;
}

static void idle_task(void *unused) {
  (void)unused;
  for (;;)
    __idle();
}

void OSInit(void) {
  static OS_STK stack[IDLE_STACK_WORDS];
  OSTaskCreateExt(idle_task, 0, stack, OS_LOWEST_PRIO, 0, &stack[IDLE_STACK_WORDS - 1],
                  IDLE_STACK_WORDS, 0, 0);
}

void OSStart(void) {
  choose();
  OSStartHighRdy();
}

INT8U OSTaskStkChk(INT8U priority, OS_STK_DATA *result) {
  const OS_TCB *task = &tasks[priority];
  const OS_STK *word = task->last_word;
#pragma MUST_ITERATE(0, 160) /* the largest stack */
  while (!*word)
    word--;
  result->OSFree = task->last_word - word;
  result->OSUsed = task->stack_words - result->OSFree;
  return OS_ERR_NONE;
}

void OSIntEnter(void) {
  nesting++;
}

void OSIntExit(void) {
  if (!--nesting && OSRunning && choose())
    OSIntCtxSw();
}

void OSTimeTick(void) {
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  now_ticks++;
  for (unsigned priority = 0; priority < OS_LOWEST_PRIO; priority++)
    if (tasks[priority].delay_ticks && --tasks[priority].delay_ticks == 0)
      ready |= 1U << priority;
  OS_EXIT_CRITICAL();
}

INT32U OSTimeGet(void) {
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  INT32U ticks = now_ticks;
  OS_EXIT_CRITICAL();
  return ticks;
}

void OSTimeDly(INT16U ticks) {
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  if (ticks)
    block(ticks);
  OS_EXIT_CRITICAL();
}

OS_EVENT *OSSemCreate(INT16U count) {
  static OS_EVENT semaphores[OS_MAX_EVENTS];
  static unsigned used;
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  OS_EVENT *semaphore = used < OS_MAX_EVENTS ? &semaphores[used++] : 0;
  OS_EXIT_CRITICAL();
  if (semaphore)
    semaphore->count = count;
  return semaphore;
}

void OSSemPend(OS_EVENT *semaphore, INT16U timeout_ticks, INT8U *error) {
  OS_CPU_SR cpu_sr;
  *error = OS_ERR_NONE;
  OS_ENTER_CRITICAL();
  if (semaphore->count) {
    semaphore->count--;
  } else {
    semaphore->waiting |= running_bit;
    block(timeout_ticks);
    if (semaphore->waiting & running_bit)
      *error = OS_ERR_TIMEOUT;
    semaphore->waiting &= ~running_bit;
    OSTCBCur->delay_ticks = 0;
  }
  OS_EXIT_CRITICAL();
}

INT8U OSSemPost(OS_EVENT *semaphore) {
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  unsigned most_urgent = semaphore->waiting & -semaphore->waiting;
  if (most_urgent) {
    semaphore->waiting &= ~most_urgent;
    ready |= most_urgent;
    reschedule();
  } else {
    semaphore->count++;
  }
  OS_EXIT_CRITICAL();
  return OS_ERR_NONE;
}
#endif
