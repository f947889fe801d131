#include "ir/Load.h"
#include "ir/AttributeGroups.h"
#include "ir/Nesting.h"
#include "ir/Verify.h"
#include "support/Child.h"
#include "support/Files.h"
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
                                   const TargetOverrides &Target,
                                   Empty IfEmpty) {
  InputFile Input;
  if (Error Failure =
          LoadedModule::parse(Contents, Name, Target).moveInto(Input.Loaded))
    return Failure;
  if (Error Failure = checkNesting(Input.Loaded->module(), Name))
    return Failure;
  if (Input.Loaded->module().global_values().empty() &&
      (IfEmpty == Empty::Refused || Contents.empty()))
    return unreadable(Name + " is empty: it has no function and no global");
  Input.Findings = verifyInput(*Input.Loaded);
  if (!Name.empty() && Input.isValid() &&
      identify_magic(Contents) != file_magic::bitcode)
    if (auto Warning = findUndefinedAttributeGroups(Contents, Name))
      Input.Findings.push_back(std::move(*Warning));
  return Input;
}

static ChildLimits limitsToRead(StringRef Contents) {
  return {.MemoryBytes = (uint64_t(1) << 30) + (100 * Contents.size()),
          .CpuSeconds = 10 + (double(Contents.size()) / 1e5)};
}

Expected<InputFile> loadInChild(StringRef Contents, StringRef Name,
                                const TargetOverrides &Target, Empty IfEmpty) {
  tightenChildLimits(limitsToRead(Contents));
  return parseAndVerify(Contents, Name, Target, IfEmpty);
}

/// LLVM's readers trust their input. So a child process reads the file first,
/// in case that crashes. Returns whether it found nothing to say of the file.
static Expected<bool> readInChildFirst(StringRef Contents, StringRef Name,
                                       const TargetOverrides &Target) {
  Expected<ChildResult> Probe =
      runInChild(limitsToRead(Contents), [&](raw_ostream &Output) {
        Expected<InputFile> Read = parseAndVerify(Contents, Name, Target);
        if (Read && Read->Findings.empty())
          Output << "clean";
        Output.flush();
        // To destroy a module takes a quarter as long as to read it.
        exitChild(0);
      });
  if (!Probe)
    return Probe.takeError();
  if (Probe->succeeded())
    return !Probe->Output.empty();

  std::string Cause = Probe->describeEnd();
  StringRef Complaint = StringRef(Probe->Log).split("LLVM ERROR: ").second;
  if (!Complaint.empty())
    Cause = "gave up: " + Complaint.split('\n').first.str();
  return unreadable(
      "cannot read " + Name + ": LLVM's reader " + Cause,
      Probe->How == ChildResult::Ending::Killed
          ? ""
          : "the file may be damaged, or chain its metadata or types "
            "deeper than LLVM can follow");
}

Expected<InputFile> loadContents(StringRef Contents, StringRef Name,
                                 const TargetOverrides &Target, Empty IfEmpty) {
  Expected<bool> IsClean = readInChildFirst(Contents, Name, Target);
  if (!IsClean)
    return IsClean.takeError();
  if (!*IsClean)
    return parseAndVerify(Contents, Name, Target, IfEmpty);
  InputFile Input;
  if (Error Failure =
          LoadedModule::parse(Contents, Name, Target).moveInto(Input.Loaded))
    return Failure;
  dropOutdatedDebugInfo(*Input.Loaded);
  return Input;
}

Expected<SavedFile> readSavedFile(StringRef Path) {
  std::string Name = Path == "-" ? "<stdin>" : Path.str();
  progress::show("reading " + Name);
  ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = readWholeInput(Path);
  if (!Buffer)
    return unreadable("cannot read " + Name + ": " +
                      Buffer.getError().message());
  SavedFile Saved{std::move(Name), std::move(*Buffer), ""};
  // Windows PowerShell redirects output as UTF-16.
  ArrayRef<char> Bytes(Saved.Bytes->getBufferStart(),
                       Saved.Bytes->getBufferEnd());
  if (std::string Converted; hasUTF16ByteOrderMark(Bytes) &&
                             convertUTF16ToUTF8String(Bytes, Converted)) {
    Saved.Bytes = MemoryBuffer::getMemBufferCopy(Converted);
    Saved.IsUnchanged = false;
  }
  Saved.Contents = Saved.Bytes->getBuffer();
  Saved.IsUnchanged &= !Saved.Contents.consume_front("\xEF\xBB\xBF");
  return Saved;
}

Expected<InputFile> parseSavedFile(const SavedFile &Saved, Parser Parse) {
  if (identify_magic(Saved.Contents) != file_magic::bitcode) {
    if (Saved.Contents.take_front(256).contains('\0'))
      return unreadable(Saved.Name +
                        " is neither LLVM IR in UTF-8 nor bitcode");
    if (Error Failure = checkNesting(Saved.Contents, Saved.Name))
      return Failure;
  }
  return Parse(Saved.Contents, Saved.Name);
}

Expected<InputFile> loadInput(StringRef Path, Parser Parse) {
  Expected<SavedFile> Saved = readSavedFile(Path);
  if (!Saved)
    return Saved.takeError();
  Expected<InputFile> Input = parseSavedFile(*Saved, Parse);
  if (Input && Path != "-" && !Path.starts_with("/dev/") &&
      sys::fs::is_regular_file(Path) && Saved->IsUnchanged)
    Input->PathForOpt = Path.str();
  return Input;
}

} // namespace irwhy
