#include "explain/Follow.h"
#include "support/Diff.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace irwhy {

std::vector<size_t> instructionLines(const Listing &Of) {
  std::vector<size_t> Starts;
  for (auto [Index, Line] : enumerate(Of.Lines))
    if (Line.starts_with("  ") && Line.size() > 2 &&
        !StringRef(" #]").contains(Line[2]) &&
        !Line.contains("call void @llvm.dbg."))
      Starts.push_back(Index);
  return Starts;
}

namespace {

using Kind = TraceResult::Event::Kind;

/// Takes the first word or bracketed group from \p Text.
StringRef takeToken(StringRef &Text) {
  Text = Text.ltrim();
  size_t End = Text.take_while([Quoted = false](char C) mutable {
                     Quoted ^= C == '"';
                     return Quoted || !StringRef(" ,()[]<>{}").contains(C);
                   })
                   .size();
  StringRef Token = Text.take_front(std::max<size_t>(End, 1));
  Text = Text.substr(Token.size());
  return Token;
}

SmallVector<StringRef> tokensOf(StringRef Line) {
  SmallVector<StringRef> Tokens;
  for (Line = Line.split(", !").first; !Line.trim().empty();)
    Tokens.push_back(takeToken(Line));
  return Tokens;
}

bool isNumbered(StringRef Name) {
  return Name.size() > 1 && Name.starts_with('%') &&
         all_of(Name.drop_front(), isDigit);
}

class Follower {
public:
  Follower(const Listing &Old, const Listing &New,
           ArrayRef<History::Counterpart> Counterparts, bool KeepsNumbers);

  FollowedValue run(size_t Line);

private:
  /// One version of the function.
  struct Side {
    const Listing &Text;
    std::vector<std::string> Keys = {};
    StringMap<size_t> Definitions = StringMap<size_t>();

    StringRef nameAt(size_t Line) const {
      StringRef Rest = Text.Lines[Line], Name = takeToken(Rest);
      return Name.starts_with('%') && Rest.starts_with(" = ") ? Name : "";
    }
    std::string opcodeAt(size_t Line) const;
    size_t labelOf(size_t Line) const;
    std::string blockAt(size_t Line) const;
  };

  void index(Side &Of) const;
  bool isStable(StringRef Name) const {
    return !Name.empty() && (KeepsNumbers || !isNumbered(Name));
  }
  std::optional<size_t> findAgain(size_t Line) const;
  std::array<SmallVector<size_t>, 2> findAlike(size_t Line) const;
  std::optional<std::string> findReplacement(size_t Line) const;
  std::optional<std::string> findInUsers(StringRef Name) const;
  bool hasMoved(size_t From, size_t To) const;

