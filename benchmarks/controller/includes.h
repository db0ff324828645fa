/* The kernel, under the name by which programs for uC/OS-II include it. That is uC/OS-II itself if
 * its header is on the include path, and else the small one of os.h. */
#ifndef INCLUDES_H
#define INCLUDES_H

#include <ucos2/os_cpu.h>

#define OS_CPU_TICK_TIMER 3

#if __has_include(<ucos_ii.h>)
#include <os_cfg.h>
#include <string.h> /* for older versions */
#include <ucos_ii.h>
#else
#include "os.h"
#endif

#if OS_TICKS_PER_SEC != 1000
#error "the controller counts milliseconds: set OS_TICKS_PER_SEC to 1000"
#endif

#endif
