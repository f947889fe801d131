#include "codegen/LlcLog.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::codegen {

std::vector<Dump> listDumps(StringRef Log) {
  constexpr StringLiteral Start = "*** IR Dump After ";
  std::vector<Dump> All;
  for (auto [Before, Rest] = Log.split(Start); !Rest.empty();) {
    bool IsMIR = Before.ends_with("# ");
    std::tie(Before, Rest) = Rest.split(Start);
    auto [Heading, Text] = Before.split('\n');
    Heading = Heading.split(" ***").first;
    auto [Description, Name] = Heading.rsplit(" (");
    Name.consume_back(")");
    All.push_back({Description, Name, IsMIR, Text.rtrim("# \n")});
  }
  return All;
}

std::vector<LoggedPass> listOptionalPasses(StringRef Log) {
  std::vector<LoggedPass> All;
  size_t FirstOnLoop = 0;
  for (StringRef Line : split(Log, '\n')) {
    if (!Line.consume_front("BISECT: running pass ("))
      continue;
    auto [Description, Function] =
        Line.split(") ").second.split(" on function (");
    Function.consume_back(")");
    All.push_back({Description, Function});
    if (Description.ends_with(" on loop"))
      continue;
    for (; FirstOnLoop != All.size(); ++FirstOnLoop)
      All[FirstOnLoop].Function = Function;
  }
  return All;
}

LoggedPass findLastPass(StringRef Log) {
  StringRef Line = Log.rsplit("\tRunning pass '").second;
  if (Line.empty())
    Line = Log.rsplit("Executing Pass '").second;
  auto [Description, Unit] = Line.split('\n').first.split("' on ");
  if (!Unit.consume_front_insensitive("function '"))
    return {Description, ""};
  Unit.consume_front("@");
  return {Description, Unit.rsplit('\'').first.trim('"')};
}

std::string moduleInMIR(StringRef MIR) {
  return MIR.split("--- |\n").second.split("\n...\n").first.str();
}

std::vector<std::string> findAssemblyOf(StringRef Symbol, StringRef Assembly) {
  std::vector<std::string> Lines;
  StringRef Body = Assembly.split(("\n" + Symbol + ":").str()).second;
  for (StringRef Line :
       drop_begin(split(Body.split("\n.Lfunc_end").first, '\n'))) {
    StringRef Start = Line.ltrim();
    if (Start.empty() || Start.starts_with('#') || Start.starts_with("//") ||
        (Start.starts_with('.') && !Start.starts_with(".LBB")))
      continue;
    Lines.push_back((Start.size() == Line.size() ? "" : "  ") + Start.str());
    std::ranges::replace(Lines.back(), '\t', ' ');
  }
  return Lines;
}

} // namespace irwhy::codegen
