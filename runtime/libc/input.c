/* Reading from streams (C11 7.21.7, 7.21.8). */
#include "stream.h"

FILE __c2xx_stdin = {SEMIHOST_STDIN, STREAM_READS};

/* Returns how many words it read, which is fewer only at the end or after a failure. */
static size_t read_words(FILE *stream, char *to, size_t words) {
  size_t done = 0;
  while (done < words && count_pushed_back(stream)) {
    stream->state -= STREAM_PUSHED_BACK;
    to[done++] = stream->pushed_back[count_pushed_back(stream)];
  }
  while (done < words && !(stream->state & STREAM_AT_END)) {
    int count = stream->state & STREAM_READS
                    ? __c2xx_read(stream->descriptor, to + done, words - done)
                    : -1;
    if (count <= 0) {
      stream->state |= count == 0 ? STREAM_AT_END : STREAM_FAILED;
      break;
    }
    done += count;
  }
  return done;
}

size_t fread(void *items, size_t words, size_t count, FILE *stream) {
  size_t total = words * count;
  return total ? read_words(stream, items, total) / words : 0;
}

int fgetc(FILE *stream) {
  char c;
  return read_words(stream, &c, 1) ? c : EOF;
}
ALIAS(getc, fgetc);

int getchar(void) {
  return fgetc(stdin);
}

int ungetc(int c, FILE *stream) {
  if (c == EOF || count_pushed_back(stream) == LENGTH(stream->pushed_back))
    return EOF;
  stream->pushed_back[count_pushed_back(stream)] = c;
  stream->state = (stream->state & ~STREAM_AT_END) + STREAM_PUSHED_BACK;
  return c;
}

char *fgets(char *text, int words, FILE *stream) {
  if (words <= 0)
    return NULL;
  char *end = text;
  while (--words > 0) {
    if (!read_words(stream, end, 1)) {
      if (end == text || !(stream->state & STREAM_AT_END))
        return NULL;
      break;
    }
    if (*end++ == '\n')
      break;
  }
  *end = '\0';
  return text;
}

char *gets(char *text) {
  if (!fgets(text, INT16_MAX, stdin))
    return NULL;
  char *end = text;
  while (*end && *end != '\n')
    end++;
  *end = '\0';
  return text;
}
