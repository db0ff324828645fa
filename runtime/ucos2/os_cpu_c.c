/* The port of uC/OS-II to the TMS320C2xx: a task's first frame, the tick, and the hooks. */
#ifndef OS_VERSION
#if __has_include("includes.h") /* which older kernels need */
#include "includes.h"
#endif
#endif
#ifndef OS_VERSION
#include <ucos_ii.h>
#endif

/* Starting and switching */

void OS_CPU_Switch(void);

struct first_frame {
  void *argument;
  /* What I$$REST pops */
  unsigned skipped, st1, st0, acc[2], p[2], t, ar0, ar2_to_ar7[6];
  void (*resume_at)(void *);
  void (*return_to)(void);
  unsigned deeper_levels[5];
  /* What OS_CPU_Switch pops. With no caller, it goes on to I$$REST. */
  unsigned no_caller, kept_ar0, kept_ar6, kept_ar7;
};

/* A task that returns is deleted, or else sleeps for good. */
static _Noreturn void end_task(void) {
#if OS_VERSION >= 289
  OS_TaskReturn();
#elif OS_TASK_DEL_EN > 0
  OSTaskDel(OS_PRIO_SELF);
#endif
  for (;;)
    OSTimeDly(0xFFFF);
}

OS_STK *OSTaskStkInit(void (*task)(void *), void *argument, OS_STK *first_word, INT16U options) {
  enum { POINTER_IS_AR1 = 1 << 13 }; /* ARP in ST0, and ARB in ST1 */
  struct first_frame *frame = (struct first_frame *)first_word;
  (void)options;
  *frame = (struct first_frame){.argument = argument,
                                .st1 = POINTER_IS_AR1,
                                .st0 = POINTER_IS_AR1,
                                .resume_at = task,
                                .return_to = end_task};
  return &frame->kept_ar7;
}

#if (!defined OS_TASK_SW_HOOK_EN || OS_TASK_SW_HOOK_EN > 0) &&                                     \
    (OS_CPU_HOOKS_EN == 0 || OS_APP_HOOKS_EN > 0)
#define CALL_SWITCH_HOOK() OSTaskSwHook()

void OSCtxSw(void) {
  CALL_SWITCH_HOOK();
  OS_CPU_Switch();
}

void OSIntCtxSw(void) {
  OSCtxSw();
}
#else
#define CALL_SWITCH_HOOK() (void)0
#endif

/* main is switched out like a task, and is never chosen again. */
void OSStartHighRdy(void) {
  static OS_STK *main_stack_pointer;
  __disable_interrupts();
  CALL_SWITCH_HOOK();
  OSRunning = 1;
  OSTCBCur = (OS_TCB *)&main_stack_pointer;
  OS_CPU_Switch();
}

/* The tick, from timer 1 to 4 of an LF240xA. With 0, the program calls OSTimeTick itself. */

#ifndef OS_CPU_TICK_TIMER
#define OS_CPU_TICK_TIMER 2
#endif
#ifndef CPU_HZ
#define CPU_HZ 40000000UL
#endif

#if OS_CPU_TICK_TIMER > 0
/* The chip's header is left out, since a project may have its own with the same names. */
enum {
  TICK_MANAGER = (OS_CPU_TICK_TIMER - 1) / 2,
  TICK_IS_SECOND = (OS_CPU_TICK_TIMER - 1) % 2,
  TICK_TIMER_AT = 0x7401 + 0x100 * TICK_MANAGER + 4 * TICK_IS_SECOND, /* TxCNT */
  TICK_MASK_AT = 0x742C + 0x100 * TICK_MANAGER + TICK_IS_SECOND,      /* EVxIMRy */
  TICK_FLAG_AT = TICK_MASK_AT + 3,
  TICK_CLOCKS_AT = 0x7018, /* SCSR1 */
  TICK_FLAG = TICK_IS_SECOND ? 1 << 0 : 1 << 7,
  TICK_LEVEL = 2 + TICK_IS_SECOND
};

