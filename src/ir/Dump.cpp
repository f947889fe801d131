#include "ir/Dump.h"
#include "ir/Markdown.h"
#include "support/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace irwhy {
namespace {

/// A heading, and the lines up to the next.
struct DumpEntry {
  enum class Kind : uint8_t { Start, Before, After, Unchanged, Other };

  Kind Is = Kind::Other;
  StringRef Pass = {};
  /// Empty unless the pass ran on one function, or on a loop in it.
  StringRef Function = {};
  bool IsMachineIR = false;
  /// Of the first line after the heading, from 0.
  size_t Line = 0;
  StringRef Body = {};

  bool showsIR() const { return Is <= Kind::After && !IsMachineIR; }
};

/// The IR of one entry.
struct DumpedIR {
  /// As it stands. Empty unless it is a whole module.
  DumpPiece Whole;
  /// The target and the types.
  std::vector<DumpPiece> Prelude;
  MapVector<StringRef, DumpPiece> Symbols;
  std::vector<StringRef> Functions;
};

class Replay {
public:
  Replay(StringRef Text, function_ref<bool(const DumpedChange &)> Visit);

  DumpGaps run();

private:
  Culprit count(const DumpEntry &Ran);
  void noteRun(const DumpEntry &Ran, ArrayRef<StringRef> Functions);
  DumpedModule extract(ArrayRef<StringRef> Roots, const DumpedIR *Newer) const;
  bool compare(const DumpEntry &Next, const DumpedIR &Shown);
  void keep(DumpedIR Shown);

  std::vector<DumpEntry> Entries;
  function_ref<bool(const DumpedChange &)> Visit;
  /// Whether each pass has both a dump before it and one after it.
  bool IsPaired = false;
  /// Whether it seems to show every pass. If not, one that it leaves out may
  /// have changed any global since that was shown.
  bool ShowsAll = false;
  /// If it shows one pass again and again, others have run in between.
  bool NamesPasses = true;

  /// The last whole module, unless something has changed since.
  DumpPiece Whole = {};
  std::vector<DumpPiece> Prelude;
  bool HasLayout = false;
  StringMap<DumpPiece> Symbols;
  StringRef LastFunction;
  /// The passes that have run on each function since it was shown.
  StringMap<std::vector<Culprit>> Unshown;
  StringMap<unsigned> Executions;
  DumpGaps Gaps;
};

} // namespace

static std::optional<DumpEntry> parseHeading(StringRef Line) {
  DumpEntry Read;
  Line = Line.trim();
  Read.IsMachineIR = Line.consume_front("# ");
  Line.consume_front("; ");
  if (!Line.consume_front("*** IR "))
    return std::nullopt;
  Line = Line.rtrim("*: ");
  if (Line == "Dump At Start")
    Read.Is = DumpEntry::Kind::Start;
  else if (Line.consume_front("Dump Before "))
    Read.Is = DumpEntry::Kind::Before;
  else if (Line.consume_front("Dump After ") &&
           !Line.ends_with("(invalidated)"))
    Read.Is = Line.consume_back(" omitted because no change")
                  ? DumpEntry::Kind::Unchanged
                  : DumpEntry::Kind::After;
  // Such a pass has run, and may have changed anything.
  Line.consume_back(" filtered out");
  auto [Pass, Unit] = Line.rsplit(" on ");
  // `-print-pass-numbers` puts a number first.
  if (StringRef Rest = Pass.drop_while(isDigit); Rest.consume_front("-"))
    Pass = Rest;
  // The legacy pass manager writes `Early CSE (early-cse)`.
  Read.Pass = Pass.ends_with(")") ? Pass.rsplit('(').second.drop_back() : Pass;
  if (Unit.contains(" in function "))
    Read.Function = Unit.split(" in function ").second;
  else if (!Unit.starts_with("[") && !Unit.starts_with("("))
    Read.Function = Unit;
  return Read;
}

