/* Sections: selecting them, filling them with words, and reserving space in uninitialized ones. */
#include "sections.h"
#include "listing.h"

enum { MAX_ALIGNMENT_WORDS = 1 << 15, EVEN_WORDS = 2 };

struct gap {
  uint32_t offset_words, size_words;
};

static uint32_t round_up(uint32_t words, uint32_t multiple) {
  return (words + multiple - 1) / multiple * multiple;
}

static struct section *new_section(struct assembler *as, const char *name, bool is_initialized) {
  bool is_text = coff_section_name_matches(name, ".text");
  struct section *section = ARENA_NEW(as->arena, struct section);
  section->coff = coff_add_section(as->object, name,
                                   !is_initialized ? COFF_BSS
                                   : is_text       ? COFF_TEXT
                                                   : COFF_DATA);
  section->words = is_initialized ? arena_array(as->arena, sizeof(uint16_t)) : NULL;
  g_hash_table_insert(as->sections, (char *)section->coff->name, section);
  g_ptr_array_add(as->section_list, section);
  if (as->section_list->len > COFF_MAX_SECTIONS)
    as_stop(as, NULL, "an object may have at most %d sections", COFF_MAX_SECTIONS);
  return section;
}

/* NULL after an error. */
static struct section *enter_section(struct assembler *as, const char *name, bool is_initialized) {
  const char *at = as->statement.operands;
  struct section *section = g_hash_table_lookup(as->sections, name);
  if (!*name || g_str_has_prefix(name, ".c2xx."))
    as_error(as, at,
             *name ? "names that start with \".c2xx.\" are reserved"
                   : "expected the name of a section");
  else if (!section)
    return new_section(as, name, is_initialized);
  else if (!section->words == is_initialized)
    as_error(as, at, "section '%s' is %s", name,
             is_initialized ? "uninitialized, and cannot hold code or data"
                            : "initialized; reserve space in it with .space");
  else
    return section;
  return NULL;
}

void as_start_sections(struct assembler *as) {
  FOR_EACH (struct section, section, as->section_list) {
    *section = (struct section){section->coff, .words = section->words};
    if (section->words)
      g_array_set_size(section->words, 0);
  }
  as->pass.section = enter_section(as, ".text", true);
  enter_section(as, ".data", true);
  enter_section(as, ".bss", false);
}

struct value as_here(const struct assembler *as) {
  struct section *section = as->pass.section;
  return (struct value){.number = section->origin + (int32_t)section->size_words,
                        .section = section->is_absolute ? NULL : section};
}

static bool grow(struct assembler *as, struct section *section, uint32_t size_words) {
  if (size_words > COFF_MAX_SECTION_WORDS) {
    as_stop(as, as->statement.operation.start,
            "section '%s' is larger than the %d words that the chip can address",
            section->coff->name, COFF_MAX_SECTION_WORDS);
    return false;
  }
  section->size_words = size_words;
  return true;
}

void as_emit(struct assembler *as, uint16_t word) {
  struct section *section = as->pass.section;
  if (++as->pass.total_words > MAX_OBJECT_WORDS)
    as_stop(as, NULL, "an object may hold at most %d words", MAX_OBJECT_WORDS);
  else if (grow(as, section, section->size_words + 1))
    g_array_append_val(section->words, word);
  section->field_bits = 0;
  section->ends_in_code = false;
}

void as_relocate_next(struct assembler *as, enum coff_relocation_type type, struct value target) {
  if (!as->pass.is_final || !is_address(target))
    return;
  if (target.is_page && type != COFF_PARTMS9)
    as_error(as, as->statement.operands,
             "only LDP can take the page of an address that only the linker will know");
  struct fixup fixup = {as->pass.section, as->pass.section->size_words, type, target};
  g_array_append_val(as->fixups, fixup);
}

static struct section *select_section(struct assembler *as, const char *name) {
  struct section *section = enter_section(as, name, true);
  if (section)
    as->pass.section = section;
  as->pass.local_block++;
  as->pass.words_after_norm = 0;
  as->pass.is_repeating = false;
  return section;
}

/* .text, .data */
static void run_standard_section(struct assembler *as, int flag) {
  select_section(as, flag == COFF_TEXT ? ".text" : ".data");
  as_define_label(as, as->statement.label, as_here(as));
}

/* .sect "NAME", and .asect "NAME",ADDRESS for code that runs elsewhere than it is linked */
static void run_sect(struct assembler *as, int is_absolute) {
  g_autofree char *name = as_scan_text(as, ", \t");
  struct section *section = select_section(as, name);
  if (section && is_absolute && (as_peek(as) == ',' || !section->is_absolute) &&
      as_expect(as, ',')) {
    int32_t origin = as_known_number(as, "the address", 0, UINT16_MAX);
    if (section->size_words && (!section->is_absolute || origin != section->origin))
      as_error(as, as->statement.operands, "section '%s' has begun at another address", name);
    section->is_absolute = true;
    section->origin = origin;
  }
  as_define_label(as, as->statement.label, as_here(as));
}

static uint32_t scan_alignment(struct assembler *as) {
  const char *at = skip_blanks(as->at);
  uint32_t words = as_known_number(as, "the alignment", 0, MAX_ALIGNMENT_WORDS);
  if (words & (words - 1))
    as_error(as, at, "the alignment must be a power of two, not %u", words);
  return words ? 1U << g_bit_nth_msf(words, -1) : 1;
}

static void require_alignment(struct section *section, uint32_t words) {
  section->coff->alignment_log2 =
      MAX(section->coff->alignment_log2, (unsigned)g_bit_nth_msf(words, -1));
}

