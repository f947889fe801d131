#include "bisect/Blame.h"
#include "exec/kernel/HostFiles.h"
#include "exec/native/NativeLibraries.h"
#include "explain/ExplainContext.h"
#include "pipeline/PassText.h"
#include "support/Files.h"
#include "support/Log.h"
#include "support/Text.h"
#include "llvm/ADT/ScopeExit.h"
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

using namespace llvm;

namespace irwhy::bisection {

void Blame::noteObstacle(Error Failure) {
  Finding Problem = findingOf(std::move(Failure));
  Problem.Kind = Code::Unsupported;
  Problem.Level = Severity::Warning;
  Problem.Message = "the program cannot be interpreted: " + Problem.Message;
  if (!Obstacle)
    Obstacle = std::move(Problem);
}

/// Null if it cannot be, or has none of the files that were found.
const Program *Blame::load(unsigned Product) {
  auto [Entry, IsNew] = Programs.try_emplace(Product);
  auto HasFoundFile = [&](unsigned Each) {
    return any_of(Found.Files, [&](unsigned Unit) {
      return is_contained(Project.Products[Each].Units, Unit);
    });
  };
  if (IsNew && any_of(Project.withNeeded(Product), HasFoundFile)) {
    verbose::Question Logged("compile " + Project.Products[Product].Path +
                             " to IR");
    if (Error Failure =
            Project.load(Product, Found.Files).moveInto(Entry->second))
      noteObstacle(std::move(Failure));
    else
      Flags->LinkTimeOptimization = Project.Products[Product].UsesLTO;
  }
  return Entry->second ? &*Entry->second : nullptr;
}

/// The command that reduces the saved file, once irwhy's own name is put first.
static Words commandToReduce(const Reproducer &Saved, const OptFlags &Flags,
                             const Program &Loaded,
                             const exec::RunOptions &Run) {
  Words Command = {"reduce", Saved.SavedFile};
  append_range(Command, Flags.Others);
  append_range(Command, pipelineWords(Saved.StandsAloneWith));
  if (!Saved.IsWholeProgram)
    return Command;
  append_range(Command, Loaded.Libraries);
  if (Run.Files && Run.Files->wasRead())
    Command.push_back("--file=" + nearbyPath(Run.Folder));
  if (Run.Arguments.size() > 1) {
    Command.emplace_back("--");
    append_range(Command, drop_begin(Run.Arguments));
  }
  return Command;
}

std::optional<Diagnosis> Blame::explainProgram(const Program &Loaded,
                                               ExplainOptions Own) {
  // What it settles may have nothing to do with the test.
  Own.SoFar = std::make_shared<Settled>();
  Own.ShowsWarnings = false;
  Own.LinkedWith = Loaded.IR.LinkedWith.get();
  ExplainContext Context{Loaded.IR, *Flags, Own};
  Expected<Diagnosis> Result = explain(Context);
  if (!Result) {
    noteObstacle(Result.takeError());
    return std::nullopt;
  }
  if (Result->accuses() && (!RunsOwnPasses || !Result->is(Verdict::Miscompile)))
    return std::nullopt;
  saveStandAlone(Context, *Result);
  if (Result->Reproduce && !Result->Reproduce->StandsAloneWith.empty())
    Result->ToReduce =
        commandToReduce(*Result->Reproduce, *Flags, Loaded, Own.Run);
  return std::move(*Result);
}

std::optional<Diagnosis> Blame::explainRun(const ProgramRun &Run) {
  const Program *Loaded = load(Run.Product);
  if (!Loaded)
    return std::nullopt;
  ExplainOptions Own = Options;
  Own.ChecksOnlyRun = true;
  Own.Run.Arguments = Run.Arguments;
  Own.Run.Environment = Run.Environment;
  Own.Run.Folder = Run.Folder;
  // The test has just run this program with all the user's rights.
  Own.Run.Files = std::make_shared<exec::HostFiles>();
  Own.Run.Files->give("/");
  if (!Loaded->Libraries.empty())
    if (Error Failure = exec::NativeLibraries::link(Loaded->IR.Loaded->module(),
                                                    Loaded->Libraries)
                            .moveInto(Own.Run.Libraries))
      noteObstacle(std::move(Failure));

  // To open a pipe whose writer has ended would wait for another.
  int Input = open(Run.Input.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  scope_exit Close([&] { close(Input); });
  exec::InputTape Stdin([&] {
    // A test that waits for an answer before it writes on will get none.
    constexpr int Milliseconds = 5000;
    std::string Bytes(1 << 16, 0);
    ssize_t Size = read(Input, Bytes.data(), Bytes.size());
    if (pollfd Source{Input, POLLIN, 0};
        Size < 0 && poll(&Source, 1, Milliseconds) > 0)
      Size = read(Input, Bytes.data(), Bytes.size());
    Bytes.resize(std::max<ssize_t>(Size, 0));
    return Bytes;
  });
  Own.Run.Input = &Stdin;
  verbose::Question Logged("explain the run of " + shellCommand(Run.Arguments));
  return explainProgram(*Loaded, Own);
}

/// Whether it is what makes the test fail, and not just some fault.
bool Blame::isCause(const Diagnosis &Explained) {
  // A generated input says nothing of the test, but the test itself can.
  if (Explained.accuses())
    return !Explained.Shown ||
           is_contained(Found.Functions, Explained.Pass->Function) ||
           Found.findWorkaround(
               Workaround{.OptNone = {Explained.Pass->Function}});
  return Explained.is(Verdict::InputBug) &&
         Explained.Findings.front().Exploited &&
         Explained.Findings.front().Exploited->isCause();
}

/// The first verdict that explains the failure, or else the likeliest run's.
std::optional<Diagnosis> Blame::explainRuns(ProgramRuns &Runs) {
  constexpr size_t MaxRuns = 8;
  auto Order = Runs.rank(Found.failing(), Found.unoptimized());
  if (!Order || Order->empty()) {
    noteObstacle(Order ? createStringError("the test starts no executable of "
                                           "the build")
                       : Order.takeError());
    return std::nullopt;
  }
  std::optional<Diagnosis> Best;
  for (size_t Index : ArrayRef(*Order).take_front(MaxRuns)) {
    std::optional<Diagnosis> Explained;
    Runs.hold(Found.failing(), Index,
              [&](const ProgramRun &Run) { Explained = explainRun(Run); });
    if (Explained && isCause(*Explained))
      return Explained;
    if (Explained && !Explained->accuses() &&
        (!Best || (Explained->findsFault() && !Best->findsFault())))
      Best = std::move(Explained);
    if (Best && Runs.endedDifferently(Index))
      break;
  }
  return Best;
}

/// On generated inputs, for a program that cannot be interpreted.
std::optional<Diagnosis> Blame::explainFunctions(const Words &Names) {
  for (unsigned Product : seq(Project.Products.size())) {
    // No run may have led to a program at all.
    if (!Programs.contains(Product) && any_of(Programs, [](const auto &Each) {
          return Each.second.has_value();
        }))
      continue;
    const Program *Loaded = load(Product);
    if (!Loaded)
      continue;
    ExplainOptions Own = Options;
    copy_if(Names, std::back_inserter(Own.Functions), [&](StringRef Name) {
      const Function *F = Loaded->IR.Loaded->module().getFunction(Name);
      return F && !F->isDeclaration();
    });
    if (Own.Functions.empty())
      return std::nullopt;
    // The passes see one file, and the rest would only slow each run of them.
    const LoadedModule &Whole = *Loaded->IR.Loaded,
                       *File = Whole.partWith(Own.Functions.front());
    if (Flags->LinkTimeOptimization || !File || File == &Whole ||
        any_of(Own.Functions,
               [&](StringRef Name) { return Whole.partWith(Name) != File; }))
      return explainProgram(*Loaded, Own);
    Program Alone{cantFail(parseAndVerify(File->contents(), File->name(), {})),
                  {}};
    Alone.IR.Loaded->setFromSource();
    return explainProgram(Alone, Own);
  }
  return std::nullopt;
}

/// For mistakes that no pass was seen to exploit. Real programs have harmless
/// ones, so one counts only if it is in a function that must be optimized, or
/// is a race. The first such goes to the front. Returns whether there is one.
bool Blame::selectMistakes(Diagnosis &Explained, const Words &Names) const {
  auto IsIn = [&](const std::optional<Location> &Where) {
    return Where && is_contained(Names, Where->Function);
  };
  auto Matters = [&](const Finding &Each) {
    return Each.Level == Severity::Error &&
           (Each.Kind == Code::DataRace || IsIn(Each.Where) ||
            any_of(Each.Notes, [&](const Note &Other) {
              return Other.Shown == Note::Style::Label && IsIn(Other.Where);
            }));
  };
  auto First = find_if(Explained.Findings, Matters);
  if (!Explained.is(Verdict::InputBug) || First == Explained.Findings.end())
    return false;
  std::rotate(Explained.Findings.begin(), First, First + 1);
  return true;
}

Diagnosis Blame::onlyTestFails(const std::optional<Culprit> &Pass,
                               std::optional<Diagnosis> Explained) const {
  std::vector<Finding> All = {
      {.Kind = Code::TestFails,
       .Message = Pass ? "the test passes before " + Pass->inWords() +
                             ", and fails after it"
                       : "the test fails only with optimization, but that "
                         "could not be traced to one pass",
       .Level = Severity::Warning,
       .Notes = Found.Failure}};
  if (Explained && Explained->is(Verdict::Ok))
    All.front().Notes.push_back(
        {"on the interpreter the program has no undefined behaviour, and does "
         "the same after the IR passes"});
  else if (Explained)
    append_range(All, Explained->Findings);
  if (!RunsOwnPasses)
    All.front().Notes.push_back(
        {"irwhy can blame only the passes of its own LLVM, which the build's "
         "compiler does not have"});
  if (Obstacle)
    All.push_back(*Obstacle);
  for (Finding &Each : All) {
    Each.Level = Severity::Warning;
    Each.Exploited.reset();
  }
  return Diagnosis::inconclusive(Reason::OnlyTestFails, std::move(All));
}

Diagnosis Blame::assign(ProgramRuns &Runs) {
  const Unit &First = Project.Units[Found.Files.front()];
  Words ForClang = {"-O" + First.Level};
  append_range(ForClang, First.Flags);
  if (Error Failure = Commands.ReadFlags(ForClang).moveInto(Flags))
    noteObstacle(std::move(Failure));
  std::optional<Diagnosis> Explained = Flags ? explainRuns(Runs) : std::nullopt;
  if (Explained && isCause(*Explained) && Explained->Pass)
    return std::move(*Explained);

  Found.findFunctions();
  std::optional<Culprit> Pass = Found.findPass();
  Words Names = Found.Functions;
  if (Pass && !Pass->Function.empty() && !is_contained(Names, Pass->Function))
    Names.push_back(Pass->Function);
  if (!Explained ||
      (!isCause(*Explained) && !selectMistakes(*Explained, Names))) {
    std::optional<Diagnosis> Alone =
        Flags ? explainFunctions(Names) : std::nullopt;
    if (Alone && Alone->accuses() && isCause(*Alone))
      return std::move(*Alone);
    Explained = Alone && selectMistakes(*Alone, Names)
                    ? std::move(*Alone)
                    : onlyTestFails(Pass, std::move(Explained));
  }
  Explained->Pass = std::move(Pass);
  return std::move(*Explained);
}

} // namespace irwhy::bisection
