// A module and a pipeline that show the fault, or are being tried for it.
//
// It is all text, since it passes between processes. What is tested is then
// just what a user will have: order and identity in memory play no part.

#ifndef IRWHY_REDUCE_TESTCASE_H
#define IRWHY_REDUCE_TESTCASE_H

#include "support/LLVM.h"
#include <array>
#include <optional>
#include <string>
#include <vector>

namespace irwhy::reduce {

/// The line above the instruction that a mistake in the input comes from.
constexpr llvm::StringLiteral OriginMark = "  ; The mistake is here:";

/// What makes a counterexample less convincing.
enum Weakness : uint8_t {
  /// What differs can be seen only inside the module.
  IsPrivate = 1,
  /// The run may violate its `!tbaa`.
  BreaksTags = 2,
  /// The right value is itself partly undef, or nondeterministic.
  IsNondeterministic = 4,
  /// It is given poison or undef, on which LLVM has faults of long standing.
  TakesPoison = 8,
};

/// How the fault was last seen, which is where to look for it first.
struct LastFailure {
  /// The one that the pass failed in, or that was run alone. It may be empty.
  std::string Function = {};
  /// The input of that run, for refine::decode().
  std::string Input = {};
  /// How long the run was.
  uint64_t Steps = 0;
  /// The module was run as a program.
  bool IsProgram = false;
  /// Of Weakness. A counterexample may have only those that the one before it
  /// had.
  unsigned Weaknesses = 0;
  /// What was seen, a line each.
  std::vector<std::string> Remarks = {};
};

struct TestCase {
  /// As the release that runs the passes reads it.
  std::string Text;
  /// As pipelineWords() takes it. Empty where no pass has a part.
  std::string Passes = {};
  LastFailure Last = {};

  std::string encode() const;
  static TestCase decode(StringRef Encoded);
  /// The same for two that would be tried alike.
  uint64_t fingerprint() const;
};

/// Whether \p Input, an encoded one, has poison or undef in it.
bool takesPoison(StringRef Input);

/// Every edit that is kept makes this less, so a reduction ends.
using Size = std::array<uint64_t, 7>;
/// \p M is the module of \p Whole.
Size sizeOf(const TestCase &Whole, const Module &M);

} // namespace irwhy::reduce

#endif
