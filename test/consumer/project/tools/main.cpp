#include <cstdio>

#use_rules("greeting.pl")
#def_module() print_greeting() {
@goal:-brackets_off, greeting(Word), write('std::puts("'), write(Word), write('");').
};

int left();
int right();

int main() {
  print_greeting()
  std::printf("%d %d\n", left(), right());
}
