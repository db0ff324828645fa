/* Requests to the first stage, whose source describes them.
 *
 * Whatever goes wrong, enough zeros bring the stage back to waiting for a request: they complete
 * any block, and are refused one by one after that. Each request can then be repeated. */
#include "loader.h"

#include <string.h>

enum { REQUEST_MARK = 0xC2, ACCEPTED = 0x06, REFUSED = 0x15 };
enum request { RUN = 0, OTHER_SPACE = 1, WRITE = 2, VERIFY = 4 };
enum { HEADER_BYTES = 8, CRC_BYTES = 2, MAX_ATTEMPTS = 8 };
enum { MAX_BLOCK_BYTES = MAX_TRANSFER_WORDS * ISA_WORD_BYTES };

enum outcome { DONE, SILENT, DAMAGED, OTHER_CRC };

/* CRC-16/CCITT, from FFFFh. */
static uint16_t crc_of(const uint8_t *bytes, size_t count) {
  uint16_t crc = UINT16_MAX;
  for (size_t i = 0; i < count; i++) {
    unsigned x = crc >> CHAR_BIT ^ bytes[i];
    x ^= x >> 4;
    crc = crc << CHAR_BIT ^ x << 12 ^ x << 5 ^ x;
  }
  return crc;
}

static void put_word(uint8_t *bytes, uint16_t word) {
  bytes[0] = word >> CHAR_BIT;
  bytes[1] = word;
}

static enum outcome ask(struct port *port, unsigned request, unsigned address, unsigned count) {
  uint8_t header[HEADER_BYTES] = {REQUEST_MARK, request}, answer;
  put_word(header + 2, address);
  put_word(header + 4, count);
  put_word(header + 6, crc_of(header + 1, HEADER_BYTES - 1 - CRC_BYTES));
  port_send(port, header, sizeof header);
  if (!port_receive(port, &answer, 1, port_patience_ms(port, sizeof header)))
    return SILENT;
  return answer == ACCEPTED ? DONE : DAMAGED;
}

static enum outcome attempt(struct port *port, enum request request,
                            const struct hex_block *block) {
  uint8_t bytes[MAX_BLOCK_BYTES], answer[CRC_BYTES], crc[CRC_BYTES];
  size_t count = block->size_words * ISA_WORD_BYTES;
  for (unsigned i = 0; i < block->size_words; i++)
    put_word(bytes + i * ISA_WORD_BYTES, block->words[i]);
  put_word(crc, crc_of(bytes, count));
  enum outcome outcome = ask(port, request | (block->page == COFF_PAGE_DATA ? OTHER_SPACE : 0),
                             block->address, block->size_words);
  if (outcome != DONE)
    return outcome;
  if (request == WRITE)
    port_send(port, bytes, count);
  if (port_receive(port, answer, CRC_BYTES, port_patience_ms(port, count)) < CRC_BYTES)
    return DAMAGED;
  return memcmp(answer, crc, CRC_BYTES) ? OTHER_CRC : DONE;
}

static void give_up(struct port *port, enum request request, const struct hex_block *block,
                    enum outcome outcome) {
  g_autofree char *place =
      g_strdup_printf("%s addresses 0x%04X to 0x%04X (%s)", space_name((enum space)block->page),
                      block->address, block->address + block->size_words - 1, block->section);
  if (outcome == SILENT)
    diag_error(port->diag, NOWHERE,
               "the first stage does not answer, at %s: the line is down, or the board was reset",
               place);
  else if (outcome == OTHER_CRC && request == VERIFY)
    diag_error(port->diag, NOWHERE,
               "%s do not hold what was written: the board has no RAM there, or shows the same "
               "RAM at other addresses too",
               place);
  else
    diag_error(port->diag, NOWHERE, "the line damaged or lost bytes in each of %d attempts at %s",
               MAX_ATTEMPTS, place);
}

static bool insist(struct transfer *transfer, enum request request, const struct hex_block *block) {
  struct port *port = transfer->port;
  g_assert(block->size_words && block->size_words <= MAX_TRANSFER_WORDS);
  for (unsigned attempts = 1;; attempts++) {
    enum outcome outcome = attempt(port, request, block);
    if (outcome == DONE || port->diag->errors)
      return outcome == DONE;
    bool is_alive = port_flush_with_zeros(port, HEADER_BYTES + MAX_BLOCK_BYTES + CRC_BYTES) >= 0;
    if (port->diag->errors)
      return false;
    if (!is_alive || attempts == MAX_ATTEMPTS) {
      give_up(port, request, block, !is_alive ? SILENT : outcome == SILENT ? DAMAGED : outcome);
      return false;
    }
    transfer->retries++;
  }
}

bool transfer_write(struct transfer *transfer, const struct hex_block *block) {
  return insist(transfer, WRITE, block);
}

bool transfer_verify(struct transfer *transfer, const struct hex_block *block) {
  return insist(transfer, VERIFY, block);
}

/* This request is repeated only if the stage shows that it is still there. */
bool transfer_run(struct transfer *transfer, unsigned address, bool sets_cnf) {
  struct port *port = transfer->port;
  for (unsigned attempts = 1; attempts <= MAX_ATTEMPTS; attempts++, transfer->retries++) {
    if (ask(port, RUN | (sets_cnf ? OTHER_SPACE : 0), address, 0) == DONE)
      return true;
    if (port_flush_with_zeros(port, HEADER_BYTES) != REFUSED)
      break;
  }
  if (!port->diag->errors)
    diag_error(port->diag, NOWHERE,
               "the line damaged or lost the answer to the request to start at 0x%04X, so the "
               "program may or may not be running",
               address);
  return false;
}
