// Cuts a log of plain text into the output of each test and command. Any line
// may be missing, so whatever starts one thing also ends the last.

#include "triage/Digest.h"
#include "triage/Steps.h"
#include "triage/formats/Readers.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {
namespace {

using Type = Marker::Type;

constexpr size_t MaxLinks = 4;

class TextReader {
public:
  explicit TextReader(Log &Into) : Into(Into) {}

  void read(StringRef Line);
  void finish();

private:
  /// What the current lines are the output of.
  enum class Block : uint8_t {
    /// No test or target is known to own them.
    Unowned,
    /// lit has named a test, whose output may follow.
    Named,
    Test,
    Passed,
    PassedOutput,
    Target,
    List,
  };

  void readMarker(const Marker &Found, StringRef Line);
  void readContent(StringRef Line);
  void open(Block Next);
  void open(Block Next, Failure NewHeader) {
    open(Next);
    Header = std::move(NewHeader);
  }
  Failure headerFor(StringRef Name, Kind Is, Runner By) const {
    return {Name.take_front(MaxNameBytes).str(), Is, By, Number};
  }
  Failure headerForJUnit(StringRef Name) const {
    Failure Test = headerFor(litNameOf(Name), Kind::Test, Runner::Lit);
    Test.HasJUnitName = true;
    return Test;
  }
  void close(bool IsCut = false);
  void splitShard();
  void endRecipe(const Marker &Found, StringRef Line);
  bool endsOutput(const Marker &Found) const;

  Log &Into;
  uint64_t Number = 0;
  Steps Step{Into, Number};
  Block In = Block::Unowned;
  Failure Header;
  Digest Output;
  /// make shows a command before it runs, and others may come between.
  std::string LastCompile;
  /// The last line, if it may be the name of a test.
  std::string BareName;
  /// Whether a test's output ends at a fence, as in a premerge report.
  bool IsFenced = false;
  bool IsInMarkdown = false, AwaitsCommand = false, HasSummary = false;
  /// Whether the machine has failed, and no recipe since.
  bool HasPendingMachineFailure = false;
  /// How deep the make was that failed last.
  unsigned MakeLevel = 0;
};

} // namespace

void TextReader::close(bool IsCut) {
  Block Was = std::exchange(In, Block::Unowned);
  AwaitsCommand = HasSummary = false;
  if (Was == Block::List)
    Header = {};
  if (Was == Block::Passed || Was == Block::PassedOutput || Was == Block::List)
    return;
  if (Was == Block::Target && Output.hasNoMessage() &&
      runsOthers(Header.Name, Output.command())) {
    Step.addConsequence(Header.Name, "", Header.By);
    Header = {};
  } else if (Was != Block::Unowned || Output.hasFailed() ||
             Output.isTestOutput()) {
    Header.IsCut |= IsCut || Was == Block::Named ||
                    (Was == Block::Unowned && Output.isTestOutput());
    // With no step in sight, git's failure may be that of a later download.
    bool IsFetch =
        Was == Block::Unowned && Output.isOnlyFetch() && Step.isAtStart();
    Header.IsCut |= IsFetch;
    if (IsFetch || (Was == Block::Unowned && Step.isCheckingOut()))
      Header.Is = Kind::Checkout;
    return Step.addFailure(
        std::exchange(Output, {}).finish(std::exchange(Header, {})));
  }
  Output.clear();
}

void TextReader::open(Block Next) {
  close(/*IsCut=*/In == Block::Test);
  In = Next;
}

/// make names the target after its output, and so does each make above it.
void TextReader::endRecipe(const Marker &Found, StringRef Line) {
  unsigned Level = 0;
  std::ignore =
      Line.split(": ").first.split('[').second.rtrim(']').getAsInteger(10,
                                                                       Level);
  bool IsEcho = std::exchange(MakeLevel, Level) > Level;
  IsEcho |= std::exchange(HasPendingMachineFailure, false) &&
            Step.hasMachineJustFailed();
  if (In != Block::Unowned || (IsEcho && !Output.hasFailed()))
    return open(Block::Unowned);
  if (StringRef(LastCompile).contains(sys::path::stem(Found.Name)) &&
      !Output.hasCommand())
    Output.setCommand(LastCompile);
  Header = headerFor(Found.Name, Kind::Build, Runner::Make);
  In = Block::Target;
  close();
}

