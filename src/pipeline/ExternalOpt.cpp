#include "pipeline/ExternalOpt.h"
#include "ir/Words.h"
#include "pipeline/OptProgram.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy {

/// For a run with no passes.
static ChildLimits limitsForOptToRead(StringRef Contents) {
  return {(uint64_t(4) << 30) + (100 * Contents.size()),
          10 + (double(Contents.size()) / 1e5)};
}

/// They are listed, further in than other flags, under one heading.
static StringMap<std::string> listLegacyPasses(StringRef Help) {
  StringMap<std::string> Passes;
  for (StringRef Line : drop_begin(
           split(Help.split("\n  Optimizations available").second, '\n'))) {
    if (!Line.starts_with("    "))
      break;
    auto [Flag, Description] = Line.trim().split(" - ");
    Passes[Flag.trim().ltrim('-')] = Description.trim();
  }
  return Passes;
}

Expected<std::shared_ptr<ExternalOpt>> ExternalOpt::find(StringRef Path) {
  Expected<ToolVersion> Version = askVersion("opt", Path);
  if (!Version)
    return Version.takeError();
  auto Opt = std::make_shared<ExternalOpt>();
  Opt->Path = Path;
  Opt->Version = Version->Whole;
  Opt->Release = Version->Release;

  ChildLimits Limits = limitsForOptToRead("");
  Limits.LogBytes = SIZE_MAX;
  // Later releases take only `-passes=`.
  constexpr unsigned LastWithLegacyFlags = 15;
  if (Opt->Release <= LastWithLegacyFlags)
    if (auto Help =
            expectedToOptional(runProgram(Limits, {Path.str(), "-help"}, "")))
      Opt->LegacyPasses = listLegacyPasses(Help->Log);
  return Opt;
}

const StringSet<> &ExternalOpt::passNames() const {
  if (PassNames)
    return *PassNames;
  PassNames.emplace();
  ChildLimits Limits = limitsForOptToRead("");
  Limits.LogBytes = SIZE_MAX;
  if (auto Listed =
          expectedToOptional(runProgram(Limits, {Path, "-print-passes"}, "")))
    for (StringRef Line : split(Listed->Log, '\n'))
      if (Line.consume_front("  "))
        PassNames->insert(Line.split('<').first);
  return *PassNames;
}

Expected<ChildResult> ExternalOpt::run(ArrayRef<std::string> Words,
                                       StringRef Input, ChildLimits Limits,
                                       bool AsBitcode) const {
  std::vector<std::string> Command = {Path, AsBitcode ? "-f" : "-S",
                                      ("-o=" + ProgramOutputPath).str()};
  append_range(Command, Words);
  return runProgram(Limits, Command, Input);
}

std::optional<std::string> ExternalOpt::print(ArrayRef<std::string> Words,
                                              StringRef Input) const {
  auto Printed =
      expectedToOptional(run(Words, Input, limitsForOptToRead(Input)));
  return Printed && Printed->succeeded() ? std::optional(Printed->Output)
                                         : std::nullopt;
}

Expected<InputFile> ExternalOpt::upgrade(StringRef Given, StringRef Printed,
                                         StringRef Name) const {
  auto Stated = [&](StringRef What) {
    return Printed.split(("\ntarget " + What + " = \"").str())
        .second.split('"')
        .first.str();
  };
  // Only later releases take a layout from the triple.
  TargetOverrides Target{Stated("triple"), Stated("datalayout"), ""};
  if (Target.Layout.empty() && !Target.Triple.empty())
    Target.Layout = "e";

  bool IsText = identify_magic(Given) != file_magic::bitcode;
  Expected<InputFile> Input =
      loadContents(IsText ? Given : Printed, IsText ? Name : "", Target);
  if (errorToBool(Input.takeError()))
    Input = loadContents(withOpaqueWords(IsText ? Given : Printed),
                         IsText ? Name : "", Target);
  if (errorToBool(Input.takeError()) || !Input->isValid()) {
    Expected<ChildResult> Converted =
        run({}, Printed, limitsForOptToRead(Printed), /*AsBitcode=*/true);
    if (!Converted)
      return Converted.takeError();
    Input = loadContents(Converted->Output, Name, Target);
  }
  if (Input && !Input->isValid())
    return inputError(
        Code::UnreadableInput,
        formatv("LLVM {0} accepts {1}, but LLVM 22 cannot upgrade it: {2}",
                Release, Name, Input->Findings.front().Message)
            .str());
  if (Input)
    Input->Loaded->setOrigin(Name, IsText ? Given : Printed);
  return Input;
}

Expected<InputFile> ExternalOpt::explainRefusal(const ChildResult &Refused,
                                                StringRef Contents,
                                                StringRef Name) const {
  auto [Complaint, Rest] = StringRef(Refused.Log).trim().split('\n');
  if (!Refused.Log.empty() && !StringRef(Refused.Log).contains("error: "))
    return badUsage(Complaint.split(".  Try:").first,
                    Rest.contains("Did you") ? Rest.split(": ").second : "");

  unsigned Line = 0;
  std::ignore = Complaint.split("<stdin>:").second.consumeInteger(10, Line);
  Expected<InputFile> Ours = loadContents(Contents, Name, {});
  // Our own words are better, where both object to the same thing.
  if (Ours && !Ours->isValid() && Line == 0)
    return Ours;
  Finding Problem{
      .Kind = Code::UnreadableInput,
      .Message =
          formatv("{0} (LLVM {1}) cannot read {2}: {3}", Path, Release, Name,
                  Complaint.empty() ? "it " + Refused.describeEnd()
                  : Complaint.contains("error: ")
                      ? Complaint.split("error: ").second.str()
                      : Complaint.str()),
      .Help = "the file must be in the IR of that release, as its own tools "
              "write it"};
  if (Line)
    Problem.Where = {.File = Name.str(),
                     .Line = Line,
                     .Column = unsigned(Rest.split('\n').second.find('^') + 1),
                     .Text = Rest.split('\n').first.str()};
  handleAllErrors(
      Ours.takeError(),
      [&](const InputError &Known) {
        if (const Finding &Own = Known.problem();
            Own.Where && Own.Where->Line == Line &&
            !StringRef(Own.Help).contains("--opt"))
          Problem = Own;
      },
      [](const ErrorInfoBase &) {});
  return make_error<InputError>(Problem);
}

Expected<InputFile> ExternalOpt::load(StringRef Contents, StringRef Name,
                                      ArrayRef<std::string> Words) const {
  Expected<ChildResult> Printed =
      run(Words, Contents, limitsForOptToRead(Contents));
  if (!Printed)
    return Printed.takeError();
  if (!Printed->succeeded())
    return explainRefusal(*Printed, Contents, Name);
  return upgrade(Contents, Printed->Output, Name);
}

std::unique_ptr<LoadedModule> ExternalOpt::read(StringRef Text) const {
  // A pipeline may delete everything, which is no file to complain about.
  if (!Text.contains('@'))
    return expectedToOptional(LoadedModule::parse(Text, "")).value_or(nullptr);
  std::optional<InputFile> Output = expectedToOptional(upgrade(Text, Text, ""));
  return Output ? std::move(Output->Loaded) : nullptr;
}

} // namespace irwhy
