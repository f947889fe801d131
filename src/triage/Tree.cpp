#include "triage/Tree.h"
#include "finding/Finding.h"
#include "ir/Nesting.h"
#include "llvm/ADT/SmallVectorExtras.h"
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

std::string textWithGroups(StringRef Text, ArrayRef<StringRef> Groups) {
  std::string Filled;
  for (size_t At; (At = Text.find('\\')) < Text.size() - 1 && !Text.empty();
       Text = Text.drop_front(At + 2)) {
    auto Group = size_t(Text[At + 1] - '0');
    Filled += Text.take_front(At);
    Filled += Group < std::min<size_t>(Groups.size(), 10) ? Groups[Group]
                                                          : Text.substr(At, 2);
  }
  return Filled + Text.str();
}

std::string withGroups(StringRef Pattern, ArrayRef<StringRef> Groups) {
  return textWithGroups(
      Pattern, to_vector_of<StringRef>(map_to_vector(Groups, Regex::escape)));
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

static bool areValid(ArrayRef<std::optional<std::string>> Patterns,
                     json::Path Where, ArrayRef<StringRef> Groups = {}) {
  if (all_of(Patterns, [&](const std::optional<std::string> &Each) {
        return !Each || Regex(withGroups(*Each, Groups)).isValid();
      }))
    return true;
  Where.report("invalid regular expression");
  return false;
}

// NOLINTBEGIN(misc-use-internal-linkage): LLVM finds these by their arguments.
bool fromJSON(const json::Value &Text, Tree::Named &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.map("name", Read.Name) &&
         Fields.map("folder", Read.Folder) &&
         Fields.mapOptional("native", Read.IsNative);
}

bool fromJSON(const json::Value &Text, Tree::Rule &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  if (!Fields ||
      !hasOnly(Text,
               {"changed", "failed", "command", "pass", "frames", "builder",
                "part", "target", "why", "toolchain", "only_tests", "error"},
               Where) ||
      !Fields.map("changed", Read.Changed) ||
      !Fields.map("failed", Read.Failed) ||
      !Fields.map("command", Read.Command) || !Fields.map("pass", Read.Pass) ||
      !Fields.map("frames", Read.Frames) ||
      !Fields.map("builder", Read.Builder) ||
      !Fields.mapOptional("part", Read.Part) ||
      !Fields.mapOptional("target", Read.Target) ||
      !Fields.mapOptional("why", Read.Why) ||
      !Fields.mapOptional("toolchain", Read.IsToolchain) ||
      !Fields.mapOptional("only_tests", Read.IsOnlyForTests) ||
      !Fields.map("error", Read.Message) ||
      !areValid({Read.Changed, Read.Builder, Read.Message}, Where))
    return false;
  SmallVector<StringRef> Groups(Regex(Read.Changed).getNumMatches() + 1, "x");
  return areValid({Read.Failed == "" ? std::nullopt : Read.Failed, Read.Command,
                   Read.Pass, Read.Frames},
                  Where, Groups);
}

bool fromJSON(const json::Value &Text, Tree::Program &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && hasOnly(Text, {"name", "with", "unless", "parts"}, Where) &&
         Fields.map("name", Read.Name) && Fields.map("with", Read.With) &&
         Fields.map("unless", Read.Unless) &&
         Fields.mapOptional("parts", Read.Parts) &&
         areValid({Read.Name, Read.With, Read.Unless}, Where);
}

bool fromJSON(const json::Value &Text, Tree::Target &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && hasOnly(Text, {"name", "triple", "words", "host"}, Where) &&
         Fields.map("name", Read.Name) && Fields.map("triple", Read.Triple) &&
         Fields.map("words", Read.Words) &&
         Fields.mapOptional("host", Read.CanBeHost) &&
         areValid({Read.Triple, Read.Words}, Where);
}

bool fromJSON(const json::Value &Text, Tree::Builder &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  return Fields && Fields.map("name", Read.Name) &&
         Fields.map("bootstraps", Read.Bootstraps) &&
         areValid({Read.Name}, Where);
}

bool fromJSON(const json::Value &Text, Tree &Read, json::Path Where) {
  json::ObjectMapper Fields(Text, Where);
  int Schema = 1;
  if (Fields && Fields.mapOptional("schema", Schema) && Schema != 1)
    Where.field("schema").report("expected 1");
  return Fields && Schema == 1 &&
         hasOnly(Text,
                 {"schema", "build", "lit", "suites", "installed", "projects",
                  "reach", "tests", "runtimes", "programs", "targets",
                  "builders", "host_sources", "linked_errors", "environment",
                  "checks"},
                 Where) &&
         Fields.mapOptional("build", Read.Build) &&
         Fields.mapOptional("lit", Read.Lit) &&
         Fields.mapOptional("suites", Read.Suites) &&
         Fields.mapOptional("installed", Read.Installed) &&
         Fields.mapOptional("projects", Read.Projects) &&
         Fields.mapOptional("reach", Read.Reach) &&
         Fields.mapOptional("tests", Read.Tests) &&
         Fields.mapOptional("runtimes", Read.Runtimes) &&
         Fields.mapOptional("environment", Read.Environment) &&
         Fields.mapOptional("checks", Read.Checks) &&
         Fields.mapOptional("programs", Read.Programs) &&
         Fields.mapOptional("targets", Read.Targets) &&
         Fields.mapOptional("builders", Read.Builders) &&
         Fields.map("host_sources", Read.HostSources) &&
         Fields.map("linked_errors", Read.LinkedErrors) &&
         areValid({Read.HostSources, Read.LinkedErrors}, Where);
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

const Tree::Named *Tree::suiteOfTest(StringRef Name) const {
  auto [Suite, Path] = Name.rsplit(" :: ");
  for (const Named &Each : Suites)
    if (std::optional<GlobPattern> Pattern =
            expectedToOptional(GlobPattern::create(Each.Name));
        !Path.empty() && Pattern && Pattern->match(Suite))
      return &Each;
  return nullptr;
}

std::string Tree::fileOfTest(StringRef Name) const {
  const Named *Suite = suiteOfTest(Name);
  if (!Suite)
    return "";
  return (StringRef(Suite->Folder).rtrim('/') + "/" +
          Name.rsplit(" :: ").second)
      .str();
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
