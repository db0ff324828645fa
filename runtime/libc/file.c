/* Opening, closing and positioning streams (C11 7.21.4, 7.21.5, 7.21.9, 7.21.10). */
#include "stream.h"

#include <errno.h>

enum { OWN_STREAMS = FOPEN_MAX - 3 }; /* besides the standard ones */

/* The flags of semihost.h that `mode` stands for, or 0. */
static int open_flags(const char *mode) {
  int flags = *mode == 'r'   ? SEMIHOST_OPEN_READ
              : *mode == 'w' ? SEMIHOST_OPEN_WRITE | SEMIHOST_OPEN_CREATE | SEMIHOST_OPEN_TRUNCATE
              : *mode == 'a' ? SEMIHOST_OPEN_WRITE | SEMIHOST_OPEN_CREATE | SEMIHOST_OPEN_APPEND
                             : 0;
  while (flags && *++mode)
    flags |= *mode == '+'   ? SEMIHOST_OPEN_READ | SEMIHOST_OPEN_WRITE
             : *mode == 'b' ? SEMIHOST_OPEN_WORDS
             : *mode == 'x' ? SEMIHOST_OPEN_EXCLUSIVE
                            : 0;
  return flags;
}

static bool is_open(const FILE *stream) {
  return stream->state & (STREAM_READS | STREAM_WRITES);
}

static FILE *open_as(FILE *stream, const char *path, int flags) {
  if (!stream || !path || !flags) {
    errno = stream ? EINVAL : ENOMEM;
    return NULL;
  }
  stream->descriptor = __c2xx_open(path, flags);
  if (stream->descriptor < 0)
    return NULL;
  stream->state = flags & (STREAM_READS | STREAM_WRITES);
  return stream;
}

static FILE *unused_stream(void) {
  static FILE streams[OWN_STREAMS] = {[OWN_STREAMS - 1] = {0, 0}};
  for (FILE *stream = streams; stream < streams + LENGTH(streams); stream++)
    if (!is_open(stream))
      return stream;
  return NULL;
}

FILE *fopen(const char *path, const char *mode) {
  return open_as(unused_stream(), path, open_flags(mode));
}

FILE *freopen(const char *path, const char *mode, FILE *stream) {
  fclose(stream);
  return open_as(stream, path, open_flags(mode));
}

int fclose(FILE *stream) {
  bool was_open = is_open(stream);
  stream->state = 0;
  return was_open && __c2xx_close(stream->descriptor) >= 0 ? 0 : EOF;
}

char *tmpnam(char *name) {
  static const __flash char pattern[] = "tmp0000";
  static char own_name[L_tmpnam];
  static unsigned serial = 0;
  if (!name)
    name = own_name;
  for (;;) {
    char *end = name;
    for (const __flash char *from = pattern; (*end = *from++);)
      end++;
    for (unsigned rest = serial++ % TMP_MAX; rest; rest /= 10)
      *--end = '0' + rest % 10;
    int descriptor = __c2xx_open(name, SEMIHOST_OPEN_READ);
    if (descriptor < 0)
      return name;
    __c2xx_close(descriptor);
    if (serial % TMP_MAX == 0)
      return NULL;
  }
}

/* The file loses its name at once, so it is gone however the program ends. */
FILE *tmpfile(void) {
  char name[L_tmpnam];
  FILE *stream = open_as(unused_stream(), tmpnam(name),
                         SEMIHOST_OPEN_READ | SEMIHOST_OPEN_WRITE | SEMIHOST_OPEN_CREATE |
                             SEMIHOST_OPEN_EXCLUSIVE | SEMIHOST_OPEN_WORDS);
  if (stream)
    remove(name);
  return stream;
}

/* There is no buffer to flush or to choose. */

int fflush(FILE *stream) {
  (void)stream;
  return 0;
}

// NOLINTBEGIN(readability-non-const-parameter): the standard has these types
int setvbuf(FILE *stream, char *buffer, int mode, size_t words) {
  (void)stream, (void)buffer, (void)words;
  return mode != _IOFBF && mode != _IOLBF && mode != _IONBF;
}

void setbuf(FILE *stream, char *buffer) {
  (void)stream, (void)buffer;
}
// NOLINTEND(readability-non-const-parameter)

int fseek(FILE *stream, long offset, int origin) {
  if (origin == SEEK_CUR)
    offset -= count_pushed_back(stream);
  if (__c2xx_seek(stream->descriptor, offset, origin) < 0)
    return -1;
  stream->state &= STREAM_READS | STREAM_WRITES | STREAM_FAILED;
  return 0;
}

long ftell(FILE *stream) {
  long position = __c2xx_seek(stream->descriptor, 0, SEEK_CUR);
  return position < 0 ? -1 : position - count_pushed_back(stream);
}

void rewind(FILE *stream) {
  fseek(stream, 0, SEEK_SET);
  clearerr(stream);
}

int fgetpos(FILE *stream, fpos_t *position) {
  *position = ftell(stream);
  return *position < 0;
}

int fsetpos(FILE *stream, const fpos_t *position) {
  return fseek(stream, *position, SEEK_SET);
}

void clearerr(FILE *stream) {
  stream->state &= ~(STREAM_AT_END | STREAM_FAILED);
}

int feof(FILE *stream) {
  return stream->state & STREAM_AT_END;
}

int ferror(FILE *stream) {
  return stream->state & STREAM_FAILED;
}
