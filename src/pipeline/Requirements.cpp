#include "pipeline/Requirements.h"
#include "pipeline/Optimizer.h"
#include "pipeline/PassText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace irwhy {
namespace {

struct PassRequirement {
  StringLiteral Name;
  StringLiteral Needs;
};

constexpr PassRequirement PassRequirements[] = {
    {"codegenprepare", "`require<profile-summary>` before it"},
    {"ctx-prof-flatten-prethinlink", "a profile in `-use-ctx-profile=`"},
    {"dfsan", "a triple that it supports"},
    {"expand-ir-insts", "`require<libcall-lowering-info>` before it"},
    {"free-machine-function", "the code generator"},
    {"function-import", "a summary in `-summary-file=`"},
    {"inliner-ml-advisor-release", "an LLVM that was built with a model"},
    {"lowertypetests", "a summary that it can read"},
    {"memprof-use", "a profile, as in `memprof-use<profile-filename=FILE>`"},
    {"msan", "a triple that it supports"},
    {"pgo-instr-use", "a profile in `-pgo-test-profile-file=`"},
    {"sample-profile", "a profile in `-sample-profile-file=`"},
    {"select-optimize", "`require<profile-summary>` before it"},
    {"wholeprogramdevirt", "a summary that it can read"}};

/// Some passes only warn if they cannot open these.
constexpr StringLiteral OptionsThatNameFiles[] = {
    "cgscc-inline-replay",
    "chr-function-list",
    "chr-module-list",
    "dfsan-abilist",
    "extract-blocks-file",
    "internalize-public-api-file",
    "ir2vec-vocab-path",
    "lowertypetests-read-summary",
    "memprof-import-summary",
    "pgo-test-profile-file",
    "pgo-test-profile-remapping-file",
    "sample-profile-file",
    "sample-profile-inline-replay",
    "sample-profile-remapping-file",
    "summary-file",
    "thinlto-workload-def",
    "use-ctx-profile",
    "wholeprogramdevirt-read-summary"};

/// Only a target machine reads these.
constexpr StringLiteral OptionsOfTarget[] = {
    "code-model",  "codegen-opt-level",    "emulated-tls",
    "fp-contract", "large-data-threshold", "mattr",
    "mcpu",        "relocation-model",     "target-abi",
    "thread-model"};

} // namespace

/// LLVM warns of a name that it does not know, and goes on without it.
static Error checkKnownToTarget(const Triple &TargetTriple, StringRef Name,
                                StringRef Value) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  std::string Failure;
  const Target *Found = TargetRegistry::lookupTarget(TargetTriple, Failure);
  if (!Found)
    return badUsage("`-" + Name + "` needs the target " +
                    TargetTriple.getArchName() + ", which this LLVM lacks");
  std::unique_ptr<MCSubtargetInfo> Known(
      Found->createMCSubtargetInfo(TargetTriple, "", ""));
  auto IsKnown = [&](StringRef Part) {
    if (Name == "mcpu")
      return Part == "native" || Known->isCPUStringValid(Part);
    return any_of(Known->getAllProcessorFeatures(),
                  [&](const SubtargetFeatureKV &Feature) {
                    return Part.ltrim("+-") == Feature.Key;
                  });
  };
  for (StringRef Part : split(Value, ','))
    if (!Part.empty() && !IsKnown(Part))
      return badUsage(TargetTriple.getArchName() + " has no `-" + Name + "=" +
                          Part + "`",
                      "`llc -mtriple=" + TargetTriple.str() + " -" + Name +
                          "=help` lists those that it has");
  return Error::success();
}

/// A function's own "target-cpu" wins over the flag.
static Error checkSomeFunctionTakes(const Module &M, StringRef CPU) {
  StringRef Stated;
  for (const Function &F : M) {
    if (F.isDeclaration())
      continue;
    Stated = F.getFnAttribute("target-cpu").getValueAsString();
    if (Stated.empty() || Stated == CPU)
      return Error::success();
  }
  if (Stated.empty())
    return Error::success();
  return badUsage("`-mcpu=" + CPU +
                      "` would do nothing, since each function names its own "
                      "CPU, such as " +
                      Stated,
                  "leave it out, or change their \"target-cpu\" attributes");
}

static Error checkOption(const Module &M, const OptFlags &Flags,
                         StringRef Word) {
  auto [Name, Value] = Word.ltrim('-').split('=');
  if (is_contained(OptionsThatNameFiles, Name) &&
      (!sys::fs::exists(Value) || sys::fs::is_directory(Value)))
    return badUsage("`-" + Name + "` names `" + Value +
                    "`, which is not a file");
  // A fork may have a target that ours does not know.
  const Triple &TargetTriple = M.getTargetTriple();
  if (is_contained(OptionsOfTarget, Name) &&
      is_contained({"", "unknown"}, TargetTriple.getArchName()))
    return badUsage("`-" + Name + "` does nothing without a target triple",
                    "add one, such as `-mtriple=x86_64-linux-gnu`");
  if (!Flags.Opt && (Name == "mcpu" || Name == "mattr"))
    if (Error Failure = checkKnownToTarget(TargetTriple, Name, Value))
      return Failure;
  return Name == "mcpu" ? checkSomeFunctionTakes(M, Value) : Error::success();
}

