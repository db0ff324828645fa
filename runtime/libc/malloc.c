/* The heap: first fit from a list of free blocks in order of address, which join when they touch.
 * A block in use costs one word more than was asked for. */
#include "../internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct block {
  size_t words;       /* all of it, this word included */
  struct block *next; /* of a free block; in any other, the user's data starts here */
};

enum { HEADER_WORDS = offsetof(struct block, next) };

extern struct block __c2xx_heap;
extern char _SYSMEM_SIZE[]; /* its address is the size */

/* Its `next` is the first free block, and its `words` is 0 until the heap is set up. */
static struct block list = {0};

static struct block *at_offset(struct block *block, size_t words) {
  return (struct block *)((char *)block + words);
}

static struct block *block_of(void *data) {
  return (struct block *)((char *)data - HEADER_WORDS);
}

static void empty_heap(void) {
  list = (struct block){.words = HEADER_WORDS};
  if ((size_t)_SYSMEM_SIZE >= sizeof(struct block)) {
    __c2xx_heap = (struct block){.words = (size_t)_SYSMEM_SIZE};
    list.next = &__c2xx_heap;
  }
}
ALIAS(minit, empty_heap);

static void join_next(struct block *block) {
  struct block *next = block->next;
  if (next && at_offset(block, block->words) == next) {
    block->words += next->words;
    block->next = next->next;
  }
}

/* The last free block that lies before `block`, or the head of the list. */
static struct block *free_block_before(const struct block *block) {
  struct block *before = &list;
  while (before->next && before->next < block)
    before = before->next;
  return before;
}

static void release(struct block *block) {
  struct block *before = free_block_before(block);
  block->next = before->next;
  before->next = block;
  join_next(block);
  if (before != &list)
    join_next(before);
}

/* Frees what `block` has beyond `words` of data, if that can be a block. Returns the data. */
static void *trim(struct block *block, size_t words) {
  words = words ? words + HEADER_WORDS : sizeof(struct block);
  if (block->words - words >= sizeof(struct block)) {
    struct block *rest = at_offset(block, words);
    rest->words = block->words - words;
    block->words = words;
    release(rest);
  }
  return &block->next;
}

void *malloc(size_t words) {
  if (!list.words)
    empty_heap();
  for (struct block *before = &list, *block; (block = before->next); before = block)
    if (block->words > words) {
      before->next = block->next;
      return trim(block, words);
    }
  errno = ENOMEM;
  return NULL;
}

void free(void *data) {
  if (data)
    release(block_of(data));
}

void *calloc(size_t count, size_t words) {
  uint32_t total = (uint32_t)count * words;
  void *data = malloc(total > SIZE_MAX ? SIZE_MAX : (size_t)total);
  return data ? memset(data, 0, (size_t)total) : NULL;
}

/* Grows in place if the free block that follows is large enough. */
void *realloc(void *data, size_t words) {
  if (!data)
    return malloc(words);
  struct block *block = block_of(data), *before = free_block_before(block), *next = before->next;
  if (next && next == at_offset(block, block->words) && block->words + next->words > words) {
    before->next = next->next;
    block->words += next->words;
  }
  if (block->words > words)
    return trim(block, words);
  void *moved = malloc(words);
  if (moved) {
    memcpy(moved, data, block->words - HEADER_WORDS);
    release(block);
  }
  return moved;
}
