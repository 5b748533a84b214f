// string_switch (text) { case "a": ... }: a switch statement on strings.
#pragma once

#include <initializer_list>
#include <string_view>

// The place of `text` among `labels`, or their number if it is not there.
constexpr int label_index(std::string_view text, std::initializer_list<std::string_view> labels) {
  int index = 0;
  for (const std::string_view label : labels) {
    if (label == text) break;
    ++index;
  }
  return index;
}

#use_rules("string_switch.pl")

#def_pattern StringSwitch => expand_string_switch(//TEXT/@Source, //BODY/@Source) {
  ^|\W|\\n|\\t
  @begin
    (string_switch)?=>{Predicates.CODE($)}(\s|\\n|\\t)*
    \(((.*)->{TEXT}\))?=>{Predicates.BAL($,')')}(\s|\\n|\\t)*
    \{((.*)->{BODY}\})?=>{Predicates.BAL($,'}')}
  @end
};
#add_scan(StringSwitch)

#def_module() expand_string_switch(Text, Body) {
@goal:-brackets_off, write_switch(Text, Body).
};
