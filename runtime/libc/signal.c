/* Signals, which only raise sends, and the abort that raises one in place of that in exit.asm. */
#include "../internal.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

enum { KILLED_STATUS = 128 }; /* plus the number, as a shell reports it */

typedef void signal_handler(int);

static signal_handler *handlers[SIGTERM] = {[SIGTERM - 1] = SIG_DFL};

static bool is_signal(int number) {
  return number >= 1 && number <= SIGTERM;
}

signal_handler *signal(int number, signal_handler *handler) {
  if (!is_signal(number)) {
    errno = EINVAL;
    return SIG_ERR;
  }
  signal_handler *previous = handlers[number - 1];
  handlers[number - 1] = handler;
  return previous;
}

static int send(int number) {
  if (!is_signal(number))
    return -1;
  signal_handler *handler = handlers[number - 1];
  if (handler == SIG_DFL)
    __c2xx_halt(KILLED_STATUS + number);
  if (handler != SIG_IGN) {
    handlers[number - 1] = SIG_DFL;
    handler(number);
  }
  return 0;
}
ALIAS(raise, send);

void __c2xx_abort(void) {
  send(SIGABRT);
  __c2xx_halt(KILLED_STATUS + SIGABRT);
}
ALIAS(abort, __c2xx_abort);
