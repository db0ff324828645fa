/* The initial contents of data memory: which words start-up zeroes, and the records of .cinit.
 *
 * When the boot table does both, the records of all objects are painted into one picture of data
 * memory and read back from it. Neighbours then share one record, and runs of zeros are left to the
 * zero fill. A record that reaches outside the zeroed variables may be writing to registers, so it
 * stays as it is, in its order.
 *
 * Unless the program reads them itself, a few records lose their headers and become block copies,
 * and long runs of bytes, such as texts, are packed two to a word. */
#include "startup.h"

#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

enum {
  HEADER_WORDS = 2, /* the count and the address */
  /* A longer run of zeros is worth the header of a new record, and the code that applies it. */
  MAX_BRIDGED_WORDS = 5,
  MAX_RECORD_WORDS = INT16_MAX,
  /* Code for so many copies is no longer than the headers and the loop that reads them. */
  MAX_COPIES = 7,
  WORDS_WORTH_A_COPY = 32, /* which takes a tenth of the loop's time */
  UNPACKING_WORDS = 18,
  MAX_PACKED_ZEROS = 32,
};

enum use {
  USE_FOREIGN, /* start-up must not touch it */
  USE_PADDING, /* it may */
  USE_ZERO,    /* it must be zeroed */
  USE_VALUE,   /* a record sets it */
};

struct picture {
  uint8_t use[ISA_SPACE_WORDS];
  uint16_t value[ISA_SPACE_WORDS];
};

/* Whether it is nothing but whole records. */
static bool is_well_formed(const struct input_section *section) {
  unsigned at = 0;
  while (at < section->size_words && section->words[at] && !relocation_find(section, at))
    at += HEADER_WORDS + section->words[at];
  return at == section->size_words;
}

static bool may_rewrite(const struct link *link) {
  FOR_EACH (struct input_section, section, link->sections) {
    for (guint i = 0; section->is_kept && i < section->relocations->len; i++) {
      const struct input_section *target = relocation_at(section, i)->section;
      if (target && section_is(target, ".cinit"))
        return false;
    }
  }
  FOR_EACH (struct input_section, source, link->cinit_sources) {
    if (!is_well_formed(source))
      return false;
  }
  return link->boot_table && !link->settings.loader_initializes;
}

void cinit_prepare(struct link *link) {
  FOR_EACH (struct input_section, section, link->sections) {
    if (section->is_kept && section->words && section_is(section, ".cinit"))
      g_ptr_array_add(link->cinit_sources, section);
  }
  if (!link->cinit_sources->len)
    return;
  link->rewrites_cinit = may_rewrite(link);
  FOR_EACH (struct input_section, source, link->cinit_sources)
    source->is_kept = !link->rewrites_cinit;
  link->cinit = section_new(link, ".cinit");
  link->cinit->words = ARENA_NEW(link->arena, uint16_t);
  link->cinit->size_words = 1;
}

void cinit_leave_to_loader(struct link *link) {
  if (!link->cinit || !link->settings.loader_initializes)
    return;
  struct output_section *output = link->cinit->home;
  output->type_flags = COFF_COPY;
  if (!coff_section_name_matches(output->rule->name, ".cinit"))
    diag_error(link->diag, output_location(output), "with -cr, .cinit cannot be part of '%s'",
               output->rule->name);
}

static void paint(struct picture *picture, unsigned start, unsigned size_words, enum use use) {
  for (unsigned word = start; word < MIN(start + size_words, ISA_SPACE_WORDS); word++)
    picture->use[word] = use;
}

/* A variable may have been laid over registers, for its address. */
static void protect_registers(const struct link *link, struct picture *picture) {
  for (unsigned word = 0, run_words; word < ISA_SPACE_WORDS; word += run_words) {
    const struct device_window *window =
        memory_run_at(link, (struct address){SPACE_DATA, word}, ISA_SPACE_WORDS - word, &run_words);
    if (window && window->memory->kind == MEMORY_REGISTERS)
      paint(picture, word, run_words, USE_FOREIGN);
  }
}

