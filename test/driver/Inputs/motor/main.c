#include <stdio.h>
/* prints what the configuration chose */
extern int first, second;
main() {
#ifdef _DEBUG
  printf("debug ");
#endif
#ifdef __OPTIMIZE__
  printf("optimized ");
#endif
  printf("%d %d %s\n", SPEED, speed(), &first < &second ? "ordered" : "as listed");
  return 0;
}
