/* qsort and bsearch. qsort is a heapsort: its time is bounded, and so is its stack, since it does
 * not recurse. */
#include <stdlib.h>

typedef int comparison(const void *, const void *);

static void swap(char *a, char *b, size_t words) {
  while (words--) {
    char kept = *a;
    *a++ = *b;
    *b++ = kept;
  }
}

/* Moves the element at the offset `parent` down the heap of `end` words. Objects are smaller than
 * 32K words, so twice an offset still fits. */
static void sift(char *base, size_t parent, size_t end, size_t words, comparison *compare) {
  for (size_t child; (child = 2 * parent + words) < end; parent = child) {
    if (child + words < end && compare(base + child, base + child + words) < 0)
      child += words;
    if (compare(base + parent, base + child) >= 0)
      return;
    swap(base + parent, base + child, words);
  }
}

void qsort(void *base, size_t count, size_t words, comparison *compare) {
  size_t start = count / 2 * words, end = count * words;
  while (end > words) {
    if (start > 0) {
      start -= words;
    } else {
      end -= words;
      swap(base, (char *)base + end, words);
    }
    sift(base, start, end, words, compare);
  }
}

void *bsearch(const void *key, const void *base, size_t count, size_t words, comparison *compare) {
  while (count > 0) {
    const char *middle = (const char *)base + count / 2 * words;
    int order = compare(key, middle);
    if (order == 0)
      return (void *)middle;
    if (order > 0) {
      base = middle + words;
      count--;
    }
    count /= 2;
  }
  return NULL;
}
