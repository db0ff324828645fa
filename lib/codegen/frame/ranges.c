/* Sets of positions, as sorted ranges. */
#include "liveness.h"

GArray *ranges_new(struct arena *arena) {
  return arena_array(arena, sizeof(struct range));
}

static struct range *range_at(const GArray *ranges, unsigned index) {
  return &g_array_index(ranges, struct range, index);
}

static int compare_starts(gconstpointer a, gconstpointer b) {
  return (int)((const struct range *)a)->start - (int)((const struct range *)b)->start;
}

void ranges_normalize(GArray *ranges) {
  g_array_sort(ranges, compare_starts);
  unsigned count = 0;
  for (unsigned i = 0; i < ranges->len; i++) {
    struct range next = *range_at(ranges, i);
    if (count && next.start <= range_at(ranges, count - 1)->end)
      range_at(ranges, count - 1)->end = MAX(range_at(ranges, count - 1)->end, next.end);
    else
      *range_at(ranges, count++) = next;
  }
  g_array_set_size(ranges, count);
}

unsigned ranges_first_after(const GArray *ranges, unsigned position) {
  size_t item_bytes = g_array_get_element_size((GArray *)ranges);
  unsigned low = 0, high = ranges->len;
  while (low < high) {
    unsigned middle = (low + high) / 2;
    if (((const struct range *)(ranges->data + middle * item_bytes))->end > position)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

static bool meets(const GArray *ranges, struct range other) {
  unsigned index = ranges_first_after(ranges, other.start);
  return index < ranges->len && range_at(ranges, index)->start < other.end;
}

bool ranges_contain(const GArray *ranges, unsigned position) {
  return ranges && meets(ranges, (struct range){position, position + 1});
}

bool ranges_overlap(const GArray *a, const GArray *b) {
  if (!a || !b)
    return false;
  const GArray *few = a->len < b->len ? a : b, *many = few == a ? b : a;
  for (unsigned i = 0; i < few->len; i++) {
    if (meets(many, *range_at(few, i)))
      return true;
  }
  return false;
}

void ranges_add(GArray *to, const GArray *from) {
  for (unsigned i = 0; from && i < from->len; i++) {
    struct range range = *range_at(from, i);
    unsigned first = ranges_first_after(to, range.start), end = first;
    for (; end < to->len && range_at(to, end)->start < range.end; end++)
      range = (struct range){MIN(range.start, range_at(to, end)->start),
                             MAX(range.end, range_at(to, end)->end)};
    if (end > first)
      g_array_remove_range(to, first, end - first);
    g_array_insert_val(to, first, range);
  }
}
