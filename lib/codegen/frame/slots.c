/* The map of a frame. Each word keeps a sorted list of the stretches of code in which it is taken.
 */
#include "slots.h"

struct tenancy {
  struct range range;
  struct slot *slot;
};

struct frame_map frame_map_new(struct function *fn, struct liveness *live, int first) {
  struct arena *arena = live->arena;
  struct frame_map map = {.fn = fn,
                          .live = live,
                          .slots = ARENA_ARRAY(arena, struct slot, fn->variables->len),
                          .always = ranges_new(arena),
                          .words = arena_ptr_array(arena),
                          .first = first};
  g_array_append_vals(map.always, &(struct range){0, live->position_count}, 1);
  g_ptr_array_set_size(map.words, -first);
  FOR_EACH (struct variable, variable, fn->variables)
    map.slots[variable->id].variable = variable;
  return map;
}

struct slot *slot_of(const struct frame_map *map, const struct insn *insn) {
  bool takes_address = insn->op == PSEUDO_STORE_ADDRESS && !insn->operand.variable;
  const struct variable *variable = (takes_address ? insn->destination : insn->operand).variable;
  return variable ? &map->slots[variable->id] : NULL;
}

/* NULL for a word that is not on offer. */
static GArray *tenancies_at(const struct frame_map *map, int position) {
  return position >= map->first && position < map->end ? map->words->pdata[position - map->first]
                                                       : NULL;
}

static GArray *new_word(struct frame_map *map) {
  return arena_array(map->live->arena, sizeof(struct tenancy));
}

void offer_words(struct frame_map *map, const struct variable *argument) {
  for (int word = 0; word < (int)argument->words; word++)
    map->words->pdata[argument->position + word - map->first] = new_word(map);
}

static const GArray *life_of(const struct frame_map *map, const struct slot *slot, int word) {
  return slot->variable->is_object || map->fn->calls_setjmp
             ? map->always
             : word_ranges(map->live, slot->variable, word);
}

static struct tenancy *tenancy_at(const GArray *tenancies, unsigned index) {
  return &g_array_index(tenancies, struct tenancy, index);
}

bool slot_is_within(const struct frame_map *map, const struct slot *slot, int position) {
  int end = position + (int)slot->variable->words;
  for (int word = position; word < MIN(end, 0); word++) {
    if (!tenancies_at(map, word))
      return false;
  }
  return position < 0 ? end <= 0 : position <= map->end;
}

struct slot *slot_rival(const struct frame_map *map, const struct slot *slot, int position) {
  for (int word = 0; word < (int)slot->variable->words; word++) {
    const GArray *tenancies = tenancies_at(map, position + word), *life = life_of(map, slot, word);
    for (unsigned i = 0; tenancies && life && i < life->len; i++) {
      struct range range = g_array_index(life, struct range, i);
      unsigned index = ranges_first_after(tenancies, range.start);
      if (index < tenancies->len && tenancy_at(tenancies, index)->range.start < range.end)
        return tenancy_at(tenancies, index)->slot;
    }
  }
  return NULL;
}

bool slot_fits(const struct frame_map *map, const struct slot *slot, int position) {
  return slot_is_within(map, slot, position) && !slot_rival(map, slot, position);
}

static void set_tenancies(struct frame_map *map, struct slot *slot, bool is_placed) {
  slot->is_placed = is_placed;
  for (int word = 0; word < (int)slot->variable->words; word++) {
    GArray *tenancies = tenancies_at(map, slot->variable->position + word);
    const GArray *life = life_of(map, slot, word);
    for (unsigned i = 0; life && i < life->len; i++) {
      struct tenancy tenancy = {g_array_index(life, struct range, i), slot};
      unsigned index = ranges_first_after(tenancies, tenancy.range.start);
      if (is_placed)
        g_array_insert_val(tenancies, index, tenancy);
      else
        g_array_remove_index(tenancies, index);
    }
  }
}

void slot_place(struct frame_map *map, struct slot *slot, int position) {
  for (; map->end < position + (int)slot->variable->words; map->end++)
    g_ptr_array_add(map->words, new_word(map));
  slot->variable->position = position;
  set_tenancies(map, slot, true);
}

void slot_lift(struct frame_map *map, struct slot *slot) {
  set_tenancies(map, slot, false);
}
