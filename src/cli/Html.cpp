#include "cli/Html.h"
#include "explain/Timeline.h"
#include "ir/Print.h"
#include "report/HtmlReport.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace irwhy::cli {

static Backdrop backdropOf(ArrayRef<const InputFile *> Inputs,
                           const Invocation &Asked) {
  Backdrop Around{{"irwhy"}};
  if (Asked.NamesCommand)
    Around.Command.push_back(
        allCommands()[to_underlying(Asked.Which)].Name.str());
  for (ArrayRef<std::string> Phrase : Asked.Phrases)
    append_range(Around.Command, Phrase);
  for (const InputFile *Input : Inputs) {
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

static Attachment render(const Invocation &Asked, const auto &...Parts) {
  Attachment Page{"the page", Asked.Html};
  raw_string_ostream OS(Page.Contents);
  writeHtml(OS, Parts...);
  return Page;
}

Expected<Attachment> pageOfExplain(const Diagnosis &Result,
                                   const InputFile &Input,
                                   const OptFlags &Flags,
                                   const Invocation &Asked) {
  if (Asked.Html.empty())
    return Attachment();
  Expected<Timeline> Steps = listSteps(Input, Flags, Asked.Options, Result);
  if (!Steps)
    return Steps.takeError();
  return render(Asked, Result, *Steps, backdropOf({&Input}, Asked));
}

Attachment pageOfCompare(const Diagnosis &Result, const InputFile &Earlier,
                         const InputFile &Later, const Invocation &Asked) {
  if (Asked.Html.empty())
    return {};
  std::array Both = {&Earlier, &Later};
  return render(
      Asked, Result,
      Earlier.isValid() && Later.isValid()
          ? listDifferences(Earlier.Loaded->module(), Later.Loaded->module(),
                            Result)
          : Timeline(),
      backdropOf(ArrayRef(Both).drop_back(&Earlier == &Later), Asked));
}

Attachment pageOfTrace(const Life &Traced, const InputFile &Input,
                       const Invocation &Asked) {
  return Asked.Html.empty()
             ? Attachment()
             : render(Asked, Traced, backdropOf({&Input}, Asked));
}

Attachment pageOfFields(const fields::Usage &Used, const Invocation &Asked) {
  return Asked.Html.empty() ? Attachment()
                            : render(Asked, Used, !Asked.Fields.Structs.empty(),
                                     backdropOf({}, Asked));
}

} // namespace irwhy::cli
