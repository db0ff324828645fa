/* The map file. Its first parts follow TI's layout, for the eyes and scripts that know it. */
#include "output.h"

#include "startup/startup.h"
#include "symbols.h"

#include <string.h>

enum { MAP_FORMAT_VERSION = 1 };

static void write_head(GString *out, const struct link *link, const struct coff_object *image) {
  g_autofree char *stars = g_strnfill(78, '*');
  g_string_append_printf(out, "%s\nc2xx linker map, format %d, for %s\n%s\n\n", stars,
                         MAP_FORMAT_VERSION, link->device->name, stars);
  g_string_append_printf(out, "OUTPUT FILE NAME:   <%s>\n", link->settings.output_path);
  g_string_append_printf(out, "ENTRY POINT SYMBOL: \"%s\"  address: %08x\n",
                         link->entry ? link->entry->name : "", image->entry_address);
  const char *password = image_password(link, image);
  if (password)
    g_string_append_printf(out, "SECURITY PASSWORD:  %s\n", password);
}

static unsigned used_words(const struct link *link, const struct range *range) {
  unsigned words = 0;
  g_autofree bool *is_used = g_new0(bool, range->size_words);
  FOR_EACH (struct segment, segment, link->segments) {
    const struct address starts[] = {segment->run, segment->load};
    for (size_t i = 0; segment_is_real(segment) && i < G_N_ELEMENTS(starts); i++) {
      unsigned end = MIN(starts[i].word + segment->size_words, range->origin + range->size_words);
      for (unsigned word = MAX(starts[i].word, range->origin);
           starts[i].page == range->page && word < end; word++) {
        words += !is_used[word - range->origin];
        is_used[word - range->origin] = true;
      }
    }
  }
  return words;
}

static void write_range(GString *out, const struct link *link, const struct range *range) {
  g_string_append_printf(out, "%-10s%08x  %09x  %08x     ", range->name, range->origin,
                         range->size_words, used_words(link, range));
  for (unsigned i = 0; RANGE_ATTRIBUTE_LETTERS[i]; i++) {
    if (range->attributes & 1U << i)
      g_string_append_c(out, RANGE_ATTRIBUTE_LETTERS[i]);
  }
  if (range->has_fill)
    g_string_append_printf(out, "      %04x", range->fill);
  g_string_append_c(out, '\n');
}

static void write_memory(GString *out, const struct link *link) {
  g_string_append(out, "\n\nMEMORY CONFIGURATION\n\n"
                       "           name     origin    length      used    attributes    fill\n"
                       "         --------  --------  ---------  --------  ----------  --------\n");
  for (unsigned page = 0; page <= SCRIPT_MAX_PAGE; page++) {
    g_autofree char *heading = g_strdup_printf("PAGE %u:", page);
    bool is_first = true;
    FOR_EACH (struct range, range, link->script->ranges) {
      if (range->page != page)
        continue;
      g_string_append_printf(out, "%-8s ", is_first ? heading : "");
      write_range(out, link, range);
      is_first = false;
    }
    g_string_append(out, is_first ? "" : "\n");
  }
}

static void start_row(GString *out, const struct segment *segment, unsigned offset_words,
                      unsigned size_words) {
  g_string_append_printf(out, "%18s%08x    %08x     ", "", segment->load.word + offset_words,
                         size_words);
}

static void write_hole(GString *out, const struct segment *segment, unsigned start, unsigned end) {
  if (start >= end)
    return;
  start_row(out, segment, start, end - start);
  g_string_append(out, "--HOLE--");
  if (segment->words)
    g_string_append_printf(out, " [fill = %04x]", segment->words[start]);
  g_string_append_c(out, '\n');
}

static void write_inputs(GString *out, const struct segment *segment) {
  unsigned end = 0;
  FOR_EACH (struct input_section, input, segment->inputs) {
    if (!input->size_words)
      continue;
    write_hole(out, segment, end, input->offset_words);
    start_row(out, segment, input->offset_words, input->size_words);
    if (input->object->library_name)
      g_string_append_printf(out, "%s : ", input->object->library_name);
    g_string_append_printf(out, "%s (%s)\n", input->object->file_name, input->name);
    end = input->offset_words + input->size_words;
  }
  write_hole(out, segment, end, segment->size_words);
}

static const char *attribute_of(const struct coff_section *section) {
  return section->flags & COFF_DSECT    ? "DSECT"
         : section->flags & COFF_NOLOAD ? "NOLOAD SECTION"
         : section->flags & COFF_COPY   ? "COPY SECTION"
         : !section->words              ? "UNINITIALIZED"
                                        : NULL;
}

static void write_section(GString *out, const struct coff_section *section) {
  g_string_append_printf(out, "%-10s %-4u %08x    %08x", section->name, section->page,
                         section->load_address, section->size_words);
  if (attribute_of(section))
    g_string_append_printf(out, "     %s", attribute_of(section));
}

static void write_sections(GString *out, const struct link *link, const struct coff_object *image) {
  g_string_append(out, "\nSECTION ALLOCATION MAP\n\n"
                       " output                                  attributes/\n"
                       "section   page    origin      length       input sections\n"
                       "--------  ----  ----------  ----------   ----------------\n");
  FOR_EACH (struct segment, segment, link->segments) {
    write_section(out, segment->coff);
    if (segment_loads_apart(segment))
      g_string_append_printf(out, "     RUN ADDR = %08x PAGE %u%s", segment->run.word,
                             segment->run.page,
                             boot_copies(link, segment) ? ", copied at start-up" : "");
    g_string_append_c(out, '\n');
    write_inputs(out, segment);
    g_string_append_c(out, '\n');
  }
  FOR_EACH (struct coff_section, section, image->sections) {
    if (g_str_has_prefix(section->name, "$fill")) {
      write_section(out, section);
      g_string_append_printf(out, "     [fill = %04x]\n\n", section->words ? *section->words : 0);
    }
  }
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp((*(struct symbol *const *)a)->name, (*(struct symbol *const *)b)->name);
}

static int compare_addresses(gconstpointer a, gconstpointer b) {
  uint32_t first = symbol_value(*(struct symbol *const *)a);
  uint32_t second = symbol_value(*(struct symbol *const *)b);
  return (first > second) - (first < second);
}

static void write_symbols(GString *out, const struct link *link) {
  g_autoptr(GPtrArray) by_name = g_ptr_array_new();
  FOR_EACH (struct symbol, symbol, link->symbols) {
    if (symbol->strength && (!symbol->section || symbol->section->output))
      g_ptr_array_add(by_name, symbol);
  }
  g_ptr_array_sort(by_name, compare_names);
  g_autoptr(GPtrArray) by_address = g_ptr_array_copy(by_name, NULL, NULL);
  g_ptr_array_sort(by_address, compare_addresses);
  g_string_append(out, "\nGLOBAL SYMBOLS\n\n"
                       "address  name                            address  name\n"
                       "-------- ----                            -------- ----\n");
  FOR_EACH (struct symbol, left, by_name) {
    const struct symbol *right = by_address->pdata[left_index];
    g_string_append_printf(out, "%08x %-31s %08x %s\n", (uint32_t)symbol_value(left), left->name,
                           (uint32_t)symbol_value(right), right->name);
  }
  g_string_append_printf(out, "\n[%u symbols]\n", by_name->len);
}

GString *map_make(const struct link *link, const struct coff_object *image, const char *analyses) {
  GString *out = g_string_new(NULL);
  write_head(out, link, image);
  write_memory(out, link);
  write_sections(out, link, image);
  g_string_append(out, analyses);
  write_symbols(out, link);
  return out;
}
