#include "pipeline/ExternalNames.h"
#include "pipeline/Optimizer.h"
#include "pipeline/PassText.h"

using namespace llvm;

namespace irwhy {

/// The name of the only foreign pass that the user wrote: a plugin's, a fork's,
/// or one that LLVM 22 no longer has.
static std::optional<std::string>
findOnlyForeign(StringRef Pipeline,
                function_ref<bool(const WrittenPass &)> IsForeign) {
  SmallVector<std::string> Names;
  for (const std::string &Word : pipelineWords(Pipeline)) {
    StringRef Written = StringRef(Word).ltrim('-');
    if (!Written.consume_front("passes=") && Written.starts_with('O'))
      continue;
    for (const WrittenPass &Pass : listPasses(Written))
      if (IsForeign(Pass))
        Names.push_back(Pass.name().str());
  }
  if (Names.empty() || !all_equal(Names))
    return std::nullopt;
  return Names.front();
}

static std::string withoutDashes(StringRef Name) {
  std::string Letters = Name.str();
  std::erase(Letters, '-');
  return Letters;
}

std::string nameOfClass(const ExternalOpt &Opt, StringRef Class,
                        StringRef Pipeline) {
  std::string Ours = passNameOf(Class);
  if (!Ours.empty() && Opt.passNames().contains(Ours))
    return Ours;
  // Most new names only gained a dash, as `lowerswitch` did.
  for (StringRef Theirs : Opt.passNames().keys())
    if (withoutDashes(Theirs) == withoutDashes(Ours))
      return Theirs.str();
  return findOnlyForeign(Pipeline,
                         [](const WrittenPass &Pass) {
                           return !isPassName(Pass.Text) &&
                                  !isPassName(Pass.name());
                         })
      .value_or(Ours.empty() ? Class.str() : Ours);
}

SmallVector<std::string> namesOfLegacyPass(const ExternalOpt &Opt,
                                           StringRef Description,
                                           StringRef Pipeline,
                                           ArrayRef<std::string> Ran) {
  SmallVector<std::string> Names;
  copy_if(Ran, std::back_inserter(Names), [&](StringRef Flag) {
    // A few passes log another name than --help shows, as SROA does.
    return Opt.legacyPasses().lookup(Flag) == Description ||
           Description.equals_insensitive(Flag);
  });
  if (!Names.empty())
    return Names;
  return {findOnlyForeign(Pipeline, [&](const WrittenPass &Pass) {
            return !Opt.legacyPasses().contains(Pass.name());
          }).value_or(Description.str())};
}

} // namespace irwhy
