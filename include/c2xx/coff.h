/* TI COFF objects, executables and archives, in memory.
 *
 * The file's indices and offsets are pointers here, and what it says twice is held once: the writer
 * works out counts, "next symbol" indices and the chain of file symbols. Addresses and sizes count
 * words. An object owns all that it points to, in its arena. */
#ifndef C2XX_COFF_H
#define C2XX_COFF_H

#include "c2xx/arena.h"
#include "c2xx/diag.h"
#include "c2xx/isa_sizes.h"

#include <stdint.h>

enum {
  COFF_LATEST_VERSION = 2,
  COFF_MAX_SECTIONS = INT16_MAX,
  COFF_MAX_SECTION_WORDS = ISA_SPACE_WORDS
};

enum coff_page { COFF_PAGE_PROGRAM, COFF_PAGE_DATA, COFF_PAGE_IO };

enum coff_section_flag {
  COFF_DSECT = 0x0001,
  COFF_NOLOAD = 0x0002,
  COFF_COPY = 0x0010,
  COFF_TEXT = 0x0020, /* TI sets it for .text alone; we also do for .text:NAME */
  COFF_DATA = 0x0040, /* any other initialized section, even code */
  COFF_BSS = 0x0080,
  COFF_BLOCKED = 0x1000, /* within one data page, or from the start of one */
  COFF_CLINK = 0x4000,   /* may be removed if nothing refers to it */
};

struct coff_section {
  const char *name;
  unsigned index;                     /* in the object's list */
  uint32_t run_address, load_address; /* 0 in an object file */
  uint16_t page, run_page;            /* `page` is that of the load address */
  uint32_t size_words;
  uint32_t flags;          /* of enum coff_section_flag */
  unsigned alignment_log2; /* 0..15 */
  uint16_t *words;         /* size_words of them, or NULL if uninitialized or empty */
  GArray *relocations;     /* of struct coff_relocation */
};

enum coff_relocation_type {
  COFF_RELBYTE = 0x0F, /* the low 8 bits of the word */
  COFF_RELWORD = 0x10,
  COFF_RELLONG = 0x11, /* two words, low first */
  COFF_PARTLS7 = 0x28, /* a direct operand: the offset in the page */
  COFF_PARTMS9 = 0x29, /* LDP #symbol: the page */
  COFF_REL13 = 0x2A,   /* MPY #symbol */
};

/* The field is to hold `addend` plus the final address of `symbol`, or of the start of `section`,
 * modulo 2^16. What the field holds now does not matter. Exactly one of the two is set: a symbol
 * only if it is undefined, absolute, weak, a load-time label, or a global in a .clink section. */
struct coff_relocation {
  uint32_t offset_words; /* from the start of its own section */
  enum coff_relocation_type type;
  struct coff_symbol *symbol;
  struct coff_section *section;
  int32_t addend;
};

enum coff_class {
  COFF_CLASS_AUTO = 1, /* value: words from the frame pointer */
  COFF_CLASS_EXTERNAL = 2,
  COFF_CLASS_STATIC = 3,
  COFF_CLASS_REGISTER = 4,
  COFF_CLASS_LABEL = 6,
  COFF_CLASS_MEMBER = 8,   /* value: bits from the start of the struct */
  COFF_CLASS_ARGUMENT = 9, /* value: words from the frame pointer */
  COFF_CLASS_STRUCT_TAG = 10,
  COFF_CLASS_UNION_MEMBER = 11,
  COFF_CLASS_UNION_TAG = 12,
  COFF_CLASS_TYPEDEF = 13,
  COFF_CLASS_ENUM_TAG = 15,
  COFF_CLASS_ENUMERATOR = 16,
  COFF_CLASS_REGISTER_ARGUMENT = 17,
  COFF_CLASS_BIT_FIELD = 18,
  COFF_CLASS_LOAD_LABEL = 20,          /* .label: moves with its section's load address */
  COFF_CLASS_EXTERNAL_LOAD_LABEL = 21, /* the same, global */
  COFF_CLASS_BLOCK = 100,              /* .bb and .eb */
  COFF_CLASS_FUNCTION = 101,           /* .bf and .ef */
  COFF_CLASS_END_OF_MEMBERS = 102,     /* .eos */
  COFF_CLASS_FILE = 103,               /* the name is the source file of the symbols that follow */
  COFF_CLASS_PLACE = 106,      /* .debug: other tools pass over it, and `meaning` says what it is */
  COFF_CLASS_LOOP_BOUND = 107, /* .loopbound: its name is the number */
  COFF_CLASS_WEAK = 127,       /* global: yields to another definition; 0 if it stays undefined */
};

