#include "exec/Frame.h"
#include "exec/Shape.h"
#include "exec/lower/Code.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace irwhy::exec {

const Function *Frame::function() const { return Code->Source; }

const CallBase *Frame::callSite() const {
  return Call ? cast<CallBase>(Call->Source) : nullptr;
}

void writeSlots(Slot *To, ArrayRef<Scalar> Value) {
  for (const Scalar &Lane : Value)
    for (unsigned Word = 0; Word != Lane.Bits.getNumWords(); ++Word)
      *To++ = {.Bits = Lane.Bits.getRawData()[Word],
               .Tag = Lane.Object | Lane.Marks,
               .UndefBits = Lane.has(mark::Undef)
                                ? Lane.UndefBits.getRawData()[Word]
                                : 0,
               .Origin = Lane.Origin};
}

static APInt gather(const Slot *From, unsigned Width, uint64_t Slot::*Field) {
  if (Width <= 64)
    return {Width, From->*Field};
  SmallVector<uint64_t, 4> Words;
  for (const Slot &Word : ArrayRef(From, APInt::getNumWords(Width)))
    Words.push_back(Word.*Field);
  return {Width, Words};
}

Scalar readSlot(const Slot &From, unsigned Width) {
  Scalar Lane{.Bits = gather(&From, Width, &Slot::Bits),
              .Object = From.Tag - From.marks(),
              .Origin = From.marks() ? From.Origin : 0,
              .Marks = From.marks()};
  if (Lane.has(mark::Undef))
    Lane.UndefBits = gather(&From, Width, &Slot::UndefBits);
  return Lane;
}

Lanes readSlots(const Slot *From, const Shape &Form) {
  Lanes Value;
  for (auto [Ty, Width] : Form.Leaves) {
    Value.push_back(readSlot(*From, Width));
    From += APInt::getNumWords(Width);
  }
  return Value;
}

} // namespace irwhy::exec
