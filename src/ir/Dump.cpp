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
  bool IsOnModule = false;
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
  StringRef ModuleID;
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
  std::string findOutdated(const DumpedChange &Change,
                           const DumpedIR &Shown) const;
  void dropInlined(const DumpEntry &Next, DumpedIR &Shown);
  bool compare(const DumpEntry &Next, const DumpedIR &Shown);
  void keep(DumpedIR Shown);
  bool startsModule(const DumpEntry &Next, const DumpedIR &Shown) const;
  void endModule();

  std::vector<DumpEntry> Entries;
  function_ref<bool(const DumpedChange &)> Visit;
  /// Whether each pass has both a dump before it and one after it.
  bool IsPaired = false;
  /// Only `-print-changed` shows the IR at the start, and it lists every pass.
  bool HasStart = false;
  /// Whether it seems to show every pass. If not, one that it leaves out may
  /// have changed any global since that was shown.
  bool ShowsAll = false;
  /// If it shows one pass again and again, others have run in between.
  bool NamesPasses = true;

  /// The last whole module, unless something has changed since.
  DumpPiece Whole = {};
  StringRef ModuleID;
  std::vector<DumpPiece> Prelude;
  bool HasLayout = false;
  StringMap<DumpPiece> Symbols;
  /// A symbol that was last shown before this line may have changed since.
  size_t CurrentSince = 0;
  StringSet<> Inlined;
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
  // The legacy pass manager writes `*** (function: f)` in a whole module.
  StringRef Scope;
  std::tie(Line, Scope) = Line.split("*** (");
  if (Scope.consume_front("function: "))
    Read.Function = Scope.drop_back();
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
  else if (!Unit.empty() && !Unit.starts_with("[") && !Unit.starts_with("("))
    Read.Function = Unit;
  Read.IsOnModule = Unit == "[module]";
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
  DumpedIR Read{{Shown.Line, ""}, "", {}, {}, {}};
  StringRef Attributes, Open;
  for (auto [Index, Raw] : enumerate(linesOf(Shown.Body))) {
    StringRef Line = Raw.trim();
    if (Line.starts_with("; ModuleID")) {
      if (!Read.ModuleID.empty() || !Read.Symbols.empty())
        break;
      Read.ModuleID = Line;
    }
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
  if (Read.ModuleID.empty())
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
  HasStart = Starts;
  ShowsAll = HasStart || Passes.size() >= ManyPasses;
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
    Part.Symbols.push_back(Name);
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

std::string Replay::findOutdated(const DumpedChange &Change,
                                 const DumpedIR &Shown) const {
  for (StringRef Name :
       concat<const StringRef>(Change.Src.Symbols, Change.Tgt.Symbols)) {
    auto Known = Symbols.find(Name);
    // With one pass and no module shown, it may even be of another file.
    if (Known != Symbols.end() &&
        (Known->second.Line < CurrentSince || !NamesPasses ||
         (!Shown.Symbols.contains(Name) && Unshown.contains(Name))))
      return Name.str();
  }
  return "";
}

/// When the inliner has removed the last call of a function, it leaves just
/// `unreachable` there, and erases the function only after the last SCC.
void Replay::dropInlined(const DumpEntry &Next, DumpedIR &Shown) {
  static const Regex Discardable(
      "^ *define (internal|private|linkonce|available_externally)[^\n]*\n"
      " *unreachable\n *}\n$");
  const DumpEntry &Ran =
      Next.Is == DumpEntry::Kind::Before && &Next != Entries.data()
          ? *std::prev(&Next)
          : Next;
  erase_if(Shown.Functions, [&](StringRef Name) {
    const DumpPiece &Piece = Shown.Symbols[Name];
    if (Shown.Whole.Text.empty() || !Discardable.match(Piece.Text) ||
        (ShowsAll && Ran.Pass != "InlinerPass" && !Inlined.contains(Name)))
      return false;
    Inlined.insert(Name);
    size_t Start = 0;
    for (size_t Line = Shown.Whole.Line; Line != Piece.Line; ++Line)
      Start = Shown.Whole.Text.find('\n', Start) + 1;
    Shown.Whole.Text.replace(
        Start, Shown.Whole.Text.find("}\n", Start) - Start + 1, "\n\n");
    Shown.Symbols.erase(Name);
    return true;
  });
}

/// Whether it changes no function but those that the dump shows after it.
static bool staysInItsUnit(const Culprit &Ran) {
  return !Ran.Function.empty() || Ran.Pass == "InlinerPass" ||
         Ran.Pass == "PostOrderFunctionAttrsPass";
}

bool Replay::compare(const DumpEntry &Next, const DumpedIR &Shown) {
  bool AreWhole = !Whole.Text.empty() && !Shown.Whole.Text.empty();
  std::vector<StringRef> Changed;
  for (StringRef Name : Shown.Functions)
    if (auto Known = Symbols.find(Name); Known == Symbols.end()) {
      // A pass on a module may have just made the function.
      if (!Gaps.FirstPass && Next.Is == DumpEntry::Kind::After &&
          Unshown.contains(Name) && (Symbols.empty() || !Next.Function.empty()))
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
  // A callee that has been inlined is still there.
  Change.Tgt = AreWhole ? DumpedModule{{&Shown.Whole}}
                        : extract(Change.Src.Symbols, &Shown);
  StringSet<> Named;
  for (StringRef Name : Changed.empty() ? Shown.Functions : Changed)
    for (const Culprit &Each : Unshown.lookup(Name))
      if (NamesPasses && Named.insert(Each.inWords()).second)
        Change.Passes.push_back(Each);
  for (StringRef Name : Changed)
    Change.Functions.emplace_back(Name.drop_front().trim('"'));
  Change.IsByFunctionPasses =
      (ShowsAll || IsPaired) && !Changed.empty() && !Change.Passes.empty() &&
      none_of(Change.Passes,
              [](const Culprit &Each) { return Each.Function.empty(); });
  if (Shown.Whole.Text.empty() && !all_of(Change.Passes, staysInItsUnit))
    CurrentSince = Next.Line;
  Change.MayLackPasses = !IsPaired && !HasStart;
  Change.Outdated = findOutdated(Change, Shown);
  return Visit(Change);
}

void Replay::keep(DumpedIR Shown) {
  if (!Shown.Whole.Text.empty()) {
    Whole = std::move(Shown.Whole);
    ModuleID = Shown.ModuleID;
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

/// The log of a build has one compilation after another.
bool Replay::startsModule(const DumpEntry &Next, const DumpedIR &Shown) const {
  // These come first in the default pipelines, and only there.
  bool StartsPipeline =
      Next.Is == Entries.front().Is && Next.Pass == Entries.front().Pass &&
      is_contained({"MemProfRemoveInfo", "Annotation2MetadataPass"}, Next.Pass);
  return Next.Is == DumpEntry::Kind::Start || StartsPipeline ||
         (!Shown.ModuleID.empty() && !ModuleID.empty() &&
          Shown.ModuleID != ModuleID);
}

void Replay::endModule() {
  for (const auto &Each : Unshown)
    if (!Gaps.LastPass ||
        Each.second.front().inWords() < Gaps.LastPass->inWords())
      Gaps.LastPass = Each.second.front();
  Whole = {};
  Symbols.clear();
  Inlined.clear();
  Unshown.clear();
  Executions.clear();
}

/// Each line of a diff starts with a space, a plus or a minus.
static bool isDiff(StringRef Body) {
  static const Regex Edited("^(\033\\[3[12]m)?[-+]  (%|[a-z]+ )",
                            Regex::Newline);
  return Edited.match(Body);
}

DumpGaps Replay::run() {
  for (const DumpEntry &Each : Entries) {
    Gaps.HasMachineIR |= Each.IsMachineIR;
    if (Each.Is == DumpEntry::Kind::Unchanged)
      count(Each);
    if (!Each.showsIR())
      continue;
    DumpedIR Shown = readContents(Each);
    Gaps.HasDiffs |= Shown.Functions.empty() && isDiff(Each.Body);
    if (startsModule(Each, Shown))
      endModule();
    dropInlined(Each, Shown);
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
    // A pass on the module may have changed whatever is not shown after it.
    if (Each.IsOnModule && Each.Is == DumpEntry::Kind::Before && !IsPaired)
      CurrentSince = Each.Line + Each.Body.count('\n');
    else if (Each.IsOnModule && Shown.Whole.Text.empty())
      CurrentSince = Each.Line;
    keep(std::move(Shown));
    if (Each.Is == DumpEntry::Kind::Before && !IsPaired)
      noteRun(Each, Subjects);
  }
  endModule();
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
