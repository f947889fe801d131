#include "fields/UnitBuilder.h"
#include "fields/Attribution.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace irwhy::fields {
namespace {

class UnitBuilder {
public:
  UnitBuilder(const Module &M, Basis Counts) : M(M), Result{Counts} {}

  void add(const Attributed &Found, const GlobalObject &Owner,
           const DILocation *Where, unsigned Group);
  /// A site that has a function's symbol, and no place.
  void addSymbol(Action Does, StringRef Symbol, ArrayRef<Touch> Touches = {});
  Unit take() { return std::move(Result); }

private:
  unsigned indexOf(StringRef Name);
  unsigned indexOf(const DIFile *File);
  unsigned indexOf(const SourceType &Record);

  const Module &M;
  Unit Result;
  StringMap<unsigned> Names;
  DenseMap<const void *, unsigned> Listed;
  DenseSet<std::tuple<unsigned, unsigned, unsigned>> Escaped;
};

} // namespace

unsigned UnitBuilder::indexOf(StringRef Name) {
  auto [Known, IsNew] = Names.try_emplace(Name, Names.size());
  if (IsNew)
    Result.Names.emplace_back(Name);
  return Known->second;
}

unsigned UnitBuilder::indexOf(const DIFile *File) {
  auto [Known, IsNew] = Listed.try_emplace(File);
  if (IsNew)
    Known->second = indexOf(pathOf(File));
  return Known->second;
}

unsigned UnitBuilder::indexOf(const SourceType &Record) {
  auto [Known, IsNew] = Listed.try_emplace(&Record, Result.Structs.size());
  if (IsNew)
    Result.Structs.push_back(Record.Shape);
  return Known->second;
}

void UnitBuilder::add(const Attributed &Found, const GlobalObject &Owner,
                      const DILocation *Where, unsigned Group) {
  Site Listing{Found.Does, Found.Is, Group};
  const auto *F = dyn_cast<Function>(&Owner);
  if (const DISubprogram *Written = Where ? Where->getScope()->getSubprogram()
                                    : F   ? F->getSubprogram()
                                          : nullptr) {
    // The several symbols of a constructor have one text.
    Listing.Function = indexOf(Written->getName());
    Listing.File = indexOf(Where ? Where->getFile() : Written->getFile());
    Listing.Line = Where ? Where->getLine() : 0;
    Listing.Column = Where ? Where->getColumn() : 0;
  } else {
    // So every copy of an inline function is in one place.
    Listing.Function = indexOf(Owner.getName());
    Listing.File =
        indexOf(Owner.isWeakForLinker() || Owner.hasAvailableExternallyLinkage()
                    ? ""
                    : M.getSourceFileName());
  }
  for (const Touch &Each : Found.Touches)
    Listing.Parts.push_back(
        {indexOf(*Each.Record), Each.Member, Each.IsAmbiguous});
  Result.Sites.push_back(std::move(Listing));
}

void UnitBuilder::addSymbol(Action Does, StringRef Symbol,
                            ArrayRef<Touch> Touches) {
  Site Listing{.Does = Does, .Function = indexOf(Symbol), .File = indexOf("")};
  for (const Touch &Each : Touches)
    if (unsigned Struct = indexOf(*Each.Record);
        Escaped.insert({Listing.Function, Struct, Each.Member}).second)
      Listing.Parts.push_back({Struct, Each.Member, false});
  if (Does == Action::Define || !Listing.Parts.empty())
    Result.Sites.push_back(std::move(Listing));
}

Unit buildUnit(const Module &M, Basis Counts,
               function_ref<unsigned(const Instruction &)> GroupOf) {
  Attribution Members(M);
  UnitBuilder Builder(M, Counts);
  for (const GlobalVariable &Global : M.globals())
    for (const Attributed &Each : Members.initializer(Global))
      Builder.add(Each, Global, nullptr, 0);
  for (const Function &Each : M)
    if (!Each.isDeclaration() && !Each.isDiscardableIfUnused())
      Builder.addSymbol(Action::Define, Each.getName());
  for (const GlobalAlias &Each : M.aliases())
    Builder.addSymbol(Action::Define, Each.getName());
  for (const Function &F : M)
    for (const Instruction &I : instructions(F)) {
      for (const Attributed &Each : Members.accesses(I))
        Builder.add(Each, F, I.getDebugLoc(), GroupOf(I));
      for (const Attributed &Each : Members.addresses(I))
        if (Each.Does == Action::Escape)
          Builder.addSymbol(Each.Does, Each.Receiver, Each.Touches);
        else
          Builder.add(Each, F, I.getDebugLoc(), 0);
    }
  return Builder.take();
}

Unit buildUnit(const Module &M) {
  DenseMap<std::tuple<const void *, const void *, const void *>, unsigned>
      Copies;
  return buildUnit(M, Basis::Code, [&](const Instruction &I) {
    const DILocation *Where = I.getDebugLoc();
    return Copies
        .try_emplace({I.getFunction(),
                      Where ? Where->getScope()->getSubprogram() : nullptr,
                      Where ? Where->getInlinedAt() : nullptr},
                     Copies.size())
        .first->second;
  });
}

} // namespace irwhy::fields
