// The harness for AArch64. X86_64.h says what it defines.

#define SYS_READ 63
#define SYS_WRITE 64
#define SYS_MMAP 222
#define SYS_MUNMAP 215
#define SYS_RT_SIGACTION 134
#define SYS_SIGALTSTACK 132
#define SYS_EXIT_GROUP 94
#define PC_IN_CONTEXT 55

__asm__(".text\n"
        ".globl irwhy_start, irwhy_syscall, irwhy_on_stack, irwhy_scramble\n"
        "irwhy_start:\n"
        "  stp xzr, xzr, [sp, -16]!\n"
        "  mov x8, 261; mov x0, 0; mov x1, 7; mov x2, sp; mov x3, 0; svc 0\n"
        "  cbz x0, 1f; brk 0\n"
        "1:add sp, sp, 16; b _start\n"
        "irwhy_syscall:\n"
        "  mov x8, x0; mov x0, x1; mov x1, x2; mov x2, x3\n"
        "  mov x3, x4; mov x4, x5; mov x5, x6; svc 0; ret\n"
        "irwhy_on_stack:\n"
        "  mov sp, x1; blr x0\n"
        "irwhy_scramble:\n"
        "  mov w0, 0xa5c3; dup v0.8h, w0\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  fmov x\\n, d0\n"
        "  .endr\n"
        "  .irp n, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23\n"
        "  mov v\\n\\().16b, v0.16b\n"
        "  .endr\n"
        "  ret\n");
