// Counts and sorts words with the standard library's containers and streams.

#include <algorithm>
#include <iostream>
#include <map>
#include <sstream>
#include <unordered_map>
#include <vector>

int main() {
  std::map<std::string, int> Counts;
  std::unordered_map<std::string, std::vector<int>> Lines;
  int Number = 0;
  for (std::string Line; std::getline(std::cin, Line); ++Number) {
    std::istringstream Words(Line);
    for (std::string Word; Words >> Word;) {
      ++Counts[Word];
      Lines[Word].push_back(Number);
    }
  }
  std::vector<std::pair<std::string, int>> Sorted(Counts.begin(), Counts.end());
  std::stable_sort(Sorted.begin(), Sorted.end(),
                   [](auto &A, auto &B) { return A.second > B.second; });
  for (auto &[Word, Count] : Sorted)
    std::cout << Word << ' ' << Count << ' ' << Lines[Word].back() << '\n';
}
