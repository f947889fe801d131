// What a library asks of the interpreter: the program's functions, and the part
// of libc that the two share.

#include "exec/Machine.h"
#include "exec/libc/Model.h"
#include "exec/native/NativeCalls.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::exec {

/// A function that cannot be called back gets a closure all the same, since it
/// may never be.
void NativeCalls::makeClosure(const Object &Code) {
  const auto *F = dyn_cast<Function>(Code.Site);
  if (!F)
    return;
  Message Out{{.What = native::Request::MakeClosure, .Address = Code.Base}};
  StringRef OfLibc;
  if (auto Called = expectedToOptional(native::Signature::of(*F))) {
    Out.Head.Result = Called->result();
    Out.Slots.assign(Called->slots());
    // Such as `free` or `strcmp`, which are harmless there.
    if (F->isDeclaration() && libc::standsAlone(F->getName()))
      OfLibc = F->getName();
  }
  exchange(std::move(Out), OfLibc);
}

std::optional<native::Slot> NativeCalls::callBack(const Message &In) {
  const auto &F = *cast<Function>(M.Objects.at(In.Head.Address)->Site);
  Expected<native::Signature> Called = native::Signature::of(F);
  if (!Called) {
    M.unsupported(toString(Called.takeError()));
    return std::nullopt;
  }
  SmallVector<Lanes> Arguments = Called->unpackArguments(
      In.Slots, std::bind_front(&NativeCalls::receivePointer, this));
  Lanes Result = M.callFromHost(F, Arguments);
  // A longjmp only abandons the library's frames. An exception would have to
  // run their handlers.
  if (std::optional<Exit> How = M.resumeAfterModel(); How == Exit::LongJump)
    M.interruptModel(*How);
  else if (How)
    M.unsupported("an exception that leaves a callback of a library");
  if (M.stopped())
    return std::nullopt;
  for (Scalar &Lane : Result)
    Lane = passValue(Lane, /*MayBeKept=*/true);
  return Called->packResult(Result, Arguments);
}

native::Slot NativeCalls::callShared(const Message &In) {
  using enum native::SharedFunction;
  static constexpr StringLiteral Names[] = {
      "calloc", "realloc", "memalign", "free", "malloc_usable_size", "read"};
  auto Which = native::SharedFunction(In.Head.Address);
  SmallVector<libc::LooseArgument, 3> Arguments;
  for (const native::Slot &Each : In.Slots)
    Arguments.push_back({Scalar::integer(64, Each.Words[0])});
  if (Which != Calloc && Which != Memalign) {
    libc::LooseArgument &Block = Arguments[Which == Read];
    Block = {Shared->pointerAt(Block.Value.low()), /*IsPointer=*/true};
  }
  uint64_t Result = libc::callModel({M, *Site, "", "", {}, {}},
                                    Names[size_t(Which)], Arguments)
                        .low();

  // The library's own writes to a new block may not show, so all of it counts
  // as initialized.
  if (Object *Block = Which <= Memalign ? M.Objects.at(Result) : nullptr) {
    if (Which != Realloc && Block->Bytes.isDense()) {
      Block->Bytes.fill(0, Which == Calloc ? 0 : Block->size(), {});
      Shared->shareZeros(*Block);
    } else {
      Shared->share(M.pointerTo(*Block));
      for (uint64_t Offset : seq(M.stopped() ? 0 : Block->size()))
        if (Block->Bytes.marks()[Offset] == mark::Uninitialized)
          Block->Bytes.set(Offset, {});
    }
  }
  return {{Result}, native::Class::Integer, 0, 0};
}

} // namespace irwhy::exec
