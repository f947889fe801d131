#include "check/Fact.h"

using namespace llvm;

namespace irwhy::check {

Fact Fact::number(Constant *Known) {
  if (!isa_and_present<ConstantInt, ConstantFP>(Known) ||
      Known->getType()->isVectorTy())
    return {};
  return {.What = Kind::Number, .Number = Known};
}

Fact Meeting::join(const Fact &Old, const Fact &New) {
  if (Old == New)
    return Old;
  if (Old.Target && Old.Target == New.Target)
    return {.What = Fact::Kind::Address,
            .Target = Old.Target,
            .Offset = Old.Offset == New.Offset && Old.Loan == New.Loan
                          ? Old.Offset
                          : std::nullopt,
            .Loan = Old.Loan == New.Loan ? Old.Loan : nullptr};
  for (const Object *Target : {Old.Target, New.Target})
    if (Target)
      Lost.push_back(Target);

  Fact Result = Old.isUninitialized() ? Old : New;
  if (const Fact &Stray = Old.local() ? Old : New; !Result.isUninitialized())
    return Stray.local() && Block
               ? Fact{.What = Fact::Kind::Stray,
                      .Local = Stray.local(),
                      .Meeting = Stray.Meeting ? Stray.Meeting : Block}
               : Fact();
  if (Old.isUninitialized() && New.isUninitialized()) {
    Result.IsRestZero &= New.IsRestZero && Old.Mask == New.Mask;
    Result.Mask &= New.Mask;
    Result.Meeting = Old.Meeting ? Old.Meeting : New.Meeting;
    return Result.Mask ? Result : Fact();
  }
  if (!Result.Meeting)
    Result.Meeting = Block;
  return Block ? Result : Fact();
}

} // namespace irwhy::check
