#include "fuzz/Worker.h"
#include "finding/Archive.h"
#include "fuzz/Extract.h"
#include "fuzz/Mutate.h"
#include "fuzz/OldRelease.h"
#include "support/Invariant.h"
#include "support/Text.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace irwhy::fuzz {
namespace {

constexpr size_t BatchSize = 96;
constexpr ChildLimits LimitsOfBatch{uint64_t(8) << 30, 20};

/// Fills one batch. It lives in the fork that then tries it.
class BatchMaker {
public:
  BatchMaker(const Subject &Tested, const Corpus &Known, uint64_t Seed)
      : Rng(Seed), Tested(Tested), Known(Known) {
    Options.HasPointers =
        Tested.Options.Semantics.Release >= FirstWithOpaquePointers;
  }

  void addAsTheyAre(ArrayRef<Entry> Seeds);
  void addGenerated(size_t Count);
  void addMutants(size_t Count);
  Module &finish();

  Random Rng;

private:
  Function *parse(const Entry &Each);

  const Subject &Tested;
  const Corpus &Known;
  MutationOptions Options;
  LLVMContext Context;
  Module Batch{"", Context};
  std::vector<std::unique_ptr<Module>> Parsed;
};

Function *BatchMaker::parse(const Entry &Each) {
  SMDiagnostic Unused;
  Module *Alone =
      Parsed.emplace_back(parseAssemblyString(Each.Text, Unused, Context))
          .get();
  return Alone ? listRoots(*Alone).front() : nullptr;
}

void BatchMaker::addAsTheyAre(ArrayRef<Entry> Seeds) {
  for (const Entry &Each : Seeds)
    if (Function *Root = parse(Each)) {
      Batch.setTargetTriple(Root->getParent()->getTargetTriple());
      Batch.setDataLayout(Root->getDataLayout());
      copyFunction(*Root, Batch);
    }
}

void BatchMaker::addGenerated(size_t Count) {
  Batch.setTargetTriple(Triple(Tested.Target.Triple));
  Batch.setDataLayout(Tested.Target.Layout);
  while (Count-- != 0)
    generate(Batch, Rng, Options);
}

void BatchMaker::addMutants(size_t Count) {
  constexpr size_t MutantsOfOne = 6;
  const Entry *Parent = &Known.choose(Rng);
  const uint64_t Target = Parent->Target;
  for (size_t Made = 0; Made < Count; Parent = &Known.choose(Rng)) {
    Function *Root = Parent->Target == Target ? parse(*Parent) : nullptr;
    if (!Root) {
      ++Made;
      continue;
    }
    Batch.setTargetTriple(Root->getParent()->getTargetTriple());
    Batch.setDataLayout(Root->getDataLayout());
    for (size_t End = std::min(Made + MutantsOfOne, Count); Made != End; ++Made)
      if (Function *Copy = copyFunction(*Root, Batch))
        mutate(*Copy, Parent->Focus, 1 + Rng.below(Rng.oneIn(4) ? 6 : 2), Rng,
               Options);
    Options.Donor = Root;
  }
}

Module &BatchMaker::finish() {
  dropUnused(Batch);
  // A mutation that gives up may have done some harm first.
  if (verifyModule(Batch)) {
    for (Function *Root : listRoots(Batch))
      if (any_of(listParts(*Root),
                 [](Function *Part) { return verifyFunction(*Part); }))
        erase(*Root);
    dropUnused(Batch);
    assertInvariant(!verifyModule(Batch), "a pass is given only valid IR");
  }
  if (!Tested.CodeGen)
    return Batch;
  Batch.setTargetTriple(Triple(Tested.Target.Triple));
  Batch.setDataLayout(Tested.Target.Layout);
  // A function from elsewhere is compiled for the processor that llc is given.
  for (Function &F : Batch)
    for (StringRef Name : {"target-cpu", "target-features", "tune-cpu"})
      F.removeFnAttr(Name);
  return Batch;
}

class Worker {
public:
  Worker(const Subject &Tested, const WorkerPlan &Plan, raw_ostream &Output)
      : Tested(Tested), Plan(Plan), Output(Output), Rng(Plan.Seed) {}

  void run(const FuzzOptions &Options, std::vector<Entry> Named);

private:
  /// Several workers may have one seed, but it is the own of only one.
  void addSeed(Entry New, bool IsOwn);
  void read(const std::function<Expected<InputFile>()> &Load, bool IsOwn);
  void tryNextBatch(bool Generates);
  void tell(WorkerMessage Message);

