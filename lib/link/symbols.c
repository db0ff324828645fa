/* The global symbols, and those among them that the linker defines. */
#include "symbols.h"

#include "layout/layout.h"
#include "sections.h"

struct symbol *symbol_find(const struct link *link, const char *name) {
  return g_hash_table_lookup(link->symbols_by_name, name);
}

struct symbol *symbol_find_defined(const struct link *link, const char *name) {
  struct symbol *symbol = symbol_find(link, name);
  return symbol && symbol->strength ? symbol : NULL;
}

bool symbol_is_wanted(const struct link *link, const char *name) {
  const struct symbol *symbol = symbol_find(link, name);
  return symbol && symbol->is_wanted;
}

struct symbol *symbol_intern(struct link *link, const char *name) {
  struct symbol *symbol = symbol_find(link, name);
  if (!symbol) {
    symbol = ARENA_NEW(link->arena, struct symbol);
    symbol->name = name;
    g_hash_table_insert(link->symbols_by_name, (char *)name, symbol);
    g_ptr_array_add(link->symbols, symbol);
  }
  return symbol;
}

const struct object *symbol_origin(const struct link *link, const struct object *object,
                                   const char *name) {
  FOR_EACH (struct object, replaced, link->replaced_objects) {
    if (object == link->whole_program && coff_find_symbol(replaced->coff, name))
      return replaced;
  }
  return object;
}

const struct object *section_origin(const struct link *link, const struct input_section *section) {
  const char *subject = coff_section_subject(section->name);
  return subject ? symbol_origin(link, section->object, subject) : section->object;
}

/* Sources that share an include file may each export the same constant. */
static bool is_same_constant(const struct symbol *a, const struct symbol *b) {
  return a->object && !a->section && !b->section && a->value == b->value;
}

void symbol_define(struct link *link, const struct symbol *definition) {
  struct symbol *symbol = symbol_intern(link, definition->name);
  if (definition->strength == DEFINED_BY_OBJECT && symbol->strength >= DEFINED_BY_OBJECT &&
      !is_same_constant(symbol, definition))
    diag_error(link->diag, IN_FILE(definition->object->name),
               "'%s' is defined twice: here and in %s", symbol->name,
               symbol->object ? symbol->object->name : "a command file");
  if (definition->strength <= symbol->strength)
    return;
  struct symbol uses = *symbol;
  *symbol = *definition;
  symbol->is_wanted = uses.is_wanted;
  symbol->is_used_by_assembly = uses.is_used_by_assembly;
}

int32_t symbol_value(const struct symbol *symbol) {
  if (!symbol->section)
    return symbol->value;
  return relocation_value(&(struct relocation){.section = symbol->section,
                                               .addend = symbol->value,
                                               .to_load_address = symbol->is_load_label});
}

enum fact { RUN_START, RUN_END, LOAD_START, SIZE, CINIT_START, NO_TABLE, STACK_SIZE, HEAP_SIZE };

static const struct standard_symbol {
  const char *name, *section_name;
  enum fact fact;
  bool only_if_used;
} standard_symbols[] = {
    {".text", ".text", RUN_START, false},
    {"etext", ".text", RUN_END, false},
    {".data", ".data", RUN_START, false},
    {"edata", ".data", RUN_END, false},
    {".bss", ".bss", RUN_START, false},
    {"end", ".bss", RUN_END, false},
    {"cinit", ".cinit", CINIT_START, false},
    {"pinit", ".pinit", NO_TABLE, false},
    {"__STACK_SIZE", ".stack", STACK_SIZE, false},
    {"__SYSMEM_SIZE", ".sysmem", HEAP_SIZE, false},
    {"__const_load", ".const", LOAD_START, true},
    {"__const_run", ".const", RUN_START, true},
    {"__const_length", ".const", SIZE, true},
};

void standard_symbols_define(struct link *link) {
  for (size_t i = 0; i < G_N_ELEMENTS(standard_symbols); i++) {
    const struct standard_symbol *standard = &standard_symbols[i];
    if (!standard->only_if_used || symbol_find(link, standard->name))
      symbol_define(link, &(struct symbol){.name = standard->name, .strength = DEFINED_BY_LINKER});
  }
}

int32_t cinit_address(const struct link *link) {
  if (!link->cinit || link->settings.loader_initializes)
    return -1;
  const struct input_section *first =
      link->rewrites_cinit ? link->cinit : link->cinit_sources->pdata[0];
  FOR_EACH (struct input_section, section, first->segment->inputs) {
    if (section->size_words && section_is(section, ".cinit"))
      return (int32_t)section_load_address(section).word;
  }
  return -1;
}

static int32_t standard_value(const struct link *link, enum fact fact,
                              const struct output_section *output) {
  switch (fact) {
  case RUN_START:
    return output ? output->run.word : 0;
  case RUN_END:
    return output ? output->run.word + output->size_words : 0;
  case LOAD_START:
    return output ? output->load.word : 0;
  case SIZE:
    return output ? output->size_words : 0;
  case CINIT_START:
    return cinit_address(link);
  case STACK_SIZE:
    return link->stack_words;
  case HEAP_SIZE:
    return link->heap_words;
  case NO_TABLE:
    break;
  }
  return -1;
}

void standard_symbols_update(struct link *link) {
  for (size_t i = 0; i < G_N_ELEMENTS(standard_symbols); i++) {
    const struct standard_symbol *standard = &standard_symbols[i];
    struct symbol *symbol = symbol_find(link, standard->name);
    if (!symbol || symbol->strength != DEFINED_BY_LINKER)
      continue;
    struct output_section *output = output_find(link, standard->section_name);
    symbol->value = standard_value(link, standard->fact, output);
    symbol->output = standard->fact <= RUN_END ? output : NULL;
  }
}
