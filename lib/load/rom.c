/* The boot ROM's serial protocol (SPRU357, appendix C).
 *
 * The host repeats a probe until the ROM has found its baud rate and acknowledges. From then on the
 * ROM echoes every byte, and reads a destination, a length and the words. Nothing can be taken
 * back, so a wrong echo ends the load before the packet is complete and could run. */
#include "loader.h"

enum { PROBE = 0x0D, HEADER_BYTES = 4, CHUNK_BYTES = 16 };

#define START_AGAIN "Reset the board, and load again"

static void explain_silence(struct port *port, unsigned timeout_s) {
  diag_error(port->diag, NOWHERE, "no boot ROM answered on '%s' within %u s", port->path,
             timeout_s);
  diag_note(port->diag, NOWHERE,
            "the board must have been reset with MP/MC, BOOT_EN/XF and SPISIMO low; check that, "
            "and the cable");
  diag_note(port->diag, NOWHERE,
            "the ROM is known to find its baud rate only at 16, 20, 24, 28 and 30 MHz; at 40 MHz, "
            "try SPICLK low, which halves the clock");
}

/* A probe after the acknowledgement would be the packet's first byte, so each waits for its answer.
 * The acknowledgement's value is not sure; a line that is being reset gives zeros and ones. */
bool rom_greet(struct port *port, unsigned timeout_s) {
  int64_t deadline_us = g_get_monotonic_time() + (int64_t)timeout_s * G_USEC_PER_SEC;
  uint8_t answer = 0;
  while (!answer || answer == UINT8_MAX) {
    if (!port_send(port, &(uint8_t){PROBE}, 1))
      return false;
    while (port_receive(port, &answer, 1, port->latency_ms) && (!answer || answer == UINT8_MAX) &&
           g_get_monotonic_time() < deadline_us)
      continue;
    if ((!answer || answer == UINT8_MAX) && g_get_monotonic_time() >= deadline_us) {
      explain_silence(port, timeout_s);
      return false;
    }
  }
  uint8_t more = 0;
  if (answer == PROBE)
    diag_error(port->diag, NOWHERE,
               "the port echoes before any acknowledgement: that was lost, an earlier load has "
               "stopped halfway, or the cable loops back. " START_AGAIN);
  else if (port_receive(port, &more, 1, port->latency_ms) && more == PROBE)
    diag_error(port->diag, NOWHERE,
               "the ROM's answer took more than %u ms, so it got a probe too many. " START_AGAIN
               " with a higher --latency",
               port->latency_ms);
  return !port->diag->errors;
}

static bool send_echoed(struct port *port, const uint8_t *packet, unsigned first, unsigned count) {
  uint8_t echo[CHUNK_BYTES];
  port_send(port, packet + first, count);
  size_t received = port_receive(port, echo, count, port_patience_ms(port, count)), same = 0;
  while (same < received && echo[same] == packet[first + same])
    same++;
  if (same == count || port->diag->errors)
    return same == count;
  if (received < count)
    diag_error(
        port->diag, NOWHERE,
        "a byte of the first stage was lost: %zu of bytes %u to %u were echoed. " START_AGAIN,
        received, first, first + count - 1);
  else
    diag_error(port->diag, NOWHERE,
               "byte %zu of the first stage was damaged: 0x%02X was echoed as 0x%02X. " START_AGAIN,
               first + same, packet[first + same], echo[same]);
  if (!first)
    diag_note(port->diag, NOWHERE, "what answers may be a running program, and not the boot ROM");
  return false;
}

/* The packet's last word is padding. With one more, it ends whether the length counts from 0 or 1;
 * what is left over goes to the first stage, which passes over zeros. */
bool rom_send_packet(struct port *port, const uint16_t words[PACKET_WORDS]) {
  enum { CHECKED_BYTES = HEADER_BYTES + (PACKET_WORDS - 1) * ISA_WORD_BYTES, LAST_BYTES = 8 };
  uint8_t packet[CHECKED_BYTES] = {PACKET_ADDRESS >> CHAR_BIT, PACKET_ADDRESS & UINT8_MAX,
                                   PACKET_WORDS >> CHAR_BIT, PACKET_WORDS & UINT8_MAX};
  for (unsigned i = 0; i < PACKET_WORDS - 1; i++) {
    packet[HEADER_BYTES + i * ISA_WORD_BYTES] = words[i] >> CHAR_BIT;
    packet[HEADER_BYTES + i * ISA_WORD_BYTES + 1] = words[i];
  }
  for (unsigned sent = 0, count; sent < CHECKED_BYTES; sent += count) {
    count = sent < HEADER_BYTES ? 1 : MIN(CHUNK_BYTES, CHECKED_BYTES - sent);
    if (!send_echoed(port, packet, sent, count))
      return false;
  }
  port_flush_with_zeros(port, LAST_BYTES);
  return !port->diag->errors;
}