static std::vector<DumpEntry> findEntries(StringRef Text) {
  std::vector<DumpEntry> Entries;
  for (auto [Index, Line] : enumerate(linesOf(Text))) {
    std::optional<DumpEntry> Read = parseHeading(Line);
    if (!Read)
      continue;
    if (!Entries.empty()) {
      StringRef &Body = Entries.back().Body;
      Body = Body.take_front(Line.data() - Body.data());
    }
    Read->Line = Index + 1;
    Read->Body = Text.substr(Line.end() - Text.begin() + 1);
    Read->IsMachineIR |= Read->Body.ltrim().starts_with("# Machine code");
    Entries.push_back(*Read);
  }
  return Entries;
}

/// LLVM lists a function's attributes in a comment, all but those that are
/// strings. Of those, only the ones about floating point change what it means.
static void inlineAttributes(std::string &Function, StringRef Attributes) {
  static const Regex Group(" #[0-9]+"),
      Float("[ (<](half|bfloat|float|double|x86_fp80|fp128)[ ,)>]");
  SmallVector<StringRef> Found;
  if (Attributes.empty() ||
      !Group.match(StringRef(Function).split('\n').first, &Found))
    return;
  bool KeepsGroup = Function.ends_with("}\n") && Float.match(Function);
  Function.replace(Found[0].data() - Function.data(),
                   KeepsGroup ? 0 : Found[0].size(), " " + Attributes.str());
}

/// Remarks, warnings and opt's own output may lie between the dumps.
static DumpedIR readContents(const DumpEntry &Shown) {
  static const Regex TopLevel(
      R"(^([@%!$^][^ ]* =|[@%$]"|(define|declare|attributes|target|module) |)"
      R"(source_filename|uselistorder|;))");
  DumpedIR Read{{Shown.Line, ""}, {}, {}, {}};
  bool IsModule = false;
  StringRef Attributes, Open;
  for (auto [Index, Raw] : enumerate(linesOf(Shown.Body))) {
    StringRef Line = Raw.trim();
    if (Line.starts_with("; ModuleID") && (IsModule || !Read.Symbols.empty()))
      break;
    IsModule |= Line.starts_with("; ModuleID");
    // The blocks of a loop are no function.
    if (Open.empty() && Line.starts_with("; Preheader:"))
      return {};
    bool IsIR = !Open.empty() ||
                (TopLevel.match(Line) &&
                 (!Line.starts_with("%") || Line.contains(" = type ")));
    Read.Whole.Text += (IsIR ? Raw.rtrim() : "").str() + '\n';
    DumpPiece Piece{Shown.Line + Index, Raw.rtrim().str() + '\n'};
    if (!Open.empty()) {
      Read.Symbols[Open].Text += Piece.Text;
      if (Line == "}")
        inlineAttributes(Read.Symbols[std::exchange(Open, "")].Text,
                         std::exchange(Attributes, ""));
    } else if (!IsIR) {
      continue;
    } else if (Line.consume_front("; Function Attrs: ")) {
      Attributes = Line;
    } else if (Line.starts_with("target ") || Line.starts_with("%")) {
      Read.Prelude.push_back(std::move(Piece));
    } else if (Line.starts_with("define ")) {
      Open = Read.Functions.emplace_back(functionDefinedBy(Line));
      Read.Symbols[Open] = std::move(Piece);
    } else if (Line.starts_with("@") || Line.starts_with("declare ")) {
      inlineAttributes(Piece.Text, std::exchange(Attributes, ""));
      Read.Symbols[takeGlobalName(Line)] = std::move(Piece);
    }
  }
  if (!IsModule)
    Read.Whole.Text.clear();
  return Read;
}

