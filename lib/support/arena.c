/* Bump allocation from zeroed chunks, plus a list of objects to destroy with them.
 *
 * The objects go first, the latest first, so that their destructors may use the arena's memory. */
#include "c2xx/arena.h"

#include <string.h>

enum { CHUNK_BYTES = 32 << 10 };

struct owned {
  void *object;
  GDestroyNotify destroy;
};

struct arena {
  GPtrArray *chunks;
  GArray *owned; /* of struct owned */
  char *next;
  size_t left_bytes;
};

struct arena *arena_new(void) {
  struct arena *arena = g_new0(struct arena, 1);
  arena->chunks = g_ptr_array_new_with_free_func(g_free);
  arena->owned = g_array_new(FALSE, FALSE, sizeof(struct owned));
  return arena;
}

void arena_free(struct arena *arena) {
  if (!arena)
    return;
  for (unsigned i = arena->owned->len; i-- > 0;) {
    struct owned owned = g_array_index(arena->owned, struct owned, i);
    owned.destroy(owned.object);
  }
  g_array_unref(arena->owned);
  g_ptr_array_unref(arena->chunks);
  g_free(arena);
}

void *arena_own(struct arena *arena, void *object, GDestroyNotify destroy) {
  struct owned owned = {object, destroy};
  if (object)
    g_array_append_val(arena->owned, owned);
  return object;
}

static void *add_chunk(struct arena *arena, size_t size_bytes) {
  void *chunk = g_malloc0(size_bytes);
  g_ptr_array_add(arena->chunks, chunk);
  return chunk;
}

void *arena_alloc(struct arena *arena, size_t size_bytes) {
  size_t alignment = _Alignof(max_align_t);
  size_bytes = (MAX(size_bytes, 1) + alignment - 1) / alignment * alignment;
  if (size_bytes > CHUNK_BYTES / 4)
    return add_chunk(arena, size_bytes);
  if (size_bytes > arena->left_bytes) {
    arena->next = add_chunk(arena, CHUNK_BYTES);
    arena->left_bytes = CHUNK_BYTES;
  }
  void *memory = arena->next;
  arena->next += size_bytes;
  arena->left_bytes -= size_bytes;
  return memory;
}

void *arena_copy(struct arena *arena, const void *data, size_t size_bytes) {
  void *copy = arena_alloc(arena, size_bytes);
  return size_bytes ? memcpy(copy, data, size_bytes) : copy;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length) {
  char *copy = arena_alloc(arena, length + 1);
  return length ? memcpy(copy, text, length) : copy;
}

char *arena_strdup(struct arena *arena, const char *text) {
  return arena_strndup(arena, text, strlen(text));
}

char *arena_printf(struct arena *arena, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return arena_own(arena, text, g_free);
}

GPtrArray *arena_ptr_array(struct arena *arena) {
  return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GArray *arena_array(struct arena *arena, size_t element_bytes) {
  return arena_own(arena, g_array_new(FALSE, TRUE, element_bytes), (GDestroyNotify)g_array_unref);
}

GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal) {
  return arena_own(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}
