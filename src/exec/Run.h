// What goes into one run of the interpreter, and what comes out.

#ifndef IRWHY_EXEC_RUN_H
#define IRWHY_EXEC_RUN_H

#include "exec/Choices.h"
#include "exec/Origin.h"
#include "llvm/ADT/SmallString.h"
#include <functional>
#include <map>

namespace irwhy::exec {

class HarnessCallbacks;
class HostFiles;
class MistakeLog;
class NativeLibraries;
struct Outcome;

struct Limits {
  /// An instruction is one step. So is each 16 bytes of a large access.
  uint64_t Steps = 100'000'000'000;
  uint64_t StackDepth = 250'000;
  /// The program's own bytes. Their shadows take about twice as much again.
  uint64_t MemoryBytes = uint64_t(1) << 30;
  uint64_t OutputBytes = uint64_t(64) << 20;
};

/// A program's standard input. It is read only when the program asks, and kept,
/// so that every run sees the same bytes.
class InputTape {
public:
  /// \p ReadMore returns nothing at the end.
  explicit InputTape(std::function<std::string()> ReadMore)
      : ReadMore(std::move(ReadMore)) {}

  /// Some of the bytes from there on. None at the end.
  StringRef from(size_t Position) {
    while (Position >= Bytes.size() && ReadMore) {
      std::string More = ReadMore();
      if (More.empty())
        ReadMore = nullptr;
      Bytes += More;
    }
    return StringRef(Bytes).substr(Position);
  }

  StringRef readSoFar() const { return Bytes; }

private:
  std::function<std::string()> ReadMore;
  std::string Bytes;
};

/// What a run has left at a path, if that is not what the host has there.
struct ChangedFile {
  /// As in `struct stat`. Zero if it was removed.
  uint32_t Mode = 0;
  /// A file's contents, or a link's target.
  std::string Bytes = {};
  /// In place of those, for one that was never read: where the host has it.
  std::string HostPath = {};
  /// When it was modified, if the program has set that.
  int64_t Seconds = 0;

  bool operator==(const ChangedFile &) const = default;
};
/// By absolute path.
using ChangedFiles = std::map<std::string, ChangedFile>;

enum class Stream : uint8_t { Out, Err };

struct RunOptions {
  std::string Entry = "main";
  /// The whole of argv.
  std::vector<std::string> Arguments = {};
  /// Each is `NAME=VALUE`.
  std::vector<std::string> Environment = {};
  /// Where it starts, if not in the current folder.
  std::string Folder = {};
  InputTape *Input = nullptr;
  /// What the program may read, or null for nothing. It writes only to a copy.
  std::shared_ptr<HostFiles> Files = nullptr;
  /// The machine code that it is linked with, if any.
  std::shared_ptr<const NativeLibraries> Libraries = nullptr;
  /// Sees the output as it is made.
  std::function<void(Stream, StringRef)> Echo = {};
  /// Asked now and then. The run gives up, with no Problem, once it says no.
  std::function<bool(uint64_t Steps, const Outcome &SoFar)> GoesOn = {};
  /// For a function that runs alone, which the machine must be built for.
  HarnessCallbacks *Harness = nullptr;

  Limits Limit = {};
  /// How `freeze`, and each use of undef bits, are resolved.
  Choices ForFreeze = {};
  Choices ForUndef = {};
  /// What a library of machine code sees in place of undef and poison. This
  /// byte is in no UTF-8 text.
  uint8_t NativeFiller = 0xF7;
  /// Chooses the order of threads. See threads/Scheduler.h.
  uint64_t ScheduleSeed = 0;