std::string DumpedModule::text(bool KeepsLines) const {
  std::vector<const DumpPiece *> InOrder = Pieces;
  sort(InOrder, [](const DumpPiece *Left, const DumpPiece *Right) {
    return Left->Line < Right->Line;
  });
  std::string Text;
  size_t Written = 0;
  for (const DumpPiece *Each : InOrder) {
    if (KeepsLines)
      Text.append(Each->Line - Written, '\n');
    Text += Each->Text;
    Written = Each->Line + count(Each->Text, '\n');
  }
  return Text;
}

Replay::Replay(StringRef Text, function_ref<bool(const DumpedChange &)> Visit)
    : Entries(findEntries(Text)), Visit(Visit) {
  StringSet<> Passes;
  std::array<size_t, 3> Counts = {};
  for (const DumpEntry &Each : Entries)
    if (Each.showsIR()) {
      ++Counts[to_underlying(Each.Is)];
      Passes.insert(Each.Pass);
    }
  auto [Starts, Befores, Afters] = Counts;
  constexpr size_t ManyPasses = 8;
  IsPaired = Befores && Afters;
  ShowsAll = Starts || Passes.size() >= ManyPasses;
  NamesPasses = IsPaired || Passes.size() > 1;
}

Culprit Replay::count(const DumpEntry &Ran) {
  return {Ran.Pass.str(), ++Executions[(Ran.Pass + " " + Ran.Function).str()],
          Ran.Function.str()};
}

void Replay::noteRun(const DumpEntry &Ran, ArrayRef<StringRef> Functions) {
  Culprit Pass = count(Ran);
  // Old releases do not say which function a loop is in.
  if (Functions.empty())
    Unshown[LastFunction].push_back(Pass);
  for (StringRef Each : Functions)
    Unshown[Each].push_back(Pass);
}

/// \p Roots and all that they refer to, taken from \p Newer where it has them.
DumpedModule Replay::extract(ArrayRef<StringRef> Roots,
                             const DumpedIR *Newer) const {
  bool IsReplaced = Newer && !Newer->Whole.Text.empty();
  DumpedModule Part;
  append_range(Part.Pieces,
               make_pointer_range(IsReplaced ? Newer->Prelude : Prelude));
  SetVector<StringRef> Needed(Roots.begin(), Roots.end());
  for (size_t Index = 0; Index != Needed.size(); ++Index) {
    StringRef Name = Needed[Index];
    const DumpPiece *Piece = nullptr;
    if (Newer && Newer->Symbols.contains(Name))
      Piece = &Newer->Symbols.find(Name)->second;
    else if (auto Known = Symbols.find(Name);
             !IsReplaced && Known != Symbols.end())
      Piece = &Known->second;
    if (!Piece || (!ShowsAll && Index >= Roots.size()))
      continue;
    Part.Pieces.push_back(Piece);
    for (StringRef Text = Piece->Text; !Text.empty();)
      Needed.insert(takeGlobalName(Text));
  }
  return Part;
}

/// The numbers of metadata and groups change whenever another function does.
static std::string withoutNumbers(StringRef Text) {
  std::string Plain;
  while (!Text.empty()) {
    Plain += Text.front();
    Text = StringRef("!#").contains(Text.front())
               ? Text.drop_front().drop_while(isDigit)
               : Text.drop_front();
  }
  return Plain;
}

