// The harness for x86-64. Every target's file defines the same things:
//
//   irwhy_start     The entry point. It sets the limit on open files to zero,
//                   as support/Confine.h requires, and goes on to `_start`.
//   irwhy_syscall   Takes a number and six arguments.
//   irwhy_on_stack  Calls a function, which does not return, on another stack.
//   irwhy_scramble  Fills the registers that a callee may clobber.
//   irwhy_restorer  Returns from a signal handler, if the kernel needs that.

#define SYS_READ 0
#define SYS_WRITE 1
#define SYS_MMAP 9
#define SYS_MUNMAP 11
#define SYS_RT_SIGACTION 13
#define SYS_SIGALTSTACK 131
#define SYS_EXIT_GROUP 231
/// The index of the program counter among the words of a `ucontext_t`.
#define PC_IN_CONTEXT 21
#define NEEDS_RESTORER

__asm__(".text\n"
        ".globl irwhy_start, irwhy_syscall, irwhy_on_stack, irwhy_scramble\n"
        ".globl irwhy_restorer\n"
        "irwhy_start:\n"
        "  push $0; push $0\n"
        "  mov $302, %eax; xor %edi, %edi; mov $7, %esi\n"
        "  mov %rsp, %rdx; xor %r10d, %r10d; syscall\n"
        "  test %rax, %rax; jz 1f; ud2\n"
        "1:pop %rdx; pop %rdx; jmp _start\n"
        "irwhy_syscall:\n"
        "  mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx\n"
        "  mov %r8, %r10; mov %r9, %r8; mov 8(%rsp), %r9; syscall; ret\n"
        "irwhy_on_stack:\n"
        "  mov %rsi, %rsp; fninit; call *%rdi\n"
        "irwhy_scramble:\n"
        "  movabs $0xa5c3a5c3a5c3a5c3, %rax\n"
        "  .irp r, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n"
        "  mov %rax, %\\r\n"
        "  .endr\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  movq %rax, %xmm\\n; punpcklqdq %xmm\\n, %xmm\\n\n"
        "  .endr\n"
        "  ret\n"
        "irwhy_restorer:\n"
        "  mov $15, %eax; syscall\n");
