#include "fields/Summary.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace irwhy::fields {

static StringRef describe(Basis Counted) {
  static constexpr StringLiteral Words[] = {"places in the code",
                                            "a run, as the source wrote it",
                                            "a run, after optimization"};
  return Words[to_underlying(Counted)];
}

Error Summary::add(const Unit &Added, StringRef FileName) {
  if (!First)
    First = {Added.Counts, FileName.str()};
  if (First->first != Added.Counts)
    return badUsage(First->second + " counts " + describe(First->first) +
                        ", but " + FileName + " counts " +
                        describe(Added.Counts),
                    "these counts cannot be added; run `irwhy fields` on each "
                    "kind of file separately");
  std::vector<unsigned> NameOf, StructOf;
  for (const std::string &Each : Added.Names) {
    auto [Known, IsNew] = NameIndices.try_emplace(Each, Names.size());
    if (IsNew)
      Names.push_back(Known->first());
    NameOf.push_back(Known->second);
  }
  for (const Layout &Each : Added.Structs) {
    auto [Known, IsNew] =
        StructIndices.try_emplace(Each.identity(), Structs.size());
    if (IsNew)
      Structs.push_back({Each, std::vector<MemberUsage>(Each.Members.size())});
    StructOf.push_back(Known->second);
  }

  // A macro puts many accesses in one place, so a copy may have several.
  DenseMap<std::pair<Key, uint64_t>, uint64_t> InCopy;
  for (const Site &Each : Added.Sites) {
    auto Count = [&](unsigned Struct, unsigned Member, bool IsAmbiguous) {
      Key Place = {NameOf[Each.Function],
                   NameOf[Each.File],
                   Each.Line,
                   Each.Column,
                   Struct,
                   Member,
                   uint8_t(Each.Does),
                   IsAmbiguous};
      if (!Each.isAccess())
        Places[Place] = 1;
      else if (Added.Counts == Basis::Code)
        Places[Place] = std::max(Places[Place], ++InCopy[{Place, Each.Group}]);
      else
        Places[Place] =
            SaturatingAdd(Places[Place], Added.Counters[Each.Group]);
    };
    if (Each.Does == Action::Define)
      Defined.insert(NameOf[Each.Function]);
    if (Each.isAccess())
      Count(NoStruct, to_underlying(Each.Is), false);
    for (const Site::Part &Part : Each.Parts)
      Count(StructOf[Part.Struct], Part.Member, Part.IsAmbiguous);
  }
  return Error::success();
}

static Counts countsOf(Action Does, bool IsAmbiguous, uint64_t Times) {
  Counts Result;
  if (Does == Action::Load)
    (IsAmbiguous ? Result.AmbiguousLoads : Result.Loads) = Times;
  else if (Does == Action::Store)
    (IsAmbiguous ? Result.AmbiguousStores : Result.Stores) = Times;
  else if (Does == Action::Address && !IsAmbiguous)
    Result.Addresses = Times;
  return Result;
}

/// Adds what is known by offset to the members that lie there. Several may,
/// where they are bit-fields.
static void foldMember(const Member &Undescribed, MemberUsage Used,
                       StructUsage &Whole) {
  ArrayRef<Member> Members = Whole.Shape.Members;
  auto IsBefore = [&](const Member &Each) {
    return Each.FirstBit < Undescribed.FirstBit ||
           (Each.FirstBit == Undescribed.FirstBit && Each.Bits == 0 &&
            &Each != &Members.back());
  };
  for (size_t Index = partition_point(Members, IsBefore) - Members.begin();
       Index != Members.size() &&
       Members[Index].FirstBit < Undescribed.endBit() + !Undescribed.Bits;
       ++Index) {
    bool IsSame = Members[Index].FirstBit == Undescribed.FirstBit &&
                  !Members[Index].isBitField();
    if (!IsSame) {
      Used.makeAmbiguous();
      for_each(Used.Lines, std::mem_fn(&LineUsage::makeAmbiguous));
    }
    MemberUsage &Into = Whole.Members[Index];
    Into += Used;
    Into.IsInCode |= Used.IsInCode;
    Into.Escapes |= Used.Escapes;
    Into.IsInitialized |= Used.IsInitialized;
    append_range(Into.Lines, Used.Lines);
    if (IsSame)
      return;
  }
}

static bool mayBe(const Layout &Undescribed, const Layout &Described) {
  DenseSet<uint64_t> Starts;
  for (const Member &Each : Undescribed.Members)
    Starts.insert(Each.FirstBit);
  return Undescribed.Size <= Described.Size &&
         all_of(Described.Members, [&](const Member &Each) {
           return Each.Is != Member::Role::Data || Each.Bits == 0 ||
                  Starts.contains(Each.FirstBit);
         });
}

