/* What the linker makes for start-up code, and what it expects of the runtime library.
 *
 * .cinit has TI's format: records of a word count, a data address and that many words, ending in a
 * zero word. `cinit` is its address, or -1 if there is none or the loader applies it (-cr).
 *
 * The boot table lists the work between reset and main. So that an image pays only for the kinds of
 * work that it has, the table is code: _c_int0 sets AR1, ARP = 1, OVM = 0 and PM = 0, and then
 * does CALL __c2xx_boot_table. It is made only if something refers to it, and holds, in order:
 *
 *   1. the device's register writes, and SETC CNF if code runs in B0, in line;
 *   2. a call of __c2xx_boot_zero for each range of variables;
 *   3. a call of __c2xx_boot_copy_data or __c2xx_boot_copy_program for each range that is loaded in
 *      program space and runs elsewhere;
 *   4. a call of __c2xx_boot_cinit, if .cinit has records for start-up to apply;
 *   5. RET.
 *
 * The four routines are the library's, each in a discardable section or a member of its own:
 *
 *   routine                   ACC low          AR2                  AR3
 *   __c2xx_boot_zero                           first data address   words - 1
 *   __c2xx_boot_copy_data     source (program) first data address   words - 1
 *   __c2xx_boot_copy_program  source (program) first program address words - 1
 *   __c2xx_boot_cinit         address of .cinit
 *
 * ARP is 1 on entry and return. The high half of ACC, SXM and DP are arbitrary. A routine may
 * change all but AR0, AR1, AR6, AR7, OVM and PM, and may use the stack from AR1 up. It keeps the
 * watchdog fed by writing 55h and then AAh to the data address __c2xx_watchdog_key. On a device
 * without a watchdog that is the last word of .stack, where the writes do no harm.
 *
 * Other symbols of the linker: __STACK_SIZE and __SYSMEM_SIZE (absolute), the words of the output
 * sections .stack and .sysmem. The library has an empty input section of each name, with a label at
 * its start. The heap exists only if a .sysmem input section is linked and not discarded. */
#ifndef C2XX_BOOT_TABLES_H
#define C2XX_BOOT_TABLES_H

#define BOOT_ENTRY_SYMBOL "_c_int0"
#define BOOT_TABLE_SYMBOL "__c2xx_boot_table"
#define BOOT_ZERO_SYMBOL "__c2xx_boot_zero"
#define BOOT_COPY_DATA_SYMBOL "__c2xx_boot_copy_data"
#define BOOT_COPY_PROGRAM_SYMBOL "__c2xx_boot_copy_program"
#define BOOT_CINIT_SYMBOL "__c2xx_boot_cinit"
#define BOOT_WATCHDOG_KEY_SYMBOL "__c2xx_watchdog_key"

#endif
