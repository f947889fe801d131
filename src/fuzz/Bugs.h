// Confirms, reduces and groups the suspects.
//
// Two miscompiles count as one bug if one pass is at fault, and most of what it
// does to one reduced file it also does to the other. That may join two bugs,
// so the other file is kept and named. Two crashes are one if they end alike.
//
// A common bug comes up thousands of times. So a suspect that has all of a
// known bug's signature is only counted, but for ever fewer that are reduced
// anyway.

#ifndef IRWHY_FUZZ_BUGS_H
#define IRWHY_FUZZ_BUGS_H

#include "fuzz/Batch.h"
#include <map>
#include <set>

namespace irwhy::fuzz {

class Bugs {
public:
  explicit Bugs(const Subject &Tested) : Tested(Tested) {}

  void add(Suspect New);
  bool hasWaiting() const { return !Waiting.empty(); }
  /// Takes the smallest that waits. An error means that no file can be saved.
  Error examineNext();

  size_t size() const { return Known.size(); }
  /// Each bug, the first that was found first. At a stop, the last may be only
  /// partly reduced.
  std::vector<Diagnosis> list() const;
  /// The suspects that are accounted for, and those of them that `explain`
  /// blamed on no pass.
  uint64_t Examined = 0, Unconfirmed = 0;
  /// The first of those for each reason.
  std::vector<std::string> UnconfirmedFiles;

private:
  struct Bug {
    Diagnosis Shown;
    /// The same for all that may be this bug.
    std::string Key;
    std::vector<Signature> Signatures;
  };

  Bug *findKnown(const Signature &Parts);
  Expected<InputFile> load(StringRef Text, StringRef Name);
  Signature signatureOf(const Diagnosis &Reduced, const Suspect &From);
  Error reduceAndGroup(const Suspect &From, Diagnosis Confirmed,
                       ExplainOptions Options);
  void group(Bug New);

  const Subject &Tested;
  /// By their size.
  std::multimap<size_t, Suspect> Waiting;
  std::vector<Bug> Known;
  std::set<Reason> Reasons;
  /// One that is confirmed and saved, while it is being reduced.
  std::optional<Diagnosis> Current;
};

} // namespace irwhy::fuzz

#endif
