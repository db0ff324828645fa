/* Symbols: labels, constants and their linkage.
 *
 * A local label ($1, or name? outside a macro) is entered under its name and the number of its
 * block, which .newblock, a change of section and an include advance. */
#include "listing.h"
#include "sections.h"
#include "substitution.h"

enum linkage { LINKAGE_GLOBAL, LINKAGE_DEFINED, LINKAGE_WEAK, LINKAGE_NEEDED };
enum { PORT_NAMES = 16 };

/* Symbols that the source need not define, but may. They are known in either case. */
static const struct predefined {
  const char *name;
  int32_t number;
} targets[] = {{".tms3202xx", 1},
               {".tms32010", 0},
               {".tms32016", 0},
               {".tms32020", 0},
               {".tms32025", 0},
               {".tms32050", 0},
               {0}},
  mapped_registers[] = {{"IMR", 4}, {"GREG", 5}, {"IFR", 6}, {0}};

static bool is_local_name(struct span name) {
  if (name.start[name.length - 1] == '?')
    return true;
  int digits =
      name.length > 1 && *name.start == '$' ? (int)strspn(name.start + 1, "0123456789") : 0;
  return digits && digits >= name.length - 1;
}

const char *as_symbol_key(struct assembler *as, struct span name) {
  as_key(as, name);
  if (as->options->ignore_case)
    g_string_ascii_up(as->scratch);
  if (is_local_name(name))
    g_string_append_printf(as->scratch, "@%u", as->pass.local_block);
  return as->scratch->str;
}

struct symbol *as_find_symbol(struct assembler *as, struct span name) {
  return name.length ? g_hash_table_lookup(as->symbols, as_symbol_key(as, name)) : NULL;
}

struct symbol *as_enter_symbol(struct assembler *as, struct span name) {
  struct symbol *symbol = as_find_symbol(as, name);
  if (!symbol) {
    symbol = ARENA_NEW(as->arena, struct symbol);
    symbol->name = arena_strdup(as->arena, as_symbol_key(as, name));
    symbol->is_local = is_local_name(name);
    g_hash_table_insert(as->symbols, (char *)symbol->name, symbol);
    g_ptr_array_add(as->symbol_list, symbol);
  }
  return symbol;
}

/* The number in a name like "AR3", or -1. */
static int numbered_name(struct span name, const char *prefix, unsigned count) {
  int length = (int)strlen(prefix);
  uint64_t number;
  bool matches =
      name.length > length && !g_ascii_strncasecmp(name.start, prefix, length) &&
      as_parse_number((struct span){name.start + length, name.length - length}, &number) == 10;
  return matches && number < count ? (int)number : -1;
}

static int register_number(struct span name) {
  return numbered_name(name, "AR", ISA_AR_COUNT);
}

bool as_is_register_name(struct span name) {
  return register_number(name) >= 0;
}

static int find_predefined(const struct predefined *list, struct span name) {
  for (; list->name; list++)
    if (as_span_is(name, list->name))
      return list->number;
  return -1;
}

static bool predefined_value(const struct assembler *as, struct span name, struct value *value) {
  int number = register_number(name);
  *value = (struct value){.is_register = number >= 0};
  if (number < 0)
    number = numbered_name(name, "PA", PORT_NAMES);
  if (number < 0)
    number = find_predefined(targets, name);
  if (number < 0 && as->pass.has_mapped_registers)
    number = find_predefined(mapped_registers, name);
  value->number = number;
  return number >= 0;
}

static struct value value_of(struct assembler *as, struct symbol *symbol) {
  symbol->is_used = true;
  as_list_use(as, symbol);
  if (!symbol->pass) /* the first pass cannot tell an external from what is defined below */
    return (struct value){.symbol = as->pass.number > 1 ? symbol : NULL,
                          .forward = true,
                          .unknown = as->pass.number == 1};
  struct value value = symbol->value;
  value.forward |= symbol->pass != as->pass.number;
  if (symbol->is_weak && value.section)
    value.symbol = symbol;
  return value;
}

