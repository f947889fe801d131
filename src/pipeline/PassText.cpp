#include "pipeline/PassText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy {

static std::string wrap(StringRef Pass, ArrayRef<StringRef> Enclosing) {
  for (StringRef Adaptor : reverse(Enclosing)) {
    if (Adaptor == "loop" || Adaptor == "loop-mssa")
      return ("function(" + Adaptor + "(" + Pass + "))").str();
    if (Adaptor == "function" || Adaptor == "cgscc")
      return (Adaptor + "(" + Pass + ")").str();
  }
  return Pass.str();
}

std::vector<WrittenPass> listPasses(StringRef Pipeline) {
  std::vector<WrittenPass> Passes;
  SmallVector<StringRef> Enclosing;
  while (!Pipeline.empty()) {
    StringRef Word = Pipeline.substr(0, Pipeline.find_first_of(",()"));
    Pipeline = Pipeline.drop_front(Word.size());
    if (Pipeline.starts_with("("))
      Enclosing.push_back(Word.split('<').first);
    else if (!Word.empty())
      Passes.push_back({Word, wrap(Word, Enclosing)});
    if (Pipeline.starts_with(")") && !Enclosing.empty())
      Enclosing.pop_back();
    Pipeline = Pipeline.substr(1);
  }
  return Passes;
}

/// Reads \p Rest up to the parenthesis that closes it.
static std::string dropWithin(StringRef &Rest, function_ref<bool()> Drops) {
  SmallVector<std::string> Kept;
  do {
    StringRef Word = Rest.substr(0, Rest.find_first_of(",()"));
    Rest = Rest.drop_front(Word.size());
    if (!Rest.consume_front("(")) {
      if (!Word.empty() && !Drops())
        Kept.push_back(Word.str());
    } else if (std::string Inner = dropWithin(Rest, Drops); !Inner.empty()) {
      Kept.push_back((Word + "(" + Inner + ")").str());
    }
  } while (Rest.consume_front(","));
  Rest.consume_front(")");
  return join(Kept, ",");
}

std::string withoutPasses(StringRef Pipeline, function_ref<bool()> Drops) {
  if (!Pipeline.starts_with('-'))
    return dropWithin(Pipeline, Drops);
  SmallVector<StringRef> Kept;
  for (StringRef Flag : split(Pipeline, ' '))
    if (!Drops())
      Kept.push_back(Flag);
  return join(Kept, " ");
}

size_t countPasses(StringRef Pipeline) {
  size_t Count = 0;
  withoutPasses(Pipeline, [&] { return ++Count != 0; });
  return Count;
}

std::string withoutFixpointCheck(StringRef Pipeline) {
  std::string Result;
  const char *Copied = Pipeline.begin();
  for (const WrittenPass &Pass : listPasses(Pipeline)) {
    if (Pass.name() != "instcombine")
      continue;
    // Of two parameters that disagree, the later wins.
    StringRef Parameters = Pass.Text.split('<').second.rtrim(">;");
    Result.append(Copied, Pass.Text.begin());
    Result += ("instcombine<" + Parameters + (Parameters.empty() ? "" : ";") +
               "no-verify-fixpoint>")
                  .str();
    Copied = Pass.Text.end();
  }
  return Result.append(Copied, Pipeline.end());
}

bool isContainer(StringRef Class) {
  return is_contained(
      {"PassManager", "ExtraFunctionPassManager", "ExtraLoopPassManager",
       "ModuleToFunctionPassAdaptor", "ModuleToPostOrderCGSCCPassAdaptor",
       "CGSCCToFunctionPassAdaptor", "FunctionToLoopPassAdaptor",
       "DevirtSCCRepeatedPass", "ModuleInlinerWrapperPass",
       "CoroConditionalWrapper", "ExtraVectorPassManager",
       "ExtraSimpleLoopUnswitchPassManager"},
      Class.split('<').first);
}

std::vector<std::string> pipelineWords(StringRef Pipeline) {
  if (!Pipeline.starts_with('-'))
    return {"-passes=" + Pipeline.str()};
  std::vector<std::string> Words;
  for (StringRef Word : split(Pipeline, ' '))
    Words.push_back(Word.str());
  return Words;
}

} // namespace irwhy
