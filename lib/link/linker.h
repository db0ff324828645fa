/* The linker's model of a link, and the steps that link.c runs over it.
 *
 * Objects bring input sections. The commands gather those into output sections, and a layout gives
 * each output section one or more segments: runs of words with a load and a run address. A layout
 * can be made again from scratch, which is how placement and the linker's own tables settle. All of
 * it lives in the link's arena. Addresses and sizes count words. */
#ifndef C2XX_LINK_LINKER_H
#define C2XX_LINK_LINKER_H

#include "c2xx/coff.h"
#include "c2xx/link.h"
#include "script/script.h"

struct span {
  unsigned start, end; /* end is one past the last word */
};

struct address {
  unsigned page, word; /* pages 0 to 2 are the values of enum space */
};

struct object {
  struct coff_object *coff; /* NULL for the object that holds what the linker makes */
  const char *name;         /* for messages: "lib/main.obj", "rts2xx.lib(boot.obj)" */
  const char *file_name;    /* without folder or library */
  const char *library_name; /* without folder, or NULL */
  GPtrArray *sections;      /* of struct input_section, by their COFF index */
  struct symbol **symbols;  /* by their COFF index; NULL unless global */
};

struct symbol {
  const char *name;
  struct object *object; /* that defines it; NULL if the commands or the linker do */
  bool is_defined;
  bool is_weak;                  /* the definition yields to another */
  bool is_required;              /* by a reference that is not weak */
  bool is_load_label;            /* follows its section's load address */
  struct input_section *section; /* if NULL, `value` is absolute */
  int32_t value;                 /* else it is the offset in the section */
  struct segment *segment;       /* in which an assignment defined it, or NULL */
};

/* The field is to hold `addend` plus the address of `section`, if that is set, else of `symbol`, if
 * that is set. Once symbols are resolved, whatever points into a section has `section` set. */
struct relocation {
  unsigned offset_words;
  enum coff_relocation_type type;
  struct input_section *section;
  struct symbol *symbol;
  int32_t addend;
  bool to_load_address;
};

struct input_section {
  const char *name;
  struct object *object;
  unsigned index; /* in link.sections */
  unsigned size_words, alignment_words;
  const uint16_t *words; /* before relocation; NULL if uninitialized or empty */
  GArray *relocations;   /* of struct relocation */
  bool is_blocked;       /* lies within one data page, or starts one */
  bool is_discardable, is_kept;
  bool is_zeroed;      /* by the boot table */
  bool is_data;        /* initialized, and meant for data space */
  bool has_cinit;      /* a .cinit:NAME section initializes it */
  bool placed_by_user; /* a command names its file, or its whole BASE:NAME */

  struct output_section *home;   /* that the commands chose; NULL unless it is kept */
  struct output_section *output; /* `home`, unless placement moved it */

  struct segment *segment; /* in the latest layout; NULL if it found no room */
  unsigned offset_words;   /* in the segment */
};

/* A rule of SECTIONS with the inputs that it took. */
struct output_section {
  struct rule *rule;
  GPtrArray *members; /* of a GROUP or UNION: struct output_section */
  GPtrArray **taken;  /* for each of the rule's steps, its input sections */
  GPtrArray *rest;    /* the inputs that came by their name alone; they follow the steps */
  bool is_listed;     /* by the user, as opposed to a default or placement */
  bool is_moved;      /* made by output_add_moved() */
  bool is_overlaid;   /* shares its run addresses with others, so start-up does not copy it */
};

struct segment {
  struct output_section *output;
  struct address load, run;
  unsigned size_words;
  GPtrArray *inputs; /* by address */
  bool is_initialized;
  uint16_t *words;           /* relocated, once the layout is final; NULL if uninitialized */
  struct coff_section *coff; /* in the image, once that is made */
};

/* What the options of the request and of the command files come to. */
struct settings {
  const char *output_path, *map_path, *entry_symbol;
  GPtrArray *search_folders, *required_names, *global_names;
  long stack_words, heap_words; /* -1: not given */
  uint16_t fill;
  bool is_c_program, loader_initializes, is_relocatable;
  bool strips_symbols, hides_globals, warns_of_unlisted, keeps_unused, allows_shared_ram;
};

struct link {
  const struct link_request *request;
  const struct device *device;
  struct diagnostics *diag;
  struct arena *arena;
  struct settings settings;
  struct script *script; /* all command files, and then the defaults */
  bool has_default_memory;

  GPtrArray *objects, *libraries; /* of struct object and struct coff_archive, in link order */
  struct object *own_object;      /* holds the sections that the linker makes */
  GPtrArray *sections;            /* of struct input_section: all, kept or not, in link order */
  GPtrArray *symbols;             /* the global ones, as first named */
  GHashTable *symbols_by_name;
  struct symbol *entry; /* or NULL */

  GPtrArray *outputs;               /* of struct output_section, but for members of others */
  struct input_section *boot_table; /* NULL unless start-up code calls it */
  struct input_section *cinit;      /* the records that the linker rewrote, and the final zero */
  GPtrArray *cinit_sources;         /* the input sections that `cinit` replaces */

  /* The latest layout. */
  GPtrArray *segments;
  struct free_memory *free_memory;
  unsigned stack_words, heap_words;
};

/* objects.c */

/* Whether `name` is BASE or BASE:anything. */
bool section_name_matches(const char *name, const char *base);
/* A new, empty and kept input section of the linker's own object, in no output section yet. */
struct input_section *section_new(struct link *link, const char *name);

static inline struct address section_run_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->run.page, segment->run.word + section->offset_words};
}

static inline struct address section_load_address(const struct input_section *section) {
  const struct segment *segment = section->segment;
  return (struct address){segment->load.page, segment->load.word + section->offset_words};
}

/* symbols.c */

/* The global symbol, or NULL if nothing names it. */
struct symbol *symbol_find(const struct link *link, const char *name);

/* outputs.c */

/* For placement: an empty output section that runs at `run`, which need not lie in a MEMORY range.
 * It is allocated before all that have no fixed address, and these then avoid its words in both
 * spaces. It loads where its first input's home does, and start-up copies it, unless the caller
 * sets is_overlaid; overlaid ones may overlap each other. While empty, it leaves no trace. */
struct output_section *output_add_moved(struct link *link, const char *name, struct address run);
/* Appends `input` to `output`. Inputs keep that order, each at the next address that its alignment
 * and blocking allow. To undo it, set input->output = input->home. */
void output_take(struct output_section *output, struct input_section *input);

/* layout.c */

/* Allocates all output sections and sizes the linker's tables, from scratch. Returns whether all
 * fit; says why not if `report` is set. */
bool link_layout(struct link *link, bool report);

/* The first address from `word` on at which the section may start. */
unsigned section_next_start(const struct input_section *section, unsigned word);

/* memory.c */

/* Of struct span, ascending: the words of the page's MEMORY ranges that the latest layout left
 * free, also as seen from the other space. */
const GArray *memory_free_spans(const struct link *link, unsigned page);
/* The memory that answers at `address` when the image runs, or NULL. */
const struct device_window *memory_window_at(const struct link *link, struct address address);

#endif
