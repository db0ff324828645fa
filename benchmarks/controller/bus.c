/* The bus protocol. A frame is SYNC, a type, a count of words, the words, and a CRC of all but
 * SYNC, each word with its high byte first. One task reports in a short and a long cycle, and
 * another answers commands. */
#include "controller.h"

enum { SYNC = 0xA5, SHORT_CYCLE_MS = 20, SHORT_CYCLES_A_LONG = 5, MAX_GAP_MS = 3 };
enum { MAX_COMMAND_WORDS = 4, MAX_RECORD_WORDS = sizeof(struct measurements) };

enum frame_type {
  FRAME_STATUS = 1,
  FRAME_MEASUREMENTS,
  FRAME_HISTORY,
  FRAME_DONE,
  FRAME_REFUSED,
  COMMAND_SWITCH = 0x10,
  COMMAND_RESET_TRIPS,
  COMMAND_READ_HISTORY
};

enum bus_error { BUS_OK, BUS_BAD_CRC, BUS_CUT_SHORT, BUS_TOO_LONG, BUS_BAD_COMMAND };

struct command {
  unsigned type, count, words[MAX_COMMAND_WORDS];
};

struct reception {
  unsigned crc;
  bool was_cut_short;
};

static OS_EVENT *line_is_free;
static unsigned sent_crc; /* belongs to the task that has the line */
static volatile unsigned bad_frames;

void bus_start(void) {
  line_is_free = OSSemCreate(1);
  serial_start();
}

/* CRC-16/CCITT, a byte at a time without a table. */
unsigned bus_crc(unsigned crc, unsigned byte) {
  unsigned x = crc >> 8 ^ byte;
  x ^= x >> 4;
  return crc << 8 ^ x << 12 ^ x << 5 ^ x;
}

static void send_word(unsigned word) {
  sent_crc = bus_crc(bus_crc(sent_crc, word >> 8), word & 0xFF);
  serial_put(word >> 8);
  serial_put(word & 0xFF);
}

static void begin_frame(enum frame_type type, unsigned count) {
  wait_for(line_is_free, FOREVER);
  serial_put(SYNC);
  sent_crc = BUS_CRC_START;
  send_word(type << 8 | count);
}

static void send_words(const void *words, unsigned count) {
#pragma MUST_ITERATE(0, MAX_RECORD_WORDS)
  for (const unsigned *word = words; count; count--)
    send_word(*word++);
}

static void end_frame(void) {
  send_word(sent_crc);
  OSSemPost(line_is_free);
}

static void send_frame(enum frame_type type, const void *words, unsigned count) {
  begin_frame(type, count);
  send_words(words, count);
  end_frame();
}

static void send_status(unsigned time_ms) {
  unsigned words[] = {time_ms,        board_closed_loads(), tripped_loads,   supply_faults,
                      failed_sensors, failed_tests,         discrete_inputs, bad_frames};
  send_frame(FRAME_STATUS, words, sizeof words);
}

static void send_measurements(unsigned time_ms) {
  static struct measurements copy;
  measure_read(&copy);
  begin_frame(FRAME_MEASUREMENTS, 1 + sizeof copy);
  send_word(time_ms);
  send_words(&copy, sizeof copy);
  end_frame();
}

void bus_report_task(void *unused) {
  (void)unused;
  for (unsigned due_ms = 0;;) {
#pragma MUST_ITERATE(0, SHORT_CYCLES_A_LONG)
    for (int cycle = 0; cycle < SHORT_CYCLES_A_LONG; cycle++) {
      wait_period(&due_ms, SHORT_CYCLE_MS);
      send_status(due_ms);
    }
    send_measurements(due_ms);
  }
}

static void send_history(void) {
  unsigned end = history_count(), count = end < HISTORY_EVENTS ? end : HISTORY_EVENTS;
  begin_frame(FRAME_HISTORY, count * sizeof(struct event));
#pragma MUST_ITERATE(0, HISTORY_EVENTS)
  for (unsigned number = end - count; number != end; number++) {
    struct event event;
    history_read(number, &event);
    send_words(&event, sizeof event);
  }
  end_frame();
}

static unsigned receive_word(struct reception *r) {
  unsigned word = 0;
#pragma MUST_ITERATE(0, 2)
  for (int i = 0; i < 2 && !r->was_cut_short; i++) {
    int byte = serial_get(MAX_GAP_MS);
    r->was_cut_short = byte < 0;
    r->crc = bus_crc(r->crc, byte & 0xFF);
    word = word << 8 | (byte & 0xFF);
  }
  return word;
}

static enum bus_error receive(struct command *command) {
  struct reception r = {.crc = BUS_CRC_START};
  unsigned head = receive_word(&r);
  command->type = head >> 8;
  command->count = head & 0xFF;
  if (!r.was_cut_short && command->count > MAX_COMMAND_WORDS)
    return BUS_TOO_LONG;
#pragma MUST_ITERATE(0, MAX_COMMAND_WORDS)
  for (unsigned i = 0; i < command->count && !r.was_cut_short; i++)
    command->words[i] = receive_word(&r);
  receive_word(&r); /* a CRC over its own value is 0 */
  return r.was_cut_short ? BUS_CUT_SHORT : r.crc ? BUS_BAD_CRC : BUS_OK;
}

static enum bus_error carry_out(const struct command *command) {
  if (command->type == COMMAND_SWITCH && command->count == 1)
    commanded_loads = command->words[0] & ALL_LOADS;
  else if (command->type == COMMAND_RESET_TRIPS && command->count == 0)
    protect_request_reset();
  else if (command->type == COMMAND_READ_HISTORY && command->count == 0)
    send_history();
  else
    return BUS_BAD_COMMAND;
  return BUS_OK;
}

void bus_command_task(void *unused) {
  (void)unused;
  for (;;) {
    if (serial_get(FOREVER) != SYNC)
      continue;
    struct command command;
    enum bus_error error = receive(&command);
    if (!error)
      error = carry_out(&command);
    if (error) {
      bad_frames++;
      history_add(FAULT_BUS, error, 0);
      send_frame(FRAME_REFUSED, &error, 1);
    } else {
      send_frame(FRAME_DONE, &command.type, 1);
    }
  }
}
