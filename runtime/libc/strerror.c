/* strerror and perror. The messages stay in program memory, and one at a time is copied out. */
#include "../internal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* One after another: those of the numbers from 0 to ENOMEM, and that of any other number. */
static const __flash char messages[] = "No error\0"
                                       "Domain error\0"
                                       "Result out of range\0"
                                       "No such file\0"
                                       "Permission denied\0"
                                       "Bad file position\0"
                                       "Illegal sequence\0"
                                       "Input/output error\0"
                                       "Bad file descriptor\0"
                                       "Invalid argument\0"
                                       "Out of memory\0"
                                       "Unknown error";

char *strerror(int number) {
  static char text[sizeof "Result out of range"];
  const __flash char *from = messages;
  unsigned skipped = (unsigned)number <= ENOMEM ? number : ENOMEM + 1;
  do
    for (char *to = text; (*to = *from++);)
      to++;
  while (skipped--);
  return text;
}

void perror(const char *prefix) {
  const char *message = strerror(errno);
  if (prefix && *prefix) {
    fputs(prefix, stderr);
    fputc(':', stderr);
    fputc(' ', stderr);
  }
  fputs(message, stderr);
  fputc('\n', stderr);
}
