/* The serial port on a terminal.
 *
 * Input is looked for once a simulated millisecond. While a person or another program is at the
 * far end, the simulation is held back to the chip's own speed, so that its timeouts mean the same.
 */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for the pseudo-terminal calls */

#include "host/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

enum { POLLS_A_SECOND = 1000, MAX_BACKLOG = 64 };

struct serial_line {
  struct machine *machine;
  struct board *board;
  struct alarm alarm;
  int input;
  FILE *master; /* of a pseudo-terminal, else NULL */
  int slave;    /* held open, so that output waits for a reader */
  bool is_live, restores_terminal;
  struct termios old_settings;
  int64_t due_us; /* when the host's clock should reach the next poll */
};

static void keep_pace(struct serial_line *line) {
  enum { POLL_US = G_USEC_PER_SEC / POLLS_A_SECOND, MAX_LAG_US = 100 * POLL_US };
  int64_t now_us = g_get_monotonic_time();
  line->due_us = MAX(line->due_us, now_us - MAX_LAG_US) + POLL_US;
  if (line->due_us > now_us)
    g_usleep(line->due_us - now_us);
}

/* Returns false at the end of the input. */
static bool take_input(struct serial_line *line) {
  uint8_t bytes[MAX_BACKLOG];
  struct pollfd waiting = {.fd = line->input, .events = POLLIN};
  if (board_serial_backlog(line->board) >= MAX_BACKLOG || poll(&waiting, 1, 0) <= 0)
    return true;
  ssize_t count = read(line->input, bytes, sizeof bytes);
  for (ssize_t i = 0; i < count; i++)
    board_send_serial(line->board, bytes[i]);
  return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

static void ring(void *context) {
  struct serial_line *line = context;
  struct machine *m = line->machine;
  fflush(board_attachments(line->board)->serial_output);
  if (line->is_live)
    keep_pace(line);
  if (take_input(line))
    machine_set_alarm(m, &line->alarm,
                      machine_now(m) + 1 + (uint64_t)(m->clock_hz / POLLS_A_SECOND));
}

static bool open_pseudo_terminal(struct serial_line *line) {
  int master = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  line->master = master < 0 ? NULL : fdopen(master, "w");
  const char *name =
      line->master && grantpt(master) == 0 && unlockpt(master) == 0 ? ptsname(master) : NULL;
  struct termios settings;
  if (!name || (line->slave = open(name, O_RDWR | O_NOCTTY)) < 0 ||
      tcgetattr(line->slave, &settings) != 0) {
    diag_error(line->machine->diag, NOWHERE, "cannot make a pseudo-terminal: %s",
               g_strerror(errno));
    return false;
  }
  cfmakeraw(&settings);
  tcsetattr(line->slave, TCSANOW, &settings);
  line->input = master;
  line->is_live = true;
  fprintf(stderr, "%s: the serial port is %s\n", g_get_prgname(), name);
  return true;
}

/* Keys go to the chip at once and unchanged, but Ctrl-C still stops it. */
static void take_over_terminal(struct serial_line *line) {
  line->input = STDIN_FILENO;
  line->is_live = line->restores_terminal = tcgetattr(STDIN_FILENO, &line->old_settings) == 0;
  struct termios settings = line->old_settings;
  settings.c_lflag &= ~(ICANON | ECHO);
  settings.c_iflag &= ~ICRNL;
  if (line->restores_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &settings);
}

struct serial_line *serial_line_open(struct machine *machine, struct board *board,
                                     bool pseudo_terminal) {
  struct serial_line *line = g_new(struct serial_line, 1);
  *line = (struct serial_line){
      .machine = machine, .board = board, .slave = -1, .due_us = g_get_monotonic_time()};
  if (!pseudo_terminal) {
    take_over_terminal(line);
  } else if (!open_pseudo_terminal(line)) {
    serial_line_close(line);
    return NULL;
  }
  board_attachments(board)->serial_output = pseudo_terminal ? line->master : stdout;
  machine_add_alarm(machine, &line->alarm, ring, line);
  machine_set_alarm(machine, &line->alarm, 0);
  return line;
}

void serial_line_close(struct serial_line *line) {
  if (!line)
    return;
  if (line->restores_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &line->old_settings);
  if (line->master)
    fclose(line->master);
  if (line->slave >= 0)
    close(line->slave);
  g_free(line);
}