bool Replay::compare(const DumpEntry &Next, const DumpedIR &Shown) {
  bool AreWhole = !Whole.Text.empty() && !Shown.Whole.Text.empty();
  std::vector<StringRef> Changed;
  for (StringRef Name : Shown.Functions)
    if (auto Known = Symbols.find(Name); Known == Symbols.end()) {
      if (Symbols.empty() && Next.Is == DumpEntry::Kind::After)
        Gaps.FirstPass = Unshown[Name].front();
    } else if (withoutNumbers(Known->second.Text) !=
               withoutNumbers(Shown.Symbols.find(Name)->second.Text)) {
      Changed.push_back(Name);
    }
  if (AreWhole
          ? StringRef(Whole.Text).rtrim() == StringRef(Shown.Whole.Text).rtrim()
          : Changed.empty())
    return true;

  DumpedChange Change{.HasLayout = HasLayout || !Shown.Whole.Text.empty()};
  Change.Src = AreWhole ? DumpedModule{{&Whole}} : extract(Changed, nullptr);
  Change.Tgt =
      AreWhole ? DumpedModule{{&Shown.Whole}} : extract(Changed, &Shown);
  StringSet<> Named;
  for (StringRef Name : Changed.empty() ? Shown.Functions : Changed)
    for (const Culprit &Each : Unshown.lookup(Name))
      if (NamesPasses && Named.insert(Each.inWords()).second)
        Change.Passes.push_back(Each);
  if (!Change.Passes.empty() && all_of(Change.Passes, [](const Culprit &Each) {
        return !Each.Function.empty();
      }))
    for (StringRef Name : Changed)
      Change.Functions.emplace_back(Name.drop_front().trim('"'));
  return Visit(Change);
}

void Replay::keep(DumpedIR Shown) {
  if (!Shown.Whole.Text.empty()) {
    Whole = std::move(Shown.Whole);
    Prelude = std::move(Shown.Prelude);
    HasLayout = true;
    Symbols.clear();
    Unshown.clear();
  }
  for (auto &[Name, Piece] : Shown.Symbols) {
    auto [Kept, IsNew] = Symbols.try_emplace(Name);
    if (!IsNew &&
        withoutNumbers(Kept->second.Text) != withoutNumbers(Piece.Text))
      Whole = {};
    Kept->second = std::move(Piece);
    Unshown.erase(Name);
  }
}

DumpGaps Replay::run() {
  for (const DumpEntry &Each : Entries) {
    Gaps.HasMachineIR |= Each.IsMachineIR;
    if (Each.Is == DumpEntry::Kind::Unchanged)
      count(Each);
    if (!Each.showsIR())
      continue;
    DumpedIR Shown = readContents(Each);
    std::string Own = "@" + Each.Function.str();
    std::vector<StringRef> Subjects = Shown.Functions;
    if (Symbols.contains(Own) || is_contained(Subjects, Own))
      Subjects = {Own};
    if (Each.Is == DumpEntry::Kind::After)
      noteRun(Each, Subjects);
    // Between two pairs lie passes that the user has not asked about.
    if (!Shown.Functions.empty() &&
        (Each.Is == DumpEntry::Kind::After || !IsPaired) &&
        !compare(Each, Shown))
      return Gaps;
    if (Shown.Functions.size() == 1)
      LastFunction = Shown.Functions.front();
    keep(std::move(Shown));
    if (Each.Is == DumpEntry::Kind::Before && !IsPaired)
      noteRun(Each, Subjects);
  }
  for (const auto &Each : Unshown)
    if (!Each.second.empty() &&
        (!Gaps.LastPass ||
         Each.second.front().inWords() < Gaps.LastPass->inWords()))
      Gaps.LastPass = Each.second.front();
  return Gaps;
}

size_t countDumps(StringRef Text) {
  return count_if(findEntries(Text), std::mem_fn(&DumpEntry::showsIR));
}

std::string onlyDumpIn(StringRef Text) {
  std::vector<DumpEntry> Entries = findEntries(Text);
  DumpedIR Shown =
      readContents(*find_if(Entries, std::mem_fn(&DumpEntry::showsIR)));
  DumpedModule Only;
  if (!Shown.Whole.Text.empty())
    Only.Pieces.push_back(&Shown.Whole);
  else
    for (const auto &Each : Shown.Symbols)
      Only.Pieces.push_back(&Each.second);
  return Only.text(/*KeepsLines=*/true);
}

DumpGaps replayDump(StringRef Text,
                    function_ref<bool(const DumpedChange &)> Visit) {
  return Replay(Text, Visit).run();
}

} // namespace irwhy
