/* A convolutional encoder: scrambles a packet, encodes it with three codes of different rates and
 * lengths, punctures the result, and packs the bits. */
#include "../../harness/harness.h"

const uint32_t bench_expected = 0xA0113756;

enum { PACKET_WORDS = 16, WORD_BITS = 16, MAX_OUTPUTS = 3, CODES = 3 };
enum { CODED_WORDS = (PACKET_WORDS + 1) * MAX_OUTPUTS };

struct code {
  int16_t constraint_length, outputs;
  uint16_t polynomials[MAX_OUTPUTS];
  uint16_t kept_pattern; /* which bits are sent, from bit 0 */
  int16_t pattern_length;
};

struct bit_writer {
  uint16_t *next;
  uint16_t word;
  int16_t bits;
};

static const struct code codes[CODES] = {
    {3, 2, {07, 05}, 0x3, 2}, {7, 2, {0171, 0133}, 0x27, 6}, {5, 3, {033, 025, 037}, 0x7, 3}};

static uint16_t packet[PACKET_WORDS], coded[CODES][CODED_WORDS];
static int16_t lengths[CODES];

/* By x^7 + x^4 + 1. */
static void scramble(uint16_t *words, int count) {
  uint16_t state = 0x5D;
  for (int i = 0; i < count; i++)
    for (uint16_t mask = 0x8000; mask; mask >>= 1) {
      uint16_t bit = (state >> 6 ^ state >> 3) & 1;
      state = (state << 1 | bit) & 0x7F;
      if (bit)
        words[i] ^= mask;
    }
}

static uint16_t parity(uint16_t byte) {
  byte ^= byte >> 4;
  byte ^= byte >> 2;
  byte ^= byte >> 1;
  return byte & 1;
}

static void put_bit(struct bit_writer *w, uint16_t bit) {
  w->word = w->word << 1 | bit;
  if (++w->bits == WORD_BITS) {
    *w->next++ = w->word;
    w->bits = 0;
  }
}

static int16_t encode(const struct code *code, const uint16_t *in, uint16_t *out) {
  struct bit_writer writer = {out, 0, 0};
  uint16_t state = 0, word = 0;
  int position = 0;
  int total_bits = PACKET_WORDS * WORD_BITS + code->constraint_length - 1;
  for (int n = 0; n < total_bits; n++) {
    if (n % WORD_BITS == 0 && n < PACKET_WORDS * WORD_BITS)
      word = *in++;
    state = state << 1 | word >> 15;
    word <<= 1;
    for (int i = 0; i < code->outputs; i++) {
      if (code->kept_pattern >> position & 1)
        put_bit(&writer, parity(state & code->polynomials[i]));
      if (++position == code->pattern_length)
        position = 0;
    }
  }
  while (writer.bits)
    put_bit(&writer, 0);
  return (int16_t)(writer.next - out);
}

void bench_run(void) {
  scramble(packet, PACKET_WORDS);
  for (int i = 0; i < CODES; i++)
    lengths[i] = encode(&codes[i], packet, coded[i]);
}

void bench_prepare(void) {
  bench_fill((int16_t *)packet, PACKET_WORDS, WORD_BITS);
}

void bench_report(void) {
  for (int i = 0; i < CODES; i++)
    bench_digest_all((const int16_t *)coded[i], lengths[i]);
}
