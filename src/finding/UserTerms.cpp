#include "finding/UserTerms.h"
#include "finding/Advice.h"
#include "support/Demangle.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <set>

using namespace llvm;

namespace irwhy {

using Language = SourcePosition::Language;

static Language languageAt(const std::optional<Location> &Where) {
  return Where && Where->Source ? Where->Source->WrittenIn : Language::Other;
}

static bool isLabel(const Note &Each) {
  return Each.Shown == Note::Style::Label && Each.Where;
}

static bool showsAnnotation(const Note &Each) {
  return isLabel(Each) && Each.Message.ends_with(AnnotationLabelEnd);
}

/// Whether it is one frame of the call stack, from a run or from `check`.
static bool isCall(const Note &Each) {
  return Each.Where && StringRef(Each.Message).contains(" is called from ");
}

static bool stopsRun(Code Kind) {
  using enum Code;
  return is_contained(
      {Unsupported, StepLimit, StackLimit, MemoryLimit, OutputLimit}, Kind);
}

static void forEachText(Finding &Problem,
                        function_ref<std::string(StringRef)> Rewrite) {
  for (std::string *Text : {&Problem.Message, &Problem.Label, &Problem.Help})
    *Text = Rewrite(*Text);
  for (Note &Each : Problem.Notes)
    Each.Message = Rewrite(Each.Message);
}

static std::string describeLibraryCode(const Location &Where) {
  std::string Name = demangledName(Where.Function);
  if (!Where.Line && !Where.Source)
    return Name;
  return Name + (Name.empty() ? "" : " ") + Where.inWords();
}

/// Points \p Problem at the user's code that led into the library. Its remarks
/// are the use of a bad value, if it is one, and then the call stack, innermost
/// first.
static void moveToUserCode(Finding &Problem) {
  bool IsStop = stopsRun(Problem.Kind);
  std::string Really = IsStop ? "it stops in " : "this happens in ";
  if (std::optional<SourcePosition> &Source = Problem.Where->Source;
      Source && !Source->InlinedLibraryCode.empty()) {
    Problem.Notes.insert(
        Problem.Notes.begin(),
        {Really + std::exchange(Source->InlinedLibraryCode, "")});
    return;
  }
  auto Own = find_if(Problem.Notes, [](const Note &Each) {
    return Each.Where && !isLabel(Each) && !Each.Where->isInLibrary();
  });
  // Help in terms of IR is about the very instruction, so that has to stay.
  if (!Problem.Where->isInLibrary() || Own == Problem.Notes.end() ||
      (!IsStop && languageAt(Own->Where) == Language::Other))
    return;
  Note Innermost{Really + describeLibraryCode(*Problem.Where), Problem.Where};
  Problem.Where = Own->Where;
  Problem.Label = IsStop         ? "the run stops inside this call"
                  : isCall(*Own) ? "inside this call"
                                 : "this uses a value from the library";
  // The steps that lead from there to here are the library's own business.
  auto End = isCall(*Own) ? std::next(Own) : Own;
  Problem.Notes.erase(
      std::remove_if(Problem.Notes.begin(), End, std::not_fn(isLabel)), End);
  Problem.Notes.insert(Problem.Notes.begin(), std::move(Innermost));
}

/// Leaves out the library's calls and annotations, and quotes none of its
/// lines.
static void hideLibraryCode(Finding &Problem) {
  erase_if(Problem.Notes, [](const Note &Each) {
    return (isCall(Each) || showsAnnotation(Each)) && Each.Where->isInLibrary();
  });
  for (Note &Each : Problem.Notes) {
    if (!isLabel(Each) || !Each.Where->isInLibrary())
      continue;
    Each.Shown = Note::Style::Remark;
    Each.Message += ": " + describeLibraryCode(*Each.Where);
  }
}

/// The language in which \p Problem has to be fixed. In a program of several,
/// that is the one in which the false annotation is written.
static Language languageOf(const Finding &Problem) {
  Language Found = languageAt(Problem.Where);
  for (const Note &Each : make_filter_range(Problem.Notes, isLabel)) {
    const Location &At = *Each.Where;
    if (At.Line && At.Compiled.empty() && At.File != Problem.Where->File &&
        languageAt(At) == Language::Other)
      return Language::Other;
    if (showsAnnotation(Each) && !Problem.Annotation.empty() &&
        languageAt(At) != Language::Other)
      Found = languageAt(At);
  }
  return Found;
}

/// Of the place of \p Problem and of its labels.
static Construct constructsIn(const Finding &Problem) {
  Construct All = Problem.Where->Constructs;
  // Memory that the library allocated can be misused by the user's own code.
  for (const Note &Each : make_filter_range(Problem.Notes, isLabel))
    All |= Each.Where->Constructs & ~Construct::Library;
  return All;
}

/// Writes `count` for %count.addr, wherever debug info says what that is.
static void useSourceNames(Finding &Problem) {
  StringMap<std::string> Names;
  for (const Note &Each : Problem.Notes)
    if (Each.Where && Each.Where->Source && !Each.Where->Source->Name.empty())
      Names[Each.Where->Source->NameInIR] = Each.Where->Source->Name;
  bool ShowsSource = !Problem.Where->Compiled.empty();

  forEachText(Problem, [&](StringRef Text) {
    return replaceNames(Text, [&](StringRef Name, StringRef) -> std::string {
      if (auto Known = Names.find(Name); Known != Names.end())
        return Known->second;
      // Where irwhy ran clang, a value has the name of its variable.
      StringRef Bare = Name.drop_front();
      Bare.consume_back(".addr");
      bool IsIdentifier =
          !Bare.empty() && !isDigit(Bare.front()) &&
          all_of(Bare, [](char C) { return isAlnum(C) || C == '_'; });
      if (!ShowsSource || !IsIdentifier || demangledName(Bare) != Bare)
        return Name.str();
      return ("`" + Bare + "`").str();
    });
  });
}

/// For a report that quotes source, in which there is no poison to be seen.
static std::string withoutIRWords(StringRef Text) {
  static constexpr std::pair<StringLiteral, StringLiteral> Phrases[] = {
      {"this yields poison", "the result is undefined"},
      {"this yields undef", "the value is undefined"},
      {"this may yield undef", "the value may be undefined"},
      {"this reads undef bytes", "this reads undefined bytes"},
      {"the value becomes poison here", "the value is invalid here"},
      {"poison reaches", "the value reaches"},
      {"undef reaches", "the value reaches"},
      {", marked `noundef`,", ""},
      {"reaches the loaded value", "is loaded"},
      {"reaches the result", "is returned"},
      {"the call to llvm.mem", "the call to mem"},
      {"` is specified here", "` comes from here"}};
  std::string Result = Text.str();
  for (auto [InIR, InSource] : Phrases)
    if (size_t At = Result.find(InIR); At != std::string::npos)
      Result.replace(At, InIR.size(), InSource);
  return Result;
}

static void adviseOnMistake(Finding &Problem) {
  // These go by the place where it really is.
  Construct Involved = constructsIn(Problem);
  Language WrittenIn = languageOf(Problem);
  bool HasOwnLanguage = Problem.Where->Source.has_value();
  moveToUserCode(Problem);
  // An intrinsic's wrapper has no debug info, and so no language of its own.
  if (!HasOwnLanguage)
    WrittenIn = languageOf(Problem);
  if (WrittenIn == Language::Other)
    return;

  if (std::string Advice =
          adviceFor(Problem.Kind, Problem.Annotation, Involved, WrittenIn);
      !Advice.empty())
    Problem.Help = std::move(Advice);
  if (!Problem.Where->isInLibrary())
    hideLibraryCode(Problem);
  useSourceNames(Problem);
  if (!Problem.Where->Compiled.empty())
    forEachText(Problem, withoutIRWords);
}

void putInUserTerms(Finding &Problem) {
  if (std::exchange(Problem.IsInUserTerms, true))
    return;
  if (Problem.Where && hasAdvice(Problem.Kind)) {
    adviseOnMistake(Problem);
  } else if (Problem.Where && stopsRun(Problem.Kind)) {
    moveToUserCode(Problem);
    if (!Problem.Where->isInLibrary())
      hideLibraryCode(Problem);
  }
  forEachText(Problem, demangleWithin);
}

void putInUserTerms(Diagnosis &Result) {
  auto Demangle = [](std::string &Text) { Text = demangleWithin(Text); };
  for (Finding &Problem : Result.Findings)
    putInUserTerms(Problem);
  // Mistakes at several places in a library may now be on one line.
  std::set<std::tuple<Code, std::string, unsigned>> Places;
  erase_if(Result.Findings, [&](const Finding &Each) {
    return Each.Count && Each.Where->Line &&
           !Places.emplace(Each.Kind, Each.Where->File, Each.Where->Line)
                .second;
  });
  for (Diagnosis &Other : Result.Others)
    putInUserTerms(Other);
  if (Result.Shown)
    for_each(Result.Shown->Lines, Demangle);
  for (CheckedFunction &Each : Result.Functions)
    Demangle(Each.Message);
  for (CheckedExecution &Each : Result.Executions)
    Demangle(Each.Message);
}

} // namespace irwhy
