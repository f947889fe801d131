#include "ir/Print.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace irwhy {

std::string operandName(const Value &V) {
  std::string Name;
  raw_string_ostream OS(Name);
  V.printAsOperand(OS, /*PrintType=*/false);
  return Name;
}

std::string functionName(const Function &F) {
  return F.hasName() ? F.getName().str() : operandName(F).substr(1);
}

std::string typeName(const Type &Ty) {
  std::string Name;
  raw_string_ostream OS(Name);
  Ty.print(OS, /*IsForDebug=*/false, /*NoDetails=*/true);
  return Name;
}

std::string oneLine(const Value &V) {
  // By itself, a function would have the metadata of all others numbered.
  const auto *F = dyn_cast<Function>(&V);
  ModuleSlotTracker Slots(F ? F->getParent() : nullptr,
                          /*ShouldInitializeAllMetadata=*/false);
  std::string Text = F ? textOf(V, Slots) : to_string(V);
  for (StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty() && !Line.starts_with(";"))
      return Line.trim().str();
  return Text;
}

std::string moduleText(const Module &M) { return to_string(M); }

std::string moduleBitcode(const Module &M) {
  std::string Bitcode;
  raw_string_ostream OS(Bitcode);
  WriteBitcodeToFile(M, OS);
  return Bitcode;
}

std::string textOf(const Value &V, ModuleSlotTracker &Slots) {
  std::string Text;
  raw_string_ostream OS(Text);
  V.print(OS, Slots);
  return Text;
}

std::string withoutDebugLocation(StringRef Line) {
  auto [Before, After] = Line.split(" !dbg !");
  return (After.empty() ? Line : Before.rtrim(',') + After.drop_while(isDigit))
      .str();
}

bool namesAll(ArrayRef<std::string> Names) {
  return Names.empty() || is_contained(Names, "*");
}

} // namespace irwhy
