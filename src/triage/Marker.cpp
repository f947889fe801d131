#include "triage/Marker.h"
#include "triage/Line.h"
#include "triage/Log.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::triage {

using Type = Marker::Type;

/// `[12/345]`, `[ 12%]` or, with the time before it, `1.234 [1/2/3]`.
static bool isProgress(StringRef Line) {
  if (consumeDigits(Line))
    Line = Line.drop_while([](char Each) {
      return isDigit(Each) || Each == '.' || Each == 's' || Each == ' ';
    });
  if (!Line.consume_front("["))
    return false;
  Line = Line.ltrim(' ');
  return consumeDigits(Line) &&
         (Line.starts_with("%") ||
          (Line.consume_front("/") && consumeDigits(Line)));
}

/// `FAIL: LLVM :: x.ll (1 of 2)`. Python's unittest has the same first word.
static Marker parseResult(StringRef Line) {
  StringRef Code = Line.take_while(isUpper),
            Name = Line.drop_front(Code.size());
  if (Code.size() < 4 || !Name.consume_front(": "))
    return {};
  std::optional<Kind> Failed = kindOfResult(Code);
  if ((!Failed && !is_contained({"PASS", "XFAIL", "UNSUPPORTED", "FLAKYPASS",
                                 "SKIPPED", "FIXED"},
                                Code)) ||
      !has(Name, ":: "))
    return {};
  StringRef Test = Name.take_front(Name.rfind('(')),
            Count = Name.substr(Test.size() + 1);
  if (StringRef Rest = Count; consumeDigits(Rest) && Rest.starts_with(" of "))
    Name = Test.drop_back(Test.ends_with(" "));
  else if (Name.starts_with("LLDB ("))
    return {};
  return {Failed ? Type::Result : Type::Passed, Name, Count.rtrim(')'),
          Failed.value_or(Kind::Test)};
}

static Marker parseStars(StringRef Line) {
  // A premerge report counts them in a list.
  if (StringRef Count = Line.substr(2); (Count.consume_back(" tests failed") ||
                                         Count.consume_back(" test failed")))
    return {Type::Total, Count};
  if (StringRef Count = Line.substr(2); Count.consume_back(" tests passed"))
    return {Type::TestsEnd, Count};
  StringRef Text = Line.trim("* ");
  if (Text.empty())
    return {Line.size() == 20 ? Type::Stars : Type::None};
  if (!Text.consume_front("TEST '"))
    return {};
  auto [Name, Outcome] = Text.rsplit("' ");
  return {Outcome == "FAILED" ? Type::Banner : Type::Passed, Name};
}

static Marker parseGoogleTest(StringRef Line) {
  if (Line.consume_front("[ RUN      ] "))
    return {Type::TestStarts, Line};
  if (Line.consume_front("[       OK ] "))
    return {Type::TestPassed, Line.split(' ').first};
  if (Line.starts_with("[  SKIPPED ] "))
    return {Type::TestPassed};
  if (!Line.consume_front("[  FAILED  ] "))
    return {};
  // A count, or a suite whose set-up has failed.
  StringRef Name = Line.split(' ').first.rtrim(',');
  return Name.contains('.') ? Marker{Type::TestFailed, Name}
                            : Marker{Type::Consequence, Line};
}

/// `make[2]: *** [Makefile:7: a.o] Error 1`.
static Marker parseMake(StringRef Line) {
  auto [Program, Message] = Line.split(": ");
  if (Program.contains(' ') || Message.starts_with("*** No rule"))
    return {};
  if (Message.starts_with("*** Waiting") || !Message.consume_front("*** "))
    return {Type::Progress};
  auto [Recipe, Status] = Message.rsplit("] ");
  if (!Recipe.consume_front("["))
    return {Type::Consequence, Line};
  return {Type::FailedRecipe,
          Recipe.contains(": ") ? Recipe.split(": ").second : Recipe, Line};
}

