#define IN(name) __attribute__((section(name), used))

IN("set") static const int unnamed = 1;
