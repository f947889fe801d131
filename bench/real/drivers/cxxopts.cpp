// Prints its options, which cxxopts parses with std::regex.

#include <cxxopts.hpp>
#include <iostream>

int main(int Count, char **Words) {
  cxxopts::Options Options("sizes", "Prints its options");
  Options.add_options()("v,verbose", "Say more")(
      "r,ratio", "A ratio", cxxopts::value<double>()->default_value("1.5"))(
      "sizes", "Some sizes", cxxopts::value<std::vector<int>>());
  for (const auto &Each : Options.parse(Count, Words))
    std::cout << Each.key() << " = " << Each.value() << '\n';
  std::cout << Options.help();
}
