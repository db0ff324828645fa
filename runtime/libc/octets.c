/* What the compiler calls for memcmp and memchr on int8_t and uint8_t: 8 bits of each word count.
 */
#include <stddef.h>
#include <stdint.h>

int __c2xx_compare_octets(const uint8_t *a, const uint8_t *b, size_t count) {
  for (; count; count--)
    if (*a++ != *b++)
      return a[-1] - b[-1];
  return 0;
}

void *__c2xx_find_octet(const uint8_t *start, uint8_t value, size_t count) {
  for (; count; count--, start++)
    if (*start == value)
      return (void *)start;
  return NULL;
}
