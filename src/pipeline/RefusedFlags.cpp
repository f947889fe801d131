#include "pipeline/RefusedFlags.h"
#include "finding/Finding.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

bool isForCodeGenerator(StringRef Name) {
  static constexpr StringLiteral Names =
#include "pipeline/CodeGenOptions.inc"
      ;
  return !Name.empty() && is_contained(split(Names, ' '), Name);
}

/// With these a pass may change what the IR means, and is right to.
static bool changesMeaning(StringRef Name, StringRef Value) {
  bool IsOff = Value.equals_insensitive("false") || Value == "0";
  if (is_contained({"freeze-loop-unswitch-cond",
                    "use-noalias-intrinsic-during-inlining"},
                   Name))
    return IsOff;
  static constexpr StringLiteral WhenOn[] = {
      "amdgpu-link-time-closed-world",
      "attributor-assume-closed-world",
      "da-disable-delinearization-checks",
      "denormal-fp-math",
      "denormal-fp-math-f32",
      "enable-approx-func-fp-math",
      "enable-double-float-shrink",
      "enable-no-infs-fp-math",
      "enable-no-nans-fp-math",
      "enable-no-signed-zeros-fp-math",
      "enable-polly-aligned",
      "enable-unsafe-fp-math",
      "enable-unsafe-globalsmodref-alias-results",
      "extract-blocks-erase-funcs",
      "force-attribute",
      "force-remove-attribute",
      "forceattrs-csv-path",
      "loop-flatten-assume-no-overflow",
      "matrix-allow-contract",
      "matrix-default-layout",
      "polly-ignore-aliasing",
      "polly-ignore-integer-wrapping",
      "polly-ignore-parameter-bounds",
      "polly-pragma-ignore-depcheck",
      "rewrite-map-file",
      "whole-program-visibility"};
  return is_contained(WhenOn, Name) && !IsOff && Value != "ieee" &&
         Value != "column-major";
}

bool onlyPrints(StringRef Name, bool IsOfLLVM) {
  // Some of these are opt's own, or those of a build with assertions.
  for (StringRef Family : {"debug-pass", "debug-only", "time-passes",
                           "time-trace", "pass-remarks", "print-passes"})
    if (Name.starts_with(Family))
      return true;
  if (is_contained({"debug", "info-output-file", "sort-timers", "track-memory"},
                   Name))
    return true;
  // That one is about what the instrumented program prints.
  if (Name == "msan-print-stack-names" || !IsOfLLVM)
    return false;
  return any_of(split(Name, '-'), [](StringRef Word) {
    return is_contained({"dot", "dump", "dumpafter", "print", "printer",
                         "printing", "remarks", "stats", "verbose"},
                        Word);
  });
}

Error checkNotRefused(StringRef Name, StringRef Value, bool IsOfLLVM) {
  auto Refuse = [&](const Twine &Why, const Twine &Help) {
    return badUsage("`-" + Name + "` " + Why, Help);
  };
  if (changesMeaning(Name, Value))
    return Refuse("lets a pass change what the IR means, so no pass could be "
                  "blamed for a difference",
                  "leave it out, and write any attribute or flag that it "
                  "stands for in the IR");
  if (Name.starts_with("opt-bisect") || Name.starts_with("opt-disable") ||
      Name.starts_with("debug-counter"))
    return Refuse("skips passes or parts of them, which would mislead irwhy's "
                  "own search for the culprit",
                  "leave it out, or list the passes to run in `-passes=`");
  if (Name == "march")
    return Refuse("is for clang or llc, and no C or C++ file was given",
                  "for IR, write `-mtriple=` or `-mcpu=`");
  if (isForCodeGenerator(Name))
    return Refuse("is for the code generator, which irwhy does not run",
                  "leave it out");
  if (Name == "analyze" || Name == "color" ||
      (IsOfLLVM && is_contained(split(Name, '-'), "view")))
    return Refuse("is for looking at the IR, and irwhy does not show that",
                  "give it to opt itself; `--html` and `irwhy trace` show what "
                  "each pass changed");
  return Error::success();
}

} // namespace irwhy
