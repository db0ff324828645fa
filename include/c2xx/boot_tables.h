/* What the linker makes for start-up code, and what it expects of the runtime library.
 *
 * .cinit has TI's format: records of a word count, a data address and that many words, ending in a
 * zero word. `cinit` is its address, or -1 if there is none or the loader applies it (-cr).
 *
 * The boot table lists the work between reset and main. So that an image pays only for the work
 * that it has, the table is code: _c_int0 sets AR1, ARP = 1, OVM = 0 and PM = 0, and then does
 * CALL __c2xx_boot_table. It is made only if something refers to it, and holds, in order:
 *
 *   1. the device's register writes, and SETC CNF if code runs in B0;
 *   2. zero fills;
 *   3. copies of what is loaded in program space and runs elsewhere, in either space;
 *   4. LACC #cinit and CALL __c2xx_boot_cinit, if .cinit has records for start-up to apply.
 *
 * It returns with ARP = 1, and keeps AR0, AR1, AR6, AR7, OVM and PM. It uses the free stack.
 *
 * __c2xx_boot_cinit is the library's, in a discardable section or a member of its own. It applies
 * the records at the program address in the low half of ACC (the high half is arbitrary), in order,
 * under the same rules for registers.
 *
 * Start-up code need not know of the watchdog. Where the work could outlast it, the table feeds it,
 * and .cinit gets records that do. That assumes the costs below for each word of .cinit.
 *
 * __STACK_SIZE and __SYSMEM_SIZE (absolute) are the words of the output sections .stack and
 * .sysmem. The library has an empty input section of each name, with a label at its start. The heap
 * exists only if a .sysmem input section is linked and not discarded. */
#ifndef C2XX_BOOT_TABLES_H
#define C2XX_BOOT_TABLES_H

#define BOOT_ENTRY_SYMBOL "_c_int0"
#define BOOT_TABLE_SYMBOL "__c2xx_boot_table"
#define BOOT_CINIT_SYMBOL "__c2xx_boot_cinit"

/* The most that start-up may spend on one word: cycles without wait states, and bus accesses. */
enum { BOOT_CYCLES_PER_WORD = 16, BOOT_ACCESSES_PER_WORD = 16 };

#endif
