// Keeps what matters of the output of one test or command, in bounded memory.

#ifndef IRWHY_TRIAGE_DIGEST_H
#define IRWHY_TRIAGE_DIGEST_H

#include "triage/Failure.h"
#include "triage/Line.h"

namespace irwhy::triage {

class Digest {
public:
  void add(StringRef Line);
  void setCommand(StringRef Command);
  void clear();

  /// Whether anything shows that it failed.
  bool hasFailed() const { return Strongest != Symptom::None || HasBadStatus; }
  /// lit shows the commands only of a test that fails, unless it says
  /// otherwise.
  bool isTestOutput() const { return IsInRunLine; }
  /// Whether no line describes a failure, which leaves only the exit status.
  bool hasNoMessage() const { return Strongest == Symptom::None; }
  bool isOnlyFetch() const { return Strongest == Symptom::Fetch; }
  bool isMachineFailure() const { return First >= Symptom::LostWorker; }
  bool hasCommand() const { return !Found.Command.empty(); }
  StringRef command() const { return Found.Command; }
  StringRef filter() const { return Found.Filter; }

  /// Adds to \p Header, which has what the lines around this said.
  Failure finish(Failure Header) &&;

private:
  bool addShellLine(StringRef Line);
  bool addTestLine(StringRef Line);
  bool addFrame(StringRef Line);
  bool addContext(StringRef Line);
  bool isAboutFullDisk(StringRef Line) const;
  void addSymptom(Symptom Shown, StringRef Line);
  void startRunLine(StringRef Command);
  void keep(StringRef Line);
  void mention(StringRef Text);
  Kind kindFor(const Failure &Header) const;

  Failure Found;
  Symptom First = Symptom::None, Strongest = Symptom::None;
  /// The last lines that were not kept, for when nothing else says why it
  /// failed.
  std::array<std::string, 4> Tail;
  size_t TailCount = 0;
  /// The lines after a message that belong to it.
  unsigned Following = 0;
  unsigned Stacks = 0;
  bool HasBadStatus = false, WasSignalled = false;
  bool AwaitsCommand = false, IsInScript = false, IsInRunLine = false,
       IsInInputDump = false;
};

} // namespace irwhy::triage

#endif
