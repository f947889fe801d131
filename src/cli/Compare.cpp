// `irwhy compare`.

#include "cli/Commands.h"
#include "cli/Diagnose.h"
#include "cli/Html.h"
#include "cli/Inputs.h"
#include "cli/Stopped.h"
#include "finding/UserTerms.h"
#include "ir/Compile.h"
#include "ir/Dump.h"
#include "ir/Markdown.h"
#include "ir/Print.h"
#include "refine/Pairing.h"
#include "support/Log.h"

using namespace llvm;

namespace irwhy::cli {

static Expected<Diagnosis>
compareTwo(const InputFile &Src, const InputFile &Tgt, const Invocation &Args) {
  if (!Src.isValid())
    return diagnoseInvalid(Src);
  if (&Src != &Tgt)
    return compareInputs(Src, Tgt, Args.Options);
  auto IsChosenPair = [&](const Function &F) {
    const std::vector<std::string> &Names = Args.Options.Functions;
    const Function *Target = refine::targetOfPair(F);
    return Target && (namesAll(Names) || is_contained(Names, F.getName()) ||
                      is_contained(Names, Target->getName()));
  };
  if (none_of(Src.Loaded->module(), IsChosenPair))
    return badUsage(
        Src.Loaded->name() + " defines no such pair as @src and @tgt" +
            (namesAll(Args.Options.Functions) ? ""
                                              : " that `--function` names"),
        "give two files, or one that has @src and @tgt, or "
        "@srcNAME and @tgtNAME");
  return compareInputs(Src, Src, Args.Options);
}

static Expected<Answer> answerForDump(StringRef Text, StringRef Name,
                                      const OptFlags &Flags,
                                      const Invocation &Args) {
  verbose::Question Logged("compare each change in the dump");
  Expected<Diagnosis> Result =
      compareDump(Text, Name, parserFor(Flags), Args.Options);
  if (!Result)
    return Result.takeError();
  Logged.answer(nameOf(Result->verdict()));
  Args.Options.SoFar->noteAnswer(*Result);
  putInUserTerms(*Result);
  Attachment Page = pageOfStopped(*Result, nullptr, Args);
  return Answer{std::move(*Result), std::move(Page)};
}

/// The "before" and "after" of a post, or else its one module.
static Expected<SmallVector<InputFile, 2>>
loadVersions(const SavedFile &Saved, ArrayRef<PostedIR> Posted,
             const OptFlags &Flags) {
  SmallVector<InputFile, 2> Inputs(Posted.size() == 2 ? 2 : 1);
  for (auto [Index, Input] : enumerate(Inputs))
    if (Error Failure =
            (Inputs.size() == 1
                 ? parseSavedFile(Saved, parserFor(Flags))
                 : parseText(Posted[Index].Text, Saved.Name, parserFor(Flags)))
                .moveInto(Input))
      return Failure;
  return Inputs;
}

Expected<Answer> compareCommand(Invocation &Args) {
  IfStopped Partly(Args, [&](Finding Why) {
    Diagnosis Result = settledBefore(std::move(Why), Args);
    Attachment Page = pageOfStopped(Result, nullptr, Args);
    return Answer{std::move(Result), std::move(Page)};
  });
  Expected<OptFlags> Flags = prepareOptions(Args);
  if (!Flags)
    return Flags.takeError();
  if (Flags->Files.empty() || Flags->Files.size() > 2)
    return badUsage("`compare` takes two files, or one that has @src and @tgt",
                    "write `irwhy compare before.ll after.ll`");
  SmallVector<InputFile, 2> Inputs;
  if (Flags->Files.size() == 1 && !isSourceFile(Flags->Files.front()) &&
      !isRustFile(Flags->Files.front())) {
    Expected<SavedFile> Saved = readSavedFile(Flags->Files.front());
    if (!Saved)
      return Saved.takeError();
    std::vector<PostedIR> Posted = findIRInPost(Saved->Contents);
    if (StringRef Text = Posted.size() == 1 ? Posted[0].Text : Saved->Contents;
        countDumps(Text) > 1)
      return answerForDump(Text, Saved->Name, *Flags, Args);
    if (Error Failure = loadVersions(*Saved, Posted, *Flags).moveInto(Inputs))
      return Failure;
  } else {
    for (const std::string &Path : Flags->Files)
      if (Error Failure =
              load(Path, *Flags, Args).moveInto(Inputs.emplace_back()))
        return Failure;
  }
  if (Error Failure = checkNames(Inputs.front(), Args))
    return Failure;
  verbose::Question Logged("compare the functions");
  Expected<Diagnosis> Result = compareTwo(Inputs.front(), Inputs.back(), Args);
  if (!Result)
    return Result.takeError();
  Logged.answer(nameOf(Result->verdict()));
  Args.Options.SoFar->noteAnswer(*Result);
  finishDiagnosis(*Result, Inputs.front());
  Attachment Page = pageOfCompare(*Result, Inputs.front(), Inputs.back(), Args);
  return Answer{std::move(*Result), std::move(Page)};
}

} // namespace irwhy::cli
