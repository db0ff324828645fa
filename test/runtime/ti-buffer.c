// TI's library is known by its buffer, but an object that names the buffer may have ours.
// RUN: %run-once %s
#include <stdio.h>

extern int _CIOBUF_[]; // NOLINT(bugprone-reserved-identifier)

int main(void) {
  return puts("served") == EOF || _CIOBUF_[0];
}
