/* The sizes of the machine, also for the parts of the toolchain that know no instructions. */
#ifndef C2XX_ISA_SIZES_H
#define C2XX_ISA_SIZES_H

enum {
  ISA_WORD_BITS = 16,
  ISA_WORD_BYTES = 2,        /* in a file on the host */
  ISA_SPACE_WORDS = 1 << 16, /* of program, data or I/O space */
  ISA_PAGE_BITS = 7,
  ISA_PAGE_WORDS = 1 << ISA_PAGE_BITS,
};

#endif