  Side Old, New;
  bool KeepsNumbers;
  /// The lines that stayed, from old to new and back.
  std::map<size_t, size_t> Unchanged, UnchangedFrom;
  /// From old line to new line, for the instructions that value handles
  /// tracked.
  DenseMap<size_t, size_t> Survivors;
  DenseSet<size_t> Taken;
  DenseMap<size_t, StringRef> Replacements;
};

std::string Follower::Side::opcodeAt(size_t Line) const {
  SmallVector<StringRef> Tokens = tokensOf(Text.Lines[Line]);
  size_t First = nameAt(Line).empty() ? 0 : 2;
  First += First < Tokens.size() && Tokens[First].ends_with("tail");
  std::string Opcode = First < Tokens.size() ? Tokens[First].str() : "";
  // Two calls are alike only if their callees are.
  if (const auto *Callee =
          find_if(Tokens, [](StringRef Each) { return Each.starts_with('@'); });
      Opcode == "call" && Callee != Tokens.end())
    Opcode += *Callee;
  return Opcode;
}

size_t Follower::Side::labelOf(size_t Line) const {
  while (Line != 0 &&
         (Text.Lines[Line].empty() || Text.Lines[Line].starts_with(' ')))
    --Line;
  return Line;
}

std::string Follower::Side::blockAt(size_t Line) const {
  StringRef Label = Text.Lines[labelOf(Line)];
  Label.consume_front("; <label>:");
  return Label.starts_with("define ") ? "the entry block"
                                      : "%" + takeToken(Label).rtrim(':').str();
}

void Follower::index(Side &Of) const {
  for (auto [Line, Key] : enumerate(Of.Text.Keys)) {
    std::string &Own = Of.Keys.emplace_back();
    for (StringRef Token : tokensOf(Key))
      Own += (KeepsNumbers || !(isNumbered(Token) || (Token.ends_with(':') &&
                                                      isDigit(Token.front())))
                  ? Token.str()
                  : "%") +
             " ";
    Of.Definitions[Of.nameAt(Line)] = Line;
  }
}

Follower::Follower(const Listing &Before, const Listing &After,
                   ArrayRef<History::Counterpart> Counterparts,
                   bool KeepsNumbers)
    : Old{Before}, New{After}, KeepsNumbers(KeepsNumbers) {
  index(Old);
  index(New);
  size_t To = 0;
  for (auto [What, Index] : diffLines(Old.Keys, New.Keys)) {
    if (What == Edit::Kind::Keep) {
      Unchanged[Index] = To;
      UnchangedFrom[To] = Index;
    }
    To += What != Edit::Kind::Remove;
  }
  std::vector<size_t> Lines = instructionLines(After);
  for (auto [Line, Counterpart] : zip(instructionLines(Before), Counterparts)) {
    if (!Counterpart.Replacement.empty())
      Replacements[Line] = Counterpart.Replacement;
    else if (Counterpart.Place.value_or(SIZE_MAX) < Lines.size())
      Taken.insert(Survivors[Line] = Lines[*Counterpart.Place]);
  }
}

/// The lines of its kind that have no name to go by, between the two lines
/// around \p Line that stayed: before the pass, and after.
std::array<SmallVector<size_t>, 2> Follower::findAlike(size_t Line) const {
  auto Next = Unchanged.upper_bound(Line);
  if (Next == Unchanged.begin() || Next == Unchanged.end())
    return {};
  auto Alike = [&](const Side &Of, size_t After, size_t Before) {
    return to_vector_of<size_t>(
        make_filter_range(seq(After + 1, Before), [&](size_t Each) {
          return Of.opcodeAt(Each) == Old.opcodeAt(Line) &&
                 !isStable(Of.nameAt(Each)) &&
                 !(&Of == &Old ? Survivors.contains(Each)
                               : Taken.contains(Each));
        }));
  };
  return {Alike(Old, std::prev(Next)->first, Next->first),
          Alike(New, std::prev(Next)->second, Next->second)};
}

std::optional<size_t> Follower::findAgain(size_t Line) const {
  if (Survivors.contains(Line))
    return Survivors.at(Line);
  if (StringRef Name = Old.nameAt(Line); isStable(Name)) {
    auto Found = New.Definitions.find(Name);
    return Found == New.Definitions.end() ||
                   Replacements.lookup_or(Line, Name) != Name
               ? std::nullopt
               : std::optional(Found->second);
  }
  if (auto Found = Unchanged.find(Line); Found != Unchanged.end())
    return Taken.contains(Found->second) ? std::nullopt
                                         : std::optional(Found->second);
  for (auto [Index, Key] : enumerate(New.Keys))
    if (Key == Old.Keys[Line] && !UnchangedFrom.contains(Index) &&
        !Taken.contains(Index))
      return Index;
  auto [Were, Are] = findAlike(Line);
  if (Were.empty() || Were.size() != Are.size())
    return std::nullopt;
  return Are[find(Were, Line) - Were.begin()];
}

/// What stands where \p Name stood, in a user that is otherwise the same there.
std::optional<std::string> Follower::findInUsers(StringRef Name) const {
  for (auto [Line, Text] : enumerate(Old.Text.Lines)) {
    SmallVector<StringRef> Was = Text.contains(Name) && Old.nameAt(Line) != Name
                                     ? tokensOf(Text)
                                     : SmallVector<StringRef>();
    std::optional<size_t> Again =
        is_contained(Was, Name) ? findAgain(Line) : std::nullopt;
    if (!Again || New.opcodeAt(*Again) != Old.opcodeAt(Line))
      continue;
    SmallVector<StringRef> Is = tokensOf(New.Text.Lines[*Again]);
    // Other operands may have been replaced too, but not put in another order.
    size_t Place = find(Was, Name) - Was.begin(),
           After = Was.size() - Place - 1;
    if (Is.size() < Was.size() || Is[Place - 1] != Was[Place - 1] ||
        (isStable(Is[Place]) && Is[Place] != Name &&
         is_contained(ArrayRef(Was).drop_front(Place + 1), Is[Place]) &&
         Is.size() == Was.size() &&
         !is_contained(ArrayRef(Is).drop_front(Place + 1), Is[Place])))
      continue;
    StringRef Last = Is[Is.size() - After - 1];
    if (Is.size() == Was.size() || StringRef(")]>}").contains(Last))
      return std::string(Is[Place].begin(), Last.end());
  }
  return std::nullopt;
}

std::optional<std::string> Follower::findReplacement(size_t Line) const {
  // Whatever is deleted along with its users is first replaced by poison.
  if (StringRef Known = Replacements.lookup_or(Line, "poison");
      Known != "poison")
    return Known.str();
  StringRef Name = Old.nameAt(Line);
  return Name.empty() ? std::nullopt : findInUsers(Name);
}

bool Follower::hasMoved(size_t From, size_t To) const {
  auto Label = Unchanged.find(Old.labelOf(From));
  if (Label == Unchanged.end() ? Old.blockAt(From) != New.blockAt(To)
                               : Label->second != New.labelOf(To))
    return true;
  // Within its block, if it has passed a line that stayed.
  auto Next = Unchanged.upper_bound(From),
       Previous = Unchanged.lower_bound(From);
  return (Next != Unchanged.end() && Next->second < To) ||
         (Previous != Unchanged.begin() && std::prev(Previous)->second > To);
}

FollowedValue Follower::run(size_t Line) {
  std::vector<std::string> Diff = {"-" + Old.Text.Lines[Line].str()};
  auto Happened = [&](Kind What, std::optional<size_t> Now,
                      StringRef Replacement = "") {
    if (Now)
      Diff.push_back("+" + New.Text.Lines[*Now].str());
    return FollowedValue{Now,
                         TraceResult::Event{{}, What, Diff, Replacement.str()}};
  };
  if (std::optional<size_t> Now = findAgain(Line)) {
    auto Rest = [](const Side &Of, size_t At) {
      return StringRef(Of.Text.Keys[At]).split(", !").second;
    };
    bool IsSame =
        Old.Keys[Line] == New.Keys[*Now] && Rest(Old, Line) == Rest(New, *Now);
    if (!hasMoved(Line, *Now))
      return IsSame ? FollowedValue{Now, std::nullopt}
                    : Happened(Kind::Rewrote, Now);
    FollowedValue Result =
        Happened(IsSame ? Kind::Moved : Kind::RewroteAndMoved, Now);
    Result.Happened->From = Old.blockAt(Line);
    Result.Happened->To = New.blockAt(*Now);
    if (IsSame)
      Result.Happened->Diff.clear();
    return Result;
  }

  StringRef Name = Old.nameAt(Line);
  if (std::optional<std::string> Other = findReplacement(Line)) {
    auto Found = New.Definitions.find(*Other);
    return Happened(Kind::Replaced,
                    Found == New.Definitions.end()
                        ? std::nullopt
                        : std::optional(Found->second),
                    *Other);
  }
  if (!KeepsNumbers && !isStable(Name) &&
      (!Name.empty() || !findAlike(Line)[1].empty()))
    return Happened(Kind::DeletedOrLost, std::nullopt);
  bool WasUsed = !Name.empty() && count_if(Old.Text.Lines, [&](StringRef Each) {
                                    return Each.contains(Name) &&
                                           is_contained(tokensOf(Each), Name);
                                  }) > 1;
  return Happened(WasUsed ? Kind::DeletedWithUses : Kind::Deleted,
                  std::nullopt);
}

} // namespace

FollowedValue followLine(const Listing &Old, size_t Line, const Listing &New,
                         ArrayRef<History::Counterpart> Counterparts,
                         bool KeepsNumbers) {
  return Follower(Old, New, Counterparts, KeepsNumbers).run(Line);
}

} // namespace irwhy
