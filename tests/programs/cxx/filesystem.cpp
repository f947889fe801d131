// The operations of <filesystem>, and their failures, against a native run.
//
// RUN: rm -rf %t && mkdir %t && cd %t && clang++ -w %s -o native
// RUN: irwhy run %s > interpreted && test ! -e top
// RUN: ./native | diff - interpreted

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

using namespace std::filesystem;
using std::cout;

#define SHOW(...)                                                              \
  try {                                                                        \
    cout << #__VA_ARGS__ << ": " << (__VA_ARGS__) << '\n';                     \
  } catch (const filesystem_error &Error) {                                    \
    cout << Error.what() << Error.path1() << '\n';                             \
  }

template <typename Iterator> std::string list(const path &Folder) {
  std::set<directory_entry> Sorted(Iterator(Folder), {});
  std::string All;
  for (const directory_entry &Each : Sorted)
    All += Each.path().string() + (Each.is_directory() ? "/ " : " ");
  return All;
}

int main() {
  SHOW(create_directories("top/a/b"))
  SHOW(create_directory("top/a"))
  SHOW(create_directory("top/x/y"))
  std::ofstream("top/a/file") << "12345";
  SHOW(create_directories("top/a/file/c"))
  SHOW(file_size("top/a/file"))
  SHOW(file_size("top"))
  SHOW(exists("top/none"))
  SHOW(is_empty("top/a/b"))
  SHOW(copy_file("top/a/file", "top/copy"))
  SHOW(copy_file("top/a/file", "top/copy"))
  SHOW(copy_file("top/a/file", "top/copy", copy_options::skip_existing))
  SHOW(resize_file("top/copy", 2), std::ifstream("top/copy").rdbuf())
  SHOW(copy("top/a", "top/deep", copy_options::recursive), 0)
  SHOW(copy("top/a", "top/flat"), 0)
  SHOW(rename("top/copy", "top/a/b/moved"), 0)
  SHOW(rename("top/none", "top/other"), 0)
  SHOW(create_directory_symlink("a", "top/link"), read_symlink("top/link"))
  SHOW(equivalent("top/link/file", "top/a/file"))
  SHOW(relative("top/link/b/new", "top/deep"))
  SHOW(canonical("top/none"))
  SHOW(absolute("top") == current_path() / "top")
  SHOW(permissions("top/a/file", perms::owner_all),
       int(status("top/a/file").permissions()))
  SHOW(list<directory_iterator>("top"))
  SHOW(list<recursive_directory_iterator>("top"))
  SHOW(list<directory_iterator>("top/none"))
  SHOW(remove(path("top/a")))
  SHOW(remove(path("top/none")))
  SHOW(remove_all("top/deep"))
}
