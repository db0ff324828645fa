/* Memory that is freed all at once, at the end of a program, function or pass. */
#ifndef C2XX_ARENA_H
#define C2XX_ARENA_H

#include "c2xx/each.h"

#include <glib.h>
#include <stddef.h>

struct arena;

struct arena *arena_new(void);
void arena_free(struct arena *arena);

/* Zeroed memory, aligned for any type. */
void *arena_alloc(struct arena *arena, size_t size_bytes);
#define ARENA_NEW(arena, type) ((type *)arena_alloc(arena, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (size_t)(count)))

void *arena_copy(struct arena *arena, const void *data, size_t size_bytes);
char *arena_strndup(struct arena *arena, const char *text, size_t length);
char *arena_strdup(struct arena *arena, const char *text);
char *arena_printf(struct arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Hands `object` to the arena, which calls `destroy` on it when freed, while the arena's memory is
 * still there. Returns `object`. */
void *arena_own(struct arena *arena, void *object, GDestroyNotify destroy);
/* Containers that live as long as the arena. */
GPtrArray *arena_ptr_array(struct arena *arena);
GArray *arena_array(struct arena *arena, size_t element_bytes);
GHashTable *arena_table(struct arena *arena, GHashFunc hash, GEqualFunc equal);

#endif