/* "instance.member.member", or "tag.member" for the bare offset. */
static bool member_value(struct assembler *as, struct span name, struct value *value) {
  const char *dot = memchr(name.start + 1, '.', name.length - 1);
  int length = dot ? (int)(dot - name.start) : 0;
  struct symbol *symbol = as_find_symbol(as, (struct span){name.start, length});
  int32_t offset_words;
  if (!symbol || !symbol->structure || (!symbol->pass && !symbol->is_global) ||
      !as_member_offset(as, symbol->structure, (struct span){dot, name.length - length},
                        &offset_words))
    return false;
  *value = value_of(as, symbol);
  value->forward |= symbol->structure_pass != as->pass.number;
  value->number =
      (int32_t)((symbol->structure->tag == symbol ? 0U : (uint32_t)value->number) + offset_words);
  return true;
}

static const char *undefined_hint(struct assembler *as, struct span name) {
  g_autofree char *with_zero = g_strdup_printf("0%.*s", name.length, name.start);
  uint64_t number;
  if (as_parse_number(span_of(with_zero), &number) == 16)
    return "; a hexadecimal constant must start with a digit";
  if (is_local_name(name))
    return "; a local label ends at .newblock, at an include and with its section";
  if (find_predefined(mapped_registers, name) >= 0 && !as->pass.has_mapped_registers)
    return "; .mmregs would define it";
  return "; if another file defines it, declare it with .ref or .global";
}

static bool same_value(struct value a, struct value b) {
  return a.number == b.number && a.section == b.section && (a.section || a.symbol == b.symbol);
}

/* A definition in the source, even one below, overrides a predefined name with another value. */
struct value as_symbol_value(struct assembler *as, struct span name) {
  struct symbol *symbol = as_find_symbol(as, name);
  struct value value;
  if (symbol && symbol->pass == as->pass.number && !symbol->value.unknown)
    return value_of(as, symbol);
  bool is_known = symbol && (symbol->pass || symbol->is_global);
  if (predefined_value(as, name, &value) &&
      (!is_known || (symbol->pass && same_value(symbol->value, value))))
    return value;
  if (is_known) {
    if (symbol->value.unknown)
      as_error(as, name.start, "the value of '%s' depends on itself or on an undefined symbol",
               symbol->name);
    return value_of(as, symbol);
  }
  if (member_value(as, name, &value))
    return value;
  if (as->pass.is_final)
    as_error(as, name.start, "'%.*s' is not defined%s", name.length, name.start,
             undefined_hint(as, name));
  return (struct value){.forward = true, .unknown = true};
}

static void report_redefinition(struct assembler *as, struct span name,
                                const struct symbol *symbol) {
  unsigned errors_before = as->errors;
  as_error(as, name.start, "'%.*s' is already defined", name.length, name.start);
  if (as->errors > errors_before)
    diag_note(as->diag, symbol->defined_at, "it was defined here");
}

/* A constant may be set again to the same value, as happens when a header is included twice. */
struct symbol *as_define(struct assembler *as, struct span name, struct value value) {
  if (!name.length)
    return NULL;
  struct symbol *symbol = as_enter_symbol(as, name);
  if (symbol->pass == as->pass.number) {
    if (symbol->is_label || !same_value(symbol->value, value))
      report_redefinition(as, name, symbol);
    return NULL;
  }
  if (symbol->pass && !symbol->value.unknown && !value.unknown &&
      !same_value(symbol->value, value) && !as->errors)
    as_error(as, name.start, "the value of '%s' depends on a symbol that is defined below it",
             symbol->name);
  value.is_register |=
      !is_address(value) && register_number(name) == value.number && value.number >= 0;
  symbol->value = value;
  symbol->is_load_label = value.symbol && value.symbol->is_load_label;
  symbol->pass = as->pass.number;
  symbol->defined_at = as_location(as, NULL);
  symbol->defined_at.line_text = NULL;
  as->pass.unknown_symbols += value.unknown;
  return symbol;
}

