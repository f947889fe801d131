// The answer of `check` or `explain` for many files.

#ifndef IRWHY_PROJECT_PROJECT_H
#define IRWHY_PROJECT_PROJECT_H

#include "finding/Diagnosis.h"

namespace irwhy {
class Archive;
} // namespace irwhy

namespace irwhy::project {

struct FileResult {
  std::string File;
  /// Among all of the project's files, in whichever shard.
  uint64_t Position = 0;
  Verdict Answer = Verdict::Inconclusive;
  /// The root cause first.
  std::vector<Finding> Findings = {};
  /// The rest is from `explain` alone.
  bool IsProved = false;
  std::vector<std::string> Summary = {};
  std::optional<Culprit> Pass = {};
  /// The command that gives the whole report.
  std::vector<std::string> ToExplain = {};
  std::optional<Reason> Why = {};

  /// It has a verdict only if a fault was settled before the stop.
  bool wasStopped() const { return Why == Reason::StoppedEarly; }
  bool wasRead() const {
    return Findings.empty() || Findings[0].Kind != Code::UnreadableInput;
  }
};

void listFields(FileResult &Result, Archive &Field);

struct Project {
  /// It rests on the rules of `check`, and on no run.
  bool IsStatic = false;
  std::vector<FileResult> Files = {};
  /// Sentences on what is left out.
  std::vector<std::string> Remarks = {};
  bool LacksShards = false;

  Verdict verdict() const;
  /// For an Inconclusive one: a stop, or else that of the first such file.
  Reason reason() const;
  size_t count(Verdict Answer) const;
  size_t countStopped() const;
};

/// Gives a place in its own file to each finding that has none.
void placeFindings(FileResult &Result);

} // namespace irwhy::project

#endif
