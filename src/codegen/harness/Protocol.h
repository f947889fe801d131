// What irwhy and Runner.c say to each other. Each message is three words of 64
// bits, a kind and two operands, and some are followed by bytes.

#ifndef IRWHY_CODEGEN_HARNESS_PROTOCOL_H
#define IRWHY_CODEGEN_HARNESS_PROTOCOL_H

enum IrwhyRequest : unsigned char {
  /// Address, size: keep a copy of this memory.
  IrwhySave,
  /// Put that copy back.
  IrwhyRestore,
  /// Address, size: map this memory. The reply is Done or Refused.
  IrwhyMap,
  /// Address, size, and that many bytes.
  IrwhyWrite,
  /// Address, size. The reply is Done with that many bytes, or Signal.
  IrwhyRead,
  /// Wrapper, function: give up any call in progress, and make this one. The
  /// reply is Done, Signal or InStub, as for the next two.
  IrwhyCall,
  /// Address: after Signal, go on from there.
  IrwhyJump,
  /// After InStub, return from the stub.
  IrwhyReturn,
};

enum IrwhyReply : unsigned char {
  IrwhyDone,
  /// In reply to a call: the heap is too small.
  IrwhyRefused,
  /// The signal, and the address of the instruction.
  IrwhySignal,
  IrwhyInStub,
};

/// The memory of a function's caller is mapped in aligned pieces of this size.
/// No more can be read at once.
enum : unsigned { IrwhyChunkBytes = 1 << 16 };

#endif
