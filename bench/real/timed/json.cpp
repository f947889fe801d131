// Builds a document with nlohmann's JSON, and prints and parses it a few times.

#include <cstdio>
#include <nlohmann/json.hpp>

int main() {
  nlohmann::json Rows;
  for (int Index = 0; Index != 4000; ++Index)
    Rows.push_back({{"id", Index},
                    {"name", "row " + std::to_string(Index * 7919)},
                    {"score", Index / 8.3},
                    {"tags", {"red", "green", Index % 2 == 0, nullptr}}});
  for (int Indent = 0; Indent != 3; ++Indent) {
    std::string Text = Rows.dump(Indent);
    std::printf("%zu %d\n", Text.size(), nlohmann::json::parse(Text) == Rows);
  }
}
