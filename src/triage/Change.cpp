#include "triage/Change.h"
#include "finding/Finding.h"
#include "support/Child.h"
#include "triage/Line.h"
#include "triage/Stack.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace irwhy::triage {

bool isCMakeFile(StringRef Path) {
  return Path.ends_with("CMakeLists.txt") || Path.ends_with(".cmake");
}

/// A path whose root is not clear stays whole. No rule matches it then.
std::string Change::fromRoot(StringRef Absolute) const {
  for (StringRef Root = sys::path::parent_path(Absolute); Root.size() > 1;
       Root = sys::path::parent_path(Root))
    if (sys::fs::exists(Root + "/.git") ||
        sys::path::filename(Root) == "llvm-project")
      return Absolute.drop_front(Root.size() + 1).str();
  std::string Found = Project.fromRoot(Absolute);
  return Found.empty() ? Absolute.str() : Found;
}

void Change::addPath(StringRef Path) {
  SmallString<128> Plain(
      sys::path::convert_to_slash(Path, sys::path::Style::windows));
  bool IsFolder = Plain.ends_with("/");
  sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  if (Plain.starts_with("/") ||
      sys::path::is_absolute(Plain, sys::path::Style::windows))
    Plain = fromRoot(Plain);
  if (IsFolder)
    Plain += '/';
  auto [Kept, IsNew] = Known.insert(Plain);
  if (!IsNew)
    return;
  (IsFolder ? Folders.emplace_back()
            : ByFileName[sys::path::filename(Plain)].emplace_back()) =
      Paths.size();
  if (is_contained({".c", ".cc", ".cpp", ".h"}, sys::path::extension(Plain)))
    ByStem.try_emplace(sys::path::stem(Plain), Kept->first());
  Paths.emplace_back(Plain);
}

static bool endsWithPath(StringRef Path, StringRef End) {
  return Path.consume_back(End) && (Path.empty() || Path.ends_with('/'));
}

StringRef Change::find(StringRef InLog) const {
  // One that is not from the root starts wherever its tool ran.
  StringRef Relative = InLog;
  while (Relative.consume_front("../"))
    ;
  bool IsTooCommon =
      !Relative.contains('/') &&
      is_contained({"cmakelists", "lit", "__init__", "main", "util", "utils",
                    "common", "passes", "types", "driver", "error"},
                   Relative.split('.').first.lower());
  if (auto Named = ByFileName.find(sys::path::filename(InLog));
      Named != ByFileName.end())
    for (size_t Index : Named->second)
      if (endsWithPath(InLog, Paths[Index]) ||
          (!IsTooCommon && endsWithPath(Paths[Index], Relative)))
        return Paths[Index];
  for (size_t Index : Folders)
    if (("/" + InLog).str().find("/" + Paths[Index]) != std::string::npos)
      return Paths[Index];
  return "";
}

/// Such as `getOperandNo` or `read_header`, and not `size`.
static bool isRare(StringRef Name) {
  return Name.size() >= 6 && !isDigit(Name.front()) &&
         any_of(Name.drop_front(),
                [](char Each) { return isUpper(Each) || Each == '_'; });
}

bool Change::altersName(StringRef Name) const {
  return Added.contains(Name) != Removed.contains(Name) ||
         Declared.contains(Name);
}

bool Change::editsFunction(StringRef Name) const {
  // The diff may have fewer scopes than the stack.
  for (; !Name.empty(); Name = Name.split("::").second)
    if (Edited.contains(Name) && (Name.contains("::") || isRare(Name)))
      return true;
  return false;
}

/// git heads a hunk with the last line before it that is not indented.
void Change::enter(StringRef Heading) {
  if (Heading.starts_with("}"))
    Within.clear();
  else if (!Heading.empty() && isAlpha(Heading.front()))
    Within =
        Heading.contains('(') ? StringRef(bareName(Heading)).ltrim("*&") : "";
}

void Change::addLine(char Mark, StringRef Text) {
  enter(Text);
  Text = Text.split("//").first;
  if (Mark == ' ')
    return;
  Edited.insert(Within);
  auto IsPart = [](char Each) { return isAlnum(Each) || Each == '_'; };
  // A call has something other than a type before it.
  if (StringRef Head = Text.split('(').first.trim();
      Text.contains('(') && Head.contains(' ') && IsPart(Head.back()) &&
      Head.find_first_of("=.-\"!,?") == StringRef::npos &&
      !is_contained({"return", "else", "new", "throw"}, Head.split(' ').first))
    if (StringRef Name = Head.substr(Head.find_last_of(" *&:") + 1);
        isRare(Name))
      Declared.insert(Name);
  while (!(Text = Text.drop_until(IsPart)).empty()) {
    StringRef Name = Text.take_while(IsPart);
    Text = Text.drop_front(Name.size());
    if (isRare(Name))
      (Mark == '+' ? Added : Removed).insert(Name);
  }
}

/// git puts a name with unusual bytes in quotes, and those in octal.
static std::string unquoted(StringRef Name) {
  if (!Name.consume_front("\""))
    return Name.split('\t').first.rtrim().str();
  std::string Plain;
  for (; !Name.empty() && Name.front() != '"'; Name = Name.substr(1)) {
    uint8_t Byte = 0;
    if (Name.consume_front("\\") && to_integer(Name.take_front(3), Byte, 8))
      Name = Name.substr(2);
    else
      Byte = Name.empty() ? '\\' : Name.front();
    Plain += char(Byte);
  }
  return Plain;
}

