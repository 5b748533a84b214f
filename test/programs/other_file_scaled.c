// C that is compiled as C++, and so has a mangled name.
int scaled(int i) { return 2 * i; }
