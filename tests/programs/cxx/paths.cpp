// Every operation on std::filesystem::path agrees with a native run.
//
// RUN: clang++ -w %s -o %t && %t > %t.native
// RUN: irwhy run %s | diff %t.native -
// RUN: clang++ -w -O2 -S -emit-llvm %s -o %t.ll && irwhy run %t.ll | diff %t.native -

#include <filesystem>
#include <iostream>

using std::cout;
using std::filesystem::path;

int main() {
  const path Paths[] = {"",      "/",      "//",        ".",    "..",
                        "a",     "a/",     "//a",       ".rc",  "/a//b.c.d",
                        "a/./",  "a/..",   "../a/../.", "/../", "a/b/../c.",
                        "a/b//", "../../", "./a"};
  for (const path &P : Paths) {
    cout << P << ':';
    for (const path &Part : P)
      cout << Part;
    cout << ' ' << P.root_path() << P.relative_path() << P.parent_path()
         << P.filename() << P.stem() << P.extension() << P.lexically_normal()
         << path(P).remove_filename() << path(P).replace_filename("x")
         << path(P).replace_extension("o") << (path(P) += "/y")
         << P.has_root_path() << P.has_relative_path() << P.has_parent_path()
         << P.has_filename() << P.has_stem() << P.generic_string() << ' '
         << hash_value(P) << '\n';
    for (const path &Q : Paths)
      cout << P / Q << P.lexically_relative(Q) << (P < Q) << (P == Q) << ' ';
    cout << '\n';
  }
  cout << path(U"\u20ac") << path("\u20ac").u16string().size() << '\n';
}
