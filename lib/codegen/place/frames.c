/* Lays out static frames. Those of one root share an area, in which each lies above the frames of
 * all that it calls. */
#include "passes.h"

static void append_objects(struct function *fn) {
  FOR_EACH (struct symbol, object, fn->static_objects) {
    object->parent_offset = (int)fn->static_frame->size_words;
    fn->static_frame->size_words += object->size_words;
  }
}

static struct symbol *area_of(struct module *module, GHashTable *areas, const struct function *fn) {
  /* A recursive function is static only on the user's word, and then shares with none. */
  const char *root = fn->is_recursive ? fn->static_frame->name : fn->root;
  struct symbol *area = g_hash_table_lookup(areas, root);
  if (!area) {
    area =
        module_add_symbol(module, SYMBOL_VARIABLE, arena_printf(module->arena, "frames$%s", root));
    area->is_defined = area->is_scalar = area->holds_frames = true;
    g_hash_table_insert(areas, (char *)root, area);
  }
  return area;
}

/* Returns the top of the frame. */
static unsigned place_frame(struct symbol *frame, struct symbol *area, unsigned offset) {
  unsigned rest_of_page = ISA_PAGE_WORDS - offset % ISA_PAGE_WORDS;
  if (frame->size_words > rest_of_page && frame->size_words <= ISA_PAGE_WORDS)
    offset += rest_of_page;
  frame->is_defined = true;
  frame->parent = area;
  frame->parent_offset = (int)offset;
  area->size_words = MAX(area->size_words, offset + frame->size_words);
  return offset + frame->size_words;
}

void lay_out_static_frames(struct module *module) {
  g_autoptr(GHashTable) areas = g_hash_table_new(g_str_hash, g_str_equal);
  g_autofree unsigned *tops = g_new0(unsigned, module->symbols->len);
  FOR_EACH (struct function, fn, module->functions) {
    if (fn->static_frame)
      append_objects(fn);
  }
  /* Callees come first, so that only recursion makes for more than one round. */
  for (bool changed = true; changed;) {
    changed = false;
    FOR_EACH (struct function, fn, module->functions) {
      unsigned top = 0;
      FOR_EACH (struct function, callee, fn->callees)
        top = MAX(top, tops[callee->symbol->id]);
      if (fn->static_frame && fn->is_recursive)
        place_frame(fn->static_frame, area_of(module, areas, fn), 0);
      else if (fn->static_frame)
        top = place_frame(fn->static_frame, area_of(module, areas, fn), top);
      changed |= top != tops[fn->symbol->id];
      tops[fn->symbol->id] = top;
    }
  }
}