/* The program reaches a variable through data space, whatever page its rule names. */
static void paint_variables(const struct link *link, struct picture *picture) {
  FOR_EACH (struct segment, segment, link->segments) {
    if (segment->output->type_flags || segment->run.page == SPACE_IO)
      continue;
    const struct input_section *previous = NULL;
    FOR_EACH (struct input_section, input, segment->inputs) {
      if (!input->size_words)
        continue;
      unsigned start = section_run_address(input).word;
      unsigned gap_words =
          previous ? input->offset_words - previous->offset_words - previous->size_words : 0;
      if (input->is_zeroed && !segment->output->rule->steps->len)
        paint(picture, start - gap_words, gap_words, USE_PADDING);
      if (input->is_zeroed)
        paint(picture, start, input->size_words, USE_ZERO);
      previous = input;
    }
  }
  protect_registers(link, picture);
}

static void add_record(GArray *table, unsigned address, const uint16_t *values,
                       unsigned size_words) {
  uint16_t header[HEADER_WORDS] = {size_words, address};
  g_array_append_vals(table, header, HEADER_WORDS);
  g_array_append_vals(table, values, size_words);
}

static bool is_all_variables(const struct picture *picture, unsigned start, unsigned size_words) {
  for (unsigned word = start; word < start + size_words; word++) {
    if (word >= ISA_SPACE_WORDS || picture->use[word] < USE_ZERO)
      return false;
  }
  return true;
}

static void paint_record(struct link *link, struct picture *picture, GArray *table,
                         const uint16_t *record) {
  unsigned size_words = record[0], address = record[1];
  const uint16_t *values = record + HEADER_WORDS;
  if (link->rewrites_cinit && is_all_variables(picture, address, size_words)) {
    for (unsigned i = 0; i < size_words; i++) {
      picture->use[address + i] = values[i] ? USE_VALUE : USE_ZERO;
      picture->value[address + i] = values[i];
    }
  } else if (link->rewrites_cinit) {
    add_record(table, address, values, size_words);
  } else if (link->settings.loader_initializes) {
    paint(picture, address, size_words, USE_FOREIGN); /* set before start-up runs */
  }
}

static void paint_records(struct link *link, struct picture *picture, GArray *table) {
  FOR_EACH (struct input_section, source, link->cinit_sources) {
    g_autofree uint16_t *words = g_new(uint16_t, source->size_words);
    section_relocate(source, &SILENT_DIAGNOSTICS, words);
    for (unsigned at = 0;
         at + HEADER_WORDS + words[MIN(at, source->size_words - 1)] <= source->size_words;
         at += HEADER_WORDS + words[at])
      paint_record(link, picture, table, words + at);
  }
}

/* The next run that starts and ends with words of `use`, and bridges at most `max_gap_words` others
 * at a time, none of them foreign. It is empty at the end of memory. */
static struct span next_run(const struct picture *picture, unsigned from, enum use use,
                            unsigned max_gap_words, unsigned max_words) {
  while (from < ISA_SPACE_WORDS && picture->use[from] != use)
    from++;
  struct span run = {from, from};
  for (unsigned word = from; word < MIN(from + max_words, ISA_SPACE_WORDS) &&
                             picture->use[word] != USE_FOREIGN && word - run.end <= max_gap_words;
       word++) {
    if (picture->use[word] == use)
      run.end = word + 1;
  }
  return run;
}

/* The bytes from `start`, which a record sets, to the last that one sets. Empty unless enough. */
static struct span packable_run(const struct picture *picture, unsigned start) {
  struct span run = {start, start};
  unsigned plain_words = 0; /* that records would take */
  for (unsigned word = start;
       word < ISA_SPACE_WORDS && picture->use[word] != USE_FOREIGN &&
       picture->value[word] <= UINT8_MAX && word - run.end <= MAX_PACKED_ZEROS;
       word++) {
    if (picture->use[word] != USE_VALUE)
      continue;
    plain_words += MIN(word - run.end, MAX_BRIDGED_WORDS) + 1;
    run.end = word + 1;
  }
  bool pays = plain_words > (run.end - start) / 2 + UNPACKING_WORDS;
  return (struct span){pays ? start : run.end, run.end};
}