#define TICK_REGISTER(address) (*(volatile unsigned *)(address))
#define TICK_CYCLES ((unsigned long)(CPU_HZ / OS_TICKS_PER_SEC))
#define TICK_PRESCALE_LOG2 (16 - __builtin_clzl((TICK_CYCLES - 1) | 0xFFFF))

_Static_assert(TICK_PRESCALE_LOG2 <= 7, "OS_TICKS_PER_SEC is too low for the timer");

void OS_CPU_TickStart(void) {
  enum { PERIOD = 2, CONTROL = 3, COUNT_UP = 0x1000, ENABLE = 1 << 6 };
  OS_CPU_SR cpu_sr;
  OS_ENTER_CRITICAL();
  TICK_REGISTER(TICK_CLOCKS_AT) |= 4 << TICK_MANAGER;
  TICK_REGISTER(TICK_TIMER_AT) = 0;
  TICK_REGISTER(TICK_TIMER_AT + PERIOD) = (unsigned)((TICK_CYCLES >> TICK_PRESCALE_LOG2) - 1);
  TICK_REGISTER(TICK_TIMER_AT + CONTROL) = COUNT_UP | TICK_PRESCALE_LOG2 << 8 | ENABLE;
  TICK_REGISTER(TICK_FLAG_AT) = TICK_FLAG;
  TICK_REGISTER(TICK_MASK_AT) |= TICK_FLAG;
  OS_CPU_IMR |= 1 << (TICK_LEVEL - 1);
  OS_EXIT_CRITICAL();
}

interrupt void OSTickISR(void) {
  OSIntEnter();
  TICK_REGISTER(TICK_FLAG_AT) = TICK_FLAG;
#ifdef OS_CPU_TICK_NESTS
  unsigned held = OS_CPU_NestBegin(OS_CPU_TICK_NESTS);
  OSTimeTick();
  OS_CPU_NestEnd(held);
#else
  OSTimeTick();
#endif
  OSIntExit();
}
#endif

/* The hooks. A kernel calls only those that its version has. */

#if OS_CPU_HOOKS_EN > 0
#if OS_APP_HOOKS_EN > 0
#define APP_HOOK(call) App_##call
#else
#define APP_HOOK(call) (void)0
#endif

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wlegacy" /* an empty hook is no delay */

void OSInitHookBegin(void) {}

void OSInitHookEnd(void) {}

void OSTaskCreateHook(OS_TCB *task) {
  (void)task;
  APP_HOOK(TaskCreateHook(task));
}

void OSTaskDelHook(OS_TCB *task) {
  (void)task;
  APP_HOOK(TaskDelHook(task));
}

void OSTaskReturnHook(OS_TCB *task) {
  (void)task;
  APP_HOOK(TaskReturnHook(task));
}

void OSTCBInitHook(OS_TCB *task) {
  (void)task;
  APP_HOOK(TCBInitHook(task));
}

void OSTaskStatHook(void) {
  APP_HOOK(TaskStatHook());
}

/* The statistics task finds the load from how often the idle task loops, so that must not sleep. */
void OSTaskIdleHook(void) {
  APP_HOOK(TaskIdleHook());
#if OS_TASK_STAT_EN == 0
  __idle();
#endif
}

#if !defined OS_TASK_SW_HOOK_EN || OS_TASK_SW_HOOK_EN > 0
void OSTaskSwHook(void) {
  APP_HOOK(TaskSwHook());
}
#endif

#if !defined OS_TIME_TICK_HOOK_EN || OS_TIME_TICK_HOOK_EN > 0
void OSTimeTickHook(void) {
  APP_HOOK(TimeTickHook());
#if OS_TMR_EN > 0
  static unsigned ticks;
  if (++ticks >= OS_TICKS_PER_SEC / OS_TMR_CFG_TICKS_PER_SEC) {
    ticks = 0;
    OSTmrSignal();
  }
#endif
}
#endif

#pragma GCC diagnostic pop
#endif
