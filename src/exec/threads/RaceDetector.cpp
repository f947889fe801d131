#include "exec/threads/RaceDetector.h"
#include "exec/Machine.h"
#include "exec/memory/Faults.h"
#include "exec/threads/Scheduler.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace irwhy::exec {

void RaceDetector::reset() {
  forgetAccesses();
  Reported.clear();
  FoundAny = IsFull = IsAtomic = false;
}

void RaceDetector::forgetAccesses() {
  Shadows.clear();
  Released.clear();
  Watched.clear();
  Words = ReleasedAtLastSweep = 0;
}

VectorClock &RaceDetector::clockAt(ByteRange Bytes) {
  constexpr size_t FewClocks = 1024;
  auto IsGone = [&](const Release &Each) {
    const Object *Holder = M.Objects.at(Each.Bytes.Address);
    return Holder ? Holder->State == Object::Life::Ended
                  : M.Objects.wasHandedOut(Each.Bytes.Address);
  };
  if (Released.size() > FewClocks + (2 * ReleasedAtLastSweep)) {
    for (uint64_t Key : to_vector(Released.keys()))
      if (all_of(Released[Key], IsGone))
        Released.erase(Key);
    ReleasedAtLastSweep = Released.size();
  }

  auto &Near = Released[Bytes.Address / MaxAtomicSize];
  for (Release &Each : Near)
    if (Each.Bytes.Address == Bytes.Address && Each.Bytes.Size == Bytes.Size)
      return Each.Clock;
  return Near.emplace_back(Release{Bytes}).Clock;
}

void RaceDetector::acquire(const VectorClock &From) {
  M.Threads.current().Clock.join(From);
}

void RaceDetector::release(VectorClock &To) {
  Thread &Own = M.Threads.current();
  To.join(Own.Clock);
  Own.Clock.advance(Own.Start.Index);
}

void RaceDetector::acquire(uint64_t Address) {
  loadAtomic({Address, 1}, AtomicOrdering::Acquire);
}

void RaceDetector::release(uint64_t Address) {
  storeAtomic({Address, 1}, AtomicOrdering::Release, /*IsUpdate=*/true);
}

void RaceDetector::loadAtomic(ByteRange Bytes, AtomicOrdering Order) {
  auto Near = Released.find(Bytes.Address / MaxAtomicSize);
  if (Near == Released.end() || !isStrongerThanUnordered(Order))
    return;
  Thread &Own = M.Threads.current();
  for (const Release &Each : Near->second)
    if (Each.Bytes.overlaps(Bytes))
      (isAcquireOrStronger(Order) ? Own.Clock : Own.ForAcquireFence)
          .join(Each.Clock);
}

void RaceDetector::storeAtomic(ByteRange Bytes, AtomicOrdering Order,
                               bool IsUpdate) {
  if (!M.IsConcurrent)
    return;
  VectorClock &Left = clockAt(Bytes);
  if (!IsUpdate)
    Left = {};
  if (isReleaseOrStronger(Order))
    release(Left);
  else if (isStrongerThanUnordered(Order))
    Left.join(M.Threads.current().AtReleaseFence);
}

void RaceDetector::fence(AtomicOrdering Order) {
  if (!M.IsConcurrent)
    return;
  Thread &Own = M.Threads.current();
  if (isAcquireOrStronger(Order))
    acquire(Own.ForAcquireFence);
  if (isReleaseOrStronger(Order))
    release(Own.AtReleaseFence);
}

/// The library's own variables, such as `std::cout`, are its own business.
bool RaceDetector::isChecked(const MonitoredAccess &Access) const {
  const auto *Global = dyn_cast<GlobalVariable>(Access.Target.Site);
  // The memory outside objects, and a library's own, have no entry.
  return Access.Target.What != Object::Kind::Constant && Access.Target.Id &&
         (!Global || Global->getParent() == &M.Program.module());
}

void RaceDetector::clear(Shadow &Old) {
  for (const auto &Page : Old.Pages.values())
    Words -= Page.size();
  Old.Pages.clear();
}

