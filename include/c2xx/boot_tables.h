/* What the linker makes for start-up code.
 *
 * .cinit has TI's format: records of a word count, a data address and that many words, ending in a
 * zero word. `cinit` is its address, or -1 if there is none or the loader applies it (-cr).
 * Where only the boot table reads them, it may hold records in shorter forms of its own.
 *
 * The boot table lists the work between reset and main. So that an image pays only for the work
 * that it has, the table is code: _c_int0 sets AR1, ARP = 1, OVM = 0 and PM = 0, and then does
 * CALL __c2xx_boot_table. It is made only if something refers to it, and holds, in order:
 *
 *   1. the device's register writes, and SETC CNF if code runs in B0;
 *   2. zero fills;
 *   3. copies of what is loaded in program space and runs elsewhere, in either space;
 *   4. the records of .cinit, unless the loader applies them.
 *
 * It returns with ARP = 1, and keeps AR0, AR1, AR6, AR7, OVM and PM. It uses the free stack. Where
 * the work could outlast the watchdog, it feeds it. _c_int0 must call nothing before it, since
 * other code may not yet be where it runs.
 *
 * __STACK_SIZE and __SYSMEM_SIZE (absolute) are the words of the output sections .stack and
 * .sysmem. The library has an empty input section of each name, with a label at its start. The heap
 * exists only if a .sysmem input section is linked and not discarded. */
#ifndef C2XX_BOOT_TABLES_H
#define C2XX_BOOT_TABLES_H

#define BOOT_ENTRY_SYMBOL "_c_int0"
#define BOOT_TABLE_SYMBOL "__c2xx_boot_table"
/* An image defines this if main is sure to return to our _c_int0, and so keeps no register. */
#define BOOT_FREE_MAIN_SYMBOL "C$$MAIN_KEEPS_NO_REGISTERS"

#endif
