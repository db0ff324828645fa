/* The list of a choice of variants. */
#include "c2xx/variants.h"

struct variant_choice variant_choice_new(struct arena *arena, enum variant least) {
  return (struct variant_choice){arena_table(arena, g_str_hash, g_str_equal), .least = least};
}

void variant_choice_list(struct variant_choice *choice, const char *symbol, enum variant variant) {
  g_hash_table_insert(choice->listed, (char *)symbol, GUINT_TO_POINTER(variant));
}

bool variant_choice_find(const struct variant_choice *choice, const char *symbol,
                         enum variant *variant) {
  void *value;
  if (!g_hash_table_lookup_extended(choice->listed, symbol, NULL, &value))
    return false;
  *variant = GPOINTER_TO_UINT(value);
  return true;
}
