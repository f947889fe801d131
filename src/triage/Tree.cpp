#include "triage/Tree.h"
#include "finding/Finding.h"
#include "ir/Nesting.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace irwhy::triage {

StringRef Tree::builtInText() {
  return
#include "llvm-project.json.inc"
      ;
}

std::string withGroups(StringRef Pattern, ArrayRef<StringRef> Groups) {
  std::string Filled;
  for (size_t At;
       (At = Pattern.find('\\')) < Pattern.size() - 1 && !Pattern.empty();
       Pattern = Pattern.drop_front(At + 2)) {
    auto Group = size_t(Pattern[At + 1] - '0');
    Filled += Pattern.take_front(At);
    Filled += Group < std::min<size_t>(Groups.size(), 10)
                  ? Regex::escape(Groups[Group])
                  : Pattern.substr(At, 2).str();
  }
  return Filled + Pattern.str();
}

/// A misspelt key would silently turn a rule into another.
static bool hasOnly(const json::Value &Text, ArrayRef<StringRef> Keys,
                    json::Path Where) {
  for (const auto &Each : *Text.getAsObject())
    if (!is_contained(Keys, StringRef(Each.first))) {
      Where.field(Each.first).report("unknown key");
      return false;
    }
  return true;
}

// NOLINTBEGIN(misc-use-internal-linkage): LLVM finds these by their arguments.
bool fromJSON(const json::Value &Text, Tree::Named &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.map("name", Read.Name) &&
         Fields.map("folder", Read.Folder);
}

bool fromJSON(const json::Value &Text, Tree::Rule &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  if (!Fields ||
      !hasOnly(Text, {"changed", "failed", "command", "pass", "frames"},
               Where) ||
      !Fields.map("changed", Read.Changed) ||
      !Fields.map("failed", Read.Failed) ||
      !Fields.map("command", Read.Command) || !Fields.map("pass", Read.Pass) ||
      !Fields.map("frames", Read.Frames))
    return false;
  Regex Changed(Read.Changed);
  SmallVector<StringRef> Groups(
      Changed.isValid() ? Changed.getNumMatches() + 1 : 0, "x");
  if (Changed.isValid() &&
      all_of(ArrayRef{&Read.Failed, &Read.Command, &Read.Pass, &Read.Frames},
             [&](const auto *Each) {
               return !*Each || Regex(withGroups(**Each, Groups)).isValid();
             }))
    return true;
  Where.report("invalid regular expression");
  return false;
}

bool fromJSON(const json::Value &Text, Tree &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  int Schema = 1;
  if (Fields && Fields.mapOptional("schema", Schema) && Schema != 1)
    Where.field("schema").report("expected 1");
  return Fields && Schema == 1 &&
         hasOnly(Text,
                 {"schema", "build", "lit", "suites", "installed", "projects",
                  "reach", "tests", "runtimes"},
                 Where) &&
         Fields.mapOptional("build", Read.Build) &&
         Fields.mapOptional("lit", Read.Lit) &&
         Fields.mapOptional("suites", Read.Suites) &&
         Fields.mapOptional("installed", Read.Installed) &&
         Fields.mapOptional("projects", Read.Projects) &&
         Fields.mapOptional("reach", Read.Reach) &&
         Fields.mapOptional("tests", Read.Tests) &&
         Fields.mapOptional("runtimes", Read.Runtimes);
}
// NOLINTEND(misc-use-internal-linkage)

Expected<Tree> Tree::parse(StringRef Text, StringRef Name) {
  if (llvm::Error Failure = checkNesting(Text, Name))
    return Failure;
  Expected<Tree> Read = json::parse<Tree>(Text, "tree");
  if (!Read)
    return inputError(
        Code::UnreadableInput,
        Name + " does not describe a tree: " + toString(Read.takeError()),
        "`irwhy triage --print-tree` prints one to start from");
  return Read;
}

std::string Tree::fileOfTest(StringRef Name) const {
  auto [Suite, Path] = Name.rsplit(" :: ");
  for (const Named &Each : Suites)
    if (std::optional<GlobPattern> Pattern =
            expectedToOptional(GlobPattern::create(Each.Name));
        !Path.empty() && Pattern && Pattern->match(Suite))
      return (StringRef(Each.Folder).rtrim('/') + "/" + Path).str();
  return "";
}

std::string Tree::testOfFile(StringRef InLog) const {
  std::string Path = fromRoot(InLog);
  for (const Named &Each : Suites)
    if (StringRef Rest = Path;
        Rest.consume_front(StringRef(Each.Folder).rtrim('/')) &&
        Rest.consume_front("/") && !StringRef(Each.Name).contains('*'))
      return Each.Name + " :: " + Rest.str();
  return "";
}

std::string Tree::fromRoot(StringRef InLog) const {
  // Folders above the root, and within a build, are named like projects too.
  // A wrong path could make a real breakage look unrelated, so an unclear one
  // gives no answer.
  std::string Path = "/" + InLog.str();
  StringRef Found, Project;
  for (StringRef Rest = Path; Rest.contains('/');) {
    auto [Folder, Within] = Rest.split('/');
    Rest = Within;
    const auto Named = find_if(Projects, [&](const std::string &Each) {
      return Within.starts_with(Each + "/");
    });
    if (Named != Projects.end() &&
        !is_contained({"include", "tools", "utils", "lib", "test", "projects",
                       "runtimes"},
                      Folder))
      Found = Within, Project = *Named;
    else if ((Named != Projects.end() && *Named != Project) ||
             Folder.contains("build") || Folder.starts_with("stage") ||
             Folder.contains("-project") || Folder.ends_with(".src"))
      Found = "";
  }
  return Found.str();
}

std::string Tree::sourceOf(StringRef InLog) const {
  for (const Named &Each : Installed)
    if (InLog.contains(Each.Name))
      return Each.Folder + InLog.split(Each.Name).second.str();
  return InLog.str();
}

} // namespace irwhy::triage