/* As in TI's assembler, later objects of .bss fill the gaps that blocked ones have left. */
static bool fill_gap(struct section *section, uint32_t size_words, uint32_t *offset_words) {
  for (unsigned i = 0; size_words && section->gaps && i < section->gaps->len; i++) {
    struct gap *gap = &g_array_index(section->gaps, struct gap, i);
    if (gap->size_words >= size_words) {
      *offset_words = gap->offset_words;
      *gap = (struct gap){gap->offset_words + size_words, gap->size_words - size_words};
      return true;
    }
  }
  return false;
}

static uint32_t allocate(struct assembler *as, struct section *section, uint32_t size_words,
                         bool is_blocked, uint32_t alignment_words) {
  uint32_t offset_words;
  if (alignment_words == 1 && fill_gap(section, size_words, &offset_words))
    return offset_words;
  offset_words = round_up(section->size_words, alignment_words);
  struct gap gap = {offset_words, round_up(offset_words, ISA_PAGE_WORDS) - offset_words};
  if (is_blocked && gap.size_words && size_words > gap.size_words) {
    offset_words += gap.size_words;
    if (!section->gaps)
      section->gaps = arena_array(as->arena, sizeof gap);
    g_array_append_val(section->gaps, gap);
  }
  grow(as, section, offset_words + size_words);
  return offset_words;
}

/* Reads [,WORDS[,BLOCKED[,ALIGNMENT]]], and gives that space the `name`. BLOCKED is for the linker,
 * which keeps the whole section within a data page; only in .bss does it move the object too. */
static void reserve(struct assembler *as, const char *section_name, struct span name) {
  struct section *section = enter_section(as, section_name, false);
  if (!section)
    return;
  uint32_t size_words =
      as_optional_operand(as) ? as_known_number(as, "the size", 0, COFF_MAX_SECTION_WORDS) : 1;
  bool is_blocked =
      as_optional_operand(as) && as_known_number(as, "the blocking flag", INT32_MIN, INT32_MAX);
  uint32_t alignment_words = as_optional_operand(as) ? scan_alignment(as) : 1;
  section->coff->flags |= is_blocked ? COFF_BLOCKED : 0;
  require_alignment(section, alignment_words);
  bool moves = is_blocked && !strcmp(section_name, ".bss");
  struct value address = {(int32_t)allocate(as, section, size_words, moves, alignment_words),
                          .section = section};
  as_define_label(as, name, address);
  as_list_value(as, address);
}

/* .bss NAME,WORDS,... */
static void run_bss(struct assembler *as, G_GNUC_UNUSED int variant) {
  if (as_at_end(as))
    as_error(as, as->at,
             ".bss reserves space, and is not selected like a section: write .bss NAME,WORDS");
  else
    reserve(as, ".bss", as_expect_name(as));
}

/* NAME .usect "SECTION",WORDS,... */
static void run_usect(struct assembler *as, G_GNUC_UNUSED int variant) {
  g_autofree char *name = as_scan_text(as, ", \t");
  reserve(as, name, as->statement.label);
}

/* .align [WORDS] and .even. Code may run into the padding, which is therefore made of NOPs. */
static void run_align(struct assembler *as, int default_words) {
  struct section *section = as->pass.section;
  uint32_t words = as_at_end(as) ? (uint32_t)default_words : scan_alignment(as);
  uint16_t fill =
      section->ends_in_code || section->coff->flags & COFF_TEXT ? isa_forms[ISA_NOP].opcode : 0;
  require_alignment(section, words);
  while (as_here(as).number % words && !as->stopped)
    as_emit(as, fill);
  section->field_bits = 0;
  as_define_label(as, as->statement.label, as_here(as));
}

/* .clink and .sblock, of the current section or of those named. They wait for the final pass, by
 * which every section exists. */
static void run_flag(struct assembler *as, int flag) {
  if (as_at_end(as)) {
    as->pass.section->coff->flags |= flag;
    return;
  }
  do {
    const char *at = skip_blanks(as->at);
    g_autofree char *name = as_scan_text(as, ", \t");
    struct section *section = g_hash_table_lookup(as->sections, name);
    if (section)
      section->coff->flags |= flag;
    else
      as_warning(as, at, "there is no section '%s' in this file", name);
  } while (as_optional_operand(as));
}

/* .note TEXT */
static void run_note(struct assembler *as, G_GNUC_UNUSED int variant) {
  coff_add_note(as->object, skip_blanks(as->at));
  as_skip_rest(as);
}

/* .loopbound MOST */
static void run_loop_bound(struct assembler *as, G_GNUC_UNUSED int variant) {
  g_autofree char *most = g_strdup_printf("%d", as_known_number(as, "the bound", 1, INT32_MAX));
  if (as->pass.is_repeating)
    as_error(as, as->statement.operation.start, ".loopbound goes before the RPT");
  as_place_symbol(
      coff_add_symbol(as->object, most, COFF_CLASS_LOOP_BOUND),
      (struct value){.number = (int32_t)as->pass.section->size_words, .section = as->pass.section});
}

const struct directive as_section_directives[] = {
    {".text", run_standard_section, COFF_TEXT, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".data", run_standard_section, COFF_DATA, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".sect", run_sect, false, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".asect", run_sect, true, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".bss", run_bss, 0, 0},
    {".usect", run_usect, 0, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".align", run_align, ISA_PAGE_WORDS, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".even", run_align, EVEN_WORDS, OWNS_LABEL | NOT_IN_STRUCTURE},
    {".clink", run_flag, COFF_CLINK, FINAL_PASS_ONLY},
    {".sblock", run_flag, COFF_BLOCKED, FINAL_PASS_ONLY},
    {".loopbound", run_loop_bound, 0, FINAL_PASS_ONLY | NOT_IN_STRUCTURE},
    {".note", run_note, 0, FINAL_PASS_ONLY | VERBATIM},
    {0},
};
