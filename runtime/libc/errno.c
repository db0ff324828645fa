/* errno has a file of its own, since so many others need nothing else of the library. */
#include <errno.h>

int errno = 0;