RaceDetector::Shadow &RaceDetector::shadowOf(const Object &Target) {
  size_t Index = Target.Id >> EntryShift;
  if (Index >= Shadows.size())
    Shadows.resize(M.Objects.objects().size());
  Shadow &Own = Shadows[Index];
  if (std::exchange(Own.Id, Target.Id) == Target.Id)
    return Own;
  // The same alloca is most often run again, so its page is kept.
  if (Own.Pages.size() == 1 && Target.What == Object::Kind::Stack)
    for (Word &Each : Own.Pages.begin()->second)
      Each.clear();
  else
    clear(Own);
  return Own;
}

/// Gives \p Visit each word of the access, with its address and the bytes of it
/// that are accessed, until it returns false.
void RaceDetector::forEachWord(
    const MonitoredAccess &Access,
    function_ref<bool(Word &, uint64_t Start, uint8_t)> Visit) {
  const Object &Target = Access.Target;
  Shadow &Own = shadowOf(Target);
  auto AddressOf = [&](uint64_t Index) {
    return Target.Base + (Index * WordSize);
  };
  // To free a block is to write all of it.
  if (Access.Frees) {
    for (auto &[Number, Page] : Own.Pages)
      for (auto [Index, Each] : enumerate(Page))
        if (!Visit(Each, AddressOf((Number * WordsPerPage) + Index), 0xFF))
          return;
    return;
  }

  uint64_t Next = Access.Bytes.Address - Target.Base;
  for (uint64_t End = Next + Access.Bytes.Size; Next != End;) {
    uint64_t Index = Next / WordSize, Skipped = Next % WordSize;
    uint64_t Count = std::min(End - Next, WordSize - Skipped);
    std::vector<Word> &Page = Own.Pages[Index / WordsPerPage];
    if (Page.size() <= Index % WordsPerPage) {
      size_t Size = std::min(WordsPerPage, (Target.size() / WordSize) + 1);
      IsFull |= Words * sizeof(Word) > 2 * M.options().Limit.MemoryBytes;
      if (IsFull)
        return;
      Words += Size - Page.size();
      Page.resize(Size);
    }
    if (!Visit(Page[Index % WordsPerPage], AddressOf(Index),
               maskTrailingOnes<uint8_t>(Count) << Skipped))
      return;
    Next += Count;
  }
}

std::optional<RaceDetector::Race>
RaceDetector::findRace(const MonitoredAccess &Access) {
  const VectorClock &Own = M.Threads.current().Clock;
  std::optional<Race> Found;
  forEachWord(Access, [&](Word &Accessed, uint64_t Start, uint8_t Bytes) {
    for (const Record &Each : Accessed)
      if (uint8_t Shared = Each.Bytes & Bytes;
          Shared && (Each.Writes || Access.Writes) &&
          !(Each.IsAtomic && IsAtomic) && !Own.follows(Each.when()) &&
          (!Found || Each.Writes))
        Found = {Each, Start + countr_zero(Shared)};
    return !Found;
  });
  return Found;
}

void RaceDetector::record(const MonitoredAccess &Access) {
  if (Access.Frees)
    return clear(shadowOf(Access.Target));
  const Thread &Own = M.Threads.current();
  Epoch Now = Own.now();
  Writes += Access.Writes;
  forEachWord(Access, [&](Word &Accessed, uint64_t, uint8_t Bytes) {
    Record New{Access.By, Now.Count, Now.Index, Bytes, Access.Writes, IsAtomic};
    for (Record &Old : Accessed) {
      if (Old.By == New.By && Old.when() == Now && Old.Writes == New.Writes &&
          Old.IsAtomic == New.IsAtomic)
        New.Bytes |= std::exchange(Old.Bytes, 0);
      // Whatever would race with the old access races with the new one.
      else if (Own.Clock.follows(Old.when()) && Old.Writes <= New.Writes &&
               Old.IsAtomic >= New.IsAtomic)
        Old.Bytes &= ~Bytes;
    }
    erase_if(Accessed, [](const Record &Old) { return Old.Bytes == 0; });
    Accessed.push_back(New);
    return true;
  });
  if (Access.Bytes.contains(M.options().WatchedAddress))
    Watched[{Access.By, Now.Index}] = {*Access.By, M.Top};
}

