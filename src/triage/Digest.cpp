#include "triage/Digest.h"
#include "triage/Stack.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::triage {

static constexpr size_t MaxLines = 16, MaxLineBytes = 500, MaxFrames = 64,
                        MaxFiles = 48, MaxPathBytes = 120, MaxPasses = 8,
                        MaxCommandBytes = 4000;

static constexpr StringLiteral BadMachineCode = "*** Bad machine code: ";

static std::string abridged(StringRef Text, size_t Most) {
  return Text.size() <= Most
             ? Text.str()
             : (Text.take_front(Most / 2) + " ... " + Text.take_back(Most / 2))
                   .str();
}

void Digest::setCommand(StringRef Command) {
  Found.Command = abridged(Command, MaxCommandBytes);
  Found.Ran.add(Command);
}

void Digest::clear() {
  // Most output is of commands that went well, and leaves only a tail.
  if (hasFailed() || hasCommand() || IsInRunLine || IsInInputDump ||
      WasSignalled || AwaitsCommand || !Found.Files.empty() ||
      !Found.Lines.empty() || !Found.Filter.empty())
    *this = Digest();
  Found.Ran = {};
  TailCount = 0;
}

void Digest::keep(StringRef Line) {
  if (Found.Lines.size() == MaxLines) {
    Found.IsAbridged = true;
    return;
  }
  if (std::string Text = abridged(Line, MaxLineBytes);
      !is_contained(Found.Lines, Text))
    Found.Lines.push_back(std::move(Text));
}

void Digest::mention(StringRef Text) {
  if (Found.Files.size() >= MaxFiles)
    return;
  for (StringRef Each : pathsIn(Text.take_front(MaxLineBytes)))
    if (Each = Each.take_back(MaxPathBytes); !is_contained(Found.Files, Each))
      Found.Files.emplace_back(Each);
}

/// What an earlier RUN line printed was expected, since the test went on.
void Digest::startRunLine(StringRef Command) {
  bool Signalled = WasSignalled, Failed = HasBadStatus;
  Script SoFar = std::move(Found.Ran);
  *this = Digest();
  std::tie(WasSignalled, HasBadStatus) = {Signalled, Failed};
  Found.Ran = std::move(SoFar);
  setCommand(Command.trim());
  AwaitsCommand = Found.Command.empty();
  IsInRunLine = true;
}

/// How lit's two shells, of any release, show a command and its end.
bool Digest::addShellLine(StringRef Line) {
  constexpr StringLiteral Marker = "RUN: at line ";
  if (size_t At = positionOf(Line, Marker); At != StringRef::npos) {
    StringRef Before = Line.take_front(At).rtrim(),
              After = Line.drop_front(At + Marker.size());
    if (After.take_while(isDigit) == "1")
      Found.Ran.noteStart();
    consumeDigits(After);
    startRunLine(Before.consume_back(" #") ? Before : After.ltrim("'\";: "));
    return true;
  }
  if (Line.starts_with("Exit Code: ") || Line.starts_with("Command Output (") ||
      Line == "Script:")
    Found.Ran.noteStart();
  else if (Line.starts_with("# error: command failed"))
    Found.Ran.noteFailure();
  else if (Line == "..." || Line == "[...]")
    Found.Ran.noteGap();
  if (Line.consume_front("Exit Code: ") ||
      Line.consume_front("# error: command failed with exit status: ") ||
      Line.consume_front("error: command failed with exit status: ")) {
    HasBadStatus |= Line != "0";
    IsInRunLine |= HasBadStatus;
    // Windows ends a crashed program with a status such as 0xc0000005.
    WasSignalled |= (Line.starts_with("-") && Line != "-9") ||
                    Line.starts_with_insensitive("0xc0") ||
                    Line.starts_with("32212");
    return true;
  }
  bool IsEcho = Line.consume_front("# executed command: ") ||
                ((IsInRunLine || !hasFailed()) &&
                 (Line.consume_front("+ ") || Line.consume_front("$ ")));
  if ((std::exchange(AwaitsCommand, false) &&
       !Line.contains("--gtest_filter=")) ||
      (IsEcho && (!IsInRunLine || !hasCommand()))) {
    setCommand(Line);
    IsInRunLine |= Line.contains("/FileCheck ");
    return true;
  }
  // An old shell shows only the parts of a pipeline, and not the whole.
  if (IsEcho && !command().contains(Line.split(' ').first))
    Found.Ran.add(Line);
  // lldb's tests have a command and no RUN line.
  if (Line == "--" && !hasCommand())
    AwaitsCommand = std::exchange(IsInScript, false);
  IsInScript = Line == "Script:";
  return IsEcho || Line == "--" || Line.starts_with("Command Output (") ||
         Line.starts_with("Script") || Line.starts_with("# ") || Line == "#";
}

