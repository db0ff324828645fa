/* The C part of the toolchain's port of uC/OS-II, for either kernel. port.asm has the other part.
 */
#include "includes.h"

#include <ucos2/os_cpu_c.c> // NOLINT(bugprone-suspicious-include)