/// A struct that one unit knows only by offsets may have names in another.
void Summary::foldUndescribed() {
  StringMap<SmallVector<StructUsage *, 1>> Described;
  for (StructUsage &Each : Structs)
    if (Each.Shape.IsDescribed && !Each.Shape.IsUnion) {
      Described[Each.Shape.Name].push_back(&Each);
      if (Each.Shape.Symbol != Each.Shape.Name && !Each.Shape.Symbol.empty())
        Described[Each.Shape.Symbol].push_back(&Each);
    }
  for (StructUsage &Undescribed : Structs) {
    auto Named = Described.find(Undescribed.Shape.Symbol);
    if (Undescribed.Shape.IsDescribed || Named == Described.end())
      continue;
    StructUsage &Whole = *Named->second.front();
    if (Named->second.size() != 1 || !mayBe(Undescribed.Shape, Whole.Shape)) {
      for (StructUsage *Each : Named->second)
        Each->HasUnmergedDuplicate = true;
      continue;
    }
    for (auto [Field, Used] :
         zip_equal(Undescribed.Shape.Members, Undescribed.Members))
      foldMember(Field, std::move(Used), Whole);
    Undescribed.Members.clear();
  }
}

static void mergeLines(std::vector<LineUsage> &Lines) {
  auto Place = [](const LineUsage &Each) {
    return std::tie(Each.File, Each.Line, Each.Function);
  };
  std::ranges::sort(Lines, {}, Place);
  std::vector<LineUsage> Merged;
  for (LineUsage &Each : Lines)
    if (!Merged.empty() && Place(Merged.back()) == Place(Each))
      Merged.back() += Each;
    else
      Merged.push_back(std::move(Each));
  std::ranges::sort(Merged, {}, [&](const LineUsage &Each) {
    return std::pair(~Each.possible(), Place(Each));
  });
  Lines = std::move(Merged);
}

static void finishStruct(StructUsage &Struct, uint64_t CacheLine) {
  std::vector<uint64_t> Heat;
  for (auto [Field, Used] : zip_equal(Struct.Shape.Members, Struct.Members)) {
    mergeLines(Used.Lines);
    Heat.push_back(Used.possible());
    // A union's other members, and the language itself, use these bytes too.
    if (!Struct.Shape.IsDescribed || Struct.Shape.IsUnion ||
        Struct.HasUnmergedDuplicate || Used.Escapes || Field.Bits == 0 ||
        Field.Is > Member::Role::BitField)
      continue;
    Used.IsNeverRead = !Used.Loads && !Used.AmbiguousLoads;
    Used.IsNeverWritten =
        !Used.Stores && !Used.AmbiguousStores && !Used.IsInitialized;
  }
  Struct.Better = proposeOrder(Struct.Shape, Heat, CacheLine);
}

Usage Summary::finish(const SummaryOptions &Options) && {
  Usage Result;
  Result.Counted = First ? First->first : Basis::Code;
  Result.CacheLine = Options.CacheLine;
  for (const auto &[Place, Times] : Places) {
    auto [Function, File, Line, Column, Struct, Index, Does, IsAmbiguous] =
        Place;
    MemberUsage &Used = Struct == NoStruct ? Result.Accesses[Index]
                                           : Structs[Struct].Members[Index];
    Counts Here = countsOf(Action(Does), IsAmbiguous, Times);
    Used += Here;
    Used.IsInCode |= Action(Does) <= Action::Address;
    Used.Escapes |=
        Action(Does) == Action::Address ||
        (Action(Does) == Action::Escape && !Defined.contains(Function));
    Used.IsInitialized |= Action(Does) == Action::Initial;
    if (Options.ListsLines && (Here.possible() || Here.Addresses) &&
        (Struct != NoStruct || Outcome(Index) > Outcome::Other))
      Used.Lines.push_back(
          {Here, Names[File].str(), Names[Function].str(), Line});
  }
  for (MemberUsage &Each : Result.Accesses)
    mergeLines(Each.Lines);
  foldUndescribed();
  erase_if(Structs, [](const StructUsage &Each) {
    return none_of(Each.Members, std::mem_fn(&MemberUsage::IsInCode));
  });
  for (StructUsage &Each : Structs)
    finishStruct(Each, Options.CacheLine);

  std::vector<std::tuple<uint64_t, std::string, StructUsage *>> Ranked;
  Ranked.reserve(Structs.size());
  for (StructUsage &Each : Structs)
    Ranked.emplace_back(~Each.total(), Each.Shape.identity(), &Each);
  sort(Ranked);
  for (const auto &Each : Ranked)
    Result.Structs.push_back(std::move(*std::get<StructUsage *>(Each)));
  return Result;
}

} // namespace irwhy::fields
