/* Streams. None has a buffer: the simulator takes a request in no time, a serial port takes a
 * character at a time anyway, and so a stream costs four words and exit has nothing to flush. */
#ifndef C2XX_RUNTIME_STREAM_H
#define C2XX_RUNTIME_STREAM_H

#include "../../include/c2xx/semihost.h"
#include "../internal.h"

#include <c2xx.h>
#include <stdio.h>

struct __c2xx_file {
  int descriptor;
  unsigned state;     /* 0 if the stream is closed */
  int pushed_back[2]; /* one for the user, and one that scanf may have left */
};

enum stream_state {
  STREAM_READS = SEMIHOST_OPEN_READ,
  STREAM_WRITES = SEMIHOST_OPEN_WRITE,
  STREAM_AT_END = 4,
  STREAM_FAILED = 8,
  STREAM_PUSHED_BACK = 16, /* the bits from here up count those characters */
};

static inline unsigned count_pushed_back(const FILE *stream) {
  return stream->state / STREAM_PUSHED_BACK;
}

/* A request of semihost.h. */
long __c2xx_host(int operation, ...);

/* Returns how many words are left unwritten. */
size_t __c2xx_write_words(size_t words, const char *from, FILE *stream);

/* fputc, under a name that the user's own does not replace. */
int __c2xx_put(int c, FILE *stream);

#endif
