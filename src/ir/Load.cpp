#include "ir/Load.h"
#include "ir/Nesting.h"
#include "ir/Verify.h"
#include "support/Child.h"
#include "support/Progress.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace irwhy {

static Error unreadable(const Twine &Message, const Twine &Help = "") {
  return inputError(Code::UnreadableInput, Message, Help);
}

Expected<InputFile> parseAndVerify(StringRef Contents, StringRef Name,
                                   const TargetOverrides &Target) {
  InputFile Input;
  if (Error Failure =
          LoadedModule::parse(Contents, Name, Target).moveInto(Input.Loaded))
    return Failure;
  const Module &M = Input.Loaded->module();
  if (M.global_values().empty())
    return unreadable(Name + " is empty: it has no function and no global");
  if (Error Failure = checkNesting(M, Name))
    return Failure;
  Input.Findings = verifyInput(*Input.Loaded);
  return Input;
}

static ChildLimits limitsToRead(StringRef Contents) {
  return {.MemoryBytes = (uint64_t(1) << 30) + (100 * Contents.size()),
          .CpuSeconds = 10 + (double(Contents.size()) / 1e5)};
}

Expected<InputFile> loadInChild(StringRef Contents, StringRef Name,
                                const TargetOverrides &Target) {
  tightenChildLimits(limitsToRead(Contents));
  return parseAndVerify(Contents, Name, Target);
}

/// LLVM's readers trust their input. A child goes first, and takes the fall.
static Error checkThatReaderSurvives(StringRef Contents, StringRef Name,
                                     const TargetOverrides &Target) {
  Expected<ChildResult> Trial =
      runInChild(limitsToRead(Contents), [&](raw_ostream &) {
        consumeError(parseAndVerify(Contents, Name, Target).takeError());
      });
  if (!Trial || Trial->succeeded())
    return Trial.takeError();

  using enum ChildResult::Ending;
  std::string Cause = Trial->How == OutOfMemory ? "ran out of memory"
                      : Trial->How == OutOfTime
                          ? "did not finish"
                          : "ended with " + Trial->describeEnd();
  StringRef Said = StringRef(Trial->Log).split("LLVM ERROR: ").second;
  if (!Said.empty())
    Cause = "gave up: " + Said.split('\n').first.str();
  return unreadable("cannot read " + Name + ": LLVM's reader " + Cause,
                    "the file may be damaged, or chain its metadata or types "
                    "deeper than LLVM can follow");
}

Expected<InputFile> loadContents(StringRef Contents, StringRef Name,
                                 const TargetOverrides &Target) {
  if (Error Failure = checkThatReaderSurvives(Contents, Name, Target))
    return Failure;
  return parseAndVerify(Contents, Name, Target);
}

Expected<InputFile>
loadInput(StringRef Path,
          function_ref<Expected<InputFile>(StringRef, StringRef)> Parse) {
  StringRef Name = Path == "-" ? "<stdin>" : Path;
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer =
      MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return unreadable("cannot read " + Name + ": " +
                      Buffer.getError().message());
  progress::show("reading " + Name);

  StringRef Saved = (*Buffer)->getBuffer(), Contents = Saved;
  std::string Converted;
  if (identify_magic(Saved) != file_magic::bitcode) {
    // Windows PowerShell redirects output as UTF-16.
    ArrayRef<char> Bytes(Saved.data(), Saved.size());
    if (hasUTF16ByteOrderMark(Bytes) &&
        convertUTF16ToUTF8String(Bytes, Converted))
      Contents = Converted;
    Contents.consume_front("\xEF\xBB\xBF");
    if (Contents.take_front(256).contains('\0'))
      return unreadable(Name + " is neither LLVM IR in UTF-8 nor bitcode");
    if (Error Failure = checkNesting(Contents, Name))
      return Failure;
  }
  Expected<InputFile> Input = Parse(Contents, Name);
  if (Input && Path != "-" && !Path.starts_with("/dev/") &&
      sys::fs::is_regular_file(Path) && Contents.data() == Saved.data())
    Input->PathForOpt = Path.str();
  return Input;
}

} // namespace irwhy
