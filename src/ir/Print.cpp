#include "ir/Print.h"
#include "llvm/IR/Module.h"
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
  std::string Text = to_string(V);
  for (StringRef Line : split(Text, '\n'))
    if (!Line.trim().empty() && !Line.starts_with(";"))
      return Line.trim().str();
  return Text;
}

std::string moduleText(const Module &M) { return to_string(M); }

} // namespace irwhy
