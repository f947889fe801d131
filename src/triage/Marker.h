// The lines that give a log its structure.

#ifndef IRWHY_TRIAGE_MARKER_H
#define IRWHY_TRIAGE_MARKER_H

#include "triage/Failure.h"

namespace irwhy::triage {

struct Marker {
  enum class Type : uint8_t {
    None,
    /// Of a build or of lit, which is going well.
    Progress,
    /// lit says how many tests it will run, and that it has ended.
    TestsStart,
    TestsEnd,
    /// A command of the builder has ended well.
    Succeeded,
    /// Names the builder. The detail is set if it also says that it failed.
    Builder,
    /// Names a failed step. The detail is its state.
    FailedStep,
    /// Names a step that starts.
    Step,
    /// lit's line for a test, and the banner before its output. The detail of
    /// the line is its count, as in `3 of 9`.
    Result,
    Banner,
    Passed,
    /// Ends a test's output.
    Stars,
    /// Starts lit's list of failed tests, or gives their number.
    List,
    Total,
    /// Names a test or a target in a premerge report.
    Summary,
    /// The same without markup, if a test's output follows.
    BareName,
    /// Of Markdown.
    Fence,
    FailedTarget,
    FailedRecipe,
    TestStarts,
    TestPassed,
    TestFailed,
    /// Says only that something has failed.
    Consequence,
    /// Stands for lines that are left out.
    Ellipsis,
    /// The address of a build or a pull request.
    Link,
  };

  Type Is = Type::None;
  StringRef Name = {}, Detail = {};
  Kind Failed = Kind::Test;
};

/// \p Line is not empty.
Marker markerOf(StringRef Line);

/// Whether a target only runs another build, or the tests.
bool runsOthers(StringRef Target, StringRef Command);
bool checksOut(StringRef Step);
bool isCompileCommand(StringRef Line);

} // namespace irwhy::triage

#endif
