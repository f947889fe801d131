// Addresses, loads and stores. The code reaches the program's bytes only here,
// always after it has compared the pointer's tag with its object's key,
// and its address with that object's bounds.

#include "exec/jit/Compiler.h"
#include "exec/monitor/TypeTags.h"

using namespace llvm;

namespace irwhy::exec::jit {

/// Larger offsets are left to the handlers, so no sum of a few can overflow an
/// instruction's operand.
static constexpr uint64_t MaxOffset = 1 << 28;

/// Size bytes that are all \p Byte.
static uint64_t repeated(uint8_t Byte, unsigned Size) {
  return maxUIntN(8 * Size) / 0xFF * Byte;
}

/// Up to four tags that are all \p Tag.
static Word repeatedTag(TypeTag Tag, unsigned Size) {
  return Word::constant(maxUIntN(8 * Size) / 0xFFFF * Tag);
}

// After reach(), an access of Size bytes has these at hand. RDX is the start of
// the planes, RAX the offset of the access's end, and RCX that plus the size of
// the object. See Contents.h.

static Mem bitsAt(int64_t Size) { return {RDX, -Size, RAX}; }
static Mem marksAt(int64_t Size) { return {RDX, -Size, RCX}; }
static Mem typesAt(int64_t Size) { return {RDX, -2 * Size, RCX, 1}; }

Reg Compiler::entryFor(Word Tag) {
  if (Reg Known = Tag.isConstant() ? NoReg : Cache.factsOf(Tag.In).Entry;
      Known != NoReg) {
    Cache.pin(Known);
    return Known;
  }
  Reg Entry =
      copyOf(Tag.isConstant()
                 ? Word::constant((Tag.Constant >> EntryShift) * sizeof(Object))
                 : Tag);
  if (!Tag.isConstant()) {
    Asm.shift(Shifting::Right, 8, Entry, EntryShift);
    Asm.shift(Shifting::Left, 8, Entry, ConstantLog2<sizeof(Object)>());
    Cache.factsOf(Tag.In).Entry = Entry;
  }
  Asm.alu(Alu::Add, 8, Entry, Layout::objectTable(M));
  return Entry;
}

Reg Compiler::unlockedEntryFor(Word Tag, bool Writes) {
  Reg Entry = entryFor(Tag);
  if (Tag.isConstant()) {
    Asm.loadImmediate(RAX, Tag.Constant);
  } else {
    RegisterCache::Facts &Known = Cache.factsOf(Tag.In);
    if (Writes ? Known.MayWrite : Known.MayRead)
      return Entry;
    Known.IsUnmarked = Known.MayRead = true;
    Known.MayWrite = Writes;
  }
  Asm.alu(Alu::Cmp, 8, Tag.isConstant() ? RAX : Tag.In,
          Writes ? Layout::objectAt(Entry).WriteKey
                 : Layout::objectAt(Entry).ReadKey);
  fallBackIf(Cond::NE);
  return Entry;
}

Reg Compiler::liveEntryFor(Word Tag) {
  // Inlined code will most likely go on to read it.
  if (Tag.isConstant() || IsInlining || Cache.factsOf(Tag.In).MayRead)
    return unlockedEntryFor(Tag, /*Writes=*/false);
  Reg Entry = entryFor(Tag);
  Layout::ObjectMembers Own = Layout::objectAt(Entry);
  Label IsLocked = Asm.newLabel(), IsLive = Asm.newLabel();
  Asm.alu(Alu::Cmp, 8, Tag.In, Own.ReadKey);
  Asm.jumpIf(Cond::NE, IsLocked);
  Asm.bind(IsLive);
  OutOfLine.emplace_back([=, this, Refused = fallback()] {
    Asm.bind(IsLocked);
    Asm.load(8, RAX, Tag.In);
    Asm.aluImmediate(Alu::And, 8, RAX, int32_t(withoutBase(UINT64_MAX)));
    Asm.alu(Alu::Cmp, 8, RAX, Own.Id);
    Asm.jumpIf(Cond::NE, Refused);
    Asm.aluImmediate(Alu::Cmp, 1, Own.State, int32_t(Object::Life::Live));
    Asm.jumpIf(Cond::NE, Refused);
    Asm.jump(IsLive);
  });
  Cache.factsOf(Tag.In).IsUnmarked = true;
  return Entry;
}

bool Compiler::hasRoom(Operand Pointer, uint64_t Size) {
  if (Pointer.Bits.isConstant() || Pointer.Tag.isConstant())
    return false;
  const RegisterCache::Facts &Known = Cache.factsOf(Pointer.Bits.In);
  return Known.RoomFor == Pointer.Tag.In && Known.Room >= Size;
}

void Compiler::requireInside(Reg Entry, const Address &At, uint64_t Size) {
  if (Word Start = At.Start.Bits; Start.isConstant())
    Asm.loadImmediate(RAX, Start.Constant);
  else
    Asm.load(8, RAX, Start.In);
  Asm.alu(Alu::Sub, 8, RAX, Layout::objectAt(Entry).Base);
  // A start before the object is now a huge offset, or else this carries.
  if (uint64_t Extent = At.Offset + Size) {
    Asm.aluImmediate(Alu::Add, 8, RAX, int32_t(Extent));
    fallBackIf(Cond::B);
  }
  Asm.load(8, RCX, Layout::objectAt(Entry).Size);
  Asm.alu(Alu::Cmp, 8, RAX, RCX);
  fallBackIf(Cond::A);
  if (auto [Bits, Tag] = At.Start;
      !Bits.isConstant() && !hasRoom(At.Start, At.Offset + Size)) {
    Cache.factsOf(Bits.In).Room = At.Offset + Size;
    Cache.factsOf(Bits.In).RoomFor = Tag.In;
  }
}

void Compiler::requireAligned(const Address &At, uint64_t Mask) {
  Word Start = At.Start.Bits;
  if (Start.isConstant()) {
    if ((Start.Constant + At.Offset) & Mask)
      Asm.jump(fallback());
    return;
  }
  Reg Tested = Start.In;
  if (At.Offset & Mask) {
    Asm.lea(Tested = RAX, {Start.In, int64_t(At.Offset)});
  } else {
    uint32_t &Known = Cache.factsOf(Start.In).AlignmentMask;
    if (Mask <= Known)
      return;
    Known = Mask;
  }
  Asm.testImmediate(isUInt<8>(Mask) ? 1 : 4, Tested, int32_t(Mask));
  fallBackIf(Cond::NE);
}

/// The marks of its tag are yet to be checked.
Compiler::Address Compiler::readAddress(const Op &O) {
  if (!Pending)
    return {{read(bitsOf(O.A)), read(tagOf(O.A))}};
  Cache.unpinAll();
  Cache.pin(Pending->Start.Bits.In);
  Cache.pin(Pending->Start.Tag.In);
  return *std::exchange(Pending, std::nullopt);
}

/// Adds B times Imm2, if there is an index, and Imm.
bool Compiler::moveAddress(const Op &O) {
  auto [Bits, Tag] = readUnmarked(O.A);
  Reg Result = copyOf(Bits);
  if (O.Kind == OpKind::AddIndex) {
    Asm.multiplyImmediate(RAX, inRegister(signExtend(readPlain(O.B), O.Shift)),
                          int32_t(O.Imm2));
    Asm.alu(Alu::Add, 8, Result, RAX);
  }
  if (O.Imm)
    alu(Alu::Add, 8, Result, Word::constant(O.Imm));
  write(O, O.Result, {{Result}, Tag});
  return true;
}

static bool checksBounds(OpKind Kind) {
  return is_contained(
      {OpKind::AddConstantInBounds, OpKind::AddSignedIndexInBounds,
       OpKind::AddUnsignedIndexInBounds, OpKind::Load, OpKind::Store},
      Kind);
}

bool Compiler::moveAddressInBounds(const Op &O) {
  Address At = readAddress(O);
  if (O.Kind == OpKind::AddConstantInBounds && O.Imm < MaxOffset &&
      At.Offset < MaxOffset) {
    At.Offset += O.Imm;
  } else {
    if (!hasRoom(At.Start, At.Offset))
      requireInside(entryFor(At.Start.Tag), At, 0);
    Reg Moved = copyOf(At.Start.Bits);
    if (O.Kind != OpKind::AddConstantInBounds) {
      // As for the handler, an index is small enough that nothing overflows.
      Reg Index = inRegister(signExtend(readPlain(O.B), O.Shift));
      if (O.Kind == OpKind::AddUnsignedIndexInBounds) {
        Asm.aluImmediate(Alu::Cmp, 8, Index, INT32_MAX);
        fallBackIf(Cond::A);
      } else if (O.Shift < 32) {
        Asm.loadSigned(4, RAX, Index);
        Asm.alu(Alu::Cmp, 8, RAX, Index);
        fallBackIf(Cond::NE);
      }
      if (isPowerOf2_64(O.Imm2) && O.Imm2 <= 8) {
        Asm.lea(Moved, {Moved, 0, Index, uint8_t(Log2_64(O.Imm2))});
      } else {
        Asm.multiplyImmediate(RAX, Index, int32_t(O.Imm2));
        Asm.alu(Alu::Add, 8, Moved, RAX);
      }
    }
    if (At.Offset + O.Imm)
      alu(Alu::Add, 8, Moved, Word::constant(At.Offset + O.Imm));
    At = {{{Moved}, At.Start.Tag}};
  }
  if (feedsOnlyNext(O) && checksBounds((&O)[1].Kind) && (&O)[1].Rest == 0) {
    Pending = At;
    return true;
  }

  requireUnmarked(At.Start.Tag);
  if (!hasRoom(At.Start, At.Offset))
    requireInside(entryFor(At.Start.Tag), At, 0);
  Word Result = At.Start.Bits;
  if (Result.isConstant())
    Result.Constant += At.Offset;
  else if (At.Offset)
    Asm.lea(Result.In = Cache.allocate(Asm),
            {At.Start.Bits.In, int64_t(At.Offset)});
  write(O, O.Result, {Result, At.Start.Tag});
  return true;
}

/// Checks an access, which is Imm past its pointer. Imm2 is the pointer's
/// alignment less one. Returns the object's entry.
Reg Compiler::reach(const Op &O, Address At, unsigned Size) {
  Reg Entry = unlockedEntryFor(At.Start.Tag, O.Kind == OpKind::Store);
  requireAligned(At, O.Imm2);
  requireInside(Entry, At, O.Imm + Size);
  Asm.alu(Alu::Add, 8, RCX, RAX);
  Asm.load(8, RDX, Layout::objectAt(Entry).Planes);
  return Entry;
}

/// Most bytes have the load's own tag. Others must all have one that is known
/// to alias it.
void Compiler::requireType(const Op &Load, unsigned Size, Reg Scratch) {
  TypeTag Own = Load.Data ? M.Tags.of(*Load.Source) : 0;
  if (!Own || M.Tags.aliasesAll(Own))
    return;
  Label Differs = Asm.newLabel(), Allowed = Asm.newLabel();
  Mem Types = typesAt(Size);
  unsigned Part = std::min(2 * Size, 8U);
  Asm.loadImmediate(Scratch, repeatedTag(Own, Part).Constant);
  for (unsigned Offset = 0; Offset != 2 * Size; Offset += Part) {
    Asm.alu(Alu::Cmp, Part, Scratch, Types + Offset);
    Asm.jumpIf(Cond::NE, Differs);
  }
  Asm.bind(Allowed);

  OutOfLine.emplace_back([=, this, Known = Load.Data, Refused = fallback()] {
    Asm.bind(Differs);
    Asm.load(std::max(Size, 2U), Scratch, Types);
    // The first half repeats from one tag on, and from the middle.
    for (unsigned Offset : {2U, Size}) {
      if (Size > 1) {
        Asm.alu(Alu::Cmp, Size, Scratch, Types + Offset);
        Asm.jumpIf(Cond::NE, Refused);
      }
    }
    Asm.load(2, Scratch, Scratch);
    Asm.loadAddress(RCX, Known);
    Asm.aluImmediate(Alu::Cmp, 1, Mem{RCX, 0, Scratch}, 0);
    Asm.jumpIf(Cond::E, Refused);
    Asm.jump(Allowed);
  });
}

/// Zero for one that is left to its handler.
static unsigned sizeOfAccess(const Op &O) {
  bool IsNarrowPointer = (O.Aux & access::OfPointer) && O.Shift != 0;
  return O.Imm2 < MaxOffset && !IsNarrowPointer ? divideCeil(64 - O.Shift, 8)
                                                : 0;
}

bool Compiler::load(const Op &O) {
  unsigned Size = sizeOfAccess(O);
  if (!Size)
    return false;
  Reg Entry = reach(O, readAddress(O), Size), Bits = Cache.allocate(Asm);
  bool IsFlag = O.Shift == 63;
  Word Tag;
  if (O.Aux & access::OfPointer) {
    // Bytes with no marks are a pointer with no provenance, such as null.
    Label Done = Asm.newLabel();
    Tag = {Cache.allocate(Asm)};
    Asm.load(8, Tag.In, marksAt(8));
    Asm.test(8, Tag.In, Tag.In);
    Asm.jumpIf(Cond::E, Done);
    Asm.loadImmediate(Bits, repeated(mark::Pointer, 8));
    Asm.alu(Alu::Cmp, 8, Tag.In, Bits);
    fallBackIf(Cond::NE);
    Asm.testImmediate(1, RAX, 7);
    fallBackIf(Cond::NE);
    Asm.load(8, Tag.In, Layout::objectAt(Entry).Pointers);
    Asm.load(8, Tag.In, Mem{Tag.In, -8, RAX});
    Asm.bind(Done);
    Cache.factsOf(Tag.In).IsUnmarked = true;
  } else if (PassesPoisonOn && !IsFlag &&
             !M.ValueAttrs.ofMetadata(*O.Source).NoUndef) {
    // One poison byte makes all of the value poison.
    Tag = {Cache.allocate(Asm)};
    Asm.load(Size, Tag.In, marksAt(Size));
    Asm.loadImmediate(Bits, ~repeated(mark::Poison, 8));
    Asm.test(8, Tag.In, Bits);
    fallBackIf(Cond::NE);
    Asm.test(8, Tag.In, Tag.In);
    Asm.setIf(Cond::NE, Tag.In);
    Cache.factsOf(Tag.In).IsAtMostPoison = true;
  } else {
    Asm.aluImmediate(Alu::Cmp, Size, marksAt(Size), 0);
    fallBackIf(Cond::NE);
  }
  requireType(O, Size, Bits);
  Asm.load(Size, Bits, bitsAt(Size));
  if (IsFlag) {
    Asm.aluImmediate(Alu::Cmp, 4, Bits, 1);
    fallBackIf(Cond::A);
  }
  write(O, O.Result, {{Bits}, Tag});
  return true;
}

/// Result is the tag that the bytes get, in a module that has any.
bool Compiler::store(const Op &O) {
  unsigned Size = sizeOfAccess(O);
  if (!Size)
    return false;
  Address At = readAddress(O);
  bool IsPointer = O.Aux & access::OfPointer;
  auto [Bits, Tag] = IsPointer ? Operand{read(bitsOf(O.B)), read(tagOf(O.B))}
                               : readInteger(O.B);
  // What follows has no scratch register to spare for a large constant.
  if (Size == 8 && Bits.isConstant() && !isInt<32>(int64_t(Bits.Constant)))
    Bits = {copyOf(Bits)};
  Reg Marks = NoReg;
  if (!Tag.isZero()) {
    Tag = {inRegister(Tag)};
    Marks = Cache.allocate(Asm);
  }
  Reg Entry = reach(O, At, Size);

  if (IsPointer && Marks != NoReg) {
    // The monitor must learn where an argument that it tracks is stored.
    Label Done = Asm.newLabel();
    Asm.testImmediate(4, Tag.In, (1 << GenerationShift) - 1);
    fallBackIf(Cond::NE);
    Asm.test(8, Tag.In, Tag.In);
    Asm.jumpIf(Cond::E, Done);
    Asm.testImmediate(1, RAX, 7);
    fallBackIf(Cond::NE);
    Asm.load(8, Marks, Layout::objectAt(Entry).Pointers);
    Asm.test(8, Marks, Marks);
    fallBackIf(Cond::E);
    Asm.store(8, {Marks, -8, RAX}, Tag.In);
    Asm.bind(Done);
  }
  HasStored = true;
  storeWord(Asm, Size, bitsAt(Size), Bits);
  if (Marks == NoReg) {
    Asm.storeImmediate(Size, marksAt(Size), 0);
  } else {
    Asm.loadImmediate(Marks,
                      repeated(IsPointer ? mark::Pointer : mark::Poison, Size));
    Asm.test(8, Tag.In, Tag.In);
    Asm.moveIf(Cond::E, Marks, Tag.In);
    Asm.store(Size, marksAt(Size), Marks);
  }
  if (M.Tags.empty())
    return true;
  // A byte that may alias anything needs no tag. See Contents::setType().
  if (Size == 1 && (!O.Result || M.Tags.aliasesAll(O.Result))) {
    Label HasTag = Asm.newLabel(), Done = Asm.newLabel();
    Asm.aluImmediate(Alu::Cmp, sizeof(TypeTag), typesAt(Size), 0);
    Asm.jumpIf(Cond::NE, HasTag);
    Asm.bind(Done);
    OutOfLine.emplace_back([=, this] {
      Asm.bind(HasTag);
      Asm.storeImmediate(sizeof(TypeTag), typesAt(Size), 0);
      Asm.jump(Done);
    });
    return true;
  }
  unsigned Part = std::min(2 * Size, 8U);
  Asm.loadImmediate(RAX, repeatedTag(O.Result, Part).Constant);
  for (unsigned Offset = 0; Offset != 2 * Size; Offset += Part)
    Asm.store(Part, typesAt(Size) + Offset, RAX);
  return true;
}

} // namespace irwhy::exec::jit
