#include "check/AbstractValue.h"

using namespace llvm;

namespace irwhy::check {

AbstractValue AbstractValue::number(Constant *Known) {
  if (!isa_and_present<ConstantInt, ConstantFP>(Known) ||
      Known->getType()->isVectorTy())
    return {};
  return {.What = Kind::Number, .Number = Known};
}

AbstractValue JoinPoint::join(const AbstractValue &Old,
                              const AbstractValue &New) {
  if (Old == New)
    return Old;
  if (Old.Target && Old.Target == New.Target)
    return {.What = AbstractValue::Kind::Address,
            .Target = Old.Target,
            .Offset = Old.Offset == New.Offset && Old.BasedOn == New.BasedOn
                          ? Old.Offset
                          : std::nullopt,
            .BasedOn = Old.BasedOn == New.BasedOn ? Old.BasedOn : nullptr};
  for (const Object *Target : {Old.Target, New.Target})
    if (Target)
      Escaped.push_back(Target);

  AbstractValue Result = Old.isUninitialized() ? Old : New;
  if (const AbstractValue &MaybeLocal = Old.local() ? Old : New;
      !Result.isUninitialized())
    return MaybeLocal.local() && Block
               ? AbstractValue{.What = AbstractValue::Kind::MaybeLocal,
                               .Local = MaybeLocal.local(),
                               .JoinBlock = MaybeLocal.JoinBlock
                                                ? MaybeLocal.JoinBlock
                                                : Block}
               : AbstractValue();
  if (Old.isUninitialized() && New.isUninitialized()) {
    Result.IsRestZero &= New.IsRestZero && Old.Mask == New.Mask;
    Result.Mask &= New.Mask;
    Result.JoinBlock = Old.JoinBlock ? Old.JoinBlock : New.JoinBlock;
    return Result.Mask ? Result : AbstractValue();
  }
  if (!Result.JoinBlock)
    Result.JoinBlock = Block;
  return Block ? Result : AbstractValue();
}

} // namespace irwhy::check
