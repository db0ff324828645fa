/* A protocol state machine: takes a serial line byte by byte, undoes its framing and escapes,
 * checks each frame, and carries out its command on a file of registers. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0x67794B83;

enum { LINE_BYTES = 768, MAX_PAYLOAD = 12, REGISTERS = 32, OWN_ADDRESS = 0x21, BROADCAST = 0xFF };
enum { FLAG = 0x7E, ESCAPE = 0x7D, ESCAPE_BIT = 0x20 };

enum state { HUNTING, ADDRESS, COMMAND, LENGTH, PAYLOAD, CHECKSUM };
enum command { PING, READ, WRITE, UNLOCK, LOCK, COMMANDS };
enum outcome { DONE, FOREIGN, TRUNCATED, TOO_LONG, CORRUPT, UNKNOWN, REFUSED, OUTCOMES };

struct receiver {
  enum state state;
  uint16_t is_escaped, command, length, count, sum;
  uint16_t payload[MAX_PAYLOAD];
};

static uint16_t line[LINE_BYTES], replies[LINE_BYTES], registers[REGISTERS];
static int16_t line_length, reply_length, outcomes[OUTCOMES], is_unlocked;
static struct receiver receiver;

static void reply(uint16_t byte) {
  if (reply_length < LINE_BYTES)
    replies[reply_length++] = byte;
}

static enum outcome ping(const struct receiver *r) {
  for (unsigned i = 0; i < r->length; i++)
    reply(r->payload[i]);
  return DONE;
}

static enum outcome read_registers(const struct receiver *r) {
  if (r->length < 2)
    return REFUSED;
  for (unsigned i = 0; i <= r->payload[1] % 4U; i++) {
    uint16_t value = registers[(r->payload[0] + i) % REGISTERS];
    reply(value >> 8);
    reply(value & 0xFF);
  }
  return DONE;
}

static enum outcome write_registers(const struct receiver *r) {
  if (!is_unlocked)
    return REFUSED;
  for (unsigned i = 1; i + 1 < r->length; i += 2)
    registers[(r->payload[0] + i / 2) % REGISTERS] = r->payload[i] << 8 | r->payload[i + 1];
  return DONE;
}

static enum outcome set_lock(const struct receiver *r) {
  is_unlocked = r->command == UNLOCK;
  return DONE;
}

static enum outcome (*const handlers[COMMANDS])(const struct receiver *) = {
    ping, read_registers, write_registers, set_lock, set_lock};

static enum state finish(enum outcome outcome) {
  outcomes[outcome]++;
  return HUNTING;
}

static enum state next_state(struct receiver *r, uint16_t byte) {
  r->sum += byte;
  switch (r->state) {
  case ADDRESS:
    return byte == OWN_ADDRESS || byte == BROADCAST ? COMMAND : finish(FOREIGN);
  case COMMAND:
    r->command = byte;
    return byte < COMMANDS ? LENGTH : finish(UNKNOWN);
  case LENGTH:
    r->length = byte;
    return byte > MAX_PAYLOAD ? finish(TOO_LONG) : byte ? PAYLOAD : CHECKSUM;
  case PAYLOAD:
    r->payload[r->count++] = byte;
    return r->count < r->length ? PAYLOAD : CHECKSUM;
  case CHECKSUM:
    return finish(r->sum & 0xFF ? CORRUPT : handlers[r->command](r));
  default:
    return HUNTING;
  }
}

static void receive(struct receiver *r, uint16_t byte) {
  if (byte == FLAG) {
    if (r->state > ADDRESS)
      finish(TRUNCATED);
    r->state = ADDRESS;
    r->is_escaped = r->count = r->sum = 0;
  } else if (byte == ESCAPE)
    r->is_escaped = 1;
  else {
    r->state = next_state(r, r->is_escaped ? byte ^ ESCAPE_BIT : byte);
    r->is_escaped = 0;
  }
}

void bench_run(void) {
  reply_length = 0;
  for (int i = 0; i < line_length; i++)
    receive(&receiver, line[i]);
}

/* The line loses a byte now and then. */
static uint16_t send(uint16_t byte) {
  if (byte == FLAG || byte == ESCAPE) {
    line[line_length++] = ESCAPE;
    line[line_length++] = byte ^ ESCAPE_BIT;
  } else if (bench_random() % 64)
    line[line_length++] = byte;
  return byte;
}

void bench_prepare(void) {
  for (line_length = 0; line_length < LINE_BYTES - 2 * (MAX_PAYLOAD + 6);) {
    line[line_length++] = FLAG;
    uint16_t sum = send(bench_random() % 8 ? OWN_ADDRESS : OWN_ADDRESS + 1);
    sum += send(bench_random() % (COMMANDS + 1));
    uint16_t length = send(bench_random() % (MAX_PAYLOAD + 2));
    for (sum += length; length; length--)
      sum += send(0x60 + bench_random() % 64);
    send((bench_random() % 16 ? -sum : sum) & 0xFF);
  }
}

void bench_report(void) {
  bench_digest_all((const int16_t *)replies, reply_length);
  bench_digest_all((const int16_t *)registers, REGISTERS);
  bench_digest_all(outcomes, OUTCOMES);
}
