/* An image as the files of its ranges: its sections are laid into the cells of a memory, the gaps
 * filled if that is asked for, and each file's share of the cells cut into records. */
#include "convert.h"
#include "c2xx/files.h"

#include <string.h>

enum { EMPTY = -1, PASSWORD_ADDRESS = 0x40, PASSWORD_WORDS = 4 };

/* One page, as a range sees it. */
struct memory {
  const struct conversion *conversion;
  const struct rom *rom;
  unsigned page;
  unsigned cells_per_word;
  int32_t *cells;      /* MAX_ADDRESSES of them */
  unsigned first, end; /* of the part to write */
};

struct output {
  const char *path;
  struct records records;
};

unsigned hex_file_count(const struct rom *rom) {
  return rom->memory_bits / rom->file_bits;
}

static const struct selection *find_selection(const struct conversion *conversion,
                                              const char *name) {
  for (unsigned i = 0; i < conversion->selections->len; i++) {
    const struct selection *selection = &g_array_index(conversion->selections, struct selection, i);
    if (!strcmp(selection->section, name))
      return selection;
  }
  return NULL;
}

bool hex_is_converted(const struct conversion *conversion, const struct coff_section *section) {
  return coff_section_is_loaded(section) &&
         (!conversion->selections->len || find_selection(conversion, section->name));
}

static uint64_t address_of(const struct conversion *conversion, const struct rom *rom,
                           const struct coff_section *section) {
  const struct selection *selection = find_selection(conversion, section->name);
  return selection && selection->has_address
             ? selection->address
             : (uint64_t)section->load_address * (ISA_WORD_BITS / rom->memory_bits);
}

static bool takes_page(const struct conversion *conversion, const struct rom *rom, unsigned page) {
  return page == rom->page || (conversion->joins_pages && page < PAGE_COUNT);
}

/* The `index`th cell of a word. */
static int32_t part_of(const struct memory *memory, uint16_t word, unsigned index) {
  if (memory->cells_per_word == 1)
    return word;
  bool is_high = index % ISA_WORD_BYTES != (memory->conversion->order == HEX_HIGH_FIRST);
  return is_high ? word >> BYTE_BITS : (uint8_t)word;
}

static bool lay_section(struct memory *memory, const struct coff_object *image,
                        const struct coff_section *section) {
  uint64_t first = address_of(memory->conversion, memory->rom, section);
  for (unsigned i = 0; i < section->size_words * memory->cells_per_word; i++) {
    bool is_outside = first + i >= ISA_SPACE_WORDS * memory->cells_per_word;
    if (is_outside || memory->cells[first + i] != EMPTY) {
      diag_error(memory->conversion->diag, IN_FILE(image->name), "section '%s' %s", section->name,
                 is_outside ? "goes beyond the end of memory" : "overlaps another");
      return false;
    }
    memory->cells[first + i] = part_of(memory, section->words[i / memory->cells_per_word], i);
  }
  return true;
}

/* A range without a length shrinks to its data, but a raw file's start is always the origin. */
static void find_extent(struct memory *memory) {
  const struct rom *rom = memory->rom;
  memory->first = MIN(rom->origin, MAX_ADDRESSES);
  memory->end = rom->length ? MIN(rom->origin + rom->length, MAX_ADDRESSES) : MAX_ADDRESSES;
  if (rom->length)
    return;
  while (memory->end > memory->first && memory->cells[memory->end - 1] == EMPTY)
    memory->end--;
  while (memory->conversion->format != HEX_BINARY && memory->first < memory->end &&
         memory->cells[memory->first] == EMPTY)
    memory->first++;
}

static void fill_gaps(struct memory *memory) {
  unsigned fill = memory->rom->fill;
  bool sets_password = false;
  for (unsigned i = memory->first; i < memory->end; i++) {
    if (memory->cells[i] == EMPTY) {
      memory->cells[i] = part_of(memory, fill, i);
      sets_password |= i / memory->cells_per_word - PASSWORD_ADDRESS < PASSWORD_WORDS;
    }
  }
  if (sets_password && memory->page == COFF_PAGE_PROGRAM && fill && fill != ERASED_WORD)
    diag_warning(
        memory->conversion->diag, NOWHERE,
        "the fill covers 0x40 to 0x43, which makes 0x%04X the security password of an LF240xA",
        fill);
}

static uint32_t file_address(const struct memory *memory, unsigned cell) {
  const struct conversion *conversion = memory->conversion;
  uint32_t address = cell - (conversion->from_zero ? memory->rom->origin : 0);
  address *= conversion->counts_bytes ? memory->rom->file_bits / BYTE_BITS : 1;
  return address + (conversion->joins_pages ? memory->page * ISA_SPACE_WORDS : 0);
}

