// <octets.h> packs and unpacks in both orders, here and on the host.
// RUN: %run-all-levels -Wall -Wextra -Werror %s
// RUN: cc -idirafter %root/runtime/include %s -o %t.host && %t.host
#include <assert.h>
#include <octets.h>
#include <string.h>

static const uint8_t row[] = {0x81, 0x92, 0xA3, 0xB4, 0xC5, 0xD6, 0xE7, 0xF8};

#define CHECK(kind, value)                                                                         \
  do {                                                                                             \
    uint8_t out[sizeof row + 1] = {0};                                                             \
    size_t count = OCTETS_OF(octets_get_##kind(row));                                              \
    octets_put_##kind(out, value);                                                                 \
    assert(octets_get_##kind(row) == (value) && !memcmp(out, row, count) && !out[count]);          \
  } while (0)

int main(void) {
  CHECK(le16, 0x9281);
  CHECK(be16, 0x8192);
  CHECK(le32, 0xB4A39281);
  CHECK(be32, 0x8192A3B4);
  CHECK(le64, 0xF8E7D6C5B4A39281);
  CHECK(be64, 0x8192A3B4C5D6E7F8);
  assert(octets_float_to_bits(-2.5F) == 0xC0200000 && octets_float_from_bits(0x3F800000) == 1);

  uint16_t words[2];
  uint8_t little[4] = {0}, big[4] = {0};
  octets_pack_le(words, row, 3);
  assert(words[0] == 0x9281 && words[1] == 0x00A3);
  octets_unpack_le(little, words, 3);
  octets_pack_be(words, row, 3);
  assert(words[0] == 0x8192 && words[1] == 0xA300);
  octets_unpack_be(big, words, 3);
  assert(!memcmp(little, row, 3) && !memcmp(big, row, 3) && !little[3] && !big[3]);
  return 0;
}