static Marker parseSummary(StringRef Line) {
  static constexpr std::pair<StringLiteral, Kind> Groups[] = {
      {"Failed", Kind::Test},
      {"Failing", Kind::Test},
      {"Unresolved", Kind::Test},
      {"Timed Out", Kind::Timeout},
      {"Unexpectedly Passed", Kind::UnexpectedPass}};
  for (auto [Word, Failed] : Groups) {
    if (!Line.consume_front(Word))
      continue;
    if (Line.starts_with(" Tests ("))
      return {Type::List, "", "", Failed};
    if (Line = Line.ltrim(); Line.consume_front(":") && !Line.empty() &&
                             isDigit(Line.ltrim().front()))
      return {Type::Total, Line.ltrim().take_while(isDigit)};
    break;
  }
  return {};
}

static Marker parseStatus(StringRef Line) {
  static constexpr StringLiteral
      Statuses[] = {"program finished with exit code ",
                    "Process completed with exit code ",
                    "Error: Process completed with exit code ",
                    "ERROR: Job failed: exit code "},
      Failures[] = {"ninja: build stopped",
                    "@@@STEP_FAILURE@@@",
                    "@@@STEP_EXCEPTION@@@",
                    "-- Configuring incomplete",
                    "The following tests FAILED",
                    "The operation was canceled",
                    "Error: The operation was canceled",
                    "The job was canceled",
                    "The run was canceled",
                    "Canceling since a higher priority",
                    "ERROR: Job failed: canceled",
                    "# Received cancellation signal",
                    "command interrupted",
                    "Build was aborted",
                    "Finished: ABORTED",
                    "Finished: FAILURE",
                    "KeyboardInterrupt",
                    "The build failed before running any tests",
                    "Build FAILED",
                    "BUILD FAILED",
                    "subprocess.CalledProcessError",
                    "process killed by signal",
                    "Failed tests and their output was too large",
                    "All tests passed but another part of the build",
                    "All executed tests passed, but another part"},
      Others[] = {"-- Configuring done", "ninja: Entering", "ninja: no work",
                  "Test project "};
  auto Starts = [&](StringRef Start) {
    return Line.front() == Start.front() && Line.starts_with(Start);
  };
  if (const auto *Status = find_if(Statuses, Starts);
      Status != std::end(Statuses))
    return {Line.substr(Status->size()).starts_with("0") ? Type::Succeeded
                                                         : Type::Consequence,
            Line};
  if (any_of(Failures, Starts))
    return {Type::Consequence, Line};
  return {any_of(Others, Starts) ? Type::Progress : Type::None};
}

/// The lines around a run of lit.
static Marker parseRun(StringRef Line) {
  // With a filter or a shard it is `5 of 9 tests`.
  if (Line.consume_front("-- Testing: "))
    return {Type::TestsStart, Line.take_while(isDigit)};
  if (Line.consume_front("Total Discovered Tests: "))
    return {Type::TestsEnd, Line.take_while(isDigit)};
  if (Line.starts_with("Testing Time: "))
    return {Type::TestsEnd};
  // The tests that it skips then are counted as if they had been excluded.
  return {Line.ends_with(", skipping remaining tests") ? Type::Consequence
                                                       : Type::None,
          Line};
}

static Marker parseBuilder(StringRef Line) {
  if (Line.starts_with("LLVM Buildbot has detected a new failure") ||
      Line.starts_with("The Buildbot has detected a new failure"))
    return {Type::Builder,
            Line.split(" on builder ").second.split(' ').first.trim('`'), Line};
  // A premerge report's heading, also as it is copied from a browser.
  Line.consume_front("# ");
  for (StringRef Icon :
       {":penguin: ", ":window: ", "\U0001F427 ", "\U0001FA9F "})
    if (Line.consume_front(Icon) && Line.consume_back(" Test Results"))
      return {Type::Builder, Line};
  return {};
}

/// `lldb-api.lang/c/TestC.py`, as it is copied from a report in a browser.
static Marker parseRendered(StringRef Line) {
  StringRef Suite =
      Line.take_while([](char Each) { return isAlpha(Each) || Each == '-'; });
  StringRef Path = Line.drop_front(Suite.size());
  bool IsName = Suite.size() > 2 && Path.consume_front(".") &&
                !Path.contains(' ') && !Path.contains(':') &&
                Path.split('/').second.contains('.');
  return {IsName ? Type::BareName : Type::None, Line};
}

