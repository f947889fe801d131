#include "refine/smt/SymbolicEnvironment.h"
#include "exec/memory/Windows.h"
#include "ir/Print.h"

using namespace llvm;

namespace irwhy::refine::smt {

/// An argument or the caller's memory cannot point to a local, or be based on a
/// `noalias` argument. What a callee provides may.
constexpr unsigned BitsOfCallers = ConstantLog2<object::FirstNoAlias>(),
                   BitsOfCallees = object::Width;

SymScalar SymInput::sampled(Choices &Nondet) const {
  if (IsUndef.isFalse())
    return Value;
  SymScalar Any = SymScalar::of(
      (Nondet.undef("given " + Twine(Value.Bits.id()), Value.Bits.width()) &
       ~Fixed) |
          (Value.Bits & Fixed),
      Value.Poison);
  // No address that varies is of any use, so its object does not matter.
  Any.Object = Value.Object;
  return select(IsUndef, Any, Value);
}

SymbolicEnvironment::SymbolicEnvironment(Context Z, const Pairing &Pair,
                                         bool AllowsUndef)
    : Z(Z), Pair(Pair),
      PointerWidth(Pair.Src.module().getDataLayout().getPointerSizeInBits()),
      AllowsUndef(AllowsUndef), Axioms(Z.truth(true)), IsReplayable(Axioms) {
  Term Zero = Z.number(PointerWidth, 0), No = Z.truth(false);
  for (uint64_t Number : {object::Null, object::None})
    Extents[object(Number).id()] = {Zero, Zero, No, No, No};
}

Term SymbolicEnvironment::isLocal(const Term &Object) const {
  return Object.isNegative() && Object.ne(object(object::None));
}

Term SymbolicEnvironment::isCallers(const Term &Object) const {
  return !Object.isNegative() &&
         !Object.bit(ConstantLog2<object::FirstOwnGlobal>());
}

SymbolicEnvironment::Origins
SymbolicEnvironment::originsOf(const Term &Object) {
  if (std::optional<APInt> Number = Object.constant())
    return {{Number->getZExtValue()}};
  std::optional<Term::Selection> Parts = Object.asSelection();
  if (!Parts)
    return {{}, /*HasUnknown=*/true};
  if (auto Known = KnownOrigins.find(Object.id()); Known != KnownOrigins.end())
    return Known->second;
  Origins All = originsOf(Parts->IfTrue), More = originsOf(Parts->IfFalse);
  All.HasUnknown |= More.HasUnknown;
  for (uint64_t Each : More.Known)
    if (!is_contained(All.Known, Each))
      All.Known.push_back(Each);
  return KnownOrigins[Object.id()] = All;
}

Term SymbolicEnvironment::isSame(const Term &Object, const Term &Other) {
  Origins Own = originsOf(Object), Theirs = originsOf(Other);
  auto MayBeAmong = [](const Origins &Some, const Origins &Among) {
    return any_of(Some.Known, [&](uint64_t Each) {
      return is_contained(Among.Known, Each) ||
             (Among.HasUnknown && Each < object::FirstPrivate);
    });
  };
  return (Own.HasUnknown && Theirs.HasUnknown) || MayBeAmong(Own, Theirs) ||
                 MayBeAmong(Theirs, Own)
             ? Object.eq(Other)
             : Z.truth(false);
}

Term SymbolicEnvironment::isAmong(const Term &Object, ArrayRef<Term> Others) {
  Term Found = Z.truth(false);
  for (const Term &Each : Others)
    Found |= isSame(Each, Object);
  return Found;
}

Term SymbolicEnvironment::mayBeFreed(const Term &Object) {
  Term May = Z.truth(true);
  for (uint64_t Number : knownIn(Object))
    if (Number - object::FirstFresh >= object::MaxFresh)
      May &= Object.ne(object(Number));
  return May;
}

Extent SymbolicEnvironment::unknownExtent(const Term &Object) const {
  Term Flags = Z.apply("flags", Object, 3);
  return {Z.apply("base", Object, PointerWidth),
          Z.apply("size", Object, PointerWidth - 1).resize(PointerWidth),
          Flags.bit(0), Flags.bit(1), Flags.bit(2)};
}

static Term isPlaceable(const Extent &Place) {
  return !Place.Base.isZero() && Place.Size.atMost(~Place.Base);
}

Extent SymbolicEnvironment::extentOf(const Term &Object) {
  if (auto Known = Extents.find(Object.id()); Known != Extents.end())
    return Known->second;
  auto Select = [](const Term &Condition, Extent A, const Extent &B) {
    for (Term Extent::*Part : {&Extent::Base, &Extent::Size, &Extent::IsAlive,
                               &Extent::IsWritable, &Extent::IsApart})
      A.*Part = Condition.select(A.*Part, B.*Part);
    return A;
  };
  Extent Found;
  if (std::optional<Term::Selection> Parts = Object.asSelection()) {
    Extent First = extentOf(Parts->IfTrue);
    Found = Select(Parts->Condition, First, extentOf(Parts->IfFalse));
  } else {
    Found = unknownExtent(Object);
    Axioms &= isPlaceable(Found);
    // Only a global may be constant, and the caller's objects are in windows.
    exec::Windows Shares(PointerWidth);
    IsReplayable &=
        Found.IsAlive && Found.IsApart &&
        Found.Size.less(Z.number(PointerWidth, Shares.size(1) / 8)) &&
        Z.number(PointerWidth, Shares.base(1)).atMost(Found.Base) &&
        Found.Base.less(Z.number(PointerWidth, Shares.top()));
    Found = Select(Object.isZero(), extentOf(object(object::Null)), Found);
  }
  return Extents[Object.id()] = Found;
}

Term SymbolicEnvironment::isInside(const SymScalar &Pointer, const Term &Size) {
  Extent Place = extentOf(Pointer.Object);
  return Size.atMost(Place.Size) &&
         (Pointer.Bits - Place.Base).atMost(Place.Size - Size);
}

SymScalar SymbolicEnvironment::add(uint64_t Number, Extent Place,
                                   Align Alignment) {
  Term Object = object(Number);
  unsigned Zeros = std::min(Log2(Alignment), PointerWidth - 1);
  Place.Base = Z.variable("base " + Twine(Number), PointerWidth - Zeros);
  if (Zeros != 0)
    Place.Base = Place.Base.concat(Z.number(Zeros, 0));
  Axioms &= isPlaceable(Place);
  // The environment may have a pointer to it.
  if (Number < object::FirstPrivate) {
    Extent Seen = unknownExtent(Object);
    for (Term Extent::*Part : {&Extent::Base, &Extent::Size, &Extent::IsAlive,
                               &Extent::IsWritable, &Extent::IsApart})
      Axioms &= (Seen.*Part).eq(Place.*Part);
  }
  Extents[Object.id()] = Place;
  return {Place.Base, Z.truth(false), Object};
}

SymScalar SymbolicEnvironment::global(const GlobalObject &Own) {
  std::string Name = operandName(Own);
  if (auto Known = Globals.find(Name); Known != Globals.end())
    return Known->second;
  const auto *Variable = dyn_cast<GlobalVariable>(&Own);
  bool IsFromHarness = Variable && Pair.isFromHarness(*Variable);
  uint64_t Number =
      (IsFromHarness ? 1 : object::FirstOwnGlobal) + Globals.size();
  const DataLayout &Layout = Own.getDataLayout();
  uint64_t Least = !Variable ? 1
                   : Own.getValueType()->isSized()
                       ? Layout.getTypeAllocSize(Own.getValueType())
                       : 0;
  Term Size = Z.number(PointerWidth, Least);
  if (!Variable || !Variable->hasDefinitiveInitializer()) {
    Term Unknown = Z.variable("size " + Twine(Number), PointerWidth - 1)
                       .resize(PointerWidth);
    Axioms &= Size.atMost(Unknown);
    IsReplayable &=
        Unknown.eq(Least ? Size : Size.like(exec::SymbolPlan::UnknownSize));
    Size = Unknown;
  }
  bool IsWritable = Variable && !Variable->isConstant();
  SymScalar Pointer =
      add(Number,
          {{},
           Size,
           Z.truth(true),
           Z.truth(IsWritable),
           Z.truth(Least != 0 && Own.isStrongDefinitionForLinker() &&
                   !Own.hasGlobalUnnamedAddr())},
          Own.getPointerAlignment(Layout));
  if (uint64_t Address = Pair.addressOf(Own))
    IsReplayable &= Pointer.Bits.eq(Z.number(PointerWidth, Address));
  if (IsFromHarness)
    GivenGlobals.emplace_back(Own.getName(), Pointer);
  return Globals[Name] = Pointer;
}

SymScalar SymbolicEnvironment::local(const Local &Shape,
                                     DenseSet<unsigned> &Used) {
  for (const auto &[Created, Pointer] : Locals)
    if (Created.Size.is(Shape.Size) && Created.Alignment >= Shape.Alignment &&
        Created.IsPrivate == Shape.IsPrivate &&
        Created.HasLifetime == Shape.HasLifetime &&
        Used.insert(Pointer.Object.id()).second)
      return Pointer;
  // There may be no room to keep huge ones apart.
  std::optional<APInt> Size = Shape.Size.constant();
  bool IsApart = Size && !Size->isZero() &&
                 Size->isIntN(PointerWidth * 3 / 4) && !Shape.HasLifetime;
  SymScalar Pointer =
      add((Shape.IsPrivate ? object::FirstPrivate : object::FirstLocal) +
              Locals.size(),
          {{}, Shape.Size, Z.truth(true), Z.truth(true), Z.truth(IsApart)},
          Shape.Alignment);
  Used.insert(Pointer.Object.id());
  return Locals.emplace_back(Shape, Pointer).second;
}

SymInput SymbolicEnvironment::provide(const Twine &Name, ArrayRef<Term> Key,
                                      unsigned Width, unsigned ObjectBits) {
  SymInput Created{
      SymScalar::of(Z.apply(Name, Key, Width),
                    Concrete ? Z.truth(false)
                             : Z.apply(Name + " poison", Key, Context::Truth)),
      AllowsUndef ? Z.apply(Name + " undef", Key, Context::Truth)
                  : Z.truth(false),
      AllowsUndef ? Z.apply(Name + " fixed", Key, Width) : Z.number(Width, 0)};
  if (ObjectBits == 0)
    return Created;
  Term Object =
      Z.apply(Name + " object", Key, ObjectBits).resize(object::Width);
  if (ObjectBits == BitsOfCallees)
    Object = Object.less(object(object::FirstPrivate))
                 .select(Object, object(object::Null));
  Created.Value.Object = Object;
  return Created;
}

void SymbolicEnvironment::preferValidPointer(const SymScalar &Pointer,
                                             const Term &When) {
  Term IsUsual = !Pointer.Object.isZero() && isCallers(Pointer.Object) &&
                 isInside(Pointer, Pointer.Bits.like(0));
  IsReplayable &= When.implies(Pointer.Bits.isZero() || IsUsual);
}

static unsigned widthOf(Type *Ty, unsigned PointerWidth) {
  return Ty->isPointerTy() ? PointerWidth : Ty->getScalarSizeInBits();
}

/// A pointer that the environment provides is null if its address is.
static void knowNull(SymScalar &Pointer) {
  Pointer.Object = Pointer.Bits.isZero().select(
      Pointer.Object.like(object::Null), Pointer.Object);
}

SymInput SymbolicEnvironment::argument(const Argument &Parameter, unsigned Lane,
                                       Type *Ty) {
  if (Key Name = key::argument(Parameter.getArgNo(), Lane);
      Concrete && Concrete->Arguments.contains(Name))
    return {Concrete->Arguments.at(Name), Z.truth(false), {}};
  SymInput Created =
      provide("argument " + Twine(Parameter.getArgNo()) + " " + Twine(Lane), {},
              widthOf(Ty, PointerWidth), Ty->isPointerTy() ? BitsOfCallers : 0);
  if (Parameter.hasAttribute(Attribute::NoUndef))
    Created.IsUndef = Created.Value.Poison = Z.truth(false);
  else
    HasSparedUndef = true;
  IsReplayable &= Created.Fixed.isZero();
  if (Parameter.hasNoAliasAttr()) {
    Created.Value.Object =
        Z.variable("noalias " + Twine(Parameter.getArgNo()), object::Width);
    Axioms &= Created.Value.Object.eq(
        object(object::FirstNoAlias + Parameter.getArgNo()));
  }
  if (Ty->isPointerTy()) {
    knowNull(Created.Value);
    preferValidPointer(Created.Value, Z.truth(true));
  }
  return Created;
}

SymInput SymbolicEnvironment::result(const Twine &Callee,
                                     ArrayRef<Term> DependsOn, unsigned Lane,
                                     Type *Ty) {
  SymInput Created =
      provide("result " + Callee + " " + Twine(Lane), DependsOn,
              widthOf(Ty, PointerWidth), Ty->isPointerTy() ? BitsOfCallees : 0);
  HasSparedUndef = true;
  IsReplayable &= !Created.IsUndef;
  if (!Pair.allowsPoisonInMemory())
    IsReplayable &= !Created.Value.Poison;
  if (Ty->isPointerTy()) {
    knowNull(Created.Value);
    preferValidPointer(Created.Value, Z.truth(true));
  }
  return Created;
}

/// No two live objects share an address, so the object need not be asked.
SymInput SymbolicEnvironment::byte(const Term &Address, const Term &Call) {
  if (std::optional<APInt> Number = Address.constant();
      Concrete && Number && Concrete->Bytes.contains(Number->getZExtValue()))
    return {Concrete->Bytes.at(Number->getZExtValue()), Z.truth(false), {}};
  HasSparedUndef = true;
  return !Call.isNull() ? provide("written", {Call, Address}, 8, BitsOfCallees)
                        : provide("byte", Address, 8, BitsOfCallers);
}

SymInput SymbolicEnvironment::bytes(const Term &Address, unsigned Count) {
  SymInput All = byte(Address);
  Term &Bits = All.Value.Bits;
  for (unsigned Offset : seq(1U, Count)) {
    Term Next = byte(Address + Offset).Value.Bits;
    Bits = Pair.Src.module().getDataLayout().isLittleEndian()
               ? Next.concat(Bits)
               : Bits.concat(Next);
  }
  return All;
}

CallBehaviour SymbolicEnvironment::behaviourOf(const Term &Call) {
  Term Returns = Z.apply("returns", Call, Context::Truth);
  return {Returns, !Returns && Z.apply("throws", Call, Context::Truth)};
}

Term SymbolicEnvironment::writes(const Term &Call, const Term &Address) {
  return Z.apply("writes", {Call, Address}, Context::Truth);
}

Term SymbolicEnvironment::frees(const Term &Call, const Term &Object) {
  Term Frees = Z.apply("frees", {Call, Object}, Context::Truth);
  IsReplayable &= !Frees;
  return Frees;
}

} // namespace irwhy::refine::smt
