/* A chip or board, read from a device file (docs/devices.md): its memories, where each appears in
 * the three address spaces, what an access costs, and how a program is linked for it by default. */
#ifndef C2XX_DEVICE_H
#define C2XX_DEVICE_H

#include "c2xx/diag.h"
#include "c2xx/isa_sizes.h"

#include <stdint.h>

#define DEVICE_DEFAULT_NAME "lf2407a"

enum { DEVICE_FORMAT_VERSION = 1 };

/* The values are COFF's page numbers. */
enum space { SPACE_PROGRAM, SPACE_DATA, SPACE_IO, SPACE_COUNT };

enum memory_kind {
  MEMORY_FLASH,     /* or ROM: the program cannot write it */
  MEMORY_DARAM,     /* two accesses a cycle; DMOV works */
  MEMORY_SARAM,     /* one access a cycle to each block */
  MEMORY_EXTERNAL,  /* RAM or ports on the external bus */
  MEMORY_REGISTERS, /* of the core and the peripherals */
};

/* The bits that change the memory map. A set of them is `switches`. */
enum { SWITCH_CNF = 1, SWITCH_PON = 2, SWITCH_DON = 4 };

/* Physical storage. Windows onto the same memory show the same words. */
struct device_memory {
  const char *name;
  unsigned index; /* in device.memories */
  enum memory_kind kind;
  unsigned size_words;
  unsigned block_words; /* accesses to one block of SARAM conflict; else size_words */
  unsigned wait_states; /* once start-up has made the device's boot writes */
  /* The field of the wait-state register that sets them at run time; 0 bits if they are fixed. */
  unsigned wait_shift, wait_bits;
  double read_nj, write_nj; /* for one access; a fetch is a read. Assumed, not measured. */
};

/* `size_words` addresses from `origin` show the memory's words from `offset_words`, while all of
 * `needs_on` and none of `needs_off` are set. */
struct device_window {
  const struct device_memory *memory;
  enum space space;
  unsigned origin, size_words, offset_words;
  unsigned needs_on, needs_off;
  bool is_alias; /* a reserved second view: it works, but nothing is placed there */
};

/* A register write before any other work of start-up: new = (old & keep_mask) | value. */
struct device_write {
  enum space space;
  uint16_t address, value, keep_mask;
  unsigned for_switches; /* made only if the image lies in a window that needs one; 0: always */
};

/* The default link, in the words of a linker command file. */
struct device_link {
  const char *memory;              /* the body of MEMORY */
  const char *code, *data, *stack; /* the ranges for each, as "A | B" in order of preference */
  unsigned stack_words, heap_words;
};

struct device {
  const char *name, *description;
  const char *json; /* the whole description, standing alone; images store it */
  unsigned clock_hz;
  double cycle_nj, idle_cycle_nj; /* of the core, apart from memory accesses. Assumed. */

  const struct device_memory *memories;
  unsigned memory_count;
  const struct device_window *windows; /* where two overlap, the first that is open wins */
  unsigned window_count;
  unsigned reset_switches;

  /* In I/O space; address 0 if the chip has none. */
  uint16_t wait_register_address, wait_register_reset;
  uint16_t watchdog_key_address; /* in data space; 0 if start-up has no watchdog to feed */
  unsigned password_origin, password_words; /* in program space; 0 words if there is none */

  const struct device_write *boot_writes;
  unsigned boot_write_count;

  /* What the simulator models, NULL-terminated. Of the LF240xA: "system", "watchdog", "pie",
   * "gpio", "eva", "evb", "adc", "sci", "spi", "can". */
  const char *const *peripherals;

  struct device_link link;

  struct arena *arena;
};

/* `option`, which may be NULL; else the value of C2XX_DEVICE; else NULL. */
const char *device_named(const char *option);

/* `name` is a device of share/c2xx/devices, in any letter case, or the path of a device file; NULL
 * means C2XX_DEVICE, or else DEVICE_DEFAULT_NAME. Both return NULL after reporting an error. */
struct device *device_load(struct diagnostics *diag, const char *name);
struct device *device_parse(struct diagnostics *diag, const char *file_name, const char *json,
                            size_t size_bytes);
void device_free(struct device *device);

/* The names of the installed devices, sorted. The caller frees them with g_strfreev. */
char **device_names(void);

/* The window that answers at `address` under `switches`, or NULL: an illegal address. */
const struct device_window *device_window_at(const struct device *device, enum space space,
                                             unsigned address, unsigned switches);

bool device_has_peripheral(const struct device *device, const char *name);

/* "program", "data" or "io". */
const char *space_name(enum space space);

#endif