std::optional<Violation> RaceDetector::admit(const MonitoredAccess &Access) {
  if (!isChecked(Access))
    return std::nullopt;
  bool MayBeSpeculated =
      !Access.Writes && !IsAtomic && M.mayBeOptimized(*Access.By);
  std::optional<Race> Found = findRace(Access);
  if (Found && MayBeSpeculated) {
    // A load may have been widened to bytes that the program does not use.
    uint64_t InWord = (Found->Address - Access.Target.Base) % WordSize;
    if (Found->Address != Access.Bytes.Address ||
        uint64_t(countr_one(uint8_t(Found->Earlier.Bytes >> InWord))) <
            Access.Bytes.Size)
      return std::nullopt;
  }
  FoundAny |= Found && !MayBeSpeculated;
  if (Found && M.checks(Code::DataRace))
    return Violation{.Kind = Code::DataRace,
                     .GivesPoison = MayBeSpeculated,
                     .Address = Found->Address,
                     .FirstAccess = Found->Earlier.By};
  if (!MayBeSpeculated)
    record(Access);
  return std::nullopt;
}

const Thread &RaceDetector::threadAt(Epoch When) const {
  return *find_if(reverse(M.Threads.threads()), [&](const Thread &Each) {
    return Each.Start.Index == When.Index && Each.Start.Count <= When.Count;
  });
}

void RaceDetector::describe(Finding &Problem, const MonitoredAccess &Access,
                            const Record &Earlier) const {
  const Thread &Own = M.Threads.current(), &Other = threadAt(Earlier.when());
  auto Verb = [](bool Writes, bool Atomically) {
    return std::string(Writes ? "writes" : "reads") +
           (Atomically ? " it atomically" : " it");
  };
  StringRef Action = Access.Frees    ? "frees"
                     : Access.Writes ? "writes"
                                     : "reads";
  Problem.Message =
      formatv("{0} {1} {2}, which {3} {4}, and nothing orders the two",
              Own.name(), Action, objectName(*Access.Target.Site), Other.name(),
              Earlier.Writes ? "writes" : "reads");
  Problem.Label = Own.name() + " " +
                  (Access.Frees ? "frees it" : Verb(Access.Writes, IsAtomic));
  Problem.Help = "make both accesses `atomic`, or hold one lock around both. "
                 "A flag that guards other data needs `release` and `acquire`";

  auto Trace = Watched.find({Earlier.By, Earlier.Index});
  if (std::optional<Location> Where =
          (Trace != Watched.end() ? Trace->second
                                  : CallTrace(*Earlier.By, nullptr))
              .locate(M.Program))
    Problem.Notes.push_back(
        {Other.name() + " " + Verb(Earlier.Writes, Earlier.IsAtomic), Where,
         Note::Style::Label});
  if (!isa<CallBase>(Access.Target.Site) ||
      Access.Target.What == Object::Kind::Heap)
    noteSite(Problem, *Access.Target.Site,
             isa<CallBase>(Access.Target.Site) ? "allocated here"
                                               : "declared here",
             M.Program);
  if (any_of(std::array{Access.By, Earlier.By}, [](const Value *Each) {
        return cast<Instruction>(Each)->isVolatile();
      }))
    Problem.Notes.push_back({"`volatile` does not make an access atomic"});
}

void RaceDetector::report(const MonitoredAccess &Access) {
  std::optional<Race> Found = findRace(Access);
  if (!Found)
    return;
  // Two instructions that race do so in either order, and that is one mistake.
  const Value *Later = Access.By, *Earlier = Found->Earlier.By;
  if (Reported.contains({Earlier, Later}))
    std::swap(Later, Earlier);
  Reported.insert({Later, Earlier});
  M.undefined(
      {.Kind = Code::DataRace, .At = Later, .Subject = Earlier},
      [&](Finding &Problem) { describe(Problem, Access, Found->Earlier); },
      Found->Address);
  // These follow the call stack.
  M.amend([&](Finding &Problem) {
    if (Location Other = M.Program.locate(*Found->Earlier.By);
        Other.isInLibrary() && Other.Source)
      Problem.Notes.push_back({"the other access is " + Other.inWords()});
    threadAt(Found->Earlier.when()).noteStart(Problem, M.Program);
    M.Threads.current().noteStart(Problem, M.Program);
  });
  record(Access);
}

} // namespace irwhy::exec
