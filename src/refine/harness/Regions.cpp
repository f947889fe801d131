// Where regions lie, and how large and how aligned they are.

#include "refine/harness/Regions.h"
#include "exec/Machine.h"
#include "exec/memory/Faults.h"
#include "exec/memory/Reach.h"
#include "refine/search/ValueTrace.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace irwhy::exec;

namespace irwhy::refine {

void Regions::begin(Environment &In, ValueProvider Provider,
                    ValueTrace *Tracer) {
  for (const Live &Used : Lives)
    M.Objects.entry(Used.Id).Bytes.clear();
  Env = &In;
  From = Provider;
  Trace = Tracer;
  Lives.clear();
  ByKey.clear();
  ByObject.clear();
  TagUses.resize(1);
  Violations.clear();
  WindowsUsed = StandIns = SharedEpoch = 0;

  if (Env->Regions.empty())
    Env->Regions.push_back({key::Absolute});
  for (Region &Each : Env->Regions)
    if (!M.stopped())
      activate(Each);
  for (auto [Index, Each] : enumerate(Env->Regions))
    for (const Region::Cell &Known : Each.Cells)
      if (!M.stopped())
        put(Index, Known.Offset, Known.Held);
}

/// Null if this version has dropped it, and a window must stand in.
const Object *Regions::findGlobal(const Region &Reg) {
  const GlobalVariable *Global = M.Program.module().getNamedGlobal(Reg.Symbol);
  if (Global && M.Harness->isUndefinedWeak(*Global)) {
    M.unsupported("a pointer into @" + Reg.Symbol + ", which is null");
    return nullptr;
  }
  if (Global && M.Built.Alone->isFromHarness(*Global))
    return &M.Objects.entry(
        M.Symbols.evaluate(*Global, *Global)->front().Object);
  if (Global || !Pair.mayBeDropped(Reg.Symbol))
    M.unsupported("comparing @" + Reg.Symbol +
                  ", which only one version shares with other modules");
  return nullptr;
}

void Regions::activate(Region &Reg) {
  Windows Shares(M.pointerWidth());
  const Object *Holder = Reg.Symbol.empty() ? nullptr : findGlobal(Reg);
  uint64_t Anchor = Holder ? Holder->Base : 0;
  if (Holder && From)
    Reg.End = int64_t(Holder->size());
  if (!Holder) {
    if (WindowsUsed + StandIns == Shares.count())
      return M.unsupported("an input that points to this many objects");
    unsigned Window =
        Reg.Symbol.empty() ? WindowsUsed++ : Shares.count() - ++StandIns;
    Holder = &M.Objects.window(Window);
    if (Window != Windows::Absolute)
      Anchor = Shares.middle(Window) + Reg.Skew;
  }
  ByKey[Reg.Id] = ByObject[Holder->Id] = Lives.size();
  Lives.push_back({.Id = Holder->Id,
                   .Region = Reg.Id,
                   .Anchor = Anchor,
                   .Epoch = Reg.Symbol.empty() ? 0 : SharedEpoch});
}

bool Regions::create(Key Id, StringRef Symbol, bool IsPrivate) {
  Windows Shares(M.pointerWidth());
  // A few are kept for globals that the target drops.
  if (Symbol.empty() && WindowsUsed + 4 >= Shares.count())
    return false;
  Region New{.Id = Id,
             .Symbol = Symbol.str(),
             .IsPrivate = IsPrivate,
             .IsWritable = IsPrivate || !Symbol.empty()};
  if (Symbol.empty() && From)
    New.Skew =
        From(key::skew(Id),
             {.For = ValueSpec::Role::Skew, .Width = 64, .Where = {Id, 0}})
            .Bits.urem(Shares.size(1) / 4);
  activate(Env->Regions.emplace_back(std::move(New)));
  if (!M.stopped() && isStandardStream(Symbol) &&
      Pair.Src.module().getNamedGlobal(Symbol)->isDeclaration())
    pointAtStream(Lives.size() - 1);
  return !M.stopped();
}

/// printf uses `stdout` unseen, and glibc's inline putchar loads it. Passes
/// turn the one into the other, so the variable always holds its own stream.
void Regions::pointAtStream(unsigned Variable) {
  Key Stream = key::stream(Env->Regions[Variable].Id);
  if (!find(Stream) && !create(Stream, "", /*IsPrivate=*/false))
    return M.unsupported("an input that points to this many objects");
  EnvValue Pointer{InputValue::pointer(M.pointerWidth(), Stream)};
  put(Variable, 0, Pointer);
  Env->Regions[Variable].Cells.push_back({0, std::move(Pointer)});
  Env->Regions[Variable].IsStream = true;
}

std::optional<unsigned> Regions::find(Key Id) const {
  auto Found = ByKey.find(Id);
  return Found == ByKey.end() ? std::nullopt : std::optional(Found->second);
}

std::optional<unsigned> Regions::indexOf(const Object &Given) {
  if (auto Found = ByObject.find(Given.Id); Found != ByObject.end())
    return Found->second;
  if (M.Objects.windowOf(Given.Id) || M.stopped())
    return std::nullopt;
  StringRef Name = Given.Site->getName();
  if (Pair.sharedGlobal(keyOf(Name)).empty())
    M.unsupported("comparing @" + Name +
                  ", which only the transformed module declares");
  else if (create(keyOf(Name), Name, false))
    return find(keyOf(Name));
  return std::nullopt;
}

ValueSpec Regions::specFor(Type *Ty, const ValueAttributes *Attrs) const {
  return {.Width = unsigned(M.Layout.getTypeSizeInBits(Ty)),
          .Ty = Ty,
          .Attrs = Attrs,
          .MayBePoison = !(Attrs && Attrs->NoUndef) &&
                         !M.Built.Semantics.predatesFreeze()};
}

EnvValue Regions::draw(Key Name, const ValueSpec &Spec, bool IsPrivate) {
  InputValue Value = From(Name, Spec);
  if (Value.isPointer()) {
    std::optional<unsigned> Known = find(Value.Region);
    if (IsPrivate || (Known && Env->Regions[*Known].IsPrivate))
      Value = InputValue::pointer(Spec.Width, mix(Name, IsPrivate));
    if (!find(Value.Region) &&
        !create(Value.Region, Pair.sharedGlobal(Value.Region), IsPrivate))
      Value = {APInt::getZero(Spec.Width)};
  }
  // Until LLVM 19, GVN put any pointer in the place of an equal one. It still
  // does that with the address of a global.
  if (Value.What == InputValue::Kind::Address &&
      (M.Built.Semantics.Release < 19 ||
       !Pair.sharedGlobal(Value.Region).empty()))
    Value.What = InputValue::Kind::Pointer;
  return {std::move(Value), Name, Spec.Ty, Spec.IsLink};
}

void Regions::nameAfter(const EnvValue &Pointer, unsigned Argument) {
  if (std::optional<unsigned> Index = find(Pointer.Value.Region);
      Index && Pointer.Value.Bits.isZero() &&
      Pointer.Value.What == InputValue::Kind::Pointer)
    if (Region &Known = Env->Regions[*Index];
        Known.Symbol.empty() && !Known.Argument)
      Known.Argument = Argument;
}

Scalar Regions::valueOf(const EnvValue &Given) {
  Scalar Value{Given.Value.Bits};
  if (Given.Value.What == InputValue::Kind::Poison) {
    Value.Marks = mark::Poison;
  } else if (Given.Value.What == InputValue::Kind::Undef) {
    Value.setUndefMask(APInt::getAllOnes(Value.width()), /*Exact=*/true);
  } else if (std::optional<unsigned> Index = find(Given.Value.Region)) {
    Value.Bits += Lives[*Index].Anchor;
    Value.Object =
        Lives[Given.Value.What == InputValue::Kind::Address ? 0 : *Index].Id;
  }
  return Value;
}

void Regions::notePlaced(uint64_t Address, const EnvValue &Given) {
  if (Trace)
    Trace->placed(Address, Given.Source, valueOf(Given));
}

void Regions::exposeToLastCall(unsigned Index,
                               std::optional<unsigned> Through) {
  Lives[Index].Epoch = Env->Calls.size();
  Lives[Index].Through = Through;
}

void Regions::exposeSharedToLastCall() {
  SharedEpoch = Env->Calls.size();
  for (auto [Index, Each] : enumerate(Lives))
    if (!Env->Regions[Index].IsPrivate && !M.Objects.entry(Each.Id).NewestBase)
      exposeToLastCall(Index, std::nullopt);
}

bool Regions::encloses(const Object &Given, uint64_t Address, uint64_t Size) {
  std::optional<unsigned> Index = indexOf(Given);
  if (!Index || !Given.holds(Address, Size))
    return false;
  Region &Known = Env->Regions[*Index];
  if (!M.Objects.windowOf(Given.Id))
    return true;
  if (Address < NullPageSize) {
    if (!hasNullPage(M))
      return false;
    if (From)
      Env->BytesAtNull = std::max(Env->BytesAtNull, Address + Size);
    return Size == 0 || Address + Size <= Env->BytesAtNull;
  }
  auto Begin = int64_t(Address - Lives[*Index].Anchor);
  int64_t End = Begin + int64_t(Size);
  if (From && Known.Symbol.empty() && !Known.HasFixedSize &&
      !(Known.IsBlock && Begin < Known.Begin)) {
    Known.Begin = std::min(Known.Begin, Begin);
    Known.End = std::max(Known.End, End);
  }
  // Nothing is known of where the objects at numbered addresses end.
  return Known.Id == key::Absolute ||
         (Known.Begin <= Begin && End <= Known.End);
}

void Regions::expectAlignment(const Object &Given, uint64_t Address,
                              Align Alignment) {
  std::optional<unsigned> Index = From ? indexOf(Given) : std::nullopt;
  if (!Index || Alignment <= Env->Regions[*Index].Needed)
    return;
  Region &Known = Env->Regions[*Index];
  Known.Needed = Alignment;
  Known.TightSkew =
      (Known.Skew - Address + Alignment.value()) % (2 * Alignment.value());
}

bool Regions::mayFree(const Object &Given, uint64_t Address) {
  std::optional<unsigned> Index = indexOf(Given);
  if (!Index || *Index == 0 || !Env->Regions[*Index].Symbol.empty() ||
      !encloses(Given, Address, 0))
    return false;
  Region &Known = Env->Regions[*Index];
  Known.IsBlock |= bool(From);
  return Known.IsBlock &&
         int64_t(Address - Lives[*Index].Anchor) == Known.Begin;
}

void Regions::noteAnnotation(const Object &Given, uint64_t Address,
                             const ValueAttributes &Attrs) {
  expectAlignment(Given, Address, Align(Attrs.Alignment));
  if (std::optional<unsigned> Index = From ? indexOf(Given) : std::nullopt) {
    Env->Regions[*Index].WasDereferenceable |= Attrs.Dereferenceable != 0;
    Env->Regions[*Index].IsWritable |= Attrs.IsWritable;
  }
}

void Regions::fixSize(const EnvValue &Pointer, uint64_t Size) {
  std::optional<unsigned> Index = find(Pointer.Value.Region);
  if (!Index)
    return;
  if (Size > Windows(M.pointerWidth()).size(1) / 4)
    return M.unsupported("a block this large from an unknown allocator");
  Region &Known = Env->Regions[*Index];
  Known.End = int64_t(Size);
  Known.HasFixedSize = true;
}

void Regions::refuse(const Object &Given, const Access &Attempt) {
  std::optional<unsigned> Index = indexOf(Given);
  if (!M.Objects.windowOf(Given.Id) || Attempt.Pointer.has(mark::IllDefined)) {
    M.requireDefined(Attempt.Pointer,
                     "the address of " + describeOperation(*M.Current));
    return reportBadAccess(M, Code::OutOfBounds, Attempt, &Given);
  }
  if (Index == 0 && !Given.holds(Attempt.Pointer.low(), 0) &&
      M.Objects.at(Attempt.Pointer.low()))
    return M.fatal({Code::WrongProvenance}, [&](Finding &Problem) {
      Problem.Message = describeOperation(*M.Current) +
                        " goes through a pointer that has the address of an "
                        "object, but is not based on it";
    });
  if (Attempt.Pointer.low() < NullPageSize && hasNullPage(M))
    return M.unsupported("an access near null that the original does not make");
  if (!Index || *Index == 0 || (From && !Env->Regions[*Index].HasFixedSize))
    return M.unsupported(
        "an access this far from a pointer that the caller provided");
  M.fatal({Code::OutOfBounds}, [&](Finding &Problem) {
    const Region &Known = Env->Regions[*Index];
    auto Offset = int64_t(Attempt.Pointer.low() - Lives[*Index].Anchor);
    Problem.Message =
        formatv("{0} {1} {2} at offset {3} of an object that has only {4}",
                describeOperation(*M.Current),
                Attempt.What == Access::Kind::Read ? "reads" : "writes",
                countOf(Attempt.Size, "byte"), Offset - Known.Begin,
                countOf(Known.End - Known.Begin, "byte"));
  });
}

} // namespace irwhy::refine