/* Stores what one file holds of a cell, and returns how many bytes that is. */
static unsigned put_cell(const struct memory *memory, unsigned cell, unsigned part,
                         uint8_t *bytes) {
  uint16_t value = memory->cells[cell];
  if (memory->rom->file_bits == BYTE_BITS) {
    bytes[0] = value >> part * BYTE_BITS;
    return 1;
  }
  unsigned high = memory->conversion->order == HEX_LOW_FIRST;
  bytes[high] = value >> BYTE_BITS;
  bytes[!high] = value;
  return ISA_WORD_BYTES;
}

/* A record never crosses a multiple of 64K, where Intel's format needs a new base. */
static unsigned cut_record(const struct memory *memory, unsigned first, unsigned part,
                           struct records *records) {
  const struct conversion *conversion = memory->conversion;
  unsigned capacity = hex_formats[conversion->format].record_bytes, cell = first;
  uint8_t *bytes = arena_alloc(conversion->arena, capacity);
  struct record record = {file_address(memory, first), .bytes = bytes};
  do {
    record.count += put_cell(memory, cell, part, bytes + record.count);
  } while (++cell < memory->end && memory->cells[cell] != EMPTY && record.count < capacity &&
           file_address(memory, cell) % ISA_SPACE_WORDS);
  g_array_append_val(records->list, record);
  return cell;
}

static bool convert_page(struct memory *memory, const struct coff_object *image,
                         struct output *outputs) {
  const struct conversion *conversion = memory->conversion;
  for (unsigned i = 0; i < MAX_ADDRESSES; i++)
    memory->cells[i] = EMPTY;
  FOR_EACH (const struct coff_section, section, image->sections) {
    if (section->page == memory->page && hex_is_converted(conversion, section) &&
        !lay_section(memory, image, section))
      return false;
  }
  find_extent(memory);
  if (memory->rom->is_filled || conversion->format == HEX_BINARY)
    fill_gaps(memory);
  for (unsigned part = 0; part < hex_file_count(memory->rom); part++)
    for (unsigned cell = memory->first; cell < memory->end;)
      cell = memory->cells[cell] == EMPTY ? cell + 1
                                          : cut_record(memory, cell, part, &outputs[part].records);
  if (memory->end <= memory->first ||
      file_address(memory, memory->end - 1) <= hex_formats[conversion->format].max_address)
    return true;
  diag_error(conversion->diag, NOWHERE,
             "the format %s has no addresses above 0x%X; let them count words",
             hex_formats[conversion->format].name, hex_formats[conversion->format].max_address);
  return false;
}

static bool convert_rom(const struct conversion *conversion, const struct rom *rom,
                        const struct coff_object *image, GArray *outputs) {
  for (unsigned part = 0; part < hex_file_count(rom); part++) {
    struct output output = {
        rom->paths->pdata[part],
        {arena_array(conversion->arena, sizeof(struct record)), conversion->address_bytes}};
    g_array_append_val(outputs, output);
  }
  g_autofree int32_t *cells = g_new(int32_t, MAX_ADDRESSES);
  for (unsigned page = rom->page; takes_page(conversion, rom, page); page++) {
    struct memory memory = {conversion, rom, page, ISA_WORD_BITS / rom->memory_bits,
                            .cells = cells};
    if (!convert_page(&memory, image,
                      &g_array_index(outputs, struct output, outputs->len - hex_file_count(rom))))
      return false;
  }
  return true;
}

static bool is_in_a_range(const struct conversion *conversion, const struct coff_section *section,
                          unsigned offset_words) {
  FOR_EACH (const struct rom, rom, conversion->roms) {
    uint64_t address =
        address_of(conversion, rom, section) + offset_words * (ISA_WORD_BITS / rom->memory_bits);
    if (takes_page(conversion, rom, section->page) && address >= rom->origin &&
        (!rom->length || address - rom->origin < rom->length))
      return true;
  }
  return false;
}

bool hex_check_selections(const struct conversion *conversion, const struct coff_object *image) {
  for (unsigned i = 0; i < conversion->selections->len; i++) {
    const char *name = g_array_index(conversion->selections, struct selection, i).section;
    if (!coff_find_section(image, name))
      diag_warning(conversion->diag, IN_FILE(image->name), "there is no section '%s'", name);
  }
  FOR_EACH (const struct coff_section, section, image->sections) {
    if (!image->executable && section->relocations->len) {
      diag_error(conversion->diag, IN_FILE(image->name), "this object has not been linked");
      return false;
    }
  }
  return true;
}

