#include "exec/Promises.h"
#include "exec/Machine.h"
#include "support/Text.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

static void setDereferenceable(Promises &Kept, uint64_t Always,
                               uint64_t UnlessNull) {
  Kept.Dereferenceable = std::max(Always, UnlessNull);
  Kept.OrNull = Always == 0;
  Kept.NoUndef |= Kept.Dereferenceable != 0;
}

const Promises &PromiseCache::of(AttributeSet Attributes) {
  std::unique_ptr<Promises> &Kept = ByAttributes[Attributes];
  if (Kept)
    return *Kept;
  Kept = std::make_unique<Promises>();
  if (Attribute Range = Attributes.getAttribute(Attribute::Range);
      Range.isValid())
    Kept->Ranges.push_back(Range.getRange());
  Kept->Alignment = Attributes.getAlignment().valueOrOne().value();
  Kept->NonNull = Attributes.hasAttribute(Attribute::NonNull);
  Kept->NoUndef = Attributes.hasAttribute(Attribute::NoUndef);
  Kept->NoFPClass = Attributes.getNoFPClass();
  setDereferenceable(*Kept, Attributes.getDereferenceableBytes(),
                     Attributes.getDereferenceableOrNullBytes());
  return *Kept;
}

const Promises &PromiseCache::ofMetadata(const Instruction &I) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return of({});
  std::unique_ptr<Promises> &Kept = ByInstruction[&I];
  if (Kept)
    return *Kept;
  Kept = std::make_unique<Promises>();
  auto Number = [](const MDNode *Node, unsigned Index) {
    return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getValue();
  };
  auto NumberOr = [&](unsigned Kind, uint64_t Default) {
    const MDNode *Node = I.getMetadata(Kind);
    return Node ? Number(Node, 0).getZExtValue() : Default;
  };
  if (const MDNode *Bounds = I.getMetadata(LLVMContext::MD_range))
    for (unsigned Low = 0; Low != Bounds->getNumOperands(); Low += 2)
      Kept->Ranges.emplace_back(Number(Bounds, Low), Number(Bounds, Low + 1));
  Kept->Alignment = NumberOr(LLVMContext::MD_align, 1);
  Kept->NonNull = I.hasMetadata(LLVMContext::MD_nonnull);
  Kept->NoUndef = I.hasMetadata(LLVMContext::MD_noundef);
  setDereferenceable(*Kept, NumberOr(LLVMContext::MD_dereferenceable, 0),
                     NumberOr(LLVMContext::MD_dereferenceable_or_null, 0));
  return *Kept;
}

/// The name of a promise that turns \p Lane into poison, or nothing.
static StringRef findBroken(const Promises &Kept, const Scalar &Lane,
                            Type *Ty) {
  if (Kept.NonNull && Lane.Bits.isZero())
    return "nonnull";
  if (Lane.low() & (Kept.Alignment - 1))
    return "align";
  if (!Kept.Ranges.empty() && none_of(Kept.Ranges, [&](const auto &Range) {
        return Range.contains(Lane.Bits);
      }))
    return "range";
  if (Kept.NoFPClass &&
      (APFloat(Ty->getFltSemantics(), Lane.Bits).classify() & Kept.NoFPClass))
    return "nofpclass";
  return "";
}

bool isDereferenceable(Machine &M, const Scalar &Pointer, uint64_t Size) {
  if (Pointer.Bits.isZero())
    return false;
  const Object *Target = Pointer.Object ? &M.Objects.entry(Pointer.Object)
                                        : M.Objects.at(Pointer.low());
  // Memory that the interpreter knows nothing of gets the benefit of the doubt.
  if (!Target || !Target->holdsData())
    return true;
  if (Target->What == Object::Kind::Heap && Target->State != Object::Life::Live)
    return false;
  return Target->holds(Pointer.low(), Size);
}

static void reportNotDereferenceable(Machine &M, const Scalar &Pointer,
                                     uint64_t Size, const Twine &Role,
                                     const Function *Promiser) {
  M.undefined(Code::BrokenAttribute, [&](Finding &Problem) {
    Problem.Message = formatv(
        "{0} is marked `dereferenceable({1})`, but {2}", Role.str(), Size,
        Pointer.Bits.isZero()
            ? "is null"
            : "does not point to " + countOf(Size, "live byte"));
    Problem.Help = "remove `dereferenceable`, unless the pointer is wrong";
    if (Promiser)
      notePromise(Problem, *Promiser, "dereferenceable", M.Program);
  });
}

void enforce(Machine &M, const Promises &Kept, Lanes &Value, Type *Ty,
             const Twine &Role, const Function *Promiser) {
  if (!Kept.NoUndef && !Kept.constrainPlainValues())
    return;
  for (auto [Lane, Leaf] : zip_equal(Value, M.Types.of(Ty).Leaves)) {
    if (!Lane.has(mark::IllDefined)) {
      if (StringRef Broken = findBroken(Kept, Lane, Leaf.Ty); !Broken.empty()) {
        bool ShowValue = Leaf.Ty->isIntegerTy() && Leaf.Width <= 64;
        M.makePoison(Lane, {.Kind = Code::BrokenAttribute,
                            .Reason = Broken,
                            .Subject = Promiser,
                            .Width = ShowValue ? Leaf.Width : 0,
                            .Left = ShowValue ? Lane.low() : 0});
      }
    } else if (Kept.constrainPlainValues()) {
      M.makeOpen(Lane, "whether an undef value keeps a promise");
    }
    if (Kept.NoUndef)
      M.requireDefined(Lane, Role + ", marked `noundef`,");
    if (Kept.Dereferenceable && !(Kept.OrNull && Lane.Bits.isZero()) &&
        !isDereferenceable(M, Lane, Kept.Dereferenceable))
      reportNotDereferenceable(M, Lane, Kept.Dereferenceable, Role, Promiser);
  }
}

} // namespace irwhy::exec
