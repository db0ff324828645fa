-e start
SECTIONS { .text: > PSARAM PAGE 0 }
