// A table-driven CRC over uint8_t takes at most 10% more cycles than over masked unsigned.
// RUN: env RUN_SETTINGS='-O1 -O2 -O3' %run-all-levels %s
#include <assert.h>
#include <stdint.h>
#include <time.h>

enum { LENGTH = 250 };

unsigned data[LENGTH], table[256];

#define CRCS(name, byte)                                                                           \
  __attribute__((noinline)) unsigned name##_8(const byte *at, const byte *next, unsigned count) {  \
    byte crc = 0;                                                                                  \
    while (count--)                                                                                \
      crc = next[LOW(crc ^ *at++)];                                                                \
    return LOW(crc);                                                                               \
  }                                                                                                \
  __attribute__((noinline)) unsigned name##_16(const byte *at, const unsigned *next, byte count) { \
    unsigned crc = 0xFFFF;                                                                         \
    for (byte i = 0; i < count; i++)                                                               \
      crc = crc >> 8 ^ next[LOW(crc ^ at[i])];                                                     \
    return crc;                                                                                    \
  }

#define LOW(x) ((uint8_t)(x))
CRCS(octets, uint8_t)
#undef LOW
#define LOW(x) ((x)&0xFF)
CRCS(words, unsigned)

#define COMPARE(width)                                                                             \
  do {                                                                                             \
    clock_t start = clock();                                                                       \
    volatile unsigned of_words = words_##width(data, table, LENGTH);                               \
    clock_t middle = clock();                                                                      \
    volatile unsigned of_octets = octets_##width(untyped_data, untyped_table, LENGTH);             \
    assert(10 * (clock() - middle) <= 11 * (middle - start) && of_octets == of_words);             \
  } while (0)

int main(void) {
  const void *untyped_data = data, *untyped_table = table;
  for (unsigned i = 0; i < 256; i++)
    data[i % LENGTH] = (table[i] = i * 40503U) >> 8;
  COMPARE(8);
  COMPARE(16);
  return 0;
}