static void pack_run(struct link *link, struct picture *picture, struct span run, GArray *words) {
  struct cinit_record record = {run.start, run.end - run.start, words->len, .is_packed = true};
  unsigned half = (record.size_words + 1) / 2;
  for (unsigned word = run.start; word < run.start + half; word++) {
    uint16_t high = word + half < run.end ? picture->value[word + half] : 0;
    g_array_append_vals(words, &(uint16_t){picture->value[word] | high << CHAR_BIT}, 1);
  }
  g_array_append_val(link->cinit_records, record);
  paint(picture, run.start, record.size_words, USE_PADDING);
}

static void pack_bytes(struct link *link, struct picture *picture, GArray *words) {
  for (unsigned word = 0; word < ISA_SPACE_WORDS; word++) {
    struct span run =
        picture->use[word] == USE_VALUE ? packable_run(picture, word) : (struct span){word, word};
    if (run.start < run.end)
      pack_run(link, picture, run, words);
    word = MAX(word + 1, run.end) - 1;
  }
}

static void read_back_records(struct picture *picture, GArray *table) {
  struct span run = {0, 0};
  while (run = next_run(picture, run.end, USE_VALUE, MAX_BRIDGED_WORDS, MAX_RECORD_WORDS),
         run.start < run.end) {
    add_record(table, run.start, picture->value + run.start, run.end - run.start);
    paint(picture, run.start, run.end - run.start, USE_VALUE);
  }
}

static bool copies_are_better(const GArray *table) {
  unsigned count = 0;
  for (unsigned at = 0; at < table->len; at += HEADER_WORDS + g_array_index(table, uint16_t, at))
    count++;
  return count <= MAX_COPIES || count * WORDS_WORTH_A_COPY <= table->len;
}

static void strip_headers(struct link *link, GArray *table, GArray *words) {
  for (unsigned at = 0; at < table->len; at += HEADER_WORDS + g_array_index(table, uint16_t, at)) {
    const uint16_t *header = &g_array_index(table, uint16_t, at), *values = header + HEADER_WORDS;
    struct cinit_record record = {header[1], header[0], words->len, values[0], false};
    g_array_append_val(link->cinit_records, record);
    if (record.size_words > 1)
      g_array_append_vals(words, values, record.size_words);
  }
  g_array_set_size(table, 0);
}

/* Records in TI's format come first, and the bare words of the others after their end. */
static void rewrite_records(struct link *link, struct picture *picture, GArray *table) {
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint16_t));
  bool is_read_by_program = symbol_is_wanted(link, "cinit");
  if (!is_read_by_program)
    pack_bytes(link, picture, words);
  read_back_records(picture, table);
  if (!is_read_by_program && copies_are_better(table))
    strip_headers(link, table, words);
  link->walks_cinit = table->len > 0;
  g_array_set_size(table, table->len + link->walks_cinit);
  for (unsigned i = 0; i < link->cinit_records->len; i++)
    g_array_index(link->cinit_records, struct cinit_record, i).offset_words += table->len;
  g_array_append_vals(table, words->data, words->len);
  link->cinit->words = arena_copy(link->arena, table->data, table->len * sizeof(uint16_t));
  link->cinit->size_words = table->len;
}

GArray *cinit_build(struct link *link) {
  GArray *zero_spans = g_array_new(FALSE, FALSE, sizeof(struct span));
  g_array_set_size(link->cinit_records, 0);
  if (!link->boot_table)
    return zero_spans;
  g_autofree struct picture *picture = g_new0(struct picture, 1);
  g_autoptr(GArray) table = g_array_sized_new(FALSE, TRUE, sizeof(uint16_t), 1);
  paint_variables(link, picture);
  paint_records(link, picture, table);
  link->walks_cinit = link->cinit && !link->settings.loader_initializes;
  if (link->rewrites_cinit)
    rewrite_records(link, picture, table);
  /* Zeroing a word twice costs one cycle, and a second fill four words. */
  enum { MAX_REZEROED_WORDS = 256 };
  struct span run = {0, 0};
  while (run = next_run(picture, run.end, USE_ZERO, MAX_REZEROED_WORDS, ISA_SPACE_WORDS),
         run.start < run.end)
    g_array_append_val(zero_spans, run);
  return zero_spans;
}
