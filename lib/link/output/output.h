/* The files that a link writes: the image or partial object, and the map. */
#ifndef C2XX_LINK_OUTPUT_H
#define C2XX_LINK_OUTPUT_H

#include "model.h"

/* image.c */

/* The executable, for the latest layout. It lives as long as the link. */
struct coff_object *image_make(struct link *link);
/* For -r: one object that holds all the inputs. */
struct coff_object *partial_object_make(struct link *link);

/* image_symbols.c */

/* Where an input section lies in an output file; no section if it was dropped. */
struct destination {
  struct coff_section *section;
  unsigned run_word, load_word;
};

/* `destinations` is indexed like link->sections. Returns a table from each global struct symbol
 * that was written to its struct coff_symbol. */
GHashTable *image_add_symbols(struct link *link, struct coff_object *image,
                              const struct destination *destinations);

/* password.c */

/* Refuses an accidental password, and prints any other. */
void password_check(struct link *link, const struct coff_object *image);
/* The password as text, or NULL if the image leaves those words alone. */
const char *image_password(const struct link *link, const struct coff_object *image);

/* map.c */

GString *map_make(const struct link *link, const struct coff_object *image, const char *analyses);

#endif
