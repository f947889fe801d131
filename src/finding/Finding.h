// One thing that is wrong, or one reason why irwhy cannot tell.
//
// A finding is plain data. It holds no pointer into a module, so it outlives
// the IR that it describes.

#ifndef IRWHY_FINDING_FINDING_H
#define IRWHY_FINDING_FINDING_H

#include "finding/Construct.h"
#include "support/LLVM.h"
#include <bitset>
#include <optional>
#include <string>
#include <vector>

namespace irwhy {

enum class Code : uint8_t {
#define CODE(Enumerator, Name) Enumerator,
#include "finding/Codes.def"
};

StringRef nameOf(Code Kind);
std::optional<Code> codeNamed(StringRef Name);
ArrayRef<Code> allCodes();

class CodeSet {
public:
  bool empty() const { return Members.none(); }
  bool contains(Code Kind) const { return Members[size_t(Kind)]; }
  void insert(Code Kind) { Members.set(size_t(Kind)); }
  void insertAll() { Members.set(); }

private:
  std::bitset<UINT8_MAX + 1> Members;
};

/// The findings that a run can go on without looking for.
ArrayRef<Code> optionalChecks();

enum class Severity : uint8_t { Error, Warning };

inline StringRef nameOf(Severity Level) {
  return Level == Severity::Error ? "error" : "warning";
}

/// A place in the front end's source, from debug info.
struct SourcePosition {
  /// Those that irwhy has advice for.
  enum class Language : uint8_t { Other, C, Cxx, Rust };

  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;
  /// The line, if the file is still as it was when it was compiled.
  std::string Text = {};
  Language WrittenIn = Language::Other;
  bool IsInLibrary = false;
  /// For a variable: what the IR calls it, and what a message should.
  std::string NameInIR = {};
  std::string Name = {};
  /// Where this is a call to the library that was inlined: the function and the
  /// line that the instruction comes from, in words.
  std::string InlinedLibraryCode = {};
};

struct Location {
  /// Empty for IR that a pass made.
  std::string File = {};
  /// Without the `@`. Empty outside a function.
  std::string Function = {};
  /// Counted from 1. Zero where the IR did not come as text.
  unsigned Line = 0;
  unsigned Column = 0;
  /// The line as the user wrote it, or else the printed instruction.
  std::string Text = {};
  /// How many bytes to underline from Column.
  unsigned Length = 0;
  std::optional<SourcePosition> Source = {};
  /// Where the fields above are of C or C++ source: the IR that it became.
  std::string Compiled = {};
  Construct Constructs = Construct::None;

  /// Whether it is in a system header or a standard library.
  bool isInLibrary() const;
  /// In the file, where Column is in Text.
  unsigned reportedColumn() const {
    return !Compiled.empty() && Source->Column ? Source->Column : Column;
  }
  /// "on line 7", or "at `...`" where there is no line.
  std::string inWords() const;
};

struct Note {
  enum class Style : uint8_t {
    /// A sentence that stands alone.
    Remark,
    /// A phrase written under the line that it is about.
    Label,
  };

  std::string Message;
  std::optional<Location> Where = {};
  Style Shown = Style::Remark;
};

/// How a label ends that shows where an annotation is written.
constexpr const char *AnnotationLabelEnd = "` is specified here";

/// One execution of a pass.
struct Culprit {
  /// The name that `-passes=` takes, or the class's where it has none.
  std::string Pass;
  /// Counts this pass's executions on this function, from 1.
  unsigned Instance = 1;
  /// Empty for a pass that works on the whole module.
  std::string Function = {};
  /// Empty unless several files were each optimized by themselves.
  std::string File = {};

  /// "2nd run on @f".
  std::string whichRun() const;
  /// "gvn (2nd run on @f)".
  std::string inWords() const { return Pass + " (" + whichRun() + ")"; }
};

/// What the passes did with a mistake that a run of the input made.
struct Exploitation {
  enum class Kind : uint8_t {
    /// The optimized program does the same whether or not it is there.
    None,
    /// No experiment could tell.
    Unknown,
    ChangesBehaviour,
    /// A pass turns it into a literal `undef`, `poison` or `unreachable`.
    SpellsOut,
  };

  Kind What = Kind::Unknown;
  /// The first that exploits it.
  std::optional<Culprit> Pass = {};
  /// With SpellsOut: which of the three.
  std::string Keyword = {};
  /// The value that it replaces with that, if there is one.
  std::string Replaced = {};

  bool isCause() const {
    return What == Kind::ChangesBehaviour || What == Kind::SpellsOut;
  }
};

StringRef nameOf(Exploitation::Kind What);

struct Finding {
  Code Kind;
  std::string Message;
  Severity Level = Severity::Error;
  std::optional<Location> Where = {};
  /// A phrase written under the line at Where.
  std::string Label = {};
  /// The most important first.
  std::vector<Note> Notes = {};
  std::string Help = {};
  /// The flag, attribute or metadata that is false, if the mistake is one, as
  /// the IR starts to spell it: "nsw", "nonnull", "!invariant.load".
  std::string Annotation = {};
  /// How often a run that went on past it made this mistake. Otherwise zero.
  uint64_t Count = 0;
  /// Set if `explain` ranked it.
  std::optional<Exploitation> Exploited = {};
  /// See finding/UserTerms.h.
  bool IsInUserTerms = false;
};

/// Puts \p Problem in \p File if it is in none, as in IR that a pass made.
void placeInFile(Finding &Problem, StringRef File);

/// \p Problem, which is in IR that a pass made, as notes to another finding.
std::vector<Note> asNotes(const Finding &Problem);

/// Bad usage or unreadable input: there is a message but no verdict.
class InputError : public llvm::ErrorInfo<InputError> {
public:
  static char ID;

  explicit InputError(Finding Problem) : Problem(std::move(Problem)) {}

  const Finding &problem() const { return Problem; }
  void log(raw_ostream &OS) const override { OS << Problem.Message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

private:
  Finding Problem;
};

/// That of an InputError, and for any other, one of bad usage.
Finding findingOf(Error Failure);

Error inputError(Code Kind, const Twine &Message, const Twine &Help = "");
inline Error badUsage(const Twine &Message, const Twine &Help = "") {
  return inputError(Code::BadUsage, Message, Help);
}

} // namespace irwhy

#endif
