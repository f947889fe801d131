// The harness for 64-bit RISC-V. X86_64.h says what it defines.

#define SYS_READ 63
#define SYS_WRITE 64
#define SYS_MMAP 222
#define SYS_MUNMAP 215
#define SYS_RT_SIGACTION 134
#define SYS_SIGALTSTACK 132
#define SYS_EXIT_GROUP 94
#define PC_IN_CONTEXT 22

__asm__(".text\n"
        ".globl irwhy_start, irwhy_syscall, irwhy_on_stack, irwhy_scramble\n"
        "irwhy_start:\n"
        "  sd zero, -8(sp); sd zero, -16(sp)\n"
        "  li a7, 261; li a0, 0; li a1, 7; addi a2, sp, -16; li a3, 0; ecall\n"
        "  beqz a0, 1f; unimp\n"
        "1:tail _start\n"
        "irwhy_syscall:\n"
        "  mv a7, a0; mv a0, a1; mv a1, a2; mv a2, a3\n"
        "  mv a3, a4; mv a4, a5; mv a5, a6; ecall; ret\n"
        "irwhy_on_stack:\n"
        "  mv sp, a1; jalr a0\n"
        "irwhy_scramble:\n"
        "  li a0, 0xa5c3a5c3a5c3a5c3\n"
        "  .irp r, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, t6\n"
        "  mv \\r, a0\n"
        "  .endr\n"
        "  ret\n");
