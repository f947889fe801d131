// `irwhy fields`: reads each file in a child, and adds up what they find.

#include "cli/Commands.h"
#include "cli/CompilerFlags.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Installed.h"
#include "cli/Stopped.h"
#include "fields/CountFile.h"
#include "fields/UnitBuilder.h"
#include "finding/Archive.h"
#include "ir/Compile.h"
#include "support/Log.h"
#include "support/Progress.h"
#include "support/Stop.h"
#include "support/Text.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace irwhy::fields;

namespace irwhy::cli {
namespace {

/// Files that cannot be read are left out, and the rest are still counted.
class FieldCounter {
public:
  explicit FieldCounter(const Invocation &Args) : Args(Args) {}

  Error run(ArrayRef<CompileCommand> Files);
  /// Of the files that have been counted.
  Usage takeUsage();

private:
  bool needsChild(const CompileCommand &File);
  void work(const CompileCommand &File, raw_ostream &Output) const;
  void take(const CompileCommand &File, const ChildResult &Child);
  void add(StringRef Contents, StringRef Name);

  const Invocation &Args;
  Summary Sum;
  std::vector<Finding> Errors;
  size_t Counted = 0;
  /// The IR for the next child, which has no standard input.
  SavedFile Next;
};

} // namespace

static Expected<InputFile> parse(StringRef Contents, StringRef Name) {
  return loadInChild(Contents, Name, {}, Empty::Allowed);
}

static Expected<InputFile> compile(const CompileCommand &File,
                                   const Invocation &Args) {
  std::vector<std::string> Flags;
  if (File.Folder.empty())
    Flags.emplace_back("-O2");
  copy_if(Args.CompilerFlags, std::back_inserter(Flags),
          [&](StringRef Flag) { return suitsLanguage(Flag, File.File); });
  // Or else a class may be described only in the unit that has its constructor.
  append_values(Flags, "-g", "-fstandalone-debug");
  Expected<std::string> Bitcode =
      compileFile(File, Flags,
                  Args.Fields.CountsOptimized ? Optimization::AsFlagsSay
                                              : Optimization::None);
  if (!Bitcode)
    return Bitcode.takeError();
  return parse(*Bitcode, File.File);
}

void FieldCounter::work(const CompileCommand &File, raw_ostream &Output) const {
  Expected<InputFile> Input = isSourceFile(File.File)
                                  ? compile(File, Args)
                                  : parseSavedFile(Next, parse);
  if (!Input || !Input->isValid())
    return send(Input ? Input->Findings.front() : findingOf(Input.takeError()),
                Output);
  // The limit was for LLVM's reader.
  restartChildClock(0);
  writeCountFile(Output, buildUnit(Input->Loaded->module()));
  BuryPointer(std::move(Input->Loaded));
}

void FieldCounter::add(StringRef Contents, StringRef Name) {
  Expected<std::vector<Unit>> Units = readCountFile(Contents, Name);
  if (!Units)
    return Errors.push_back(findingOf(Units.takeError()));
  stop::Deferred UntilAdded;
  for (const Unit &Each : *Units)
    if (Error Failure = Sum.add(Each, Name))
      return Errors.push_back(findingOf(std::move(Failure)));
  ++Counted;
}

bool FieldCounter::needsChild(const CompileCommand &File) {
  if (isSourceFile(File.File))
    return true;
  if (Error Failure = readSavedFile(File.File).moveInto(Next)) {
    Errors.push_back(findingOf(std::move(Failure)));
    return false;
  }
  if (!isCountFile(Next.Contents) && !StringRef(File.File).ends_with(".fields"))
    return true;
  add(Next.Contents, Next.Name);
  return false;
}

void FieldCounter::take(const CompileCommand &File, const ChildResult &Child) {
  if (Child.succeeded() && isCountFile(Child.Output))
    return add(Child.Output, File.File);
  Errors.push_back(
      receive<Finding>(Child.Output)
          .value_or(Finding{
              .Kind = Code::UnreadableInput,
              .Message =
                  "the process for " + File.File + " " + Child.describeEnd(),
              .Help = "`irwhy check` says whether the file is damaged"}));
}

Error FieldCounter::run(ArrayRef<CompileCommand> Files) {
  std::vector<const CompileCommand *> Started;
  size_t Seen = 0, Done = 0;
  auto Prepare = [&] {
    while (Seen != Files.size()) {
      progress::show(
          formatv("counting file {0:N} of {1:N}", Seen + 1, Files.size()));
      if (const CompileCommand &File = Files[Seen++]; needsChild(File)) {
        Started.push_back(&File);
        return true;
      }
    }
    return false;
  };
  if (Error Failure = runInOrder(
          {UINT64_MAX, 0}, {Args.Jobs ? Args.Jobs : countCores()}, Prepare,
          [&](raw_ostream &Output) { work(*Started.back(), Output); },
          [&](const ChildResult &Child) {
            take(*Started[Done++], Child);
            return true;
          }))
    return Failure;
  for (const Finding &Each : Errors)
    if (Each.Kind == Code::BadUsage || Counted == 0)
      return make_error<InputError>(Each);
  return Error::success();
}

Usage FieldCounter::takeUsage() {
  stop::disable();
  Usage Result = std::move(Sum).finish(Args.Fields.Summing);
  Result.Files = Counted;
  Result.Errors = std::move(Errors);
  return Result;
}

/// A name with brackets or stars in it, as a template's has, matches itself.
static Error keepNamed(Usage &Result, ArrayRef<std::string> Patterns) {
  std::vector<bool> IsKept(Result.Structs.size());
  for (const std::string &Text : Patterns) {
    std::optional<GlobPattern> Pattern =
        expectedToOptional(GlobPattern::create(Text));
    bool IsFound = false;
    for (auto [Index, Each] : enumerate(Result.Structs))
      if (Each.Shape.Name == Text ||
          (Pattern && Pattern->match(Each.Shape.Name)))
        IsFound = IsKept[Index] = true;
    if (!IsFound && Result.Errors.empty() && !Result.Stopped)
      return badUsage("no struct `" + Text + "` is accessed in these files",
                      "give its whole name, or a pattern such as `'*" + Text +
                          "*'`");
  }
  std::vector<StructUsage> Kept;
  for (auto [Index, Each] : enumerate(Result.Structs))
    if (IsKept[Index])
      Kept.push_back(std::move(Each));
  Result.Structs = std::move(Kept);
  return Error::success();
}

static Error countFields(FieldCounter &Counter, const Invocation &Args) {
  if (Args.Rest.empty())
    return badUsage(
        "no file was given",
        "write `irwhy fields prog.c`, or see `irwhy fields --help`");
  Expected<project::ProjectFiles> Listed =
      listFiles(Args.Rest, Args, Args.Options.SaveDirectory);
  if (!Listed)
    return Listed.takeError();
  std::vector<CompileCommand> Files;
  for (project::ProjectFile &Each : Listed->All)
    Files.push_back(std::move(Each.Command));
  if (Args.Fields.CountsOptimized &&
      none_of(Files, [](auto &Each) { return isSourceFile(Each.File); }))
    return badUsage(
        "`--optimized` is for clang, but no C or C++ file was given",
        "IR and count files are counted as they are");
  verbose::Question Logged("count the accesses in " +
                           countOf(Files.size(), "file"));
  return Counter.run(Files);
}

static Expected<Answer> answerWith(Usage Used, const Invocation &Args) {
  if (!Args.Fields.Structs.empty())
    if (Error Failure = keepNamed(Used, Args.Fields.Structs))
      return Failure;
  Attachment Page = pageOfFields(Used, Args);
  return Answer{std::move(Used), std::move(Page)};
}

Expected<Answer> fieldsCommand(Invocation &Args) {
  if (Args.Fields.WantsFlags)
    return lineAnswer(countingFlags(Args));
  // This moves clang's flags out of Args.Rest, which leaves the files.
  if (Error Failure = readFlags(Args).takeError())
    return Failure;
  FieldCounter Counter(Args);
  IfStopped Partly(Args, [&](Finding Why) {
    Usage Used = Counter.takeUsage();
    Used.Stopped = std::move(Why);
    return cantFail(answerWith(std::move(Used), Args));
  });
  if (Error Failure = countFields(Counter, Args))
    return Failure;
  return answerWith(Counter.takeUsage(), Args);
}

} // namespace irwhy::cli
