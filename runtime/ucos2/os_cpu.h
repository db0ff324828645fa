/* The port of uC/OS-II to the TMS320C2xx: types, critical sections and the task switch. The kernel
 * itself is not part of c2xx. docs/ucos2.md says how to build with it. */
#ifndef OS_CPU_H
#define OS_CPU_H

#include <c2xx.h>

/* The 8-bit names have 16 bits. The kernel never lets them wrap, and it clears its tables through
 * pointers to INT8U. */
typedef unsigned char BOOLEAN;
typedef unsigned char INT8U;
typedef signed char INT8S;
typedef unsigned INT16U;
typedef int INT16S;
typedef unsigned long INT32U;
typedef long INT32S;
typedef float FP32;
typedef double FP64;

typedef unsigned OS_STK;
typedef unsigned OS_CPU_SR;

#define OS_STK_GROWTH 0 /* upward: a task's "top of stack" is the first word of its array */

#define OS_CRITICAL_METHOD 3
#define OS_ENTER_CRITICAL() (cpu_sr = __disable_interrupts())
#define OS_EXIT_CRITICAL() __restore_interrupts(cpu_sr)

#define OS_TASK_SW() OSCtxSw()

void OSStartHighRdy(void);
void OSCtxSw(void);
void OSIntCtxSw(void);

/* Starts the timer OS_CPU_TICK_TIMER. The vector of its level must lead to OSTickISR. */
void OS_CPU_TickStart(void);

/* Between OSIntEnter and OSIntExit, these let the interrupts whose bits of IMR are in `levels`
 * preempt an ISR. Read PIVR first, leave the ISR's own level out, and give the second what the
 * first returns. */
#define OS_CPU_IMR (*(volatile unsigned *)0x0004)

static __inline unsigned OS_CPU_NestBegin(unsigned levels) {
  unsigned held = OS_CPU_IMR & ~levels;
  OS_CPU_IMR &= levels;
  __enable_interrupts();
  return held;
}

static __inline void OS_CPU_NestEnd(unsigned held) {
  __disable_interrupts();
  OS_CPU_IMR |= held;
}

/* The simulator knows this function by name, and lets it read dead words of a stack. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma FUNC_CANNOT_INLINE(OSTaskStkChk)
#pragma GCC diagnostic pop

#endif
