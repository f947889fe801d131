// Parses the JSON on the command line, edits it, and prints it.

#include <cstdio>
#include <nlohmann/json.hpp>

int main(int Count, char **Words) {
  nlohmann::json Value = nlohmann::json::parse(
      Count > 1 ? Words[1] : R"({"name": "x", "sizes": [1, 2.5]})");
  Value["sizes"].push_back(Value.size());
  Value["copy"] = Value["name"].get<std::string>() + "!";
  Value.erase("name");
  std::puts(Value.dump(2).c_str());
  return Value == nlohmann::json::parse(Value.dump()) ? 0 : 1;
}
