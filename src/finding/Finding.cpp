#include "finding/Finding.h"
#include "support/Demangle.h"
#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <array>

using namespace llvm;

namespace irwhy {

StringRef nameOf(Code Kind) {
  static constexpr std::array Names = {
#define CODE(Enumerator, Name) StringLiteral(Name),
#include "finding/Codes.def"
  };
  return Names[to_underlying(Kind)];
}

ArrayRef<Code> allCodes() {
  static constexpr Code All[] = {
#define CODE(Enumerator, Name) Code::Enumerator,
#include "finding/Codes.def"
  };
  return All;
}

std::optional<Code> codeNamed(StringRef Name) {
  for (Code Each : allCodes())
    if (nameOf(Each) == Name)
      return Each;
  return std::nullopt;
}

ArrayRef<Code> optionalChecks() {
  using enum Code;
  static constexpr Code All[] = {UninitializedLoad,    BrokenFlag,
                                 BrokenAttribute,      OversizedShift,
                                 ConversionOutOfRange, MisalignedAccess,
                                 OverlappingCopy,      CallConventionMismatch,
                                 CallABIMismatch,      FalseAssumption,
                                 BrokenNoAlias,        BrokenAliasScope,
                                 BrokenTBAA,           BrokenEffects,
                                 BrokenCaptures,       BrokenInvariant,
                                 BrokenTailCall,       ClobberedByLongjmp,
                                 MissingDataLayout,    WrongProvenance,
                                 BoolWidthMismatch,    StackOverflow,
                                 VarArgMismatch,       DataRace,
                                 ThreadMisuse};
  return All;
}

bool Location::isInLibrary() const {
  // A user may specialize a template of `std`, so the file decides if it can.
  return any(Constructs & Construct::Library) ||
         (!Source && isStandardLibrarySymbol(Function));
}

std::string Location::inWords() const {
  // Bitcode has no lines of its own, but may have those of its source.
  if (!Compiled.empty() || (!Line && Source && !File.empty())) {
    StringRef Path = Source->File;
    return formatv("at {0}:{1}",
                   isInLibrary() ? sys::path::filename(Path) : Path,
                   Source->Line);
  }
  if (Line)
    return formatv("on line {0}", Line);
  constexpr size_t MaxQuoted = 100;
  StringRef Quoted = StringRef(Text).trim();
  return formatv("at `{0}{1}`", Quoted.take_front(MaxQuoted),
                 Quoted.size() > MaxQuoted ? "..." : "");
}

std::string Culprit::whichRun() const {
  return ordinal(Instance) + " run" +
         (Function.empty() ? "" : " on " + displayName(Function)) +
         (File.empty() ? "" : " in " + File);
}

StringRef nameOf(Exploitation::Kind What) {
  static constexpr StringLiteral Names[] = {"none", "unknown",
                                            "changes-behaviour", "spelled-out"};
  return Names[to_underlying(What)];
}

void placeInFile(Finding &Problem, StringRef File) {
  if (!Problem.Where || Problem.Where->File.empty())
    Problem.Where = {.File = File.str(),
                     .Function = Problem.Where ? Problem.Where->Function : ""};
}

std::vector<Note> asNotes(const Finding &Problem) {
  std::vector<Note> Notes = {
      {Problem.Message + ", " + Problem.Where->inWords(), Problem.Where}};
  // Such IR has no lines to put a label under.
  for (const Note &Each : Problem.Notes)
    Notes.push_back({Each.Shown == Note::Style::Remark
                         ? Each.Message
                         : Each.Message + ", " + Each.Where->inWords(),
                     Each.Where});
  return Notes;
}

char InputError::ID;

Finding findingOf(Error Failure) {
  Finding Problem{.Kind = Code::BadUsage, .Message = ""};
  handleAllErrors(
      std::move(Failure),
      [&](const InputError &Known) { Problem = Known.problem(); },
      [&](const ErrorInfoBase &Other) { Problem.Message = Other.message(); });
  return Problem;
}

Error inputError(Code Kind, const Twine &Message, const Twine &Help) {
  return make_error<InputError>(
      Finding{.Kind = Kind, .Message = Message.str(), .Help = Help.str()});
}

} // namespace irwhy