/// A shard of GoogleTest may have several failed tests.
void TextReader::splitShard() {
  Failure Again = Header;
  std::string Command = Output.command().str();
  close();
  open(Block::Test, std::move(Again));
  Output.setCommand(Command);
}

void TextReader::readMarker(const Marker &Found, StringRef Line) {
  switch (Found.Is) {
  case Type::None:
  case Type::BareName:
    return;
  case Type::FailedStep:
  case Type::Step:
    open(Block::Unowned);
    return Step.start(Found, Line);
  case Type::Progress:
    open(Block::Unowned);
    // CMake's rules end their line with the file that they make.
    if (!Into.Outcomes.empty() &&
        (has(Line, "] Building ") || has(Line, "] Linking ")))
      Into.addOutcome(Line.rsplit(' ').second, /*HasPassed=*/true);
    return Step.addProgress();
  case Type::TestsStart:
    open(Block::Unowned);
    return Step.startTests(Found.Name);
  case Type::TestsEnd:
    open(Block::Unowned);
    return Step.endTests(Found.Name);
  case Type::Succeeded:
    open(Block::Unowned);
    Into.HasEnded = true;
    return Step.addProgress();
  case Type::Builder:
    open(Block::Unowned);
    if (Found.Detail.empty()) {
      Into.Builder = "premerge " + Found.Name.take_front(MaxNameBytes).str();
      return Step.addProgress();
    }
    Into.Builder = Found.Name.take_front(MaxNameBytes);
    return Step.addConsequence("the build", Line);
  case Type::Result:
    Step.addResult(Found.Detail);
    return open(Block::Named, headerFor(Found.Name, Found.Failed, Runner::Lit));
  case Type::Banner:
    if (In != Block::Named || Header.Name != Found.Name)
      open(Block::Test, headerFor(Found.Name, Kind::Test, Runner::Lit));
    In = Block::Test;
    return;
  case Type::Passed:
    if (Line.starts_with("*"))
      return open(Block::PassedOutput);
    Step.addResult(Found.Detail);
    Into.addOutcome(Found.Name, Line.split(':').first.ends_with("PASS"));
    return open(Block::Passed);
  case Type::Stars:
    return close();
  case Type::List:
    return open(Block::List, headerFor("", Found.Failed, Runner::Lit));
  case Type::Total:
    open(Block::Unowned);
    if (uint64_t More = 0; to_integer(Found.Name, More, 10))
      Step.addTotal(More);
    return;
  case Type::Summary:
    return open(Block::Named, headerForJUnit(Found.Name));
  case Type::Fence:
    IsInMarkdown = In == Block::Named || !IsInMarkdown;
    if (In == Block::Named)
      In = Block::Test, IsFenced = true;
    else
      close(/*IsCut=*/In == Block::Test && !IsFenced);
    return;
  case Type::FailedTarget:
    // A premerge report has named it as it would a test.
    if (In == Block::Test && IsFenced && !Output.hasFailed())
      In = Block::Unowned;
    open(Block::Target, headerFor(Found.Name, Kind::Build, Runner::Ninja));
    AwaitsCommand = true;
    return;
  case Type::FailedRecipe:
    return endRecipe(Found, Line);
  case Type::TestStarts:
    open(Block::Test, headerFor(Found.Name, Kind::Test, Runner::GoogleTest));
    return Output.add(Line);
  case Type::TestPassed:
    Into.addOutcome(Found.Name, /*HasPassed=*/true);
    In = Block::Unowned;
    Header = {};
    return Output.clear();
  case Type::TestFailed:
    if (In == Block::Test || Output.hasFailed() || !Into.has(Found.Name)) {
      Header = headerFor(Found.Name, Kind::Test, Runner::GoogleTest);
      In = Block::Test;
    }
    return close();
  case Type::Consequence:
    open(Block::Unowned);
    return Step.addConsequence("the build", Line);
  case Type::Ellipsis:
    Into.IsCut = true;
    return close(/*IsCut=*/true);
  case Type::Link:
    if (Into.Links.size() != MaxLinks)
      Into.Links.emplace_back(Found.Name.take_front(MaxNameBytes));
    return;
  }
}

