/* Errors (C11 7.5). There is one errno, shared by all tasks and handlers. */
#ifndef __C2XX_ERRNO_H
#define __C2XX_ERRNO_H

#define EDOM 1
#define ERANGE 2
#define ENOENT 3
#define EACCES 4
#define EFPOS 5
#define EILSEQ 6
#define EIO 7
#define EBADF 8
#define EINVAL 9
#define ENOMEM 10

extern int errno;
#define errno errno

#endif
