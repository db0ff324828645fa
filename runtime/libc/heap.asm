; The heap is the section .sysmem, to which the linker gives its size.

___c2xx_heap .usect ".sysmem",0
        .clink  ".sysmem"
        .def    ___c2xx_heap