struct symbol *as_define_label(struct assembler *as, struct span name, struct value address) {
  struct symbol *symbol = as_define(as, name, address);
  if (symbol) {
    symbol->is_label = true;
    symbol->value.symbol = address.section ? symbol : NULL;
  }
  return symbol;
}

/* A value that is not a constant, as a build may give to its C files too, is text to substitute. */
void as_define_from_option(struct assembler *as, const char *definition) {
  struct span name = as_name_at(definition);
  const char *rest = definition + name.length;
  as->failed = false;
  as->line = NULL;
  if (!name.length || (*rest && *rest != '=')) {
    as_error(as, NULL, "cannot define '%s': expected NAME or NAME=VALUE", definition);
    return;
  }
  bool is_final = as->pass.is_final;
  as->pass.is_final = false; /* for silence */
  int32_t number = *rest ? as_known_number_in(as, rest + 1, "the value") : 1;
  as->pass.is_final = is_final;
  struct symbol *earlier = as_find_symbol(as, name);
  if (earlier)
    earlier->pass = 0; /* the last definition counts */
  if (as->failed)
    as_assign(as, name, rest + 1);
  else
    as_define(as, name, (struct value){.number = number});
}

/* NAME .set VALUE */
static void run_set(struct assembler *as, G_GNUC_UNUSED int variant) {
  if (!as->statement.label.length)
    as_error(as, as->statement.operation.start, "the name to set must stand in column 1");
  struct value value = as_expression(as);
  as_define(as, as->statement.label, value);
  as_list_value(as, value);
}

/* .label NAME: the address at which this place is loaded, not where it runs */
static void run_label(struct assembler *as, G_GNUC_UNUSED int variant) {
  struct section *section = as->pass.section;
  struct value address = {.number = (int32_t)section->size_words, .section = section};
  struct symbol *symbol = as_define_label(as, as_expect_name(as), address);
  if (symbol)
    symbol->is_load_label = true;
}

/* .global NAME, ... */
static void run_linkage(struct assembler *as, int linkage) {
  do {
    struct span name = as_expect_name(as);
    if (!name.length)
      return;
    struct symbol *symbol = as_enter_symbol(as, name);
    if (symbol->is_local)
      as_error(as, name.start, "a local label cannot be global");
    else if (linkage == LINKAGE_DEFINED && !symbol->pass)
      as_warning(as, name.start, "'%s' is not defined in this file; .def is taken as .ref",
                 symbol->name);
    else if (symbol->pass && !symbol->value.section && symbol->value.symbol)
      as_error(as, name.start, "'%s' stands for an external symbol, so it cannot be global",
               symbol->name);
    else if (symbol->value.is_page)
      as_error(as, name.start, "'%s' stands for the page of an address, so it cannot be global",
               symbol->name);
    symbol->is_global = !symbol->is_local;
    symbol->is_weak |= linkage == LINKAGE_WEAK;
    symbol->is_used |= linkage == LINKAGE_NEEDED;
  } while (as_optional_operand(as));
}

static void run_newblock(struct assembler *as, G_GNUC_UNUSED int variant) {
  as->pass.local_block++;
}

static void run_mmregs(struct assembler *as, G_GNUC_UNUSED int variant) {
  as->pass.has_mapped_registers = true;
}

const struct directive as_symbol_directives[] = {
    {".set", run_set, 0, OWNS_LABEL},
    {".equ", run_set, 0, OWNS_LABEL},
    {".label", run_label, 0, 0},
    {".global", run_linkage, LINKAGE_GLOBAL, 0},
    {".globl", run_linkage, LINKAGE_GLOBAL, 0},
    {".ref", run_linkage, LINKAGE_GLOBAL, 0},
    {".def", run_linkage, LINKAGE_DEFINED, 0},
    {".weak", run_linkage, LINKAGE_WEAK, 0},
    {".symdepend", run_linkage, LINKAGE_NEEDED, 0},
    {".newblock", run_newblock, 0, 0},
    {".mmregs", run_mmregs, 0, 0},
    {0},
};