/* A type is a base type in the low four bits, under two-bit derivations, the outermost lowest. */
enum coff_base_type {
  COFF_TYPE_VOID = 0,
  COFF_TYPE_CHAR = 2,
  COFF_TYPE_SHORT = 3,
  COFF_TYPE_INT = 4, /* also of a symbol that has no debug information */
  COFF_TYPE_LONG = 5,
  COFF_TYPE_FLOAT = 6,
  COFF_TYPE_DOUBLE = 7,
  COFF_TYPE_STRUCT = 8,
  COFF_TYPE_UNION = 9,
  COFF_TYPE_ENUM = 10,
  COFF_TYPE_ENUMERATOR = 11,
  COFF_TYPE_UCHAR = 12,
  COFF_TYPE_USHORT = 13,
  COFF_TYPE_UINT = 14,
  COFF_TYPE_ULONG = 15,
};
enum coff_derivation { COFF_DERIVED_NONE, COFF_POINTER_TO, COFF_FUNCTION_OF, COFF_ARRAY_OF };
enum { COFF_BASE_TYPE_BITS = 4, COFF_DERIVATION_BITS = 2, COFF_MAX_DIMENSIONS = 4 };

static inline enum coff_derivation coff_outer_derivation(unsigned type) {
  return type >> COFF_BASE_TYPE_BITS & ((1 << COFF_DERIVATION_BITS) - 1);
}

enum coff_place {
  COFF_UNDEFINED,
  COFF_IN_SECTION,
  COFF_ABSOLUTE, /* also locals, arguments and members */
  COFF_DEBUG,    /* files, tags, typedefs: no value */
};

/* The code from `address` on comes from this line. */
struct coff_line {
  uint32_t address; /* like a symbol's value */
  uint32_t line;    /* from the start of the file */
  const char *file; /* NULL: the file symbol last before the function */
};

/* The function that holds the lines of a section assembled with -g. */
#define COFF_ASSEMBLY_FUNCTION "$ASM$"

/* In an image, the label FUNCTION+0xOFFSET starts a later fragment of a function that placement has
 * split. It has that fragment's lines. Such labels come in order, right before their function. */
#define COFF_FRAGMENT_MARK "+0x"

/* Debug symbols nest by their order: a tag, its members, .eos; and a function, .bf, its arguments,
 * locals and .bb ... .eb blocks, .ef. Whoever drops a function drops all of these with it. */
struct coff_symbol {
  const char *name;
  unsigned index; /* in the object's list */
  enum coff_place place;
  struct coff_section *section; /* if COFF_IN_SECTION */
  int32_t value;                /* in a section: its run address plus the offset */
  uint16_t type;
  enum coff_class storage_class;

  const char *meaning; /* of COFF_CLASS_PLACE, as docs/debugger.md describes it; else NULL */

  /* The rest is the auxiliary entry, and zero without one. */
  bool has_details;
  bool names_section;      /* stands for an input section, which starts at `value` */
  uint32_t size_words;     /* of a function, or of the section that it names */
  uint32_t size_bits;      /* of a variable, member or tag */
  struct coff_symbol *tag; /* of the base type, or that .eos closes; in the same object */
  uint16_t dimensions[COFF_MAX_DIMENSIONS];
  uint32_t line;          /* .bf, .ef: in the file; .bb, .eb: from the .bf line, which is 1 */
  uint32_t frame_words;   /* .bf */
  uint32_t register_mask; /* .bf */
  GArray *lines;          /* of a function: struct coff_line by address, or NULL */
};

struct coff_object {
  struct arena *arena;
  const char *name; /* for messages: "main.obj", "rts2xx.lib(boot.obj)" */
  unsigned version; /* of COFF: 0, 1 or 2 */
  bool executable;
  uint32_t entry_address;
  GPtrArray *sections; /* without those that hold blobs */
  GPtrArray *symbols;
  GPtrArray *notes; /* strings: the text of each .note */
  GPtrArray *blobs; /* of struct coff_blob */
};

/* Objects */

/* An empty COFF2 object. */
struct coff_object *coff_object_new(const char *name);
void coff_object_free(struct coff_object *object);
typedef struct coff_object coff_object; /* for g_autoptr(coff_object) alone */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(coff_object, coff_object_free)

/* Each appends a zeroed item with a copy of `name`. A new symbol is undefined. */
struct coff_section *coff_add_section(struct coff_object *object, const char *name, uint32_t flags);
struct coff_symbol *coff_add_symbol(struct coff_object *object, const char *name,
                                    enum coff_class storage_class);
void coff_add_note(struct coff_object *object, const char *text);

/* Appends a copy of another object's symbol. If that lies in a section, the copy lies in `section`,
 * and its value and lines move by `moved_words`. The copy has no tag: the caller sets it. */
