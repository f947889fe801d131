// Counts the lines of each file that is named, on a pool of three threads.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <thread_pool/thread_pool.hpp>

int main(int Count, char **Words) {
  thread_pool::ThreadPool Pool(3);
  std::vector<std::future<long>> Lines;
  for (std::filesystem::path Path : std::vector(Words + 1, Words + Count))
    Lines.push_back(Pool.Submit([Path] {
      std::ifstream File(Path);
      return std::count(std::istreambuf_iterator<char>(File), {}, '\n');
    }));
  for (auto &Each : Lines)
    std::cout << Each.get() << '\n';
}
