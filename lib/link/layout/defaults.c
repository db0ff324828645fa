/* What a link gets without asking: the device's memory map with rules for the standard sections,
 * the vectors, and a stack and heap of the right size. */
#include "layout.h"

#include "c2xx/isa.h"
#include "sections.h"
#include "symbols.h"

enum { TI_DEFAULT_WORDS = 0x400, MIN_ELASTIC_WORDS = 32 };

/* A section is split over several ranges unless the program asks where it starts or ends. */
static const char *arrow(const struct link *link, const char *start_name, const char *end_name) {
  return symbol_is_wanted(link, start_name) || symbol_is_wanted(link, end_name) ? ">" : ">>";
}

static char *default_rules(const struct link *link) {
  const struct device_link *places = &link->device->link;
  GString *text = g_string_new("SECTIONS {\n");
  g_string_append_printf(text, ".text %s %s PAGE 0\n", arrow(link, "etext", "etext"), places->code);
  g_string_append_printf(text, ".cinit > %s PAGE 0\n", places->code);
  g_string_append_printf(text, ".switch >> %s PAGE 0\n", places->code);
  g_string_append_printf(text, ".bss %s %s PAGE 1\n", arrow(link, ".bss", "end"), places->data);
  g_string_append(text, ".const ");
  if (link->boot_table || symbol_is_wanted(link, "__const_load"))
    g_string_append_printf(text, "load > %s PAGE 0, run ", places->code);
  g_string_append_printf(text, "%s %s PAGE 1\n", arrow(link, "__const_load", "__const_run"),
                         places->data);
  g_string_append_printf(text, ".stack > %s PAGE 1\n", places->stack);
  g_string_append_printf(text, ".sysmem > %s PAGE 1\n}\n", places->data);
  return g_string_free(text, FALSE);
}

void defaults_add_commands(struct link *link) {
  link->listed_rule_count = link->script->rules->len;
  link->has_default_memory = !link->script->has_memory;
  if (!link->has_default_memory)
    return;
  g_autofree char *rules = default_rules(link);
  const char *name = arena_printf(link->arena, "default link of %s", link->device->name);
  const char *text =
      arena_printf(link->arena, "MEMORY {\n%s\n}\n%s", link->device->link.memory, rules);
  unsigned definition_count = link->script->definitions->len;
  script_parse(link->script, link->diag, name, text);
  if (link->script->definitions->len > definition_count)
    diag_error(link->diag, IN_FILE(name), "a device file cannot define symbols");
}

bool defaults_supply_vectors(const struct link *link) {
  bool is_default = link->has_default_memory || !link->script->has_memory;
  FOR_EACH (struct rule, rule, link->script->rules) {
    const struct target *run = rule_run_target(rule);
    if (run->has_address && !run->address && run->page <= SPACE_PROGRAM)
      return false;
    if (run->range_names->len && !g_ascii_strcasecmp(run->range_names->pdata[0], "VECS"))
      return false;
  }
  return is_default && !link_has_vectors(link);
}

struct symbol *defaults_handler(const struct link *link, unsigned level) {
  g_autofree char *name = g_strdup_printf("_c_int%u", level);
  return symbol_find_defined(link, name);
}

/* A slot without a handler branches to itself, where a debugger shows which one it was. */
static void add_vectors(struct link *link) {
  unsigned count = 1;
  for (unsigned level = 1; level <= INTERRUPT_LEVELS; level++)
    count = defaults_handler(link, level) ? level + 1 : count;
  struct input_section *vectors = section_new(link, "vectors");
  uint16_t *words = ARENA_ARRAY(link->arena, uint16_t, count * VECTOR_WORDS);
  vectors->words = words;
  vectors->size_words = count * VECTOR_WORDS;
  for (unsigned level = 0; level < count; level++) {
    unsigned offset = level * VECTOR_WORDS;
    isa_encode(&(struct isa_instruction){.op = ISA_B, .indirect = true}, words + offset);
    struct relocation branch = {.offset_words = offset + 1, .type = COFF_RELWORD};
    branch.symbol = level         ? defaults_handler(link, level)
                    : link->entry ? link->entry
                                  : symbol_find(link, ".text");
    if (!branch.symbol) {
      branch.section = vectors;
      branch.addend = (int32_t)offset;
    }
    g_array_append_val(vectors->relocations, branch);
  }
}

static struct elastic add_elastic(struct link *link, const char *name, long option_words,
                                  unsigned device_words) {
  struct elastic elastic = {.least_words = MIN_ELASTIC_WORDS, .may_shrink = option_words < 0};
  bool is_present = false;
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->is_kept && section_is(section, name)) {
      is_present = true;
      elastic.other_words += section->size_words;
    }
  }
  unsigned default_words = link->has_default_memory ? device_words : TI_DEFAULT_WORDS;
  elastic.wanted_words =
      MAX(elastic.may_shrink ? default_words : option_words, elastic.other_words);
  elastic.filler = is_present ? section_new(link, name) : NULL;
  return elastic;
}

void defaults_add_sections(struct link *link) {
  if (defaults_supply_vectors(link))
    add_vectors(link);
  const struct device_link *sizes = &link->device->link;
  link->stack = add_elastic(link, ".stack", link->settings.stack_words, sizes->stack_words);
  link->heap = add_elastic(link, ".sysmem", link->settings.heap_words, sizes->heap_words);
}
