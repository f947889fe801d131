#include "fields/PointeeTypes.h"
#include "llvm/IR/Constants.h"

using namespace llvm;

namespace irwhy::fields {

/// These keep the work for each access constant.
static constexpr size_t MaxTypesPerPointer = 256, MaxStarts = 64,
                        MaxScopes = 256;

void PointeeTypes::add(const Value &Pointer, const SourceType *Type, int64_t At,
                       const Validity &Valid) {
  Address Stripped = Pointers.strip(Pointer);
  if (!Type || isa<ConstantData>(Stripped.Base))
    return;
  At -= Stripped.From.Bytes;
  std::vector<PointeeType> &Known = All[Stripped.Base];
  auto Same = find_if(Known, [&](const PointeeType &Each) {
    return Each.Type == Type && Each.At == At;
  });
  if (Same == Known.end()) {
    if (Known.size() >= MaxTypesPerPointer && !Valid.IsAlways)
      return;
    Same = Known.insert(Same, {Type, At});
  }
  Same->IsHint &= Valid.IsHint;
  Same->IsAlways |= Valid.IsAlways;
  if (Valid.From && Same->Starts.size() != MaxStarts)
    Same->Starts.push_back(Valid.From);
  if (Valid.Within)
    Same->Scopes.insert(
        {Valid.Within->getScope()->getNonLexicalBlockFileScope(),
         Valid.Within->getInlinedAt()});
}

ArrayRef<PointeeType> PointeeTypes::about(const Value &Base) const {
  auto Known = All.find(&Base);
  if (Known == All.end())
    return {};
  return Known->second;
}

bool PointeeTypes::dominates(const PointeeType &Pointee, const Instruction &I) {
  return Pointee.IsAlways ||
         any_of(Pointee.Starts, [&](const Instruction *Start) {
           if (Start->getParent() == I.getParent())
             return !I.comesBefore(Start);
           if (Start->getFunction() != I.getFunction())
             return false;
           std::unique_ptr<DominatorTree> &Tree = Trees[I.getFunction()];
           if (!Tree)
             Tree = std::make_unique<DominatorTree>(
                 const_cast<Function &>(*I.getFunction()));
           return Tree->dominates(Start->getParent(), I.getParent());
         });
}

std::optional<unsigned> PointeeTypes::distance(const PointeeType &Pointee,
                                               const Instruction &I) {
  unsigned Steps = 0;
  for (const DILocation *At = I.getDebugLoc(); At && !Pointee.Scopes.empty();
       At = At->getInlinedAt())
    for (const DIScope *Each = At->getScope();
         isa_and_present<DILocalScope>(Each); Each = Each->getScope()) {
      if (Pointee.Scopes.contains({Each, At->getInlinedAt()}))
        return Steps;
      if (++Steps == MaxScopes)
        return std::nullopt;
      if (isa<DISubprogram>(Each))
        break;
    }
  return std::nullopt;
}

} // namespace irwhy::fields
