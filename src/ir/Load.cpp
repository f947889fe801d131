#include "ir/Load.h"
#include "ir/AttributeGroups.h"
#include "ir/Nesting.h"
#include "ir/Verify.h"
#include "support/Child.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace irwhy {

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

ChildLimits limitsToRead(StringRef Contents) {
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

} // namespace irwhy
