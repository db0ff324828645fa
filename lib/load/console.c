/* The console of the loaded program. Keys go to it at once and unchanged, but Ctrl-C ends it. */
#include "loader.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256, SIGNAL_CHECK_MS = 100 };

static volatile sig_atomic_t is_ended;

static void end(G_GNUC_UNUSED int number) {
  is_ended = true;
}

/* `recent` keeps as many of the last bytes as `until` has. */
static void show_output(struct port *port, const char *until, GString *recent) {
  uint8_t bytes[BUFFER_BYTES];
  size_t count = port_receive(port, bytes, sizeof bytes, 0);
  for (size_t i = 0; i < count && !is_ended; i++) {
    putchar(bytes[i]);
    if (!until)
      continue;
    g_string_append_c(recent, (char)bytes[i]);
    g_string_erase(recent, 0, recent->len > strlen(until));
    if (!strcmp(recent->str, until))
      is_ended = true;
  }
  fflush(stdout);
}

/* False at the end of the input. The program's output is shown beyond that. */
static bool pass_input(struct port *port) {
  uint8_t bytes[BUFFER_BYTES];
  ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
  return count > 0 && port_send(port, bytes, count);
}

static void relay(struct port *port, const char *until) {
  g_autoptr(GString) recent = g_string_new(NULL);
  struct pollfd sources[] = {{port->descriptor, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
  while (!is_ended && !port->diag->errors) {
    if (poll(sources, G_N_ELEMENTS(sources), SIGNAL_CHECK_MS) <= 0)
      continue;
    if (sources[0].revents)
      show_output(port, until, recent);
    if (sources[1].revents && !pass_input(port))
      sources[1].fd = -1;
  }
}

bool console_serve(struct port *port, const char *until) {
  struct termios old = {0};
  bool is_terminal = tcgetattr(STDIN_FILENO, &old) == 0;
  struct termios raw = old;
  raw.c_lflag &= ~(ICANON | ECHO);
  raw.c_iflag &= ~ICRNL;
  signal(SIGINT, end);
  signal(SIGTERM, end);
  signal(SIGPIPE, end);
  if (is_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  relay(port, until);
  if (is_terminal)
    tcsetattr(STDIN_FILENO, TCSANOW, &old);
  return !port->diag->errors;
}
