/* Execution profiles: what the simulator counts, and the compiler and placement read.
 *
 * The linker stores a layout in every image: where each input section ("object") lies. With it the
 * recorder turns addresses into objects, so that a profile still applies after they have moved. A
 * profile holds counts, not times: with the instructions at hand, the linker can work out the
 * cycles of the same run for any other placement. The layout also has probes, which turn the counts
 * of branch instructions into those of the source (source_profile.h). Both formats are versioned
 * JSON, described in docs/placement.md. */
#ifndef C2XX_PROFILE_H
#define C2XX_PROFILE_H

#include "c2xx/diag.h"
#include "c2xx/source_profile.h"

#include <stdint.h>

/* The image's unloaded blob that holds the layout. */
#define PROFILE_LAYOUT_SECTION ".c2xx.layout"

enum { PROFILE_VERSION = 2 };

/* For an operand that an instruction does not have, or that lies in no object. */
enum { PROFILE_NONE = -1 };

struct profile_object {
  const char *name; /* of the input section */
  const char *file; /* tells equal names apart */
  uint32_t size_words;
  uint32_t checksum; /* of the contents before relocation */
  bool in_program;
  uint16_t address; /* where it runs */
  /* Overlaid objects only: lies at `address` from the moment that the instruction at `loaded_at`
   * runs. Otherwise PROFILE_NONE. */
  int32_t loaded_at;
  uint64_t entries; /* how often control came from elsewhere to its first word */
  double pace;      /* the work that one of its instructions stands for; 0 if it only waits */
};

/* In a layout: words of a split function, and where they lie. They override the object's place. */
struct profile_fragment {
  int32_t object;
  uint32_t offset_words, size_words;
  uint16_t address;
  int32_t loaded_at;
};

/* One instruction with one combination of operand objects. */
struct profile_site {
  int32_t code;
  uint32_t offset_words;
  int32_t data, other; /* objects of the operands, as in profile_step */
  uint64_t executions, taken, passes;
};

/* How often `entered` was entered with `other` having been entered since the time before. */
struct profile_alternation {
  int32_t entered, other;
  uint64_t count;
};

enum profile_event { PROFILE_ENTERED, PROFILE_TAKEN, PROFILE_NOT_TAKEN, PROFILE_READ };

/* Each time that the event happens at a word of an object, `times` is added to a counter. */
struct profile_probe {
  int32_t object;
  uint32_t offset_words;
  enum profile_event event;
  const char *function, *counter; /* as in source_profile.h */
  uint32_t times;
};

/* Objects are referred to by their index. */
struct profile {
  uint64_t cycles;
  GArray *objects, *sites, *alternations;
  GArray *probes, *fragments; /* of a layout */
  struct source_profile *source;
  GStringChunk *strings;
};

struct profile *profile_new(void);
void profile_free(struct profile *profile);
/* Copies the object and its names. */
void profile_add_object(struct profile *profile, const struct profile_object *object);
void profile_add_probe(struct profile *profile, const struct profile_probe *probe);

/* The stored form. A layout is a profile without counts. The caller frees the text. */
char *profile_format(const struct profile *profile);
/* Reports text that is not a profile, or is a newer one, and returns NULL. */
struct profile *profile_parse(struct diagnostics *diag, const char *path, const char *text,
                              size_t size_bytes);
struct profile *profile_load(struct diagnostics *diag, const char *path);

/* One executed instruction. RPT is one step, and all passes of the repeated instruction another. */
struct profile_step {
  uint16_t pc;
  bool taken;      /* it jumped, called or returned */
  uint32_t passes; /* under RPT; else 0 */
  /* The data address of the direct or indirect operand in the first pass. PROFILE_NONE if the
   * instruction does not access one. */
  int32_t data_address;
  /* The other address of BLDD, BLPD, MAC, MACD, TBLR and TBLW in the first pass, or PROFILE_NONE.
   */
  int32_t other_address;
  bool other_in_program;
};

struct profile_recorder;

/* `layout` is the contents of PROFILE_LAYOUT_SECTION, or NULL for an image without one, which is
 * then one object in each space. Returns NULL after reporting a bad layout. */
struct profile_recorder *profile_recorder_new(struct diagnostics *diag, const char *image_path,
                                              const char *layout, size_t size_bytes);
void profile_recorder_free(struct profile_recorder *recorder);

void profile_record(struct profile_recorder *recorder, const struct profile_step *step);

/* Writes what was recorded in a run of `cycles`. */
bool profile_recorder_write(struct profile_recorder *recorder, struct diagnostics *diag,
                            uint64_t cycles, const char *path);

#endif
