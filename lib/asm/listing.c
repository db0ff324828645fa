/* The listing: each line with its number, address and words, written as the final pass reads it.
 *
 * A word that the linker will change is marked as TI marks it: ! external, ' .text, " .data,
 * - uninitialized, + any other section. */
#include "listing.h"
#include "sections.h"
#include "source.h"

enum { DEFAULT_TAB_COLUMNS = 8, MIN_PAGE_LINES = 4, MIN_WIDTH_COLUMNS = 40, MAX_SETTING = 32767 };

/* What may be turned off. */
enum part {
  PART_ALL = 1 << 0,
  PART_EXPANSIONS = 1 << 1,
  PART_FALSE_BLOCKS = 1 << 2,
  PART_DETAILS = 1 << 3,       /* .asg, .eval and their like */
  PART_SUBSTITUTIONS = 1 << 4, /* a line as it was before substitution; off at first */
  PART_LATER_WORDS = 1 << 5,   /* of data, after the first */
  PART_CROSS_REFERENCE = 1 << 6,
};

enum setting { SETTING_LENGTH, SETTING_WIDTH, SETTING_TAB, SETTING_COUNT };

struct listing {
  GString *out;
  const char *source_name, *title;
  unsigned parts;
  unsigned settings[SETTING_COUNT]; /* a length or width of 0 is unlimited */
  unsigned page, lines_on_page;     /* no lines: a new page is due */

  /* Of the current statement */
  struct frame frame;
  unsigned depth, first_fixup;
  struct section *section;
  uint32_t first_word;
  struct value shown;
  bool has_shown;
  GPtrArray *messages;
};

void as_start_listing(struct assembler *as, const char *source_name) {
  if (!as->options->listing)
    return;
  as->listing = ARENA_NEW(as->arena, struct listing);
  *as->listing = (struct listing){
      .out = as->options->listing,
      .source_name = source_name,
      .title = "",
      .parts = ~(PART_SUBSTITUTIONS | (as->options->cross_reference ? 0 : PART_CROSS_REFERENCE)),
      .settings[SETTING_TAB] = DEFAULT_TAB_COLUMNS,
      .messages = arena_ptr_array(as->arena),
  };
}

static void put_row(struct listing *listing, const char *columns, const char *source) {
  GString *out = listing->out;
  if (!listing->lines_on_page) {
    listing->page++;
    g_string_append_printf(out, "%s%s, page %u%s%s\n\n", listing->page > 1 ? "\f" : "",
                           listing->source_name, listing->page, *listing->title ? ": " : "",
                           listing->title);
    listing->lines_on_page = 2;
  }
  size_t start = out->len, source_start = g_string_append(out, columns)->len;
  for (const char *c = source; *c; c++) {
    do {
      g_string_append_c(out, is_blank(*c) ? ' ' : *c);
    } while (*c == '\t' && (out->len - source_start) % listing->settings[SETTING_TAB]);
  }
  if (listing->settings[SETTING_WIDTH])
    g_string_truncate(out, start + listing->settings[SETTING_WIDTH]);
  while (out->len > start && out->str[out->len - 1] == ' ')
    g_string_truncate(out, out->len - 1);
  g_string_append_c(out, '\n');
  if (++listing->lines_on_page >= listing->settings[SETTING_LENGTH] &&
      listing->settings[SETTING_LENGTH])
    listing->lines_on_page = 0;
}

static char mark_of(struct value value) {
  if (!value.section)
    return value.symbol ? '!' : ' ';
  if (!value.section->words)
    return '-';
  return value.section->coff->flags & COFF_TEXT        ? '\''
         : !strcmp(value.section->coff->name, ".data") ? '"'
                                                       : '+';
}

/* "ADDRESS WORD" with its mark. The words of a statement must be asked for in order. */
static char *word_columns(struct assembler *as, uint32_t offset_words) {
  struct listing *listing = as->listing;
  const struct section *section = listing->section;
  char mark = ' ';
  if (listing->first_fixup < as->fixups->len) {
    const struct fixup *fixup = &g_array_index(as->fixups, struct fixup, listing->first_fixup);
    if (fixup->offset_words == offset_words) {
      mark = mark_of(fixup->target);
      listing->first_fixup++;
    }
  }
  return g_strdup_printf("%04x %04x%c", (uint16_t)(section->origin + offset_words),
                         g_array_index(section->words, uint16_t, offset_words), mark);
}

/* `level` is a digit for the depth of an expansion, or a letter for that of an included file. */
static void put_statement(struct listing *listing, unsigned line, const char *words,
                          const char *source) {
  char level = !listing->depth                     ? ' '
               : listing->frame.kind == FRAME_FILE ? 'A' + MIN(listing->depth - 1, 'Z' - 'A')
                                                   : '0' + MIN(listing->depth, 9);
  g_autofree char *number = line ? g_strdup_printf("%u", line) : g_strdup("");
  g_autofree char *columns = g_strdup_printf("%c%7s %-10s  ", level, number, words);
  put_row(listing, columns, source);
}

