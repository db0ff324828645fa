/* The parts of the assembly file, in order: the user's own text, symbols, code, data. */
#include "write.h"

void write_quoted(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; *text; text++)
    g_string_append_len(out,
                        *text == '"'             ? "\"\""
                        : g_ascii_iscntrl(*text) ? "?"
                                                 : text,
                        *text == '"' ? 2 : 1);
  g_string_append_c(out, '"');
}

const char *write_section(struct writer *w, const struct symbol *symbol, const char *base) {
  const char *name = arena_printf(w->module->arena, "%s:%s",
                                  symbol->section ? symbol->section : base, symbol->name);
  g_string_append(w->out, "\n\t.sect\t");
  write_quoted(w->out, name);
  /* What the user has put in a section may be found there by its address alone. */
  g_string_append(w->out, symbol->is_kept || symbol->section ? "\n" : "\n\t.clink\n");
  return name;
}

static void write_aliases(struct writer *w) {
  FOR_EACH_REVERSE (struct symbol, symbol, w->module->symbols) {
    if (symbol->parent && (symbol->is_referenced || symbol->is_global))
      symbol->parent->is_referenced = true;
  }
  FOR_EACH (struct symbol, symbol, w->module->symbols) {
    if (!symbol->parent || !(symbol->is_referenced || symbol->is_global))
      continue;
    g_string_append_printf(w->out, "%s\t.set\t", symbol->name);
    constant_print(w->out, (struct constant){symbol->parent, symbol->parent_offset});
    g_string_append_c(w->out, '\n');
  }
}

static int in_source_order(gconstpointer a, gconstpointer b) {
  return (int)(*(struct function *const *)a)->symbol->id -
         (int)(*(struct function *const *)b)->symbol->id;
}

void write_module(struct module *module, GString *out) {
  g_autoptr(GString) body = g_string_new(NULL), notes = g_string_new(NULL);
  g_autoptr(GHashTable) sources =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_strfreev);
  struct writer w = {.module = module, .out = body, .notes = notes, .sources = sources};
  g_ptr_array_sort(module->functions, in_source_order);
  FOR_EACH (struct function, fn, module->functions)
    write_function(&w, fn);
  FOR_EACH (struct symbol, symbol, module->symbols) {
    bool is_data = symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT ||
                   symbol->kind == SYMBOL_PROGRAM;
    if (is_data && symbol->is_defined && !symbol->parent && !symbol->newest)
      write_data(&w, symbol);
  }
  if (module->stack)
    g_string_append_printf(body, "\n%s\t.usect\t\".stack\",0\n", module->stack->name);
  write_aliases(&w);

  g_string_append(out, module->assembly);
  FOR_EACH (struct symbol, symbol, module->symbols) {
    if (symbol->is_global && (symbol->is_defined || symbol->is_referenced))
      g_string_append_printf(out, "\t%s\t%s\n", symbol->is_weak ? ".weak" : ".global",
                             symbol->name);
  }
  g_string_append_len(out, body->str, (gssize)body->len);
  g_string_append(out, notes->str);
}