  const Subject &Tested;
  const WorkerPlan &Plan;
  raw_ostream &Output;
  Random Rng;
  Corpus Known;
  /// The seeds that this worker is yet to try as they are.
  std::vector<Entry> Untried;
  uint64_t Made = 0;
};

void Worker::addSeed(Entry New, bool IsOwn) {
  constexpr size_t MaxSeeds = 8192;
  if (IsOwn) {
    Tested.count(&FuzzCounts::Seeds);
    Untried.push_back(New);
  }
  (Known.Seeds.size() < MaxSeeds ? Known.Seeds.emplace_back()
                                 : Known.Seeds[Rng.below(MaxSeeds)]) =
      std::move(New);
}

void Worker::read(const std::function<Expected<InputFile>()> &Load,
                  bool IsOwn) {
  std::optional<ChildResult> Read =
      expectedToOptional(runInChild(LimitsOfBatch, [&](raw_ostream &Entries) {
        if (auto Input = expectedToOptional(Load()); Input && Input->isValid())
          send(splitIntoEntries(*Input->Loaded), Entries);
      }));
  auto All = Read ? receive<std::vector<Entry>>(Read->Output) : std::nullopt;
  Tested.count(All ? &FuzzCounts::Files : &FuzzCounts::UnreadFiles, IsOwn);
  if (All)
    for (Entry &Each : *All)
      addSeed(std::move(Each), IsOwn);
}

void Worker::tryNextBatch(bool Generates) {
  // Few generated functions are changed by a small pass, so they cost little.
  size_t Size = std::min<uint64_t>(Generates && !Tested.CodeGen ? 3 * BatchSize
                                                                : BatchSize,
                                   Plan.MaxFunctions - Made);
  ArrayRef<Entry> Seeds;
  // A large folder must not keep the mutations waiting.
  if (!Untried.empty() && (Made == 0 || Rng.oneIn(2))) {
    auto Other = find_if(reverse(Untried), [&](const Entry &Each) {
      return Each.Target != Untried.back().Target;
    });
    Size = std::min<size_t>(Size, Other - Untried.rbegin());
    Seeds = ArrayRef(Untried).take_back(Size);
  }
  uint64_t Seed = Rng.next();
  std::optional<ChildResult> Ended =
      expectedToOptional(runInChild(LimitsOfBatch, [&](raw_ostream &Sent) {
        BatchMaker Maker(Tested, Known, Seed);
        if (!Seeds.empty())
          Maker.addAsTheyAre(Seeds);
        else if (Generates)
          Maker.addGenerated(Size);
        else
          Maker.addMutants(Size);
        send(tryBatch(Tested, Maker.finish(), Known, Maker.Rng, !Generates),
             Sent);
        // Taking it all apart would take as long as making it did.
        Sent.flush();
        exitChild(0);
      }));
  Untried.resize(Untried.size() - Seeds.size());
  Made += Size;
  Tested.count(&FuzzCounts::Made, Size);
  auto Result = Ended ? receive<BatchResult>(Ended->Output) : std::nullopt;
  if (!Result) {
    Tested.count(&FuzzCounts::LostBatches);
    if (Ended)
      tell({.Remark = "the process for a batch " + Ended->describeEnd() + ": " +
                      lastLineOf(Ended->Log).str()});
    return;
  }
  for (Entry &Each : Result->Kept)
    Known.add(std::move(Each), Rng);
  for (Suspect &Each : Result->Suspects)
    tell({std::move(Each)});
}

void Worker::tell(WorkerMessage Message) {
  send(std::move(Message), Output);
  Output << '\n';
  Output.flush();
}

void Worker::run(const FuzzOptions &Options, std::vector<Entry> Named) {
  for (auto [Index, Each] : enumerate(Named))
    addSeed(std::move(Each), Index % Plan.Count == Plan.Index);
  // The files of a folder are dealt out among the workers, in an order that
  // gives a short run some of each part.
  auto Unread = to_vector(seq(Options.Listed.size()));
  Random Dealer(refine::mix(Options.Seed, Options.Shard));
  shuffle(Unread.begin(), Unread.end(), [&] { return Dealer.next(); });
  size_t Next = Plan.Index % std::max<size_t>(Unread.size(), 1);

  while (Made < Plan.MaxFunctions &&
         std::chrono::steady_clock::now() < Plan.Deadline) {
    if (Untried.size() < BatchSize && Next < Unread.size()) {
      read(Options.Listed[Unread[Next]], Plan.Index < Unread.size());
      Next += Plan.Count;
      continue;
    }
    tryNextBatch(Known.Seeds.empty() && (Known.empty() || Rng.oneIn(2)));
  }
}

} // namespace

void listFields(WorkerMessage &Message, Archive &Field) {
  Field("suspect", Message.Found);
  Field("remark", Message.Remark);
}

void work(const Subject &Tested, const FuzzOptions &Options,
          std::vector<Entry> Named, const WorkerPlan &Plan,
          raw_ostream &Output) {
  setCores(1);
  Worker(Tested, Plan, Output).run(Options, std::move(Named));
}

} // namespace irwhy::fuzz