static char *first_columns(struct assembler *as, uint32_t end_word) {
  struct listing *listing = as->listing;
  if (listing->first_word < end_word)
    return word_columns(as, listing->first_word);
  if (listing->has_shown)
    return g_strdup_printf(is_address(listing->shown) ? "%04x" : "     %04x",
                           (uint16_t)listing->shown.number);
  const struct symbol *label = as_is_skipping(as) ? NULL : as_find_symbol(as, as->statement.label);
  return label && label->is_label ? g_strdup_printf("%04x", (uint16_t)label->value.number)
                                  : g_strdup("");
}

static void put_line(struct assembler *as, const struct directive *directive) {
  struct listing *listing = as->listing;
  const struct frame *frame = &listing->frame;
  uint32_t end_word = listing->section->size_words;
  if (listing->has_shown || (directive && !(listing->parts & PART_LATER_WORDS)))
    end_word = MIN(end_word, listing->first_word + 1);
  bool shows_both = as->line != as->raw_line->str && listing->parts & PART_SUBSTITUTIONS;
  bool shows_raw = shows_both || frame->kind == FRAME_FILE;
  g_autofree char *words = first_columns(as, end_word);
  put_statement(listing, frame->kind == FRAME_FILE ? frame->rest.line : 0, words,
                shows_raw ? as->raw_line->str : as->line);
  if (shows_both)
    put_row(listing, "#                    ", as->line);
  for (uint32_t i = listing->first_word + 1; i < end_word; i++) {
    g_autofree char *later = word_columns(as, i);
    put_statement(listing, 0, later, "");
  }
}

/* The body of a macro or loop, which its directive has taken from the file. */
static void put_body(struct assembler *as) {
  struct text body = as->listing->frame.rest;
  body.end = g_array_index(as->frames, struct frame, as->listing->depth).rest.start;
  g_autoptr(GString) line = g_string_new(NULL);
  while (as_take_line(&body, line))
    put_statement(as->listing, body.line, "", line->str);
}

static void put_messages(struct listing *listing) {
  for (unsigned i = 0; i < listing->messages->len; i++)
    put_row(listing, "*** ", listing->messages->pdata[i]);
  g_ptr_array_set_size(listing->messages, 0);
}

void as_list_before(struct assembler *as) {
  struct listing *listing = as->listing;
  if (!listing)
    return;
  put_messages(listing);
  listing->frame = *as_frame(as);
  listing->depth = as->frames->len - 1;
  listing->first_fixup = as->fixups->len;
  listing->section = as->pass.section;
  listing->first_word = as->pass.section->size_words;
  listing->has_shown = false;
}

void as_list_value(struct assembler *as, struct value value) {
  if (as->listing) {
    as->listing->shown = value;
    as->listing->has_shown = true;
  }
}

void as_list_last_word(struct assembler *as) {
  if (as->listing)
    as->listing->first_word--;
}

void as_list_use(struct assembler *as, struct symbol *symbol) {
  if (!as->listing || !as->frames->len)
    return;
  if (!symbol->references)
    symbol->references = arena_array(as->arena, sizeof(unsigned));
  g_array_append_val(symbol->references, as_frame(as)->rest.line);
}

void as_list_message(struct assembler *as, const char *severity, const char *text) {
  if (as->listing)
    g_ptr_array_add(as->listing->messages, arena_printf(as->arena, "%s: %s", severity, text));
}

void as_list_after(struct assembler *as, const struct directive *directive, bool was_skipped) {
  struct listing *listing = as->listing;
  if (!listing || as->stopped)
    return;
  unsigned flags = directive ? directive->flags : 0;
  unsigned needed = PART_ALL | (listing->frame.kind != FRAME_FILE ? PART_EXPANSIONS : 0) |
                    (was_skipped || flags & CONDITIONAL ? PART_FALSE_BLOCKS : 0) |
                    (flags & EXPANSION_DETAIL ? PART_DETAILS : 0);
  bool is_hidden = flags & UNLISTED || (listing->frame.expansion && *as->line == '!');
  if (listing->messages->len ||
      (listing->frame.is_listed && !is_hidden && !(needed & ~listing->parts))) {
    put_line(as, directive);
    if (listing->frame.kind == FRAME_FILE && flags & TAKES_BLOCK)
      put_body(as);
  }
}

static int compare_names(const void *a, const void *b) {
  return strcmp((*(const struct symbol *const *)a)->name, (*(const struct symbol *const *)b)->name);
}