struct coff_symbol *coff_copy_symbol(struct coff_object *object, const struct coff_symbol *symbol,
                                     struct coff_section *section, int32_t moved_words);

/* Linear searches; NULL if there is none. A symbol is found only if it is an address or a global
 * constant, and a global one is preferred. */
struct coff_section *coff_find_section(const struct coff_object *object, const char *name);
struct coff_symbol *coff_find_symbol(const struct coff_object *object, const char *name);

/* External, weak, or an external load-time label. */
bool coff_symbol_is_global(const struct coff_symbol *symbol);
/* A function, variable or label in a section, as opposed to a section's name or a debug mark. */
bool coff_symbol_is_address(const struct coff_symbol *symbol);
/* From the start of its section. */
unsigned coff_symbol_offset(const struct coff_symbol *symbol);
/* Has words that a loader puts into memory. */
bool coff_section_is_loaded(const struct coff_section *section);

/* A section named BASE:NAME holds the one function or variable NAME, and goes where BASE goes.
 * Whether `name` is `base`, or that and a colon and more. */
bool coff_section_name_matches(const char *name, const char *base);
/* The NAME after the last colon, or NULL if there is none. */
const char *coff_section_subject(const char *name);

/* Puts `address` (the target's, plus the addend) into the field that starts at `words`. Returns
 * false if it does not fit, which only COFF_RELBYTE and COFF_REL13 can find. */
bool coff_relocate(enum coff_relocation_type type, uint16_t *words, int32_t address);

/* Blobs: data of our own, each in a section that is never loaded */

#define COFF_BLOB_IR ".c2xx.ir"
enum { COFF_IR_VERSION = 1 }; /* an object with older IR is linked by its machine code */
#define COFF_BLOB_DEVICE ".c2xx.device"

struct coff_blob {
  const char *name; /* starts with ".c2xx." */
  unsigned version;
  const void *data; /* a NUL follows it */
  size_t size_bytes;
};

/* Stores a copy of the data, in place of any blob of that name. */
void coff_put_blob(struct coff_object *object, const char *name, unsigned version, const void *data,
                   size_t size_bytes);
/* NULL if there is no such blob; also NULL, after an error, if it is newer than `known_version`. */
const struct coff_blob *coff_get_blob(struct diagnostics *diag, const struct coff_object *object,
                                      const char *name, unsigned known_version);

/* Files. Each reports why it fails, and then returns NULL or false. */

bool coff_is_object(const void *data, size_t size_bytes);
struct coff_object *coff_parse(struct diagnostics *diag, const char *name, const void *data,
                               size_t size_bytes);
struct coff_object *coff_read(struct diagnostics *diag, struct location wanted_at,
                              const char *path);
GBytes *coff_serialize(struct diagnostics *diag, const struct coff_object *object);
bool coff_write(struct diagnostics *diag, const struct coff_object *object, const char *path);

/* Archives */

struct coff_member {
  const char *name;
  GBytes *data; /* need not be an object: libraries of sources and macros exist */
};

struct coff_archive {
  struct arena *arena;
  const char *name;
  GPtrArray *members; /* of struct coff_member */
  GHashTable *index;  /* private */
};

struct coff_archive *coff_archive_new(const char *name);
void coff_archive_free(struct coff_archive *archive);
typedef struct coff_archive coff_archive; /* for g_autoptr(coff_archive) alone */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(coff_archive, coff_archive_free)

bool coff_is_archive(const void *data, size_t size_bytes);
struct coff_archive *coff_archive_parse(struct diagnostics *diag, const char *name,
                                        const void *data, size_t size_bytes);
struct coff_archive *coff_archive_read(struct diagnostics *diag, struct location wanted_at,
                                       const char *path);
/* Writes a fresh index of the members' global definitions. */
bool coff_archive_write(struct diagnostics *diag, const struct coff_archive *archive,
                        const char *path);

/* Appends a member, which takes a reference to `data`. */
struct coff_member *coff_archive_add(struct coff_archive *archive, const char *name, GBytes *data);

/* The first member of a parsed archive that defines the global `symbol`, or NULL. */
const struct coff_member *coff_archive_find(const struct coff_archive *archive, const char *symbol);

/* Parses the member, as "archive(member)". The caller frees it. */
struct coff_object *coff_archive_load(struct diagnostics *diag, const struct coff_archive *archive,
                                      const struct coff_member *member);

/* The names that a member defines for others (none if it is no object), or NULL after an error. The
 * caller frees the array. */
GPtrArray *coff_member_definitions(struct diagnostics *diag, const struct coff_archive *archive,
                                   const struct coff_member *member);

/* The commands c2xx-ar and dspar. Each returns its exit status. */
int coff_archiver_command(char **argv);
int coff_archiver_ti_command(char **argv);

#endif
