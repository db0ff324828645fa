/* The linker's model of a link. Each folder is a step that link.c runs over it, and has a header.
 *
 * Objects bring input sections. The commands gather those into output sections, and a layout gives
 * each output section one or more segments: runs of words with a load and a run address. A layout
 * can be made again from scratch, which is how placement and the linker's own tables settle. All of
 * it lives in the link's arena. Addresses and sizes count words. */
#ifndef C2XX_LINK_MODEL_H
#define C2XX_LINK_MODEL_H

#include "c2xx/coff.h"
#include "c2xx/link.h"
#include "c2xx/notes.h"
#include "script/script.h"

#define RUNTIME_LIBRARY_NAME "rts2xx.lib"
#define DELAY_LINE_SECTION ".bss:daram"

enum { INTERRUPT_LEVELS = 6, VECTOR_WORDS = 2, STACK_POINTER = 1 /* AR1 */ };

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
  GBytes *contents;         /* of its file or member */
  GPtrArray *notes;         /* of struct note */
  bool is_compiled;         /* by our compiler */
};

/* Of two definitions, the stronger one stands. */
enum strength {
  UNDEFINED,
  DEFINED_BY_LINKER,
  DEFINED_WEAKLY,
  DEFINED_BY_LIBRARY,
  DEFINED_BY_OBJECT,
  DEFINED_BY_COMMANDS,
};

struct symbol {
  const char *name;
  enum strength strength;
  struct object *object; /* that defines it; NULL if the commands or the linker do */
  bool is_wanted;        /* by a reference that counts: kept, and not weak */
  bool is_variadic, is_used_by_assembly;
  bool is_load_label;            /* follows its section's load address */
  struct input_section *section; /* if NULL, `value` is absolute */
  int32_t value;                 /* else it is the offset in the section */
  struct output_section *output; /* in which an assignment defined it, or NULL */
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
  bool is_weak; /* if the symbol stays undefined, it is 0 */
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

  struct segment *segment; /* in the latest layout */
  unsigned offset_words;   /* in the segment */

  struct split *split; /* NULL unless it is a fragment of a function */
  unsigned offset_in_whole;
};

/* Overlays share addresses, so code is known by its section. With no section, it is nowhere. */
struct position {
  const struct input_section *section;
  unsigned offset_words;
};

/* A rule of SECTIONS with the inputs that it took. */
struct output_section {
  struct rule *rule;
  const struct output_section *parent; /* the GROUP or UNION around it, or NULL */
  GPtrArray *members;                  /* of a GROUP or UNION: struct output_section */
  GPtrArray **taken;                   /* for each of the rule's steps, its input sections */
  GPtrArray *rest;     /* the inputs that came by their name alone; they follow the steps */
  bool is_listed;      /* by the user, as opposed to a default or placement */
  bool is_packed;      /* the inputs of `rest` may fill the gaps that earlier ones left */
  bool is_moved;       /* made by output_add_moved() */
  bool is_vacated;     /* a moved one has taken its name and all its inputs */
  uint32_t type_flags; /* of its rule, or of the GROUP around that */
  bool is_overlaid;    /* shares its run addresses with others, so start-up does not copy it */

  /* In the latest layout. */
  GPtrArray *segments; /* one, unless it is split; none for a GROUP or UNION */
  struct address load, run;
  unsigned size_words;
  bool has_run, has_load;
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

/* The input section that brings .stack or .sysmem to its size. */
struct elastic {
  struct input_section *filler; /* NULL if the program has no such section */
  unsigned wanted_words;        /* in all */
  unsigned least_words;         /* to which it may shrink */
  unsigned other_words;         /* of the other inputs */
  bool may_shrink;              /* no option gave the size */
};

/* Words that the boot table sets by instructions of their own. */
struct cinit_record {
  unsigned address, size_words;
  unsigned offset_words; /* in link->cinit; a single word is not there, but in `value` */
  uint16_t value;
  bool is_packed; /* the second half of the words lie in the high bytes of the first */
};

/* What the options of the request and of the command files come to. */
struct settings {
  const char *output_path, *map_path, *entry_symbol;
  GPtrArray *search_folders, *required_names, *global_names; /* of strings: -i, -u, -g */
  GHashTable *ignored_options;                               /* those already mentioned */
  long stack_words, heap_words;                              /* -1: not given */
  unsigned coff_version;
  uint16_t fill;
  bool is_c_program, loader_initializes, is_relocatable;
  bool strips_symbols, hides_globals, warns_of_unlisted, keeps_unused, allows_shared_ram;
};

struct link {
  const struct link_request *request;
  const struct device *device;
  struct diagnostics *diag;
  unsigned earlier_errors; /* that `diag` held at the start */
  struct arena *arena;
  struct settings settings;
  struct script *script;      /* all command files, and then the defaults */
  unsigned listed_rule_count; /* the rules that are the user's come first */
  bool has_default_memory;
  /* If the chip is only inferred: the device with a password that it may also be, or NULL. */
  const struct device *lockable_device;

  GPtrArray *objects, *libraries; /* of struct object and struct coff_archive, in link order */
  GPtrArray *input_paths;         /* of the files read, and of sources */
  bool runtime_comes_first;       /* it was named before any object */
  struct object *whole_program;   /* compiled at link time, or NULL */
  GPtrArray *replaced_objects;    /* those that it stands for, by which messages name a place */
  struct object *own_object;      /* holds the sections that the linker makes */
  GPtrArray *sections;            /* of struct input_section: all, kept or not, in link order */
  GPtrArray *symbols;             /* the global ones, as first named */
  GHashTable *symbols_by_name;
  struct symbol *entry; /* or NULL */

  GPtrArray *outputs;               /* of struct output_section, but for members of others */
  GHashTable *outputs_by_name;      /* members too */
  struct input_section *boot_table; /* NULL unless start-up code calls it */
  struct input_section *cinit;      /* the records that the linker rewrote, and the final zero */
  GPtrArray *cinit_sources;         /* the input sections with records */
  bool rewrites_cinit;              /* then these are not kept: `cinit` replaces them */
  GArray *cinit_records;            /* of struct cinit_record */
  bool walks_cinit;                 /* the boot table also reads records in TI's format */
  struct elastic stack, heap;

  /* Of struct span, or NULL: the data that the linker keeps free, as the program reaches it by
   * number. */
  const GArray *numbered;

  /* The latest layout. */
  GPtrArray *segments;
  struct free_memory *free_memory;
  unsigned stack_words, heap_words;
};

static inline bool link_failed(const struct link *link) {
  return link->diag->errors > link->earlier_errors;
}

/* Whether the chip is not known, so that link->device is just one that the image would run on. */
static inline bool link_infers_device(const struct link *link) {
  return link->request->infers_device && !link->has_default_memory;
}

static inline bool object_is_runtime(const struct object *object) {
  return !g_strcmp0(object->library_name, RUNTIME_LIBRARY_NAME);
}

/* Whether it takes memory: a DSECT or COPY section does not. */
static inline bool segment_is_real(const struct segment *segment) {
  return segment->size_words && !(segment->output->type_flags & (COFF_DSECT | COFF_COPY));
}

static inline bool segment_is_loaded(const struct segment *segment) {
  return segment->size_words && segment->is_initialized && !segment->output->type_flags;
}

static inline bool segment_loads_apart(const struct segment *segment) {
  return segment->load.page != segment->run.page || segment->load.word != segment->run.word;
}

#endif
