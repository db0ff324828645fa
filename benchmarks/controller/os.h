/* A small preemptive kernel: tasks of fixed priority, a tick, delays and counting semaphores.
 *
 * Its calls are those of uC/OS-II, and it runs on the same port. It checks no arguments. */
#ifndef OS_H
#define OS_H

#include <ucos2/os_cpu.h>

/* What the port asks of a kernel */

#define OS_SMALL_KERNEL
#define OS_VERSION 262
#define OS_TICKS_PER_SEC 1000
#define OS_CPU_HOOKS_EN 0
#define OS_TASK_SW_HOOK_EN 0

typedef struct os_tcb {
  OS_STK *OSTCBStkPtr;  /* first, for the port */
  unsigned delay_ticks; /* 0: none */
  const OS_STK *last_word;
  unsigned stack_words;
} OS_TCB;

extern OS_TCB *OSTCBCur, *OSTCBHighRdy;
extern INT8U OSPrioCur, OSPrioHighRdy;
extern BOOLEAN OSRunning;

OS_STK *OSTaskStkInit(void (*task)(void *), void *argument, OS_STK *first_word, INT16U options);

/* Tasks. Priority 0 is the most urgent; each is used once, and the last is the idle task's. */

#define OS_LOWEST_PRIO 7

enum { OS_ERR_NONE, OS_ERR_TIMEOUT = 10 };
enum { OS_TASK_OPT_STK_CHK = 1, OS_TASK_OPT_STK_CLR = 2 };

typedef struct os_stk_data {
  INT32U OSFree, OSUsed;
} OS_STK_DATA;

void OSInit(void);
INT8U OSTaskCreateExt(void (*task)(void *), void *argument, OS_STK *first_word, INT8U priority,
                      INT16U id, const OS_STK *last_word, INT32U stack_words, void *extension,
                      INT16U options);
void OSStart(void);
/* Counts the words at the end of the stack that are still 0. */
INT8U OSTaskStkChk(INT8U priority, OS_STK_DATA *result);

/* An ISR that calls the kernel does so between these. */
void OSIntEnter(void);
void OSIntExit(void);

/* Time */

void OSTimeTick(void);
INT32U OSTimeGet(void);
void OSTimeDly(INT16U ticks);

/* Semaphores */

#define OS_MAX_EVENTS 4

typedef struct os_event OS_EVENT;

/* Returns null if there are too many. */
OS_EVENT *OSSemCreate(INT16U count);
/* A timeout of 0 waits for ever. */
void OSSemPend(OS_EVENT *semaphore, INT16U timeout_ticks, INT8U *error);
INT8U OSSemPost(OS_EVENT *semaphore);

#endif
