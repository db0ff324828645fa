/* Character classes (C11 7.4), of ASCII. Any int is a valid argument; none above 127 has a class.
 */
#ifndef __C2XX_CTYPE_H
#define __C2XX_CTYPE_H

int isalnum(int c);
int isalpha(int c);
int isblank(int c);
int iscntrl(int c);
int isdigit(int c);
int isgraph(int c);
int islower(int c);
int isprint(int c);
int ispunct(int c);
int isspace(int c);
int isupper(int c);
int isxdigit(int c);
int tolower(int c);
int toupper(int c);

int isascii(int c);
int toascii(int c);

#endif
