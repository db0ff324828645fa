/* A serial port with 8 data bits, no parity, one stop bit and no flow control. */
#include "loader.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

enum { FRAME_BITS = 10, MS_A_SECOND = 1000, PATIENT_LATENCIES = 10, STALLED_MS = 5000 };

static speed_t speed_of(unsigned baud) {
  static const struct {
    unsigned baud;
    speed_t speed;
  } speeds[] = {{300, B300},       {600, B600},       {1200, B1200},      {2400, B2400},
                {4800, B4800},     {9600, B9600},     {19200, B19200},    {38400, B38400},
                {57600, B57600},   {115200, B115200}, {230400, B230400},  {460800, B460800},
                {500000, B500000}, {921600, B921600}, {1000000, B1000000}};
  for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++)
    if (speeds[i].baud == baud)
      return speeds[i].speed;
  return B0;
}

bool port_knows_baud(unsigned baud) {
  return speed_of(baud) != B0;
}

static bool fail(struct port *port, const char *action, const char *cause) {
  diag_error(port->diag, NOWHERE, "cannot %s '%s': %s", action, port->path, cause);
  return false;
}

bool port_set_baud(struct port *port, unsigned baud) {
  struct termios settings;
  if (tcgetattr(port->descriptor, &settings) != 0)
    return fail(port, "use", errno == ENOTTY ? "it is not a serial port" : g_strerror(errno));
  cfmakeraw(&settings);
  settings.c_iflag &= ~IXOFF;
  settings.c_cflag = (settings.c_cflag & ~(CSTOPB | CRTSCTS)) | CLOCAL | CREAD;
  cfsetspeed(&settings, speed_of(baud));
  return tcsetattr(port->descriptor, TCSADRAIN, &settings) == 0 ||
         fail(port, "set up", g_strerror(errno));
}

bool port_open(struct port *port) {
  port->descriptor = open(port->path, O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (port->descriptor < 0)
    return fail(port, "open",
                errno == EACCES
                    ? "permission denied; serial ports usually belong to the group dialout"
                    : g_strerror(errno));
  if (!port_set_baud(port, ROM_BAUD))
    return false;
  tcflush(port->descriptor, TCIOFLUSH);
  return true;
}

void port_close(struct port *port) {
  if (port->descriptor >= 0)
    close(port->descriptor);
}

static bool is_ready(const struct port *port, short events, unsigned wait_ms) {
  return poll(&(struct pollfd){port->descriptor, events, 0}, 1, (int)wait_ms) > 0;
}

bool port_send(struct port *port, const void *bytes, size_t count) {
  for (size_t sent = 0; sent < count && !port->diag->errors;) {
    if (!is_ready(port, POLLOUT, STALLED_MS))
      return fail(port, "write to", "it takes nothing");
    ssize_t written = write(port->descriptor, (const char *)bytes + sent, count - sent);
    if (written < 0 && errno != EAGAIN)
      return fail(port, "write to", g_strerror(errno));
    sent += MAX(written, 0);
  }
  return !port->diag->errors;
}

size_t port_receive(struct port *port, uint8_t *bytes, size_t count, unsigned wait_ms) {
  size_t received = 0;
  while (received < count && !port->diag->errors && is_ready(port, POLLIN, wait_ms)) {
    ssize_t got = read(port->descriptor, bytes + received, count - received);
    if (got > 0)
      received += got;
    else if (!got || errno != EAGAIN)
      fail(port, "read from", "the port has gone away");
  }
  return received;
}

static unsigned sending_ms(size_t bytes) {
  return bytes * FRAME_BITS * MS_A_SECOND / ROM_BAUD + 1;
}

unsigned port_patience_ms(const struct port *port, size_t sent_bytes) {
  return PATIENT_LATENCIES * port->latency_ms + sending_ms(sent_bytes);
}

int port_flush_with_zeros(struct port *port, size_t count) {
  enum { MAX_ANSWERS = 4096 }; /* a running program may never fall silent */
  g_autofree uint8_t *zeros = g_malloc0(count);
  uint8_t answers[MAX_ANSWERS];
  port_send(port, zeros, count);
  if (!port_receive(port, answers, 1, port_patience_ms(port, count)))
    return -1;
  return answers[port_receive(port, answers + 1, MAX_ANSWERS - 1,
                              port->latency_ms + sending_ms(count))];
}
