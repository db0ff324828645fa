/* Everything that asks the host but write.asm, each in a function that a board may replace. */
#include "stream.h"

#include <errno.h>
#include <time.h>

/* Sets errno if `result` is a failure. */
static long checked(long result) {
  if (result >= 0)
    return result;
  errno = result == SEMIHOST_NOT_FOUND        ? ENOENT
          : result == SEMIHOST_DENIED         ? EACCES
          : result == SEMIHOST_BAD_DESCRIPTOR ? EBADF
          : result == SEMIHOST_BAD_REQUEST    ? EINVAL
                                              : EIO;
  return result;
}

int __c2xx_read(int descriptor, char *to, unsigned count) {
  return (int)__c2xx_host(SEMIHOST_READ, descriptor, to, count);
}

int __c2xx_open(const char *path, int flags) {
  return (int)checked(__c2xx_host(SEMIHOST_OPEN, path, flags));
}

int __c2xx_close(int descriptor) {
  return (int)checked(__c2xx_host(SEMIHOST_CLOSE, descriptor));
}

long __c2xx_seek(int descriptor, long offset, int origin) {
  return checked(__c2xx_host(SEMIHOST_SEEK, descriptor, offset, origin));
}

int remove(const char *path) {
  return checked(__c2xx_host(SEMIHOST_REMOVE, path)) < 0 ? -1 : 0;
}

int rename(const char *from, const char *to) {
  return checked(__c2xx_host(SEMIHOST_RENAME, from, to)) < 0 ? -1 : 0;
}

clock_t clock(void) {
  return __c2xx_host(SEMIHOST_CLOCK);
}

time_t time(time_t *now) {
  time_t seconds = __c2xx_host(SEMIHOST_TIME);
  if (now)
    *now = seconds;
  return seconds;
}
