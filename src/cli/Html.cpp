#include "cli/Html.h"
#include "explain/Timeline.h"
#include "ir/Print.h"
#include "report/HtmlReport.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace irwhy::cli {

static PageContext pageContextOf(ArrayRef<const InputFile *> Inputs,
                                 const Invocation &Args) {
  PageContext Around{{"irwhy"}};
  if (Args.NamesCommand)
    Around.Command.push_back(Args.Command->Name.str());
  for (ArrayRef<std::string> Phrase : Args.Phrases)
    append_range(Around.Command, Phrase);
  for (const InputFile *Input : Inputs) {
    if (!Input)
      continue;
    const LoadedModule &IR = *Input->Loaded;
    bool IsText = identify_magic(IR.asGiven()) != file_magic::bitcode;
    // LLVM's printer trusts what it is given.
    if (IsText || Input->isValid())
      Around.Inputs.emplace_back(IR.name(), IsText ? IR.asGiven().str()
                                                   : moduleText(IR.module()));
    for (const LoadedModule *Part : IR.parts())
      if (identify_magic(Part->asGiven()) != file_magic::bitcode)
        Around.Files[Part->name()] = Part->asGiven();
    if (IR.isFromSource())
      for (const auto &[Name, Text] : IR.sourcesShown())
        Around.Files[Name] = Text;
  }
  return Around;
}

static Attachment render(const Invocation &Args, const auto &...Parts) {
  Attachment Page{"the page", Args.Html};
  raw_string_ostream OS(Page.Contents);
  writeHtml(OS, Parts...);
  return Page;
}

Expected<Attachment> pageOfExplain(const Diagnosis &Result,
                                   const InputFile &Input,
                                   const OptFlags &Flags,
                                   const Invocation &Args) {
  if (Args.Html.empty())
    return Attachment();
  if (Args.Options.OnlyCodeGen || Result.FollowsPasses)
    return render(Args, Result, listMachineCode(Result),
                  pageContextOf({&Input}, Args));
  Expected<Timeline> Changes =
      listPassChanges(Input, Flags, Args.Options, Result);
  if (!Changes)
    return Changes.takeError();
  return render(Args, Result, *Changes, pageContextOf({&Input}, Args));
}

Attachment pageOfCompare(const Diagnosis &Result, const InputFile &Src,
                         const InputFile &Tgt, const Invocation &Args) {
  if (Args.Html.empty())
    return {};
  std::array Both = {&Src, &Tgt};
  return render(
      Args, Result,
      Src.isValid() && Tgt.isValid()
          ? listDifferences(Src.Loaded->module(), Tgt.Loaded->module(), Result)
          : Timeline(),
      pageContextOf(ArrayRef(Both).drop_back(&Src == &Tgt), Args));
}

Attachment pageOfStopped(const Diagnosis &Result, const InputFile *Input,
                         const Invocation &Args) {
  return Args.Html.empty()
             ? Attachment()
             : render(Args, Result, Timeline(), pageContextOf({Input}, Args));
}

Attachment pageOfTrace(const TraceResult &Traced, const InputFile *Input,
                       const Invocation &Args) {
  return Args.Html.empty() ? Attachment()
                           : render(Args, Traced, pageContextOf({Input}, Args));
}

Attachment pageOfFields(const fields::Usage &Used, const Invocation &Args) {
  return Args.Html.empty() ? Attachment()
                           : render(Args, Used, !Args.Fields.Structs.empty(),
                                    pageContextOf({}, Args));
}

} // namespace irwhy::cli