/// CTest's lines, and a premerge report's as it is copied from a browser.
static Marker parseCount(StringRef Line) {
  StringRef Rest = Line;
  consumeDigits(Rest);
  if (Rest == " tests failed" || Rest == " test failed")
    return {Type::Total, Line.drop_back(Rest.size())};
  if (Rest.starts_with("% tests passed"))
    return {Rest.contains(", 0 tests failed") ? Type::Progress
                                              : Type::Consequence,
            Line};
  if (Rest.starts_with("/") && has(Rest, "Test ") && has(Rest, "***") &&
      !has(Rest, "***Skipped") && !has(Rest, "(Disabled)"))
    return {Type::Consequence, Line};
  return {};
}

Marker markerOf(StringRef Line) {
  if (isProgress(Line))
    return {Type::Progress};

  if (Line.front() == '/')
    return {};
  if (isDigit(Line.front()))
    return parseCount(Line);
  switch (Line.front()) {
  case '*':
    return parseStars(Line);
  case '[':
    return parseGoogleTest(Line);
  case '.':
    return {Line == "..." ? Type::Ellipsis : Type::None};
  case '`':
    return {Line.starts_with("```") ? Type::Fence : Type::None};
  case '<':
    Line.consume_front("<details>");
    if (!Line.consume_front("<summary>") || !Line.consume_back("</summary>"))
      return {};
    Line.consume_back(" (Likely Already Failing)");
    return {Line.split('.').second.contains('/') && !Line.contains(": ")
                ? Type::Summary
                : Type::None,
            Line};
  case 'm':
  case 'g':
    return Line.starts_with("make") || Line.starts_with("gmake")
               ? parseMake(Line)
               : Marker();
  }
  if (Line.consume_front("FAILED: ")) {
    if (Line.starts_with("[code="))
      Line = Line.split(' ').second;
    return {Type::FailedTarget, Line.split(' ').first};
  }
  if (StringRef Rest = Line; Rest.consume_front("Step ") &&
                             consumeDigits(Rest) && Rest.consume_front(" (") &&
                             Rest.contains(") failure: ")) {
    auto [Name, State] = Rest.split(") failure: ");
    return {Type::FailedStep, Name, State};
  }
  if (Line.consume_front("@@@BUILD_STEP ") ||
      Line.consume_front("##[group]Run "))
    return {Type::Step, Line.rtrim('@')};
  if (Line.consume_front("Full details are available at: ") ||
      (Line.starts_with("https://github.com/") && Line.contains("/pull/")))
    return {Type::Link, Line};
  for (auto Parse : {parseResult, parseSummary, parseStatus, parseRun,
                     parseBuilder, parseRendered})
    if (Marker Found = Parse(Line); Found.Is != Type::None)
      return Found;
  return {};
}

bool runsOthers(StringRef Target, StringRef Command) {
  StringRef Leaf = Target.substr(Target.find_last_of("/\\") + 1);
  return Leaf.starts_with("check-") || Target.contains("-stamps/") ||
         is_contained({"all", "check", "rule", "test"}, Leaf) ||
         any_of(ArrayRef{" --build ", "llvm-lit", "ninja ", "ctest"},
                [&](StringRef Each) { return Command.contains(Each); });
}

bool checksOut(StringRef Step) {
  return Step.starts_with_insensitive("checkout") ||
         Step.starts_with("actions/checkout") ||
         is_contained({"git", "clean-src-dir", "fetch-llvm-project"}, Step);
}

bool isCompileCommand(StringRef Line) {
  auto [Program, Rest] = Line.split(' ');
  if (!Rest.starts_with("-"))
    return false;
  Program = Program.rtrim("0123456789-");
  return Program.ends_with("cc") || Program.ends_with("++") ||
         Program.ends_with("clang");
}

} // namespace irwhy::triage
