; int twice(int x), by TI's calling convention
        .global _twice
_twice: MAR     *-
        LACC    *+,1
        RET