bool Digest::addTestLine(StringRef Line) {
  if (Line.consume_front("[ RUN      ] ")) {
    // A shard that crashes shows each of its tests.
    Failure Shard = std::move(Found);
    *this = Digest();
    Found.Command = std::move(Shard.Command);
    Found.Ran = std::move(Shard.Ran);
    Found.Filter = Line.take_front(MaxLineBytes);
    return true;
  }
  if (Line.starts_with("[       OK ] "))
    Found.Filter.clear();
  if (Line.starts_with("GTEST_OUTPUT=") ||
      (!hasFailed() && has(Line, "--gtest_filter="))) {
    setCommand(Line);
    Found.Filter =
        Line.split(" --gtest_filter=").second.take_front(MaxLineBytes);
    return true;
  }
  if (Line.starts_with("shard JSON output does not exist"))
    WasSignalled = true;
  return Line.starts_with("[=====") || Line.starts_with("[-----") ||
         Line.starts_with("[       OK ] ");
}

bool Digest::addFrame(StringRef Line) {
  std::optional<std::pair<bool, Frame>> Parsed = parseFrame(Line);
  if (!Parsed)
    return false;
  if (Stacks == 0 && !Parsed->first)
    Found.IsCut = true;
  Stacks += Stacks == 0 || Parsed->first;
  if (Stacks > 1)
    mention(Parsed->second.File);
  else if (Found.Stack.size() == MaxFrames)
    Found.IsAbridged = true;
  else
    Found.Stack.push_back(std::move(Parsed->second));
  if (Strongest == Symptom::None)
    First = Symptom::Crash;
  Strongest = std::max(Strongest, Symptom::Crash);
  Following = 0;
  return true;
}

/// The lines around a message that say where it comes from.
bool Digest::addContext(StringRef Line) {
  if (StringRef Rest = Line; consumeDigits(Rest) && Rest.consume_front(".")) {
    if (Rest = Rest.ltrim(); Rest.consume_front("Program arguments: ")) {
      if (!hasCommand())
        setCommand(Rest);
      return true;
    }
    if (Rest.starts_with("Running pass ")) {
      Rest = Rest.drop_front(14).take_until(
          [](char Each) { return StringRef("\"'<(").contains(Each); });
      if (Found.Passes.size() != MaxPasses)
        Found.Passes.emplace_back(Rest.take_front(MaxPathBytes));
      keep(Line);
      return true;
    }
  }
  if (Line.starts_with(">>> ") ||
      (Line.ends_with(":") && has(Line, ": in function "))) {
    keep(Line);
    return true;
  }
  if (Line.starts_with("In file included from ") || Line.starts_with("from ") ||
      Line.starts_with("File \"") ||
      (hasFailed() && Found.Files.size() < MaxFiles &&
       (has(Line, ": note: ") || has(Line, "required from ")))) {
    mention(Line.split(": ").first);
    return true;
  }
  return false;
}

/// Whether the test may have asked for the message \p Line.
bool Digest::isAboutFullDisk(StringRef Line) const {
  auto Names = [](StringRef Text) {
    return any_of(
        ArrayRef{"disk", "space", "full", "errno", "enospc"},
        [&](StringRef Each) { return Text.contains_insensitive(Each); });
  };
  // GoogleTest quotes the values that it compares, and FileCheck its pattern.
  // A variable in that may stand for anything.
  return command().contains("/dev/full") || Names(Found.Filter) ||
         Line.contains("Which is: ") || Line.contains("Expected: ") ||
         (!Found.Filter.empty() && Line.contains('"')) ||
         (Strongest == Symptom::Mismatch && !Found.Lines.empty() &&
          (Names(Found.Lines.back()) || has(Found.Lines.back(), "[[")));
}

void Digest::addSymptom(Symptom Shown, StringRef Line) {
  if (Shown == Symptom::DiskFull && isAboutFullDisk(Line))
    Shown = Symptom::Error;
  if (Shown == Symptom::Sanitizer)
    Found.IsReport |=
        none_of(ArrayRef{"DEADLYSIGNAL", "SEGV", "CHECK failed", "fatal error",
                         "nested bug", "can not provide"},
                [&](StringRef Each) { return Line.contains(Each); });
  if (First == Symptom::None)
    First = Shown;
  if (Shown >= Symptom::Mismatch)
    Found.Ran.noteFailure();
  // The first symptom of a new kind matters more than further errors.
  if (Shown > Strongest && Found.Lines.size() == MaxLines)
    Found.Lines.pop_back();
  Strongest = std::max(Strongest, Shown);
  Following = Line.ends_with(": Failure") || Shown == Symptom::Configure ? 5
              : Line.starts_with(BadMachineCode) && !IsInInputDump       ? 3
              : Line.ends_with(":") && Shown != Symptom::Crash           ? 3
              : Shown == Symptom::Mismatch && Line.contains("error: ")   ? 1
                                                                         : 0;
  for (StringRef Boilerplate :
       {"PLEASE submit", "Stack dump", "linker command failed", "ld returned"})
    if (Line.contains(Boilerplate))
      return;
  if (Line.starts_with("UNREACHABLE") && First == Shown && TailCount)
    keep(Tail[(TailCount - 1) % Tail.size()]);
  keep(Line);
}