  /// Track origins and nondeterminism, and describe undefined behaviour. The
  /// run takes the same path either way.
  bool Record = false;
  /// No code is compiled before this many steps, or at all with Record.
  uint64_t InterpretedSteps = 0;
  /// While recording: the BadAddress of the run that is being replayed.
  uint64_t WatchedAddress = 0;
  /// While recording: no replay has shown that the use at which this run stops
  /// depends on undef bits, so it must not be called undefined behaviour.
  bool IsUndefUnconfirmed = false;
  /// Go on as a machine would, wherever there is a way to.
  bool RunPastUndefined = false;
  /// With RunPastUndefined: gets what the run goes past. Origins are then
  /// tracked, and mistakes described, but nondeterminism is not.
  MistakeLog *Log = nullptr;
};

/// The first place where nondeterminism could change what the program does.
struct Decision {
  Finding Choice;
  /// This much output came before it.
  size_t StdoutSize;
  size_t StderrSize;
};

/// Undefined behaviour of one kind, on one line.
struct Mistake {
  Finding Problem;
  /// Each instruction there that has it. They point into the module that ran.
  SmallVector<Origin, 1> Causes;
};

/// What decided the order of a run's threads. See threads/Scheduler.h.
struct ScheduleSummary {
  uint64_t Seed = 0;
  /// How many there have been, the main one included.
  unsigned Threads = 1;
  /// If false, any order would have given the same result: the threads shared
  /// nothing but through their start and their end.
  bool Matters = false;
  /// The synchronizing operations.
  uint64_t Operations = 0;
  /// Whether a thread had to give way for having made too many of those, or for
  /// having taken too many steps.
  bool PreemptsByOperations = false, PreemptsBySteps = false;
};

struct Outcome {
  enum class Ending : uint8_t {
    Exited,
    /// By a signal, or by a trap.
    Aborted,
    /// Of a function that runs alone: an exception leaves it.
    Unwound,
    /// Of a function that runs alone: a call that it makes never returns.
    Halted,
    Undefined,
    /// A value that is only approximately undef was used. See examine().
    PossiblyUndef,
    /// A limit, or something unsupported.
    GaveUp,
  };

  Ending How = Ending::Exited;
  int Status = 0;
  std::string Stdout;
  std::string Stderr;
  ChangedFiles Files;
  /// What an entry function other than main returned.
  Lanes Result;
  uint64_t Steps = 0;
  ScheduleSummary Schedule;
  /// Whether ForFreeze was asked for anything.
  bool Froze = false;
  /// Whether ForUndef was.
  bool ReadUndef = false;
  /// Whether the program came back to an earlier state.
  bool NeverEnds = false;
  /// Whether an attribute of a pointer may have been violated unseen, as
  /// through a pointer that was made from an integer.
  bool HadUntrackedPointers = false;

  /// Of a run that went on past undefined behaviour: whether it used a value
  /// that is surely undef or poison.
  bool UsedIllDefined = false;
  /// Only listMistakes() finds these. The last may be the Problem.
  std::vector<Mistake> Mistakes;

  /// Why it did not end normally. For undefined behaviour that was not
  /// recorded, there is none.
  std::optional<Finding> Problem;
  const Value *StoppedAt = nullptr;
  /// For undefined behaviour that was recorded: the instruction at fault, which
  /// for a bad value is the one that made it.
  const Value *ComesFrom = nullptr;
  /// For undefined behaviour: a machine would not have stopped there.
  bool CouldGoOn = false;
  /// The byte that an access went wrong at, for a replay to watch.
  uint64_t BadAddress = 0;
  /// With Ending::PossiblyUndef, the value that the use saw.
  APInt SuspectBits;
  /// Values for undef bits that may flip the latest comparisons on them.
  SmallVector<int64_t> UndefHints;
  // These are found only while recording.
  std::optional<Decision> Decided;
  /// If false, no nondeterministic value is poison under any choice. Errs
  /// toward true.
  bool ChoiceMayPoison = false;
  /// Whether that choice may be the value of an undef operand.
  bool UndefMayPoison = false;

  static Outcome notStarted(Finding Why) {
    Outcome Result;
    Result.How = Ending::GaveUp;
    Result.Problem = std::move(Why);
    return Result;
  }

  /// Null if the run has no undefined behaviour that was worded.
  const Finding *firstMistake() const {
    if (!Mistakes.empty())
      return &Mistakes.front().Problem;
    return How == Ending::Undefined && Problem ? &*Problem : nullptr;
  }

  bool finished() const {
    return How == Ending::Exited || How == Ending::Aborted ||
           How == Ending::Unwound || How == Ending::Halted;
  }
};

/// Sees a run from the inside, at some cost in speed.
class Observer {
public:
  virtual ~Observer() = default;
  /// The block's phis have their values by now.
  virtual void entered(const BasicBlock &Block) = 0;
  /// Follows each comparison. For vectors, \p Holds is of the first lane.
  virtual void compared(const Instruction &Comparison, bool Holds) = 0;
  /// Precedes each instruction but a phi, while SeesAll is set.
  virtual void executing(const Instruction &I) = 0;

  bool SeesAll = false;
};

} // namespace irwhy::exec

#endif