void TextReader::readContent(StringRef Line) {
  if (std::exchange(AwaitsCommand, false) && symptomOf(Line) == Symptom::None)
    return Output.setCommand(Line);
  if (In == Block::Passed &&
      (Line.starts_with("Exit Code: ") || Line.starts_with("Script")))
    In = Block::PassedOutput;
  if (In == Block::PassedOutput || (In == Block::Test && Into.isFull()))
    return;
  if (In == Block::List && Line.contains(" :: "))
    return Step.addListed(headerFor(Line, Header.Is, Runner::Lit));
  if (In == Block::Named &&
      (Line.starts_with("Exit Code: ") || Line == "Script:"))
    In = Block::Test;
  if (In == Block::Passed || In == Block::List || In == Block::Named)
    close();
  if (In == Block::Test &&
      (Line == "Script:" || Line.starts_with("[ RUN      ] ")) &&
      !Output.filter().empty() && Output.hasFailed())
    splitShard();
  // More stacks may follow a sanitizer's summary, but no more errors.
  if (HasSummary && symptomOf(Line) != Symptom::None)
    close();
  if (In == Block::Unowned && isCompileCommand(Line)) {
    LastCompile = Line;
    return;
  }
  bool HadFailed = Output.hasFailed();
  Output.add(Line);
  if (In != Block::Unowned || !Output.hasFailed())
    return;
  if (!HadFailed)
    Header.LogLine = Number;
  HasSummary |= Line.starts_with("SUMMARY: ");
  HasPendingMachineFailure = Output.isMachineFailure();
  if (HasPendingMachineFailure)
    close();
}

/// A test may itself run a build or GoogleTest, and print anything.
bool TextReader::endsOutput(const Marker &Found) const {
  if (Found.Is == Type::FailedTarget)
    return (IsFenced && !Output.hasFailed()) || runsOthers(Found.Name, "");
  if (Found.Is == Type::Fence)
    return IsInMarkdown || IsFenced;
  return is_contained({Type::FailedStep, Type::Step, Type::Result, Type::Banner,
                       Type::Passed, Type::Stars, Type::List, Type::Summary},
                      Found.Is);
}

void TextReader::read(StringRef Line) {
  ++Number;
  if (Line.empty())
    return Output.add(Line);
  Marker Found = markerOf(Line);
  if (((In == Block::Test && Header.By == Runner::Lit) ||
       In == Block::PassedOutput) &&
      !endsOutput(Found))
    Found = {};
  if (Found.Is == Type::BareName && Step.lacksTests())
    Found.Is = Type::Summary;
  if (!BareName.empty() && (Found.Is == Type::Fence || Line == "Script:" ||
                            Line.starts_with("Exit Code: "))) {
    open(Block::Test, headerForJUnit(BareName));
    IsFenced = true;
    Found = {};
  }
  BareName = Found.Is == Type::BareName ? Line : "";
  if (Found.Is == Type::None || Found.Is == Type::BareName)
    return readContent(Line);
  Into.IsRecognized |= !is_contained(
      {Type::Fence, Type::Ellipsis, Type::Link, Type::Stars}, Found.Is);
  readMarker(Found, Line);
  IsFenced &= In == Block::Test;
}

void TextReader::finish() {
  open(Block::Unowned);
  Step.end();
}

void readText(Stream &In, Log &Into) {
  TextReader Reader(Into);
  std::string Scratch;
  while (std::optional<StringRef> Line = In.nextLine())
    Reader.read(clean(*Line, Scratch));
  Reader.finish();
}

} // namespace irwhy::triage
