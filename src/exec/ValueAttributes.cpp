#include "exec/ValueAttributes.h"
#include "exec/HarnessCallbacks.h"
#include "exec/Machine.h"
#include "exec/memory/Reach.h"
#include "support/Text.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

static void setDereferenceable(ValueAttributes &Attrs, uint64_t Always,
                               uint64_t UnlessNull) {
  Attrs.Dereferenceable = std::max(Always, UnlessNull);
  Attrs.OrNull = Always == 0;
  Attrs.NoUndef |= Attrs.Dereferenceable != 0;
}

const ValueAttributes &ValueAttributeCache::of(AttributeSet Attributes) {
  std::unique_ptr<ValueAttributes> &Attrs = ByAttributes[Attributes];
  if (Attrs)
    return *Attrs;
  Attrs = std::make_unique<ValueAttributes>();
  if (Attribute Range = Attributes.getAttribute(Attribute::Range);
      Range.isValid())
    Attrs->Ranges.push_back(Range.getRange());
  Attrs->Alignment = Attributes.getAlignment().valueOrOne().value();
  Attrs->NonNull = Attributes.hasAttribute(Attribute::NonNull);
  Attrs->NoUndef = Attributes.hasAttribute(Attribute::NoUndef);
  Attrs->IsStrict = Semantics.brokenAttributeIsUndefined();
  // Before there was `writable`, passes took `noalias` for it.
  Attrs->IsWritable = Attributes.hasAttribute(Attribute::Writable) ||
                      Attributes.hasAttribute(Attribute::StructRet) ||
                      Attributes.hasAttribute(Attribute::NoAlias);
  Attrs->NoFPClass = Attributes.getNoFPClass();
  setDereferenceable(*Attrs, Attributes.getDereferenceableBytes(),
                     Attributes.getDereferenceableOrNullBytes());
  // These imply no `noundef`: a pass gives poison for an unused one.
  Type *Result = Attributes.getStructRetType();
  if (Type *Ty = Result ? Result : Attributes.getByRefType();
      Ty && Ty->isSized() && !Attrs->Dereferenceable) {
    Attrs->Dereferenceable = Layout.getTypeStoreSize(Ty).getKnownMinValue();
    Attrs->OrNull = false;
    Attrs->Why = Result ? StringLiteral("sret") : StringLiteral("byref");
  }
  return *Attrs;
}

const ValueAttributes &ValueAttributeCache::ofMetadata(const Instruction &I) {
  if (!I.hasMetadataOtherThanDebugLoc())
    return of({});
  std::unique_ptr<ValueAttributes> &Attrs = ByInstruction[&I];
  if (Attrs)
    return *Attrs;
  Attrs = std::make_unique<ValueAttributes>();
  auto Number = [](const MDNode *Node, unsigned Index) {
    return mdconst::extract<ConstantInt>(Node->getOperand(Index))->getValue();
  };
  auto NumberOr = [&](unsigned Kind, uint64_t Default) {
    const MDNode *Node = I.getMetadata(Kind);
    return Node ? Number(Node, 0).getZExtValue() : Default;
  };
  if (const MDNode *Bounds = I.getMetadata(LLVMContext::MD_range))
    for (unsigned Low = 0; Low != Bounds->getNumOperands(); Low += 2)
      Attrs->Ranges.emplace_back(Number(Bounds, Low), Number(Bounds, Low + 1));
  Attrs->Alignment = NumberOr(LLVMContext::MD_align, 1);
  Attrs->NonNull = I.hasMetadata(LLVMContext::MD_nonnull);
  Attrs->IsStrict = Semantics.brokenMetadataIsUndefined();
  Attrs->NoUndef = I.hasMetadata(LLVMContext::MD_noundef);
  setDereferenceable(*Attrs, NumberOr(LLVMContext::MD_dereferenceable, 0),
                     NumberOr(LLVMContext::MD_dereferenceable_or_null, 0));
  return *Attrs;
}

/// The name of an annotation that turns \p Lane into poison, or nothing.
static StringRef findBroken(const ValueAttributes &Attrs, const Scalar &Lane,
                            Type *Ty) {
  if (Attrs.NonNull && Lane.Bits.isZero())
    return "nonnull";
  if (Lane.low() & (Attrs.Alignment - 1))
    return "align";
  if (!Attrs.Ranges.empty() && none_of(Attrs.Ranges, [&](const auto &Range) {
        return Range.contains(Lane.Bits);
      }))
    return "range";
  if (Attrs.NoFPClass &&
      (APFloat(Ty->getFltSemantics(), Lane.Bits).classify() & Attrs.NoFPClass))
    return "nofpclass";
  return "";
}

