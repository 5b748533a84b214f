// <ctype.h> in the "C" locale. For "yes" each class gives glibc's number, since programs add those up.

static int is_within(int c, int first, int last) { return c >= first && c <= last; }
static int is_digit(int c) { return is_within(c, '0', '9'); }
static int is_letter(int c) { return is_within(c | ' ', 'a', 'z'); }
static int is_visible(int c) { return is_within(c, '!', '~'); }

int isblank(int c) { return c == ' ' || c == '\t'; }
int iscntrl(int c) { return is_within(c, 0, 31) || c == 127 ? 2 : 0; }
int ispunct(int c) { return is_visible(c) && !is_letter(c) && !is_digit(c) ? 4 : 0; }
int isalnum(int c) { return is_letter(c) || is_digit(c) ? 8 : 0; }
int isupper(int c) { return is_within(c, 'A', 'Z') ? 256 : 0; }
int islower(int c) { return is_within(c, 'a', 'z') ? 512 : 0; }
int isalpha(int c) { return is_letter(c) ? 1024 : 0; }
int isxdigit(int c) { return is_digit(c) || is_within(c | ' ', 'a', 'f') ? 4096 : 0; }
int isspace(int c) { return c == ' ' || is_within(c, '\t', '\r') ? 8192 : 0; }
int isprint(int c) { return c == ' ' || is_visible(c) ? 16384 : 0; }
int isgraph(int c) { return is_visible(c) ? 32768 : 0; }

// Compilers work these out themselves, and give 1.
int isdigit(int c) { return is_digit(c); }
int isascii(int c) { return is_within(c, 0, 127); }

// glibc takes a negative char, other than EOF, for its byte.
static int as_byte(int c) { return is_within(c, -128, -2) ? c + 256 : c; }

int tolower(int c) { return is_within(c, 'A', 'Z') ? c + ('a' - 'A') : as_byte(c); }
int toupper(int c) { return is_within(c, 'a', 'z') ? c - ('a' - 'A') : as_byte(c); }
