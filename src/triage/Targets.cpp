#include "triage/Targets.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace irwhy::triage {

Targets::Targets(const Tree &Project) : Project(Project) {
  for (const Tree::Target &Each : Project.Targets)
    All.push_back(
        {Each, Regex("(^|[^a-z0-9])(" + Each.Triple + ")", Regex::IgnoreCase),
         Regex(Each.Words, Regex::IgnoreCase)});
}

const Targets::Target *Targets::named(StringRef Name) const {
  auto Found = find_if(
      All, [&](const Target &Each) { return Each.Listed.Name == Name; });
  return Found == All.end() ? nullptr : &*Found;
}

const Targets::Target *Targets::findIn(StringRef Text) const {
  auto Found =
      find_if(All, [&](const Target &Each) { return Each.Triple.match(Text); });
  return Found == All.end() ? nullptr : &*Found;
}

const Targets::Target *Targets::findInFlags(const Invocation &Run) const {
  // A script's flags do not bind what it runs: lldb's `dotest.py --arch` names
  // the host, and its tests may disassemble for any target.
  if (Run.name().starts_with("python") || Run.name().ends_with(".py"))
    return nullptr;
  for (auto [Index, Word] : enumerate(Run.Arguments)) {
    auto [Flag, Value] = StringRef(Word).ltrim('-').split('=');
    if (Value.empty() && Index + 1 != Run.Arguments.size())
      Value = Run.Arguments[Index + 1];
    if (Word.starts_with('-') &&
        is_contained({"mtriple", "triple", "target", "march", "arch"}, Flag))
      if (const Target *Found = findIn(Value))
        return Found;
  }
  return nullptr;
}

bool Targets::isMentioned(StringRef Name, const Failure &Failed) const {
  const Target *Changed = named(Name);
  if (!Changed)
    return true;
  auto Hints = [&](StringRef Text) {
    return Changed->Words.match(Text) || Changed->Triple.match(Text);
  };
  // The folders above the tree are named after the builder, and not the test.
  auto HasHint = [&](StringRef Line) {
    return any_of(wordsOf(Line), [&](StringRef Word) {
      if (!Word.contains('/'))
        return Hints(Word);
      std::string InTree = Project.fromRoot(Word);
      return Hints(Word.split('/').first) ||
             Hints(InTree.empty() ? sys::path::filename(Word) : InTree);
    });
  };
  return Hints(Failed.Name) || any_of(Failed.Ran.commands(), HasHint) ||
         any_of(Failed.Lines, HasHint) ||
         any_of(Failed.Stack,
                [&](const Frame &Each) { return Hints(Each.Function); });
}

bool Targets::mayBeDefault(StringRef Name, StringRef Clues) const {
  const Target *Changed = named(Name);
  if (!Changed || Changed->Triple.match(Clues))
    return true;
  return Changed->Listed.CanBeHost && none_of(All, [&](const Target &Each) {
           return Each.Listed.CanBeHost && Each.Triple.match(Clues);
         });
}

std::string Targets::findOther(StringRef Name, const Failure &Failed,
                               const FailedFile &File, StringRef Clues) const {
  // With nothing but its name, a native test may yet be one that disassembles.
  if (const Tree::Named *Suite = Project.suiteOfTest(Failed.Name);
      Suite && Suite->IsNative)
    return mayBeDefault(Name, Clues) || Failed.Ran.commands().empty()
               ? ""
               : "the builder's own target";
  // A builder may lack any other target, so such a folder's tests use none.
  if (const Target *Folder = findIn(sys::path::parent_path(File.FromRoot)))
    return Folder->Listed.Name;
  if (!Failed.Ran.isComplete())
    return "";
  const Target *Flagged = nullptr;
  bool MayUseDefault = false;
  for (const std::string &Command : Failed.Ran.commands()) {
    const Target *Found = nullptr;
    for (const Invocation &Each : invocationsIn(Command))
      Found = Found ? Found : findInFlags(Each);
    MayUseDefault |= !Found;
    Flagged = Flagged ? Flagged : Found;
  }
  return !Flagged || (MayUseDefault && mayBeDefault(Name, Clues))
             ? ""
             : Flagged->Listed.Name;
}

} // namespace irwhy::triage
