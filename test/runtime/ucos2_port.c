// What the controller leaves unused of the port of uC/OS-II: the hooks, the timer task's signal and
// the other timers. This file stands in for a current kernel, with two tasks that take turns.
// DEFINE: %{files} = %s %build/share/c2xx/include/ucos2/os_cpu_a.asm --device=lf2407a
// RUN: %run-all-levels %{files} -DOS_CPU_TICK_TIMER=1 -DOS_TICKS_PER_SEC=2000
// RUN: env RUN_SETTINGS=-O2 %run-all-levels %{files} -DOS_CPU_TICK_TIMER=2 -DOS_TICKS_PER_SEC=611
// RUN: env RUN_SETTINGS=-O2 %run-all-levels %{files} -DOS_CPU_TICK_TIMER=4
#include <assert.h>
#include <lf2407a.h>
#include <stdlib.h>
#include <time.h>
#include <ucos2/os_cpu.h>

#ifndef OS_TICKS_PER_SEC
#define OS_TICKS_PER_SEC 100
#endif
#define OS_VERSION 29300
#define OS_CPU_HOOKS_EN 1
#define OS_APP_HOOKS_EN 1
#define OS_TMR_EN 1
#define OS_TMR_CFG_TICKS_PER_SEC (OS_TICKS_PER_SEC / 2)

typedef struct {
  OS_STK *OSTCBStkPtr;
} OS_TCB;

OS_TCB *OSTCBCur, *OSTCBHighRdy;
INT8U OSPrioCur, OSPrioHighRdy;
BOOLEAN OSRunning;

static OS_TCB tasks[2];
static OS_STK stacks[2][128];
static volatile unsigned switches, ticks, signals;

void OSTaskSwHook(void);
void OSTimeTickHook(void);

static void OSIntEnter(void) {}
static void OSTimeDly(INT16U count) {}
static void App_TaskCreateHook(OS_TCB *task) {}
static void App_TaskDelHook(OS_TCB *task) {}
static void App_TaskReturnHook(OS_TCB *task) {}
static void App_TCBInitHook(OS_TCB *task) {}
static void App_TaskStatHook(void) {}
static void App_TaskIdleHook(void) {}

static void App_TaskSwHook(void) {
  assert(OSTCBHighRdy == &tasks[switches % 2]);
  switches++;
}

static void App_TimeTickHook(void) {
  ticks++;
}

static void OSTmrSignal(void) {
  signals++;
}

static void OSTimeTick(void) {
  OSTimeTickHook();
}

static void OSIntExit(void) {
  OSPrioHighRdy = !OSPrioCur;
  OSTCBHighRdy = &tasks[OSPrioHighRdy];
  OSIntCtxSw();
}

static void OS_TaskReturn(void) {
  exit(0);
}

#include <ucos2/os_cpu_c.c> // NOLINT(bugprone-suspicious-include)

asm(" .sect \"vectors\"\n .ref _c_int0\n B _c_int0\n B _c_int0\n B _OSTickISR\n B _OSTickISR\n "
    ".text");

static void sleeper(void *argument) {
  for (;;) {
    assert(OSPrioCur == 1 && OSTCBCur == argument);
    OSTaskIdleHook();
  }
}

static void watcher(void *argument) {
  long start = clock();
  OS_CPU_TickStart();
  while (ticks < 4)
    assert(OSPrioCur == 0 && OSTCBCur == argument);
  long late_cycles = (clock() - start) * (CPU_HZ / CLOCKS_PER_SEC) - 4 * CPU_HZ / OS_TICKS_PER_SEC;
  assert(OSRunning && switches == 5 && signals == 2 && labs(late_cycles) < 2000);
}

int main(void) {
  WDCR = WDCR_DISABLE | WDCR_CHECK;
  SCSR1 = SCSR1_PLL_TIMES_4;
  tasks[0].OSTCBStkPtr = OSTaskStkInit(watcher, &tasks[0], stacks[0], 0);
  tasks[1].OSTCBStkPtr = OSTaskStkInit(sleeper, &tasks[1], stacks[1], 0);
  OSTCBCur = OSTCBHighRdy = &tasks[0];
  OSStartHighRdy();
  return 1;
}