/// `diff -ru old new` puts the name of each folder before its files. Returns
/// those two, each with its `/`, as what is left without the paths' common end.
static std::pair<StringRef, StringRef> comparedFolders(StringRef Old,
                                                       StringRef New) {
  if (Old == New || sys::path::filename(Old) != sys::path::filename(New))
    return {};
  while (Old.contains('/') && New.contains('/') &&
         sys::path::filename(Old) == sys::path::filename(New)) {
    Old = Old.rsplit('/').first;
    New = New.rsplit('/').first;
  }
  return {StringRef(Old.data(), Old.size() + 1),
          StringRef(New.data(), New.size() + 1)};
}

Error Change::addDiff(StringRef Text, StringRef Name) {
  // A file that is in one folder only may come before any that tells the two.
  std::vector<std::string> Files;
  StringSet<> Compared;
  auto AddFile = [&](StringRef Named, StringRef Prefixes) {
    std::string Path = unquoted(Named);
    bool HasPrefix =
        Path.size() > 2 && Path[1] == '/' && Prefixes.contains(Path[0]);
    if (Path != "/dev/null")
      Files.push_back(Path.substr(HasPrefix ? 2 : 0));
  };
  // With diff.mnemonicPrefix there are others than a/ and b/.
  constexpr StringLiteral Prefixes = "abciwo";
  auto AddPair = [&](StringRef Old, StringRef New) {
    std::string From = unquoted(Old), To = unquoted(New);
    if (auto [Left, Right] = comparedFolders(From, To); Right.size() > 2)
      Compared.insert_range(ArrayRef{Left, Right});
    // `diff -u x.c.orig x.c` is of one file.
    AddFile(To == "/dev/null" ? Old : New, Prefixes);
  };
  std::string Scratch, Old;
  for (StringRef Line : split(Text, '\n')) {
    Line = withoutEscapes(Line.rtrim('\r'), Scratch);
    if (Line.starts_with("+++ ") && !Old.empty()) {
      AddPair(Old, Line.drop_front(4));
    } else if (Line.consume_front("Only in ")) {
      auto [Folder, File] = Line.split(": ");
      // It does not say whether that is a file or a folder.
      AddFile((Folder + "/" + File + (File.contains('.') ? "" : "/")).str(),
              Prefixes);
    } else if ((Line.starts_with("Binary files ") ||
                Line.starts_with("Files ")) &&
               Line.consume_back(" differ")) {
      auto [From, To] = Line.split("iles ").second.split(" and ");
      AddPair(From, To);
    } else if (Line.consume_front("diff --git ")) {
      // Both names are there, and a file that is binary or empty has no others.
      StringRef Second = Line.substr((Line.size() / 2) + 1);
      if (Line.substr(Line.size() / 2).starts_with(" ") &&
          Line.take_front(Line.size() / 2).ends_with(Second.substr(3)))
        AddFile(Second, Prefixes);
    } else if (Line.consume_front("rename from ") ||
               Line.consume_front("rename to ") ||
               Line.consume_front("copy to ")) {
      AddFile(Line, "");
    } else if (Line.starts_with("@@ ")) {
      Within.clear();
      enter(Line.split(" @@ ").second);
    } else if (!Files.empty() && !Line.empty() && !Line.starts_with("--- ") &&
               StringRef("+- ").contains(Line.front())) {
      addLine(Line.front(), Line.drop_front());
    }
    Old = Line.starts_with("--- ") ? Line.drop_front(4) : "";
  }
  if (Files.empty())
    return inputError(Code::UnreadableInput,
                      Name + " is not a diff: it names no changed file",
                      "make one with `git diff` or `diff -u`, or give paths "
                      "with `--changed`");
  for (StringRef Path : Files) {
    auto Folder = find_if(Compared.keys(), [&](StringRef Each) {
      return Path.starts_with(Each);
    });
    // What was compared may be one project, as in `diff -ru llvm.orig llvm`.
    if (Folder == Compared.keys().end())
      addPath(Path);
    else if (std::string InTree = Project.fromRoot(Path);
             InTree.size() + (*Folder).size() > Path.size())
      addPath(InTree);
    else
      addPath(Path.drop_front((*Folder).size()));
  }
  return Error::success();
}

Error Change::addRevision(StringRef Revision) {
  ErrorOr<std::string> Git = sys::findProgramByName("git");
  if (!Git)
    return badUsage("`--git` needs git, which is not installed");
  std::vector<std::string> Command = {*Git};
  if (Revision.contains(".."))
    append_values(Command, "diff");
  else
    append_values(Command, "show", "--format=", "-m", "--first-parent");
  // The user's settings must neither change the form nor run anything.
  append_values(Command, "--no-color", "--no-ext-diff", "--no-textconv",
                "--no-relative", "--src-prefix=a/", "--dst-prefix=b/",
                "--output=" + ProgramOutputPath.str(), "--end-of-options",
                Revision.str(), "--");
  Expected<ChildResult> Shown =
      runProgram({uint64_t(8) << 30, 600}, Command, "");
  if (!Shown)
    return Shown.takeError();
  if (!Shown->succeeded())
    return badUsage("git cannot show `" + Revision +
                    "`: " + StringRef(Shown->Log).split('\n').first);
  if (Shown->Output.empty())
    return badUsage("`" + Revision + "` changes no file");
  return addDiff(Shown->Output, Revision);
}

} // namespace irwhy::triage
