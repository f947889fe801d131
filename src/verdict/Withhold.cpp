#include "verdict/Withhold.h"
#include "ir/Print.h"
#include "ir/Words.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy {

void AnnotatedProgram::list(const LoadedModule &File,
                            const LoadedModule &Whole) {
  std::ranges::move(listAnnotations(File.module(), Whole.module()),
                    std::back_inserter(All));
  FileOf.resize(All.size(), &File);
}

AnnotatedProgram::AnnotatedProgram(ArrayRef<const LoadedModule *> Files,
                                   const LoadedModule &Whole) {
  for (const LoadedModule *File : Files)
    list(*File, Whole);
}

AnnotatedProgram::AnnotatedProgram(const Version &From) : From(&From) {
  std::shared_ptr<const LoadedModule> Whole =
      From.Files.size() > 1 ? From.load() : nullptr;
  for (unsigned File : seq<unsigned>(From.Files.size())) {
    std::unique_ptr<LoadedModule> Copy = From.loadFile(File);
    if (!Copy)
      return;
    list(*Copy, Whole ? *Whole : *Copy);
    Copies.push_back(std::move(Copy));
  }
}

/// Editing text may miss an annotation, such as a bundle.
static bool stillHasAny(const Version &Edited, ArrayRef<Annotation> Withheld) {
  StringSet<> Words;
  for (const Annotation &Each : Withheld)
    if (Each.How >= Checking::Partial)
      Words.insert(Each.Word);
  return any_of(
      AnnotatedProgram(Edited).annotations(), [&](const Annotation &Each) {
        return Each.How >= Checking::Partial && Words.contains(Each.Word);
      });
}

Version AnnotatedProgram::withhold(function_ref<bool(size_t)> IsWithheld) && {
  if (Copies.size() != From->Files.size())
    return {};
  std::vector<Annotation> Withheld;
  for (auto [Index, Each] : enumerate(All))
    if (IsWithheld(Index))
      Withheld.push_back(Each);

  if (From->Flags->Opt) {
    Version Edited = From->with(0, withholdInText(*From->Files[0], Withheld));
    return stillHasAny(Edited, Withheld) ? Version() : Edited;
  }
  for (const Annotation &Each : Withheld)
    Each.Withhold();
  Version Result = *From;
  for (auto [File, Copy] : enumerate(Copies)) {
    if (verifyModule(Copy->module()))
      return {};
    Result = Result.with(File, moduleBitcode(Copy->module()));
  }
  return Result;
}

static std::string withExternalInText(StringRef Text,
                                      const StringSet<> &Names) {
  return rewriteWords(
      Text, [&](const Word &Each) -> std::optional<std::string> {
        StringRef Defined = Each.Line.split('@').second.split('(').first;
        if (!(Each.Line.starts_with("define ") || Each.Line.starts_with("@")) ||
            !Names.contains(Defined.split(" = ").first.trim('"')))
          return std::nullopt;
        if (Each.Name == "internal" || Each.Name == "private")
          return "";
        if (StringRef Rest = Each.Name; Rest.consume_front("linkonce"))
          return ("weak" + Rest).str();
        return std::nullopt;
      });
}

static Version withEditedGlobals(const Version &From, const StringSet<> &Names,
                                 function_ref<void(GlobalObject &)> Edit) {
  Version Result = From;
  for (unsigned File : seq<unsigned>(From.Files.size())) {
    std::unique_ptr<LoadedModule> Copy = From.loadFile(File);
    if (!Copy)
      return {};
    for (GlobalObject &Each : Copy->module().global_objects())
      if (Each.hasName() && Names.contains(Each.getName()))
        Edit(Each);
    Result = Result.with(File, moduleBitcode(Copy->module()));
  }
  return Result;
}

Version withExternal(const Version &From, ArrayRef<std::string> Names) {
  StringSet<> ToExpose(from_range, Names), Exposed;
  if (From.Flags->Opt)
    return From.with(0, withExternalInText(*From.Files[0], ToExpose));
  return withEditedGlobals(From, ToExpose, [&](GlobalObject &Each) {
    // Of two files' internal symbols, the linker leaves the first its name.
    if (Each.hasLocalLinkage() && Exposed.insert(Each.getName()).second)
      Each.setLinkage(GlobalValue::ExternalLinkage);
    else if (Each.hasLinkOnceLinkage())
      Each.setLinkage(
          GlobalValue::getWeakLinkage(Each.hasLinkOnceODRLinkage()));
  });
}

Version withoutInlining(const Version &From, ArrayRef<std::string> Names) {
  if (From.Flags->Opt)
    return {};
  return withEditedGlobals(From, StringSet<>(from_range, Names),
                           [](GlobalObject &Each) {
                             if (auto *F = dyn_cast<Function>(&Each)) {
                               F->removeFnAttr(Attribute::AlwaysInline);
                               F->addFnAttr(Attribute::NoInline);
                             }
                           });
}

void markOptNone(Function &F) {
  if (F.isDeclaration() || F.hasFnAttribute(Attribute::AlwaysInline))
    return;
  for (Attribute::AttrKind Each :
       {Attribute::MinSize, Attribute::OptimizeForSize,
        Attribute::OptimizeForDebugging})
    F.removeFnAttr(Each);
  F.addFnAttr(Attribute::NoInline);
  F.addFnAttr(Attribute::OptimizeNone);
}

Version withOptNone(const Version &From, ArrayRef<std::string> Names) {
  if (From.Flags->Opt)
    return {};
  return withEditedGlobals(From, StringSet<>(from_range, Names),
                           [](GlobalObject &Each) {
                             if (auto *F = dyn_cast<Function>(&Each))
                               markOptNone(*F);
                           });
}

} // namespace irwhy
