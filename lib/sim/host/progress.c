/* What a long run owes its user: a way to stop it, its output so far, and a sign of life.
 *
 * The line of progress shares the terminal with the program's output and with messages. It is drawn
 * after the cursor, which stays put, and the code that erases it is left waiting in the buffer of
 * standard error, to go out ahead of whatever is written next. */
#include "host/terminal.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio_ext.h>
#include <unistd.h>

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define ERASE_REST_OF_LINE "\033[K"

enum { CHECK_CYCLES = 1 << 20, QUIET_US = 2 * G_USEC_PER_SEC, REDRAW_US = G_USEC_PER_SEC / 4 };

static volatile sig_atomic_t was_signalled; /* a handler can reach nothing else */

struct progress {
  struct machine *machine;
  struct alarm alarm;
  uint64_t max_cycles;
  bool shows;
  int64_t started_us, next_draw_us;
};

static void note_signal(int number) {
  (void)number;
  was_signalled = 1;
}

void progress_catch_signal(int number) {
  sigaction(number, &(struct sigaction){.sa_handler = note_signal}, NULL);
}

void progress_forget_signal(void) {
  was_signalled = 0;
}

static void draw(struct progress *progress, int64_t now_us) {
  double cycles = (double)progress->machine->cycles;
  fputs(SAVE_CURSOR "[", stderr);
  if (progress->max_cycles != NEVER)
    fprintf(stderr, "%.0f%%, ", 100 * cycles / (double)progress->max_cycles);
  fprintf(stderr, "%.2f s simulated, %.0f million cycles a second]" RESTORE_CURSOR,
          cycles / progress->machine->clock_hz, cycles / (double)(now_us - progress->started_us));
  fflush(stderr);
  fputs(ERASE_REST_OF_LINE, stderr);
  progress->next_draw_us = now_us + REDRAW_US;
}

static void ring(void *context) {
  struct progress *progress = context;
  struct machine *m = progress->machine;
  if (was_signalled)
    machine_stop(m, STOP_INTERRUPTED);
  progress_forget_signal();
  if (__fpending(stdout)) {
    fflush(stderr);
    fflush(stdout);
  }
  if (progress->shows && g_get_monotonic_time() >= progress->next_draw_us)
    draw(progress, g_get_monotonic_time());
  machine_set_alarm(m, &progress->alarm, machine_now(m) + CHECK_CYCLES);
}

void progress_watch(struct arena *arena, struct machine *machine, uint64_t max_cycles, bool shows) {
  struct progress *progress = ARENA_NEW(arena, struct progress);
  int64_t now_us = g_get_monotonic_time();
  *progress = (struct progress){.machine = machine,
                                .max_cycles = max_cycles,
                                .started_us = now_us,
                                .next_draw_us = now_us + QUIET_US};
  progress->shows = shows && isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
  if (progress->shows) {
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
  }
  machine_add_alarm(machine, &progress->alarm, ring, progress);
  progress->alarm.cannot_wake = true;
  machine_set_alarm(machine, &progress->alarm, CHECK_CYCLES);
}
