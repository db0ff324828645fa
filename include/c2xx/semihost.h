/* Semihosting: how a simulated program asks the simulator for files, the console and the time.
 *
 * The simulator finds two labels in the image's symbol table and acts just before it runs the
 * instruction at either. Nothing else is needed, so the same image runs on a board.
 *
 *   C$$EXIT   ends the run. The exit status is the low 8 bits of ACC.
 *   C$$IO$$   carries out the request below AR1 and puts its result in all 32 bits of ACC.
 *             No other register changes, and the request itself takes no cycles.
 *
 * A request is laid out like the arguments of a C call: the operation at AR1-1, then each argument
 * below the one before (a long has its low word at the lower address). The whole target side of
 * `long host(int operation, ...)` is therefore
 *
 *   _host:    LACL #0
 *             SUB  #1      ; SEMIHOST_NO_HOST, which is the result on a board
 *   C$$IO$$:  RET
 *
 * A character is a word, of which the host sees the low 8 bits. Paths end in a zero word.
 * This header is plain C89, so that target code can include it too. */
#ifndef C2XX_SEMIHOST_H
#define C2XX_SEMIHOST_H

#define SEMIHOST_EXIT_SYMBOL "C$$EXIT"
#define SEMIHOST_REQUEST_SYMBOL "C$$IO$$"

/* These numbers are stored in images: add to them, and never change one. */
enum semihost_operation {
  SEMIHOST_OPEN = 1,   /* (const char *path, int flags): a descriptor */
  SEMIHOST_CLOSE = 2,  /* (int descriptor): 0 */
  SEMIHOST_READ = 3,   /* (int descriptor, char *to, unsigned count): how many; 0 at the end */
  SEMIHOST_WRITE = 4,  /* (int descriptor, const char *from, unsigned count): how many */
  SEMIHOST_SEEK = 5,   /* (int descriptor, long offset, int origin): the new position */
  SEMIHOST_REMOVE = 6, /* (const char *path): 0 */
  SEMIHOST_RENAME = 7, /* (const char *from, const char *to): 0 */
  SEMIHOST_CLOCK = 8,  /* (): CPU cycles since the run began, modulo 2^32 */
  SEMIHOST_TIME = 9    /* (): the host's seconds since 1970, modulo 2^32 */
};

/* Open from the start. Reading the console gives at most one line. */
enum { SEMIHOST_STDIN = 0, SEMIHOST_STDOUT = 1, SEMIHOST_STDERR = 2 };

enum semihost_open_flag {
  SEMIHOST_OPEN_READ = 1,
  SEMIHOST_OPEN_WRITE = 2,
  SEMIHOST_OPEN_CREATE = 4,
  SEMIHOST_OPEN_TRUNCATE = 8,
  SEMIHOST_OPEN_APPEND = 16,
  SEMIHOST_OPEN_EXCLUSIVE = 32, /* with CREATE: fail if the file exists */
  SEMIHOST_OPEN_WORDS = 64      /* keep all 16 bits: a character is two bytes, low first */
};

/* Offsets and positions count characters. */
enum semihost_origin { SEMIHOST_FROM_START = 0, SEMIHOST_FROM_HERE = 1, SEMIHOST_FROM_END = 2 };

/* Negative results. CLOCK and TIME cannot fail in the simulator. */
enum semihost_error {
  SEMIHOST_NO_HOST = -1,
  SEMIHOST_NOT_FOUND = -2,
  SEMIHOST_DENIED = -3, /* also: not below the folder of --files, or there is no such folder */
  SEMIHOST_BAD_DESCRIPTOR = -4,
  SEMIHOST_BAD_REQUEST = -5,
  SEMIHOST_TOO_MANY_FILES = -6,
  SEMIHOST_HOST_FAILED = -7
};

#endif
