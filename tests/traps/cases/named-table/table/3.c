#define IN(name) __attribute__((section(name), used))

IN(".data.rows") int rows = 3;