static void warn_of_words_left_out(const struct conversion *conversion,
                                   const struct coff_object *image) {
  FOR_EACH (const struct coff_section, section, image->sections) {
    unsigned left_out = 0;
    for (unsigned k = hex_is_converted(conversion, section) ? section->size_words : 0; k-- > 0;)
      left_out += !is_in_a_range(conversion, section, k);
    if (left_out)
      diag_warning(
          conversion->diag, IN_FILE(image->name),
          "%u of the %u words of section '%s' (page %u, 0x%04X) are in no range, and are left out",
          left_out, section->size_words, section->name, section->page, section->load_address);
  }
}

/* A programmer would take an empty file, and erase the chip. */
static bool check_contents(const struct conversion *conversion, const struct coff_object *image,
                           const GArray *outputs) {
  for (unsigned i = 0; i < outputs->len; i++)
    if (g_array_index(outputs, struct output, i).records.list->len)
      return true;
  diag_error(conversion->diag, IN_FILE(image->name),
             "there is nothing to convert in these sections and ranges");
  return false;
}

static bool check_path(const struct conversion *conversion, const struct coff_object *image,
                       GHashTable *taken, const char *path) {
  if (g_hash_table_add(taken, g_canonicalize_filename(path, NULL)) &&
      !file_is_same(path, image->name))
    return true;
  diag_error(conversion->diag, NOWHERE, "the output '%s' is also the input, or another output",
             path);
  return false;
}

static bool check_paths(const struct conversion *conversion, const struct coff_object *image,
                        const GArray *outputs) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (unsigned i = 0; i < outputs->len; i++)
    if (!check_path(conversion, image, taken, g_array_index(outputs, struct output, i).path))
      return false;
  return !conversion->map_path || check_path(conversion, image, taken, conversion->map_path);
}

static void describe_rom(GString *map, const struct conversion *conversion, const struct rom *rom,
                         const struct coff_object *image) {
  g_string_append_printf(map, "\nRange %s, page %u, memory of %u bits\n",
                         rom->name ? rom->name : "(all)", rom->page, rom->memory_bits);
  for (unsigned part = 0; part < hex_file_count(rom); part++)
    g_string_append_printf(map, "  bits %2u..%-2u  %s\n", part * rom->file_bits,
                           (part + 1) * rom->file_bits - 1, (const char *)rom->paths->pdata[part]);
  FOR_EACH (const struct coff_section, section, image->sections) {
    uint64_t first = address_of(conversion, rom, section),
             end = first + section->size_words * (ISA_WORD_BITS / rom->memory_bits);
    first = MAX(first, rom->origin);
    end = rom->length ? MIN(end, rom->origin + rom->length) : end;
    if (takes_page(conversion, rom, section->page) && hex_is_converted(conversion, section) &&
        first < end)
      g_string_append_printf(map, "  %08x..%08x  %s\n", (unsigned)first, (unsigned)end - 1,
                             section->name);
  }
}

static bool write_map(const struct conversion *conversion, const struct coff_object *image) {
  g_autoptr(GString) map = g_string_new(NULL);
  g_string_printf(map, "Input: %s\nFormat: %s\n", image->name,
                  hex_formats[conversion->format].name);
  for (unsigned i = 0; i < conversion->roms->len; i++)
    describe_rom(map, conversion, conversion->roms->pdata[i], image);
  return file_write(conversion->diag, conversion->map_path, map->str, map->len);
}

bool hex_convert(const struct conversion *conversion, const struct coff_object *image) {
  GArray *outputs = arena_array(conversion->arena, sizeof(struct output));
  bool is_sound = hex_check_selections(conversion, image);
  if (is_sound)
    warn_of_words_left_out(conversion, image);
  for (unsigned i = 0; is_sound && i < conversion->roms->len; i++)
    is_sound = convert_rom(conversion, conversion->roms->pdata[i], image, outputs);
  is_sound = is_sound && check_paths(conversion, image, outputs) &&
             check_contents(conversion, image, outputs);
  for (unsigned i = 0; is_sound && i < outputs->len; i++) {
    const struct output *output = &g_array_index(outputs, struct output, i);
    g_autoptr(GString) text = g_string_new(NULL);
    hex_formats[conversion->format].write(text, &output->records);
    is_sound = file_write(conversion->diag, output->path, text->str, text->len);
  }
  return is_sound && (!conversion->map_path || write_map(conversion, image));
}
