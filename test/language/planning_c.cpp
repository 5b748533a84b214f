// With -include gpupp/planning_c.h, a file without a procedure has Planning C's headers and namespace.
#include <complex>
#include <random>
#def_module() twice(X) {
  @goal:-brackets_off.
  @goal:-write(X), write('+'), write(X).
};
int main() {
  char text[4];
  memset(text, 0, sizeof text);
  const vector<int> values = {twice(21), __min(1, 2)};
  cout << values[0] << text << ' ' << values[1] << endl;
}
