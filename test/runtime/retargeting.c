// A board's own __c2xx_write and __c2xx_read take the place of the simulator's.
// RUN: %run-all-levels %s
#include <c2xx.h>
#include <stdio.h>
#include <string.h>

static char sent[20];
static const char *received = "42\n";

// Like a serial port, these take one character at a time.
int __c2xx_write(int descriptor, const char *from, unsigned count) {
  (void)count;
  if (descriptor != 1)
    return -1;
  sent[strlen(sent)] = *from;
  return 1;
}

int __c2xx_read(int descriptor, char *to, unsigned count) {
  (void)descriptor, (void)count;
  *to = *received++;
  return 1;
}

int main(void) {
  int number = 0;
  scanf("%d", &number);
  printf("got %d ", number);
  puts("ok");
  return strcmp(sent, "got 42 ok\n") != 0 || fprintf(stderr, "x") >= 0 || !ferror(stderr);
}
