/* Where the hardware stack has room for the return address of an outlined fragment. */
#ifndef CODEGEN_LEVELS_H
#define CODEGEN_LEVELS_H

#include "insn.h"

struct levels {
  unsigned *above; /* by function symbol: the most that its callers hold */
  unsigned *depth; /* likewise: the most that it takes, if all the room is used */
};

/* For the code as it stands. */
struct levels find_levels(struct arena *arena, const struct module *module);
/* For a fragment that makes no call, or only as its last instruction. */
bool has_room_for_fragment(const struct levels *levels, const struct function *fn);
/* For one that goes on after `call`. */
bool has_room_around(const struct levels *levels, const struct function *fn,
                     const struct insn *call);

#endif