void Digest::add(StringRef Line) {
  bool IsOutput = Line.consume_front("# |");
  Line = withoutSpaces(Line);
  if (Line.empty()) {
    Following = 0;
    return;
  }
  if (addFrame(Line) || (!IsOutput && addShellLine(Line)))
    return;
  if (Line == "<<<<<<" || Line == ">>>>>>") {
    IsInInputDump = Line.front() == '<';
    return;
  }
  // FileCheck's input has errors on purpose, but hardly ever these.
  if (IsInInputDump) {
    if (!consumeDigits(Line) || !Line.consume_front(":"))
      return;
    Line = Line.ltrim();
    if (Symptom Shown = symptomOf(Line); Shown == Symptom::Assertion ||
                                         Shown == Symptom::DiskFull ||
                                         Line.starts_with(BadMachineCode))
      addSymptom(Shown, Line);
    else if (Strongest == Symptom::Assertion)
      addFrame(Line);
    return;
  }
  if (addTestLine(Line))
    return;
  // The line after FileCheck's error is its pattern, whatever that looks like.
  Symptom Shown = Following == 1 && Strongest == Symptom::Mismatch
                      ? Symptom::None
                      : symptomOf(Line);
  if (Shown != Symptom::None)
    return addSymptom(Shown, Line);
  if (Following) {
    --Following;
    return keep(Line);
  }
  if (addContext(Line) || !hasNoMessage())
    return;
  Tail[TailCount++ % Tail.size()] = Line.take_front(MaxLineBytes);
}

Kind Digest::kindFor(const Failure &Header) const {
  // A full disk or a lost worker is the cause only if it is the first symptom.
  // But lit may show a check's complaint before the error that led to it.
  bool IsTest = Header.isTest() || IsInRunLine;
  if (First == Symptom::DiskFull ||
      (IsTest && Strongest == Symptom::DiskFull && First <= Symptom::Mismatch))
    return Kind::DiskFull;
  if (First == Symptom::LostWorker && (IsTest || Header.By == Runner::None))
    return Kind::LostWorker;
  if (Header.Is == Kind::Timeout || Header.Is == Kind::UnexpectedPass ||
      Header.Is == Kind::Checkout)
    return Header.Is;
  switch (Strongest) {
  case Symptom::Assertion:
    return Kind::Assertion;
  case Symptom::Sanitizer:
    return Kind::Sanitizer;
  case Symptom::OutOfMemory:
    return Kind::OutOfMemory;
  case Symptom::Crash:
    return Kind::Crash;
  case Symptom::Timeout:
    return Kind::Timeout;
  default:
    break;
  }
  if (WasSignalled)
    return Kind::Crash;
  if (IsTest || (Strongest == Symptom::Mismatch && Header.By == Runner::None))
    return Kind::Test;
  if (Strongest == Symptom::Link || Strongest == Symptom::Configure)
    return Strongest == Symptom::Link ? Kind::Link : Kind::Configure;
  bool IsLocated = any_of(Found.Lines, [](StringRef Each) {
    StringRef Place = Each.split(": ").first.rtrim(')');
    return !Place.empty() && isDigit(Place.back()) && Place.contains('.') &&
           Place.find_first_of(":(") != StringRef::npos;
  });
  return IsLocated ? Kind::Compile : Kind::Build;
}

Failure Digest::finish(Failure Header) && {
  if (hasNoMessage())
    for (size_t At = TailCount - std::min(TailCount, Tail.size());
         At != TailCount; ++At)
      keep(Tail[At % Tail.size()]);
  dropHandlers(Found.Stack);
  Found.Is = kindFor(Header);
  Found.Name = std::move(Header.Name);
  Found.By = Header.By == Runner::None && IsInRunLine ? Runner::Lit : Header.By;
  Found.LogLine = Header.LogLine;
  Found.HasJUnitName = Header.HasJUnitName;
  Found.IsCut |= Header.IsCut;
  if (Header.IsCut)
    Found.Ran.noteGap();
  return std::move(Found);
}

} // namespace irwhy::triage
