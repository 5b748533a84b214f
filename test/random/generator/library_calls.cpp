// Calls of the standard library. Each pattern leaves an integer of type @1 in a new variable, @0. @2, @3 and
// @4 are integers of that type, and @5 is a condition.
#include "scope.h"

namespace generator {
namespace {

const std::vector<const char*> patterns = {
    "std::array<@1, 5> @0_all{@2, @3, 7, @4, 0};\nstd::sort(@0_all.begin(), @0_all.end());\n@1 @0 = "
    "@0_all[1] ^ @0_all[4] / 2;\n",
    "@1 @0_all[19];\nfor (unsigned k = 0; k < 19; k++) @0_all[k] = ((std::size_t)@2 + k) * 2654435761u % "
    "101;\n"
    "std::sort(@0_all, @0_all + 19 - (@3 & 3), [](@1 left, @1 right) { return left > right; });\n@1 @0 = "
    "@0_all[@4 & 15];\n",
    "std::array<@1, 4> @0_all{@2, 1, @3, @4};\nstd::reverse(@0_all.begin(), @0_all.end() - @5);\n"
    "@1 @0 = std::accumulate(@0_all.begin(), @0_all.end(), 0UL, [](auto sum, auto each) { return sum * 3 + "
    "each; });\n",
    "const @1 @0_all[] = {@2, @3, @4};\n@1 @0 = std::max_element(@0_all, @0_all + 3) - @0_all + "
    "std::count(@0_all, @0_all + 3, 0);\n",
    "std::array<@1, 6> @0_all;\nstd::iota(@0_all.begin(), @0_all.end(), @2 & 31);\n"
    "@1 @0 = std::lower_bound(@0_all.begin(), @0_all.end(), @3 & 31) - @0_all.begin();\n",
    "auto @0_pair = std::make_pair(@2, @3);\nif (@0_pair < std::pair(@3, @4)) std::swap(@0_pair.first, "
    "@0_pair.second);\n"
    "@1 @0 = @0_pair.first;\n",
    "std::tuple<@1, bool, @1> @0_tuple(@2, @5, @3);\n@1 @0 = @4;\nconst auto [@0_left, @0_flag, @0_right] = "
    "@0_tuple;\n"
    "if (@0_flag) std::tie(@0, std::ignore) = std::tuple(@0_left ^ @0_right, 1);\n",
    "std::optional<@1> @0_maybe;\nif (@5) @0_maybe = @2;\nif (@0_maybe > @3) @0_maybe.reset();\n@1 @0 = "
    "@0_maybe.value_or(@4);\n",
    "@1 @0 = std::clamp<@1>(@2, 3, 3 + (@3 & 63));\n",
    "@1 @0 = std::min({@2, @3, @4}) ^ std::max<@1>(@3, 9);\n",
    "@1 @0 = std::gcd((unsigned)@2, (unsigned)@3 & 255) + std::popcount((std::size_t)@4) + "
    "std::rotl((unsigned)@2, 5);\n",
    "std::minstd_rand @0_engine((unsigned)@2);\n@0_engine.discard(@3 & 3);\n"
    "@1 @0 = std::uniform_int_distribution<int>(-5, @4 & 1023)(@0_engine);\n",
    "unsigned @0_state = @2;\n@1 @0 = rand_r(&@0_state);\n@0 ^= @0_state;\n",
    "unsigned short @0_state[3] = {(unsigned short)@2, (unsigned short)@3, 7};\n@1 @0 = jrand48(@0_state);\n",
    "char @0_text[8] = \"words\";\n@0_text[@2 & 3] = @5 ? 0 : 'r';\n"
    "@1 @0 = std::strlen(@0_text) * 2 + (std::strcmp(@0_text, \"words\") < 0);\n",
    "const std::div_t @0_parts = std::div((int)@2, (int)(@3 & 7) + 2);\n@1 @0 = @0_parts.quot ^ "
    "@0_parts.rem;\n"};

// Seeding them takes too long for a large loop.
const std::vector<const char*> slow_patterns = {
    "std::mt19937 @0_engine(@2);\n@1 @0 = std::uniform_int_distribution<unsigned>(0, @3 & "
    "0xffff)(@0_engine);\n",
    "std::mt19937_64 @0_engine(@2);\n@1 @0 = std::uniform_int_distribution<long>(-99, @3 & "
    "0xffffff)(@0_engine);\n",
    "std::ranlux24_base @0_engine((unsigned)@2);\n@1 @0 = std::uniform_int_distribution<short>(1, "
    "6)(@0_engine);\n"};

}  // namespace

std::string Scope::library_call() {
  const Type* type = unit_.integer_type();
  const std::string name = unit_.name("v");
  const auto operand = [&] { return format("((@0)@1)", {type->name, integer(1).text}); };
  std::string text = format(dice_.pick(unit_.is_short && dice_.one_in(5) ? slow_patterns : patterns),
                            {name, type->name, operand(), operand(), operand(), condition(0)});
  places.push_back({type, name, Use::both});
  return text;
}

}  // namespace generator
