#include "pipeline/OptLog.h"
#include "pipeline/PassText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

static bool isAboutPasses(StringRef Line) {
  return any_of(ArrayRef<StringRef>{"BISECT: ", "Running pass: ",
                                    "Running analysis: ", "Skipping pass",
                                    "Invalidating ", "Clearing all analysis",
                                    "Pass Arguments:", "Verifying "},
                [&](StringRef Start) { return Line.starts_with(Start); }) ||
         (Line.starts_with("[") && Line.contains("] 0x"));
}

static std::optional<unsigned> bisectNumber(StringRef Line) {
  unsigned Number = 0;
  if (!Line.consume_front("BISECT: running pass (") ||
      Line.consumeInteger(10, Number))
    return std::nullopt;
  return Number;
}

static void number(std::vector<LoggedPass> &Executions) {
  StringMap<unsigned> Instances;
  for (auto [Index, Each] : enumerate(Executions)) {
    Each.Which.Index = Index;
    Each.Which.Instance =
        ++Instances[Each.Which.Class + "@" + Each.Which.Function];
  }
}

static bool leavesIRAlone(StringRef Class) {
  return is_contained({"VerifierPass", "PrintModulePass", "BitcodeWriterPass",
                       "RequireAnalysisPass", "InvalidateAnalysisPass",
                       "AnnotationRemarksPass"},
                      Class.split('<').first);
}

/// A unit is `[module]`, `(f, g)`, a function, or a loop in words that vary.
/// From LLVM 15 on, the size follows all but a loop.
static std::string functionOfUnit(StringRef Unit, bool StatesSizes,
                                  StringRef Previous) {
  auto [Name, Size] = Unit.rsplit(" (");
  bool HasSize = Size.contains(" instruction") || Size.contains(" node");
  if (HasSize)
    Unit = Name;
  if (Unit == "[module]")
    return "";
  if (Unit.starts_with('(') && Unit.ends_with(')'))
    return Unit.contains(", ") ? "" : Unit.drop_front().drop_back().str();
  bool IsLoop = StatesSizes ? !HasSize : Unit.contains("Loop at depth");
  return (IsLoop ? Previous : Unit).str();
}

std::vector<LoggedPass> parsePassLog(StringRef Log) {
  std::vector<LoggedPass> Executions;
  bool StatesSizes =
      Log.contains(" instructions)\n") || Log.contains(" instruction)\n");
  LoggedPass Next;
  std::string Function;
  const char *DumpStart = nullptr;
  for (StringRef Line : split(Log, '\n')) {
    if (DumpStart && isAboutPasses(Line))
      Next.Dump = {DumpStart,
                   size_t(Line.begin() - std::exchange(DumpStart, nullptr))};
    if (Line.ltrim("; ").starts_with("*** IR Dump Before ")) {
      DumpStart = Line.end();
    } else if (std::optional<unsigned> Number = bisectNumber(Line)) {
      Next.Which.BisectLimit = *Number;
      Next.IsOptional = true;
    } else if (Line.consume_front("Running pass: ")) {
      auto [Class, Unit] = Line.split(" on ");
      Class.consume_front("llvm::");
      Next.Which.Class = Class;
      Next.Which.Function = Function =
          functionOfUnit(Unit, StatesSizes, Function);
      if (!isContainer(Class) && !leavesIRAlone(Class))
        Executions.push_back(Next);
      Next.IsOptional = false;
      Next.Dump = {};
    }
  }
  number(Executions);
  return Executions;
}

std::vector<LoggedPass> parseLegacyLog(StringRef Log) {
  std::vector<LoggedPass> Executions;
  std::string Function;
  unsigned Limit = 0;
  for (StringRef Line : split(Log, '\n')) {
    if (std::optional<unsigned> Number = bisectNumber(Line);
        Number && !Executions.empty()) {
      Executions.back().Which.BisectLimit = Limit = *Number;
      Executions.back().IsOptional = true;
    } else if (auto [Class, Unit] =
                   Line.split(" Executing Pass '").second.split("' on ");
               !Unit.empty()) {
      Unit.consume_back("'...");
      if (Unit.consume_front("Function '"))
        Function = Unit;
      bool IsWide =
          Unit.starts_with("Module '") || Unit.starts_with("Call Graph");
      Executions.push_back(
          {{0, Class.str(), IsWide ? "" : Function, 0, Limit}, false, false});
    } else if (!Executions.empty() &&
               Line.contains(" Made Modification '" +
                             Executions.back().Which.Class + "'")) {
      Executions.back().MayChange = true;
    }
  }
  // Analyses and managers are listed too. The last may be the one that crashed.
  bool WasCutShort =
      !Executions.empty() &&
      !StringRef(Executions.back().Which.Class).starts_with("Print ") &&
      Executions.back().Which.Class != "Module Verifier";
  if (WasCutShort)
    Executions.back().MayChange = true;
  erase_if(Executions, [](const LoggedPass &Each) {
    return (!Each.IsOptional && !Each.MayChange) ||
           StringRef(Each.Which.Class).ends_with("Pass Manager");
  });
  number(Executions);
  return Executions;
}

SmallVector<StringRef> parseLegacyArguments(StringRef Log) {
  SmallVector<StringRef> Flags;
  for (StringRef Line : split(Log, '\n'))
    if (Line.consume_front("Pass Arguments:"))
      SplitString(Line, Flags);
  return Flags;
}

std::vector<uint64_t> parseStackDump(StringRef Log) {
  constexpr uint64_t PageBytes = 4096;
  std::vector<uint64_t> Sites;
  bool IsPastHandler = false;
  for (StringRef Line : split(Log, '\n')) {
    // With no symbolizer, some releases leave the line to glibc.
    StringRef Digits = Line.split(Line.contains("[0x") ? "[0x" : " 0x").second;
    uint64_t Address = 0;
    if (Line.contains("libc.so") || Line.contains("libpthread.so"))
      IsPastHandler = true;
    else if (IsPastHandler && !Digits.consumeInteger(16, Address))
      Sites.push_back(Address % PageBytes);
  }
  return Sites;
}

std::string withoutPassLog(StringRef Log) {
  std::string Rest;
  for (StringRef Line : split(Log, '\n')) {
    if (isAboutPasses(Line))
      Rest.clear();
    // What follows is LLVM's stack dump.
    else if (Line.starts_with("PLEASE submit") ||
             Line.starts_with("Stack dump") || Line.ltrim().starts_with("#0 "))
      break;
    else
      Rest += Line.str() + '\n';
  }
  return Rest;
}

} // namespace irwhy