bool isDereferenceable(Machine &M, const Scalar &Pointer, uint64_t Size) {
  if (!Pointer.Object && Pointer.Bits.abs().ult(NullPageSize))
    return isNullValid(M);
  const Object *Target = Pointer.Object ? &M.Objects.entry(Pointer.Object)
                                        : M.Objects.at(Pointer.low());
  if (!Target && M.Harness)
    M.unsupported("`dereferenceable` on an address that is in no known object");
  // Assume the best of memory that the interpreter knows nothing about.
  if (!Target || !Target->holdsData())
    return true;
  if (Target->IsFromHarness)
    return Target->State == Object::Life::Live &&
           M.Harness->encloses(*Target, Pointer.low(), Size);
  if (Target->What != Object::Kind::Stack &&
      Target->State != Object::Life::Live)
    return false;
  return Target->holds(Pointer.low(), Size) &&
         M.Objects.permits(*Target, Pointer.low(), Size, /*Writes=*/false);
}

static void reportNotDereferenceable(Machine &M, const Scalar &Pointer,
                                     const ValueAttributes &Attrs,
                                     const Twine &Role,
                                     const Function *Annotated) {
  uint64_t Size = Attrs.Dereferenceable;
  M.undefined({Code::BrokenAttribute, Attrs.Why, nullptr, Annotated},
              [&](Finding &Problem) {
                Problem.Message = formatv(
                    "{0} is marked `{1}`, but {2}", Role.str(),
                    Attrs.Why == "dereferenceable"
                        ? formatv("dereferenceable({0})", Size).str()
                        : Attrs.Why.str(),
                    Pointer.Bits.isZero()
                        ? "is null"
                        : "does not point to " + countOf(Size, "live byte"));
                Problem.Help = formatv(
                    "fix the pointer, or correct or remove `{0}`", Attrs.Why);
                if (Annotated)
                  noteAnnotation(Problem, *Annotated, Attrs.Why, M.Program);
              });
}

void enforce(Machine &M, const ValueAttributes &Attrs, Lanes &Value, Type *Ty,
             const Twine &Role, const Function *Annotated) {
  if (!Attrs.NoUndef && !Attrs.IsWritable && !Attrs.constrainPlainValues())
    return;
  for (auto [Lane, Leaf] : zip_equal(Value, M.Types.of(Ty).Leaves)) {
    // Another choice might violate the annotation, though this one does not.
    if (M.Harness && Lane.has(mark::Nondet) && Attrs.constrainPlainValues())
      M.noteRiskOfPoison();
    if (!Lane.has(mark::IllDefined)) {
      if (const Object &Target = M.Objects.entry(Lane.Object);
          Target.IsFromHarness)
        M.Harness->noteAnnotation(Target, Lane.low(), Attrs);
      if (StringRef Broken = findBroken(Attrs, Lane, Leaf.Ty);
          !Broken.empty()) {
        bool ShowValue = Leaf.Ty->isIntegerTy() && Leaf.Width <= 64;
        M.makePoison(Lane, {.Kind = Code::BrokenAttribute,
                            .Reason = Broken,
                            .Subject = Annotated,
                            .Width = ShowValue ? Leaf.Width : 0,
                            .Left = ShowValue ? Lane.low() : 0});
        if (Attrs.IsStrict)
          M.requireDefined(Lane,
                           Role + ", under the rules of this LLVM release,");
      }
    } else if (Attrs.constrainPlainValues()) {
      M.makeMaybePoison(Lane);
    }
    if (Attrs.NoUndef && Lane.Marks && !M.stopped()) {
      M.requireDefined(Lane, Role + ", marked `noundef`,");
      if (Annotated && Lane.has(mark::IllDefined))
        M.amend([&](Finding &Problem) {
          if (none_of(Problem.Notes, [](const Note &Each) {
                return Each.Message.ends_with(AnnotationLabelEnd);
              }))
            noteAnnotation(Problem, *Annotated, "noundef", M.Program);
        });
    }
    if (Attrs.Dereferenceable && !Lane.has(mark::IllDefined) &&
        !(Attrs.OrNull && Lane.Bits.isZero()) &&
        !isDereferenceable(M, Lane, Attrs.Dereferenceable))
      reportNotDereferenceable(M, Lane, Attrs, Role, Annotated);
  }
}

} // namespace irwhy::exec