static void put_symbol(struct listing *listing, const struct symbol *symbol) {
  g_autoptr(GString) row = g_string_new(NULL);
  if (symbol->pass)
    g_string_printf(row, "%-24s %04x%c %6u ", symbol->name, (uint16_t)symbol->value.number,
                    mark_of(symbol->value), symbol->defined_at.line);
  else
    g_string_printf(row, "%-24s %-13s", symbol->name, "REF");
  for (unsigned i = 0; symbol->references && i < symbol->references->len; i++)
    g_string_append_printf(row, " %u", g_array_index(symbol->references, unsigned, i));
  put_row(listing, row->str, "");
}

static void put_cross_reference(struct assembler *as) {
  g_autoptr(GPtrArray) symbols = g_ptr_array_copy(as->symbol_list, NULL, NULL);
  g_ptr_array_sort(symbols, compare_names);
  as->listing->lines_on_page = 0;
  put_row(as->listing, "Symbol                   Value Defined Used in lines", "");
  FOR_EACH (const struct symbol, symbol, symbols) {
    if (!symbol->is_local && (symbol->pass || symbol->is_used))
      put_symbol(as->listing, symbol);
  }
}

void as_finish_listing(struct assembler *as) {
  struct listing *listing = as->listing;
  if (!listing)
    return;
  put_messages(listing);
  g_string_append_printf(listing->out, "\nErrors: %u, warnings: %u\n", as->errors, as->warnings);
  if (listing->parts & PART_CROSS_REFERENCE)
    put_cross_reference(as);
}

/* A negative variant turns its part off. */
static void run_switch(struct assembler *as, int part) {
  if (as->listing)
    as->listing->parts = part < 0 ? as->listing->parts & ~-part : as->listing->parts | part;
}

/* .option LETTER, ... */
static void run_option(struct assembler *as, G_GNUC_UNUSED int variant) {
  static const struct {
    const char *letters;
    int part;
  } options[] = {{"BLTW", -PART_LATER_WORDS},
                 {"R", PART_LATER_WORDS | PART_EXPANSIONS},
                 {"M", -PART_EXPANSIONS},
                 {"D", -PART_DETAILS},
                 {"N", -PART_ALL},
                 {"O", PART_ALL},
                 {"X", PART_CROSS_REFERENCE}};
  for (; !as_at_end(as); as->at++)
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
      if (strchr(options[i].letters, g_ascii_toupper(*as->at)))
        run_switch(as, options[i].part);
}

/* .length LINES, .width COLUMNS, .tab COLUMNS */
static void run_setting(struct assembler *as, int setting) {
  static const int32_t minimum[] = {MIN_PAGE_LINES, MIN_WIDTH_COLUMNS, 1};
  static const int32_t maximum[] = {MAX_SETTING, MAX_SETTING, 2 * DEFAULT_TAB_COLUMNS};
  int32_t number = as_at_end(as) ? 0 : as_number(as, "the setting", 0, INT32_MAX);
  if (as->listing && number)
    as->listing->settings[setting] = CLAMP(number, minimum[setting], maximum[setting]);
}

static void run_title(struct assembler *as, G_GNUC_UNUSED int variant) {
  g_autofree char *title = as_scan_text(as, "");
  if (as->listing)
    as->listing->title = arena_strdup(as->arena, title);
}

static void run_page(struct assembler *as, G_GNUC_UNUSED int variant) {
  if (as->listing)
    as->listing->lines_on_page = 0;
}

enum { CONTROL = FINAL_PASS_ONLY | UNLISTED };

const struct directive as_listing_directives[] = {
    {".list", run_switch, PART_ALL, CONTROL},
    {".nolist", run_switch, -PART_ALL, CONTROL},
    {".mlist", run_switch, PART_EXPANSIONS, CONTROL},
    {".mnolist", run_switch, -PART_EXPANSIONS, CONTROL},
    {".fclist", run_switch, PART_FALSE_BLOCKS, CONTROL},
    {".fcnolist", run_switch, -PART_FALSE_BLOCKS, CONTROL},
    {".drlist", run_switch, PART_DETAILS, CONTROL},
    {".drnolist", run_switch, -PART_DETAILS, CONTROL},
    {".sslist", run_switch, PART_SUBSTITUTIONS, CONTROL},
    {".ssnolist", run_switch, -PART_SUBSTITUTIONS, CONTROL},
    {".option", run_option, 0, CONTROL},
    {".length", run_setting, SETTING_LENGTH, CONTROL},
    {".width", run_setting, SETTING_WIDTH, CONTROL},
    {".tab", run_setting, SETTING_TAB, CONTROL},
    {".title", run_title, 0, CONTROL},
    {".page", run_page, 0, CONTROL},
    {0},
};