/// Empty if it cannot be built, which is reported where it is run.
static std::string printPipeline(Module &M, const OptFlags &Flags) {
  auto Built = expectedToOptional(Optimizer::create(M, Flags, Flags.Passes));
  return Built ? (*Built)->print([](StringRef Class) { return Class; }) : "";
}

/// The parser takes them, and adds their adaptor, but no analysis that they
/// need is registered.
static Error checkNoMachinePasses(Module &M, const OptFlags &Flags) {
  if (Flags.Opt)
    return Error::success();
  OptFlags Plain;
  Plain.Passes = Flags.Passes;
  Plain.AliasAnalyses = Flags.AliasAnalyses;
  if (!StringRef(printPipeline(M, Plain)).contains("machine-function("))
    return Error::success();
  return badUsage("`" + Flags.Passes + "` has a pass on machine code",
                  "irwhy runs only passes on IR");
}

/// A pipeline that reaches an extension point is shorter without its passes.
static Error checkExtensionPoints(Module &M, const OptFlags &Flags) {
  for (StringRef Point : Flags.ExtensionPoints.keys()) {
    OptFlags Without = Flags;
    Without.ExtensionPoints.erase(Point);
    if (std::string Whole = printPipeline(M, Flags);
        !Whole.empty() && Whole == printPipeline(M, Without))
      return badUsage("`-passes-ep-" + Point + "` would do nothing, since `" +
                          Flags.Passes + "` has no such extension point",
                      "name its passes in `-passes=`");
  }
  return Error::success();
}

/// Runs \p Passes on one function that does nothing, for the target of \p Like.
static Expected<ChildResult> runOnEmptyFunction(const Module &Like,
                                                const OptFlags &Flags,
                                                StringRef Passes) {
  constexpr ChildLimits Limits{.MemoryBytes = uint64_t(4) << 30,
                               .CpuSeconds = 10};
  std::string Text = "target triple = \"" + Like.getTargetTriple().str() +
                     "\"\ndefine void @f() {\n  ret void\n}\n";
  if (Flags.Opt) {
    std::vector<std::string> Words = pipelineWords(Passes);
    append_range(Words, Flags.Others);
    return Flags.Opt->run(Words, Text, Limits);
  }
  return runInChild(Limits, [&](raw_ostream &) {
    auto Empty = expectedToOptional(LoadedModule::parse(Text, ""));
    if (!Empty)
      return;
    (*Empty)->module().setDataLayout(Like.getDataLayout());
    if (auto Built = expectedToOptional(
            Optimizer::create((*Empty)->module(), Flags, Passes)))
      (*Built)->run();
  });
}

/// Without parameters, in the order in which withoutPasses() asks of them.
static SmallVector<StringRef> namesOfPasses(StringRef Pipeline) {
  SmallVector<StringRef> Names;
  if (Pipeline.starts_with('-'))
    for (StringRef Flag : split(Pipeline, ' '))
      Names.push_back(Flag.ltrim('-'));
  else
    for (const WrittenPass &Pass : listPasses(Pipeline))
      Names.push_back(Pass.name());
  return Names;
}

/// If such a pass stops on an empty function too, the input is not the cause.
/// That also covers a profile that is damaged, or a target that is unsupported.
static Error checkPassRequirements(const Module &M, const OptFlags &Flags) {
  SmallVector<StringRef> Names = namesOfPasses(Flags.Passes);
  for (const PassRequirement &Pass : PassRequirements) {
    if (!is_contained(Names, Pass.Name))
      continue;
    // These compute the analyses that it may expect to find.
    ArrayRef<StringRef> Left = Names;
    std::string Passes = withoutPasses(Flags.Passes, [&] {
      StringRef Name = Left.consume_front();
      return Name != Pass.Name && Name != "require" && Name != "default";
    });
    Expected<ChildResult> Tried = runOnEmptyFunction(M, Flags, Passes);
    if (!Tried)
      return Tried.takeError();
    if (Tried->succeeded() || (Tried->How != ChildResult::Ending::Exited &&
                               Tried->How != ChildResult::Ending::Crashed))
      continue;
    StringRef Complaint = StringRef(Tried->Log).split('\n').first;
    return badUsage(Pass.Name + " cannot run as it is given here" +
                        (Complaint.contains_insensitive("error")
                             ? " (" + Complaint.str() + ")"
                             : ""),
                    "it needs " + Pass.Needs);
  }
  if (is_contained(Names, "prof-verify") &&
      !is_contained(Names, "prof-inject") &&
      none_of(M, [](const Function &F) { return F.hasProfileData(); }))
    return badUsage("prof-verify cannot run on IR that has no profile",
                    "it needs `prof-inject` before it");
  return Error::success();
}

Error checkRequirements(Module &M, const OptFlags &Flags) {
  for (StringRef Word : Flags.Others)
    if (Error Failure = checkOption(M, Flags, Word))
      return Failure;
  if (Error Failure = checkExtensionPoints(M, Flags))
    return Failure;
  if (Error Failure = checkNoMachinePasses(M, Flags))
    return Failure;
  return checkPassRequirements(M, Flags);
}

} // namespace irwhy
